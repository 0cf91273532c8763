"""Lays out totals that are split by one or more keys."""

from collections.abc import Sequence

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, All, Group, Key, Members, Plan
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import behind, filtered, holds
from askgraph.router.composing.limits import hoisted, limited
from askgraph.router.composing.paths import way
from askgraph.router.meaning.joins import back, shared
from askgraph.router.meaning.values import (
    Condition,
    Limit,
    Measure,
    Quantity,
    Split,
    Thing,
    head_of,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, require


def with_limit(measure: Measure, limit: Limit) -> Measure:
    return replace(measure, thing=replace(measure.thing, limit=limit))


def splits_in(quantities: Sequence[Quantity]) -> list[Split]:
    own = (leaf for each in quantities for leaf in leaves(each) if not leaf.whole)
    return [split for leaf in own for split in leaf.thing.limit.splits]


class Grouping:
    """The set whose elements are the rows of the answer, and its keys and values as columns."""

    def __init__(self, c: Context, quantities: Sequence[Quantity]) -> None:
        self._c = c
        facts = [leaf for each in quantities for leaf in leaves(each) if not leaf.whole]
        widest = max(facts, key=lambda leaf: len(leaf.thing.limit.splits))
        self.things = [split.key for split in widest.thing.limit.splits]
        paths = {leaf: self._paths(leaf, widest) for leaf in facts}
        self._bound: dict[Measure, Quantity] = {}
        self._rows: Plan = THIS
        self.keys: list[Plan] = [THIS]
        if len(self.things) == 1 and self.things[0].facet is None:
            self.of = self._by_entity(paths)
        else:
            self.of = self._by_keys(paths)
            self.keys = [Key(THIS, place) for place in range(len(self.things))]
            self._rows = Members(THIS)

    def value(self, quantity: Quantity) -> Plan:
        bound = map_leaves(quantity, lambda leaf: self._bound.get(leaf, leaf))
        return sets.value_for(self._c, bound, self._rows)

    def _paths(self, leaf: Measure, widest: Measure) -> list[Hops]:
        """The leaf's path to each key. A key that was said of one total holds for them all."""
        own = list(leaf.thing.limit.splits)
        paths = []
        for split in widest.thing.limit.splits:
            same = next((each for each in own if each.key == split.key), None)
            if same is not None:
                own.remove(same)
            elif leaf.thing.type != widest.thing.type:
                same = Split(way(self._c, head_of(leaf.thing), split.key), split.key)
            paths.append((same or split).path)
        require(not own, "two totals are split by different keys")
        return paths

    def _by_entity(self, paths: dict[Measure, list[Hops]]) -> Plan:
        """Every entity has a row, even one with nothing to add up."""
        key = self.things[0]
        require(not key.limit.splits, "a key is itself split")
        for leaf, (path,) in paths.items():
            rate = any(split.rate for split in leaf.thing.limit.splits)
            require(
                path and not (rate and not self._c.world.joins.to_many(back(path))),
                "each thing would be a group of one",
            )
            unsplit = with_limit(leaf, replace(leaf.thing.limit, splits=()))
            self._bound[leaf] = replace(unsplit, path=back(path))
        about_key = [hoisted(self._c, each, False)[0].conditions for each in self._bound.values()]
        common = tuple(x for x in about_key[0] if all(x in other for other in about_key))
        for leaf, bound in self._bound.items():
            if hoisted(self._c, bound, False)[0].conditions == common:
                self._bound[leaf] = hoisted(self._c, bound, False)[1]
        return sets.elements(self._c, limited(self._c, key, Limit(common)))

    def _by_keys(self, paths: dict[Measure, list[Hops]]) -> Plan:
        """Groups the rows where the paths of all the totals meet on their way to the keys."""
        c = self._c
        first, routes = next(iter(paths.items()))
        tails = [
            min(shared(back(own[at]), back(route)) for own in paths.values())
            for at, route in enumerate(routes)
        ]
        onward = [route[len(route) - tail :] for route, tail in zip(routes, tails, strict=True)]
        approach = {}
        for leaf, own in paths.items():
            heads = {route[: len(route) - tail] for route, tail in zip(own, tails, strict=True)}
            require(len(heads) == 1, "the keys are reached by different ways")
            approach[leaf] = heads.pop()
        pivot = approach[first][-1].end if approach[first] else first.thing.type
        splits = [Split(route, key) for route, key in zip(onward, self.things, strict=True)]
        own_conditions = {leaf: self._conditions(leaf) for leaf in paths}
        moved = [
            [behind(c, back(approach[leaf]), x) for x in own]
            for leaf, own in own_conditions.items()
        ]
        common = [x for x in moved[0] if all(x in other for other in moved)]
        for leaf, said in own_conditions.items():
            rest = tuple(x for x in said if approach[leaf] or x not in common)
            self._bound[leaf] = replace(with_limit(leaf, Limit(rest)), path=back(approach[leaf]))
        conditions = common + [x for split in splits for x in sets.key_conditions(c, split)]
        rows = filtered(c, All(pivot), holds(c, conditions))
        return Group(rows, tuple(sets.key_plan(c, split) for split in splits))

    def _conditions(self, leaf: Measure) -> list[Condition]:
        thing: Thing = replace(leaf.thing, limit=replace(leaf.thing.limit, splits=()))
        if leaf.thing.limit.ranking is not None:
            thing = leaf.thing
        return sets.conditions_of(
            self._c, replace(thing, facet=None) if sets.is_plain(thing) else thing
        )
