"""Running a bot under bubblewrap: what it sees, what it may ask of the kernel, and whether this machine can."""
