"""Finds the two ends of an edge list, and gives them nodes where the source names no relation."""

from collections.abc import Iterator
from itertools import combinations

from askgraph.english.folding import split_identifier
from askgraph.english.graph_kinds import graph_class, kind_named, kind_signed
from askgraph.english.inflection import singular
from askgraph.graph.building.draft import Column, Draft, Link, Part, Table, distinct_name
from askgraph.graph.inference.conversion import convert
from askgraph.graph.inference.made import make_table
from askgraph.graph.inference.overlap import overlaps
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_FOUND = 0.95  # of an end's values, in the column of nodes that it refers to
_NARROW = 6  # columns of a table that is an edge list and no more
_SHARED = 0.2  # of the smaller end's values, at the other end too
_MARKS = ({"1", "2"}, {"a", "b"}, {"0", "1"}, {"x", "y"}, {"i", "j"}, {"left", "right"})

Pair = tuple[Column, Column]


def told_apart(one: Column, other: Column) -> Pair | None:
    """The columns as tail and head, if their names say that they are the two ends of a link."""
    mine, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if (mine | theirs) & graph_class("ends:rivals"):
        return None
    if len(mine) == len(theirs) == 1 and mine | theirs in _MARKS:
        return one, other
    tails, heads = graph_class("ends:tail"), graph_class("ends:head")
    for first, second, pair in ((mine, theirs, (one, other)), (theirs, mine, (other, one))):
        if first & tails and second & heads:
            return pair
    return None


def named_for_link(one: Column, other: Column) -> Pair | None:
    """`package` and `depends_on`: the second column is named after the relation."""
    return (one, other) if kind_named(other.name) and not kind_named(one.name) else None


def _pairs(table: Table, linked: set[Column]) -> Iterator[Pair]:
    usable = [x for x in table.columns if not x.hidden and x.filled and not x.scale]
    usable = [x for x in usable if x.kind in ("text", "number")]
    for one, other in combinations(usable[:12], 2):
        if one.kind == other.kind and (pair := told_apart(one, other)):
            yield pair
    if len(usable) > 1 and len(table.columns) <= 3 and usable[0].kind == usable[1].kind:
        title = split_identifier(table.name)
        called = graph_class("ends:links").intersection(map(singular, title))
        one, other = usable[:2]
        # A table of payments or messages opens with its own key, which is no end of anything.
        named = kind_named(table.name) and not {one, other} & set(table.key)
        textual = one.kind == "text" or is_code(other)
        numbered = one in table.key and split_identifier(one.name) == ("id",) and other in linked
        if not numbered and (called or (textual and (named or named_for_link(one, other)))):
            yield one, other


@step("structure")
def find_edge_lists(draft: Draft, model: InferredModel) -> None:
    for table in list(draft.tables):
        linked = {column for link in draft.links_from(table) for column in link.columns}
        if model.given.of(table.name).ends == [] or table.name in draft.recipes:
            continue
        if _is_linked_twice(table, draft):
            continue
        for pair in _pairs(table, linked):
            if linked.issuperset(pair):
                break
            nodes = _listed_nodes(table, pair, draft) or _placed_nodes(table, pair, draft)
            if nodes is None and linked.isdisjoint(pair):
                nodes = _made_nodes(table, pair, draft, model)
            if nodes is not None:
                for column in (each for each in pair if each not in linked):
                    _refer(table, column, *nodes, draft, model)
                break


def _is_linked_twice(table: Table, draft: Draft) -> bool:
    """Whether its ends have relations already, as by their ids where it has their names too."""
    return any(
        one.target is other.target and told_apart(one.columns[0], other.columns[0])
        for one, other in combinations(draft.links_from(table), 2)
    )


def _listed_nodes(table: Table, pair: Pair, draft: Draft) -> tuple[Table, Column] | None:
    """The one column of another table that holds the values of both ends."""
    known = {(x.target, x.target_columns[0]) for x in draft.links if x.columns[0] in pair}
    options = list(known) or [
        (other, column)
        for other in draft.tables
        if other is not table
        for column in dict.fromkeys((*other.key[:1], other.naming, other.columns[0]))
        if column and column.unique and not column.hidden and column.kind in ("text", "number")
    ]
    links = [Link("", table, (end,), other, (far,), "") for other, far in options for end in pair]
    shares = overlaps(links, draft) if links else []
    fits = [x for at, x in enumerate(options) if min(shares[2 * at : 2 * at + 2]) >= _FOUND]
    called = [x for x in fits if graph_class("ends:nodes") & {*map(singular, _title(x[0]))}]
    fits = called or fits
    return fits[0] if len(fits) == 1 else None


def _placed_nodes(table: Table, pair: Pair, draft: Draft) -> tuple[Table, Column] | None:
    """In node-link JSON, an end that is no node's id is its position in the list, from 0."""
    sources = {origin.source for origin in table.origins}
    lists = [x for x in draft.tables if _title(x)[-1:] == ("nodes",) and x.origins]
    lists = [x for x in lists if {origin.source for origin in x.origins} == sources]
    if len(lists) != 1 or pair[0].kind != "number" or not min(sources).endswith(".json"):
        return None
    nodes, ends = lists[0], ", ".join(column.value for column in pair)
    [(low, high)] = draft.run(
        f"SELECT min(least({ends})), max(greatest({ends})) FROM {table.typed}"
    )
    if low < 0 or high >= nodes.rows:
        return None
    column = draft.new_column(distinct_name("position", (x.name for x in nodes.columns)))
    column.kind, column.unique, column.width = "number", True, len(str(nodes.rows))
    column.filled = column.distinct = nodes.rows
    draft.run(
        f"CREATE OR REPLACE TABLE {nodes.typed} AS SELECT *, (row_number() OVER (ORDER BY origin, "
        f"place) - 1)::DECIMAL({column.width}, 0) AS {column.value} FROM {nodes.typed}"
    )
    nodes.columns.append(column)
    return nodes, column


def _title(table: Table) -> tuple[str, ...]:
    return split_identifier(table.name)


def _made_nodes(
    table: Table, pair: Pair, draft: Draft, model: InferredModel
) -> tuple[Table, Column] | None:
    """An edge list alone: its nodes are the names at either end."""
    tail, head = pair
    words = [*_title(table), *(word for column in table.columns for word in column.words)]
    titled = graph_class("ends:links").intersection(map(singular, _title(table)))
    called = titled or {*tail.words, *head.words} >= {"source", "target"}
    signed = kind_named(table.name) or kind_signed(words)
    plain = len(table.columns) <= _NARROW and (tail.kind == "text" or signed)
    if not (called or plain) or any(link.target is table for link in draft.links):
        return None
    [(shared,)] = draft.run(
        f"SELECT count(*) FROM (SELECT {tail.compared} FROM {table.typed} "
        f"INTERSECT SELECT {head.compared} FROM {table.typed})"
    )
    if not shared or (not called and shared < _SHARED * min(tail.distinct, head.distinct)):
        return None
    common = [x for x in tail.words if x in head.words and x not in ("id", "name", "code")]
    own = [x for x in tail.words if x not in ("id", "name")] if named_for_link(*pair) else []
    noun = "_".join(common or (own if not told_apart(*pair) else ())) or "node"
    label = "name" if tail.kind == "text" else "id"
    name = distinct_name(noun, (each.name for each in draft.tables))
    nodes = make_table(name, [Part(table, {label: column}) for column in pair], draft)
    convert([nodes], draft, model)
    nodes.key, nodes.key_basis = (nodes.columns[0],), f"the values at the ends of {table.name}"
    nodes.naming = nodes.columns[0] if tail.kind == "text" else None
    draft.tables.append(nodes)
    draft.recipes[name] = [Part(table, {label: column}) for column in pair]
    return nodes, nodes.columns[0]


def _refer(
    table: Table, column: Column, nodes: Table, key: Column, draft: Draft, model: InferredModel
) -> None:
    """The relation has a name of its own, so that the column keeps its label."""
    taken = [link.name for link in draft.links_from(table)]
    name = distinct_name("_".join((*column.words, "end")), taken)
    if model.of(table.name).relations.get(name) is not False:
        basis = f"it is one end of an edge list, and its values are those of {nodes.name}"
        draft.links.append(Link(name, table, (column,), nodes, (key,), basis))
