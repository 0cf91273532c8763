"""The answer in one sentence. It sums up the rows, and claims nothing that they do not show."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from askgraph.answering.reply.layout import is_route
from askgraph.answering.reply.numbers import is_quantity, is_rounded, legible
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Filter,
    Follow,
    Group,
    Key,
    Passage,
    Path,
    Plan,
    Project,
    Query,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.values import Cell, spell
from askgraph.reasoning.outcome import Column, Outcome
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.headings import noun
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.views import identity
from askgraph.reasoning.wording.vocabulary import Forms

Row = Sequence[Cell]

MOST_LISTED = 5
_FIRST_LISTED = 3  # where there are more than that
_MOST_STOPS = 20
_LONGEST_PHRASE = 120
_LONGEST_TEXT = 80


def sentence(query: Query, outcome: Outcome, wording: Wording, largest: Sequence[Row] = ()) -> str:
    """`largest` are the rows of `largest_of`, for an outcome that was cut short."""
    if isinstance(query, Passage):
        return _quotation(outcome)
    if isinstance(query, Path):
        text = _path(query, outcome, wording)
    elif query.of is None:
        text = _figures(query, outcome, wording)
    elif is_route(query) and 1 < len(outcome.rows) == outcome.row_count <= _MOST_STOPS:
        text = _route(outcome)
    else:
        text = _table(query, query.of, outcome, wording, largest)
    return text if text.endswith(".") else text + "."


def largest_of(query: Query, outcome: Outcome) -> Project | None:
    """For a figure by groups whose rows were cut short, the query for those that are named."""
    if not isinstance(query, Project) or query.of is None or query.order:
        return None
    figure, cut = query.columns[-1], len(outcome.rows) < outcome.row_count
    if not cut or query.columns[:-1] != identity(query.of) or isinstance(query.of, Rank):
        return None
    numeric = isinstance(figure, Aggregate) and outcome.columns[-1].type == "number"
    return Project(Rank(query.of, figure, True, _FIRST_LISTED), query.columns) if numeric else None


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _series(parts: Sequence[str], more: int = 0) -> str:
    parts = [*parts, f"{more:,} more"] if more else parts
    comma = "; " if any(", " in part for part in parts) else ", "
    return parts[0] if len(parts) == 1 else f"{comma.join(parts[:-1])} and {parts[-1]}"


def _shown(value: Cell, column: Column) -> str:
    """A long fraction is rounded, and says so. The rows have it in full."""
    quantity = column.type not in ("entity", "period") and is_quantity(column.name)
    text = " ".join(legible(value, quantity).split())
    if quantity and is_rounded(value):
        text = f"about {text}"
    elif isinstance(value, str) and len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "..."
    if value is None or not column.unit:
        return text
    return text + column.unit if column.unit == "%" else f"{text} {column.unit}"


def _subject(plan: Plan, name: str, wording: Wording) -> str:
    phrase = wording.phrase(plan)
    return phrase if len(phrase) <= _LONGEST_PHRASE else f"the {name}"


def _quotation(outcome: Outcome) -> str:
    """A lone passage is given whole, as a cut could change its sense. It has the last step."""
    places = [step.evidence.rows[0] for step in outcome.steps[-len(outcome.rows) :]]
    if outcome.row_count == 1:
        whose = f" about {spell(outcome.rows[0][0])}" * (outcome.columns[0].type == "entity")
        quote = " ".join(spell(outcome.rows[0][1]).split())
        return f'{places[0].source}, {places[0].locator}, says{whose}: "{quote}"'
    return f"{outcome.row_count:,} passages speak of this, the first in {places[0].source}."


def _path(query: Path, outcome: Outcome, wording: Wording) -> str:
    start, end = wording.phrase(query.start), wording.phrase(query.end)
    if not outcome.row_count and query.start == query.end:
        return f"Both ends are {start}, so there is nothing to connect"
    if not outcome.row_count:
        return f"No chain of relations connects {start} to {end}"
    links = "1 link" if outcome.row_count == 1 else f"{outcome.row_count:,} links"
    if len(outcome.rows) < outcome.row_count:
        return f"A shortest chain from {start} to {end} has {links}"
    stops = [outcome.rows[0][0], *(row[-1] for row in outcome.rows)]
    chain = " -> ".join(_shown(stop, outcome.columns[0]) for stop in stops)
    return f"A shortest chain has {links}: {chain}"


def _route(outcome: Outcome) -> str:
    stops, total = outcome.columns
    chain = " -> ".join(_shown(row[0], stops) for row in outcome.rows)
    name = total.name.removesuffix(" so far")
    return f"The route is {chain} ({name}: {_shown(outcome.rows[-1][1], total)})"


def _figures(query: Project, outcome: Outcome, wording: Wording) -> str:
    """For columns that each stand alone."""
    if outcome.row_count != 1:
        return _size(outcome)
    row, columns = outcome.rows[0], outcome.columns
    if len(row) > 1:
        names = _subjects(query, outcome, wording)
        facts = zip(names, row, columns, strict=True)
        return _capital(_series([f"{name} is {_shown(value, c)}" for name, value, c in facts]))
    value, plan = row[0], query.columns[0]
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(plan, Aggregate) and plan.function == "count" and isinstance(value, int):
        return _count(plan.of, value, wording)
    name = columns[0].name
    subject = f"the {name}" if isinstance(plan, Apply) else _subject(plan, name, wording)
    return _capital(f"{subject} is {_shown(value, columns[0])}")


def _subjects(query: Project, outcome: Outcome, wording: Wording) -> list[str]:
    """What to call each of several figures: by its heading, if that tells it from the others."""
    names = [column.name for column in outcome.columns]
    return [
        f"the {name}" if names.count(name) == 1 else wording.phrase(plan)
        for plan, name in zip(query.columns, names, strict=True)
    ]


def _count(of: Plan, count: int, wording: Wording) -> str:
    things = wording.counted(of, count != 1)
    if len(things) > _LONGEST_PHRASE:
        things = f"such {noun(of, Scope(wording.schema))[count != 1]}"
    return f"There {'is' if count == 1 else 'are'} {f'{count:,}' if count else 'no'} {things}"


def _table(
    query: Project, of: Plan, outcome: Outcome, wording: Wording, largest: Sequence[Row]
) -> str:
    scope = Scope(wording.schema)
    inside = scope.over(of)
    if not outcome.row_count:
        # A row of blanks is dropped from distinct values, and a blank is left out of a ranking.
        unsure = query.distinct or isinstance(of, Rank) or scope.shape(of).sort == "group"
        why = next((each.message for each in outcome.notes if each.code == "empty"), None)
        return why or "Nothing matches" if unsure else _count(of, 0, wording)
    names = identity(of)
    lead = len(names) if query.columns[: len(names)] == names else 0
    best = isinstance(of, Rank) and not of.within and (of.count == 1 or of.nth)
    if lead and isinstance(of, Rank) and best and query.columns[lead:] == (of.by,):
        return _winners(of, outcome, wording)
    if outcome.row_count == 1:
        return _one_row(query, of, lead, outcome, wording)
    if lead and len(query.columns) == lead + 1 and inside.shape(query.columns[-1]).single:
        return _breakdown(query, outcome, largest)
    if len(query.columns) == 1:
        things = _things(query, of, scope).many if lead or query.distinct else "rows"
        return f"There are {outcome.row_count:,} {things}: {_first(outcome, _label)}"
    headings = [column.name for column in outcome.columns]
    if lead == 1 and all(inside.shape(column).single for column in query.columns):
        things = _things(query, of, scope).many
        return f"There are {outcome.row_count:,} {things}, each with its {_series(headings[1:])}"
    return _size(outcome)


def _size(outcome: Outcome) -> str:
    headings = [column.name for column in outcome.columns]
    return f"There are {outcome.row_count:,} rows of {_series(headings)}"


def _things(query: Project, of: Plan, scope: Scope) -> Forms:
    """What the first column lists."""
    column = query.columns[0]
    forms = noun(of, scope) if column == THIS else noun(column, scope.over(of))
    if column == THIS and (owner := scope.shape(of).type) and _is_through_links(of):
        entity = scope.schema.by_name[owner]  # "ports", and not the "target ends" that they are
        forms = Forms(entity.label, entity.plural)
    chosen = any(isinstance(each, Filter | Follow | Rank | Combine) for each in (of, *walk(of)))
    return Forms(*(f"matching {each}" for each in forms)) if chosen else forms


def _is_through_links(plan: Plan) -> bool:
    match plan:
        case Follow(Follow(_, first) | Filter(Follow(_, first)), second):
            return first.inverse and first.start == second.end
        case Combine(_, side) | Filter(side):
            return _is_through_links(side)
    return False


def _label(row: Row, columns: Sequence[Column]) -> str:
    return " / ".join(_shown(value, column) for value, column in zip(row, columns, strict=True))


def _named(row: Row, columns: Sequence[Column]) -> str:
    """An entity that has only a number for a name says what it is: "order 1063"."""
    return " / ".join(
        f"{column.name} {text}" if column.type == "entity" and text.isdigit() else text
        for text, column in zip(map(_shown, row, columns), columns, strict=True)
    )


def _first(outcome: Outcome, worded: Callable[[Row, Sequence[Column]], str]) -> str:
    """All the rows if they are few, and otherwise the first of them."""
    rows = outcome.rows[: MOST_LISTED if outcome.row_count <= MOST_LISTED else _FIRST_LISTED]
    return _series([worded(row, outcome.columns) for row in rows], outcome.row_count - len(rows))


def _winners(of: Rank, outcome: Outcome, wording: Wording) -> str:
    who = _first(outcome, lambda row, columns: _named(row[:-1], columns[:-1]))
    verb = "has" if outcome.row_count == 1 else "tie for"
    value = _shown(outcome.rows[0][-1], outcome.columns[-1])
    # "Has the highest price" alone would say that nothing at all costs more.
    field = of.of.of if isinstance(of.of, Group) else of.of
    among = "" if isinstance(field, All) else "Of those that match, "
    text = f"{among}{who} {verb} {wording.degree(of)}: {value}"
    # A name keeps its case.
    return _capital(text) if text.startswith(f"{outcome.columns[0].name} ") else text


def _breakdown(query: Project, outcome: Outcome, largest: Sequence[Row]) -> str:
    *keys, measure = (column.name for column in outcome.columns)

    def figure(row: Row, columns: Sequence[Column]) -> str:
        return f"{_shown(row[-1], columns[-1])} for {_named(row[:-1], columns[:-1])}"

    split = f" by {_series(keys)}" if isinstance(query.columns[0], Key) else ""
    rows, columns = list(largest or outcome.rows), outcome.columns
    whole = len(outcome.rows) == outcome.row_count
    # A series keeps its order, as does what was ranked or sorted.
    timed = columns[0].type in ("period", "date") and whole and len(rows) <= MOST_LISTED
    by_size = bool(whole or largest) and columns[-1].type == "number" and not (query.order or timed)
    if by_size := by_size and not isinstance(query.of, Rank):
        rows.sort(key=lambda row: (row[-1] is None, -Decimal(str(row[-1] or 0))))
    if whole and len(rows) <= MOST_LISTED:
        return f"The {measure}{split} is {_series([figure(row, columns) for row in rows])}"
    shown = _series([figure(row, columns) for row in rows[:_FIRST_LISTED]])
    which = "largest" if by_size else "first"
    return f"The {measure}{split} is {shown}, the {which} of {outcome.row_count:,} rows"


def _one_row(query: Project, of: Plan, lead: int, outcome: Outcome, wording: Wording) -> str:
    row, columns, scope = outcome.rows[0], outcome.columns, Scope(wording.schema)
    facts = [f"the {c.name} is {_shown(value, c)}" for value, c in zip(row, columns, strict=True)]
    who = _label(row[:lead], columns[:lead])
    if 0 < lead < len(row):
        return f"For {_named(row[:lead], columns[:lead])}, {_series(facts[lead:])}"
    if len(row) > 1 or scope.shape(of).sort == "group":
        return _capital(_series(facts))
    if scope.plural(of):
        return f"There is 1 {_things(query, of, scope).one}: {who}" if lead else _capital(facts[0])
    owner = _subject(of, noun(of, scope).one, wording)
    subject = owner if lead else f"the {columns[0].name} of {owner}"
    return _capital(f"{subject} is {_label(row, columns)}")
