"""Checks that columns of a live source still tell its rows apart.

That takes a grouping of every row. On Trino, which shows no commits, a key that has passed is next
time only checksummed, and is grouped again if that differs.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from askgraph.graph.live.forms import folded, stored, value
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.tables import LiveColumn

_BROKEN = "broken"  # in place of a checksum


class Premise(NamedTuple):
    """That no two rows of a type are alike in these columns."""

    owner: str
    columns: tuple[LiveColumn, ...]
    is_key: bool  # so none may be blank either


def first_broken(snapshot: LiveSnapshot, premises: Sequence[Premise]) -> Premise | None:
    passed = {x: snapshot.sound_keys.get(x.owner) for x in premises if x.is_key}
    found = _ask(snapshot, {x: _checksum if passed.get(x) else _grouping for x in premises})
    changed = (x for x in premises if passed.get(x) and found[x] != passed[x])
    found |= _ask(snapshot, dict.fromkeys(changed, _grouping))
    for premise in passed:
        snapshot.sound_keys[premise.owner] = None if found[premise] == _BROKEN else found[premise]
    return next((each for each in premises if found[each] == _BROKEN), None)


def _ask(
    snapshot: LiveSnapshot, writers: Mapping[Premise, Callable[[LiveSnapshot, Premise], str]]
) -> dict[Premise, str | None]:
    premises = list(writers)
    selects = {
        f"SELECT {at}, {writers[each](snapshot, each)}": each.owner
        for at, each in enumerate(premises)
    }
    return {premises[at]: result for at, result in snapshot.gather(selects)}


def _checksum(snapshot: LiveSnapshot, premise: Premise) -> str:
    table = snapshot.tables[premise.owner].sql
    return f"to_hex(checksum({_trace(premise.columns)})) FROM {table} AS t"


def _grouping(snapshot: LiveSnapshot, premise: Premise) -> str:
    """It gives `_BROKEN`, or else the checksum of the very rows that passed, if one is of use."""
    server, table = snapshot.server, snapshot.tables[premise.owner].sql
    outputs, names = [], [f"c{at}" for at in range(len(premise.columns))]
    for name, column in zip(names, premise.columns, strict=True):
        cell = value(server.dialect, column, "t")
        if column.kind == "text":
            cell = folded(server.dialect, cell, False, server.encoding)
        outputs.append(f"{cell} AS {name}")
    blank = " OR ".join(f"{name} IS NULL" for name in names)
    broken = f"count(*) > 1 OR {blank}" if premise.is_key else f"count(*) > 1 AND NOT ({blank})"
    kept, checksum = f"{broken} AS broken", "NULL"
    if premise.is_key and server.dialect == "trino" and not server.address.recheck:
        outputs.append(f"{_trace(premise.columns)} AS trace")
        kept, checksum = f"{kept}, arbitrary(trace) AS trace", "to_hex(checksum(trace))"
        if names[1:]:
            # Only while no two keys have one trace do the same traces show that none repeats.
            checksum = f"CASE WHEN count(DISTINCT trace) = count(*) THEN {checksum} END"
    rows = f"SELECT {', '.join(outputs)} FROM {table} AS t"
    return (
        f"CASE WHEN bool_or(broken) THEN '{_BROKEN}' ELSE {checksum} END "
        f"FROM (SELECT {kept} FROM ({rows}) AS t GROUP BY {', '.join(names)}) AS t"
    )


def _trace(columns: Sequence[LiveColumn]) -> str:
    """One value for a key. The checksum of a ROW stays the same if rows swap their cells."""
    cells = [stored("trino", column, "t") for column in columns]
    if len(cells) == 1:
        return cells[0]
    if any(column.storage != "integer" for column in columns):
        return " || chr(31) || ".join(f"CAST({cell} AS VARCHAR)" for cell in cells)
    shifted = (
        f"bitwise_left_shift(CAST({cell} AS BIGINT), {64 // len(cells) * at})"
        for at, cell in enumerate(cells)
    )
    return reduce("bitwise_xor({}, {})".format, shifted)
