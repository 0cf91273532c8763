"""Splits a question into words, numbers, dates, quoted text and signs."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from askgraph.english.folding import fold
from askgraph.english.lists import nouns, table

Span = tuple[int, int]


class Token(NamedTuple):
    kind: Literal["word", "number", "date", "quoted", "sign"]
    text: str  # as typed, without quotes
    word: str  # folded; empty for quoted text, which is never a word of the grammar
    start: int
    end: int


_TOKEN = re.compile(
    r"""
      (?:["“”]|``)(?P<double>[^"“”]+?)(?:["“”]|'')
    | (?<!\w)'(?P<single>(?!s\b(?!'))(?:[^']|'(?=\w))+?)'(?!\w)
    | (?P<date>\d{4}[-/]\d\d?[-/]\d\d?(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d{4}-(?:0\d|1[0-2])|\d\d?[/.]\d\d?[/.]\d{4})(?!\w)
    | (?P<decade>(?<=\bthe\s)(?:1[5-9]|20)\d0's\b)
    | (?P<number>(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?)(?!\w|\.\d+[a-z])
    | (?P<word>\d+\.\d+[a-zA-Z]+|[^\W_]+?(?=n't\b)|n't\b|'(?:s|re|ve|d)\b|[^\W_]+(?:\(s\))?)
    | (?P<joint>(?<=\w)[-.'_/](?=[^\W\d])|(?<=[^\W\d])[-._](?=\d)|_|["“”`])
    | (?P<dash>--+)
    | (?P<sign>[<>!=]=|<>|\S)
    """,  # noqa: E501
    re.VERBOSE | re.IGNORECASE,
)
_SIZED = re.compile(r"(\d+(?:\.\d+)?)([a-z]{2,})")  # "82kg"
_APOSTROPHES = str.maketrans("\u2018\u2019", "''")
_SPELT_OUT = {
    "n't": "not", "'": "'s", "ca": "can", "wo": "will",
    "?": ".", "!": ".", ";": ".", ":": ",", "(": ",", ")": ",", "\u2014": ",", "\u2013": "-",
}  # fmt: skip
_RUN_TOGETHER = {
    **{f"{word}s": (word, "'s") for word in table("forms")["before s"]},
    **{f"{verb}nt": (verb, "not") for verb in table("forms")["before nt"]},
    "cannot": ("can", "not"),
}


def tokenize(question: str) -> list[Token]:
    return list(_tokens(question))


@lru_cache(64)
def _tokens(question: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(question.translate(_APOSTROPHES)):
        group = match.lastgroup or ""
        text, (start, end) = match[group], match.span()
        word = fold(text).replace("(s)", "s")
        if group in ("double", "single"):
            tokens.append(Token("quoted", text.strip(), "", start, end))
        elif group == "date":
            tokens.append(Token("date", text, word, start, end))
        elif group == "number":
            tokens.append(Token("number", text, word, start, end))
        elif group == "decade":
            tokens.append(Token("word", text, word.replace("'", ""), start, end))
        elif group == "dash":
            tokens.append(Token("sign", text, ",", start, end))
        elif (sized := _SIZED.fullmatch(word)) and sized[2] in nouns("unit"):
            cut = start + len(sized[1])
            tokens.append(Token("number", sized[1], sized[1], start, cut))
            tokens.append(Token("word", question[cut:end], sized[2], cut, end))
        elif group == "sign":
            tokens.append(Token("sign", text, _SPELT_OUT.get(word, word), start, end))
        elif word in _RUN_TOGETHER:
            first, second = _RUN_TOGETHER[word]
            cut = start + len(first)
            tokens.append(Token("word", question[start:cut], first, start, cut))
            tokens.append(Token("word", question[cut:end], second, cut, end))
        elif group == "word":
            clipped = word == "n't" or question[end : end + 3].lower() in ("n't", "n\u2019t")
            tokens.append(
                Token("word", text, _SPELT_OUT.get(word, word) if clipped else word, start, end)
            )
    return tokens
