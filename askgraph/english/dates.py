"""What the names of a table's dates say of them."""

import re
from collections.abc import Mapping
from decimal import Decimal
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


def seconds_in(text: str) -> Decimal | None:
    """The length of "3:05", "1:02:03" or "59.20", which end in seconds."""
    if not re.fullmatch(r"\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,3})?|[0-5]?\d\.\d{1,3}", text):
        return None
    return sum((Decimal(x) * 60**at for at, x in enumerate(text.split(":")[::-1])), Decimal())
