"""Writes a finished draft as the DuckDB file that `layout.py` describes."""

from pathlib import Path

from askgraph.english.folding import name_key
from askgraph.graph.building.draft import Draft, Table
from askgraph.graph.documents.storing import write_passages
from askgraph.graph.merges import TABLES
from askgraph.graph.schema import EntityType, Schema
from askgraph.graph.storage import NAME_KEY, NAME_LENGTH, ROW, WORD_HASH, Layout, Statistics
from askgraph.graph.stored_schema import Catalog

_LONGEST_NAME = 1000  # characters; no question quotes a longer text
# A spelling is added unless it already leads to that value, in any case.
_WITH_OTHERS = f"""
    INSERT INTO texts (type, attribute, naming, folded, value, rows)
    SELECT type, attribute, o.naming, o.folded, min(o.value), coalesce(max(t.rows), 1)
    FROM others AS o LEFT JOIN texts AS t USING (type, attribute, value)
    WHERE NOT EXISTS (
        FROM texts AS k WHERE (k.type, k.attribute) = (o.type, o.attribute)
        AND {NAME_KEY.format("k.folded")} = o.folded AND lower(k.value) = lower(o.value)
    ) GROUP BY type, attribute, o.naming, o.folded, lower(o.value)
"""


def write(draft: Draft, schema: Schema, target: Path) -> None:
    statistics = {
        table.name: {
            column.name: Statistics(column.filled, column.distinct, column.width, column.scale)
            for column in table.columns
            if not column.hidden
        }
        for table in draft.tables
    }
    catalog = Catalog(schema, statistics, {t.name: list(t.origins) for t in draft.tables})
    layout = Layout(schema, statistics)
    for table in draft.tables:
        _number_targets(table, draft)
    path = str(target).replace("'", "''")
    # Small blocks keep a small snapshot small.
    blocks = 1 << (18 if sum(table.rows for table in draft.tables) > 500_000 else 14)
    draft.run(f"ATTACH '{path}' AS snapshot (BLOCK_SIZE {blocks}, RECOVERY_MODE no_wal_writes)")
    for table in draft.tables:
        _write_table(table, draft, layout)
    draft.run("CREATE TABLE snapshot._catalog AS SELECT ? AS json", catalog.to_json())
    if draft.has_locators:
        draft.run("CREATE TABLE snapshot._locators AS SELECT * FROM locators")
    _write_merges(draft, schema, layout)
    _write_stored(draft, layout)
    _write_names(draft, schema, layout)
    write_passages(draft, schema, layout)
    draft.run("CHECKPOINT snapshot; DETACH snapshot")


def _order(table: Table) -> str:
    return ", ".join((*(f"s.{column.compared}" for column in table.key), "s.origin", "s.place"))


def _number_targets(table: Table, draft: Draft) -> None:
    """Makes `ids<n>`: the row id for each value that a relation may match."""
    links = (link for link in draft.links if link.target is table)
    if names := dict.fromkeys(c.compared for link in links for c in link.target_columns):
        draft.run(
            f"CREATE TABLE ids{table.number} AS SELECT {', '.join(names)}, "
            f"(row_number() OVER (ORDER BY {_order(table)}) - 1)::INTEGER AS id "
            f"FROM {table.typed} AS s"
        )


def _write_table(table: Table, draft: Draft, layout: Layout) -> None:
    outputs, joins = [], []
    for column in table.columns:
        if not column.hidden:
            outputs.append(f's.{column.value} AS "{layout.column(table.name, column.name)}"')
            if column.kind == "text":
                outputs.append(f's.{column.compared} AS "{layout.folded(table.name, column.name)}"')
    for index, link in enumerate(draft.links_from(table)):
        alias = f"t{index}"
        outputs.append(f'{alias}.id AS "{layout.link(table.name, link.name)}"')
        joins.append(
            f"LEFT JOIN ids{link.target.number} AS {alias} ON {link.condition('s', alias)}"
        )
    outputs += ["s.origin AS _origin", "s.place AS _place"]
    # A window function would sort twice: once to number the rows, and once to store them.
    draft.run(
        f"CREATE TABLE sorted AS SELECT {', '.join(outputs)} "
        f"FROM {table.typed} AS s {' '.join(joins)} ORDER BY {_order(table)}; "
        f"DROP TABLE {table.typed}; "
        f'CREATE TABLE snapshot."{layout.table(table.name)}" AS '
        f"SELECT rowid::INTEGER AS {ROW}, * FROM sorted; DROP TABLE sorted"
    )


def _write_stored(draft: Draft, layout: Layout) -> None:
    draft.run("CREATE TABLE snapshot._stored (type TEXT, attribute TEXT, row INTEGER, text TEXT)")
    respelt = {number for (number,) in draft.run("SELECT DISTINCT col FROM stored")}
    for table in draft.tables:
        for column in table.columns:
            if column.number in respelt and column.kind == "text" and not column.hidden:
                # Inference may have given the cell another value, or made several rows of a place.
                shown = layout.column(table.name, column.name)
                draft.run(
                    f"INSERT INTO snapshot._stored SELECT ?, ?, t.{ROW}, s.text "
                    f'FROM snapshot."{layout.table(table.name)}" AS t JOIN stored AS s '
                    f"ON (s.col, s.origin, s.place) = ({column.number}, t._origin, t._place) "
                    f'WHERE s.shown = t."{shown}" ORDER BY 3',
                    table.name,
                    column.name,
                )


def _write_merges(draft: Draft, schema: Schema, layout: Layout) -> None:
    """Until now, a merged entity has gone by its `_place`."""
    merged = [entity.name for entity in schema.types if entity.sources]
    for name in merged:
        draft.run(
            f'UPDATE _records SET entity = t.{ROW} FROM snapshot."{layout.table(name)}" AS t '
            "WHERE _records.type = ? AND _records.entity = t._place",
            name,
        )
    for name in TABLES if merged else ():
        draft.run(f"CREATE TABLE snapshot.{name} AS SELECT * FROM {name} ORDER BY ALL")


def _add_other_spellings(draft: Draft, owner: int, entity: EntityType, layout: Layout) -> None:
    """Another name or spelling finds the kept value. A value that lost finds itself."""
    for place, attribute in enumerate(entity.attributes):
        if attribute.kind != "text":
            continue
        naming = attribute.name == entity.naming
        column = layout.column(entity.name, attribute.name)
        found = draft.run(
            f'SELECT DISTINCT d.value, d.standing, t."{column}" '
            "FROM _differences AS d JOIN _records AS r USING (type, record) "
            f'JOIN snapshot."{layout.table(entity.name)}" AS t ON t.{ROW} = r.entity '
            "WHERE d.type = ? AND d.attribute = ? AND d.standing != 'kept'",
            entity.name,
            attribute.name,
        )
        rows = (
            (name_key(text), kept if naming or standing == "respelt" else text)
            for text, standing, kept in found
        )
        draft.insert("others", f"{owner}, {place}, {naming}, cells[1], cells[2]", rows, 2)


def _write_names(draft: Draft, schema: Schema, layout: Layout) -> None:
    """`type` and `attribute` are positions in the schema."""
    draft.run(
        "CREATE TABLE texts (type INTEGER, attribute INTEGER, naming BOOLEAN, "
        "folded TEXT, value TEXT, rows BIGINT, first_row INTEGER, last_row INTEGER)"
    )
    draft.gather(
        [
            f"SELECT {owner}, {place}, {attribute.name == entity.naming}, "
            f'"{layout.folded(entity.name, attribute.name)}", '
            f'"{layout.column(entity.name, attribute.name)}", count(*), min({ROW}), max({ROW}) '
            f'FROM snapshot."{layout.table(entity.name)}" GROUP BY 4, 5'
            for owner, entity in enumerate(schema.types)
            for place, attribute in enumerate(entity.attributes)
            if attribute.kind == "text"
        ],
        into="texts",
    )
    draft.run(
        "CREATE TABLE snapshot._apart AS "
        "SELECT DISTINCT value FROM texts WHERE contains(folded, chr(1) || value || chr(1))"
    )
    if merged := [(owner, entity) for owner, entity in enumerate(schema.types) if entity.sources]:
        draft.run(
            "CREATE TABLE others AS FROM texts SELECT type, attribute, naming, folded, value "
            "LIMIT 0"
        )
        for owner, entity in merged:
            _add_other_spellings(draft, owner, entity, layout)
        draft.run(_WITH_OTHERS)
    # These texts all differ and are scanned whole, so compressing them only costs time.
    draft.run(
        "CREATE TABLE snapshot._names (hash UBIGINT, key TEXT USING COMPRESSION uncompressed, "
        "type INTEGER, attribute INTEGER, naming BOOLEAN, "
        "value TEXT USING COMPRESSION uncompressed, rows BIGINT, "
        "first_row INTEGER, last_row INTEGER, place INTEGER); "
        "INSERT INTO snapshot._names SELECT *, row_number() OVER () FROM ("
        "SELECT hash(key) AS hash, * FROM ("
        "SELECT CASE WHEN regexp_full_match(folded, '[a-z0-9 ]*') THEN folded "
        f"ELSE {NAME_KEY.format('folded')} END AS key, * EXCLUDE folded "
        f"FROM texts WHERE length(folded) <= {_LONGEST_NAME}) WHERE key != '' ORDER BY hash)"
    )
    draft.run(
        f"CREATE TABLE snapshot._words AS SELECT {WORD_HASH.format('word')} AS hash, place "
        "FROM (SELECT unnest(string_split(key, ' ')) AS word, place FROM snapshot._names "
        f"WHERE length(key) <= {NAME_LENGTH}) ORDER BY hash"
    )
