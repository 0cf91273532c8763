"""The grammar. Importing a module declares its rules."""

from askgraph.router.grammar import (
    amounts,
    arithmetic,
    clauses,
    columns,
    followups,
    modifiers,
    nouns,
    objects,
    questions,
    ranking,
    tests,
    times,
    yes_no,
)

__all__ = [
    "amounts", "arithmetic", "clauses", "columns", "followups", "modifiers", "nouns", "objects",
    "questions", "ranking", "tests", "times", "yes_no",
]  # fmt: skip
