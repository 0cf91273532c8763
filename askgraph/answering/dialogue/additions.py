"""Follow-ups that add a phrase which no rule for follow-ups knows: "cumulative", "vs last year".

The phrase is put into the earlier question, so whatever the grammar can say of a whole question
can be said after it too.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from askgraph.answering.dialogue.replay import Replay
from askgraph.answering.dialogue.slots import Slot
from askgraph.answering.verdict import Chosen, Refused
from askgraph.frozen import rebuilt
from askgraph.reasoning.algebra.plan import Apply, Const, Query, walk
from askgraph.router.follow_ups.cues import without_cues
from askgraph.router.parser.typed import Typed
from askgraph.router.parser.word_classes import spellings
from askgraph.router.text.tokens import tokenize

_FRAME = ("what", "be", "ask", "only", "pointing", "ones")  # "show that [as a share]"


def phrase_of(question: str) -> str:
    """What a follow-up adds, less the words that only point at the earlier question."""
    tokens = [x for x in without_cues(tokenize(question)) if x.word != "."]
    runs = sorted((run for name in _FRAME for run in spellings(name)), key=len, reverse=True)
    while run := next((x for x in runs if tuple(t.word for t in tokens[: len(x)]) == x), None):
        if tokens[1:2] and Typed(question, (tokens[0].start, tokens[1].end)).reads("'this grain"):
            break
        tokens = tokens[len(run) :]
    if tokens and (tokens[-1].word,) in (*spellings("pointing"), *spellings("alone")):
        tokens.pop()
    return question[tokens[0].start : tokens[-1].end] if tokens else ""


def parts_of(question: str, own: Sequence[Slot]) -> Iterator[tuple[str, str]]:
    """Ways to take a follow-up for two: at a comma, or before a closing period or value."""
    tokens = [x for x in without_cues(tokenize(question)) if x.word != "."]
    text = Typed(question, (tokens[0].start, tokens[-1].end) if tokens else (0, 0))
    if text.has("not|except|leaving_out|'or|'than|versus") and not text.has("',"):
        return  # those reach over what follows them
    start, end = text.span
    for at, token in enumerate(tokens[1:-1], 1):
        rest = Typed(question, (tokens[at + 1].start, end))
        if token.word in (",", "and", "but") and rest.opens("and|'but? per|only|prep|leaving_out"):
            yield question[start : token.start].strip(" ,"), question[slice(*rest.span)]
            return
    for slot in (x for x in own[-1:] if x.sort in ("period", "value") and x.span[1] == end):
        cut = max((x.start for x in tokens if x.end <= slot.span[0]), default=start)
        cut = cut if slot.lead in ("in", "for") and slot.sort == "value" else slot.span[0]
        opening = Typed(question, (start, cut))
        linked = Typed(question, (cut, end)).opens("'in|'for|'during")
        if linked and opening.words and not opening.has("who|'which|how_many|those|its"):
            yield question[cut:end], question[start:cut].strip()


def _stem(question: str) -> str:
    return question.rstrip(" ?.!")


def _in_any_order(query: Query | None) -> Any:
    def ordered(node: Any) -> Any:
        joined = isinstance(node, Apply) and node.operator == "and"
        return Apply("and", tuple(sorted(node.operands, key=repr))) if joined else node

    return rebuilt(query, ordered)


def folded(replay: Replay, texts: Sequence[str]) -> Sequence[str]:
    """The turns as one question, if one is found that has their very plan."""
    whole = texts[0]
    for end in range(2, len(texts) + 1):
        due = _in_any_order(replay.last(texts[:end]).verdict.query)
        stem, phrase = _stem(whole), phrase_of(texts[end - 1])
        options = [f"{stem} {phrase}", f"{stem} for {phrase}", f"{stem}, {phrase}"]
        options.append(f"{re.sub(r' (by|per) .*', '', stem)} {phrase}")
        same = (x for x in options if _in_any_order(replay.last([x]).verdict.query) == due)
        if (found := next(same, None)) is None:
            return (whole, *texts[end - 1 :])
        whole = found
    return (whole,)


def with_phrase(question: str, own: Sequence[Slot], phrase: str) -> Iterator[str]:
    """The places where a phrase may stand: at the end, or before the figure."""
    stem = _stem(question)
    yield f"{stem} {phrase}"
    yield f"{stem}, {phrase}"
    yield f"{stem} for {phrase}"
    for start in [each.span[0] for each in own][:1]:
        yield f"{stem[:start]}{phrase} {stem[start:]}"
        yield f"{stem[:start]}{phrase} of {stem[start:]}"


def keeps_all(before: Chosen, after: Chosen | Refused) -> bool:
    """Whether the new plan still has every value of the old, and took no liberty to get there."""
    if isinstance(after, Refused):
        return False
    old, new = ({x for x in walk(y.query) if isinstance(x, Const)} for y in (before, after))
    doubts = (sum(x.code == "doubt" for x in y.remarks) for y in (after, before))
    return old <= new and next(doubts) <= next(doubts)
