"""What a run of words may mean in a schema: a type, an attribute, a role or a definition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import islice, product
from typing import Literal, NamedTuple

from askgraph.graph.schema import Attribute, EntityType, Hop, Relation, Schema
from askgraph.graph.text import split_identifier
from askgraph.retrieval.english import nouns, table
from askgraph.retrieval.morphology import (
    is_english,
    is_participle,
    noun,
    unjoined,
    verb_bases,
    verbs_behind,
)

Words = tuple[str, ...]
_PREPOSITIONS = ("of", "in", "on", "per", "for", "with", "to", "by", "at")
_LONGEST = 8


class Sense(NamedTuple):
    kind: Literal["type", "attribute", "role", "measure", "condition"]
    type: str
    name: str = ""
    hop: Hop | None = None  # a role's way in: it ends at `type`


class Fit(IntEnum):
    """How much of a name was said, best first."""

    WHOLE = 0
    SHORT = 1  # all but words such as "code", a unit, or another type's name
    PART = 2  # its head noun: "price" for "unit price"
    PIECE = 3  # some other word of it: "stock" for "units in stock"


class Found(NamedTuple):
    sense: Sense
    fit: Fit
    derived: bool = False  # "founder" for "founded by"
    synonym: bool = False


class _Name(NamedTuple):
    sense: Sense
    words: Words
    head: str
    free: frozenset[str]  # may go unsaid at no cost: the owner's name
    light: frozenset[str]  # may go unsaid at little cost
    fit: Fit = Fit.WHOLE  # the best that this name can give
    stand_ins: frozenset[str] = frozenset()  # the words that came from the thesaurus
    glue: frozenset[str] = frozenset()


def content(words: Iterable[str]) -> Words:
    return tuple(noun(word) for word in words if word not in nouns("glue"))


@cache
def _thesaurus() -> dict[Words, list[Words]]:
    alike: dict[Words, list[Words]] = defaultdict(list)
    for heading, rest in table("synonyms").items():
        group = [content(phrase.split()) for phrase in (heading, *rest)]
        for phrase in group:
            alike[phrase] += [other for other in group if other != phrase]
    return dict(alike)


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._fits = lru_cache(20_000)(self._find_fits)
        self._names: list[_Name] = []
        self._words: dict[Sense, dict[str, None]] = defaultdict(dict)
        self._type_words = {
            entity.name: frozenset(
                word
                for name in _type_names(entity)
                for spelling in self._spellings(name, ())
                for word in content(spelling)
            )
            for entity in schema.types
        }
        self._any_type = frozenset().union(*self._type_words.values())
        self._foreign = {(r.source, column) for r in schema.relations for column in r.columns}
        for entity in schema.types:
            self._add_type(entity)
        for relation in schema.relations:
            self._add_roles(relation)
        self.vocabulary = frozenset(word for name in self._names for word in name.words)
        self._names += [variant for name in self._names for variant in _reworded(name)]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for place, name in enumerate(self._names):
            for word in dict.fromkeys(name.words):
                self._holding[word].append(place)
        self._derived: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self.vocabulary):
            for verb in verbs_behind(word):
                self._derived[verb].append(word)

    def words_of(self, sense: Sense) -> Words:
        """Every word in any of the sense's own names."""
        return tuple(self._words.get(sense, ()))

    def attribute_words(self, owner: str, name: str) -> Words:
        return self.words_of(Sense("attribute", owner, name))

    def derivatives(self, verb: str) -> Sequence[str]:
        """The schema's words that come from a verb."""
        return self._derived.get(verb, ())

    def holding(self, word: str) -> list[Sense]:
        """The senses with the word in one of their own names, the owner's name aside."""
        names = (self._names[place] for place in self._holding.get(word, ()))
        return list(dict.fromkeys(n.sense for n in names if not n.stand_ins and word not in n.free))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, list[Found]]]:
        """Each number of leading words that mean something together, with what they may mean."""
        said: list[tuple[str, ...]] = []
        alive: set[int] | None = None
        for length, word in enumerate(words[:_LONGEST], 1):
            glue = word in nouns("glue")
            if not glue:
                for part in self._parts(word):
                    said.append(self._forms(part))
                    holders = {place for form in said[-1] for place in self._holding.get(form, ())}
                    alive = holders if alive is None else alive & holders
            if not alive:
                return
            if not glue and (
                found := self._fits(tuple(said), nouns("glue").intersection(words[:length]))
            ):
                yield length, found

    def _parts(self, word: str) -> Words:
        """Two of the schema's words, where they were typed as one: "birthplace"."""
        own = noun(word)
        for cut in range(3, len(own) - 2) if own not in self._holding and len(own) < 30 else ():
            if own[:cut] in self.vocabulary and own[cut:] in self.vocabulary:
                return own[:cut], own[cut:]
        return (word,)

    def _forms(self, word: str) -> Words:
        """The word itself, then the schema's words that are forms of the same verb."""
        own = noun(word)
        inflected = word.endswith(("ed", "ing"))
        verbs = verb_bases(word) if inflected else verbs_behind(own)
        related = {
            other
            for verb in verbs
            for other in self._derived.get(verb, ())
            if (inflected and not other.endswith(("er", "or", "ee")))
            or other.endswith(("ed", "ing"))
            or (other == verb and own.endswith(("ion", "ment", "al", "ure")))
        }
        spelt_out = table("abbreviations").get(word, ())
        return (own, *sorted(related.union(spelt_out) - {own}))

    def _find_fits(self, said: tuple[Words, ...], glued: frozenset[str]) -> list[Found]:
        places = set.intersection(
            *({p for form in forms for p in self._holding.get(form, ())} for forms in said)
        )
        best: dict[Sense, Found] = {}
        for place in sorted(places):
            found = _fit(self._names[place], said, glued)
            if found and (found.sense not in best or _rank(found) < _rank(best[found.sense])):
                best[found.sense] = found
        own = [found for found in best.values() if not found.synonym]
        if any(found.fit < Fit.PIECE and not found.derived for found in own):
            whole = any(found.fit == Fit.WHOLE and not found.derived for found in own)
            worst = {"type": Fit.SHORT, "role": Fit.SHORT}
            return [
                found
                for found in own
                if not whole
                or (found.fit <= worst.get(found.sense.kind, Fit.PART) and not found.derived)
            ]
        return list(best.values())

    def _spellings(self, name: str, owner: Iterable[str]) -> list[Words]:
        """A name's words, with and without its short forms spelt out."""
        choices = []
        for word in (part for whole in split_identifier(name) for part in unjoined(whole)):
            long = [tuple(each.split()) for each in table("abbreviations").get(word, ())]
            long += [(each,) for each in sorted(owner) if each.startswith(word) and each != word]
            choices.append([*long, (word,)] if word not in nouns("glue") else [(word,)])
        spellings = [sum(parts, ()) for parts in islice(product(*choices), 8)]
        return list(dict.fromkeys([*spellings, split_identifier(name)]))

    def _add(
        self,
        sense: Sense,
        names: Iterable[str],
        free: frozenset[str] = frozenset(),
        light: frozenset[str] = frozenset(),
        fit: Fit = Fit.WHOLE,
    ) -> None:
        for spelling in dict.fromkeys(s for name in names for s in self._spellings(name, free)):
            if words := content(spelling):
                cut = next((i for i, w in enumerate(spelling) if i and w in _PREPOSITIONS), None)
                weighty = [w for w in content(spelling[:cut]) if w not in nouns("unit")]
                head = (weighty or content(spelling[:cut]) or words)[-1]
                if len(words) > 1 and is_participle(head) and not is_participle(words[0]):
                    head = words[0]  # "date paid"
                head = "" if "per" in spelling else head  # a rate is not what it is a rate of
                self._names.append(
                    _Name(
                        sense,
                        words,
                        head,
                        free,
                        light,
                        fit,
                        glue=nouns("glue").intersection(spelling),
                    )
                )
                if fit == Fit.WHOLE:
                    self._words[sense].update(dict.fromkeys(words))

    def _add_type(self, entity: EntityType) -> None:
        own = self._type_words[entity.name]
        others = (words for name, words in self._type_words.items() if name != entity.name)
        light = nouns("decoration").union(*(words for words in others if words < own))
        names = _type_names(entity)
        self._add(Sense("type", entity.name), names, light=light)
        if len(entity.key) == 1 and (entity.name, *entity.key) not in self._foreign:
            # A key's name says what the rows are: `branch_id`.
            for spelling in self._spellings(entity.key[0], ()):
                rest = [word for word in content(spelling) if word not in nouns("generic")]
                if (
                    spelling[-1] == "id"
                    and rest
                    and not self._any_type.intersection(rest)
                    and all(len(w) > 3 and is_english(w) for w in rest)
                ):
                    self._add(Sense("type", entity.name), [" ".join(rest)], fit=Fit.SHORT)
                    self._add(
                        Sense("type", entity.name),
                        [f"{entity.label} {' '.join(rest)}"],
                        fit=Fit.SHORT,
                    )
        called = content(entity.by_name[entity.naming].label.split()) if entity.naming else ()
        if called and not self._any_type.union(nouns("generic"), nouns("prose")).intersection(
            called
        ):
            # So does the attribute that names them, if it is not just "name": `school`.
            self._add(Sense("type", entity.name), [" ".join(called)], fit=Fit.SHORT)
        free = frozenset(content(split_identifier(entity.label))) | (own - light)
        for attribute in entity.attributes:
            self._add_attribute(entity, attribute, free)
        for definition in entity.measures:
            sense = Sense("measure", entity.name, definition.label)
            self._add(sense, (definition.label, *definition.words))
        for definition in entity.conditions:
            sense = Sense("condition", entity.name, definition.label)
            self._add(sense, (definition.label, *definition.words))

    def _add_attribute(self, entity: EntityType, attribute: Attribute, own: frozenset[str]) -> None:
        sense = Sense("attribute", entity.name, attribute.name)
        light = nouns("generic") | nouns("unit")
        names = [attribute.label, *attribute.words]
        if (entity.name, attribute.name) in self._foreign:
            light -= {"id"}
        else:
            names.append(attribute.name)
        self._add(sense, names, own, light)
        if attribute.name == entity.naming:
            self._add(sense, ["name"], fit=Fit.WHOLE if entity.name_parts else Fit.SHORT)
        if (attribute.name,) == entity.key and attribute.name != entity.naming:
            self._add(sense, ["id"], fit=Fit.SHORT)

    def _add_roles(self, relation: Relation) -> None:
        target = self._type_words[relation.target]
        names, inverse = [relation.label, *relation.words], list(relation.inverse_words)
        if is_hierarchy(relation):
            names += sorted(name for name in nouns("superior") if " to" not in name)
            names = [name for name in names if not name.startswith("report")]
            inverse += sorted(nouns("subordinate"))
        elif relation.source == relation.target and "parent" in split_identifier(relation.name):
            label = self._schema.by_name[relation.source].label
            inverse += [f"sub{label}", f"sub {label}", f"child {label}", "child", "subsidiary"]
        for hop, said in ((relation.hop, names), (relation.hop.back(), inverse)):
            said = [name for name in said if not set(content(name.split())) <= target]
            self._add(Sense("role", hop.end, relation.name, hop), said, target, nouns("generic"))


def _type_names(entity: EntityType) -> tuple[str, ...]:
    """A label that the model gave replaces the table's name."""
    renamed = not set(content(entity.label.split())) <= set(content(split_identifier(entity.name)))
    return (entity.label, *(() if renamed else (entity.name,)), *entity.words)


def is_hierarchy(relation: Relation) -> bool:
    names = {relation.label, " ".join(split_identifier(relation.name)), *relation.words}
    last_words = {name.split()[-1] for name in names if name}
    return relation.source == relation.target and bool((names | last_words) & nouns("superior"))


def _reworded(name: _Name) -> Iterator[_Name]:
    for start in range(len(name.words)):
        for end in range(start + 1, len(name.words) + 1):
            old = name.words[start:end]
            for new in _thesaurus().get(old, ()):
                yield name._replace(
                    words=(*name.words[:start], *new, *name.words[end:]),
                    head=new[-1] if name.head in old else name.head,
                    free=name.free.union(new) if name.free.issuperset(old) else name.free,
                    stand_ins=frozenset(new) - frozenset(old) or frozenset(new),
                )


def _rank(found: Found) -> tuple[bool, int]:
    return found.synonym, found.fit + found.derived


def _fit(name: _Name, said: Sequence[Words], glued: frozenset[str]) -> Found | None:
    # "Shops have stock" is not `shop_stock`, though "stock of shops" is.
    loose = {"in", "on", "for"} if name.sense.kind == "attribute" else set()
    if not glued <= name.glue | loose | {"of", "the", "a", "an", "s"}:
        return None
    unsaid = list(name.words)
    derived = False
    places = []
    for forms in said:
        word = next((form for form in forms if form in unsaid), None)
        if word is None:
            return None
        unsaid.remove(word)
        derived |= word != forms[0]
        places.append(name.words.index(word))
    # "Birth date" is "date of birth", but "date birth" hardly is.
    if places != sorted(places) and not glued and name.head == name.words[-1]:
        if name.sense.kind != "attribute":
            return None
        derived = True
    heard = set(name.words).difference(unsaid)
    missing = set(unsaid) - name.free
    if unsaid and (heard <= name.free - nouns("generic") or name.stand_ins.intersection(unsaid)):
        return None
    if (not name.head and missing) or (
        name.head in name.free.intersection(unsaid)
        and name.sense.kind == "attribute"
        and not name.stand_ins
    ):
        fit = Fit.PIECE
    elif heard & name.free and name.free.intersection(unsaid) and name.sense.kind == "attribute":
        fit = Fit.PIECE  # "order id" for `order_item_id`
    elif not missing:
        fit = Fit.WHOLE
    elif name.sense.kind in ("measure", "condition"):
        return None
    elif (
        missing <= name.light
        and not heard <= name.light
        and name.head not in missing & nouns("unit")
    ):
        fit = Fit.SHORT
    elif name.head in heard and not (derived and len(said) == 1):
        fit = Fit.PART
    elif heard <= name.light or derived or name.stand_ins:
        return None
    else:
        fit = Fit.PIECE
    return Found(name.sense, max(fit, name.fit), derived, bool(name.stand_ins))
