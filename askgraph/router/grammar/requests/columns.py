"""Columns, and lists of them."""

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply
from askgraph.router.composing.attributes import adds_up, attribute, counted, is_dated, is_number
from askgraph.router.composing.conditions import attribute_of, spared
from askgraph.router.composing.figures import row_count
from askgraph.router.composing.linking import bound
from askgraph.router.grammar.categories import COLUMN, COLUMNS
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Head,
    Measure,
    Quantity,
    Thing,
    Verb,
    is_named,
    leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import Typed, typed


@COLUMN.rule("AMOUNTS", "Show the name and price of each product")
def amounts_column(c: Context, head: Head, quantities: Phrase[Columns]) -> Columns:
    require(not typed(c).opens("'any"), "'any' opens no column")  # "any status" is no column
    found = quantities()
    head = replace(head, link="column")
    first = bound(c, head, found[0])
    if len(found) > 1 and isinstance(first, Measure):
        return tuple(replace(x, path=first.path) if isinstance(x, Measure) else x for x in found)
    return (first, *(bound(c, head, each) for each in found[1:]))


@COLUMN.rule(
    "THING",
    "Show the product and supplier of each order line",
    "!Show the suppliers and Sencha",
    cost=costs.MENTION,
)
def thing_column(c: Context, head: Head, things: Phrase[Thing]) -> Columns:
    thing = things()
    require(
        thing.spoken and not is_named(thing) and thing.limit.ranking is None,
        "a column is a kind of thing, not a name or a ranking",
    )
    require(
        thing.facet is None or isinstance(thing.facet, Apply),
        "an attribute is a column by its own rule",
    )
    entity = c.schema.by_name[thing.type]
    known = entity.naming or entity.key or thing.facet or typed(c).before.ends("by")
    require(known, "nothing would tell its rows apart")
    column = Measure(replace(thing, facet=None), thing.facet or THIS)
    return (bound(c, replace(head, link="column"), column),)


@COLUMN.rule(
    "number_of NOUN VERB prep?",
    "Show each employee and the number of orders affected",
    cost=costs.UNUSUAL,
)
def linked_count(c: Context, head: Head, noun: Phrase[Thing], word: Phrase[Verb]) -> Columns:
    """The light verb is the link between the row and what is counted for it."""
    thing, verb = noun(), word()
    require(
        verb.frame.event is None and verb.form != "plain" and thing.facet is None,
        "the verb says more than that they are linked",
    )
    require(
        thing.spoken and thing.type != head.type, "what is counted must be another kind of thing"
    )
    return (bound(c, replace(head, link="column"), counted(thing)),)


@COLUMN.rule("COLUMN of its TYPE", "Show the name of each employee and the name of their manager")
def of_their_own(c: Context, head: Head, column: Phrase[Columns], kind: Phrase[Thing]) -> Columns:
    """A role among things of one type, which no path takes unasked."""
    role = kind().role or decline("it is no role")
    require(role.start == role.end == head.type and head.facet is None, "it is of another type")
    found = column(Head(head.type))
    own = [x for x in found if isinstance(x, Measure) and not (x.function or x.path)]
    require(len(own) == len(found), "the column is not their own")
    return tuple(replace(each, path=(role,)) for each in own)


@COLUMN.rule("count", "Show each segment and its count")
def count_column(c: Context, head: Head) -> Columns:
    check_not_serial(c, typed(c), head.type)
    c.charge(costs.UNUSUAL)
    return (row_count(head.type),)


def check_not_serial(c: Context, words: Typed, owner: str) -> None:
    """ "The times and numbers of the trains" are no count, where each train has a number."""
    if words.opens("'numbers"):
        entity = c.schema.by_name[owner]
        serials = {f"{entity.label} {word}" for word in nouns("serial")}
        require(serials.isdisjoint(x.label for x in entity.attributes), "each has its own number")


@COLUMN.rule("all? details", "Show all details of Sencha", cost=costs.LOOSE)
def every_attribute(c: Context, head: Head) -> Columns:
    entity = c.schema.by_name[head.type]
    made = entity.naming if entity.name_parts else None
    return tuple(attribute(head.type, x.name, ()) for x in entity.attributes if x.name != made)


COLUMN.includes("its|anaphor COLUMN", "Show the products and their prices")
COLUMNS.includes("COLUMN", "Show the name and price of each product")


@COLUMNS.rule(
    "both? COLUMN and|, COLUMNS",
    "Show the name, category and price of each product",
    "!Show the name and name of each product",
)
def listed(c: Context, head: Head, first: Phrase[Columns], rest: Phrase[Columns]) -> Columns:
    one = first(head)
    others = described(c, one, rest, rest(head))
    require(not {shown(x) for x in one} & {shown(x) for x in others}, "a column is asked for twice")
    check_not_counted(c, rest, others)
    charge_unshared(c, one, others)
    return one + others


def described(c: Context, earlier: Columns, phrase: Phrase[Columns], later: Columns) -> Columns:
    """In "the colour code and description", it is the colour that is described."""
    code, words = earlier[-1], typed(c, phrase)
    adjacent = words.before.ends("code_and") and words.opens("described")
    if not (adjacent and isinstance(code, Measure) and isinstance(later[0], Measure)):
        return later
    owner, path = code.thing.type, code.path or ()
    if link := c.world.references.get((owner, attribute_of(code.value) or "")):
        owner, path = link.target, (*path, link.hop)
    word = singular(words.words[0])
    names = [x.name for x in c.schema.by_name[owner].attributes if x.label.split()[-1] == word]
    if not names or later[0].thing.type == owner:
        return later
    require(later[0].thing.limit == NO_LIMIT, "what is described is what has the code")
    c.mark(spared(attribute_of(later[0].value)))
    return attribute(owner, c.choose(names), path), *later[1:]


def check_not_counted(c: Context, phrase: Phrase[Columns], columns: Columns) -> None:
    """In "the number of different cities and countries", the countries may be counted too."""
    plain = all(leaf.function is None for each in columns for leaf in leaves(each))
    words = typed(c, phrase)
    near = typed(c).opens("number_of distinct")
    require(
        not (plain and near and words.is_plural and not words.opens("its")),
        "the count may be of both",
    )


def shown(column: Quantity) -> object:
    """What a column holds, however it was said."""
    if isinstance(column, Measure) and column.function is None:
        return column.path, column.value
    return column


def charge_unshared(c: Context, earlier: Columns, later: Columns) -> None:
    """A modifier among several figures is likelier said of them all."""
    first, rest = ([x for each in side for x in leaves(each)] for side in (earlier, later))
    ends = [x.thing.type for x in first[-1:] if x.function in ("minimum", "maximum")]
    plain = [x for x in rest if is_number(c, x) and not (x.function or x.implied or is_dated(c, x))]
    alike = plain == rest and ends == [x.thing.type for x in rest]
    c.charge(costs.UNSHARED * alike)  # "the highest price and score" are both the highest
    if not all(x.implied or x.function or adds_up(c, x) for x in first + rest):
        return
    c.charge(costs.UNSHARED * (any(map(_is_modified, rest)) and not any(map(_is_modified, first))))
    # "The number of late orders and the total freight": of the late ones, or of all?
    counts = [x.thing for x in first if x.value is None and x.thing.spoken]
    narrow = {thing.type for thing in counts if any(x.where for x in thing.limit.conditions)}
    unsaid = {x.thing.type for x in rest if x.thing.limit == NO_LIMIT and not x.thing.spoken}
    require(not narrow & unsaid, "unclear whether the second figure is narrowed as the count is")


def _is_modified(leaf: Measure) -> bool:
    return leaf.thing.modified and leaf.thing.limit != NO_LIMIT
