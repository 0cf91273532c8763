"""What could stand in place of unknown words, by what their place in the question calls for."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein, JaroWinkler

from askgraph.answering.refusing.parts import main_numbers
from askgraph.english.folding import split_identifier
from askgraph.english.inflection import plural, singular
from askgraph.english.lists import listed, nouns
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
_FAR_FETCHED = 5.0  # the doubt past which nothing is offered
_TYPES = 12  # those nearest to what the question names are all that are weighed
NOUNS = ("TYPE", "ATTRIBUTE")
_COMPUTING = ("function", "extreme", "higher")
_COUNTING = ("how_many", "number_of", "most")
_INITIALS = 4  # letters that a shortening may have
_FEW = 12  # values of a column, past which none is guessed at

Role = Literal["counted", "figure", "split", "state", "any"]
# How ill each kind of name suits each place in a question.
_MISFIT: dict[Role, dict[str, float]] = {
    "counted": {"type": -0.5, "amount": 0.0, "label": 0.3, "date": 4.0},
    "figure": {"type": 2.0, "amount": -0.9, "label": 4.0, "date": 3.0},
    "split": {"type": 0.0, "amount": 1.5, "label": 0.0, "date": 1.0},
    "state": {"type": 4.0, "amount": 4.0, "label": 4.0, "date": 4.0},
    "any": {"type": 0.0, "amount": 0.0, "label": 0.0, "date": 1.0},
}


@cache
def _money() -> frozenset[str]:
    return listed("related", "money", "income")


class Edit(NamedTuple):
    doubt: float  # the lower, the likelier. Only the order matters.
    span: Span
    text: str
    named: bool = False  # puts in a word that the refusal may name as a near one
    slip: bool = False  # only mends the spelling
    akin: bool = False  # is like the unknown words in meaning, spelling or initials


def near_words(world: World, word: str) -> list[str]:
    """The known words that it may be a slip for, in the plural if it is."""
    known = sorted(world.lexicon.vocabulary)
    known += [*map(plural, known), *sorted(grammar_words())]
    limit = 1 if len(word) < 6 else 2
    found = process.extract(word, known, scorer=DamerauLevenshtein.distance, score_cutoff=limit)
    return list({singular(each): each for each, _, _ in found[::-1]}.values())[::-1]


class StandIns:
    def __init__(self, world: World, mentions: Mentions) -> None:
        self._world = world
        self._is, self._ends = mentions.starts, mentions.ends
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
            elif symbol == "ATTRIBUTE" and not self._is(start, "function"):  # nor is "total" one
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

    def ranked(self, gap: Gap) -> list[Edit]:
        distinct: dict[tuple[Span, str], Edit] = {}
        for edit in sorted(self._choices(*gap)):
            if edit.doubt < _FAR_FETCHED:
                like = self._kinship(*gap, frozenset(edit.text.split())) > 1
                akin = edit.akin or edit.slip or like
                distinct.setdefault((edit.span, edit.text), edit._replace(akin=akin))
        return list(distinct.values())

    def suppose(self, text: str) -> bool:
        """Takes the question to speak of the types that the text names, if it names any."""
        senses = (x.sense for _, found in self._world.lexicon.find(text.split()) for x in found)
        types = {sense.type for sense in senses if sense.kind == "type"}
        self._types |= types
        return bool(types)

    def _role(self, start: int, end: int) -> Role:
        word = self._words[end - 1]
        ending = self._words[end:] in ([], ["."])
        if ending and self._ends(start, "be") and self._ends(start - 1, *NOUNS):
            return "state"  # all that is asked of the things: "which orders were cancelled"
        if self._ends(start, "how_many") and self._words[start - 1] == "much":
            return "figure"
        if self._ends(start, *_COUNTING) and singular(word) not in _money():
            return "counted" if singular(word) != word or is_participle(word) else "any"
        compared = any(self._is(end + n, "compare", "NUMBER") for n in (0, 1))
        if singular(word) in _money() or compared or self._ends(start, *_COMPUTING):
            return "figure"
        ranked = self._ends(start, "NUMBER") and self._ends(start - 1, "top")
        if ranked or self._ends(start, "per", "each", "what", "common"):
            return "split"
        return "counted" if singular(word) != word and self._ends(start, "NUMBER", "'of") else "any"

    def _choices(self, start: int, end: int) -> Iterator[Edit]:
        span = self._mentions.span(start, end)
        said = self._words[start:end]
        slip = not all(map(is_english, said))
        for place, word in enumerate(near_words(self._world, " ".join(said))):
            yield Edit(place / 2 + (-4 if slip else 3.5), span, word, True, slip)
        role = self._role(start, end)
        # In "top 3 [...] by price" and "total [...] by shop", a noun is needed.
        needed = role == "split" or (role == "figure" and self._ends(start, "function"))
        needed = needed and not self._is(end, *NOUNS, "NAME")
        for omission in self._omissions(start, end) if role != "state" else ():
            yield omission._replace(doubt=omission.doubt + 2.0 * needed)
        acts = self._ends(start, "do", "not", "that", "we", "'to", "aux", *NOUNS)
        acts = acts and role != "figure"
        if role != "state" and (is_participle(said[0]) or (acts and is_verb(singular(said[0])))):
            ending = "ing" if said[0].endswith("ing") else "ed" if is_participle(said[0]) else "e"
            yield Edit(1.0 if ending != "e" else 1.8, span, "involv" + ending)
        for entity, far in self._nearby():
            edits = list(self._as_type(entity, far, start, end))
            # What is ranked or split by has a name, as a customer has and an order has not.
            naming = entity.by_name.get(entity.naming or "")
            bare = role == "split" and not (entity.name_parts or (naming and not naming.identifier))
            misfit = _MISFIT[role]["type"] + 2.8 * bare
            yield from (x._replace(doubt=x.doubt + misfit) for x in edits)
            yield from self._as_definition(entity, far, start, end, role)
            amounts = main_numbers(self._world, entity)
            for attribute in entity.attributes:
                if (entity.name, attribute.name) not in self._world.references:
                    rank = amounts.index(attribute) if attribute in amounts else None
                    # A figure is seldom of the type that it is split by, so may be further off.
                    off = min(far, 0.7) if role == "figure" and rank == 0 else far
                    yield from self._in_role(entity, attribute, off, (start, end), role, rank)

    def _in_role(
        self,
        entity: EntityType,
        attribute: Attribute,
        far: float,
        gap: Gap,
        role: Role,
        rank: int | None,
    ) -> Iterator[Edit]:
        """`rank` is the attribute's place among the type's amounts, if it is one."""
        dated = self._world.is_dated(entity.name, attribute.name)
        kind = "amount" if rank is not None else "date" if dated else "label"
        misfit = _MISFIT[role][kind] + min(0.25 * (rank or 0), 1.0)
        adds = self._world.adds_up(entity.name, attribute)
        misfit += 2.0 * (role == "counted" and kind == "amount" and not adds)
        said = self._words[gap[1] - 1]
        misfit -= 1.5 * (
            singular(said) in _money() and attribute.name in self._world.worth(entity.name, False)
        )
        many = role == "counted" or (role == "split" and singular(said) != said)
        # What a price came to is its total.
        totalled = singular(said) in nouns("takings") and kind == "amount"
        totalled = totalled and not adds and not self._ends(gap[0], "function")
        for edit in self._as_attribute(entity, attribute, far, *gap):
            text = plural(edit.text) if many and kind == "label" else edit.text
            yield edit._replace(doubt=edit.doubt + misfit, text="total " * totalled + text)

    def _as_definition(
        self, entity: EntityType, far: float, start: int, end: int, role: Role
    ) -> Iterator[Edit]:
        span = self._mentions.span(start, end)
        for each in entity.measures:
            kin = self._kinship(start, end, frozenset(each.label.split()))
            yield Edit(2.9 + 1.5 * far - kin + _MISFIT[role]["amount"], span, each.label, True)
        describes = self._is(end, "TYPE") or self._ends(start, "be", "aux", "not")
        describes = describes or self._words[end : end + 1] == ["rate"]
        flags = (x.label for x in entity.attributes if self._world.yes(entity.name, x.name))
        for label in (*(x.label for x in entity.conditions), *flags) if describes else ():
            kin = self._kinship(start, end, frozenset(label.split()))
            yield Edit(1.5 + 1.5 * far - kin, span, label, True)
        for attribute in entity.attributes:
            plain = attribute.kind == "text" and not attribute.identifier and not far
            values = self._world.lookup.few_values(entity.name, attribute.name) if plain else ()
            for value in map(str, values if len(values) <= _FEW else ()):
                if (kin := self._kinship(start, end, frozenset(split_identifier(value)))) > 1:
                    yield Edit(2.6 - kin, span, value, True)

    def _omissions(self, start: int, end: int) -> Iterator[Edit]:
        span = self._mentions.span
        if self._words[end - 1].endswith("ly"):
            yield Edit(0.0, span(start, end), "")
        elif self._is(end, *NOUNS, "NAME", "NUMBER") and not self._is(end, "details"):
            yield Edit(1.0, span(start, end), "")
        elif self._ends(start, *NOUNS, "NAME", "NUMBER", "VERB"):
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
            costs = (self._world.joins.distance(each, name) for each in anchors)
            return min((cost / 4 for cost in costs if cost is not None), default=3.0)

        far = ((entity, distance(entity.name)) for entity in self._world.schema.types)
        return islice(sorted(far, key=lambda pair: pair[1]), _TYPES)

    def _kinship(self, start: int, end: int, own: frozenset[str]) -> float:
        """How much the unknown words are like a name, in meaning or in spelling: 0 to 3."""
        said = [singular(word) for word in self._words[start:end]]
        pairs = [(word, other) for word in said for other in own - nouns("glue")]
        spelt = max((JaroWinkler.similarity(*pair) for pair in pairs), default=0.0)
        spelt = 1.0 if any(len(b) > 2 and a.startswith(b[:5]) for a, b in pairs) else spelt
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
        if self._is(end, "ones", *NOUNS) and not self._is(end, "SUFFIX", "details"):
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
        label = attribute.label
        yield Edit(
            doubt + 2.5 * (key in self._attributes), self._mentions.span(start, end), label, True
        )
        for first, last in self._spelling_out(start, end, own):
            yield Edit(-1.0, self._mentions.span(first, last), label, True, akin=True)
        for first, last in ((start - 1, end), (start, end + 1)):  # "formal name", "start moment"
            beside = self._words[first:start] + self._words[end:last] if first >= 0 else []
            if beside and words.intersection(self._world.lexicon.thesaurus.forms(beside[0])):
                yield Edit(doubt - 1.5, self._mentions.span(first, last), label, True)

    def _spelling_out(self, start: int, end: int, own: frozenset[str]) -> Iterator[Gap]:
        """Runs around the unknown words whose initials are a column: "date of birth" for DOB."""
        short = {word for word in own if 1 < len(word) <= _INITIALS}
        for first in range(max(end - _INITIALS, 0), start + 1) if short else ():
            for last in range(end, min(first + _INITIALS, len(self._words)) + 1):
                run = self._words[first:last]
                plain = [word for word in run if word not in nouns("function word")]
                initials = {"".join(word[:1] for word in each) for each in (run, plain)}
                if run[0] in plain and run[-1] in plain and initials & short:
                    yield first, last


def _attribute(measure: Measure) -> tuple[str, str]:
    return measure.thing.type, measure.value.attribute if isinstance(measure.value, Get) else ""
