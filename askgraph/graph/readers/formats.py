"""Chooses the reader for each file. Each is imported only when a file needs it."""

import re
from importlib import import_module
from pathlib import Path

from askgraph.errors import SourceError, reading
from askgraph.graph.building.draft import Draft, Table
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.graphs import neo4j, triples
from askgraph.graph.readers.suffixes import KINDS, SUFFIXES, UNREAD

# A module of this package, and its function that stages one file.
_READERS = {
    "table": ("delimited", "read"),
    "triples": ("graphs.triples", "read"),
    "sqlite": ("sqlite", "read"),
    "duckdb": ("columnar", "read_duckdb"),
    "parquet": ("parquet", "read"),
    "workbook": ("workbooks.workbook", "read"),
    "json": ("json_file", "read"),
    "graphml": ("graphs.graphml", "read"),
}
_SIGNATURES = {
    "sqlite": rb"SQLite format 3\0",
    "duckdb": rb"(?s).{8}DUCK[^ -~]",
    "parquet": rb"PAR1\x15",
}
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\x89PNG")
_HEAD = 1 << 16  # bytes


def read_files(paths: list[Path], draft: Draft, model: Model) -> None:
    """RDF files together make one graph, and so do Neo4j's lists of nodes and edges."""
    formats = {path: _format(path, model) for path in paths}
    lists = neo4j.find_lists([path for path in paths if formats[path] in ("table", "json")], model)
    for path, name in formats.items():
        draft.report(f"Reading {path.name}")
        if name == "empty":
            draft.notes.append(f"{path.name} was skipped: it is empty.")
        elif name != "rdf" and path not in lists:
            module, function = _READERS[name]
            known = list(draft.tables)
            with reading(path):
                getattr(import_module(f"{__package__}.{module}"), function)(path, draft, model)
            if name == "sqlite":
                _keep_references(draft.tables[len(known) :])
    if lists:
        neo4j.read(lists, draft, model)
    if graph := [path for path in paths if formats[path] == "rdf"]:
        from askgraph.graph.readers.graphs import rdf

        rdf.read(graph, draft, model)


def _keep_references(tables: list[Table]) -> None:
    """A database's relations stay within it, though another file took a table's name first."""
    renamed = {table.origins[0].source.lower(): table.name for table in tables}
    for table in tables:
        table.foreign_keys = [
            key._replace(target=renamed.get(key.target.lower(), key.target))
            for key in table.foreign_keys
        ]


def _format(path: Path, model: Model) -> str:
    with reading(path), path.open("rb") as file:
        head = file.read(_HEAD)
    suffix = path.suffix.lower()
    if not head:
        return "empty"
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return name
    if suffix in UNREAD:
        raise SourceError(f"{path} cannot be read: {UNREAD[suffix]}.")
    if head.startswith(_PACKED) and SUFFIXES.get(suffix, "table") in ("table", "json"):
        raise SourceError(f"{path} is not text: it is a workbook, archive or document.")
    if suffix in (".txt", ".triples", ".tsv", ".csv"):
        return "triples" if triples.holds_triples(path, model) else "table"
    if suffix == ".xml" and (root := re.search(rb"<(graphml|\w+:RDF)\b", head)):
        return "graphml" if root[1] == b"graphml" else "rdf"
    if suffix == ".json" and re.search(rb'"@context"\s*:', head):
        return "rdf"
    if SUFFIXES.get(suffix) in ("sqlite", "duckdb"):
        what = "DuckDB" if SUFFIXES[suffix] == "duckdb" else "SQLite"
        raise SourceError(f"{path} is not a {what} database.")
    if suffix not in SUFFIXES:
        raise SourceError(f"{path} is not a kind of source that askgraph reads: {KINDS}.")
    return SUFFIXES[suffix]
