"""Types made from the distinct rows of other tables' columns."""

from askgraph.graph.building.draft import Column, Draft, Part, Table
from askgraph.graph.inference.conversion import convert
from askgraph.graph.model.shape import Model, PartModel, Place, remedy


def make_types(draft: Draft, model: Model) -> None:
    """A made type replaces a table of its name. Recipes always read the source's own tables."""
    of_triples = set(draft.recipes)
    for name, given in model.types.items():
        for index, part in enumerate(given.parts):
            place = ("types", name, "from", index)
            if isinstance(part, str) and name in of_triples:
                continue  # an end of triples, which their reader has placed
            parts = draft.recipes.setdefault(name, [])
            parts.append(_part(part, place, draft, model))
            if parts[-1].columns.keys() != parts[0].columns.keys():
                wanted = ", ".join(parts[0].columns)
                problem = f"every entry must give the same columns ({wanted}). "
                raise model.error(place, problem + "Rename them with {new: old}.")
    made = [make_table(name, parts, draft) for name, parts in draft.recipes.items()]
    draft.tables = made + [table for table in draft.tables if table.name not in draft.recipes]
    convert(made, draft, model)


def _part(given: PartModel | str, place: Place, draft: Draft, model: Model) -> Part:
    if isinstance(given, str):
        owner, dot, name = given.rpartition(".")
        given = PartModel(table=owner, columns={"name": name}) if dot else PartModel(table=name)
    table = next((each for each in draft.tables if each.name == given.table), None)
    if table is None:
        raise model.unknown(place, "table", given.table, (each.name for each in draft.tables))
    # Unless they are named, what the table hides is not taken into another type.
    hidden = model.of(table.name).hide
    hidden = hidden if isinstance(hidden, list) and place[1] != table.name else []
    own = (x for x in table.columns if (x.made_from or x).name not in hidden)
    names = given.columns or [column.name for column in own]
    renamed = names if isinstance(names, dict) else dict(zip(names, names, strict=True))
    found = columns_named(table, list(renamed.values()), (*place, "columns"), model)
    return Part(table, dict(zip(renamed, found, strict=True)))


def make_table(name: str, parts: list[Part], draft: Draft) -> Table:
    origins = [part.table.origins[0]._replace(by_key=False) for part in parts]
    table = draft.new_table(name, parts[0].columns, *origins)
    selects = [[f"{index} AS origin", "place"] for index in range(len(parts))]
    shown, compared = [], []
    for column in table.columns:
        sources = [part.columns[column.name] for part in parts]
        alike = len({source.kind for source in sources}) == 1
        column.declared, column.fixed = sources[0].kind if alike else "text", True
        column.unit = sources[0].unit if len({source.unit for source in sources}) == 1 else None
        number = column.number
        for select, source in zip(selects, sources, strict=True):
            text = source.value if source.kind == "text" else source.spelled
            select.append(f"{text} AS c{number}, {source.spelled} AS k{number}")
        shown.append(f"c{number}")
        compared.append(f"k{number}")
    union = " UNION ALL ".join(
        f"SELECT {', '.join(select)} FROM {part.table.typed}"
        for select, part in zip(selects, parts, strict=True)
    )
    draft.run(
        f"CREATE TABLE {table.raw} AS SELECT origin, place, {', '.join(shown)} FROM ({union}) "
        f"WHERE coalesce({', '.join(compared)}) IS NOT NULL "
        f"QUALIFY row_number() OVER (PARTITION BY {', '.join(compared)} ORDER BY origin, place) = 1"
    )
    return table


def columns_named(table: Table, names: list[str], place: Place, model: Model) -> tuple[Column, ...]:
    known = {column.name: column for column in table.columns}
    for name in names:
        if name not in known:
            raise model.error(place, f"{table.name} has no column {name!r}. {remedy(name, known)}")
    return tuple(known[name] for name in names)
