"""Which token a client may offer on which kind of connection."""


class Tokens:
    """A player's tokens at one host. One that was given over SSH is never offered over plain TCP."""

    def __init__(self) -> None:
        self._plain = self._ssh = ""

    @property
    def is_empty(self) -> bool:
        return not (self._plain or self._ssh)

    def to_offer(self, over_ssh: bool) -> str | None:
        """A player who came by plain TCP last time is the same player over SSH."""
        return (self._ssh if over_ssh else "") or self._plain or None

    def keep(self, token: str, over_ssh: bool) -> None:
        if over_ssh:
            self._plain, self._ssh = "" if token == self._plain else self._plain, token
        else:
            self._plain = token

    def close(self) -> None:
        """These are only in memory, so there is nothing to let go of."""
