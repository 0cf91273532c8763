"""Columns where the spelling of numbers says something: accountants' dashes, and versions."""

from askgraph.english.lists import cues
from askgraph.graph.inference.numbers import NUMBERS
from askgraph.graph.inference.profiles import Form, Profile, Survey

_SIGNED = r"regexp_full_match(text, currency() || '\pZ*\p{Pd}|\p{Pd}\pZ*' || currency())"
_PADDED = r"regexp_full_match(text, '\p{Pd}') AND raw[-1] = ' '"


def read_accounting_zeros(survey: Survey) -> None:
    """The accounting format writes 0 as a dash, and ends every other number with one space."""
    for profile in survey.profiles:
        forms = profile.forms.keys()
        dashed = "missing" in profile.blanks or "text" in forms
        if not dashed or not forms & NUMBERS or forms - NUMBERS - {"text"}:
            continue
        own = f"col = {profile.column.number} AND form != 'blank'"
        listed = ", ".join(f"'{form}'" for form in sorted(NUMBERS))
        [(spaced, worded)] = survey.draft.run(
            rf"SELECT bool_and(regexp_matches(raw, '\S $|\)$')) FILTER (form IN ({listed})), "
            f"bool_or(form = 'text' AND NOT {_SIGNED}) FROM cells WHERE {own}"
        )
        zero = f"{own} AND ({_SIGNED} OR ({_PADDED} AND {spaced}))"
        [(rows,)] = survey.draft.run(f"SELECT sum(n) FROM cells WHERE {zero}")
        if rows and not worded:
            survey.draft.run(f"UPDATE cells SET text = '0', form = 'whole' WHERE {zero}")
            whole = profile.forms.get("whole", Form(0, 0, "0", 1, True))
            profile.forms["whole"] = Form(
                whole.rows + rows, whole.texts + 1, "0", whole.longest, True
            )
            profile.forms.pop("text", None)
            survey.note(profile, "is in the accounting format, where a dash is 0")


def is_spelt_apart(profile: Profile, survey: Survey) -> bool:
    """Whether the source declares it to be text, and 1.10 in it is not 1.1."""
    column = profile.column
    if column.declared != "text" or "decimal" not in profile.forms:
        return False
    if (cues("money") | cues("quantity")).intersection(column.words):
        return False
    return bool(cues("outline").intersection(column.words[-1:])) or bool(
        survey.draft.run(
            f"SELECT 1 FROM {profile.cells} AND form = 'decimal' "
            "GROUP BY rtrim(text, '0') HAVING count(DISTINCT text) > 1 LIMIT 1"
        )
    )
