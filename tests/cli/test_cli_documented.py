"""The manual names every command, flag, field and code, and no flag that is gone."""

import re
from pathlib import Path
from typing import get_args

import pytest
from typer.main import get_command

from askgraph.answering.reply import model as reply
from askgraph.cli.main import app
from askgraph.eval.cases import Case, Metric

DOCS = Path(__file__).parents[2] / "docs"
PROGRAM = get_command(app)
SHARED = {"--model", "--today", "--engine"}


def page(name: str) -> str:
    return (DOCS / name).read_text("utf-8")


def flags(command) -> set[str]:
    return {flag for each in command.params for flag in each.opts if flag.startswith("--")}


def flags_in(heading: str) -> set[str]:
    section = page("cli.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return set(re.findall(r"^\| `(--[a-z-]+)", section, re.MULTILINE))


@pytest.mark.parametrize("name", PROGRAM.commands)
def test_a_command_has_a_section_with_exactly_its_flags(name):
    command = PROGRAM.commands[name]
    assert flags_in(name) | SHARED == flags(command)
    assert command.help
    assert all(each.help for each in command.params)


def test_the_shared_flags():
    assert flags_in("Flags for every command") == SHARED | {"--help"}
    assert all(f"askgraph {flag}" in page("cli.md") for flag in flags(PROGRAM))


def test_every_field_route_and_refusal_code_of_a_reply():
    fields = [name for part in reply._Part.__subclasses__() for name in part.model_fields]
    words = [*fields, *get_args(reply.RouteKind), *get_args(reply.RefusalCode)]
    assert [word for word in words if f"`{word}`" not in page("replies.md")] == []


def test_every_key_and_metric_of_the_gate():
    words = [*Case.model_fields, *get_args(Metric)]
    assert [word for word in words if f"`{word}`" not in page("gate.md")] == []
