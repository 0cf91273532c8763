"""Immutable values that nest deeply and are hashed often, so each remembers its hash."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")


if TYPE_CHECKING:
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        """`dataclasses.replace` for frozen values, several times as fast."""
        made, fields = object.__new__(type(value)), value.__dict__ | changes
        fields["_hash"] = None
        object.__setattr__(made, "__dict__", fields)
        return made


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """The type checker forbids assignment. A check at run time would slow the making of each."""
    made: Any = dataclass(unsafe_hash=True)(cls)
    compute = made.__hash__

    def remembered(self: Any) -> int:
        known: int | None = self._hash
        if known is None:
            known = self._hash = compute(self)
        return known

    made._hash = None
    made.__hash__ = remembered
    return cls


def rebuilt(value: T, change: Callable[[Any], Any]) -> T:
    """The value, with `change` applied to each frozen value in it, the innermost first."""
    if type(value) is tuple:
        return cast(T, tuple(rebuilt(each, change) for each in cast(Any, value)))
    if not hasattr(value, "_hash"):
        return value
    parts = {name: rebuilt(part, change) for name, part in vars(value).items() if name != "_hash"}
    return cast(T, change(replace(cast(Any, value), **parts)))
