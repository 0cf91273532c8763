"""Senses that other words of the question settle."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import verb_bases
from askgraph.reasoning.algebra.plan import THIS, Get
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Taken
from askgraph.router.meaning.values import Measure, Thing
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions


def settle_objects(world: World, mentions: Mentions) -> None:
    """With "won", "games" are the wins: the model has the verb "win game", and its measure."""
    words = [token.word for token in mentions.tokens]
    bases = sorted({base for word in words for base in verb_bases(word)})
    for at, word in enumerate(words):
        frames = (x for base in bases for x in world.verbs.taught(f"{base} {singular(word)}"))
        found = []
        for frame in dict.fromkeys(frames) if word not in nouns("function word") else ():
            entity = world.schema.by_name[frame.event or ""]
            if counted := entity.by_name.get(frame.measure or ""):
                rows = Thing(entity.name, spoken=False, plural=singular(word) != word)
                told = f"the attribute {counted.label} of {entity.plural}"
                taken = Taken(mentions.span(at, at + 1), told)
                measure = Measure(rows, Get(THIS, counted.name), implied="sum")
                found.append(Candidate(measure, costs.MENTION, (taken,)))
        if found:
            mentions.found["ATTRIBUTE", at, at + 1] = found


def settle_homonyms(world: World, mentions: Mentions) -> None:
    """Settles the words that name both the rows and a column, or both a value and a test."""
    for settle in (_takings, _goods, _numbered, _signs):
        settle(world, mentions)


def _takings(world: World, mentions: Mentions) -> None:
    """ "Sales" are rows where they are counted or listed, and otherwise what those came to."""
    words = [token.word for token in mentions.tokens]
    for (symbol, start, end), things in list(mentions.found.items()):
        if symbol != "TYPE" or singular(words[end - 1]) not in nouns("money"):
            continue
        amounts = mentions.found.get(("ATTRIBUTE", start, end), [])
        worth = {
            (x.value.type, Get(THIS, y)) for x in things for y in world.worth(x.value.type, False)
        }
        own = [x for x in amounts if (x.value.thing.type, x.value.value) in worth]
        if not own:
            continue
        around = {*words[max(start - 3, 0) : start], *words[end : end + 1]}
        if around & listed("nouns", "counting"):
            amounts[:] = [each for each in amounts if each not in own]
            if not amounts:
                del mentions.found["ATTRIBUTE", start, end]
        elif words[end - 1] != singular(words[end - 1]) and not around & listed("nouns", "listing"):
            least = min(each.cost for each in own) + costs.UNUSUAL
            things[:] = [each._replace(cost=max(each.cost, least)) for each in things]


def _goods(world: World, mentions: Mentions) -> None:
    """In a log of sales, "pies" are rows where they are counted, and otherwise the kinds of pie."""
    words = [token.word for token in mentions.tokens]
    for (symbol, start, end), things in list(mentions.found.items()):
        terms = world.lexicon.synonyms.of(tuple(words[start:end])) if symbol == "TYPE" else ()
        owners = {each.value.type for each in things} if terms else set()
        columns = [x for x in terms if x.kind == "attribute" and x.type in owners]
        if not any(world.schema.attribute(x.type, x.name).kind == "text" for x in columns):
            continue
        before, after = set(words[max(start - 3, 0) : start]), words[end : end + 1]
        counted = before & listed("nouns", "counting", "counted before")
        counted = counted or set(after) & nouns("counted after")
        labels = after and world.names_an_attribute(singular(after[0]))  # "pie sizes"
        if labels or (counted and before.isdisjoint(listed("grammar", "distinct"))):
            mentions.found.pop(("ATTRIBUTE", start, end), None)
        else:
            del mentions.found[symbol, start, end]


def _numbered(world: World, mentions: Mentions) -> None:
    """ "Flights" are the rows, though each has its number in a column called `flight`."""
    for at, token in enumerate(mentions.tokens):
        owners = {each.value.type for each in mentions.found.get(("TYPE", at, at + 1), ())}
        columns = mentions.found.get(("ATTRIBUTE", at, at + 1), [])
        named = [
            world.schema.by_name[x.value.thing.type].by_name.get(attribute_of(x.value.value) or "")
            for x in columns
            if x.value.thing.type in owners
        ]
        coded = [x for x in named if x and x.identifier and x.kind == "number"]
        if singular(token.word) != token.word and coded and len(coded) == len(columns):
            del mentions.found["ATTRIBUTE", at, at + 1]


def _signs(world: World, mentions: Mentions) -> None:
    """Where a result is "positive", the word says nothing of a number."""
    for symbol, start, end in list(mentions.found):
        word = mentions.tokens[start].word
        if symbol == "sign" and any(x.rows > 1 for x in world.lookup.whole([word]).get(word, ())):
            del mentions.found[symbol, start, end]
