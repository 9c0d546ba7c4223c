"""Logging a fault without giving a game away."""

import logging
import traceback

log = logging.getLogger(__name__)


def log_fault(what: str, error: BaseException) -> None:
    """With the traceback, but not the error's message, which might name a hidden card."""
    log.error("%s (%s)\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
