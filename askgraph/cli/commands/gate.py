"""The command that runs gold cases."""

from pathlib import Path
from typing import Annotated

import typer

from askgraph.cli.exits import REFUSED_OR_FAILED
from askgraph.cli.files import check_report, load, write
from askgraph.cli.options import Engine, EngineName, Model, Source, Today
from askgraph.cli.printable import printable_lines
from askgraph.errors import AskgraphError


def evaluate(
    source: Source,
    cases: Annotated[
        Path | None, typer.Argument(metavar="CASES", help="A YAML file of gold cases.")
    ] = None,
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Also write a JSON report.")
    ] = None,
    junit_file: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
    generate: Annotated[
        bool, typer.Option("--generate", help="Ask cases made from the source's own words.")
    ] = False,
    seed: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Picks other generated cases; 0 by default."),
    ] = None,
) -> None:
    """Ask every gold or generated case, and fail below the floors."""
    from askgraph.eval.cases import read_suite
    from askgraph.eval.gate import run_gate
    from askgraph.eval.generated_gate import generated_text, joint_json, joint_junit, run_generated
    from askgraph.eval.reports import json_report, junit_report, text_report

    if cases is None and not generate:
        raise AskgraphError("Missing argument 'CASES'. Name a file of cases, or give --generate.")
    if seed is not None and not generate:
        raise AskgraphError("--seed needs --generate.")
    for output in filter(None, (json_file, junit_file)):
        check_report(output, source, cases, model)
    suite = read_suite(cases) if cases else None
    knowledge = load(source, model, engine)
    gold = run_gate(knowledge, suite, today) if suite else None
    if gold:
        print(printable_lines(text_report(gold)), flush=True)
    if generate:
        generated = run_generated(knowledge, seed or 0, today)
        print("\n" * bool(gold) + printable_lines(generated_text(generated)), flush=True)
        passed = generated.report.passed and (gold is None or gold.passed)
        as_json, as_junit = joint_json(gold, generated), joint_junit(gold, generated)
    elif gold:
        passed, as_json, as_junit = gold.passed, json_report(gold), junit_report(gold)
    for path, text in ((json_file, as_json), (junit_file, as_junit)):
        if path:
            write(path, [text], overwrite=True)
    if not passed:
        raise typer.Exit(REFUSED_OR_FAILED)
