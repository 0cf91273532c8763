"""One table as the steps of structure see it: its visible columns, and a sample of its texts."""

from functools import cached_property
from typing import Any

from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.made import columns_named
from askgraph.graph.inference.roles import is_code
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.schema import Kind

_SAMPLE = 2_000  # rows


def literal(text: str) -> str:
    """A text as SQL and the model's expressions both write it."""
    return "'" + text.replace("'", "''") + "'"


class Sheet:
    def __init__(self, draft: Draft, model: InferredModel, table: Table) -> None:
        self.draft = draft
        self.model = model
        self.table = table

    def columns(self, *kinds: Kind) -> list[Column]:
        """Those that hold something and can be asked about, of these kinds or of any."""
        return [
            column
            for column in self.table.columns
            if column.filled and not column.hidden and (not kinds or column.kind in kinds)
            if self.model.attribute(self.table.name, column.name).prominence != "none"
        ]

    def own(self, *kinds: Kind) -> list[Column]:
        """As `columns`, less those that a relation goes by."""
        near = (x.columns for x in self.draft.links if x.source is self.table)
        far = (x.target_columns for x in self.draft.links if x.target is self.table)
        linked = {column for columns in (*near, *far) for column in columns}
        return [column for column in self.columns(*kinds) if column not in linked]

    def figures(self) -> list[Column]:
        return [x for x in self.own("number") if not is_code(x) and "year" not in x.words]

    @property
    def is_derived(self) -> bool:
        return self.table.name in self.draft.recipes

    @property
    def is_file(self) -> bool:
        """A database's tables were designed, so nothing is taken to lie inside them."""
        return not self.is_derived and not any(origin.by_key for origin in self.table.origins)

    def is_open(self, setting: str, column: Column | None = None) -> bool:
        """Whether nobody has given the setting yet."""
        name = self.table.name
        section = self.model.attribute(name, column.name) if column else self.model.of(name)
        return setting not in section.model_fields_set

    def named(self, setting: str) -> tuple[Column, ...]:
        """The visible columns that one of the type's settings lists."""
        names, place = getattr(self.model.of(self.table.name), setting), self.place(setting)
        return tuple(x for x in columns_named(self.table, names, place, self.model) if not x.hidden)

    def place(self, *setting: str) -> tuple[str, ...]:
        return "types", self.table.name, *setting

    def state(self, of: Column | None, setting: str, value: Any, why: str, note: str = "") -> bool:
        return self.model.state(self.table, of, setting, value, why, note)

    def select(self, outputs: str, rest: str = "") -> list[Any]:
        return self.draft.run(f"SELECT {outputs} FROM {self.table.typed} {rest}")

    def values(self, column: Column) -> list[Any]:
        """All its different values, in order. For a column that has few."""
        if column in self._sample and self.table.rows <= _SAMPLE:
            return sorted(set(self._sample[column]))
        rest = f"WHERE {column.value} NOTNULL ORDER BY 1"
        return [value for (value,) in self.select(f"DISTINCT {column.value}", rest)]

    def sample(self, column: Column) -> list[str]:
        """The filled cells of a text column, in rows spread evenly over the table."""
        return self._sample.get(column, [])

    @cached_property
    def _sample(self) -> dict[Column, list[str]]:
        texts = self.columns("text")
        outputs = ", ".join(f"left({column.value}, 400)" for column in texts)
        rows = self.select(outputs, f"WHERE rowid % {self.stride} = 0") if texts else []
        return {x: [row[at] for row in rows if row[at] is not None] for at, x in enumerate(texts)}

    @property
    def stride(self) -> int:
        return 1 if self.draft.is_sampled(self.table) else -(-self.table.rows // _SAMPLE) or 1
