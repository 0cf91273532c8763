"""A survey's questions and answers, found by their telling words in any order."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from askgraph.english.folding import name_key
from askgraph.english.lists import header_words, listed
from askgraph.english.morphology import verb_bases
from askgraph.english.questions import is_question
from askgraph.graph.schema import Attribute, Scalar
from askgraph.reasoning.algebra.plan import THIS, Const, Get
from askgraph.router.composing.conditions import equals, joint
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Remark, Taken
from askgraph.router.meaning.values import Measure, Thing, where
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions

Forms = frozenset[str]  # what a word may be a form of

_LONGEST = 18  # words
_COST = costs.MENTION + costs.FIT[1]


class Question(NamedTuple):
    owner: str
    attribute: Attribute
    words: Forms
    core: Forms  # less the words that only set the scene
    answers: dict[str, list[str]]  # each with its words


def _words(heading: str) -> frozenset[str]:
    return listed("surveys", heading)


@lru_cache(10_000)
def _forms(word: str) -> Forms:
    return verb_bases(word) | {word}


def _all_forms(words: Sequence[str]) -> Forms:
    return frozenset(form for word in words if word not in _words("idle") for form in _forms(word))


_QUESTIONS: WeakKeyDictionary[World, list[Question]] = WeakKeyDictionary()


def _questions(world: World) -> list[Question]:
    if world not in _QUESTIONS:
        _QUESTIONS[world] = [
            _question(world, entity.name, attribute)
            for entity in world.schema.types
            for attribute in entity.attributes
            if is_question(attribute.name)
        ]
    return _QUESTIONS[world]


def _question(world: World, owner: str, attribute: Attribute) -> Question:
    words = name_key(attribute.name).split()
    scene = next((at for at, x in enumerate(words) if at > 2 and x in _words("scene")), len(words))
    values = world.lookup.few_values(owner, attribute.name) if attribute.kind == "text" else ()
    answers = {str(value): name_key(str(value)).split() for value in values}
    return Question(owner, attribute, _all_forms(words), _all_forms(words[:scene]), answers)


def add_survey_words(world: World, mentions: Mentions) -> None:
    words = [name_key(token.word) or token.word for token in mentions.tokens]
    idle = _words("idle") | {","}
    found = []
    for question in _questions(world):
        said = [_in_its_words(world, question, word) for word in words]
        for start, end in _runs(question, said):
            run = [word for word in said[start:end] if word not in idle]
            senses = {x[0]: x for x in _meanings(world, question, run)}
            found += [(start, end, *senses[x]) for x in _as_used(senses, words, start, end)]
    telling = [
        {at for at in range(start, end) if words[at] not in idle} for start, end, *_ in found
    ]
    for own, (start, end, symbol, meaning, told) in zip(telling, found, strict=True):
        remark = f"{' '.join(words[start:end])!r} was taken to mean {told}."
        marks = Taken(mentions.span(start, end), told), Remark("synonym", remark)
        cost = _COST + costs.LOOSE * any(own < other for other in telling)
        mentions.add(symbol, start, end, Candidate(meaning, cost, marks))


def _as_used(symbols: Collection[str], words: list[str], start: int, end: int) -> list[str]:
    """Words that may name a question or say yes to it do the first only where they are a noun."""
    asks = words[start] in _words("opening")
    if "SURVEYED" in symbols and asks and (start, end) == (0, len(words)):
        return ["SURVEYED"]
    split = start > 0 and words[start - 1] in listed("grammar", "splitting")
    if "ANSWER" in symbols and not (split and "ATTRIBUTE" in symbols):
        return ["ANSWER"]
    opens = words[start] not in _words("idle") or words[start] in ("who", "what", "which", "how")
    return ["ATTRIBUTE"] * ("ATTRIBUTE" in symbols and opens)


def _in_its_words(world: World, question: Question, word: str) -> str:
    """The question's own word, where this one is its synonym: "kids" for "children"."""
    if not question.words.isdisjoint(_forms(word)):
        return word
    return next(
        (each for each in world.lexicon.thesaurus.synonyms(word) if each in question.words), word
    )


def _runs(question: Question, words: list[str]) -> Iterator[tuple[int, int]]:
    """The runs that hold nothing but words of the question or its answers, and end in one."""
    own = question.words.union(*(_all_forms(each) for each in question.answers.values()))
    spare = listed("surveys", "idle", "reporting", "answers", "scene") | {","}
    telling = [not own.isdisjoint(_forms(word)) for word in words]
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
            if not telling[end - 1] and words[end - 1] not in spare:
                break
            closes = telling[end - 1] or words[end - 1] in _words("answers") | {"all"}
            if closes and any(telling[start:end]):
                yield start, end


def _meanings(
    world: World, question: Question, run: list[str]
) -> Iterator[tuple[str, object, str]]:
    asked = [word for word in run if not question.words.isdisjoint(_forms(word))]
    rest = [x for x in run if x not in asked and x not in listed("surveys", "reporting", "scene")]
    if not any(question.core & _forms(word) for word in asked):
        return
    named = f"the question {question.attribute.name!r}"
    column = Get(THIS, question.attribute.name)
    reported = _words("reporting").intersection(run).difference(asked)
    enough = len(asked) > 1 or _is_its_own(world, question, asked[0])
    if _words("answers").issuperset(rest) and enough and not reported:
        measure = Measure(Thing(question.owner, spoken=False), column)
        yield "ATTRIBUTE", measure, named
        yield "SURVEYED", measure, named
    if not (rest or enough):
        return
    if values := _answers(question, asked, rest):
        test = joint("or", [equals(column, Const((value,))) for value in values])
        told = f"the answer {' or '.join(map(repr, values))} to {named}"
        yield "ANSWER", Thing(question.owner, where(test), spoken=False), told


def _is_its_own(world: World, question: Question, word: str) -> bool:
    others = (each for each in _questions(world) if each is not question)
    taken = any(each.words & _forms(word) for each in others)
    return not taken and word.isalpha() and not world.lexicon.find([word])


def _answers(question: Question, asked: list[str], rest: list[str]) -> list[Scalar]:
    """The one answer that has the words, or else every one that says yes."""
    yes = [value for value, words in question.answers.items() if words[:1] == ["yes"]]
    if not rest:
        return [True] if question.attribute.kind == "boolean" else list(yes)
    denied = not _words("denial").isdisjoint(rest)

    def has(words: list[str]) -> bool:
        forms = _all_forms(words)
        turned = header_words("turning").intersection(words).difference(rest, asked)
        return all(forms & _forms(word) for word in rest) and turned <= (
            {"no"} if denied else set()
        )

    found: list[Scalar] = [value for value, words in question.answers.items() if has(words)]
    return found if len(found) == 1 else []
