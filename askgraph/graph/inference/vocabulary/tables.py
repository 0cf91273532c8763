"""Each table with its headers and the kinds that it fits, for the steps that go by them."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from askgraph.english.folding import split_identifier
from askgraph.english.lists import listed
from askgraph.english.spelling import content, nouns_within, parted
from askgraph.graph.building.draft import Column, Draft, Link, Table
from askgraph.graph.inference.vocabulary.catalogue import SLOT, Columns, Fit, Line
from askgraph.graph.inference.vocabulary.headers import Bag, Header, bag_of, headers, is_sheet
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.model.shape import AttributeModel

_PERIODS = 12
_MANY_DAYS = 200  # among which events would hardly all fall on different ones
_DENSE = 0.7  # the share of all pairs of a date and a thing that a series has


class Known:
    def __init__(self, table: Table, draft: Draft, model: InferredModel) -> None:
        self.table = table
        self.headers = headers(table, draft, model)
        self.alone = is_sheet(table, draft)
        whole = model.of(table.name).drawn_from
        self.made = whole is not None and model.of(whole).prominence != "none"
        self._things = [x for x in draft.links_from(table) if x.target.name in draft.recipes]
        self._model = model
        self.series = _series(table, self.headers, draft) if self.alone else ()
        self.is_series = bool(self.series)
        flags = frozenset(each.name for each in self.headers if self.flag(each))
        self.columns = Columns(self.headers, flags, self.is_series)
        self.called = frozenset(
            content(
                (
                    *split_identifier(table.name),
                    *parted(table.name.lower()),
                    *nouns_within(table.name),
                )
            )
        )

    def settings(self, header: Header) -> AttributeModel:
        return self._model.attribute(self.table.name, header.name)

    def thing(self, header: Header) -> Link | None:
        """The link to the type that was made of this id or name, which then stands for it."""
        for link in self._things:
            name = link.target.naming.made_from if link.target.naming else None
            if header.column in (*link.columns, name):
                return link
        return None

    def flag(self, header: Header) -> list[str]:
        """The values that mean yes and no, if it is a flag."""
        return ["true", "false"] if header.column.kind == "boolean" else self.settings(header).flag

    @cached_property
    def fits(self) -> list[Fit]:
        """In a database a table's name was chosen with care, so it must agree with the kind."""
        return [
            fit
            for fit in self.columns.fits(self.called)
            if self.alone or not self.nouns(fit) or self.is_called(self.nouns(fit))
        ]

    @cached_property
    def values(self) -> set[Bag]:
        """The words of each of its labels."""
        return {bag_of(value) for header in self.headers for value in header.values}

    def nouns(self, fit: Fit) -> list[str]:
        """What the kind calls a row: by the first line whose column, if it names one, is there."""
        lines = (x for x in fit.kind.of("rows", "fallback") if not x.of or self.filling(x.of))
        return list(next((line.phrases for line in lines), ()))

    def is_called(self, nouns: list[str]) -> bool:
        return any(self.called.issuperset(content(each.split())) for each in nouns)

    def lines(self, *settings: str) -> Iterator[tuple[Line, Fit]]:
        return ((line, fit) for fit in self.fits for line in fit.kind.of(*settings))

    def filling(self, phrase: str) -> Header | None:
        """The column that `{slot}` stands for."""
        found = SLOT.search(phrase)
        return self.columns.filling(found[1]) if found else None

    def named_by(self, *settings: str) -> Iterator[tuple[str, Header, Fit]]:
        """The columns that lines such as `flow = {a}, {b}` name."""
        for line, fit in self.lines(*settings):
            for header in filter(None, map(self.filling, line.phrases)):
                yield line.setting, header, fit


def _series(table: Table, found: list[Header], draft: Draft) -> tuple[Column, ...]:
    """The thing, if any, and the date that it has a row for each of. A log of events has none."""
    times = [x.column for x in found if x.is_date or x.label in listed("timelines", "year name")]
    things = [x.column for x in found if x.column.kind == "text" or x.code]
    if not times or not any(x.is_quantity and x.column not in times for x in found):
        return ()
    time = times[0]
    if time.unique and not things:
        return (time,) * (table.rows >= _PERIODS)
    if time.unique and time.kind == "date" and table.rows >= _MANY_DAYS:
        return (time,) * all(x.distinct <= _PERIODS for x in things)  # a weekday, or the weather
    for thing in things[:2]:
        few = min(time.distinct, thing.distinct) <= 2
        dense = not few and _DENSE <= thing.filled / (time.distinct * thing.distinct) <= 1
        if dense and draft.is_unique(table, (time, thing)):
            return thing, time
    return ()


_KNOWN: WeakKeyDictionary[Draft, list[Known]] = WeakKeyDictionary()


def known_tables(draft: Draft, model: InferredModel) -> list[Known]:
    """Worked out once, so it must not be asked for until the columns have their flags."""
    if draft not in _KNOWN:
        _KNOWN[draft] = [
            Known(table, draft, model)
            for table in draft.tables
            if model.of(table.name).prominence != "none"
        ]
    return _KNOWN[draft]
