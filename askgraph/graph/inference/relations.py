"""Gathers the relations: those the source declares, those inferred, and the model's corrections."""

from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Draft, ForeignKey, Link, Table, distinct_name
from askgraph.graph.inference.guesses import guess_links
from askgraph.graph.inference.kinship import add_kindred_links
from askgraph.graph.inference.made import columns_named
from askgraph.graph.inference.overlap import is_tree, overlaps
from askgraph.graph.inference.roles import is_named_for, is_short_for, parts_of, type_words
from askgraph.graph.model.shape import Model, RelationModel


def find_relations(draft: Draft, model: Model) -> None:
    declared = (_declared(t, key, draft) for t in draft.tables for key in t.foreign_keys)
    for link in filter(None, declared):
        if not any(_is_same(link, other) for other in draft.links):
            draft.links.append(link)
    _drop_empty(draft)
    _mend_slips(draft)
    draft.links += guess_links(draft)
    add_kindred_links(draft, model)
    for table in draft.tables:
        links = sorted(draft.links_from(table), key=lambda it: table.columns.index(it.columns[0]))
        _name(links)
        draft.links = [link for link in draft.links if link.source is not table] + links
    for table in draft.tables:
        correct_relations(table, draft, model)


def _is_same(one: Link, other: Link) -> bool:
    return one.columns == other.columns and one.target is other.target


def _declared(table: Table, key: ForeignKey, draft: Draft) -> Link | None:
    target = draft.table(key.target)
    columns = tuple(filter(None, map(table.column, key.columns)))
    title = f"The declared relation from {table.name}.{', '.join(key.columns)} to {key.target}"
    if target is None or len(columns) != len(key.columns):
        draft.notes.append(f"{title} was skipped: its table or column is missing or hidden.")
        return None
    named = tuple(filter(None, map(target.column, key.target_columns)))
    alike = tuple(filter(None, map(target.column, key.columns)))
    far = next((each for each in (named, target.key, alike) if len(each) == len(columns)), None)
    if far is None or far == columns:
        draft.notes.append(f"{title} was skipped: it names no column to match.")
        return None
    link = Link(
        key.name or "", table, columns, target, far, key.basis, key.words, key.inverse_words
    )
    if not draft.is_unique(target, far) and _reaches_several(link, draft):
        draft.notes.append(f"{title} was skipped: a value matches several rows.")
        return None
    return link


def _reaches_several(link: Link, draft: Draft) -> bool:
    if draft.is_sampled(link.source) or draft.is_sampled(link.target):
        return True
    names = ", ".join(column.compared for column in link.target_columns)
    return bool(
        draft.run(
            f"SELECT 1 FROM {link.source.typed} AS s JOIN (SELECT {names} FROM {link.target.typed} "
            f"GROUP BY ALL HAVING count(*) > 1) AS t ON {link.condition('s', 't')} LIMIT 1"
        )
    )


def _drop_empty(draft: Draft) -> None:
    """A declared relation that no value bears out names the wrong column; inference may mend it."""
    links = [it for it in draft.links if it.columns[0].filled and it.target.rows and not it.name]
    for link, share in zip(links, overlaps(links, draft), strict=True):
        if not share:
            draft.links.remove(link)
            draft.notes.append(
                f"The declared relation from {link.source.name}.{link.columns[0].name} to "
                f"{link.target.name}.{link.target_columns[0].name} was skipped: no value matches."
            )


def _mend_slips(draft: Draft) -> None:
    """`ships.port_id`, declared to lead to ships, leads to the ports whose key has that name."""
    for link in [it for it in draft.links if it.source is it.target and not it.name]:
        column, (stem, mark) = link.columns[0], parts_of(link.columns[0])
        role = any(cues(heading).intersection(stem) for heading in ("senior", "parent"))
        meant = [
            Link("", link.source, link.columns, table, table.key, "its name, and all its values")
            for table in draft.tables
            if table is not link.source and is_named_for(stem, table)
            if [key.words for key in table.key] == [each.words for each in link.columns]
        ]
        if mark and not role and overlaps(meant, draft) == [1] and not is_tree(link, draft):
            draft.links[draft.links.index(link)] = meant[0]
            draft.notes.append(
                f"The declared relation from {link.source.name}.{column.name} to its own table "
                f"runs in a circle, and is taken to mean {meant[0].target.name}, whose key has "
                "that name and all its values. To keep it, give `to:` in the model."
            )


def _name(links: list[Link]) -> None:
    wanted = [link.name or _role(link) for link in links]
    taken: list[str] = []
    for link, name in zip(links, wanted, strict=True):
        if wanted.count(name) > 1:
            name = "_".join(link.columns[0].words) or name
        link.name = distinct_name(name, taken)
        taken.append(link.name)


def _role(link: Link) -> str:
    """`origin_port_id` is the origin port. `cust_id` and `ship_via` only say what the target is."""
    column, target = link.columns[0], "_".join(type_words(link.target.name)) or "target"
    stem, _ = parts_of(column)
    if len(stem) > 1 and stem[-1] == "name":
        stem = stem[:-1]
    plain = not stem or stem == ("name",) or is_named_for(stem, link.target)
    if len(column.words) > 1 and column.words[-1].isdigit():
        return f"{target if plain else '_'.join(stem)}_{column.words[-1]}"
    same = column.words == link.target_columns[0].words
    if plain or len(link.columns) > 1 or (link.source is not link.target and same):
        return target
    if len(stem) == 1 and stem[0] not in type_words(link.target.name):
        return target if is_short_for(stem, link.target) else stem[0]
    if len(stem) == 2 and stem[1] == "via" and target.startswith(stem[0]):
        return target
    return "_".join(stem) if stem[-1] not in cues("key") else target


def correct_relations(table: Table, draft: Draft, model: Model) -> None:
    inferred = {link.name: link for link in draft.links_from(table)}
    for name, given in model.of(table.name).relations.items():
        known = inferred.get(name)
        if known is None and given is False and any(c.hidden for c in table.columns):
            continue  # hiding its column has already removed it
        if known is None and (given is False or not given.to):
            place = ("types", table.name, "relations", name)
            error = model.unknown(place, f"relation of {table.name} called", name, inferred)
            raise type(error)(f"{error} To add one, give `to:` and `columns:`.")
        if given is False:
            draft.links = [link for link in draft.links if link is not known]
        elif given.to or given.columns or given.target_columns:
            link = _taught(table, name, given, known, draft, model)
            renamed = [
                each
                for each in inferred.values()
                if each.columns == link.columns and each.name not in model.of(table.name).relations
            ]
            draft.links = [it for it in draft.links if it is not known and it not in renamed]
            draft.links.append(link)


def _taught(
    table: Table, name: str, given: RelationModel, known: Link | None, draft: Draft, model: Model
) -> Link:
    place = ("types", table.name, "relations", name)
    if "." in name:
        raise model.error(place, "the name of a relation cannot hold a dot. Rename it.")
    targets = {each.name: each for each in draft.tables}
    target = targets.get(given.to) if given.to else known and known.target
    if not target:
        raise model.unknown((*place, "to"), "type", given.to or "", targets)
    columns: tuple[Column, ...] = columns_named(table, given.columns, (*place, "columns"), model)
    guessed = table.column(name) or table.column(f"{name}_id")
    columns = columns or (known.columns if known else (guessed,) if guessed else ())
    if not columns:
        raise model.error(place, f"say which columns refer to {target.name}, with `columns:`.")
    far = columns_named(target, given.target_columns, (*place, "target_columns"), model)
    if not far and known and known.target is target and known.columns == columns:
        far = known.target_columns
    far = far or target.key
    if len(far) != len(columns):
        problem = f"{len(columns)} of its columns must match as many of {target.name}."
        raise model.error(place, f"{problem} Name those with `target_columns:`.")
    link = Link(name, table, columns, target, far, "the model")
    if not draft.is_unique(target, far) and _reaches_several(link, draft):
        raise model.error(
            place,
            f"a row of {table.name} matches several of {target.name}. Match on more columns, "
            "or make a type of the distinct rows with `from:`.",
        )
    if columns[0].filled and target.rows and not overlaps([link], draft)[0]:
        problem = f"no value of {columns[0].name} is in {target.name}.{far[0].name}."
        raise model.error(place, f"{problem} Name the matching columns with `target_columns:`.")
    return link
