"""The senses of words that speak of a graph. There are none where the data has no graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from askgraph.english.graph_kinds import graph_class, sort_nouns
from askgraph.english.inflection import singular
from askgraph.english.lists import table
from askgraph.english.morphology import is_participle, roots, verb_bases
from askgraph.frozen import replace
from askgraph.reasoning.algebra.doubling import one_direction
from askgraph.retrieval.schema_words.lexicon import Fit
from askgraph.retrieval.schema_words.names import is_hierarchy
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import Graphs, Key, Word, graphs_of, key_of, restricted_to
from askgraph.router.meaning.marks import Applied, Candidate, Mark, Remark, Taken
from askgraph.router.meaning.ties import Links, is_reference, link_type
from askgraph.router.meaning.values import NO_LIMIT, Measure, Thing, where
from askgraph.router.meaning.world import World
from askgraph.router.mentions.facts import add_fact_words, sorts_named
from askgraph.router.mentions.names import Name
from askgraph.router.parser.lattice import Mentions
from askgraph.router.text.tokens import Span, Token

_SYMBOLS = {
    "noun": "TIE_NOUN", "state": "TIE_STATE", "place": "TIE_PLACE", "name": "TIE_NAME",
    "lacking": "TIE_END", "without": "TIE_LACK", "time": "TIE_TIME", "manner": "TIE_MANNER",
}  # fmt: skip
_ADVERBIAL = ("place", "time", "manner")
Found = Iterator[tuple[str, int, Any, Word]]  # a symbol, its length, its meaning, and whence


@cache
def _classes() -> dict[str, list[tuple[Key, str, str]]]:
    """The phrases of `graph_words.txt` by their first word, the longest first."""
    index = defaultdict(list)
    for heading, phrases in table("graph_words").items():
        name, _, value = heading.partition(":")
        for key in filter(None, map(key_of, phrases)):
            index[key[0]].append((key, name, value or name))
    return {word: sorted(each, key=lambda x: -len(x[0])) for word, each in index.items()}


def _phrases(words: Sequence[str], start: int) -> Iterator[tuple[int, str, str]]:
    for key, name, value in _classes().get(words[start], ()):
        if tuple(words[start : start + len(key)]) == key:
            yield start + len(key), name, value


def graph_asides(
    world: World, typed: list[Token], names: list[Name], dropped: set[int], floats: dict[str, Span]
) -> None:
    """Adds to what the grammar does not see: "directly", "in either direction"."""
    if not graphs_of(world.schema).whole:
        return
    spelt = {at for name in names if name.exact for at in range(name.start, name.end)}
    deep = floats.get("deep", (0, 0))
    places = [
        at
        for at, token in enumerate(typed)
        if token.word not in graph_class("unsaid") and not deep[0] <= token.start < deep[1]
    ]
    words, start = [typed[at].word for at in places], 0
    while start < len(words):
        asides = (x for x in _phrases(words, start) if x[1].startswith("aside"))
        end, name, value = next(asides, (start + 1, "", ""))
        run = places[start:end]
        idle = name == "aside" or (name and {*words[end : end + 1]} & graph_class("sequenced"))
        verb = tuple(words[start:end]) in graphs_of(world.schema).words  # to "direct" a film
        if (
            idle
            and not verb
            and spelt.isdisjoint(run)
            and not _is_the_datas(world, words[start:end], True)
        ):
            dropped.update(run)
            floats.setdefault(value, (typed[run[0]].start, typed[run[-1]].end))
        start = end
    for at in reversed(range(len(typed))):  # a comma that set an aside off
        after = next((typed[x].word for x in range(at + 1, len(typed)) if x not in dropped), ".")
        if typed[at].word == "," and (after in (",", ".") or dropped.issuperset(range(at))):
            dropped.add(at)


def _is_the_datas(world: World, words: Sequence[str], in_part: bool = False) -> bool:
    """Whether a type, column or definition has the words for its name."""
    senses = (x for n, found in world.lexicon.find(words) if n == len(words) for x in found)
    return any(
        (x.fit == Fit.WHOLE or (in_part and x.fit < Fit.PIECE))
        and not (x.synonym or x.derived)
        and x.sense.kind != "role"
        and (x.sense.type, x.sense.name) not in world.references
        and not (x.sense.kind == "condition" and x.sense.name in sort_nouns())
        and not (x.sense.kind == "type" and world.schema.by_name[x.sense.type].ends)
        for x in senses
    )


def add_graph_words(world: World, mentions: Mentions) -> None:
    graphs = graphs_of(world.schema)
    if not graphs.all:
        return
    words = [token.word for token in mentions.tokens]
    fronted = words[:1] if words[1:] and words[1] in graph_class("asking") else []
    for start in range(len(words)):
        for end, name, value in _phrases(words, start):
            if name not in _UNSEEN and not (
                name in ("score", "component_word") and _is_the_datas(world, words[start:end])
            ):
                mentions.add(name, start, end, Candidate(value))
        for symbol, length, meaning, word in _senses(world, graphs, words[start:] + fronted):
            stranded = start + length > len(words)  # "to whom is Ann married"
            if stranded and (length == 1 or symbol not in ("TIE_STATE", "TIE_VERB")):
                continue
            length -= stranded
            managed = _is_management(world, word)
            if managed and any(mentions.found.get((x, start, start + length)) for x in _LEXICAL):
                continue
            span = mentions.span(start, start + length)
            marks: list[Mark] = [Taken(span, _told(world, symbol, word))]
            marks += [Remark("doubt", word.guess)] if word.guess and symbol != "TYPE" else []
            marks += [Applied("fronted")] * stranded
            cost = costs.MENTION + costs.INFLECTED * (symbol == "TYPE")
            cost += costs.LOOSE * managed
            mentions.add(symbol, start, start + length, Candidate(meaning, cost, tuple(marks)))
    _drop_glue(mentions)
    add_fact_words(world, mentions)
    for (symbol, *run), senses in mentions.found.items():
        if symbol == "TYPE":
            # "Nationality" is what a link leads to, and hardly the link.
            said = {x for x in ("TIE_NOUN", "TIE_LINKS") if (x, run[0], run[1]) in mentions.found}
            senses[:] = [_as_links(world, each, said == {"TIE_NOUN"}) for each in senses]


def _drop_glue(mentions: Mentions) -> None:
    """Words that say what is asked of a route are not passed over one by one: "is there"."""
    asking = [run for symbol, *run in mentions.found if symbol == "asks_for"]
    for symbol, start, end in list(mentions.found):
        if symbol == "route_glue" and any(a <= start and end <= b for a, b in asking):
            del mentions.found[symbol, start, end]


@lru_cache(16)
def nodes_spoken_of(world: World, question: str) -> list[str]:
    """The types that a relation of the question may start at."""
    graphs, words = graphs_of(world.schema), list(key_of(question))
    ties = [x.tie for x in graphs.all]
    if not graphs.whole:
        senses = (
            x for at in range(len(words)) for x in _senses(world, graphs, words[at:] + words[:1])
        )
        ties = [word.tie for symbol, *_, word in senses if symbol != "TIE_NAME"]
    return sorted({end for tie in ties for end in (tie.start, tie.end) if end})


def _as_links(world: World, sense: Candidate[Thing], unlikely: bool) -> Candidate[Thing]:
    unlikely = unlikely and bool(world.schema.by_name[sense.value.type].ends)
    cost = sense.cost + costs.LINK_TYPE * unlikely
    return sense._replace(value=_once(world, sense.value), cost=cost)


_LEXICAL = ("TYPE", "VERB")
_UNSEEN = (
    "aside",
    "aside_before",
    "sequenced",
    "weighs",
    "ends",
    "gender",
    "gendered",
    "two_way",
    "ranking",
    "asking",
    "within_work",
    "family",
    "causing",
    "holding",
    "vaguely_connected",
)


def _is_management(world: World, word: Word) -> bool:
    """Who reports to whom has nouns and verbs in the lexicon, which come first."""
    owners = {link_type(arc) for arc in word.tie.arcs}
    return any(x.source in owners and is_hierarchy(x) for x in world.schema.relations)


def _told(world: World, symbol: str, word: Word) -> str:
    if word.slot == "nodes":
        return f"the type {world.schema.by_name[word.tie.start].label}"
    names = dict.fromkeys(link_type(arc) for arc in word.tie.arcs)
    return f"the links of {' and '.join(names)}"


def _once(world: World, thing: Thing) -> Thing:
    """Where each link has a row for each direction, the links are those of one direction."""
    test = one_direction(world.schema, thing.type)
    if test is None or thing.role:
        return thing
    once = where(test).conditions
    return replace(thing, limit=replace(thing.limit, conditions=thing.limit.conditions + once))


def _senses(world: World, graphs: Graphs, words: list[str]) -> Found:
    for length in range(1, min(graphs.longest, len(words)) + 1):
        said = tuple(words[:length])
        stem = (*said[:-1], singular(said[-1]))
        if said[-1] == "people":
            stem = (*said[:-1], "person")
        known = [x for key in dict.fromkeys((said, stem)) for x in graphs.words.get(key, ())]
        taken = bool(known) and _is_the_datas(world, said)
        for word in known:
            if word.slot == "noun" and not word.tie.end:
                (arc,) = word.tie.arcs
                figure = Measure(Thing(link_type(arc), spoken=False), arc.head)
                yield "ATTRIBUTE", length, figure, word
            elif word.slot in ("state", "name", *_ADVERBIAL):
                if word in graphs.words.get(said, ()):
                    yield _SYMBOLS[word.slot], length, word.tie, word
            elif word.slot in ("links", "nodes"):
                yield from _types(world, word, said, stem != said, taken)
            elif word.slot in _SYMBOLS and not (taken and word.tie.repeats and not word.own):
                yield _SYMBOLS[word.slot], length, word.tie, word
        for base in sorted(verb_bases(said[0]) | {said[0]}):
            for word in graphs.words.get((base, *said[1:]), ()):
                if word.slot == "verb":
                    yield from _verb(said, word)
                elif word.slot in _ADVERBIAL and base != said[0]:
                    yield _SYMBOLS[word.slot], length, word.tie, word
    yield from _derived(graphs, words[0])


def _verb(said: Key, word: Word) -> Found:
    yield "TIE_VERB", len(said), word.tie, word
    if said[0].endswith("ing"):
        yield "TIE_STATE", len(said), word.tie, word
    elif is_participle(said[0]):
        yield "TIE_DONE", len(said), word.tie.back(), word


def _derived(graphs: Graphs, typed: str) -> Found:
    """ "Singer" from `sung_by`, and "directed" from `director`."""
    noun = singular(typed)
    if noun.endswith(("er", "or", "ist")) and not any(
        x.slot == "noun" for x in graphs.words.get((noun,), ())
    ):
        for base in sorted(roots(noun) - {noun}):
            agents = (x for x in graphs.words.get((base,), ()) if x.slot == "agent")
            yield from (("TIE_NOUN", 1, word.tie, word) for word in agents)
    for base in sorted(verb_bases(typed)):
        stem = base.removesuffix("e")
        for doer in dict.fromkeys((f"{stem}er", f"{stem}or", f"{base}{base[-1]}er")):
            for word in graphs.words.get((doer,), ()):
                if word.slot == "doer":
                    yield from _verb((typed,), word)


def _types(world: World, word: Word, said: Key, plural: bool, taken: bool) -> Found:
    tie = word.tie
    if word.slot == "nodes":
        senses = (x for _, found in world.lexicon.find(said) for x in found)
        role = any(x.sense.kind == "role" and not (x.synonym or x.derived) for x in senses)
        if not (role or sorts_named(world, said[-1])) and not _is_the_datas(
            world, said, in_part=True
        ):
            yield "TYPE", len(said), Thing(tie.start, plural=plural), word
        return
    if taken:
        return
    yield "TIE_LINKS", len(said), Links(tie), word
    rows = {link_type(arc) for arc in tie.arcs}
    if len(rows) == 1 and not is_reference(tie.arcs[0]):
        test = restricted_to(tie)
        thing = Thing(rows.pop(), where(test) if test else NO_LIMIT, plural=plural)
        yield "TYPE", len(said), thing, word
