"""Text as YAML that reads back the same, on one line and safe for a terminal."""

import json
import re
from collections.abc import Mapping

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*( [A-Za-z0-9_.]+)*")
_RESERVED = ("true", "false", "null")


def quoted(text: str) -> str:
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in escaped)


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and text.lower() not in _RESERVED else quoted(text)


def phrase_lines(phrases: Mapping[str, str]) -> list[str]:
    return ["phrases:", *(f"  {_scalar(say)}: {_scalar(means)}" for say, means in phrases.items())]
