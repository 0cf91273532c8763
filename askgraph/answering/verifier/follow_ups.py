"""Reads a follow-up again from its context, so that `origin` cannot excuse a reply's question."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from askgraph.answering.reply.model import Reply
from askgraph.answering.verifier.comparison import differences, same_rows
from askgraph.answering.verifier.findings import Findings, quoted

Ask = Callable[[str, Sequence[str]], Reply]  # a question, and the turns before it

_TEXT = r"""('(?:[^'\\]|\\.){0,999}'|"(?:[^"\\]|\\.){0,999}")"""
_REPLACED = re.compile(rf"{_TEXT} replaces {_TEXT}\.")
_TRIES = 8


def heard_again(reply: Reply, ask: Ask, exactly: bool) -> Reply | None:
    """The reply to its question after the turns that came before, if that gives the same plan.

    Where not `exactly`, the same rows will do.
    """
    for before in islice(dict.fromkeys(_earlier_turns(reply)), _TRIES):
        fresh = ask(reply.question, before)
        if fresh.origin == "follow_up" and _agrees(reply, fresh, exactly):
            return fresh
    return None


def check_context(reply: Reply, ask: Ask, exactly: bool, found: Findings) -> None:
    """For a follow-up that rewrote the turns before it, in a way that cannot be undone."""
    fault = found.problem if exactly else found.doubt
    if reply.refusal:
        found.doubt("question", "does not get this refusal after the turns of `context`")
    elif not reply.context:
        fault("context", "is empty, though the reply is a follow-up")
    elif not _agrees(reply, whole := ask(reply.context[-1], reply.context[:-1]), exactly):
        fault("context", f"does not give this reply, but {quoted(whole.text)}")
    else:
        # The change has been made, so to ask for it again must change nothing.
        again = ask(reply.question, reply.context)
        if again.origin != "follow_up" or not (again.refusal or same_rows(reply, again)):
            found.doubt("question", f"after the turns of `context`, it gets {quoted(again.text)}")
        else:
            found.checked.append("context: gives this reply")
            found.skip("question", "it changed an earlier turn, whose old words are not kept")


def _agrees(reply: Reply, fresh: Reply, exactly: bool) -> bool:
    codes = [each.refusal and each.refusal.code for each in (reply, fresh)]
    same = not any(differences(reply.plan, fresh.plan))
    return codes[0] == codes[1] and (same or (not exactly and same_rows(reply, fresh)))


def _earlier_turns(reply: Reply) -> Iterator[tuple[str, ...]]:
    """A follow-up adds a turn, or replaces words in earlier ones and notes which."""
    turns = list(reply.context)
    for note in reply.notes[:_TRIES]:
        if note.code == "follow_up" and (said := _REPLACED.fullmatch(note.message)):
            with suppress(ValueError, SyntaxError):
                new, old = map(literal_eval, said.groups())
                at = max(place for place, turn in enumerate(turns) if new in turn)
                turns[at] = old.join(turns[at].rsplit(new, 1))
    for context in dict.fromkeys((tuple(turns), reply.context)):
        cuts = (0, 1, 2) if context != reply.context else (1, 0, 2)
        yield from (context[: len(context) - cut] for cut in cuts if cut < len(context))
