"""This machine's own addresses, and which addresses are local."""

from __future__ import annotations

import ipaddress

import ifaddr

_VIRTUAL = ("docker", "br-", "virbr", "vmnet", "vboxnet", "tun", "utun")
# Not `is_private`, which also takes in ranges that cross the internet, such as Teredo's.
_LOCAL = tuple(map(ipaddress.ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")))


def is_local_address(text: str) -> bool:
    """Whether an IP address is loopback, link-local or of a private network: where plain TCP may be used."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_link_local or any(address in network for network in _LOCAL)


def _interfaces() -> list[ipaddress.IPv4Interface | ipaddress.IPv6Interface]:
    """The one that friends on the LAN most likely reach comes first."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.name.startswith(_VIRTUAL))
    found = [
        ipaddress.ip_interface(f"{ip.ip if ip.is_IPv4 else ip.ip[0]}/{ip.network_prefix}")
        for adapter in adapters
        for ip in adapter.ips
    ]
    # Another machine can use a link-local IPv6 address only with the name of an interface of its own.
    usable = [interface for interface in found if interface.version == 4 or not interface.is_link_local]
    return sorted(usable, key=lambda interface: (interface.ip.is_loopback, interface.is_link_local))


def local_networks() -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [interface.network for interface in _interfaces()]


def is_everywhere(bind: str) -> bool:
    return ipaddress.ip_address(bind).is_unspecified


def listening_addresses(bind: str | None) -> list[str]:
    """Where others can reach a host that listens on `bind`."""
    if bind is not None and not is_everywhere(bind):
        return [bind]
    # `::` listens on IPv6 alone. With no `bind` both work, and IPv4 is the easier to type.
    versions = [4, 6] if bind is None else [ipaddress.ip_address(bind).version]
    outer = [interface.ip for interface in _interfaces() if not interface.ip.is_loopback]
    for version in versions:
        if found := [str(address) for address in outer if address.version == version]:
            return found
    return ["127.0.0.1" if 4 in versions else "::1"]
