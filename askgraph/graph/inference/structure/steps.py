"""The order in which structure is looked for. Each pass also sees the types of those before it."""

from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.structure import (
    amounts,
    labels,
    left_out,
    lists,
    periods,
    showing,
    sides,
    stacks,
    things,
)
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.model.inferred import InferredModel


def _sheets(draft: Draft, model: InferredModel) -> list[Sheet]:
    """A merged type's rows are cited through its records, so nothing is derived from them."""
    tables = (x for x in draft.tables if x.rows and model.of(x.name).prominence != "none")
    return [Sheet(draft, model, table) for table in tables if not table.sources]


@step("structure")
def reshape(draft: Draft, model: InferredModel) -> None:
    stacks.find_stacks(draft, model)
    for sheet in _sheets(draft, model):
        periods.find_moments(sheet)
        periods.find_days(sheet)
        periods.find_months(sheet)
        lists.find_lists(sheet)
        amounts.find_spending(sheet)
        sides.find_sides(sheet)
        things.find_things(sheet)
        periods.find_periods(sheet)
    for sheet in _sheets(draft, model):
        labels.find_orders(sheet)
        showing.find_shown_by(sheet)


@step("columns")
def read_rows_and_amounts(draft: Draft, model: InferredModel) -> None:
    """These derive nothing, and so serve a live source too."""
    for sheet in _sheets(draft, model):
        left_out.find_left_out(sheet)
        amounts.find_scales(sheet)
        amounts.find_indicators(sheet)
        showing.find_gaps(sheet)


@step("last")
def value_documents(draft: Draft, model: InferredModel) -> None:
    things.define_values(draft, model)
