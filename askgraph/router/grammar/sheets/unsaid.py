"""Questions that name no rows, or no figure, since there is just the one kind."""

from askgraph.english.inflection import singular
from askgraph.english.morphology import is_verb, verb_bases
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Function
from askgraph.router.composing.attributes import adds_up, attribute, counted, is_number
from askgraph.router.composing.clauses import amounts
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import alone, limited, narrowed
from askgraph.router.composing.linking import date_of, relate
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sheets import NOUNLESS, figures_of_sheet, the_figure, the_rows
from askgraph.router.composing.sides import share
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.categories import (
    AMOUNT,
    ASKED,
    FIELD,
    FORMULA,
    LIMIT,
    PREDICATE,
    THING,
)
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.which import said_of
from askgraph.router.grammar.requests.requests import asking_for
from askgraph.router.grammar.things.names import labelled_value
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Test,
    Thing,
    Verb,
    head_of,
)
from askgraph.router.mentions.sheet import is_a_sheet
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@AMOUNT.rule("count", "lamps: count by colour", cost=costs.LOOSE, needs=is_a_sheet)
def bare_count(c: Context) -> Quantity:
    words = typed(c)
    require(not words.reads("volume|numbers"), "the word may be an amount")
    after = words.after.opens("'of") and not words.after.opens("'of each")
    counts = c.is_followed_by("TYPE", "ATTRIBUTE") and not c.is_followed_by("prep", "per", "be")
    require(not (after or counts), "it goes on to say what is counted")
    return counted(the_rows(c))


@ASKED.rule(
    "how_many 'of? them? ADJUNCT? PREDICATE",
    "lamps: How many have a price over 30?",
    cost=costs.UNUSUAL,
    needs=is_a_sheet,
)
def how_many_of_them(c: Context, among: Phrase[Limit] | None, predicate: Phrase[Limit]) -> Request:
    require(not typed(c).has("much"), "'how much' asks for no count")
    first = typed(c, predicate).words[0]
    require(first == singular(first) or not c.world.names_a_type(first), "it says what is counted")
    subject = typed(c, predicate).has("be") and not typed(c, predicate).opens("aux|not")
    require(not subject or is_verb(min(verb_bases(first), key=len, default="")), "a noun follows")
    require(not among or typed(c, among).opens("with|without|'from|'in"), "it picks no rows out")
    rows = the_rows(c)
    rows = limited(c, rows, among(head_of(rows))) if among else rows
    return figure(c, counted(said_of(c, rows, predicate)))


@ASKED.rule(
    "what percent 'of? them? PREDICATE",
    "lamps: What percent have a price over 30?",
    cost=costs.UNUSUAL,
    needs=is_a_sheet,
)
def what_share(c: Context, predicate: Phrase[Limit]) -> Request:
    require(not typed(c).opens("'which"), "'which portion' asks for a part, and no figure")
    rows = the_rows(c)
    return figure(c, share(c, counted(rows), predicate(head_of(rows))))


@FORMULA.rule(
    "percent 'of|that? be? KIND", "lamps: percent red by shop", cost=costs.MENTION, needs=is_a_sheet
)
@FORMULA.rule(
    "percent 'that|who PREDICATE", "lamps: percent that have a price over 30", needs=is_a_sheet
)
def share_of_rows(c: Context, kind: Phrase[Limit]) -> Quantity:
    rows = the_rows(c)
    part = kind(head_of(rows, "among") if not typed(c).has("'that|who") else head_of(rows))
    require(not part.head, "the noun says what the whole is")
    require(not all(x.period for x in part.conditions) or part.clauses, "a period is no part")
    require(not c.is_followed_by("that", "be", "have", "with"), "it is the whole, and no part")
    return share(c, counted(rows), alone(part))


@ASKED.rule(
    "what ones? PREDICATE", "lamps: Which has the highest price?", cost=costs.RARE, needs=is_a_sheet
)
def which_rows(c: Context, predicate: Phrase[Limit]) -> Request:
    require(typed(c, predicate).opens("have") or typed(c).opens("'which"), "it asks for no row")
    rows = said_of(c, the_rows(c), predicate)
    require(rows.limit != NO_LIMIT and not rows.limit.splits, "nothing picks rows out")
    return asking(rows)


@ASKED.rule("$most FIELD", "Fenland_Regatta: most bronze", cost=costs.RARE, needs=is_a_sheet)
def with_the_most(c: Context, end: str, field: Phrase[Measure]) -> Request:
    rows, measure = the_rows(c), field()
    require(c.schema.by_name[rows.type].naming and not measure.function, "the rows have no names")
    return asking(
        limited(c, replace(rows, plural=False), ranked(c, head_of(rows), measure, end == "+"))
    )


@THING.rule("PREFIX ones?", "lamps: top 2 by price", cost=costs.RARE, needs=is_a_sheet)
def headless(c: Context, prefix: Phrase[Limit]) -> Thing:
    """ "The oldest", "the top 5"."""
    require(not c.is_followed_by("TYPE", "ATTRIBUTE", "NAME"), "its noun follows")
    rows = the_rows(c)
    limit = prefix(head_of(rows))
    require(limit.ranking and (limit.ranking.by or limit.ranking.count > 1), "it does not rank")
    require((limit.ranking and limit.ranking.vague) or typed(c).has("latest"), "it is a number")
    return limited(c, replace(rows, plural=False), limit)


@THING.rule(
    "PREFIX 'ones",
    "lamps: Are there more red lamps than green ones?",
    cost=costs.LOOSE,
    needs=is_a_sheet,
)
def such_rows(c: Context, prefix: Phrase[Limit]) -> Thing:
    require(typed(c).before.ends("'than"), "no earlier noun says what they are")
    rows = the_rows(c)
    return limited(c, rows, alone(prefix(head_of(rows))))


@THING.rule(
    "ones|anyone|everyone LIMIT?",
    "lamps: Is there anything over 50?",
    cost=costs.RARE,
    needs=is_a_sheet,
)
def any_row(c: Context, modifier: Phrase[Limit] | None) -> Thing:
    words, rows = typed(c), the_rows(c)
    pointing = words.opens("those") or (words.opens("'one") and not words.before.ends("the"))
    require(not pointing and (modifier or not words.opens("'one|'ones")), "it points")
    require(not words.opens("people") or c.world.is_person(rows.type), "the rows are not people")
    rows = replace(rows, quantifier="all" if words.opens("everyone") else "any")
    return replace(limited(c, rows, modifier(head_of(rows))), modified=True) if modifier else rows


@AMOUNT.rule("$function", "metals: average by year", cost=costs.RARE, needs=is_a_sheet)
def bare_function(c: Context, function: Function) -> Quantity:
    require(not c.is_followed_by("TYPE", "ATTRIBUTE", "number_of"), "its amount follows")
    measure = the_figure(c)
    require(function != "sum" or adds_up(c, measure), "the figure has no total")
    c.mark(NOUNLESS)
    return function_of(c, function, measure)


@AMOUNT.rule("FIELD? $record", "metals: Gold high in 2024", needs=is_a_sheet)
def record(c: Context, field: Phrase[Measure] | None, end: str) -> Quantity:
    require(not c.is_followed_by("TYPE", "ATTRIBUTE"), "it describes the noun that follows")
    own = [
        x
        for x in figures_of_sheet(c)
        if (attribute_of(x.value) or "").lower() == typed(c).words[-1]
    ]
    measure = field() if field else own[0] if own else the_figure(c)
    said = (
        typed(c).before.ends("'all 'time")
        or typed(c).before.ends("'all - 'time")
        or typed(c).opens("'record")
    )
    c.charge(costs.LOOSE * (not said))
    require(
        field or said or not own or typed(c).before.opens("'when"), "it is the column of that name"
    )
    require(is_number(c, measure), "it is no figure")
    return function_of(c, "maximum" if end == "+" else "minimum", measure)


@FIELD.rule(
    "NAMED|TYPE", "metals: How many days was Gold over 20?", cost=costs.RARE, needs=is_a_sheet
)
def by_its_subject(c: Context, noun: Phrase[Thing]) -> Measure:
    """What the only figure is the figure of stands for it: "when was oil over 100"."""
    measure, thing = the_figure(c), noun()
    require(thing.facet is None and not thing.limit.ranking, "it is no subject of the figure")
    require(not (thing.spoken and thing.plural), "it is the rows themselves")
    require(not c.is_followed_by("ATTRIBUTE"), "its figure follows")
    owner = c.schema.by_name[measure.thing.type]
    require(owner.drawn_from or c.world.dates(owner.name), "the sheet traces nothing over time")
    if thing.type == measure.thing.type:
        require(thing.limit != NO_LIMIT or c.world.dates(thing.type), "it is a row, and no series")
        return narrowed(c, measure, thing.limit)
    words = typed(c)
    require(words.is_capitalised or len(words.words) > 1, "one plain word may be any figure's name")
    require(thing.limit.conditions, "it is a thing inside the sheet, and not its subject")
    return narrowed(c, measure, replace(relate(c, head_of(measure.thing), thing), head=None))


@LIMIT.rule(
    "where|that? 'it be TEST", "metals: months it was over 20", cost=costs.LOOSE, needs=is_a_sheet
)
@PREDICATE.rule(
    "be 'it TEST", "metals: How many days was it over 20?", cost=costs.LOOSE, needs=is_a_sheet
)
def it_passes(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    return tested(c, head, the_figure(c), test())


@ASKED.rule(
    "what|how_many aux 'it VERB at? SLOTS",
    "metals: What did it price at on 2024-03-01?",
    cost=costs.UNUSUAL,
    needs=is_a_sheet,
)
def what_it_did(c: Context, word: Phrase[Verb], slots: Phrase[Limit]) -> Request:
    """The verb is the figure's name, and "it" is whatever the sheet is about."""
    rows, frame = the_rows(c), word().frame
    require(frame.event == rows.type and frame.attributes, "the verb names no column")
    measure = c.choose(amounts(c, Head(rows.type, spoken=False, frame=frame)))
    return asking_for(
        c, (applied(c, replace(measure, path=None, implied=None), slots),), terse=True
    )


@ASKED.rule("opening? extent", "metals: What dates are covered?", needs=is_a_sheet)
def extent(c: Context) -> Request:
    rows = the_rows(c)
    path, column = date_of(c, head_of(rows))
    require(not path, "the rows have no date of their own")
    ends: tuple[Function, ...] = ("minimum", "maximum")
    dates = attribute(rows.type, column)
    return asking_for(c, tuple(replace(dates, function=end) for end in ends), terse=True)


@ASKED.rule(
    "'how 'often aux KIND appears? SLOTS?",
    "lamps: How often is the colour Red?",
    cost=costs.UNUSUAL,
    needs=is_a_sheet,
)
def occurrences(c: Context, kind: Phrase[Limit], slots: Phrase[Limit] | None) -> Request:
    rows = the_rows(c)
    count = narrowed(c, counted(rows), alone(kind(head_of(rows, "among"))))
    return figure(c, applied(c, count, slots) if slots else count)


@ASKED.rule(
    "opening? number_of 'times aux|'that? NAMED appears|be|winning 'in|'under|'as? FIELD SLOTS?",
    "lamps: How many times does Red appear in the colour column?",
    "!lamps: How many times does Red appear in the shop column?",
    needs=is_a_sheet,
)
def occurrences_in(
    c: Context, named: Phrase[Thing], field: Phrase[Measure], slots: Phrase[Limit] | None
) -> Request:
    thing = labelled_value(c, named, field)
    require(not thing.limit.conditions[0].parts, "several values may be counted apart")
    return occurrences(c, Said(c.span, lambda _: thing.limit), slots)
