import re

import pytest

from tests.docs.manual import PAGES, ROOT, tokens


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_each_row_of_a_table_has_a_cell_for_each_column_and_a_blank_line_ends_it(page):
    lines = [*(ROOT / page).read_text(encoding="utf-8").splitlines(), ""]
    for first, end in (token.map for token in tokens(page) if token.type == "table_open"):
        cells = {row: len(re.findall(r"(?<!\\)\|", row)) for row in lines[first:end]}
        assert [row for row, count in cells.items() if count != cells[lines[first]]] == []
        assert not lines[end]
