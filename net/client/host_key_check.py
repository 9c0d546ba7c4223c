"""Deciding whether the key that an SSH host shows is its own. A check that cannot be made refuses."""

from __future__ import annotations

from dataclasses import replace
from hashlib import sha256

import asyncssh
from asyncssh.public_key import get_default_certificate_algs, get_default_public_key_algs

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of
from nightmarket.net.client.known_hosts import entry_name, look_up, openssh_files, remember
from nightmarket.net.client.ssh_config import SshSettings


class HostKeyCheck:
    """Reads the files when it is made."""

    def __init__(self, address: Address, trust: HostKeyPolicy, settings: SshSettings) -> None:
        self._address = address
        self._trust = trust
        own_file = [] if trust.known_hosts is None else [trust.known_hosts]
        files = [*own_file, *openssh_files()]
        # OpenSSH goes by the first name. The others count too, so that no setting makes a known host a new one.
        names = [entry_name(settings.host, settings.port), entry_name(address.host, address.port)]
        if settings.host_key_alias is not None:
            names.insert(0, settings.host_key_alias.lower())
        found = [look_up(name, files) for name in dict.fromkeys(names)]
        self._name = names[0]
        self._known = replace(
            next((known for known in found if known.trusted or known.damaged_keys), found[0]),
            authorities=found[0].authorities,
            damaged_revocations=[place for known in found for place in known.damaged_revocations],
        )
        # A key that is revoked for the machine is revoked on each of its ports, however it is vouched for.
        found += [look_up(host, files) for host in {settings.host.lower(), address.host.lower()}]
        self.revoked = {key: place for known in reversed(found) for key, place in known.revoked.items()}
        if trust.match_id is not None:
            # Addresses on a LAN change hands. Anyone can announce any id, so it is never written as it came.
            self._name = "match-" + sha256(trust.match_id.encode(errors="replace")).hexdigest()[:20]
            self._known = look_up(self._name, own_file)
        self.authorities = list(self._known.authorities) if trust.fingerprint is None else []

    def algorithms(self) -> list[str]:
        """Those of the known keys come first, so that a host with several keys shows the known one."""
        certified = get_default_certificate_algs() if self.authorities else []
        usual = get_default_public_key_algs()
        known = {algorithm for key in self._known.trusted for algorithm in key.sig_algorithms}
        return [algorithm.decode() for algorithm in (*certified, *sorted(usual, key=lambda each: each not in known))]

    def refuse_unusable_files(self) -> None:
        """Raises `BadInput` if the files may hide a revocation. `--host-key` needs no file."""
        if self._is_pinned():
            return
        for path, why in self._known.unreadable.items():
            raise BadInput(ConnectionReason.KNOWN_HOSTS_UNREADABLE(file=str(path), cause=why))
        self._refuse_damage(self._known.damaged_revocations)

    def accept(self, key: asyncssh.SSHKey) -> None:
        """Remember the key of a host that is new, or raise `BadInput`."""
        shown, expected = key.get_fingerprint(), self._trust.fingerprint
        if key in self.revoked:
            raise BadInput(
                ConnectionReason.KEY_REVOKED(address=str(self._address), shown=shown, source=self.revoked[key])
            )
        if expected is not None and shown != (expected := "SHA256:" + expected.strip().rpartition(":")[2].rstrip("=")):
            if self._is_pinned():
                raise self._changed(shown, "--host-key", expected)
            raise BadInput(ConnectionReason.KEY_NOT_AS_ANNOUNCED(address=str(self._address)))
        if self._is_pinned() or key in self._known.trusted:
            return
        for known, place in self._known.trusted.items():
            if self._trust.match_id is not None:
                raise BadInput(ConnectionReason.MATCH_KEY_CHANGED(source=place))
            raise self._changed(shown, place, known.get_fingerprint())
        self._refuse_damage(self._known.damaged_keys)
        self._remember(key)

    def _is_pinned(self) -> bool:
        """Anyone can forge an announcement, so a match's fingerprint is not enough by itself."""
        return self._trust.fingerprint is not None and self._trust.match_id is None

    def _changed(self, shown: str, source: str, known: str) -> BadInput:
        return BadInput(
            ConnectionReason.KEY_CHANGED(address=str(self._address), shown=shown, source=source, known=known)
        )

    def _refuse_damage(self, places: list[str]) -> None:
        if places:
            raise BadInput(ConnectionReason.KNOWN_HOSTS_DAMAGED(source=places[0], address=str(self._address)))

    def _remember(self, key: asyncssh.SSHKey) -> None:
        path = self._trust.known_hosts
        if path is None:
            raise BadInput(f"there is no data folder to remember the key of {self._address} in; give its fingerprint")
        try:
            remember(path, self._name, key)
        except OSError as error:
            why = cause_of(error)
            raise BadInput(ConnectionReason.CANNOT_REMEMBER_KEY(file=str(path), cause=why)) from None
        self._known.trusted[key] = str(path)  # a long connection shows its key again
        self._trust.tell(ConnectionReason.FIRST_VISIT(address=str(self._address), key=key.get_fingerprint()))
