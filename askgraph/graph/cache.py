"""Where snapshots are kept.

A file is called `<name>-<checksum>.duckdb` and appears by one rename, so a build that is killed,
runs out of disk or races another leaves nothing that is later trusted, and damage shows.
"""

import hashlib
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb

from askgraph.cache_folder import cache_folder
from askgraph.errors import SourceError

SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}

_DAY = 24 * 60 * 60
_KEPT_FOR = 30 * _DAY
_KEPT_BYTES = 10 << 30
_SNAPSHOTS = f"{'[0-9a-f]' * 40}-{'[0-9a-f]' * 8}.duckdb"
_WORKSHOP = "askgraph-build-"


class CacheError(SourceError):
    """The cache cannot be written."""


def cached(snapshot_id: str, build: Callable[[Path], None]) -> Path:
    """The sound file of a snapshot, which `build` writes if there is none."""
    folder = cache_folder()
    name = hashlib.sha256(f"{snapshot_id} {duckdb.__version__}".encode()).hexdigest()[:40]
    try:
        for path in sorted(folder.glob(f"{name}-*.duckdb")):
            with suppress(FileNotFoundError):
                if path.stem == f"{name}-{_checksum(path)}":
                    with suppress(OSError):  # a cache may be read-only
                        os.utime(path)
                    return path
                path.unlink()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _prune(folder)
        with tempfile.TemporaryDirectory(prefix=_WORKSHOP, dir=folder) as workshop:
            fresh = Path(workshop, "snapshot.duckdb")
            build(fresh)
            fresh.chmod(0o600)
            return fresh.replace(folder / f"{name}-{_checksum(fresh)}.duckdb")
    except OSError as error:
        raise CacheError(
            f"Cannot keep a snapshot in {folder}: {error.strerror}. "
            "Set ASKGRAPH_CACHE to a folder that can be written."
        ) from None


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def _prune(folder: Path) -> None:
    """Removes what killed builds left, and snapshots that are long unused or beyond the quota."""
    now = time.time()
    with suppress(OSError):  # another process may be pruning too
        for workshop in folder.glob(f"{_WORKSHOP}*"):
            if workshop.stat().st_mtime < now - _DAY:
                shutil.rmtree(workshop)
        snapshots = [(path.stat(), path) for path in folder.glob(_SNAPSHOTS)]
        total = 0
        for stat, path in sorted(snapshots, key=lambda pair: -pair[0].st_mtime):
            total += stat.st_size
            if stat.st_mtime < now - (_DAY if total > _KEPT_BYTES else _KEPT_FOR):
                path.unlink()
