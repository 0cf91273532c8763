"""The exit statuses, and the one line that each failure leaves on standard error."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import typer

from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError
from askgraph.graph.live.address import without_passwords

REFUSED_OR_FAILED = 1
BAD_INPUT = 2
# Python's own status for a crash is 1, which a script would take for a refusal.
BUG = 70
READER_LEFT = 141  # as a shell reports SIGPIPE


def exit_status(command: Callable[[], int | None]) -> int:
    try:
        return command() or 0
    except SystemExit as stop:
        # Typer ends a broken pipe with status 1.
        if isinstance(stop.__context__, BrokenPipeError):
            return READER_LEFT
        raise
    except typer.TyperException as error:
        message = error.format_message()
        hint = "quote a question or a path that has spaces; " * ("extra argument" in message)
        return _report(BAD_INPUT, f"{message} ({hint}--help shows the usage)")
    except (AskgraphError, OSError) as error:
        return _report(BAD_INPUT, str(error))
    except Exception as error:
        if sys.flags.dev_mode:
            traceback.print_exc()
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        return _report(BUG, f"a bug at {place}: {error!r}. PYTHONDEVMODE=1 shows more.")


def _report(status: int, message: str) -> int:
    print(f"askgraph: {printable(without_passwords(message))}", file=sys.stderr)
    return status
