"""Immutable values that nest deeply and are hashed often, so each remembers its hash.

It can remember other things that follow from it too, for just as long as it lives.
"""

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
        fields["_hash"] = fields["_memory"] = None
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

    made._hash = made._memory = None
    made.__hash__ = remembered
    return cls


def memory(value: Any) -> dict[Any, Any]:
    """Where to keep what has been worked out of this very value. Equal ones do not share it."""
    known: dict[Any, Any] | None = value._memory
    if known is None:
        known = value._memory = {}
    return known


def rebuilt(value: T, change: Callable[[Any], Any]) -> T:
    """The value, with `change` applied to each frozen value in it, the innermost first."""
    if type(value) is tuple:
        return cast(T, tuple(rebuilt(each, change) for each in cast(Any, value)))
    if not hasattr(value, "_hash"):
        return value
    names = cast(Any, value).__match_args__
    parts = {name: rebuilt(getattr(value, name), change) for name in names}
    return cast(T, change(replace(cast(Any, value), **parts)))
