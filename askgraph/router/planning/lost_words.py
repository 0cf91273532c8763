"""Checks for a plan that does not do what some word of its question says."""

from collections.abc import Iterator
from itertools import pairwise

from askgraph.english.inflection import singular
from askgraph.english.lists import cues, header_words, listed, nouns
from askgraph.english.morphology import is_participle, roots, scales, verb_bases
from askgraph.graph.schema import ADDED
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Plan,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.router.composing.conditions import attribute_of, counted_by, exists, spared
from askgraph.router.meaning.values import Measure, Value
from askgraph.router.planning.finished import Finished
from askgraph.router.text.tokens import tokenize


def other_date(f: Finished) -> Iterator[str]:
    """The period of "polls ending in May" is not about their start, where every poll has ended."""
    read = [x.attribute for x in walk(f.query) if isinstance(x, Get)]
    for element, tests in f.filters:
        owner, names = element.type or "", [attribute_of(x) or "" for x in tests]
        dates = [x for x in names if owner and f.world.is_dated(owner, x)]
        for name in dates if len(set(dates)) > 1 and not f.says("blank") else ():
            there = exists(Get(THIS, name))
            idle = there in tests and read.count(name) == list(walk(f.query)).count(there)
            if idle and f.world.lookup.is_filled(owner, name):
                yield f"the period may be that of the {f.world.schema.attribute(owner, name).label}"


def lost_column(f: Finished) -> Iterator[str]:
    nodes = list(walk(f.query))
    nodes += [y.weight for x in nodes if isinstance(x, Explore) for y in x.arcs if y.weight]
    read = {x.attribute for x in nodes if isinstance(x, Get)}
    labels = {x.label for x in nodes if isinstance(x, Defined)}
    read |= {x.name for t in f.world.schema.types for x in t.attributes if x.pooled in labels}
    for (symbol, start, end), senses in () if f.edits else f.mentions.found.items():
        meant = [x.value for x in senses if symbol == "ATTRIBUTE" and f.taken.intersection(x.marks)]
        if meant and all(_is_unread(f, each, read) for each in meant):
            yield f"it has no use for {f.quote(start, end)}"


def _is_unread(f: Finished, measure: Measure, read: set[str]) -> bool:
    """A key, a name or a reference may be shown as the entity that it stands for."""
    if not isinstance(measure.value, Get) or measure.value.of != THIS:
        return False
    entity, name = f.world.schema.by_name[measure.thing.type], measure.value.attribute
    stands_for = (*entity.key, entity.naming, *entity.name_parts)
    refers = (entity.name, name) in f.world.references
    return name not in (*read, *stands_for) and not refers and spared(name) not in f.marks


def other_measure(f: Finished) -> Iterator[str]:
    """In "points conceded", the verb says which of the columns of points is meant."""
    read = {x.attribute for x in walk(f.query) if isinstance(x, Get)}
    taken = [
        (symbol, start, end, [x.value for x in senses])
        for (symbol, start, end), senses in f.mentions.found.items()
        if symbol in ("VERB", "ATTRIBUTE") and any(f.taken.intersection(x.marks) for x in senses)
    ]
    verbs = [x for symbol, _, _, senses in taken if symbol == "VERB" for x in senses]
    numbers = {
        x.name
        for t in f.world.schema.types
        for x in t.attributes
        if x.kind == "number" and not x.identifier
    }
    figured = read & numbers or any(isinstance(x, Aggregate) for x in walk(f.query))
    counting = [x.frame for x in verbs if counted_by(x.frame) in f.marks]
    if figured and any(read.isdisjoint(frame.attributes) for frame in counting):
        yield "the verb is about another amount"
    unread = {x.frame.measure for x in verbs if x.frame.measure} - read
    for symbol, start, end, senses in taken if unread else ():
        if symbol == "ATTRIBUTE" and unread & {attribute_of(x.value) for x in senses}:
            yield f"the verb measures other {f.quote(start, end)}"


def rows_of_a_series(f: Finished) -> Iterator[str]:
    """ "Peru vs Chad" is about a series' figure. Its rows are counted or listed only by name."""
    types = {x.type for x in walk(f.query) if isinstance(x, All)}
    series = len(types) == 1 and f.world.schema.by_name[min(types)].series
    if not series or f.edits or not isinstance(f.query, Project):
        return
    found = f.mentions.found.items()
    said = {key[0] for key, senses in found if any(f.taken.intersection(x.marks) for x in senses)}
    classes = {symbol for symbol, _, _ in f.mentions.found}
    counted = any(isinstance(x, Aggregate) and x.function == "count" for x in f.query.columns)
    counts = classes & {"count", "number_of", "how_many", "often", "common", "mix", "majority"}
    if said <= {"NAME", "DATE"} and not counts and (counted or THIS in f.query.columns[1:]):
        yield "nothing asks for the rows of a series"


def lost_split(f: Finished) -> Iterator[str]:
    """ "Spend per campaign" is no bare list of amounts."""
    query = f.query
    if not isinstance(query, Project) or query.of is None or query.order or query.distinct:
        return
    element = shape(query.of, f.world.schema).one()
    bare = all(
        isinstance(x, Get | Defined) and shape(x, f.world.schema, element).kind == "number"
        for x in query.columns
    )
    if bare and not any(isinstance(x, Group | Rank) for x in walk(query)):
        for (symbol, start, end), senses in f.mentions.found.items():
            inside = any(a <= f.mentions.tokens[start].start < b for (a, b), _ in f.taken)
            splits = any(mark.span[0] > f.mentions.tokens[start].start for mark in f.taken)
            if symbol == "per" and senses[0].value == "per" and splits and not inside:
                yield f"nothing is split as {f.quote(start, end)} says"


def split_name(f: Finished) -> Iterator[str]:
    """Two parts of names side by side are one name, so they must be one entity's."""
    spans = {mark.span for mark in f.taken}
    names = {
        value.span: value
        for (symbol, _, _), senses in f.mentions.found.items()
        for value in (each.value for each in senses)
        if symbol == "NAME" and value.span in spans and _is_part_of_name(f, value)
    }
    for first, last in pairwise(names[span] for span in sorted(names)):
        if f.question[first.span[1] : last.span[0]] == " " and not any(
            _tested(tests, first) & _tested(tests, last) for _, tests in f.filters
        ):
            yield f"{f.question[first.span[0] : last.span[1]]!r} would name two things"


def _is_part_of_name(f: Finished, value: Value) -> bool:
    entities = f.world.schema.by_name
    return value.short or all(x.attribute in entities[x.type].name_parts for x, _ in value.matches)


def _tested(tests: list[Plan], name: Value) -> set[tuple[Plan, str | None]]:
    """What the tests say has that name: an entity and, for a whole name, which column."""
    found: set[tuple[Plan, str | None]] = set()
    spellings = {match.value for match, _ in name.matches}
    for test in tests:
        match test:
            case Apply("=", (Get(of, attribute), Const(values))) if spellings.intersection(values):
                found.add((of, attribute if name.short else None))
            case Apply("or" | "not", parts):
                found |= _tested(list(parts), name)
    return found


def half_a_flag(f: Finished) -> Iterator[str]:
    """ "With income" does not test `has_second_income`, where other columns are of income too.

    Nor are "drivers" those with a `driver_injury`, though "seniors" are each a `senior_citizen`.
    """
    typed = {singular(token.word) for token in f.mentions.tokens}
    tested = {
        x.attribute for _, tests in f.filters for y in tests for x in walk(y) if isinstance(x, Get)
    }
    verbs = {base for word in typed if is_participle(word) for base in verb_bases(word)}
    tested |= {attribute_of(x.value) or "" for x in walk(f.query) if isinstance(x, Aggregate)}
    for start, end, owner, name in _columns_named(f):
        entity = f.world.schema.by_name[owner]
        own = entity.by_name.get(name) if name in tested else None
        if own is None or not (own.kind == "boolean" or own.flag):
            continue
        spelt = {token.word for token in f.mentions.tokens[start:end]}
        said, people = set(map(singular, spelt)), header_words("human")
        words = f.world.words(owner, name) - nouns("generic") - f.world.type_words(owner)
        words -= cues("made")  # a "fine" is a `fine_issued`
        shared = any(said <= f.world.words(owner, x.name) for x in entity.attributes if x != own)
        noun = spelt.isdisjoint(own.label.split()) and not words - said <= people
        whole = all(x in typed or not roots(x).isdisjoint(verbs) for x in words)  # "were injured"
        if (shared or noun or said <= people) and said < words and not whole:
            yield f"{f.quote(start, end)} is only a part of {own.label!r}"


def half_a_name(f: Finished) -> Iterator[str]:
    """ "How many guests" counts or adds no `guest_rating`, nor any `guest_type`."""
    words = [token.word for token in f.mentions.tokens]
    spare = {*map(singular, words), *nouns("generic"), *nouns("unit")}
    totals = (x for x in walk(f.query) if getattr(x, "function", "") in ("sum", "count"))
    parts = (x for y in totals if isinstance(y, Aggregate) for x in (y.of, y.value))
    totalled = {x.attribute for x in parts if isinstance(x, Get)}
    for start, end, owner, name in _columns_named(f):
        column, noun = f.world.schema.by_name[owner].by_name.get(name), singular(words[start])
        if column is None or name not in totalled or end > start + 1 or noun == words[start]:
            continue
        *before, head = column.label.split()
        counts = column.identifier or column.figure in ADDED
        if noun in before and singular(head) not in spare and not counts:
            yield f"{f.quote(start, end)} is only a part of {column.label!r}"


def _columns_named(f: Finished) -> Iterator[tuple[int, int, str, str]]:
    """Each run of words that was taken for a column, or is a plural taken for a verb of one."""
    for (symbol, start, end), senses in f.mentions.found.items():
        word = f.mentions.tokens[start].word
        for meant in (x.value for x in senses if f.taken.intersection(x.marks)):
            if symbol == "ATTRIBUTE":
                yield start, end, meant.thing.type, attribute_of(meant.value) or ""
            elif symbol == "VERB" and singular(word) != word and not meant.frame.taught:
                yield from ((start, end, meant.frame.event, x) for x in meant.frame.attributes)


def lost_word(f: Finished) -> Iterator[str]:
    """ "Still" asks for some state to have lasted, and "longer" for some length."""
    nodes = list(walk(f.query))
    if "still" in (x.word for x in tokenize(f.question)) and Filter not in map(type, nodes):
        yield "it has no use for 'still'"
    names = isinstance(f.query, Project) and f.query.columns == (THIS,)
    opposed = (
        any(x.word in listed("grammar", "opposing") for x in f.mentions.tokens) and not f.edits
    )
    if names and opposed and Follow not in map(type, nodes) and Rank not in map(type, nodes):
        yield "nothing is set against anything"
    senses = [(key, x) for key, each in f.mentions.found.items() for x in each]
    for (symbol, start, _), sense in senses:
        if symbol == "ATTRIBUTE" and f.taken.intersection(sense.marks) and _is_direct(f, start):
            value, owner = sense.value.value or THIS, sense.value.thing.type
            if f.world.shape(value, owner).kind == "number":
                yield "it has no use for 'direct'"
    named = (x for (symbol, _, _), x in senses if symbol in ("ATTRIBUTE", "VERB", "MORE", "MOST"))
    if any(f.taken.intersection(x.marks) for x in named):
        return
    for (symbol, start, end), sense in senses:
        if symbol == "MORE" and sense.value.adjective == "long" and not _reads_a_length(f):
            yield f"nothing that it compares can be {f.quote(start, end)}"


def _is_direct(f: Finished, at: int) -> bool:
    """Whether "direct" was passed over before a word that is no link: "direct sales"."""
    token = f.mentions.tokens[at]
    link = singular(token.word) in listed("grammar", "filler_before:direct")
    passed = not at or f.mentions.tokens[at - 1].word != "direct"
    return passed and not link and f.question[: token.start].lower().split()[-1:] == ["direct"]


def _reads_a_length(f: Finished) -> bool:
    lengths = {*scales()["long"], *nouns("unit")} - nouns("currency")
    shapes = (shape(x.plan, f.world.schema, x.this) for x in f.sites if isinstance(x.plan, Get))
    return any(
        x.dated
        or lengths & {*f.world.words(x.type, x.attribute.name), singular(x.attribute.unit or "")}
        for x in shapes
        if x.type and x.attribute
    )
