"""What phrases mean while a question is being read, before it becomes a plan."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from askgraph.frozen import frozen, replace
from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import Function, Operator, Plan
from askgraph.retrieval.names.lookup import Match
from askgraph.retrieval.schema_words.verbs import Frame, Hops
from askgraph.router.text.periods import Period
from askgraph.router.text.tokens import Span


@frozen
class Condition:
    """The path leads to some row where the test holds. Conditions on one thing bind to the same
    rows for as far as their paths agree."""

    path: Hops
    where: Plan | None = None
    pinned: int | None = None  # how far along the path the first thing that was spoken of lies
    firm: bool = False  # from a clause of its own, so a phrase outside does not bind to its rows
    period: bool = False  # on many rows, means nothing unless something else binds to them
    named: bool = False  # `where` picks out one entity
    parts: tuple[Plan, ...] = ()  # of "A and B", which `where` joins with "or"
    joiner: str = ""  # of the parts: "and", "both", "or" or "versus"
    key: Plan | None = None  # what tells the parts apart


@frozen
class Split:
    """ "For each" of the things that the path leads to."""

    path: Hops
    key: "Thing"
    rate: bool = False  # said with "per"


@frozen
class Tally:
    """A test of something counted or added up for each element."""

    quantity: "Quantity"
    test: "Test"


@frozen
class Logic:
    """Limits that are each judged alone."""

    operator: Literal["and", "or", "not"]
    limits: tuple["Limit", ...]


@frozen
class Ranking:
    by: "Quantity | None"  # None until "by revenue" is said
    descending: bool = True
    count: int = 1
    nth: bool = False
    vague: Span | None = None  # a word such as "biggest", which does not say by what


@frozen
class Limit:
    """What a modifier or a predicate says of its head."""

    conditions: tuple[Condition, ...] = ()
    clauses: tuple[Tally | Logic, ...] = ()
    ranking: Ranking | None = None
    splits: tuple[Split, ...] = ()
    head: "Thing | None" = None  # what the head itself was called: "the name [of the manager]"


NO_LIMIT = Limit()


@frozen
class Thing:
    """A set of entities or, with `facet`, of the values that those entities have."""

    type: str
    limit: Limit = NO_LIMIT
    facet: Plan | None = None
    role: Hop | None = None  # "manager": the hop that leads to it
    spoken: bool = True  # false where only an attribute or a value implies it
    plural: bool = False
    distinct: bool = False
    near: bool = False  # see `Head`
    quantifier: Literal["one", "all", "any"] = "one"  # for "more than all of them"
    modified: bool = False  # ends in a modifier, which a further one would skip


@frozen
class Measure:
    """A value of each element of a thing or, with `function`, of them all."""

    thing: Thing
    value: Plan | None  # None counts the things; THIS is the entities themselves
    function: Function | None = None
    implied: Function | None = None  # how it adds up where several rows are meant
    path: Hops | None = None  # from the head that it is read for
    whole: bool = False  # the base of a share: never split, nor read for one head
    generic: bool = False  # many types have such an attribute, so it is sought only close by
    against: Plan | None = None  # the second value of a correlation


@frozen
class Calculation:
    operator: Operator
    operands: tuple["Quantity", ...]


@frozen
class Fixed:
    """A value that nothing more can narrow."""

    plan: Plan


Quantity = Measure | Calculation | Fixed
Columns = tuple[Quantity, ...]


@frozen
class Value:
    """Words that stand for themselves, with all that they might be."""

    text: str
    span: Span
    number: Decimal | None = None
    unit: str | None = None
    period: Period | None = None
    matches: tuple[tuple[Match, float], ...] = ()
    quoted: bool = False
    short: bool = False  # only a part of each match


@frozen
class Typical:
    """ "The average", of whatever is being tested: over all, or over those with the same key."""

    function: Function
    peers: Thing | None = None
    of: Plan | None = None  # where it was said again what is being tested
    among: Thing | None = None  # "the average French customer"
    factor: Decimal = Decimal(1)


@frozen
class Other:
    """The same quantity of another thing: "older than Ann", "older than every nurse"."""

    thing: Thing
    quantifier: Literal["one", "all", "any", "own"] = "one"


Operand = Value | Typical | Other | Measure | Calculation | Fixed


@frozen
class Test:
    """An operator that lacks its first operand. "and", "or" and "not" join other tests."""

    operator: Operator
    operands: tuple[Operand, ...] = ()
    tests: tuple["Test", ...] = ()
    about: str = ""  # the adjective that it was said with, which must suit what is tested
    joiner: str = ""  # how the values of an "or" were joined: "and", "both", "or" or "versus"


@frozen
class Determiner:
    """How many of a noun's things: "no", "every", "at least 2". "All 5" has a kind and a count."""

    kind: str  # "some", "no", "every", "only", "both" or "count"
    count: Test | None = None


@frozen
class Subject:
    """What a test is about."""

    plan: Plan  # of one element of `head`
    head: Thing
    quantity: Quantity


@frozen
class Head:
    """What a modifier needs to know of its head."""

    type: str
    facet: Plan | None = None
    role: Hop | None = None
    spoken: bool = True
    link: str = ""  # a preposition, "be", "subject" or "object"
    frame: Frame | None = None  # where the head is a verb's event
    taken: Hops = ()  # to that event from the phrase that the verb tells of
    grouped: bool = False  # that phrase is a value, which many rows may have
    near: bool = False  # the head is a generic attribute, which belongs to the thing it is "of"


@frozen
class Ordering:
    by: Quantity | None  # None: by the first column
    descending: bool = False
    alphabetical: bool = False
    adjective: str = ""  # of "from old to young", until it is known what that measures


@frozen
class Request:
    """What is to be shown. The paths of its measures start at the subject."""

    subject: Thing
    columns: tuple[Quantity, ...]
    order: tuple[Ordering, ...] = ()
    distinct: bool = False


def head_of(thing: Thing, link: str = "") -> Head:
    grouped = thing.facet is not None
    return Head(
        thing.type, thing.facet, thing.role, thing.spoken, link, grouped=grouped, near=thing.near
    )


def is_named(thing: Thing) -> bool:
    return any(each.named and not each.path for each in thing.limit.conditions)


def bare(thing: Thing) -> Thing:
    return Thing(thing.type, facet=thing.facet)


def is_total(quantity: Quantity) -> bool:
    """Whether it is one value for many rows."""
    return all(leaf.function is not None for leaf in leaves(quantity))


def leaves(quantity: Quantity) -> Iterator[Measure]:
    if isinstance(quantity, Measure):
        yield quantity
    elif isinstance(quantity, Calculation):
        for operand in quantity.operands:
            yield from leaves(operand)


def map_leaves(quantity: Quantity, change: Callable[[Measure], Quantity]) -> Quantity:
    if isinstance(quantity, Measure):
        return change(quantity)
    if isinstance(quantity, Calculation):
        operands = tuple(map_leaves(operand, change) for operand in quantity.operands)
        return replace(quantity, operands=operands)
    return quantity


def settled(quantity: Quantity) -> Quantity:
    """With the total that each measure implies made explicit."""
    return map_leaves(quantity, lambda leaf: replace(leaf, function=leaf.function or leaf.implied))


def where(plan: Plan | None, path: Hops = ()) -> Limit:
    return Limit((Condition(path, plan),))


def negated(limit: Limit) -> Limit:
    return Limit(clauses=(Logic("not", (limit,)),))


class Verb(NamedTuple):
    frame: Frame
    base: str
    form: str  # "plain", "past" or "ing"
    links: bool = False  # would say nothing if it stood alone


class Scale(NamedTuple):
    """An adjective that measures, and whether this word means more of it or less."""

    adjective: str
    rising: bool
