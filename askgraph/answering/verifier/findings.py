"""What the checks of one reply have found, and the report that they end in."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from askgraph.answering.reply import json as exact_json

Verdict = Literal["verified", "false", "changed", "unconfirmed"]

_LONGEST = 200  # characters of a value in a message


@dataclass(frozen=True)
class Finding:
    where: str  # a path into the reply, as "steps[0].evidence.count"
    message: str


@dataclass(frozen=True)
class Verification:
    verdict: Verdict
    summary: str
    checked: tuple[str, ...] = ()
    problems: tuple[Finding, ...] = ()
    unchecked: tuple[Finding, ...] = ()


@dataclass
class Findings:
    checked: list[str] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)  # the data says otherwise
    doubts: list[Finding] = field(default_factory=list)  # amiss, but a later release may be why
    unchecked: list[Finding] = field(default_factory=list)

    def problem(self, where: str, message: str) -> None:
        self.problems.append(Finding(where, message))

    def doubt(self, where: str, message: str) -> None:
        self.doubts.append(Finding(where, message))

    def skip(self, where: str, message: str) -> None:
        self.unchecked.append(Finding(where, message))


def quoted(value: object) -> str:
    """A part of a reply, short enough for a message."""
    if isinstance(value, dict | list | tuple):
        return f"a list of {len(value):,}" if not isinstance(value, dict) else "an object"
    # A decimal is not written in full: a forged one may have a billion zeros.
    text = str(value) if isinstance(value, Decimal | str) else exact_json.dumps(value)
    text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
    return f'"{text}"' if isinstance(value, str) else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
