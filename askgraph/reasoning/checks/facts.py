"""What is true of a whole attribute whatever the question, found once for each snapshot."""

from contextlib import closing
from datetime import date

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Filter,
    Get,
    Group,
    Key,
    Plan,
    Project,
)
from askgraph.reasoning.algebra.values import cell, day_of, spell
from askgraph.reasoning.engine import Engine, Probe, Request, Select, Table, table
from askgraph.reasoning.scopes import along, exists


class Facts:
    def __init__(self, engine: Engine, schema: Schema, lasting: bool = True) -> None:
        """Unless `lasting`, the data may change, and so each fact is asked for again."""
        self._lasting = lasting
        self.schema = schema
        self._engine = engine
        self._known: dict[Request, Table] = {}

    def unit_path(self, owner: str, attribute: str) -> Plan | None:
        """The plan that reads a row's unit, where an attribute's unit varies by row."""
        path = self.schema.attribute(owner, attribute).unit_from
        if path is None:
            return None
        hops, last = self.schema.resolve(owner, path)
        holder = self.schema.by_name[hops[-1].end if hops else owner]
        last = last or holder.naming or next(iter(holder.key), None)
        if last is None or holder.by_name[last].kind != "text":
            return None
        return Get(along(THIS, hops), last)

    def units(self, owner: str, attribute: str, path: Plan) -> tuple[str | None, ...]:
        """Every unit that a value of the attribute is in, with None where a value has none."""
        filled = Filter(All(owner), exists(Get(THIS, attribute)))
        found = self._table(Select(Project(Group(filled, (path,)), (Key(THIS),)), None))
        return tuple(spell(cell(name)) if isinstance(name, str) else None for (name,) in found.rows)

    def extent(self, owner: str, attribute: str) -> tuple[date, date] | None:
        """The first and the last day of a date attribute."""
        value = Get(THIS, attribute)
        ends = Aggregate("minimum", All(owner), value), Aggregate("maximum", All(owner), value)
        first, last = self._table(Select(Project(None, ends), 1)).rows[0]
        if isinstance(first, date) and isinstance(last, date):
            return day_of(first), day_of(last)
        return None

    def _table(self, request: Request) -> Table:
        # On a run of its own, so that no question's budget depends on the questions before it.
        if request in self._known:
            return self._known[request]
        with closing(self._engine.start()) as run:
            found = Probe(run).settle(table(request))
        if self._lasting:
            self._known[request] = found
        return found
