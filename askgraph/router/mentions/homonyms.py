"""Values that are also verbs or roles: a status "paid", a job title "Manager"."""

from collections.abc import Iterable, Iterator

from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.retrieval.names.lookup import Match
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Taken
from askgraph.router.meaning.values import Thing, Value, Verb
from askgraph.router.meaning.world import World

_STATE = costs.MENTION + costs.UNUSUAL


def with_states(
    world: World, word: str, names: list[Candidate[Value]], verbs: list[Candidate[Verb]]
) -> list[Candidate[Verb]]:
    """The word's senses as a verb. A participle that is a value tells of the rows that have it."""
    states = [
        Candidate(Verb(x, word, "past"), _STATE, (Taken(name.span, f"the state of {x.event}"),))
        for name in (each.value for each in names)
        if not name.short and is_participle(word) and not word.endswith("ing")
        for x in state_frames(world, word, (match for match, _ in name.matches))
    ]
    if not states or any(each.value.frame.taught for each in verbs):
        return verbs
    events = {each.value.frame.event for each in states}

    def weighed(reading: Candidate[Verb]) -> Candidate[Verb]:
        """Of orders "placed in May", some may now have another status. Both are readings."""
        frame = reading.value.frame
        if frame.idle or (frame.entire and frame.event in events and not frame.attributes):
            return Candidate(reading.value._replace(links=True), _STATE, reading.marks)
        return reading._replace(cost=reading.cost + costs.LIGHT_BESIDE_FRAME * (not frame.event))

    return [*map(weighed, verbs), *states]


def beside_role(name: Candidate[Value], types: list[Candidate[Thing]]) -> Candidate[Value]:
    """ "The managers" may be those who manage someone, or those with that title.

    The two senses are made rivals: the role is charged, in place, what a title will be.
    """
    roles = {x.value.type for x in types if x.value.role and x.value.role.start == x.value.type}
    titled = {x.type for x, _ in name.value.matches if x.type in roles and not name.value.short}
    types[:] = [
        x._replace(cost=x.cost + costs.NOT_A_NAME) if x.value.role and x.value.type in titled else x
        for x in types
    ]
    matches = tuple((x, 0.0 if x.type in titled else cost) for x, cost in name.value.matches)
    return name._replace(value=replace(name.value, matches=matches))


def state_frames(world: World, word: str, matches: Iterable[Match]) -> Iterator[Frame]:
    for match in matches:
        naming = match.attribute == world.schema.by_name[match.type].naming
        if match.value.lower() == word and not naming:
            yield Frame(match.type, state=(match.attribute, match.value), entire=True)
