"""Chooses each value of a merged entity from its records, and keeps those that differ."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.graph.building.draft import Column
from askgraph.graph.matching.forms import is_placeholder, is_respelling
from askgraph.graph.matching.sources import Sources
from askgraph.graph.merges import Record, Standing
from askgraph.graph.model.shape import Model


class Difference(NamedTuple):
    """One record's value, where the records of an entity do not all have the same."""

    attribute: str
    record: int
    value: str
    standing: Standing


class Chooser:
    def __init__(
        self, sources: Sources, columns: list[Column], records: Sequence[Record], model: Model
    ) -> None:
        self._sources, self._records = sources, records
        self._columns = {column.name: column for column in columns}
        self._units = {
            column.name: unit
            for column in columns
            if (unit := model.attribute(sources.name, column.name).unit_from or column.unit_from)
            in sources.attributes
        }
        self.differences: list[Difference] = []

    def values(self, members: Sequence[int]) -> Iterator[str | None]:
        for name in self._sources.attributes:
            held = self._held(name, members)
            if len(members) > 1 and held:
                self._compare(name, held)
            yield held[0][1] if held else None

    def _held(self, name: str, members: Sequence[int]) -> list[tuple[int, str]]:
        """Each record that has a value, and that value, the one to keep first."""
        cell, role = self._sources.cell, self._sources.attributes[name].role
        held = [(at, text) for at in members if (text := cell(self._records[at], name))]
        if len(held) > 1:
            if role and self._columns[name].declared == "text":
                held = [each for each in held if not is_placeholder(each[1])] or held
            held.sort(key=lambda each: self._rank(name, each[0]))
        return held

    def _rank(self, name: str, record: int) -> int:
        preferred, table = self._sources.preferred(name), self._records[record].table
        return preferred.index(table) if table in preferred else len(preferred)

    def _compare(self, name: str, held: list[tuple[int, str]]) -> None:
        (first, kept), *rest = held
        found: list[Difference] = []
        for record, text in rest:
            alike = len({self._unit(name, record), self._unit(name, first)} - {""}) < 2
            if alike and self._compared(name, text) == self._compared(name, kept):
                continue
            standing: Standing = "rival"
            role = self._sources.attributes[name].role
            if alike and self._columns[name].declared == "text" and is_respelling(role, kept, text):
                standing = "respelt"
            elif self._rank(name, first) < self._rank(name, record) and not self._strands(
                name, first, record
            ):
                standing = "outranked"
            found.append(Difference(name, record, text, standing))
        if found:
            self.differences += [Difference(name, first, kept, "kept"), *found]

    def _strands(self, unit: str, winner: int, loser: int) -> bool:
        """Whether taking one record's unit could put it on an amount from the other record."""
        return any(
            name in self._records[loser].cells
            and (
                name not in self._records[winner].cells
                or (self._rank(name, loser), loser) < (self._rank(name, winner), winner)
            )
            for name, holder in self._units.items()
            if holder == unit
        )

    def _unit(self, name: str, record: int) -> str:
        return fold(self._records[record].cells.get(self._units.get(name, ""), ""))

    def _compared(self, name: str, text: str) -> object:
        timed = self._columns[name].declared == "datetime"
        return datetime.fromisoformat(text) if timed else fold(text)
