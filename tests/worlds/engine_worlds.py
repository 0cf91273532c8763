"""Seeded random data with blanks, ties, cycles, dangling keys, two currencies and long decimals."""

import csv
from pathlib import Path
from random import Random

from askgraph.graph.snapshot import Snapshot, open_snapshot
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Unanswerable

MODEL = """
version: 1
types:
  people:
    key: id
    name: name
    attributes: {active: {kind: boolean}, born: {kind: date}, height: {kind: number, unit: cm}}
    relations: {boss: {to: people, columns: [boss_id]}}
    measures: {spent: sum(sales.amount), sale count: count(sales)}
  badges:
    key: id
    relations: {person: {to: people, columns: [id], one_to_one: true}}
  goods:
    key: id
    name: name
    attributes: {weight: {kind: number}, price: {kind: number}}
    measures: {density: price / weight}
  sales:
    key: id
    attributes: {amount: {kind: number, unit_from: currency}, sold_at: {kind: datetime}}
    relations:
      person: {to: people, columns: [person_id]}
      good: {to: goods, columns: [good_id]}
    measures:
      takings: sum(amount * quantity)
      bulk rate: percent(count(quantity > 2), count())
      yield: sum(amount where quantity > 1) / distinct(person_id)
    conditions: {bulk: quantity > 2}
"""


def write_tables(folder: Path, model: str | None = None, **tables: list[str]) -> Snapshot:
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    if model:
        (folder / "askgraph.yaml").write_text(model, encoding="utf-8")
    return open_snapshot(folder)


def random_world(folder: Path, seed: int) -> Snapshot:
    random = Random(seed)
    blanks = (0, 0.1, 0.25)[seed % 3]

    def table(name: str, rows: int, /, **columns) -> None:
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["id", *columns])
            for row in random.sample(range(1, rows + 1), rows):
                cells = [random.choice(options) for options in columns.values()]
                writer.writerow([row, *("" if random.random() < blanks else c for c in cells)])

    def keys(rows: int) -> range:
        return range(1, rows + (3 if blanks else 1))

    towns = ["North", "north ", "Zoë", "ZOE", "East", "O'Hare", "a%b"]
    weights = ["0", "1", "2", "3", "-4", "2.5"]
    if seed % 2:
        weights += ["0.15000000596046448", "123456789012345.678"]
    table(
        "people",
        12,
        name=["Ada", "Ben", "Cleo", "Dev", "Eun", "Femi", "Gus", "Hana", "Ivo", "North"],
        town=towns,
        born=["2023-12-31", "2024-01-01", "2024-02-29", "1997-07-04"],
        height=[150, 160, 160, 175],
        active=["true", "false"],
        boss_id=keys(12),
    )
    table("badges", 5, colour=["red", "blue", "NORTH"])
    table(
        "goods",
        7,
        name=["Awl", "Bolt", "Cog", "Dowel", "Eyelet", "File", "Gauge", "Hasp"],
        weight=weights,
        price=["1.10", "2.20", "3.30", "10", "0.07"],
    )
    table(
        "sales",
        30,
        person_id=keys(12),
        good_id=keys(7),
        quantity=[1, 1, 2, 3, 10],
        amount=["0.10", "0.20", "0.30", "19.99", "-5"],
        currency=["EUR"] * 9 + ["GBP"] * (seed % 4),
        sold_at=["2024-01-01 00:00:00", "2024-01-01 23:59:59", "2024-02-29 09:30:15"],
    )
    return write_tables(folder, MODEL)


def values_in(snapshot: Snapshot) -> dict[tuple[str, str], list]:
    pool: dict[tuple[str, str], dict] = {}
    for entity in snapshot.schema.types:
        for name in entity.by_name:
            cells = snapshot.columns(entity.name)[snapshot.layout.column(entity.name, name)]
            if filled := [each for each in snapshot.marked(cells) if each is not None]:
                pool[entity.name, name] = dict.fromkeys(filled)
    return {key: list(values) for key, values in pool.items()}


def outcome(executor: Executor, query, limit: int = 0):
    """All that a caller can see, whether the query is answered or refused."""
    try:
        return executor.run(query, limit)
    except Unanswerable as refusal:
        return refusal.code, refusal.message, refusal.results
