"""The conditions in force, in words, each with the follow-up that takes it away."""

from collections import defaultdict
from typing import NamedTuple

from askgraph.answering.reply.model import Condition as Shown
from askgraph.reasoning.algebra.plan import All, Filter
from askgraph.reasoning.wording import Wording
from askgraph.router.follow_ups.restrictions import Restriction, in_force, label_of, names_of
from askgraph.router.meaning.values import Condition, Logic, Request, Test, Value, leaves
from askgraph.router.meaning.world import World

_REMOVE = "regardless of"


class InForce(NamedTuple):
    remove: str
    restrictions: list[Restriction]


def conditions_in(world: World, request: Request) -> list[InForce]:
    """Restrictions on the same thing are one condition: over 5 and under 10."""
    by_topic = defaultdict(list)
    for each in in_force(request):
        by_topic[each.topics(world)].append(each)
    names = [names_of(world, each) for each in by_topic.values()]
    found = []
    for name, (topics, own) in zip(names, by_topic.items(), strict=True):
        if names.count(name) > 1:
            name = " and ".join(
                f"{label_of(world, (owner, ''))} {label_of(world, (owner, x))}"
                for owner, x in sorted(topics)
            )
        found.append(InForce(f"{_REMOVE} {name}", own))
    return found


def shown(world: World, wording: Wording, request: Request) -> tuple[Shown, ...]:
    return tuple(
        Shown(text="; ".join(_worded(world, wording, x) for x in own), remove=remove)
        for remove, own in conditions_in(world, request)
    )


def _worded(world: World, wording: Wording, one: Restriction) -> str:
    item = one.item
    if isinstance(item, Condition):
        ((owner, _),) = one.conditions
        if item.where is None:
            return f"with {world.schema.by_name[owner].plural}"
        return wording.counted(Filter(All(owner), item.where), True)
    if isinstance(item, Logic):
        parts = [_worded(world, wording, each) for each in one.parts]
        return "not " * (item.operator == "not") + (
            " or " if item.operator == "or" else " and "
        ).join(parts)
    counts = all(leaf.value is None for leaf in leaves(item.quantity))
    return f"{names_of(world, [one])}{' count' * counts} {_test(item.test)}"


def _test(test: Test) -> str:
    if test.tests:
        return "not " * (test.operator == "not") + f" {test.operator} ".join(map(_test, test.tests))
    sides = (x.text if isinstance(x, Value) else "another figure" for x in test.operands)
    return f"{test.operator} {' and '.join(sides)}"
