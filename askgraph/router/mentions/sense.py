"""What a finder gives for the words at the start of a run."""

from typing import NamedTuple


class Sense(NamedTuple):
    length: int
    symbol: str
    meaning: object
    cost: float
    told: str  # for `explain`
    remark: str = ""
