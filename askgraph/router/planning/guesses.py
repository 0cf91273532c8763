"""Checks for a reading that rests on a guess, where its words or the data speak against that."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import is_participle
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Get,
    Group,
    Members,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.scopes import conjuncts
from askgraph.retrieval.schema_words.terms import Fit
from askgraph.router.composing.conditions import attribute_of, equality
from askgraph.router.meaning.marks import Named
from askgraph.router.planning import misdating
from askgraph.router.planning.finished import Finished

_FAR = 100  # times the highest value


def half_a_noun(f: Finished) -> Iterator[str]:
    """Bird strikes are not "birds"."""
    for start, end in f.taken_for("TYPE"):
        word = f.mentions.tokens[start].word
        if end > start + 1 or singular(word) == word:
            continue
        senses = [x for _, each in f.world.lexicon.find([word]) for x in each]
        types = [x for x in senses if x.sense.kind in ("type", "role")]
        if types and all(x.fit == Fit.PIECE and f.world.stands_alone(x.sense.type) for x in types):
            rows = f.world.schema.by_name[types[0].sense.type].plural
            if word != rows.split()[-1]:
                yield f"{f.quote(start, end)} is only a part of {rows!r}"


def against_a_code(f: Finished) -> Iterator[str]:
    """ "Sales over the years" are not those that exceed their year."""
    for element, tests in f.filters:
        for test in tests if element.sort == "entity" and element.type else ():
            match test:
                case Apply("<" | ">", (Get(of, one), Get(same, other))) if of == same == THIS:
                    figures = {
                        f.world.schema.attribute(element.type or "", x).figure for x in (one, other)
                    }
                    if "code" in figures and figures & {"flow", "level", "rate", "reading"}:
                        yield "an amount is compared with a code"


def out_of_range(f: Finished) -> Iterator[str]:
    """A column that no word names is not tested against a number far beyond all that it holds."""
    named = {
        attribute_of(x.value.value)
        for start, end in f.taken_for("ATTRIBUTE")
        for x in f.mentions.found["ATTRIBUTE", start, end]
    }
    for element, tests in f.filters if not f.edits else ():
        for test in tests if element.sort == "entity" and element.type else ():
            match test:
                case Apply(_, (Get(of, name), Const((Decimal() as number,)), *_)) if of == THIS:
                    _, high = f.world.lookup.extent(element.type or "", name) or (None, None)
                    code = f.world.schema.attribute(element.type or "", name).figure == "code"
                    far = isinstance(high, Decimal) and 0 < high * (2 if code else _FAR) < number
                    if far and (code or name not in named):
                        yield f"no {name} is anywhere near {number}"


def against_itself(f: Finished) -> Iterator[str]:
    for node in walk(f.query):
        match node:
            case Apply("/" | "-" | "growth" | "percent", (one, other)) if one == other:
                yield "it sets a figure against itself"


def side_of_either(f: Finished) -> Iterator[str]:
    """A team's "home games" are not those that it played at either ground."""
    sides = listed("structure", "home", "away")
    for element, tests in f.filters:
        owner = element.type or ""
        either = [
            x
            for x in tests
            if isinstance(x, Apply) and x.operator == "or" and owner
            if all(f.world.words(owner, attribute_of(y) or "") & sides for y in x.operands)
        ]
        rest = list(walk(f.query)) if either else []
        labels = {x.label for x in rest if isinstance(x, Defined)}
        values = {str(y).lower() for x in rest if isinstance(x, Const) for y in x.values}
        if sides & values.union(label.split()[0] for label in labels):
            yield "it takes one side's games for a team on either side"


def rows_as_size(f: Finished) -> Iterator[str]:
    """Each thing of a series has a row for each date, so their number makes none the largest."""
    for site in f.sites:
        match site.plan:
            case Rank(_, Aggregate("count", Members(), None)) if not f.edits:
                groups = shape(site.plan.of, f.world.schema, site.this)
                series = f.world.schema.by_name[groups.type or ""].series
                keys = groups.grouping.keys if groups.grouping else ()
                whole = len(keys) == 1 and attribute_of(keys[0]) in series
                counts = {"most", "often", "common", "count", "number_of", "more", "TYPE"}
                if whole and counts.isdisjoint(symbol for symbol, _, _ in f.mentions.found):
                    yield "nothing asks for the rows of a series"


def rows_of_things(f: Finished) -> Iterator[str]:
    """ "How many members" are not the rows that they have, one for each year."""
    for site in f.sites if not (f.edits or any(f.taken_for("TYPE")) or f.says("times")) else ():
        match site.plan:
            case Aggregate("count", Filter(All(owner), test), None) if site.parent == f.query:
                *things, when = f.world.schema.by_name[owner].series or ("",)
                read = {x.attribute for x in (test, *walk(test)) if isinstance(x, Get)}
                if things and read.isdisjoint((*things, when)) and not f.says("rows"):
                    yield "each thing would be counted again for each date"


def average_of_one(f: Finished) -> Iterator[str]:
    """ "The average per country in 2019" is one figure, where each has one row a year."""
    groups = getattr(f.query, "of", None)
    if not (
        isinstance(groups, Group)
        and f.says("per:per")
        and f.says("average")
        and isinstance(f.query, Project)
    ):
        return
    series = f.world.schema.by_name[shape(groups, f.world.schema).type or ""].series
    tests = conjuncts(groups.of.where) if isinstance(groups.of, Filter) else []
    pinned = [x for x, values in filter(None, map(equality, tests)) if len(values.values) == 1]
    averaged = any(getattr(x, "function", "") == "average" for x in f.query.columns)
    fixed = {x.attribute for x in (*pinned, *groups.keys) if isinstance(x, Get)}
    if series[1:] and averaged and fixed.issuperset(series):
        yield "each average would be of one row"


def values_of_a_flag(f: Finished) -> Iterator[str]:
    """ "Attrition for those under 30" is no list of yes and no, nor "the biggest win" a 1."""
    for site in f.sites:
        match site.plan:
            case Aggregate("maximum", _, Get(of, name)) if of == THIS and site.parent == f.query:
                owner = shape(site.plan.of, f.world.schema, site.this).type or ""
                if {*f.world.lookup.few_values(owner, name)} == {0, 1}:
                    yield f"the {name} is only ever 0 or 1"
    match f.query:
        case Project(Filter() as rows, (Get(of, name),), (), True) if of == THIS:
            owner = shape(rows, f.world.schema).type or ""
            named = any(isinstance(mark, Named) for mark in f.marks)
            terse = not f.says("what", "ask", "distinct") and f.world.stands_alone(owner)
            if terse and not named and f.world.yes(owner, name):
                yield f"the {name} is only ever yes or no"


def money_as_count(f: Finished) -> Iterator[str]:
    """ "How many sales" adds up no `sales` that has pence."""
    summed = {
        attribute_of(x.value)
        for x in walk(f.query)
        if isinstance(x, Aggregate) and x.function == "sum"
    }
    for start, end in f.taken_for("ATTRIBUTE"):
        if f.mentions.ends(start, "number_of"):
            for column in (x.value for x in f.mentions.found["ATTRIBUTE", start, end]):
                owner, name = column.thing.type, attribute_of(column.value) or ""
                money = name in summed and f.world.words(owner, name) & nouns("takings")
                ends = f.world.lookup.extent(owner, name) if money else None
                if any(isinstance(x, Decimal) and x % 1 for x in ends or ()):
                    yield f"{f.quote(start, end)} is money, and no count"


def most_as_highest(f: Finished) -> Iterator[str]:
    """ "The most medals" are how many there are, and not the best of them."""
    for start, end in f.taken_for("ATTRIBUTE"):
        columns = [x.value for x in f.mentions.found["ATTRIBUTE", start, end]]
        most = start and f.mentions.tokens[start - 1].word in listed("grammar", "most:+")
        kinds = (f.world.shape(x.value or THIS, x.thing.type).kind for x in columns)
        labels = most and all(x.thing.plural for x in columns) and set(kinds) == {"text"}
        if labels and not any(getattr(x, "function", "") == "count" for x in walk(f.query)):
            yield f"nothing counts the {f.quote(start, end)}"


def idle_verb(f: Finished) -> Iterator[str]:
    """A verb is no mere link where the data defines it, or has it as a value: "are open"."""
    links = {mark.span for mark in f.taken if mark.meaning.endswith("as a link")}
    for start, end in f.taken_for("VERB"):
        defined = ("CONDITION", start, end) in f.mentions.found
        stated = ("NAME", start, end) in f.mentions.found and f.mentions.ends(start, "be")
        word = f.mentions.tokens[start].word  # "how many orders", "which places scored"
        heads = f.mentions.ends(start, "how_many") or (
            f.mentions.ends(start, "what")
            and f.mentions.span(start, end) in links
            and f.mentions.starts(end, "VERB")
        )
        if (
            heads
            and word.endswith("s")
            and singular(word) != word
            and word not in nouns("function word")
        ):
            yield f"{f.quote(start, end)} is a noun here"
        if (defined and f.mentions.span(start, end) in links) or (
            stated and not (f.filters and is_participle(word))
        ):
            yield f"it has no use for {f.quote(start, end)}"


GUESSES: dict[str, Callable[[Finished], Iterator[str]]] = {
    "against a code": against_a_code,
    "against itself": against_itself,
    "amount as year": misdating.amount_as_year,
    "average of one": average_of_one,
    "by then": misdating.by_then,
    "finer than its dates": misdating.finer_than_its_dates,
    "half a noun": half_a_noun,
    "idle verb": idle_verb,
    "money as count": money_as_count,
    "most as highest": most_as_highest,
    "out of range": out_of_range,
    "rows as size": rows_as_size,
    "rows of things": rows_of_things,
    "side of either": side_of_either,
    "values of a flag": values_of_a_flag,
    "year as amount": misdating.year_as_amount,
}
