"""The phrases of a turn that another of their kind could replace."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.meaning.marks import Mark, Taken
from askgraph.router.meaning.values import Measure, Value
from askgraph.router.meaning.world import World
from askgraph.router.text.tokens import Span, tokenize
from askgraph.router.understand import Understanding

Run = tuple[int, int]  # of tokens
Kinds = frozenset[Hashable]

# Any other symbol is a kind by itself, so a new word class needs no line here.
_ALIKE = {
    "extreme": "function",
    "MOST": "function",
    "most": "function",
    "latest": "function",
    "UNDONE": "VERB",
}
_UNTYPED = ("TEXT", "UNKNOWN", "SUFFIX")


class Slot(NamedTuple):
    sort: str  # "period", "number", "value", "condition", "type", "amount", "end" or "word"
    kinds: tuple[Kinds, ...]  # it is like a slot that has one of these; the closest come first
    run: Run
    span: Span  # the whole phrase: "before 2024"
    cores: tuple[Span, ...]  # its dates or numbers
    before: tuple[str, ...]  # the other words of its turn, the nearest first
    after: tuple[str, ...]
    values: frozenset[object] = frozenset()  # of the data, that it may spell

    @property
    def lead(self) -> str:
        return self.before[0] if self.before else ""

    @property
    def is_denied(self) -> bool:
        denials = listed("grammar", "not", "except", "leaving_out", "no")
        return not denials.isdisjoint(self.before[:3])


def slots(world: World, understanding: Understanding, marks: Sequence[Mark] | None) -> list[Slot]:
    """Those of a reading with these marks or, for None, all that the words might be."""
    mentions, chart = understanding.mentions, understanding.chart
    taken = None if marks is None else {x.span for x in marks if isinstance(x, Taken)}
    words = [singular(each.word) for each in mentions.tokens]
    result: list[Slot] = []

    def found(symbol: str, always: bool = False) -> list[tuple[Run, list[Any]]]:
        every = [
            ((start, end), [each.value for each in senses])
            for (other, start, end), senses in mentions.found.items()
            if other == symbol and senses and words[start] != ","
            if always or taken is None or mentions.span(start, end) in taken
        ]
        return sorted(every, key=lambda each: each[0][0] - each[0][1])

    def widest(symbol: str, run: Run) -> Run:
        around = [(a, b) for a, b in chart.spans(symbol) if a <= run[0] and run[1] <= b]
        taken_up = [x.run for x in result if x.run[1] <= run[0] or run[1] <= x.run[0]]
        around = [(a, b) for a, b in around if not any(a < y and x < b for x, y in taken_up)]
        return max(around, key=lambda each: each[1] - each[0], default=run)

    def add(
        sort: str, run: Run, *kinds: Kinds, cores: Sequence[Run] = (), spelt: Kinds = frozenset()
    ) -> None:
        start, end = run
        start += words[start] == "," and start + 1 < end
        for at, other in enumerate(result):
            if other.run == (start, end) and taken is None:  # the words may be either
                result[at] = other._replace(kinds=other.kinds + kinds)
            if other.run[0] < end and start < other.run[1]:
                return
        spans = tuple(mentions.span(*each) for each in cores)
        around = tuple(words[:start][::-1]), tuple(words[end:])
        result.append(
            Slot(sort, kinds, (start, end), chart.span(start, end), spans, *around, spelt)
        )

    def figures(sort: str, symbol: str, phrase: str) -> None:
        every = [run for run, _ in found(symbol, always=sort == "number")]
        for run in every:
            a, b = widest(phrase, run)
            inside = [x for x in every if a <= x[0] and x[1] <= b]
            cores = [x for x in inside if not any(_within(x, other) for other in inside)]
            add(sort, (a, b), frozenset({sort}), cores=sorted(cores))

    figures("period", "DATE", "WHEN")
    if taken is None:  # a follow-up's digits are a number first, and in a turn whatever was meant
        figures("number", "NUMBER", "TEST")
    for run, values in found("NAME"):
        spelt = frozenset(match.value for value in values for match, _ in value.matches)
        own = {singular(x.word) for text in spelt for x in tokenize(text)}
        whole = widest("NAMED", run)
        inside = [at for at in range(*run) if words[at] in own]
        several = not {"or", "and", ",", "vs", "versus"}.isdisjoint(words[slice(*whole)])
        # The words of its column may be a part of the phrase, and must stay.
        labelled = inside and not several and whole[1] - whole[0] > len(inside) + 2
        run = (inside[0], inside[-1] + 1) if labelled else whole
        add("value", run, *_of_value(world, values), spelt=spelt)
    for run, things in found("CONDITION"):
        add("condition", run, frozenset(("condition", thing.type) for thing in things))
    named = [(*x, "type") for x in found("TYPE")] + [(*x, "amount") for x in found("ATTRIBUTE")]
    for run, values, sort in sorted(named, key=lambda each: each[0][0] - each[0][1]):
        if sort == "type" or any(_is_amount(world, each) for each in values):
            add(sort, run, frozenset({sort}))
    for run, _ in found("top", always=True):
        add("end", run, frozenset({"end"}))
    if taken is not None:
        figures("number", "NUMBER", "TEST")
    for run, symbols in _other_words(understanding):
        add("word", run, frozenset(_ALIKE.get(each, each) for each in symbols))
    return sorted(result, key=lambda each: each.run)


def _within(inner: Run, outer: Run) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]


def _of_value(world: World, values: Sequence[Value]) -> tuple[Kinds, Kinds]:
    """Its columns, and what they are of: a place may replace a place, and a name a name."""
    held = {match[:2] for value in values for match, _ in value.matches}
    columns = {*held, *(other for each in held for other in world.alike(*each))}
    broad: set[Hashable] = {"place" for each in held if world.is_place(*each)}
    for owner, name in held:
        entity = world.schema.by_name[owner]
        if name == entity.naming or name in entity.name_parts:
            broad.add(("name", owner))
    return frozenset(columns), frozenset(broad)


def _is_amount(world: World, measure: Measure) -> bool:
    found = world.shape(measure.value or THIS, measure.thing.type)
    return found.kind == "number" and not (found.attribute and found.attribute.identifier)


def _other_words(understanding: Understanding) -> Iterator[tuple[Run, set[str]]]:
    """Each run that holds a word of content, with its symbols. The longest come first."""
    mentions = understanding.mentions
    idle = nouns("function word") | listed("grammar", "ask", "only", "ones") | {",", ".", "many"}
    runs: dict[Run, set[str]] = {}
    for (symbol, start, end), senses in mentions.found.items():
        edges = mentions.tokens[start].word, mentions.tokens[end - 1].word
        if senses and symbol not in _UNTYPED and idle.isdisjoint(edges):
            runs.setdefault((start, end), set()).add(symbol)
    yield from sorted(runs.items(), key=lambda each: each[0][0] - each[0][1])
