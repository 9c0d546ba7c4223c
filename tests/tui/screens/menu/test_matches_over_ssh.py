"""Joining a match that announces SSH, and what the player's machine keeps."""

import asyncio
import os
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import asyncssh
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.discovery import Announcement, FoundMatch
from nightmarket.net.host_process import HostProcess
from nightmarket.net.ssh.server import SshServer
from nightmarket.tui.preferences.file import write_settings
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.menu.lan import LocalPlayer
from nightmarket.tui.screens.menu.record_files import save_record
from nightmarket.tui.screens.menu.recorded_games import read_history
from tests.net.clients import until


@pytest.fixture
async def serve(venue, tmp_path, monkeypatch):
    """Serves the latest host over SSH, in place of the one before, with the key of `machine`."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    (tmp_path / ".ssh").mkdir()
    fronts, announced = [], []

    async def find_matches(bind):
        yield announced

    monkeypatch.setattr("nightmarket.net.discovery.find_matches", find_matches)

    async def serve(machine, match_id="attic", port=0):
        while fronts:
            await fronts.pop().close()
        fronts.append(front := SshServer(venue.host, tmp_path / machine))
        address = Address("127.0.0.1", await front.listen("127.0.0.1", port), "play")
        announced[:] = [FoundMatch(Announcement(match_id, "A match"), address, front.key.get_fingerprint())]
        return announced[0]

    yield serve
    for front in fronts:
        await front.close()


async def welcome_at(match, data, name="ann"):
    with closing(await LocalPlayer(data, name).reach_match(match)) as link:
        return link.welcome


async def test_an_address_that_was_another_machines_yesterday_is_no_obstacle(venue, serve, tmp_path):
    yesterday = await serve("one", "*")
    (await LocalPlayer(tmp_path, "typed").reach(yesterday.address, print)).close()
    await welcome_at(yesterday, tmp_path)
    await venue.open()
    assert (await welcome_at(await serve("two", "cellar", yesterday.address.port), tmp_path))["name"] == "ann"


async def test_another_machine_that_announces_a_known_match_hears_no_hello(venue, serve, tmp_path):
    real = await serve("one")
    await welcome_at(real, tmp_path)
    await venue.open()
    forged = await serve("two")
    with pytest.raises(BadInput, match=r"key has changed.*known_hosts:1$"):
        await welcome_at(forged, tmp_path)
    with pytest.raises(BadInput, match="another key than the match announces"):
        await welcome_at(replace(forged, fingerprint=real.fingerprint), tmp_path / "newcomer")
    assert (await venue.player("ann")).welcome["name"] == "ann"


async def test_two_windows_are_two_players_though_the_machine_has_one_ssh_key(venue, serve, tmp_path):
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(tmp_path / ".ssh/id_ed25519")
    match = await serve("one")
    links = [await LocalPlayer(tmp_path, name, chosen=name == "bo").reach_match(match) for name in ("ann", "bo", "ann")]
    assert [player.name for player in venue.host.players.present.values()] == ["ann", "bo", "ann 2"]
    for link in links:
        link.close()


async def test_a_seat_taken_over_plain_tcp_is_given_back_over_ssh_at_any_port(venue, serve, tmp_path):
    seated = (await venue.three_seated())[0]
    name = seated.welcome["name"]
    with closing(KeptToken(tmp_path, "lan:attic", name)) as kept:
        kept.keep(seated.welcome["token"], over_ssh=False)
    for _ in range(2):
        link = await LocalPlayer(tmp_path, name).reach_match(await serve("one"))
        link.close(keep_seat=True)
        assert link.welcome["tables"] == [seated.start["table"]]


async def test_reconnection_does_not_fall_back_to_plain_tcp(venue, serve, tmp_path, monkeypatch):
    link = await LocalPlayer(tmp_path, "ann").reach_match(await serve("one"))
    first = link.welcome
    moved = await serve("one")

    async def find_matches(bind):
        yield [FoundMatch(moved.notice, Address("127.0.0.1", venue.port))]
        yield [moved]

    monkeypatch.setattr("nightmarket.net.discovery.find_matches", find_matches)
    listening = asyncio.create_task(link.listen(lambda message: None))
    await until(lambda: link.welcome is not first)
    assert link.welcome["token"] == first["token"]
    link.close()
    listening.cancel()


@pytest.mark.parametrize("exists", [False, True])
async def test_what_a_player_keeps_is_private(tmp_path, exists):
    folders = [tmp_path / "kept" / name for name in ("", "tokens", "records", "match")]
    data, usual = folders[0], os.umask(0o022)
    try:
        for folder in folders * exists:
            folder.mkdir()
        KeptToken(data, "here", "ann").close()
        read_history(data / "records")
        assert not exists or not (data / "records").stat().st_mode & 0o077
        record = save_record(data / "records", "merchants", {}, datetime.now())
        write_settings(data, Preferences())
        await (await HostProcess.start(data / "match", "attic", "127.0.0.1")).stop()
    finally:
        os.umask(usual)
    paths = [*folders, record, data / "settings.toml", data / "match/host.log"]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []
