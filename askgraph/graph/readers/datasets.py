"""Finds the Parquet files that are the parts of one table, as Spark, Dask or DuckDB write them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from askgraph.graph.readers.suffixes import SUFFIXES

_PART = re.compile(r"(?i)part[-._]?\d.*|data_\d+|\d{5,}([-_].*)?|[0-9a-f-]{32,}([-_.].*)?")
_PARTITION = re.compile(r"([^=]+)=(.*)")
_BLANKS = ("__HIVE_DEFAULT_PARTITION__", "NULL")
# A log says which of these tables' files still count.
_LOGS = ("_delta_log", ".hoodie", "metadata/version-hint.text")
_DEEPEST = 20


class Dataset(NamedTuple):
    folder: Path
    parts: list[Path]

    @property
    def name(self) -> str:
        name = self.folder.resolve().name.encode(errors="replace").decode()
        return re.sub(r"(?i)(?<=.)\.(parquet|pq)$", "", name) or "rows"

    def partition(self, part: Path) -> dict[str, str | None]:
        """The cells that a part's folders give: `year=2024/`."""
        found = map(_PARTITION.fullmatch, part.relative_to(self.folder).parts[:-1])
        return {unquote(x[1]): None if x[2] in _BLANKS else unquote(x[2]) for x in found if x}


def dataset_in(folder: Path) -> Dataset | None:
    parts = list(_parts(folder, _is_parquet(folder), 0))
    return Dataset(folder, parts) if parts else None


def has_log(folder: Path) -> bool:
    return any((folder / each).exists() for each in _LOGS)


def _parts(folder: Path, all_are: bool, depth: int) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name[0] in "._~" and "=" not in entry.name:
            continue
        if entry.is_dir():
            if _PARTITION.fullmatch(entry.name) and depth < _DEEPEST:
                yield from _parts(entry, True, depth + 1)
        elif _is_parquet(entry) and entry.is_file() and (all_are or _PART.fullmatch(entry.stem)):
            yield entry


def _is_parquet(path: Path) -> bool:
    return SUFFIXES.get(path.suffix.lower()) == "parquet"
