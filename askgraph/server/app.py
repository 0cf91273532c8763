"""The HTTP service: the same replies, byte for byte, as the command line gives."""

import json
from collections.abc import Mapping
from datetime import date
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.middleware.cors import CORSMiddleware

from askgraph.answering.browsing.completion import Hints
from askgraph.answering.browsing.description import Description
from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.log.file import DecisionLog
from askgraph.answering.reply.model import Reply
from askgraph.answering.teaching.teacher import Teacher
from askgraph.errors import AskgraphError, ServerError
from askgraph.server.access import HEADERS, Access, HostCheck, SafeHeaders, TokenCheck
from askgraph.server.body_limit import BodyLimit
from askgraph.server.examples import QUESTIONS, REPLIES
from askgraph.server.lane import RETRY, Lane
from askgraph.server.page_files import add_page
from askgraph.server.served import Served
from askgraph.server.shapes import (
    Batch,
    Download,
    EvidencePage,
    Failure,
    Health,
    OrderedExpansion,
    Proposal,
    Question,
    Replies,
    Typing,
)
from askgraph.server.teaching import teaching_routes

MAX_BODY_BYTES = 1_000_000
# Python runs one thread at a time: more would only slow each other, and the event loop.
THREADS = 4
WAITING = 64

_FAILURES = {
    400: "The body is not JSON, or the Host header is not the server's.",
    401: "The server has a token, and the request does not.",
    409: "The snapshot that the request names is no longer served.",
    413: f"The body is longer than {MAX_BODY_BYTES} bytes.",
    422: "A field is missing, unknown, malformed or past its limit, or cannot be used.",
    503: "The queue is full, or a live source's server failed. See Retry-After.",
}
_EXAMPLES = {"application/json": {"examples": REPLIES}}
Responses = dict[int | str, dict[str, Any]]


def create_app(
    knowledge: KnowledgeBase,
    today: date | None = None,
    log: DecisionLog | None = None,
    access: Access | None = None,
    teacher: Teacher | None = None,
) -> FastAPI:
    """`today` serves requests that give none; without it, each uses the date when it arrives."""
    access = access or Access()
    app = FastAPI(
        title="askgraph",
        summary="Exact, cited answers to English questions, or a reasoned refusal.",
        version=version("askgraph"),
        # FastAPI's two documentation pages load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
    )
    app.state.served = Served(knowledge, today, log)
    # This only declares the token in the OpenAPI document. `TokenCheck` enforces it.
    declared = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    lessons = teaching_routes(
        teacher, today, lambda: app.state.served.knowledge, partial(swap, app)
    )
    for routes in (_routes(), lessons):
        app.include_router(routes, dependencies=declared, responses=_failures(400, 401, 503))

    # It takes no place in a queue, so it answers however many questions wait.
    @app.get("/health", operation_id="health")
    async def health(request: Request) -> Health:
        """Gives 200 once questions can be answered."""
        return Health(status="ok", snapshot=_served(request).knowledge.snapshot_id)

    add_page(app)
    _add_guards(app, access)
    _add_error_handlers(app)
    return app


def swap(app: FastAPI, knowledge: KnowledgeBase) -> None:
    """Later requests get this source. Those under way end on the one that they began with."""
    app.state.served = app.state.served.on(knowledge)


def _routes() -> APIRouter:
    router = APIRouter()
    # Keystrokes have a queue of their own, so that they never wait behind questions.
    questions, keystrokes = Lane(THREADS, WAITING), Lane(1, WAITING)

    @router.post("/ask", **_post("ask", gives=_EXAMPLES), response_model=Reply)
    async def ask(
        request: Request, body: Annotated[Question, Body(openapi_examples=QUESTIONS)]
    ) -> Response:
        """Answer a question, or refuse and say why. A refusal has status 200 too."""
        return _json(await questions.run(request, partial(_served(request).ask, body)))

    @router.post("/batch", **_post("batch"), response_model=Replies)
    async def batch(request: Request, body: Batch) -> Response:
        """The reply that `/ask` gives to each question, in order, all from one snapshot."""
        jobs = [partial(_served(request).ask, each) for each in body.questions]
        return _json(f'{{"replies":[{",".join(await questions.run_each(request, jobs))}]}}')

    @router.post("/plans", **_post("plans"), response_model=Reply)
    async def plans(request: Request, body: Proposal) -> Response:
        """Answer a refused question by the one candidate that fits it. A refusal has status 200."""
        return _json(await questions.run(request, partial(_served(request).plans, body)))

    @router.post("/csv", **_post("csv", 409, gives={"text/csv": {}}), response_class=Response)
    async def csv(request: Request, body: Download) -> Response:
        """Every row of a question's answer. A refusal has status 422."""
        rows = await questions.run(request, partial(_served(request).csv, body))
        saved = {"content-disposition": 'attachment; filename="answer.csv"'}
        return Response(rows, media_type="text/csv", headers=saved)

    @router.post("/evidence", **_post("evidence", 409), response_model=EvidencePage)
    async def evidence(request: Request, body: OrderedExpansion) -> Response:
        """A page of the source rows behind a step, in key order."""
        return _json(await questions.run(request, partial(_served(request).evidence, body)))

    @router.post("/complete", **_post("complete"), response_model=Hints)
    async def complete(request: Request, body: Typing) -> Response:
        """Ways to end the word at the cursor, and which words are known."""
        return _json(await keystrokes.run(request, partial(_served(request).complete, body)))

    @router.get("/schema", operation_id="schema", response_model=Description)
    async def schema(request: Request) -> Response:
        """What can be asked about."""
        return _json(await questions.run(request, _served(request).description))

    return router


def _add_guards(app: FastAPI, access: Access) -> None:
    """A request meets the last first. A browser's CORS preflight carries no token."""
    app.add_middleware(BodyLimit, most=MAX_BODY_BYTES)
    if access.token:
        app.add_middleware(TokenCheck, token=access.token)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=("GET", "POST"),
            allow_headers=("authorization",),
            expose_headers=("retry-after",),
        )
    if access.hosts is not None:
        app.add_middleware(HostCheck, hosts=access.hosts)
    app.add_middleware(SafeHeaders)


def _add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        # The default handler echoes the input, which may hold what JSON cannot.
        detail = [{key: each[key] for key in ("loc", "msg", "type")} for each in error.errors()]
        if isinstance(error.body, bytes):  # left unparsed, as after a bare `curl -d`
            detail[0]["msg"] = "Send a JSON body, with the header `Content-Type: application/json`"
        return _json(json.dumps({"detail": detail}), 422)

    @app.exception_handler(AskgraphError)
    async def unusable(_: Request, error: AskgraphError) -> Response:
        return _json(json.dumps({"detail": str(error)}), 422)

    @app.exception_handler(ServerError)
    async def unavailable(_: Request, error: ServerError) -> Response:
        return _json(json.dumps({"status": "error", "detail": str(error)}), 503, RETRY)

    # This one is called outside the middleware, and uvicorn then prints the traceback.
    @app.exception_handler(Exception)
    async def bug(_: Request, error: Exception) -> Response:
        detail = "A bug in askgraph. The server's standard error has the details."
        return _json(json.dumps({"detail": detail}), 500, HEADERS)


def _post(name: str, *statuses: int, gives: dict[str, Any] | None = None) -> dict[str, Any]:
    """How the OpenAPI document describes a route that takes a body."""
    success: Responses = {200: {"content": gives}} if gives else {}
    return {"operation_id": name, "responses": success | _failures(413, 422, *statuses)}


def _failures(*statuses: int) -> Responses:
    return {status: {"description": _FAILURES[status], "model": Failure} for status in statuses}


def _served(request: Request) -> Served:
    served: Served = request.app.state.served
    return served


def _json(text: str, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(text, status, headers, "application/json")
