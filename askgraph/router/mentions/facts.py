"""Words in a graph of bare facts, where a relation is no table and a node has no type."""

from functools import lru_cache

from askgraph.english.graph_kinds import graph_class, is_wide
from askgraph.english.inflection import singular
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Const, Get
from askgraph.router.composing.conditions import equals
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import Graphs, Key, graphs_of, key_of
from askgraph.router.meaning.marks import Candidate, Mark, Remark, Taken
from askgraph.router.meaning.values import Measure, Thing, Verb, where
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions


def sorts_named(world: World, word: str) -> list[tuple[str, str]]:
    """Each type that has a condition for the sort of that noun, and the condition's label."""
    noun = "person" if word == "people" else singular(word)
    return graphs_of(world.schema).sorts.get((noun,), [])


def add_fact_words(world: World, mentions: Mentions) -> None:
    graphs = graphs_of(world.schema)
    _drop_tables(graphs, mentions)
    _add_relatives(graphs, mentions)
    _add_ranks(world, mentions)
    _add_parted_nouns(graphs, mentions)
    for at, token in enumerate(mentions.tokens):
        for owner, label in sorts_named(world, token.word):
            plural = token.word == "people" or singular(token.word) != token.word
            thing = Thing(owner, where(world.definitions[owner, label]), plural=plural)
            marks: list[Mark] = [Taken(mentions.span(at, at + 1), f"the nodes of the sort {label}")]
            if like := _lookalikes(world, owner, label):
                marks.append(Remark("doubt", f"The data does not tell a {label} from a {like[0]}."))
            mentions.found.pop(("CONDITION", at, at + 1), None)
            mentions.add("TYPE", at, at + 1, Candidate(thing, costs.MENTION, tuple(marks)))


def _add_ranks(world: World, mentions: Mentions) -> None:
    """In a hierarchy, the name of a rank is a noun for the things that have it: "districts"."""
    words = [singular(token.word) for token in mentions.tokens]
    for key, thing in _ranks(world):
        for start, end in _runs(words, key):
            senses = mentions.found.setdefault(("TYPE", start, end), [])
            senses[:] = [x for x in senses if x.value.limit.conditions or x.cost <= costs.MENTION]
            noun = replace(thing, plural=words[end - 1] != mentions.tokens[end - 1].word)
            mark = Taken(mentions.span(start, end), "the nodes of that rank")
            senses.append(Candidate(noun, costs.MENTION, (mark,)))


def _runs(words: list[str], key: Key) -> list[tuple[int, int]]:
    runs = ((start, start + len(key)) for start in range(len(words)))
    return [(start, end) for start, end in runs if key and tuple(words[start:end]) == key]


@lru_cache(8)
def _ranks(world: World) -> list[tuple[Key, Thing]]:
    """Each value of a column such as `rank`, with the nodes of a hierarchy that have it."""
    found = []
    for entity in world.schema.types:
        path = tuple(hop.back() for hop in world.schema.hops(entity.name) if not hop.inverse)
        path = () if entity.name in graphs_of(world.schema).whole else path
        tie = graphs_of(world.schema).upward.get(path[0].start if len(path) == 1 else entity.name)
        if tie is None or tie.kind == "staff":  # people's ranks are no levels of their hierarchy
            continue
        for name in (x.name for x in entity.attributes if x.kind == "text"):
            ranking = world.words(entity.name, name) & graph_class("ranking")
            for value in world.lookup.few_values(entity.name, name) if ranking else ():
                test = equals(Get(THIS, name), Const((value,)))
                key = tuple(map(singular, key_of(str(value))))
                found.append((key, Thing(tie.start, where(test, path))))
    return found


def _add_relatives(graphs: Graphs, mentions: Mentions) -> None:
    words = [singular(token.word) for token in mentions.tokens]
    for key, chains in graphs.relatives.items():
        for start, end in _runs(words, key):
            marks: list[Mark] = [Taken(mentions.span(start, end), "a relative's relative")]
            marks += dict.fromkeys(Remark("doubt", y.guess) for x in chains for y in x if y.guess)
            ties = tuple(tuple(word.tie for word in chain) for chain in chains)
            mentions.add("TIE_CHAINS", start, end, Candidate(ties, costs.MENTION, tuple(marks)))


def _add_parted_nouns(graphs: Graphs, mentions: Mentions) -> None:
    """The "birth" of "the place of Ann's birth", and its "place of"."""
    words = [token.word for token in mentions.tokens]
    for last in (at for at in range(1, len(words)) if words[at - 1] == "'s"):
        for first in range(last - 2):
            causes = words[first] in graph_class("causing")
            opening = ("cause", "of") if causes else tuple(words[first : first + 2])
            for word in graphs.words.get((*opening, words[last]), ()):
                if word.slot == "noun" and word.tie.end:
                    end = first + 2 - causes
                    mark = Taken(mentions.span(first, end), f"the links of {word.tie.kind}")
                    mentions.add(
                        "TIE_OPENING", first, end, Candidate(word.tie, costs.MENTION, (mark,))
                    )
                    mentions.add("TIE_CLOSING", last, last + 1, Candidate(word.tie))


def _lookalikes(world: World, owner: str, label: str) -> list[str]:
    """Other sorts with the very same test."""
    tests = {x.label: x.expression for x in world.schema.by_name[owner].conditions}
    same = [x for x in tests if tests[x] == tests[label] and not is_wide(x)]
    return [x for x in same if x != label] if label in same else []


def _drop_tables(graphs: Graphs, mentions: Mentions) -> None:
    """A bare relation is spoken of by its own words. As a table it would invite joins by chance."""
    for (symbol, start, end), senses in list(mentions.found.items()):
        if symbol == "VERB":
            senses[:] = [each for each in senses if _is_apt(graphs, each.value)]
        elif symbol == "TYPE":
            for each in (x for x in senses if x.value.type in graphs.valued):
                figure = Measure(Thing(each.value.type, spoken=False), Get(THIS, "value"))
                mentions.add("ATTRIBUTE", start, end, each._replace(value=figure))
            named = any((x, start, end) in mentions.found for x in ("TIE_NAME", "TIE_LINKS"))
            tables = {*graphs.valued, *(() if named else graphs.bare)}
            senses[:] = [each for each in senses if each.value.type not in tables]
        if not senses:
            del mentions.found[symbol, start, end]


def _is_apt(graphs: Graphs, verb: Verb) -> bool:
    """Where there is nothing but facts, a verb that no relation has could stand for any of them."""
    if verb.frame.event in graphs.valued or verb.base in graph_class("holding"):
        return True
    return not (graphs.only_facts or verb.frame.event in graphs.bare)
