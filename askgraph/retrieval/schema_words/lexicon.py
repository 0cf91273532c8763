"""What a run of words may mean in a schema: a type, an attribute, a role or a definition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from askgraph.english.folding import split_identifier
from askgraph.english.lists import header_words, nouns
from askgraph.english.morphology import noun
from askgraph.english.spelling import Words, content
from askgraph.graph.schema import Schema
from askgraph.retrieval.schema_words.fitting import Said, fitted
from askgraph.retrieval.schema_words.names import Names
from askgraph.retrieval.schema_words.synonyms import Synonyms
from askgraph.retrieval.schema_words.terms import Fit as Fit
from askgraph.retrieval.schema_words.terms import Found as Found
from askgraph.retrieval.schema_words.terms import Term as Term
from askgraph.retrieval.schema_words.thesaurus import Thesaurus, Via

_LONGEST = 8


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.synonyms = Synonyms(schema)
        self._found = lru_cache(4096)(self._find)
        self._fits = lru_cache(20_000)(self._find_fits)
        named = Names(schema)
        self._names, self._words, self._any_type = named.all, named.words, named.of_types
        self.vocabulary = frozenset(
            w for name in self._names if not name.entire for w in name.words
        )
        self.thesaurus = Thesaurus(self.vocabulary)
        self._holding: dict[str, set[int]] = defaultdict(set)
        for place, name in enumerate(self._names):
            for word in name.words:
                self._holding[word].add(place)
        self._types = {n.words for n in self._names if n.sense.kind == "type" and not n.fit}

    def words_of(self, sense: Term) -> Words:
        """Every word in any of the sense's own names."""
        return tuple(self._words.get(sense, ()))

    def attribute_words(self, owner: str, name: str) -> Words:
        return self.words_of(Term("attribute", owner, name))

    def derivatives(self, verb: str) -> Sequence[str]:
        """The schema's words that come from a verb."""
        return self.thesaurus.derivatives(verb)

    def holding(self, word: str) -> list[Term]:
        """The senses with the word in one of their own names, the owner's name aside."""
        names = (self._names[place] for place in sorted(self._holding.get(word, ())))
        return list(
            dict.fromkeys(name.sense for name in names if word not in name.free and not name.entire)
        )

    def find(self, words: Sequence[str]) -> Sequence[tuple[int, list[Found]]]:
        """Each number of leading words that mean something together, with what they may mean."""
        return self._found(tuple(words[:_LONGEST]))

    def _find(self, words: Words) -> list[tuple[int, list[Found]]]:
        ways: dict[int, list[Said]] = defaultdict(list, {0: [Said()]})
        found = []
        for at, word in enumerate(words):
            for said in ways[at]:
                if word in nouns("glue"):
                    ways[at + 1] += [said._replace(glue=said.glue | {word})] if at else []
                    continue
                for length, forms, via in self._steps(words[at:]):
                    longer = Said(said.forms + forms, said.glue, max(said.via, via))
                    if self._places(longer) and longer not in ways[at + length]:
                        ways[at + length].append(longer)
            ends = ways[at + 1] and word not in nouns("glue")
            if ends and (senses := self._fits(tuple(ways[at + 1]))):
                found.append((at + 1, self._by_name(self._plainest(senses))))
        return self.synonyms.weighed(words, found)

    def _plainest(self, senses: list[Found]) -> list[Found]:
        """ "Exports" are the `total_exports`, and not the `annual_change_in_exports`."""
        marks = {
            x: header_words("worked out").intersection(self.words_of(x.sense))
            for x in senses
            if x.sense.kind == "attribute"
        }
        marks = {
            x: words if self._is_number(x.sense) else words & nouns("spare")
            for x, words in marks.items()
        }

        def is_plainer(one: Found, other: Found) -> bool:
            alike = one.sense.type == other.sense.type and _rank(one) <= _rank(other)
            return alike and marks[one] < marks[other]

        return [x for x in senses if x not in marks or not any(is_plainer(y, x) for y in marks)]

    def _by_name(self, senses: list[Found]) -> list[Found]:
        """An "account" is its `account_name` sooner than its `account_code`."""
        short = {x: set(self.words_of(x.sense)) for x in senses if x.fit == Fit.SHORT}
        named = {x.sense.type for x, words in short.items() if "name" in words}
        coded = {x for x, words in short.items() if words & nouns("code")}
        return [
            x
            for x in senses
            if not (x in coded and x.sense.type in named and x.sense.kind == "attribute")
        ]

    def _steps(self, words: Words) -> Iterator[tuple[int, tuple[Words, ...], Via]]:
        """What the leading words may be in the schema. A type's name stands for nothing else."""
        yield 1, tuple(map(self.thesaurus.forms, self._parts(words[0]))), Via.ITSELF
        for length, meant, via in self.thesaurus.stand_ins(words):
            said = content(words[:length])
            own = said if via == Via.COUNTED else ()
            if said not in self._types and self._any_type.isdisjoint(own):
                yield length, tuple((word,) for word in meant), via

    def _places(self, said: Said) -> set[int]:
        """The names that hold all that was said."""
        holding = self._holding
        return set.intersection(
            *(set().union(*(holding.get(form, ()) for form in forms)) for forms in said.forms)
        )

    def _parts(self, word: str) -> Words:
        """Two of the schema's words, where they were typed as one: "birthplace"."""
        own = noun(word)
        if own not in self._holding and word[:1].isalpha() and word[-1:].isdigit():
            return split_identifier(word) or (word,)  # "exam2"
        for cut in range(2, len(own) - 1) if own not in self._holding and len(own) < 30 else ():
            if own[:cut] in self.vocabulary and own[cut:] in self.vocabulary:
                return own[:cut], own[cut:]
        return (word,)

    def _find_fits(self, ways: tuple[Said, ...]) -> list[Found]:
        by_via: dict[Via, dict[Term, Found]] = defaultdict(dict)
        for said in ways:
            best = by_via[said.via]
            for place in sorted(self._places(said)):
                found = fitted(self._names[place], said)
                if found and (found.sense not in best or _rank(found) < _rank(best[found.sense])):
                    best[found.sense] = found
        own = list(by_via[Via.ITSELF].values())
        if any(x.sense.kind == "type" and x.fit < Fit.PIECE and not x.derived for x in own):
            own = [x for x in own if not x.derived]  # "readings" are not who they were `read_by`
        if any(found.fit < Fit.PIECE and not found.derived for found in own):
            whole = any(found.fit == Fit.WHOLE and not found.derived for found in own)
            worst = {"type": Fit.SHORT, "role": Fit.SHORT}
            return [
                found
                for found in own
                if not whole
                or (found.fit <= worst.get(found.sense.kind, Fit.PART) and not found.derived)
            ]
        counts = {s: found for s, found in by_via[Via.COUNTED].items() if self._is_number(s)}
        broader = by_via[Via.BROADER]
        one = sum(s.kind == "type" and x.fit <= Fit.SHORT for s, x in broader.items()) < 2
        others = by_via[Via.SYNONYM] or counts or (broader if one else {})
        kept = {x.sense: x for x in own if x.fit < Fit.PIECE or x.sense not in others}
        return list((others | kept).values())

    def _is_number(self, sense: Term) -> bool:
        attribute = self._schema.by_name[sense.type].by_name.get(sense.name)
        return attribute is not None and attribute.kind == "number" and not attribute.identifier


def _rank(found: Found) -> int:
    return found.fit + found.derived
