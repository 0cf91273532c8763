"""JSON in which a decimal is a number written in full, and is read back without loss."""

import json
from datetime import date
from decimal import Decimal
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any

# Python refuses to turn a much longer run of digits into an int.
_LONGEST_INT = 600
_MAX_EXPONENT = 1000


def dumps(value: object) -> str:
    """One line of ASCII, so that no control code or lone surrogate can break the output."""
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{dumps(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([dumps(item) for item in value]) + "]"
    if type(value) is int:
        return str(value)
    if isinstance(value, Decimal):
        return format(value, "f")
    return json.dumps(value.isoformat() if isinstance(value, date) else value)


class RepeatedKeyError(ValueError):
    """Programs differ in which of the two values they take."""


def loads(text: str | bytes, strict: bool = False) -> Any:
    hook = _distinct if strict else None
    return json.loads(text, parse_float=_fraction, parse_int=_whole_number, object_pairs_hook=hook)


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise RepeatedKeyError(key)
        found[key] = value
    return found


def _fraction(number: str) -> Decimal:
    """Raises `ValueError` for such as 1e999999999, since a cell would spell out all its zeros."""
    if abs(int(number.lower().partition("e")[2] or 0)) > _MAX_EXPONENT:
        raise ValueError(f"the exponent of {number[:20]} is over {_MAX_EXPONENT}")
    return Decimal(number)


def _whole_number(digits: str) -> int | Decimal:
    return Decimal(digits) if len(digits) > _LONGEST_INT or digits == "-0" else int(digits)
