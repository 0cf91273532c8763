"""Cells that would be misread by their form alone: marks for a missing value, and versions.

These are settled from the texts of each column, before its kind is.
"""

import re
from decimal import Decimal

from askgraph.english.lists import cues
from askgraph.graph.inference.dates import DATES
from askgraph.graph.inference.numbers import NUMBERS
from askgraph.graph.inference.profiles import Profile, Survey
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.model.inferred import InferredModel

VERSION = re.compile(r"[vV]?\d{1,9}(\.\d{1,9})*")
_NINES = r"-99+(\.9+|\.0+)?|999+(\.9+|\.0+)?"
_APART = 4  # a mark is this many times as far from 0 as any true value
_MAX_MARKS = 8
_RARE = 0.05  # of a column of dates: so few other cells are slips, whatever they say
_MOSTLY = 0.5


def settle_marks(survey: Survey) -> None:
    model = survey.model
    if isinstance(model, InferredModel):
        open_ = [each for each in survey.profiles if not (each.wanted or each.column.secret)]
        open_ = [each for each in open_ if not is_code(each.column)]
        for profile in open_:
            _find_version(profile, survey, model)
        _find_nines(open_, survey, model)
        _find_words([each for each in open_ if each.table.separator], survey, model)
    for profile in survey.profiles:
        if marks := model.attribute(profile.table.name, profile.column.name).blanks:
            survey.blank(profile, marks)


def _find_version(profile: Profile, survey: Survey, model: InferredModel) -> None:
    """As numbers, 1.10 would be 1.1, and less than 1.9."""
    if not words("version").intersection(profile.column.words[-1:]):
        return
    texts = [text for (text,) in survey.draft.run(f"SELECT text FROM {profile.cells} LIMIT 5000")]
    minors = {len(text.partition(".")[2]) for text in texts if "." in text}
    if len(minors) > 1 and all(map(VERSION.fullmatch, texts)):
        model.state(profile.table, profile.column, "kind", "text", "it holds versions")
        profile.given = model.attribute(profile.table.name, profile.column.name)


def _find_nines(profiles: list[Profile], survey: Survey, model: InferredModel) -> None:
    """-999 among small numbers. An amount of money may well be 999."""
    plain = [x for x in profiles if x.forms and x.forms.keys() <= {"whole", "decimal", "point"}]
    numbers = {x.column.number: x for x in plain if not said(x.column) & cues("money")}
    found = survey.draft.run(
        "SELECT col, list(text ORDER BY text) FILTER (mark), sum(n) FILTER (mark), "
        "min(v) FILTER (NOT mark), max(v) FILTER (NOT mark), count(*) FILTER (NOT mark) "
        f"FROM (SELECT *, regexp_full_match(text, '{_NINES}') AS mark, "
        "try_cast(text AS DOUBLE) AS v FROM cells WHERE list_contains(?, col)) "
        "WHERE v NOTNULL GROUP BY col HAVING bool_or(mark) AND NOT bool_and(mark) ORDER BY col",
        list(numbers),
    )
    for number, texts, rows, lowest, highest, others in found:
        profile = numbers[number]
        # Counts have long tails, so a high mark must recur and stand further off.
        marks = [
            text
            for text in texts
            if (Decimal(text) < _APART * min(lowest, 0) and (lowest >= 0 or Decimal(text) < -100))
            or (Decimal(text) > 2 * _APART * highest > 0 and rows > 1)
        ]
        if marks and others > 1:
            why = f"its other values run from {lowest:g} to {highest:g}"
            _state(profile, model, marks, why)


def _find_words(profiles: list[Profile], survey: Survey, model: InferredModel) -> None:
    """ "Still in office" among dates, "unknown" among numbers."""
    for profile in profiles:
        stray, forms = profile.forms.get("text"), profile.forms.keys() - {"text"}
        if not stray or not forms or stray.texts > _MAX_MARKS:
            continue
        if not (forms <= DATES or forms <= NUMBERS):
            continue
        query = f"SELECT text, sum(n) FROM {profile.cells} AND form = 'text' GROUP BY 1 ORDER BY 1"
        texts, dated = dict(survey.draft.run(query)), forms <= DATES
        rows = sum(form.rows for form in profile.forms.values())
        slips = sum(n for text, n in texts.items() if not _says_nothing(text.lower(), dated))
        if stray.rows <= _MOSTLY * rows and slips <= _RARE * rows * dated:
            kind = "dates" if dated else "numbers"
            stated = _state(profile, model, [*texts], f"its other cells are {kind}")
            if stated and any(text.lower() not in words("no number") for text in texts):
                survey.keep_apart(profile, [*texts], f"{profile.column.name} remark")


def _says_nothing(text: str, dated: bool) -> bool:
    openings = tuple(f"{each} " for each in (words("no date opening") if dated else ["still"]))
    return text in words("no number", *["no date"] * dated) or text.startswith(openings)


def _state(profile: Profile, model: InferredModel, marks: list[str], why: str) -> bool:
    note = f"In {profile.column.name}, {' or '.join(map(repr, marks))} is read as a blank."
    return model.state(profile.table, profile.column, "blanks", marks, why, note)
