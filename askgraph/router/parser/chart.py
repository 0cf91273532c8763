"""The chart parser. Of the phrases that `Forms` finds, it works out the meanings of just those
that can be part of the whole, top-down, so that a modifier knows its head."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from math import inf
from operator import attrgetter, itemgetter
from typing import Any

from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Fault
from askgraph.router.meaning.values import Calculation, Head, Measure, Request, Thing, Verb, leaves
from askgraph.router.parser.context import Context, Objection, Setting
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.recogniser import Forms, Piece
from askgraph.router.parser.rules import Rule, headed, unfit
from askgraph.router.text.tokens import Span

_Way = tuple[float, Rule, tuple[Piece | None, ...]]  # with the least that it can cost
_Readings = tuple[list[Candidate[Any]], float]  # all of those that cost no more than this
_COST, _LEAST = attrgetter("cost"), itemgetter(0)
_ROUNDING = 1e-6
_SLACK = 0.5  # added to a limit, so that a slightly higher one need not start again
_SETTLED = ("QUESTION", "ASKED")  # little that follows can change which of their readings wins


class _Phrase:
    __slots__ = ("_chart", "_context", "_piece")

    def __init__(self, chart: "Chart", context: Context, piece: Piece) -> None:
        self._chart, self._context, self._piece = chart, context, piece

    @property
    def span(self) -> Span:
        return self._chart.span(*self._piece[1:])

    def __call__(self, head: Head | None = None) -> Any:
        context = self._context
        readings, limit = self._chart.within(self._piece, head, context.room)
        if limit < inf:
            context.is_cut = True
        return context.take(readings)


class Chart:
    def __init__(self, setting: Setting, mentions: Mentions) -> None:
        self._setting = setting
        self._mentions = mentions
        self.size = len(mentions.tokens)
        setting.budget.left -= self.size * costs.WORD
        setting.step = max(self.size / costs.LONG, 1) ** 2
        self._forms = forms = Forms(self.size, mentions.found, unfit(setting.world))
        self._readings: dict[tuple[Piece, Head | None], _Readings] = {}
        self._void: set[Piece] = set()  # phrases found to mean nothing, which no rule can use
        self._built: dict[Piece, list[_Way]] = {}
        self._least: dict[Piece | None, float] = {None: 0.0}
        for piece, senses in mentions.found.items():
            senses.sort(key=_COST)
            if senses:
                self._least[piece] = senses[0].cost
        after = {token.end: at + 1 for at, token in enumerate(mentions.tokens)}
        setting.begins = lambda offset, symbol: bool(forms.ends(symbol, after[offset]))

    @property
    def work(self) -> int:
        return int(self._setting.work)

    @property
    def objections(self) -> list[Objection]:
        return list(self._setting.objections)

    def meaningless(self) -> list[Objection]:
        """The objections to the smallest phrases that have a form, but no meaning of any head."""
        tried = [
            (symbol, self.span(a, b), found or limit < inf)
            for ((symbol, a, b), _), (found, limit) in self._readings.items()
        ]
        meant = {span for _, span, candidates in tried if candidates}
        meant |= {self.span(a, b) for (_, a, b), senses in self._mentions.found.items() if senses}
        failed = [each for each in self.objections if each.span not in meant]
        if not failed:  # the words mean something, but not as the kind of phrase that is needed
            kinds = {(symbol, span) for symbol, span, candidates in tried if candidates}
            failed = [x for x in self.objections if (x.rule.category.name, x.span) not in kinds]
        spans = {each.span for each in failed}
        wider = {x for x in spans for y in spans if x != y and x[0] <= y[0] and y[1] <= x[1]}
        return sorted((x for x in failed if x.span not in wider), key=lambda each: each.span)

    def span(self, start: int, end: int) -> Span:
        tokens = self._mentions.tokens
        start += tokens[start].word == "," and start + 1 < end
        return tokens[start].start, tokens[end - 1].end

    def spans(self, symbol: str) -> Iterator[tuple[int, int]]:
        for start in range(self.size):
            yield from ((start, end) for end in self._forms.ends(symbol, start))

    def _ways(self, phrase: Piece) -> list[_Way]:
        """The ways to build a phrase, by the least that each can cost."""
        ways = self._built.get(phrase)
        if ways is None:
            self._built[phrase] = []  # a phrase is no part of itself
            ways, known = [], self._least
            cuts = self._forms.cuts(*phrase)
            self._setting.spend(len(cuts) * costs.WAY)
            for rule, pieces in cuts:
                least = 0.0
                for piece in pieces:
                    if piece and piece not in known:
                        self._ways(piece)
                    least += known.get(piece, inf)
                ways.append((rule.cost + least, rule, pieces))
            ways.sort(key=_LEAST)
            self._built[phrase] = ways
            known.setdefault(phrase, _LEAST(ways[0]) if ways else inf)
        return ways

    def readings(
        self, symbol: str, start: int, end: int, head: Head | None
    ) -> list[Candidate[Any]]:
        """Cheapest first."""
        return self.within((symbol, start, end), head, inf)[0]

    def within(self, piece: Piece, head: Head | None, limit: float) -> _Readings:
        """No cost is negative, so a part need not be read past what its whole can still afford."""
        known = self._readings.get((piece, head))
        if known is None or known[1] < limit:
            self._readings[piece, head] = [], inf  # a phrase is no part of itself
            known = self._readings[piece, head] = self._work_out(piece, head, limit + _SLACK)
        return known

    def _work_out(self, piece: Piece, head: Head | None, limit: float) -> _Readings:
        symbol, start, end = piece
        found, ways = list(self._mentions.found.get(piece, ())), self._ways(piece)
        beam = (costs.BEAM if head or symbol in _SETTLED else costs.WIDE_BEAM) + _ROUNDING
        context, ceiling = Context(self._setting, self.span(start, end)), limit
        for least, rule, pieces in ways:
            if least > ceiling:
                context.is_cut = True
                break
            if not self._void.isdisjoint(pieces):
                continue
            arguments, cost = self._arguments(rule, pieces, context, head)
            for value, more, marks in context.outcomes(rule, arguments, ceiling - cost, beam):
                found.append(Candidate(value, cost + more, marks))
                ceiling = min(ceiling, cost + more + beam)
        whole = ceiling < limit or not context.is_cut
        if whole and not found and head is None and symbol not in headed():
            self._void.add(piece)
        return _best(found, beam), inf if whole else limit

    def _arguments(
        self, rule: Rule, pieces: tuple[Piece | None, ...], context: Context, head: Head | None
    ) -> tuple[list[Any], float]:
        """What the rule receives, and what it and its words cost."""
        arguments: list[Any] = [context, head] if rule.category.headed else [context]
        cost = rule.cost
        for part, piece in zip(rule.parts, pieces):  # noqa: B905 (`strict` is slow)
            argument = None
            if piece and piece[0].isupper():
                argument = _Phrase(self, context, piece)
            elif piece:
                word = self._mentions.found[piece][0]
                argument, cost = word.value, cost + word.cost
            if part.captured:
                arguments.append(argument)
        return arguments, cost


def _kind(value: object) -> Hashable:
    """Readings of one kind compete now. Those of different kinds wait for what surrounds them."""
    if isinstance(value, Thing):
        return value.type, value.facet
    if isinstance(value, Measure) and value.path is None:
        return value.thing.type, value.value
    if isinstance(value, Calculation):
        return tuple(_kind(leaf) for leaf in leaves(value))
    if isinstance(value, Verb):
        return value.frame
    if isinstance(value, Request):
        return value.subject.type
    return None


def _best(found: list[Candidate[Any]], beam: float) -> list[Candidate[Any]]:
    if len(found) < 2:
        return found
    found.sort(key=_COST)
    kinds: dict[Hashable, list[float]] = defaultdict(list)
    kept: dict[Hashable, Candidate[Any]] = {}
    for reading in found:
        if reading.cost > found[0].cost + beam:
            break
        key = reading.value, Fault in map(type, reading.marks)
        if key in kept:
            continue
        like = kinds[_kind(reading.value)]
        if (
            not like
            or reading.cost < like[0] + costs.MARGIN
            or reading.cost < like[-1] + _ROUNDING  # to keep one of two rivals would hide the doubt
            or (len(like) < costs.BEAM_WIDTH and reading.cost <= like[0] + costs.BEAM)
        ):
            like.append(reading.cost)
            kept[key] = reading
    return list(kept.values())
