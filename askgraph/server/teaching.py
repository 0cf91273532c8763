"""The routes by which a client teaches, which only a server that was started for it has."""

from collections.abc import Callable
from datetime import date
from functools import partial
from threading import Lock

from fastapi import APIRouter, HTTPException, Request, Response

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.reply.model import Phrase, Reply
from askgraph.answering.teaching.teacher import Teacher
from askgraph.server.lane import Lane
from askgraph.server.shapes import Failure, Forgetting, Lesson, Lessons

_WAITING = 16


def teaching_routes(
    teacher: Teacher | None,
    today: date | None,
    served: Callable[[], KnowledgeBase],
    serve: Callable[[KnowledgeBase], None],
) -> APIRouter:
    router, lane, turn = APIRouter(), Lane(1, _WAITING), Lock()
    refusals: dict[int | str, dict[str, object]] = {
        403: {"description": "The server was started without --teach.", "model": Failure},
        413: {"description": "The body is too long.", "model": Failure},
        422: {"description": "The lesson is malformed, or mends nothing.", "model": Failure},
    }

    def edited(edit: Callable[[Teacher], None]) -> KnowledgeBase:
        if teacher is None:
            raise HTTPException(403, "This server does not learn. Start it with --teach.")
        with turn:
            edit(teacher)
            serve(knowledge := teacher.load())
        return knowledge

    def listed(knowledge: KnowledgeBase) -> Lessons:
        phrases = (Phrase(say=say, means=means) for say, means in knowledge.schema.phrases)
        return Lessons(teaching=teacher is not None, phrases=tuple(phrases))

    def learn(body: Lesson) -> str:
        day = body.today or today
        knowledge = edited(
            lambda x: x.teach(served(), body.question, body.taught, day, body.context)
        )
        reply = knowledge.ask(body.question, today=day, limit=body.limit, context=body.context)
        return reply.to_json()

    @router.get("/lessons", operation_id="lessons")
    async def lessons() -> Lessons:
        """What has been taught, and whether this server takes more."""
        return listed(served())

    @router.post("/teach", operation_id="teach", responses=refusals, response_model=Reply)
    async def teach(request: Request, body: Lesson) -> Response:
        """Keep the phrases of an offer in the model file, and answer the refused question."""
        return Response(
            await lane.run(request, partial(learn, body)), 200, None, "application/json"
        )

    @router.post("/forget", operation_id="forget", responses=refusals, response_model=Lessons)
    async def forget(request: Request, body: Forgetting) -> Response:
        """Undo a lesson."""

        def undo() -> str:
            return listed(edited(lambda each: each.forget(body.say))).model_dump_json()

        return Response(await lane.run(request, undo), 200, None, "application/json")

    return router
