"""What a snapshot knows of itself, and how that is stored as JSON."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from askgraph.graph.building.draft import Origin
from askgraph.graph.schema import (
    Adjective,
    Attribute,
    Definition,
    EntityType,
    Inference,
    Relation,
    Schema,
    Verb,
)
from askgraph.graph.storage import Statistics

_PARTS: dict[str, Any] = {
    "types": EntityType,
    "attributes": Attribute,
    "measures": Definition,
    "conditions": Definition,
    "adjectives": Adjective,
    "relations": Relation,
    "verbs": Verb,
    "uninferred": Schema,
    "inferences": Inference,
}


class Catalog(NamedTuple):
    schema: Schema
    statistics: dict[str, dict[str, Statistics]]
    origins: dict[str, list[Origin]]  # by type

    def to_json(self) -> str:
        return json.dumps([asdict(self.schema), self.statistics, self.origins])

    @staticmethod
    def from_json(text: str) -> "Catalog":
        schema, statistics, origins = json.loads(text)
        return Catalog(
            _revive(schema, Schema),
            {
                owner: {name: Statistics(*facts) for name, facts in columns.items()}
                for owner, columns in statistics.items()
            },
            {owner: [Origin(*each) for each in found] for owner, found in origins.items()},
        )


def _revive(data: Any, kind: Any) -> Any:
    if isinstance(data, list):
        return tuple(_revive(item, kind) for item in data)
    if isinstance(data, dict):
        return kind(**{key: _revive(value, _PARTS.get(key)) for key, value in data.items()})
    return data
