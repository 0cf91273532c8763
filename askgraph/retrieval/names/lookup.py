"""All that the router may ask of the data, so that it never cares how large the data is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from askgraph.graph.schema import Scalar


class Match(NamedTuple):
    """A text value of one attribute."""

    type: str
    attribute: str
    value: str  # in its commonest spelling
    rows: int


class Lookup(Protocol):
    """Results come in a fixed order. A key is text in the form that `name_key` gives."""

    def whole(self, keys: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        """The values of any text attribute that have each key. Keys with none are left out."""

    def containing(self, key: str, limit: int) -> Sequence[Match]:
        """Values of any text attribute, of a name's length, that hold the key's words in a row.

        A serial number may stand between them. Values of naming attributes come first.
        """

    def nearest(self, key: str, limit: int, owner: str | None = None) -> Sequence[Match]:
        """The values most like the key, the nearest first. For suggestions only."""

    def few_values(self, owner: str, attribute: str) -> Sequence[Scalar]:
        """Every distinct value, the commonest first, or nothing where there are over fifty."""

    def is_filled(self, owner: str, attribute: str) -> bool:
        """Whether no row leaves it blank."""

    def always_leads(self, owner: str, relation: str) -> bool:
        """Whether every row refers to one that exists."""

    def extent(self, owner: str, attribute: str) -> tuple[Scalar, Scalar] | None:
        """The lowest and the highest value, unless all are blank."""
