"""The words, measures, conditions and verbs that a table's kinds give it.

Each is left out where the data has a word of its own that it could be taken for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from askgraph.english.folding import name_key, split_identifier
from askgraph.english.inflection import plural, singular
from askgraph.english.lists import header_words, listed, nouns
from askgraph.english.morphology import is_english, is_verb, roots, verb_bases
from askgraph.english.questions import is_question
from askgraph.english.spelling import nouns_within
from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.roles import type_words
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.vocabulary.catalogue import SLOT, Line
from askgraph.graph.inference.vocabulary.headers import Bag, Header, bag_of
from askgraph.graph.inference.vocabulary.rows import counts_its_name
from askgraph.graph.inference.vocabulary.tables import Known, known_tables
from askgraph.graph.model.inferred import InferredModel, quoted

_SERIES = 3  # columns, at most: a date, a figure and what it is of


class _Unfilled(Exception):
    """The table lacks a column or a value that the line needs."""


@step("columns")
def label_columns(draft: Draft, model: InferredModel) -> None:
    """A name from a standard, such as `concept:name`, gives way to what it stands for."""
    for known in known_tables(draft, model):
        for line, fit in known.lines("label"):
            header, label = known.columns.filling(line.of), line.phrases[0]
            if header and ":" in header.name and all(x.label != label for x in known.headers):
                model.state(known.table, header.column, "label", label, fit.why)


@step("definitions")
def find_synonyms(draft: Draft, model: InferredModel) -> None:
    tables = known_tables(draft, model)
    for known in tables:
        types = {bag_of(" ".join(type_words(x.name))) for x in draft.tables if x is not known.table}
        said: dict[Header, dict[str, str]] = defaultdict(dict)
        taken = types | known.values | {own for header in known.headers for own in header.bags}
        others = (x for x in tables if x is not known and not x.made)
        elsewhere = (
            {own for x in others for header in x.headers for own in header.bags}
            if known.fits
            else set()
        )
        for header, phrase, why in (
            *_catalogued(known),
            *_general(known, model),
            *_per_head(known),
        ):
            if bag_of(phrase) not in taken and not any(bag_of(phrase) <= own for own in elsewhere):
                said[header][phrase] = why
                taken.add(bag_of(phrase))
        for header, phrases in said.items():
            why = next(iter(phrases.values()))
            link = known.thing(header)
            owner, column = (link.target, None) if link else (known.table, header.column)
            model.state(owner, column, "synonyms", list(phrases), why)


def _catalogued(known: Known) -> Iterator[tuple[Header, str, str]]:
    for line, fit in known.lines("words"):
        header = known.columns.filling(line.of)
        if header and not known.made and (known.alone or known.nouns(fit)):
            yield from ((header, phrase, fit.why) for phrase in line.phrases)


def _general(known: Known, model: InferredModel) -> Iterator[tuple[Header, str, str]]:
    if not known.alone or known.made:
        return
    given = model.of(known.table.name)
    rows = [given.label or known.table.name, *given.synonyms]
    figures = [x for x in known.headers if x.is_quantity and known.settings(x).figure != "code"]
    bare = [x for x in figures if x.label in header_words("bare figure")]
    series = given.date and len(known.headers) <= _SERIES and len(figures) == 1
    figures = bare or figures
    if len(figures) == 1 and (series or (bare and counts_its_name(known))):
        named = [x for x in split_identifier(known.table.name) if x.isalpha() and len(x) > 2]
        named = [x for x in named if singular(x) not in header_words("file word") | nouns("glue")]
        why = "the table is named after its one figure"
        named = [x for x in named if all(singular(x) not in y.words for y in known.headers)]
        for phrase in {" ".join(named): None, **dict.fromkeys(named)} if named else ():
            priced = known.settings(figures[0]).figure == "reading" and singular(phrase) != phrase
            if not priced:  # "stocks" are not their price
                yield figures[0], phrase, why
            yield figures[0], f"{phrase} {figures[0].label}", why
    if len(figures) == 1 and known.settings(figures[0]).figure == "flow" and not known.is_series:
        yield figures[0], "size", "it is the one amount that a row has"
    for header in figures:
        if header.label in header_words("tally"):
            for fit in known.fits:
                yield from (
                    (header, each, f"it counts {fit.kind.name}") for each in known.nouns(fit)
                )
    sold = (known.columns.filling(x.of) for x, _ in known.lines("words") if x.of == "item sold")
    for item in filter(None, sold):  # each row is one of the goods, and the column says which
        *before, last = type_words(known.table.name) or ("",)
        goods = (
            before[-1:]
            if plural(last) in header_words("outlet") or last in header_words("outlet")
            else []
        )
        for each in (*nouns_within(known.table.name), *goods):
            if each not in header_words("file word") and is_english(plural(each)):
                yield item, each, "it names what was sold"
    people = [x for x in known.headers if x.column.kind == "text" and _is_a_person(x)]
    if len(people) == 1 and "person" not in rows:
        yield people[0], "person", "it is the one column of people"


def _per_head(known: Known) -> Iterator[tuple[Header, str, str]]:
    """ "Use per person" is `energy_per_capita`, where "use" is what the energy is called."""
    for header in known.headers if known.alone else ():
        base, per, _ = header.label.partition(" per cap")
        if per and header.is_quantity:
            wholes = (x for x in _catalogued(known) if bag_of(base) <= x[0].words)
            for name in dict.fromkeys((base, *(phrase for _, phrase, _ in wholes))):
                for each in sorted(header_words("per head")):
                    why = "it is an amount per head"
                    yield from ((header, x, why) for x in (f"{name} {each}", f"{each} {name}"))


def _is_a_person(header: Header) -> bool:
    words = header.label.removesuffix(" name").split()
    return bool(words) and words[-1] in header_words("human")


@step("definitions")
def find_definitions(draft: Draft, model: InferredModel) -> None:
    tables = known_tables(draft, model)
    names = [own for known in tables for header in known.headers for own in header.bags]
    things = {value for known in tables for value in known.values}
    things |= {bag_of(" ".join(type_words(table.name))) for table in draft.tables}

    def is_free(phrase: str) -> bool:
        words = bag_of(phrase)
        return words not in things and not any(words <= own for own in names)

    for known in (each for each in tables if not each.made):
        defined: set[Bag] = set()
        for line, fit in known.lines("measure", "condition"):
            phrases = line.of.split("/")
            free = [each for each in phrases if is_free(each) and bag_of(each) not in defined]
            # Where a column has the usual name, that column is the figure.
            stored = line.setting != "condition" and phrases[0] not in free
            if free and not stored and (expression := _expression(line, known)):
                section = "conditions" if line.setting == "condition" else "measures"
                value: dict[str, Any] = {"is": expression} | (
                    {"words": free[1:]} if free[1:] else {}
                )
                if model.define(known.table, section, free[0], value, fit.why):
                    defined.update(map(bag_of, free))


def _expression(line: Line, known: Known) -> str | None:
    def spelt(found: re.Match[str]) -> str:
        header = known.columns.filling(found[1])
        if header is None:
            raise _Unfilled
        return _test(header, found[2].strip(), known) if found[2] else quoted(header.column)

    try:
        return SLOT.sub(spelt, ", ".join(line.phrases))
    except _Unfilled:
        return None


def _test(header: Header, wanted: str, known: Known) -> str:
    """That a flag is "yes" or "no", or that text is one of the values between bars."""
    if flag := known.flag(header):
        values = flag[wanted == "no" :][:1] if wanted in ("yes", "no") else []
    else:
        keys = {each.strip() for each in wanted.split("|")}
        values = [value for value in header.values if name_key(value) in keys]
    if not values:
        raise _Unfilled
    if header.column.kind == "text":
        values = ["'" + value.replace("'", "''") + "'" for value in values]
    test = f"= {values[0]}" if len(values) == 1 else f"in ({', '.join(values)})"
    return f"{quoted(header.column)} {test}"


@step("definitions")
def find_adjectives(draft: Draft, model: InferredModel) -> None:
    for known in (each for each in known_tables(draft, model) if each.alone and not each.made):
        for line, fit in known.lines("adjective", "size"):
            header = known.filling(line.phrases[0])
            if header and header.is_quantity and "." not in header.name:
                path = (line.setting,) if line.setting == "size" else ("adjectives", line.of)
                sign = "-" if line.phrases[0].startswith("-") else ""
                model.state_at((known.table.name, *path), sign + header.name, fit.why)


@step("last")
def find_verbs(draft: Draft, model: InferredModel) -> None:
    for known in (each for each in known_tables(draft, model) if each.alone and not each.made):
        for line, fit in known.lines("verb", "verbs"):
            parts = _parts(line, known, model) if line.of else {}
            words = line.of.split("/") if line.of else list(line.phrases)
            if parts is not None:
                used = {each.removeprefix("not ") for each in parts.values()}
                words = [each for each in words if not _is_recorded(each, known, used)]
                verb = {"words": words, "event": known.table.name, "subject": "self"} | parts
                if words:
                    model.teach_verb(verb, fit.why)


@step("last")
def find_verbs_of_figures(draft: Draft, model: InferredModel) -> None:
    """The `value` of a series of exports is how much each exported."""
    for known in (each for each in known_tables(draft, model) if each.is_series):
        verb = singular(split_identifier(known.table.name)[-1]) if counts_its_name(known) else ""
        for header in known.headers if verb and is_verb(verb) else ():
            given = known.settings(header)
            if given.figure == "flow" and verb in map(singular, given.synonyms):
                roles = {"event": known.table.name, "subject": "self", "measure": header.name}
                model.teach_verb({"words": [verb], **roles}, "the table is named after it")


def _parts(line: Line, known: Known, model: InferredModel) -> dict[str, str] | None:
    """`measure {spend}, subject {customer}` as a verb's settings, unless a column is missing."""
    parts = {}
    for phrase in line.phrases:
        role, _, said = phrase.partition(" ")
        header = known.filling(said)
        if header and role == "subject" and (link := known.thing(header)):
            parts[role] = link.name
        elif header and (role != "date" or header.is_date):
            parts[role] = SLOT.sub(lambda _: header.name, said)  # noqa: B023
        elif model.of(known.table.name).measures.get(said):
            parts[role] = said
        else:
            return None
    return parts


def _is_recorded(verb: str, known: Known, used: set[str]) -> bool:
    """Whether a flag, a date or a status says that it happened, which then it may not have."""
    base = verb.split()[0]
    for header in known.headers:
        marks = (header.is_date or known.flag(header)) and not is_question(header.name)
        if marks and header.name not in used and any(base in roots(x) for x in header.words):
            return True
        states = (name_key(value) for value in header.values)
        if any(state != base and base in verb_bases(state) for state in states):
            return True
    return False


@step("columns")
def find_prices(draft: Draft, model: InferredModel) -> None:
    """In `metal_prices`, a column `gold` is the price of gold."""
    for known in (each for each in known_tables(draft, model) if each.is_series):
        figures = [x for x in known.headers if x.is_quantity and x.column.scale]
        said = frozenset[str]().union(*(x.words for x in known.headers))
        priced = known.called & header_words("priced") and said.isdisjoint(header_words("priced"))
        for header in figures if priced and len(figures) > 1 else ():
            if header.words.isdisjoint(listed("figures", "flow", "rate", "level")):
                why = "the table is named after prices, and has a column for each thing"
                model.state(known.table, header.column, "words", [f"{header.label} price"], why)
                model.state(known.table, header.column, "figure", "reading", why)
