"""Ages in whole years, where the data has a date of birth and no age."""

from datetime import date

from askgraph.frozen import replace
from askgraph.reasoning.plan import THIS, Apply, Const, Get
from askgraph.router.context import Applied, Context
from askgraph.router.meanings import Measure, Thing
from askgraph.router.world import World


def ages(world: World, owner: str, today: date) -> list[Measure]:
    """The type's age, from each of its dates of birth."""
    words = {x: world.words(owner, x.name) for x in world.schema.by_name[owner].attributes}
    if any("age" in each for each in words.values()):
        return []
    births = [x for x in words if x.kind.startswith("date") and words[x] & {"birth", "born"}]
    years = (Apply("years", (Get(THIS, x.name), Const((today,)))) for x in births)
    return [Measure(Thing(owner, spoken=False), each) for each in years]


def in_years(c: Context, measure: Measure, rising: bool) -> tuple[Measure, bool]:
    """What an adjective measures, as a number: "old" orders by birth, but "how old" is an age."""
    for age in ages(c.world, measure.thing.type, c.setting.today):
        if isinstance(age.value, Apply) and age.value.operands[0] == measure.value:
            c.mark(Applied("today"))
            return replace(measure, value=age.value), not rising
    return measure, rising
