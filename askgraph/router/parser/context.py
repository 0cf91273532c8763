"""What a rule works with: choices among alternatives, costs, and marks left on a reading."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cache
from math import inf
from typing import Any, NamedTuple, NoReturn, TypeVar

from askgraph.reasoning.algebra.plan import Plan
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import (
    Applied,
    Candidate,
    Fault,
    Mark,
    Named,
    Used,
)
from askgraph.router.meaning.values import Subject, Test
from askgraph.router.meaning.world import World
from askgraph.router.parser import budget
from askgraph.router.parser.rules import Rule
from askgraph.router.text.tokens import Span

T = TypeVar("T")
_NO_OPTION = "nothing in the schema fits"


@cache
def _used(rule: Rule) -> Used:
    return Used(rule.name)


class Declined(Exception):
    """The rule does not apply to these choices. A guard's argument is its reason."""


class Objection(NamedTuple):
    """Why a rule gave no meaning to some words."""

    rule: Rule
    span: Span
    reason: str


class OverBudgetError(Exception):
    """The question needs more work than one is allowed."""


class Setting:
    """What holds for the whole of one question."""

    def __init__(
        self,
        world: World,
        question: str,
        today: date,
        floats: frozenset[str],
        dating: tuple[str, str] | None,
        judge: "Callable[[Context, Test, Subject], Plan]",
    ) -> None:
        self.world = world
        self.question = question
        self.today = today
        self.dating = dating  # the type and attribute that periods are about: "by due date"
        self.floats = floats  # "other", "deep", "total", "average"
        self.dates: frozenset[tuple[str, str]] = frozenset()  # those that the question names
        self.judge = judge  # tests hold sets and sets hold tests, so one of the two is handed in
        self.budget = budget.current()
        self.work = 0.0
        self.step = 1.0  # what one application of a rule counts as
        self.objections: dict[Objection, None] = {}  # in the order that they were raised
        self.begins: Callable[[int, str], bool] = lambda offset, symbol: False

    def spend(self, steps: float) -> None:
        self.work += steps
        self.budget.left -= steps
        if self.budget.left <= 0 or self.work > costs.MAX_WORK:
            raise OverBudgetError


class Context:
    """Applies rules to one span. A rule is written as if each choice had one outcome, and is run
    again for every other."""

    def __init__(self, setting: Setting, span: Span) -> None:
        self.setting = setting
        self.world = setting.world
        self.schema = setting.world.schema
        self.span = span
        self.is_cut = False  # whether something was left out for its cost
        self._ceiling = inf
        self._cost = 0.0
        self._marks: list[Mark] = []
        self._choices: list[list[int]] = []  # the option taken, and how many there are
        self._depth = 0

    def outcomes(
        self, rule: Rule, arguments: list[Any], ceiling: float, beam: float
    ) -> list[tuple[Any, float, tuple[Mark, ...]]]:
        """Each value, with its cost and marks, but none over the ceiling or a beam over another."""
        found, setting, choices = [], self.setting, self._choices
        self._ceiling = ceiling
        while True:
            setting.spend(setting.step)
            self._cost, self._marks, self._depth = 0.0, [], 0
            try:
                value = rule.build(*arguments)
                found.append((value, self._cost, (*self._marks, _used(rule))))
                self._ceiling = min(self._ceiling, self._cost + beam)
            except Declined as declined:
                if declined.args:
                    setting.objections[Objection(rule, self.span, declined.args[0])] = None
            del choices[self._depth :]
            while choices and choices[-1][0] + 1 == choices[-1][1]:
                choices.pop()
            if not choices:
                return found
            choices[-1][0] += 1

    def choose(self, options: Sequence[T], otherwise: str = _NO_OPTION) -> T:
        """One of the options. `otherwise` is the reason to give if there is none."""
        if len(options) == 1:
            return options[0]
        if not options:
            raise Declined(otherwise)
        if self._depth == len(self._choices):
            self._choices.append([0, len(options)])
        self._depth += 1
        return options[self._choices[self._depth - 1][0]]

    def pick(self, options: Iterable[tuple[T, float]], otherwise: str = _NO_OPTION) -> T:
        """One of the options that cost not far more than the cheapest."""
        priced = list(options)
        if len(priced) > 1:
            ceiling = min([cost for _, cost in priced]) + costs.PATH_BEAM
            priced = [option for option in priced if option[1] <= ceiling]
        value, cost = self.choose(priced, otherwise)
        self.charge(cost)
        return value

    def take(self, readings: Sequence[Candidate[T]]) -> T:
        """One of the readings, which are in order of cost."""
        if not readings:
            raise Declined  # the part has given its own reasons
        reading = readings[0] if len(readings) == 1 else self.choose(readings)
        self._cost += reading.cost
        if self._cost > self._ceiling:
            self.is_cut = True
            if len(readings) > 1:
                last = self._choices[self._depth - 1]
                last[0] = last[1] - 1
            raise Declined
        self._marks += reading.marks
        return reading.value

    def charge(self, cost: float) -> None:
        assert cost >= 0, "the chart drops what costs too much so far"
        self._cost += cost
        if self._cost > self._ceiling:
            self.is_cut = True
            raise Declined

    @property
    def room(self) -> float:
        """What the rest of the rule may still cost."""
        return self._ceiling - self._cost

    def mark(self, mark: Mark) -> None:
        self._marks.append(mark)
        if isinstance(mark, Fault):
            self._cost += costs.FAULT

    def has(self, mark: Mark) -> bool:
        """Whether a part that has been read so far left this mark."""
        return mark in self._marks

    def forget_names(self) -> None:
        """The value was given as an attribute's, so all who have it are meant."""
        self._marks = [mark for mark in self._marks if not isinstance(mark, Named)]

    def single_out(self, owner: str, among: Callable[[], Plan]) -> None:
        """More was said of a name that has namesakes, and leaves only some of them."""
        named = next((x for x in self._marks if isinstance(x, Named) and x.type == owner), None)
        if named is not None and isinstance(named.value, str):
            self._marks.append(named._replace(among=among()))

    def floating(self, word: str) -> bool:
        """Whether the question holds such a word, which then counts as accounted for."""
        if word in self.setting.floats:
            self._marks.append(Applied(word))
        return word in self.setting.floats

    def is_followed_by(self, *symbols: str) -> bool:
        """Whether such a phrase could start right after this one."""
        return any(self.setting.begins(self.span[1], symbol) for symbol in symbols)

    def said(self, span: Span) -> str:
        return self.setting.question[span[0] : span[1]]


def decline(reason: str) -> NoReturn:
    raise Declined(reason)


def require(holds: object, otherwise: str) -> None:
    """Declines unless it holds. `otherwise` is the reason: what is then wrong."""
    if not holds:
        raise Declined(otherwise)
