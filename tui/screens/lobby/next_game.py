"""The form for a rematch that changes the game, its seats, its cards or its rules."""

from __future__ import annotations

from dataclasses import replace

from nightmarket.games.catalogue import Setup
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.client.lobby_data import LobbyInfo
from nightmarket.tui.i18n.language import N_
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.setup_form import SetupChoice, SetupForm


def next_game_form(setup: Setup, table: Frame, lobby: LobbyInfo, preferences: Preferences, is_solo: bool) -> SetupForm:
    """`table` is the finished table's last description. There is a seat for everyone who waits for the next game."""
    verb = N_("Deal") if is_solo else N_("Invite everyone")
    form = SetupForm(N_("Next game"), verb, preferences, lobby.packs, lobby.bots, lobby.default_bot, not is_solo)
    people = sum(seat["kind"] != "built-in" for seat in table.get("seated", ())) + len(table.get("next_game", ()))
    setup = replace(setup, players=min(max(setup.players, people), setup.game.max_players))
    form.start_from(
        SetupChoice(
            setup, table.get("pack"), table.get("bot"), table.get("clock"), bool(table.get("code")), table.get("days")
        )
    )
    return form


def rematch_keys(choice: SetupChoice, is_solo: bool) -> Frame:
    """What `rematch` takes, and `create` too. Nobody else can come to a solo game, so bots fill it."""
    setup = choice.setup
    keys: Frame = {"game": setup.game.name, "players": setup.players, "variants": list(setup.variants)}
    keys |= {
        "pack": choice.pack,
        "bot": choice.bot,
        "clock": choice.clock,
        "private": choice.private,
        "days": choice.days,
    }
    return keys | ({"bots": [choice.bot] * (setup.players - 1)} if is_solo else {})
