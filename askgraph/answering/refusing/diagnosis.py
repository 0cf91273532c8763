"""Says why a question has no reading, and what to try in its place."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, combinations, pairwise, product, zip_longest

from askgraph.answering.refusing.examples import holdings
from askgraph.answering.refusing.parts import parts_of
from askgraph.answering.refusing.rebuilding import Rebuilder
from askgraph.answering.refusing.repairs import edited, filled, thinned
from askgraph.answering.refusing.stand_ins import NOUNS, Edit, Gap
from askgraph.answering.reply.model import Candidate
from askgraph.answering.verdict import Refused
from askgraph.english.folding import name_key
from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.english.morphology import is_english
from askgraph.router.meaning.world import World
from askgraph.router.mentions.asides import chart_aside
from askgraph.router.mentions.finding import find_mentions
from askgraph.router.mentions.unknown import is_term
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import grammar_phrases
from askgraph.router.text.tokens import Token, tokenize
from askgraph.router.understand import Understanding

_WRITE = "change the data"
_NEAREST = 3
_OMISSIONS = 4  # single words to try a question without


def declined(world: World, question: str, parsed: bool) -> Refused | None:
    """A write, a why, a forecast or advice. Only a write is one even if it can be read."""
    tokens = tokenize(question)
    words = [token.word for token in tokens]
    chart = chart_aside(world, tokens)
    for start, word in enumerate(words):
        for end, name, task in grammar_phrases(words, start):
            if name != "declined" or (chart and start in chart.places):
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


def diagnose(world: World, question: str, understanding: Understanding, today: date) -> Refused:
    mentions = understanding.mentions
    tokens = mentions.tokens
    if not tokens:
        return Refused("unsupported", "The question is empty.")
    gaps = _gaps(mentions)
    if gaps and _is_name(tokens, gaps[0][0]):
        refused = _unknown_name(world, question, mentions, gaps)
        if refused.tries:
            return refused
        # It may only describe a noun, as in "the English score", or be like a column's name.
        after = gaps[0][1]
        describes = mentions.starts(after, *NOUNS) or any(start == after for start, _ in gaps)
        repairs = [x for x in filled(world, question, mentions, gaps) if describes or x[0].akin]
        if not repairs:
            return refused
        refused = replace(refused, guesses=tuple(edited(question, each) for each in repairs))
    elif gaps:
        repairs = filled(world, question, mentions, _words_among(gaps, tokens))
        refused = _unknown_word(world, question, mentions, gaps, repairs)
    else:
        repairs, refused = [], _unsupported(world, question, understanding)
        refused = replace(refused, message=_unlinked(world, mentions) or refused.message)
    if sure := [x for each in repairs[:1] for x in each if x.akin]:
        question = edited(question, sure)  # what the words surely stand for is a part too
        mentions = find_mentions(world, question, tokenize(question), today)
    return with_rebuilt(world, question, mentions, refused)


def with_rebuilt(world: World, question: str, mentions: Mentions, refused: Refused) -> Refused:
    """The least changes come first, and then turn about with the question put together anew."""
    parts = parts_of(world, question, mentions)
    rebuilt = list(Rebuilder(world, parts).questions()) if parts and world.schema.types else []
    lead = 2 if refused.code == "unknown_term" else 1
    # What is rebuilt has no unknown word, so it loses a split by one.
    lead += any((a.kind, b.kind) == ("per", "unknown") for a, b in pairwise(parts))
    guesses = (*refused.guesses[:lead], *_in_turn(rebuilt, refused.guesses[lead:]))
    return replace(refused, guesses=guesses, rebuilt=frozenset(rebuilt) - set(refused.guesses))


def _words_among(gaps: list[Gap], tokens: list[Token]) -> list[Gap]:
    return [gap for gap in gaps if not _is_name(tokens, gap[0])]


def _in_turn(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, chain.from_iterable(zip_longest(first, second))))


def reconsidered(world: World, question: str, mentions: Mentions, missing: Refused) -> Refused:
    """A word that was taken for a missing name may be a term after all, or a slip for one."""
    gaps = _gaps(mentions)
    missing = missing if missing.tries else with_rebuilt(world, question, mentions, missing)
    if not gaps or _is_name(mentions.tokens, gaps[0][0]):
        return missing
    repairs = filled(world, question, mentions, _words_among(gaps, mentions.tokens))
    term = _unknown_word(world, question, mentions, gaps, repairs)
    if term.tries and term.span == missing.span and not missing.candidates:
        return term
    return replace(missing, guesses=(*term.tries, *_in_turn(term.guesses, missing.guesses)))


def _gaps(mentions: Mentions) -> list[Gap]:
    tokens = mentions.tokens
    gaps: list[Gap] = []
    for at, token in enumerate(tokens):
        if at not in mentions.known and token.kind != "sign":
            joins = gaps and gaps[-1][1] == at and _is_name(tokens, at) == _is_name(tokens, at - 1)
            gaps.append((gaps.pop()[0] if joins else at, at + 1))
    return gaps


def _is_name(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    capital = at > 0 and tokens[at - 1].word != "." and token.text[0].isupper()
    acronym = is_term(tokens, at)
    return token.kind == "quoted" or (capital and not acronym)


def _types(mentions: Mentions) -> set[str]:
    found = (x for (symbol, *_), each in mentions.found.items() if symbol == "TYPE" for x in each)
    return {each.value.type for each in found}


def _near_names(world: World, text: str) -> list[str]:
    return list(dict.fromkeys(m.value for m in world.lookup.nearest(name_key(text), _NEAREST)))


def _unknown_name(world: World, question: str, mentions: Mentions, gaps: list[Gap]) -> Refused:
    span = mentions.span(*gaps[0])
    text = question[span[0] : span[1]].strip("\"'")
    names = _near_names(world, text)
    return Refused(
        "unknown_entity",
        f"Nothing in the data is called {text!r}.",
        span,
        tuple(Candidate(text=name) for name in names),
        tuple(edited(question, [Edit(0, span, name)]) for name in names),
    )


def _unknown_word(
    world: World,
    question: str,
    mentions: Mentions,
    gaps: list[Gap],
    repairs: list[tuple[Edit, ...]],
) -> Refused:
    span = mentions.span(*gaps[0])
    text = question[span[0] : span[1]]
    if not all(map(is_english, text.lower().split())):
        slips = sum(each[0].slip for each in repairs)
        names = [(Edit(0, span, x, True, True),) for x in _near_names(world, text)]
        repairs = [*repairs[:slips], *names, *repairs[slips:]]
    near = list(dict.fromkeys(each[0].text for each in repairs if each[0].named))
    spelt = [each for each in repairs if all(edit.slip for edit in each)]
    return Refused(
        "unknown_term",
        f"{text!r} is not a word of this data. {holdings(world.schema, _types(mentions))} "
        "Say it in those words, or teach what it means.",
        span,
        tuple(Candidate(text=word) for word in near[:_NEAREST]),
        tuple(edited(question, each) for each in spelt),
        guesses=tuple(edited(question, each) for each in repairs if each not in spelt),
    )


def _unlinked(world: World, mentions: Mentions) -> str | None:
    """Says so if the question speaks of two types that no chain of relations joins."""
    owners = [
        [each.value.type for each in readings]
        if symbol == "TYPE"
        else [match.type for each in readings for match, _ in each.value.matches]
        for (symbol, start, _), readings in sorted(mentions.found.items(), key=lambda x: x[0][1:])
        if symbol == "TYPE" or (symbol == "NAME" and _is_name(mentions.tokens, start))
    ]
    for first, second in combinations(filter(None, owners), 2):
        if not any(world.joins.ways(*ends) for ends in product(first, second)):
            ends = [world.schema.by_name[each[0]] for each in (first, second)]
            loose = [
                f"{entity.name}.{x.name}"
                for entity in ends
                for x in entity.attributes
                if "id" in world.words(entity.name, x.name)
                and x.name not in entity.key
                and (entity.name, x.name) not in world.references
            ]
            column = f"If {' or '.join(loose[:_NEAREST]) or 'a column'} does"
            return (
                f"No relation was found between {ends[0].plural} and {ends[1].plural}. "
                f"{column} link them, add the relation in a model file."
            )
    return None


def _unsupported(world: World, question: str, understanding: Understanding) -> Refused:
    """Points past the longest opening of the question that can be read."""
    chart, mentions = understanding.chart, understanding.mentions
    if understanding.dropped:
        return Refused("unsupported", f"The question was read, but {understanding.dropped[0][1]}.")

    def shorter(stuck: int) -> list[str]:
        return [edited(question, [edit]) for edit in thinned(mentions, stuck)[:_OMISSIONS]]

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
            named = any(kind in (*NOUNS, "NAME") and b <= end for kind, _, b in mentions.found)
            return Refused("unsupported", message, span, guesses=(*shorter(end), *[part] * named))
    message = (
        "Every word is known, but not how they fit together. Name one figure or list, then add "
        "'by' a column, 'where' a column has a value, or a period."
    )
    parts = sorted(chart.spans("REQUEST"), key=lambda span: span[0] - span[1])[:2]
    tries = (*shorter(0), *(question[slice(*mentions.span(*part))] for part in parts))
    return Refused("unsupported", message, mentions.span(0, chart.size), guesses=tries)
