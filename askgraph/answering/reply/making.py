"""Makes the reply for what a question was read as."""

from dataclasses import asdict
from datetime import date
from itertools import islice

from askgraph.answering.reader import Reader
from askgraph.answering.refusing.suggestions import suggestions
from askgraph.answering.reply.model import Candidate, Note, Refusal, Reply, Route
from askgraph.answering.reply.sentence import sentence
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra import serial
from askgraph.reasoning.algebra.plan import Query
from askgraph.reasoning.outcome import Unanswerable
from askgraph.router.route import route

_SUGGESTIONS = 3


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
    remarks = [Note(code=code, message=message) for code, message in verdict.remarks]
    return Reply.model_validate(
        {
            **_about(reader, question, query),
            "status": "answered",
            "today": today if verdict.dated else None,
            "text": sentence(query, outcome, reader.wording),
            "columns": [asdict(column) for column in outcome.columns],
            "rows": outcome.rows,
            "row_count": outcome.row_count,
            "truncated": len(outcome.rows) < outcome.row_count,
            "steps": [asdict(step) for step in outcome.steps],
            "notes": [*remarks, *map(asdict, outcome.notes)],
        }
    )


def _about(reader: Reader, question: str, query: Query | None) -> dict[str, object]:
    about: dict[str, object] = {"question": question, "snapshot": reader.snapshot.id}
    about["live"] = reader.live
    if query is None:
        return about | {"route": Route(kind="none", reason="The question has no single plan.")}
    kind, reason = route(query, reader.world.schema)
    return about | {
        "route": Route(kind=kind, reason=reason),
        "reading": reader.wording.question(query),
        "plan": serial.to_json(query),
    }


def _refusal(reader: Reader, question: str, refused: Refused, today: date) -> Reply:
    refusal = Refusal(
        code=refused.code,
        message=refused.message,
        span=refused.span,
        candidates=refused.candidates,
        suggestions=tuple(islice(suggestions(reader, question, refused, today), _SUGGESTIONS)),
    )
    fields = {"status": "refused", "text": refused.message, "refusal": refusal}
    return Reply.model_validate(_about(reader, question, refused.query) | fields)
