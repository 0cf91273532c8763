"""Reads a question again with the phrases that were taught, where it is refused as typed.

So a lesson never changes an answer that was already given.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from askgraph.answering.dialogue.following import Heard
from askgraph.answering.reply.model import Phrase
from askgraph.answering.teaching.phrases import places, reworded
from askgraph.answering.verdict import Chosen, Refused
from askgraph.router.meaning.marks import Remark
from askgraph.router.text.tokens import Span

_MENDABLE = ("unknown_term", "unknown_entity", "ambiguous", "unsupported", "type_mismatch")


def as_taught(hear: Callable[[str], Heard], question: str, phrases: Sequence[Phrase]) -> Heard:
    heard = hear(question)
    verdict = heard.verdict
    if not phrases or isinstance(verdict, Chosen) or verdict.code not in _MENDABLE:
        return heard
    found = places(question, phrases)
    at_fault = [each for each in found if _overlap(each.span, verdict.span)]
    for used in dict.fromkeys(filter(None, map(tuple, (at_fault, found)))):
        text = reworded(question, used)
        again = hear(text)
        if isinstance(again.verdict, Chosen):
            told = (
                f"{question[slice(*x.span)]!r} was read as {x.text!r}, as taught." for x in used
            )
            remarks = (*(Remark("taught", each) for each in told), *again.verdict.remarks)
            return again._replace(
                verdict=replace(again.verdict, remarks=remarks), understanding=None
            )
        if at_fault:  # the taught words are not what is wrong any more
            heard = again._replace(
                verdict=_moved(again.verdict, text, question), understanding=None
            )
    return heard


def _overlap(span: Span, other: Span | None) -> bool:
    return other is not None and span[0] < other[1] and other[0] < span[1]


def _moved(refused: Refused, text: str, question: str) -> Refused:
    """The refusal of the reworded text, pointing at the same words in the question."""
    words = text[slice(*refused.span)] if refused.span else ""
    start = question.find(words) if words else -1
    return replace(refused, span=(start, start + len(words)) if start >= 0 else None)
