"""Where a question is wholly a frame, that reading comes before those by nearest attachment."""

from askgraph.router.composing.frame import YIELDS
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Reading

OUTRANKED = "its modifiers are slots of the figure, and belong to no nearer noun"


def by_precedence(
    framed: list[Reading], others: list[Reading]
) -> tuple[list[Reading], list[Reading]]:
    """The readings that stand, and those that the frame outranks. Each list is in order of cost."""
    rivals = [each for each in framed if each.cost < framed[0].cost + costs.MARGIN]
    if not rivals or any(YIELDS in each.marks for each in rivals):
        return others, []
    if others and framed[0].cost > others[0].cost + costs.PRECEDENCE:
        return others, []
    cost_of = {each.value: each.cost for each in reversed(framed)}
    alike = [x._replace(cost=cost_of[x.value]) for x in others if x.value in cost_of]
    standing = sorted([*alike, *framed], key=lambda each: each.cost)
    return standing, [each for each in others if each.value not in cost_of]
