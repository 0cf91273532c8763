"""How a table's rows lie in time: given again for each date, or lasting from one to another."""

from itertools import combinations, pairwise

from askgraph.english.lists import listed
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.meaning.spans import is_in_order
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_MOST_COLUMNS = 8  # that are tried as what a series is of
_MOST_ROWS = 1_000_000  # of a table with a key, past which its rows are taken for events
_FULL = 0.5  # of the periods, or of the pairs of a thing and a date, that must have a row
_FULL_OF_LEVELS = 0.05
_NAMED = 0.9  # of the rows say what they are of
_DAYS_IN = {"year": 365, "quarter": 91, "month": 30, "week": 7, "day": 1}


@step("last")
def find_lifetimes(draft: Draft, model: InferredModel) -> None:
    for table in draft.tables:
        dates = [x for x in table.columns if x.kind.startswith("date") and not x.hidden]
        starts, ends = _called(dates, "opens", "arises"), _called(dates, "closes")
        starts = [x for x in _called(starts, "opens") or starts if x not in ends]
        if len(starts) == len(ends) == 1 and is_in_order(table, (starts[0], ends[0]), draft):
            names = [starts[0].name, ends[0].name]
            why = f"{names[0]!r} is a start, and {names[1]!r} an end that follows it"
            model.state(table, None, "lasts", names, why)


def _called(dates: list[Column], *headings: str) -> list[Column]:
    cues, planned = listed("timelines", *headings), listed("timelines", "planned")
    return [
        x
        for x in dates
        if cues.intersection((*x.words, *map("".join, pairwise(x.words))))
        and planned.isdisjoint(x.words)
    ]


@step("last")
def find_series(draft: Draft, model: InferredModel) -> None:
    for table in draft.tables:
        when = _main_date(table, model)
        large = table.rows > _MOST_ROWS and any(x.unique for x in table.columns)
        if when is None or when.distinct < 2 or large or draft.is_sampled(table):
            continue
        every, periods = _spacing(table, when, draft)
        if every != "day":
            model.state(table, None, "every", every, f"its {when.name!r} moves by whole {every}s")
        figures = {model.attribute(table.name, x.name).figure for x in table.columns}
        levels = bool(figures & {"level", "running"})
        regular = levels or every != "day" or when.distinct >= _FULL * periods
        things = _things(table, when, draft, _FULL_OF_LEVELS if levels else _FULL)
        if regular and things is not None and not model.of(table.name).lasts:
            names = [x.name for x in (*things, when)]
            why = f"it has one row for each {' and '.join(names)}"
            model.state(table, None, "series", names, why)


def _main_date(table: Table, model: InferredModel) -> Column | None:
    stated = model.of(table.name).date
    dates = [x for x in table.columns if x.kind.startswith("date")]
    dates = dates or [x for x in table.columns if x.kind == "number" and x.words == ("year",)]
    found = table.column(stated) if stated else dates[0] if len(dates) == 1 else None
    return found if found and not found.hidden else None


def _spacing(table: Table, when: Column, draft: Draft) -> tuple[str, float]:
    """The longest period that holds at most one of its dates, and how many of those they span."""
    if when.kind == "number":
        return "year", when.distinct
    counts = ", ".join(f"count(DISTINCT date_trunc('{each}', d))" for each in _DAYS_IN)
    [(span, *found)] = draft.run(
        f"SELECT max(d) - min(d), {counts} "
        f"FROM (SELECT DISTINCT {when.value}::DATE AS d FROM {table.typed})"
    )
    for (every, days), count in zip(_DAYS_IN.items(), found, strict=True):
        # A few events may fall in different months by chance, but then hardly in all of them.
        if count == found[-1] and count > 2 and count >= 0.9 * span / days:
            return every, span / days
    return "day", span + 1


def _things(table: Table, when: Column, draft: Draft, full: float) -> tuple[Column, ...] | None:
    """The fewest columns whose values each have one row for most dates."""
    if when.unique:
        named = any(x.unique and x.kind == "text" for x in table.columns)
        return None if named or table.naming or draft.links_from(table) else ()
    linked = [x for link in draft.links_from(table) for x in link.columns]
    labels = [
        x
        for x in table.columns
        if x is not when and not x.hidden and x.filled >= _NAMED * table.rows
        if (x.kind == "text" or x in linked or "id" in x.words) and 1 < x.distinct <= table.rows / 2
    ]
    labels = sorted(labels, key=lambda x: -x.distinct)[:_MOST_COLUMNS]
    for size in (1, 2, 3):
        for things in combinations(labels[: _MOST_COLUMNS if size == 1 else 4], size):
            most = when.distinct
            for each in things:
                most *= each.distinct
            if most >= min(x.filled for x in things) and draft.is_unique(table, (*things, when)):
                columns = ", ".join(each.compared for each in things)
                [(count,)] = draft.run(
                    f"SELECT count(*) FROM (SELECT DISTINCT {columns} FROM {table.typed})"
                )
                if table.rows >= max(full * when.distinct, 2) * count:
                    return things
    return None
