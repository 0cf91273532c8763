"""Verbs that say no more than "have" beside certain nouns: to win medals, to air episodes."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns, table
from askgraph.english.morphology import verb_bases
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Taken
from askgraph.router.meaning.values import Measure, Thing, Verb
from askgraph.router.meaning.world import World
from askgraph.router.mentions.sheet import has_places
from askgraph.router.mentions.verbs import form_of
from askgraph.router.parser.lattice import Mentions


def add_collocations(world: World, mentions: Mentions) -> None:
    words, lists = [token.word for token in mentions.tokens], table("collocations")
    for start, word in enumerate(words):
        for end in (start + 1, start + 2)[: len(words) - start]:
            bases = (" ".join((x, *words[start + 1 : end])) for x in sorted(verb_bases(word)))
            base = next((each for each in bases if each in lists), None)
            known = [x.value for x in mentions.found.get(("VERB", start, end), ())]
            if base is None or any(_is_recorded(world, x.frame) for x in known):
                continue
            if _has_object(world, mentions, start, lists[base]):
                _add_link(mentions, start, end, base)
    if has_places(world):
        _add_placings(mentions)


def _add_placings(mentions: Mentions) -> None:
    """ "Finish" and "come" say no more than "have" before a place: "came in third"."""
    words = [token.word for token in mentions.tokens]
    for _, start, end in [key for key in mentions.found if key[0] == "ORDINAL"]:
        joined = "and" in (*words[start - 1 : start], *words[end : end + 1])
        if joined or mentions.ends(start, "compare", "ahead_of"):
            for symbol in ("NAME", "NUMBER"):  # better than 5th is no more than anything
                mentions.found.pop((symbol, start, end), None)
    for start in range(len(words)):
        for end in (start + 1, start + 2):
            ahead = range(end, min(end + 2, len(words)))
            if " ".join(words[start:end]) in listed("grammar", "placed") and any(
                mentions.starts(at, "ORDINAL", "standing", "ahead_of") for at in ahead
            ):
                _add_link(mentions, start, end, words[start])


def _add_link(mentions: Mentions, start: int, end: int, base: str) -> None:
    taken = Taken(mentions.span(start, end), f"the verb {base}, as a link")
    verb = Verb(Frame(idle=True), base, form_of(mentions.tokens[start].word))
    mentions.add("VERB", start, end, Candidate(verb, costs.MENTION + costs.LIGHT_VERB, (taken,)))


def _is_recorded(world: World, frame: Frame) -> bool:
    """Whether the data says of each row if or when the verb happened."""
    columns = (world.schema.attribute(frame.event or "", x) for x in frame.attributes)
    told = any(x.flag or x.kind not in ("text", "number") for x in columns)
    elsewhere = frame.event and not world.stands_alone(frame.event)  # a table of enrolments
    return bool(frame.state or frame.date or told or elsewhere)


def _has_object(world: World, mentions: Mentions, verb: int, objects: tuple[str, ...]) -> bool:
    return any(
        _is_simply_had(world, each.value)
        for (symbol, start, end), senses in mentions.found.items()
        if symbol in ("TYPE", "ATTRIBUTE") and not start <= verb < end
        if singular(mentions.tokens[end - 1].word) in objects
        for each in senses
    )


def _is_simply_had(world: World, noun: Thing | Measure) -> bool:
    """An award that has a status may have been lost, and a game that has one called off."""
    owner = noun.type if isinstance(noun, Thing) else noun.thing.type
    if isinstance(noun, Measure) and noun.value and world.shape(noun.value, owner).kind == "number":
        return True
    return nouns("result").issuperset(map(str.lower, world.schema.by_name[owner].status))
