import json
import socket
from pathlib import Path

import pytest

from tests.e2e.programs import nightmarket

RECORDS = Path(__file__).parents[1] / "records"


def test_replay_prints_one_line_a_file():
    paths = sorted(RECORDS.glob("*.json"))
    done = nightmarket("replay", "--json", *paths)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        json.loads(path.read_text())["expect"] for path in paths
    ]


def test_plain_replay_names_the_players_by_place_and_counts_seats_from_one(tmp_path):
    record = json.loads((RECORDS / "merchants-3-seats-basic.json").read_text())
    path = tmp_path / "named.json"
    path.write_text(json.dumps(record | {"names": ["[/]ann", "b\x1b\no", "小明"]}))
    seats = ["[/]ann (seat 1)", "b o (seat 2)", "小明 (seat 3)"]
    wanted = sorted(f"  {place}. {seat}" for place, seat in zip(record["expect"]["places"], seats, strict=True))
    assert [line.partition(":")[0] for line in nightmarket("replay", path).stdout.splitlines()[1:]] == wanted


def test_an_illegal_move_is_reported_with_its_file_and_number(tmp_path):
    record = json.loads((RECORDS / "merchants-3-seats-basic.json").read_text())
    record["moves"][4] = "0 dance"
    path = tmp_path / "bad.json"
    path.write_text(json.dumps(record))
    done = nightmarket("replay", "--json", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{path}: move 5 " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["play", "chess"], "choose from: merchants, pawnshop"),
        (["play", "merchants", "--players", "2"], "3 to 6"),
        (["play", "merchants", "--variant", "wild"], "guarantor, ko"),
        (["play", "merchants"], "needs a terminal"),
        (["join", "host:port"], "HOST:PORT"),
        (["join", "127.0.0.1", "--host-key", "SHA256:x"], "needs an ssh://"),
        (["replay", "missing.json"], "missing.json"),
        (["host", "--bind", "nowhere"], "--bind"),
        (["--bind=nowhere", "host"], "--bind"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(arguments, told):
    done = nightmarket(*arguments)
    assert done.returncode == 2
    assert told in done.stderr
    assert "Traceback" not in done.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = nightmarket("host", "--no-ssh", "--port", port)
    assert done.returncode == 2
    assert f"port {port}" in done.stderr


def test_a_folder_stands_for_the_records_in_it():
    folder = Path(__file__).parents[1] / "records"
    assert len(nightmarket("replay", "--json", folder).stdout.splitlines()) == len(list(folder.glob("*.json")))


@pytest.mark.parametrize("position", range(3))
def test_the_data_folder_can_be_named_at_any_position(tmp_path, position):
    words = ["tournament", "results"]
    nightmarket(*words[:position], "--data", tmp_path / "chosen", *words[position:])
    assert (tmp_path / "chosen").is_dir() and not (tmp_path / "data").exists()
