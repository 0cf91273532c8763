"""The command that runs gold cases."""

from pathlib import Path
from typing import Annotated

import typer

from askgraph.cli.exits import REFUSED_OR_FAILED
from askgraph.cli.files import load, write
from askgraph.cli.options import Engine, EngineName, Model, Source, Today
from askgraph.cli.printable import printable_lines
from askgraph.errors import AskgraphError


def evaluate(
    source: Source,
    cases: Annotated[Path, typer.Argument(metavar="CASES", help="A YAML file of gold cases.")],
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Also write a JSON report.")
    ] = None,
    junit_file: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Ask every gold case, and fail below the file's floors."""
    from askgraph.eval.cases import read_suite
    from askgraph.eval.gate import run_gate
    from askgraph.eval.reports import json_report, junit_report, text_report

    inputs = {path.resolve() for path in (Path(source), cases, model) if path}
    for output in filter(None, (json_file, junit_file)):
        if output.resolve() in inputs:
            raise AskgraphError(f"{output} is an input; name another file for the report.")
    suite = read_suite(cases)
    report = run_gate(load(source, model, engine), suite, today)
    print(printable_lines(text_report(report)), flush=True)
    if json_file:
        write(json_file, [json_report(report)], overwrite=True)
    if junit_file:
        write(junit_file, [junit_report(report)], overwrite=True)
    if not report.passed:
        raise typer.Exit(REFUSED_OR_FAILED)
