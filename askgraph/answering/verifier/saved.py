"""Reads a saved reply strictly, so that it cannot show one thing and be checked for another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Reply


class Saved(NamedTuple):
    reply: Reply
    unknown: tuple[str, ...]  # the places of fields that no reply of this release has


def read_saved(content: str | bytes) -> Saved:
    """Raises what `Reply.from_json` does, and `RepeatedKeyError`."""
    given = exact_json.loads(content, strict=True)
    reply = Reply.model_validate(given)
    return Saved(reply, tuple(_unknown(given, reply.model_dump(), "")))


def _unknown(given: Any, kept: Any, where: str) -> Iterator[str]:
    if isinstance(given, dict) and isinstance(kept, dict):
        for key, part in given.items():
            inner = f"{where}.{key}" if where else key
            yield from _unknown(part, kept[key], inner) if key in kept else [inner[:200]]
    elif isinstance(given, list) and isinstance(kept, list | tuple) and where != "rows":
        for place, pair in enumerate(zip(given, kept, strict=False)):
            yield from _unknown(*pair, f"{where}[{place}]")
