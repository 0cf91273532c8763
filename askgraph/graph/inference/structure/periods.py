"""Time that is laid out across columns: a column for each year, or a date beside a time of day."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache
from itertools import chain

from askgraph.english.folding import split_identifier
from askgraph.english.lists import nouns, table
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.made import columns_named
from askgraph.graph.inference.structure import deriving
from askgraph.graph.inference.structure.amounts import indicator_columns
from askgraph.graph.inference.structure.cues import words
from askgraph.graph.inference.structure.deriving import Cell
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.schema import Kind

Period = tuple[str, int | date]  # "year", "month" or "date", and which

_FEWEST = 3  # columns
_FEWEST_MONTHS = 6
_MAX_CELLS = 20_000_000
_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH = re.compile(rf"\w{{1,9}}[-/ ]{_YEAR}|{_YEAR}[-/ ]\w{{2,3}}|{_YEAR}[MQq]\d\d?")
_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?")


@cache
def _months() -> dict[str, int]:
    names = table("structure")["month"]
    return {word: number for number, alike in enumerate(names, 1) for word in alike.split("/")}


def month_number(word: str) -> int | None:
    return _months().get(word)


def _period(column: Column) -> tuple[str, Period] | None:
    """What the header says besides its period, and that period."""
    said = " ".join(column.words)
    if match := re.fullmatch(rf"({_YEAR}) (0[1-9]|1[0-2])(?: ([0-2]\d|3[01]))?", said):
        return _day(int(match[1]), int(match[2]), int(match[3] or 1))
    if match := re.fullmatch(r"(\d\d?)/(\d\d?)/(?:20)?(\d\d)", column.name):
        return _day(2000 + int(match[3]), int(match[1]), int(match[2]))
    if (match := re.fullmatch(rf"([a-z]+) ({_YEAR})", said)) and (at := month_number(match[1])):
        return _day(int(match[2]), at, 1)
    if at := month_number(said):
        return "", ("month", at)
    if match := re.fullmatch(rf"(\D*)({_YEAR})(?: yr \2)?(\D*)", said):
        rest = [x for x in f"{match[1]} {match[3]}".split() if x not in words("year mark")]
        return " ".join(rest), ("year", int(match[2]))
    return None


def _day(year: int, month: int, day: int) -> tuple[str, Period] | None:
    try:
        return "", ("date", date(year, month, day))
    except ValueError:
        return None


def find_periods(sheet: Sheet) -> None:
    if sheet.is_open("periods") and (found := _across(sheet)):
        why = f"the headers from {found[0].name} to {found[-1].name} are periods"
        sheet.state(None, "periods", [column.name for column in found], why)
    if columns := sheet.named("periods"):
        if not _are_periods(columns):
            problem = "these must be columns of numbers, each headed by a different year or month."
            raise sheet.model.error(sheet.place("periods"), problem)
        _melt(sheet, columns)


def _runs(columns: Iterable[Column]) -> dict[tuple[str, str], dict[Column, Period]]:
    """The period of each header, by what else the header says and by its grain."""
    runs: dict[tuple[str, str], dict[Column, Period]] = defaultdict(dict)
    for column in columns:
        if found := _period(column):
            runs[found[0], found[1][0]][column] = found[1]
    return runs


def _are_periods(columns: tuple[Column, ...]) -> bool:
    """Whether they are one run, or several that each have the same periods."""
    runs = _runs(columns).values()
    kinds = ({(x.kind, x.unit, x.unit_from) for x in run if x.filled} for run in runs)
    numbers = all(len(each) == 1 and min(each)[0] == "number" for each in kinds)
    periods = {frozenset(run.values()) for run in runs}
    return numbers and len(periods) == 1 and len(min(periods)) * len(runs) == len(columns)


def _across(sheet: Sheet) -> tuple[Column, ...]:
    """The runs of like headers. Day-first headers would leave some that are no date."""
    shown = [x for x in sheet.table.columns if not x.hidden]
    if any(re.fullmatch(r"\d+/\d+/\d+", x.name) and not _period(x) for x in shown):
        return ()
    long = tuple(
        column
        for (_, grain), run in _runs(shown).items()
        if len(run) >= (_FEWEST_MONTHS if grain == "month" else _FEWEST)
        for column in run
    )
    slashed = [x.name.split("/") for x in long if x.name.count("/") == 2]
    if slashed and all(int(parts[1]) <= 12 for parts in slashed):
        return ()  # nothing shows that the month comes first
    return long if len(long) * sheet.table.rows <= _MAX_CELLS and _are_periods(long) else ()


def _melt(sheet: Sheet, columns: tuple[Column, ...]) -> None:
    draft, wide, runs = sheet.draft, sheet.table, _runs(columns)
    subject, grain = next(iter(runs))
    row = deriving.row_number(sheet)
    when = deriving.fresh(draft, grain, _KINDS[grain], 4)
    values = [deriving.like(draft, said or "value", *run) for (said, _), run in runs.items()]
    value, parent = values[0], deriving.like(draft, "_row", row)
    under: dict[Period, list[Column]] = defaultdict(list)
    for column, period in chain.from_iterable(run.items() for run in runs.values()):
        under[period].append(column)
    branches = [
        (
            [_cell(period), *(Cell.of(x) if x.filled else Cell("NULL") for x in own), Cell.of(row)],
            f"{wide.typed} WHERE {' OR '.join(f'{x.value} NOTNULL' for x in own)}",
        )
        for period, own in under.items()
    ]
    name = f"{wide.name}_by_{grain}"
    long = deriving.add_table(sheet, name, [when, *values, parent], branches)
    why = f"each row is one cell of {wide.name}, under a {grain}"
    deriving.link(deriving.noun_of(sheet), long, parent, sheet, row, why)
    long.state(None, "label", f"{'dated' if grain == 'date' else grain + 'ly'} figure", why)
    named = " ".join(word for word in split_identifier(wide.name) if not word.isdigit())
    if len(values) == 1:
        long.state(value, "words", ["amount", "value", *[named] * bool(named and not subject)], why)
        long.state(None, "amount", [value.name], why)
    for label in indicator_columns(sheet)[:1]:
        path = f"{draft.links[-1].name}.{label.name}"
        long.state(value, "unit_from", path, f"{label.name} says what each figure is of")
    if len(values) == 1 and "." not in value.name:
        sheet.state(None, "size", f"{long.table.name}.{value.name}", why)
    if grain == "month":
        order = [_month_name(number) for number in range(1, 13)]
        long.state(when, "order", order, "they are months")
    else:
        long.state(None, "date", when.name, why)
        if grain == "year":
            long.state(when, "figure", "code", why)
        sheet.state(None, "date", f"{long.table.name}.{when.name}", why)
    for column in columns:
        sheet.state(column, "prominence", "low", f"its cells are in {long.table.name}")


_KINDS: dict[str, Kind] = {"year": "number", "month": "text", "date": "date"}


def _month_name(number: int) -> str:
    return table("structure")["month"][number - 1].partition("/")[0].title()


def _cell(period: Period) -> Cell:
    grain, which = period
    if grain == "month" and isinstance(which, int):
        return Cell.text(_month_name(which))
    return Cell(f"DATE '{which}'" if grain == "date" else str(which))


def find_moments(sheet: Sheet) -> None:
    """`date` and `time`, or `pickup_date` and `pickup_time`, make one moment."""
    for day in sheet.own("date"):
        wanted = tuple("time" if word == "date" else word for word in day.words)
        clocks = [x for x in sheet.own("text") if x.words == wanted != day.words]
        if clocks and sheet.is_open("time", day) and sheet.sample(clocks[0]):
            clock = clocks[0]
            test = f"NOT regexp_full_match({clock.value}, '{_CLOCK.pattern}')"
            if not sheet.select("1", f"WHERE {test} LIMIT 1"):
                sheet.state(day, "time", clock.name, "its name, and its values are times of day")
        if name := sheet.model.attribute(sheet.table.name, day.name).time:
            [clock] = columns_named(
                sheet.table, [name], sheet.place("attributes", day.name), sheet.model
            )
            if not clock.hidden:
                _join(sheet, day, clock)


def _join(sheet: Sheet, day: Column, clock: Column) -> None:
    name = " ".join("timestamp" if word == "date" else word for word in day.words)
    cell = Cell(f"{day.value} + try_cast({clock.value}::VARCHAR AS TIME)")
    moment = deriving.add_column(sheet, deriving.fresh(sheet.draft, name, "datetime"), cell)
    moment.made_from = clock
    sheet.state(moment, "prominence", "low", f"it joins {day.name} and {clock.name}")
    dates = sheet.columns("date", "datetime")
    if len(dates) == 2 and "." not in day.name:
        main = moment if moment.filled == day.filled else day
        sheet.state(None, "date", main.name, f"it is the only date, with {clock.name}")


def find_days(sheet: Sheet) -> None:
    """`year`, `month` and `day` make a date, where the table has none and all are real days.

    With no day, it is the first of the month. The names may share a word, as `year_sold` does.
    """
    parts = {frozenset(x.words): x for x in sheet.own("number", "text")}
    if sheet.columns("date", "datetime") or not sheet.is_open("date") or not sheet.is_file:
        return
    stems = [x - {"month"} for x in parts if "month" in x and x - {"month"} | {"year"} in parts]
    stem = min(stems, key=len, default=frozenset[str]())
    if (stem and len(stems) > 1) or stem & nouns("lifetime"):
        return
    year, month, day = (parts.get(stem | {word}) for word in ("year", "month", "day"))
    if not (year and month and year.kind == "number" == (day or year).kind):
        return
    if not day and any("day" in x.words for x in parts.values()):
        return
    forms = ["%Y %m %d"] if month.kind == "number" else ["%Y %B %d", "%Y %b %d"]
    spelt = " || ' ' || ".join((year.spelled, month.spelled, day.spelled if day else "'1'"))
    cell = Cell(f"try_strptime({spelt}, {forms})::DATE")
    if sheet.select("1", f"WHERE {cell.value} IS NULL OR {year.value} < 1000 LIMIT 1"):
        return
    if day:
        name = "full date" if frozenset({"date"}) in parts else "date"
        made = deriving.add_column(sheet, deriving.fresh(sheet.draft, name, "date"), cell)
        sheet.state(None, "date", made.name, f"it joins {year.name}, {month.name} and {day.name}")
    else:
        _date_by(sheet, "month", "first of month", cell, f"it joins {year.name} and {month.name}")


def find_months(sheet: Sheet) -> None:
    """The one column of "Mar-2018", "2018-03" or "2018 Q1" dates a table that has no other date."""
    if sheet.columns("date", "datetime") or not sheet.is_open("date") or not sheet.is_file:
        return
    found = [x for x in sheet.own("text") if any(map(_MONTH.fullmatch, sheet.sample(x)[:1]))]
    if len(found) != 1 or any("year" in x.words for x in sheet.own("number")):
        return
    [column] = found
    spelt = f"regexp_replace({column.value}, '[-/]|(\\d)M', '\\1 ')"
    months = f"try_strptime({spelt}, ['%b %Y', '%B %Y', '%Y %m', '%m %Y', '%Y %b'])::DATE"
    year, quarter = (
        f"try_cast(regexp_extract({column.value}, '{each}', 1) AS INTEGER)"
        for each in (f"({_YEAR})", "[Qq]([1-4])")
    )
    for every, day in (("month", months), ("quarter", f"make_date({year}, 3 * {quarter} - 2, 1)")):
        lost = f"WHERE {column.value} NOTNULL AND coalesce(year({day}), 0) < 1000 LIMIT 1"
        if column.distinct > 1 and not sheet.select("1", lost):
            name = f"first of {' '.join(column.words)}"
            _date_by(sheet, every, name, Cell(day), f"{column.name} holds {every}s")


def _date_by(sheet: Sheet, every: str, name: str, cell: Cell, why: str) -> None:
    made = deriving.add_column(sheet, deriving.fresh(sheet.draft, name, "date"), cell)
    sheet.state(made, "prominence", "none", why)
    sheet.state(None, "date", made.name, why)
    sheet.state(None, "every", every, why)
