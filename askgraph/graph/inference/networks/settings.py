"""States of each edge list its ends, direction, weight, kind of graph and kinds of link."""

from itertools import combinations

from askgraph.english.folding import split_identifier
from askgraph.english.graph_kinds import (
    graph_class,
    graph_kinds,
    has_trait,
    kind_named,
    kind_signed,
)
from askgraph.english.inflection import singular
from askgraph.graph.building.draft import Column, Draft, Link, Table
from askgraph.graph.inference.networks.ends import named_for_link, told_apart
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_KINDS_OF_LINK = 60  # values of the column that says what kind each link is
_SLIGHT = 2  # other columns of a table that does no more than link two rows

Ends = tuple[Link, Link]


@step("types")
def describe_edge_lists(draft: Draft, model: InferredModel) -> None:
    for table in draft.tables:
        if ends := _ends(table, draft, model):
            _state_kind(table, ends, model)
            _state_weight(table, ends, model)
            if not draft.is_sampled(table):
                _state_kinds_of_link(table, ends, draft, model)
                if ends[0].target is ends[1].target:
                    _state_direction(table, ends, draft, model)
        _check(table, model)


def _ends(table: Table, draft: Draft, model: InferredModel) -> Ends | None:
    links = {link.name: link for link in draft.links_from(table)}
    if (given := model.of(table.name).ends) is not None:
        place = ("types", table.name, "ends")
        for name in given:
            if name not in links:
                raise model.unknown(place, f"relation of {table.name} called", name, links)
        if len(set(given)) != len(given) or len(given) not in (0, 2):
            raise model.error(place, "name two relations, where a link starts and where it ends.")
        return (links[given[0]], links[given[1]]) if given else None
    found, why = _likely_ends(table, list(links.values()))
    if found:
        model.state(table, None, "ends", [link.name for link in found], why)
    return found


def _likely_ends(table: Table, links: list[Link]) -> tuple[Ends | None, str]:
    by_column = {x.columns[0]: x for x in links if len(x.columns) == 1 and not x.columns[0].hidden}
    named = {link.name: link for link in by_column.values()}
    if {"subject", "object"} <= named.keys():
        return (named["subject"], named["object"]), "each row links a subject to an object"
    twice = [
        (one, other)
        for one, other in combinations(by_column.values(), 2)
        if one.target is other.target is not table
    ]
    for one, other in twice:
        columns = one.columns[0], other.columns[0]
        listed = table.naming is columns[0] and len(links) == 2  # `services` has service and calls
        if pair := told_apart(*columns) or (named_for_link(*columns) if listed else None):
            why = f"{pair[0].name} and {pair[1].name} both refer to {one.target.name}"
            return (by_column[pair[0]], by_column[pair[1]]), why
    words = {word for column in by_column for word in column.words}
    slight = len(links) == 2 and len(table.columns) <= 2 + _SLIGHT and not table.naming
    if twice and slight and not words & graph_class("ends:rivals"):
        return twice[0], f"it does little but refer twice to {links[0].target.name}"
    return None, ""


def _state_kind(table: Table, ends: Ends, model: InferredModel) -> None:
    """A relation's own name says most, and the router reads that itself."""
    if kind_named(table.name) or ends[0].target is not ends[1].target:
        return
    tail, head = (link.columns[0] for link in ends)
    for column, backward in ((head, False), (tail, True)):
        if (named := kind_named(column.name)) and named[1] == backward:
            model.state(table, None, "graph", named[0], f"its column {column.name}")
            return
    title, nodes = split_identifier(table.name), ends[0].target
    words = [*title, *(word for column in table.columns for word in column.words)]
    if graph_class("ends:links").intersection(map(singular, title)) or kind_signed(words):
        words += split_identifier(nodes.name)
        files = (word for origin in table.origins for word in split_identifier(origin.source))
        if signed := kind_signed(words) or kind_signed(files):
            why = f"the words {', '.join(signed[1])} in its names"
            model.state(table, None, "graph", signed[0], why)


def _others(table: Table, ends: Ends) -> list[Column]:
    held = {*table.key, *(column for link in ends for column in link.columns)}
    return [column for column in table.columns if column not in held and not column.hidden]


def _state_weight(table: Table, ends: Ends, model: InferredModel) -> None:
    numbers = [column for column in _others(table, ends) if column.kind == "number"]
    for sense in ("distance", "weight", "time", "cost", "strength"):
        named = [x for x in numbers if graph_class(f"weighs:{sense}") & {*map(singular, x.words)}]
        if len(named) == 1:
            model.state(table, None, "weight", named[0].name, f"its name tells of a {sense}")
        if named:
            return


def _state_kinds_of_link(table: Table, ends: Ends, draft: Draft, model: InferredModel) -> None:
    given = model.of(table.name).link_kind
    for column in _others(table, ends):
        named = column.name == given if given else column.words[-1:] and _says_kind(column)
        if named and column.kind == "text" and 0 < column.distinct <= _KINDS_OF_LINK:
            values = draft.run(
                f"SELECT min({column.value}) FROM {table.typed} WHERE {column.value} NOTNULL "
                f"GROUP BY {column.compared} ORDER BY 1"
            )
            model.state(table, None, "link_kind", column.name, "its name, and its few values")
            why = f"the values of {column.name}"
            model.state(table, None, "link_kinds", [value for (value,) in values], why)
            return


def _says_kind(column: Column) -> bool:
    return column.words[-1] in graph_class("ends:kind")


def _state_direction(table: Table, ends: Ends, draft: Draft, model: InferredModel) -> None:
    own = model.of(table.name)
    tail, head = (link.columns[0] for link in ends)
    near, far = tail.spelled, head.spelled
    [(links, returned)] = draft.run(
        f"WITH l AS (SELECT DISTINCT {near} AS a, {far} AS b FROM {table.typed} "
        f"WHERE {near} <> {far}) "
        "SELECT count(*), count(r.a) FROM l LEFT JOIN l AS r ON r.a = l.b AND r.b = l.a"
    )
    kind = own.graph or (kind_named(table.name) or ("", False))[0]
    marked = len(set(tail.words) ^ set(head.words)) == 2 and all(
        len(word) == 1 for word in set(tail.words) ^ set(head.words)
    )
    note = f"The links of {table.name} are taken to run both ways."
    if table.undirected:
        model.state(table, None, "directed", False, "the source says so")
    elif has_trait(kind, "mutual") and (returned == links or not kind_named(head.name)):
        model.state(table, None, "directed", False, f"links of the kind {kind} are mutual")
    elif has_trait(kind, "mutual") and not returned and not _is_each_ones_list(table, head):
        model.state(table, None, "directed", False, f"links of the kind {kind} are mutual", note)
    elif not kind and not returned and _is_plain_node_link(table, draft):
        why = "node-link JSON is undirected unless it says otherwise"
        model.state(table, None, "directed", False, why, note)
    elif links and not returned and not has_trait(kind, "upward") and marked and not own.graph:
        model.state(table, None, "directed", False, "its two ends are only numbered", note)
    elif links and not returned and kind == "routes" and (marked or _is_laid(table)):
        why = "no link is listed in both directions, as one-way routes would be"
        model.state(table, None, "directed", False, why, note)
    if own.directed is False and links and returned == links:
        model.state(table, None, "doubled", True, "every link has a row for each direction")


def _is_plain_node_link(table: Table, draft: Draft) -> bool:
    source = table.origins[0].source if table.origins else ""
    if not source.endswith(".json") or not (table.column("source") and table.column("target")):
        return False
    flags = [(x, flag) for x in draft.tables if x.rows == 1 and (flag := x.column("directed"))]
    said = (draft.run(f"SELECT {flag.value}::VARCHAR FROM {x.typed}") for x, flag in flags)
    return [("true",)] not in said and (bool(flags) or table.column("value") is not None)


def _is_each_ones_list(table: Table, head: Column) -> bool:
    """`member_friends` says whom each member names, as `friendships` does not."""
    *owner, noun = map(singular, split_identifier(table.name))
    return bool(owner) and noun in head.words


def _is_laid(table: Table) -> bool:
    """Roads and tracks are listed once and travelled both ways, unlike flights."""
    words = {*split_identifier(table.name), *(x for column in table.columns for x in column.words)}
    return bool(graph_class("two_way").intersection(map(singular, words)))


def _check(table: Table, model: InferredModel) -> None:
    given, place = model.given.of(table.name), ("types", table.name)
    if given.graph and given.graph not in graph_kinds():
        raise model.unknown((*place, "graph"), "kind of graph", given.graph, graph_kinds())
    for setting, name, kind in (
        ("weight", given.weight, "number"),
        ("link_kind", given.link_kind, "text"),
    ):
        known = [x.name for x in table.columns if x.kind == kind and not x.hidden]
        if name and name not in known:
            raise model.unknown((*place, setting), f"{kind} column", name, known)
