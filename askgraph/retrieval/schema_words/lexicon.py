"""What a run of words may mean in a schema: a type, an attribute, a role or a definition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from askgraph.english.folding import split_identifier
from askgraph.english.lists import header_words, nouns
from askgraph.english.morphology import is_english, is_participle, noun
from askgraph.english.questions import is_question
from askgraph.english.spelling import Words, alternatives, content, spellings, unbracketed
from askgraph.graph.schema import Attribute, EntityType, Relation, Schema
from askgraph.retrieval.schema_words.synonyms import Synonyms
from askgraph.retrieval.schema_words.terms import Fit as Fit
from askgraph.retrieval.schema_words.terms import Found as Found
from askgraph.retrieval.schema_words.terms import Term as Term
from askgraph.retrieval.schema_words.thesaurus import Thesaurus, Via

_PREPOSITIONS = ("of", "in", "on", "per", "for", "with", "to", "by", "at")
_SPARE = frozenset({"secondary", "alternate"})
_LONGEST = 8


class _Name(NamedTuple):
    sense: Term
    words: Words
    head: str
    free: frozenset[str]  # may go unsaid at no cost: the owner's name
    light: frozenset[str]  # may go unsaid at little cost
    fit: Fit = Fit.WHOLE  # the best that this name can give
    glue: frozenset[str] = frozenset()
    entire: bool = False  # not the schema's own wording, so no part of it counts


class _Said(NamedTuple):
    """One way to take some words of a question."""

    forms: tuple[Words, ...] = ()  # for each word, the schema's words that it may be
    glue: frozenset[str] = frozenset()
    via: Via = Via.ITSELF


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.synonyms = Synonyms(schema)
        self._found = lru_cache(20_000)(self._find)
        self._fits = lru_cache(20_000)(self._find_fits)
        self._names: list[_Name] = []
        self._words: dict[Term, dict[str, None]] = defaultdict(dict)
        self._type_words = {
            entity.name: frozenset(
                word
                for name in _type_names(entity)
                for spelling in spellings(name)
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
        ways: dict[int, list[_Said]] = defaultdict(list, {0: [_Said()]})
        found = []
        for at, word in enumerate(words):
            for said in ways[at]:
                if word in nouns("glue"):
                    ways[at + 1] += [said._replace(glue=said.glue | {word})] if at else []
                    continue
                for length, forms, via in self._steps(words[at:]):
                    longer = _Said(said.forms + forms, said.glue, max(said.via, via))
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
            x: words if self._is_number(x.sense) else words & _SPARE for x, words in marks.items()
        }

        def is_plainer(one: Found, other: Found) -> bool:
            alike = one.sense.type == other.sense.type and _rank(one) <= _rank(other)
            return alike and marks[one] < marks[other]

        return [x for x in senses if x not in marks or not any(is_plainer(y, x) for y in marks)]

    def _by_name(self, senses: list[Found]) -> list[Found]:
        """An "account" is its `account_name` sooner than its `account_code`."""
        short = {x: set(self.words_of(x.sense)) for x in senses if x.fit == Fit.SHORT}
        named = {x.sense.type for x, words in short.items() if "name" in words}
        coded = {x for x, words in short.items() if words & {"code", "id", "number"}}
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

    def _places(self, said: _Said) -> set[int]:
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

    def _find_fits(self, ways: tuple[_Said, ...]) -> list[Found]:
        by_via: dict[Via, dict[Term, Found]] = defaultdict(dict)
        for said in ways:
            best = by_via[said.via]
            for place in sorted(self._places(said)):
                found = _fit(self._names[place], said)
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
                self._names.append(_Name(sense, words, head, free, light, fit, glue, entire))
                if fit == Fit.WHOLE:
                    self._words[sense].update(dict.fromkeys(words))

    def _add_type(self, entity: EntityType) -> None:
        own = self._type_words[entity.name]
        others = (
            words
            for name, words in self._type_words.items()
            if name != entity.name and "has" not in split_identifier(name)
        )
        light = nouns("decoration").union(*(words for words in others if words < own))
        names = _type_names(entity)
        self._add(Term("type", entity.name), names, light=light)
        if len(entity.key) == 1 and (entity.name, *entity.key) not in self._foreign:
            # A key's name says what the rows are: `branch_id`.
            for spelling in spellings(entity.key[0].replace("#", " id")):
                rest = [
                    word for word in content(spelling) if word not in nouns("generic") | {"ref"}
                ]
                if (
                    spelling[-1] in ("id", "no", "number", "ref")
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
        if called and not self._any_type.union(nouns("generic"), nouns("prose")).intersection(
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
        if "min" in attribute.label.split() and any("max" in x.label for x in entity.attributes):
            light -= {"min", "minute"}  # it is a minimum
        names = [attribute.label, *attribute.words]
        if (entity.name, attribute.name) in self._foreign:
            light -= {"id"}
        else:
            names += [] if is_question(attribute.name) else [attribute.name]
            names += alternatives(attribute.name)
            names += [unbracketed(attribute.name)] if measured and attribute.name in names else []
        self._add(sense, names, own, light)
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
            self._add(sense, ["name"], fit=Fit.WHOLE if entity.name_parts else Fit.SHORT)
        if (attribute.name,) == entity.key and attribute.name != entity.naming:
            self._add(sense, ["id"], fit=Fit.SHORT)
        if (attribute.name,) == entity.key and attribute.label == "id":
            self._add(sense, [f"{entity.label} id"], entire=True)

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
            self._add(Term("role", hop.end, relation.name, hop), said, target, nouns("generic"))


def _is_noun(word: str) -> bool:
    return is_english(word) and (len(word) > 3 or (len(word) == 3 and is_english(f"{word}s")))


def _head(spelling: Words, units: frozenset[str]) -> str:
    """The word that says what a name is a kind of."""
    if "per" in spelling:
        return ""  # a rate is not what it is a rate of
    words = content(spelling)
    cut = next((i for i, w in enumerate(spelling) if i and w in _PREPOSITIONS), None)
    opening = content(spelling[:cut])
    head = ([word for word in opening if word not in units] or opening or words)[-1]
    paid = len(words) > 1 and is_participle(head) and not is_participle(words[0])  # "date paid"
    return words[0] if paid else head


def _other_names(attribute: Attribute, own: frozenset[str]) -> Iterator[str]:
    """What may be said for a name that leaves a word out, or has "date" for "day"."""
    words = [word for word in attribute.label.split() if noun(word) not in own]
    dated = {"date", "time", "day", "timestamp"}.intersection(words)
    if attribute.kind in ("date", "datetime") and words and not dated:
        yield f"{attribute.label} date"
        yield f"{attribute.label} {'day' if attribute.kind == 'date' else 'time'}"
    elif attribute.kind == "number" and len(words) == 2 and words[0] == "total":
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
    return None if taken or turned else " ".join(words)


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


def _rank(found: Found) -> int:
    return found.fit + found.derived


def _fit(name: _Name, way: _Said) -> Found | None:
    said, glued, synonym = way.forms, way.glue, way.via != Via.ITSELF
    # "Shops have stock" is not `shop_stock`, though "stock of shops" is.
    loose = {"in", "on", "for"} if name.sense.kind == "attribute" else set()
    # "Research and development" is `research_development`, if its words are nothing apart.
    pair = glued == {"and"} and "and" not in name.glue
    if pair and name.sense.kind == "attribute" and name.words == tuple(x[0] for x in said):
        apart = (name.free | name.light | nouns("suffix")).intersection(name.words)
        return None if apart or synonym else Found(name.sense, Fit.PART)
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
    if (unsaid and heard <= name.free - nouns("generic")) or (
        name.entire and (missing or len(said) < 2)
    ):
        return None
    # A `favourite_shop` is no "favourite", though an `amount_payment` is an "amount".
    headless = name.head in name.free.intersection(unsaid) and not heard <= nouns("worth")
    if (not name.head and missing) or (headless and name.sense.kind == "attribute"):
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
    elif heard <= name.light or derived:
        return None
    else:
        fit = Fit.PIECE
    if synonym and fit == Fit.PIECE:
        return None
    return Found(name.sense, max(fit, name.fit), derived, synonym)
