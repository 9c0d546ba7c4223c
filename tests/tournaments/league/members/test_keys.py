"""The members' file, as organisers really put it together."""

import codecs
import os
import random

import asyncssh
import pytest

from nightmarket.net.ssh.commands import Caller
from nightmarket.tournaments.league.members.keys import MembersFile, parse_members

KEYS = [
    asyncssh.generate_private_key(kind).convert_to_public() for kind in ("ssh-ed25519",) * 2 + ("ecdsa-sha2-nistp256",)
]
A, B, C = (key.export_public_key().decode().strip() for key in KEYS)
CLEAN = f"{A} ann\n{B} 陳 小明\n{C} ann\n"


def names(members, address="127.0.0.1"):
    return [members.name_of(Caller(address, key)) for key in KEYS]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        b"".join(codecs.BOM_UTF8 + line.encode() for line in CLEAN.splitlines(keepends=True)),
        f"{A} ann\n{B} 陳 小明\n".encode() + f"{C} ann\r\n".encode("utf-16-le"),
        f"# the class\n\n  {A}\t ann  \n \n{B}  陳  小明\n{C} ANN".encode(),
        f'restrict,command="echo \\"a b\\"" {A} ann\nno-pty {B} 陳 小明\n{C} ann\n{A} ann'.encode(),
    ],
    ids=["clean", "BOM and CRLF", "UTF-16", "cat", "appended by PowerShell", "spaces and case", "options"],
)
def test_it_reads_the_same_however_it_was_saved(content):
    members = parse_members(content, ["steady"])
    assert (names(members), members.problems) == (["ann", "陳 小明", "ann"], [])


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (B, "has no name"),
        (f"{B[:-9]} bo", "damaged or cut short"),
        (f"bo {B}", "has no name"),
        ("bo's key is to come", "not a public key"),
        (f"{B} bo{C} cy", "two keys"),
        (f"{B} Steady", "the anchor 'steady'"),
        (f"{B} \N{CYRILLIC SMALL LETTER A}nn", "would pass for 'ann'"),
        (f"cert-authority {B} bo", "certificates"),
        (f'expiry-time="soon" {B} bo', "options cannot be read"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----", "a private key"),
    ],
    ids=lambda value: value[-12:] if "AAAA" not in value else "",
)
def test_a_bad_line_is_reported_and_the_others_hold(line, problem):
    members = parse_members(f"{A} ann\n{line}\n{C} cy\n".encode(), ["steady"])
    assert names(members) == ["ann", None, "cy"]
    (reported,) = members.problems
    assert reported.startswith("line 2: ") and problem in reported


def test_one_key_under_two_names_admits_neither():
    members = parse_members(f"{A} ann\n{A} bo\n{B} bo".encode(), [])
    assert names(members) == [None, "bo", None]


def test_from_and_expiry_are_obeyed():
    members = parse_members(f'from="192.0.2.*" {A} ann\nexpiry-time="20200101" {B} bo\n{C} cy'.encode(), [])
    assert (names(members), names(members, "192.0.2.7")) == ([None, None, "cy"], ["ann", None, "cy"])


def test_random_edits_raise_nothing_and_spare_the_next_line():
    rng = random.Random(1)
    for _ in range(300):
        line = bytearray(f'from="::1",no-pty {A} ann'.encode())
        for _ in range(3):
            line[rng.randrange(len(line))] = rng.choice(b'"\\,= \t\x00\x1b\xffA*!/')
        assert names(parse_members(bytes(line) + f"\n{C} cy".encode(), []))[1:] == [None, "cy"]


def test_a_change_is_taken_up_and_a_file_that_cannot_be_read_admits_nobody(tmp_path, caplog):
    file = MembersFile(path := tmp_path / "members.keys", [])
    path.write_text(f"{A} ann\nnonsense")
    assert names(file.read()) == names(file.read()) == ["ann", None, None]
    assert caplog.text.count("members.keys: line 2") == 1
    path.write_text(f"{B} bob\nnonsense")
    assert names(file.read()) == [None, "bob", None]
    path.unlink()
    assert names(file.read()) == [None] * 3
    assert "nobody can submit" in caplog.text
    os.mkfifo(path)
    assert not file.read().is_readable
