"""Reads one candidate, as words or as JSON, to a query that is safe to run."""

from datetime import date
from typing import Any

from askgraph.answering.browsing.evidence import read_query
from askgraph.answering.reader import Reader
from askgraph.answering.reply import json as exact_json
from askgraph.answering.verdict import Refused
from askgraph.reasoning.algebra import serial
from askgraph.reasoning.algebra.plan import Query
from askgraph.reasoning.algebra.shapes import PlanError

MAX_CANDIDATES = 8
MAX_CHARACTERS = 20_000  # of one candidate, as compact JSON


def read_candidate(reader: Reader, candidate: object, today: date) -> Query:
    """Raises `PlanError` with the reason why it is no plan for this data."""
    try:
        if len(exact_json.dumps(candidate)) > MAX_CHARACTERS:
            raise PlanError(f"it is over the limit of {MAX_CHARACTERS:,} characters")
        if isinstance(candidate, str):
            return _asked(reader, candidate.encode("utf-8", "replace").decode().strip(), today)
        query = read_query(_with_bodies(reader, candidate), reader.snapshot.schema)
        # A plan could give a measure of the model another body, which its reading would hide.
        if _asked(reader, reader.wording.question(query), today) != query:
            raise PlanError("its reading does not give it back; leave `body` out of a `defined`")
    except RecursionError:
        raise PlanError("it nests too deeply") from None
    return query


def _asked(reader: Reader, text: str, today: date) -> Query:
    verdict, _ = reader.read(text, today)
    if isinstance(verdict, Refused):
        raise PlanError(f"its words are refused as {verdict.code}: {verdict.message.rstrip('.')}")
    return verdict.query


def _with_bodies(reader: Reader, candidate: object) -> Any:
    """The JSON with the model's own body in each `defined` node that has none."""
    bodies: dict[str, list[dict[str, Any]]] = {}
    for (_, label), defined in reader.world.definitions.items():
        bodies.setdefault(label, []).append(serial.to_json(defined.body))

    def filled(data: object) -> Any:
        if isinstance(data, list):
            return [filled(each) for each in data]
        if not isinstance(data, dict):
            return data
        node = {name: filled(part) for name, part in data.items()}
        if node.get("node") == "defined" and "body" not in node:
            found = bodies.get(label := str(node.get("label")), [])
            if len(found) != 1:
                owners = "several types" if found else "no type"
                raise PlanError(f"the model defines {label!r} for {owners}")
            node["body"] = found[0]
        return node

    return filled(candidate)
