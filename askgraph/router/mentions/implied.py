"""Words that the data lacks but implies: "revenue" for an amount, "unpaid" beside "paid"."""

from collections.abc import Iterator, Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import is_a, is_english, is_participle, roots, verb_bases
from askgraph.reasoning.algebra.plan import THIS, Const, Function, Get
from askgraph.retrieval.schema_words.lexicon import Fit
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.composing.conditions import equals, exists, joint, negation
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Measure, Thing, Verb, where
from askgraph.router.meaning.world import World
from askgraph.router.mentions.homonyms import state_frames
from askgraph.router.mentions.sense import Sense
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.mentions.verbs import verbs

_COST = costs.MENTION + costs.SYNONYM


def amounts(world: World, words: Sequence[str]) -> Iterator[Sense]:
    """ "Spend" is what the costs come to, and "money" or "value" what the rows do."""
    word = singular(words[0])
    if word not in nouns("spending") | nouns("monetary") or _is_named(world, word):
        return
    for entity in world.schema.types:
        own = world.type_words(entity.name)
        names = world.worth(entity.name, money_only=False)
        if word in nouns("spending") and not own & nouns("outlay"):
            sums = (x.name for x in entity.attributes if world.adds_up(entity.name, x))
            names = [x for x in sums if world.words(entity.name, x) & nouns("cost")]
        elif word in nouns("revenue"):
            names = _takings(world, entity.name, names)
        elif word in nouns("size") and not own & (nouns("money") | nouns("billed")):
            names = []
        for name in names:
            told = f"the attribute {entity.by_name[name].label} of {entity.plural}"
            summed: Function | None = None if word in nouns("size") else "sum"
            measure = Measure(Thing(entity.name, spoken=False), Get(THIS, name), implied=summed)
            cost = _COST + costs.UNUSUAL * (word in nouns("total"))  # likelier a function
            yield Sense(1, "ATTRIBUTE", measure, cost, told, f"{word!r} was taken to mean {told}.")


def _takings(world: World, owner: str, worth: list[str]) -> list[str]:
    """Only what sales came to is revenue. A price is that only where a row has no quantity."""
    words = {x.name: world.words(owner, x.name) for x in world.schema.by_name[owner].attributes}
    if any(own & nouns("beside a price") for own in words.values()):
        return [name for name in worth if nouns("sale") & words[name]]
    priced = [name for name, own in words.items() if own == nouns("sale price")]
    return [x for x in worth if nouns("sale") & (words[x] | world.type_words(owner))] or priced


def happenings(world: World, word: str) -> Iterator[tuple[str, str]]:
    """The dates that a plural is named after: "interviews", where rows have an `interview_date`."""
    base = singular(word)
    if base == word or base in nouns("happening") or world.names_a_type(base):
        return
    senses = world.lexicon.holding(base)
    for owner, name in ((x.type, x.name) for x in senses if x.kind == "attribute"):
        others = world.words(owner, name) - {base} - nouns("date")
        numbered = any(
            x.type == owner and world.words(owner, x.name) - {base} <= nouns("generic")
            for x in senses
            if x.kind == "attribute"
        )
        if world.schema.attribute(owner, name).kind.startswith("date") and not (others or numbered):
            yield owner, name


def dated_rows(world: World, words: Sequence[str]) -> Iterator[Sense]:
    for owner, name in happenings(world, words[0]):
        entity, filled = world.schema.by_name[owner], world.lookup.is_filled(owner, name)
        thing = Thing(owner, plural=True)
        thing = thing if filled else Thing(owner, where(exists(Get(THIS, name))), plural=True)
        told = f"the {entity.plural} that have a {entity.by_name[name].label}"
        yield Sense(1, "TYPE", thing, costs.MENTION, told)
    sheet = lone_sheet(world) if singular(words[0]) in listed("grammar", "row") else None
    if sheet and not (_is_named(world, singular(words[0])) or world.repeated_id(sheet.name)):
        thing = Thing(sheet.name, plural=singular(words[0]) != words[0])
        yield Sense(1, "TYPE", thing, costs.MENTION + costs.LOOSE, f"the type {sheet.label}")


def statuses(world: World, words: Sequence[str]) -> Iterator[Sense]:
    """A status "Cancelled" or "Closed Won" is also the verb in its other forms, and its noun."""
    word = words[0]
    if word in nouns("function word") or not is_english(word) or _is_named(world, singular(word)):
        return
    plural, bases = singular(word) != word, roots(singular(word))
    for owner, name, value, said in world.statuses():
        if bases.isdisjoint(verb_bases(said)) or value.lower() == word:
            continue
        told = f"the {world.schema.attribute(owner, name).label} {value!r}"
        if not verb_bases(word).isdisjoint(verb_bases(said)) and not word.endswith("ing"):
            frame = Frame(owner, state=(name, value), entire=True)
            verb = Verb(frame, word, "past" if is_participle(word) else "plain")
            yield Sense(1, "VERB", verb, _COST, told)
        if plural and not is_a(singular(word), "party"):
            thing = Thing(owner, where(equals(Get(THIS, name), Const((value,)))), plural=True)
            yield Sense(1, "TYPE", thing, _COST, f"those with {told}")


def _is_named(world: World, word: str) -> bool:
    found = (x for _, senses in world.lexicon.find([word]) for x in senses)
    found = (x for x in found if not (word in nouns("spending") and x.sense.kind == "type"))
    return any(x.fit <= Fit.SHORT and not x.derived for x in found)


def opposites(world: World, words: Sequence[str]) -> Iterator[Sense]:
    word, base = words[0], words[0][2:]
    if word[:2] not in ("un", "in") or not is_english(base):
        return
    if world.lexicon.find([word]) or any(verbs(world, [word])) or world.lookup.whole([word]):
        return
    flags = list(_flags(world, base))
    yield from flags
    if word.startswith("un") and is_participle(base) and not flags:
        states = state_frames(world, base, world.lookup.whole([base]).get(base, ()))
        senses = [Verb(frame, base, "past") for frame in states]
        for verb in (*senses, *(each.meaning for each in verbs(world, [base]))):
            yield Sense(1, "UNDONE", verb, costs.MENTION, f"the opposite of {base}")


def _flags(world: World, base: str) -> Iterator[Sense]:
    """The rows where the attribute says no. A blank says nothing."""
    for found in (each for _, senses in world.lexicon.find([base]) for each in senses):
        kind, owner, name, _ = found.sense
        close = found.fit <= Fit.SHORT and not (found.derived or found.synonym)
        if kind == "attribute" and close and (yes := world.yes(owner, name)):
            own, value = Get(THIS, name), yes.text if yes.number is None else yes.number
            true = world.schema.attribute(owner, name).kind == "boolean" or value
            test = joint("and", [exists(own), negation(equals(own, Const((true,))))])
            thing = Thing(owner, where(test), spoken=False)
            yield Sense(1, "CONDITION", thing, costs.MENTION, f"the opposite of {base}")
