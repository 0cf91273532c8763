"""Finds when a row began and ended, and so how long it took."""

from itertools import pairwise, permutations

from askgraph.english.lists import listed, table
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel, quoted

_IN_ORDER = 0.97  # of the rows with both, in which the end is not before the start
_AGREEING = 0.9  # of the rows in which a number must be the time between the two
_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}
_MOST_DATES = 12

Pair = tuple[Column, Column]


@step("last")
def find_durations(draft: Draft, model: InferredModel) -> None:
    spans = {each: _span(each, draft) for each in draft.tables}
    for rows, span in spans.items():
        if span is None:
            continue
        start, end = span
        why = f"{start.name!r} and {end.name!r} are a start and an end"
        if start.kind == "datetime":
            model.state(rows, None, "date", start.name, why)
        if _tell_stored(rows, span, draft, model):
            continue
        unit = _handy_unit(rows, span, draft)
        elapsed = f"{unit}({quoted(start)}, {quoted(end)})"
        offsets = [model.attribute(rows.name, each.name).offset for each in span]
        if all(offsets) and unit != "days":
            shift = " - ".join(quoted(rows.column(x or "") or start) for x in reversed(offsets))
            elapsed += f" - convert({shift}, 'minutes', '{unit}')"
        elif unit == "days" and "datetime" in (start.kind, end.kind):
            elapsed = f"convert(seconds({quoted(start)}, {quoted(end)}), 'seconds', 'days')"
        _define(rows, elapsed, unit, why, model)
    for link in draft.links:
        span, whole = spans[link.source], link.target
        dated = any(each.kind.startswith("date") for each in whole.columns)
        lone = sum(x.source is link.source and x.target is whole for x in draft.links) == 1
        if span and lone and not dated and whole.naming is None and whole is not link.source:
            formula = _first_to_last(link.source, span, model)
            why = f"it lasts from the first of its {link.source.name!r} to the last"
            if not any("." in x for x in (link.source.name, *(each.name for each in span))):
                _define(whole, formula, "days", why, model)


def _first_to_last(parts: Table, span: Pair, model: InferredModel) -> str:
    """The days from the earliest start of a thing's parts to their latest end."""
    start, end = (f"`{parts.name}`.{quoted(each)}" for each in span)
    seconds = f"seconds(min({start}), max({end}))"
    offsets = [model.attribute(parts.name, each.name).offset for each in span]
    if all(offsets):
        first, last = (
            f"seconds('2000-01-01', {moment}) - 60 * `{parts.name}`.`{offset}`"
            for moment, offset in zip((start, end), offsets, strict=True)
        )
        seconds = f"max({last}) - min({first})"
    return f"convert({seconds}, 'seconds', 'days')"


def _define(rows: Table, formula: str, unit: str, why: str, model: InferredModel) -> None:
    named = {" ".join(each.words) for each in rows.columns}
    words = [each for each in table("measures")["durations"] if each not in named]
    if not any("duration" in each.words for each in rows.columns):
        model.define(
            rows, "measures", "duration", {"is": formula, "words": words, "unit": unit}, why
        )


def _span(rows: Table, draft: Draft) -> Pair | None:
    """The one pair of dates whose names, and order in time, say that they bound the row."""
    dated = [
        each
        for each in rows.columns
        if each.kind.startswith("date") and not each.hidden and each.filled
        if not {".", "`"} & set(each.name)
    ][:_MOST_DATES]
    cues = [each.split() for each in table("measures")["spans"]]
    never = listed("measures", "not an end")
    pairs = [x for x in permutations(dated, 2) if never.isdisjoint(x[1].words)]
    named = [
        (a, b)
        for a, b in pairs
        if any(_says(a, first) and _says(b, last) for first, last in cues)
        if never.isdisjoint(set(a.words) - {"created"})
    ]
    if not named and len(dated) == 2:
        named = [(a, b) for a, b in pairs if "start" in a.words and a.kind == b.kind == "datetime"]
    found = [pair for pair in named if is_in_order(rows, pair, draft)]
    return found[0] if len(found) == 1 else None


def _says(column: Column, cue: str) -> bool:
    words = column.words
    return cue in words or any(cue == a + b for a, b in pairwise(words))


def _gap(pair: Pair) -> str:
    return f"date_diff('second', {pair[0].value}::TIMESTAMP, {pair[1].value}::TIMESTAMP)"


def is_in_order(rows: Table, pair: Pair, draft: Draft) -> bool:
    gap = _gap(pair)
    [(share, longest)] = draft.run(f"SELECT avg(({gap} >= 0)::INT), max({gap}) FROM {rows.typed}")
    return share is not None and share >= _IN_ORDER and longest > 0


def _handy_unit(rows: Table, pair: Pair, draft: Draft) -> str:
    """That in which the middling row takes a few, or a few dozen."""
    if any(each.kind == "date" for each in pair):
        return "days"
    [(middle,)] = draft.run(f"SELECT quantile_disc({_gap(pair)}, 0.5) FROM {rows.typed}")
    limits = (("seconds", 60), ("minutes", 2 * 3600), ("hours", 2 * 86_400))
    return next(
        (unit for unit, limit in limits if 0 < middle < limit), "days" if middle else "minutes"
    )


def _tell_stored(rows: Table, pair: Pair, draft: Draft, model: InferredModel) -> bool:
    """Where a column already holds the time between the two, states its unit and what it is."""
    for column in rows.columns:
        if column.kind != "number" or column.hidden or column.distinct < 3:
            continue
        tests = (f"avg((abs({column.value}::DOUBLE - {_gap(pair)} / {size}) <= 1)::INT)"
                 for size in _SECONDS.values())  # fmt: skip
        [shares] = draft.run(f"SELECT {', '.join(tests)} FROM {rows.typed}")
        share, unit = max(zip((each or 0 for each in shares), _SECONDS, strict=True))
        timely = listed("measures", "measures:time").intersection(column.words)
        if share >= _AGREEING and (timely or column.distinct > 10 or unit in column.words):
            why = f"it is the {unit} from {pair[0].name!r} to {pair[1].name!r}"
            if not column.unit:
                model.state(rows, column, "unit", unit, why)
            model.state(rows, column, "words", ["duration", *table("measures")["durations"]], why)
            return True
    return False
