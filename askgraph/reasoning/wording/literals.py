"""Tokens, and how constants and counts are spelled."""

import json
import re
from datetime import date, datetime
from decimal import Decimal

from askgraph.graph.schema import Scalar

_TOKEN = re.compile(
    r"""(?: "(?:[^"\\]|\\.)*"                                    # text
          | \[(?:[^\]\\]|\\.)*\]                                 # a label that would be misread
          | \d{4}-\d\d-\d\d(?:T[\d:.]+(?:[+-][\d:]+)?)?          # a date
          | -?\d+(?:\.\d+)?(?:E[+-]\d+)?(?!\w)                   # a number
          | \w+ | 's | [(),?] )""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:E[+-][0-9]{1,6})?")
_COUNT = re.compile(r"([1-9][0-9]{0,99})(st|nd|rd|th)?")
_MOST_ZEROS = 40


def tokens(text: str) -> list[str] | None:
    """The text's tokens, unless it has a character that no wording has there."""
    found, place = [], 0
    while place < len(text):
        token = _TOKEN.match(text, place + (text[place] == " "))
        if token is None:
            return None
        found.append(token.group())
        place = token.end()
    return found


def printable(text: str) -> str:
    """The text with JSON's escapes for all that could break a line or steer a terminal."""
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def spell(value: Scalar) -> str:
    if isinstance(value, str):
        return printable(json.dumps(value, ensure_ascii=False))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) <= _MOST_ZEROS else f"{value:E}"
    return value.isoformat()


def is_literal(token: str) -> bool:
    """Whether the token looks like a constant, a count or an ordinal."""
    return token[0] in '"-0123456789' or token in ("true", "false")


def constant(token: str) -> Scalar | None:
    if token in ("true", "false"):
        return token == "true"
    if _NUMBER.fullmatch(token):
        return Decimal(token)
    try:
        if token[0] == '"':
            return str(json.loads(token))
        if token[0].isdigit() and "-" in token:
            return (datetime if "T" in token else date).fromisoformat(token)
    except ValueError:
        pass
    return None


def ordinal(number: int) -> str:
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def count(token: str) -> int | None:
    """The number in "3" or "3rd"."""
    found = _COUNT.fullmatch(token)
    return int(found[1]) if found else None
