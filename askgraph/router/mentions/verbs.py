"""The senses of verbs, and of the nouns that are made from them."""

from collections.abc import Iterator, Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns, table
from askgraph.english.morphology import (
    is_a,
    is_english,
    is_participle,
    is_verb,
    verb_bases,
    verbs_behind,
)
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Verb
from askgraph.router.meaning.world import World
from askgraph.router.mentions.sense import Sense


def form_of(word: str) -> str:
    return "ing" if word.endswith("ing") else "past" if is_participle(word) else "plain"


def verbs(world: World, words: Sequence[str]) -> Iterator[Sense]:
    form = form_of(words[0])
    if words[0] in table("grammar")["have"]:
        verb = Verb(Frame(idle=True), "have", "ing" if form == "ing" else "plain")
        yield Sense(1, "VERB", verb, costs.MENTION, "the verb have, as a link")
    if " ".join(words[:2]) in table("verbs")["standing"]:
        form = "ing"
    elif words[0] in nouns("function word") and not _is_taught_do(world, words[0]):
        return
    stems = sorted(verb_bases(words[0]))
    for stem in [
        each for each in stems if is_english(each) or world.verbs.is_listed(each)
    ] or stems:
        for length in range(1, min(3, len(words)) + 1):
            base = " ".join((stem, *words[1:length]))
            options = [(frame, 0.0) for frame in world.verbs.taught(base)]
            if not options and (world.verbs.is_listed(base) or is_verb(base)):
                options += [(frame, costs.NAMED_VERB) for frame in world.verbs.named_after(base)]
                options += [(frame, costs.RECORDED_VERB) for frame in world.verbs.recorded_as(base)]
            if light := world.verbs.light(base):
                options.append((light, costs.LIGHT_VERB + costs.LIGHT_BESIDE_FRAME * bool(options)))
            noun = words[0].endswith("s") and world.names_a_type(words[0])  # likelier a plural
            for frame, cost in ((frame, cost + costs.UNUSUAL * noun) for frame, cost in options):
                told = f"the verb {base}" + (
                    f", of {frame.event}" if frame.event else ", as a link"
                )
                yield Sense(length, "VERB", Verb(frame, base, form), costs.MENTION + cost, told)


def _is_taught_do(world: World, word: str) -> bool:
    return word in table("grammar")["do"] and bool(world.verbs.taught("do"))


def agents(world: World, words: Sequence[str]) -> Iterator[Sense]:
    """ "Spender": whoever does what a verb of the schema says."""
    word = singular(words[0])
    for base in sorted(verbs_behind(word) - {word}) if is_a(word, "doer") else ():
        for frame in world.verbs.taught(base) or world.verbs.recorded_as(base):
            yield Sense(
                1,
                "AGENT",
                Verb(frame, base, "plain"),
                costs.MENTION + costs.DERIVED,
                f"one who does {base}",
            )


def events(world: World, words: Sequence[str]) -> Iterator[Sense]:
    """ "Cancellation": when what a verb of the schema says happened."""
    word = singular(words[0])
    for base in (
        sorted(verbs_behind(word) - {word}) if is_a(word, "doing") or word.endswith("y") else ()
    ):
        for frame in world.verbs.taught(base) + world.verbs.named_after(base):
            if frame.date or any(world.is_dated(frame.event or "", x) for x in frame.attributes):
                yield Sense(
                    1, "EVENT", Verb(frame, base, "plain"), costs.MENTION, f"the time of {base}"
                )
