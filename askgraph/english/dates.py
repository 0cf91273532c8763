"""What the names of a table's dates say of them."""

from collections.abc import Mapping
from typing import TypeVar

from askgraph.english.lists import nouns

T = TypeVar("T")


def of_doings(dates: Mapping[T, frozenset[str]], own: frozenset[str]) -> list[T]:
    """The dates, given with their words, that tell what a row did and not of its own life.

    `own` has the words for the row: a hire is dated by its `hire_date`.
    """
    lifetime = nouns("lifetime") - own
    said = frozenset[str]().union(*dates.values())
    if "closed" in said:  # what is opened and closed is dated by its opening
        lifetime -= {"opened"}
    if said & lifetime:  # where a start is no default, its end is none either
        lifetime |= nouns("ending")
    return [date for date, words in dates.items() if not words & lifetime]
