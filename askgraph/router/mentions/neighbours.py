"""Senses that other words of the question settle."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import verb_bases
from askgraph.reasoning.algebra.plan import THIS, Get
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


def settle_money(world: World, mentions: Mentions) -> None:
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
