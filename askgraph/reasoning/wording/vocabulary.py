"""What types and their members are called. A label that could be misread goes in [brackets]."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from askgraph.english.inflection import plural, singular
from askgraph.graph.schema import Attribute, EntityType, Hop, Schema
from askgraph.reasoning.algebra.plan import THIS, All, Defined, Follow, Get, Key, Members, Plan
from askgraph.reasoning.algebra.shapes import Shape
from askgraph.reasoning.wording.literals import printable
from askgraph.reasoning.wording.rules import LISTS, Rule, Word
from askgraph.reasoning.wording.templates import GRAMMAR, TABULAR
from askgraph.reasoning.wording.templates.terms import EXTREMES, PERIODS, SUMMARIES

DEEP = "direct or indirect"
KINDS = {"value": ("value", "values"), "group": ("group", "groups")}
NAMING = "named"


def _words_of(grammar: dict[str, list[Rule]]) -> frozenset[str]:
    parts = (part for rules in grammar.values() for rule in rules for part in rule.parts)
    return frozenset(
        [NAMING, "true", "false"]
        + [word for style in LISTS.values() for word in style.before_last]
        + [form for part in parts if isinstance(part, Word) for form in part.forms]
    )


TEMPLATE_WORDS = _words_of(GRAMMAR)
# What a template may put straight before a label.
_MODIFIERS = (
    *SUMMARIES.values(),
    *(word for word, _, _ in EXTREMES),
    *(f"{period}{ending} of" for period in PERIODS for ending in ("", "s")),
    "number of",
    "number of days from",
)
# Template words that labels may hold, because the words around them always tell which is meant.
_SHARED = frozenset(
    " ".join(_MODIFIERS).split()
    + """by to in on at order value values group groups first second percentage growth absolute gap
    result top bottom start end starts ends share identity two after before other
    documents say about""".split()  # noqa: SIM905
)
# Those of statistics and the clock, which a parenthesis, an "of" or a "from" always follows.
_NOUNS = frozenset(
    """hour minute part fiscal band width conversion correlation percentile elapsed seconds minutes
    hours""".split()  # noqa: SIM905
)
# The words of a graph operation are not, since "(along" always follows them.
_RESERVED = _words_of(TABULAR) - _SHARED - _NOUNS - {"1"}
_LINKS = frozenset({"of", "by", "to", "in", "on", "at", "from", "per", "for", "with"})
_SUPERIORS = frozenset({"manager", "supervisor", "boss", "reports to"})
_PLAIN = re.compile(r"[^\W\d_][^\W_]*(?: [^\W\d_][^\W_]*)*(?: [0-9]+)?")


class Forms(NamedTuple):
    one: str
    many: str


Wanted = list[tuple[Plan, Forms]]


def inflected(label: str) -> Forms:
    *first, last = label.split(" ")
    if len(last) < 3 or _LINKS.intersection(label.split(" ")) or last.endswith("ed"):
        return Forms(label, label)
    return Forms(label, " ".join([*first, plural(last)]))


def hop_forms(schema: Schema, hop: Hop) -> Forms:
    relation, end = schema.relation(hop), schema.by_name[hop.end]
    label = relation.inverse_label if hop.inverse else relation.label
    if label in (end.label, end.plural):
        return Forms(end.label, end.plural)
    if not schema.to_many(hop):
        return inflected(label)
    role = label.removeprefix(f"{end.plural} by ")
    if role in _SUPERIORS and hop.start == hop.end:
        return inflected("subordinate")
    if role != label and role.endswith("ed by"):
        return Forms(*(f"{role.removesuffix(' by')} {each}" for each in (end.label, end.plural)))
    if label.startswith(end.plural + " "):
        return Forms(end.label + label.removeprefix(end.plural), label)
    *first, last = label.split(" ")
    return Forms(" ".join([*first, singular(last)]), label)


def _defined(label: str) -> Defined:
    """A definition with no body, since a label alone tells which one is meant."""
    return Defined(THIS, label, THIS)


def _attribute_label(entity: EntityType, attribute: Attribute) -> str:
    """Not "the club's club name" or "whose paid on is", where plainer words are free."""
    label = attribute.label
    first, _, last = label.rpartition(" ")
    if (first, last) == (entity.label, "name"):
        label = last
    elif first and last == "on" and attribute.kind == "date":
        label = f"{first} date"
    else:
        return label
    taken = {each.label for each in entity.attributes}
    taken.update(each.label for each in entity.measures + entity.conditions)
    return attribute.label if label in taken else label


def _members(schema: Schema, entity: EntityType) -> Iterator[tuple[Plan, Forms]]:
    for hop in schema.hops(entity.name):
        yield Follow(THIS, hop), hop_forms(schema, hop)
    for attribute in entity.attributes:
        yield Get(THIS, attribute.name), inflected(_attribute_label(entity, attribute))
    for measure in entity.measures:
        yield _defined(measure.label), Forms(measure.label, measure.label)
    for condition in entity.conditions:
        yield _defined(condition.label), Forms(condition.label, condition.label)


def key_forms(schema: Schema, key: Shape) -> Forms | None:
    """What a group's key is called, where its shape tells."""
    if key.attribute:
        return inflected(key.attribute.label)
    if key.period:
        return inflected(key.period.replace("_", " "))
    if key.sort == "entity" and key.type:
        return Forms(schema.by_name[key.type].label, schema.by_name[key.type].plural)
    return None


def _bracketed(label: str) -> str:
    return "[" + printable(label.replace("\\", "\\\\").replace("]", "\\]")) + "]"


class Names:
    """Names that are each for one thing: the types, or the members of one type or group."""

    def __init__(self) -> None:
        self.forms: dict[Plan, Forms] = {}
        self.meanings: dict[str, Plan] = {}

    def add(self, meaning: Plan, forms: Forms) -> None:
        self.forms[meaning] = forms
        self.meanings.update(dict.fromkeys(forms, meaning))


class Vocabulary:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        types: Wanted = [(All(each.name), Forms(each.label, each.plural)) for each in schema.types]
        members = {each.name: list(_members(schema, each)) for each in schema.types}
        self._labels = {
            form for each in (types, *members.values()) for _, forms in each for form in forms
        }.union(*KINDS.values(), *map(inflected, PERIODS))
        self.types = self._names(types)
        self._members = {name: self._with_deep(self._names(each)) for name, each in members.items()}
        self._conditions = {
            (each.name, condition.label) for each in schema.types for condition in each.conditions
        }

    def phrases(self) -> set[str]:
        """Every name, but for those in brackets that only groups have."""
        known = (self.types, *self._members.values())
        return set(map(self._written, self._labels)).union(*(each.meanings for each in known))

    def kind(self, of: Shape) -> Forms:
        return Forms(*KINDS[of.sort]) if of.sort in KINDS else self.types.forms[All(str(of.type))]

    def members(self, of: Shape | None) -> Names:
        if of is None or of.type is None or of.sort == "value":
            return Names()
        if of.sort == "entity":
            return self._members[of.type]
        entity = self.schema.by_name[of.type]
        keys = (
            (Key(THIS, index), key_forms(self.schema, key) or Forms("key", "keys"))
            for index, key in enumerate(of.keys)
        )
        return self._names([(Members(THIS), Forms(entity.label, entity.plural)), *keys])

    def member(self, plan: Plan, of: Shape | None) -> Forms | None:
        if isinstance(plan, Defined) and plan.of == THIS:
            plan = _defined(plan.label)
        return self.members(of).forms.get(plan)

    def naming(self, of: Shape | None) -> str | None:
        """The attribute that holds the entities' names, if it is text."""
        entity = self.schema.by_name[of.type] if of and of.type else None
        named = entity and entity.naming and entity.by_name[entity.naming].kind == "text"
        return entity.naming if entity and named else None

    def is_condition(self, plan: object, of: Shape | None) -> bool:
        return isinstance(plan, Defined) and (of and of.type, plan.label) in self._conditions

    def _names(self, wanted: Wanted) -> Names:
        """A name goes to the first that wants it, but to a label before a made-up plural."""
        names = Names()
        labels = {forms.one for _, forms in wanted}
        for meaning, (label, many) in wanted:
            one, repeats = self._written(label), 1
            while one in names.meanings:
                repeats += 1
                one = _bracketed(f"{label} #{repeats}")
            free = repeats == 1 and many not in labels and self._written(many) not in names.meanings
            names.add(meaning, Forms(one, self._written(many) if free else one))
        return names

    @staticmethod
    def _with_deep(names: Names) -> Names:
        for member, (one, many) in list(names.forms.items()):
            if isinstance(member, Follow) and member.hop.start == member.hop.end:
                names.add(Follow(THIS, member.hop, True), Forms(f"{DEEP} {one}", f"{DEEP} {many}"))
        return names

    def _written(self, label: str) -> str:
        words = label.split(" ")
        misread = (
            label not in self._labels
            or not _PLAIN.fullmatch(label)
            or not _RESERVED.isdisjoint(words)
            or words[0] in ("of", "by")
            or words[-1] == "of"
            or label == "identity"
            or (words[-1].isdigit() and words[-2] in _SHARED)
            or any(words[at] == "to" and self._is_phrase(words[:at]) for at in range(len(words)))
            or self._is_modified(label)
        )
        return _bracketed(label) if misread else label

    def _is_phrase(self, words: list[str]) -> bool:
        return " ".join(words) in self._labels

    def _is_modified(self, label: str) -> bool:
        """Whether the label is also what templates make of another: "total price"."""
        rests = (label[len(each) + 1 :] for each in _MODIFIERS if label.startswith(each + " "))
        return any(rest in self._labels or self._is_modified(rest) for rest in rests)
