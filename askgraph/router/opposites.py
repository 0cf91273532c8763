"""Words that the data lacks, but that deny one that it has: "inactive", "unpaid"."""

from collections.abc import Iterator, Sequence

from askgraph.reasoning.plan import THIS, Const, Get
from askgraph.retrieval.lexicon import Fit
from askgraph.retrieval.morphology import is_english, is_participle
from askgraph.router import costs
from askgraph.router.conditions import equals, exists, joint, negation
from askgraph.router.homonyms import state_frames
from askgraph.router.meanings import Thing, where
from askgraph.router.senses import Sense, Verb, verbs
from askgraph.router.world import World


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
