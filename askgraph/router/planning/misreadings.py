"""Checks for plans that the words allow, but that nobody would ask for."""

from collections.abc import Iterator
from decimal import Decimal

from askgraph.english.lists import listed
from askgraph.graph.schema import Attribute
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Get,
    Plan,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import ORDERINGS, shape
from askgraph.reasoning.scopes import conjuncts
from askgraph.router.composing.conditions import equality
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.planning.finished import Finished
from askgraph.router.text.periods import is_year


def _fixed(rows: Plan | None) -> set[str]:
    """The columns that the rows were picked by one value of."""
    if not isinstance(rows, Filter):
        return _fixed(rows.of) if isinstance(rows, Rank) else set()
    pairs = filter(None, map(equality, conjuncts(rows.where)))
    own = (x for x, const in pairs if len(const.values) == 1)
    return {x.attribute for x in own if isinstance(x, Get) and x.of == THIS} | _fixed(rows.of)


def _column(f: Finished, plan: Plan) -> Attribute | None:
    """The lone sheet's column that the plan reads."""
    sheet = lone_sheet(f.world)
    return sheet.by_name.get(plan.attribute) if sheet and isinstance(plan, Get) else None


def echo(f: Finished) -> Iterator[str]:
    """ "Which event was the vault" does not ask to be told "Vault", nor to count that one value."""
    query = f.query
    if f.edits or not isinstance(query, Project) or len(query.columns) != 1:
        return
    match query.of, query.columns[0]:
        case (None, Aggregate("count", Get(rows, name))) | (Get(rows, name), _):
            pass
        case rows, Get(_, name) as column if column.of == THIS:
            pass
        case _:
            return
    if lone_sheet(f.world) and f.says("what", "who", "how_many", "count") and name in _fixed(rows):
        yield f"it asks for the {name} that it was given"


def count_of_one(f: Finished) -> Iterator[str]:
    """A name picks one row, and so does "tallest". Whoever counts those means some other number."""
    sheet = lone_sheet(f.world)
    if sheet is None or f.says("named", "appears"):
        return
    counts = [x for x in walk(f.query) if isinstance(x, Aggregate) and x.function == "count"]
    taken_apart = {y for x in walk(f.query) if getattr(x, "operator", "") == "-" for y in walk(x)}
    for count in counts:
        rows = count.of
        if isinstance(rows, Filter) and rows.of == All(sheet.name) and sheet.naming in _fixed(rows):
            if sheet.by_name[sheet.naming or ""].unique:
                yield f"only one {sheet.label} has that name"
        elif isinstance(rows, Rank):
            ends = (end for symbol, _, end in f.mentions.found if symbol == "number_of")
            counted = (at + f.mentions.starts(at, "NUMBER") for at in ends)
            if count in taken_apart or any(f.mentions.starts(x, "MOST", "common") for x in counted):
                yield "it counts what is at one end of a scale"


def year_as_amount(f: Finished) -> Iterator[str]:
    """ "Before 2001" and "the 1997 race" are about time, whatever column could hold that number."""
    tokens = f.mentions.tokens
    said = {
        Decimal(token.word): f.question[: token.start].lower().split()[-1]
        for token in tokens[1:]
        if is_year(token.text) and f.question[: token.start].strip()
    }
    for site in f.sites if said and lone_sheet(f.world) else ():
        match site.plan:
            case Apply(operator, (value, Const((Decimal() as number,)), *_)) if number in said:
                found = shape(value, f.world.schema, site.this)
                owner, own = found.type or "", found.attribute
                if operator not in ("=", "between", *ORDERINGS) or (own and own.identifier):
                    continue
                extent = f.world.lookup.extent(owner, own.name) if own else None
                years = extent and all(is_year(str(x).partition(".")[0]) for x in extent)
                if found.dated or years or (own and f.world.is_dated(owner, own.name)):
                    continue
                beyond = bool(extent and isinstance(extent[1], Decimal) and extent[1] < 1000)
                if said[number] in listed("grammar", "of_a_year", *["of_years"] * beyond):
                    yield f"{number} is a year, and what it tests is not"


def figures_in_text(f: Finished) -> Iterator[str]:
    """A column of "7 dead" and "-" is never blank, has no order, and has no kinds to count."""
    for plan in walk(f.query):
        match plan:
            case Apply("exists", (value,)) if not f.says("blank"):
                texts = _texts(f, value)
                if any(not any(map(str.isalnum, x)) for x in texts) or _are_figures(f, value, True):
                    yield "a cell may say that there is none, and yet not be blank"
            case Aggregate("count", value, None) if not f.says("distinct"):
                if _are_figures(f, value, False):
                    yield "its cells hold figures, and those are not counted"
            case Aggregate("minimum" | "maximum", _, Get() as value):
                column = _column(f, value)
                if column and column.kind == "text" and not (column.order or f.says("sorted")):
                    yield f"the {column.label} is text, which has no least or most"


def _texts(f: Finished, plan: Plan) -> list[str]:
    sheet, column = lone_sheet(f.world), _column(f, plan)
    if not (sheet and column) or column.kind != "text" or column.identifier:
        return []
    return [str(x) for x in f.world.lookup.few_values(sheet.name, column.name)]


def _are_figures(f: Finished, plan: Plan, filled: bool) -> bool:
    """Whether most cells open with a number, under a name that is no period's."""
    texts, sheet, column = _texts(f, plan), lone_sheet(f.world), _column(f, plan)
    if not (sheet and column) or 2 * sum(x[:1].isdigit() for x in texts) <= len(texts):
        return False
    if filled:
        return f.world.lookup.is_filled(sheet.name, column.name)
    return column.label.split()[-1] not in f.world.words(sheet.name, column.name)  # a plural


CHECKS = {
    "count of one": count_of_one,
    "echo": echo,
    "figures in text": figures_in_text,
    "year as amount": year_as_amount,
}
