"""Which tokens a client may offer on which kind of connection."""

MOST_TOKENS = 16
MAX_TOKEN_BYTES = 256

PLAIN_TCP = "plain"
ANY_HOST_KEY = "ssh"  # over SSH, from a host whose key was not noted


class Tokens:
    """A player's tokens at one address, where several hosts may take turns.

    One that was given over SSH is offered only over SSH, to a host with the same key. Over plain TCP nothing tells
    one host from another, so each is offered all that came that way, and takes the one that it knows.
    """

    def __init__(self) -> None:
        self._by_source: dict[str, list[str]] = {}  # `PLAIN_TCP`, or a key's fingerprint; the latest first

    @property
    def is_empty(self) -> bool:
        return not any(self._by_source.values())

    def to_offer(self, over_ssh: bool, host_key: str = ANY_HOST_KEY) -> str | None:
        return next(iter(self._usable(over_ssh, host_key)), None)

    def earlier(self, over_ssh: bool, host_key: str = ANY_HOST_KEY) -> list[str]:
        """For a host that does not know the token of `to_offer`."""
        return self._usable(over_ssh, host_key)[1:MOST_TOKENS]

    def keep(self, token: str, over_ssh: bool, host_key: str = ANY_HOST_KEY) -> None:
        if len(token.encode(errors="replace")) > MAX_TOKEN_BYTES:
            return  # the next host would refuse a `hello` that had it
        sources = _sources(over_ssh, host_key)
        for source in self._by_source.keys() & sources:
            self._by_source[source] = [each for each in self._by_source[source] if each != token]
        self._by_source[sources[0]] = [token, *self._by_source.get(sources[0], ())][:MOST_TOKENS]

    def close(self) -> None:
        """These are only in memory, so there is nothing to let go of."""

    def _usable(self, over_ssh: bool, host_key: str) -> list[str]:
        return [token for source in _sources(over_ssh, host_key) for token in self._by_source.get(source, ())]


def _sources(over_ssh: bool, host_key: str) -> list[str]:
    """A player who came by plain TCP last time is the same player over SSH."""
    return list(dict.fromkeys([host_key, ANY_HOST_KEY, PLAIN_TCP])) if over_ssh else [PLAIN_TCP]
