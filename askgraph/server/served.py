"""The work behind each route, on one snapshot. A request keeps to the one that it began with."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial
from threading import Lock
from typing import TypeVar

from fastapi import HTTPException

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.log.file import DecisionLog
from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.csv import to_csv
from askgraph.errors import AskgraphError
from askgraph.server.shapes import Download, OrderedExpansion, Proposal, Question, Typing

T = TypeVar("T")


class Served:
    """Safe to share between threads. A method that gives text gives JSON."""

    def __init__(
        self, knowledge: KnowledgeBase, today: date | None, log: DecisionLog | None
    ) -> None:
        self.knowledge = knowledge
        self._today = today
        self._log = log
        self._ask = partial(log.ask, knowledge) if log else knowledge.ask
        # Both take time to make, which must not hold up the start.
        self.description = _once(lambda: knowledge.describe(today).to_json())
        self._completer = _once(knowledge.completer)

    def on(self, knowledge: KnowledgeBase) -> "Served":
        return Served(knowledge, self._today, self._log)

    def ask(self, body: Question) -> str:
        today = body.today or self._today
        return self._ask(
            body.question, today=today, limit=body.limit, context=body.context
        ).to_json()

    def plans(self, body: Proposal) -> str:
        today, record = body.today or self._today, self._log.record if self._log else None
        reply = self.knowledge.propose(body.question, body.candidates, today, body.limit, record)
        return reply.to_json()

    def csv(self, body: Download) -> bytes:
        self._check(body.snapshot)
        today = body.today or self._today
        reply = self._ask(body.question, today=today, limit=0, context=body.context)
        if reply.refusal:
            raise AskgraphError(f"Refused ({reply.refusal.code}): {reply.refusal.message}")
        return to_csv(reply)

    def evidence(self, body: OrderedExpansion) -> str:
        self._check(body.snapshot)
        page = self.knowledge.evidence(body.plan, body.offset, body.limit, body.order)
        rows = [{"citation": x.citation.model_dump(), "cells": x.cells} for x in page.rows]
        return exact_json.dumps(vars(page) | {"rows": rows})

    def complete(self, body: Typing) -> str:
        cursor = len(body.text) if body.cursor is None else body.cursor
        hints = self._completer().hints(body.text, cursor, self._today or date.today())
        return exact_json.dumps(hints.model_dump())

    def _check(self, snapshot: str | None) -> None:
        if snapshot not in (None, self.knowledge.snapshot_id):
            raise HTTPException(409, "The data has changed since that reply. Ask again.")


def _once(make: Callable[[], T]) -> Callable[[], T]:
    """Threads that come while it is being made wait for it, where `cache` would make it again."""
    lock, made = Lock(), cache(make)

    def get() -> T:
        with lock:
            return made()

    return get
