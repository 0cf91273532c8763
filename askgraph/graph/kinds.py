"""Decides what each column holds, from the forms that all its distinct texts take.

The table `cells` has a row for each distinct text of each column, so that the costly tests run
once a value and the number of queries does not grow with the number of columns.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from askgraph.errors import AskgraphError, SourceError
from askgraph.graph.cues import cues
from askgraph.graph.draft import Column, Draft, Mark, Order, Table
from askgraph.graph.model import Model
from askgraph.graph.roles import is_code
from askgraph.graph.schema import Kind

MAX_DIGITS = 38
NUMBERS = frozenset({"whole", "decimal", "figure", "point", "comma", "point or comma"})
DATES = frozenset({"iso", "zoned", "numeric date", "spelled date"})
TRUE_WORDS = "('true', 't', 'yes', 'y', '1', '1.0')"

_FALSE_WORDS = "('false', 'f', 'no', 'n', '0', '0.0')"
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p")
_SPELLED = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_NUMERIC: dict[Order, str] = {"day-first": "%d %m %Y", "month-first": "%m %d %Y"}
_CURRENCIES = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "US$": "USD"}
_MOSTLY = 0.8


class Form(NamedTuple):
    rows: int
    texts: int
    example: str
    longest: int
    untidy: bool  # some have spaces around them


@dataclass
class Reading:
    """How to read one column."""

    table: Table
    column: Column
    forms: dict[str, Form] = field(default_factory=dict)
    blanks: dict[str, Form] = field(default_factory=dict)  # the forms that stand for no value
    value: str = "text"  # SQL over a row of `cells`
    direct: bool = False  # a plain cast of the raw text gives the same
    signs: bool = False  # its cells name different currencies

    @property
    def cells(self) -> str:
        """The rows of `cells` that hold a value."""
        forms = ", ".join(f"'{form}'" for form in self.forms) or "NULL"
        return f"cells WHERE col = {self.column.number} AND form IN ({forms})"

    @property
    def title(self) -> str:
        return f"{self.table.origins[0].source}, column {self.column.name}"


def prepare(draft: Draft) -> None:
    macros = files(__package__).joinpath("forms.sql").read_text("utf-8")
    codes = "|".join(sorted(cues("currency code"))).upper()
    draft.run(macros.replace("{currency codes}", codes))


def decide_kinds(tables: list[Table], draft: Draft, model: Model) -> list[Reading]:
    readings = _profile(tables, draft, model)
    decider = _Decider(readings, draft, model)
    for reading in readings:
        decider.decide(reading)
    decider.settle_dates()
    decider.settle_numbers()
    for reading in readings:
        column, forms = reading.column, reading.forms.values()
        column.filled = sum(form.rows for form in forms)
        column.distinct = sum(form.texts for form in forms)
        column.longest = max((form.longest for form in forms), default=0)
    return readings


def _profile(tables: list[Table], draft: Draft, model: Model) -> list[Reading]:
    readings = {c.number: Reading(table, c) for table in tables for c in table.columns}
    draft.run("CREATE OR REPLACE TABLE counts (col INTEGER, raw TEXT, n BIGINT)")
    draft.gather(
        [
            f"SELECT {number}, c{number}, count(*) FROM {reading.table.raw} GROUP BY 2"
            for number, reading in readings.items()
        ],
        into="counts",
    )
    draft.run(
        "CREATE OR REPLACE TABLE cells AS "
        "SELECT col, raw, n, text, CASE WHEN whole THEN 'whole' ELSE form_of(text) END AS form "
        "FROM (SELECT *, CASE WHEN whole THEN raw ELSE trimmed(raw) END AS text "
        "FROM (SELECT *, is_whole(raw) AS whole FROM counts WHERE raw IS NOT NULL))"
    )
    if model.blanks:
        draft.run("UPDATE cells SET form = 'blank' WHERE list_contains(?, text)", model.blanks)
    draft.run("DROP TABLE counts")
    for number, form, *facts in draft.run(
        "SELECT col, form, sum(n), count(*), min(text), max(length(text)), bool_or(text != raw) "
        "FROM cells GROUP BY ALL ORDER BY ALL"
    ):
        reading = readings[number]
        (reading.blanks if form in ("blank", "null", "missing") else reading.forms)[form] = Form(
            *facts
        )
    return list(readings.values())


class _Decider:
    def __init__(self, readings: list[Reading], draft: Draft, model: Model) -> None:
        self._readings = readings
        self._draft = draft
        self._model = model

    def _wanted(self, reading: Reading) -> Kind | None:
        column = reading.column
        given = self._model.attribute(reading.table.name, column.name).kind
        return given or (column.declared if column.fixed else None)

    def decide(self, reading: Reading) -> None:
        column, forms = reading.column, reading.forms.keys()
        wanted = self._wanted(reading)
        if wanted == "text":
            self._as_text(reading)
        elif wanted:
            column.kind = wanted
            allowed = NUMBERS | {"padded"} if wanted == "number" else DATES
            if wanted == "boolean":
                stray = self._not_boolean(reading)
            else:
                stray = next((reading.forms[f].example for f in forms if f not in allowed), None)
            if stray is not None:
                self._give_up(reading, f"{stray[:60]!r} is not a {wanted}")
        elif not forms and column.declared:
            column.kind = column.declared
        elif forms == {"truth"} or (
            column.declared == "boolean"
            and forms <= {"whole", "truth"}
            and self._not_boolean(reading) is None
        ):
            column.kind = "boolean"
        elif forms and forms <= ({"whole", "decimal", "figure"} if is_code(column) else NUMBERS):
            column.kind = "number"
        elif forms and forms <= DATES:
            column.kind = "date"
        else:
            self._note_strays(reading)
            self._as_text(reading)
        if column.kind == "boolean":
            reading.value = f"lower(text) IN {TRUE_WORDS}"

    def _not_boolean(self, reading: Reading) -> str | None:
        [(stray,)] = self._draft.run(
            f"SELECT min(text) FROM {reading.cells} "
            f"AND lower(text) NOT IN {TRUE_WORDS} AND lower(text) NOT IN {_FALSE_WORDS}"
        )
        return None if stray is None else str(stray)

    def _as_text(self, reading: Reading) -> None:
        """Among names, NA and None are names. Only a text file has no other way to say NULL."""
        reading.column.kind, reading.column.width, reading.column.scale = "text", 0, 0
        reading.value, reading.direct = "text", False
        for form in ("missing",) if reading.table.separator else ("missing", "null"):
            if form in reading.blanks:
                reading.forms[form] = reading.blanks.pop(form)

    def _note_strays(self, reading: Reading) -> None:
        total = sum(form.rows for form in reading.forms.values())
        coded = is_code(reading.column)
        for kind, forms in (("number", NUMBERS), ("date", DATES)):
            fitting = sum(form.rows for name, form in reading.forms.items() if name in forms)
            if "text" in reading.forms and fitting >= _MOSTLY * total and not coded:
                self._draft.notes.append(
                    f"{reading.title} is read as text: {reading.forms['text'].example[:60]!r} is "
                    f"not a {kind}. If it means a blank, list it under `blanks:` in the model."
                )

    def _give_up(self, reading: Reading, why: str) -> None:
        """The column cannot be what it seemed, or what the model says."""
        place = ("types", reading.table.name, "attributes", reading.column.name)
        given = self._model.attribute(reading.table.name, reading.column.name)
        if given.kind or given.dates or given.decimal:
            remedy = "Correct the data, list the text under `blanks:`, or remove the setting."
            raise self._model.error(place, f"in {reading.title}, {why}. {remedy}")
        self._draft.notes.append(f"{reading.title} is read as text: {why}.")
        self._as_text(reading)

    def _undecided(self, reading: Reading, example: str, settings: str) -> None:
        """A guess could give wrong answers. In a database, text may be just what was meant."""
        why = f"{example!r} can be read in two ways. Put {settings} in the model"
        if reading.table.separator or self._wanted(reading):
            raise self._error_at(reading, example, f"{why} (askgraph.yaml, after `version: 1`).")
        self._give_up(reading, why)

    def _error_at(self, reading: Reading, text: str, problem: str) -> AskgraphError:
        table, column = reading.table, reading.column
        [(place,)] = self._draft.run(
            f"SELECT min(place) FROM {table.placed} WHERE trimmed(c{column.number}) = ?", text
        )
        origin = table.origins[0]
        return SourceError(f"{origin.source}, {origin.word} {place}, {column.name}: {problem}")

    def _shown_nearby(self, reading: Reading, shown: dict[int, set[str]]) -> str | None:
        """The convention that the column shows, or else its table, or else the whole source."""
        for scope in (
            [reading],
            [each for each in self._readings if each.table is reading.table],
            [each for each in self._readings if each.table.separator == reading.table.separator],
        ):
            if found := set().union(*(shown.get(each.column.number, ()) for each in scope)):
                return found.pop() if len(found) == 1 else None
        return None

    def settle_dates(self) -> None:
        dated = [each for each in self._readings if each.column.kind in ("date", "datetime")]
        shown: dict[int, set[str]] = defaultdict(set)
        doubts: dict[int, str] = {}
        for reading in (each for each in dated if "numeric date" in each.forms):
            [(days, months, dotted, doubt)] = self._draft.run(
                "SELECT bool_or(a > 12), bool_or(b > 12), bool_and(text[2:3] LIKE '%.%'), "
                "min(text) FILTER (a != b) FROM (SELECT text, "
                r"regexp_extract(text, '^\d+')::INT AS a, "
                r"regexp_extract(text, '\D(\d+)', 1)::INT AS b "
                f"FROM {reading.cells} AND form = 'numeric date')"
            )
            number = reading.column.number
            shown[number] |= {"day-first"} if days or (dotted and not months) else set()
            shown[number] |= {"month-first"} if months else set()
            if doubt:
                doubts[number] = doubt
        for reading in dated:
            number = reading.column.number
            own = self._model.attribute(reading.table.name, reading.column.name).dates
            order = own or self._model.dates or self._shown_nearby(reading, shown)
            if not own and len(shown[number]) > 1:
                self._give_up(reading, "it has both day-first and month-first dates")
            elif not order and number in doubts:
                settings = "`dates: day-first` or `dates: month-first`"
                self._undecided(reading, doubts[number], settings)
            else:
                self._read_dates(reading, "month-first" if order == "month-first" else "day-first")
        self._check_dates([each for each in dated if each.column.kind != "text" and each.forms])

    def _read_dates(self, reading: Reading, order: Order) -> None:
        reading.direct = reading.forms.keys() <= {"iso"}
        pivot = "'30'" if cues("birth").intersection(reading.column.words) else "'69'"
        ways = {"iso": "try_cast(text AS TIMESTAMP)", "zoned": "iso_moment(text)"}
        for form, days in (("numeric date", (_NUMERIC[order],)), ("spelled date", _SPELLED)):
            formats = [f"{day} {clock}" for day in days for clock in _CLOCKS]
            ways[form] = f"moment(text, {formats}, {pivot})"
        zones = f"SELECT DISTINCT minutes_east(text) FROM {reading.cells} AND form = 'zoned'"
        if "zoned" in reading.forms and len(self._draft.run(zones)) > 1:
            ways["zoned"] += " - to_minutes(minutes_east(text))"
            self._draft.notes.append(f"{reading.title} has several time zones, and is read in UTC.")
        cases = " ".join(f"WHEN '{form}' THEN {ways[form]}" for form in reading.forms)
        reading.value = f"CASE form {cases} END" if cases else "NULL"

    def _check_dates(self, readings: list[Reading]) -> None:
        by_number = {reading.column.number: reading for reading in readings}
        found = self._draft.gather(
            [
                f"SELECT {number}, min(text) FILTER (v IS NULL OR year(v) < 1), "
                "bool_or(v != v::DATE) "
                f"FROM (SELECT text, {reading.value} AS v FROM {reading.cells})"
                for number, reading in by_number.items()
            ]
        )
        for number, stray, timed in sorted(found):
            reading = by_number[number]
            if stray is not None:
                self._give_up(reading, f"{stray!r} is not a date")
            elif not self._wanted(reading):
                reading.column.kind = "datetime" if timed else "date"

    def settle_numbers(self) -> None:
        numeric = [each for each in self._readings if each.column.kind == "number"]
        shown = {
            each.column.number: {
                "comma" if form == "comma" else "point"
                for form in each.forms.keys() & {"decimal", "point", "comma"}
            }
            for each in numeric
        }
        for reading in numeric:
            if mark := self._mark(reading, shown):
                reading.direct = reading.forms.keys() <= {"whole", "decimal"}
                if not reading.direct:
                    reading.value = f"plain_number(text, {mark == 'comma'})"
        self._measure([each for each in numeric if each.column.kind == "number"])

    def _mark(self, reading: Reading, shown: dict[int, set[str]]) -> Mark | None:
        own, separator = shown[reading.column.number], reading.table.separator
        given = self._model.attribute(reading.table.name, reading.column.name).decimal
        doubt = reading.forms.get("point or comma")
        if len(own | ({given} if given else set())) > 1:
            self._give_up(reading, "its numbers do not all have the same decimal mark")
            return None
        if own == {"comma"} and not (separator or given or self._model.decimal == "comma"):
            self._give_up(reading, "it has commas. If they are decimal, say `decimal: comma`")
            return None
        if own or not doubt:
            return "comma" if own == {"comma"} else "point"
        if given or (separator and self._model.decimal):
            return given or self._model.decimal
        nearby = self._shown_nearby(reading, shown) if separator else "point"
        if not nearby and separator != ",":
            self._undecided(reading, doubt.example, "`decimal: point` or `decimal: comma`")
        return "comma" if nearby == "comma" else "point"

    def _measure(self, readings: list[Reading]) -> None:
        """Finds the DECIMAL that holds each column exactly, and the unit that its signs show."""
        selects = []
        for reading in readings:
            reading.column.width = reading.forms["whole"].longest if "whole" in reading.forms else 1
            if reading.forms.keys() - {"whole"}:
                signs = "NULL" if reading.direct else "sign_of(text)"
                selects.append(
                    f"SELECT {reading.column.number}, {reading.value}, {signs} FROM {reading.cells}"
                )
        if not selects:
            return
        self._draft.run("CREATE OR REPLACE TABLE figures (col INTEGER, plain TEXT, sign TEXT)")
        self._draft.gather(selects, into="figures")
        by_number = {reading.column.number: reading for reading in readings}
        for number, whole, scale, signs, bare in self._draft.run(
            "SELECT col, greatest(max(whole_digits(plain)), 1), "
            "greatest(max(fraction_digits(plain)), 0), list(DISTINCT sign) FILTER (sign NOTNULL), "
            "bool_or(sign IS NULL AND regexp_matches(plain, '[1-9]')) "
            "FROM figures GROUP BY col ORDER BY col"
        ):
            reading = by_number[number]
            column, units = reading.column, {unit_of(sign) for sign in signs or ()}
            column.width, column.scale = whole + scale, scale
            spaced = "figure" in reading.forms and reading.forms["figure"].longest != whole
            if is_code(column) and (scale or spaced) and not self._wanted(reading):
                self._as_text(reading)
            elif column.width > MAX_DIGITS:
                self._give_up(reading, f"its numbers need over {MAX_DIGITS} digits to be exact")
            elif "%" in units and (bare or len(units) > 1):
                self._give_up(reading, "only some of its numbers are percentages")
            elif len(units) > 1:
                reading.signs = True
            elif units:
                column.unit = units.pop()
        self._draft.run("DROP TABLE figures")


def unit_of(sign: str) -> str:
    return _CURRENCIES.get(sign, sign)


def unit_sql(text: str) -> str:
    """`unit_of` in SQL, for the sign in a cell's text."""
    cases = " ".join(f"WHEN '{sign}' THEN '{unit}'" for sign, unit in _CURRENCIES.items())
    return f"CASE sign_of({text}) {cases} ELSE sign_of({text}) END"
