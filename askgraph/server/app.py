"""The HTTP service: the same replies, byte for byte, as the command line gives."""

import json
from datetime import date
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError

from askgraph.answering import exact_json
from askgraph.answering.completion import Completer, Hints
from askgraph.answering.csv_rows import to_csv
from askgraph.answering.description import Description, describe
from askgraph.answering.evidence import expand
from askgraph.answering.knowledge import reader_of
from askgraph.answering.reply import Reply
from askgraph.errors import AskgraphError, ServerError
from askgraph.server.body_limit import BodyLimit
from askgraph.server.examples import QUESTIONS, REPLIES
from askgraph.server.page_files import add_page
from askgraph.server.shapes import Download, EvidencePage, Expansion, Health, Question, Typing

if TYPE_CHECKING:
    from askgraph.answering.decision_log import DecisionLog
    from askgraph.answering.knowledge import KnowledgeBase

MAX_BODY_BYTES = 1_000_000


def create_app(
    knowledge: "KnowledgeBase", today: date | None = None, log: "DecisionLog | None" = None
) -> FastAPI:
    """`today` serves requests that give none; without it, each uses the date when it arrives."""
    app = FastAPI(
        title="askgraph",
        summary="Exact, cited answers to English questions, or a reasoned refusal.",
        version=version("askgraph"),
        # FastAPI's two documentation pages load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(BodyLimit, most=MAX_BODY_BYTES)
    # Its questions to try have to be asked first, which must not hold up the start.
    description = cache(lambda: describe(knowledge, today).to_json())
    completer = cache(lambda: Completer(reader_of(knowledge)))
    answer = partial(log.ask, knowledge) if log else knowledge.ask
    responses: dict[int | str, dict[str, Any]] = {
        200: {
            "description": "An answer or a refusal.",
            "content": {"application/json": {"examples": REPLIES}},
        },
        413: {"description": f"The body is longer than {MAX_BODY_BYTES} bytes."},
    }

    @app.post("/ask", operation_id="ask", response_model=Reply, responses=responses)
    def ask(body: Annotated[Question, Body(openapi_examples=QUESTIONS)]) -> Response:
        """Answer a question, or refuse and say why. A refusal has status 200 too."""
        reply = answer(
            body.question, today=body.today or today, limit=body.limit, context=body.context
        )
        return _json(reply.to_json())

    def check(snapshot: str | None) -> None:
        if snapshot not in (None, knowledge.snapshot_id):
            raise HTTPException(409, "The data has changed since that reply. Ask again.")

    @app.post("/csv", operation_id="csv", response_class=Response)
    def csv(body: Download) -> Response:
        """Every row of a question's answer. A refusal has status 422."""
        check(body.snapshot)
        reply = answer(body.question, today=body.today or today, limit=0, context=body.context)
        if reply.refusal:
            raise AskgraphError(f"Refused ({reply.refusal.code}): {reply.refusal.message}")
        saved = {"content-disposition": 'attachment; filename="answer.csv"'}
        return Response(to_csv(reply), media_type="text/csv", headers=saved)

    @app.post("/evidence", operation_id="evidence", response_model=EvidencePage)
    def evidence(body: Expansion) -> Response:
        """A page of the source rows behind a step, in key order."""
        check(body.snapshot)
        page = expand(reader_of(knowledge), body.plan, body.offset, body.limit)
        rows = [{"citation": x.citation.model_dump(), "cells": x.cells} for x in page.rows]
        return _json(exact_json.dumps(vars(page) | {"rows": rows}))

    @app.post("/complete", operation_id="complete", response_model=Hints)
    def complete(body: Typing) -> Response:
        """Ways to end the word at the cursor, and which words are known."""
        cursor = len(body.text) if body.cursor is None else body.cursor
        hints = completer().hints(body.text, cursor, today or date.today())
        return _json(exact_json.dumps(hints.model_dump()))

    @app.get("/schema", operation_id="schema", response_model=Description)
    def schema() -> Response:
        """What can be asked about."""
        return _json(description())

    # Asynchronous, so that it answers even while every worker thread has a question.
    @app.get("/health", operation_id="health")
    async def health() -> Health:
        """Gives 200 once questions can be answered."""
        return Health(status="ok", snapshot=knowledge.snapshot_id)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        # The default handler echoes the input, which may hold what JSON cannot.
        detail = [{key: each[key] for key in ("loc", "msg", "type")} for each in error.errors()]
        return _json(json.dumps({"detail": detail}), 422)

    @app.exception_handler(AskgraphError)
    async def unusable(_: Request, error: AskgraphError) -> Response:
        return _json(json.dumps({"detail": str(error)}), 422)

    @app.exception_handler(ServerError)
    async def unavailable(_: Request, error: ServerError) -> Response:
        return _json(json.dumps({"status": "error", "detail": str(error)}), 503)

    add_page(app)
    return app


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")
