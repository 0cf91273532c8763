"""Writes a reply down as a gold case."""

import re
import tempfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Cell, Reply
from askgraph.errors import AskgraphError
from askgraph.eval.cases import read_suite
from askgraph.graph.model.editing import locked, replace_file
from askgraph.graph.model.spelling import quoted

OPENING = "version: 1\ncases:\n"


def case_lines(reply: Reply, today: date | None) -> Iterator[str]:
    """An item of `cases:` that expects this reply, which must hold all its rows."""
    yield f"- question: {quoted(reply.question)}"
    if today:
        yield f"  today: {today}"
    if reply.refusal:
        yield f"  refusal: {reply.refusal.code}"
        return
    yield f"  route: {reply.route.kind}"
    if reply.plan and reply.plan.get("order"):
        yield "  ordered: true"
    yield "  rows:" if reply.rows else "  rows: []"
    yield from (f"    - [{', '.join(map(_cell, row))}]" for row in reply.rows)


def _cell(cell: Cell) -> str:
    return quoted(cell) if isinstance(cell, str) else exact_json.dumps(cell)


def cases_so_far(path: Path) -> int:
    """Raises `AskgraphError` unless the file is new or holds gold cases."""
    return len(read_suite(path).cases) if path.exists() else 0


def add_case(path: Path, reply: Reply) -> None:
    with locked(path):
        count = cases_so_far(path)
        text = path.read_text("utf-8", "replace") if count else OPENING
        item = re.search(r"^cases:.*?^( *)- ", text, re.MULTILINE | re.DOTALL)
        lines = (f"{item[1] if item else '  '}{x}\n" for x in case_lines(reply, reply.today))
        content = (text.removesuffix("\n") + "\n" + "".join(lines)).encode()
        with tempfile.TemporaryDirectory() as folder:
            (trial := Path(folder, path.name)).write_bytes(content)
            try:
                added = cases_so_far(trial) == count + 1
            except AskgraphError:
                added = False
        if not added:
            raise AskgraphError(f"Cannot add a case to {path}. Put `cases:` last in it.")
        replace_file(path, content)
