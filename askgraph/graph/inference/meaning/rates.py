"""Finds the parts of a stored rate, so that it can be pooled: one column over another."""

from decimal import Decimal
from itertools import permutations

from askgraph.english.lists import listed
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel, quoted

_SCALES = (1, 100, 1000, 10_000, 100_000, 1_000_000)
_SAMPLE = 200  # rows
_FEWEST = 4  # different values of the rate that must agree with its parts
_MOST_COLUMNS = 60

Row = dict[Column, Decimal | None]


@step("last")
def find_parts_of_rates(draft: Draft, model: InferredModel) -> None:
    for rows in draft.tables:
        numbers = [
            each
            for each in rows.columns
            if each.kind == "number" and not (each.hidden or is_code(each) or "." in each.name)
        ][:_MOST_COLUMNS]
        rates = [each for each in numbers if _is_named_as_rate(each)]
        if not rates or len(numbers) < 3:
            continue
        cells = ", ".join(each.value for each in numbers)
        found = draft.run(
            f"SELECT {cells} FROM {rows.typed} ORDER BY hash({cells}) LIMIT {_SAMPLE}"
        )
        sample = [dict(zip(numbers, row, strict=True)) for row in found]
        for rate in rates:
            parts = [each for each in numbers if each not in rates]
            fitting = [
                (above, below, scale)
                for above, below in permutations(parts, 2)
                for scale in _SCALES
                if _is_quotient(sample, rate, above, below, scale)
            ]
            if len(fitting) == 1:
                _state(rows, rate, *fitting[0], model)


def _is_named_as_rate(column: Column) -> bool:
    return column.unit == "%" or not listed("measures", "rate").isdisjoint(column.words)


def _is_quotient(sample: list[Row], rate: Column, above: Column, below: Column, scale: int) -> bool:
    """Whether every rate is the quotient, to within its last digit."""
    seen = set()
    for row in sample:
        given, part, whole = row[rate], row[above], row[below]
        if given is None or part is None or not whole:
            continue
        slack = max(10.0**-rate.scale, abs(float(given)) * 1e-6)
        if abs(float(given) - scale * float(part) / float(whole)) > slack:
            return False
        seen.add(given)
    return len(seen) >= _FEWEST


def _state(
    rows: Table, rate: Column, above: Column, below: Column, scale: int, model: InferredModel
) -> None:
    totals = f"sum({quoted(above)})", f"sum({quoted(below)})"
    formulas = {1: "{} / {}", 100: "percent({}, {})"}
    formula = formulas.get(scale, f"{scale} * {{}} / {{}}").format(*totals)
    times = f", times {scale:,}" * (scale > 1)
    why = f"each {rate.name!r} is {above.name!r} over {below.name!r}{times}"
    label = " ".join(("overall", *rate.words))
    if model.attribute(rows.name, rate.name).pooled is None and model.define(
        rows, "measures", label, formula, why
    ):
        model.state(rows, rate, "pooled", label, why)
