"""From a question to its readings, cheapest first. The data is seen only through a look-up."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from askgraph.reasoning.algebra.plan import Get
from askgraph.reasoning.algebra.shapes import PlanError, column_shapes
from askgraph.router.composing.comparisons import judge
from askgraph.router.follow_ups.cues import LEANS, after_earlier, without_cues
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Applied, Earlier, Fault, Reading, Taken
from askgraph.router.meaning.values import Measure, Verb
from askgraph.router.meaning.world import World
from askgraph.router.mentions.finding import find_mentions
from askgraph.router.parser.chart import Chart
from askgraph.router.parser.context import OverBudgetError, Setting
from askgraph.router.parser.lattice import Mentions
from askgraph.router.planning.checks import failed_check
from askgraph.router.planning.standing import as_they_stand
from askgraph.router.precedence import OUTRANKED, by_precedence
from askgraph.router.rulebook import load_rules
from askgraph.router.text.tokens import Token, tokenize

load_rules()

_MUST_APPLY = ("other", "deep", "average", "dating", "indirect", "either_way")


@dataclass(frozen=True)
class Understanding:
    mentions: Mentions
    chart: Chart
    readings: tuple[Reading, ...]
    dropped: tuple[tuple[Reading, str], ...]  # each with the reason

    @property
    def rivals(self) -> list[Reading]:
        ceiling = self.readings[0].cost + costs.MARGIN - 1e-9 if self.readings else 0.0
        return [reading for reading in self.readings if reading.cost < ceiling]


def _attributes(mentions: Mentions) -> Iterator[tuple[str, str]]:
    """The attributes that the question may name, outright or by a participle."""
    for readings in mentions.found.values():
        for value in (reading.value for reading in readings):
            if isinstance(value, Measure) and isinstance(value.value, Get) and not value.generic:
                yield value.thing.type, value.value.attribute
            elif isinstance(value, Verb) and (value.form == "past" or not value.frame.entire):
                yield from ((value.frame.event or "", name) for name in value.frame.attributes)


def _is_strained(reading: Reading) -> bool:
    mentioned = {mark.span for mark in reading.marks if isinstance(mark, Taken | Fault)}
    faulted = any(isinstance(mark, Fault) for mark in reading.marks)
    leaning = 2 * (LEANS in reading.marks)  # the earlier question mentions things too
    return not faulted and reading.cost > costs.STRAIN * (len(mentioned) + 1 + leaning)


def _charted(
    world: World, question: str, tokens: list[Token], today: date, earlier: Earlier | None
) -> tuple[Mentions, Chart]:
    if len(tokens) > costs.MAX_TOKENS:
        raise OverBudgetError
    mentions = find_mentions(world, question, tokens, today)
    floats = frozenset(mentions.floats)
    if earlier is not None:
        mentions, floats = after_earlier(mentions, earlier), floats | earlier.floats
    setting = Setting(world, question, today, floats, mentions.dating, judge)
    setting.dates = frozenset(x for x in _attributes(mentions) if world.is_dated(*x))
    return mentions, Chart(setting, mentions)


def fragment(world: World, question: str, today: date) -> Understanding:
    """The words and phrases of a follow-up, with no reading of the whole."""
    return Understanding(
        *_charted(world, question, without_cues(tokenize(question)), today, None), (), ()
    )


def understand(
    world: World, question: str, today: date, earlier: Earlier | None = None
) -> Understanding:
    """With `earlier`, the readings are those that build on it. Raises `OverBudgetError`."""
    tokens = without_cues(tokenize(question)) if earlier else tokenize(question)
    mentions, chart = _charted(world, question, tokens, today, earlier)

    def sifted(symbol: str) -> tuple[list[Reading], list[tuple[Reading, str]]]:
        found = chart.readings(symbol, 0, chart.size, None) if chart.size else []
        sound, unsound = _sifted(world, question, mentions, found, earlier)
        return [as_they_stand(world, mentions, today, each) for each in sound], unsound

    readings, dropped = sifted("QUESTION")
    if earlier is None:
        readings, outranked = by_precedence(sifted("FRAMED")[0], readings)
        dropped += [(each, OUTRANKED) for each in outranked]
    return Understanding(mentions, chart, tuple(readings), tuple(dropped))


def _sifted(
    world: World, question: str, mentions: Mentions, found: list[Reading], earlier: Earlier | None
) -> tuple[list[Reading], list[tuple[Reading, str]]]:
    """The sound readings, and the others with what is wrong with each."""
    readings: list[Reading] = []
    dropped = []
    for reading in found:
        idle = [w for w in _MUST_APPLY if w in mentions.floats and Applied(w) not in reading.marks]
        try:
            column_shapes(reading.value, world.schema)
        except PlanError as error:
            dropped.append((reading, str(error)))
            continue
        if earlier and LEANS not in reading.marks:
            continue
        if idle:
            start, end = mentions.floats[idle[0]]
            dropped.append((reading, f"it has no use for {question[start:end]!r}"))
        elif _is_strained(reading) and not (readings and _rivals(readings[0], reading)):
            dropped.append(
                (reading, "only by leaving too much unsaid. Say how its parts are linked")
            )
        elif reason := failed_check(world, question, mentions, reading):
            dropped.append((reading, reason))
        else:
            readings.append(reading)
    return readings, dropped


def _rivals(best: Reading, other: Reading) -> bool:
    """A rival is not dropped for being just past the strain that the best is just within."""
    return other.cost - best.cost < costs.MARGIN
