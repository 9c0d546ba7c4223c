"""Opening the player's profile: a host's, or the one on their own machine."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from nightmarket.games.catalogue import installed_games
from nightmarket.tui.client.profile_data import ProfileInfo
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.profile.dialog import ProfileDialog
from nightmarket.tui.widgets.labels import playable_games

if TYPE_CHECKING:
    from nightmarket.net.protocol.frames import Frame
    from nightmarket.tui.apps.app import NightMarketApp


def open_host_profile(app: NightMarketApp, game: str | None) -> None:
    client = app.session.client
    if client is None or client.reconnecting or isinstance(app.screen, ProfileDialog):
        return
    if not client.welcome.get("ratings"):
        app.warn(_("This host is too old to keep ratings."))
        return

    def ask(game: str | None) -> None:
        client.send({"type": "profile", "game": game})

    games = [each.name for each in playable_games(client.packs)]
    app.push_screen(ProfileDialog(ask, games, game, client.name, bool(client.welcome.get("guest"))))


def show_host_profile(app: NightMarketApp, frame: Frame) -> None:
    if isinstance(app.screen, ProfileDialog):
        app.screen.show(msgspec.convert(frame, ProfileInfo))


def open_solo_profile(app: NightMarketApp, data: Path, game: str | None) -> None:
    from nightmarket.tui.screens.menu.solo_profile import solo_profile  # a visitor loads no menu

    async def read(game: str | None) -> None:
        dialog.show(msgspec.convert(await asyncio.to_thread(solo_profile, data, game), ProfileInfo))

    if not isinstance(app.screen, ProfileDialog):  # a key pressed twice opens one
        games, name = list(installed_games()), app.flow.player_name()
        dialog = ProfileDialog(lambda game: dialog.run_worker(read(game), exclusive=True), games, game, name)
        app.push_screen(dialog)
