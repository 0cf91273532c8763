"""What the name of a table or column suggests about it."""

from functools import lru_cache
from itertools import groupby

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Table

Words = tuple[str, ...]

_LONG_WORD = 7  # shorter words may differ by a doubled letter alone: diner, dinner


def head_place(words: Words) -> int:
    """Which word takes the plural: "order *lines*", but "*bills* of lading"."""
    inner = (place for place in range(1, len(words) - 1) if words[place] in cues("preposition"))
    return next(inner, len(words)) - 1


@lru_cache(maxsize=4096)
def type_words(name: str) -> Words:
    """What one row of a table is called."""
    words = split_identifier(name)
    if len(words) > 1 and words[0] in cues("table prefix"):
        words = words[1:]
    head = head_place(words)
    return tuple(singular(word) if place == head else word for place, word in enumerate(words))


def parts_of(column: Column) -> tuple[Words, str | None]:
    """The name's stem and its mark of a key, if it has one: `stuid` is ("stu",) and "id"."""
    return _parts(column.words)


@lru_cache(maxsize=4096)
def _parts(words: Words) -> tuple[Words, str | None]:
    if len(words) > 1 and words[-1].isdigit():
        words = words[:-1]
    if not words:
        return words, None
    *rest, last = words
    if last in cues("key") or last in cues("number"):
        return tuple(rest), last
    if rest and words[0] in ("id", "fk") and "of" not in words:
        return words[1:], "id"
    if last.endswith("id") and last not in cues("not key"):
        return (*rest, last[:-2]), "id"
    for mark in ("code", "key"):
        if last.endswith(mark) and len(last) >= len(mark) + 4:
            return (*rest, last.removesuffix(mark)), mark
    return words, None


def is_code(column: Column) -> bool:
    """Its name alone says that it is no quantity."""
    stem, mark = parts_of(column)
    if mark in cues("number"):
        return bool(stem) and stem[-1] in cues("numbered")
    if mark or not stem:
        return mark is not None
    counted = "of" in stem or "per" in stem or stem[0] in cues("number")
    return not counted and (stem[-1] in cues("code") or "".join(stem) in cues("code"))


def is_named_for(stem: Words, table: Table) -> bool:
    """The words are the table's, in either number and however they are split."""
    joined = "".join(type_words(table.name))
    return bool(stem) and joined in ("".join(stem), "".join((*stem[:-1], singular(stem[-1]))))


def is_misspelt(stem: Words, table: Table) -> bool:
    """The words are the table's long name, but for which letters are doubled."""
    said = _undoubled(stem)
    return len(said) >= _LONG_WORD and said == _undoubled(type_words(table.name))


@lru_cache(maxsize=4096)
def _undoubled(words: Words) -> str:
    return "".join(letter for letter, _ in groupby("".join(words)))


def is_short_for(stem: Words, table: Table) -> bool:
    """`cust`, `dept` and `b` may stand for customer, department and bank; `line` for order line."""
    words = type_words(table.name)
    if not stem or not words:
        return False
    if is_named_for(stem, table) or stem in (words[-len(stem) :], words[: len(stem)]):
        return True
    short, full = "".join(stem), "".join(words)
    letters = iter(full)
    if full.startswith(short) or (len(short) > 2 and words[-1].startswith(short)):
        return True
    return len(short) <= 4 and short[0] == full[0] and all(each in letters for each in short)


def number_stem(column: Column) -> str:
    """What comes before "number", however it is shortened or joined on: "dept" in `deptno`."""
    joined = "".join(column.words)
    marks = (mark for mark in cues("number") if joined.endswith(mark))
    return joined.removesuffix(mark) if (mark := next(marks, None)) else ""


def is_people(table: Table) -> bool:
    return bool((cues("worker") | cues("person")).intersection(type_words(table.name)[-1:]))


def has_people(table: Table) -> bool:
    """By its name, which may be that of a trade, or by a column."""
    trade = cues("trade").intersection(type_words(table.name)[-1:])
    personal = any("".join(column.words) in cues("personal") for column in table.columns)
    return bool(trade) or personal or is_people(table)
