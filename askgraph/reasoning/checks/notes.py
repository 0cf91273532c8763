"""What to know when reading a result: ties, skipped blanks, units, periods and definitions."""

from decimal import Decimal

from askgraph.reasoning.algebra.plan import (
    Aggregate,
    Apply,
    Const,
    Defined,
    Explore,
    Filter,
    Group,
    Members,
    Plan,
    Query,
    Rank,
    is_closed,
)
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.reasoning.algebra.shapes import ORDERINGS, shape
from askgraph.reasoning.algebra.values import listed
from askgraph.reasoning.checks.coverage import period_notes
from askgraph.reasoning.checks.facts import Facts
from askgraph.reasoning.checks.units import Units
from askgraph.reasoning.definitions.compiler import find_definition
from askgraph.reasoning.engine import Inquiry, count, together
from askgraph.reasoning.outcome import Note
from askgraph.reasoning.scopes import Site, distributes, holds_anywhere, lift, missing, sites
from askgraph.reasoning.showing import routes
from askgraph.reasoning.showing.cells import Presenter

_EXTREMES = ("minimum", "maximum")


class Notes:
    def __init__(self, facts: Facts, units: Units, presenter: Presenter) -> None:
        self._facts = facts
        self._schema = facts.schema
        self._units = units
        self._presenter = presenter

    def of(self, places: list[Site]) -> Inquiry[list[Note]]:
        found = yield from together(map(self._at, places))
        return [note for notes in found for note in notes]

    def of_pooled(self, query: Query) -> list[Note]:
        """The definitions of the query's pooled measures, which no site of its formula names."""
        return [
            note
            for site in sites(query, self._schema)
            if isinstance(site.plan, Defined) and is_pooled(site.plan)
            for note in self._definition(site, site.plan)
        ]

    def _at(self, site: Site) -> Inquiry[list[Note]]:
        match site.plan:
            case Rank() as plan:
                return (yield from self._tie(site, plan))
            case Aggregate(function, _, value) as plan if value and function not in _EXTREMES:
                return (yield from self._skipped(site, plan, value))
            case Explore() as plan:
                return (yield from routes.notes(plan, self._schema))
            case Defined() as plan:
                return self._definition(site, plan)
            case Apply(operator, (value, Const(), *_)) if operator in ORDERINGS:
                return (yield from self._bare_number(site, value))
        return (yield from period_notes(site, self._facts))

    def _tie(self, site: Site, plan: Rank) -> Inquiry[list[Note]]:
        wanted = 1 if plan.nth else plan.count
        by = self._presenter.wording.heading(plan.by, shape(plan.of, self._schema, site.this))
        if is_closed(plan) and not plan.within:
            given = yield from count(plan)
            message = f"There is a tie on {by}, so {given:,} are given rather than {wanted:,}."
            return [Note("tie", message)] if given > wanted else []
        if plan.within and not is_closed(plan):
            return []
        excess = Apply(
            ">", (Aggregate("count", plan, None, plan.within), Const((Decimal(wanted),)))
        )
        tied = yield from holds_anywhere(excess, plan if plan.within else site.kept or site.domain)
        return [Note("tie", f"There are ties on {by}; all that tie are given.")] if tied else []

    def _skipped(self, site: Site, plan: Aggregate, value: Plan) -> Inquiry[list[Note]]:
        elements = lift(plan.of, site.domain) if distributes(plan.of) else None
        if isinstance(elements, Members) and isinstance(elements.of, Group):
            elements = elements.of.of
        if elements is None or _never_blank(value):
            return []
        skipped = yield from count(Filter(elements, missing(value)))
        if not skipped:
            return []
        name = self._presenter.wording.heading(value, shape(elements, self._schema))
        cells = "1 blank" if skipped == 1 else f"{skipped:,} blanks"
        return [Note("blanks", f"The {plan.function} skips {cells} in {name}.")]

    def _definition(self, site: Site, plan: Defined) -> list[Note]:
        owner = self._schema.by_name[shape(plan.of, self._schema, site.this).type or ""]
        definition = find_definition(self._schema, owner.name, plan.label)
        if definition is None:
            return []
        meaning = " ".join(definition.expression.split())
        return [Note("definition", f'For {owner.plural}, "{plan.label}" means {meaning}.')]

    def _bare_number(self, site: Site, value: Plan) -> Inquiry[list[Note]]:
        if site.this is None or not (unit := self._units.of_each(value, site.this)):
            return []
        names = yield from self._units.names(unit, site.domain)
        if len(names) < 2:
            return []
        name = self._presenter.wording.heading(value, site.this)
        message = f"Each {name} is tested in its own unit, with no conversion: {listed(names, 6)}."
        return [Note("units", message)]


def _never_blank(value: Plan) -> bool:
    return isinstance(value, Aggregate) and value.function == "count"
