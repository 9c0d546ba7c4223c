"""Whatever the manual points at is there."""

import re
from urllib.parse import unquote

import pytest

from nightmarket.games.catalogue import installed_games
from tests.docs.manual import PAGES, ROOT, anchors, blocks, links, shell_lines, spans

SOURCE_PATH = r"(games|net|ai|tournaments|tui|nightmarket|tests|examples|docs|benchmarks)/[\w/.-]*"
IN_THE_DATA_FOLDER = {"tournaments/NAME.db", "tournaments/NAME.toml"}


@pytest.mark.parametrize("page", PAGES)
def test_links_anchors_and_pictures_exist(page):
    def exists(link):
        file, _, anchor = unquote(link).partition("#")
        target = ((ROOT / page).parent / file).resolve() if file else ROOT / page
        return target.exists() and (not anchor or anchor in anchors(target.relative_to(ROOT).as_posix()))

    assert [link for link in links(page) if not link.startswith("https://") and not exists(link)] == []


def test_the_readmes_lead_to_the_index_and_the_index_to_every_page():
    assert "docs/README.md" in set(links("README.md")) & set(links("README.zh-TW.md"))
    pages = {page.removeprefix("docs/") for page in PAGES if page.startswith("docs/")}
    assert pages - set(links("docs/README.md")) == {"README.md"}


def test_both_readmes_have_the_same_code():
    def code(page):
        commands = [line.words for line in shell_lines() if line.page == page]
        return commands, [block.text for block in blocks("python") if block.page == page]

    assert code("README.zh-TW.md") == code("README.md")


def test_the_source_files_named_exist_for_every_game():
    named = {span.text for span in spans() if re.fullmatch(SOURCE_PATH, span.text)} - IN_THE_DATA_FOLDER
    paths = {re.sub("NAME|GAME", game, path) for path in named for game in installed_games()}
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
