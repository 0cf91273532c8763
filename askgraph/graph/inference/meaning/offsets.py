"""Ties a timestamp to the column that was made for its offsets from UTC."""

from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.conversion import OFFSET
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_WHY = "the timestamps are written with different offsets"


@step("columns")
def tell_offsets(draft: Draft, model: InferredModel) -> None:
    for rows in draft.tables:
        for column in rows.columns:
            moments = column.made_from
            if moments and moments.kind == "datetime" and OFFSET in column.name:
                model.state(rows, column, "identifier", True, _WHY)
                if not column.hidden:
                    model.state(rows, moments, "offset", column.name, _WHY)
