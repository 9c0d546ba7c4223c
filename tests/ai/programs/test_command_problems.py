from contextlib import closing

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.referee import Referee
from tests.tournaments.helpers import write_file


@pytest.mark.parametrize(
    ("program", "content", "mode", "words"),
    [
        ("mybot", b"#!/bin/sh\n", 0o755, "only on PATH; write './mybot'"),
        ("./mybot", b"#!/bin/sh\r\n", 0o755, "CRLF"),
        ("./mybot", b"#!/usr/bin/env sh\r\n", 0o755, "CRLF"),
        ("./mybot", b"\xef\xbb\xbf#!/bin/sh\n", 0o755, "byte-order mark"),
        ("./mybot", b"#!/no/such/python\n", 0o755, "names '/no/such/python', which is not on this machine"),
        ("./mybot", b"print('hello')\n", 0o755, "no #! line"),
        ("./mybot", b"#!/bin/sh\n", 0o644, r"chmod \+x ./mybot"),
        ("~/no-such-bot", b"", 0o755, "~ is not expanded"),
        ("./mybot", b"#!/bin/sh\nexit 3", 0o755, "exited with status 3 before it said hello"),
    ],
)
def test_the_real_cause_is_named(tmp_path, program, content, mode, words):
    (tmp_path / "mybot").write_bytes(content)
    (tmp_path / "mybot").chmod(mode)
    tournament = read_tournament(write_file(tmp_path, mine=f'command = ["{program}"]'))
    with closing(Referee()) as referee, pytest.raises(BadInput, match=words):
        referee.check_starts(tournament, 0)
