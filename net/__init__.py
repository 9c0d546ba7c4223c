"""The protocol, the client, the host and the SSH front."""
