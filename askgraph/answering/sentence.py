"""The answer in one sentence. It sums up the rows, and claims nothing that they do not show."""

from collections.abc import Sequence
from decimal import Decimal

from askgraph.reasoning.outcome import Column, Outcome
from askgraph.reasoning.plan import THIS, Aggregate, Apply, Key, Path, Plan, Project, Query, Rank
from askgraph.reasoning.values import Cell, spell
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.headings import noun
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.views import identity

MOST_LISTED = 5
_LONGEST_PHRASE = 120
_LONGEST_TEXT = 80


def sentence(query: Query, outcome: Outcome, wording: Wording) -> str:
    if isinstance(query, Path):
        text = _path(query, outcome, wording)
    elif query.of is None:
        text = _figures(query, outcome, wording)
    else:
        text = _table(query, query.of, outcome, wording)
    return text if text.endswith(".") else text + "."


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _series(parts: Sequence[str], more: int = 0) -> str:
    parts = [*parts, f"{more:,} more"] if more else parts
    comma = "; " if any(", " in part for part in parts) else ", "
    return parts[0] if len(parts) == 1 else f"{comma.join(parts[:-1])} and {parts[-1]}"


def _shown(value: Cell, column: Column) -> str:
    """A long fraction is rounded, and says so. The rows have it in full."""
    text = " ".join(spell(value).split())
    if isinstance(value, Decimal) and len(text.partition(".")[2]) > 6:
        short = f"{value:.2f}" if abs(value) >= 1 else f"{Decimal(f'{value:.3g}'):f}"
        text = f"about {short}"
    elif isinstance(value, str) and len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "..."
    if value is None or not column.unit:
        return text
    return text + column.unit if column.unit == "%" else f"{text} {column.unit}"


def _subject(plan: Plan, name: str, wording: Wording) -> str:
    phrase = wording.phrase(plan)
    return phrase if len(phrase) <= _LONGEST_PHRASE else f"the {name}"


def _path(query: Path, outcome: Outcome, wording: Wording) -> str:
    start, end = wording.phrase(query.start), wording.phrase(query.end)
    if not outcome.row_count:
        return f"No chain of relations connects {start} to {end}"
    links = "1 link" if outcome.row_count == 1 else f"{outcome.row_count:,} links"
    if len(outcome.rows) < outcome.row_count:
        return f"A shortest chain from {start} to {end} has {links}"
    stops = [outcome.rows[0][0], *(row[-1] for row in outcome.rows)]
    return f"A shortest chain has {links}: {' -> '.join(map(spell, stops))}"


def _figures(query: Project, outcome: Outcome, wording: Wording) -> str:
    """For columns that each stand alone."""
    if outcome.row_count != 1:
        return _counted("row", "rows", outcome, 0)
    row, columns = outcome.rows[0], outcome.columns
    if len(row) > 1:
        named = zip(row, columns, strict=True)
        return _capital(_series([f"the {c.name} is {_shown(value, c)}" for value, c in named]))
    value, plan = row[0], query.columns[0]
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(plan, Aggregate) and plan.function == "count" and isinstance(value, int):
        return _count(plan.of, value, wording)
    name = columns[0].name
    subject = f"the {name}" if isinstance(plan, Apply) else _subject(plan, name, wording)
    return _capital(f"{subject} is {_shown(value, columns[0])}")


def _count(of: Plan, count: int, wording: Wording) -> str:
    things = wording.counted(of, count != 1)
    if len(things) > _LONGEST_PHRASE:
        things = f"such {noun(of, Scope(wording.schema))[count != 1]}"
    return f"There {'is' if count == 1 else 'are'} {f'{count:,}' if count else 'no'} {things}"


def _table(query: Project, of: Plan, outcome: Outcome, wording: Wording) -> str:
    scope = Scope(wording.schema)
    inside = scope.over(of)
    if not outcome.row_count:
        # A row of blanks is dropped from distinct values, and a blank is left out of a ranking.
        grouped = scope.shape(of).sort == "group"
        unsure = query.distinct or grouped or isinstance(of, Rank)
        return "Nothing matches" if unsure else _count(of, 0, wording)
    names = identity(of)
    lead = len(names) if query.columns[: len(names)] == names else 0
    if outcome.row_count == 1:
        return _one_row(query, of, lead, outcome, wording)
    if len(query.columns) == 1:
        column = query.columns[0]
        forms = noun(of, scope) if column == THIS else noun(column, inside)
        repeats = not (lead or query.distinct)
        return _counted(*(("row", "rows") if repeats else forms), outcome, 1)
    one_each = lead == 1 and all(inside.shape(each).single for each in query.columns[1:])
    if not one_each:
        return _counted("row", "rows", outcome, lead)
    first = query.columns[0]
    return _counted(
        *(noun(first, inside) if isinstance(first, Key) else noun(of, scope)), outcome, 1
    )


def _one_row(query: Project, of: Plan, lead: int, outcome: Outcome, wording: Wording) -> str:
    cells = list(zip(outcome.rows[0], outcome.columns, strict=True))
    scope = Scope(wording.schema)
    if lead:
        who = ", ".join(_shown(*each) for each in cells[:lead])
        if isinstance(of, Rank) and query.columns[lead:] == (of.by,):
            return f"{who} {wording.standing(of)}: {_shown(*cells[-1])}"
        if len(cells) == lead:
            if scope.plural(of):
                return f"There is 1 {outcome.columns[0].name}: {who}" if lead == 1 else who
            return _capital(f"{_subject(of, outcome.columns[0].name, wording)} is {who}")
        facts = [f"the {column.name} is {_shown(value, column)}" for value, column in cells[lead:]]
        return f"For {who}, {_series(facts)}"
    if len(cells) == 1 and scope.shape(of).sort == "entity" and not scope.plural(of):
        owner = _subject(of, noun(of, scope).one, wording)
        return f"The {cells[0][1].name} of {owner} is {_shown(*cells[0])}"
    return _capital(_series([f"the {c.name} is {_shown(value, c)}" for value, c in cells]))


def _counted(one: str, many: str, outcome: Outcome, lead: int) -> str:
    """How many rows there are, and the first few where they are narrow enough to list."""
    count, columns = outcome.row_count, outcome.columns
    opening = f"There are {count:,} {many}" if count else f"There is no such {one}"
    if not count or not outcome.rows:
        return opening
    if not lead or len(columns) > lead + 1:
        return f"{opening}, showing {_series([column.name for column in columns])}"
    rows = outcome.rows[: MOST_LISTED if count <= MOST_LISTED else 3]
    parts = []
    for row in rows:
        cells = [_shown(value, column) for value, column in zip(row, columns, strict=True)]
        parts.append(" / ".join(cells[:lead]) + "".join(f" ({each})" for each in cells[lead:]))
    shown = f", with {columns[-1].name}" if len(columns) > lead else ""
    return f"{opening}{shown}: {_series(parts, count - len(rows))}"
