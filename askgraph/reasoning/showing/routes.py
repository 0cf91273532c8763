"""What an answer shows of a graph operation: the legs of a route, and what is not exact."""

from decimal import Decimal
from itertools import pairwise

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.exploring import CENTRALITIES, DAMPING, PLACES
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Explore,
    GraphOperation,
    Plan,
    Project,
    Sort,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import node_type, shape
from askgraph.reasoning.algebra.values import Entity, spell
from askgraph.reasoning.engine import Inquiry, Select, count
from askgraph.reasoning.outcome import Evidence, Note, Step
from askgraph.reasoning.showing.cells import Presenter

_LEGS = 100  # that are given a step each


def waypoints(plan: Explore, schema: Schema) -> tuple[Plan, ...]:
    """Those of the one route that the plan follows or measures, if there is one."""
    if plan.operation in ("stops", "legs"):
        return plan.terms
    if plan.operation == "distance" and is_closed(plan) and not isinstance(plan.of, All):
        return (*plan.terms, plan.of)
    return ()


def _along(plan: Explore, operation: GraphOperation, of: Plan, schema: Schema) -> Explore:
    return Explore(operation, of, plan.arcs, waypoints(plan, schema))


def legs(plan: Explore, schema: Schema, presenter: Presenter) -> Inquiry[list[Step]]:
    """A step for each leg, with the total so far, citing the row that makes the link."""
    nodes = _along(plan, "stops", All(node_type(plan, schema)), schema)
    place, so_far = (_along(plan, each, THIS, schema) for each in ("stop_number", "so_far"))
    number = _along(plan, "leg_number", THIS, schema)
    owners = dict.fromkeys(shape(each.of, schema).type or "" for each in plan.arcs)
    stops, *links = yield [
        Select(Project(nodes, (THIS, so_far), (Sort(place),)), _LEGS + 1),
        *(
            Select(
                Project(_along(plan, "legs", All(x), schema), (number, THIS), (Sort(number),)),
                _LEGS,
            )
            for x in owners
        ),
    ]
    numbered = sorted(
        (row for each in links for row in each.rows), key=lambda x: Decimal(str(x[0]))
    )
    cited = presenter.cite([link for _, link in numbered[:_LEGS] if isinstance(link, Entity)])
    return [
        Step(
            f"leg {at}, {spell(tail)} to {spell(head)}: the total so far",
            total,
            Evidence(1, (row,)),
        )
        for at, (((tail, _), (head, total)), row) in enumerate(
            zip(pairwise(presenter.rows(stops)), cited, strict=False), 1
        )
    ]


def notes(plan: Explore, schema: Schema) -> Inquiry[list[Note]]:
    if plan.operation in CENTRALITIES:
        how = {
            "pagerank": f"PageRank is found by iteration, with a damping of {DAMPING}",
            "betweenness": "Betweenness is the share of shortest paths that pass through a node",
            "closeness": "Closeness goes by the hops that lead to a node",
        }[plan.operation]
        return [
            Note("approximate", f"{how}. It uses no weights, and is rounded to {PLACES} places.")
        ]
    if plan.operation == "stops" and is_closed(plan):
        nodes = All(node_type(plan, schema))
        given = yield from count(plan)
        if (yield from count(_along(plan, "rival_stops", nodes, schema))) > given:
            return [
                Note("tie", "Another route is just as short. One with the fewest legs is given.")
            ]
    return []
