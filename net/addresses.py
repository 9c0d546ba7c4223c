"""This machine's own addresses."""

from __future__ import annotations

import ipaddress

import ifaddr

_VIRTUAL = ("docker", "br-", "virbr", "vmnet", "vboxnet", "tun", "utun")


def _interfaces() -> list[ipaddress.IPv4Interface]:
    """The one that friends on the LAN most likely reach comes first."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.name.startswith(_VIRTUAL))
    found = [ipaddress.IPv4Interface((ip.ip, ip.network_prefix)) for a in adapters for ip in a.ips if ip.is_IPv4]
    return sorted(found, key=lambda interface: (interface.is_loopback, interface.is_link_local))


def local_networks() -> list[ipaddress.IPv4Network]:
    return [interface.network for interface in _interfaces()]


def is_everywhere(bind: str) -> bool:
    return ipaddress.ip_address(bind).is_unspecified


def listening_addresses(bind: str | None) -> list[str]:
    """Where others can reach a host that listens on `bind`."""
    if bind is not None and not is_everywhere(bind):
        return [bind]
    return [str(interface.ip) for interface in _interfaces() if not interface.is_loopback] or ["127.0.0.1"]
