"""Reads the turns of a context again. Each run of them is read once in a call."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from askgraph.answering.dialogue.choosing import chosen_again
from askgraph.answering.dialogue.conditions import conditions_in
from askgraph.answering.reader import Reader
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra.plan import Const, walk
from askgraph.router.follow_ups.restrictions import in_force, names_of, without
from askgraph.router.meaning.marks import Remark
from askgraph.router.parser import budget
from askgraph.router.parser.context import OverBudgetError
from askgraph.router.understand import Understanding

IN_FULL = "Ask the whole question."
_SHORT = 6  # turns that a context may have before any is looked at again
_RECENT = 4  # turns that the latest may have made idle


class Turn(NamedTuple):
    text: str
    verdict: Chosen | Refused
    understanding: Understanding | None


class Replay:
    def __init__(self, reader: Reader, today: date) -> None:
        self.reader, self.today = reader, today
        self._known: dict[tuple[str, ...], Turn] = {}

    def turns(self, texts: Sequence[str]) -> list[Turn]:
        """They end with the first that is refused. Raises `OverBudgetError`."""
        turns: list[Turn] = []
        for end in range(1, len(texts) + 1):
            run = tuple(texts[:end])
            turn = self._known.get(run) or self._next(turns[-1] if turns else None, run[-1])
            if turn is None:
                break
            turns.append(self._known.setdefault(run, turn))
        return turns

    def last(self, texts: Sequence[str]) -> Turn:
        """The verdict on them all, which has no choices if it is that of an earlier one."""
        turns = self.turns(texts)
        turn = turns[-1]
        if len(turns) < len(texts) and isinstance(turn.verdict, Refused):
            return turn._replace(verdict=replace(turn.verdict, span=None, choices=()))
        return turn

    def shortened(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        """The context less the turns that later ones have undone, so that it stays short."""
        if len(texts) <= _SHORT:
            return texts
        query = self.last(texts).verdict.query
        options = [texts[:end] for end in range(1, len(texts))]
        for at in reversed(range(len(texts) - 1 - _RECENT, len(texts) - 1)):
            options += [texts[:at] + texts[at + 1 : -1], texts[:at] + texts[at + 1 :]]
        return next((x for x in options if self.last(x).verdict.query == query), texts)

    def _next(self, before: Turn | None, text: str) -> Turn | None:
        if budget.is_spent():
            raise OverBudgetError
        if before is None:
            return Turn(text, *self.reader.read_for_follow_up(text, self.today))
        last = before.verdict
        if choice := chosen_again(last, text, self.reader.wording):
            return Turn(text, choice, None)
        if isinstance(last, Refused):
            return None
        turn = self._after(last, text)
        if isinstance(turn.verdict, Chosen) and last.agreeing:
            # They agreed on the earlier question, perhaps by chance.
            others = (self._after(each, text).verdict for each in last.agreeing)
            rivals = [turn.verdict, *(each for each in others if isinstance(each, Chosen))]
            return turn._replace(verdict=self.reader.survivors.agreed(text, rivals))
        return turn

    def _after(self, last: Chosen, text: str) -> Turn:
        """The follow-up by the grammar, which builds on the earlier request."""
        world, earlier, words = self.reader.world, last.earlier, text
        if earlier is None:
            message = f"The earlier question can only have a part of it replaced. {IN_FULL}"
            return Turn(text, Refused("unsupported", message), None)
        remarks = [each for each in last.remarks if each.code != "follow_up"]
        for remove, gone in conditions_in(world, earlier.request):
            if remove == text:
                earlier = earlier._replace(request=without(world, earlier.request, gone))
                message = f"The earlier condition on {names_of(world, gone)} was dropped."
                words, remarks = "", [*remarks, Remark("follow_up", message)]
        verdict, understanding = self.reader.read(words, self.today, earlier=earlier)
        if words and isinstance(verdict, Chosen) and _forgets(last, verdict):
            message = f"It was read, but only by losing the earlier conditions. {IN_FULL}"
            return Turn(text, Refused("unsupported", message), None)

        def lasting(own: Chosen) -> Chosen:
            every = tuple(dict.fromkeys((*remarks, *own.remarks)))
            return replace(own, remarks=every, dated=own.dated or last.dated)

        if isinstance(verdict, Chosen):
            return Turn(text, lasting(verdict), understanding)
        choices = tuple(map(lasting, verdict.choices))
        return Turn(text, replace(verdict, choices=choices), understanding)


def _forgets(last: Chosen, new: Chosen) -> bool:
    """Whether no value that the earlier question tested for is left, and no note says so."""
    said = in_force(last.earlier.request) if last.earlier else []
    tests = [x.where for each in said for _, x in each.conditions if x.where]
    old = {x for test in tests for x in walk(test) if isinstance(x, Const)} & set(walk(last.query))
    told = any(each.code == "follow_up" for each in new.remarks)
    return bool(old) and not told and old.isdisjoint(walk(new.query))
