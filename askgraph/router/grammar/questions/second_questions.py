"""Two questions in one, where the second leans on the first."""

from askgraph.english.morphology import verb_bases
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import attribute, counted, is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import applied, row_count, so_many, summed
from askgraph.router.composing.limits import alone, itself, limited, narrowed
from askgraph.router.composing.linking import bound, date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.things import anyone
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.which import said_of
from askgraph.router.grammar.requests.requests import with_columns
from askgraph.router.grammar.requests.tables import about, is_figures
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, end_of
from askgraph.router.meaning.values import (
    Columns,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    Verb,
    head_of,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit
from askgraph.router.planning.totals import of_subject


@ASKED.rule(
    "ASKED and|.|, and? ASKED",
    "How many customers are there, and how many suppliers?",
    cost=costs.UNUSUAL,
)
def two_figures(c: Context, first: Phrase[Request], second: Phrase[Request]) -> Request:
    words = typed(c, second)
    require(
        words.opens("how|'what") and not words.has("pronoun|its|those"),
        "the second part is no question of its own",
    )
    one = first()
    require(is_figures(one), "the first question asks for no figure")
    other = second()
    require(is_figures(other), "the second question asks for no figure")
    # In "how many cats and how many dogs came in May", the end is said of both.
    require(
        typed(c, first).has("aux") or not words.has("aux") or words.ends("be there"),
        "the ending may be said of both questions",
    )
    return Request(
        Thing(one.subject.type, spoken=False), _standing_alone(c, one) + _standing_alone(c, other)
    )


@ASKED.rule(
    "'how many NOUN 'and 'how many NOUN PREDICATE",
    "How many French customers and how many German customers have a phone?",
)
@ASKED.rule(
    "'how many kind=PREFIX 'and 'how many other=PREFIX second=NOUN predicate=PREDICATE?",
    "How many late and how many unshipped orders are there?",
)
def both_counted(
    c: Context, first: Phrase[Thing] | None, second: Phrase[Thing], predicate: Phrase[Limit] | None,
    kind: Phrase[Limit] | None, other: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    last = second()
    things = [first(), last] if first else []
    things += [limited(c, last, prefix(head_of(last))) for prefix in (kind, other) if prefix]
    require(
        all(x.facet is None and not is_named(x) for x in things) and things[0] != things[1],
        "needs two different kinds of thing to count",
    )
    counts = (counted(said_of(c, x, predicate) if predicate else x) for x in things)
    return Request(Thing(last.type, spoken=False), tuple(counts))


def _standing_alone(c: Context, request: Request) -> Columns:
    def whole(leaf: Measure) -> Measure:
        return replace(of_subject(c, request.subject, leaf), path=None)

    return tuple(map_leaves(column, whole) for column in request.columns)


@ASKED.rule(
    "ASKED and|. prep? what COLUMNS aux we VERB? prep?",
    "Which is the cheapest product, and what category is it in?",
)
@ASKED.rule(
    "ASKED and|.|, and? only? ask|what|who be? ask? only? each? COLUMNS",
    "Which supplier has the most products? Show the name and country.",
)
@ASKED.rule("ASKED showing only? each? COLUMNS", "List the suppliers in Japan, showing the city")
@ASKED.rule(
    "ASKED . prep 'each of? them? ask COLUMNS",
    "Which suppliers are in Japan? For each, show the city.",
)
def and_show(
    c: Context, asked: Phrase[Request], columns: Phrase[Columns], verb: Phrase[Verb] | None
) -> Request:
    require(verb is None or verb().frame.event is None, 'the verb says more than "is"')
    request = about(asked(), per_key=not typed(c, columns).opens("its"))
    figures = [each for each in request.columns if is_total(each)]
    more = with_columns(c, request.subject, columns(head_of(request.subject)), request.order)
    count = row_count(request.subject.type)
    more = tuple(figures[0] if each == count and figures else each for each in more)

    adds = "also" in c.setting.floats or typed(c, asked).after.until(columns).has("'and")
    unnamed = request.columns == (itself(request.subject),) and request.subject.facet is None
    if unnamed and not adds and not all(map(is_total, more)):
        return replace(request, columns=more)
    return replace(request, columns=tuple(dict.fromkeys(request.columns + more)))


@ASKED.rule(
    "ASKED and|. and? how_many be? anaphor|it|'there?",
    "Which supplier has the most products, and how many?",
)
@ASKED.rule(
    "ASKED and|. how_many aux we VERB",
    "Which customer placed the most orders, and how many did they place?",
)
@ASKED.rule(
    "ASKED , with its? figures",
    "top 3 products by price, with the amounts",
    "!top 3 products by price, with the counts",
)
def and_how_many(c: Context, asked: Phrase[Request], word: Phrase[Verb] | None) -> Request:
    request = asked()
    ranking = request.subject.limit.ranking or decline("the first question ranks nothing")
    if word:
        verb = word()
        earlier = typed(c, asked).words
        require(
            verb.frame.event is None or any(verb.base in verb_bases(each) for each in earlier),
            "the verb is not that of the first question",
        )
    by = ranking.by or decline("the ranking has no figure")
    require(all(is_number(c, leaf) for leaf in leaves(by)), "the ranking is not by a number")
    # The closing noun must be what was ranked by: prices are no "counts", nor counts "amounts".
    words, counts = typed(c), all(leaf.function == "count" for leaf in leaves(by))
    require(
        not words.ends("'amount|'amounts|'values" if counts else "'count|'counts"),
        "the closing noun is not what was ranked by",
    )
    require(is_total(by) or not words.ends("'total|'totals"), "the ranking is not by a total")
    return request


@ASKED.rule(
    "ASKED and|. how_many STUFF PREDICATE?",
    "Which German customer placed the most orders, and how much revenue did they bring in?",
)
def and_how_much(
    c: Context, asked: Phrase[Request], stuff: Phrase[Quantity], predicate: Phrase[Limit] | None
) -> Request:
    request = asked()
    require(not is_figures(request), "the first question asks for no things")
    quantity = summed(c, stuff(), always=True)
    quantity = bound(
        c,
        head_of(request.subject, "column"),
        applied(c, quantity, predicate) if predicate else quantity,
    )
    return replace(request, columns=(*request.columns, quantity))


@ASKED.rule(
    "ASKED and|. how_many of? them|anaphor? PREDICATE|ADJUNCT",
    "How many customers are in France and how many in Germany?",
    "How many orders are there, and how many of them are late?",
)
def and_how_many_of_them(c: Context, asked: Phrase[Request], predicate: Phrase[Limit]) -> Request:
    request = asked()
    first = request.columns[-1]
    if not isinstance(first, Measure) or first.function != "count":
        decline("the first question counts nothing")
    said = alone(predicate(head_of(first.thing)))
    tested = {attribute_of(x.where) for x in said.conditions if not x.path} - {None}
    if not typed(c).has("'them|those|these"):
        # "How many are male and how many are female?"
        others = tuple(
            x for x in first.thing.limit.conditions if x.path or attribute_of(x.where) not in tested
        )
        when = tuple(x for x in said.conditions if x.period)
        parallel = others != first.thing.limit.conditions
        if when and parallel and not any(x.period for x in first.thing.limit.conditions):
            earlier = narrowed(c, first, Limit(when))  # "...and how many were lost in May?"
            request = replace(request, columns=(*request.columns[:-1], earlier))
        first = with_limit(first, replace(first.thing.limit, conditions=others))
    part = narrowed(c, first, said)
    return replace(request, columns=(*request.columns, part))


@ASKED.rule("ASKED and|. 'when aux we VERB", "Who has the highest salary and when were they hired?")
def and_when(c: Context, asked: Phrase[Request], word: Phrase[Verb]) -> Request:
    request, frame = asked(), word().frame
    require(
        not is_figures(request) and request.subject.facet is None,
        "the first question asks for no things",
    )
    require(frame.event == request.subject.type or frame.idle, "the verb is about other things")
    path, column = date_of(c, Head(request.subject.type, frame=frame))
    require(
        not path and (frame.taught or frame.entire or frame.idle or column in frame.attributes),
        "the verb has no date on these things",
    )
    return replace(request, columns=(*request.columns, attribute(request.subject.type, column, ())))


@ASKED.rule(
    "ASKED and|. how_many be? there? prep 'each NOUN?",
    "What are the segments of the customers, and how many are in each?",
)
def and_how_many_each(c: Context, asked: Phrase[Request], noun: Phrase[Thing] | None) -> Request:
    request = asked()
    kind, *others = request.columns
    if others or not isinstance(kind, Measure) or kind.function or kind.value == THIS:
        decline("the first question asks for no single column")
    require(noun is None or noun().facet == kind.value, "the noun is not the column asked for")
    count = row_count(request.subject.type)
    return replace(request, subject=replace(request.subject, spoken=False), columns=(kind, count))


@ASKED.rule("ask? THING as|,|with count", "orders per employee, as a count")
@ASKED.rule(
    "THING ,|-? 'count|how_many", "late orders in 2024 - how many?", "late orders in 2024 count"
)
def as_count(c: Context, things: Phrase[Thing]) -> Request:
    thing = things()
    require(not typed(c).ends("how_many") or typed(c).has(",|-"), "nothing sets the question off")
    require(
        thing.limit.splits or ((thing.plural or not thing.spoken) and typed(c).ends("'count|many")),
        "needs a plural or a split to count",
    )
    require(
        thing.limit.splits or not (thing.facet or typed(c, things).after.opens("with")),
        'a column, or a noun with "with", is not counted so',
    )
    return figure(c, so_many(c, thing))


@ASKED.rule("AMOUNT ,|-? 'total", "revenue in Germany in 2024, total", cost=costs.UNUSUAL)
def as_total(c: Context, amount: Phrase[Quantity]) -> Request:
    return figure(c, summed(c, amount(), always=True))


@ASKED.rule(
    "ASKED and|. how_many PREFIX ones?",
    "How many late orders are there, and how many unshipped ones?",
)
def and_how_many_ones(c: Context, asked: Phrase[Request], prefix: Phrase[Limit]) -> Request:
    request = asked()
    first = request.columns[-1]
    if not isinstance(first, Measure) or first.function != "count":
        decline("the first question counts nothing")
    require(
        len(first.thing.limit.conditions) == 1 and sets.is_plain(first.thing),
        "the first count has no one condition to replace",
    )
    others = with_limit(first, alone(prefix(head_of(first.thing))))
    return replace(request, columns=(*request.columns, others))


@ASKED.rule(
    "ASKED and|. prep? what|who NOUN? PREDICATE",
    "Who handled order 1001 and which customer placed it?",
    "Which is the cheapest product and who supplies it?",
)
def and_which(
    c: Context, asked: Phrase[Request], noun: Phrase[Thing] | None, predicate: Phrase[Limit]
) -> Request:
    """The pronoun is the thing that the first question named, or else the one it asked for."""
    request = asked()
    require(typed(c, predicate).has("pronoun"), "no pronoun points back")
    require(
        not is_figures(request) and request.subject.facet is None,
        "the first question asks for no things",
    )
    require(noun or typed(c, predicate).before.ends("who"), '"which" needs a noun')
    thing = noun() if noun else anyone(c, person=True)
    said = predicate(head_of(thing))
    require(
        not said.clauses and not said.ranking and all(x.where is None for x in said.conditions),
        "the second question adds a condition",
    )
    named = [each for each in request.subject.limit.conditions if each.named and each.path]
    start = named[0].path if named and typed(c, predicate).has("it") else ()
    owner = end_of(start, request.subject.type)
    path = way(c, Head(owner, spoken=thing.facet is None), thing)
    require(
        all(x.path[: len(path)] == back(path)[: len(x.path)] for x in said.conditions),
        "the verb takes another way between the two",
    )
    column = Measure(Thing(thing.type, spoken=False), thing.facet or THIS, path=start + path)
    return replace(request, columns=(*request.columns, column))
