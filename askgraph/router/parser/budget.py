"""One budget of work for a whole call: its question, the turns before it, and its offers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

from askgraph.router.meaning import costs

CALL = 4 * costs.MAX_WORK  # steps of parsing, where there are earlier turns


@dataclass
class Budget:
    left: float


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def one_call(turns: int) -> Iterator[None]:
    """A question with no earlier turns shares the steps of one reading with its offers."""
    token = _current.set(Budget(CALL if turns else costs.MAX_WORK))
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Budget:
    """Outside a call, only each reading's own limit holds."""
    return _current.get() or Budget(inf)


def is_spent() -> bool:
    return current().left <= 0
