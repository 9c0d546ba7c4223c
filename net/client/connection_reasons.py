"""What a client says about reaching a host, or about starting one for a match."""

import errno
import os
import socket

from nightmarket.games.messages import Reason
from nightmarket.net.protocol.plain_text import plain


class ConnectionReason(Reason):
    ASK_PASSPHRASE = "Passphrase for {file} (Enter to go without this key): "
    BAD_ADDRESS = "{text} is not an address; write HOST, HOST:PORT or ssh://play@HOST:PORT"
    CANNOT_HOST = "{folder}: cannot host a match there: {cause}"
    CANNOT_LISTEN = "cannot listen on {address} ({cause}); try another {option} or --bind"
    CANNOT_REMEMBER_KEY = "{file}: cannot remember the host's key there ({cause}); give it with --host-key"
    FIRST_VISIT = "First visit to {address}. Its key, {key}, is now remembered."
    HOST_DID_NOT_START = "the host did not start"
    KEY_CHANGED = (
        "{address} shows the key {shown}, but {source} has {known}. Someone may be listening in. "
        "If the host's owner confirms the new key, give it with --host-key or remove the old one."
    )
    KEY_NOT_AS_ANNOUNCED = "{address} shows another key than the match announces. Someone may be listening in."
    KEY_REVOKED = "{address} shows the key {shown}, which {source} revokes"
    KNOWN_HOSTS_DAMAGED = "{source}: this line is damaged, and may be about {address}. Mend or remove it."
    KNOWN_HOSTS_UNREADABLE = "{file}: cannot read it ({cause}), so the host's key cannot be checked"
    MATCH_KEY_CHANGED = (
        "This match's key has changed. Someone may be listening in. "
        "If its host confirms a new key, remove the line {source}"
    )
    NOT_A_HOST = "what answers there is not a Night Market host; check the port (the SSH port is another one)"
    NOT_LOCAL = (
        "{host} is not on a local network, and plain TCP is not encrypted. "
        "Use {address} (or the host's own SSH port), or give --allow-plain-tcp on the command line."
    )
    OWN_KEY_DAMAGED = "{file} is not used: it is empty, damaged, or of a kind that works only through ssh-agent."
    OWN_KEY_LEFT_LOCKED = "{file} is not used, so you may not be the same player as under ssh."
    OWN_KEY_LOCKED = "{file} has a passphrase. Add the key with ssh-add, or run `nightmarket join`, which asks for it."
    OWN_KEY_STALE_PUB = "{file} is not used: {file}.pub belongs to another key. Delete the .pub file."
    OWN_KEY_UNREADABLE = "{file} is not used: it cannot be read ({cause})."
    PROXY_NOT_USED = (
        "cannot reach {address} ({cause}). ProxyJump and ProxyCommand in ~/.ssh/config are not used; "
        "connect with ssh, or forward a port with ssh -L."
    )
    SSH_CONFIG_ENCODING = "{file}: save it, and the files that it includes, as UTF-8"
    SSH_CONFIG_UNUSABLE = "{file}: cannot use it ({cause})"
    UNREACHABLE = "cannot reach {address} ({cause}); is `nightmarket host` running there?"
    WRONG_PASSPHRASE = "{file}: that is not its passphrase"

    # The commonest causes, in the words that Linux uses.
    ADDRESS_IN_USE = "Address already in use"
    CONNECTION_REFUSED = "Connection refused"
    NETWORK_UNREACHABLE = "Network is unreachable"
    NO_ANSWER = "no answer"
    NO_ROUTE = "No route to host"
    PERMISSION_DENIED = "Permission denied"
    UNKNOWN_NAME = "Name or service not known"


_BY_ERRNO = {
    errno.EACCES: ConnectionReason.PERMISSION_DENIED,
    errno.EADDRINUSE: ConnectionReason.ADDRESS_IN_USE,
    errno.ECONNREFUSED: ConnectionReason.CONNECTION_REFUSED,
    errno.EHOSTUNREACH: ConnectionReason.NO_ROUTE,
    errno.ENETUNREACH: ConnectionReason.NETWORK_UNREACHABLE,
}


def cause_of(error: Exception) -> str:
    """Why a call to the system failed, in a few words."""
    if isinstance(error, TimeoutError):
        return ConnectionReason.NO_ANSWER()
    if isinstance(error, socket.gaierror):
        return ConnectionReason.UNKNOWN_NAME() if error.errno == socket.EAI_NONAME else str(error.strerror)
    if isinstance(error, OSError) and error.errno:
        if error.errno in _BY_ERRNO:
            return _BY_ERRNO[error.errno]()
        # Most of what Windows reports has a number of its own.
        is_standard = 0 < error.errno < 10_000 and not getattr(error, "winerror", None)
        return os.strerror(error.errno) if is_standard else str(error.strerror)
    return plain(str(error))
