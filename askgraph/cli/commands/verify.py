"""The command that checks a saved reply."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askgraph.cli.exits import REFUSED_OR_FAILED
from askgraph.cli.files import load
from askgraph.cli.options import Engine, EngineName, Json, Model, Source, Today
from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.verifier.findings import Verification
    from askgraph.answering.verifier.saved import Saved

MAX_REPLY = 256 << 20  # bytes


def verify(
    source: Source,
    reply: Annotated[
        str,
        typer.Argument(metavar="REPLY", help="A reply from `ask --json`; - for standard input."),
    ],
    as_json: Json = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Check a saved reply against the data."""
    from askgraph.answering.reply import json as exact_json

    saved = _read(reply)
    result = (
        load(source, model, engine)
        .verifier(Path(source), model)
        .verify(saved.reply, today, saved.unknown)
    )
    print(exact_json.dumps({"format": 1, **asdict(result)}) if as_json else _text(result))
    if result.verdict != "verified":
        raise typer.Exit(REFUSED_OR_FAILED)


def _read(path: str) -> "Saved":
    from pydantic import ValidationError

    from askgraph.answering.reply.json import RepeatedKeyError
    from askgraph.answering.verifier.saved import read_saved

    name = "Standard input" if path == "-" else path
    try:
        if path == "-":
            content = sys.stdin.buffer.read(MAX_REPLY + 1)
        else:
            with Path(path).open("rb") as file:
                content = file.read(MAX_REPLY + 1)
    except OSError as error:
        raise AskgraphError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > MAX_REPLY:
        raise AskgraphError(f"{name} is over the limit of {MAX_REPLY >> 20} MB for a reply.")
    try:
        return read_saved(content)
    except RepeatedKeyError as error:
        raise AskgraphError(f"{name} is not a reply: it gives {error!s:.60} twice.") from None
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",):
            raise AskgraphError(f"{name}: this askgraph reads only replies of format 1.") from None
        where = ".".join(map(str, first["loc"][:4])) or "the whole"
        raise AskgraphError(f"{name} is not a reply: {where}: {first['msg']}.") from None
    except json.JSONDecodeError as error:
        problem = (
            f"is not JSON: {error.msg}, at line {error.lineno}. Save a reply with `ask --json`"
        )
        if error.msg == "Extra data":
            problem = "holds more than one reply. Verify them one at a time"
        raise AskgraphError(f"{name} {problem}.") from None
    except UnicodeDecodeError:
        raise AskgraphError(f"{name} is not UTF-8 text.") from None
    except (ValueError, ArithmeticError, RecursionError):
        raise AskgraphError(
            f"{name} is not a reply: it is too deep or a number too long."
        ) from None


def _text(result: "Verification") -> str:
    lines = [
        result.summary,
        *(f"  problem    {each.where}: {each.message}" for each in result.problems),
        *(f"  unchecked  {each.where}: {each.message}" for each in result.unchecked),
        *(f"  checked    {each}" for each in result.checked),
    ]
    return "\n".join(map(printable, lines))
