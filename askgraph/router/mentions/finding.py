"""Finds everything that each run of words in a question might refer to."""

from datetime import date
from itertools import accumulate
from typing import Any

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate
from askgraph.router.meaning.values import Measure, Value, Verb
from askgraph.router.meaning.world import World
from askgraph.router.mentions import implied
from askgraph.router.mentions.asides import dating_aside, fillers
from askgraph.router.mentions.collocations import add_collocations
from askgraph.router.mentions.graphs import add_graph_words, graph_asides
from askgraph.router.mentions.homonyms import beside_role, with_states
from askgraph.router.mentions.names import Name, find_names
from askgraph.router.mentions.neighbours import settle_homonyms, settle_objects
from askgraph.router.mentions.surveys import add_survey_words
from askgraph.router.mentions.titles import add_title
from askgraph.router.mentions.unknown import add_unknown
from askgraph.router.mentions.verbs import verbs
from askgraph.router.mentions.words import add_words
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import grammar_phrases
from askgraph.router.text.tokens import Token


def find_mentions(world: World, question: str, typed: list[Token], today: date) -> Mentions:
    words = [token.word for token in typed]
    common = {
        at
        for start in range(len(words))
        for end, _, _ in grammar_phrases(words, start)
        for at in range(start, end)
    }
    common |= {at for at, word in enumerate(words) if _in_schema(world, word)}
    names = find_names(world, question, typed, common)
    dropped, floats = fillers(world, typed, names)
    for name in names:  # "under Ann" is at any depth
        above = name.start > 0 and words[name.start - 1] in listed("grammar", "in_hierarchy")
        ranks = any(
            x.source == x.target == m.type for x in world.schema.relations for m, _ in name.matches
        )
        if above and ranks and not listed("grammar", "at_one_remove").intersection(words):
            floats.setdefault("deep", (typed[name.start - 1].start, typed[name.start - 1].end))
    graph_asides(world, typed, names, dropped, floats)
    dating = None
    if found := dating_aside(world, typed, today):
        start, end, dating = found
        dropped.update(range(start, end))
        floats["dating"] = typed[start].start, typed[end - 1].end
    happened = {each for word in words for each in implied.happenings(world, word)}
    if dating is None and len(happened) == 1:  # "interviews in May" are dated by their own date
        (dating,) = happened
    mentions = Mentions([t for at, t in enumerate(typed) if at not in dropped], floats, dating)
    place = [0, *accumulate(at not in dropped for at in range(len(typed)))]
    add_words(world, question, mentions, today)
    settle_objects(world, mentions)
    settle_homonyms(world, mentions)
    add_survey_words(world, mentions)
    add_graph_words(world, mentions)
    _add_names(world, mentions, question, typed, names, place)
    for (symbol, start, end), readings in list(mentions.found.items()):
        if symbol == "NAME" and end == start + 1:
            _add_other_uses(world, mentions, start, readings)
    add_collocations(world, mentions)
    add_title(world, question, mentions)
    _keep_nearest(world, mentions)
    weak = listed("grammar", "weak_classes")
    spans = (range(start, end) for symbol, start, end in mentions.found if symbol not in weak)
    mentions.known = {at for span in spans for at in span}
    add_unknown(mentions, question)
    for (symbol, start, end), readings in list(mentions.found.items()):
        if start and mentions.tokens[start - 1].word == ",":  # a comma may stand anywhere
            mentions.found.setdefault((symbol, start - 1, end), readings)
            mentions.known.add(start - 1)
    return mentions


def _in_schema(world: World, word: str) -> bool:
    return singular(word) in world.lexicon.vocabulary or any(verbs(world, [word]))


def _add_names(
    world: World,
    mentions: Mentions,
    question: str,
    typed: list[Token],
    names: list[Name],
    place: list[int],
) -> None:
    whole = [(name.start, name.end) for name in names if not name.short]
    spelt = [(place[name.start], place[name.end]) for name in names if name.exact]
    for (symbol, start, end), readings in mentions.found.items():
        if symbol not in ("DATE", "NUMBER") and any(
            a <= start and end <= b and not (symbol == "TYPE" and a < start and end == b)
            for a, b in spelt
        ):
            readings[:] = [each._replace(cost=each.cost + costs.INSIDE_NAME) for each in readings]
    for name in names:
        first, last = typed[name.start], typed[name.end - 1]
        span = first.start, last.end
        quoted = first is last and first.kind == "quoted"
        text = first.text if quoted else question[first.start : last.end]
        around = [
            {
                singular(t.word)
                for t in typed[a : name.start] + typed[name.end : b]
                if t.kind != "sign"
            }
            for a, b in whole
            if a <= name.start and name.end <= b
        ]
        # In "the Thames river" the last word may be the type, though a longer name has it too.
        own = {"the"}.union(*(world.type_words(match.type) for match, _ in name.matches))
        inside = any(words - own for words in around) and not name.short
        article = (name.start - 1, name.end) in whole and typed[name.start - 1].text == "The"
        typed_too = any(
            other.start == name.start
            and other.end == name.end - 1
            and not other.short
            and not last.text[0].isupper()
            and any(singular(last.word) in world.type_words(m.type) - own for m, _ in other.matches)
            for other in names
        )
        cost = costs.MENTION + costs.INSIDE_NAME * (inside or article or typed_too)
        if place[name.start] < place[name.end]:
            value = Value(text, span, matches=name.matches, quoted=quoted, short=name.short)
            symbol = "NAMES" if name.together else "NAME"
            mentions.add(symbol, place[name.start], place[name.end], Candidate(value, cost))


def _add_other_uses(
    world: World, mentions: Mentions, at: int, names: list[Candidate[Value]]
) -> None:
    word, found = mentions.tokens[at].word, mentions.found
    if as_verb := with_states(world, word, names, found.get(("VERB", at, at + 1), [])):
        found["VERB", at, at + 1] = as_verb
    names[:] = [beside_role(each, found.get(("TYPE", at, at + 1), [])) for each in names]


def _owner(value: object) -> str | None:
    if isinstance(value, Measure):
        return value.thing.type
    return value.frame.event if isinstance(value, Verb) else getattr(value, "type", None)


def _keep_nearest(world: World, mentions: Mentions) -> None:
    """In a wide schema most types have a "name". The question is about few of them."""
    crowded = [each for each in mentions.found.values() if len(each) > costs.MAX_SENSES]
    if not crowded:
        return
    plain = [x.value for each in mentions.found.values() if len(each) <= 3 for x in each]
    anchors = {_owner(value) for value in plain if not isinstance(value, Verb)}
    anchors |= {match.type for value in plain for match, _ in getattr(value, "matches", ())}

    def distance(reading: Candidate[Any]) -> float:
        owner = _owner(reading.value)
        ways = (world.joins.distance(a, owner) for a in anchors if a and owner)
        linked = (cost for cost in ways if cost is not None)
        return reading.cost + min(linked, default=costs.LONGEST_JOIN * bool(owner))

    for readings in crowded:
        readings.sort(key=distance)
        # To cut among those that are as near as the nearest would hide a rival.
        close = sum(distance(x) < distance(readings[0]) + costs.MARGIN for x in readings)
        del readings[max(min(close, costs.MAX_EVALUATED + 1), costs.MAX_SENSES) :]
