"""Works out each column of numbers: its decimal mark, its exact DECIMAL, and its currency."""

from askgraph.graph.building.draft import Mark
from askgraph.graph.inference.profiles import Profile, Survey
from askgraph.graph.inference.roles import is_code

NUMBERS = frozenset({"whole", "decimal", "figure", "point", "comma", "point or comma"})
MAX_DIGITS = 38
_FLOAT_DIGITS = 17


def settle_numbers(survey: Survey) -> None:
    shown = {
        profile: {
            "comma" if form == "comma" else "point"
            for form in profile.forms.keys() & {"decimal", "point", "comma"}
        }
        for profile in survey.of_kind("number")
    }
    for profile in shown:
        if mark := _mark(profile, shown, survey):
            profile.direct = profile.forms.keys() <= {"whole", "decimal"}
            if not profile.direct:
                profile.value = f"plain_number(text, {mark == 'comma'})"
            whole = profile.forms.get("whole")
            profile.column.width = whole.longest if whole else 1
    _measure([each for each in survey.of_kind("number") if each.forms.keys() - {"whole"}], survey)


def _mark(profile: Profile, shown: dict[Profile, set[str]], survey: Survey) -> Mark | None:
    own, separator = shown[profile], profile.table.separator
    given = profile.column.decimal or profile.given.decimal
    general = None if profile.column.fixed else survey.model.decimal
    doubt = profile.forms.get("point or comma")
    if len(own | ({given} if given else set())) > 1:
        survey.give_up(profile, "its numbers do not all have the same decimal mark")
        return None
    if own == {"comma"} and not (separator or given or general == "comma"):
        survey.give_up(profile, "it has commas. If they are decimal, say `decimal: comma`")
        return None
    if own or not doubt:
        return "comma" if own == {"comma"} else "point"
    # A database's own numbers come with a point, whatever the model says of text files.
    if given or (separator and general):
        return given or general
    typed = {each: marks for each, marks in shown.items() if _shows_habit(each)}
    nearby = survey.shown_nearby(profile, typed) if separator else "point"
    if not nearby and separator != ",":
        survey.undecided(profile, doubt.example, "`decimal: point` or `decimal: comma`")
        return None
    return "comma" if nearby == "comma" else "point"


def _shows_habit(profile: Profile) -> bool:
    """A workbook stores numbers with a point in every country, but never with a comma."""
    grouped = profile.forms.get("point")
    return not profile.column.decimal or bool(grouped and "," in grouped.example)


def _measure(profiles: list[Profile], survey: Survey) -> None:
    if not profiles:
        return
    draft = survey.draft
    draft.run("CREATE TABLE figures (col INTEGER, plain TEXT, unit TEXT)")
    draft.gather(
        [
            f"SELECT {each.column.number}, {each.value}, "
            f"{'NULL' if each.direct else 'unit_of(text)'} FROM {each.cells}"
            for each in profiles
        ],
        into="figures",
    )
    for number, whole, scale, units, bare in draft.run(
        "SELECT col, greatest(max(whole_digits(plain)), 1), "
        "greatest(max(fraction_digits(plain)), 0), "
        "coalesce(list(DISTINCT unit) FILTER (unit NOTNULL), []), "
        "bool_or(unit IS NULL AND regexp_matches(plain, '[1-9]')) "
        "FROM figures GROUP BY col ORDER BY col"
    ):
        profile = survey.by_number[number]
        column = profile.column
        if column.declared == "number" and whole <= _FLOAT_DIGITS and whole + scale > MAX_DIGITS:
            scale = MAX_DIGITS - whole
            survey.note(profile, f"is rounded to {scale} decimal places")
        column.width, column.scale = whole + scale, scale
        spaced = "figure" in profile.forms and profile.forms["figure"].longest != whole
        if is_code(column) and (scale or spaced or whole > MAX_DIGITS) and not profile.wanted:
            profile.as_text()
        elif column.width > MAX_DIGITS:
            survey.give_up(profile, f"its numbers need over {MAX_DIGITS} digits to be exact")
        elif "%" in units and (bare or len(units) > 1):
            survey.give_up(profile, "only some of its numbers are percentages")
        elif len(units) > 1:
            profile.signs = not column.unit_from
        elif units and not column.unit_from:
            column.unit = units[0]
    draft.run("DROP TABLE figures")
