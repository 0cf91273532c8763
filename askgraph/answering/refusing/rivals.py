"""Tells rival readings apart in a few words, and puts each in the user's own sentence if it can."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from difflib import SequenceMatcher
from typing import NamedTuple

from askgraph.answering.reader import Reader
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra.plan import Const, Defined, Get, walk
from askgraph.router.meaning.marks import Taken

_REWORDED = 4  # rivals, past which each is given as its reading


class Rival(NamedTuple):
    question: str
    change: str  # "by ship date"
    own: bool  # the question is the user's sentence, and not a reading
    choice: Chosen


def told_apart(
    reader: Reader, question: str, refused: Refused, today: date, most: int | None = None
) -> list[Rival]:
    choices = refused.choices
    readings = [reader.wording.question(each.query) for each in choices]
    labels = [_labels(reader, each) for each in choices]
    values = [_values(each) for each in choices]
    found = []
    for at, choice in enumerate(choices[:most]):
        own = [x for x in labels[at] if not all(x in others for others in labels)]
        own *= labels.count(labels[at]) == 1
        names = [x for x in values[at] if sum(x in others for others in values) == 1]
        texts: Iterable[str] = ()
        if len(own) == 1 and at < _REWORDED:
            texts = _reworded(question, refused, own[0])
        elif len(names) == 1 and at < _REWORDED and refused.span:
            texts = [question[: refused.span[0]] + names[0] + question[refused.span[1] :]]
        same = (x for x in texts if _gives(reader, x, choice, today))
        text = next(same, None)
        change = f"by {' and '.join(own)}" if own else " and ".join(names)
        change = change or _distinction(readings, at, choices)
        found.append(Rival(text or readings[at], change, text is not None, choice))
    return found


def _gives(reader: Reader, text: str, choice: Chosen, today: date) -> bool:
    verdict, _ = reader.read(text, today, why=False)
    return isinstance(verdict, Chosen) and verdict.query == choice.query


def _labels(reader: Reader, choice: Chosen) -> list[str]:
    """The attributes and measures that a reading goes by."""
    labels = {x.name: x.label for each in reader.world.schema.types for x in each.attributes}
    found = (
        labels[node.attribute] if isinstance(node, Get) else node.label
        for node in walk(choice.query)
        if isinstance(node, Get | Defined)
    )
    return list(dict.fromkeys(found))


def _values(choice: Chosen) -> list[str]:
    """The names that a reading tests for."""
    found = (x for node in walk(choice.query) if isinstance(node, Const) for x in node.values)
    return [each for each in dict.fromkeys(found) if isinstance(each, str)]


def _reworded(question: str, refused: Refused, label: str) -> Iterator[str]:
    if refused.span:
        start, end = refused.span
        named = set(question[start:end].lower().split()) & set(label.split())
        yield question[:start] + label + (question[end:] if named else f" {question[start:]}")
    yield f"{question.rstrip('?. ')} going by {label}"


def _distinction(readings: Sequence[str], at: int, choices: Sequence[Chosen]) -> str:
    """What its words were taken for, or else the part of its reading that the next lacks."""
    taken = [{x.meaning for x in each.marks if isinstance(x, Taken)} for each in choices]
    own = sorted(x for x in taken[at] if sum(x in others for others in taken) == 1)
    if own:
        return f"as {' and '.join(own)}"
    mine, other = readings[at].rstrip("?").split(), readings[not at and len(readings) > 1]
    parts = SequenceMatcher(None, mine, other.rstrip("?").split(), autojunk=False).get_opcodes()
    runs = [" ".join(mine[max(a - 3, 0) : b + 1]) for kind, a, b, *_ in parts if kind != "equal"]
    return " ... ".join(runs) or readings[at]
