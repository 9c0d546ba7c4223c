"""Who may come in, and how fast they may ask: bans, counts of connections, and rates."""

from __future__ import annotations

import ipaddress
from collections import Counter
from dataclasses import dataclass
from time import monotonic

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

BURST_SECONDS = 5


@dataclass(frozen=True)
class Peer:
    """What the transport knows about the other end."""

    address: str
    key: str | None = None  # the fingerprint of an SSH key whose signature was verified
    guest: bool = False  # an SSH visitor with no key, who can keep no token either
    is_plain_tcp: bool = False  # false over SSH, and inside the host's process

    def ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            ip = ipaddress.ip_address(self.address.partition("%")[0])
        except ValueError:
            return None
        return ip.ipv4_mapped or ip if isinstance(ip, ipaddress.IPv6Address) else ip

    def origin(self) -> str:
        """What limits are counted by. One IPv6 customer has a whole /64."""
        ip = self.ip()
        if isinstance(ip, ipaddress.IPv6Address):
            return str(ipaddress.ip_network((ip, 64), strict=False))
        return str(ip or self.address)


class RateLimit:
    """Allows a rate on average, and a burst of a few seconds' worth."""

    def __init__(self, burst_seconds: float = BURST_SECONDS) -> None:
        self._burst_seconds = burst_seconds
        self._spent = 0.0
        self._at = monotonic()

    def owed(self, rate: float) -> float:
        now = monotonic()
        self._spent, self._at = max(0.0, self._spent - (now - self._at) * rate), now
        return self._spent

    def has_room(self, rate: float) -> bool:
        return self.owed(rate) + 1 <= max(1.0, rate * self._burst_seconds)

    def take(self, rate: float, cost: float = 1) -> bool:
        allowed = self.has_room(rate)
        if allowed:
            self._spent += cost
        return allowed


class AdmissionControl:
    """TCP and SSH connections are counted together."""

    def __init__(self, settings: HostSettings) -> None:
        self._settings = settings
        self._open: Counter[str] = Counter()
        self._total = 0
        self._guesses: dict[str, RateLimit] = {}

    def check_ban(self, peer: Peer) -> None:
        ip = peer.ip()
        is_banned_address = ip is not None and any(ip in network for network in self._settings.banned_networks)
        if is_banned_address or peer.key in self._settings.banned_keys:
            raise Refusal(ErrorReason.BANNED)

    def admit(self, peer: Peer) -> None:
        """Count a connection in, until `release`; or raise `Refusal`."""
        limits = self._settings.limits
        self.check_ban(peer)
        if self._total >= limits.connections:
            raise Refusal(ErrorReason.HOST_FULL)
        if self._open[peer.origin()] >= limits.connections_per_address:
            raise Refusal(ErrorReason.TOO_MANY_FROM_ADDRESS)
        self._open[peer.origin()] += 1
        self._total += 1

    def release(self, peer: Peer) -> None:
        origin = peer.origin()
        self._total -= 1
        self._open[origin] -= 1
        if not self._open[origin]:
            del self._open[origin]

    def check_guess(self, peer: Peer, is_right: bool) -> None:
        """Past the limit a right code is refused too, or the refusals would tell it apart."""
        rate = self._settings.limits.code_guesses_per_minute / 60
        bucket = self._guesses.setdefault(peer.origin(), RateLimit(60))
        if not (bucket.has_room(rate) if is_right else bucket.take(rate)):
            raise Refusal(ErrorReason.TOO_MANY_WRONG_CODES)

    def forget_old_guesses(self) -> None:
        rate = self._settings.limits.code_guesses_per_minute / 60
        self._guesses = {origin: bucket for origin, bucket in self._guesses.items() if bucket.owed(rate)}
