"""The graphs in a schema, and the words for them: from their names, and from the catalogue."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from askgraph.english.graph_kinds import (
    graph_class,
    graph_kinds,
    has_trait,
    kind_named,
    relation_words,
    sort_nouns,
    sorts_at,
)
from askgraph.english.inflection import singular
from askgraph.english.lists import cues, nouns, table
from askgraph.english.morphology import is_participle, is_verb, verb_bases
from askgraph.frozen import replace
from askgraph.graph.schema import EntityType, Hop, Schema
from askgraph.reasoning.algebra.plan import THIS, All, Apply, Arcs, Const, Filter, Follow, Get, Plan
from askgraph.router.meaning.places import Places
from askgraph.router.meaning.ties import Tie, by_ends, is_reference, link_type, merged, onward
from askgraph.router.meaning.world import World
from askgraph.router.text.tokens import tokenize

Key = tuple[str, ...]
_OTHER = {"male": "female", "female": "male"}
_UNRECORDED = "Those whose gender is not recorded were included."
_SLOTS = ("noun", "verb", "state", "place", "time", "manner", "lacking", "without")


class Graph(NamedTuple):
    """One named relation between nodes."""

    name: str
    tie: Tie  # as it is stored
    kind: str | None
    backward: bool = False  # it runs against its kind
    taught: bool = False  # the model or the grammar of tables has its own words for it
    part: bool = False  # it is one kind of link among those of a table


class Word(NamedTuple):
    slot: str  # one of `_SLOTS`, or "links", "nodes", "name" or "agent"
    tie: Tie
    own: bool = False  # from the relation's own name
    guess: str = ""  # what is assumed, where the links do not say what they are
    general: bool = False  # it may be said of any graph


def key_of(phrase: str) -> Key:
    return tuple(x.word for x in tokenize(phrase) if x.word not in graph_class("unsaid"))


@lru_cache(8)
def graphs_of(schema: Schema) -> "Graphs":
    return Graphs(schema)


def has_graph(world: World) -> bool:
    return bool(graphs_of(world.schema).all)


def has_network(world: World) -> bool:
    """Whether some links join things of one type."""
    return bool(graphs_of(world.schema).whole)


def has_hierarchy(world: World) -> bool:
    return bool(graphs_of(world.schema).upward)


def has_works(world: World) -> bool:
    return bool(graphs_of(world.schema).works)


def has_edge_list(world: World) -> bool:
    return any(entity.ends for entity in world.schema.types)


class Graphs:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.all = list(self._found())
        self.bare = frozenset(
            x.name
            for x in self.all
            if x.name in schema.by_name and not x.taught
            if tuple(schema.by_name[x.name].by_name) == ("subject", "object")
        )
        self.valued = {
            entity.name: hop
            for entity in schema.types
            for hop in schema.hops(entity.name)
            if hop.relation == "subject" and tuple(entity.by_name) == ("subject", "value")
        }
        nodes = {x.name for x in schema.types if tuple(x.by_name) == ("name",)}
        told = any(x.taught for x in self.all)
        self.only_facts = not told and schema.by_name.keys() <= {*self.bare, *self.valued, *nodes}
        self.sorts: dict[Key, list[tuple[str, str]]] = defaultdict(list)  # a type and its condition
        for owner in dict.fromkeys(end for x in self.all for end in (x.tie.start, x.tie.end)):
            for condition in schema.by_name[owner].conditions:
                for noun in sort_nouns().get(condition.label, ()):
                    self.sorts[key_of(noun)].append((owner, condition.label))
        self.words: dict[Key, list[Word]] = defaultdict(list)
        within = [x for x in self.all if x.tie.repeats and not x.part]
        # What "hops" and "neighbours" go along: every link within a type.
        self.whole = {
            name: merged([x.tie for x in within if x.tie.start == name])
            for name in dict.fromkeys(x.tie.start for x in within)
        }
        hops = [
            hop for x in within if not is_reference(x.tie.arcs[0]) for hop in schema.ends(x.name)
        ]
        self.ends = frozenset(
            (*hops, *(hop.back() for hop in hops))
        )  # between those and their nodes
        rising = [x for x in self.all if x.tie.repeats and has_trait(x.kind, "upward")]
        # From each thing of a hierarchy to all that are above it.
        self.upward = {
            tie.start: replace(tie, depth="soft")
            for tie in by_ends([x.tie.back() if x.backward else x.tie for x in rising])
        }
        for tie in self.whole.values():
            self._add_kind("general", tie)
            if all(map(self._is_unnamed, (x for x in within if x.tie.start == tie.start))):
                self._add_guesses(tie)
        kinds: dict[tuple[str, str, str], list[Tie]] = defaultdict(list)
        for graph in self.all:
            if graph.kind and not (graph.taught and graph.kind != "staff"):
                tie = graph.tie.back() if graph.backward else graph.tie
                gendered = self._is_gendered(graph)
                kinds[graph.kind, tie.start, tie.end].append(tie)
                for key, slot, each in self._gendered_words(graph) if gendered else ():
                    self._add(key, Word(slot, each, own=True))
        named = [replace(merged(ties), kind=kind) for (kind, _, _), ties in kinds.items()]
        for tie in named:
            self._add_kind(tie.kind, tie)
        self.works = by_ends([tie for tie in named if has_trait(tie.kind, "made")])
        for tie in self.works:
            self._add(("by",), Word("state", tie))
        for tie in self._figures():
            self._add_kind(tie.kind, tie)
        for graph in self.all:
            self._add_name(graph)
        self._widen_places(Places(named))
        self.relatives = dict(self._relatives())
        self.longest = max(map(len, self.words), default=0)

    def _found(self) -> Iterator[Graph]:
        schema = self._schema
        inferred = {x.value for x in schema.inferences if x.place == ("verbs",)}
        events = {x.event for x in schema.verbs if not any(f'"{x.event}"' in v for v in inferred)}
        for entity in (each for each in schema.types if each.ends):
            tail, head = schema.ends(entity.name)
            arc = Arcs(All(entity.name), Follow(THIS, tail), Follow(THIS, head))
            tie = Tie(tail.end, head.end, ((arc,),), mutual=entity.doubled)
            if not entity.directed and tie.repeats:
                tie = tie.either_way()
            kind, backward = kind_named(entity.name) or (None, False)
            if entity.graph and entity.graph != kind:
                kind, backward = entity.graph, False
            taught = entity.name in events
            yield Graph(entity.name, replace(tie, kind=kind or ""), kind, backward, taught)
            yield from self._parts(entity, tie)
        for relation in schema.relations:
            if relation.source == relation.target:
                arc = Arcs(All(relation.source), THIS, Follow(THIS, relation.hop))
                tie = Tie(relation.source, relation.source, ((arc,),))
                names = (relation.name, relation.label, *relation.words)
                kind, backward = next(filter(None, map(kind_named, names)), (None, False))
                if kind == "parents" and relation_words(relation.name) == ("parent",):
                    kind = "hierarchy"
                tie = tie.either_way() if has_trait(kind, "mutual") else tie
                taught = kind == "staff" or bool(relation.words)
                yield Graph(relation.name, replace(tie, kind=kind or ""), kind, backward, taught)

    def _figures(self) -> Iterator[Tie]:
        """Triples whose objects are numbers lead to values, which are of no type."""
        for name, hop in self.valued.items():
            if named := kind_named(name):
                arc = Arcs(All(name), Follow(THIS, hop), Get(THIS, "value"))
                yield Tie(hop.end, "", ((arc,),), kind=named[0])

    def _widen_places(self, places: Places) -> None:
        inside = [x.tie for x in self.words.get(("in",), ()) if places.tells_of(x.tie)]
        for words in self.words.values():
            for slot in ("state", "verb", "place"):
                own = [x for x in words if x.slot == slot and places.tells_of(x.tie)]
                words[:] = [x for x in words if x not in own]
                words += (
                    [Word(slot, tie) for tie in places.widened([x.tie for x in own])] if own else []
                )
            for at, (slot, tie, *_) in enumerate(words):
                outer = has_trait(tie.kind, "encloses") and not has_trait(tie.kind, "upward")
                if slot == "noun" and outer:
                    words[at] = words[at]._replace(tie=places.from_afar(tie, inside))

    def _relatives(self) -> Iterator[tuple[Key, list[list[Word]]]]:
        """Each noun of `kinship.txt` whose every link is one relation of a family."""

        def links(noun: str) -> list[Word]:
            own = (x for x in self.words.get((noun,), ()) if x.slot == "noun")
            return [x for x in own if x.tie.kind in graph_class("family")]

        for noun, phrases in table("kinship").items():
            chains = [list(map(links, phrase.split())) for phrase in phrases]
            if all(len(link) == 1 for chain in chains for link in chain):
                yield key_of(noun), [[link[0] for link in chain] for chain in chains]

    def sorts_at(self, hop: Hop) -> frozenset[str]:
        """Those that the catalogue admits at one end of a link. None, if it admits any."""
        kind, backward = kind_named(hop.start) or ("", False)
        ends = self._schema.ends(hop.start)
        if not kind or hop not in ends:
            return frozenset()
        return sorts_at(kind, "heads" if (hop == ends[0]) == backward else "tails")

    def _parts(self, entity: EntityType, whole: Tie) -> Iterator[Graph]:
        for value in entity.link_kinds if entity.link_kind else ():
            tie = whole.along(Apply("=", (Get(THIS, entity.link_kind or ""), Const((value,)))))
            kind, backward = kind_named(value) or (None, False)
            kind = None if kind == "routes" else kind
            if has_trait(kind, "mutual") and tie.repeats:
                tie = tie.either_way()
            yield Graph(value, tie, kind, backward, part=True)

    def _is_unnamed(self, graph: Graph) -> bool:
        words = {singular(word) for word in relation_words(graph.name)}
        typed = any(x.part and x.kind for x in self.all if x.tie.start == graph.tie.start)
        return graph.kind is None and bool(words & graph_class("ends:links")) and not typed

    def _add(self, key: Key, word: Word) -> None:
        if key and word not in self.words[key]:
            self.words[key].append(word)

    def _add_guesses(self, tie: Tie) -> None:
        """Links that do not say what they are may be spoken of as any kind with one direction."""
        for kind in graph_kinds():
            if has_trait(kind, "loose"):
                each = tie.either_way() if has_trait(kind, "mutual") else tie
                way = "either way" if each.mutual else "from each one's start to its end"
                guess = f"The links do not say what they are, and were followed {way}."
                self._add_kind(kind, each, guess)

    def _add_kind(self, kind: str, tie: Tie, guess: str = "") -> None:
        label = self._schema.by_name[tie.start].label.split()[-1]
        for heading, phrases in graph_kinds()[kind].items():
            *marks, slot = heading.split()
            each: Tie | None = tie
            if not tie.end and slot not in ("time", "noun"):
                continue
            if slot in _SLOTS:
                each = self._marked(tie, marks)
            elif slot not in ("links", "nodes") or not tie.repeats:
                continue
            if each and (slot != "nodes" or marks or label in graph_class("ends:nodes")):
                for key in map(key_of, phrases):
                    known = [x for x in self.words.get(key, ()) if x.slot == slot]
                    rivals = [x for x in known if x.tie.start == each.start]
                    if guess and rivals:
                        continue
                    if kind != "general":  # a kind's own sense outbids the general one
                        outbid = [x for x in rivals if x.general or (x.guess and not x.tie.after)]
                        self.words[key] = [x for x in self.words[key] if x not in outbid]
                    doubt = guess or _UNRECORDED * _is_denial(each.after)
                    self._add(key, Word(slot, each, guess=doubt, general=kind == "general"))

    def _marked(self, tie: Tie, marks: list[str]) -> Tie | None:
        """The tie that a heading such as "back deep noun" speaks of."""
        if not tie.repeats and set(marks) - {"back", "soft", "male", "female"}:
            return None
        tie = tie.back() if "back" in marks else tie.either_way() if "both" in marks else tie
        if times := ("twice" in marks) * 2 + ("thrice" in marks) * 3:
            tie = replace(tie, steps=tie.steps * times)
        if "peer" in marks:
            tie = replace(tie, steps=tie.steps + tie.back().steps, others=True)
        if tie.repeats and ("deep" in marks or "soft" in marks):
            tie = replace(tie, depth="deep" if "deep" in marks else "soft")
        for gender in ("male", "female"):
            if gender in marks:
                test = self._gender(tie.end, gender)
                return replace(tie, after=test) if test else None
        return tie

    def _gender(self, owner: str, gender: str) -> Plan | None:
        values = Const(tuple(sorted(graph_class(f"gender:{gender}"))))
        for attribute in self._schema.by_name[owner].attributes:
            if attribute.label in graph_class("gender:column") and attribute.kind == "text":
                return Apply("=", (Get(THIS, attribute.name), values))
        for graph in self.all:
            naming = self._schema.by_name[graph.tie.end].naming
            if graph.kind == "gender" and graph.tie.start == owner and naming:
                # Few things in a graph have every fact, so only another gender rules one out.
                others = Const(tuple(sorted(graph_class(f"gender:{_OTHER[gender]}"))))
                return Apply("not", (Apply("=", (Get(onward(graph.tie, THIS), naming), others)),))
        return None

    @staticmethod
    def _is_gendered(graph: Graph) -> bool:
        return bool(graph_class("gendered").intersection(relation_words(graph.name)))

    @staticmethod
    def _gendered_words(graph: Graph) -> Iterator[tuple[Key, str, Tie]]:
        """Where a relation is called `father`, "dad" is that relation and no parent of a gender."""
        first, *rest = relation_words(graph.name)
        tie = graph.tie.back() if rest == ["of"] else graph.tie
        for heading, phrases in graph_kinds()[graph.kind or ""].items():
            if singular(first) in phrases and heading.endswith(("male noun", "female noun")):
                yield from ((key_of(each), "noun", tie) for each in phrases)
        if graph.kind == "marriage":
            yield (first,), "noun", graph.tie

    def _add_name(self, graph: Graph) -> None:
        """A relation's name is a noun or a verb, as its words show."""
        words, tie = relation_words(graph.name), graph.tie
        if not words:
            return
        stem = (*words[:-1], singular(words[-1]))
        rows = link_type(tie.arcs[0]) != tie.start
        for key in (key_of(graph.name), words):
            self._add(key, Word("name", tie, own=True))
        general = graph_class("ends:links").intersection(stem) or graph.kind == "routes"
        if rows and tie.repeats and (general or (graph.part and self._is_means(graph))):
            self._add(stem, Word("links", tie, own=True))
            self._add(stem[-1:], Word("links", tie, own=True))
        elif not graph.taught:
            for key, slot, each in _senses(words, tie):
                # The catalogue's sense also knows the relation's inverse, and how deep it goes.
                known = (x for x in self.words.get(key, ()) if x.slot == slot and x.tie.kind)
                if not (graph.kind and any(x.tie.kind == graph.kind for x in known)):
                    self._add(key, Word(slot, each, own=True))

    def _is_means(self, graph: Graph) -> bool:
        return self._schema.by_name[link_type(graph.tie.arcs[0])].graph == "routes"


def _is_denial(test: Plan | None) -> bool:
    return isinstance(test, Apply) and test.operator == "not"


def _senses(words: Key, tie: Tie) -> Iterator[tuple[Key, str, Tie]]:
    first, last = words[0], words[-1]
    bases = [base for base in sorted(verb_bases(first)) if is_verb(base)]
    inflected = [base for base in bases if base != first]
    stem = (*words[:-1], singular(last))
    if len(words) > 1 and last == "by" and inflected:
        for base in inflected:
            yield (base, *words[1:-1]), "verb", tie.back()
            yield (base,), "agent", tie
    elif len(words) > 1 and last == "of":
        yield (*words[:-2], singular(words[-2])), "noun", tie.back()
        yield words, "state", tie
    elif len(words) > 1 and last in cues("preposition"):
        yield words, "state", tie
        yield from (((base, *words[1:]), "verb", tie) for base in inflected or bases)
        if last in ("in", "at"):
            yield from (((x, *words[1:-1]), "place", tie) for x in (first, *inflected))
    elif inflected and not first.endswith("ing") and singular(last) not in nouns("person"):
        acts = len(words) == 1 or is_participle(first)
        for base in inflected if acts else ():
            yield (base,), "verb", tie
            yield (base,), "agent", tie.back()
        if len(words) > 1:
            yield stem, "noun", tie
            yield stem[1:], "noun", tie
        elif not tie.repeats and first.endswith("s"):
            yield stem, "noun", tie
    else:
        yield stem, "noun", tie
        if len(words) == 3 and words[1] == "of":  # "place of birth", "birth place"
            yield (words[2], words[0]), "noun", tie
        if len(words) == 1:
            yield stem, "doer", tie.back()
            yield from (((base,), "verb", tie) for base in bases if tie.repeats and _acts(base))


def _acts(word: str) -> bool:
    return word not in nouns("person") and not word.endswith(("er", "or"))


def restricted_to(tie: Tie) -> Plan | None:
    """The test that all of a tie's links pass, if there is one."""
    rows = tie.arcs[0].of
    return rows.where if isinstance(rows, Filter) else None
