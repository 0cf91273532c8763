"""Every name by which each part of a schema may be called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from askgraph.english.folding import split_identifier
from askgraph.english.lists import header_words, nouns, table
from askgraph.english.morphology import is_english, is_participle, noun
from askgraph.english.questions import is_question
from askgraph.english.spelling import (
    Words,
    alternatives,
    content,
    figure_of,
    spellings,
    unbracketed,
)
from askgraph.graph.schema import Attribute, EntityType, Relation, Schema
from askgraph.retrieval.schema_words.terms import Fit, Term


class Name(NamedTuple):
    sense: Term
    words: Words
    head: str
    free: frozenset[str]  # may go unsaid at no cost: the owner's name
    light: frozenset[str]  # may go unsaid at little cost
    fit: Fit = Fit.WHOLE  # the best that this name can give
    glue: frozenset[str] = frozenset()
    entire: bool = False  # not the schema's own wording, so no part of it counts


class Names:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.all: list[Name] = []
        self.words: dict[Term, dict[str, None]] = defaultdict(dict)
        self._type_words = {
            entity.name: frozenset(
                word
                for name in _type_names(entity)
                for spelling in spellings(name)
                for word in content(spelling)
            )
            for entity in schema.types
        }
        self.of_types = frozenset().union(*self._type_words.values())
        self._foreign = {(r.source, column) for r in schema.relations for column in r.columns}
        for entity in schema.types:
            self._add_type(entity)
        for relation in schema.relations:
            self._add_roles(relation)

    def _add(
        self,
        sense: Term,
        names: Iterable[str],
        free: frozenset[str] = frozenset(),
        light: frozenset[str] = frozenset(),
        fit: Fit = Fit.WHOLE,
        entire: bool = False,
    ) -> None:
        for spelling in dict.fromkeys(s for name in names for s in spellings(name, free)):
            if words := content(spelling):
                head = _head(
                    spelling, light & nouns("unit") if sense.kind == "attribute" else nouns("unit")
                )
                glue = nouns("glue").intersection(spelling)
                self.all.append(Name(sense, words, head, free, light, fit, glue, entire))
                if fit == Fit.WHOLE:
                    self.words[sense].update(dict.fromkeys(words))

    def _add_type(self, entity: EntityType) -> None:
        own = self._type_words[entity.name]
        others = (
            words
            for name, words in self._type_words.items()
            if name != entity.name and "has" not in split_identifier(name)
        )
        light = nouns("decoration").union(*(words for words in others if words < own))
        names = _type_names(entity)
        for first, *rest in (name.split() for name in names if " of " in name):
            if first in nouns("decoration") and rest[0] == "of":  # a list of lakes holds lakes
                names += (" ".join(rest[1:]),)
        self._add(Term("type", entity.name), names, light=light)
        if len(entity.key) == 1 and (entity.name, *entity.key) not in self._foreign:
            # A key's name says what the rows are: `branch_id`.
            for spelling in spellings(entity.key[0].replace("#", " id")):
                rest = [
                    word
                    for word in content(spelling)
                    if word not in nouns("generic") | nouns("reference")
                ]
                if (
                    spelling[-1] in nouns("key mark")
                    and rest
                    and not any(words <= set(rest) for words in self._type_words.values())
                    and all(_is_noun(word) for word in rest)
                ):
                    self._add(Term("type", entity.name), [" ".join(rest)], fit=Fit.SHORT)
                    self._add(
                        Term("type", entity.name),
                        [f"{entity.label} {' '.join(rest)}"],
                        fit=Fit.SHORT,
                    )
        called = content(entity.by_name[entity.naming].label.split()) if entity.naming else ()
        if called and not self.of_types.union(nouns("generic"), nouns("prose")).intersection(
            called
        ):
            # So does the attribute that names them, if it is not just "name": `school`.
            self._add(Term("type", entity.name), [" ".join(called)], fit=Fit.SHORT)
        free = (own - light).union(content(split_identifier(entity.label)), _initials(entity))
        for attribute in entity.attributes:
            self._add_attribute(entity, attribute, free)
        for definition in entity.measures:
            sense = Term("measure", entity.name, definition.label)
            self._add(sense, (definition.label, *definition.words))
        for definition in entity.conditions:
            sense = Term("condition", entity.name, definition.label)
            self._add(sense, (definition.label, *definition.words))

    def _add_attribute(self, entity: EntityType, attribute: Attribute, own: frozenset[str]) -> None:
        sense = Term("attribute", entity.name, attribute.name)
        if is_question(attribute.label):  # a word or two of it says too little
            self._add(sense, [attribute.label], entire=True)
            self._add(sense, attribute.words)
            return
        measured = attribute.kind == "number" or attribute.doubt
        light = nouns("generic") | nouns("unit") if measured else nouns("generic")
        least = nouns("least").intersection(attribute.label.split())
        if least and any(word in x.label for x in entity.attributes for word in nouns("greatest")):
            light -= least | nouns("minute")
        names = [attribute.label, *attribute.words]
        if attribute.name.startswith("% of ") and attribute.label.startswith("of "):
            names[0] = f"percent {attribute.label}"  # `% of votes` is no number of votes
        elif (entity.name, attribute.name) in self._foreign:
            light -= nouns("id")
        else:
            names += [] if is_question(attribute.name) else [attribute.name]
            names += alternatives(attribute.name)
            names += [unbracketed(attribute.name)] if measured and attribute.name in names else []
        self._add(sense, names, own, light)
        if written := entity.by_name.get(attribute.name.rpartition(" ")[0]):
            names = [written.label] * (attribute.name == figure_of(written.name))
            self._add(sense, names, own, light, fit=Fit.SHORT)
        if opening := _flag_word(entity, attribute):
            self._add(sense, [opening], fit=Fit.SHORT)
        if attribute.kind == "number" and _is_the_grade(entity, attribute, own):
            self._add(sense, [entity.label.split()[-1]], fit=Fit.SHORT)
        first, *rest = attribute.label.split() or [""]
        counts = noun(first) in own - {first} and any(map(is_participle, rest))
        if attribute.kind == "number" and counts:
            self._add(sense, [first], fit=Fit.SHORT)  # `tickets_sold`, of ticket sales
        self._add(sense, _other_names(attribute, own), own, fit=Fit.SHORT, entire=True)
        if attribute.name == entity.naming:
            self._add(sense, nouns("name"), fit=Fit.WHOLE if entity.name_parts else Fit.SHORT)
        if (attribute.name,) == entity.key and attribute.name != entity.naming:
            self._add(sense, nouns("id"), fit=Fit.SHORT)
        if (attribute.name,) == entity.key and attribute.label in nouns("id"):
            self._add(sense, [f"{entity.label} {attribute.label}"], entire=True)

    def _add_roles(self, relation: Relation) -> None:
        target = self._type_words[relation.target]
        names, inverse = [relation.label, *relation.words], list(relation.inverse_words)
        if is_hierarchy(relation):
            names += sorted(name for name in nouns("superior") if " to" not in name)
            names = [name for name in names if not name.startswith("report")]
            inverse += sorted(nouns("subordinate"))
        elif relation.source == relation.target and nouns("parent") & set(
            split_identifier(relation.name)
        ):
            label = self._schema.by_name[relation.source].label
            inverse += [
                f"sub{label}",
                f"sub {label}",
                f"child {label}",
                *sorted(nouns("offspring")),
            ]
        for hop, said in ((relation.hop, names), (relation.hop.back(), inverse)):
            said = [name for name in said if not set(content(name.split())) <= target]
            self._add(Term("role", hop.end, relation.name, hop), said, target, nouns("generic"))


def _is_noun(word: str) -> bool:
    return is_english(word) and (len(word) > 3 or (len(word) == 3 and is_english(f"{word}s")))


def _head(spelling: Words, units: frozenset[str]) -> str:
    """The word that says what a name is a kind of."""
    if "per" in spelling:
        return ""  # a rate is not what it is a rate of
    words = content(spelling)
    cut = next((i for i, w in enumerate(spelling) if i and w in nouns("after a head")), None)
    opening = content(spelling[:cut])
    head = ([word for word in opening if word not in units] or opening or words)[-1]
    paid = len(words) > 1 and is_participle(head) and not is_participle(words[0])  # "date paid"
    return words[0] if paid else head


def _other_names(attribute: Attribute, own: frozenset[str]) -> Iterator[str]:
    """What may be said for a name that leaves a word out, or has "date" for "day"."""
    words = [word for word in attribute.label.split() if noun(word) not in own]
    dated = nouns("moment").intersection(words)
    if attribute.kind in ("date", "datetime") and words and not dated:
        yield f"{attribute.label} date"
        yield f"{attribute.label} {'day' if attribute.kind == 'date' else 'time'}"
    elif attribute.kind == "number" and len(words) == 2 and words[0] in nouns("total"):
        yield f"total number of {words[1]}"
    elif attribute.kind == "boolean" or (
        attribute.kind == "text" and attribute.label.endswith("ed")
    ):
        yield f"{attribute.label} status"
    elif dated == {"date"} and attribute.kind != "datetime" and attribute.label != "date":
        yield " ".join("day" if word == "date" else word for word in attribute.label.split())


def _flag_word(entity: EntityType, attribute: Attribute) -> str | None:
    """What a flag is of, where no other flag is of the same: "senior" in `senior_citizen`."""
    *words, last = content(attribute.label.split()) or ("",)
    if not (attribute.flag or attribute.kind == "boolean") or len(words) not in (1, 2):
        return None
    others = (content(each.label.split()) for each in entity.attributes if each is not attribute)
    taken = any(set(words) <= set(each) for each in others)
    turned = header_words("turning").intersection((*words, last))
    clipped = any(word in table("abbreviations") for word in attribute.label.split()[:-1])
    return None if taken or turned or clipped else " ".join(words)


def _is_the_grade(entity: EntityType, attribute: Attribute, own: frozenset[str]) -> bool:
    """A rating is also what its `stars` say."""
    words = set(content(attribute.label.split())) - own
    return noun(entity.label.split()[-1]) in nouns("graded") and words <= nouns("grade")


def _type_names(entity: EntityType) -> tuple[str, ...]:
    """A label that the model gave replaces the table's name, as does its being a mere synonym."""
    renamed = not set(content(entity.label.split())) <= set(content(split_identifier(entity.name)))
    renamed |= content(split_identifier(entity.name)) in (
        content(x.split()) for x in entity.synonyms
    )
    return (entity.label, *(() if renamed else (entity.name,)), *entity.words, *_initials(entity))


def _initials(entity: EntityType) -> set[str]:
    """The "PO" of `PO Number`, where the rows are purchase orders or that is their key."""
    initials = "".join(word[0] for word in entity.label.split())
    opening = {x.name: x.label.split()[0] for x in entity.attributes if " " in x.label}
    keyed = {
        word
        for name, word in opening.items()
        if (name,) == entity.key and not is_english(word) and list(opening.values()).count(word) > 1
    }
    return {x for x in opening.values() if x == initials and len(x) > 1} - nouns("glue") or keyed


def is_hierarchy(relation: Relation) -> bool:
    names = {relation.label, " ".join(split_identifier(relation.name)), *relation.words}
    last_words = {name.split()[-1] for name in names if name}
    return relation.source == relation.target and bool((names | last_words) & nouns("superior"))
