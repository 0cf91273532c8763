"""The three ways to ask: one question, a line at a time from a pipe, or at a prompt."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from askgraph.answering.reply.model import Offer, Phrase, Reply
from askgraph.cli.logs import warn
from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError, ServerError

if TYPE_CHECKING:
    from askgraph.cli.line_editing import Complete

_PROMPT = "? "
_HELP = "Ask, then follow it up. Tab completes a word, ? gives examples, Ctrl-D leaves."


class Ask(Protocol):
    def __call__(self, question: str, /, *, context: Sequence[str] = ()) -> Reply: ...


# Given a refused question, its context and the phrases to keep, it says what it did.
Teach = Callable[[str, Sequence[str], tuple[Phrase, ...]], str]


def show_reply(reply: Reply, as_json: bool, prompted: bool = False) -> None:
    if as_json:
        print(reply.to_json(), flush=True)
        return
    from askgraph.cli.layout import show
    from askgraph.cli.reply_view import reply_lines

    show(reply_lines(reply, prompted))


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


def prompt(ask: Ask, teach: Teach, complete: "Complete", as_json: bool) -> None:
    """Each question may follow up the last, and a number picks among what a refusal offered."""
    from askgraph.cli.line_editing import edit_lines

    edit_lines(_PROMPT, complete)
    print(_HELP, file=sys.stderr)
    context: Sequence[str] = ()
    refused: tuple[str, Sequence[str]] = ("", ())  # the last question, and what it followed
    offered: dict[str, Offer] = {}
    while True:
        try:
            question = _read_question().strip()
        except EOFError:
            print(file=sys.stderr)
            return
        if question.lower() in ("exit", "quit"):
            return
        if not question:
            continue
        key = question.lower().replace(" ", "")
        try:
            if key[0] == "t" and (offer := offered.get(key[1:] or "1")) and offer.phrases:
                print(printable(teach(*refused, offer.phrases)), file=sys.stderr)
                question, context = refused
            elif key in offered:
                question = offered[key].question
            reply = ask(question, context=context)
        except AskgraphError as error:
            warn(str(error))
        else:
            refused, context = (question, context), reply.context
            offers = reply.refusal.offers if reply.refusal else ()
            offered = {str(at): each for at, each in enumerate(offers, 1)}
            show_reply(reply, as_json, prompted=True)
        print(file=sys.stderr)


def _read_question() -> str:
    if sys.stdout.isatty():
        return input(_PROMPT)
    # `input` would write its prompt among the replies.
    print(_PROMPT, end="", file=sys.stderr, flush=True)
    return input()
