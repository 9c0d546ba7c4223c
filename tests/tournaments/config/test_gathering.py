import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config import gathering
from nightmarket.tournaments.config.file import read_tournament
from tests.tournaments.storage.test_bot_versions import write_tree

BOT = "from nightmarket import Bot\nclass Mine(Bot):\n    def decide(self, view, legal):\n        return legal[0]\n"
FOLDER = 'bot = "main.py"'


def gathered(folder, files, lines='entrants = "in/*"'):
    write_tree(folder, files | {"cup.toml": f'game = "merchants"\n{lines}'})
    return read_tournament(folder / "cup.toml")


def bots(tournament):
    return [(entrant.name, entrant.bot) for entrant in tournament.entrants]


def test_a_class_folder_gives_its_bots_in_order_and_names_the_rest(tmp_path):
    files = {
        "in/team10.py": f"import util, Bob\nfrom kit import odds\n{BOT}",
        "in/team2.PY": BOT,
        "in/Bob.py": BOT,
        "in/ann/bot.toml": FOLDER,
        "in/ann/main.py": BOT,
        "in/typo.py": "def (",
        "in/wrong/bot.toml": "bot = ",
        "in/unlabelled/main.js": "",
        **dict.fromkeys(["in/util.py", "in/kit/odds.py", "in/notes.pdf", "in/data/a.csv", "in/.DS_Store"], ""),
        **dict.fromkeys(["in/_starter.py", "in/__MACOSX/x.py", "in/__pycache__/x.py"], BOT),
    }
    tournament = gathered(tmp_path, files)
    assert [e.name for e in tournament.entrants] == ["ann", "Bob", "team2", "team10", "typo", "unlabelled", "wrong"]
    assert tournament.passed_over == ("in/data", "in/kit", "in/notes.pdf", "in/util.py")
    assert all(map(tournament.is_sandboxed, tournament.entrants))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ('"in/*/main.py"', [("ann", "in/ann/main.py"), ("bob", "in/bob/main.py")]),
        ('" in/*/bot.toml "', [("ann", "in/ann")]),
        ('"in/b*/*.py"', [("bob/fast", "in/bob/fast.py"), ("bob/main", "in/bob/main.py")]),
        ('"in/**"', [("ann", "in/ann"), ("bob/fast", "in/bob/fast.py"), ("bob/main", "in/bob/main.py")]),
        ('["st*/", "in/ann", "in/a*"]', [("steady", "./steady"), ("ann", "in/ann")]),
    ],
)
def test_names_come_from_the_wildcard(tmp_path, pattern, expected):
    files = dict.fromkeys(["in/ann/main.py", "in/bob/main.py", "in/bob/fast.py"], BOT)
    files |= dict.fromkeys(["in/ann/bot.toml", "steady/bot.toml"], FOLDER)
    assert bots(gathered(tmp_path, files, f"entrants = {pattern}")) == expected


@pytest.mark.parametrize(
    ("top", "sandboxed"),
    [("", "renamed boxed bob"), ("sandbox = false", "boxed"), ("sandbox = true", "renamed own boxed bob")],
)
def test_who_is_sandboxed(tmp_path, top, sandboxed):
    listed = {"renamed": '"./in/ann.py:Mine"', "own": '"a.py"', "boxed": '"a.py"\nsandbox = true'}
    listed["free"] = '"a.py"\nsandbox = false'
    sections = "".join(f'[[entrant]]\nname = "{name}"\nbot = {bot}\n' for name, bot in listed.items())
    tournament = gathered(
        tmp_path, dict.fromkeys(["in/ann.py", "in/bob.py", "a.py"], BOT), f'{top}\nentrants = "in/*"\n{sections}'
    )
    assert [entrant.name for entrant in tournament.entrants] == [*listed, "bob"]
    assert [entrant.name for entrant in tournament.entrants if tournament.is_sandboxed(entrant)] == sandboxed.split()


@pytest.mark.parametrize(
    ("files", "lines", "words"),
    [
        ([], 'entrants = "in/*"', "matches nothing.*paths start from"),
        (["in/a.zip"], 'entrants = "in/*"', "matches 'in/a.zip', but no .py"),
        (["in/a.py"], r"entrants = 'in\*'", "write / between folders"),
        (["in/a.py"], 'entrants = "in/"', r"write 'in/\*'"),
        (["in/Ian.py", "in/lan.py"], 'entrants = "in/*"', "in/lan.py.*looks like.*in/Ian.py"),
        (["in/a.py"], 'entrants = "in/*"\n[[entrant]]\nname = "A"\nbot = "steady"', "in/a.py.*the entrant 'A'"),
        (["in/a:b=1.py"], 'entrants = "in/*"', "rename it"),
        (["in/\udcff.py"], 'entrants = "in/*"', "rename it"),
        ([f"in/{n}.py" for n in range(4)], 'entrants = "in/*"', "over 3 files"),
        ([], '[[entrants]]\nname = "a"', r"section is \[\[entrant]]"),
        ([], "", 'or entrants = "folder'),
        ([], '[[entrant]]\nname = "a"\nremote = true\nsandbox = true', "its own machine"),
        ([], 'anchors = ["steady"]', "a league's file"),
    ],
)
def test_mistakes_are_explained(tmp_path, monkeypatch, files, lines, words):
    monkeypatch.setattr(gathering, "MAX_MATCHES", 3)
    with pytest.raises(BadInput, match=words):
        gathered(tmp_path, dict.fromkeys(files, BOT), lines)
