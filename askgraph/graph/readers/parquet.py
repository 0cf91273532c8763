"""Reads Parquet files. DuckDB reads the cells, and Arrow the types that DuckDB does not know."""

import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
from arro3.core import DataType, Field
from arro3.io import read_parquet

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft, Origin
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.columnar import ORIGIN, PLACE, failure, literal, quoted, stage_query
from askgraph.graph.readers.datasets import Dataset
from askgraph.graph.readers.staging import file_name

_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$")
_MICROSECONDS = {"s": "* 1000000", "ms": "* 1000", "us": "", "ns": "// 1000"}
# pandas counts periods from 1970. A period is read as its first day, and a year as its number.
_START = "TIMESTAMP '1970-01-01' + "
_PERIODS = {
    "[AY](-DEC)?": "1970 + {}",
    "Q(-DEC)?": _START + "to_months(3 * {}::INTEGER)",
    "M": _START + "to_months({}::INTEGER)",
    "W(-SUN)?": _START + "to_days(7 * {}::INTEGER - 10)",
    "D": _START + "to_days({}::INTEGER)",
    "[Hh]": _START + "to_hours({})",
    "T|min": _START + "to_minutes({})",
    "[Ss]": _START + "to_seconds({})",
}


def read(path: Path, draft: Draft, model: Model) -> None:
    file = file_name(path)
    _read(Path(file).stem, Dataset(path.parent, [path]), path.parent, draft)


def read_dataset(dataset: Dataset, root: Path, draft: Draft) -> None:
    """`root` is the folder from which its parts are cited."""
    draft.report(f"Reading {dataset.name}")
    _read(dataset.name, dataset, root, draft)


def _read(name: str, dataset: Dataset, root: Path, draft: Draft) -> None:
    paths = dataset.parts
    cited = (path.relative_to(root).as_posix().encode(errors="replace").decode() for path in paths)
    origins = [Origin(each, "row") for each in cited]
    what = f"the Parquet file {paths[0]}" if len(paths) == 1 else f"the parts of {dataset.folder}"
    try:
        stage_query(name, _rows(name, dataset, draft), origins, draft)
    except (duckdb.Error, UnicodeError) as error:
        raise failure(what, error) from None


def _rows(name: str, dataset: Dataset, draft: Draft) -> str:
    """SQL for the rows, in types that say what they hold, each with its origin and place."""
    # DuckDB takes a path for a pattern.
    patterns = (literal(re.sub(r"[*?\[]", r"[\g<0>]", str(x.resolve()))) for x in dataset.parts)
    listed = ", ".join(patterns)
    files = f"read_parquet([{listed}], hive_partitioning = false, union_by_name = true)"
    cells = {each: f"p.{quoted(each)}" for each in draft.database.sql(f"FROM {files}").columns}
    position = {ORIGIN: "p.file_index::INTEGER", PLACE: "p.file_row_number + 1"}
    if {"file_index", "file_row_number"} & {each.lower() for each in cells}:
        if len(dataset.parts) > 1:
            raise SourceError(f"Rename the column file_index or file_row_number of {name}.")
        position = {ORIGIN: "0", PLACE: "row_number() OVER ()"}
    fields = [{x.name: x for x in _fields(path) if x.name in cells} for path in dataset.parts]
    wide = []
    for column in list(cells):
        found = [each.get(column) for each in fields]
        spellings = [_spelled(x, cells[column], name, draft) if x else None for x in found]
        if any(each and DataType.is_decimal256(each.type) for each in found):
            wide.append(column)
            cells[column] = f"wide.cells[{len(wide) + 2}]"
        elif len(distinct := set(filter(None, spellings))) > 1:
            cases = (f"WHEN {at} THEN {each}" for at, each in enumerate(spellings) if each)
            cells[column] = f"CASE {position[ORIGIN]} {' '.join(cases)} END"
        elif distinct:
            cells[column] = distinct.pop()
    partitions = [dataset.partition(path) for path in dataset.parts]
    for key in dict.fromkeys(key for each in partitions for key in each):
        values = ("NULL" if (x := each.get(key)) is None else literal(x) for each in partitions)
        cells.setdefault(key, f"([{', '.join(values)}]::VARCHAR[])[{position[ORIGIN]} + 1]")
    selected = ", ".join(f"{sql} AS {quoted(each)}" for each, sql in (cells | position).items())
    if not wide:
        return f"(SELECT {selected} FROM {files} AS p)"
    draft.run("CREATE OR REPLACE TABLE wide (cells TEXT[])")
    draft.insert("wide", "cells", _wide_cells(dataset.parts, wide), len(wide) + 2)
    return (
        f"(SELECT {selected} FROM {files} AS p JOIN wide "
        f"ON wide.cells[1]::INTEGER = {position[ORIGIN]} "
        f"AND wide.cells[2]::BIGINT = {position[PLACE]})"
    )


def _fields(path: Path) -> list[Field]:
    try:
        schema = read_parquet(str(path)).schema
    except Exception as error:  # Arrow's errors have no class of their own
        raise failure(f"the Parquet file {path}", error) from None
    return [schema.field(at) for at in range(len(schema))]


def _spelled(field: Field, cell: str, name: str, draft: Draft) -> str:
    """Parquet holds these as bare integers, and says only in Arrow's schema what they count."""
    kind, said = field.type, field.metadata_str
    if DataType.is_duration(kind):
        return f"to_microseconds({cell} {_MICROSECONDS[kind.time_unit or 'us']})"
    if DataType.is_timestamp(kind) and kind.tz and kind.tz not in ("UTC", "+00:00"):
        if offset := re.fullmatch(r"([-+])(\d\d):?(\d\d)", kind.tz):
            minutes = int(offset[2]) * 60 + int(offset[3])
            return f"timezone('UTC', {cell}) {offset[1]} to_minutes({minutes})"
        if draft.run("SELECT 1 FROM pg_timezone_names() WHERE name = ?", kind.tz):
            return f"timezone({literal(kind.tz)}, {cell})"
    if said.get("ARROW:extension:name") == "pandas.period":
        found = re.search(r'"freq":\s*"([^"]*)"', said.get("ARROW:extension:metadata", ""))
        frequency = found[1] if found else ""
        for pattern, sql in _PERIODS.items():
            if re.fullmatch(pattern, frequency):
                return sql.format(cell)
        draft.notes.append(f"{name}.{field.name} is blank: periods of {frequency} are not read.")
        return "NULL::DATE"
    return cell


def _wide_cells(paths: list[Path], columns: list[str]) -> Iterator[list[object]]:
    """DuckDB would read a decimal of over 38 digits as a float."""
    for origin, path in enumerate(paths):
        place = 0
        for batch in read_parquet(str(path)):
            texts = [
                batch[each].cast(DataType.string()).to_pylist()
                if each in batch.schema.names
                else [None] * batch.num_rows
                for each in columns
            ]
            for row in zip(*texts, strict=True):
                place += 1
                yield [origin, place, *(x and _ZEROS.sub(r"\1", x) for x in row)]
