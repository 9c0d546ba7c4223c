"""The part of the app that differs between a player at their own machine, an SSH visitor and the replay viewer."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from textual.screen import Screen

from nightmarket.games.catalogue import Setup
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.client.host_client import ConnectionLost

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.table.hints import HintProvider

FIRST_RIVAL = "easy"


class Flow:
    """Where the app opens, and what follows each ending. This one opens nothing."""

    def __init__(self, app: NightMarketApp) -> None:
        self.app = app

    def first_screen(self) -> Screen[None] | None:
        """The screen under all the others, if the player can come back to it."""
        return None

    def start(self) -> None:
        """The app is on screen."""

    def quit(self) -> None:
        """The player asks to quit."""
        self.app.exit()

    async def stop(self) -> None:
        """The app is closing."""
        self.app.session.disconnect()

    def frame_received(self) -> None:
        """The host has sent something."""

    def connection_lost(self, lost: ConnectionLost) -> None:
        """The host has gone for good."""

    def game_over(self, result: Frame, setup: Setup) -> None:
        """A game in which the player had a seat has been played to its end."""

    def hosting_from(self) -> Path | None:
        """The player's data folder, while they host a match."""
        return None

    def show_match_details(self) -> None:
        """Only the host of a match has any."""

    def show_profile(self, game: str | None) -> None:
        from nightmarket.tui.apps.profile_views import open_host_profile

        open_host_profile(self.app, game)

    def replay_closed(self) -> None:
        self.app.type_ahead.screen_changed()

    def player_name(self) -> str:
        client = self.app.session.client
        return client.name if client else ""

    def play_first_game(self, setup: Setup) -> None:
        """A real game, after the tutorial."""
        client = self.app.session.client
        if client is not None and client.lobby is not None:
            client.play_bots(setup, FIRST_RIVAL if FIRST_RIVAL in client.lobby.bots else None)

    def hint_provider_for(self, start: Frame) -> HintProvider | None:
        """Hints are only for a player who is alone with built-in bots."""
        from nightmarket.tui.screens.table.hints import HintProvider

        client = self.app.session.client
        table = client.table_info if client else None
        has_guest_bots = table is not None and any(sitter.kind == "bot" for sitter in table.seated)
        return HintProvider(start) if start.get("humans") == [start.get("seat")] and not has_guest_bots else None
