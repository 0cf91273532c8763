"""The file of gold cases: its shape, and errors that give the line."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from askgraph.answering.reply.model import Cell, RefusalCode, RouteKind
from askgraph.errors import AskgraphError

Metric = Literal[
    "right", "wrong", "refused", "invented", "route", "reason", "reading", "faithfulness",
]  # fmt: skip

# YAML's own rules would read 19.99 as a float and the postcode 01234 as a number.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_WORDS: dict[str, bool | None] = {"": None, "~": None, "null": None, "true": True, "false": False}
_STRICTEST: dict[Metric, int] = {
    "right": 100, "wrong": 0, "invented": 0, "route": 100, "reason": 100, "reading": 100,
}  # fmt: skip


class CasesError(AskgraphError):
    """The file of cases is unreadable or has the wrong shape."""


def _rows(value: object) -> object:
    if not isinstance(value, list) or not all(isinstance(row, list) and row for row in value):
        raise ValueError("expected a list of rows, like [[Acme, 12]], or [] for none")
    if any(isinstance(cell, list | dict) for row in value for cell in row):
        raise ValueError("a cell is one value; quote text that holds a colon or a bracket")
    if len({len(row) for row in value}) > 1:
        raise ValueError("every row needs the same number of cells")
    return value


def _date(value: object) -> date:
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("expected a date like 2025-03-31") from None


_Date = Annotated[date, BeforeValidator(_date)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Case(_Strict):
    question: str
    rows: Annotated[tuple[tuple[Cell, ...], ...], BeforeValidator(_rows)] | None = None
    refusal: RefusalCode | None = None
    route: RouteKind | None = None
    today: _Date | None = None
    ordered: bool = False
    places: int | None = Field(default=None, ge=0, le=28)
    sql: str | None = None

    @model_validator(mode="after")
    def _one_expectation(self) -> Self:
        if (self.rows is None) == (self.refusal is None):
            raise ValueError("a case needs either `rows` or `refusal`")
        return self


class _File(_Strict):
    version: Literal[1]
    today: _Date | None = None
    floors: dict[Metric, Annotated[Decimal, Field(ge=0, le=100)]] = Field(
        default={metric: Decimal(floor) for metric, floor in _STRICTEST.items()}, min_length=1
    )
    cases: list[Case] = Field(min_length=1)


@dataclass(frozen=True)
class Suite:
    name: str
    today: date | None
    floors: dict[Metric, Decimal]
    cases: tuple[tuple[int, Case], ...]  # each with the line that it starts on
    named: bool = False  # whether the floors are the file's own


def read_suite(path: Path) -> Suite:
    root = _compose(path)
    try:
        file = _File.model_validate(_plain(root, path, {}))
    except RecursionError:
        raise CasesError(f"{path}: an anchor contains itself.") from None
    except ValidationError as error:
        # Another version's keys mean nothing here, so its version is the thing to report.
        if any(e["loc"] == ("version",) and e["type"] != "missing" for e in error.errors()):
            where = f"{path}, line {_line(root, ('version',))}"
            raise CasesError(f"{where}: this askgraph reads only `version: 1`.") from None
        # A misspelt key also makes a key go missing, and is the better one to report.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        keys = [part for part in first["loc"] if isinstance(part, str) and part != "[key]"]
        subject = f"`{keys[-1]}`: " if keys else ""
        problem = {
            "extra_forbidden": "no such key",
            "missing": "this key is required",
            "model_type": "expected keys and values",
        }.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise CasesError(f"{path}, line {_line(root, first['loc'])}: {subject}{problem}.") from None
    cases = tuple((_line(root, ("cases", place)), case) for place, case in enumerate(file.cases))
    return Suite(path.name, file.today, file.floors, cases, "floors" in file.model_fields_set)


def _compose(path: Path) -> Node:
    try:
        root: Node | None = YAML(typ="safe", pure=True).compose(path.read_text("utf-8-sig"))
    except OSError as error:
        raise CasesError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CasesError(f"{path} is not UTF-8 text.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise CasesError(f"{path}, line {line}: not YAML: {error.problem}.") from None
    except (YAMLError, RecursionError, ValueError) as error:
        raise CasesError(f"{path} is not YAML: {str(error).splitlines()[0]}.") from None
    if root is None:
        raise CasesError(f"{path} is empty.")
    return root


def _plain(node: Node, path: Path, done: dict[int, Any]) -> Any:
    """The node as lists, dicts and cells. `done` keeps aliases of aliases from multiplying."""
    if isinstance(node, ScalarNode):
        return node.value if node.style else _unquoted(node.value)
    if id(node) not in done:
        if isinstance(node, SequenceNode):
            done[id(node)] = [_plain(item, path, done) for item in node.value]
        else:
            mapping = {}
            for key, value in node.value:
                where = f"{path}, line {key.start_mark.line + 1}"
                if not isinstance(key, ScalarNode):
                    raise CasesError(f"{where}: a key must be a word.")
                if key.value in mapping:
                    raise CasesError(f"{where}: `{key.value}` is given twice.")
                mapping[key.value] = _plain(value, path, done)
            done[id(node)] = mapping
    return done[id(node)]


def _unquoted(text: str) -> Cell:
    if not _NUMBER.fullmatch(text):
        return _WORDS.get(text, text)
    return Decimal(text) if "." in text else int(Decimal(text))


def _line(node: Node, location: tuple[int | str, ...]) -> int:
    """The line of the deepest part of `location` that the file has."""
    marked = node
    for part in location:
        if isinstance(node, SequenceNode) and isinstance(part, int):
            marked = node = node.value[part]
        elif isinstance(node, MappingNode):
            marked, node = next(
                (pair for pair in node.value if pair[0].value == part), (marked, node)
            )
    return int(marked.start_mark.line) + 1
