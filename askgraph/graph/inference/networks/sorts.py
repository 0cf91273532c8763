"""Where nodes have no type, their relations tell their sort: what has a CEO is a company."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from askgraph.english.graph_kinds import graph_class, kind_named, sort_nouns, sorts_at
from askgraph.english.lists import table as word_list
from askgraph.graph.building.draft import Draft, Link, Table
from askgraph.graph.inference.steps import step
from askgraph.graph.model.inferred import InferredModel

_PURE = 0.9  # of the nodes at some end, that no other relation rules out


class End(NamedTuple):
    relation: str
    test: str  # the expression for a node that stands there
    sorts: frozenset[str]
    names: frozenset[str]


@step("definitions")
def define_sorts(draft: Draft, model: InferredModel) -> None:
    ends: dict[Table, list[End]] = defaultdict(list)
    for table in draft.tables:
        named = model.of(table.name).ends or []
        links = {link.name: link for link in draft.links_from(table)}
        for name, is_head in zip(named, (False, True), strict=False):
            if _is_untyped(links[name].target, draft, model) and not draft.is_sampled(table):
                ends[links[name].target] += _ends(links[name], is_head, draft, model)
    for nodes, own in ends.items():
        for sort in sort_nouns():
            _define(nodes, sort, own, model)


def _is_untyped(nodes: Table, draft: Draft, model: InferredModel) -> bool:
    given = model.given.of(nodes.name)
    vague = nodes.name in draft.recipes or nodes.name in graph_class("ends:nodes")
    return vague and nodes.naming is not None and not (given.parts or given.label)


def _ends(link: Link, is_head: bool, draft: Draft, model: InferredModel) -> Iterator[End]:
    table, own = link.source, model.of(link.source.name)
    path, column = _quoted(f"{table.name} by {link.name}"), table.column(own.link_kind or "")
    end = link.columns[0].value
    for relation in own.link_kinds if column else [table.name]:
        kind, backward = kind_named(relation) or ("", False)
        if kind and (sorts := sorts_at(kind, "tails" if is_head == backward else "heads")):
            test = (
                f"{path}.{_quoted(column.name)} = {_text(relation)}"
                if column
                else f"exists({path})"
            )
            rows = draft.run(
                f"SELECT DISTINCT {end}::VARCHAR FROM {table.typed} "
                f"WHERE {column.value if column else '$1'} = $1 AND {end} NOTNULL",
                relation,
            )
            yield End(relation, test, sorts, frozenset(name for (name,) in rows))


def _define(nodes: Table, sort: str, ends: list[End], model: InferredModel) -> None:
    """A node is of the sort if one of its relations admits that, and none rules it out."""
    assert nodes.naming is not None
    admitting = [x for x in ends if sort in x.sorts]
    admitted = frozenset[str]().union(*(x.names for x in admitting))
    barring = [x for x in ends if sort not in x.sorts and x.names & admitted]
    members = admitted.difference(*(x.names for x in barring))
    # What is left over when most things that were written prove to be books need not be songs.
    if not any(len(x.names & members) >= _PURE * len(x.names) for x in admitting):
        return
    tests = [" or ".join(x.test for x in admitting), *(f"not {x.test}" for x in barring)]
    # A birthplace may be a city or a country, which only its name can tell.
    countries = frozenset(filter(_is_country, members))
    listed = f"{_quoted(nodes.naming.name)} in ({', '.join(map(_text, sorted(countries)))})"
    if sort == "country":
        sure = [x for x in admitting if "city" not in x.sorts]
        members = countries.union(*(x.names for x in sure))
        unsure = countries.difference(*(x.names for x in sure))
        tests = [" or ".join([*(x.test for x in sure), *([listed] if unsure else [])])]
    elif sort == "venue":
        sure = [x for x in admitting if "city" not in x.sorts]
        members, tests = members if sure else frozenset(), [" or ".join(x.test for x in sure)]
    elif sort == "city" and countries:
        members, tests = members - countries, [*tests, f"not {listed}"]
    if members:
        relations = ", ".join(dict.fromkeys(x.relation for x in admitting))
        note = f"The data does not say what is a {sort}. That was told from {relations}."
        expression = " and ".join(f"({x})" if tests[1:] and " or " in x else x for x in tests)
        model.define(nodes, "conditions", sort, expression, f"its place in {relations}", note)


def _is_country(name: str) -> bool:
    return name.replace("_", " ").lower() in _countries()


@cache
def _countries() -> frozenset[str]:
    """Their own names, and the other names of over one word: not "French" or "FR"."""
    entries = [x for x in word_list("aliases").items() if x[0].startswith("country: ")]
    short = word_list("aliases")["short"]
    others = (name for _, names in entries for name in names if " " in name or name in short)
    return frozenset((*(heading.removeprefix("country: ") for heading, _ in entries), *others))


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
