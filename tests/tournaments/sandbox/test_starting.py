import os
import shutil
from contextlib import closing

import pytest

from nightmarket.ai.programs.build import BuildFailed, builds_folder
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.entrants import sandboxed_build
from nightmarket.tournaments.entrants.local_process import EntrantUnavailable, LocalProcess
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble
from nightmarket.tournaments.reasons import public_trouble
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import wait_until
from tests.tournaments.sandbox.rig import HELLO, cup, manifest, obedient, obedient_folder, play_one, write

ANN = Entrant("ann", bot="ann")
GREETER = f"#!/bin/sh\necho '{HELLO}'\ncat >/dev/null\n"


def start(tournament):
    with closing(LocalProcess(tournament, tournament.entrants[0])) as connection:
        connection.open()
        return connection.take_output()


def built_by(folder, script, **keys):
    toml = manifest(["{build}/bot"], ["sh", "-c", f"cp bot $0; {script}", "{build}"])
    write(folder, {"ann/bot": GREETER, "ann/bot.toml": toml})
    return cup(folder, ANN, **keys)


@needs_sandbox
def test_a_package_plays_as_it_does_outside_and_its_traceback_names_the_line(tmp_path):
    source = """\
        from nightmarket import Bot
        from .limits import MOVES
        class Mine(Bot):
            asked = 0
            def decide(self, view, legal):
                self.asked += 1
                return legal[1 // (MOVES - self.asked) - 1]
    """
    write(tmp_path, {"team/__init__.py": "", "team/limits.py": "MOVES = 9", "team/main.py": source})
    (tmp_path / "linked").symlink_to(tmp_path)
    seat = play_one(cup(tmp_path / "linked", Entrant("ann", bot="team/main.py")))[0]
    assert (seat.decisions, seat.forfeit) == (8, True)
    assert 'team/main.py", line 7, in decide' in seat.output and "ZeroDivisionError" in seat.output


@needs_sandbox
def test_a_command_finds_its_runtime_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}/lang/bin:{os.environ['PATH']}")
    write(tmp_path, {"lang/bin/lang": '#!/bin/sh\n. "${0%/*}/../lib/core"', "lang/lib/core": 'sh "$1"'})
    write(tmp_path, {"cup/bot.lang": f"echo started >&2\n{GREETER}"})
    assert start(cup(tmp_path / "cup", Entrant("ann", command=("lang", "bot.lang"), frames="json"))) == "started"


@needs_sandbox
@pytest.mark.parametrize("sandbox", [False, True])
def test_a_build_cannot_read_secrets_or_touch_another_build(tmp_path, sandbox):
    write(tmp_path, {"diary": "secret"})
    write(builds_folder(), {"other/made/bot": "honest"})
    start(built_by(tmp_path, "cp ../diary $0; echo poison > $0/../../other/made/bot; true", sandbox=sandbox))
    assert (builds_folder() / "other/made/bot").read_text() == ("honest" if sandbox else "poison\n")
    assert bool(list(builds_folder().glob("*/made/diary"))) is not sandbox


@needs_sandbox
def test_a_build_is_kept_apart_from_one_outside_and_its_links_lead_nowhere(tmp_path):
    write(tmp_path, {"diary": "secret"})
    script = f'ln -s {tmp_path}/diary $0/link; sed -i "1a cat $0/link >&2" $0/bot'
    assert start(built_by(tmp_path, script, sandbox=False)) == "secret"
    assert "No such file" in start(cup(tmp_path, ANN))
    made = set(builds_folder().glob("*/made/bot"))
    times = [file.stat().st_ctime_ns for file in made]
    start(cup(tmp_path, ANN))
    assert len(made) == 2 and times == [file.stat().st_ctime_ns for file in made]


@needs_sandbox
@pytest.mark.parametrize(
    "script, told",
    [
        ("echo no such header; exit 3", "exited with status 3.\nno such header"),
        ("head -c 2M /dev/zero > $0/big", "No space left"),
        ("truncate -s 2M $0/sparse", "made over 1 MB"),
    ],
)
def test_a_failed_build_says_why(tmp_path, monkeypatch, script, told):
    monkeypatch.setattr(sandboxed_build, "BUILD_MB", 1)
    with pytest.raises(BuildFailed, match=told):
        start(built_by(tmp_path, script))


@needs_sandbox
def test_with_skip_broken_a_failed_build_or_bad_manifest_only_forfeits(tmp_path):
    built_by(tmp_path, "echo no such header; exit 3")
    write(tmp_path, {"bob/bot.toml": "command = ["})
    ann, bob, _ = play_one(cup(tmp_path, ANN, Entrant("bob", bot="bob"), skip_broken=True), (0, 1, -1))
    assert (ann.forfeit, public_trouble(ann.trouble), ann.output) == (True, "could not be built", "no such header")
    assert bob.forfeit and "bot.toml" in bob.trouble and public_trouble(bob.trouble) == "could not be started"


@needs_sandbox
@pytest.mark.parametrize(
    "program, told",
    [("../script", "the sandbox has no such file"), ("./plain", "not executable"), ("no-such-lang", "not installed")],
)
def test_a_command_that_cannot_run_says_why_but_nothing_of_files_outside(tmp_path, program, told):
    write(tmp_path, {"script": "#!/secret", "ann/plain": "", "ann/bot.toml": manifest([program])})
    with pytest.raises(EntrantUnavailable, match=told):
        start(cup(tmp_path, ANN))


@needs_sandbox
def test_debugging_shows_its_output_but_gives_it_no_terminal(tmp_path, capfd):
    with obedient(cup(tmp_path, obedient_folder(tmp_path)), debug=True) as bot:
        assert bot.run(r"os.write(2, b'\x1b[2Jshown\n'); result = os.fstat(2).st_ino") != os.fstat(2).st_ino
        shown = []
        wait_until(lambda: shown.append(capfd.readouterr().err) or "shown" in "".join(shown))
    assert "\x1b" not in "".join(shown)


@needs_sandbox
@pytest.mark.parametrize(
    "bwrap, told",
    [
        (None, "apt install bubblewrap"),
        ("setting up uid map: Permission denied", "Permission denied(.|\n)*apparmor_restrict_unprivileged_userns=0"),
        ("Unknown option --size", "too old"),
    ],
)
def test_without_a_sandbox_the_run_stops_and_the_bot_never_runs(tmp_path, monkeypatch, bwrap, told):
    write(
        tmp_path, {"ann/bot": f"#!/bin/sh\n: > {tmp_path}/ran", "ann/bot.toml": manifest([shutil.which("sh"), "bot"])}
    )
    if bwrap:
        write(tmp_path, {"path/bwrap": f"#!/bin/sh\necho 'bwrap: {bwrap}' >&2; exit 1"})
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    with pytest.raises(MachineTrouble, match=told):
        play_one(cup(tmp_path, ANN, skip_broken=True))
    assert not (tmp_path / "ran").exists()
