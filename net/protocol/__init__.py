"""The frames that hosts, tournaments and clients exchange."""
