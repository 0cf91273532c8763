"""Labels that have an order, on a server: an enum's, or those that the model lists."""

from dataclasses import replace

from askgraph.graph.building.draft import Column, Table, distinct_name
from askgraph.graph.live.survey import LiveDraft
from askgraph.graph.model.inferred import InferredModel


def add_orders(draft: LiveDraft, model: InferredModel) -> None:
    for table in draft.tables:
        for column in [x for x in table.columns if x.kind == "text" and not x.hidden]:
            if labels := list(draft.stored[column].labels):
                model.state(table, column, "order", labels, "the server declares it")
            if model.attribute(table.name, column.name).order and not draft.stored[column].parts:
                _add_place(table, column, draft, model)


def _add_place(table: Table, column: Column, draft: LiveDraft, model: InferredModel) -> None:
    """A column of each label's place in the order, which the server works out."""
    given = model.attribute(table.name, column.name)
    name = given.order_by or f"{column.name} position"
    place = draft.new_column(distinct_name(name, (each.name for each in table.columns)))
    place.kind, place.width, place.made_from = "number", 9, column
    place.filled, place.distinct = column.filled, column.distinct
    draft.run(f"ALTER TABLE {table.typed} ADD {place.value} DECIMAL(9, 0)")
    draft.run(
        f"UPDATE {table.typed} SET {place.value} = list_position(?, lower({column.value}))",
        [label.lower() for label in given.order],
    )
    draft.stored[place] = replace(
        draft.stored[column],
        storage="integer",
        kind="number",
        nullable=True,
        width=9,
        scale=0,
        labels=tuple(given.order),
    )
    table.columns.append(place)
    why = f"it is the place of {column.name} in its order"
    model.state(table, place, "prominence", "none", why)
    model.state(table, column, "order_by", place.name, why)
