"""The manual's blocks, commands and links, and the few of them that these tests do not run."""

import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix() for glob in ("README*.md", "docs/**/*.md") for path in sorted(ROOT.glob(glob))
]

# The commands and files among these are parsed, or loaded, instead.
CANNOT_RUN = {
    r"^make ": "it would install into the environment that is running the tests",
    r"^python (-m benchmarks\.|benchmarks/)": "a benchmark takes up to an hour",
    r"^python examples/train_policy|^nightmarket train ": "it needs PyTorch; tests/training runs it",
    r"^nightmarket tournament review ": "it takes half a minute; tests/tournaments/tools/test_review.py runs it",
    r"^nightmarket league ": "it needs the sandbox; tests/slow/test_league_guide.py runs it",
    r"^dask |--scheduler|DASK_": "a cluster needs other machines; tests/tournaments/cluster has a local one",
    r"^\[Unit\]": "it needs systemd and root",
    r'command = \["docker"': "it needs a container engine",
    r"─▶ Host ─▶": "it is a diagram",
}
RUN_ELSEWHERE = {
    "docs/leagues/running.md": ("tests/slow/test_league_guide.py", "test_the_guide_runs_as_written"),
    "docs/bots/other-languages.md": ("tests/starters/test_each_language.py", "test_the_guide_runs_as_written"),
    "docs/developing/adding-a-game.md": ("tests/docs/test_adding_a_game.py", "test_the_guides_code_is_the_examples"),
    "docs/bots/search.md": ("tests/docs/test_search_guide.py", "test_the_guides_code_runs"),
    "docs/bots/first-bot.md": ("tests/tournaments/test_first_bot.py", "test_the_guide_runs_as_written"),
}


class Code(NamedTuple):
    page: str
    kind: str
    text: str

    @property
    def words(self):
        return shlex.split(self.text, comments=True)

    @property
    def can_run(self):
        return not any(re.search(pattern, self.text) for pattern in CANNOT_RUN)


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def inline(page, *types):
    return [child for token in tokens(page) for child in token.children or () if child.type in types]


def blocks(kind=None):
    found = [
        Code(page, token.info, token.content)
        for page in PAGES
        if page not in RUN_ELSEWHERE
        for token in tokens(page)
        if token.type in ("fence", "code_block")
    ]
    return [block for block in found if kind in (None, block.kind)]


def shell_lines():
    """Every command of every shell block, in order. A loop counts as one."""
    pattern = re.compile(r"^for .*?^done$|^[^#\n][^\n]*", re.DOTALL | re.MULTILINE)
    return [block._replace(text=line) for block in blocks("sh") for line in pattern.findall(block.text)]


def spans():
    return [Code(page, "inline", token.content) for page in PAGES for token in inline(page, "code_inline")]


def links(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in inline(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them."""
    titles = [tokens(page)[at + 1].content for at, token in enumerate(tokens(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
