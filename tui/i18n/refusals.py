"""What a host says when it refuses, in the player's language. On the wire it always speaks English."""

from __future__ import annotations

from collections.abc import Mapping

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import N_, _, spoken
from nightmarket.tui.i18n.stored_english import recognised

# As `net` writes them, with a field for each part that varies. A `reason` may be one of these itself.
KNOWN = (
    N_("The host has stopped. Games are saved, and go on when it is back."),
    N_("The host cannot save just now ({reason}); its disk may be full."),
    N_("A fault in the host has ended this table. Sorry."),
    N_("A fault in the host has stopped this game. It is saved: connect again to go on."),
    N_("A fault in the host keeps a saved game of yours from going on."),
    N_("A fault in the host keeps that game from being replayed."),
    N_("This host takes plain TCP only from local networks. Connect to {address} instead."),
    N_("This host takes plain TCP only from local networks, and it serves no SSH."),
    N_("That token was given over SSH, and works only there. Connect with ssh://."),
    N_("A fault in the host has ended this connection. Sorry."),
    N_("You have connected again from somewhere else."),
    N_("You are banned from this host."),
    N_("This host is full. Please try again later."),
    N_("This host speaks protocol {theirs}, not {ours}."),
    N_("Too many connections come from your address; close some."),
    N_("Too many wrong codes have come from your address. Wait a minute."),
    N_("You are chatting too fast. Wait a moment."),
    N_("A chat line has 1 to {most} characters."),
    N_("A name has 1 to {most} visible characters."),
    N_("The name {name}, or one that looks like it, is taken; choose another."),
    N_("Leave your table before you change your name."),
    N_("There is no other player called {name}."),
    N_("You can mute {most} players at most."),
    N_("There is nobody called {name} to remove from that table."),
    N_("There is no table {table}."),
    N_("There is no bot {name}; choose from: {names}"),
    N_("That table is full."),
    N_("That table is full, so you are watching."),
    N_("That game is too long ago for a rematch; open a new table."),
    N_("The game has not started."),
    N_("This host has no room for another table just now."),
    N_("You may sit at {most} table(s) at once; leave one first."),
    N_("With you, {seats} seats have room for {bots} bots."),
    N_("You are not at that table."),
    N_("You are already at that table."),
    N_("You were removed from that table."),
    N_("You have played no such game."),
    N_("Only the table's creator can do that."),
    N_("cannot reach {address} ({reason}); is `nightmarket host` running there?"),
    N_("what answers there is not a Night Market host; check the port (the SSH port is another one)"),
    N_("{text} is not an address; write HOST, HOST:PORT or ssh://play@HOST:PORT"),
    N_("cannot listen on {address} ({reason}); try another {option} or --bind"),
    N_("{folder}: cannot host a match there: {reason}"),
    N_("the host did not start"),
    N_("First visit to {address}. Its key, {key}, is now remembered."),
    N_(
        "{address} shows the key {shown}, but {source} has {known}. Someone may be listening in. "
        "If the host's owner confirms the new key, give it with --host-key or remove the old one."
    ),
    N_("{address} shows another key than the match announces. Someone may be listening in."),
    N_(
        "This match's key has changed. Someone may be listening in. "
        "If its host confirms a new key, remove the line {source}"
    ),
    N_("{address} shows the key {shown}, which {source} revokes"),
    N_("{source}: this line is damaged, and may be about {address}. Mend or remove it."),
    N_("{file}: cannot read it ({reason}), so the host's key cannot be checked"),
    N_("{file}: cannot remember the host's key there ({reason}); give it with --host-key"),
    N_(
        "{host} is not on a local network, and plain TCP is not encrypted. "
        "Use {address} (or the host's own SSH port), or give --allow-plain-tcp on the command line."
    ),
    N_("no answer"),
)
# The system's own words, as Linux has them.
REASONS = (
    N_("Connection refused"),
    N_("No route to host"),
    N_("Network is unreachable"),
    N_("Name or service not known"),
    N_("Address already in use"),
    N_("Permission denied"),
)

_MISUNDERSTOOD = N_("The host did not understand this program. One of the two may need an update.")
_CANNOT_SAVE = N_("The host cannot save just now; its disk may be full.")
# For a message that is written for programmers, or that a newer host words in another way.
BY_CODE = {
    "already_seated": N_("You are already at a table."),
    "bad_chat": N_("That chat line is empty or too long."),
    "bad_message": _MISUNDERSTOOD,
    "bad_name": N_("That name is empty or too long."),
    "bad_table": N_("This host does not offer that game with those seats, variants and cards."),
    "banned": N_("You are banned from this host."),
    "hello_first": _MISUNDERSTOOD,
    "host_stopping": N_("The host has stopped. Games are saved, and go on when it is back."),
    "illegal_move": N_("The rules do not allow that move now."),
    "internal": N_("A fault in the host has ended this connection. Sorry."),
    "malformed": _MISUNDERSTOOD,
    "name_taken": N_("That name is taken; choose another."),
    "needs_ssh": N_("This host wants SSH for this connection. Connect with ssh://."),
    "no_player": N_("Nobody here has that name."),
    "no_record": N_("A fault in the host keeps that game from being replayed."),
    "no_table": N_("There is no such table."),
    "no_tournament": N_("This is a host, not a tournament."),
    "not_asked": N_("It is not your turn."),
    "not_creator": N_("Only the table's creator can do that."),
    "not_seated": N_("You are not at that table."),
    "paused": _CANNOT_SAVE,
    "protocol": _MISUNDERSTOOD,
    "rate_limited": N_("That was too fast for the host. Wait a moment."),
    "removed": N_("You were removed from that table."),
    "replaced": N_("You have connected again from somewhere else."),
    "storage": _CANNOT_SAVE,
    "table_failed": N_("A fault in the host has ended this table. Sorry."),
    "table_full": N_("That table is full."),
    "too_deep": _MISUNDERSTOOD,
    "too_large": _MISUNDERSTOOD,
    "too_many_connections": N_("This host is full. Please try again later."),
    "too_many_mutes": N_("You cannot mute any more players."),
    "too_many_tables": N_("There is no room for another table just now."),
    "unknown_bot": N_("This host does not offer that bot."),
    "unknown_type": _MISUNDERSTOOD,
}


def in_words(frame: Mapping[str, object]) -> str:
    """An `error` or `reconnecting` frame as one line of plain text; empty if it says nothing."""
    said = plain(str(frame.get("message") or ""))
    if said and spoken() == "en":
        return said
    by_code = BY_CODE.get(str(frame.get("code")))
    return _translated(said) or (_(by_code) if by_code else said)


def from_host(text: str) -> str:
    """A host's last word, or why it cannot be reached, as one line of plain text. What is not known is kept."""
    said = plain(text)
    return said if spoken() == "en" else _translated(said) or said


def _translated(said: str) -> str | None:
    return recognised(said, KNOWN + REASONS, from_host)
