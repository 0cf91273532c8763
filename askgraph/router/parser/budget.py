"""One budget of work for a whole call: its question, the turns before it, and its offers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from askgraph.router.meaning import costs

CALL = 4 * costs.MAX_WORK  # steps of parsing, where there are earlier turns


@dataclass
class _Budget:
    left: float


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def one_call(turns: int) -> Iterator[None]:
    """A question with no earlier turns shares the steps of one reading with its offers."""
    token = _current.set(_Budget(CALL if turns else costs.MAX_WORK))
    try:
        yield
    finally:
        _current.reset(token)


def spend(steps: float) -> bool:
    """Whether the call could afford them. Outside a call, only each reading's own limit holds."""
    budget = _current.get()
    if budget is None:
        return True
    budget.left -= steps
    return budget.left > 0


def is_spent() -> bool:
    return not spend(0)
