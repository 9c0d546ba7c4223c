"""All our SQL runs on the lowest SQLite that we accept."""

import ast
import re
import sqlite3
from pathlib import Path

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import LOWEST_SQLITE
from nightmarket.net.host.storage.store import HostStore

ROOT = Path(__file__).parents[1]
PACKAGES = ("games", "net", "ai", "tournaments", "tui", "nightmarket")
# The release that brought it, how to find it, and an example.
LATER_SQL = [
    ((3, 26), r"\btable_xinfo\b", "PRAGMA table_xinfo(t)"),
    ((3, 27), r"\bVACUUM\s+(\w+\s+)?INTO\b", "VACUUM INTO ?"),
    ((3, 28), r"\b(GROUPS\s+BETWEEN|EXCLUDE\s+(CURRENT|GROUP|TIES|NO))\b", "SELECT f() OVER (GROUPS BETWEEN"),
    ((3, 30), r"\bNULLS\s+(FIRST|LAST)\b", "SELECT a FROM t ORDER BY a NULLS LAST"),
    ((3, 30), r"\)\s*FILTER\s*\(", "SELECT count(*) FILTER (WHERE a) FROM t"),
    ((3, 31), r"\bGENERATED\s+ALWAYS\b|\)\s*(STORED|VIRTUAL)\b", "CREATE TABLE t (a, b AS (a) STORED)"),
    ((3, 32), r"\biif\(", "SELECT iif(a, 1, 2)"),
    ((3, 33), r"\bsqlite_schema\b", "SELECT 1 FROM sqlite_schema"),
    ((3, 33), r"\bUPDATE\s+\S+\s+SET\b(?:[^;()]|\([^;()]*\))*\bFROM\b", "UPDATE t SET a = max(b) FROM u"),
    ((3, 34), r"\bsubstring\(", "SELECT substring(a, 1)"),
    ((3, 35), r"\bON\s+CONFLICT\s+DO\s+UPDATE\b", "INSERT INTO t VALUES (1) ON CONFLICT DO UPDATE SET a = 1"),
    ((3, 35), r"\bRETURNING\b|\bDROP\s+COLUMN\b|\bMATERIALIZED\b", "DELETE FROM t RETURNING a"),
    ((3, 35), r"\b(ceil|ceiling|floor|exp|ln|log\d*|mod|pow|power|sign|sqrt|trunc)\(", "SELECT sqrt(2)"),
    ((3, 37), r"[),]\s*STRICT\b|\btable_list\b", "CREATE TABLE t (a INT) STRICT"),
    ((3, 38), r"->|\b(jsonb?(_\w+)?|unixepoch|format)\(", "SELECT json_extract(a, '$')"),  # JSON was optional before
    ((3, 39), r"\b(RIGHT|FULL)\s+(OUTER\s+)?JOIN\b|\bDISTINCT\s+FROM\b", "SELECT 1 FROM t FULL JOIN u"),
    ((3, 41), r"\b(unhex|octet_length|timediff|concat|concat_ws|string_agg)\(", "SELECT concat(a, b)"),
]


def later_sql(text):
    text = re.sub(r"--.*", "", text)
    return [
        found[0] for since, form, _ in LATER_SQL if since > LOWEST_SQLITE and (found := re.search(form, text, re.I))
    ]


def our_sql():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        source = path.read_text()
        is_sql = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|PRAGMA|VACUUM|WHERE|ORDER BY|RETURNING)\b")
        for node in ast.walk(ast.parse(source)) if is_sql.search(source) else ():
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "x" for part in parts)
            if is_sql.search(text):
                yield path.relative_to(ROOT).as_posix(), text


def test_no_statement_needs_a_later_sqlite():
    assert [example for *_, example in LATER_SQL if not later_sql(example)] == []
    statements = list(our_sql())
    assert {"net/host/storage/queries.py", "tournaments/storage/schema.py"} <= {path for path, _ in statements}
    assert [(path, found) for path, text in statements if (found := later_sql(text))] == []


def test_an_older_sqlite_is_refused_in_words(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(BadInput, match=r"needs 3\.25\.0 or later"):
        HostStore()
