"""The English that the structure of a table is told by."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.graph.building.draft import Column


def words(*headings: str) -> frozenset[str]:
    """Classes of `structure.txt`."""
    return listed("structure", *headings)


def said(column: Column) -> set[str]:
    """The words of its header, in the singular too."""
    return {*column.words, *map(singular, column.words)}
