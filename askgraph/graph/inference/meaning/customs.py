"""Gives a column the unit that its field always keeps it in: a flight's delay is in minutes."""

from askgraph.english.lists import table
from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_LEAST = 0.02  # of the limit: values that all stay below it suggest a longer unit


@step("columns")
def tell_usual_units(draft: Draft, model: InferredModel) -> None:
    usual = {
        name.replace(" ", ""): heading.removeprefix("usual:").split()
        for heading, names in table("measures").items()
        if heading.startswith("usual:")
        for name in names
    }
    for rows in draft.tables:
        for column in rows.columns:
            unit, most = usual.get("".join(column.words), ("", "0"))
            if unit and column.kind == "number" and not (column.unit or column.unit_from):
                [(high,)] = draft.run(f"SELECT max({column.value}) FROM {rows.typed}")
                if high is not None and _LEAST * int(most) <= high <= int(most):
                    note = f"The data gives {column.name} no unit, and {unit} are the usual one."
                    model.state(rows, column, "unit", unit, "that is the usual unit for it", note)
