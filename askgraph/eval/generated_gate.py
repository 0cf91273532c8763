"""The gate on generated cases, and its report: apart from the gold cases, beside the triggers."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice
from xml.etree import ElementTree

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.reply import json as exact_json
from askgraph.errors import AskgraphError
from askgraph.eval.cases import Metric, Suite
from askgraph.eval.gate import Report, run_gate
from askgraph.eval.generate import generate
from askgraph.eval.reports import json_report, junit_report, text_report

# A refusal is safe, and odd column names cause some on a sound source, so reach has no floor.
_FLOORS: dict[Metric, Decimal] = {
    "wrong": Decimal(0),
    "invented": Decimal(0),
    "reading": Decimal(100),
}


@dataclass(frozen=True)
class Trigger:
    """A figure that adr/0001 watches, and the percentage past which it would reopen."""

    name: str
    counted: str
    count: int
    total: int
    side: str  # "under" or "over"
    threshold: int

    @property
    def percent(self) -> Decimal | None:
        return round(Decimal(100 * self.count) / self.total, 1) if self.total else None

    @property
    def crossed(self) -> bool:
        excess = 100 * self.count - self.threshold * self.total
        return excess < 0 if self.side == "under" else excess > 0


@dataclass(frozen=True)
class Generated:
    seed: int
    report: Report
    triggers: tuple[Trigger, ...]


def run_generated(knowledge: KnowledgeBase, seed: int, today: date | None = None) -> Generated:
    questions = generate(knowledge, seed)
    if not questions:
        raise AskgraphError(
            "No case can be generated: no type has rows and a name in plain words. "
            "Give one a `label` in the model."
        )
    cases = tuple(enumerate((case for wordings in questions for case in wordings), 1))
    report = run_gate(knowledge, Suite("generated", None, _FLOORS, cases), today)
    outcomes: list[str] = [verdict.outcome for verdict in report.verdicts]
    remaining = iter(outcomes)
    alike = [list(islice(remaining, len(wordings))) for wordings in questions]
    reworded = sum(each.count("refused") for each in alike if "right" in each)
    right, wrong, invented = map(outcomes.count, ("right", "wrong", "invented"))
    answerable = right + wrong + outcomes.count("refused")
    triggers = (
        Trigger("reach", "right, of the answerable", right, answerable, "under", 75),
        Trigger("wording", "refused, but right in other words", reworded, answerable, "over", 15),
        Trigger("precision", "right, of those answered", right, right + wrong, "under", 97),
        Trigger(
            "invented",
            "answered, of the unanswerable",
            invented,
            len(cases) - answerable,
            "over",
            2,
        ),
    )
    return Generated(seed, report, triggers)


def generated_text(generated: Generated) -> str:
    *body, verdict = text_report(generated.report).split("\n")
    lines = [f"Generated cases, seed {generated.seed}", "", *body]
    lines.append("Triggers for adding a language model, which fail no gate:")
    for each in generated.triggers:
        percent = "-" if each.percent is None else f"{each.percent}%"
        state = f"{'CROSSED' if each.crossed else 'trigger'}: {each.side} {each.threshold}"
        lines.append(f"{each.name:<10}{percent:>6}  {each.counted:<35}{state}")
    return "\n".join([*lines, "", verdict.replace("The gate", "The generated gate")])


def joint_json(gold: Report | None, generated: Generated) -> str:
    """The gold report, empty if there is none, with the other under `generated`."""
    whole = exact_json.loads(json_report(gold or Report("", generated.report.snapshot, (), ())))
    own = exact_json.loads(json_report(generated.report))
    triggers = {
        each.name: {
            "count": each.count,
            "total": each.total,
            "percent": each.percent,
            each.side: each.threshold,
            "crossed": each.crossed,
        }
        for each in generated.triggers
    }
    whole["passed"] &= own["passed"]
    whole["generated"] = {"seed": generated.seed, "triggers": triggers} | {
        key: own[key] for key in ("passed", "metrics", "cases")
    }
    return exact_json.dumps(whole) + "\n"


def joint_junit(gold: Report | None, generated: Generated) -> str:
    """A test suite for each."""
    root = ElementTree.Element("testsuites")
    for report in filter(None, (gold, generated.report)):
        root.extend(ElementTree.fromstring(junit_report(report)))
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'
