"""The text of `askgraph explain`: each stage's candidates, and why each was kept or dropped."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice

from askgraph.answering.reply.model import Reply
from askgraph.reasoning.algebra.shapes import PlanError, column_shapes
from askgraph.reasoning.wording import Wording
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Fault, Reading, Taken, Used
from askgraph.router.meaning.values import Value
from askgraph.router.parser.chart import Chart
from askgraph.router.parser.context import OverBudgetError
from askgraph.router.planning.checks import CHECKS
from askgraph.router.understand import Understanding

_SHOWN = 8


def explanation(
    question: str, understanding: Understanding | None, wording: Wording, reply: Reply
) -> str:
    lines = [f"Question: {question}"]
    if understanding is not None:
        lines += ["", "Words", *_words(question, understanding)]
        lines += ["", "Readings", *_readings(question, understanding, wording)]
        if reply.refusal and not understanding.readings:
            declined = list(_declined(question, understanding.chart))
            lines += ["", "Declined", *declined] if declined else []
        if reply.route.kind == "passage":
            lines += ["", "The tables do not answer it, so it was put to the documents as"]
            lines += [f"  {reply.reading}"]
    elif reply.reading:
        lines += ["", "The question is a reading, so it was taken word for word."]
    lines += ["", f"Route: {reply.route.kind}. {reply.route.reason}"]
    outcome = f"Refused as {reply.refusal.code}" if reply.refusal else "Answered"
    return "\n".join([*lines, f"{outcome}: {reply.text}"])


def _words(question: str, understanding: Understanding) -> Iterator[str]:
    mentions = understanding.mentions
    best = understanding.readings[0].marks if understanding.readings else ()
    senses: dict[tuple[int, int], dict[str, float]] = {}
    for (symbol, start, end), readings in mentions.found.items():
        if mentions.tokens[start].word == ",":
            continue
        here = senses.setdefault(mentions.span(start, end), {})
        for reading in readings:
            told = [mark.meaning for mark in reading.marks if isinstance(mark, Taken)]
            here.update(dict.fromkeys(told, reading.cost))
            if symbol == "NAME" and isinstance(reading.value, Value):
                for match, cost in reading.value.matches:
                    here[f"the value {match.value!r} of {match.type}.{match.attribute}"] = (
                        reading.cost + cost
                    )
    for span, here in sorted(senses.items()):
        taken = [mark.meaning for mark in best if isinstance(mark, Taken) and mark.span == span]
        if here:
            yield f"  {question[span[0] : span[1]]!r}" + (f": taken as {taken[0]}" if taken else "")
        ranked = sorted(here.items(), key=lambda item: item[1])
        yield from (f"    {cost:4.1f}  {told}" for told, cost in ranked[:_SHOWN])
    for at, token in enumerate(mentions.tokens):
        if at not in mentions.known and token.kind != "sign":
            yield f"  {token.text!r}: not in the data or the grammar"


def _readings(question: str, understanding: Understanding, wording: Wording) -> Iterator[str]:
    readings = understanding.readings
    for place, reading in enumerate(readings[:_SHOWN]):
        yield f"  {reading.cost:4.1f}  {wording.question(reading.value)}"
        yield f"        {_fate(reading, readings[0]) if place else 'the cheapest'}"
        yield from (f"        at fault: {m.message}" for m in reading.marks if isinstance(m, Fault))
        if not place:
            yield from (f"        by {m.rule}" for m in reading.marks if isinstance(m, Used))
    for reading, reason in understanding.dropped[:_SHOWN]:
        yield f"  {reading.cost:4.1f}  dropped: {reason}"
        with suppress(PlanError):  # a plan that does not fit the schema has no words
            column_shapes(reading.value, wording.schema)
            yield f"        {wording.question(reading.value)}"
    if readings:
        yield f"  Checks passed: {', '.join(CHECKS)}"
    if not readings and not understanding.dropped:
        chart = understanding.chart
        formed = (0, chart.size) in chart.spans("QUESTION")
        yield "  None: " + (
            "its parts do not fit the schema." if formed else "no rule covers it all."
        )
        for symbol in ("THING", "AMOUNT", "PREDICATE"):
            for span in _longest(chart, symbol):
                yield f"  Could be {symbol}: {question[slice(*chart.span(*span))]!r}"


def _declined(question: str, chart: Chart) -> Iterator[str]:
    """The smallest phrases that have a form but no meaning, with each rule's reason."""
    with suppress(OverBudgetError):
        if (0, chart.size) not in chart.spans("QUESTION"):  # then the parser has tried no phrase
            for symbol in ("THING", "AMOUNT"):
                for span in _longest(chart, symbol):
                    chart.readings(symbol, *span, None)
    for span, objections in groupby(chart.meaningless(), key=lambda each: each.span):
        yield f"  {question[slice(*span)]!r}"
        for rule, _, reason in islice(objections, _SHOWN):
            yield f"    {reason}"
            yield f"        by {rule.name}, in {rule.home.removeprefix('askgraph.router.')}"


def _longest(chart: Chart, symbol: str) -> list[tuple[int, int]]:
    return sorted(chart.spans(symbol), key=lambda each: each[0] - each[1])[:2]


def _fate(reading: Reading, best: Reading) -> str:
    more = reading.cost - best.cost
    if more < costs.MARGIN - 1e-9:
        return "a rival: its result must agree"
    return f"dropped: it costs {more:.1f} more, and the margin is {costs.MARGIN:.1f}"
