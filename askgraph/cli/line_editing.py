"""Gives `input` editing, history, and completion on Tab, where Python has `readline`."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence

from rich.cells import cell_len

from askgraph.answering.browsing.completion import Completion
from askgraph.cli.printable import printable

Complete = Callable[[str, int], Sequence[Completion]]


def edit_lines(prompt: str, complete: Complete) -> None:
    if sys.platform == "win32":
        return
    try:
        import readline
    except ImportError:
        return
    found: list[Completion] = []
    lines: list[str] = []

    def next_match(typed: str, state: int) -> str | None:
        if state == 0:
            # Readline would write a name's control codes to the terminal as they are.
            safe = [each for each in complete(typed, len(typed)) if each.text.isprintable()]
            found[:] = [each for each in safe if each.span == safe[0].span]  # the furthest reach
            lines[:] = _matches(typed, found)
        return lines[state] if state < len(lines) else None

    def show(*_: object) -> None:
        width = shutil.get_terminal_size().columns - 1
        print()
        for each in found:
            detail = f"  ({printable(each.detail)})" if each.detail else ""
            print(f"  {each.text}{detail}"[:width])
        line = readline.get_line_buffer()
        back = "\b" * cell_len(line[readline.get_endidx() :])
        print(prompt + printable(line) + back, end="", flush=True)

    # A name may replace several words, so the whole line is completed.
    readline.set_completer_delims("")
    readline.set_completer(next_match)
    readline.set_completion_display_matches_hook(show)
    libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")


def _matches(typed: str, found: Sequence[Completion]) -> list[str]:
    """Readline puts what its matches share in place of the line, so that must hold all of it."""
    lines = [typed[: each.span[0]] + each.text for each in found]
    if len(lines) < 2:
        return [line + " " for line in lines]
    shared = os.path.commonprefix(lines).rstrip()  # noqa: RUF071 - these are not paths
    kept = shared if shared.casefold().startswith(typed.casefold()) else typed
    return [kept, kept + " "]
