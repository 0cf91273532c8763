"""Replaces the sources of each matched type by one table, with a row for each entity."""

import json
from collections import Counter
from collections.abc import Iterator

from askgraph.english.folding import fold
from askgraph.graph.building.assembly import label_of
from askgraph.graph.building.draft import Column, Draft, Link, Table, distinct_name
from askgraph.graph.inference.conversion import convert
from askgraph.graph.inference.keys import find_key, find_naming
from askgraph.graph.inference.relations import correct_relations
from askgraph.graph.matching.clusters import Clusters, ForcedError
from askgraph.graph.matching.pairs import MAX_PAIRS, Comparer, Entry, Field
from askgraph.graph.matching.sources import Shared, Sources
from askgraph.graph.matching.values import Chooser, Difference
from askgraph.graph.merges import TABLES, Record
from askgraph.graph.model.shape import Model


def merge_sources(draft: Draft, model: Model) -> None:
    """Runs after inference, so that what refers to a source can be led to the merged type."""
    for name, columns in TABLES.items():
        draft.run(f"CREATE TABLE {name} (type TEXT, {columns})")
    for name in model.matching:
        draft.report(f"Matching the records of {name}")
        _Merger(Sources(name, draft, model), draft, model).merge()


class _Merger:
    def __init__(self, sources: Sources, draft: Draft, model: Model) -> None:
        self._sources, self._draft, self._model = sources, draft, model
        if merged := next((table for table in sources.tables if table.sources), None):
            problem = f"{merged.name} is itself merged. List all the tables under one type."
            raise sources.error(("sources",), problem)
        self._records = sources.records()
        self._table = draft.new_table(
            sources.name, sources.attributes, sources.tables[0].origins[0]
        )
        self._table.sources = tuple(table.name for table in sources.tables)
        self._merged: dict[Column, Column] = {}
        for column, shared in zip(self._table.columns, sources.attributes.values(), strict=True):
            self._describe(column, shared)
            self._merged.update(dict.fromkeys(shared.columns.values(), column))

    def merge(self) -> None:
        draft, table, sources = self._draft, self._table, self._sources
        clusters = self._clusters()
        chooser = Chooser(sources, table.columns, self._records, self._model)
        targets = self._add_targets()
        entities = clusters.entities
        copies = [self._target_values(far, owner, entities) for far, (owner, _) in targets.items()]
        draft.stage(
            table,
            (
                (number, *chooser.values(members), *(next(each) for each in copies))
                for number, members in enumerate(entities)
            ),
        )
        units = [(column.unit, column.unit_from) for column in table.columns]
        convert([table], draft, self._model)
        for column, unit in zip(table.columns, units, strict=True):
            column.unit, column.unit_from = unit
        self._store(clusters, chooser.differences)
        differing = {each.attribute for each in chooser.differences}
        self._redirect({x: to for x, to in targets.items() if not self._is_common(x, differing)})
        draft.tables[draft.tables.index(sources.tables[0])] = table
        draft.tables = [each for each in draft.tables if each not in sources.tables]
        draft.run("; ".join(f"DROP TABLE {each.typed}" for each in sources.tables))
        self._inherit()

    def _describe(self, column: Column, shared: Shared) -> None:
        filled = {t: c for t, c in shared.columns.items() if c.filled} or shared.columns
        kinds = {each.kind for each in filled.values()}
        if kinds == {"date", "datetime"}:
            kinds = {"datetime"}
        column.declared, column.fixed = min(kinds) if len(kinds) == 1 else "text", True
        column.hidden = any(each.hidden for each in shared.columns.values())
        column.doubt = next((each.doubt for each in filled.values() if each.doubt), None)
        if not shared.role and len(kinds) > 1:
            column.doubt = column.doubt or "its sources hold different kinds of value"
        units = set()
        for table, own in filled.items():
            given = self._model.attribute(table.name, own.name)
            units.add(given.unit or own.unit)
            if path := given.unit_from or own.unit_from:
                holder = table.column(path)
                column.unit_from = self._sources.attribute_of(holder) if holder else path
        if len(units := units - {None}) > 1:
            problem = f"{column.name} is in {' and '.join(sorted(map(str, units)))} by source. "
            raise self._sources.error((), problem + "Give one another name under `columns:`.")
        column.unit = next(iter(units), None)

    def _clusters(self) -> Clusters:
        sources = self._sources
        roles = {
            n: it.role for n, it in sources.attributes.items() if it.role not in (None, "name")
        }
        fields = [Field(label_of(name), role or "") for name, role in roles.items()]
        numbers = {table.name: number for number, table in enumerate(sources.tables)}
        entries = [
            Entry(numbers[record.table], record.name, [sources.cell(record, x) for x in roles])
            for record in self._records
        ]
        comparer = Comparer(entries, fields)
        forced = sources.chosen("merge", self._records)
        try:
            clusters = Clusters(comparer, list(forced), sources.chosen("apart", self._records))
        except ForcedError as error:
            pair, why = error.args
            problem = f"these cannot be merged: {why}. Remove one of the entries."
            raise sources.error(("merge", forced[pair]), problem) from None
        if comparer.crowded:
            self._draft.notes.append(
                f"In matching {sources.name}, {comparer.crowded:,} of the names and values each "
                f"gave over {MAX_PAIRS} pairs of records, which were compared only if they "
                "shared something else."
            )
        return clusters

    def _add_targets(self) -> dict[Column, tuple[Table, Column]]:
        """A reference matches its own source's value, so a shared attribute will not do."""
        targets: dict[Column, tuple[Table, Column]] = {}
        for link in self._draft.links:
            for far in link.target_columns if link.target in self._sources.tables else ():
                shared = self._sources.attributes[self._merged[far].name]
                if len(shared.columns) > 1 and far not in targets:
                    taken = (each.name for each in self._table.columns)
                    copy = self._draft.new_column(distinct_name(far.name, taken))
                    copy.declared, copy.fixed, copy.hidden = far.kind, True, True
                    self._table.columns.append(copy)
                    targets[far] = link.target, copy
        return targets

    def _is_common(self, column: Column, differing: set[str]) -> bool:
        """Whether it is an identifier that all the sources write alike, which needs no copy."""
        merged = self._merged[column]
        identifier = self._sources.attributes[merged.name].role == "identifier"
        return identifier and merged.unique and merged.name not in differing

    def _target_values(
        self, far: Column, table: Table, entities: list[tuple[int, ...]]
    ) -> Iterator[str | None]:
        """An identifier that all the sources share also finds the entities that this one lacks."""
        merged = self._merged[far]
        common = self._sources.attributes[merged.name].role == "identifier"
        cells = [record.cells.get(merged.name) for record in self._records]
        holders = Counter(x for each in entities for x in {fold(cells[at] or "") for at in each})
        for members in entities:
            own = [at for at in members if self._records[at].table == table.name]
            if common and merged.declared == far.kind:
                own += [at for at in members if holders[fold(cells[at] or "")] == 1]
            yield next(filter(None, map(cells.__getitem__, own)), None)

    def _redirect(self, targets: dict[Column, tuple[Table, Column]]) -> None:
        tables, links = self._sources.tables, []
        own: dict[tuple[Column, ...], Link] = {}
        for link in self._draft.links:
            across = link.source in tables and link.target in tables
            if across and link.source is not link.target and link.basis != "the model":
                continue  # it says which record is the same, and not how two entities relate
            if link.target in tables:
                link.target_columns = tuple(
                    targets[far][1] if far in targets else self._merged[far]
                    for far in link.target_columns
                )
                link.target = self._table
            if link.source in tables:
                link.source, link.columns = (
                    self._table,
                    tuple(map(self._merged.__getitem__, link.columns)),
                )
                if twin := own.get(link.columns):
                    if twin.target_columns == link.target_columns:
                        continue
                    problem = f"{link.columns[0].name} refers to different records in each source. "
                    raise self._sources.error((), problem + "Rename one under `columns:`.")
                link.name = distinct_name(link.name, (each.name for each in own.values()))
                own[link.columns] = link
            links.append(link)
        self._draft.links = links

    def _inherit(self) -> None:
        table, sources, draft, model = self._table, self._sources, self._draft, self._model
        first = next(
            (each for each in sources.tables if each.name == table.name), sources.tables[0]
        )
        key = tuple(self._merged[column] for column in first.key)
        if key and draft.is_unique(table, key):
            table.key, table.key_basis = key, first.key_basis
        naming = next((each for each in table.columns if each.name == sources.naming), None)
        if naming and not naming.hidden and naming.kind == "text":
            table.naming = naming
            if first.naming and self._merged[first.naming] is naming:
                table.name_parts = tuple(self._merged[part] for part in first.name_parts)
        table.words = tuple(word for each in sources.tables for word in each.words)
        if first.name != table.name:
            given = model.of(table.name)
            if given.key is not None:
                find_key(table, draft, model)
            if given.name is not None:
                table.naming, table.name_parts = None, ()
                find_naming(table, draft, model)
            correct_relations(table, draft, model)

    def _store(self, clusters: Clusters, differences: list[Difference]) -> None:
        hidden = {column.name for column in self._table.columns if column.hidden}
        given = self._model.of(self._table.name).hide
        hidden.update(given if isinstance(given, list) else ())

        def shown(record: Record) -> tuple[str | None, ...]:
            cells = {name: text for name, text in record.cells.items() if name not in hidden}
            name = None if self._sources.naming in hidden else record.name
            return record.table, record.key, name, record.source, record.locator, json.dumps(cells)

        contents = {
            "_records": (
                (at, number, *shown(self._records[at]))
                for number, members in enumerate(clusters.entities)
                for at in members
            ),
            "_matches": ((*each.pair, each.verdict, each.reason) for each in clusters.decisions),
            "_differences": (each for each in differences if each.attribute not in hidden),
        }
        for name, rows in contents.items():
            width = TABLES[name].count(",") + 2
            cells = ", ".join(f"cells[{place + 1}]" for place in range(width))
            self._draft.insert(name, cells, ((self._table.name, *row) for row in rows), width)
