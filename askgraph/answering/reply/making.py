"""Makes the reply for what a question was read as."""

from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date

from askgraph.answering.reader import Reader
from askgraph.answering.refusing.offers import MOST, offers
from askgraph.answering.reply.chart import chart_of
from askgraph.answering.reply.doubt import remarks_on
from askgraph.answering.reply.layout import layout
from askgraph.answering.reply.model import Candidate, Note, Refusal, Reply, Route
from askgraph.answering.reply.sentence import largest_of, sentence
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra import serial
from askgraph.reasoning.algebra.plan import Query
from askgraph.reasoning.outcome import Outcome, Rows, Unanswerable
from askgraph.router.route import route

_DETAILED = 1000  # rows, past which they are for a program and not a person


def reply_to(
    reader: Reader, question: str, verdict: Chosen | Refused, today: date, limit: int
) -> Reply:
    if isinstance(verdict, Refused):
        reply = _refusal(reader, question, verdict, today)
        dated = any(each.dated for each in verdict.choices)
        return reply.model_copy(update={"today": today if dated else None})
    query = verdict.query
    try:
        outcome = reader.executor.run(query, limit)
    except Unanswerable as error:
        candidates = tuple(
            Candidate(
                text=x.text,
                value=x.value,
                question=reader.wording.question(x.query) if x.query else None,
            )
            for x in error.results
        ) + tuple(Candidate.model_validate(asdict(claim)) for claim in error.claims)
        tries = tuple(each.question for each in candidates if each.question)
        refused = Refused(error.code, error.message, None, candidates, tries, query)
        reply = _refusal(reader, question, refused, today)
        return reply.model_copy(update={"today": today if verdict.dated else None})
    remarks = remarks_on(reader, question, verdict, outcome)
    return Reply.model_validate(
        {
            **_about(reader, question, query),
            "status": "answered",
            "today": today if verdict.dated else None,
            "text": sentence(query, outcome, reader.wording, _largest(reader, query, outcome)),
            "columns": [asdict(column) for column in outcome.columns],
            "rows": outcome.rows,
            "row_count": outcome.row_count,
            "chart": chart_of(reader.world, question, query, outcome.columns),
            "truncated": len(outcome.rows) < outcome.row_count,
            "details": _details(reader, query, outcome),
            "steps": [asdict(step) for step in outcome.steps],
            "notes": list(dict.fromkeys((*remarks, *(Note(**asdict(x)) for x in outcome.notes)))),
        }
    )


def _largest(reader: Reader, query: Query, outcome: Outcome) -> Rows:
    """A server is not asked a second time, only for a sentence."""
    with suppress(Unanswerable):
        if not reader.live and (ranked := largest_of(query, outcome)):
            return reader.executor.rows(ranked)
    return ()


def _details(reader: Reader, query: Query, outcome: Outcome) -> dict[str, object] | None:
    found = None
    with suppress(Unanswerable):
        if 0 < len(outcome.rows) <= _DETAILED:
            found = reader.executor.details(query, len(outcome.rows))
    if found is None:
        return None
    columns, rows = found

    def repeats_heading(at: int) -> bool:
        """Each row's currency is no news where they all have one."""
        unit = columns[at - 1].unit if at and columns[at] not in outcome.columns else None
        return unit is not None and all(row[at] in (unit, None) for row in rows)

    kept = [at for at in range(len(columns)) if not repeats_heading(at)]
    if len(kept) == len(outcome.columns):
        return None
    shown = [[row[at] for at in kept] for row in rows]
    # A group's one currency is found as the lowest of its rows', which is nothing to the reader.
    named = [
        x if x in outcome.columns else replace(x, name=x.name.removeprefix("lowest "))
        for x in columns
    ]
    return {"columns": [asdict(named[at]) for at in kept], "rows": shown}


def _about(reader: Reader, question: str, query: Query | None) -> dict[str, object]:
    about: dict[str, object] = {"question": question, "snapshot": reader.snapshot.id}
    about["live"] = reader.live
    if query is None:
        return about | {"route": Route(kind="none", reason="The question has no single plan.")}
    kind, reason = route(query, reader.world.schema)
    return about | {
        "route": Route(kind=kind, reason=reason),
        "reading": reader.wording.question(query),
        "layout": layout(query, reader.wording),
        "plan": serial.to_json(query),
    }


def _refusal(reader: Reader, question: str, refused: Refused, today: date) -> Reply:
    offered = offers(reader, question, refused, today)
    refusal = Refusal(
        code=refused.code,
        message=refused.message,
        span=refused.span,
        candidates=refused.candidates,
        suggestions=tuple(each.question for each in offered[:MOST]),
        offers=tuple(offered),
    )
    fields = {"status": "refused", "text": refused.message, "refusal": refusal}
    return Reply.model_validate(_about(reader, question, refused.query) | fields)
