"""Finds how a text's tokens fit the wording templates, before any label is given a meaning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from askgraph.reasoning.wording import literals
from askgraph.reasoning.wording.rules import End, ListStyle, Rule, Slot, Word
from askgraph.reasoning.wording.templates import GRAMMAR
from askgraph.reasoning.wording.vocabulary import DEEP, NAMING

MAX_DEPTH = 200  # phrases within phrases; a plan's node takes about four
_LABEL_CATEGORIES = ("type", "kind", "member", "condition")
_ANY_LABEL, _ANY_CONSTANT = "<label>", "<constant>"


class TooHardError(Exception):
    """The text takes more work than a wording of its length would."""


class Budget:
    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise TooHardError


@dataclass(eq=False)
class Span:
    """A phrase that ends before token `stop`: a label or constant, or all the ways to derive it."""

    category: str
    stop: int
    end: End = End.TIGHT
    text: str = ""
    derivations: list[tuple[Rule, tuple["Filling", ...]]] = field(default_factory=list)


Filling = tuple[Span, ...]  # one slot's phrase, or its list's items
_Reach = tuple[int, End, Filling]


def _openers(parts: Iterable[Word | Slot]) -> set[str]:
    """The tokens that the parts can begin with. The empty string means that they can be empty."""
    for part in parts:
        if isinstance(part, Word):
            return set(part.forms)
        if part.category in GRAMMAR:
            return {"("}.union(*(_first(rule) for rule in GRAMMAR[part.category]))
        return {_ANY_LABEL if part.category in _LABEL_CATEGORIES else _ANY_CONSTANT}
    return {""}


_FIRST: dict[Rule, set[str]] = {}


def _first(rule: Rule) -> set[str]:
    if rule not in _FIRST:
        _FIRST[rule] = _openers(rule.parts)
    return _FIRST[rule]


def _index(rules: list[Rule]) -> dict[str, list[Rule]]:
    index: dict[str, list[Rule]] = {}
    for rule in rules:
        for token in sorted(_first(rule)):
            index.setdefault(token, []).append(rule)
    return index


_BY_OPENER = {category: _index(rules) for category, rules in GRAMMAR.items()}


class Labels:
    """Every name in a schema, as tokens."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._whole = {tuple(literals.tokens(phrase) or ()) for phrase in phrases}
        self._starts = {each[:size] for each in self._whole for size in range(1, len(each) + 1)}
        self.words = {word for each in self._whole for word in each}.union(DEEP.split())

    def stops(self, tokens: list[str], start: int) -> Iterator[int]:
        if tokens[start].startswith("[") and (tokens[start],) not in self._whole:
            yield start + 1
        for stop in range(start + 1, len(tokens)):
            words = tuple(tokens[start:stop])
            if words not in self._starts:
                return
            if words in self._whole:
                yield stop


class Parser:
    """Top down, with each category tried once at each token."""

    def __init__(self, tokens: list[str], labels: Labels, budget: Budget) -> None:
        self._tokens = [*tokens, "<end>"]
        self._labels = labels
        self._budget = budget
        self._chart: dict[tuple[str, int], list[Span]] = {}
        self._kinds: dict[int, tuple[str, ...]] = {}
        self._depth = 0

    def whole(self, category: str) -> list[Span]:
        return [span for span in self._spans(category, 0) if span.stop == len(self._tokens) - 1]

    def _spans(self, category: str, start: int) -> list[Span]:
        spans = self._chart.get((category, start))
        if spans is None:
            find = self._derived if category in GRAMMAR else self._leaves
            spans = self._chart[category, start] = find(category, start)
        return spans

    def _leaves(self, category: str, start: int) -> list[Span]:
        tokens = self._tokens
        if category in _LABEL_CATEGORIES:
            stops = self._labels.stops(tokens, start)
            return [Span(category, stop, text=" ".join(tokens[start:stop])) for stop in stops]
        if category == "naming":
            fits = tokens[start] == NAMING
        else:
            read = literals.constant if category == "constant" else literals.count
            fits = read(tokens[start]) is not None
        return [Span(category, start + 1, text=tokens[start])] if fits else []

    def _openers(self, start: int) -> tuple[str, ...]:
        if start not in self._kinds:
            found = [self._tokens[start], ""]
            found += [_ANY_LABEL] * any(self._labels.stops(self._tokens, start))
            found += [_ANY_CONSTANT] * literals.is_literal(self._tokens[start])
            self._kinds[start] = tuple(found)
        return self._kinds[start]

    def _derived(self, category: str, start: int) -> list[Span]:
        index = _BY_OPENER[category]
        rules = [rule for opener in self._openers(start) for rule in index.get(opener, ())]
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooHardError
        spans: dict[tuple[int, End], Span] = {}
        for rule in dict.fromkeys(rules):
            reached: list[tuple[int, End, tuple[Filling, ...]]] = [(start, End.TIGHT, ())]
            for part in rule.parts:
                before, reached = reached, []
                for at, _, fillings in before:
                    if isinstance(part, Word):
                        if self._tokens[at] in part.forms:
                            reached.append((at + 1, End.TIGHT, fillings))
                        continue
                    for stop, end, filling in self._slot(part, part.style, at):
                        self._budget.spend()
                        reached.append((stop, end, (*fillings, filling)))
                if not reached:
                    break
            for stop, end, fillings in reached:
                key = stop, max(end, rule.end)
                if key not in spans:
                    spans[key] = Span(category, *key)
                spans[key].derivations.append((rule, fillings))
        self._depth -= 1
        return list(spans.values())

    def _slot(self, slot: Slot, style: ListStyle | None, start: int) -> list[_Reach]:
        if style is None:
            return self._limited(slot.category, slot.limit, start)
        found = self._limited(slot.category, slot.limit, start) if style.least == 1 else []
        waiting: list[tuple[int, Filling]] = [(start, ())]
        while waiting:
            at, earlier = waiting.pop()
            for stop, _, item in self._limited(slot.category, style.inner, at):
                self._budget.spend()
                if self._says(style.between, stop):
                    waiting.append((stop + len(style.between), earlier + item))
                if self._says(style.before_last, stop):
                    last = self._limited(slot.category, slot.limit, stop + len(style.before_last))
                    found += [(until, end, earlier + item + one) for until, end, one in last]
        return found

    def _says(self, words: tuple[str, ...], start: int) -> bool:
        return tuple(self._tokens[start : start + len(words)]) == words

    def _limited(self, category: str, limit: End, start: int) -> list[_Reach]:
        """The phrases that end tightly enough, and those in parentheses that do not."""
        found: list[_Reach] = []
        for span in self._spans(category, start):
            if span.end <= limit:
                found.append((span.stop, span.end, (span,)))
        if limit < End.OPEN and self._tokens[start] == "(":
            for span in self._spans(category, start + 1):
                if span.end > limit and self._tokens[span.stop] == ")":
                    found.append((span.stop + 1, End.TIGHT, (span,)))
        return found
