"""Who a caller is, or what they are told if they are not a member."""

from __future__ import annotations

from nightmarket.games.errors import BadInput
from nightmarket.net.ssh.commands import MEMBER_LOGIN, Caller
from nightmarket.tournaments.league.members.keys import Members


def member_name(members: Members | None, caller: Caller) -> str:
    """Raises `BadInput`, which tells nothing of other members. `members` is None for a league that lists none."""
    if members is None:
        raise BadInput("this league has no list of members; give your bot to its organiser")
    if not members.is_readable:
        raise BadInput("the host cannot read its list of members; tell the organiser")
    if (name := members.name_of(caller)) is not None:
        return name
    if caller.key is None:
        raise BadInput(
            "you came without a listed SSH key, and members are known by theirs.\n"
            "If you have no key, run `ssh-keygen -t ed25519`.\n"
            "Send the organiser your name and the file ~/.ssh/id_ed25519.pub."
        )
    if members.lists(caller.key):
        raise BadInput(
            f"your key, {caller.key.get_fingerprint()}, is on the list, but its line has a mistake, has expired, "
            "or is for another address; tell the organiser"
        )
    public = " ".join(caller.key.export_public_key().decode().split()[:2])
    raise BadInput(
        "your key is not on the list of members.\n"
        "Send the organiser this line, with your name at its end:\n\n"
        f"{public}\n\n"
        f"If you have sent them another key, connect as {MEMBER_LOGIN}@ in place of play@, and ssh tries each of yours."
    )
