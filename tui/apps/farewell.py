"""What the terminal says to a player who quits in the middle of a game at somebody else's host."""

from __future__ import annotations

import shlex

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.waiting_data import days_a_turn
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.preferences.player_file import LastHost


def has_seat_in_game(client: HostClient) -> bool:
    return client.playing and not client.watching


def local_farewell(client: HostClient, host: LastHost | None) -> str:
    if host is None:
        return "\n".join([_how_long(client), _("To return, join the same way again.")])
    if host.match_id is not None:  # by its address, the match would take this player for another
        return "\n".join([_how_long(client), _("To return, run nightmarket and choose Rejoin.")])
    command = ["nightmarket", "join", host.address, *(["--name", host.name] if host.name else [])]
    command += ["--host-key", host.fingerprint] if host.fingerprint else []
    command += ["--allow-plain-tcp"] * host.allows_plain_tcp
    way_back = _("To return, run nightmarket and choose Rejoin, or type:")
    return "\n".join([_how_long(client), way_back, f"  {plain(shlex.join(command))}"])


def way_back_for_guest(client: HostClient) -> str:
    """After a lost connection, which unlike quitting leaves a guest their seat."""
    if not (client.seat_code and has_seat_in_game(client)):
        return ""
    return _("To regain your seat, connect again, press c and type {code}").format(code=client.seat_code)


def visitor_farewell(client: HostClient) -> str:
    if client.welcome.get("guest"):
        return _("A guest's seat is not kept. With an SSH key (ssh-keygen) you can come back to a game.")
    ssh = plain(str(client.welcome.get("ssh") or ""))
    return "\n".join(
        [_how_long(client), _("To return, connect again with the same SSH key."), *[f"  {ssh}"] * bool(ssh)]
    )


def _how_long(client: HostClient) -> str:
    if (table := client.slow_table) is not None and table.days:
        return _("Your seat is kept. This is a slow table: {pace}.").format(pace=days_a_turn(table.days))
    seconds, days = client.welcome.get("grace_seconds"), client.welcome.get("resume_days")
    if not (isinstance(seconds, int | float) and isinstance(days, int | float)):  # an older host does not say
        return _("Your seat is kept until the game ends.")
    seated = client.table_info.seated if client.table_info else []
    if sum(not (sitter.is_built_in or sitter.away) for sitter in seated) > 1:
        return ngettext(
            "Your seat is kept until the game ends. After {seconds} second, a bot plays for you.",
            "Your seat is kept until the game ends. After {seconds} seconds, a bot plays for you.",
            1 if seconds == 1 else 2,
        ).format(seconds=f"{seconds:g}")
    return ngettext(
        "Your seat is kept, and the game waits for up to {days} day.",
        "Your seat is kept, and the game waits for up to {days} days.",
        1 if days == 1 else 2,
    ).format(days=f"{days:g}")
