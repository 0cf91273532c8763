"""Finds where a query reads a value that the records of a merged entity disagree on."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.graph.merges import Side
from askgraph.graph.schema import Hop, Scalar
from askgraph.graph.snapshot import Snapshot, spelled
from askgraph.reasoning.algebra.plan import Apply, Filter, Follow, Get, This
from askgraph.reasoning.algebra.values import Entity, cell, listed, spell
from askgraph.reasoning.checks.reach import condition_on, owner_of, parsed, rows_of
from askgraph.reasoning.engine import Inquiry, Table, together
from askgraph.reasoning.outcome import Citation, Claim, Note, Unanswerable
from askgraph.reasoning.scopes import Site, conjuncts

_SHOWN = 5  # disputes that a reply spells out


class Dispute(NamedTuple):
    owner: str
    attribute: str
    row: int
    sides: tuple[Side, ...]  # the kept one, and those that would change the result


class Conflicts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._schema = snapshot.schema

    def doubted(self, site: Site) -> bool:
        """Whether it reads an attribute that the records of any entity differ on."""
        return any(self._differences(*each) for each in self._attributes(site))

    def of(self, places: list[Site]) -> Inquiry[list[Dispute]]:
        found = yield from together(self._at(site, places) for site in places if self.doubted(site))
        return [dispute for disputes in found for dispute in disputes]

    def along(self, chain: Table) -> Iterator[Dispute]:
        """The links of a path that rest on a disputed reference."""
        for start, hop, end in chain.rows:
            assert isinstance(start, Entity) and isinstance(hop, Hop) and isinstance(end, Entity)
            holder = end if hop.inverse else start
            for name in self._schema.relation(hop).columns:
                yield from self._disputes(holder.type, name, {holder.row})

    def settle(self, disputes: list[Dispute]) -> list[Note]:
        """Raises `Unanswerable` unless the model's ranking of the sources decides every one."""
        unsettled = _distinct(x for x in disputes if any(s.standing == "rival" for s in x.sides))
        if unsettled:
            first, more = unsettled[0], len(unsettled) - 1
            message = (
                f"The sources disagree on {self._subject(first)}: {self._said(first, first.sides)}."
                + (f" They also disagree on {more:,} more of the values needed." if more else "")
                + " Correct the data, or rank the sources with `prefer:` in the model."
            )
            claims = tuple(claim for each in unsettled[:_SHOWN] for claim in self._claims(each))
            raise Unanswerable("conflict", message, claims=claims)
        disputes = _distinct(disputes)
        notes = [self._note(each) for each in disputes[:_SHOWN]]
        if (more := len(disputes) - _SHOWN) > 0:
            message = f"The sources also differ on {more:,} more of the values that were read."
            notes.append(Note("conflict", message))
        return notes

    def _differences(self, owner: str, attribute: str) -> dict[int, list[Side]]:
        merged = self._schema.by_name[owner].sources
        return self._snapshot.merges.differences(owner, attribute) if merged else {}

    def _attributes(self, site: Site) -> list[tuple[str, str]]:
        match site.plan:
            case Get(of, name):
                return [(owner_of(site, of, self._schema), name)]
            case Follow(_, hop):
                relation = self._schema.relation(hop)
                return [(relation.source, name) for name in relation.columns]
        return []

    def _at(self, site: Site, places: list[Site]) -> Inquiry[list[Dispute]]:
        plan = site.plan
        assert isinstance(plan, Get | Follow)
        start = owner_of(site, plan.of, self._schema)
        rows = yield from rows_of(plan.of, site.domain, start, self._schema)
        if isinstance(plan, Get):
            return list(self._read(site, start, plan.attribute, rows))
        found: list[Dispute] = []
        far = self._schema.relation(plan.hop).target_columns
        for place, (owner, name) in enumerate(self._attributes(site)):
            anywhere = plan.deep or plan.hop.inverse
            holders = range(self._schema.by_name[owner].rows) if anywhere else rows
            disputes = list(self._disputes(owner, name, holders))
            if plan.hop.inverse and not plan.deep:
                if far and isinstance(rows, set):
                    values = self._snapshot.values(start, far[place], sorted(rows)).values()
                    disputes = _naming_any(disputes, values)
                disputes = self._not_filtered_out(site, owner, disputes)
            elif not plan.deep and len(far) == 1:
                disputes = self._telling(site, plan.hop.end, far[0], disputes, places)
            found += disputes
        return found

    def _not_filtered_out(self, site: Site, owner: str, disputes: list[Dispute]) -> list[Dispute]:
        """Where a row leads is of no account if the filter around would drop it by any record."""
        around = site.parent
        if not (isinstance(around, Filter) and around.of == site.plan):
            return disputes
        for test in conjuncts(around.where):
            match test:
                case Apply(operator, (Get(This(), name) as read, *_)) if operator != "!=" and (
                    holds := condition_on(Site(read, test))
                ):
                    values = self._snapshot.values(owner, name, [each.row for each in disputes])
                    passing = {row for row, value in values.items() if holds(value)}
                    differing = self._differences(owner, name)
                    kind = self._schema.attribute(owner, name).kind
                    disputes = [
                        x
                        for x in disputes
                        if x.row in passing
                        or any(holds(parsed(s.value, kind)) for s in differing.get(x.row, ()))
                    ]
        return disputes

    def _telling(
        self, site: Site, target: str, key: str, disputes: list[Dispute], places: list[Site]
    ) -> list[Dispute]:
        """Where the target is only tested, the disputes that may lead to one that passes."""
        read, entity = site.parent, self._schema.by_name[target]
        if not isinstance(read, Get) or entity.sources or not self._snapshot.is_small(target):
            return disputes
        tests = [condition_on(each) for each in places if each.plan == read]
        values = self._snapshot.values(target, read.attribute, range(entity.rows))
        passing = [row for row, x in values.items() if any(test and test(x) for test in tests)]
        keys = self._snapshot.values(target, key, passing).values()
        return _naming_any(disputes, keys) if all(tests) else disputes

    def _disputes(self, owner: str, name: str, rows: Container[int]) -> Iterator[Dispute]:
        for row, (kept, *others) in self._differences(owner, name).items():
            if row in rows and (others := [x for x in others if x.standing != "respelt"]):
                yield Dispute(owner, name, row, (kept, *others))

    def _read(self, site: Site, owner: str, name: str, rows: Container[int]) -> Iterator[Dispute]:
        holds, attribute = condition_on(site), self._schema.attribute(owner, name)
        if holds is None:
            yield from self._disputes(owner, name, rows)
            return
        naming = self._schema.by_name[owner].naming == name
        for row, (kept, *others) in self._differences(owner, name).items():
            if row not in rows:
                continue
            passes = holds(parsed(kept.value, attribute.kind))
            others = [
                side
                for side in others
                if holds(parsed(side.value, attribute.kind)) != passes
                # An entity that is found by one of its names is not in doubt for having another.
                if not (passes and (naming or side.standing == "respelt"))
            ]
            if others:
                yield Dispute(owner, name, row, (kept, *others))

    def _subject(self, dispute: Dispute) -> str:
        entity, record = self._schema.by_name[dispute.owner], dispute.sides[0].record
        names = (
            self._snapshot.values(entity.name, entity.naming, [dispute.row])
            if entity.naming
            else {}
        )
        label = entity.by_name[dispute.attribute].label
        return f"the {label} of {names.get(dispute.row) or f'{entity.label} {record.key}'}"

    def _claims(self, dispute: Dispute) -> Iterator[Claim]:
        kind = self._schema.attribute(dispute.owner, dispute.attribute).kind
        for side in dispute.sides:
            yield Claim(
                f"{self._subject(dispute)}, in {side.record.table}",
                cell(parsed(side.value, kind)),
                Citation(side.record.source, side.record.locator),
            )

    def _said(self, dispute: Dispute, sides: tuple[Side, ...]) -> str:
        attribute = self._schema.attribute(dispute.owner, dispute.attribute)
        said = []
        for side in sides:
            value = spell(cell(parsed(side.value, attribute.kind)))
            unit = side.record.cells.get(attribute.unit_from or "")
            place = f"{side.record.source}, {side.record.locator}"
            said.append(f"{value}{f' {unit}' if unit else ''} ({place})")
        return listed(said, _SHOWN)

    def _note(self, dispute: Dispute) -> Note:
        kept, others = (
            self._said(dispute, dispute.sides[:1]),
            self._said(dispute, dispute.sides[1:]),
        )
        if all(side.standing == "respelt" for side in dispute.sides[1:]):
            message = f"For {self._subject(dispute)}, {kept} was tested. It is also spelt {others}"
            return Note("spelling", f"{message}, which passes the test.")
        message = f"For {self._subject(dispute)}, the model prefers {kept} to {others}."
        return Note("conflict", message)


def _distinct(disputes: Iterable[Dispute]) -> list[Dispute]:
    return list({dispute[:3]: dispute for dispute in disputes}.values())


def _naming_any(disputes: list[Dispute], keys: Iterable[Scalar]) -> list[Dispute]:
    wanted = {fold(spelled(key)) for key in keys}
    return [x for x in disputes if any(fold(side.value) in wanted for side in x.sides)]
