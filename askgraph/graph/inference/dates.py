"""Works out how each column of dates is written, and whether it has times."""

from askgraph.english.lists import cues
from askgraph.graph.inference.profiles import Profile, Survey

DATES = frozenset({"iso", "zoned", "numeric date", "spelled date"})

_UTC = "iso_moment(text) - to_minutes(minutes_east(text))"
_RUN = 10  # years between two of one run
_LOWEST_PIVOT = 30
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p")
_SPELLED = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_DAY_NUMBER = (
    "CASE WHEN length(text) = 8 THEN try_strptime(text, '%Y%m%d') "
    "ELSE TIMESTAMP '1899-12-30' + to_days(try_cast(text AS INTEGER)) END"
)


def holds_day_numbers(profile: Profile, survey: Survey) -> bool:
    """20240131, or a spreadsheet's count of days, which reaches 25569 in 1970."""
    if profile.forms.keys() != {"whole"}:
        return False
    [(lowest, highest, packed)] = survey.draft.run(
        "SELECT min(text::BIGINT), max(text::BIGINT), bool_and(length(text) = 8 "
        f"AND try_strptime(text, '%Y%m%d') NOTNULL) FROM {profile.cells}"
    )
    if not packed and lowest > 3000 and 25569 <= highest < 73051:
        survey.note(profile, "is read as a spreadsheet's day numbers, where 45292 is 2024-01-01")
        return True
    return bool(packed)


def settle_dates(survey: Survey) -> None:
    dated = survey.of_kind("date", "datetime")
    found = {each: _orders(each, survey) for each in dated if "numeric date" in each.forms}
    shown = {profile: orders for profile, (orders, _) in found.items()}
    for profile in dated:
        orders, doubt = found.get(profile, (set(), None))
        order: str | None = profile.given.dates or min(orders, default=survey.model.dates)
        if not order and doubt and (order := survey.shown_nearby(profile, shown)):
            survey.note(profile, f"is read {order}, as other columns are")
        if len(orders) > 1:
            survey.give_up(profile, "it has both day-first and month-first dates")
        elif doubt and not order:
            survey.undecided(profile, doubt, "`dates: day-first` or `dates: month-first`")
        else:
            _choose_formats(profile, "%m %d %Y" if order == "month-first" else "%d %m %Y", survey)
    _check([each for each in survey.of_kind("date", "datetime") if each.forms], survey)
    _keep_offsets([each for each in survey.of_kind("datetime") if "zoned" in each.forms], survey)


def _orders(profile: Profile, survey: Survey) -> tuple[set[str], str | None]:
    """The orders that the column shows, and a date that depends on one. Dots mean day-first."""
    [(days, months, dotted, doubt)] = survey.draft.run(
        "SELECT bool_or(a > 12), bool_or(b > 12), bool_and(text[2:3] LIKE '%.%'), "
        "min(text) FILTER (a != b) FROM (SELECT text, "
        r"regexp_extract(text, '^\d+')::INT AS a, regexp_extract(text, '\D(\d+)', 1)::INT AS b "
        f"FROM {profile.cells} AND form = 'numeric date')"
    )
    seen = {"day-first": days or (dotted and not months), "month-first": months}
    return {order for order in seen if seen[order]}, doubt


def _pivot(profile: Profile, survey: Survey) -> int:
    """The first two-digit year of the 1900s. Years that run on across the usual one stay a run."""
    pivot = 30 if cues("birth").intersection(profile.column.words) else 69
    if profile.forms.keys().isdisjoint({"numeric date", "spelled date"}):
        return pivot
    found = survey.draft.run(
        f"SELECT DISTINCT try_cast(date_words(text)[-2:] AS INTEGER) FROM {profile.cells} "
        r"AND NOT regexp_matches(text, '\d{4}')"
    )
    years = {year for (year,) in found if year is not None}
    first = min((year for year in years if year >= pivot), default=None)
    while first and (earlier := [year for year in years if first - _RUN <= year < first]):
        first = min(earlier)
    return first if first and _LOWEST_PIVOT <= first < pivot else pivot


def _choose_formats(profile: Profile, numeric: str, survey: Survey) -> None:
    profile.direct = profile.forms.keys() <= {"iso"}
    pivot = _pivot(profile, survey)
    ways = {"iso": "try_cast(text AS TIMESTAMP)", "zoned": "iso_moment(text)", "whole": _DAY_NUMBER}
    for form, days in (("numeric date", (numeric,)), ("spelled date", _SPELLED)):
        formats = [f"{day} {clock}" for day in days for clock in _CLOCKS]
        ways[form] = f"moment(text, {formats}, '{pivot}')"
    short = f"SELECT 1 FROM {profile.cells} AND NOT regexp_matches(text, '\\d{{4}}') LIMIT 1"
    if not profile.direct and survey.draft.run(short):
        survey.note(profile, f"has two-digit years, read as 19{pivot} to 20{pivot - 1}")
    if "zoned" in profile.forms and survey.model.time_zone:
        ways["zoned"] = _in_zone(survey)
    cases = " ".join(f"WHEN '{form}' THEN {ways[form]}" for form in profile.forms)
    profile.value = f"CASE form {cases} END"


def _in_zone(survey: Survey) -> str:
    """SQL for what the clocks of the model's time zone read at the moment."""
    zone = survey.model.time_zone or ""
    known = [name for (name,) in survey.draft.run("SELECT name FROM pg_timezone_names()")]
    if zone not in known:
        raise survey.model.unknown(("time_zone",), "time zone", zone, known)
    return f"timezone('{zone}', timezone('UTC', {_UTC}))"


def _keep_offsets(zoned: list[Profile], survey: Survey) -> None:
    """The time from one timestamp of a row to another needs their offsets, if those differ."""
    for table in dict.fromkeys(each.table for each in zoned):
        own = [each for each in zoned if each.table is table]
        offsets = {x: f"date_diff('minute', {_UTC}, {x.value})" for x in own}
        found = [
            set(survey.draft.run(f"SELECT DISTINCT {offset} FROM {x.cells} AND form = 'zoned'"))
            for x, offset in offsets.items()
        ]
        for profile, seen in zip(own, found, strict=True):
            if len(seen) > 1 and not survey.model.time_zone:
                survey.note(profile, "has several offsets from UTC, and each time is as written")
            if len(own) > 1 and len(set.union(*found)) > 1:
                profile.offset = f"CASE WHEN form = 'zoned' THEN {offsets[profile]} END"


def _check(profiles: list[Profile], survey: Survey) -> None:
    found = survey.draft.gather(
        [
            f"SELECT {profile.column.number}, min(text) FILTER (v IS NULL OR year(v) < 1), "
            f"bool_or(v != v::DATE) FROM (SELECT text, {profile.value} AS v FROM {profile.cells})"
            for profile in profiles
        ]
    )
    for number, stray, timed in sorted(found):
        profile = survey.by_number[number]
        if stray is not None:
            survey.give_up(profile, f"{stray!r} is not a date")
        elif not profile.wanted:
            profile.column.kind = "datetime" if timed else "date"
