"""How a statistic follows from its values, for the step that gives it."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.arithmetic import shown
from askgraph.reasoning.algebra.plan import Aggregate, Apply, Percentile, Plan, Window
from askgraph.reasoning.algebra.statistics import place_of
from askgraph.reasoning.algebra.values import spell
from askgraph.reasoning.engine import Inquiry, count
from askgraph.reasoning.scopes import exists, restrict

_SQUARES = "sum((x - mean)^2) / ({0} - 1)"
_FORMULAS = {
    "variance": _SQUARES,
    "deviation": f"sqrt({_SQUARES})",
    "correlation": "covariance / (deviation * deviation) over {0} pairs",
}


def working(plan: Aggregate) -> Inquiry[str]:
    """The end of the step's text. It is empty for a function whose name says it all."""
    function = plan.function
    if not isinstance(function, Percentile) and function not in _FORMULAS:
        return ""
    filled = (exists(each) for each in (plan.value, plan.against) if each)
    size = yield from count(restrict(plan.of, *filled))
    if not size:
        return ""
    if not isinstance(function, Percentile):
        return ", " + _FORMULAS[function].format(size)
    place = spell(shown(place_of(function.percent, size) + 1))
    return f", at place 1 + {function.percent:f}% * ({size} - 1) = {place} in ascending order"


def window_working(window: Window) -> tuple[str, tuple[Plan, ...]]:
    """The formula of a window's result, if it has one, and the plans of its terms."""
    if window.function == "average":
        return "{0} / {1}", (replace(window, function="sum"), replace(window, function="count"))
    if window.function == "sum":
        return "{0} + {1}", (Apply("-", (window, window.value)), window.value)
    return "", ()
