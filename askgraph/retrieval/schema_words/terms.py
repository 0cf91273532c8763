"""What words may name in a schema, and how well they fit it."""

from enum import IntEnum
from typing import Literal, NamedTuple

from askgraph.graph.schema import Hop


class Term(NamedTuple):
    kind: Literal["type", "attribute", "role", "measure", "condition"]
    type: str
    name: str = ""
    hop: Hop | None = None  # a role's way in: it ends at `type`


class Fit(IntEnum):
    """How much of a name was said, best first."""

    WHOLE = 0
    SHORT = 1  # all but words such as "code", a unit, or another type's name
    PART = 2  # its head noun: "price" for "unit price"
    PIECE = 3  # some other word of it: "stock" for "units in stock"


class Found(NamedTuple):
    sense: Term
    fit: Fit
    derived: bool = False  # "founder" for "founded by"
    synonym: bool = False
