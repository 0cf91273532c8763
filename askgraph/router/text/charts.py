"""The words that ask for a chart: "plot", "as a stacked bar chart". They change no row."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from askgraph.english.lists import table

_OPENS = r"(?:^|(?<=\. )|(?<=, )|(?<=please )|(?<=you )|(?<=and )|(?<=then )|(?<=now ))"


class ChartWords(NamedTuple):
    places: frozenset[int]  # among the question's words
    kind: str | None  # where one was named


def _phrases(*names: str) -> dict[str, str]:
    """Under the headings with those names, the longest first, each with its heading's value."""
    headings = ((name.partition(":"), each) for name, each in table("charts").items())
    found = {x: value for (name, _, value), each in headings if name in names for x in each}
    return dict(sorted(found.items(), key=lambda each: -len(each[0])))


def _any(*names: str) -> str:
    return f"(?:(?:{'|'.join(_phrases(*names))}) )"


@cache
def _pattern() -> re.Pattern[str]:
    """Of the words, with a space after each."""
    style, article, picture = f"{_any('style')}*", "(?:an? |the |some )?", _any("picture")
    kind, verb, of = _any("kind"), _any("draw", "make"), _any("of")
    named = f"{style}(?:{kind}{picture}|{kind}?{_any('whole')}{picture}?)"
    ways = (
        f"{_OPENS}{verb}(?:me |us )?{article}(?:{named}|{style}{picture}){of}?",
        f"{_any('as')}(?:{article}{named}|an? {style}{picture})(?:form |format )?",
        f"as {picture}",
        f"(?<=series ){picture}",
        f"{named}{of}?",
        f"(?:(?<=^a )|(?<= a )){picture}{of}",
        f"{_OPENS}{_any('draw')}(?:out |me |of )?(?=.)",
        r"(?<=, )stacked (?=$|[.,])",
    )
    return re.compile(rf"(?<![^ ])(?:{'|'.join(ways)})")


def chart_words(words: Sequence[str], is_ours: Callable[[str], bool]) -> ChartWords | None:
    """`is_ours` tells the data's own words: a film's "plot" asks for no chart."""
    text, kinds = "".join(f"{word or '_'} " for word in words), _phrases("kind", "whole")
    places: set[int] = set()
    kind = None
    for found in _pattern().finditer(text):
        said = found[0].split()
        nouns = [word for word in said if word in _phrases("picture", "whole", "draw", "kind")]
        # "Bars" alone may be pubs, whatever the data calls them.
        bare = nouns == ["bars"] and (found.start() > 0 or said[-1] != "of")
        if bare or all(map(is_ours, nouns)):
            continue
        first = text.count(" ", 0, found.start())
        places.update(range(first, first + len(said)))
        kind = kind or next((kinds[x] for x in kinds if f" {x} " in f" {found[0]}"), None)
    if kind in (None, "bar") and places and "stacked" in words:
        kind = "stacked_bar"
    return ChartWords(frozenset(places), kind) if places else None
