"""Immutable values that nest deeply and are hashed often, so each remembers its hash."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

T = TypeVar("T")


if TYPE_CHECKING:
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        """`dataclasses.replace` for frozen values, several times as fast."""
        made = object.__new__(type(value))
        fields = made.__dict__
        fields.update(value.__dict__, **changes)
        fields.pop("_hash", None)
        return made


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    made: Any = dataclass(frozen=True)(cls)
    compute = made.__hash__

    def remembered(self: Any) -> int:
        known: int | None = self.__dict__.get("_hash")
        if known is None:
            known = self.__dict__["_hash"] = compute(self)
        return known

    made.__hash__ = remembered
    return cls
