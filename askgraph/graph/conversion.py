"""Turns staged text into typed tables, with text folded and in its commonest spelling."""

from collections.abc import Iterator

from askgraph.graph.draft import Column, Draft, Table, distinct_name
from askgraph.graph.kinds import Reading, decide_kinds, unit_sql
from askgraph.graph.model import Model
from askgraph.graph.text import fold

_SQL_TYPES = {"text": "VARCHAR", "date": "DATE", "datetime": "TIMESTAMP", "boolean": "BOOLEAN"}
_ASCII = "regexp_full_match(text, '[ -~]*')"
_BATCH = 100_000


def convert(tables: list[Table], draft: Draft, model: Model) -> None:
    """Replaces each table's `raw` with `typed`, and fills in what its columns hold."""
    if not tables:
        return
    readings = decide_kinds(tables, draft, model)
    _spell([each for each in readings if each.column.kind == "text"], draft)
    for table in tables:
        _convert_table(table, [each for each in readings if each.table is table], draft)
    _find_unique(readings, draft)
    draft.run("DROP TABLE cells; DROP TABLE spellings")


def _spell(readings: list[Reading], draft: Draft) -> None:
    """Makes `spellings`: the folded form and the shown form of each raw text."""
    wanted = [f"{each.column.number} {form}" for each in readings for form in each.forms]
    numbers = ", ".join(str(each.column.number) for each in readings) or "NULL"
    draft.run(
        f"CREATE OR REPLACE TABLE texts AS SELECT col, raw, n, text, {_ASCII} AS ascii FROM cells "
        f"WHERE col IN ({numbers}) AND col || ' ' || form IN (SELECT unnest(?::TEXT[]))",
        wanted,
    )
    draft.run("CREATE OR REPLACE TABLE folds (text TEXT, folded TEXT)")
    draft.insert("folds", "cells[1], cells[2]", _folds(draft), 2)
    # Between spellings that are as common, "Late" is preferred to "late", and that to "LATE".
    draft.run(
        """
        CREATE OR REPLACE TABLE spellings AS
        WITH folded AS MATERIALIZED (
            SELECT col, raw, n, CASE WHEN ascii THEN text ELSE nfc_normalize(text) END AS text,
                CASE WHEN NOT ascii THEN folded
                    WHEN contains(text, '  ') THEN lower(regexp_replace(text, ' +', ' ', 'g'))
                    ELSE lower(text) END AS folded
            FROM texts LEFT JOIN folds USING (text)
        ), rivals AS (
            SELECT col, folded, text, sum(n) AS n FROM folded SEMI JOIN (
                SELECT col, folded FROM folded GROUP BY ALL HAVING count(*) > 1
            ) USING (col, folded) GROUP BY ALL
        ), commonest AS (
            SELECT col, folded, first(text ORDER BY n DESC, text = upper(text),
                text = lower(text), length(text), strlen(text) DESC, text) AS shown
            FROM rivals GROUP BY ALL
        )
        SELECT col, raw, folded, coalesce(shown, text) AS shown
        FROM folded LEFT JOIN commonest USING (col, folded);
        DROP TABLE texts; DROP TABLE folds
        """
    )
    by_number = {each.column.number: each for each in readings}
    for number, distinct, plain in draft.run(
        "SELECT col, count(DISTINCT folded), bool_and(raw = shown AND folded = lower(raw)) "
        "FROM spellings GROUP BY col"
    ):
        reading = by_number[number]
        reading.column.distinct = distinct
        reading.direct = plain and not reading.blanks


def _folds(draft: Draft) -> Iterator[tuple[str, str]]:
    """SQL cannot fold as `fold` does beyond ASCII, so those texts pass through Python."""
    with draft.database.cursor() as cursor:
        cursor.execute("SELECT DISTINCT text FROM texts WHERE NOT ascii")
        while rows := cursor.fetchmany(_BATCH):
            yield from ((text, fold(text)) for (text,) in rows)


def sql_type(column: Column) -> str:
    return _SQL_TYPES.get(column.kind) or f"DECIMAL({column.width}, {column.scale})"


def _convert_table(table: Table, readings: list[Reading], draft: Draft) -> None:
    outputs, joins, placed = ["origin", "place"], [], table.placed
    for reading in readings:
        column = reading.column
        number, kind = column.number, sql_type(column)
        raw, lookup = f"c{number}", f"d{number}"
        tidy = not reading.blanks.keys() - {"blank"} and not any(
            form.untidy for form in reading.forms.values()
        )
        if not reading.forms:
            value, folded = f"NULL::{kind}", "NULL::VARCHAR"
        elif reading.direct and tidy and not _has_taught_blanks(reading):
            value, folded = f"try_cast({raw} AS {kind})", f"lower({raw})"
        else:
            value, folded = f"{lookup}.shown", f"{lookup}.folded"
            select = (
                f"shown, folded FROM spellings WHERE col = {number}"
                if column.kind == "text"
                else f"try_cast({reading.value} AS {kind}) AS shown FROM {reading.cells}"
            )
            joins.append(f"LEFT JOIN (SELECT raw, {select}) AS {lookup} ON {lookup}.raw = {raw}")
        outputs.append(f"{value} AS {column.value}")
        if column.kind == "text":
            outputs.append(f"{folded} AS {column.compared}")
        if reading.signs:
            signs = _add_currency_column(reading, draft)
            outputs.append(f"{unit_sql(raw)} AS {signs.value}")
            outputs.append(f"lower({unit_sql(raw)}) AS {signs.compared}")
    [(table.rows,)] = draft.run(
        f"CREATE TABLE {table.typed} AS SELECT {', '.join(outputs)} FROM {placed} {' '.join(joins)}"
    )
    draft.run(f"DROP TABLE {table.raw}")


def _has_taught_blanks(reading: Reading) -> bool:
    """The model may say that -999 is a blank, which a cast would not know."""
    return "blank" in reading.blanks and reading.blanks["blank"].longest > 0


def _add_currency_column(reading: Reading, draft: Draft) -> Column:
    table, amounts = reading.table, reading.column
    name = distinct_name(f"{amounts.name}_currency", (each.name for each in table.columns))
    column = draft.new_column(name)
    [(column.filled, column.distinct)] = draft.run(
        f"SELECT sum(n) FILTER (unit NOTNULL), count(DISTINCT unit) "
        f"FROM (SELECT n, {unit_sql('text')} AS unit FROM {reading.cells})"
    )
    amounts.unit_from = name
    table.columns.append(column)
    return column


def _find_unique(readings: list[Reading], draft: Draft) -> None:
    """Texts that all differ may still spell one value twice, as 1.5 and 1.50 do."""
    doubtful = {}
    for reading in readings:
        column = reading.column
        column.unique = 0 < column.filled == column.distinct
        plain = reading.forms.keys() == {"whole"} and not reading.forms["whole"].untidy
        if column.unique and column.kind != "text" and not plain:
            doubtful[column.number] = reading
    for number, distinct in draft.gather(
        [
            f"SELECT {number}, count(DISTINCT v{number}) FROM {reading.table.typed}"
            for number, reading in doubtful.items()
        ]
    ):
        column = doubtful[number].column
        column.distinct, column.unique = distinct, distinct == column.filled
