"""The protocol, the client, the host and the SSH server."""

import warnings

# asyncssh still mentions key types that `cryptography` is retiring, which would print whenever it is imported.
warnings.filterwarnings("ignore", message=".*deprecated", module="asyncssh")
