import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from nightmarket.games.packs.folder import PackFolder
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.menu.saved_games import SavedGame
from nightmarket.tui.screens.tournaments import process
from nightmarket.tui.screens.tournaments.bracket import draw_bracket
from nightmarket.tui.screens.tournaments.database_watcher import DatabaseWatcher, read_summary
from nightmarket.tui.screens.tournaments.form import NewTournament
from nightmarket.tui.screens.tournaments.run_page import RunPage
from nightmarket.tui.screens.tournaments.screen import TournamentsScreen
from nightmarket.tui.widgets.canvas import Canvas
from tests.net.clients import until
from tests.tui.driving import arrive, click, find, see

LONG_NAME = "[b]珍珠奶茶大王的超級無敵機器人第二代加強版"


@pytest.fixture
async def data(tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.tui.screens.tournaments.screen.cores", lambda: 1)
    yield tmp_path
    for database in tmp_path.rglob("*.db"):
        process.stop(database)
    await until(lambda: not any(map(process.is_running, tmp_path.rglob("*.db"))))


@asynccontextmanager
async def at_tournaments(data):
    async with local_app(data, "ann", 0, bind="127.0.0.1").run_test() as pilot:
        await click(pilot, "Bot tournaments")
        await see(pilot, "Other database")
        yield pilot


async def enter(pilot, text):
    pilot.app.focused.value = str(text)
    await pilot.press("enter")


def write(folder, keys, bots):
    entrants = "".join(f'[[entrant]]\nname = "{name}"\nbot = "{bot}"\n' for name, bot in bots.items())
    (folder / "cup.toml").write_text(f'game = "merchants"\n{keys}\n{entrants}', encoding="utf-8")
    return folder / "cup.toml"


def test_the_menu_loads_neither_tournaments_nor_numpy():
    code = (
        "import sys, nightmarket.tui.apps.local; print([m for m in sys.modules if 'tournaments' in m or m == 'numpy'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60) == "[]\n"


async def test_the_form_writes_a_file_that_is_run_and_reported(data):
    bot = data / "my bot.py"
    bot.write_text("from nightmarket import Bot\nclass Mine(Bot):\n def decide(self, view, legal): return legal[0]\n")
    async with at_tournaments(data) as pilot:
        await pilot.press("n")
        pilot.app.focused.value = 'Fri "夜市"'
        await pilot.press("down", "down", "left")
        await click(pilot, "[ ] ko")
        await click(pilot, "my_bot.py, a folder")
        await enter(pilot, data / "missing.py:Mine")
        await see(pilot, "directory")
        await enter(pilot, f"{bot}:Mine")
        await see(pilot, "[x] Mine")
        await click(pilot, "50")
        await enter(pilot, "many")
        await see(pilot, "deals: must be a whole number")
        await enter(pilot, 1)
        await see(pilot, "Finished")
        await see(pilot, "Mine")
        await pilot.press("h")
        await see(pilot, "Open it in a browser")
    made = read_tournament(data / "tournaments" / "fri-夜市-.toml")
    assert (made.name, made.players, made.variants, made.deals) == ('Fri "夜市"', 3, ("ko",), 1)
    assert made.entrants[-1] == Entrant("Mine", f"{bot}:Mine")
    assert "Mine" in (data / "tournaments" / "fri-夜市-.html").read_text(encoding="utf-8")


async def test_the_form_takes_a_folder_twice_with_different_settings(data):
    (data / "team").mkdir()
    (data / "team/bot.toml").write_text('command = ["./bot"]')
    async with at_tournaments(data) as pilot:
        await pilot.press("n")
        await click(pilot, "my_bot.py, a folder")
        for greed in (1, 2):
            await enter(pilot, f"{data}/team:greed={greed}")
            await see(pilot, f"[x] team:greed={greed}")
        await enter(pilot, "team:greed")
        await see(pilot, "is not a setting")


async def test_a_run_outlives_the_interface_and_is_stopped_and_resumed(data):
    file, database = write(data, "deals = 100000", {"a": "random", "b": "random"}), data / "tournaments" / "cup.db"
    async with at_tournaments(data) as pilot:
        await pilot.press("f")
        await enter(pilot, file)
        await see(pilot, "Running")
    async with at_tournaments(data) as pilot:
        await click(pilot, "Running")
        await see(pilot, " left")
        await click(pilot, "s Stop")
        await see(pilot, "Stopped")
        assert not process.is_running(database)
        played = read_summary(database).games
        await click(pilot, "r Resume")
        await until(lambda: read_summary(database).games > played)


async def test_mistakes_and_a_failed_start_are_shown(data):
    async with at_tournaments(data) as pilot:
        await pilot.press("f")
        await enter(pilot, write(data, "deels = 1\nplayers = 99", {"a": "random"}))
        await see(pilot, "did you mean deals?")
        await see(pilot, "not 99")
        await pilot.press("escape")
        (data / "broken.py").write_text("raise ValueError('[b]no weights')")
        await enter(pilot, write(data, "", {"a": "broken.py:Bot"}))
        await see(pilot, "[b]no weights")
        await see(pilot, "status 2")


async def test_a_headless_knockout_is_opened_by_its_path(data):
    file = write(data, 'format = "knockout"\ndeals = 1', {f"{n} {LONG_NAME}": "random" for n in range(16)})
    database = data / "night.db"
    command = [*process.COMMAND, "run", file, "--db", database, "--workers", "1", "--data", data]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    async with at_tournaments(data) as pilot:
        await pilot.press("o")
        await enter(pilot, database)
        await arrive(pilot, RunPage)
        await see(pilot, "1–13 of 16")
        assert not find(pilot.app, "s Stop") and not find(pilot.app, "r Resume")
        await pilot.press("end")
        await see(pilot, read_standings(database).standings[-1].name)
        await click(pilot, "Bracket")
        await see(pilot, f"★ {read_standings(database).standings[0].name[:6]}")
        for key in "123":
            await pilot.press(key)
            for size in [(1, 1), (20, 8), (140, 45), (80, 24)]:
                await pilot.resize_terminal(*size)
        await pilot.press("escape")
        await see(pilot, "Finished")

    readings = []
    watch = DatabaseWatcher(database, lambda path: readings.append(read_summary(path)))
    watch.look()
    watch.look()
    assert len(readings) == 1
    database.touch()
    watch.look()
    assert len(readings) == 2


def test_a_bracket_joins_each_table_to_the_one_that_it_feeds():
    entrants = tuple(Entrant(name, "random") for name in "abcd")
    cup = Tournament(name="cup", game="pawnshop", players=2, entrants=entrants, format="knockout")
    first = Round(
        0, (RoundTable((0, 3), (1, 0), (0,), 2), RoundTable((1, 2), (0.5, 0.5), (1,), 2, "seed")), finished=True
    )
    canvas = Canvas(50, 10)
    draw_bracket(canvas, cup, [first, Round(1, (RoundTable((0, 1)),))], 0, 0)
    assert [line[23:30].rstrip() for line in canvas.lines()[1:8]] == [
        "",
        "─╮",
        " │ ╭───",
        " ├─│  a",
        " │ │  b",
        "─╯ ╰───",
        "",
    ]
    assert "tie: by seed" in canvas.lines()[8]


async def test_a_gauntlet_needs_a_challenger_and_keeps_its_hours(tmp_path):
    written = []
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.app.push_screen(TournamentsScreen(tmp_path, None))
        await pilot.app.push_screen(NewTournament(tmp_path, PackFolder(tmp_path)), written.append)
        for text in ("Round robin", "deals for each", "Start"):
            await click(pilot, text)
        await see(pilot, "Mark a challenger")
        await click(pilot, "[x] steady")
        await pilot.press("enter")
        await until(lambda: written)
    made = read_tournament(written[0])
    assert (made.format, made.challengers, made.hours) == ("gauntlet", ("steady",), 8)


async def test_the_fullest_menu_fits(tmp_path, monkeypatch):
    saved = [SavedGame(tmp_path, "1", "Merchants", "")]
    monkeypatch.setattr("nightmarket.tui.screens.menu.screen.saved_solo_games", lambda data, warn: saved)
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await see(pilot, "Resume your game")
        options = pilot.app.screen.query_one("OptionList")
        assert options.size.height == options.option_count
        assert options.region.bottom <= pilot.app.screen.query_one("GameStalls").region.y
        assert pilot.app.screen.query_one("GameStalls").region.bottom == 23


@pytest.mark.parametrize("started_here", [False, True])
async def test_notes_have_a_remote_entrants_key_wherever_the_run_was_started(data, started_here):
    file = write(data, "players = 3\ndeals = 1\nport = 0", {"one": "random", "two": "random"})
    file.write_text(file.read_text() + '[[entrant]]\nname = "far"\nremote = true\n')
    database = data / "tournaments" / "cup.db"
    database.parent.mkdir()
    run = process.RunLauncher(data, "127.0.0.1", 1).start(file, database)
    try:
        await until(lambda: "Waiting on port" in process.log_tail(database))
        [key] = set(re.findall(r"\b[0-9a-f]{24}\b", process.log_tail(database)))
        process.sidecar_file(database, "log").unlink()  # the screen needs only the database
        if not started_here:
            process.sidecar_file(database, "pid").unlink()
        async with at_tournaments(data) as pilot:
            await see(pilot, "Running")
            await pilot.press("enter")
            await see(pilot, "for: far · keys are in Notes" if started_here else "keys are in Notes")
            await pilot.press("tab")
            await see(pilot, f"far  {key}")
    finally:
        run.send_signal(signal.SIGINT)


async def test_a_run_past_the_limit_starts_only_if_insisted_on(data):
    file = write(data, "players = 3\ndeals = 1_000_000_000", {"a": "random"})
    async with at_tournaments(data) as pilot:
        for answer in ("escape", "y"):
            await pilot.press("f")
            await enter(pilot, file)
            for words in ("has 3,000,000,000 games", "A Swiss ranks", "of disk"):
                await see(pilot, words)
            assert not list(data.rglob("*.db"))
            await pilot.press("enter", answer)
        await arrive(pilot, RunPage)
        await see(pilot, "of 3,000,000,000 games")


async def test_a_run_can_be_stopped_even_if_the_interface_ignores_interrupts(data):
    file = write(data, "players = 3\ndeals = 3000", {"a": "random"})
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        run = process.RunLauncher(data, "127.0.0.1", 1).start(file, data / "cup.db")
    finally:
        signal.signal(signal.SIGINT, before)
    try:
        await until(lambda: "Results are kept" in process.log_tail(data / "cup.db"))
        process.stop(data / "cup.db")
        await until(lambda: run.returncode is not None)
        # Python dies of the signal after all, if the interrupt that it caught came inside an `exec`, as in an import.
        assert run.returncode in (130, -signal.SIGINT) and "Stopped." in process.log_tail(data / "cup.db")
    finally:
        run.kill()
