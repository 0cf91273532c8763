"""Texts that have an order of their own: Low to High, ranges of age, versions, and clocks."""

import re
from decimal import Decimal
from functools import cache

from askgraph.english.folding import fold, name_key
from askgraph.english.lists import table
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.deriving import Cell, add_column, fresh
from askgraph.graph.inference.structure.marks import VERSION
from askgraph.graph.inference.structure.sheet import Sheet, literal

_MAX_LABELS = 20
_MAX_VERSIONS = 500
_CLOCK = r"(\d{1,4}):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?"
_FIGURE = r"[$€£]?(\d[\d,]*(?:\.\d+)?)(k?)"
_BAND = re.compile(rf"{_FIGURE} ?(?:-|\u2013|to) ?{_FIGURE}(?: [a-z]+)?")
_BELOW = re.compile(rf"(?:<=?|under|less than|below|up to) ?{_FIGURE}(?: [a-z]+)?")
_ABOVE = re.compile(
    rf"(?:>=?|over|more than|above) ?{_FIGURE}.*|{_FIGURE} ?(?:\+|or more|and over).*"
)


def find_orders(sheet: Sheet) -> None:
    for column in sheet.own("text"):
        if sheet.is_open("order", column) and (found := _order(sheet, column)):
            order, why = found
            span = f"from {order[0]!r} up to {order[-1]!r}"
            sheet.state(column, "order", order, why, f"The order of {column.name} runs {span}.")
        given = sheet.model.attribute(sheet.table.name, column.name)
        if place := _listed(column, given.order) if given.order else _clocked(sheet, column):
            _add_levels(sheet, column, place, given.order_by or f"{column.name} position")


def _order(sheet: Sheet, column: Column) -> tuple[list[str], str] | None:
    versions = words("version").intersection(column.words[-1:])
    if not 2 <= column.distinct <= (_MAX_VERSIONS if versions else _MAX_LABELS):
        return None
    if versions and all(map(VERSION.fullmatch, values := sheet.values(column))):
        return sorted(values, key=version_key), "it holds versions"
    for find, why in ((_on_a_scale, "its labels are a known scale"), (_bands, "it holds ranges")):
        sampled = sorted(set(sheet.sample(column)))
        if find(column, sampled) and (order := find(column, sheet.values(column))):
            return order, why
    return None


def version_key(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.lstrip("vV").split(".")))


@cache
def _scales() -> list[dict[str, int]]:
    return [
        {label: level for level, alike in enumerate(scale) for label in alike.split("/")}
        for scale in table("orders").values()
    ]


def _on_a_scale(column: Column, values: list[str]) -> list[str]:
    """Two labels make a scale only if they are Low and High. Single letters must be sizes."""
    keys = {value: name_key(value) for value in values}
    lettered = all(len(key) < 2 for key in keys.values()) and "size" not in said(column)
    if lettered or (len(values) < 3 and set(keys.values()) != {"low", "high"}):
        return []
    for scale in _scales():
        if len({scale.get(key, -1) for key in keys.values()} - {-1}) == len(values):
            return sorted(values, key=lambda value: scale[keys[value]])
    return []


def _bands(column: Column, values: list[str]) -> list[str]:
    """Ranges that do not overlap, which scores such as 2-1 and 3-0 would."""
    spans = {value: span for value in values if (span := _span(value.lower()))}
    if len(spans) < max(len(values), 3):
        return []
    order = sorted(spans, key=spans.__getitem__)
    ends = [end for value in order for end in spans[value]]
    return order if ends == sorted(ends) else []


def _span(text: str) -> tuple[Decimal, Decimal] | None:
    for pattern in (_BAND, _BELOW, _ABOVE):
        if match := pattern.fullmatch(text):
            parts = match.groups()
            ends = [
                Decimal(digits.replace(",", "")) * (1000 if any(parts[1::2]) else 1)
                for digits in parts[::2]
                if digits
            ]
            endless = Decimal("Infinity")
            return -endless if pattern is _BELOW else ends[0], (
                endless if pattern is _ABOVE else ends[-1]
            )
    return None


def _listed(column: Column, order: list[str]) -> str:
    arms = (f"WHEN {literal(fold(label))} THEN {at}" for at, label in enumerate(order, 1))
    return f"CASE {column.compared} {' '.join(arms)} END"


def _clocked(sheet: Sheet, column: Column) -> str | None:
    """SQL for a number that orders times such as 9:05, which as text would come after 14:00."""
    sample = sheet.sample(column)
    if not sample or not all(re.fullmatch(_CLOCK, fold(each)) for each in sample):
        return None
    text = column.compared
    first, second, third, half = (f"regexp_extract({text}, '{_CLOCK}', {n})" for n in range(1, 5))
    [(clocks, uneven, short, long, past)] = sheet.select(
        f"bool_and(regexp_full_match({text}, '{_CLOCK}')), "
        f"min(length({first})) != max(length({first})) OR bool_or({half} != ''), "
        f"bool_or({third} = ''), bool_or({third} != ''), "
        f"bool_or({third} = '' AND try_cast({first} AS INTEGER) > 24)"
    )
    # Beside 1:02:03, 18:30 may be hours or minutes, and 59:30 is minutes.
    if not (clocks and uneven) or (short and long and not past):
        return None
    hours = f"CASE {half} WHEN '' THEN {first}::INTEGER ELSE {first}::INTEGER % 12 END"
    seconds = f"({hours} + 12 * ({half} = 'p')::INTEGER) * 60 + {second}::DECIMAL(5, 3)"
    longer = f"({seconds}) * 60 + try_cast({third} AS DECIMAL(5, 3))"
    return f"(1000 * if({third} = '', {seconds}, {longer}))::BIGINT"


def _add_levels(sheet: Sheet, column: Column, sql: str, name: str) -> None:
    """Each label's place in the order, for the engines to rank by."""
    level = add_column(sheet, fresh(sheet.draft, name, "number", 12), Cell(sql))
    level.made_from = column
    if level.name != name and not sheet.is_open("order_by", column):
        setting = sheet.place("attributes", column.name, "order_by")
        raise sheet.model.error(setting, f"there is a column {name!r} already. Rename this one.")
    why = f"it is the place of {column.name} in its order"
    sheet.state(level, "prominence", "none", why)
    sheet.state(level, "identifier", True, why)
    sheet.state(column, "order_by", level.name, why)
