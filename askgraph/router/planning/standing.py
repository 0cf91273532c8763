"""Makes a finished reading take its rows as they stand.

A level is added across things but not over time, so its total reads each thing's last row.
"Currently" reads only the rows that are under way today, or the last of each series.
"""

from datetime import date
from functools import partial
from typing import Any

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import (
    BOUND,
    FREE,
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Members,
    Plan,
    Rank,
    Window,
    walk,
)
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.scopes import conjuncts, exists, restrict
from askgraph.router.composing.timelines import ends_of_series, how_it_lasts, overlapping
from askgraph.router.meaning.marks import Applied, Fault, Mark, Reading, Remark
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions
from askgraph.router.planning.conventions import each_part


def as_they_stand(world: World, mentions: Mentions, today: date, reading: Reading) -> Reading:
    if not any(each.series or each.lasts for each in world.schema.types):
        return reading
    rewriter = _Rewriter(world, mentions, today, reading)
    query = rewriter.visit(reading.value, None)
    return reading._replace(value=query, marks=(*reading.marks, *rewriter.marks))


class _Rewriter:
    def __init__(self, world: World, mentions: Mentions, today: date, reading: Reading) -> None:
        self._world, self._today = world, today
        self._words = {token.word for token in mentions.tokens}
        self._span = mentions.span(0, len(mentions.tokens))
        nodes = list(walk(reading.value))
        self._read = {each.attribute for each in nodes if isinstance(each, Get)}
        told = any(isinstance(x, Defined) and isinstance(x.body, Apply) for x in nodes)
        self._told = told and Filter in map(type, nodes)
        self._changes = any(isinstance(x, Window) and x.function == "previous" for x in nodes)
        self._now = "now" in mentions.floats
        self.marks: dict[Mark, None] = {}

    def visit(self, node: Any, this: Shape | None) -> Any:
        if isinstance(node, Defined):
            return node
        of = getattr(node, "of", None)
        inner = shape(of, self._world.schema, this) if of and type(node) in BOUND else this
        changes = {}
        for fields, scope in ((FREE[type(node)], this), (BOUND.get(type(node), ()), inner)):
            for name in (name for name in fields if getattr(node, name)):
                changes[name] = each_part(getattr(node, name), partial(self.visit, this=scope))
        node = replace(node, **changes)
        match node:
            case All(owner) if self._now:
                return self._at_present(node, self._world.schema.by_name[owner])
            case Follow(_, hop) if self._now and self._world.schema.to_many(hop):
                return self._at_present(node, self._world.schema.by_name[hop.end])
            case Filter(Filter() as rows, test) if not isinstance(of, Filter):
                return restrict(rows, *conjuncts(test))
            case Aggregate("sum", _, Get(whose, name), ()) if whose == THIS and inner:
                entity = self._world.schema.by_name[inner.type or ""]
                if entity.series and entity.by_name[name].figure in ("level", "running"):
                    return self._total(node, entity, entity.by_name[name], this)
        return node

    def _at_present(self, rows: Plan, entity: EntityType) -> Plan:
        states = self._told or not self._read.isdisjoint(entity.status)
        if entity.lasts and entity.lasts[1] not in self._read and not states:
            self.marks |= dict.fromkeys((how_it_lasts(entity), Applied("today")))
            return Filter(rows, overlapping(self._world, entity, self._today, self._today))
        if entity.series and entity.series[-1] not in self._read:
            self.marks[Remark("over_time", f"Only {_the_last(entity)} is read.")] = None
            return ends_of_series(entity, rows)
        return rows

    def _total(self, total: Aggregate, entity: EntityType, level: Attribute, this: Any) -> Plan:
        rows, when = total.of, Get(THIS, entity.series[-1])
        tests = [x for x in _tests(rows) if isinstance(x, Apply) and x.operands[0] == when]
        keys = this.grouping.keys if this and this.grouping and _base(rows) == Members(THIS) else ()
        so_far = listed("figures", "running") | listed("grammar", "reach:>", "reach:>=")
        if level.figure == "running" and self._words.isdisjoint(so_far) and not self._changes:
            if any(when in (key, *walk(key)) for key in keys):
                message = f"{level.label!r} is a running total. Ask for it, or for its change."
                self.marks[Fault("ambiguous", message, self._span)] = None
            for test in (x for x in tests if x.operator in ("between", ">", ">=")):
                return self._added_within(total, entity, level, test)
        dated = entity.by_name[when.attribute].kind != "datetime"
        one_date = any(x.operator == "=" and _is_one(x.operands[1]) for x in tests) and dated
        if one_date or when in keys or isinstance(_base(rows), Rank):
            return total
        message = f"The {level.label} is not added over time: only {_the_last(entity)} is counted."
        self.marks[Remark("over_time", message)] = None
        return self._of_last(total, entity, level, rows)

    def _of_last(self, total: Aggregate, entity: EntityType, level: Attribute, rows: Plan) -> Plan:
        if not self._world.lookup.is_filled(entity.name, level.name):
            rows = restrict(rows, exists(Get(THIS, level.name)))
        return replace(total, of=ends_of_series(entity, rows))

    def _added_within(
        self, total: Aggregate, entity: EntityType, level: Attribute, period: Apply
    ) -> Plan:
        """What a running total gained in a period: its last value, less the last before."""
        when, first, *last = period.operands
        rows = restrict(_base(total.of), *(x for x in _tests(total.of) if x != period))
        before = Apply("<=" if period.operator == ">" else "<", (when, first))
        ends = restrict(rows, *(Apply("<=", (when, x)) for x in last)), restrict(rows, before)
        message = f"{level.label!r} is a running total, so what it had reached before is taken off."
        self.marks[Remark("over_time", message)] = None
        return Apply("-", tuple(self._of_last(total, entity, level, each) for each in ends))


def _the_last(entity: EntityType) -> str:
    *things, when = (entity.by_name[name].label for name in entity.series)
    return f"the last {when}" + (f" of each {' and '.join(things)}" if things else "")


def _is_one(plan: Plan) -> bool:
    return isinstance(plan, Const) and len(plan.values) == 1


def _base(rows: Plan) -> Plan:
    return _base(rows.of) if isinstance(rows, Filter) else rows


def _tests(rows: Plan) -> list[Plan]:
    return [*_tests(rows.of), *conjuncts(rows.where)] if isinstance(rows, Filter) else []
