"""Finds the texts that differ only in case or accents, and that the data yet keeps apart.

The table `apart` lists them for the whole source, so that a key is the same at every reference.
"""

from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.profiles import Profile
from askgraph.graph.inference.roles import is_code, parts_of, type_words

_MIXED = " AND ".join(f"regexp_matches(text, '[{each}]')" for each in ("a-z", "A-Z", "0-9"))
_VIETNAMESE = r"regexp_matches(text, '[ơưƠƯ\x{1EA0}-\x{1EF9}]')"
_MARKINGS = (
    "count(DISTINCT lower(text)) FILTER (lower(text) != folded AND strlen(text) > length(text))"
)


def find_apart(profiles: list[Profile], draft: Draft) -> None:
    """`rivals` has the texts of `folded` that share their folded form with another in a column.

    A text in `apart` is shown as `shown`, which it may share with its other cases.
    """
    draft.run("CREATE TABLE IF NOT EXISTS apart (text TEXT PRIMARY KEY, shown TEXT)")
    clashing = {number for (number,) in draft.run("SELECT DISTINCT col FROM rivals")}
    for profile in profiles if draft.keeps_apart else ():
        if profile.column.number not in clashing:
            continue
        own = f"col = {profile.column.number}"
        [(once, toned)] = draft.run(
            f"SELECT max(n) = 1, bool_or({_VIETNAMESE}) FROM folded WHERE {own}"
        )
        if once and _is_own_key(profile):
            test, shown = "count(DISTINCT replace(text, ' ', '')) > 1", "text"
        elif is_code(profile.column):  # nobody types Vm9r for Vm9R
            test, shown = f"count(*) FILTER ({_MIXED}) > 1", "text"
        else:  # each tone makes another word, though to leave all marks off is only haste
            test = f"{_MARKINGS} > {1 if toned else 2}"
            shown = "first(text ORDER BY n DESC, text) OVER (PARTITION BY lower(text))"
        draft.run(
            f"INSERT OR IGNORE INTO apart SELECT text, {shown} FROM rivals WHERE {own} "
            f"AND folded IN (SELECT folded FROM rivals WHERE {own} GROUP BY 1 HAVING {test})"
        )


def _is_own_key(profile: Profile) -> bool:
    table, column = profile.table, profile.column
    if table.declared_key:
        return table.declared_key == (column.name,) and column.name != "name"
    stem, mark = parts_of(column)
    named = mark is not None and stem in ((), type_words(table.name)[-len(stem) :])
    return is_code(column) and (named or (mark is None and column is table.columns[0]))
