"""How a rule of the grammar is declared.

A pattern is a row of parts, each of which may end in `?` to be optional:

    THING       a category. The rule receives a `Phrase`, and calls it for one of its meanings.
    prep        a word class of `english/grammar.txt`, or else that very word.
    'by         that very word, though a class has its name.
    a|b         either.
    $compare    as `compare`, and the rule receives the class's value, or the class's name.

A rule gives one meaning, or declines. Its examples are questions that must use it, on the data
of `examples/trading`; one that starts with "!" must be refused.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from askgraph.retrieval.english import table
from askgraph.router.meanings import Site
from askgraph.router.tokens import Span

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Build = TypeVar("Build", bound=Callable[..., Any])

CLASSES = frozenset(heading.partition(":")[0] for heading in table("grammar"))


class Phrase(Protocol[T_co]):
    @property
    def span(self) -> Span: ...

    def __call__(self, site: Site | None = None) -> T_co:
        """One of the phrase's meanings; for a modifier, as said of the site."""


class Part(NamedTuple):
    symbols: tuple[str, ...]
    optional: bool
    captured: bool


@dataclass(frozen=True, eq=False)
class Rule:
    category: "Category[Any]"
    parts: tuple[Part, ...]
    build: Callable[..., Any]
    cost: float
    name: str
    examples: tuple[str, ...]


RULES: list[Rule] = []


@dataclass(frozen=True)
class Category(Generic[T]):
    """A kind of phrase. The rules of a `sited` one receive the `Site` that it is said of."""

    name: str
    sited: bool = False

    def rule(self, pattern: str, *examples: str, cost: float = 0.0) -> Callable[[Build], Build]:
        def declare(build: Build) -> Build:
            parts = tuple(_part(text) for text in pattern.split())
            RULES.append(Rule(self, parts, build, cost, f"{self.name} = {pattern}", examples))
            return build

        return declare


def _part(text: str) -> Part:
    names = text.removeprefix("$").removesuffix("?").split("|")
    symbols = tuple(
        name if name.isupper() or name in CLASSES or name.startswith("'") else f"'{name}"
        for name in names
    )
    return Part(symbols, text.endswith("?"), text.startswith("$") or names[0].isupper())


@dataclass(frozen=True)
class Said(Generic[T]):
    """A phrase that a rule makes up, to hand to another rule's function."""

    span: Span
    meaning: Callable[[Site], T]

    def __call__(self, site: Site | None = None) -> T:
        return self.meaning(site or Site(""))
