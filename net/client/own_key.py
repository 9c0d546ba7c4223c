"""Choosing the SSH key that a person goes by. A host takes the first that it is offered, so this is `ssh`'s first."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import asyncssh

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of
from nightmarket.net.client.ssh_config import SshSettings, read_ssh_config

AGENT_SECONDS = 5
PASSPHRASE_TRIES = 3

AskPassphrase = Callable[[str], str]


class OwnKey(NamedTuple):
    pair: asyncssh.SSHKeyPair
    agent: asyncssh.SSHAgentClient | None = None


async def hang_up(agent: asyncssh.SSHAgentClient) -> None:
    """The next signature dials it again."""
    agent.close()
    with suppress(OSError):
        await agent.wait_closed()


async def choose_own_key(address: Address, tell: Callable[[str], None], ask: AskPassphrase | None) -> OwnKey | None:
    """The agent's keys that have a file come first, then its others, and then the files.

    `tell` hears of each file that is passed over. Raises `BadInput` if the key has a passphrase and cannot be opened.
    """
    settings = read_ssh_config(address)
    if in_agent := await _from_agent(settings):
        return in_agent
    for path in filter(os.path.exists, settings.key_files):
        if key := _from_file(path, tell, ask):
            return OwnKey(asyncssh.load_keypairs([key])[0])
    return None


async def _from_agent(settings: SshSettings) -> OwnKey | None:
    if settings.agent_path is None:
        return None
    agent = asyncssh.SSHAgentClient(settings.agent_path)
    try:
        async with asyncio.timeout(AGENT_SECONDS):
            pairs = [pair for pair in await agent.get_keys() if b"-cert-" not in pair.algorithm]  # hosts take none
    except (OSError, ValueError, asyncssh.Error):  # there is no agent, which `ssh` does not mention either
        pairs = []
    await hang_up(agent)
    with_files = {_public_half(path) for path in settings.key_files}
    chosen = [pair for pair in pairs if pair.public_data in with_files] + pairs * settings.takes_any_agent_key
    return OwnKey(chosen[0], agent) if chosen else None


def _public_half(path: Path) -> bytes | None:
    """It can be read without the passphrase."""
    for file in (f"{path}.pub", path):
        with suppress(OSError, ValueError):
            return asyncssh.read_public_key(file).public_data
    return None


def _from_file(path: Path, tell: Callable[[str], None], ask: AskPassphrase | None) -> asyncssh.SSHKey | None:
    try:
        key = _read_private_key(path, ask)
    except OSError as error:
        tell(ConnectionReason.OWN_KEY_UNREADABLE(file=str(path), cause=cause_of(error)))
    except ValueError:
        tell(ConnectionReason.OWN_KEY_DAMAGED(file=str(path)))
    else:
        if key is None:
            tell(ConnectionReason.OWN_KEY_LEFT_LOCKED(file=str(path)))
        elif _public_half(path) not in (None, key.public_data):
            tell(ConnectionReason.OWN_KEY_STALE_PUB(file=str(path)))  # `ssh` passes it over too
        else:
            return key
    return None


def _read_private_key(path: Path, ask: AskPassphrase | None) -> asyncssh.SSHKey | None:
    """None if its owner gives no passphrase."""
    try:
        return asyncssh.read_private_key(path)
    except asyncssh.KeyImportError as error:
        if not str(error).startswith("Passphrase"):
            raise
    if ask is None:
        raise BadInput(ConnectionReason.OWN_KEY_LOCKED(file=str(path)))
    for _ in range(PASSPHRASE_TRIES):
        if not (passphrase := ask(ConnectionReason.ASK_PASSPHRASE(file=str(path)))):
            return None
        with suppress(ValueError):
            return asyncssh.read_private_key(path, passphrase)
    raise BadInput(ConnectionReason.WRONG_PASSPHRASE(file=str(path)))
