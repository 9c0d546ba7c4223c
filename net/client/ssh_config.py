"""What `~/.ssh/config` says of where a host is, and of which key to offer it.

asyncssh is never given the file: it would run the commands there, and take options that weaken the host key's check.
"""

from __future__ import annotations

import getpass
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from asyncssh.config import ConfigParseError, SSHClientConfig

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of

# In OpenSSH's order, which asyncssh's is not.
DEFAULT_KEYS = ("id_rsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk")

_STRUCTURE = ("host", "include", "tag")
_PLACE = ("hostname", "port", "hostkeyalias", "proxyjump", "proxycommand")
_KEYS = ("identityfile", "identitiesonly", "identityagent", "pubkeyauthentication")


class SshSettings(NamedTuple):
    host: str
    port: int
    host_key_alias: str | None = None
    has_proxy: bool = False  # which is not used
    key_files: tuple[Path, ...] = ()
    agent_path: str | None = None  # "" for the system's own agent, on Windows
    takes_any_agent_key: bool = False


class _Config(SSHClientConfig):
    """Skips the other options, and a `Match` block that would run a command or that only OpenSSH understands."""

    def _match_harmlessly(self, option: str, args: list[str]) -> None:
        self._matching = False
        if not any(word.lower().lstrip("!") == "exec" for word in args):
            with suppress(ConfigParseError):
                self._match(option, args)
        args.clear()

    _handlers: dict[str, Any] = {  # noqa: RUF012
        byte_order_mark + name: handler
        for name, handler in (SSHClientConfig._handlers | {"match": ("Match", _match_harmlessly)}).items()
        for byte_order_mark in ("", "\ufeff")
        if name in ("match", *_STRUCTURE, *_PLACE, *_KEYS)
    }
    _percent_expand = {"IdentityAgent", "IdentityFile"}  # noqa: RUF012


def read_ssh_config(address: Address) -> SshSettings:
    """Raises `BadInput`."""
    options = _options(Path(os.path.expanduser("~/.ssh/config")), address)
    settings = SshSettings(
        options.get("Hostname", address.host),
        options.get("Port", address.port),
        options.get("HostKeyAlias"),
        bool(options.get("ProxyJump") or options.get("ProxyCommand")),
    )
    if options.get("PubkeyAuthentication") is False:
        return settings
    files = options.get("IdentityFile", [f"~/.ssh/{name}" for name in DEFAULT_KEYS])
    agent = options.get("IdentityAgent", "SSH_AUTH_SOCK")
    if agent is not None and (agent == "SSH_AUTH_SOCK" or agent.startswith("$")):
        agent = os.environ.get(agent.removeprefix("$"), "")
    return settings._replace(
        key_files=tuple(Path(os.path.expanduser(file)) for file in files),
        agent_path=agent and os.path.expanduser(agent),
        takes_any_agent_key=not options.get("IdentitiesOnly"),
    )


def _options(path: Path, address: Address) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    port = () if address.is_port_implied else address.port
    target = _local_user(), address.ssh_user, address.host, port
    try:
        config = _Config.load(None, path, False, False, False, *target)
        if config.has_match_final():
            config = _Config.load(None, path, False, False, True, *target)
    except UnicodeError:
        raise BadInput(ConnectionReason.SSH_CONFIG_ENCODING(file=str(path))) from None
    except (OSError, ValueError, RuntimeError) as error:  # a file that includes itself is a `RecursionError`
        raise BadInput(ConnectionReason.SSH_CONFIG_UNUSABLE(file=str(path), cause=cause_of(error))) from None
    options: dict[str, Any] = config.get_options(reload=False)
    if not 0 <= options.get("Port", 0) < 65536:
        raise BadInput(ConnectionReason.SSH_CONFIG_UNUSABLE(file=str(path), cause=f"Port {options['Port']}"))
    return options


def _local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in some containers
        return ""
