"""What the router knows of one source: its schema, its words, its joins, and a look-up."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache

from askgraph.english.dates import of_doings
from askgraph.english.folding import name_key
from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, nouns
from askgraph.english.morphology import (
    is_participle,
    is_verb,
)
from askgraph.graph.schema import ADDED, Attribute, Schema
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get, Plan
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.definitions.compiler import compile_definitions, default_function, scope_of
from askgraph.retrieval.names.lookup import Lookup, Match
from askgraph.retrieval.schema_words.lexicon import Lexicon, Term
from askgraph.retrieval.schema_words.verbs import Verbs
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import Joins
from askgraph.router.meaning.values import (
    Limit,
    Measure,
    Thing,
    Value,
    where,
)


class World:
    def __init__(self, schema: Schema, lookup: Lookup) -> None:
        self.definitions = compile_definitions(schema)
        self.implied = {key: default_function(schema, *key) for key in self.definitions}
        self.schema = schema = schema.asked
        self.lookup = lookup
        self.lexicon = Lexicon(schema)
        self.verbs = Verbs(schema, self.lexicon)
        self.joins = Joins(schema)
        self.unfit: frozenset[int] | None = None  # the parser keeps here the rules it leaves out
        self.aliases: dict[str, list[str]] = defaultdict(list)
        for said, value in schema.aliases:
            self.aliases[name_key(said)].append(name_key(value))
        self.references = {(r.source, name): r for r in schema.relations for name in r.columns}
        self.dates = cache(self._dates)
        self.is_dated = cache(self._is_dated)
        self.type_words = cache(self._type_words)
        self.repeated_id = cache(self._repeated_id)
        self.shape = lru_cache(10_000)(self._shape)
        self.words = cache(self._words)
        self._by_label: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for entity in schema.types:
            for attribute in entity.attributes:
                self._by_label[self._kin(entity.name, attribute)].append(
                    (entity.name, attribute.name)
                )

    def _shape(self, plan: Plan, owner: str) -> Shape:
        return shape(plan, self.schema, Shape("entity", owner))

    def _words(self, owner: str, attribute: str) -> frozenset[str]:
        return frozenset(self.lexicon.attribute_words(owner, attribute))

    def _type_words(self, owner: str) -> frozenset[str]:
        return frozenset(self.lexicon.words_of(Term("type", owner)))

    def _kin(self, owner: str, attribute: Attribute) -> str:
        words = self.words(owner, attribute.name)
        entity = self.schema.by_name[owner]
        places = words & nouns("place")
        own = words - self.type_words(owner) - nouns("generic")
        vague = (
            not own
            or own <= nouns("suffix")
            or attribute.name in (entity.naming, *entity.name_parts)
        )
        if vague or attribute.kind != "text":
            return f"{owner}.{attribute.name}"
        return " ".join(sorted(places or own))

    def alike(self, owner: str, name: str) -> list[tuple[str, str]]:
        """The other attributes that hold the same kind of value: one country and another."""
        kin = self._by_label[self._kin(owner, self.schema.attribute(owner, name))]
        return [each for each in kin if each != (owner, name) and each not in self.references]

    def names_a_type(self, word: str) -> bool:
        return any(singular(word) in self.type_words(each.name) for each in self.schema.types)

    def names_an_attribute(self, word: str) -> bool:
        senses = self.lexicon.holding(word)
        return any(self.lexicon.words_of(each) == (word,) for each in senses)

    def is_summary(self, owner: str) -> bool:
        """Whether each row stands for many of what the type is named after, and says how many."""
        entity = self.schema.by_name[owner]
        return len(entity.key) != 1 and any(
            each.kind == "number"
            and not each.identifier
            and self.words(owner, each.name) == self.type_words(owner)
            for each in entity.attributes
        )

    def _repeated_id(self, owner: str) -> str | None:
        """Where several rows make one order, the `order_id` that they share."""
        own = [
            x.name
            for x in self.schema.by_name[owner].attributes
            if x.identifier and (owner, x.name) not in self.references
            if self.words(owner, x.name) - {"id", "no", "number"} == self.type_words(owner)
        ]
        if len(own) != 1 or self.schema.attribute(owner, own[0]).unique:
            return None
        if (
            0
            < 10 * len(self.lookup.few_values(owner, own[0]))
            < min(self.schema.by_name[owner].rows, 40)
        ):
            return None  # two or three values name kinds of row
        if self.type_words(owner) <= header_words("numbered anew"):
            return None  # a flight's number comes round again
        keyless = not self.schema.by_name[owner].key
        return own[0] if keyless and self.lookup.is_filled(owner, own[0]) else None

    def stands_alone(self, owner: str) -> bool:
        """Whether the type is a sheet on its own, whose columns stand in for other types."""
        types = self.schema.by_name
        return all(types[hop.end].drawn_from == owner for hop in self.schema.hops(owner))

    def obscurity(self, owner: str, name: str) -> float | None:
        """The cost of taking words for this attribute or its values; None if they never are."""
        entity = self.schema.by_name[owner]
        own = "full" if name == entity.naming and entity.prominence == "low" else entity.prominence
        prominence = entity.by_name[name].prominence or own
        return None if "none" in (prominence, own) else costs.UNUSUAL * (prominence == "low")

    def is_place(self, owner: str, name: str) -> bool:
        return bool(self.words(owner, name) & nouns("place"))

    def is_person(self, owner: str) -> bool:
        entity = self.schema.by_name[owner]
        called = "person" in entity.synonyms or self.type_words(owner) & nouns("person")
        return bool(entity.name_parts or called)

    def holds_years(self, owner: str, name: str) -> bool:
        attribute = self.schema.by_name[owner].by_name.get(name)
        if attribute is None or attribute.kind != "number":
            return False
        extent = self.lookup.extent(owner, name)
        return extent is None or 1000 <= float(str(extent[1])) <= 2200

    def is_year(self, owner: str, name: str) -> bool:
        named = self.words(owner, name) & nouns("year") or self.schema.by_name[owner].date == name
        return bool(named) and self.holds_years(owner, name)

    def _is_dated(self, owner: str, name: str) -> bool:
        attribute = self.schema.by_name[owner].by_name.get(name)
        return bool(attribute and (attribute.kind.startswith("date") or self.is_year(owner, name)))

    def tells_apart(self, owner: str, name: str) -> bool:
        """Whether most rows have a value of their own, so that a repeat is a namesake."""
        values = self.lookup.few_values(owner, name)
        return not values or 2 * len(values) > self.schema.by_name[owner].rows

    def is_continuous(self, owner: str, name: str | None) -> bool:
        """Whether a number is a measurement, and not a grade that many rows share."""
        return name is None or self.tells_apart(owner, name)

    def has_zeros(self, owner: str, name: str | None) -> bool:
        """Whether "no discount" may be written as 0."""
        extent = self.lookup.extent(owner, name) if name else None
        return extent is not None and extent[0] == 0

    def is_intensive(self, owner: str, name: str) -> bool:
        """Whether adding the attribute up would mean nothing: a price, a rate, an age."""
        return self.schema.attribute(owner, name).figure not in (None, *ADDED)

    def adds_up(self, owner: str, attribute: Attribute) -> bool:
        return attribute.figure in ADDED and attribute.kind == "number" and not attribute.identifier

    def worth(self, owner: str, money_only: bool = True) -> list[str]:
        """The attributes that say what a row came to."""
        if money_only and not self.type_words(owner) & nouns("money"):
            return []
        entity = self.schema.by_name[owner]
        return [name for name in entity.amount if not entity.by_name[name].identifier]

    def statuses(self) -> Iterator[tuple[str, str, str, str]]:
        """Each status that is a participle: its type, attribute and value, and that word."""
        for owner, name in ((x.name, name) for x in self.schema.types for name in x.status):
            result = "result" in self.words(owner, name)  # "Pass" or "Fail"
            for value in map(str, self.lookup.few_values(owner, name)):
                said = name_key(value).removeprefix("closed ")
                if (is_participle(said) or (result and is_verb(said))) and not said.endswith("ing"):
                    yield owner, name, value, said

    def yes(self, owner: str, name: str) -> Value | None:
        """The value that means yes, in a flag that is stored as text or as a number."""
        attribute = self.schema.attribute(owner, name)
        if attribute.kind == "boolean":
            return Value("true", (0, 0))
        if not attribute.flag or attribute.identifier:
            return None
        text = attribute.flag[0]
        if attribute.kind == "number":
            return Value(text, (0, 0), Decimal(text))
        return Value(text, (0, 0), matches=((Match(owner, name, text, 0), 0.0),))

    def _dates(self, owner: str) -> list[tuple[str, float]]:
        """The type's own attributes that may tell when one of its rows happened, with costs."""
        entity = self.schema.by_name[owner]
        if entity.date is not None:
            return [(entity.date, 0.0)] if entity.date in entity.by_name else []
        words = {x: self.words(owner, x) for x in entity.by_name if self.is_dated(owner, x)}
        return [(name, 0.0) for name in of_doings(words, self.type_words(owner))]


def defined_measure(world: World, owner: str, label: str) -> Measure:
    plan = world.definitions[owner, label]
    scope = scope_of(plan)
    thing = Thing(owner, where(scope) if scope else Limit(), spoken=False)
    return Measure(thing, plan, implied=world.implied[owner, label])


def ages(world: World, owner: str, today: date) -> list[Measure]:
    """The type's age, from each of its dates of birth."""
    words = {x: world.words(owner, x.name) for x in world.schema.by_name[owner].attributes}
    if any("age" in each for each in words.values()):
        return []
    births = [x for x in words if x.kind.startswith("date") and words[x] & {"birth", "born"}]
    years = (Apply("years", (Get(THIS, x.name), Const((today,)))) for x in births)
    return [Measure(Thing(owner, spoken=False), each) for each in years]
