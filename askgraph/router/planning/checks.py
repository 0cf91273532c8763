"""Checks on a finished plan, for what no rule foresaw. A reading that fails one is dropped."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import combinations, pairwise, permutations

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import scales
from askgraph.graph.schema import EntityType
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Members,
    Plan,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.scopes import Site, conjuncts, sites
from askgraph.router.composing.conditions import attribute_of, equality, negation, spared
from askgraph.router.meaning.marks import Fault, Reading, Remark, Taken
from askgraph.router.meaning.values import Measure, Value
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions
from askgraph.router.text.tokens import tokenize


class Finished:
    """A reading of a whole question, with the words that it was made from."""

    def __init__(self, world: World, question: str, mentions: Mentions, reading: Reading) -> None:
        self.world, self.question, self.mentions = world, question, mentions
        self.query = reading.value
        self.edits = any(isinstance(x, Remark) and x.code == "follow_up" for x in reading.marks)
        self.marks = reading.marks
        self.taken = {mark for mark in reading.marks if isinstance(mark, Taken)}

    @cached_property
    def sites(self) -> list[Site]:
        return sites(self.query, self.world.schema)

    @cached_property
    def filters(self) -> list[tuple[Shape, list[Plan]]]:
        """Each filter's element, and the tests that must all hold of it."""
        return [
            (shape(x.plan.of, self.world.schema, x.this).one(), conjuncts(x.plan.where))
            for x in self.sites
            if isinstance(x.plan, Filter)
        ]

    def says(self, *classes: str) -> bool:
        return not listed("grammar", *classes).isdisjoint(x.word for x in self.mentions.tokens)

    def quote(self, start: int, end: int) -> str:
        return repr(self.question[slice(*self.mentions.span(start, end))])


Check = Callable[[Finished], Iterator[str]]


def _contradiction(f: Finished) -> Iterator[str]:
    for element, tests in f.filters:
        plain = [x.body if isinstance(x, Defined) and x.of == THIS else x for x in tests]
        for one, other in combinations(plain, 2):
            if (
                one == negation(other)
                or _rules_out(f, element, one, other)
                or _no_room(f, element, one, other)
            ):
                yield "no row can meet all of its conditions"


def _no_room(f: Finished, element: Shape, one: Plan, other: Plan) -> bool:
    if not (isinstance(one, Apply) and leave_no_room(one, other)):
        return False
    return shape(one.operands[0], f.world.schema, element).single


def leave_no_room(one: Plan | None, other: Plan | None) -> bool:
    """Whether no value is both above the one bound and below the other."""
    for low, high in ((one, other), (other, one)):
        match low, high:
            case (
                Apply(">" | ">=" as above, (left, Const((Decimal() as floor,)))),
                Apply("<" | "<=" as below, (right, Const((Decimal() as ceiling,)))),
            ) if left == right:
                return floor > ceiling or (floor == ceiling and (above, below) != (">=", "<="))
    return False


def _rules_out(f: Finished, element: Shape, one: Plan, other: Plan) -> bool:
    """Whether one value is asked to be two things, or both to be and not to be one."""
    wanted = [pair for test in (one, other) if (pair := equality(test))]
    barred = [pair for test in (one, other) if (pair := equality(negation(test)))]
    if not wanted or len(wanted + barred) < 2 or len({x for x, _ in wanted + barred}) > 1:
        return False
    found = shape(wanted[0][0], f.world.schema, element)
    first, second = (set(values.values) for _, values in wanted + barred)
    if barred:
        return first <= second
    return found.single and not found.dated and first.isdisjoint(second)


def _idle_condition(f: Finished) -> Iterator[str]:
    for element, tests in f.filters if not f.says("blank") else ():
        entity = f.world.schema.by_name[element.type or ""] if element.sort == "entity" else None
        if entity and len(entity.key) == 1 and not entity.sources:
            (name,) = entity.key
            if tests == [Apply("exists", (Get(THIS, name),))]:
                yield f"every {entity.label} has a {entity.by_name[name].label}"


def _lost_column(f: Finished) -> Iterator[str]:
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


def _other_measure(f: Finished) -> Iterator[str]:
    """In "points conceded", the verb says which of the columns of points is meant."""
    read = {x.attribute for x in walk(f.query) if isinstance(x, Get)}
    taken = [
        (symbol, start, end, [x.value for x in senses])
        for (symbol, start, end), senses in f.mentions.found.items()
        if symbol in ("VERB", "ATTRIBUTE") and any(f.taken.intersection(x.marks) for x in senses)
    ]
    verbs = (x for symbol, _, _, senses in taken if symbol == "VERB" for x in senses)
    unread = {x.frame.measure for x in verbs if x.frame.measure} - read
    for symbol, start, end, senses in taken if unread else ():
        if symbol == "ATTRIBUTE" and unread & {attribute_of(x.value) for x in senses}:
            yield f"the verb measures other {f.quote(start, end)}"


def _lost_split(f: Finished) -> Iterator[str]:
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


def _split_name(f: Finished) -> Iterator[str]:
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


def _whole_groups(f: Finished) -> Iterator[str]:
    """ "Orders by currency in Germany" keeps German orders, not currencies that have one."""
    query = f.query
    if not isinstance(query, Project) or f.says("describing", "have"):
        return
    chosen = query.of.of if isinstance(query.of, Rank) else query.of
    totalled = {
        x.of for each in query.columns for x in (each, *walk(each)) if isinstance(x, Aggregate)
    }
    for test in conjuncts(chosen.where) if isinstance(chosen, Filter) else ():
        match test:
            case Apply("exists", (Filter(Members() | Follow() as rows, _),)) if rows in totalled:
                yield "a condition picks whole groups, and leaves their other rows in"


def _half_a_flag(f: Finished) -> Iterator[str]:
    """ "With income" does not test `has_second_income`, where other columns are of income too."""
    typed = {singular(token.word) for token in f.mentions.tokens}
    tested = {
        x.attribute for _, tests in f.filters for y in tests for x in walk(y) if isinstance(x, Get)
    }
    for (symbol, start, end), senses in f.mentions.found.items():
        for sense in (x for x in senses if symbol == "ATTRIBUTE" and f.taken.intersection(x.marks)):
            entity, name = (
                f.world.schema.by_name[sense.value.thing.type],
                attribute_of(sense.value.value),
            )
            own = entity.by_name[name] if name in tested and name in entity.by_name else None
            if own is None or not (own.kind == "boolean" or own.flag):
                continue
            said = {singular(token.word) for token in f.mentions.tokens[start:end]}
            words = (
                f.world.words(entity.name, own.name)
                - nouns("generic")
                - f.world.type_words(entity.name)
            )
            others = (x for x in entity.attributes if x != own)
            shared = any(said <= f.world.words(entity.name, x.name) for x in others)
            if shared and said < words and not words <= typed:
                yield f"{f.quote(start, end)} is only a part of {own.label!r}"


def _one_side(f: Finished) -> Iterator[str]:
    """A team's "home goals" are not those of every game that it played, at home or away."""
    types, nodes = f.world.schema.by_name, list(walk(f.query))
    hops = (x.hop for x in nodes if isinstance(x, Follow))
    joined = {
        a for x in hops for a, b in permutations((x.start, x.end)) if types[b].drawn_from == a
    }
    either = {y for x in nodes if isinstance(x, Apply) and x.operator == "or" for y in walk(x)}
    read = {
        (x.plan, found.type, found.kind, side)
        for x in (f.sites if joined or either else ())
        if isinstance(x.plan, Get) and (found := shape(x.plan, f.world.schema, x.this)).type
        for side in ("home", "away")
        if f.world.words(found.type, x.plan.attribute) & listed("structure", side)
    }
    both = {side for plan, _, kind, side in read if kind == "text" and plan in either}
    scores = {(owner, side) for _, owner, kind, side in read if kind == "number"}
    if len(scores) == 1 and (len(both) == 2 or joined & {owner for owner, _ in scores}):
        yield "it takes one side's score for a team on either side"


def _lost_word(f: Finished) -> Iterator[str]:
    """ "Still" asks for some state to have lasted, and "longer" for some length."""
    nodes = list(walk(f.query))
    if "still" in (x.word for x in tokenize(f.question)) and Filter not in map(type, nodes):
        yield "it has no use for 'still'"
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


def _idle_count(f: Finished) -> Iterator[str]:
    """One row has one value of each column, and numbers written as text are no kinds of thing."""
    for site in f.sites if not f.says("distinct") else ():
        match site.plan:
            case Aggregate("count", Get(rows, name), None):
                owner = shape(rows, f.world.schema, site.this).type or ""
                entity = f.world.schema.by_name.get(owner)
                if entity is None or (column := entity.by_name.get(name)) is None:
                    continue
                if column.doubt or f"{name} figure" in entity.by_name:
                    yield f"the {column.label} holds numbers, and those are not counted"
                elif (key := _one_row_by(f, entity, rows)) and key != name:
                    yield f"one {entity.label} has just one {column.label}"


def _one_row_by(f: Finished, entity: EntityType, rows: Plan) -> str | None:
    """The column, with no value twice, by which just one row is picked."""
    if isinstance(rows, Members):
        keys = [x.keys for x in walk(f.query) if isinstance(x, Group)]
        names = [attribute_of(x[0]) for x in keys if len(x) == len(keys) == 1]
    else:
        tests = conjuncts(rows.where) if isinstance(rows, Filter) else []
        pairs = filter(None, map(equality, tests))
        names = [attribute_of(x) for x, values in pairs if len(values.values) == 1]
    own = (entity.by_name[x] for x in names if x in entity.by_name and entity.rows > 1)
    return next((x.name for x in own if x.unique and f.world.stands_alone(entity.name)), None)


CHECKS: dict[str, Check] = {
    "contradiction": _contradiction,
    "half a flag": _half_a_flag,
    "idle condition": _idle_condition,
    "idle count": _idle_count,
    "lost column": _lost_column,
    "lost split": _lost_split,
    "lost word": _lost_word,
    "one side": _one_side,
    "other measure": _other_measure,
    "split name": _split_name,
    "whole groups": _whole_groups,
}


def failed_check(world: World, question: str, mentions: Mentions, reading: Reading) -> str | None:
    """The first check that the reading fails, by name, with what is wrong."""
    if any(isinstance(mark, Fault) for mark in reading.marks):
        return None  # it is refused anyway, with a better reason
    finished = Finished(world, question, mentions, reading)
    for name, check in CHECKS.items():
        for reason in check(finished):
            return f"{reason} (the check {name!r})"
    return None
