"""What each graph operation takes and gives."""

from typing import Literal, NamedTuple

from askgraph.reasoning.algebra.plan import Explore, GraphOperation

DAMPING = 0.85  # of PageRank
PLACES = 6  # that a centrality is rounded to


class Signature(NamedTuple):
    gives: Literal["nodes", "node", "itself", "number"]
    takes: Literal["", "bound", "starts", "waypoints"] = ""


SIGNATURES: dict[GraphOperation, Signature] = {
    "reach": Signature("nodes"),
    "within": Signature("nodes", "bound"),
    "exactly": Signature("nodes", "bound"),
    "distance": Signature("number", "starts"),
    "component": Signature("nodes"),
    "representative": Signature("node"),
    "component_size": Signature("number"),
    "cyclic": Signature("itself"),
    "depth": Signature("number"),
    "eccentricity": Signature("number"),
    "pagerank": Signature("number"),
    "betweenness": Signature("number"),
    "closeness": Signature("number"),
    "stops": Signature("itself", "waypoints"),
    "rival_stops": Signature("itself", "waypoints"),
    "stop_number": Signature("number", "waypoints"),
    "so_far": Signature("number", "waypoints"),
    "legs": Signature("itself", "waypoints"),
    "leg_number": Signature("number", "waypoints"),
}
CENTRALITIES = ("pagerank", "betweenness", "closeness")
LENGTHS = ("distance", "so_far", "depth", "eccentricity")  # in the unit of the arcs' weight


def on_links(plan: Explore) -> bool:
    """Whether it is read for the rows that make the arcs, and not for nodes."""
    return plan.operation in ("legs", "leg_number")


def is_number(plan: Explore) -> bool:
    return SIGNATURES[plan.operation].gives == "number"
