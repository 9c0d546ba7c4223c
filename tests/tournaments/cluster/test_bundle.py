import os
import tarfile
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.cluster.bundle import Bundle, files_to_send, pack_files, portable, unpack_files
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.referee import Referee
from tests.ai.bots.test_bot_module import BOT, PICK
from tests.tournaments.helpers import write_file
from tests.tournaments.storage.test_bot_versions import write_tree

CASES = {
    "a package": (
        'bot = "team/deep/bot.py:Mine"',
        {"team/__init__.py": "import common", "team/deep/__init__.py": "", "team/deep/bot.py": "", "common.py": ""},
    ),
    "no __init__": ('bot = "in/team/bot.py:Mine"', {"in/team/bot.py": "import team.util", "in/team/util.py": ""}),
    "import *": ('bot = "bot.py:Mine"', {"bot.py": "from kit import *", "kit/__init__.py": "", "kit/a.py": ""}),
    "the folder above": (
        'command = ["{python}", "team/bot.py"]',
        {"team/bot.py": "sys.path.append(str(Path(__file__).parent.parent))\nimport common", "common.py": ""},
    ),
    "a folder with __main__": ('command = ["{python}", "team"]', {"team/__main__.py": "import a", "team/a.py": ""}),
    "hidden files": (
        'bot = "team/bot.py:Mine"',
        {"team/bot.py": "", "team/bot.toml": "", "team/.weights": "", "team/.models/a": ""},
    ),
    "names like a database's": (
        'bot = "team/bot.py:Mine"',
        {"team/bot.py": "", "team/bot.toml": "", "team/train": "", "team/train-log": ""},
    ),
    "deep in its folder": ('command = ["team/bin/run"]', {"team/bin/run": "", "team/bot.toml": "", "team/lib/a": ""}),
    "a class path": (
        'command = ["java", "-cp", "out:lib/pack.jar", "my.Main"]',
        {"out/my/Main.class": "\1\0\tmy/Main$1\7", "out/my/Main$1.class": "", "lib/pack.jar": ""},
    ),
    "a shell script": (
        'command = ["team/run"]',
        {"team/run": '#!/bin/sh\nexec python3 "$(dirname "$0")/bot.py"', "team/bot.py": "import a", "team/a.py": ""},
    ),
    "a shell's line": ('command = ["sh", "-c", "exec node bot.js"]', {"bot.js": "", "package.json": ""}),
}


def sent(path, root):
    """The tournament as a worker has it, and the files in its folder there."""
    tournament = read_tournament(path)
    folder = Path(unpack_files(pack_files(tournament, files_to_send(tournament, tournament.entrants[0])), root))
    files = {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}
    return replace(portable(tournament), folder=str(folder)), files


@pytest.mark.parametrize(("line", "own"), CASES.values(), ids=CASES)
def test_all_of_a_bots_files_are_sent_and_no_others(tmp_path, line, own):
    write_tree(tmp_path / "home", own | {"rival.py": "", "team/.git/config": "", "team/.DS_Store": ""})
    assert sent(write_file(tmp_path / "home", mine=line), tmp_path / "worker")[1] == own.keys()


def test_linked_folders_are_sent_but_not_one_that_leads_back_up(tmp_path):
    write_tree(tmp_path, {"home/team/bot.py": "", "home/team/bot.toml": "", "home/private": "", "models/a": ""})
    (tmp_path / "home/team/models").symlink_to(tmp_path / "models")
    (tmp_path / "home/team/up").symlink_to("..")
    _, files = sent(write_file(tmp_path / "home", mine='bot = "team/bot.py:Mine"'), tmp_path / "worker")
    assert files == {"team/bot.py", "team/bot.toml", "team/models/a"}


def test_a_package_that_holds_the_tournament_keeps_its_name(tmp_path):
    write_tree(tmp_path, {"team/bot.py": f"from team.util import pick{BOT}", "team/util.py": PICK})
    tournament, _ = sent(write_file(tmp_path / "team", mine='bot = "bot.py:Mine"'), tmp_path / "worker")
    referee = Referee()
    try:
        referee.check_starts(tournament, 0)
    finally:
        referee.close()
    assert Path(tournament.folder) == tmp_path / "worker/team"


def test_unpacking_needs_no_filter_and_keeps_programs_executable(tmp_path, monkeypatch):
    monkeypatch.setattr(tarfile.TarFile, "extractall", lambda self, path=".", members=None: None)  # as in 3.11.2
    write_tree(tmp_path, {"run": "#!/bin/sh"})
    (tmp_path / "run").chmod(0o755)
    sent(write_file(tmp_path, mine='command = ["./run"]'), tmp_path / "worker")
    assert os.access(tmp_path / "worker/run", os.X_OK)


def test_nothing_is_unpacked_outside_the_folder(tmp_path):
    archive = BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo("../outside"))
    with pytest.raises(BadInput, match="cannot include"):
        unpack_files(Bundle(archive.getvalue(), "."), tmp_path / "worker")
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize(("sandbox", "rivals"), [("true", set()), ("false", {"bob.py", "cy/main.py", "marks"})])
def test_a_sandboxed_bot_is_sent_no_rivals_file_and_nothing_that_it_links_to(tmp_path, sandbox, rivals):
    ann = "import bob, util\nopen('cy/main.py'), open('marks')"
    files = {"ann.py": ann, "bob.py": "def decide(): 1", "util.py": "", "cy/main.py": "", "cy/bot.toml": ""}
    write_tree(tmp_path / "home/in", files)
    write_tree(tmp_path, {"marks.csv": ""})
    (tmp_path / "home/in/marks").symlink_to(tmp_path / "marks.csv")
    (tmp_path / "home/cup.toml").write_text(f'game = "merchants"\nentrants = "in/*"\nsandbox = {sandbox}')
    assert sent(tmp_path / "home/cup.toml", tmp_path / "worker")[1] == {
        f"in/{n}" for n in {"ann.py", "util.py", *rivals}
    }
