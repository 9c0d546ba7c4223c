"""The command line. Each command imports what it needs when it runs, so that all of them start quickly."""

from __future__ import annotations

import gc
import io
import sys

from nightmarket.cli.options import bind_address, data_folder, need_terminal
from nightmarket.games.errors import BadInput


def open_menu() -> None:
    need_terminal()
    gc.disable()  # loading makes no garbage, and looking for some would take a tenth of the time
    from nightmarket.tui.apps.launch import run_menu

    run_menu(data_folder(), bind_address())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the locale's charset lacks is no reason to stop
    try:
        if sys.argv[1:]:
            from nightmarket.cli.commands import command_line

            command_line()(sys.argv[1:], prog_name="nightmarket")
        else:  # the menu opens sooner without the parser
            open_menu()
    except BadInput as error:
        print(f"nightmarket: {error}", file=sys.stderr)
        sys.exit(2)
