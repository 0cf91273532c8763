"""A table as inference of meaning sees it: the words of each column, and a little of its values."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from weakref import WeakKeyDictionary

from askgraph.english.folding import split_identifier
from askgraph.english.lists import header_words
from askgraph.english.morphology import noun
from askgraph.english.questions import asked_for, is_question
from askgraph.english.spelling import alternatives, content, parted, spellings, unbracketed
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.roles import is_code, type_words
from askgraph.graph.model.inferred import InferredModel

Bag = frozenset[str]

_FEW = 50  # distinct values
_PERCENT = re.compile(r"(?<![\d.])(?<!\d )%")  # "Tax 5%" names a tax
_DIGITS = re.compile(r"\d+|\D+")


@dataclass(frozen=True, eq=False)
class Header:
    column: Column
    label: str
    taught: tuple[str, ...] = ()
    owner: Bag = frozenset()  # the words of the table's name
    code: bool = False
    values: tuple[str, ...] = ()  # all of them, where text or whole numbers have few
    extent: tuple[Decimal, Decimal] | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_quantity(self) -> bool:
        return self.column.kind == "number" and not self.code

    @property
    def is_date(self) -> bool:
        return self.column.kind in ("date", "datetime")

    @property
    def is_percent(self) -> bool:
        return self.column.unit == "%" or bool(_PERCENT.search(self.name))

    def within(self, low: int, high: int) -> bool:
        return self.extent is not None and low <= self.extent[0] and self.extent[1] <= high

    @cached_property
    def words(self) -> Bag:
        """Every word in any of its names, with short forms spelt out."""
        names = (self.label, self.name, *self.taught, *alternatives(self.name))
        return frozenset(w for x in names for s in spellings(x, self.owner) for w in content(s))

    @cached_property
    def bags(self) -> tuple[Bag, ...]:
        """The words of each way to read its name. What stands in brackets may be left out."""
        if is_question(self.name):
            asked = () if asked_for(self.name) is None else (bag_of(self.label),)
            return (*asked, frozenset("?"))
        names = (self.label, self.name, unbracketed(self.name))
        more = frozenset({"percent"} if self.is_percent else ())
        return tuple(dict.fromkeys(bag(s) | more for name in names for s in spellings(name)))


def bag(words: tuple[str, ...]) -> Bag:
    parts = (part for word in words for part in _DIGITS.findall(word))
    return frozenset(map(noun, parts)) - header_words("empty word")


def bag_of(phrase: str) -> Bag:
    return bag(split_identifier(phrase)) or frozenset({phrase})


_Facts = dict[Column, tuple[tuple[str, ...], tuple[Decimal, Decimal] | None]]
_FACTS: WeakKeyDictionary[Table, _Facts] = WeakKeyDictionary()


def headers(table: Table, draft: Draft, model: InferredModel) -> list[Header]:
    """The columns that are not hidden, as the model has them so far."""
    shown = [column for column in table.columns if not column.hidden]
    facts = _FACTS.setdefault(table, {})
    facts.update(_facts(table, [column for column in shown if column not in facts], draft))
    referring = {column for link in draft.links_from(table) for column in link.columns}
    owner = frozenset(content(type_words(table.name)))
    found = []
    for column in shown:
        given = model.attribute(table.name, column.name)
        label = " ".join(split_identifier(given.label or column.name))
        code = (column in referring and column.words[-1:] != ("year",)) or is_code(
            replace(column, name=" ".join(parted(column.name)))
        )
        code = code and not column.scale if given.identifier is None else given.identifier
        found.append(Header(column, label, tuple(given.words), owner, code, *facts[column]))
    return found


def _facts(table: Table, columns: list[Column], draft: Draft) -> _Facts:
    if not columns:
        return {}
    parts = []
    for column in columns:
        number, value = column.kind == "number", column.value
        few = column.distinct <= (4 if number else _FEW) and (number or column.kind == "text")
        spelled = column.spelled if number else value
        parts.append(f"list(DISTINCT {spelled}) FILTER ({value} IS NOT NULL)" if few else "NULL")
        parts += [f"min({value})", f"max({value})"] if number else ["NULL", "NULL"]
    [row] = draft.run(f"SELECT {', '.join(parts)}, count(*) FROM {table.typed}")
    return {
        column: (tuple(sorted(values or ())), None if low is None else (low, high))
        for column, values, low, high in zip(columns, row[::3], row[1::3], row[2::3], strict=False)
    }


def is_sheet(table: Table, draft: Draft) -> bool:
    """Whether it stands alone, but for the types that were made from its own columns."""
    ends = [(link.source, link.target) for link in draft.links]
    others = {each for pair in ends if table in pair for each in pair} - {table}
    return all(each.name in draft.recipes for each in others)
