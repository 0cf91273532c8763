"""What goes without saying where the data is one sheet: its rows, and its only figure."""

from askgraph.english.lists import listed
from askgraph.router.composing.attributes import attribute, is_dated, is_flag, is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.meaning.marks import Applied, Taken
from askgraph.router.meaning.values import Measure, Thing
from askgraph.router.parser.context import Context, require

NOUNLESS = Applied("nounless")  # after an earlier question, the missing noun is that question's


def the_rows(c: Context) -> Thing:
    require(len(c.schema.types) == 1, "there are several kinds of thing, and none was named")
    (entity,) = c.schema.types
    owner, labels = entity.name, {x.label for x in entity.attributes if x.kind == "number"}
    counts = labels & {entity.plural, *listed("grammar", "row_weight")}
    require(not counts, "each row stands for many things")
    c.mark(NOUNLESS)
    c.mark(Taken((c.span[0], c.span[0]), f"the type {entity.label}"))
    return Thing(owner, plural=True)


def figures_of_sheet(c: Context) -> list[Measure]:
    sheets = c.schema.types if len(c.schema.types) == 1 else ()
    every = (attribute(entity.name, x.name) for entity in sheets for x in entity.attributes)
    return [x for x in every if is_number(c, x) and not (is_dated(c, x) or is_flag(c, x))]


def the_figure(c: Context) -> Measure:
    figures = figures_of_sheet(c)
    require(len(figures) == 1, "the data has no one figure")
    (figure,) = figures
    c.mark(Taken((c.span[0], c.span[0]), f"the attribute {attribute_of(figure.value)}"))
    return figure
