"""The random worlds of the engines' tests, copied cell for cell into a server."""

import csv
from dataclasses import replace
from pathlib import Path

from engine_worlds import MODEL, random_world

from askgraph.graph.live.loading import open_live
from askgraph.graph.live.tables import literal
from askgraph.reasoning.outcome import Outcome

_TYPES = {
    "born": "DATE",
    "height": "SMALLINT",
    "active": "BOOLEAN",
    "quantity": "SMALLINT",
    "amount": "DECIMAL(6, 2)",
    "sold_at": "TIMESTAMP",
}
_KEYS = {"boss_id": "people", "person_id": "people", "good_id": "goods"}


def copied_world(folder: Path, seed: int, scratch):
    """A world's snapshot, and the same world on the server. Seeds differ in how it is stored."""
    snapshot = random_world(folder, seed)
    postgres, whole = scratch.dialect == "postgres", seed % 3 == 0
    types = _TYPES | {
        "id": "BIGINT" if seed % 2 else "INTEGER",
        "price": ("REAL", "DOUBLE PRECISION", "DECIMAL(4, 2)")[seed % 3],
        "weight": "NUMERIC" if postgres else "DECIMAL(32, 17)" if seed % 2 else "DOUBLE",
        **dict.fromkeys(_KEYS, "INTEGER"),
    }
    for name in ("people", "badges", "goods", "sales"):
        with (folder / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            heading, *rows = csv.reader(file)
        kinds = [types.get(column, "VARCHAR") for column in heading]
        columns = [f"{column} {kind}" for column, kind in zip(heading, kinds, strict=True)]
        if postgres and whole:
            columns = [f"{each} NOT NULL" for each in columns] + ["PRIMARY KEY (id)"]
            columns += [f"FOREIGN KEY ({x}) REFERENCES {_KEYS[x]}" for x in heading if x in _KEYS]
        values = ", ".join(f"({', '.join(map(_cell, row, kinds))})" for row in rows)
        scratch.run(
            f"CREATE TABLE {name} ({', '.join(columns)})", f"INSERT INTO {name} VALUES {values}"
        )
    model = folder.with_suffix(".yaml")
    model.write_text(MODEL, encoding="utf-8")
    return snapshot, open_live(scratch.url, model)


def by_key(result, folder: Path):
    """An outcome on the files, citing rows as a server does: by table and key."""
    if not isinstance(result, Outcome):
        return result

    def cited(citation):
        with (folder / citation.source).open(newline="", encoding="utf-8") as file:
            key = list(csv.reader(file))[int(citation.locator.removeprefix("line ")) - 1][0]
        return replace(citation, source=Path(citation.source).stem, locator=f"id {key}")

    steps = (
        replace(step, evidence=replace(step.evidence, rows=tuple(map(cited, step.evidence.rows))))
        for step in result.steps
    )
    return replace(result, steps=tuple(steps))


def _cell(text: str, kind: str) -> str:
    # A blank text is stored as an empty one.
    return f"CAST({literal(text) if text or kind == 'VARCHAR' else 'NULL'} AS {kind})"
