"""From a URL and a model to a live snapshot: read the catalogue, infer the rest, keep no rows."""

import hashlib
import os
from functools import partial
from pathlib import Path

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.building.assembly import assemble
from askgraph.graph.building.build import infer
from askgraph.graph.building.draft import MAX_COLUMNS, Table, distinct_name
from askgraph.graph.building.hiding import check_names, hide
from askgraph.graph.cache import SETTINGS
from askgraph.graph.inference.profiles import define_forms
from askgraph.graph.inference.steps import STAGES, run_steps
from askgraph.graph.live.address import parse_address
from askgraph.graph.live.catalogue import Entry, read_catalogue
from askgraph.graph.live.connection import Server
from askgraph.graph.live.drivers import server_at
from askgraph.graph.live.kept import kept
from askgraph.graph.live.orders import add_orders
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.survey import LiveDraft, Survey
from askgraph.graph.live.tables import LiveLink, LiveTable
from askgraph.graph.model.checks import check_paths
from askgraph.graph.model.file import parse_model
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.model.shape import Model, Place
from askgraph.graph.snapshot import FORMAT, read_model


def open_live(url: str, model: str | os.PathLike[str] | None = None) -> LiveSnapshot:
    """Raises `SourceError` or `ModelError`."""
    server = server_at(parse_address(url))
    content = b"" if model is None else read_model(Path(model))
    given = Model(version=1) if model is None else parse_model(content, Path(model).name)
    _refuse_copying(given)
    with server.transaction():
        entries = read_catalogue(server)
        about = f"askgraph live {FORMAT} {server.address.path} {entries}\0".encode()
        name = hashlib.sha256(about + content).hexdigest()
        make = partial(_survey, server, entries, given)
        if server.dialect == "trino":
            shown = [each for each in entries if given.of(each.path[-1]).hide is not True]
            survey = kept(name, server, shown, make)
        else:
            survey = make()
    distinct = {(owner, x): n for owner, each in survey.distinct.items() for x, n in each.items()}
    return LiveSnapshot(name, survey.schema, server, survey.tables, distinct)


def _survey(server: Server, entries: list[Entry], given: Model) -> Survey:
    taught = InferredModel.over(given)
    # With no temporary directory, no sampled row can spill to disk.
    with duckdb.connect(config={**SETTINGS, "temp_directory": ""}) as memory:
        draft = LiveDraft(memory, server)
        draft.run("SET enable_progress_bar = false")
        define_forms(draft)
        _add_tables(draft, entries, taught)
        if not draft.tables:
            why = draft.notes[0] if draft.notes else "The model hides them all."
            raise SourceError(f"No table of {server.address} can be read. {why}")
        draft.report("Finding keys and relations")
        draft.settle_columns()
        hide(draft, taught, [table.name for table in draft.tables if table.name in taught.types])
        check_names(draft, given, given.types.keys())
        _refuse_other_kinds(draft, taught)
        infer(draft, taught)
        draft.settle_names()
        add_orders(draft, taught)
        run_steps(draft, taught, tuple(stage for stage in STAGES if stage != "structure"))
        schema = assemble(draft, taught)
        check_paths(schema, taught)
    tables = {table.name: _described(table, draft) for table in draft.tables}
    distinct = {t.name: {c.name: draft.distinct(t, c) for c in t.columns} for t in draft.tables}
    return Survey(schema, tables, distinct, draft.complete)


def _add_tables(draft: LiveDraft, entries: list[Entry], model: Model) -> None:
    names: dict[tuple[str, ...], str] = {}
    for entry in entries:
        *_, schema, name = entry.path
        name = f"{schema}_{name}" if name in names.values() else name
        names[entry.path] = distinct_name(name, names.values())
    for name in model.types:
        if name not in names.values():
            raise model.unknown(("types", name), "table", name, names.values())
    for entry in entries:
        name = names[entry.path]
        if model.of(name).hide is True:
            continue
        if not entry.columns:
            draft.notes.append(f"{name} was skipped: none of its columns can be read.")
        elif len(entry.columns) > MAX_COLUMNS:
            draft.notes.append(f"{name} was skipped: it has over {MAX_COLUMNS:,} columns.")
        else:
            draft.notes += [f"{name}.{x} was skipped: {why}." for x, why in entry.skipped.items()]
            draft.report(f"Sampling {name}")
            draft.add(name, entry, names)


def _refuse_copying(model: Model) -> None:
    """These settings rewrite cells or make new rows, which only a copy of the data allows."""
    places: list[Place] = [
        (name,)
        for name in ("encoding", "dates", "decimal", "blanks", "matching", "time_zone")
        if getattr(model, name)
    ]
    for name, given in model.types.items():
        if given.parts:
            places.append(("types", name, "from"))
        made = ("things", "periods", "sides", "stack", "shown_by")
        places += [("types", name, setting) for setting in made if getattr(given, setting)]
        for column, attribute in given.attributes.items():
            for setting in ("dates", "decimal", "blanks", "separator", "order", "time"):
                if getattr(attribute, setting):
                    places.append(("types", name, "attributes", column, setting))
    for place in places:
        problem = f"`{place[-1]}:` does not apply to a live source, whose rows are not copied."
        raise model.error(place, f"{problem} Remove it, or do the same in a view.")


def _refuse_other_kinds(draft: LiveDraft, model: Model) -> None:
    for table in draft.tables:
        for column in table.columns:
            if model.attribute(table.name, column.name).kind not in (None, column.kind):
                raise model.error(
                    ("types", table.name, "attributes", column.name, "kind"),
                    f"`kind:` cannot change a live source's column, and {column.name} is "
                    f"{draft.stored[column].server_type}. Remove it, or cast the column in a view.",
                )


def _described(table: Table, draft: LiveDraft) -> LiveTable:
    entry, stored = draft.entries[table], draft.stored
    # A key that some rows lack cannot tell those rows apart.
    whole = all(column.filled == table.rows or not stored[column].nullable for column in table.key)
    key = tuple(stored[column] for column in table.key) if whole else ()
    filled = {column.name for column in key if not column.nullable}
    return LiveTable(
        entry.path,
        {column.name: stored[column] for column in table.columns if not column.hidden},
        key,
        bool(key) and len(filled) == len(key) and entry.is_unique(filled),
        {
            link.name: LiveLink(
                tuple(stored[column] for column in link.columns),
                link.target.name,
                tuple(stored[column] for column in link.target_columns),
                draft.is_guaranteed(link),
            )
            for link in draft.links_from(table)
        },
        entry.is_view,
    )
