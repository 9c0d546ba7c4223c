"""Publishing a league."""

from __future__ import annotations

import os
import time
from pathlib import Path

from filelock import FileLock

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.site.folder import write_site
from nightmarket.tournaments.league.site.pages import site_files


def publish(home: LeagueHome, folder: Path, days: int = 1) -> list[str]:
    """Write the site, with the changes of so many days. Returns what the organiser should know, in sentences."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise BadInput(f"{folder} is a file; a site needs a folder")
    with FileLock(home.folder / "publish.lock", mode=0o600):
        with home.read() as store:
            files, secret = site_files(store, time.time(), days), store.secret()
            notes = [str(note) for note in store.damage_notes()]
        edited = write_site(folder, files, secret)
    notes += [f"{path} is no longer part of the site. It was edited, so it is kept." for path in edited]
    notes += [
        f"This folder also holds {private}, which is not for the public. Give the site a folder of its own."
        for private in (home.folder, home.league.file, home.league.members)
        if private is not None and private.resolve().is_relative_to(folder.resolve())
    ][:1]
    return notes
