"""Splits a document's lines by heading into passages, which keep their text as it is."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

LONGEST = 1500  # characters; a longer section is cut between paragraphs or sentences
_HEADING_WORDS = 8
_LONGEST_HEADING = 300
_HASHES = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_BOLD = re.compile(r"(?:\*\*|__)([^*_]+?[^*_.])(?:\*\*|__):?")
_RULE = re.compile(r" {0,3}(={3,}|-{3,})\s*")
_FENCE = re.compile(r" {0,3}(```|~~~)")
_NUMBERED = re.compile(r"(?i)(?:(?:section|article|clause|§) ?)?(\d+(?:\.\d+)*)[.):]?\s+(?=\S)")
_ENDED = re.compile(r"""[.!?]["'”)]?\s*$""")


class Line(NamedTuple):
    place: int  # its number, or that of its page
    text: str  # with its line end


class Heading(NamedTuple):
    level: int
    text: str


class Section(NamedTuple):
    headings: tuple[str, ...]  # the outermost first, without the document's title
    text: str
    locator: str


class Document(NamedTuple):
    source: str
    title: str  # empty where it has none
    sections: tuple[Section, ...]


Marks = dict[int, Heading | None]  # by position; None is a line of markup, such as an underline


def split(source: str, lines: Sequence[Line], markdown: bool, paged: bool) -> Document:
    marks = _markdown(lines) if markdown else _plain(lines)
    headings = [(at, mark) for at, mark in sorted(marks.items()) if mark]
    title = ""
    if headings:
        (at, first), *rest = headings
        opens = all(place in marks or not lines[place].text.strip() for place in range(at))
        if opens and all(other.level > first.level for _, other in rest):
            title, marks[at] = first.text, None
    sections: list[Section] = []
    path: list[Heading] = []
    for marked, run in groupby(range(len(lines)), marks.__contains__):
        if marked:
            for heading in filter(None, map(marks.get, run)):
                path = [*(each for each in path if each.level < heading.level), heading]
        else:
            above = tuple(each.text for each in path)
            for piece in _pieces([lines[at] for at in run], paged):
                text = "".join(line.text for line in piece).strip()
                sections.append(Section(above, text, _locator(piece, paged)))
    return Document(source, title, tuple(sections))


def _markdown(lines: Sequence[Line]) -> Marks:
    texts = [line.text.rstrip() for line in lines]
    marks: Marks = {}
    if texts[:1] == ["---"] and "---" in texts[1:50]:
        for at in range(texts.index("---", 1) + 1):
            titled = texts[at].startswith("title:")
            marks[at] = Heading(0, texts[at][6:].strip(" \"'")) if titled else None
    fence = None
    for at, text in enumerate(texts):
        alone = at == 0 or not texts[at - 1] or at - 1 in marks
        if found := _FENCE.match(text):
            fence = None if fence == found[1] else fence or found[1]
        elif fence or at in marks or len(text) > _LONGEST_HEADING:
            continue
        elif found := _HASHES.match(text):
            marks[at] = Heading(len(found[1]), found[2].rstrip("# ").strip("*_"))
        elif _RULE.fullmatch(text):
            marks[at] = None
        elif alone and (level := _underlined(texts, at)):
            marks[at] = Heading(level, text.strip())
        elif alone and (found := _BOLD.fullmatch(text)) and ": " not in text:
            marks[at] = Heading(7, found[1].rstrip(":"))
    return marks


def _underlined(texts: list[str], at: int) -> int:
    if texts[at] and at + 1 < len(texts) and _RULE.fullmatch(texts[at + 1]):
        return 1 if "=" in texts[at + 1] else 2
    return 0


def _plain(lines: Sequence[Line]) -> Marks:
    """A heading is underlined, or is a short line that stands between sentences."""
    texts = [line.text.strip() for line in lines]
    filled = [at for at, text in enumerate(texts) if text]
    marks: Marks = {}
    for at, following in zip(filled, [*filled[1:], None], strict=False):
        text, first = texts[at], at == filled[0]
        numbered = _NUMBERED.match(text)
        level = 0 if first and not numbered else 1 if text.isupper() else 2
        level = 3 + numbered[1].count(".") if numbered else level
        if _RULE.fullmatch(text):
            marks[at] = None
        elif following is None or len(text) > _LONGEST_HEADING:
            continue
        elif underline := _underlined(texts, at):
            marks[at] = Heading(level and underline, text)
        elif not texts[following][0].islower():
            words = text[numbered.end() :] if numbered else text
            turned = lines[at - 1].place != lines[at].place == lines[following].place
            opens = first or not texts[at - 1] or at - 1 in marks or _ENDED.search(texts[at - 1])
            listed = numbered and _is_item(texts[following], numbered[1])
            short = len(words.split()) <= _HEADING_WORDS * (2 if level == 0 else 1)
            labelled = level > 0 and (":" in words or _is_figures(words))
            plain = words[0].isupper() and words[-1] not in ".,;:!" and not labelled
            if (opens or turned or (numbered and texts[at - 1][0].isupper())) and short and plain:
                after_item = numbered and not opens and _NUMBERED.match(texts[at - 1])
                if not (listed or after_item or texts[at - 1].endswith(":")):
                    marks[at] = Heading(level, text)
    return _with_text(marks, filled)


def _is_item(following: str, number: str) -> bool:
    """Whether the next line has the next number, as in a list."""
    found = _NUMBERED.match(following)
    return bool(found and found[1].count(".") == number.count("."))


def _is_figures(words: str) -> bool:
    return bool(re.search(r"\S(\t| {3,})\S", words))


def _with_text(marks: Marks, filled: list[int]) -> Marks:
    """A short line that heads nothing is text, or it would be lost."""
    lines = [at for at in filled if marks.get(at, True)]
    for at, following in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        heading, below = marks.get(at), marks.get(following)
        if heading and below and below.level <= heading.level:
            del marks[at]
    return marks


def _pieces(lines: list[Line], paged: bool) -> Iterator[list[Line]]:
    piece: list[Line] = []
    size = 0
    for line in lines:
        if piece:
            last = piece[-1]
            full = size > LONGEST * (1 if not line.text.strip() else 2)
            breaks = not line.text.strip() or _ENDED.search(last.text) or size > 4 * LONGEST
            if (full and breaks) or (
                paged and line.place != last.place and _ENDED.search(last.text)
            ):
                yield _trimmed(piece)
                piece, size = [], 0
        if piece or line.text.strip():
            piece.append(line)
            size += len(line.text)
    if piece:
        yield _trimmed(piece)


def _trimmed(piece: list[Line]) -> list[Line]:
    while not piece[-1].text.strip():
        piece.pop()
    return piece


def _locator(piece: list[Line], paged: bool) -> str:
    word, first, last = "page" if paged else "line", piece[0].place, piece[-1].place
    return f"{word} {first}" if first == last else f"{word}s {first}-{last}"
