"""The host: its players, tables, lobby, limits and store."""

from nightmarket.net.host.server import Host

__all__ = ["Host"]
