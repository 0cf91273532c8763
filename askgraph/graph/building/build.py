"""From a source and a model to a snapshot file: read, type, infer, and write."""

from pathlib import Path

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.building.assembly import assemble
from askgraph.graph.building.draft import Draft
from askgraph.graph.building.writing import write
from askgraph.graph.cache import SETTINGS
from askgraph.graph.inference.conversion import convert
from askgraph.graph.inference.keys import find_key, find_link_key, find_naming
from askgraph.graph.inference.made import columns_named, make_types
from askgraph.graph.inference.profiles import define_forms
from askgraph.graph.inference.relations import find_relations
from askgraph.graph.inference.steps import STAGES, run_steps
from askgraph.graph.inference.units import find_units
from askgraph.graph.matching.merging import merge_sources
from askgraph.graph.model.checks import check_paths
from askgraph.graph.model.file import parse_model
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.nested import shorten_names
from askgraph.graph.readers.source import Source

_MEMORY = "2500MB"  # beyond it, DuckDB spills to disk


def build(source: Source, model_file: tuple[bytes, str] | None, target: Path) -> None:
    model = InferredModel.over(parse_model(*model_file) if model_file else Model(version=1))
    spill = {"memory_limit": _MEMORY, "temp_directory": str(target.with_name("spill"))}
    try:
        with duckdb.connect(config={**SETTINGS, **spill}) as database:
            draft = Draft(database)
            draft.run("SET enable_progress_bar = false")
            define_forms(draft)
            source.read(draft, model)
            shorten_names(draft)
            draft.report("Finding what each column holds")
            convert(draft.tables, draft, model)
            make_types(draft, model)
            hide(draft, model, [name for name in model.types if name not in model.matching])
            _hide_before_merging(draft, model)
            draft.report("Finding keys and relations")
            infer(draft, model)
            if model.matching:
                merge_sources(draft, model)
                hide(draft, model, [name for name in model.types if name in model.matching])
            draft.report("Inferring what the data means")
            run_steps(draft, model, STAGES)
            schema = assemble(draft, model)
            check_paths(schema, model)
            draft.report("Writing the snapshot")
            write(draft, schema, target)
    except (duckdb.IOException, duckdb.OutOfMemoryException, duckdb.TransactionException) as error:
        cause = str(error).splitlines()[0]
        raise SourceError(f"Cannot build the snapshot in {target.parent.parent}: {cause}") from None


def _hide_before_merging(draft: Draft, model: Model) -> None:
    """A source that has the merged type's name may lack some of the columns that the type hides."""
    for name in model.matching:
        hidden, table = model.of(name).hide, draft.table(name)
        if hidden is True:
            problem = "a merged type cannot be hidden. Remove it from `matching:` first."
            raise model.error(("types", name, "hide"), problem)
        if table and hidden:
            for column in table.columns:
                column.hidden |= column.name in hidden


def hide(draft: Draft, model: Model, names: list[str]) -> None:
    tables = {table.name: table for table in draft.tables}
    for name in names:
        given = model.types[name]
        if name not in tables:
            error = model.unknown(("types", name), "table", name, tables)
            raise type(error)(f"{error} To make a new type, give it `from:`.")
        for attribute in given.attributes:
            columns_named(
                tables[name], [attribute], ("types", name, "attributes", attribute), model
            )
        if given.hide is True:
            draft.tables.remove(tables[name])
        elif given.hide:
            for column in columns_named(tables[name], given.hide, ("types", name, "hide"), model):
                column.hidden = True
    if not draft.tables:
        raise model.error(("types",), "every type is hidden. Leave one to ask about.")


def infer(draft: Draft, model: Model) -> None:
    for table in draft.tables:
        find_key(table, draft, model)
    find_relations(draft, model)
    for table in draft.tables:
        find_link_key(table, draft, model)
        find_naming(table, draft, model)
    for table in draft.tables:
        find_units(table, draft)
