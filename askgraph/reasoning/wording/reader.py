"""Reads back the wording of a query, and nothing else. See adr/0003."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import Defined, Plan, Query
from askgraph.reasoning.algebra.shapes import PlanError, Shape, column_shapes
from askgraph.reasoning.wording import Wording, literals
from askgraph.reasoning.wording.patterns import Bindings, build
from askgraph.reasoning.wording.reader_syntax import (
    Budget,
    Filling,
    Labels,
    Parser,
    Span,
    TooHardError,
)
from askgraph.reasoning.wording.rules import Rule, Slot
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.templates import GRAMMAR
from askgraph.reasoning.wording.vocabulary import TEMPLATE_WORDS, Vocabulary

MAX_LENGTH = 20_000
_STEPS_PER_TOKEN = 100

Definitions = Mapping[tuple[str, str], Defined]


class ExactReader:
    def __init__(self, schema: Schema, definitions: Definitions) -> None:
        self._wording = Wording(schema)
        self._definitions = definitions
        self._labels = Labels(self._wording.vocabulary.phrases())
        self._words = TEMPLATE_WORDS | self._labels.words
        self._plainer = schema.uninferred

    @cached_property
    def _uninferred(self) -> "ExactReader | None":
        return ExactReader(self._plainer, self._definitions) if self._plainer else None

    def read(self, text: str) -> Query | None:
        """The query whose wording is exactly this text, if there is one.

        The labels may be those of the source itself, where inference has given others.
        """
        if len(text) > MAX_LENGTH or not text.endswith("?") or not text[0].isupper():
            return None
        return self._read(text) or (self._uninferred.read(text) if self._uninferred else None)

    def _read(self, text: str) -> Query | None:
        tokens = self._tokens(text)
        if tokens is None:
            return None
        budget = Budget(_STEPS_PER_TOKEN * len(tokens))
        meanings = _Meanings(self._wording.vocabulary, self._definitions, budget)
        scope = Scope(self._wording.schema)
        try:
            for span in Parser(tokens, self._labels, budget).whole("question"):
                queries: list[Query] = meanings.of(span, scope)
                for query in queries:
                    if self._is_worded(query, text):
                        return query
        except (TooHardError, RecursionError):
            pass
        return None

    def _tokens(self, text: str) -> list[str] | None:
        tokens = literals.tokens(text[0].lower() + text[1:]) or []
        known = (t in self._words or t[0] == "[" or literals.is_literal(t) for t in tokens)
        return tokens if tokens and all(known) else None

    def _is_worded(self, query: Query, text: str) -> bool:
        try:
            column_shapes(query, self._wording.schema)
            return self._wording.question(query) == text
        except PlanError:
            return False


class _Meanings:
    """The well-typed values of each phrase, given what the current element is."""

    def __init__(self, vocabulary: Vocabulary, definitions: Definitions, budget: Budget) -> None:
        self._vocabulary = vocabulary
        self._definitions = definitions
        self._budget = budget
        self._known: dict[tuple[Span, Shape | None], list[Any]] = {}

    def of(self, span: Span, scope: Scope) -> list[Any]:
        key = span, scope.this
        if key not in self._known:
            values = []
            if span.category not in GRAMMAR:
                leaf = self._leaf(span, scope.this)
                values += [] if leaf is None else [leaf]
            for rule, fillings in span.derivations:
                for found in self._bindings(rule, fillings, scope):
                    values += _value(rule, found, scope)
            self._known[key] = values if len(values) < 2 else list(dict.fromkeys(values))
        return self._known[key]

    def _bindings(self, rule: Rule, fillings: tuple[Filling, ...], scope: Scope) -> list[Bindings]:
        options: list[Bindings] = [{}]
        for place, slot in rule.reading_order:
            before, options = options, []
            for found in before:
                try:
                    inner = scope.over(rule.source(slot.over, found)) if slot.over else scope
                except PlanError:
                    continue
                choices = []
                for span in fillings[place]:
                    choices.append(self.of(span, inner))
                options += self._bound(slot, found, choices)
        return options

    def _bound(self, slot: Slot, found: Bindings, choices: list[list[Any]]) -> Iterator[Bindings]:
        for items in product(*choices):
            self._budget.spend()
            value = items if slot.style else items[0]
            values = value if len(slot.names) > 1 else (value,)
            yield found | dict(zip(slot.names, values, strict=True))

    def _leaf(self, span: Span, this: Shape | None) -> object:
        vocabulary = self._vocabulary
        match span.category:
            case "constant":
                return literals.constant(span.text)
            case "count" | "ordinal":
                return literals.count(span.text)
            case "naming":
                return vocabulary.naming(this)
            case "type":
                return vocabulary.types.meanings.get(span.text)
        member = vocabulary.members(this).meanings.get(span.text)
        if vocabulary.is_condition(member, this) != (span.category == "condition"):
            return None
        if isinstance(member, Defined) and this and this.type:
            return self._definitions.get((this.type, member.label))
        return member


def _value(rule: Rule, found: Bindings, scope: Scope) -> list[Any]:
    """What the rule makes of its parts, unless that is ill typed or the rule is not for it."""
    try:
        value = found["it"] = build(rule.pattern, found)
        if isinstance(value, Plan):
            scope.shape(value)
        return [value] if rule.allows(found, scope) else []
    except PlanError:
        return []
