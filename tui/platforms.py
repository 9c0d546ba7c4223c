"""What this operating system cannot do."""

import os
import select


def can_run_tournaments() -> bool:
    """Entrants are timed and killed through process groups and `poll`, which Windows lacks."""
    return hasattr(os, "killpg") and hasattr(select, "poll")
