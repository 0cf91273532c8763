"""The merges and near misses of a snapshot, as plain data for `matches`."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from askgraph.answering.reply import json as exact_json
from askgraph.graph.merges import Verdict
from askgraph.graph.snapshot import Snapshot


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)


class MatchedRecord(_Part):
    table: str
    key: str = Field(description="What `merge` and `apart` call it in the model.")
    name: str | None
    source: str
    locator: str


class MatchedPair(_Part):
    verdict: Verdict
    reason: str
    records: tuple[MatchedRecord, MatchedRecord]


class MatchedType(_Part):
    name: str
    sources: tuple[str, ...]
    entities: int
    pairs: tuple[MatchedPair, ...]


class Matches(_Part):
    format: Literal[1] = 1
    snapshot: str
    types: tuple[MatchedType, ...]

    def to_json(self) -> str:
        return exact_json.dumps(self.model_dump())


def matches_of(snapshot: Snapshot) -> Matches:
    types = (
        MatchedType(
            name=entity.name,
            sources=entity.sources,
            entities=entity.rows,
            pairs=tuple(
                MatchedPair.model_validate(match)
                for verdict in get_args(Verdict)
                for match in snapshot.merges.matches(entity.name, verdict)
            ),
        )
        for entity in snapshot.schema.types
        if entity.sources
    )
    return Matches(snapshot=snapshot.id, types=tuple(types))
