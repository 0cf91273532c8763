"""Checks for plans that the words allow, but that nobody would ask for."""

import re
from collections.abc import Iterator
from decimal import Decimal

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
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
    This,
    walk,
)
from askgraph.reasoning.algebra.shapes import ORDERINGS
from askgraph.reasoning.scopes import conjuncts
from askgraph.router.composing.conditions import equality
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.planning.finished import Finished

_ZERO = Const((Decimal(0),))
_LIST = re.compile(r"\w(?:,| &| and) \w")


def _given(rows: Plan | None) -> dict[str, int]:
    """The columns that the rows were picked by, each with how many values it was given."""
    if not isinstance(rows, Filter):
        return _given(rows.of) if isinstance(rows, Rank) else {}
    pairs = filter(None, map(equality, conjuncts(rows.where)))
    own = {x.attribute: len(y.values) for x, y in pairs if isinstance(x, Get) and x.of == THIS}
    return own | _given(rows.of)


def _has(f: Finished, *symbols: str) -> bool:
    return any(symbol in symbols for symbol, _, _ in f.mentions.found)


def _column(f: Finished, plan: Plan) -> Attribute | None:
    """The lone sheet's column that the plan reads."""
    sheet = lone_sheet(f.world)
    return sheet.by_name.get(plan.attribute) if sheet and isinstance(plan, Get) else None


def echo(f: Finished) -> Iterator[str]:
    """ "Which event was the vault" does not ask to be told "Vault", nor to count that one value."""
    query = f.query
    if f.edits or not lone_sheet(f.world) or not isinstance(query, Project):
        return
    match query.of, query.columns:
        case None, (Aggregate("count", Get(rows, name)),) if not f.says("distinct"):
            repeats = name in _given(rows)
        case (Get(rows, name), (_,)) | (rows, (Get(This(), name),)) if f.says("what", "who"):
            repeats = _given(rows).get(name) == 1
        case _:
            return
    if repeats:
        yield f"it asks for the {name} that it was given"


def unsaid_likeness(f: Finished) -> Iterator[str]:
    """ "The rate for Ely" is Ely's own, and not that of all whose rate is the same."""
    alike = _has(f, "same", "share", "sharing", "as_many", "compare", "that_of", "different", "'as")
    for _, tests in f.filters if lone_sheet(f.world) and not (alike or f.edits) else ():
        for test in (x for each in tests for x in (each, *walk(each))):
            match test:
                case Apply("=", (Get(This(), own), Get(Filter() as rows, other))) if own == other:
                    if _given(rows):
                        yield f"nothing says that the {own} is the same as another's"


def between_rows(f: Finished) -> Iterator[str]:
    """Whoever counts those "between Ann and Bob" may or may not count the two."""
    counts = (x for x in walk(f.query) if isinstance(x, Aggregate) and x.function == "count")
    for test in (each for count in counts for each in walk(count)):
        match test:
            case Apply("between", (_, Get(Filter()), Get(Filter()))):
                yield '"between" two things may leave them out'


def half_a_pair(f: Finished) -> Iterator[str]:
    """ "At least 2 beds and 1 bath" and "the most wins and goals" may say the same of both."""
    found, words = f.mentions.found, [token.word for token in f.mentions.tokens]
    tests = [x for _, each in f.filters for x in each if isinstance(x, Apply)]
    ranks = any(isinstance(x, Rank) for x in walk(f.query))
    for at in (x + 1 for x, word in enumerate(words) if word == "and" and lone_sheet(f.world)):
        near = [(key, senses[0].value) for key, senses in found.items() if at - 6 < key[2] < at]
        bounded = any(
            key[0] == "compare" and sign in ORDERINGS and f.mentions.starts(key[2], "NUMBER")
            for key, sign in near
        )
        numbers = {Const((x.value.number,)) for x in found.get(("NUMBER", at, at + 1), ())}
        if bounded and any(x.operator == "=" and x.operands[1] in numbers for x in tests):
            yield f"the comparison may hold for {f.quote(at, at + 1)} too"
        columns = {
            x.value.value for key in found if key[:2] == ("ATTRIBUTE", at) for x in found[key]
        }
        there = (x for x in tests if x.operator == "exists" or x.operands[1:] == (_ZERO,))
        topped = ranks and any(key[0] in ("most", "extreme") for key, _ in near)
        if topped and any(x.operands[0] in columns for x in there):
            yield f"the ranking may be by {f.quote(at, at + 1)} too"


def count_of_one(f: Finished) -> Iterator[str]:
    """A name picks one row, and so does "tallest". Whoever counts those means some other number."""
    sheet = lone_sheet(f.world)
    if sheet is None or f.says("named", "appears"):
        return
    counts = [x for x in walk(f.query) if isinstance(x, Aggregate) and x.function == "count"]
    taken_apart = {y for x in walk(f.query) if getattr(x, "operator", "") == "-" for y in walk(x)}
    for count in counts:
        rows = count.of
        if isinstance(rows, Filter) and rows.of == All(sheet.name):
            if _given(rows).get(name := sheet.naming or "") == 1 and sheet.by_name[name].unique:
                yield f"only one {sheet.label} has that name"
        elif isinstance(rows, Rank):
            ends = (end for symbol, _, end in f.mentions.found if symbol == "number_of")
            counted = (at + f.mentions.starts(at, "NUMBER") for at in ends)
            if count in taken_apart or any(f.mentions.starts(x, "MOST", "common") for x in counted):
                yield "it counts what is at one end of a scale"


def figures_in_text(f: Finished) -> Iterator[str]:
    """A column of "7 dead" and "-" is never blank, has no order, and has no kinds to count."""
    for plan in walk(f.query):
        match plan:
            case Apply("exists", (value,)) if not f.says("blank"):
                texts = _texts(f, value)
                if any(not any(map(str.isalnum, x)) for x in texts) or _are_figures(f, value, True):
                    yield "a cell may say that there is none, and yet not be blank"
            case Aggregate("count", value, None) if not f.says("distinct"):
                column = _column(f, value)
                tallies = column and column.kind == "number" and not column.identifier
                if _are_figures(f, value, False) or (tallies and _is_plural(f, value)):
                    yield "its cells hold figures, and those are not counted"
                elif _is_plural(f, value) and any(map(_LIST.search, _texts(f, value))):
                    yield "one of its cells may name several"
            case Apply("=", (Get(This()) as value, Get(Filter()))):
                if any("=" in text for text in _texts(f, value)):
                    yield "its cells hold sums, which may come to the same and yet differ"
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
    """Whether most cells open with a number, in a column that is filled or named for amounts."""
    texts, sheet, column = _texts(f, plan), lone_sheet(f.world), _column(f, plan)
    if not (sheet and column) or 2 * sum(x[:1].isdigit() for x in texts) <= len(texts):
        return False
    if filled:
        return f.world.lookup.is_filled(sheet.name, column.name)
    return _is_plural(f, plan) or column.label.split()[-1] in nouns("graded")


def _is_plural(f: Finished, plan: Plan) -> bool:
    """By its name: `goals`, `producer(s)`."""
    column = _column(f, plan)
    last = column.label.split()[-1] if column else ""
    return last == "s" or last != singular(last)


CHECKS = {
    "between rows": between_rows,
    "count of one": count_of_one,
    "echo": echo,
    "figures in text": figures_in_text,
    "half a pair": half_a_pair,
    "unsaid likeness": unsaid_likeness,
}
