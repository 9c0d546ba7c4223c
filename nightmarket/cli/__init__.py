"""The command line. Each command imports what it needs when it runs, so that all of them start quickly."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from typing import NoReturn

from nightmarket.cli.options import bind_address, data_folder, need_terminal, refuse_broken_text
from nightmarket.cli.output import say_error
from nightmarket.games.errors import BadInput, quoted


def open_menu() -> None:
    need_terminal()
    gc.disable()  # loading makes no garbage, and looking for some would take a tenth of the time
    from nightmarket.tui.apps.launch import run_menu

    run_menu(data_folder(), bind_address())


def main() -> None:
    # The network's matrices are small, and workers already fill the cores, so more threads would only fight for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the locale's charset lacks is no reason to stop
    try:
        if sys.argv[1:]:
            from nightmarket.cli.commands import command_line

            refuse_broken_text(sys.argv[1:])
            command_line()(sys.argv[1:], prog_name="nightmarket")
        else:  # the menu opens sooner without the parser
            open_menu()
    except BadInput as error:
        _stop(f"{error}{_slip_in_arguments(str(error))}")
    except OSError as error:
        if error.filename is None and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Even `Path.exists` raises, as for a name that is too long. So does printing to a file on a full disk.
        _stop(f"{error.filename or 'cannot write'}: {error.strerror}")
    except UnicodeEncodeError as error:
        if error.encoding != "utf-8":
            raise
        _stop(f"{quoted(error.object[max(0, error.start - 30) : error.end + 10], 80)} is not UTF-8 text; rename it")


def _stop(message: str) -> NoReturn:
    say_error(message)
    sys.exit(2)


def _slip_in_arguments(message: str) -> str:
    """For an argument that a short message shows, unless a file has that name."""
    from nightmarket.games.files.typing_slips import likely_slip

    values = (word.partition("=")[2] if word.startswith("--") else word for word in sys.argv[1:])
    refused = (value for value in values if value in message or quoted(value) in message)
    slips = (likely_slip(value) for value in refused if value.isprintable() and not os.path.lexists(value))
    return "" if "\n" in message else next((slip for slip in slips if slip not in message), "")
