"""Whatever a file or an argument holds, the message is short, safe to show, and names the cause."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nightmarket.cli import main
from nightmarket.cli.output import shell_word
from tests.e2e.programs import NIGHTMARKET

RECORD = Path(__file__).parents[1] / "records/merchants-3-seats-basic.json"
SAMPLES = Path(__file__).parents[1] / "samples/759d457"
HOSTILE = "a\x1b]0;title\x07\x1b[2J\x9b\u202e"
BROKEN = os.fsdecode(b"\xa9\xfa")  # Big5
CUP = 'game = "merchants"\ndeals = 1\n{}\n[[entrant]]\nname = "a"\nbot = {}\n'


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command line, in this process. Returns the status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["nightmarket", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = "".join(capsys.readouterr())
        assert printed.replace("\n", "").isprintable() and len(printed) < 20_000, printed[:2000]
        return ended.value.code, printed

    return run


def cup(line="", bot='"random"'):
    return CUP.format(line, bot)


READERS = [
    "replay {}.json",
    "pack check {}",
    "pack balance {}",
    "play merchants --pack {}",
    "game check merchants --pack {}",
    "bot run {}.py:Bot --connect 127.0.0.1:1",
    "tournament run {}",
    "tournament results {}",
    "tournament results --db {}",
    "tournament results --data {}",
    "tournament logs {}.db",
    "tournament report {}.toml",
    "tournament export --db {} out",
    "tournament debug game --entrant a --db {}",
    "tournament compare {}.py:Bot random --game merchants",
    "backup copy --data {}",
]
WRITERS = [
    "pack new merchants {}",
    "bot new {}.py",
    "tournament report cup.db {}.html",
    "tournament report cup.db --csv {}.csv",
    "tournament export cup.db {}",
    "backup {} --data .",
]


@pytest.fixture
def stored(tmp_path):
    shutil.copy(min((SAMPLES / "tournaments").glob("*.db")), tmp_path / "cup.db")
    shutil.copy(SAMPLES / "host.db", tmp_path)


@pytest.mark.parametrize("command", [*READERS, *WRITERS, "tournament run cup.toml --db {}"])
def test_a_path_that_is_too_long_or_not_text_is_refused(run, stored, command):
    Path("cup.toml").write_text(cup())
    for name in ("n" * 300, "n/" * 3000 + "n", BROKEN):
        status, printed = run(*(word.format(name) for word in command.split()))
        assert status == 2 and printed, name[:9]


@pytest.mark.parametrize("command", READERS + WRITERS)
def test_a_files_name_never_commands_the_terminal(run, stored, command):
    status, printed = run(*(word.format(HOSTILE) for word in command.split()))
    assert status == (0 if command in WRITERS else 2) and "title" in printed


@pytest.mark.parametrize("name", [HOSTILE, BROKEN], ids=["escapes", "not UTF-8"])
def test_files_with_such_names_still_work(run, stored, name):
    Path(name).mkdir()
    shutil.copy(RECORD, f"{name}/{name}.json")
    for command in ("replay {}", "pack new merchants {}/p.toml", "pack check {}/p.toml", "tournament report cup.db {}"):
        assert run(*(word.format(name) for word in command.split()))[0] == 0, command


def test_a_tournament_in_a_folder_whose_name_is_not_text_is_refused(run):
    Path(BROKEN).mkdir()
    Path(BROKEN, "cup.toml").write_text(cup())
    status, printed = run("tournament", "run", f"{BROKEN}/cup.toml")
    assert status == 2 and r"\xa9\xfa/cup.toml: its path is not UTF-8" in printed


@pytest.mark.parametrize(
    "command", ["join 127.0.0.1:1 --name {}", "bot run random --connect 127.0.0.1:1 --table={}", "play {}"]
)
def test_an_argument_that_is_not_text_is_refused(run, command):
    status, printed = run(*command.format(BROKEN).split())
    assert status == 2 and r"\xa9\xfa is not UTF-8 text" in printed


@pytest.mark.parametrize("name", ["my pack; $(touch x) it's", "-dash", "我的 牌", HOSTILE + "'\\"])
def test_an_offered_command_can_be_pasted(run, name):
    printed = run("pack", "new", "--", "merchants", f"{name}.toml")[1] + run("bot", "new", "--", f"{name}-bot")[1]
    offers = re.findall(r"^  nightmarket (?:pack check|tournament run) (.*)", printed, re.MULTILINE)
    pasted = subprocess.run(["bash", "-c", f"ls {' '.join(offers)}"], capture_output=True)
    assert (len(offers), pasted.returncode) == (2, 0), pasted.stderr


def test_on_windows_a_path_gets_double_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [shell_word(r"C:\My Packs\a.toml"), shell_word(r"C:\a.toml")] == [r'"C:\My Packs\a.toml"', r"C:\a.toml"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (cup(bot=r'"C:\Users\me\bot.py:Bot"'), r"with /, not \ as on Windows"),
        (cup(bot=r'"bots\my_bot.py:Bot"'), r"with /, not \ as on Windows"),
        (cup(bot=r"'bots\my_bot.py:Bot'"), r"with /, not \ as on Windows"),
        (cup(bot=r'"bots\new.py:Bot"'), "a backslash"),
        (cup(r'pack = "packs\test.toml"'), "a backslash"),
        (cup(r"pack = 'packs\mine.toml'"), r"with /, not \ as on Windows"),
        (cup(bot='"my_bot.py：Bot"'), "plain : in place of the full-width or curly ："),
        (cup(bot='"expert：playouts=9"'), "plain : in place"),
        (cup("seed = １２"), "plain 1 in place"),
        (cup('seed = "１２"'), "plain 1 in place"),
        (cup("name = ＂cup＂"), 'plain " in place'),
        (cup("name = 「盃」"), 'plain " in place'),
        (cup('name = "cup”'), 'plain " in place'),
        (cup("name：“cup”"), "plain : in place"),
        (cup('\u3000name = "cup"'), "plain space"),
        (cup('name: "cup"'), "not a colon"),
        (cup('名稱 = "cup"'), 'needs quotes, like "名稱"'),
        (cup("name = 夜市盃"), 'needs quotes, like "夜市盃"'),
        (cup().replace("\n", "\r"), "CR alone"),
        (f"```toml\n{cup()}```", "block of code"),
        (cup("a = { b = 1,\n c = 2 }"), "must stay on one line"),
        (cup("a = { b = 1\n}"), "must stay on one line"),
        (cup("a = [{ b = 1 }]") + "[[a]]\n", "already has a = [ … ]"),
        (cup("name = cup"), "Text needs quotes"),
        (cup('name = "夜市，盃" 1'), "The line is"),
        (cup("seed = 0x" + "f" * 5000), "500 characters at most"),
        (cup("a" + ".a" * 40_000 + " = 1"), "16 parts at most"),
        (cup() + "[[entrant]]\n" * 15_000, "more"),
    ],
    ids=lambda value: ascii(value.removeprefix(CUP[:29])[:60]),
)
def test_a_typing_slip_in_a_file_is_named(run, text, told):
    Path("cup.toml").write_text(text)
    status, printed = run("tournament", "run", "cup.toml")
    assert status == 2 and told in printed, printed


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (r"pack check packs\mine.toml", "as on Windows"),
        ("bot run my_bot.py：Bot --connect 127.0.0.1:1", "plain : in place"),
        ("join 127.0.0.1：1", "plain : in place"),
        ("play “merchants”", 'plain " in place'),
    ],
)
def test_a_typing_slip_in_an_argument_is_named_once(run, command, told):
    status, printed = run(*command.split())
    assert (status, printed.count(told)) == (2, 1), printed


def test_a_message_of_any_length_is_cut(run):
    Path("bot.py").write_text('raise ValueError("again\\n" * 100_000)')
    assert run("bot", "run", "bot.py:Bot", "--connect", "127.0.0.1:1")[0] == 2


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"names": ["\ud83d", "b", "c"]}, "half a character"),
        ({"game": "\ud83d"}, "half a character"),
        ({"\ud83d": 1}, "half a character"),
        ({"names": json.loads("[" * 100 + "]" * 100)}, "nested too deeply"),
        ({"game": "chess", "package": "nightmarket-chess"}, "nightmarket-chess"),
        ({"moves": ["0 sell：1"]}, "plain : in place"),
        ('{"format"：1}', "plain : in place"),
        ('{"format": 1' + "0" * 5000 + "}", "thousands of digits"),
        ("", "empty"),
        ('{"format": 1,', "cut short"),
        ('{"format": 1,\n}', "comma"),
        ("// mine\n{}", "at '// mine'"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_record_is_named_and_the_others_are_replayed(run, change, told):
    Path("a.json").write_text(
        change if isinstance(change, str) else json.dumps(json.loads(RECORD.read_text()) | change)
    )
    shutil.copy(RECORD, "B.JSON")
    Path("._B.JSON").write_bytes(b"\0\5\x16\7")
    os.mkfifo("pipe.json")
    status, printed = run("replay", ".")
    assert status == 2 and printed.count("nightmarket: ") == 1 and told in printed, printed
    assert "B.JSON: Darkminded Merchants" in printed


def test_an_empty_folder_is_called_so(run):
    Path("empty").mkdir()
    status, printed = run("replay", "empty", RECORD)
    assert status == 2 and "empty: this folder has no records" in printed and "finished" in printed


def test_the_viewer_opens_on_the_good_records(terminal, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    viewer = terminal([*NIGHTMARKET, "replay", tmp_path / "bad.json", RECORD])
    viewer.wait_for("Play from here")
    viewer.type("q")
    assert viewer.wait_for_exit() == 2 and b"bad.json: not valid JSON" in viewer.output


def test_output_to_a_full_disk_is_no_traceback(tmp_path):
    with (tmp_path / "out").open("w") as out:
        done = subprocess.run(
            [*NIGHTMARKET, "replay", RECORD],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)),
        )
    assert done.returncode and "cannot write: File too large" in done.stderr and "Traceback" not in done.stderr


def test_the_commands_print_only_through_say():
    folder = Path(__file__).parents[2] / "nightmarket/cli"
    printing = [path.name for path in folder.rglob("*.py") if re.search(r"\b(print|echo)\(", path.read_text())]
    assert printing == ["output.py"]


def test_a_word_in_full_width_letters_gets_its_plain_spelling(run):
    Path("pack.toml").write_text('game = "ｐａｗｎｓｈｏｐ"')
    assert "did you mean pawnshop?" in run("pack", "check", "pack.toml")[1]


def test_no_advice_is_worked_out_for_mistakes_that_are_not_shown(run, monkeypatch):
    asked = []
    monkeypatch.setattr("nightmarket.tournaments.config.file.suggestion", lambda *both: asked.append(both))
    Path("cup.toml").write_text(cup(f"challengers = {[f'x{number}' for number in range(3000)]}"))
    assert run("tournament", "run", "cup.toml")[0] == 2 and len(asked) == 60
