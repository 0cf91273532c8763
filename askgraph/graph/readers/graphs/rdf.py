"""Reads an RDF graph as tables.

Classes that share members are a *family*, and the family is one type that holds every property of
those members. Each narrower class is a type too, with the attributes of its own members and a
one-to-one relation to the family. A property with several values for one thing is a link type.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from networkx.utils import UnionFind

from askgraph.english.folding import fold
from askgraph.english.lists import cues
from askgraph.graph.building.draft import Draft, ForeignKey, Table, distinct_name
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.declared import as_durations, as_units
from askgraph.graph.readers.graphs.rdf_files import Literal, Statement, parse
from askgraph.graph.readers.graphs.rdf_vocabulary import (
    LABEL,
    TYPE,
    Stated,
    Vocabulary,
    local_name,
    preferred,
)
from askgraph.graph.readers.staging import Row, stage_rows

_KEY = "iri"
_UNIT = "{} unit"  # no property's name has a space
_NAMES = ("label", "pref_label", "name", "title")  # what a thing is shown by, the surest first


class _Value(NamedTuple):
    held: str | Literal
    statement: Statement
    file: str

    def row(self, cells: dict[str, str | None]) -> Row:
        subject, predicate, value = self.statement
        shown = f'"{value.text}"' if isinstance(value, Literal) else _term(value)
        return Row(cells, self.file, f"{_term(subject)} {_term(predicate)} {shown}")


class _Property(NamedTuple):
    """One property of one family. Where its values are of several families, there are several."""

    name: str
    predicate: str
    target: str | None
    values: dict[str, list[_Value]]  # by subject

    @property
    def single(self) -> bool:
        return all(len(each) == 1 for each in self.values.values())


def read(paths: list[Path], draft: Draft, model: Model) -> None:
    statements = parse(paths, model, draft.notes)
    vocabulary = Vocabulary(statements)
    _Graph(vocabulary, vocabulary.facts(statements), draft).stage()
    if vocabulary.terms:
        draft.notes.append(
            f"{len(vocabulary.terms):,} classes, properties and credits were read as the "
            "graph's vocabulary, and not as things in it."
        )
    draft.notes += vocabulary.unapplied()


class _Graph:
    def __init__(
        self, vocabulary: Vocabulary, facts: dict[Statement, Stated], draft: Draft
    ) -> None:
        self._vocabulary, self._draft = vocabulary, draft
        self._said: dict[str, dict[str, list[_Value]]] = defaultdict(lambda: defaultdict(list))
        self._files: dict[str, str] = {}
        self._referrers: dict[str, str] = {}
        for (subject, predicate, held), (statement, file, times) in facts.items():
            self._files.setdefault(subject, file)
            if predicate != TYPE:
                self._said[subject][predicate] += [_Value(held, statement, file)] * times
                if isinstance(held, str):
                    self._referrers.setdefault(held, predicate)
        self._classes = {thing: self._classes_of(thing) for thing in self._files}
        self._members: dict[str, list[str]] = defaultdict(list)
        for thing, classes in self._classes.items():
            for each in classes:
                self._members[each].append(thing)
        self._family = self._find_families()
        self._keys = _keys(list(self._files))

    def _classes_of(self, thing: str) -> list[str]:
        """By name. A thing with none takes them from its properties, or one that leads to it."""
        vocabulary, referrer = self._vocabulary, self._referrers.get(thing)
        classes = vocabulary.classes(thing)
        classes = classes or [
            c for p in self._said[thing] for c in vocabulary.declared(p, "domain")
        ]
        classes = classes or (vocabulary.declared(referrer, "range") if referrer else [])
        part = [self._noun(referrer)] if referrer and thing.startswith("_:") else []
        return list(dict.fromkeys(map(vocabulary.name, classes))) or part or ["thing"]

    def _find_families(self) -> dict[str, str]:
        """For each thing, its family: named for the narrowest class that holds all its members."""
        joined: UnionFind[str] = UnionFind()
        for shared in dict.fromkeys(map(tuple, self._classes.values())):
            joined.union(*shared)
        groups: dict[str, list[str]] = defaultdict(list)
        for each in self._members:
            groups[joined[each]].append(each)
        family: dict[str, str] = {}
        for classes in groups.values():
            things = {thing for each in classes for thing in self._members[each]}
            classes.sort(key=lambda each: -len(self._members[each]))
            whole = len(self._members[classes[0]]) == len(things)
            name = (
                classes[0] if whole else distinct_name("entity", [*self._members, *family.values()])
            )
            family |= dict.fromkeys(things, name)
        return {thing: family[thing] for thing in self._files}

    def _noun(self, predicate: str) -> str:
        name = self._vocabulary.name(predicate)
        return re.sub(r"^has_(?=.)", "", name)

    def stage(self) -> None:
        families: dict[str, list[str]] = defaultdict(list)
        for thing, family in self._family.items():
            families[family].append(thing)
        properties = {family: self._properties(things) for family, things in families.items()}
        # "The manager of Ann" must follow the property, so a class of that name is only a flag.
        roles = {each.name for own in properties.values() for each in own if each.target}
        narrower = {
            name: things
            for name, things in self._members.items()
            if len(things) < len(families[self._family[things[0]]])
        }
        flags = [name for name in narrower if name in roles]
        tables: dict[str, Table] = {}
        cells: dict[str, dict[str, str | None]] = {}
        for family, things in families.items():
            naming, found = self._cells(family, things, properties[family])
            for name in (each for each in flags if self._family[narrower[each][0]] == family):
                column = distinct_name(f"in_{name}_class", found[things[0]])
                for thing in things:
                    found[thing][column] = str(name in self._classes[thing]).lower()
                self._draft.notes.append(
                    f"The class {name} is read as {family}.{column}: a property has its name."
                )
            cells |= found
            tables[family] = self._stage_things(family, things, found, naming)
            self._measure(tables[family], properties[family])
        uses = Counter(each.name for own in properties.values() for each in own if not each.single)
        for family, table in tables.items():
            for each in properties[family]:
                if not each.single:
                    self._stage_many(each, table, tables, uses[each.name] > 1)
                elif each.target:
                    self._refer(table, each.name, tables[each.target], self._inverse(each))
        for name, things in self._members.items():
            family = self._family[things[0]]
            if name in narrower and name not in flags:
                links = {each.name for each in properties[family] if each.target}
                own: dict[str, dict[str, str | None]] = {
                    t: {n: v for n, v in cells[t].items() if v and n not in links} for t in things
                }
                table = self._stage_things(name, things, own, tables[family].declared_name)
                self._measure(table, properties[family])
                key = ForeignKey((_KEY,), tables[family].name, (_KEY,), family, "a subclass")
                table.foreign_keys.append(key)
            elif name != family and name not in narrower:
                tables[family].words += (name.replace("_", " "),)

    def _properties(self, things: list[str]) -> list[_Property]:
        by_predicate: dict[str, dict[str, list[_Value]]] = defaultdict(dict)
        for thing in things:
            for predicate, values in self._said[thing].items():
                by_predicate[predicate][thing] = self._in_one_language(predicate, values)
        found: list[_Property] = []
        for predicate, said in by_predicate.items():
            helds = [value.held for values in said.values() for value in values]
            targets = Counter(
                self._family[h] for h in helds if isinstance(h, str) and h in self._family
            )
            usual = max(targets, key=targets.__getitem__, default=None)
            noun = self._noun(predicate)
            if unknown := usual and sum(
                isinstance(h, str) and h not in self._family for h in helds
            ):
                self._draft.notes.append(
                    f"{unknown:,} values of {noun} lead nowhere: nothing is said of those things."
                )
            parts: dict[str | None, dict[str, list[_Value]]] = defaultdict(
                lambda: defaultdict(list)
            )
            for thing, values in said.items():
                for value in values:
                    held = value.held
                    target = self._family.get(held, usual) if isinstance(held, str) else None
                    parts[target][thing].append(value)
            for target, part in parts.items():
                name = noun if len(parts) == 1 else f"{noun}_{target or 'text'}"
                name = distinct_name(name, (_KEY, *(each.name for each in found)))
                found.append(_Property(name, predicate, target, part))
        return found

    def _in_one_language(self, predicate: str, values: list[_Value]) -> list[_Value]:
        if len(values) == 1:
            return values
        literals = [each.held for each in values if isinstance(each.held, Literal)]
        kept = set({(each.text, each.unit): each for each in preferred(literals)}.values())
        if predicate == LABEL or self._noun(predicate) == "pref_label":
            kept = set(sorted(kept)[:1])
        if len({each.text for each in literals}) > len(kept):
            self._draft.notes.append(
                f"Translations and second labels in {self._noun(predicate)} were skipped."
            )
        return [each for each in values if isinstance(each.held, str) or each.held in kept]

    def _cells(
        self, family: str, things: list[str], properties: list[_Property]
    ) -> tuple[str | None, dict[str, dict[str, str | None]]]:
        """The column that names these things, and the cells of each."""
        columns: dict[str, dict[str, str]] = {}
        for each in properties:
            for thing, (value,) in each.values.items() if each.single else ():
                for name, text in self._texts(each, value).items():
                    columns.setdefault(name, {})[thing] = text
        texts = {each.name for each in properties if each.single and not each.target}
        names = [name for name in _NAMES if name in texts]
        personal = any(name.replace("_", "") in cues("last name") for name in texts)
        naming = None
        if names or not (personal or all(thing.startswith("_:") for thing in things)):
            shown = {
                thing: next((columns[n][thing] for n in names if thing in columns[n]), None)
                or ("" if thing.startswith("_:") else local_name(thing).replace("_", " "))
                for thing in things
            }
            # A `name` that only repeats the label would make every name ambiguous.
            same = [n for n in names if all(shown[t] == text for t, text in columns[n].items())]
            columns = {name: column for name, column in columns.items() if name not in same}
            taken = [*columns, *(each.name for each in properties if not each.single)]
            wanted = "title" if same == ["title"] else "label" if "name" in taken else "name"
            naming = distinct_name(wanted, taken)
            columns = {naming: shown} | columns
        return naming, {t: {n: column.get(t) for n, column in columns.items()} for t in things}

    def _texts(self, owner: _Property, value: _Value) -> dict[str, str]:
        """The value's cell, and that of its unit if it has one."""
        unit = value.held.unit if isinstance(value.held, Literal) else ""
        own = {owner.name: self._text(owner, value)}
        return own | {_UNIT.format(owner.name): unit} if unit else own

    def _measure(self, table: Table, properties: list[_Property]) -> None:
        """Applies what the datatypes say: that a column holds durations, or has units."""
        for each in properties:
            column, holder = table.column(each.name), table.column(_UNIT.format(each.name))
            helds = (value.held for values in each.values.values() for value in values)
            if column and holder:
                as_units(table, column, holder, self._draft)
            elif column and all(isinstance(held, Literal) and held.lasting for held in helds):
                as_durations(table, column, self._draft)

    def _text(self, owner: _Property, value: _Value) -> str:
        held = value.held
        if isinstance(held, Literal):
            return held.text
        if owner.target:
            return self._keys.get(held, held)
        name = local_name(held)
        address = "." in name or owner.name.replace("_", "") in cues("address")
        return held.removeprefix("mailto:") if address else name.replace("_", " ")

    def _stage_things(
        self,
        name: str,
        things: list[str],
        cells: dict[str, dict[str, str | None]],
        naming: str | None,
    ) -> Table:
        rows = [Row({_KEY: self._keys[t]} | cells[t], self._files[t], _term(t)) for t in things]
        table = stage_rows(name, rows, "thing", self._draft)
        table.declared_key, table.declared_name = (_KEY,), naming
        for column in table.columns:
            if column.name in (_KEY, naming):
                column.declared, column.fixed = "text", True
        return table

    def _stage_many(
        self, many: _Property, owner: Table, tables: dict[str, Table], shared: bool
    ) -> None:
        near = distinct_name("subject" if many.target == owner.name else owner.name, [many.name])
        rows = [
            value.row({near: self._keys[thing], **self._texts(many, value)})
            for thing, values in many.values.items()
            for value in values
        ]
        name = f"{owner.name}_{many.name}" if shared else many.name
        table = stage_rows(f"{name}_link", rows, "triple", self._draft)
        self._measure(table, [many])
        self._refer(table, near, owner, words=self._inverse(many))
        if many.target:
            once = all(len({x.held for x in each}) == len(each) for each in many.values.values())
            table.declared_key = (near, many.name) if once else ()
            self._refer(table, many.name, tables[many.target])

    def _inverse(self, kept: _Property) -> tuple[str, ...]:
        dropped = (p for p, other in self._vocabulary.inverses.items() if other == kept.predicate)
        return tuple(self._noun(each).replace("_", " ") for each in dropped)

    def _refer(
        self,
        table: Table,
        name: str,
        target: Table,
        inverse: tuple[str, ...] = (),
        words: tuple[str, ...] = (),
    ) -> None:
        for column in filter(None, [table.column(name)]):
            column.declared, column.fixed = "text", True
        key = ForeignKey((name,), target.name, (_KEY,), name, words=words, inverse_words=inverse)
        table.foreign_keys.append(key)


def _keys(things: list[str]) -> dict[str, str]:
    """IRIs that differ only in case or accents are different things, and so need different keys."""
    seen: Counter[str] = Counter()
    keys = {}
    for thing in things:
        seen[folded := fold(thing)] += 1
        keys[thing] = thing if seen[folded] == 1 else f"{thing} ({seen[folded]})"
    return keys


def _term(thing: str) -> str:
    return thing if thing.startswith("_:") else f"<{thing}>"
