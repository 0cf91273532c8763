"""How a rule of the grammar is declared.

A pattern is a row of parts, each of which may end in `?` to be optional:

    THING       a category. The rule receives a `Phrase`, and calls it for one of its meanings.
    prep        a word class of `askgraph/english/grammar/`, or else that very word.
    'by         that very word, though a class has its name.
    a|b         either.
    $compare    as `compare`, and the rule receives the class's value, or the class's name.
    old=WHEN    the rule receives the part as its parameter `old`. Words then need no `$`.

Parts without a name fill the other parameters in order, and a parameter left over receives None.
So patterns that differ in word order, or in what they leave out, can stack on one function.

A rule that suits only some data says so by `needs`, a test of the `World`. Elsewhere it is left out
of the grammar, and so is every phrase that only it could build.

A rule gives one meaning, or declines with a reason. Its examples are questions that must use it,
on the data of `tests/router/conftest.py`. One that starts with "!" is stopped by it: the rule
declines, or marks a fault. The rows of each example stand as SQL under `tests/router/`, in the
`.txt` file that is named after the rule's module.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from inspect import currentframe
from operator import itemgetter
from traceback import walk_stack
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from askgraph.english.lists import table
from askgraph.router.meaning.values import Head
from askgraph.router.meaning.world import World
from askgraph.router.text.tokens import Span

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Build = TypeVar("Build", bound=Callable[..., Any])
Need = Callable[[World], object]

CLASSES = frozenset(
    heading.partition(":")[0] for heading in table("grammar") | table("graph_words")
)


class Phrase(Protocol[T_co]):
    @property
    def span(self) -> Span: ...

    def __call__(self, head: Head | None = None) -> T_co:
        """One of the phrase's meanings; for a modifier, as said of the head."""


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
    home: str  # the module that declares it
    needs: Need | None


RULES: list[Rule] = []


@dataclass(frozen=True)
class Category(Generic[T]):
    """A kind of phrase. The rules of a `headed` one receive the `Head` that it is said of."""

    name: str
    headed: bool = False
    needs: Need | None = None  # for all its rules

    def rule(
        self, pattern: str, *examples: str, cost: float = 0.0, needs: Need | None = None
    ) -> Callable[[Build], Build]:
        if cost < 0:
            raise ValueError(f"the cost of {pattern!r} is negative")
        home, needs = _declaring_module(), needs or self.needs

        def declare(build: Build) -> Build:
            rule = _in_order(build, pattern, given=1 + self.headed)
            name = f"{self.name} = {pattern}"
            RULES.append(Rule(self, parts_of(pattern), rule, cost, name, examples, home, needs))
            return build

        return declare

    def includes(
        self, pattern: str, *examples: str, cost: float = 0.0, needs: Need | None = None
    ) -> None:
        """A rule whose phrase means just what the one category in its pattern means."""
        self.rule(pattern, *examples, cost=cost, needs=needs)(
            _same_of_head if self.headed else _same
        )


@cache
def headed() -> frozenset[str]:
    """The categories whose meaning depends on a head."""
    return frozenset(rule.category.name for rule in RULES if rule.category.headed)


def unfit(world: World) -> frozenset[int]:
    """The places in `RULES` of those whose need the data does not meet."""
    if world.unfit is None:
        met = {need: need(world) for need in {rule.needs for rule in RULES} if need}
        world.unfit = frozenset(at for at, x in enumerate(RULES) if x.needs and not met[x.needs])
    return world.unfit


def _declaring_module() -> str:
    names = (frame.f_globals["__name__"] for frame, _ in walk_stack(currentframe()))
    return str(next(name for name in names if name != __name__))


def _same(c: object, phrase: Phrase[T]) -> T:
    return phrase()


def _same_of_head(c: object, head: Head, phrase: Phrase[T]) -> T:
    return phrase(head)


def parts_of(pattern: str) -> tuple[Part, ...]:
    return tuple(map(_part, pattern.split()))


@cache
def _part(text: str) -> Part:
    label, _, text = text.rpartition("=")
    names = text.removeprefix("$").removesuffix("?").split("|")
    symbols = tuple(
        name if name.isupper() or name in CLASSES or name.startswith("'") else f"'{name}"
        for name in names
    )
    return Part(symbols, text.endswith("?"), bool(label) or text[0] == "$" or names[0].isupper())


def _in_order(build: Callable[..., Any], pattern: str, given: int) -> Callable[..., Any]:
    """The function, taking the pattern's parts in the order of their words.

    `given` counts the parameters before those: the context and, if there is one, the head.
    """
    labels = [text.rpartition("=")[0] for text in pattern.split() if _part(text).captured]
    parameters = build.__code__.co_varnames[given : build.__code__.co_argcount]
    free = (name for name in parameters if name not in labels)
    filled = [label or next(free, "") for label in labels]
    if len(set(filled).intersection(parameters)) < len(filled):
        raise TypeError(f"{build.__name__} lacks a parameter for a part of {pattern!r}")
    if tuple(filled) == parameters:
        return build
    places = (given + filled.index(name) if name in filled else -1 for name in parameters)
    arranged = itemgetter(*range(given), *places)
    return lambda *arguments: build(*arranged((*arguments, None)))


@dataclass(frozen=True)
class Said(Generic[T]):
    """A phrase that a rule makes up, to hand to another rule's function."""

    span: Span
    meaning: Callable[[Head], T]

    def __call__(self, head: Head | None = None) -> T:
        return self.meaning(head or Head(""))
