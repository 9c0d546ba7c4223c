"""Announcing a host on the local network by mDNS, and finding the others."""

from __future__ import annotations

import asyncio
import ipaddress
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from zeroconf import InterfaceChoice, IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from nightmarket.net.addresses import is_everywhere, listening_addresses, local_networks
from nightmarket.net.client.connect import Address
from nightmarket.net.host_process import HostAddresses
from nightmarket.net.protocol.frames import PROTOCOL
from nightmarket.net.protocol.plain_text import plain

SERVICE = "_nightmarket._tcp.local."
# A host that was killed says no goodbye, so its address is short-lived and is asked for again.
ADDRESS_SECONDS = 15
REFRESH_SECONDS = 5
MOST_MATCHES = 50
UPDATE_SECONDS = 6.5  # RFC 6762 allows ten updates a minute


@dataclass(frozen=True)
class Announcement:
    """What a host says of itself. `game` and `free_seats` are of its first table with room, or else its first."""

    id: str
    title: str
    game: str = ""
    free_seats: int = 0
    tables: int = 0
    people: int = 0


@dataclass(frozen=True)
class FoundMatch:
    notice: Announcement
    address: Address  # an `ssh://` one, if the host serves SSH
    fingerprint: str | None = None


def _open(bind: str | None) -> AsyncZeroconf:
    if bind is None or is_everywhere(bind):
        return AsyncZeroconf(interfaces=InterfaceChoice.All)
    return AsyncZeroconf(interfaces=[bind], ip_version=IPVersion.V6Only if ":" in bind else IPVersion.V4Only)


async def announce(bind: str | None, opened: HostAddresses, notices: AsyncIterator[Announcement]) -> None:
    """Announce each notice in turn, at the addresses that the host listens on, until cancelled."""
    ssh = {} if opened.ssh_port is None else {"ssh_port": opened.ssh_port, "fingerprint": opened.fingerprint}
    async with _open(bind) as zeroconf:
        said = None
        async for notice in notices:
            if notice != said:
                info = AsyncServiceInfo(
                    SERVICE,
                    f"{notice.id}.{SERVICE}",
                    port=opened.port,
                    parsed_addresses=listening_addresses(bind),
                    server=f"nightmarket-{notice.id}.local.",
                    properties={"protocol": PROTOCOL, **vars(notice), "title": notice.title[:48], **ssh},
                    host_ttl=ADDRESS_SECONDS,
                )
                # The id is random, so there is no need to wait and see whether another host has it.
                await (
                    zeroconf.async_update_service(info)
                    if said
                    else zeroconf.async_register_service(info, cooperating_responders=True)
                )
                said = notice
                await asyncio.sleep(UPDATE_SECONDS)


async def find_matches(bind: str | None) -> AsyncGenerator[list[FoundMatch], None]:
    """The hosts on the network, again at each change. Raises `OSError` if this machine cannot look."""
    names: set[str] = set()
    changed = asyncio.Event()

    def note(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            names.discard(name)
        elif len(names) < MOST_MATCHES:
            names.add(name)
        changed.set()

    async with _open(bind) as zeroconf, AsyncServiceBrowser(zeroconf.zeroconf, SERVICE, handlers=[note]):
        shown = None
        while True:
            changed.clear()
            answers = await asyncio.gather(*(_look_up(zeroconf, name) for name in sorted(names)))
            if (found := [match for match in answers if match is not None]) != shown:
                shown = found
                yield found
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), REFRESH_SECONDS)


async def _look_up(zeroconf: AsyncZeroconf, name: str) -> FoundMatch | None:
    """Anyone on the network can say anything, so this trusts none of it."""
    try:
        info = AsyncServiceInfo(SERVICE, name)
        if not await info.async_request(zeroconf.zeroconf, 1500) or not info.port:
            return None
        said = {key: plain(value or "")[:64] for key, value in info.decoded_properties.items()}
        counts = [min(9999, max(0, int(said[key]))) for key in ("free_seats", "tables", "people")]
        networks = local_networks()
        nearest = max(info.parsed_addresses(), key=lambda ip: any(ipaddress.ip_address(ip) in net for net in networks))
        notice = Announcement(said["id"], said["title"], said["game"], *counts)
        if "ssh_port" not in said:
            return FoundMatch(notice, Address(nearest, info.port))
        port = int(said["ssh_port"])
        return FoundMatch(notice, Address(nearest, port, "play"), said["fingerprint"]) if 0 < port < 65536 else None
    except Exception:
        return None
