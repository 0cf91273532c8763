"""The chart parser. It finds every phrase bottom-up by form alone, then works out the meanings
of just those that can be part of the whole, top-down, so that a modifier knows its head."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple

from askgraph.router import costs
from askgraph.router.context import Context, Fault, Reading, Setting, Used
from askgraph.router.meanings import Calculation, Measure, Request, Site, Thing, leaves
from askgraph.router.mentions import Mentions
from askgraph.router.rules import RULES, Part, Rule
from askgraph.router.senses import Verb
from askgraph.router.tokens import Span

Ends = int  # a set of positions, as bits
Piece = tuple[str, int, int] | None
_ROUNDING = 1e-6
_SETTLED = ("QUESTION", "ASKED")  # little that follows can change which of their readings wins


class _Way(NamedTuple):
    least: float
    rule: Rule
    pieces: tuple[Piece, ...]


@cache
def _by_first_symbol() -> dict[str, list[tuple[Rule, int]]]:
    index = defaultdict(list)
    for rule in RULES:
        for place, part in enumerate(rule.parts):
            for symbol in part.symbols:
                index[symbol].append((rule, place))
            if not part.optional:
                break
    return dict(index)


def _positions(ends: Ends) -> Iterator[int]:
    while ends:
        yield (ends & -ends).bit_length() - 1
        ends &= ends - 1


class _Phrase:
    def __init__(self, chart: "Chart", context: Context, piece: tuple[str, int, int]) -> None:
        self._chart, self._context, self._piece = chart, context, piece
        self.span = chart.span(*piece[1:])

    def __call__(self, site: Site | None = None) -> Any:
        return self._context.take(self._chart.readings(*self._piece, site))


class Chart:
    def __init__(self, setting: Setting, mentions: Mentions) -> None:
        self._setting = setting
        self._mentions = mentions
        self.size = len(mentions.tokens)
        self._ends: list[dict[str, Ends]] = [{} for _ in range(self.size + 1)]
        self._rules: list[dict[str, dict[Rule, Ends]]] = [{} for _ in range(self.size)]
        self._readings: dict[tuple[str, int, int, Site | None], list[Reading[Any]]] = {}
        self._built: dict[tuple[str, int, int], list[_Way]] = {}
        for (symbol, start, end), senses in mentions.found.items():
            senses.sort(key=lambda sense: sense.cost)
            self._ends[start][symbol] = self._ends[start].get(symbol, 0) | 1 << end
        for start in reversed(range(self.size)):
            self._recognise(start)
        after = {token.end: at + 1 for at, token in enumerate(mentions.tokens)}
        setting.begins = lambda offset, symbol: symbol in self._ends[after[offset]]

    @property
    def work(self) -> int:
        return self._setting.work

    def span(self, start: int, end: int) -> Span:
        tokens = self._mentions.tokens
        start += tokens[start].word == "," and start + 1 < end
        return tokens[start].start, tokens[end - 1].end

    def spans(self, symbol: str) -> Iterator[tuple[int, int]]:
        for start in range(self.size):
            yield from ((start, end) for end in _positions(self._ends[start].get(symbol, 0)))

    def _recognise(self, start: int) -> None:
        known = self._ends[start]
        agenda = list(known.items())
        while agenda:
            symbol, fresh = agenda.pop()
            for rule, place in _by_first_symbol().get(symbol, ()):
                if ends := self._advance(fresh, rule.parts[place + 1 :]):
                    name = rule.category.name
                    rules = self._rules[start].setdefault(name, {})
                    rules[rule] = rules.get(rule, 0) | ends
                    if new := ends & ~known.get(name, 0):
                        known[name] = known.get(name, 0) | new
                        agenda.append((name, new))

    def _advance(self, ends: Ends, parts: Sequence[Part]) -> Ends:
        for part in parts:
            after = ends if part.optional else 0
            for position in _positions(ends):
                here = self._ends[position]
                for symbol in part.symbols:
                    after |= here.get(symbol, 0)
            if not (ends := after):
                break
        return ends

    def _cuts(self, parts: Sequence[Part], start: int, end: int) -> Iterator[tuple[Piece, ...]]:
        """Each way to lay the parts over the words."""
        if not parts:
            if start == end:
                yield ()
            return
        if parts[0].optional:
            yield from ((None, *rest) for rest in self._cuts(parts[1:], start, end))
        for symbol in parts[0].symbols:
            for cut in _positions(self._ends[start].get(symbol, 0) & ((2 << end) - 1)):
                for rest in self._cuts(parts[1:], cut, end):
                    yield ((symbol, start, cut), *rest)

    def _ways(self, symbol: str, start: int, end: int) -> list[_Way]:
        """The ways to build a phrase, by the least that each can cost."""
        key = symbol, start, end
        if key not in self._built:
            self._built[key] = []
            ways = [
                _Way(rule.cost + sum(self._least(*x) for x in pieces if x), rule, pieces)
                for rule, ends in self._rules[start].get(symbol, {}).items()
                if ends >> end & 1
                for pieces in self._cuts(rule.parts, start, end)
            ]
            self._built[key] = sorted(ways, key=lambda way: way.least)
        return self._built[key]

    def _least(self, symbol: str, start: int, end: int) -> float:
        if found := self._mentions.found.get((symbol, start, end)):
            return found[0].cost
        return next((way.least for way in self._ways(symbol, start, end)), inf)

    def readings(self, symbol: str, start: int, end: int, site: Site | None) -> list[Reading[Any]]:
        key = symbol, start, end, site
        if key not in self._readings:
            self._readings[key] = []
            found = list(self._mentions.found.get((symbol, start, end), ()))
            beam = (costs.BEAM if site or symbol in _SETTLED else costs.WIDE_BEAM) + _ROUNDING
            ceiling = inf
            for way in self._ways(symbol, start, end):
                if way.least > ceiling:
                    break
                for reading in self._apply(way, self.span(start, end), site, ceiling, beam):
                    found.append(reading)
                    ceiling = min(ceiling, reading.cost + beam)
            self._readings[key] = _best(found, beam)
        return self._readings[key]

    def _apply(
        self, way: _Way, span: Span, site: Site | None, ceiling: float, beam: float
    ) -> Iterator[Reading[Any]]:
        rule = way.rule
        context = Context(self._setting, span)
        arguments: list[Any] = [context, site] if rule.category.sited else [context]
        cost = rule.cost
        for part, piece in zip(rule.parts, way.pieces, strict=True):
            argument = None
            if piece and piece[0].isupper():
                argument = _Phrase(self, context, piece)
            elif piece:
                word = self._mentions.found[piece][0]
                argument, cost = word.value, cost + word.cost
            if part.captured:
                arguments.append(argument)
        context.ceiling = ceiling - cost
        for value, more, marks in context.outcomes(partial(rule.build, *arguments)):
            context.ceiling = min(context.ceiling, more + beam)
            yield Reading(value, cost + more, (*marks, Used(rule.name)))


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


def _best(found: list[Reading[Any]], beam: float) -> list[Reading[Any]]:
    if len(found) < 2:
        return found
    found.sort(key=lambda reading: reading.cost)
    kinds: dict[Hashable, list[float]] = defaultdict(list)
    kept: dict[Hashable, Reading[Any]] = {}
    for reading in found:
        if reading.cost > found[0].cost + beam:
            break
        key = reading.value, any(isinstance(mark, Fault) for mark in reading.marks)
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
