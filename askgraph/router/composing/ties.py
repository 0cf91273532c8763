"""What ties say of a head: that it is tied to some things, to how many, or to the most."""

from askgraph.english.graph_kinds import graph_class, has_trait
from askgraph.english.inflection import singular
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Aggregate, All, Combine, Follow, Get, Plan
from askgraph.reasoning.scopes import restrict
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import equals, exists
from askgraph.router.meaning.graphs import graphs_of
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.ties import Tie, TieHead, is_reference, link_type, onward
from askgraph.router.meaning.values import (
    Condition,
    Head,
    Limit,
    Measure,
    Ranking,
    Subject,
    Test,
    Thing,
    where,
)
from askgraph.router.parser.context import Context, decline, require


def settled(c: Context, tie: Tie) -> Tie:
    """The tie as the question's asides have it: "directly", "at any depth", "either way"."""
    if tie.around and c.floating("direct"):
        return tie.exact()
    if not tie.repeats:
        return tie
    if c.floating("either_way"):
        tie = tie.either_way()
    if tie.bound:
        c.floating("deep")
        return tie
    if c.floating("direct") and "deep" not in c.setting.floats:
        return replace(tie, depth="one")
    if c.floating("indirect"):
        return replace(tie, depth="indirect")
    return replace(tie, depth="deep") if c.floating("deep") or tie.depth == "soft" else tie


def whole(c: Context, owner: str) -> Tie:
    """Every link between nodes of a type."""
    found = graphs_of(c.schema).whole.get(owner) or decline("no links join things of that type")
    return found.either_way() if c.floating("either_way") else found


def any_graph(c: Context) -> Tie:
    """The graph that a question means where it names no node."""
    options = list(graphs_of(c.schema).whole)
    return whole(c, c.choose(options, "no links join things of one type"))


def from_head(c: Context, head: Head, tie: Tie) -> TieHead:
    require(head.type == tie.start, "the relation does not start at things of that type")
    require(is_plain_head(head), "the head is a value, or a verb's event")
    if head.role and isinstance(tail := tie.arcs[0].tail, Follow) and len(tie.arcs) == 1:
        has, needs = map(graphs_of(c.schema).sorts_at, (head.role, tail.hop))
        require(has & needs or not (has and needs) or tie.around, "no such thing has the relation")
    c.mark(Applied(f"tie from {head.type}"))
    return TieHead(head.type, tie=settled(c, tie))


def is_role(c: Context, noun: str) -> bool:
    """Whether a noun for links is also one for the nodes at their far end: "dependencies"."""
    return any(x.slot == "noun" for x in graphs_of(c.schema).words.get((singular(noun),), ()))


def is_plain_head(head: Head) -> bool:
    return head.facet is None and not head.taken and not (head.frame and head.frame.event)


def tie_of(head: Head) -> Tie:
    assert isinstance(head, TieHead) and head.tie is not None
    return head.tie


def nodes_of(c: Context, thing: Thing, owner: str) -> Plan:
    require(thing.type == owner, "the relation does not join things of that type")
    require(thing.facet is None and not thing.limit.splits, "a value or a split is no node")
    c.floating("other")
    return sets.elements(c, thing)


def among(nodes: Plan) -> Limit:
    return where(equals(THIS, nodes))


def thing_of(owner: str, nodes: Plan, plural: bool = True) -> Thing:
    return Thing(owner, among(nodes), plural=plural)


def tied_to(c: Context, tie: Tie, thing: Thing) -> Limit:
    """That the tie leads from the head to one of the things."""
    nodes = nodes_of(c, thing, tie.end)
    if isinstance(nodes, All) and not tie.bound and tie.depth != "indirect":
        return where(
            exists(onward(replace(tie if tie.steps[1:] else tie.exact(), depth="one"), THIS))
        )
    if tie.others and not thing.limit.conditions:
        return where(exists(onward(tie, THIS)))
    return among(onward(tie.back(), nodes))


def each_named(thing: Thing) -> list[Thing]:
    """The things of "A and B", one by one."""
    for condition in thing.limit.conditions:
        if condition.parts and not condition.path and condition.joiner in ("and", "both"):
            rest = tuple(x for x in thing.limit.conditions if x is not condition)
            own = (Condition((), part, named=condition.named) for part in condition.parts)
            return [replace(thing, limit=Limit((*rest, each))) for each in own]
    return [thing]


def shared_by(c: Context, tie: Tie, thing: Thing) -> Plan:
    """What the tie leads to from every one of "A and B"."""
    first, *rest = (onward(tie, nodes_of(c, each, tie.start)) for each in each_named(thing))
    require(rest, "only two or more things have something in common")
    for each in rest:
        first = Combine("intersection", first, each)
    return first


def count_tied(c: Context, tie: Tie, thing: Thing | None) -> Plan:
    """How many of the things the tie leads to from the current node."""
    reached = onward(tie if thing and thing.limit.conditions else tie.exact(), THIS)
    if thing is not None:
        require(thing.type == tie.end and thing.facet is None, "they are of another type")
        require(not thing.limit.ranking and not thing.limit.splits, "they are ranked or split")
        reached = restrict(reached, *sets.tests(c, thing, thing.limit))
    c.floating("other")
    return Aggregate("count", reached)


def measure(owner: str, value: Plan) -> Measure:
    return Measure(Thing(owner, spoken=False), value, path=())


def passing(c: Context, owner: str, value: Plan, test: Test) -> Limit:
    return where(c.setting.judge(c, test, Subject(value, Thing(owner), measure(owner, value))))


def ranking(owner: str, value: Plan, descending: bool) -> Limit:
    return Limit(ranking=Ranking(measure(owner, value), descending))


def weights(c: Context, tie: Tie, sense: str) -> list[Plan]:
    """The columns of the tie's links that measure a distance, a time, a cost or a strength."""
    owners = {link_type(arc) for arc in tie.arcs}
    if len(owners) > 1 or is_reference(tie.arcs[0]):
        return []
    entity = c.schema.by_name[owners.pop()]
    signs = graph_class(f"weighs:{sense}")
    names = [
        x.name
        for x in entity.attributes
        if x.kind == "number" and not x.identifier and not x.unit_from
        if signs.intersection(map(singular, (*x.label.split(), x.unit or "")))
    ]
    return [Get(THIS, name) for name in ([entity.weight] if entity.weight in names else names)]


def usual_weight(c: Context, tie: Tie) -> Plan | None:
    """What "shortest" goes by: a length, or the model's weight if that is no strength."""
    if lengths := weights(c, tie, "distance"):
        return c.choose(lengths)
    owners = {link_type(arc) for arc in tie.arcs}
    name = c.schema.by_name[link_type(tie.arcs[0])].weight
    if name is None or len(owners) > 1 or is_reference(tie.arcs[0]):
        return None
    weight = Get(THIS, name)
    bare = weight in weights(c, tie, "strength")
    return weight if not bare or has_trait(tie.kind, "lengths") else None
