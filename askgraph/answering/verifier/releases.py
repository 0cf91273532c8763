"""The ids that earlier releases gave to the snapshot of this very source and model.

An id is a hash of the content and of the snapshot's format. Hashing today's content the old way
tells a reply that an earlier release made on the same data from one that was made on other data.
"""

import hashlib
import os
from pathlib import Path

from askgraph.errors import reading
from askgraph.graph.readers.source import find_source
from askgraph.graph.snapshot import FORMAT

_FIRST = 2  # the format of the first release

# How format 2 chose a folder's files. This is a record: it must not follow `graph/readers`.
_READ = (
    ".csv .tsv .xlsx .xlsm .json .jsonl .ndjson .parquet .pq .sqlite .sqlite3 .db .db3 .duckdb "
    ".ddb .ttl .nt .nq .trig .rdf .owl .jsonld .graphml"
)
_SKIPPED = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx or CSV"),
    **dict.fromkeys((".gz", ".zip", ".bz2", ".xz", ".zst", ".7z"), "unpack it first"),
    **dict.fromkeys((".txt", ".triples", ".xml"), "such a file is read only when it is the source"),
}
_CLUTTER = ("thumbs.db", "package.json", "package-lock.json", "datapackage.json", "tsconfig.json")


def earlier_ids(source: Path, model: Path | None) -> set[str]:
    found = find_source(source)
    model = model or found.model
    with reading(source):
        taught = os.fsencode(model.name) + b"\0" + model.read_bytes() if model else b""
        digests = dict.fromkeys(range(_FIRST, FORMAT), found.digest())
        digests[_FIRST] = _first_digest(source)
    return {
        hashlib.sha256(f"askgraph snapshot {number}\0".encode() + digest + taught).hexdigest()
        for number, digest in digests.items()
    }


def _first_digest(source: Path) -> bytes:
    files, skipped = [] if source.is_dir() else [source], []
    for entry in sorted(source.iterdir()) if source.is_dir() else ():
        suffix = entry.suffix.lower()
        if entry.name[0] in ".~":
            continue
        if why := "it is a folder" if entry.is_dir() else _SKIPPED.get(suffix):
            skipped.append(f"{entry.name} was skipped: {why}.")
        elif suffix in _READ.split() and entry.name.lower() not in _CLUTTER:
            files.append(entry)
    logs = [Path(f"{path.resolve()}{end}") for path in files for end in ("-wal", ".wal")]
    digest = hashlib.sha256(os.fsencode("/".join(skipped)) + b"\0")
    for path in (*files, *(log for log in logs if log.is_file() and log.stat().st_size)):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + b"\0")
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.digest()
