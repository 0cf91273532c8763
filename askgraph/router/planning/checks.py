"""Checks on a finished plan, for what no rule foresaw. A reading that fails one is dropped."""

from collections.abc import Callable, Iterator

from askgraph.router.meaning.marks import Fault, Reading
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions
from askgraph.router.planning import idle_plans, lost_words, misreadings
from askgraph.router.planning.finished import Finished
from askgraph.router.planning.guesses import GUESSES

Check = Callable[[Finished], Iterator[str]]


CHECKS: dict[str, Check] = {
    "between two": idle_plans.between_two,
    "contradiction": idle_plans.contradiction,
    "half a flag": lost_words.half_a_flag,
    "half a name": lost_words.half_a_name,
    "idle condition": idle_plans.idle_condition,
    "idle count": idle_plans.idle_count,
    "lost column": lost_words.lost_column,
    "lost split": lost_words.lost_split,
    "lost word": lost_words.lost_word,
    "one side": idle_plans.one_side,
    "other date": lost_words.other_date,
    "other measure": lost_words.other_measure,
    "rows of a series": lost_words.rows_of_a_series,
    "split name": lost_words.split_name,
    "whole groups": idle_plans.whole_groups,
    **misreadings.CHECKS,
    **GUESSES,
}


def failed_check(world: World, question: str, mentions: Mentions, reading: Reading) -> str | None:
    """The first check that the reading fails, by name, with what is wrong."""
    if any(isinstance(mark, Fault) for mark in reading.marks):
        return None  # it is refused anyway, with a better reason
    finished = Finished(world, question, mentions, reading)
    for name, check in CHECKS.items():
        for reason in check(finished):
            return f"{reason} (the check {name!r})"
    return None
