"""Decides what each column holds. One text that does not fit keeps the whole column as text."""

from askgraph.graph.inference.dates import DATES, holds_day_numbers, settle_dates
from askgraph.graph.inference.numbers import NUMBERS, settle_numbers
from askgraph.graph.inference.profiles import Profile, Survey
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.spellings import is_spelt_apart, read_accounting_zeros
from askgraph.graph.inference.structure.marks import settle_marks

_TRUE = "('true', 't', 'yes', 'y', '1', '1.0')"
_FALSE = "('false', 'f', 'no', 'n', '0', '0.0')"
_CODES = frozenset({"whole", "decimal", "figure"})
_MOSTLY = 0.6  # of its rows, for a column of text to have been meant as numbers or dates


def decide_kinds(survey: Survey) -> None:
    settle_marks(survey)
    read_accounting_zeros(survey)
    for profile in survey.profiles:
        if profile.wanted:
            _impose(profile, survey)
        else:
            _infer(profile, survey)
    for profile in survey.of_kind("boolean"):
        profile.value = f"lower(text) IN {_TRUE}"
    settle_dates(survey)
    settle_numbers(survey)
    for profile in survey.profiles:
        column, forms = profile.column, profile.forms.values()
        column.filled = sum(form.rows for form in forms)
        column.distinct = sum(form.texts for form in forms)
        column.longest = max((form.longest for form in forms), default=0)


def _impose(profile: Profile, survey: Survey) -> None:
    kind = profile.column.kind = profile.wanted or "text"
    stray = None
    if kind == "text":
        profile.as_text()
    elif kind == "boolean":
        stray = _not_boolean(profile, survey)
    elif kind == "number" or not holds_day_numbers(profile, survey):
        allowed = NUMBERS | {"padded"} if kind == "number" else DATES
        stray = next(
            (it.example for form, it in profile.forms.items() if form not in allowed), None
        )
    if stray is not None:
        survey.give_up(profile, f"{stray[:60]!r} is not a {kind}")


def _infer(profile: Profile, survey: Survey) -> None:
    column, forms = profile.column, profile.forms.keys()
    flags = column.declared == "boolean" and forms <= {"whole", "truth"}
    dated = profile.table.separator and {"date", "dob"} & set(column.words[:1] + column.words[-1:])
    if not forms:
        column.kind = column.declared or "text"
    elif forms == {"truth"} or (flags and _not_boolean(profile, survey) is None):
        column.kind = "boolean"
    elif forms <= DATES or (dated and not is_code(column) and holds_day_numbers(profile, survey)):
        column.kind = "date"
    elif forms <= (_CODES if is_code(column) else NUMBERS):
        column.kind = "text" if is_spelt_apart(profile, survey) else "number"
    elif why := _stray(profile):
        survey.give_up(profile, why)
    if column.kind == "text":
        profile.as_text()


def _not_boolean(profile: Profile, survey: Survey) -> str | None:
    [(stray,)] = survey.draft.run(
        f"SELECT min(text) FROM {profile.cells} "
        f"AND lower(text) NOT IN {_TRUE} AND lower(text) NOT IN {_FALSE}"
    )
    return None if stray is None else str(stray)


def _stray(profile: Profile) -> str | None:
    """What keeps a column that is mostly numbers or dates from being read as such."""
    forms = profile.forms
    if is_code(profile.column) or "padded" in forms:
        return None
    for kind, fitting in (("number", NUMBERS), ("date", DATES)):
        strays = [form for name, form in forms.items() if name not in fitting]
        if sum(form.rows for form in strays) <= (1 - _MOSTLY) * sum(f.rows for f in forms.values()):
            return (
                f"{strays[0].example[:60]!r} is not a {kind}. "
                "If it means a blank, list it under `blanks:` in the model"
            )
    return None
