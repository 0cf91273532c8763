"""Finds where a query reads a value that the records of a merged entity disagree on."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from askgraph.graph.merges import Side
from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot, spelled
from askgraph.graph.text import fold
from askgraph.reasoning.engine import Inquiry, Table, together
from askgraph.reasoning.outcome import Citation, Claim, Note, Unanswerable
from askgraph.reasoning.plan import Follow, Get
from askgraph.reasoning.reach import condition_on, owner_of, parsed, rows_of
from askgraph.reasoning.scopes import Site
from askgraph.reasoning.values import Entity, cell, listed, spell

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
        found = yield from together(map(self._at, filter(self.doubted, places)))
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
        disputes = _distinct(iter(disputes))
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

    def _at(self, site: Site) -> Inquiry[list[Dispute]]:
        plan = site.plan
        assert isinstance(plan, Get | Follow)
        start = owner_of(site, plan.of, self._schema)
        rows = yield from rows_of(plan.of, site.domain, start, self._schema)
        if isinstance(plan, Get):
            return list(self._read(site, start, plan.attribute, rows))
        found: list[Dispute] = []
        for place, (owner, name) in enumerate(self._attributes(site)):
            everywhere = range(self._schema.by_name[owner].rows)
            disputes = self._disputes(
                owner, name, everywhere if plan.deep or plan.hop.inverse else rows
            )
            far = self._schema.relation(plan.hop).target_columns
            if plan.hop.inverse and not plan.deep and far and isinstance(rows, set):
                values = self._snapshot.values(start, far[place], sorted(rows)).values()
                wanted = {fold(spelled(value)) for value in values}
                disputes = (x for x in disputes if any(fold(s.value) in wanted for s in x.sides))
            found += disputes
        return found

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


def _distinct(disputes: Iterator[Dispute]) -> list[Dispute]:
    return list({dispute[:3]: dispute for dispute in disputes}.values())
