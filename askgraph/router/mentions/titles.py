"""Words that point at a lone sheet as a whole, as "this table" does.

They are its whole name or, where its columns show that all of it is about one team or person that
no column names, a word for that subject: "the team", "she", a part of the name. Elsewhere a part is
not enough: nothing says that every row of `Lego_video_games` is "Lego".
"""

import re
from collections.abc import Iterator

from askgraph.english.folding import fold
from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, listed, nouns
from askgraph.english.morphology import is_english, verb_bases, verbs_behind
from askgraph.graph.schema import EntityType
from askgraph.retrieval.schema_words.lexicon import Fit
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Remark, Taken
from askgraph.router.meaning.values import Thing
from askgraph.router.meaning.world import World
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.mentions.spellings import is_a_class_of_value
from askgraph.router.parser.lattice import Mentions


def add_title(world: World, question: str, mentions: Mentions) -> None:
    if (sheet := lone_sheet(world)) is None:
        return
    spelt = re.findall(r"[^\W_]+", sheet.name)
    title = [fold(word) for word in spelt]
    words = [token.word for token in mentions.tokens]
    proper = {fold(x) for x in spelt if x[0].isupper() or not is_english(fold(x))}
    subject = _subject(world, sheet)
    one = listed("grammar", "two_subjects").isdisjoint(title)
    for start, end in _runs(words, title) if one and (subject or _says_all(words, title)) else ():
        if {words[start], words[end - 1]} <= proper and _is_free(
            world, mentions, sheet, start, end
        ):
            _add(mentions, start, end)
    pointers = _pointers(sheet, subject) | listed("grammar", "occasion").intersection(title[-1:])
    for at, token in enumerate(mentions.tokens):
        pointed = at > 0 and words[at - 1] == "this"
        definite = pointed or question[: token.start].lower().endswith(" the ")
        meant = token.word in pointers or (pointed and token.word in title)
        own = token.word in pointers and not world.names_an_attribute(token.word)
        free = definite and (own or _is_free(world, mentions, sheet, at, at + 1))
        if meant and (free or token.word in nouns("function word")):
            _add(mentions, at - pointed, at + 1)
    _add_doers(world, mentions, sheet, title)


def _says_all(words: list[str], title: list[str]) -> bool:
    """Whether the question has every word of the name."""
    idle = nouns("function word") | nouns("decoration") | listed("grammar", "a_record")
    unsaid = set(map(singular, title)) - idle - {singular(word.lstrip("'")) for word in words}
    return unsaid <= {"s"}


def _add(mentions: Mentions, start: int, end: int) -> None:
    """The words are then no piece of some longer name: "the club" is not Club Brugge."""
    text = " ".join(token.text for token in mentions.tokens[start:end])
    taken = Taken(mentions.span(start, end), "what the whole sheet is about")
    marks = taken, Remark("synonym", f"{text!r} was taken for what all of the rows are about.")
    mentions.add("TITLE", start, end, Candidate(text, costs.MENTION + costs.SYNONYM, marks))
    if all(x.value.short for x in mentions.found.get(("NAME", start, end), ())):
        mentions.found.pop(("NAME", start, end), None)
    if all(x.cost > costs.FIT[Fit.PIECE] for x in mentions.found.get(("TYPE", start, end), ())):
        mentions.found.pop(("TYPE", start, end), None)


def _subject(world: World, sheet: EntityType) -> list[str]:
    """The word classes for what the whole sheet is about, as far as its columns tell."""
    columns = {word for each in sheet.attributes for word in world.words(sheet.name, each.name)}
    dated = columns & nouns("happening")
    squad = listed("grammar", "in_a_squad").intersection((sheet.label, *sheet.synonyms))
    team = columns & listed("cells", "opponent") or (
        dated and columns & listed("grammar", "a_league")
    )
    career = dated and columns & listed("grammar", "in_a_career")
    named = {singular(each.label.removesuffix(" name")) for each in sheet.attributes}
    nobody = named.isdisjoint(listed("grammar", "own_side", "a_doer"))
    shown = {
        "own_side": (team or squad) and named.isdisjoint(listed("grammar", "own_side")),
        "its_members": team and nobody,
        "one_person": career and nobody,
    }
    return [name for name, holds in shown.items() if holds]


def _pointers(sheet: EntityType, subject: list[str]) -> frozenset[str]:
    placed = set(sheet.attributes[0].label.split()) <= listed("grammar", "a_place")
    return listed("grammar", *subject, *["occasion"] * placed)


def _runs(words: list[str], title: list[str]) -> Iterator[tuple[int, int]]:
    """The runs of words that the title has too, in its order."""
    for start in range(len(words)):
        rest = iter(title)
        for end, word in enumerate(words[start:], start + 1):
            if word.lstrip("'") not in rest:
                break
            yield start, end


def _is_free(world: World, mentions: Mentions, sheet: EntityType, start: int, end: int) -> bool:
    """Whether the words can be about nothing narrower than the sheet."""
    first, last = mentions.tokens[start].word, mentions.tokens[end - 1].word
    if {first, last} & (nouns("function word") | header_words("file word")):
        return False
    whole = any(not x.value.short for x in mentions.found.get(("NAME", start, end), ()))
    if whole or ("ATTRIBUTE", start, end) in mentions.found:
        return False
    if end == start + 1 and not first.isalpha():
        return ("DATE", start, end) in mentions.found and not world.dates(sheet.name)
    return end > start + 1 or not is_a_class_of_value(first)


def _add_doers(world: World, mentions: Mentions, sheet: EntityType, title: list[str]) -> None:
    """The people of a sheet about swimming are swimmers."""
    doings = {x for word in title if word.endswith("ing") for x in verb_bases(word) - {word}}
    for at, token in enumerate(mentions.tokens if world.is_person(sheet.name) else ()):
        word = singular(token.word)
        named = mentions.starts(at, "TYPE", "ATTRIBUTE")
        if word.endswith(("er", "ist")) and doings & verbs_behind(word) and not named:
            taken = Taken(mentions.span(at, at + 1), f"the type {sheet.label}")
            rows = Thing(sheet.name, plural=word != token.word)
            mentions.add(
                "TYPE", at, at + 1, Candidate(rows, costs.MENTION + costs.DERIVED, (taken,))
            )
