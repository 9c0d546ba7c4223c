"""The guide quotes the example, and a new game needs no change to the source."""

import ast
import re

from nightmarket.games.catalogue import installed_games
from tests.docs.manual import ROOT, tokens
from tests.plugins import EXAMPLE
from tests.tournaments.helpers import cli


def unindented(text):
    return re.sub(r"(?m)^ +", "", text)


def test_the_guides_code_is_the_examples(liars_dice):
    sources = {"python": "liars_dice.py", "toml": "pyproject.toml"}
    blocks = [token for token in tokens("docs/developing/adding-a-game.md") if token.type == "fence"]
    assert {block.info for block in blocks} == {"sh", *sources}
    for block in blocks:
        if block.info in sources:
            assert unindented(block.content) in unindented((EXAMPLE / sources[block.info]).read_text(encoding="utf-8"))
            continue
        for line in block.content.splitlines():
            done = cli(*line.split()[1:])
            assert done.returncode == 0 and done.stdout, done.stdout + done.stderr


def test_no_code_outside_a_games_own_files_names_it():
    """But for `nightmarket`'s exports, which have the two views' types."""
    games = set(installed_games())
    named = re.compile(rf"\b({'|'.join(games)})\b")
    files = [path for layer in ("games", "net", "ai", "tournaments", "tui") for path in (ROOT / layer).rglob("*.py")]
    found = []
    for path in [*files, *(ROOT / "nightmarket/cli").rglob("*.py")]:
        if games.isdisjoint(path.relative_to(ROOT).parts):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                text = getattr(node, "module", None) or getattr(node, "value", None)
                # An example in a message is no list.
                if isinstance(text, str) and named.search(text) and "such as" not in text:
                    found.append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert files and found == []
