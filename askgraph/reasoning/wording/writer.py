"""Runs the grammar from a plan to its text."""

from functools import cache
from typing import Any, NamedTuple, cast

from askgraph.frozen import memory
from askgraph.reasoning.algebra.plan import FREE, All, Const, This
from askgraph.reasoning.algebra.shapes import PlanError
from askgraph.reasoning.wording import literals
from askgraph.reasoning.wording.patterns import Bindings, match, may_match
from askgraph.reasoning.wording.rules import End, Rule, Slot, Word
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.templates import GRAMMAR
from askgraph.reasoning.wording.vocabulary import NAMING, Vocabulary


class Phrase(NamedTuple):
    text: str
    end: End = End.TIGHT


@cache
def _rules(category: str, kind: type) -> list[Rule]:
    return [rule for rule in GRAMMAR[category] if may_match(rule.pattern, kind)]


class Writer:
    """Words one plan, remembering its parts so that a rule that fails wastes little."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[tuple[str, Any, Scope, bool], Phrase | None] = {}

    def text(self, category: str, value: Any, scope: Scope) -> str:
        phrase = self._phrase(category, value, scope, False)
        if phrase is None:
            raise PlanError("the plan does not fit the schema, so it has no wording")
        return phrase.text

    def _phrase(self, category: str, value: Any, scope: Scope, many: bool) -> Phrase | None:
        if category not in GRAMMAR:
            text = self._leaf(category, value, scope, many)
            return None if text is None else Phrase(text)
        # A node keeps its words, so the steps of a reply reuse those of its reading.
        lasting = type(value) in FREE and not isinstance(value, This | Const)
        known = memory(value) if lasting else self._known
        key = category, None if lasting else value, scope, many
        if key not in known:
            known[key] = self._first_fit(category, value, scope, many)
        return cast("Phrase | None", known[key])

    def _first_fit(self, category: str, value: Any, scope: Scope, many: bool) -> Phrase | None:
        kind: type = type(value)
        for rule in _rules(category, kind):
            found: Bindings = {}
            if match(rule.pattern, value, found):
                found["it"] = value
                if rule.allows(found, scope) and (phrase := self._fill(rule, found, scope, many)):
                    return phrase
        return None

    def _fill(self, rule: Rule, found: Bindings, scope: Scope, many: bool) -> Phrase | None:
        if rule.number:
            many = scope.plural(found[rule.number])
        texts: list[str] = []
        end = End.TIGHT
        for part in reversed(rule.parts):
            if isinstance(part, Word):
                texts.append(_form(part, scope, many, texts))
                continue
            phrase = self._slot(part, found, scope, many)
            if phrase is None:
                return None
            if not texts:
                end = phrase.end
            texts.append(phrase.text)
        return Phrase(_joined(texts[::-1]), max(rule.end, end))

    def _slot(self, slot: Slot, found: Bindings, scope: Scope, many: bool) -> Phrase | None:
        if slot.over:
            scope = scope.over(found[slot.over], many or slot.plural)
        many = slot.plural or (slot.agrees and many)
        value, style = slot.value(found), slot.style
        if style is None:
            return _limited(self._phrase(slot.category, value, scope, many), slot.limit)
        texts: list[str] = []
        phrase = None
        for place, item in enumerate(value, 1):
            last = place == len(value)
            phrase = self._phrase(slot.category, item, scope, many)
            phrase = _limited(phrase, slot.limit if last else style.inner)
            if phrase is None:
                return None
            joint = () if place == 1 else style.before_last if last else style.between
            texts += [*joint, phrase.text]
        return Phrase(_joined(texts), phrase.end) if phrase and len(value) >= style.least else None

    def _leaf(self, category: str, value: Any, scope: Scope, many: bool) -> str | None:
        vocabulary, this = self._vocabulary, scope.this
        match category:
            case "constant":
                return literals.spell(value)
            case "count":
                return str(value)
            case "ordinal":
                return literals.ordinal(value)
            case "naming":
                return NAMING if value == vocabulary.naming(this) else None
            case "type":
                return vocabulary.types.forms[value][many] if isinstance(value, All) else None
            case "kind":
                return vocabulary.kind(scope.shape(value))[many]
        forms = vocabulary.member(value, this)
        fits = vocabulary.is_condition(value, this) == (category == "condition")
        return forms[many] if forms and fits else None


def _limited(phrase: Phrase | None, limit: End) -> Phrase | None:
    return Phrase(f"({phrase.text})") if phrase and phrase.end > limit else phrase


def _form(word: Word, scope: Scope, many: bool, following: list[str]) -> str:
    if word.follows == "sound":
        return article(following[-1])
    return word.forms[-1] if (scope.many if word.follows == "element" else many) else word.forms[0]


def article(noun: str) -> str:
    noun = noun.lstrip("([")
    vowel = noun.startswith((*"aeiou", "hour", "hono"))
    return "an" if vowel and not noun.startswith(("uni", "us", "uti", "eu", "url")) else "a"


def _joined(texts: list[str]) -> str:
    whole = ""
    for text in filter(None, texts):
        whole += text if not whole or whole[-1] == "(" or text[0] in ",)?'" else " " + text
    return whole
