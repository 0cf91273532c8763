"""Texts with a fact inside: the number of "109 m" or "7th", the outcome of "W 3-1", a day's month.

The text stays as it is, and the fact gets a column beside it. `kind: text` in the model stops that.
"""

import re
from calendar import month_name
from collections.abc import Iterator

from askgraph.english.dates import seconds_in
from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns, table
from askgraph.english.spelling import figure_of
from askgraph.graph.building.draft import Column, Draft
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.deriving import Cell, add_column, fresh
from askgraph.graph.inference.structure.periods import month_number
from askgraph.graph.inference.structure.sheet import Sheet, literal
from askgraph.graph.model.inferred import InferredModel

_MAX_TEXTS = 2_000  # different ones in a column
_MOSTLY = 0.6
_FEW = 3  # where more cells than this all end in one word, it is their unit
_FOOTNOTE = r"(?: ?(?:[*†‡^]+|\[\w{1,6}\]))*"
_FIGURE = re.compile(
    r"(?P<tied>#|t-?|=)?"
    r"(?P<number>[-+\u2212\u2013]?(?:\d{1,3}(?:,\d{3}){1,4}|[1-9]\d{0,14}|0)(?:\.\d{1,8})?)"
    rf"(?:(?P<nth>(?:st|nd|rd|th)(?:, [a-z ]+)?|[=.])| ?(?P<unit>[a-z/°][a-z/ ]*[23]?))?{_FOOTNOTE}"
    rf"(?P<aside> \(.*\)|(?(unit) \d[\d,.]* ?[a-z]+|(?!)))?{_FOOTNOTE}"
)
_DAY = re.compile(
    r"(?:[a-z]{3,9},? )??(?:\d\d? )?(?P<month>[a-z]{3,9})\.?(?: \d\d?)?(?:,? (?P<year>\d{4}))?"
    + _FOOTNOTE
)
_OUTCOME = re.compile(r"(?P<word>[a-z]+)(?:,? \(?\d+ ?[-\u2013] ?\d+.*)?")
_STATURE = re.compile(
    r"(?P<feet>[4-7])(?:' ?|\u2032 ?| ft |[-\u2013])"
    r"(?P<inches>1[01]|\d)(?:\"|\u2033| in)?(?: \(.*\))?"
)
_GROUND = re.compile(r"(at |@)|vs?\.? ")
_SCORE = re.compile(r"(?:[a-z]+,? )?\(?(\d{1,3}) ?[-\u2013] ?(\d{1,3})\b")
_PLAIN = str.maketrans("\u2212\u2013", "--", ",+")
_OUTCOMES = ("Won", "Lost", "Drawn")

Facts = dict[str, str]  # by the text that holds each


@step("structure")
def read_cells(draft: Draft, model: InferredModel) -> None:
    for each in list(draft.tables):
        sheet = Sheet(draft, model, each)
        if not sheet.is_file or each.sources or model.of(each.name).prominence == "none":
            continue
        for column in sheet.own("text"):
            plain = is_code(column) or column.made_from or not sheet.is_open("kind", column)
            if (
                not plain
                and said(column) & listed("cells", "opponent")
                and column.distinct <= _MAX_TEXTS
            ):
                _add_ground(sheet, column)
            if not plain and 1 < column.distinct <= _MAX_TEXTS and _may_hold_a_fact(sheet, column):
                texts = {x: " ".join(x.lower().split()) for x in sheet.values(column)}
                _add_figure(sheet, column, texts)
                _add_seconds(sheet, column, texts)
                _add_stature(sheet, column, texts)
                _add_outcome(sheet, column, texts)
                _add_calendar(sheet, column, texts)


def _add_ground(sheet: Sheet, column: Column) -> None:
    """An opponent that is written "at Ely" was played away, and any other at home."""
    marks = {x: _GROUND.match(x.lower()) for x in sheet.values(column)}
    kinds = {("away" if x[1] else "versus") if x else "bare" for x in marks.values()}
    taken = any(said(x) & listed("cells", "ground") for x in sheet.table.columns)
    # With "at", "vs" and neither, one of the three is neutral ground.
    if "away" in kinds and len(kinds) == 2 and not taken:
        home, away = table("cells")["grounds"]
        facts = {text: away if mark and mark[1] else home for text, mark in marks.items()}
        _add(
            sheet,
            fresh(sheet.draft, "ground", "text"),
            column,
            facts,
            f"it is marked on each {column.name}",
        )


def _may_hold_a_fact(sheet: Sheet, column: Column) -> bool:
    digits = any(x.isdigit() for text in sheet.sample(column)[:20] for x in text)
    return digits or bool(said(column) & listed("cells", "result"))


def _add(sheet: Sheet, made: Column, column: Column, facts: Facts, why: str) -> Column:
    arms = " ".join(f"WHEN {literal(text)} THEN {literal(fact)}" for text, fact in facts.items())
    sql = f"CASE {column.value} {arms} END"
    add_column(sheet, made, Cell(sql, f"lower({sql})")).made_from = column
    sheet.state(made, "prominence", "full", why, f"The {made.name} is read from {column.name}.")
    return made


def _add_figure(sheet: Sheet, column: Column, texts: dict[str, str]) -> None:
    found = {x: match for x, text in texts.items() if (match := _FIGURE.fullmatch(text))}
    if len(found) < max(2, _MOSTLY * len(texts)):
        return
    ranks = all((x["nth"] or "")[:2].isalpha() for x in found.values())
    placed = bool(said(column) & listed("cells", "place", *["ordinal place"] * ranks))
    units = {_unit(x["unit"]) for x in found.values() if x["unit"]}
    ordinal = any(x["nth"] or x["tied"] for x in found.values())
    marked = any(x["aside"] or "," in x["number"] for x in found.values())
    throughout = len(found) > _FEW and all(len(x["unit"] or "") > 1 for x in found.values())
    strays = [x for x, text in texts.items() if x not in found and not _says_none(text, placed)]
    if (
        len(units) + ordinal > 1
        or (ordinal and not placed)
        or not (units or placed or column.doubt or marked)
        or not (throughout or all(_is_unit(each, column) for each in units))
        or not _are_remarks(sheet, column, strays)
    ):
        return
    facts = {text: match["number"].translate(_PLAIN) for text, match in found.items()}
    made = fresh(sheet.draft, figure_of(column.name), "number", 24)
    made.scale = max(len(each.partition(".")[2]) for each in facts.values())
    _add(sheet, made, column, facts, f"it is the number in each {column.name}")
    column.doubt = None  # what would put the text in order now reads the figure
    if units and units.isdisjoint(said(column) - nouns("unit")):
        made.unit = units.pop()
    if placed and not units:
        sheet.state(made, "figure", "rank", f"{column.name} holds places")


def _unit(text: str) -> str:
    """One name for a unit, however a cell spells it."""
    word = singular(text.rstrip(" /"))
    return word if word not in table("units")["ft"] else "ft"


def _is_unit(unit: str, column: Column) -> bool:
    return unit in nouns("unit") | listed("cells", "unit") | said(column)


def _are_remarks(sheet: Sheet, column: Column, texts: list[str]) -> bool:
    """Whether each text runs across several columns of its row, as "Postponed" may."""
    others = [x.value for x in sheet.columns("text") if x is not column and not x.made_from]
    if not (texts and others):
        return not texts
    own = f"{column.value} IN ({', '.join(map(literal, texts))})"
    across = f"list_contains([{', '.join(others)}], {column.value})"
    return not sheet.select("1", f"WHERE {own} AND NOT {across} LIMIT 1")


def _says_none(text: str, placed: bool) -> bool:
    if any(map(str.isdigit, text)):
        return False
    bare = text.strip("():")
    wordless = not any(map(str.isalpha, bare))
    return placed or wordless or bare in words("no number") | listed("cells", "label")


def _add_seconds(sheet: Sheet, column: Column, texts: dict[str, str]) -> None:
    """ "3:05" is minutes and seconds where it is a length, or has a fraction."""
    found = {x: each for x, text in texts.items() if (each := seconds_in(text)) is not None}
    exact = all("." in text for text in found)
    tracks = any(said(x) & listed("cells", "of a track") for x in sheet.table.columns)
    raced = any(said(x) & listed("cells", "place", "of a race") for x in sheet.table.columns)
    timed = said(column) & listed("cells", "length", *["time"] * (exact or tracks or raced))
    strays = [
        x for x, text in texts.items() if x not in found and not _says_none(text, exact or raced)
    ]
    if timed and len(found) > 1 and not strays and any(":" in text for text in found):
        made = fresh(sheet.draft, figure_of(column.name), "number", 12)
        made.scale, made.unit = 3 * exact, "seconds"
        facts = {text: str(seconds) for text, seconds in found.items()}
        _add(sheet, made, column, facts, f"it is each {column.name} in seconds")
        column.doubt = None


def _add_stature(sheet: Sheet, column: Column, texts: dict[str, str]) -> None:
    """A person's height in feet and inches."""
    found = {x: match for x, text in texts.items() if (match := _STATURE.fullmatch(text))}
    strays = [x for x, text in texts.items() if x not in found and not _says_none(text, False)]
    taken = any(x.name == figure_of(column.name) for x in sheet.table.columns)
    if said(column) & listed("cells", "stature") and len(found) > 1 and not (strays or taken):
        made = fresh(sheet.draft, figure_of(column.name), "number", 4)
        made.unit = "inches"
        facts = {text: str(12 * int(x["feet"]) + int(x["inches"])) for text, x in found.items()}
        _add(sheet, made, column, facts, f"it is each {column.name} in inches")
        column.doubt = None


def _add_outcome(sheet: Sheet, column: Column, texts: dict[str, str]) -> None:
    taken = any(x.words == ("outcome",) for x in sheet.table.columns if x is not column)
    if taken or not said(column) & listed("cells", "result"):
        return
    meant = {word: outcome for outcome in _OUTCOMES for word in table("cells")[outcome]}
    opening = {x: match["word"] for x, text in texts.items() if (match := _OUTCOME.fullmatch(text))}
    facts = {text: meant[word] for text, word in opening.items() if word in meant}
    plain = all(texts[text] == fact.lower() for text, fact in facts.items())
    scored = any(map(str.isdigit, "".join(texts.keys() - facts.keys())))
    if len(facts) >= _MOSTLY * len(texts) and not (plain or scored):
        name = "game outcome" if column.words == ("outcome",) else "outcome"
        why = f"it is what each {column.name} opens with"
        _add(sheet, fresh(sheet.draft, name, "text"), column, facts, why)
        _add_scores(sheet, column, texts, facts)


def _add_scores(sheet: Sheet, column: Column, texts: dict[str, str], outcomes: Facts) -> None:
    """Whichever comes first in "L 24-17", the side that lost has the lower score."""
    found = {x: match for x in outcomes if (match := _SCORE.match(texts[x]))}
    tallied = any(said(x) & nouns("scored") for x in sheet.table.columns)
    if tallied or len(found) < len(outcomes):
        return
    scores = {x: sorted(found[x].groups(), key=int, reverse=outcomes[x] == "Won") for x in found}
    for side, name in enumerate(table("cells")["scores"]):
        facts = {text: both[side] for text, both in scores.items()}
        _add(
            sheet,
            fresh(sheet.draft, name, "number", 4),
            column,
            facts,
            f"it is in each {column.name}",
        )


def _add_calendar(sheet: Sheet, column: Column, texts: dict[str, str]) -> None:
    """ "July 16" and "March 2014" are no dates, but have a month, and one has a year."""
    days = dict(_days(texts))
    undated = (text for x, text in texts.items() if x not in days)
    if len(days) < _MOSTLY * len(texts) or any(map(str.isdigit, "".join(undated))):
        return
    if sheet.columns("date", "datetime") or not {*column.words} <= nouns("happening") | {"month"}:
        return
    why, taken = f"it is a part of each {column.name}", {x.words for x in sheet.table.columns}
    if ("month",) not in taken:
        months = {text: month_name[month] for text, (month, _) in days.items()}
        _add(sheet, fresh(sheet.draft, "month", "text"), column, months, why)
    if ("year",) not in taken and all(year for _, year in days.values()):
        years = {text: year for text, (_, year) in days.items()}
        _add(sheet, fresh(sheet.draft, "year", "number", 4), column, years, why)


def _days(texts: dict[str, str]) -> Iterator[tuple[str, tuple[int, str]]]:
    for text, plain in texts.items():
        if (match := _DAY.fullmatch(plain)) and (month := month_number(match["month"])):
            yield text, (month, match["year"] or "")
