"""Says why a question has no reading, and what to try in its place."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from askgraph.answering.reply import Candidate
from askgraph.answering.verdict import Refused
from askgraph.graph.inflection import singular
from askgraph.graph.text import name_key
from askgraph.retrieval.english import nouns
from askgraph.retrieval.morphology import is_english
from askgraph.router.mentions import is_term
from askgraph.router.tokens import Span, Token, tokenize
from askgraph.router.understand import Understanding
from askgraph.router.wordlist import grammar_phrases, grammar_words
from askgraph.router.world import World

_WRITE = "change the data"
_NEAREST = 3


def declined(world: World, question: str, parsed: bool) -> Refused | None:
    """A write, a why, a forecast or advice. Only a write is one even if it can be read."""
    tokens = tokenize(question)
    words = [token.word for token in tokens]
    for start, word in enumerate(words):
        for end, name, task in grammar_phrases(words, start):
            if name != "declined":
                continue
            opens = start == 0 or words[start - 1] in (".", "please", "you", "and")
            noun = words[end : end + 1] in (["in"], ["up"], ["of"])
            if task == _WRITE:
                ours = singular(word) in world.lexicon.vocabulary
                applies = opens and not noun and not (parsed and (ours or start))
            else:
                applies = (
                    not parsed
                    and singular(word) not in world.lexicon.vocabulary
                    and (start == 0 or not tokens[start].text[0].isupper())
                )
            if applies:
                message = f"askgraph reports what the data holds. It does not {task}."
                return Refused("unsupported", message, (tokens[start].start, tokens[end - 1].end))
    return None


def diagnose(world: World, question: str, understanding: Understanding) -> Refused:
    mentions = understanding.mentions
    tokens = mentions.tokens
    if not tokens:
        return Refused("unsupported", "The question is empty.")
    unknown = [at for at, t in enumerate(tokens) if at not in mentions.known and t.kind != "sign"]
    if unknown:
        start = end = unknown[0]
        while end + 1 in unknown and _is_name(tokens, end + 1) == _is_name(tokens, start):
            end += 1
        span = mentions.span(start, end + 1)
        if _is_name(tokens, start):
            return _unknown_name(world, question, span)
        return _unknown_word(world, question, span)
    return _unsupported(question, understanding)


def _is_name(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    capital = at > 0 and tokens[at - 1].word != "." and token.text[0].isupper()
    acronym = is_term(tokens, at)
    return token.kind == "quoted" or (capital and not acronym)


def _swapped(question: str, span: Span, text: str) -> str:
    return " ".join(f"{question[: span[0]]}{text}{question[span[1] :]}".split())


def _near_names(world: World, text: str) -> list[str]:
    return list(dict.fromkeys(m.value for m in world.lookup.nearest(name_key(text), _NEAREST)))


def _unknown_name(world: World, question: str, span: Span) -> Refused:
    text = question[span[0] : span[1]].strip("\"'")
    names = _near_names(world, text)
    return Refused(
        "unknown_entity",
        f"Nothing in the data is called {text!r}.",
        span,
        tuple(Candidate(text=name) for name in names),
        tuple(_swapped(question, span, name) for name in names),
    )


def _unknown_word(world: World, question: str, span: Span) -> Refused:
    text = question[span[0] : span[1]]
    known = sorted(world.lexicon.vocabulary | grammar_words())
    limit = 1 if len(text) < 6 else 2
    spelt = process.extract(
        text.lower(), known, scorer=DamerauLevenshtein.distance, score_cutoff=limit, limit=_NEAREST
    )
    near = [word for word, _, _ in spelt]
    if not all(map(is_english, text.lower().split())):
        near += _near_names(world, text)
    others = [label for label in _labels(world, question) if label not in near]
    message = f"{text!r} is not a word of this data or of the grammar. A model file can define it."
    candidates = tuple(Candidate(text=word) for word in (near or others)[:_NEAREST])
    tries = tuple(_swapped(question, span, word) for word in near)
    guesses = tuple(_swapped(question, span, word) for word in (*others, ""))
    return Refused("unknown_term", message, span, candidates, tries, guesses=guesses)


def _labels(world: World, question: str) -> Iterator[str]:
    """The names that the question does not use yet: of types if it has none, else of theirs."""
    said = {singular(token.word) for token in tokenize(question)} - nouns("function word")
    spoken = [each for each in world.schema.types if world.type_words(each.name) & said]
    if not spoken:
        touching = sorted(
            world.schema.types,
            key=lambda each: (
                -sum(bool(world.words(each.name, x.name) & said) for x in each.attributes)
            ),
        )
        yield from (each.plural for each in touching[:4])
    for entity in spoken[:2]:
        unused = [
            x
            for x in entity.attributes
            if not x.identifier and not world.words(entity.name, x.name) <= said
        ]
        yield from (attribute.label for attribute in unused[:6])


def _unsupported(question: str, understanding: Understanding) -> Refused:
    """Points past the longest opening of the question that can be read."""
    chart, mentions = understanding.chart, understanding.mentions
    if understanding.dropped:
        return Refused("unsupported", f"The question was read, but {understanding.dropped[0][1]}.")
    ends = sorted((end for start, end in chart.spans("QUESTION") if start == 0), reverse=True)
    for end in [each for each in ends if each < chart.size][:4]:
        dangling = mentions.tokens[end - 1].word in nouns("function word") or (
            ("VERB", end - 1, end) in mentions.found
            and ("TYPE", end - 1, end) not in mentions.found
            and ("ATTRIBUTE", end - 1, end) not in mentions.found
        )
        if not dangling and chart.readings("QUESTION", 0, end, None):
            span = mentions.span(end, chart.size)
            part = question[: mentions.tokens[end - 1].end]
            message = f"{part!r} was understood, but not {question[span[0] : span[1]]!r} after it."
            return Refused("unsupported", message, span, guesses=(part,))
    message = (
        "Every word is known, but not in this shape. docs/questions.md shows what can be asked."
    )
    parts = sorted(chart.spans("REQUEST"), key=lambda span: span[0] - span[1])[:3]
    tries = tuple(question[slice(*mentions.span(*part))] for part in parts)
    return Refused("unsupported", message, mentions.span(0, chart.size), guesses=tries)
