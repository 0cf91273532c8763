"""Finds the runs of words that spell a value in the data: whole, inflected, by alias or in part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from askgraph.english.folding import name_key
from askgraph.english.inflection import plural, singular
from askgraph.english.lists import header_words, listed, nouns
from askgraph.english.morphology import is_english
from askgraph.english.questions import is_question
from askgraph.retrieval.names.lookup import Match
from askgraph.router.meaning import costs
from askgraph.router.meaning.world import World
from askgraph.router.mentions.marked import marked
from askgraph.router.mentions.spellings import is_a_class_of_value, spellings_of
from askgraph.router.text.tokens import Token

_LONGEST = 16
_STRAY = 100  # times as many rows
_OUTBID = 5  # likewise
_SHORT_NAMES = 8


class Name(NamedTuple):
    start: int
    end: int
    matches: tuple[tuple[Match, float], ...]
    exact: bool  # typed with the capitals that the data has
    short: bool = False
    together: bool = False  # its matches are one name, in one column, with different marks


def find_names(
    world: World, question: str, tokens: Sequence[Token], common: set[int]
) -> list[Name]:
    """`common` holds the positions of words that the grammar or the schema has."""
    keys = [name_key(token.text) for token in tokens]
    runs = {
        (start, end): name_key(question[tokens[start].start : tokens[end - 1].end])
        for start in range(len(tokens))
        for end in range(start + 1, min(start + _LONGEST, len(tokens)) + 1)
        if keys[start] and keys[end - 1] and tokens[start].word != "'s"
    }
    spellings = {
        run: list(spellings_of(world, key, question[tokens[run[0]].start : tokens[run[1] - 1].end]))
        for run, key in runs.items()
    }
    known = world.lookup.whole(list({s[0]: None for each in spellings.values() for s in each}))
    names: list[Name] = []
    for (start, end), each in spellings.items():
        matches: dict[Match, float] = {}
        for key, cost, holds in each:
            for match in known.get(key, ()):
                if holds(match):
                    matches.setdefault(match, cost)
        telling = matches or not common.issuperset(range(start, end))
        for spelling in (x for x in each if telling and x.cost <= costs.ALIAS):
            for alike in (x for x in marked(world, spelling.key) if spelling.holds(x[0])):
                if alike[1:]:
                    matches = {x: cost for x, cost in matches.items() if x not in alike}
                    names.append(
                        Name(start, end, tuple((x, 0.0) for x in alike), False, False, True)
                    )
                else:
                    matches.setdefault(alike[0], costs.ALIAS)
        if matches:
            typed = question[tokens[start].start : tokens[end - 1].end]
            # Several words that spell a status are that status: "in repair".
            status = any(world.words(x.type, x.attribute) & nouns("status") for x in matches)
            signed = keys[start] in listed("grammar", "sign:<", "sign:>")
            spoken_for = set() if (status and end - start > 1) or signed else common
            names += _whole(tokens, start, end, typed, matches, spoken_for)
    kinds = {word for entity in world.schema.types for word in world.type_words(entity.name)}
    names += [  # "dairy", of "Dairy Products"
        Name(
            x.start, x.end - 1, tuple((m, c + costs.SHORT_NAME) for m, c in x.matches), False, True
        )
        for x in names
        if x.end - x.start > 1
        and not x.together
        and singular(tokens[x.end - 1].word) in kinds
        and x.end - 2 not in common
    ]
    names += [each for name in names for each in _with_label(world, tokens, name)]
    return names + list(_short(world, question, tokens, runs, names, common))


def _with_label(world: World, tokens: Sequence[Token], name: Name) -> Iterator[Name]:
    """A value and a word of its attribute's name: "king bed", where a `bed_type` is King."""
    word = singular(tokens[name.end].word) if name.end < len(tokens) else ""
    matches = tuple(
        (match, cost + costs.MENTION)
        for match, cost in name.matches
        if word in world.words(match.type, match.attribute) - world.type_words(match.type)
        if not _is_stray(match, (other for other, _ in name.matches))
        if not is_question(world.schema.attribute(match.type, match.attribute).label)
    )
    if matches and not (name.short or name.together) and not world.names_a_type(word):
        yield Name(name.start, name.end + 1, matches, False)


def _is_stray(match: Match, others: Iterable[Match]) -> bool:
    """Whether a few rows have here what is a whole class of them elsewhere: a pet called Dog."""
    return any(x.type == match.type and x.rows >= _STRAY * max(match.rows, 1) for x in others)


def _whole(
    tokens: Sequence[Token],
    start: int,
    end: int,
    typed: str,
    matches: dict[Match, float],
    common: set[int],
) -> Iterator[Name]:
    around = {x.word for x in (*tokens[start - 1 : start], *tokens[end : end + 1])}
    if typed == "I" and around & listed("grammar", "with_a_speaker"):
        return
    opens = start == 0 or tokens[start - 1].word == "."
    capital = typed[opens:] != typed[opens:].lower()
    exact = tokens[start].kind == "quoted" or (capital and any(typed in m.value for m in matches))
    # Signs tell some values apart: "A+" and "A-", "C" and "C++".
    spelt = {
        m: c for m, c in matches.items() if m.value.casefold() == typed.strip("\"'").casefold()
    }
    # So does case, where the data keeps two keys apart.
    for chosen in (spelt, {m for m in spelt if m.value == typed.strip("\"'")}):
        owners = {m[:2] for m in chosen}
        rows = sum(m.rows for m in chosen)  # one row of "teachers" does not outbid many "teacher"
        kept = {m for m, c in matches.items() if c == costs.INFLECTED and m.rows > _OUTBID * rows}
        matches = {m: c for m, c in matches.items() if m in {*chosen, *kept} or m[:2] not in owners}
    matches = {m: c + costs.STRAY_VALUE * _is_stray(m, matches) for m, c in matches.items()}
    if not exact and common.issuperset(range(start, end)):
        if all(token.word in nouns("function word") for token in tokens[start:end]) and not capital:
            return
        following = [x.word for x in tokens[end : end + 1] if x.kind == "word"]
        if typed in listed("grammar", "function:sum") and set(following) - nouns("function word"):
            return  # "total goals" are not those of a row called Total
        matches = {match: cost + costs.COMMON_WORD for match, cost in matches.items()}
    if end < len(tokens) and tokens[end].kind == "sign":
        closed = {m: c for m, c in matches.items() if m.value.endswith(tokens[end].text)}
        if closed and tokens[end].start == tokens[end - 1].end:
            yield Name(start, end + 1, tuple(closed.items()), exact)
    yield Name(start, end, tuple(matches.items()), exact)


def _short(
    world: World,
    question: str,
    tokens: Sequence[Token],
    runs: dict[tuple[int, int], str],
    whole: list[Name],
    common: set[int],
) -> Iterator[Name]:
    """Whole words, in order, of a name. Only words that mean nothing else are tried."""
    settled = {
        at
        for name in whole
        if name.end - name.start > 1 and not name.short
        for at in range(name.start, name.end)
    }
    for (start, end), key in runs.items():
        if end - start > 5:
            continue
        own = [at for at in range(start, end) if at not in common and tokens[at].kind != "sign"]
        capitals = start > 0 and all(
            t.text[0].isupper() or t.word == "'s" for t in (tokens[start], tokens[end - 1])
        )
        edges = (tokens[start], tokens[end - 1])
        if not (own or capitals) or settled.issuperset(range(start, end)):
            continue
        if (
            end < len(tokens)
            and tokens[end].kind == "number"
            and tokens[end].start - tokens[end - 1].end == 1
            and question[tokens[end].start - 1] == "-"
        ):
            continue  # half of a code
        if any(t.word in nouns("function word") - {"'s"} for t in edges) or key.isdigit():
            continue
        if key in listed("grammar", "speaker"):
            continue  # "the US" is no part of "The Story of Us"
        holding = world.lookup.containing(key, _SHORT_NAMES * 3)
        found = [x for x in holding if _is_name(world, x) or _is_a_team(world, x)]
        found = [] if is_a_class_of_value(key) else found  # "British" is no part of a title
        taken = {m[:2] for n in whole if (n.start, n.end) == (start, end) for m, _ in n.matches}
        if not capitals and tokens[start].kind != "quoted" and all(map(is_english, key.split())):
            # An everyday word is a short name only where a name starts with it: "dairy".
            near = {singular(token.word) for token in tokens[max(start - 2, 0) : end + 1]}
            casual = not any(token.text[:1].isupper() for token in tokens)
            found = [
                m
                for m in found
                if (
                    casual or near & world.type_words(m.type) or _closes(tokens, end)
                    if name_key(m.value).startswith(key)
                    else _is_a_surname(world, m, key, tokens[:start] if casual else ())
                )
            ]
            if end == start + 1 and _is_shared(holding):
                found = []
        if not found and not taken and own:
            found = _labels(world, key, holding)
        if not capitals and tokens[start].kind != "quoted" and end == start + 1:
            found = [x for x in found if not _is_its_plain_self(world, x, key, tokens, end)]
        # A part of a name never beats a whole value, or a column's whole name.
        searched = [token.word for token in tokens[end : end + 3] if token.word != "the"][:2]
        if searched[:1] == ["in"] and nouns("prose").intersection(searched):
            continue  # "with honey in the name" is text
        spoken_for = taken or (end == start + 1 and world.names_an_attribute(singular(key)))
        found = [] if spoken_for else found[:_SHORT_NAMES]
        naming = [m for m in found if world.schema.by_name[m.type].naming == m.attribute]
        if found:
            matches = tuple((match, costs.SHORT_NAME) for match in naming or found)
            yield Name(start, end, matches, False, short=True)


def _closes(tokens: Sequence[Token], end: int) -> bool:
    return all(x.word in nouns("function word") or x.kind == "sign" for x in tokens[end : end + 1])


def _is_its_plain_self(
    world: World, match: Match, word: str, tokens: Sequence[Token], end: int
) -> bool:
    """ "Burgers" are not Burger King, nor is a "perfect score" that of the Perfect Cup."""
    words = world.words(match.type, match.attribute) | world.type_words(match.type)
    proper = _is_name(world, match) or world.words(match.type, match.attribute) & nouns("business")
    if not proper or words & nouns("kind") or not is_english(word):
        return False
    describes = is_english(f"{word}ly") and not _closes(tokens, end)
    return describes or word not in name_key(match.value).split()


def _is_a_surname(world: World, match: Match, key: str, before: Sequence[Token]) -> bool:
    """People and teams go by the end of their names: "than burke", "the broncos"."""
    words = world.words(match.type, match.attribute) | world.type_words(match.type)
    team = singular(key) != key and _is_a_team(world, match)
    person = words & nouns("person") and before and before[-1].word in nouns("before a name")
    return name_key(match.value).endswith(f" {key}") and bool(team or person)


def _is_shared(holding: Sequence[Match]) -> bool:
    """Whether many values of one column hold a word, which then names none of them."""
    return max(Counter(match[:2] for match in holding).values(), default=0) > _SHORT_NAMES


def _labels(world: World, key: str, holding: Sequence[Match]) -> list[Match]:
    """The labels that the words are a telling part of: "fibre" of "Fibre optic"."""
    stem, space, last = key.rpartition(" ")
    other = stem + space + (plural(last) if singular(last) == last else singular(last))
    if len(key) < 3 or last in nouns("generic") | nouns("suffix") | nouns("unit"):
        return []

    def tells(match: Match) -> bool:
        words = name_key(match.value).split()
        unsaid = set(words).difference(key.split(), other.split())
        remark = world.words(match.type, match.attribute) & nouns("remark")
        few = not remark and world.lookup.few_values(match.type, match.attribute)
        return (
            bool(few) and unsaid.isdisjoint(header_words("turning")) and not _is_name(world, match)
        )

    found = list(filter(tells, holding or world.lookup.containing(other, _SHORT_NAMES * 3)))
    labelling = {match[:2] for match in found if match.rows > 1}
    return [match for match in found if match[:2] in labelling]


def _is_name(world: World, match: Match) -> bool:
    entity = world.schema.by_name[match.type]
    words = world.words(match.type, match.attribute)
    last = singular(entity.by_name[match.attribute].label.split()[-1])
    return (
        match.attribute == entity.naming or bool(words & nouns("name")) or last in nouns("person")
    )


def _is_a_team(world: World, match: Match) -> bool:
    words = world.words(match.type, match.attribute)
    if match.attribute == world.schema.by_name[match.type].naming:
        words |= world.type_words(match.type)
    return not words.isdisjoint(nouns("side") | listed("cells", "opponent"))
