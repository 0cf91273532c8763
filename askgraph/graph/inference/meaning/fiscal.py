"""Finds when the fiscal year starts, from a column of fiscal years beside a date."""

from askgraph.english.lists import listed, table
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.model.shape import MONTHS


@step("last")
def find_fiscal_year(draft: Draft, model: InferredModel) -> None:
    found = {}
    for rows in draft.tables:
        shown = [each for each in rows.columns if not each.hidden]
        for year in filter(_is_fiscal_year, shown):
            for day in (each for each in shown if each.kind.startswith("date")):
                fitting = _fitting(rows, year, day, draft)
                if len(fitting) == 1:
                    found[fitting[0]] = f"{year.name!r} goes with {day.name!r} in just that way"
    if len(found) == 1 and model.given.fiscal_year_start is None:
        [((month, named_for), why)] = found.items()
        model.state_overall("fiscal_year_start", MONTHS[month - 1], why)
        if named_for == "start":
            model.state_overall("fiscal_year_named_for", named_for, why)


def _is_fiscal_year(column: Column) -> bool:
    words = set(column.words)
    fiscal = not words.isdisjoint(table("grammar")["fiscal"])
    return (
        fiscal and bool(words & {"year", "fy"}) and words.isdisjoint(listed("measures", "no year"))
    )


def _fitting(rows: Table, year: Column, day: Column, draft: Draft) -> list[tuple[int, str]]:
    """Each first month, and way of naming the year, that every row agrees with."""
    number = f"try_cast(regexp_extract({year.value}::VARCHAR, '\\d{{4}}') AS INT)"
    seen = draft.run(
        f"SELECT DISTINCT month({day.value}), {number} - year({day.value}) FROM {rows.typed} "
        f"WHERE {day.value} NOTNULL AND {number} NOTNULL"
    )
    ways = [(1, "end"), *((first, x) for first in range(2, 13) for x in ("end", "start"))]
    return [
        (first, named)
        for first, named in (ways if seen else ())
        if all(ahead == (1 < first <= month) - (named == "start") for month, ahead in seen)
    ]
