"""How to draw an answer whose question asked for a chart."""

from collections.abc import Sequence
from typing import cast

from askgraph.answering.reply.model import Chart, ChartKind
from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import THIS, Aggregate, Key, Project, Query, walk
from askgraph.reasoning.outcome import Column
from askgraph.router.meaning.world import World
from askgraph.router.mentions.asides import chart_aside
from askgraph.router.parser.typed import Typed
from askgraph.router.text.tokens import tokenize

_TIMES = ("period", "date", "datetime")
_REACH = 4  # words after "coloured" in which the series is named


def chart_of(world: World, question: str, query: Query, columns: Sequence[Column]) -> Chart | None:
    """None where no chart was asked for, or where the rows have no figure to draw."""
    tokens, typed = tokenize(question), Typed(question, (0, len(question)))
    asked, words = chart_aside(world, tokens), [singular(token.word) for token in tokens]
    timed, binned = typed.has("over_time|trend"), typed.has("'histogram")
    if not (asked or timed or binned) or not isinstance(query, Project) or query.of is None:
        return None
    keys = [at for at, plan in enumerate(query.columns) if isinstance(plan, Key) or plan == THIS]
    figures = [at for at, x in enumerate(columns) if x.type == "number" and at not in keys]
    keys += [at for at in range(len(columns)) if at not in (*keys, *figures)]
    series = next((at for at in keys if _is_series(columns[at], words)), None)
    kind = asked.kind if asked else None
    totalled = any(isinstance(each, Aggregate) for each in walk(query))
    if len(figures) > 1 and (kind == "scatter" or (not (kind or totalled) and typed.has("versus"))):
        return Chart(kind="scatter", x=figures[0], y=(figures[1],), series=series)
    if not (keys and figures):
        return None
    axes = [at for at in keys if at != series] or keys
    x = next((at for at in axes if _is_time(columns[at])), axes[-1] if binned else axes[0])
    series = next((at for at in (series, *keys) if at not in (None, x)), None)
    kind = kind or ("histogram" if binned else "line" if timed or _is_time(columns[x]) else "bar")
    return Chart(kind=cast(ChartKind, kind), x=x, y=tuple(figures), series=series)


def _is_time(column: Column) -> bool:
    return column.type in _TIMES or column.name.split()[-1] == "year"


def _is_series(column: Column, words: list[str]) -> bool:
    marks = (at for at, word in enumerate(words) if word in listed("grammar", "series"))
    named = {
        word
        for at in marks
        if {"by", "per", "each"} & set(words[at + 1 : at + 3])
        for word in words[at + 1 : at + 1 + _REACH]
    }
    return singular(column.name.split()[-1]) in named
