"""Questions a few words away from a refused one, the likeliest first. None is checked here."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein, JaroWinkler

from askgraph.english.inflection import plural, singular
from askgraph.english.lists import nouns
from askgraph.english.morphology import is_english, is_participle, is_verb
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import Get
from askgraph.retrieval.schema_words.thesaurus import are_related
from askgraph.router.meaning.values import Measure
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import grammar_words
from askgraph.router.text.tokens import Span

Gap = tuple[int, int]  # a run of unknown words, by position
_KEPT = 8  # choices for a gap, and whole repairs
_GAPS = 4
_TYPES = 12  # those nearest to what the question names are all that are weighed
_NOUNS = ("TYPE", "ATTRIBUTE")
_COMPUTING = ("function", "extreme", "higher")
_COUNTING = ("how_many", "number_of", "most")


class Edit(NamedTuple):
    doubt: float  # the lower, the likelier. Only the order matters.
    span: Span
    text: str
    named: bool = False  # puts in a word that the refusal may name as a near one
    slip: bool = False  # only mends the spelling


def edited(question: str, edits: Sequence[Edit]) -> str:
    for _, (start, end), text, *_ in sorted(edits, key=lambda edit: edit.span, reverse=True):
        question = f"{question[:start]}{text}{question[end:]}"
    return " ".join(question.split())


def near_words(world: World, word: str) -> list[str]:
    """The known words that it may be a slip for, in the plural if it is."""
    known = sorted(world.lexicon.vocabulary)
    known += [*map(plural, known), *sorted(grammar_words())]
    limit = 1 if len(word) < 6 else 2
    found = process.extract(word, known, scorer=DamerauLevenshtein.distance, score_cutoff=limit)
    return list({singular(each): each for each, _, _ in found[::-1]}.values())[::-1]


class Repairs:
    def __init__(self, world: World, question: str, mentions: Mentions) -> None:
        self._world = world
        self._question = question
        self._mentions = mentions
        self._words = [token.word for token in mentions.tokens]
        self._types: set[str] = set()
        self._attributes: set[tuple[str, str]] = set()
        self._values: dict[tuple[str, str], int] = {}  # where a value of each attribute stands
        owners = []
        for (symbol, start, _), readings in mentions.found.items():
            least = min((each.cost for each in readings), default=0.0)
            values = [each.value for each in readings if each.cost < least + 1]
            if symbol == "TYPE":
                self._types.update(value.type for value in values)
            elif symbol == "ATTRIBUTE":
                owned = {_attribute(value) for value in values}
                self._attributes |= owned
                owners.append({owner for owner, _ in owned})
            elif symbol == "NAME":
                held = {match[:2]: start for value in values for match, _ in value.matches}
                self._values |= held
                owners.append({owner for owner, _ in held})
        # What the question speaks of that none of its types has tells which type is missing.
        self._implied: dict[str, float] = {}
        for group in (each for each in owners if not each & self._types):
            self._implied |= {x: self._implied.get(x, 0) + len(group) ** -0.5 for x in group}

    def filled(self, gaps: Sequence[Gap]) -> list[tuple[Edit, ...]]:
        """Ways to replace or leave out every run of unknown words."""
        if len(gaps) > _GAPS:
            return []
        repairs: list[tuple[Edit, ...]] = [()]
        ranked = [self._ranked(gap) for gap in gaps]
        # The surest guess may name a type, which tells what the other words are about.
        surest = min((choices[0] for choices in ranked), default=None)
        if surest and len(gaps) > 1 and (types := self._named_types(surest.text)):
            self._types |= types
            ranked = [
                x if singular(x[0].text) == singular(surest.text) else self._ranked(gap)
                for gap, x in zip(gaps, ranked, strict=True)
            ]
        for choices in ranked:
            longer = [(*x, edit) for x in repairs for edit in choices if self._agree(x, edit)]
            repairs = sorted(longer, key=lambda each: sum(edit.doubt for edit in each))[:_KEPT]
        return repairs

    def thinned(self, stuck: int) -> list[Edit]:
        """Single words to leave out, where all are known and reading stops at `stuck`."""
        edits = []
        for at, token in enumerate(self._mentions.tokens):
            if token.kind != "word" or self._is(at, "not", "no", "without", "NUMBER", "compare"):
                continue
            if self._is(at, "SUFFIX", "UNIT") and self._ends(at, *_NOUNS, "NAME", "NUMBER"):
                doubt = 0.0
            elif self._is(at, "VERB") and not self._is(at, *_NOUNS, "have"):
                doubt = 0.5
            elif self._is(at, "aux", "we", "both", "all"):
                doubt = 1.5
            elif self._is(at, *_NOUNS) and self._ends(at, *_NOUNS, "NAME"):
                doubt = 1.0
            elif self._is(at, "NAME") and not self._is(at, *_NOUNS):
                continue
            else:
                doubt = 2.0
            doubt += min(abs(at - stuck - 0.25) / 2, 1.5) if stuck else 0.0
            edits.append(Edit(doubt, (token.start, token.end), ""))
        return sorted(edits)

    def _ranked(self, gap: Gap) -> list[Edit]:
        distinct: dict[tuple[Span, str], Edit] = {}
        for edit in sorted(self._choices(*gap)):
            distinct.setdefault((edit.span, edit.text), edit)
        return list(distinct.values())[:_KEPT]

    def _named_types(self, text: str) -> set[str]:
        senses = (x.sense for _, found in self._world.lexicon.find(text.split()) for x in found)
        return {sense.type for sense in senses if sense.kind == "type"}

    def _agree(self, earlier: Sequence[Edit], edit: Edit) -> bool:
        """One word is replaced alike throughout, and two words by two others."""

        def clashes(other: Edit) -> bool:
            said = {singular(self._question[slice(*x.span)].lower()) for x in (other, edit)}
            alike = singular(other.text) == singular(edit.text)
            return not alike if len(said) == 1 else alike and edit.named

        return all(other.span[1] <= edit.span[0] and not clashes(other) for other in earlier)

    def _is(self, at: int, *symbols: str) -> bool:
        """Whether such a mention starts here."""
        return any((s, at, at + n) in self._mentions.found for s in symbols for n in (1, 2, 3))

    def _ends(self, at: int, *symbols: str) -> bool:
        """Whether such a mention ends just before here."""
        return any((s, at - n, at) in self._mentions.found for s in symbols for n in (1, 2, 3))

    def _choices(self, start: int, end: int) -> Iterator[Edit]:
        span = self._mentions.span(start, end)
        said = self._words[start:end]
        slip = not all(map(is_english, said))
        for place, word in enumerate(near_words(self._world, " ".join(said))):
            yield Edit(place / 2 + (-4 if slip else 3.5), span, word, True, slip)
        yield from self._omissions(start, end)
        acts = self._ends(start, "do", "not", "that", "we", "'to", "aux", *_NOUNS)
        if is_participle(said[0]) or (acts and is_verb(singular(said[0]))):
            ending = "ing" if said[0].endswith("ing") else "ed" if is_participle(said[0]) else "e"
            yield Edit(1.0 if ending != "e" else 1.8, span, "involv" + ending)
        for entity, far in self._nearby():
            yield from self._as_type(entity, far, start, end)
            for attribute in entity.attributes:
                if (entity.name, attribute.name) not in self._world.references:
                    yield from self._as_attribute(entity, attribute, far, start, end)

    def _omissions(self, start: int, end: int) -> Iterator[Edit]:
        span = self._mentions.span
        if self._words[end - 1].endswith("ly"):
            yield Edit(0.0, span(start, end), "")
        elif self._is(end, *_NOUNS, "NAME", "NUMBER") and not self._is(end, "details"):
            yield Edit(1.0, span(start, end), "")
        elif self._ends(start, *_NOUNS, "NAME", "NUMBER", "VERB"):
            yield Edit(1.2, span(start, end), "")
        else:
            first = start - self._ends(start, "all", "anaphor")
            if first and self._is(first - 1, "prep"):  # "in this inn"
                yield Edit(1.8, span(first - 1, end), "")
            yield Edit(3.2, span(start, end), "")

    def _nearby(self) -> Iterator[tuple[EntityType, float]]:
        """The types that the question may be about, each with how far it is from those it names."""
        anchors = sorted(self._types or self._implied)[:_TYPES]

        def distance(name: str) -> float:
            if name in self._types or name in self._implied or not anchors:
                return 0.0
            ways = (way for a in anchors for way in self._world.joins.ways(a, name)[:1])
            return min((cost / 4 for _, cost in ways), default=3.0)

        far = ((entity, distance(entity.name)) for entity in self._world.schema.types)
        return islice(sorted(far, key=lambda pair: pair[1]), _TYPES)

    def _kinship(self, start: int, end: int, own: frozenset[str]) -> float:
        """How much the unknown words are like a name, in meaning or in spelling: 0 to 3."""
        said = [singular(word) for word in self._words[start:end]]
        pairs = [(word, other) for word in said for other in own - nouns("glue")]
        spelt = max((JaroWinkler.similarity(*pair) for pair in pairs), default=0.0)
        related = any(are_related(*pair) for pair in pairs)
        return max(3.0 * (spelt > 0.87), (2.0 + 1 / len(own)) if related else 0.0) + spelt / 10

    def _as_type(self, entity: EntityType, far: float, start: int, end: int) -> Iterator[Edit]:
        word = self._words[end - 1]
        doubt = 2.4 + far / 2 - self._kinship(start, end, self._world.type_words(entity.name))
        doubt += 2.0 * (entity.name in self._types) + 1.5 * (entity.name in self._world.joins.links)
        doubt -= min(1.5 * self._implied.get(entity.name, 0), 2.0) + 0.8 * (not self._types)
        doubt += 1.0 * self._ends(start, "and", "function")
        doubt += 1.5 * (self._words[end : end + 1] == ["of"]) + 2.0 * is_participle(word)
        doubt -= 0.7 * self._ends(start, *_COUNTING, "'of")
        doubt -= 0.7 * (singular(word) in nouns("person") and self._world.is_person(entity.name))
        label = entity.label if singular(word) == word else entity.plural
        yield Edit(doubt, self._mentions.span(start, end), label, True)
        if self._is(end, "ones", *_NOUNS) and not self._is(end, "SUFFIX", "details"):
            ahead = 0.3 if self._is(end, "ones") else -0.3  # "sick people"
            yield Edit(doubt - ahead, self._mentions.span(start, end + 1), entity.plural, True)

    def _as_attribute(
        self, entity: EntityType, attribute: Attribute, far: float, start: int, end: int
    ) -> Iterator[Edit]:
        key = entity.name, attribute.name
        words = self._world.words(*key)
        own = words - self._world.type_words(entity.name) or words
        doubt = 2.8 + 1.5 * far - self._kinship(start, end, own) + 1.0 * attribute.identifier
        doubt += 1.0 * is_participle(self._words[end - 1])
        if key in self._values:
            doubt -= 2.0 if -2 <= self._values[key] - end <= 3 else 0.5
        compared = any(self._is(end + n, "compare", "NUMBER") for n in (0, 1))
        if compared or self._ends(start, *_COMPUTING):
            doubt += -0.8 if attribute.kind == "number" else 1.5
        label = attribute.label
        yield Edit(
            doubt + 2.5 * (key in self._attributes), self._mentions.span(start, end), label, True
        )
        for first, last in ((start - 1, end), (start, end + 1)):  # "formal name", "start moment"
            beside = self._words[first:start] + self._words[end:last] if first >= 0 else []
            if beside and words.intersection(self._world.lexicon.thesaurus.forms(beside[0])):
                yield Edit(doubt - 1.5, self._mentions.span(first, last), label, True)


def _attribute(measure: Measure) -> tuple[str, str]:
    return measure.thing.type, measure.value.attribute if isinstance(measure.value, Get) else ""
