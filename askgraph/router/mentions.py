"""Finds everything that each run of words in a question might refer to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from itertools import accumulate
from typing import Any, TypeVar

from askgraph.graph.inflection import singular
from askgraph.retrieval.english import nouns, table
from askgraph.retrieval.lexicon import Fit, is_hierarchy
from askgraph.retrieval.morphology import is_english
from askgraph.router import costs
from askgraph.router.context import Applied, Mark, Reading, Remark, Taken
from askgraph.router.meanings import Value
from askgraph.router.names import Name, find_names
from askgraph.router.numerals import numerals, ordinal
from askgraph.router.periods import periods
from askgraph.router.rules import RULES
from askgraph.router.senses import adjectives, agents, schema_senses, shared_heads, verbs
from askgraph.router.tokens import Span, Token, tokenize
from askgraph.router.world import World

T = TypeVar("T")
_GRAINS = ("year", "quarter", "month", "week", "monthly", "quarterly", "yearly")
Entry = tuple[tuple[str, ...], str, str]  # a phrase, its class, and the class's value


@dataclass
class Mentions:
    tokens: list[Token]  # without fillers
    floats: dict[str, Span]
    dating: tuple[str, str] | None = None
    found: dict[tuple[str, int, int], list[Reading[Any]]] = field(default_factory=dict)
    known: set[int] = field(default_factory=set)  # the positions that something covers

    def add(self, symbol: str, start: int, end: int, reading: Reading[Any]) -> None:
        self.found.setdefault((symbol, start, end), []).append(reading)

    def span(self, start: int, end: int) -> Span:
        return self.tokens[start].start, self.tokens[end - 1].end


@cache
def _phrases() -> dict[str, list[Entry]]:
    """The grammar's phrases by their first word, the longest first."""
    entries: list[Entry] = []
    for heading, phrases in table("grammar").items():
        name, _, value = heading.partition(":")
        for phrase in phrases:
            entries.append((tuple(token.word for token in tokenize(phrase)), name, value or name))
    literals = {s for rule in RULES for part in rule.parts for s in part.symbols if s[0] == "'"}
    entries += [((symbol[1:] if symbol != "'s" else symbol,), symbol, symbol[1:]) for symbol in sorted(literals)]
    index = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -len(entry[0])):
        index[entry[0][0]].append(entry)
    return dict(index)


def grammar_words() -> frozenset[str]:
    return frozenset(word for word in _phrases() if word.isalpha())


def grammar_phrases(words: Sequence[str], start: int) -> Iterator[tuple[int, str, str]]:
    for phrase, name, value in _phrases().get(words[start], ()):
        if tuple(words[start : start + len(phrase)]) == phrase:
            yield start + len(phrase), name, value


def find_mentions(world: World, question: str, typed: list[Token], today: date) -> Mentions:
    words = [token.word for token in typed]
    common = {
        at
        for start in range(len(words))
        for end, _, _ in grammar_phrases(words, start)
        for at in range(start, end)
    }
    common |= {at for at, word in enumerate(words) if _in_schema(world, word)}
    names = find_names(world, question, typed, common)
    dropped, floats = _fillers(world, typed, names)
    for name in names:  # "under Ann" is at any depth
        above = words[name.start - 1 : name.start] in (["under"], ["below"], ["beneath"], ["above"])
        ranks = any(is_hierarchy(x) and x.source == m.type for x in world.schema.relations for m, _ in name.matches)
        if above and ranks and not {"directly", "direct"} & set(words):
            floats.setdefault("deep", (typed[name.start - 1].start, typed[name.start - 1].end))
    dating = None
    if found := _dating(world, typed, today):
        start, end, dating = found
        dropped.update(range(start, end))
        floats["dating"] = typed[start].start, typed[end - 1].end
    mentions = Mentions([t for at, t in enumerate(typed) if at not in dropped], floats, dating)
    place = [0, *accumulate(at not in dropped for at in range(len(typed)))]
    _add_words(world, mentions, today)
    _add_names(world, mentions, question, typed, names, place)
    mentions.known = {at for _, start, end in mentions.found for at in range(start, end)}
    _add_unknown(mentions, question)
    for (symbol, start, end), readings in list(mentions.found.items()):
        if start and mentions.tokens[start - 1].word == ",":  # a comma may stand anywhere
            mentions.found.setdefault((symbol, start - 1, end), readings)
            mentions.known.add(start - 1)
    return mentions


def _in_schema(world: World, word: str) -> bool:
    return singular(word) in world.lexicon.vocabulary or any(verbs(world, [word]))


def _fillers(world: World, typed: list[Token], names: list[Name]) -> tuple[set[int], dict[str, Span]]:
    """The positions that the grammar does not see, and the floating words among them."""
    words = [token.word for token in typed]
    spelt = {at for name in names if name.exact for at in range(name.start, name.end)}
    alone = {name.start for name in names if name.exact and name.end == name.start + 1}
    dropped: set[int] = set()
    floats: dict[str, Span] = {}
    start = 0
    while start < len(words):
        end, name, value = next(grammar_phrases(words, start), (start + 1, "", ""))
        ours = singular(words[start]) in world.lexicon.vocabulary or world.verbs.taught(words[start])
        quoted = start and words[start - 1] in table("grammar")["letter"] and len(words[start]) == 1
        dated = words[start : start + 3] == ["so", "far", "this"]
        following = singular(words[end]) if end < len(words) else ""
        if name == "float" and words[end - 1] in ("total", "average") and following in world.lexicon.vocabulary and not world.verbs.is_listed(following):
            name = ""  # "growth in total sales"
        if name == "filler" or (name == "float" and start not in spelt):
            if not (start in alone or quoted or dated or (ours and end == start + 1)):
                dropped.update(range(start, end))
                if name == "float":
                    floats[value] = typed[start].start, typed[end - 1].end
            start = end
        else:
            start += 1
    previous = "."
    for at in reversed(range(len(words))):  # stops that end nothing
        if at not in dropped:
            if words[at] in (",", ".") and previous in (",", "."):
                dropped.add(at)
            else:
                previous = words[at]
    first = next((at for at in range(len(words)) if at not in dropped), 0)
    return dropped | ({first} if words and words[first] in (",", ".") else set()), floats


def _dating(world: World, typed: list[Token], today: date) -> tuple[int, int, tuple[str, str]] | None:
    """An aside that says which date is meant: "in May, by due date"."""
    words = [token.word for token in typed]
    for start in range(1, len(words)):
        for after, name, _ in grammar_phrases(words, start):
            aside = words[start - 1] == "," or words[start] != "by"
            after += words[after : after + 1] == ["the"]
            if name != "going_by" or not aside or words[start - 1] in table("grammar")["sorted"]:
                continue
            for length, senses in world.lexicon.find(words[after:]):
                dated = [x.sense for x in senses if x.sense.kind == "attribute" and x.fit < Fit.PIECE and world.is_dated(x.sense.type, x.sense.name)]
                ends = words[after + length : after + length + 1] in ([], [","], ["."])
                timed = any(periods(typed, at, today) or words[at] in _GRAINS for at in range(start))
                if len(dated) == 1 and ends and timed and length > 1:
                    return start - (words[start - 1] == ","), after + length, (dated[0].type, dated[0].name)
    return None


def _add_words(world: World, mentions: Mentions, today: date) -> None:
    tokens = mentions.tokens
    words = [token.word for token in tokens]
    whole = [
        (start, start + length)
        for start in range(len(words))
        for length, senses in world.lexicon.find(words[start:])
        if any(each.fit == Fit.WHOLE and not each.derived and not each.synonym for each in senses)
        and not nouns("glue").intersection(words[start : start + length])
    ]
    whole += [(at, end) for at in range(len(words)) for end, _ in periods(tokens, at, today)]
    for start, token in enumerate(tokens):
        inner = [t.word for t in tokenize(token.text) if t.word != "the"] if token.kind == "quoted" else []
        for sense in schema_senses(world, inner):
            if sense.length == len(inner) and sense.symbol == "ATTRIBUTE":
                mentions.add(sense.symbol, start, start + 1, Reading(sense.meaning, sense.cost + costs.UNUSUAL))
        for end, name, value in grammar_phrases(words, start):
            bound = name in ("most", "extreme") and words[start - 1 : start] == ["at"]
            if name == "ask" and not _asks(world, tokens, start, end):
                continue
            if name not in ("filler", "float", "declined") and not (bound and end == start + 1 and words[start] in ("most", "least")):
                mentions.add(name, start, end, Reading(value))
        for finder in (schema_senses, shared_heads, verbs, agents, adjectives):
            for length, symbol, meaning, cost, told, remark in finder(world, words[start:]):
                marks: list[Mark] = [Taken(mentions.span(start, start + length), told)]
                marks += [Remark("synonym", remark)] if remark else []
                inside = any(a <= start and start + length <= b and b - a > length for a, b in whole)
                cost += costs.INSIDE_TERM * inside
                mentions.add(symbol, start, start + length, Reading(meaning, cost, tuple(marks)))
        if place := ordinal(token.word):
            mentions.add("ORDINAL", start, start + 1, Reading(place))
        for heading in ("unit", "suffix"):
            if singular(token.word) in nouns(heading):
                mentions.add(heading.upper(), start, start + 1, Reading(singular(token.word)))
        for end, (number, unit) in _also_quoted(numerals, tokens, start):
            value_ = Value(token.text, mentions.span(start, end), number, unit)
            mentions.add("NUMBER", start, end, Reading(value_))
        for end, period in _also_quoted(partial(periods, today=today), tokens, start):
            span = mentions.span(start, end)
            marks = [Taken(span, f"the period {period.first} to {period.last}")]
            marks += [Applied("today")] if period.relative else []
            value_ = Value(token.text, span, period=period)
            mentions.add("DATE", start, end, Reading(value_, costs.MENTION, tuple(marks)))


def _asks(world: World, tokens: list[Token], start: int, end: int) -> bool:
    """Whether "name" or "report" is the verb that opens a request here, and not a column."""
    word = tokens[start].word
    if end > start + 1 or (word not in world.lexicon.vocabulary and word != "name"):
        return True
    before = [token.word for token in tokens[max(start - 1, 0) : start]]
    after = [token.word for token in tokens[end : end + 1]]
    article = start > 0 and tokens[start].start - tokens[start - 1].end > 2
    return before in ([], ["."], [","], ["you"], ["to"]) and not article and after not in ([","], ["and"], ["of"])


def _also_quoted(
    find: Callable[[Sequence[Token], int], Iterable[tuple[int, T]]], tokens: list[Token], start: int
) -> Iterable[tuple[int, T]]:
    inner = tokenize(tokens[start].text) if tokens[start].kind == "quoted" else []
    if not inner:
        return find(tokens, start)
    return [(start + 1, value) for end, value in find(inner, 0) if end == len(inner)]


def _add_names(
    world: World, mentions: Mentions, question: str, typed: list[Token], names: list[Name], place: list[int]
) -> None:
    whole = [(name.start, name.end) for name in names if not name.short]
    spelt = [(place[name.start], place[name.end]) for name in names if name.exact]
    for (symbol, start, end), readings in mentions.found.items():
        if symbol not in ("DATE", "NUMBER") and any(a <= start and end <= b and not (symbol == 'TYPE' and a < start and end == b) for a, b in spelt):
            readings[:] = [each._replace(cost=each.cost + costs.INSIDE_NAME) for each in readings]
    for name in names:
        first, last = typed[name.start], typed[name.end - 1]
        span = first.start, last.end
        quoted = first is last and first.kind == "quoted"
        text = first.text if quoted else question[first.start : last.end]
        around = [
            {singular(t.word) for t in typed[a : name.start] + typed[name.end : b] if t.kind != "sign"}
            for a, b in whole
            if a <= name.start and name.end <= b
        ]
        # In "the Thames river" the last word may be the type, though a longer name has it too.
        own = {"the"}.union(*(world.type_words(match.type) for match, _ in name.matches))
        inside = any(words - own for words in around) and not name.short
        article = (name.start - 1, name.end) in whole and typed[name.start - 1].text == "The"
        typed_too = any(
            other.start == name.start and other.end == name.end - 1 and not other.short
            and not last.text[0].isupper() and any(singular(last.word) in world.type_words(m.type) - own for m, _ in other.matches)
            for other in names
        )  # fmt: skip
        cost = costs.MENTION + costs.INSIDE_NAME * (inside or article or typed_too)
        if place[name.start] < place[name.end]:
            value = Value(text, span, matches=name.matches, quoted=quoted, short=name.short)
            mentions.add("NAME", place[name.start], place[name.end], Reading(value, cost))


def is_term(tokens: Sequence[Token], at: int) -> bool:
    """Whether an unknown word in capitals is more likely jargon than a name: "VIP customers"."""
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    labels = bool(following) and tokens[at + 1].text.islower() and following not in nouns("function word")
    asked = at > 0 and tokens[at - 1].word in ("'s", "is", "was", "average", "total") and at < 4
    return tokens[at].text.isupper() and (labels or asked)


def _add_unknown(mentions: Mentions, question: str) -> None:
    """Text that stands for itself: what "contains" takes, or a name that the data lacks."""
    tokens = mentions.tokens

    def foreign(at: int) -> bool:
        token = tokens[at]
        capital = at > 0 and tokens[at - 1].word != "." and token.text[:1].isupper()
        return token.kind == "word" and (capital or (at not in mentions.known and not is_english(token.word)))

    for start, token in enumerate(tokens):
        if token.kind != "sign":
            value = Value(token.text, (token.start, token.end), quoted=token.kind == "quoted")
            own = start in mentions.known and not value.quoted and len(token.text) > 1 and token.kind == "word" and not any(x[0] == "NAME" and x[1] == start for x in mentions.found)
            mentions.add("TEXT", start, start + 1, Reading(value, costs.COMMON_WORD * 2 * own))
            if value.quoted:
                mentions.add("UNKNOWN", start, start + 1, Reading(value, costs.UNKNOWN_VALUE))
        end = start
        while end < len(tokens) and foreign(end) and not (start and foreign(start - 1)):
            end += 1
        if end > start:
            span = mentions.span(start, end)
            value = Value(question[span[0] : span[1]], span)
            if end > start + 1:
                mentions.add("TEXT", start, end, Reading(value))
            if not mentions.known.issuperset(range(start, end)) and not is_term(tokens, start):
                mentions.add("UNKNOWN", start, end, Reading(value, costs.UNKNOWN_VALUE))
