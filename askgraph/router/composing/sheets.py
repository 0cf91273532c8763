"""What goes without saying where the data is one sheet: its rows, and its only figure."""

from askgraph.english.lists import listed
from askgraph.graph.schema import EntityType
from askgraph.router.composing.attributes import adds_up, attribute, is_dated, is_flag, is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.weights import weights
from askgraph.router.meaning.marks import Applied, Taken
from askgraph.router.meaning.values import Measure, Thing
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.typed import typed

NOUNLESS = Applied("nounless")  # after an earlier question, the missing noun is that question's


def _sheets(c: Context) -> list[EntityType]:
    """The one type that was not drawn out of another, if there is just one."""
    own = [each for each in c.schema.types if not each.drawn_from]
    return own if len(own) == 1 else []


def the_rows(c: Context) -> Thing:
    entity = c.choose(_sheets(c), "there are several kinds of thing, and none was named")
    owner = entity.name
    require(not weights(entity), "each row stands for many things")
    lines = any(x.drawn_from and entity.label == f"{x.label} line" for x in c.schema.types)
    require(not (lines or c.world.repeated_id(owner)), "several rows make one thing")
    c.mark(NOUNLESS)
    c.mark(Taken((c.span[0], c.span[0]), f"the type {entity.label}"))
    return Thing(owner, plural=True)


def figures_of_sheet(c: Context) -> list[Measure]:
    """Where its columns are years, the one figure is that of the type which holds their cells."""
    sizes = {entity.size for entity in _sheets(c)}
    cells = [(x.name, name) for x in c.schema.types if x.drawn_from for name in x.amount]
    if spread := [attribute(*each) for each in cells if ".".join(each) in sizes]:
        return spread
    every = (attribute(entity.name, x.name) for entity in _sheets(c) for x in entity.attributes)
    figures = [x for x in every if is_number(c, x) and not (is_dated(c, x) or is_flag(c, x))]
    words = (c.world.words(x.thing.type, attribute_of(x.value) or "") for x in figures)
    ages = all(each & listed("figures", "age") for each in words)
    return [] if ages else figures  # a list of people is no series of ages


def the_figure(c: Context) -> Measure:
    figures = figures_of_sheet(c)
    require(len(figures) == 1, "the data has no one figure")
    (figure,) = figures
    entity = c.schema.by_name[figure.thing.type]
    events = not (entity.series or entity.drawn_from) and c.world.dates(entity.name)
    rows = c.world.names_a_type(typed(c).words[-1]) and adds_up(c, figure)
    require(not (events and rows and not typed(c).before.ends("function 'of?")), "it is a row")
    c.mark(Taken((c.span[0], c.span[0]), f"the attribute {attribute_of(figure.value)}"))
    return figure
