"""What a question would ask of the documents: its content words, and whom it may be about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from askgraph.english.inflection import singular
from askgraph.english.lists import table
from askgraph.english.morphology import is_english
from askgraph.graph.documents.passage import words_of
from askgraph.router.meaning.values import Value
from askgraph.router.text.tokens import Span, Token, tokenize
from askgraph.router.understand import Understanding

_NOWHERE = (0, 0)


class Word(NamedTuple):
    text: str  # folded, unless it is a name
    span: Span

    @property
    def is_name(self) -> bool:
        return self.text != self.text.lower()


class Phrase(NamedTuple):
    """A noun phrase that may say whom the question is about."""

    span: Span
    named: bool  # it holds an entity's whole name
    cut: bool  # the words after it may go on with it


@cache
def _listed(heading: str) -> frozenset[str]:
    return frozenset(table("passages")[heading])


@dataclass(frozen=True)
class PassageQuestion:
    text: str
    tokens: tuple[Token, ...]
    framing: frozenset[int]  # the positions of the words that no passage need hold
    wants: str | None  # what its passage must give: "number" or "time"
    outright: bool  # it asks what is written: "what does the policy say about..."
    capitals: bool  # whether a capital marks a name

    def words(self, without: Span = _NOWHERE) -> list[Word]:
        """The content words outside a span. A name or quoted text is one, however long."""
        words: list[Word] = []
        for at, token in enumerate(self.tokens):
            if at in self.framing or without[0] <= token.start < without[1]:
                continue
            if token.kind == "quoted":
                words.append(Word(token.text.lower(), (token.start, token.end)))
            elif not self._is_name(at):
                words.append(Word(token.word, (token.start, token.end)))
            elif words and words[-1].is_name and self._between(words[-1], token) in ("", "-", "&"):
                start = words.pop().span[0]
                words.append(Word(self.text[start : token.end], (start, token.end)))
            else:
                words.append(Word(token.text, (token.start, token.end)))
        return list({word.text: word for word in words if words_of(word.text)}.values())

    def strangers(self) -> list[str]:
        """The words that may name someone: names, and words that are not English."""
        words = (x for x in self.words() if singular(x.text.lower()) not in _listed("time"))
        return [x.text for x in words if x.is_name or (x.text.isalpha() and not is_english(x.text))]

    def is_noun(self, word: str) -> bool:
        """Whether it follows an article or the like."""
        pairs = pairwise(token.word for token in self.tokens)
        return any(after == word and before in _listed("before a noun") for before, after in pairs)

    def computes(self, without: Span = _NOWHERE) -> bool:
        tokens = self.tokens
        return not self.outright and any(
            token.word in _listed("computing")
            and not without[0] <= token.start < without[1]
            and (at == 0 or tokens[at - 1].word != "at")
            for at, token in enumerate(tokens)
        )

    def asks_for_rows(self, understanding: Understanding) -> bool:
        """Whether it is for the tables alone: "which customers...", "how many orders..."."""
        mentions = understanding.mentions
        return not self.outright and any(
            symbol == "TYPE"
            and any(
                each.word in _listed("listing")
                for each in mentions.tokens[max(start - 1, 0) : start]
            )
            and (end == len(mentions.tokens) or mentions.tokens[end].word != "'s")
            and (
                singular(word := mentions.tokens[end - 1].word) != word
                or mentions.tokens[start - 1].word in ("which", "many")
            )
            for symbol, start, end in mentions.found
        )

    def is_met_by(self, text: str) -> bool:
        """Whether the text could tell how many, or when."""
        words = words_of(text)
        numbers = [at for at, x in enumerate(words) if x[0].isdigit() or x in _listed("number")]
        for before, token in pairwise(self.tokens):
            if self.wants and before.word == "many":
                counted = (word for at in numbers for word in words[at + 1 : at + 4])
                return singular(token.word) in map(singular, counted)
        if self.wants == "time":
            return any(singular(x) in _listed("time") or _is_year_or_hour(x) for x in words)
        return bool(numbers) or self.wants is None

    def phrases(self, understanding: Understanding, naming: set[tuple[str, str]]) -> list[Phrase]:
        """The noun phrases that the grammar recognised, the longest first."""
        mentions = understanding.mentions
        names = list(self._names(understanding, naming))
        capitals = {token.start for at, token in enumerate(self.tokens) if self._is_name(at)}
        whole = [word.span for word in self.words() if word.is_name]
        dangling = {self.tokens[at].start for at in self.framing}
        phrases = []
        for start, end in set(understanding.chart.spans("THING")):
            inside = list(enumerate(mentions.tokens[start:end], start))
            if any(at not in mentions.known and x.start not in capitals for at, x in inside):
                continue
            span = mentions.span(start, end)
            named = any(span[0] <= first and last <= span[1] for first, last in names)
            if end - start == 1 and not named and span[0] not in capitals:
                continue
            splits = any(first < edge < last for first, last in whole for edge in span)
            if splits and not self._splits_at_paper(span):
                continue
            after = [token.word for token in self.tokens if token.start >= span[1]][:1]
            going_on = _listed("relative") | (frozenset() if named else _listed("continuing"))
            cut = any(word in going_on or (word.isdigit() and not named) for word in after)
            # "The customer that gets" has left its object behind.
            cut = cut or mentions.tokens[end - 1].start in dangling
            phrases.append(Phrase(span, named, cut))
        return sorted(phrases, key=lambda each: (each.span[0] - each.span[1], each.span))

    def _names(self, understanding: Understanding, naming: set[tuple[str, str]]) -> Iterator[Span]:
        """Whole names. One that is a common word, typed without its capital, is that word."""
        mentions = understanding.mentions
        for (symbol, start, end), readings in mentions.found.items():
            first = mentions.tokens[start]
            if symbol == "NAME" and (
                end - start > 1 or not is_english(first.word) or not first.text.islower()
            ):
                values = (x.value for x in readings if isinstance(x.value, Value))
                matches = (match for x in values if not x.short for match, _ in x.matches)
                if any((match.type, match.attribute) in naming for match in matches):
                    yield mentions.span(start, end)

    def _splits_at_paper(self, span: Span) -> bool:
        """Whether a name goes on as in "Acme Supply Agreement", and not "Acme Holdings"."""
        run = next((x for x in self.words() if x.span[0] < span[1] < x.span[1]), None)
        return bool(run and run.span[0] >= span[0] and words_of(run.text)[-1] in _listed("paper"))

    def _is_name(self, at: int) -> bool:
        token = self.tokens[at]
        opens = at == 0 or self.tokens[at - 1].word == "."
        marked = not (opens and is_english(token.word)) and token.text[:1].isupper()
        return self.capitals and token.kind == "word" and marked and at not in self.framing

    def _between(self, word: Word, token: Token) -> str:
        return self.text[word.span[1] : token.start].strip()


def _is_year_or_hour(word: str) -> bool:
    return word[0].isdigit() and (len(word) == 4 or word == "00" or word.endswith(("am", "pm")))


def passage_question(question: str) -> PassageQuestion:
    tokens = tuple(tokenize(question))
    words = [token.word.lstrip("'") for token in tokens]
    framing = {at for at, word in enumerate(words) if word in _listed("frame") | _listed("quoting")}
    framing |= {at for at, x in enumerate(tokens) if x.kind == "sign" and x.word != "%"}
    # "May" is a month and "IT" a department, once the sentence has begun.
    capitals = sum(x.text[:1].isupper() for at, x in enumerate(tokens) if at in framing and at) < 2
    if capitals:
        framing -= {at for at, x in enumerate(tokens) if at and x.text in ("May", "IT", "US", "A")}
    outright = not _listed("quoting").isdisjoint(words)
    papers = [at for at, word in enumerate(words) if singular(word) in _listed("paper")]
    for at, word in enumerate(words):
        if word in _listed("stating") and at - 1 in papers:
            framing.add(at)
            outright = True
        elif word == "under" and any(0 < paper - at < 7 for paper in papers):
            framing.add(at)
    wants = None
    for kind in ("number", "time"):
        for opening in map(str.split, sorted(_listed(f"asks:{kind}"))):
            places = range(len(words) if len(opening) > 1 else 1)
            if found := [at for at in places if words[at : at + len(opening)] == opening]:
                wants = kind
                framing.update(range(found[0], found[0] + len(opening)))
    return PassageQuestion(question, tokens, frozenset(framing), wants, outright, capitals)
