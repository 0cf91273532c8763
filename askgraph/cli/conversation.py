"""The three ways to ask: one question, a line at a time from a pipe, or at a prompt."""

import contextlib
import json
import sys
from collections.abc import Callable

from askgraph.answering.reply import Reply
from askgraph.cli.logs import warn
from askgraph.cli.printable import printable
from askgraph.errors import ServerError

Ask = Callable[[str], Reply]


def show_reply(reply: Reply, as_json: bool) -> None:
    if as_json:
        print(reply.to_json(), flush=True)
        return
    from askgraph.cli.layout import show
    from askgraph.cli.reply_view import reply_lines

    show(reply_lines(reply))


def answer_lines(ask: Ask, as_json: bool) -> None:
    """Exactly one line out for each line in, so that a caller can pair them without parsing."""
    for raw in sys.stdin.buffer:
        try:
            reply = ask(raw.rstrip(b"\r\n").decode("utf-8-sig", "replace"))
        except ServerError as error:
            failure = json.dumps({"status": "error", "detail": str(error)})
            print(failure if as_json else printable(f"Error: {error}"), flush=True)
        else:
            print(reply.to_json() if as_json else _one_line(reply), flush=True)


def _one_line(reply: Reply) -> str:
    if reply.refusal:
        return printable(f"Refused ({reply.refusal.code}): {reply.refusal.message}")
    return printable(" ".join((reply.text, *(note.message for note in reply.notes))))


def prompt(ask: Ask, as_json: bool) -> None:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 - importing it gives `input` editing and history

    print("Ask a question. Ctrl-D leaves.", file=sys.stderr)
    while True:
        try:
            question = _read_question()
        except EOFError:
            print(file=sys.stderr)
            return
        if question.strip():
            try:
                show_reply(ask(question), as_json)
            except ServerError as error:
                warn(str(error))
            print(file=sys.stderr)


def _read_question() -> str:
    if sys.stdout.isatty():
        return input("? ")
    # `input` would write its prompt among the replies.
    print("? ", end="", file=sys.stderr, flush=True)
    return input()
