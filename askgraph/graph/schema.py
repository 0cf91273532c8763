"""The schema: entity types, their attributes, the relations between them, and taught words.

Every entity is one row. Every relation leads from a row to at most one row, so a many-to-many
link is a type of its own, with a relation to each side.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["text", "number", "date", "datetime", "boolean"]
Figure = Literal["flow", "level", "running", "reading", "rate", "rank", "code"]
Prominence = Literal["full", "low", "none"]
ADDED: tuple[Figure, ...] = ("flow", "level", "running")  # across the rows of one date, at least
Scalar = str | Decimal | date | datetime | bool


class Hop(NamedTuple):
    """One relation, taken from `start` to `end`. `inverse` means against its direction."""

    start: str
    relation: str
    end: str
    inverse: bool = False

    def back(self) -> "Hop":
        return Hop(self.end, self.relation, self.start, not self.inverse)


@dataclass(frozen=True)
class Attribute:
    name: str
    label: str  # lower-case words, unique among the labels of its type
    kind: Kind
    words: tuple[str, ...] = ()  # taught by the model
    unit: str | None = None  # the same for every row
    unit_from: str | None = None  # dotted path to the attribute that holds each row's unit
    identifier: bool = False  # a key, code or phone number: never added or averaged
    unique: bool = False  # no two rows share a value
    doubt: str | None = None  # why what looks like numbers or dates is text, and has no true order
    pooled: str | None = None  # of a rate: the label of the measure that gives it over many rows
    offset: str | None = None  # of a timestamp: the attribute with its minutes east of UTC
    synonyms: tuple[str, ...] = ()  # weaker than `words`: they count only when said whole
    figure: Figure | None = None  # of a number: how it may be combined
    flag: tuple[str, ...] = ()  # the values that mean yes and no, where it holds those
    prominence: Prominence | None = None  # how readily a question means it; None: as its type
    order: tuple[str, ...] = ()  # its labels, from the least to the most
    order_by: str | None = None  # the attribute with each label's place in that order
    scale: str | None = None  # what 1 stands for: "1000", or "0.01" for cents
    outgoing: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by attribute, the labels of spending


@dataclass(frozen=True)
class Relation:
    name: str  # unique among the relations of its source; "customer" for `customer_id`
    source: str
    target: str
    columns: tuple[str, ...]  # these stay attributes of the source too
    target_columns: tuple[str, ...]
    label: str  # the target as seen from the source: "customer", "origin port"
    inverse_label: str  # the sources as seen from the target: "orders", "trips by origin port"
    words: tuple[str, ...] = ()  # taught nouns for the target: "manager"
    inverse_words: tuple[str, ...] = ()  # taught nouns for the source: "subordinate"
    one_to_one: bool = False  # its columns are the source's whole key, or the model says so
    basis: str = ""  # why it is taken to be a relation: "declared", "the model"

    @property
    def hop(self) -> Hop:
        return Hop(self.source, self.name, self.target)


@dataclass(frozen=True)
class Definition:
    """A named measure or condition, as the model spells it."""

    label: str  # unique among the labels of its type
    expression: str
    words: tuple[str, ...] = ()
    unit: str | None = None
    where: str = ""  # "model.yaml, line 12", for errors


@dataclass(frozen=True)
class Adjective:
    """An adjective that measures: "populous" grows with `population`."""

    word: str
    measure: str  # dotted path to an attribute, or a measure's label
    rising: bool = True  # false where more of the adjective is less of the measure: "sparse"


@dataclass(frozen=True)
class Verb:
    """A taught verb: an event type, and the dotted path from the event to each role's filler.

    A role is "subject", "object" or a preposition. The empty path is the event itself.
    """

    words: tuple[str, ...]  # base forms, perhaps with a particle: "buy", "report to"
    event: str
    roles: tuple[tuple[str, str], ...]
    measure: str | None = None  # what "the most" and "how much" measure: a label on the event
    date: str | None = None  # dotted path to when it happened, if not the event's default date
    when: str | None = None  # the flag, "not" and a flag, or the amount that shows it happened


@dataclass(frozen=True)
class EntityType:
    name: str
    label: str  # singular lower-case words, unique in the schema
    plural: str  # unique in the schema
    attributes: tuple[Attribute, ...]
    rows: int
    key: tuple[str, ...] = ()
    naming: str | None = None  # the attribute that an entity is shown by
    name_parts: tuple[str, ...] = ()  # where `naming` is made by joining these: first, last
    words: tuple[str, ...] = ()
    date: str | None = None  # the model's defaults, each a dotted path
    place: str | None = None  # to an attribute, or to the entity whose place attributes count
    size: str | None = None
    measures: tuple[Definition, ...] = ()
    conditions: tuple[Definition, ...] = ()
    adjectives: tuple[Adjective, ...] = ()
    key_basis: str = ""  # why `key` is taken to be one: "declared", "the model"
    ends: tuple[str, ...] = ()  # of an edge list: the relations to each link's tail and its head
    directed: bool = True
    doubled: bool = False  # each link has a row for each direction
    weight: str | None = None  # the attribute that is a link's length or strength
    graph: str | None = None  # its kind, in `relations/`
    link_kind: str | None = None  # the attribute that says what kind each link is
    link_kinds: tuple[str, ...] = ()  # that attribute's values
    sources: tuple[str, ...] = ()  # the tables whose records were matched and merged to make it
    synonyms: tuple[str, ...] = ()
    amount: tuple[str, ...] = ()  # the attributes that may say what a row came to
    status: tuple[str, ...] = ()  # those whose values say how far it has got
    prominence: Prominence = "full"
    drawn_from: str | None = None  # the type whose cells it is made of
    series: tuple[str, ...] = ()  # the things, and last the date, that it has one row for each of
    every: str | None = None  # how far apart its dates lie, if more than a day
    lasts: tuple[str, ...] = ()  # the dates on which a row begins and ends
    leave_out: tuple[str, ...] = ()  # the conditions whose rows are not read unless asked for
    shown_by: tuple[str, ...] = ()  # the attributes that show an entity with no name or key

    @cached_property
    def by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}


@dataclass(frozen=True)
class Inference:
    """A setting of the model that was inferred, or one that only the owner can settle."""

    place: tuple[str, ...]  # the keys that lead to it in a model file
    value: str  # as JSON
    evidence: str  # or the question, where it is not settled
    note: str = ""  # for a reply that reads its type, attribute, relation or definition
    settled: bool = True


@dataclass(frozen=True, eq=False)
class Schema:
    types: tuple[EntityType, ...]
    relations: tuple[Relation, ...]
    verbs: tuple[Verb, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()  # (what people say, the value in the data)
    notes: tuple[str, ...] = ()  # what was skipped or assumed in reading the source, and why
    fiscal_year_start: str | None = None  # the month's name
    fiscal_year_named_for: str = "end"
    inferences: tuple[Inference, ...] = ()
    uninferred: "Schema | None" = None  # by the user's model alone, where that is worded otherwise
    phrases: tuple[tuple[str, str], ...] = ()  # (what people say, what to read in its place)
    unasked: tuple[EntityType, ...] = ()  # in `asked`: the types that only a plan can name

    @cached_property
    def by_name(self) -> dict[str, EntityType]:
        return {entity.name: entity for entity in (*self.types, *self.unasked)}

    @cached_property
    def asked(self) -> "Schema":
        """The schema as questions see it."""
        unasked = tuple(entity for entity in self.types if entity.prominence == "none")
        types = tuple(entity for entity in self.types if entity not in unasked)
        return replace(self, types=types, unasked=unasked) if unasked else self

    @cached_property
    def _relations(self) -> dict[tuple[str, str], Relation]:
        return {(relation.source, relation.name): relation for relation in self.relations}

    @cached_property
    def _hops(self) -> dict[str, list[Hop]]:
        hops: dict[str, list[Hop]] = {name: [] for name in self.by_name}
        for relation in self.relations:
            hops[relation.source].append(relation.hop)
            if self.by_name[relation.source] not in self.unasked:
                hops[relation.target].append(relation.hop.back())
        return hops

    def attribute(self, owner: str, name: str) -> Attribute:
        return self.by_name[owner].by_name[name]

    def relation(self, hop: Hop) -> Relation:
        return self._relations[hop.end if hop.inverse else hop.start, hop.relation]

    def hops(self, start: str) -> Iterator[Hop]:
        return iter(self._hops[start])

    def ends(self, links: str) -> tuple[Hop, ...]:
        """From a row of an edge list to its tail and its head."""
        hops = {hop.relation: hop for hop in self.hops(links) if not hop.inverse}
        return tuple(hops[name] for name in self.by_name[links].ends)

    @cached_property
    def edges(self) -> dict[str, tuple[Hop, ...]]:
        """The ends of each edge list whose rows have nothing else to be called by."""
        inferred = {each.place for each in self.inferences}
        found = {}
        for entity in (each for each in self.types if each.ends and not each.naming):
            hops = self.ends(entity.name)
            columns = {name for hop in hops for name in self.relation(hop).columns}
            told = entity.shown_by and ("types", entity.name, "shown_by") not in inferred
            between_links = any(self.by_name[hop.end].ends for hop in hops)
            if columns.issuperset(entity.key) and not (told or between_links):
                found[entity.name] = hops
        return found

    def to_many(self, hop: Hop) -> bool:
        return hop.inverse and not self.relation(hop).one_to_one

    def resolve(self, start: str, path: str) -> tuple[tuple[Hop, ...], str | None]:
        """The hops of a dotted path, and the attribute it ends in, if any. Raises `KeyError`.

        A part is a relation's name or, to go against a relation, the name of the one type that
        refers to this one, or "TYPE by RELATION". A relation wins over an attribute of that name.
        """
        if "." in path and path in self.by_name[start].by_name:
            return (), path
        hops: list[Hop] = []
        parts = path.split(".") if path else []
        for place, part in enumerate(parts, 1):
            here = self._hops[start]
            found = [hop for hop in here if not hop.inverse and hop.relation == part]
            if not found and place == len(parts) and part in self.by_name[start].by_name:
                return tuple(hops), part
            found = found or [
                hop
                for hop in here
                if hop.inverse and part in (hop.end, f"{hop.end} by {hop.relation}")
            ]
            if len(found) != 1:
                raise KeyError(part)
            hops.append(found[0])
            start = found[0].end
        return tuple(hops), None
