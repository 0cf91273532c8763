"""The manual's examples are run, and its links followed."""

import re
import shlex
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import askgraph

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("adr/*.md"))]


def page(name: str) -> str:
    return (ROOT / name).read_text("utf-8")


def blocks(name: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


EXAMPLES = re.findall(r"^\| (?!question )(.+?) \| (.+?) \|", page("docs/questions.md"), re.M)
TRANSCRIPTS = [
    tuple(run.split("\n", 1))
    for path in PAGES
    for block in blocks(str(path), "console")
    for run in block.split("$ askgraph ")[1:]
]


def shown(cell) -> str:
    if isinstance(cell, Decimal):
        return f"{cell:.2f}" if cell != round(cell, 6) else f"{cell.normalize():f}"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


@pytest.mark.parametrize(("question", "gives"), EXAMPLES, ids=[each for each, _ in EXAMPLES])
def test_a_documented_question_gives_what_the_page_says(trading, question, gives):
    reply = trading.ask(question, today=date(2025, 6, 30))
    rows = "; ".join(", ".join(map(shown, row)) for row in reply.rows)
    assert (f"`{reply.refusal.code}`" if reply.refusal else rows) == gives, reply.reading


def test_the_questions_over_time_give_what_the_page_says(trading):
    table = re.findall(r"^\| (.+?) \| .+? \| `(.+?)` \|$", page("docs/time.md"), re.M)
    last = {x: trading.ask(x, today=date(2025, 6, 30)).rows[-1] for x, _ in table}
    assert len(table) > 20
    assert {x: ", ".join(map(shown, row)) for x, row in last.items()} == dict(table)


def test_the_questions_about_timestamps_give_what_the_page_says():
    rides = askgraph.load(ROOT / "examples" / "rides.csv")
    examples = dict(re.findall(r'^- "(.+)" gives `(.+)`$', page("docs/questions.md"), re.M))
    found = {
        x: "; ".join(", ".join(map(shown, row)) for row in rides.ask(x).rows) for x in examples
    }
    assert examples and found == examples


@pytest.mark.parametrize(("command", "output"), TRANSCRIPTS, ids=[x for x, _ in TRANSCRIPTS])
def test_a_transcript_is_what_the_command_prints(run_askgraph, monkeypatch, command, output):
    monkeypatch.chdir(ROOT)
    printed = run_askgraph(*shlex.split(command)).stdout.decode()
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.$\n?", output.strip())))
    assert re.fullmatch(pattern, printed.strip(), re.DOTALL), printed


@pytest.mark.parametrize("name", ["README.md", "docs/replies.md", "docs/follow-ups.md"])
def test_the_python_on_a_page_runs(name):
    (code,) = blocks(name, "python")
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_the_rule_in_the_walk_through_works():
    # In a process of its own, since declaring a rule changes the grammar for good.
    (rule,) = blocks("docs/extending.md", "python")
    code = f"""from askgraph.router.grammar.limits.comparators import *\n{rule}
import askgraph
ask = askgraph.load("examples/trading").ask
assert ask("Which products have a list price within 1 of 20?").rows == (("Espresso Blend",),)
assert ask("How many suppliers have a product with a list price within 1 of 20?").rows == ((1,),)
assert ask("Which products have a list price within 5% of 20?").refusal
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_measure_with_where_reads_only_the_rows_that_pass(tmp_path):
    (model,) = (each for each in blocks("docs/expressions.md", "yaml") if " where " in each)
    (tmp_path / "askgraph.yaml").write_text(model)
    (tmp_path / "invoices.csv").write_text(
        "invoice_id,amount,paid_date\n1,10,\n2,400,2024-03-01\n3,30,\n4,5000,2024-04-15\n"
    )
    ask = askgraph.load(tmp_path).ask
    assert ask("What is the total debt?").rows == ((40,),)
    assert ask("What is the average debt?").rows == ((20,),)
    (tmp_path / "askgraph.yaml").write_text(model.replace("is blank", "is blank where amount > 0"))
    with pytest.raises(askgraph.ModelError, match="only a measure takes 'where'"):
        askgraph.load(tmp_path)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_and_paths_lead_somewhere(path):
    text = path.read_text("utf-8")
    assert [x for x in re.findall(r"`((?:askgraph|tests)/[\w/.]+)`", text) if missing(x)] == []
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]


def missing(name: str) -> bool:
    return not (ROOT / name).exists()
