"""The words that rules never see: fillers, and those that bear on the whole question."""

from datetime import date
from itertools import pairwise

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns, table
from askgraph.english.morphology import is_participle
from askgraph.retrieval.schema_words.lexicon import Fit
from askgraph.router.meaning.world import World
from askgraph.router.mentions.names import Name
from askgraph.router.parser.word_classes import grammar_phrases
from askgraph.router.text.charts import ChartWords, chart_words
from askgraph.router.text.numerals import small
from askgraph.router.text.periods import is_year, periods
from askgraph.router.text.tokens import Span, Token


def fillers(
    world: World, typed: list[Token], names: list[Name]
) -> tuple[set[int], dict[str, Span]]:
    """The positions that the grammar does not see, and the floating words among them."""
    words = [token.word for token in typed]
    spelt = {at for name in names if name.exact for at in range(name.start, name.end)}
    alone = {name.start for name in names if name.exact and name.end == name.start + 1}
    dropped: set[int] = set()
    floats: dict[str, Span] = {}
    excepts = any(x[1] == "except" for at in range(len(words)) for x in grammar_phrases(words, at))
    start = 0
    while start < len(words):
        end, name, value = next(grammar_phrases(words, start), (start + 1, "", ""))
        senses = (x for _, found in world.lexicon.find(words[start:]) for x in found)
        ours = bool(name) and bool(
            any(x.fit < Fit.PIECE and not (x.synonym or x.derived) for x in senses)
            or world.verbs.taught(words[start])
        )
        quoted = start and words[start - 1] in table("grammar")["letter"] and len(words[start]) == 1
        ends = words[start + 1 : start + 2] in ([], ["."], [","], ["or"], ["and"])
        quoted = quoted or (start and typed[start].text == "A" and ends)
        dated = words[start : start + 3] == ["so", "far", "this"]
        if words[start : start + 2] == ["together", "with"]:  # may be no more than "and"
            value = "also"
        # "Still" adds nothing to a state, but "still buy" asks about the present.
        if words[start] == "still" and not {*table("grammar")["aux"], "'s"}.intersection(
            words[max(start - 1, 0) : start + 2]
        ):
            name = ""
        # "At all" closes a phrase. In "at all branches", it opens one.
        if words[start:end] == ["at", "all"] and words[end : end + 1] not in ([], ["."], [","]):
            name = name if words[end] in nouns("function word") - {"the", "our", "of"} else ""
        following = singular(words[end]) if end < len(words) else ""
        if (
            name == "float"
            and words[end - 1] in ("total", "average")
            and following in world.lexicon.vocabulary
            and not world.verbs.is_listed(following)
        ):
            name = ""  # "growth in total sales"
        if words[start:end] == ["in", "all"] and following not in (
            "",
            ",",
            ".",
            *table("grammar")["after_in_all"],
        ):
            name = ""  # "in all the shops"
        if name == "filler" and end > start + 1 and world.names_a_type(words[end - 1]):
            name = ""  # "in the system", where the data has systems
        if name == "filler" and not _is_idle_here(words, start, following):
            name = ""
        if words[start] == "before" and following in ("", ".") and "never" in words[:start]:
            name = "filler"
        opens = any(x.start == start and x.end > end and not x.short for x in names)
        if opens and name == "filler" and words[start] not in nouns("function word"):
            name = ""  # "direct debit"
        if value == "other" and end == start + 1 and words[start] != "co" and excepts:
            name = "filler"  # "besides Ann, which other..."
        if _is_in_total(world, words, start):
            end, name, value, ours = start + 1, "float", "total", False
        if _is_put_early(words, start):
            end, name = start + 1, "filler"
        if name == "filler" or (name == "float" and start not in spelt):
            if not (start in alone or quoted or dated or (ours and end == start + 1)):
                dropped.update(range(start, end))
                if name == "float":
                    floats[value] = typed[start].start, typed[end - 1].end
            start = end
        else:
            start += 1
    if (chart := chart_aside(world, typed)) and chart.places.isdisjoint(spelt - alone):
        dropped |= chart.places
        span = typed[min(chart.places)].start, typed[min(chart.places)].end
        floats |= dict.fromkeys(
            ("chart", "scatter") if chart.kind == "scatter" else ("chart",), span
        )
    previous = "."
    for at in reversed(range(len(words))):  # stops that end nothing
        if at not in dropped:
            if words[at] in (",", ".") and previous in (",", "."):
                dropped.add(at)
            else:
                previous = words[at]
    first = next((at for at in range(len(words)) if at not in dropped), 0)
    return dropped | ({first} if words and words[first] in (",", ".") else set()), floats


def _is_in_total(world: World, words: list[str], at: int) -> bool:
    """Whether this is the "total" of "how many total games" or "how many games total"."""
    asked = [
        x for x in range(1, at) if " ".join(words[x - 1 : x + 1]) in table("grammar")["how_many"]
    ]
    if words[at] not in nouns("total") or not asked:
        return False
    spans = ((x, x + size) for x in (at - 1, at) for size, _ in world.lexicon.find(words[x:]))
    if any(start <= at < end and end - start > 1 for start, end in spans):
        return False  # `total_points`, `order_total`
    following = "".join(words[at + 1 : at + 2])
    closes = following in ("", ",", ".", *table("grammar")["aux"], *table("grammar")["prep:in"])
    if asked[-1] == at - 1:
        return not closes and not any(map(world.names_an_attribute, nouns("total")))
    return closes and words[at - 1] not in nouns("function word")


def _is_put_early(words: list[str], at: int) -> bool:
    """Whether this is the "only" of "only has two", which says nothing that "two" does not."""
    verb, count = [*words[at + 1 : at + 3], "", ""][:2]
    if words[at] not in table("grammar")["only"] or words[at - 1 : at] == ["the"]:
        return False
    counts = (small(count) is not None or count in table("grammar")["so_often:2"]) and not is_year(
        count
    )
    return counts and (verb in table("grammar")["have"] or is_participle(verb))


def _is_idle_here(words: list[str], at: int, following: str) -> bool:
    """ "Too late", "even years" and "direct sales" each say something."""
    classes, word = table("grammar"), words[at]
    if word in classes["filler_at:start"]:
        return at == 0
    if word in classes["filler_at:end"]:
        return following in ("", ",", ".")
    return following in classes.get(f"filler_before:{word}", (following,))


def chart_aside(world: World, typed: list[Token]) -> ChartWords | None:
    """The words that say to draw the answer, and how."""
    words = [token.word for token in typed]
    return chart_words(words, lambda word: singular(word) in world.lexicon.vocabulary)


def dating_aside(
    world: World, typed: list[Token], today: date
) -> tuple[int, int, tuple[str, str]] | None:
    """An aside that says which date is meant: "in May, by due date"."""
    words = [token.word for token in typed]
    for start in range(1, len(words)):
        for after, name, _ in grammar_phrases(words, start):
            aside = (
                words[start - 1] == ","
                or words[start] != "by"
                or any(
                    a in table("grammar")["splitting"] and b in table("grammar")["by_period"]
                    for a, b in pairwise(words[:start])
                )
            )
            after += words[after : after + 1] == ["the"]
            if name != "going_by" or not aside or words[start - 1] in table("grammar")["sorted"]:
                continue
            for length, senses in world.lexicon.find(words[after:]):
                dated = [
                    x.sense
                    for x in senses
                    if x.sense.kind == "attribute"
                    and x.fit < Fit.PIECE
                    and world.is_dated(x.sense.type, x.sense.name)
                ]
                ends = words[after + length : after + length + 1] in ([], [","], ["."])
                timed = any(
                    periods(typed, at, today) or words[at] in table("grammar")["by_period"]
                    for at in range(start)
                )
                if len(dated) == 1 and ends and timed and length > 1:
                    return (
                        start - (words[start - 1] == ","),
                        after + length,
                        (dated[0].type, dated[0].name),
                    )
    return None
