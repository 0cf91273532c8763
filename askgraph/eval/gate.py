"""Asks every gold case, judges each reply, and sets the totals against the floors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.reply.model import Reply
from askgraph.answering.verifier.checks import Verifier
from askgraph.eval.cases import Case, Metric, Suite
from askgraph.eval.matching import difference, unpinned

Outcome = Literal["right", "wrong", "refused", "invented", "rightly_refused"]

_FEWER_IS_BETTER: frozenset[Metric] = frozenset({"wrong", "refused", "invented"})
_UNLESS_NAMED: dict[Metric, Decimal] = {"faithfulness": Decimal(100)}


@dataclass(frozen=True)
class Verdict:
    line: int
    case: Case
    reply: Reply
    outcome: Outcome
    checks: dict[Metric, bool]  # of route, reason, reading and faithfulness, those that apply
    diff: tuple[str, ...]  # empty unless something was missed

    @property
    def misses(self) -> tuple[str, ...]:
        failed = tuple(metric for metric, held in self.checks.items() if not held)
        return failed if self.outcome in ("right", "rightly_refused") else (self.outcome, *failed)


@dataclass(frozen=True)
class Score:
    metric: Metric
    count: int
    total: int
    floor: Decimal | None

    @property
    def is_ceiling(self) -> bool:
        return self.metric in _FEWER_IS_BETTER

    @property
    def passed(self) -> bool:
        if self.floor is None or not self.total:
            return True
        percent, floor = Fraction(100 * self.count, self.total), Fraction(self.floor)
        return percent <= floor if self.is_ceiling else percent >= floor


@dataclass(frozen=True)
class Report:
    suite: str
    snapshot: str
    verdicts: tuple[Verdict, ...]
    scores: tuple[Score, ...]
    warnings: tuple[str, ...] = ()  # of floors and cases that are laxer than they look

    @property
    def passed(self) -> bool:
        return all(score.passed for score in self.scores)


def run_gate(knowledge: KnowledgeBase, suite: Suite, today: date | None = None) -> Report:
    """A case's own date comes first, then `today`, then the file's, then the local date."""
    default = today or suite.today or date.today()
    # A stand-in that can only be asked has no data to verify against.
    verifier = knowledge.verifier() if isinstance(knowledge, KnowledgeBase) else None
    verdicts = tuple(
        _judge(knowledge, verifier, line, case, case.today or default) for line, case in suite.cases
    )
    scores = _scores(verdicts, _UNLESS_NAMED | suite.floors)
    warnings = (*_idle_floors(scores, suite), *_loose_cases(verdicts, suite))
    return Report(suite.name, knowledge.snapshot_id, verdicts, scores, warnings)


def _idle_floors(scores: Sequence[Score], suite: Suite) -> Iterator[str]:
    for score in scores:
        if score.metric not in suite.floors or not suite.named:
            continue
        floor = suite.floors[score.metric]
        setting = f"`{score.metric}: {floor}`"
        if not score.total:
            yield f"{setting} cannot fail: no case bears on it."
        elif floor == (100 if score.is_ceiling else 0):
            yield f"{setting} cannot fail: every result meets it."
        elif floor <= 1 and not score.is_ceiling:
            share = f"{(floor * 100).normalize():f}"
            meant = f"For {share}%, write {share}."
            yield f"{setting} means {floor}%, as floors are percentages. {meant}"


def _loose_cases(verdicts: Sequence[Verdict], suite: Suite) -> Iterator[str]:
    for each in verdicts:
        if each.outcome == "right" and (names := unpinned(each.case, each.reply)):
            yield (
                f"{suite.name}:{each.line}: the rows would match any of the columns "
                f"{', '.join(names)}. Give a cell for each."
            )


def _judge(
    knowledge: KnowledgeBase, verifier: Verifier | None, line: int, case: Case, today: date
) -> Verdict:
    reply = knowledge.ask(case.question, today=today, limit=0)
    outcome, diff = _outcome(case, reply)
    checks: dict[Metric, bool] = {}
    if case.refusal:
        checks["reason"] = reply.refusal is not None and reply.refusal.code == case.refusal
    if case.route:
        checks["route"] = reply.route.kind == case.route
        if not checks["route"] and outcome != "refused":
            diff += [f"- route {case.route}", f"+ route {reply.route.kind}: {reply.route.reason}"]
    if not reply.refusal:
        again = knowledge.ask(reply.reading or "", today=today, limit=1)
        checks["reading"] = not again.refusal and again.plan == reply.plan
        if again.refusal:
            diff.append(f"the reading is refused: {again.refusal.message}")
        elif not checks["reading"]:
            diff.append(f"the reading gives another plan: {again.reading}")
        if verifier:
            result = verifier.verify(reply, today)
            checks["faithfulness"] = result.verdict == "verified"
            diff += [f"unfaithful: {each.where}: {each.message}" for each in result.problems]
    return Verdict(line, case, reply, outcome, checks, tuple(diff))


def _outcome(case: Case, reply: Reply) -> tuple[Outcome, list[str]]:
    expected = f"- refusal {case.refusal}" if case.refusal else "- an answer"
    if reply.refusal:
        diff = [expected, f"+ refusal {reply.refusal.code}: {reply.refusal.message}"]
        if case.refusal is None:
            return "refused", diff
        return "rightly_refused", [] if reply.refusal.code == case.refusal else diff
    if case.refusal:
        return "invented", [expected, f"+ {reply.text}"]
    diff = difference(case, reply)
    return "wrong" if diff else "right", diff


def _scores(verdicts: Sequence[Verdict], floors: dict[Metric, Decimal]) -> tuple[Score, ...]:
    answerable = [each.outcome for each in verdicts if not each.case.refusal]
    unanswerable = [each.outcome for each in verdicts if each.case.refusal]

    def checked(metric: Metric) -> list[bool]:
        return [each.checks[metric] for each in verdicts if metric in each.checks]

    tallies: dict[Metric, list[bool]] = {
        "right": [outcome == "right" for outcome in answerable],
        "wrong": [outcome == "wrong" for outcome in answerable],
        "refused": [outcome == "refused" for outcome in answerable],
        "invented": [outcome == "invented" for outcome in unanswerable],
        "route": checked("route"),
        "reason": checked("reason"),
        "reading": checked("reading"),
        "faithfulness": checked("faithfulness"),
    }
    return tuple(
        Score(metric, sum(tally), len(tally), floors.get(metric))
        for metric, tally in tallies.items()
    )
