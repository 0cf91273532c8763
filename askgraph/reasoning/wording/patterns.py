"""Patterns: plans with variables in them. One pattern both takes a plan apart and builds it."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from itertools import repeat
from typing import Any

Bindings = dict[str, Any]


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class View:
    """Another way to take a value apart. `split` may decline, and `join` undoes it."""

    split: Callable[[Any], tuple[Any, ...] | None]
    join: Callable[..., Any]
    parts: tuple[Any, ...] = ()

    def __call__(self, *parts: Any) -> Any:
        return View(self.split, self.join, parts)


@dataclass(frozen=True)
class Alias:
    """A variable for a whole that is also taken apart."""

    name: str
    pattern: Any


def alias(variable: Variable, pattern: Any) -> Any:
    return Alias(variable.name, pattern)


def variables(names: str) -> list[Any]:
    return [Variable(name) for name in names.split()]


def aliases(pattern: Any) -> dict[str, Any]:
    if isinstance(pattern, Alias):
        return {pattern.name: pattern.pattern}
    if isinstance(pattern, View):
        return aliases(pattern.parts)
    parts = (
        pattern if isinstance(pattern, tuple) else _fields(pattern) if is_dataclass(pattern) else ()
    )
    return {name: whole for part in parts for name, whole in aliases(part).items()}


def _fields(node: Any) -> tuple[Any, ...]:
    return tuple(getattr(node, name) for name in node.__match_args__)


def may_match(pattern: Any, kind: type) -> bool:
    """Whether some value of the type could fit."""
    if isinstance(pattern, Alias):
        return may_match(pattern.pattern, kind)
    return type(pattern) in (Variable, View, kind)


def match(pattern: Any, value: Any, found: Bindings) -> bool:
    """Whether the value fits, in which case `found` has gained the pattern's variables."""
    kind = type(pattern)
    if kind is Variable:
        known = found.setdefault(pattern.name, value)
        return known is value or bool(known == value)
    if kind is Alias:
        found[pattern.name] = value
        return match(pattern.pattern, value, found)
    if kind is View:
        return match(pattern.parts, pattern.split(value), found)
    if kind is not type(value):
        return False
    if kind is tuple:
        return len(pattern) == len(value) and all(map(match, pattern, value, repeat(found)))
    if hasattr(kind, "__dataclass_fields__"):
        for name in pattern.__match_args__:
            if not match(getattr(pattern, name), getattr(value, name), found):
                return False
        return True
    return bool(pattern == value)


def build(pattern: Any, found: Bindings) -> Any:
    kind = type(pattern)
    if kind is Variable:
        return found[pattern.name]
    if kind is Alias:
        return found.setdefault(pattern.name, build(pattern.pattern, found))
    if kind is View:
        return pattern.join(*build(pattern.parts, found))
    if kind is tuple:
        return tuple(build(part, found) for part in pattern)
    if is_dataclass(kind):
        return kind(*build(_fields(pattern), found))
    return pattern
