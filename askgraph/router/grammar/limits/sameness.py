"""Having something in common with another."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import at, attribute_of, equals, follow, negation
from askgraph.router.composing.paths import way
from askgraph.router.grammar.categories import LIMIT, OBJECT, PREDICATE
from askgraph.router.meaning.joins import back, joined
from askgraph.router.meaning.values import NO_LIMIT, Condition, Head, Limit, Thing, head_of, where
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase


def alike(c: Context, head: Head, shared: Thing, other: Thing) -> Limit:
    """That the head has a value or a thing in common with another, and is not that other."""
    of_rows = head.facet is None or (other.type == head.type and c.world.stands_alone(head.type))
    require(
        other.facet is None and (other.limit != NO_LIMIT or other.type != head.type) and of_rows,
        "sameness is with a particular thing, not a value or a whole kind",
    )
    if head.taken and head.taken[0].start == other.type and head.frame and head.frame.taught:
        # "Acted in the same film as Ann": Ann plays the head's own role.
        path = way(c, head, shared)
        theirs = sets.elements(c, other)
        common = Condition(
            path,
            equals(
                shared.facet or THIS,
                at(shared.facet or THIS, follow(c, theirs, joined(head.taken, path))),
            ),
            firm=True,
        )
        c.floating("other")
        return Limit((common, Condition(back(head.taken), negation(equals(THIS, theirs)))))
    path = way(c, replace(head, link="", near=False, frame=None), shared)
    theirs = sets.elements(c, other)
    value = shared.facet or THIS
    if other.type == head.type:
        c.floating("other")
        itself_too = Condition((), negation(equals(THIS, theirs)))
        common = Condition(path, equals(value, at(value, follow(c, theirs, path))), firm=True)
        return Limit((common, itself_too))
    kin = c.world.alike(shared.type, attribute_of(value) or "") if shared.facet else []
    names = [name for owner, name in kin if owner == other.type]
    if names:
        return where(equals(value, Get(theirs, names[0])), path)
    direct = [x for x, _ in c.world.joins.ways(other.type, shared.type) if len(x) == 1]
    if shared.facet is None and len(direct) == 1 and not c.world.joins.to_many(direct[0]):
        return where(equals(THIS, follow(c, theirs, direct[0])), path)  # Ann has one of her own
    # "Has shifts on the same sites as Ann": on the sites of Ann's shifts.
    route = way(c, head_of(other), Thing(head.type))
    common = Condition(path, equals(value, at(value, follow(c, theirs, route + path))), firm=True)
    c.floating("other")
    return Limit((common, Condition(back(route), negation(equals(THIS, theirs)))))


@OBJECT.rule(
    "same NOUN as|of|with that_of? THING",
    "Which customers are in the same city as Maison Perrault?",
)
def same(c: Context, head: Head, noun: Phrase[Thing], things: Phrase[Thing]) -> Limit:
    limit = alike(c, head, noun(), things())
    counted_in = head.frame is not None and head.link == "in"  # "most often in the same box as"
    return replace(
        limit, conditions=tuple(replace(x, firm=not counted_in) for x in limit.conditions)
    )


@OBJECT.rule(
    "same NOUN and NOUN as|of|with THING",
    "Which products have the same category and supplier as Sencha?",
)
def same_two(
    c: Context, head: Head, first: Phrase[Thing], second: Phrase[Thing], things: Phrase[Thing]
) -> Limit:
    other = things()
    one, two = (alike(c, head, each(), other) for each in (first, second))
    return Limit(tuple(dict.fromkeys(one.conditions + two.conditions)))


@OBJECT.rule(
    "$same|different NOUN as|from|than|to that_of? its NOUN 's?",
    "Which employees are in the same city as their manager?",
)
def same_as_own(
    c: Context, head: Head, word: str, noun: Phrase[Thing], own: Phrase[Thing]
) -> Limit:
    shared, other = noun(), own()
    core = replace(head, link="", near=False, frame=None, spoken=True)
    path, to_other = way(c, replace(core, spoken=False), shared), way(c, core, other)
    value, theirs = shared.facet or THIS, follow(c, THIS, to_other)
    require(
        head.facet is None and not c.world.joins.to_many(path + to_other),
        "one side has many values",
    )
    kin = (
        [n for o, n in c.world.alike(shared.type, attribute_of(value) or "") if o == other.type]
        if shared.facet
        else []
    )
    if other.type != head.type and kin:
        theirs = Get(theirs, kin[0])
    else:
        theirs = at(
            value,
            follow(c, theirs, path if other.type == head.type else way(c, head_of(other), shared)),
        )
    mine = at(value, follow(c, THIS, path))
    require(mine != theirs, "both sides are the same value")
    return where(Apply("=" if word == "same" else "!=", (mine, theirs)))


@PREDICATE.rule(
    "share same? NOUN as|of|with THING", "Which customers share a city with Maison Perrault?"
)
@LIMIT.rule(
    "sharing same? NOUN as|of|with THING", "List the customers sharing a city with Maison Perrault"
)
def sharing(c: Context, head: Head, noun: Phrase[Thing], things: Phrase[Thing]) -> Limit:
    return alike(c, head, noun(), things())
