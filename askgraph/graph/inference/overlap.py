"""What the values say of a proposed relation."""

from askgraph.graph.building.draft import Draft, Link, Table

_ENOUGH = 50_000  # distinct values to judge an overlap by
_SAMPLE = 2000  # rows tried, before all are, for a relation that only values propose
_SCATTERED = 4  # the least usual gap between keys that do not just count up


def sharing_values(links: list[Link], draft: Draft, holding: str) -> set[Link]:
    """Of many pairs of columns, those that share a value `holding` a pattern, by one join."""
    if not links:
        return set()
    near = {link.columns[0]: link.source for link in links}
    far = {link.target_columns[0]: link.target for link in links}
    for name, columns, limit in (("near", near, f"LIMIT {_SAMPLE}"), ("far", far, "")):
        draft.run(f"CREATE TABLE {name} (col INTEGER, text TEXT)")
        draft.gather(
            [
                f"SELECT {c.number}, {c.compared} FROM {t.typed} WHERE {c.compared} NOTNULL "
                + (f"ORDER BY origin, place {limit}" if limit and t.rows > _SAMPLE else "")
                for c, t in columns.items()
            ],
            into=name,
        )
    pairs = set(
        draft.run(
            "SELECT DISTINCT near.col, far.col FROM (SELECT DISTINCT * FROM near) AS near "
            "JOIN far USING (text) WHERE regexp_matches(text, ?)",
            holding,
        )
    )
    draft.run("DROP TABLE near; DROP TABLE far")
    return {it for it in links if (it.columns[0].number, it.target_columns[0].number) in pairs}


def overlaps(links: list[Link], draft: Draft) -> list[float]:
    """For each link, the share of its distinct values that are found in its target.

    Of very many values a sample is tried, chosen by their hash so that row order does not matter.
    """
    selects, known = [], []
    for index, link in enumerate(links):
        if (share := draft.overlap(link)) is not None:
            known.append((index, share))
            continue
        first = link.columns[0]
        names = ", ".join(column.compared for column in link.columns)
        tried = f"{first.compared} NOTNULL"
        if first.distinct > 2 * _ENOUGH:
            tried += f" AND hash({first.compared}) % {first.distinct // _ENOUGH} = 0"
        selects.append(
            f"SELECT {index}, count(t.{link.target_columns[0].compared}) / greatest(count(*), 1) "
            f"FROM (SELECT DISTINCT {names} FROM {link.source.typed} WHERE {tried}) AS s "
            f"LEFT JOIN {link.target.typed} AS t ON {link.condition('s', 't')}"
        )
    return [share for _, share in sorted(known + draft.gather(selects))]


def is_tree(link: Link, draft: Draft) -> bool:
    """Every chain ends. Another table's ids that match by chance soon run in a circle."""
    key, table = link.target_columns[0].compared, link.source.typed
    above = dict(
        draft.run(
            f"SELECT DISTINCT t.{key}::VARCHAR, u.{key}::VARCHAR FROM {table} AS s "
            f"JOIN {table} AS t ON {link.condition('s', 't')} "
            f"JOIN {table} AS u ON {link.condition('t', 'u')}"
        )
    )
    while above:
        first, last = above.popitem()
        chain = {first}
        while last in above:
            chain.add(last)
            last = above.pop(last)
        if last in chain:
            return False
    return True


def key_gaps(tables: list[Table], draft: Draft) -> dict[Table, float]:
    """The usual gap between keys, for the tables whose keys are scattered whole numbers.

    Keys that count up, by ones or by tens and from any start, are shared by unrelated tables.
    """
    keys = {
        table.number: f"(SELECT try_cast({key.compared} AS BIGINT) AS n FROM {table.typed})"
        for table in tables
        for key in table.key
        if len(table.key) == 1 and key.kind in ("text", "number") and not key.scale
        if not draft.is_sampled(table)  # any sample of keys looks scattered
    }
    sparse = draft.gather(
        [
            f"SELECT {number} FROM {rows} "
            f"HAVING count(n) > 3 AND max(n)::HUGEINT - min(n) > {_SCATTERED} * (count(n) - 1)"
            for number, rows in keys.items()
        ]
    )
    gaps = dict(
        draft.gather(
            [
                f"SELECT {number}, median(gap) FROM (SELECT gap, count(*) OVER (PARTITION BY gap) "
                "AS alike FROM (SELECT n::HUGEINT - lag(n) OVER (ORDER BY n) AS gap "
                f"FROM {keys[number]}) WHERE gap NOTNULL) "
                f"HAVING 3 * max(alike) <= count(*) AND median(gap) >= {_SCATTERED}"
                for (number,) in sparse
            ]
        )
    )
    return {table: gaps[table.number] for table in tables if table.number in gaps}
