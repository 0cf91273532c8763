"""The gate's report as text, JSON and JUnit XML. None holds a time, so runs can be diffed."""

import re
from decimal import Decimal
from xml.etree import ElementTree

from askgraph.answering.reply import json as exact_json
from askgraph.eval.gate import Report, Score, Verdict

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def text_report(report: Report) -> str:
    lines = []
    for verdict in report.verdicts:
        if verdict.misses:
            misses = ", ".join(verdict.misses)
            lines.append(f"{report.suite}:{verdict.line}: {misses}: {verdict.case.question}")
            lines += [*(f"    {line}" for line in _details(verdict)), ""]
    lines += [_score_line(score) for score in report.scores]
    lines += [f"Warning: {each}" for each in report.warnings]
    if report.passed:
        return "\n".join([*lines, "", "The gate passed."])
    failed = ", ".join(score.metric for score in report.scores if not score.passed)
    return "\n".join([*lines, "", f"The gate failed on: {failed}."])


def json_report(report: Report) -> str:
    metrics = {
        score.metric: {
            "count": score.count,
            "total": score.total,
            "percent": _percent(score),
            "floor": score.floor,
            "passed": score.passed,
        }
        for score in report.scores
    }
    cases = [
        {
            "line": verdict.line,
            "question": verdict.case.question,
            "outcome": verdict.outcome,
            "misses": verdict.misses,
            "route": verdict.reply.route.kind,
            "refusal": verdict.reply.refusal.code if verdict.reply.refusal else None,
            "reading": verdict.reply.reading,
            "diff": verdict.diff,
        }
        for verdict in report.verdicts
    ]
    whole = {"format": 1, "passed": report.passed, "snapshot": report.snapshot}
    return (
        exact_json.dumps(whole | {"metrics": metrics, "cases": cases, "warnings": report.warnings})
        + "\n"
    )


def junit_report(report: Report) -> str:
    """A test for each case and each floor. A miss that the floors allow is a skipped test."""
    suite = ElementTree.Element("testsuite", name=report.suite)
    miss = "skipped" if report.passed else "failure"
    for verdict in report.verdicts:
        name = f"line {verdict.line}: {verdict.case.question}"
        test = ElementTree.SubElement(suite, "testcase", classname=report.suite, name=name)
        if verdict.misses:
            found = ElementTree.SubElement(test, miss, message=", ".join(verdict.misses))
            found.text = "\n".join(_details(verdict))
    for score in report.scores:
        if score.floor is not None:
            test = ElementTree.SubElement(suite, "testcase", classname="floors", name=score.metric)
            if not score.passed:
                ElementTree.SubElement(test, "failure", message=_score_line(score))
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    suite.set("errors", "0")
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'


def _details(verdict: Verdict) -> list[str]:
    reading = [f"read as: {verdict.reply.reading}"] if verdict.reply.reading else []
    return [*reading, *verdict.diff]


def _percent(score: Score) -> Decimal | None:
    return round(Decimal(100 * score.count) / score.total, 1) if score.total else None


def _score_line(score: Score) -> str:
    percent = f"{_percent(score)}%" if score.total else "-"
    line = f"{score.metric:<13}{percent:>7}  {f'{score.count}/{score.total}':<10}"
    if score.floor is not None:
        line += f"at {'most' if score.is_ceiling else 'least'} {score.floor}"
    return line.rstrip() if score.passed else f"{line}  FAILED"
