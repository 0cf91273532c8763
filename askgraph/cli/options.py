"""The arguments and flags that several commands share."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class EngineName(StrEnum):
    auto = "auto"
    memory = "memory"
    sql = "sql"


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date like 2025-03-31.") from None


Source = Annotated[
    str, typer.Argument(metavar="SOURCE", help="The data: a file, a folder, or a server's URL.")
]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="FILE", help="The model file. By default the one beside the data."
    ),
]
Today = Annotated[
    date | None,
    typer.Option(
        "--today",
        metavar="YYYY-MM-DD",
        parser=_date,
        help='The date that "last month" counts from. By default the local date.',
    ),
]
Engine = Annotated[EngineName, typer.Option("--engine", help="What evaluates a plan.")]
Json = Annotated[bool, typer.Option("--json", help="Write one line of JSON.")]
Log = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", help="Append how each question was decided to FILE."),
]
Teach = Annotated[
    bool, typer.Option("--teach", help="Let clients teach, which writes to the model file.")
]
