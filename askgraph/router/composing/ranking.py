"""The most or least of something, and what an adjective measures."""

from askgraph.english import lists
from askgraph.english.morphology import scales
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Function
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    is_dated,
    is_grade,
    is_number,
    spreads,
)
from askgraph.router.composing.comparisons import check_order
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import hoisted
from askgraph.router.composing.testing import VERY_MANY, for_head, is_of_one_row
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Scale,
    Value,
    leaves,
    map_leaves,
)
from askgraph.router.meaning.world import defined_measure
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import typed

NO_SCALE = "the adjective measures nothing of this type"


def ranked(c: Context, head: Head, quantity: Quantity, descending: bool) -> Limit:
    quantity = for_head(c, head, quantity)

    def one_value(leaf: Measure) -> Measure:
        if leaf.function is not None or not spreads(c, head, leaf.path):
            return leaf
        require(
            isinstance(quantity, Measure),
            "a calculation over many rows has no one value to rank by",
        )
        extreme: Function = "maximum" if descending else "minimum"
        itself = leaf.value == head.facet and not leaf.path  # "the second highest fee"
        options: list[Function] = [extreme, "sum"] if adds_up(c, leaf) and not itself else [extreme]
        options += ["average"] if is_grade(c, leaf) else []
        judged = typed(c).has("'best|'worst") and not (
            itself or adds_up(c, leaf) or is_dated(c, leaf)
        )
        judged = judged or (not itself and _is_a_common_rate(c, head, leaf))
        options = ["average"] if judged and head.grouped else options  # one good day is not best
        averaged = "average" in c.world.words(leaf.thing.type, attribute_of(leaf.value) or "")
        options += ["average"] if averaged and not itself and typed(c).has("average") else []
        options = [extreme] if is_of_one_row(c, leaf.thing.type) else options
        timed = isinstance(head.facet, Apply)  # a month's amount is its total
        return replace(leaf, function=c.choose(options[-1:] if timed else options))

    for leaf in leaves(quantity):
        require(
            leaf.value is None or c.world.shape(leaf.value, leaf.thing.type).sort == "value",
            "entities have no order",
        )
        require(leaf.thing.limit.ranking is None, "what is ranked by is itself ranked")
        if leaf.value is not None:
            found = c.world.shape(leaf.value, leaf.thing.type)
            # Doubtful text goes on to `check_order`, which says why it has no order.
            doubtful = found.attribute and (found.attribute.doubt or found.attribute.order)
            require(
                found.kind != "text" or found.period or doubtful, "text has no order to rank by"
            )
            check_order(c, found)
    require(any(leaves(quantity)), "a fixed value ranks nothing")
    outer, quantity = hoisted(c, map_leaves(quantity, one_value), head.grouped)
    return replace(outer, ranking=Ranking(quantity, descending))


def _is_a_common_rate(c: Context, head: Head, measure: Measure) -> bool:
    """Whether it is a rate that each head has very many of: a channel's daily bounce rate."""
    entity, key = c.schema.by_name[measure.thing.type], attribute_of(head.facet)
    column = entity.by_name.get(attribute_of(measure.value) or "")
    heads = c.world.lookup.few_values(head.type, key) if key and not measure.path else ()
    return bool(column and column.figure == "rate" and 0 < VERY_MANY * len(heads) <= entity.rows)


def scaled(c: Context, head: Head, scale: Scale) -> list[tuple[tuple[Measure, bool], float]]:
    """What an adjective may measure in the head, and whether more of that is more of it."""
    for path, cost in [((), 0.0), *_parents(c, head.type)]:
        owner = end_of(path, head.type)
        for spelt, rising in _measured(c, owner, scale.adjective):
            if scale.adjective == "old" and _is_a_name(c, head) and spelt in _main_date(c, owner):
                continue
            found = [
                ((measure, rising == scale.rising), cost)
                for measure in _called(c, owner, spelt, path)
            ]
            if found:
                return found
    return []


def _is_a_name(c: Context, head: Head) -> bool:
    """Whether the head is a column of people, whose age no date of their rows tells."""
    words = c.world.words(head.type, attribute_of(head.facet) or "")
    return bool(words & lists.header_words("human"))


def _main_date(c: Context, owner: str) -> tuple[str, str]:
    return "date", f"={c.schema.by_name[owner].date}"


def _parents(c: Context, owner: str) -> list[tuple[Hops, float]]:
    """A thing with no name of its own is described by what it stands for."""
    hops = [hop for hop in c.schema.hops(owner) if not c.schema.to_many(hop) and hop.end != owner]
    nameless = c.schema.by_name[owner].naming is None
    fits = [hop for hop in hops if nameless or c.schema.relation(hop).one_to_one]
    return [((hop,), costs.TO_ONE) for hop in fits]


def _measured(c: Context, owner: str, adjective: str) -> list[tuple[str, bool]]:
    entity = c.schema.by_name[owner]
    taught = [
        (f"={each.measure}", each.rising) for each in entity.adjectives if each.word == adjective
    ]
    general = [(word.lstrip("-"), word[0] != "-") for word in scales().get(adjective, ())]
    defaults = {"size": entity.size, "date": entity.date}
    return taught + [(f"={defaults[w]}" if defaults.get(w) else w, rising) for w, rising in general]


def _called(c: Context, owner: str, spelt: str, path: Hops) -> list[Measure]:
    """The measures with these words in their name or, after "=", at this dotted path."""
    if spelt.startswith("="):
        return [taught_measure(c, owner, spelt[1:], path)]
    if spelt == "date":
        return [attribute(owner, name, path) for name, cost in c.world.dates(owner) if not cost]
    words = set(spelt.split())
    if (owner, spelt) in c.world.definitions:
        return [taught_measure(c, owner, spelt, path)]
    found = {
        each.name: c.world.words(owner, each.name)
        for each in c.schema.by_name[owner].attributes
        if each.kind in ("number", "date", "datetime") and not each.identifier
    }
    names = [name for name, own in found.items() if words <= own]
    return [
        attribute(owner, name, path) for name in [n for n in names if found[n] == words] or names
    ]


def taught_measure(c: Context, owner: str, dotted: str, path: Hops = ()) -> Measure:
    """The measure that a model names: a definition's label, or a dotted path to an attribute."""
    for other, label in (
        c.world.definitions if dotted not in c.schema.by_name[owner].by_name else ()
    ):
        if label == dotted and (other == owner or (owner, label) not in c.world.definitions):
            for more, _ in c.world.joins.ways(owner, other)[:1]:
                return replace(defined_measure(c.world, other, label), path=path + more)
    hops, name = c.schema.resolve(owner, dotted)
    return attribute(end_of(hops, owner), name or "", path + hops)


def count_of(value: Value) -> int:
    number = value.number
    if number is None or value.unit or number != int(number) or not 1 <= number < 1500:
        decline("it is not a whole number of things")
    return int(number)


def direction_of(c: Context, scale: Scale, quantity: Quantity) -> bool:
    """Whether the adjective means more of this quantity: "oldest" of an age, not of a date."""
    if not isinstance(quantity, Measure):
        decline("a calculation has no direction")
    found = c.world.shape(quantity.value or THIS, quantity.thing.type)
    dated = found.dated or is_dated(c, quantity)
    require(dated or is_number(c, quantity), "it is neither a number nor a date")
    if dated:
        require(
            "date" in [word.lstrip("-") for word in scales().get(scale.adjective, ())],
            "the adjective does not measure time",
        )
        return scale.rising == ("date" in scales()[scale.adjective])
    if quantity.value is None:
        return scale.rising
    words = c.world.words(quantity.thing.type, attribute_of(quantity.value) or "")
    words = words.union(getattr(quantity.value, "label", "").split())
    if scale.adjective == "good" and words & lists.listed("polarity", "bad"):
        return not scale.rising
    listed = [word for word in scales().get(scale.adjective, ()) if word.lstrip("-") in words]
    return scale.rising != (bool(listed) and listed[0].startswith("-"))
