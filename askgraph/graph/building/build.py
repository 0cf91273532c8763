"""From a source and a model to a snapshot file: read, type, infer, and write."""

from pathlib import Path

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.building.assembly import assemble
from askgraph.graph.building.draft import Draft
from askgraph.graph.building.hiding import check_names, hide, hide_before_merging, mark_secrets
from askgraph.graph.building.writing import write
from askgraph.graph.cache import SETTINGS
from askgraph.graph.inference.conversion import convert
from askgraph.graph.inference.keys import find_key, find_link_key, find_naming
from askgraph.graph.inference.made import make_types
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
            mark_secrets(draft, model)
            draft.report("Finding what each column holds")
            convert(draft.tables, draft, model)
            make_types(draft, model)
            sourced = {table.name for table in draft.tables}
            hide(draft, model, [name for name in model.given.types if name not in model.matching])
            hide_before_merging(draft, model)
            draft.report("Finding keys and relations")
            infer(draft, model)
            if model.matching:
                merge_sources(draft, model)
                hide(draft, model, [name for name in model.types if name in model.matching])
            draft.report("Inferring what the data means")
            known = {table.name for table in draft.tables}
            run_steps(draft, model, STAGES[:1])
            hide(
                draft,
                model,
                [x.name for x in draft.tables if x.name in model.given.types.keys() - known],
            )
            check_names(draft, model.given, sourced)
            run_steps(draft, model, STAGES[1:])
            schema = assemble(draft, model)
            check_paths(schema, model)
            draft.report("Writing the snapshot")
            write(draft, schema, target)
    except (duckdb.IOException, duckdb.OutOfMemoryException, duckdb.TransactionException) as error:
        cause = str(error).splitlines()[0]
        raise SourceError(f"Cannot build the snapshot in {target.parent.parent}: {cause}") from None


def infer(draft: Draft, model: Model) -> None:
    for table in draft.tables:
        find_key(table, draft, model)
    find_relations(draft, model)
    for table in draft.tables:
        find_link_key(table, draft, model)
        find_naming(table, draft, model)
    for table in draft.tables:
        find_units(table, draft)
