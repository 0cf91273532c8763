"""Graph operations. Their arcs stand in parentheses: "(along the roads from start to end)"."""

from typing import Any

from askgraph.reasoning.algebra.plan import THIS, Arcs, Const, Explore, GraphOperation
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import TAIL, by, keys, n, of, x, y, ys, z

_ALONG = "(along {keys:arcs series open})"
_ROUTE = "on the shortest route through ({ys:thing several open})"
_BOUND = (Const((n,)),)

# What follows the noun of a set, and the operation's terms.
_SETS: dict[GraphOperation, tuple[str, Any]] = {
    "reach": ("reached", ()),
    "within": ("reached within {n:constant}", _BOUND),
    "exactly": ("reached at exactly {n:constant}", _BOUND),
    "component": ("joined", ()),
    "representative": ("representing the component", ()),
    "cyclic": ("lying on a cycle", ()),
    "stops": (f"lying {_ROUTE}", ys),
    "rival_stops": ("lying on some shortest route through ({ys:thing several open})", ys),
    "legs": (f"travelled {_ROUTE}", ys),
}
NUMBERS: dict[GraphOperation, str] = {
    "distance": "distance",
    "component_size": "component size",
    "depth": "longest chain",
    "eccentricity": "eccentricity",
    "pagerank": "pagerank",
    "betweenness": "betweenness",
    "closeness": "closeness",
    "stop_number": "stop number",
    "so_far": "total so far",
    "leg_number": "leg number",
}
_TERMS: dict[GraphOperation, tuple[str, Any]] = {
    "distance": ("from ({z:thing open})", (z,)),
    **dict.fromkeys(("stop_number", "so_far", "leg_number"), (_ROUTE, ys)),
}


def _numbers(template: str, owner: Any) -> list[Rule]:
    """A noun that no label can be taken for, since "(along" always follows."""
    return [
        rule(
            template.replace("@", f"{name} {_ALONG} {words}"), Explore(o, owner, keys, terms), TAIL
        )
        for o, name in NUMBERS.items()
        for words, terms in [_TERMS.get(o, ("", ()))]
    ]


# fmt: off
GRAPHS: dict[str, list[Rule]] = {
    "arcs": [
        rule("{of:thing} from {x:measure tight @of} to {y:measure tight @of}",
             Arcs(of, x, y), TAIL),
        rule("{of:thing} from {x:measure tight @of} to {y:measure tight @of} "
             "weighing {by:measure tight @of}", Arcs(of, x, y, by), TAIL, when="by given"),
    ],
    "noun": [
        rule(f"{{of:kind agrees}} {words} {_ALONG} "
             f"{'from' if words.startswith(('reached', 'joined')) else 'among'} {{of:thing}}",
             Explore(o, of, keys, terms), TAIL)
        for o, (words, terms) in _SETS.items()
    ],
    "thing": _numbers("the @ of {of:thing}", of),
    "quantity": _numbers("@", THIS),
}
# fmt: on
