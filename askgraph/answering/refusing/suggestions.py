"""Checks the questions that a refusal would suggest."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from askgraph.answering.reader import Reader
from askgraph.answering.verdict import Refused
from askgraph.reasoning.outcome import Unanswerable
from askgraph.router.meaning import costs

_TRIES = 5  # questions parsed for the suggestions of one refusal
_WORK = 1500  # steps of parsing, after which no more are begun


def suggestions(reader: Reader, question: str, refused: Refused, today: date) -> Iterator[str]:
    """Those of the refusal's questions that get an answer, each with a plan of its own."""
    seen, work = set(), 0
    waiting = [x for x in dict.fromkeys((*refused.tries, *refused.guesses)) if x != question]
    for _ in range(_TRIES):
        if not waiting or work > _WORK:
            return
        each = waiting.pop(0)
        verdict, understanding = reader.read(each, today, why=False)
        spent = isinstance(verdict, Refused) and verdict.code == "over_budget"
        work += understanding.chart.work if understanding else costs.MAX_WORK * spent
        if isinstance(verdict, Refused):
            waiting[:0] = verdict.tries[:2] if verdict.code == "ambiguous" else ()
        elif verdict.query not in seen:
            seen.add(verdict.query)
            with suppress(Unanswerable):
                reader.executor.run(verdict.query, 1)
                yield each if each in refused.tries else reader.wording.question(verdict.query)
