"""Notes on periods that the data covers only in part, or not at all."""

from collections.abc import Iterator
from datetime import date, timedelta

from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Filter, Get, Group, Key, Plan
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.algebra.values import MONTHS_IN, cell, listed, period_of, span_of, spell
from askgraph.reasoning.checks.facts import Facts
from askgraph.reasoning.engine import Inquiry, count
from askgraph.reasoning.outcome import Note
from askgraph.reasoning.scopes import Site, conjuncts

Span = tuple[date, date]  # both ends included; `date.min` and `date.max` stand for open ends


def period_notes(site: Site, facts: Facts) -> Inquiry[list[Note]]:
    plan, notes = site.plan, []
    if isinstance(plan, Filter):
        element = shape(plan.of, facts.schema, site.this)
        for value, span in _spans(plan.where):
            if (coverage := _coverage(value, element, facts)) and (note := _note(span, *coverage)):
                notes.append(note)
    if isinstance(plan, Group):
        for index, key in enumerate(plan.keys):
            notes += yield from _ragged_ends(plan, index, key, facts)
    return notes


def _ragged_ends(groups: Group, index: int, key: Plan, facts: Facts) -> Inquiry[list[Note]]:
    """A note where the first or the last of the periods grouped by is cut short by the data."""
    if not isinstance(key, Apply) or key.operator not in (*MONTHS_IN, "week"):
        return []
    coverage = _coverage(key.operands[0], shape(groups.of, facts.schema), facts)
    if coverage is None:
        return []
    told, (first, last) = coverage
    partial = []
    for period in dict.fromkeys(period_of(key.operator, day) for day in (first, last)):
        span = span_of(key.operator, period)
        shown = Filter(groups, Apply("=", (Key(THIS, index), Const((period,)))))
        if span and (span[0] < first or span[1] > last) and (yield from count(shown)):
            partial.append(spell(cell(period)))
    if not partial:
        return []
    which = f"{'the week of ' if key.operator == 'week' else ''}{listed(partial, 2)}"
    return [Note("partial_period", f"{told}, which covers only part of {which}.")]


def _coverage(value: Plan, element: Shape, facts: Facts) -> tuple[str, Span] | None:
    """The days that a date attribute runs over, in words and as a span."""
    found = shape(value, facts.schema, element)
    if not (isinstance(value, Get) and found.dated and found.type and found.attribute):
        return None
    extent = facts.extent(found.type, found.attribute.name)
    if extent is None:
        return None
    subject = f"The {found.attribute.label} of {facts.schema.by_name[found.type].plural}"
    return f"{subject} runs from {extent[0]} to {extent[1]}", extent


def _note(span: Span, told: str, extent: Span) -> Note | None:
    (start, end), (first, last) = span, extent
    if start > end:
        return None
    asked = f"{start} to {end}" if start != end else str(start)
    if start == date.min or end == date.max:
        asked = f"the time up to {end}" if start == date.min else f"the time from {start}"
    if end < first or start > last:
        return Note("uncovered_period", f"{told}, which covers none of {asked}.")
    if date.min < start < first or last < end < date.max:
        return Note("partial_period", f"{told}, which covers only part of {asked}.")
    return None


def _spans(condition: Plan) -> Iterator[tuple[Plan, Span]]:
    """Each date that a condition confines, with the days it allows."""
    bounds: dict[Plan, Span] = {}
    for part in conjuncts(condition):
        if isinstance(part, Apply) and part.operator == "or":
            yield from (each for operand in part.operands for each in _spans(operand))
        elif found := _confined(part):
            value, spans = found
            if len(spans) == 1:
                start, end = bounds.get(value, spans[0])
                bounds[value] = max(start, spans[0][0]), min(end, spans[0][1])
            else:
                yield from ((value, span) for span in spans)
    yield from bounds.items()


def _confined(test: Plan) -> tuple[Plan, list[Span]] | None:
    if not isinstance(test, Apply) or len(test.operands) < 2:
        return None
    value, period = test.operands[0], "day"
    if isinstance(value, Apply) and value.operator in (*MONTHS_IN, "week", "day"):
        period = value.operator
        value = value.operands[0]
    limits = [each.values if isinstance(each, Const) else () for each in test.operands[1:]]
    spans = [span for each in limits for limit in each if (span := span_of(period, limit))]
    if not spans or not all(limits) or len(spans) != sum(map(len, limits)):
        return None
    (start, end), day = spans[0], timedelta(1)
    match test.operator:
        case "=":
            return value, spans
        case "between":
            return value, [(start, spans[-1][1])]
        case ">=" | ">" if end < date.max:
            return value, [(start if test.operator == ">=" else end + day, date.max)]
        case "<=" | "<" if start > date.min:
            return value, [(date.min, end if test.operator == "<=" else start - day)]
    return None
