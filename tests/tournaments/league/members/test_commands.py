"""Members' commands at a host in this process. tests/slow/test_members.py has the real `ssh` and real checks."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, suppress
from types import SimpleNamespace

import asyncssh
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.ssh.server import SshServer
from nightmarket.tournaments.config.league_file import read_league
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.members import commands, jobs, limits, receiving
from nightmarket.tournaments.league.members.archive import MB
from nightmarket.tournaments.league.members.commands import MemberCommands
from nightmarket.tournaments.league.members.limits import HourlyLimit
from nightmarket.tournaments.league.members.worker_pool import Workers
from tests.net.clients import WAIT, until
from tests.net.conftest import venue  # noqa: F401
from tests.net.ssh.test_server import dial

KEYS = {name: asyncssh.generate_private_key("ssh-ed25519") for name in ("ann", "bo", "cy", "eve")}
BOT = "print('a bot')\n"


def line_of(name):
    return f"{KEYS[name].export_public_key().decode().strip()} {name}\n"


class Club:
    """Jobs are done in this process. In place of a check, it notes who sent what, and waits for `may_pass`."""

    def __init__(self, stack, front, home):
        self.stack, self.front, self.home = stack, front, home
        self.checked, self.may_pass = [], asyncio.Event()
        self.may_pass.set()

    async def do(self, job, *arguments):
        if job is not jobs.check:
            return job(*arguments)
        _, name, _, folder = arguments
        self.checked.append((name, (folder / "my_bot.py").read_text()))
        await self.may_pass.wait()
        return jobs.MemberVerdict(True, "Accepted", "version 1")

    async def begin(self, name, command="league submit", login="play", **options):
        keys = [KEYS[each] for each in name.split()] or None
        connection = await self.stack.enter_async_context(dial(self.front, client_keys=keys, username=login))
        return await connection.create_process(command, **options)

    async def run(self, name, command="league submit", input=BOT, **options):
        process = await self.begin(name, command, **options)
        with suppress(BrokenPipeError):  # it has been answered already
            process.stdin.write(input)
            process.stdin.write_eof()
        out, err = await asyncio.wait_for(process.communicate(), WAIT)
        return SimpleNamespace(status=process.exit_status, out=out, err=err)


@pytest.fixture
async def club(venue, tmp_path, monkeypatch):  # noqa: F811
    (file := tmp_path / "autumn.toml").write_text(
        'game = "merchants"\nplayers = 3\nmembers = "members.keys"\n'
        "[limits]\nupload_mb = 1\nsubmissions_an_hour = 2\nchecks_at_once = 1\n"
    )
    (tmp_path / "members.keys").write_text("".join(map(line_of, ("ann", "bo", "cy"))))
    with (home := LeagueHome(read_league(file), tmp_path / "data")).write():
        pass
    monkeypatch.setattr(commands, "require_sandbox", lambda: None)
    front = SshServer(venue.host, tmp_path, commands=MemberCommands(home))
    front.port = await front.listen("127.0.0.1", 0)
    await front.commands.open()
    async with AsyncExitStack() as stack:
        club = Club(stack, front, home)
        monkeypatch.setattr(Workers, "call", club.do)
        yield club
    await front.close()
    await front.commands.close()


async def test_a_submission_goes_under_the_keys_name_and_is_logged(club, caplog):
    caplog.set_level(logging.INFO, "nightmarket")
    done = await club.run("bo", login="ann")
    assert (done.status, done.out, club.checked) == (0, "Accepted\n", [("bo", BOT)])
    assert "bo, from 127.0.0.1, submitted version 1" in caplog.text
    assert not list((club.home.folder / "uploads").iterdir())


@pytest.mark.parametrize("command", ["league submit", "league results", "league logs"])
async def test_a_stranger_is_told_what_to_send_the_organiser(club, command):
    unlisted, keyless = await club.run("eve", command), await club.run("", command)
    as_bot = await club.run("ann", command, login="bot")  # which signs nothing
    assert [(each.status, each.out) for each in (unlisted, keyless, as_bot)] == [(2, "")] * 3
    assert line_of("eve").removesuffix(" eve\n") in unlisted.err
    assert "ssh-keygen" in keyless.err
    assert not club.checked


async def test_the_login_member_finds_the_listed_key_among_several(club):
    assert (await club.run("eve ann")).status == 2
    assert (await club.run("eve ann", login="member")).status == 0
    assert club.checked == [("ann", BOT)]


async def test_the_members_file_is_followed_even_on_an_open_connection(club, tmp_path):
    upload = await club.begin("ann")
    await until(lambda: club.front.commands._uploads._deadlines)
    (tmp_path / "members.keys").write_text(line_of("eve"))
    assert "not on the list" in (await upload.communicate(BOT))[1]
    assert (await club.run("eve")).status == 0
    (tmp_path / "members.keys").unlink()
    assert "cannot read its list" in (await club.run("eve")).err
    assert club.checked == [("eve", BOT)]


async def test_without_the_sandbox_nothing_is_checked(club, monkeypatch, caplog):
    def refuse():
        raise BadInput("install bubblewrap")

    monkeypatch.setattr(commands, "require_sandbox", refuse)
    done = await club.run("ann")
    assert (done.status, club.checked) == (2, [])
    assert "cannot run bots safely" in done.err and "install bubblewrap" in caplog.text
    await club.front.commands.open()
    assert club.front.commands.greeting("ssh") == ["League autumn: nobody can submit here: install bubblewrap"]
    assert "SSH is off" in club.front.commands.greeting("")[0]


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("league", 0, "You are ann."),
        ("league submit --help", 0, "league submit --archive <"),
        ("Nightmarket League LOGS --games=2", 0, "ann has no bot in the league yet"),
        ("league sumbit", 2, "did you mean submit?"),
        ("submit", 2, "did you mean league submit?"),
        ("league submit --archiv", 2, "did you mean --archive?"),
        ("league submit < my_bot.py", 2, "outside the quotes"),
        ("league logs bo", 2, "only your own"),
        ("league logs --games 21", 2, "from 1 to 20"),
        ("league logs --version", 2, "takes a number"),
        ("league \x1b[2J", 2, "no command 'league \\x1b[2J'"),
        ("league " * 200, 2, "1,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_slip_gets_a_helpful_answer(club, command, status, said):
    done = await club.run("ann", command)
    assert done.status == status
    assert said in (done.err if status else done.out)


async def test_uploads_that_are_refused_do_not_count_against_the_hour(club):
    assert "nothing was sent" in (await club.run("ann", input="\n")).err
    assert "ssh -T" in (await club.run("ann", term_type="xterm")).err
    assert "not a tar or a zip" in (await club.run("ann", "league submit --archive")).err
    too_large = await club.begin("ann")
    too_large.stdin.write("#" * (MB + 1))  # and no end, so the refusal cannot have waited for one
    assert "1 MB at most" in (await too_large.wait(timeout=WAIT)).stderr
    assert [(await club.run("ann", input="#" * MB)).status for _ in range(2)] == [0, 0]
    third = await club.run("ann")
    assert (third.status, "try again in 60 min" in third.err) == (2, True)
    assert (await club.run("bo")).status == 0


def test_the_hours_count_outlives_a_restart_and_then_runs_out(tmp_path, monkeypatch):
    HourlyLimit(path := tmp_path / "times.json", 1).count("ann")
    with pytest.raises(BadInput, match="submissions an hour"):
        HourlyLimit(path, 1).check("ANN")
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: time.time() + 3601))
    HourlyLimit(path, 1).check("ann")
    path.write_text("{")
    with pytest.raises(BadInput, match="damaged"):
        HourlyLimit(path, 1).check("ann")


async def test_checks_take_turns_and_the_host_answers_meanwhile(club, venue, monkeypatch):  # noqa: F811
    club.may_pass.clear()
    monkeypatch.setattr(club.front.commands._checks, "_most", 2)
    first = asyncio.create_task(club.run("ann"))
    await until(lambda: club.checked)
    second = await club.begin("bo", input=BOT)
    assert "Waiting for other members" in await asyncio.wait_for(second.stderr.readline(), WAIT)
    assert "still under way" in (await club.run("ann")).err
    assert "busy with other members" in (await club.run("cy")).err
    assert (await club.run("cy", "league logs")).status == 0
    assert (await venue.player("dee")).welcome["name"] == "dee"
    assert len(club.checked) == 1
    second.channel.get_connection().abort()  # its bot is whole, so it is checked all the same
    club.may_pass.set()
    assert (await first).status == 0
    await until(lambda: len(club.checked) == 2)


async def test_a_stalled_upload_holds_no_place(club, monkeypatch):
    stalled, cut_off = await club.begin("ann"), await club.begin("cy")
    for process in (stalled, cut_off):
        process.stdin.write("print(")
    assert (await club.run("bo")).status == 0
    cut_off.channel.get_connection().abort()
    assert (await club.run("ann")).status == 0
    assert "you began another upload" in (await stalled.wait(timeout=WAIT)).stderr
    monkeypatch.setattr(receiving, "HINT_SECONDS", 0.01)
    monkeypatch.setattr(receiving, "SILENCE_SECONDS", 0.01)
    silent = await (await club.begin("ann")).wait(timeout=WAIT)
    assert (silent.exit_status, "with the `<`" in silent.stderr, "stopped for" in silent.stderr) == (2, True, True)
    assert club.checked == [("bo", BOT), ("ann", BOT)]


async def test_trouble_at_the_host_goes_to_its_log_and_frees_the_place(club, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError("/srv/secret is full")

    with monkeypatch.context() as patch:
        patch.setattr(commands, "unpack_upload", fail)
        done = await club.run("ann")
    assert (done.status, "/srv/secret" in done.err, "/srv/secret" in caplog.text) == (2, False, True)
    assert (await club.run("ann")).status == 0


async def test_a_host_that_stops_during_a_check_does_not_say_that_it_passed(club):
    club.may_pass.clear()
    submitting = asyncio.create_task(club.run("ann"))
    await until(lambda: club.checked)
    await club.front.close()
    assert (await submitting).status == 2
