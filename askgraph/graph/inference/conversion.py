"""Turns staged text into typed tables, with text folded and in its commonest spelling."""

from collections.abc import Iterator

from askgraph.english.folding import fold
from askgraph.graph.building.draft import Column, Draft, Table, distinct_name
from askgraph.graph.inference.apart import find_apart
from askgraph.graph.inference.kinds import decide_kinds
from askgraph.graph.inference.profiles import Profile, Survey
from askgraph.graph.model.shape import Model

OFFSET = "_utc_offset"  # ends the name of the column that is made for a timestamp's offsets

_SQL_TYPES = {"text": "VARCHAR", "date": "DATE", "datetime": "TIMESTAMP", "boolean": "BOOLEAN"}
_ASCII = "regexp_full_match(text, '[ -~]*')"
_BATCH = 100_000
_JOINS = 10


def convert(tables: list[Table], draft: Draft, model: Model) -> None:
    """Replaces each table's `raw` with `typed`, and fills in what its columns hold."""
    if not tables:
        return
    survey = Survey(tables, draft, model)
    decide_kinds(survey)
    profiles = survey.profiles
    _spell(survey.of_kind("text"), draft)
    for table in tables:
        _convert_table(table, [each for each in profiles if each.table is table], draft)
    _find_unique(profiles, draft)
    draft.run("DROP TABLE cells; DROP TABLE spellings")


def _spell(profiles: list[Profile], draft: Draft) -> None:
    """Makes `spellings`: the folded form and the shown form of each raw text.

    `stored` keeps the cells whose own spelling is not the shown one.
    """
    wanted = [f"{each.column.number} {form}" for each in profiles for form in each.forms]
    numbers = ", ".join(str(each.column.number) for each in profiles) or "NULL"
    draft.run(
        f"CREATE OR REPLACE TABLE texts AS SELECT col, raw, n, text, {_ASCII} AS ascii FROM cells "
        f"WHERE col IN ({numbers}) AND col || ' ' || form IN (SELECT unnest(?::TEXT[]))",
        wanted,
    )
    draft.run("CREATE OR REPLACE TABLE folds (text TEXT, folded TEXT)")
    draft.insert("folds", "cells[1], cells[2]", _folds(draft), 2)
    draft.run(
        """
        CREATE OR REPLACE TABLE folded AS
        SELECT col, raw, n, CASE WHEN ascii THEN text ELSE nfc_normalize(text) END AS text,
            CASE WHEN NOT ascii THEN folded
                WHEN contains(text, '  ') THEN lower(regexp_replace(text, ' +', ' ', 'g'))
                ELSE lower(text) END AS folded
        FROM texts LEFT JOIN folds USING (text);
        CREATE OR REPLACE TABLE rivals AS
        SELECT col, folded, text, sum(n) AS n FROM folded SEMI JOIN (
            SELECT col, folded FROM folded GROUP BY ALL HAVING min(text) != max(text)
        ) USING (col, folded) GROUP BY ALL;
        DROP TABLE texts; DROP TABLE folds
        """
    )
    find_apart(profiles, draft)
    # Between spellings that are as common, "Late" is preferred to "late", and that to "LATE".
    draft.run(
        """
        CREATE OR REPLACE TABLE spellings AS
        WITH commonest AS (
            SELECT col, folded, first(text ORDER BY n DESC, text = upper(text),
                text = lower(text), length(text), strlen(text) DESC, text) AS shown
            FROM rivals ANTI JOIN apart USING (text) GROUP BY ALL
        )
        SELECT col, raw, text, coalesce(a.shown, c.shown, text) AS shown,
            CASE WHEN a.shown IS NULL THEN folded
                ELSE concat_ws(chr(1), folded, a.shown, folded) END AS folded
        FROM folded LEFT JOIN commonest AS c USING (col, folded) LEFT JOIN apart AS a USING (text);
        DROP TABLE folded; DROP TABLE rivals;
        CREATE TABLE IF NOT EXISTS stored
            (col INTEGER, origin INTEGER, place BIGINT, text TEXT, shown TEXT)
        """
    )
    by_number = {each.column.number: each for each in profiles}
    for number, distinct, plain, respelt in draft.run(
        "SELECT col, count(DISTINCT folded), bool_and(raw = shown AND folded = lower(raw)), "
        "bool_or(text != shown) FROM spellings GROUP BY col"
    ):
        profile = by_number[number]
        profile.column.distinct = distinct
        profile.direct = plain and not profile.blanks
        if respelt:
            draft.run(
                "INSERT INTO stored SELECT col, origin, place, text, shown "
                f"FROM {profile.table.placed} "
                f"JOIN spellings ON col = {number} AND raw = c{number} WHERE text != shown"
            )


def _folds(draft: Draft) -> Iterator[tuple[str, str]]:
    """SQL cannot fold as `fold` does beyond ASCII, so those texts pass through Python."""
    with draft.database.cursor() as cursor:
        cursor.execute("SELECT DISTINCT text FROM texts WHERE NOT ascii")
        while rows := cursor.fetchmany(_BATCH):
            yield from ((text, fold(text)) for (text,) in rows)


def _sql_type(column: Column) -> str:
    return _SQL_TYPES.get(column.kind) or f"DECIMAL({column.width}, {column.scale})"


def _convert_table(table: Table, profiles: list[Profile], draft: Draft) -> None:
    """Planning takes the cube of the number of joins, so a wide table is converted in strips."""
    placed = table.placed
    strips: list[tuple[list[str], list[str]]] = [(["origin", "place"], [])]
    for profile in profiles:
        outputs, join = _conversion(profile, draft)
        if join and len(strips[-1][1]) == _JOINS:
            strips.append(([], []))
        strips[-1][0].extend(outputs)
        strips[-1][1].extend(filter(None, [join]))
    selects = [
        f"SELECT {', '.join(each)} FROM {placed} {' '.join(joins)}" for each, joins in strips
    ]
    names = [f"strip{index}" for index in range(len(strips))] if len(strips) > 1 else []
    for name, select in zip(names, selects, strict=False):
        draft.run(f"CREATE TABLE {name} AS {select} ORDER BY origin, place")
    whole = f"SELECT * FROM {' POSITIONAL JOIN '.join(names)}" if names else selects[0]
    [(table.rows,)] = draft.run(f"CREATE TABLE {table.typed} AS {whole}")
    draft.run("; ".join(f"DROP TABLE {name}" for name in (table.raw, *names)))


def _conversion(profile: Profile, draft: Draft) -> tuple[list[str], str | None]:
    """The typed columns that one raw column gives, and the join that looks them up, if any."""
    column, join = profile.column, None
    number, kind = column.number, _sql_type(column)
    raw, lookup = f"c{number}", f"d{number}"
    tidy = not any(form.untidy for form in profile.forms.values())
    castable = profile.blanks.keys() <= {"blank"} and not _has_taught_blanks(profile)
    if not profile.forms:
        value, folded = f"NULL::{kind}", "NULL::VARCHAR"
    elif profile.direct and tidy and castable:
        value, folded = f"try_cast({raw} AS {kind})", f"lower({raw})"
    else:
        value, folded = f"{lookup}.shown", f"{lookup}.folded"
        select = (
            f"shown, folded FROM spellings WHERE col = {number}"
            if column.kind == "text"
            else f"try_cast({profile.value} AS {kind}) AS shown, {profile.offset or 0} AS east "
            f"FROM {profile.cells}"
        )
        join = f"LEFT JOIN (SELECT raw, {select}) AS {lookup} ON {lookup}.raw = {raw}"
    outputs = [f"{value} AS {column.value}"]
    if column.kind == "text":
        outputs.append(f"{folded} AS {column.compared}")
    if profile.signs:
        signs = _add_currency_column(profile, draft)
        outputs += [
            f"unit_of({raw}) AS {signs.value}",
            f"lower(unit_of({raw})) AS {signs.compared}",
        ]
    if profile.offset:
        outputs.append(f"{lookup}.east::DECIMAL(4, 0) AS {_add_offsets(profile, draft).value}")
    return outputs, join


def _has_taught_blanks(profile: Profile) -> bool:
    """The model may say that -999 is a blank, which a cast would not know."""
    return "blank" in profile.blanks and profile.blanks["blank"].longest > 0


def _add_offsets(profile: Profile, draft: Draft) -> Column:
    table, moments = profile.table, profile.column
    name = distinct_name(moments.name + OFFSET, (each.name for each in table.columns))
    column = draft.new_column(name)
    [(column.filled, column.distinct)] = draft.run(
        "SELECT sum(n) FILTER (east NOTNULL), count(DISTINCT east) "
        f"FROM (SELECT n, {profile.offset} AS east FROM {profile.cells})"
    )
    column.kind, column.width, column.made_from = "number", 4, moments
    table.columns.append(column)
    return column


def _add_currency_column(profile: Profile, draft: Draft) -> Column:
    table, amounts = profile.table, profile.column
    name = distinct_name(f"{amounts.name}_currency", (each.name for each in table.columns))
    column = draft.new_column(name)
    [(column.filled, column.distinct)] = draft.run(
        "SELECT sum(n) FILTER (unit NOTNULL), count(DISTINCT unit) "
        f"FROM (SELECT n, unit_of(text) AS unit FROM {profile.cells})"
    )
    amounts.unit_from, column.made_from = name, amounts
    table.columns.append(column)
    return column


def _find_unique(profiles: list[Profile], draft: Draft) -> None:
    """Texts that all differ may still spell one value twice, as 1.5 and 1.50 do."""
    doubtful = {}
    for profile in profiles:
        column = profile.column
        column.unique = 0 < column.filled == column.distinct
        plain = profile.forms.keys() == {"whole"} and not profile.forms["whole"].untidy
        if column.unique and column.kind != "text" and not plain:
            doubtful[column.number] = profile
    for number, distinct in draft.gather(
        [
            f"SELECT {number}, count(DISTINCT v{number}) FROM {profile.table.typed}"
            for number, profile in doubtful.items()
        ]
    ):
        column = doubtful[number].column
        column.distinct, column.unique = distinct, distinct == column.filled
