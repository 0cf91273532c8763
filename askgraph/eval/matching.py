"""Whether a reply's rows are the rows that a case expects, and how they differ if not."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from itertools import islice

from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Cell, Column, Reply
from askgraph.eval.cases import Case

Row = tuple[Cell, ...]
_Key = tuple[tuple[bool, Cell], ...]

_WHOLE = re.compile(r"0|-?[1-9][0-9]*")
_ROUNDING = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
_ROWS_SHOWN = 10
# Reordering is a courtesy, and a wide table of many types has too many orders to try.
_MOST_LAYOUTS = 500


def difference(case: Case, reply: Reply) -> list[str]:
    """Nothing where the rows match. Otherwise "- row" for each missing, "+ row" for each extra."""
    expected = case.rows or ()
    if not expected or not reply.rows:
        return _shown("-", expected) + _shown("+", reply.rows)
    attempts = []
    for layout in islice(_layouts(reply.columns, len(expected[0])), _MOST_LAYOUTS):
        got = [tuple(row[place] for place in layout) for row in reply.rows]
        missing, extra = _without(expected, got, case.places), _without(got, expected, case.places)
        if missing or extra:
            attempts.append((len(missing), _shown("-", missing) + _shown("+", extra)))
        elif disorder := case.ordered and _disorder(expected, got, case.places):
            attempts.append((0, disorder))
        else:
            return []
    if attempts:
        return min(attempts, key=lambda attempt: attempt[0])[1]
    names = ", ".join(column.name for column in reply.columns)
    heading = f"expected {len(expected[0])} of the columns, got: {names}"
    return [heading, *_shown("-", expected), *_shown("+", reply.rows)]


def unpinned(case: Case, reply: Reply) -> tuple[str, ...]:
    """The columns of one type among which the case's cells may match any, as [[7]] either count."""
    if not case.rows or not reply.rows:
        return ()
    layouts = list(islice(_layouts(reply.columns, len(case.rows[0])), _MOST_LAYOUTS))
    for layout in layouts:
        got = [tuple(row[place] for place in layout) for row in reply.rows]
        if not _without(case.rows, got, case.places):
            kinds = {reply.columns[place].type for place in layout}
            spare = {x.type for at, x in enumerate(reply.columns) if at not in layout} & kinds
            return tuple(each.name for each in reply.columns if each.type in spare)
    return ()


def _layouts(
    columns: Sequence[Column], width: int, taken: tuple[int, ...] = ()
) -> Iterator[tuple[int, ...]]:
    """Each way to pick the expected columns, leaving at most one entity and one value spare.

    Columns of one type keep their order, or two numbers that were swapped would pass.
    """
    if not 0 <= len(columns) - width <= 2:
        return
    if len(taken) == width:
        spare = [each.type == "entity" for place, each in enumerate(columns) if place not in taken]
        if len(set(spare)) == len(spare):
            yield taken
        return
    last = {columns[place].type: place for place in taken}
    for place, column in enumerate(columns):
        if place > last.get(column.type, -1):
            reached = last | {column.type: place}
            passed = sum(at <= reached.get(each.type, -1) for at, each in enumerate(columns))
            if passed - len(taken) - 1 <= len(columns) - width:
                yield from _layouts(columns, width, (*taken, place))


def _key(row: Row, places: int | None) -> _Key:
    # The flag is there because True equals 1.
    return tuple((isinstance(cell, bool), _comparable(cell, places)) for cell in row)


def _comparable(cell: Cell, places: int | None) -> Cell:
    # A year or a key is text in a reply, but nobody quotes 2024 in YAML.
    if isinstance(cell, str) and _WHOLE.fullmatch(cell):
        return Decimal(cell)
    if isinstance(cell, Decimal) and places is not None:
        return cell.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    return cell


def _without(rows: Sequence[Row], others: Sequence[Row], places: int | None) -> list[Row]:
    left = Counter(_key(row, places) for row in others)
    kept = []
    for row in rows:
        key = _key(row, places)
        left[key] -= 1
        if left[key] < 0:
            kept.append(row)
    return kept


def _disorder(expected: Sequence[Row], got: Sequence[Row], places: int | None) -> list[str]:
    for number, (wanted, found) in enumerate(zip(expected, got, strict=True), 1):
        if _key(wanted, places) != _key(found, places):
            heading = f"the order differs from row {number}"
            return [heading, *_shown("-", [wanted]), *_shown("+", [found])]
    return []


def _shown(sign: str, rows: Sequence[Row]) -> list[str]:
    lines = [f"{sign} [{', '.join(map(_spelt, row))}]" for row in rows[:_ROWS_SHOWN]]
    rest = len(rows) - _ROWS_SHOWN
    return [*lines, f"{sign} and {rest} more"] if rest > 0 else lines


def _spelt(cell: Cell) -> str:
    return f'"{cell}"' if isinstance(cell, str) else exact_json.dumps(cell)
