"""The notation of the grammar: a rule pairs an English template with a pattern.

In a template, `<is|are>` agrees with the rule's number, `its` with the current element, and `a`
with the next word. `{x:category flags}` is the variable `x` worded as a phrase of that category,
and `{x,y:category}` is the pair. The flags:

    @y                  its current element is each element of `y`
    agrees, plural      its number, which is otherwise singular
    tight, tail, open   the loosest `End` that it may have without parentheses;
                        by default `open` for a template's last part and `tail` for the others
    list, and, or, ...  it is a tuple, joined in one of the `LISTS` styles
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple

from askgraph.reasoning.wording.patterns import Bindings, aliases, build
from askgraph.reasoning.wording.scope import TRAITS, Scope


class End(IntEnum):
    """How much of what follows a phrase could be taken for more of it."""

    TIGHT = 0  # its number of orders
    TAIL = 1  # the name of the customer
    OPEN = 2  # the orders whose freight is 5


class ListStyle(NamedTuple):
    between: tuple[str, ...]
    before_last: tuple[str, ...]
    least: int
    inner: End = End.TAIL  # the limit for each item but the last


LISTS = {
    "list": ListStyle((",",), ("and",), 1),
    "owned": ListStyle((",", "its"), ("and", "its"), 1),
    "choices": ListStyle((",",), ("or",), 1),
    "several": ListStyle((",",), (",",), 2),
    "and": ListStyle(("and",), ("and",), 2),
    "or": ListStyle(("or",), ("or",), 2),
    "series": ListStyle((",",), (",", "and"), 1, End.OPEN),
    "then": ListStyle((",", "then"), (",", "then"), 1, End.OPEN),
}
_PART = re.compile(r"\{([^}]+)\}|<(\w+)\|(\w+)>|('s|\w+|\S)")


@dataclass(frozen=True)
class Word:
    forms: tuple[str, ...]  # the singular, and the other form if it has one
    follows: Literal["rule", "element", "sound"] = "rule"


_WORDS = {"a": Word(("a", "an"), "sound"), "its": Word(("its", "their"), "element")}


@dataclass(frozen=True)
class Slot:
    names: tuple[str, ...]
    category: str
    limit: End
    over: str | None
    agrees: bool
    plural: bool
    style: ListStyle | None

    def value(self, found: Bindings) -> Any:
        names = self.names
        return found[names[0]] if len(names) == 1 else tuple(found[name] for name in names)


@dataclass(frozen=True, eq=False)
class Rule:
    template: str
    pattern: Any
    parts: tuple[Word | Slot, ...]
    end: End
    tests: tuple[tuple[str, bool, str], ...]
    number: str | None

    @cached_property
    def reading_order(self) -> list[tuple[int, Slot]]:
        """The slots that give a value, with their places, each after those that set its scope."""
        slots = [part for part in self.parts if isinstance(part, Slot)]
        wholes = aliases(self.pattern)
        giving = [(place, slot) for place, slot in enumerate(slots) if slot.category != "kind"]
        return sorted(giving, key=lambda each: (each[1].over in wholes, bool(each[1].over)))

    @cached_property
    def _overs(self) -> dict[str, str | None]:
        """Whose elements each variable is about, going by the first slot that has it."""
        slots = [part for part in reversed(self.parts) if isinstance(part, Slot)]
        return {name: slot.over for slot in slots for name in slot.names}

    def source(self, name: str, found: Bindings) -> Any:
        return found[name] if name in found else build(aliases(self.pattern)[name], found)

    def allows(self, found: Bindings, scope: Scope) -> bool:
        for name, wanted, trait in self.tests:
            tested = found[name]
            over = self._overs.get(name)
            where = scope.over(found[over]) if over else scope
            for each in tested if isinstance(tested, tuple) else (tested,):
                if TRAITS[trait](each, where) != wanted:
                    return False
        return True


def rule(
    template: str, pattern: Any, end: End = End.TIGHT, when: str = "", number: str | None = None
) -> Rule:
    """A phrase ends as loosely as `end` or as its last part, whichever is the looser.

    `when` lists `TRAITS` that variables must have: "x dated, y not plural". `number` names the plan
    that the rule agrees with, if not the phrase around it. In both, "it" is the whole value.
    """
    found = list(_PART.finditer(template))
    parts = tuple(_part(each, each is found[-1]) for each in found)
    tests = [test.split() for test in when.split(",") if test]
    return Rule(
        template, pattern, parts, end, tuple((t[0], t[1] != "not", t[-1]) for t in tests), number
    )


def _part(found: re.Match[str], last: bool) -> Word | Slot:
    slot, one, many, word = found.groups()
    if not slot:
        return _WORDS.get(word) or Word((word,) if word else (one, many))
    names, category, *flags = slot.replace(":", " ").split()
    limits = (End[flag.upper()] for flag in flags if flag.upper() in End.__members__)
    return Slot(
        tuple(names.split(",")),
        category,
        next(limits, End.OPEN if last else End.TAIL),
        next((flag[1:] for flag in flags if flag[0] == "@"), None),
        "agrees" in flags,
        "plural" in flags,
        next((LISTS[flag] for flag in flags if flag in LISTS), None),
    )
