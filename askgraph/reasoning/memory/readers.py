"""What the memory engine makes of a plan: functions that remember results and count their work."""

from collections.abc import Callable
from typing import Any

from askgraph.reasoning.memory.operators import Element, Elements
from askgraph.reasoning.outcome import Unanswerable

Reader = Callable[[Element], Elements]
Transform = Callable[[Elements], Elements]


class Meter:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.spent = 0

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self._budget:
            message = f"The question needs more than the limit of {self._budget:,} reads."
            raise Unanswerable("over_budget", message)


def once(read: Reader) -> Reader:
    known: list[Elements] = []

    def first(_: Element) -> Elements:
        if not known:
            known.append(read(None))
        return known[0]

    return first


def remembered(compute: Callable[[Elements], Any]) -> Callable[[Elements], Any]:
    """Remembers a result for each input: by its element if it has one, else by the very tuple."""
    known: dict[object, tuple[Elements, Any]] = {}

    def recall(elements: Elements) -> Any:
        # The entry keeps the tuple alive, so that no other can take its id.
        key = elements if len(elements) < 2 else id(elements)
        entry = known.get(key)
        if entry is None:
            entry = known[key] = elements, compute(elements)
        return entry[1]

    return recall
