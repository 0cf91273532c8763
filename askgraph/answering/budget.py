"""One budget of work for a whole call: its question, the turns before it, and its offers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from askgraph.router.meaning import costs

CALL = 4 * costs.MAX_WORK  # steps of parsing
_LEAST = 400  # what any reading is charged, for its look-ups and its rivals

_left: ContextVar[int | None] = ContextVar("left", default=None)


@contextmanager
def one_call() -> Iterator[None]:
    token = _left.set(CALL)
    try:
        yield
    finally:
        _left.reset(token)


def is_spent() -> bool:
    left = _left.get()
    return left is not None and left <= 0


def spend(steps: int) -> None:
    if (left := _left.get()) is not None:
        _left.set(left - max(steps, _LEAST))
