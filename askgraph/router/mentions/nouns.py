"""The senses of nouns: the schema's types, attributes and definitions."""

from collections.abc import Iterator, Sequence
from itertools import product

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns, table
from askgraph.english.spelling import content
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Function, Get
from askgraph.retrieval.schema_words.lexicon import Fit, Found
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Condition, Limit, Measure, Thing, where
from askgraph.router.meaning.world import World, defined_measure
from askgraph.router.mentions.sense import Sense

# "The highest temperature" is one figure, though each day has a `max_temperature`.
_ENDS: dict[str, Function] = {"highest": "maximum", "lowest": "minimum"}
_JOINERS = {"and", "or", ","}
_SHARED = 3  # words of a name that may come before the conjunction


def schema_senses(world: World, words: Sequence[str]) -> Iterator[Sense]:
    for length, senses in world.lexicon.find(words):
        said = words[:length]
        if length == 1 and said[0] in nouns("ordering"):  # not yet "first name"
            senses = [found for found in senses if found.fit == Fit.WHOLE]
        if length > 1 and said[0] in table("grammar")["ask"]:  # "name the rivers"
            senses = [found for found in senses if not found.derived]
        if said[0] in nouns("spending"):  # an amount, though "expenses" may be rows
            senses = [x for x in senses if not (x.synonym and x.sense.kind == "type")]
        senses = [x for x in senses if not _is_counted_in_a_column(world, x, said)]
        typed = {
            x.sense.type
            for x in senses
            if x.sense.kind == "type" and x.fit == Fit.WHOLE and not x.synonym
        }
        senses = [
            x
            for x in senses
            if x.sense.kind != "role"
            or not typed
            or x.sense.type in typed
            or (x.sense.hop and x.sense.hop.start == x.sense.hop.end)
            or (x.sense.hop and x.sense.hop.start in typed)
        ]
        sheets = {world.schema.by_name[each].drawn_from for each in typed}  # orders are not lines
        senses = [x for x in senses if x.sense.kind != "type" or x.sense.type not in sheets - typed]
        links = [x for x in senses if x.sense.kind == "type" and x.sense.type in world.joins.links]
        others = [
            x
            for x in senses
            if x not in links
            and x.fit
            <= max(Fit.SHORT * (x.sense.kind == "type"), min((y.fit for y in links), default=0))
        ]
        entity_too = any(x.sense.kind in ("type", "role") for x in senses)
        for found in senses:
            cost = _cost(world, found, said, beside_type=bool(typed))
            # "Customer addresses" is a link's own name, though a customer has an address too.
            spelt = found.fit == Fit.WHOLE and length > 1 and singular(said[-1]) != said[-1]
            rival = any(x.sense.kind != "attribute" or not spelt for x in others)
            cost += costs.LINK_TYPE * (found in links and rival)
            for symbol, meaning, more, told in _meanings(world, found, said, entity_too):
                remark = f"{' '.join(said)!r} was taken to mean {told}." if found.synonym else ""
                counting = said[-1] in nouns("tally") and length == 1 and list(words[1:2]) == ["of"]
                yield Sense(
                    length, symbol, meaning, cost + more + costs.UNLIKELY * counting, told, remark
                )


def _is_counted_in_a_column(world: World, found: Found, said: Sequence[str]) -> bool:
    """Ticket sales are not "tickets", where each has a number of `tickets_sold`."""
    if found.sense.kind != "type" or found.fit == Fit.WHOLE or singular(said[-1]) == said[-1]:
        return False
    attributes = world.schema.by_name[found.sense.type].attributes
    return any(x.kind == "number" and x.label.split()[0] == said[-1] for x in attributes)


def _cost(world: World, found: Found, said: Sequence[str], beside_type: bool) -> float:
    """`beside_type`: the same words are the whole name of a type."""
    kind, owner, name, _ = found.sense
    # A measure that the model defines is free, so that it wins over a column of the same name.
    cost = costs.MENTION * (kind != "measure") + costs.FIT[found.fit]
    cost += costs.DERIVED * found.derived + costs.SYNONYM * found.synonym
    if kind == "type":
        return cost + costs.LOOSE * world.is_summary(owner)
    label = world.schema.attribute(owner, name).label.split() if kind == "attribute" else ()
    partly = found.fit > Fit.WHOLE or len(label) > len(said)
    participle = kind == "role" and len(said) == 1 and said[0].endswith("ed")  # likelier a verb
    return cost + costs.BESIDE_TYPE * (beside_type and partly) + costs.LOOSE * participle


def shared_heads(world: World, words: Sequence[str]) -> Iterator[Sense]:
    """The "net buying" of "net buying and selling prices", whose last words are left unsaid."""
    if words[0] in nouns("function word"):
        return
    for size in range(1, _SHARED + 1):
        own, rest = words[:size], words[size:]
        if not (rest and rest[0] in _JOINERS):
            continue
        rest = rest[1:]
        while rest and (rest[0] in _JOINERS or set(rest[1:2]) & _JOINERS):  # the items between
            rest = rest[1:]
        found: dict[object, Sense] = {}
        for cut, end in product(range(1, _SHARED), range(2, min(len(rest), _SHARED + 1) + 1)):
            others = _attributes(world, rest[:end]) if cut < end else []
            for sense, measure in _attributes(world, [*own, *rest[cut:end]]) if others else ():
                if any(x.thing.type == measure.thing.type and x != measure for _, x in others):
                    found.setdefault(measure, sense)
        yield from (x._replace(length=size, cost=x.cost + costs.MENTION) for x in found.values())
        return


def _attributes(world: World, words: Sequence[str]) -> list[tuple[Sense, Measure]]:
    """The attributes that all of the words name."""
    whole = (each for each in schema_senses(world, words) if each.length == len(words))
    return [(each, each.meaning) for each in whole if isinstance(each.meaning, Measure)]


def _meanings(
    world: World, found: Found, said: Sequence[str], entity_too: bool
) -> Iterator[tuple[str, object, float, str]]:
    kind, owner, name, hop = found.sense
    entity = world.schema.by_name[owner]
    plural = _is_plural(said)
    implied = Thing(owner, spoken=False, plural=plural)
    if kind == "type":
        yield "TYPE", Thing(owner, plural=plural), 0.0, f"the type {entity.label}"
    elif hop is not None:
        thing = Thing(owner, Limit((Condition((hop.back(),), firm=True),)), role=hop, plural=plural)
        yield "TYPE", thing, 0.0, f"the {entity.label} in the role {name}"
    elif kind == "attribute":
        attribute = entity.by_name[name]
        told = f"the attribute {attribute.label} of {entity.plural}"

        if (cost := world.obscurity(owner, name)) is None:
            return
        cost += costs.FOREIGN_KEY * ((owner, name) in world.references)
        if _is_other_word(world, found, said) or _is_its_target(world, found, said, entity_too):
            return
        # "The total amount of the bookings" is one figure, though each has a `total_amount`.
        several = plural and said[-1] != attribute.label.split()[-1]
        total = said[0] in nouns("total") and not several and world.adds_up(owner, attribute)
        owned = said[-2:-1] == ["of"] and singular(said[-1]) in world.type_words(owner)
        end = _ENDS.get(said[0]) if found.synonym else None
        if said[-1] in nouns("averaged") and world.stands_alone(
            owner
        ):  # the best rated, on average
            end = "average"
        measure = Measure(
            replace(implied, spoken=owned),
            Get(THIS, name),
            implied="sum" if total or attribute.pooled else end,
            generic=_is_generic(said) and not _is_the_only_figure(world, found, said),
        )
        yield "ATTRIBUTE", measure, cost, told
    elif kind == "measure":
        told = f"the measure {name} of {entity.plural}"
        yield "ATTRIBUTE", defined_measure(world, owner, name), 0.0, told
    else:
        thing = Thing(owner, where(world.definitions[owner, name]), spoken=False)
        yield "CONDITION", thing, 0.0, f"the condition {name} on {entity.plural}"


def _is_plural(said: Sequence[str]) -> bool:
    return any(singular(word) != word for word in said)


def _is_generic(said: Sequence[str]) -> bool:
    return all(singular(word) in nouns("generic") | nouns("suffix") for word in said)


def _is_the_only_figure(world: World, found: Found, said: Sequence[str]) -> bool:
    """Where just one type has an `amount`, the word can be about no other."""
    attribute = world.schema.attribute(found.sense.type, found.sense.name)
    figure = found.fit <= Fit.PART and attribute.kind == "number" and not attribute.identifier
    others = [x for x in world.lexicon.holding(singular(said[-1])) if x.kind == "attribute"]
    return figure and len(others) == 1 and singular(said[-1]) in nouns("figure")


def _is_other_word(world: World, found: Found, said: Sequence[str]) -> bool:
    """Whether words that fit an attribute's name are not meant as that attribute."""
    _, owner, name, _ = found.sense
    attribute = world.schema.attribute(owner, name)
    if found.synonym and attribute.kind == "number" and singular(said[-1]) in nouns("place"):
        return True  # districts are areas, but not an `area` in square miles
    first, *rest = attribute.label.split() or [""]
    cyclic = rest[:1] == ["of"] and {first, rest[-1]} <= nouns("calendar")
    if cyclic and len(said) == 1 and world.dates(owner):  # a day is not a `day_of_week`
        return True
    if found.fit == Fit.PIECE and (
        said[-1] in nouns("no piece")
        or attribute.identifier
        or said[-1] not in attribute.label.split()
        or said[-1].endswith("ed")
    ):
        return True
    # "Customers" are not their `customer_id`.
    things = _is_plural(said) and singular(said[-1]) not in nouns("generic")
    key = attribute.identifier and nouns("id") & world.words(owner, name)
    if things and key and found.fit > Fit.WHOLE:
        return True
    # Nor are "gifts" their `gift #` or `gift_amount`, nor "applicants" an `applied_date`.
    senses = (x.sense for _, each in world.lexicon.find(said) for x in each)
    own_type = any(sense[:2] == ("type", owner) for sense in senses)
    keyed = (name,) == world.schema.by_name[owner].key
    summed = found.fit == Fit.SHORT and world.words(owner, name) & nouns("worth")
    if things and len(said) == 1 and own_type and (keyed or summed):
        return True
    if found.derived and world.is_dated(owner, name) and singular(said[-1]) in nouns("person"):
        return True
    # "The number of trains" counts them, and is not their `train_number`.
    numbered = attribute.label.split()[-1] in nouns("serial")
    numbered = numbered and _is_plural(said) and world.names_a_type(said[-1])
    return (attribute.identifier or numbered) and said[0] in nouns("tally") and "of" in said


def _is_its_target(world: World, found: Found, said: Sequence[str], entity_too: bool) -> bool:
    """Unless its code is asked for, a reference stands for the entity that it refers to."""
    _, owner, name, _ = found.sense
    link = world.references.get((owner, name))
    if link is None:
        return False
    partly = found.fit > Fit.WHOLE and (name,) != world.schema.by_name[owner].key
    if "of" in said or (partly and _is_generic(said)):
        return True
    keyed = world.words(link.target, link.target_columns[0]) - world.type_words(link.target)
    if link.target_columns[0] == world.schema.by_name[link.target].naming:
        keyed = frozenset()
    code = (nouns("generic") | keyed).intersection(content(said))
    return entity_too and not code and len(link.columns) == 1
