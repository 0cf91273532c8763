"""The HTTP service: the same replies, byte for byte, as the command line gives."""

import json
from datetime import date
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from askgraph.answering.description import Description, describe
from askgraph.answering.reply import Reply
from askgraph.server.body_limit import BodyLimit
from askgraph.server.examples import QUESTIONS, REPLIES

if TYPE_CHECKING:
    from askgraph.answering.decision_log import DecisionLog
    from askgraph.answering.knowledge import KnowledgeBase

MAX_BODY_BYTES = 1_000_000


def _iso_date(value: object) -> date:
    # Left alone, pydantic would take a number for a timestamp.
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("expected a date like 2025-03-31") from None


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str = Field(description="In English.")
    today: Annotated[date, BeforeValidator(_iso_date)] | None = Field(
        default=None,
        description='The date that "last month" counts from; by default the server\'s.',
    )
    limit: int = Field(
        default=100, ge=0, lt=2**31, strict=True, description="The most rows to show; 0 shows all."
    )


class Health(BaseModel):
    status: Literal["ok"]
    snapshot: str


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
        reply = answer(body.question, today=body.today or today, limit=body.limit)
        return _json(reply.to_json())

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

    return app


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")
