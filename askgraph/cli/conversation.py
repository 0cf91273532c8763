"""The three ways to ask: one question, a line at a time from a pipe, or at a prompt."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from askgraph.answering.reply.model import Reply
from askgraph.cli.logs import warn
from askgraph.cli.printable import printable
from askgraph.errors import ServerError

if TYPE_CHECKING:
    from askgraph.cli.line_editing import Complete

_PROMPT = "? "
_HELP = "Ask a question, then follow it up. Tab completes a word. Ctrl-D leaves."


class Ask(Protocol):
    def __call__(self, question: str, /, *, context: Sequence[str] = ()) -> Reply: ...


def show_reply(reply: Reply, as_json: bool, numbered: bool = False) -> None:
    if as_json:
        print(reply.to_json(), flush=True)
        return
    from askgraph.cli.layout import show
    from askgraph.cli.reply_view import reply_lines

    show(reply_lines(reply, numbered))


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


def prompt(ask: Ask, complete: "Complete", as_json: bool) -> None:
    """Each question may follow up the last, and a number picks among what a refusal offered."""
    from askgraph.cli.line_editing import edit_lines
    from askgraph.cli.reply_view import offers

    edit_lines(_PROMPT, complete)
    print(_HELP, file=sys.stderr)
    context: Sequence[str] = ()
    offered: dict[str, str] = {}
    while True:
        try:
            question = _read_question().strip()
        except EOFError:
            print(file=sys.stderr)
            return
        if question.lower() in ("exit", "quit"):
            return
        if question.lower() in ("help", "?"):
            print(f"{_HELP}\n`askgraph describe` shows what can be asked.\n", file=sys.stderr)
            continue
        if not question:
            continue
        try:
            reply = ask(offered.get(question, question), context=context)
        except ServerError as error:
            warn(str(error))
        else:
            context = reply.context
            offered = {str(at): each for at, each in enumerate(offers(reply.refusal), 1)}
            show_reply(reply, as_json, numbered=True)
        print(file=sys.stderr)


def _read_question() -> str:
    if sys.stdout.isatty():
        return input(_PROMPT)
    # `input` would write its prompt among the replies.
    print(_PROMPT, end="", file=sys.stderr, flush=True)
    return input()
