"""Whole questions that ask for things, figures, times, places and connections."""

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.english.morphology import is_a
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get, Path, Query
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import attribute, is_dated, is_number
from askgraph.router.composing.clauses import clause
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import itself, limited
from askgraph.router.composing.quantifying import quantified
from askgraph.router.composing.things import anyone, each_of
from askgraph.router.grammar.categories import ASKED, QUESTION
from askgraph.router.grammar.requests.requests import columns_of
from askgraph.router.grammar.requests.tables import is_figures, restricted
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Earlier
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Determiner,
    Limit,
    Measure,
    Request,
    Thing,
    Verb,
    bare,
    head_of,
    is_named,
    is_total,
    leaves,
)
from askgraph.router.mentions.sheet import is_a_sheet, lone_sheet
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import Typed, typed
from askgraph.router.planning.cautions import cautions
from askgraph.router.planning.query import layout
from askgraph.router.planning.requests import asking


@QUESTION.rule("ASKED", "List the suppliers")
def question(c: Context, asked: Phrase[Request]) -> Query:
    request = asked()
    c.mark(Earlier(request, c.setting.floats & {"deep", "total", "average"}, c.setting.dating))
    query = layout(c, _as_called(c, request))
    for fault in cautions(c, query):
        c.mark(fault)
    return query


def _as_called(c: Context, request: Request) -> Request:
    """ "Which species" shows a sheet's `species`, though its rows go by their `common_name`."""
    sheet, subject = lone_sheet(c.world), request.subject
    if sheet is None or request.columns != (itself(subject),) or subject.facet is not None:
        return request
    called = {sheet.label, *sheet.synonyms}.intersection(map(singular, typed(c).words[:5]))
    own = [x for x in sheet.attributes if singular(x.label) in called and x.kind == "text"]
    if len(own) != 1 or subject.type != sheet.name or own[0].name in (sheet.naming, *sheet.key):
        return request
    return replace(request, columns=(attribute(sheet.name, own[0].name, ()),))


ASKED.includes("REQUEST", "suppliers in Japan")
ASKED.includes("REQUEST be what|who?", "The supplier of Sencha is who?", cost=costs.UNUSUAL)
ASKED.includes("what REQUEST be?", "Tell me what the price of Sencha is", cost=costs.LOOSE)


@ASKED.rule("ask|lead ASKED", "Can you list the suppliers?")
def asking_nicely(c: Context, asked: Phrase[Request]) -> Request:
    request = asked()
    figures = any(is_total(each) for each in request.columns)
    values = len(request.columns) == 1 and not figures and request.subject.limit == NO_LIMIT
    c.charge(costs.UNLIKELY * (values and typed(c).opens("breaking")))  # it has counts
    return request


@ASKED.rule("$what|who be REQUEST named?", "Who are the suppliers?", "!Who is the price of Sencha?")
def what_is(c: Context, pronoun: str, wanted: Phrase[Request]) -> Request:
    request = wanted()
    if pronoun == "who":  # is no date or figure
        first = list(leaves(request.columns[0]))
        figures = (x for x in first if x.value != THIS and (is_number(c, x) or is_dated(c, x)))
        # An `advisor` may be a number.
        named = (c.world.words(x.thing.type, attribute_of(x.value) or "") for x in figures)
        require(all(words & nouns("person") for words in named), '"who" asks for no date or figure')
    return request


def said_of(c: Context, thing: Thing, predicate: Phrase[Limit], link: str | None = None) -> Thing:
    """The thing, with a main verb. That narrows a list of the top few, and does not join it."""
    require(
        not _ends_in_choices(typed(c, predicate)), "the closing choices are what is asked among"
    )
    limit = predicate(head_of(thing, link or ""))
    ranking = thing.limit.ranking
    require(
        limit.ranking or not limit.splits or not typed(c, predicate).has("'every"),
        '"every" splits nothing here',
    )
    require(
        not (limit.ranking and is_named(thing)) or thing.plural, "one named thing is not ranked"
    )
    if ranking and ranking.by and thing.facet is None and (ranking.count > 1 or limit.ranking):
        thing = replace(thing, limit=Limit(tuple(sets.conditions_of(c, thing))))
    return limited(c, thing, replace(limit, head=None))


@ASKED.rule(
    "$prep? what of? THING PREDICATE",
    "Which customers bought Sencha?",
    "In which city is Molen Markt?",
)
def which(c: Context, word: str | None, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    thing = things()
    require(
        thing.spoken or thing.modified or typed(c, things).is_plural,
        "nothing is named to choose among",
    )
    require(
        typed(c, things).words[1:2] != ["'s"] or typed(c, things).before.ends("'of"),
        '"which" goes with the owner, not with what is owned',
    )
    words = typed(c, predicate)
    following = words.opens("be|comes next_to") and words.words[-1].isdigit() and not thing.plural
    require(not (following and thing.facet and len(words.words) == 3), "it asks for the next one")
    return asking(said_of(c, thing, predicate, word))


def _ends_in_choices(predicate: Typed) -> bool:
    """ "...has more orders, Ann or Bob?" is for `which_of_them` to read."""
    compares = predicate.has("more|higher") and not predicate.has("'than")
    words = predicate.words
    return compares and words.count(",") == 1 and "or" in words[words.index(",") :]


@ASKED.rule(
    "what NOUN PREDICATE that PREDICATE",
    "Which products come from Japanese suppliers that are discontinued?",
    cost=costs.LOOSE,
)
def which_that(
    c: Context, noun: Phrase[Thing], main: Phrase[Limit], relative: Phrase[Limit]
) -> Request:
    """A relative clause that was put off until after the main verb."""
    thing = noun()
    return asking(said_of(c, limited(c, thing, relative(head_of(thing))), main))


@ASKED.rule(
    "what NOUN be 'only ones? again=NOUN? modifier=LIMIT",
    "Which supplier is the only one in Japan?",
)
def the_only_one(
    c: Context, noun: Phrase[Thing], again: Phrase[Thing] | None, modifier: Phrase[Limit]
) -> Request:
    """Should there be several after all, all are shown."""
    thing = noun()
    require(again is None or again() == thing, "the second noun is not the first again")
    return asking(said_of(c, thing, modifier))


@ASKED.rule("what COLUMNS aux THING VERB? prep?", "Which city and country is Molen Markt in?")
def which_columns(
    c: Context, columns: Phrase[Columns], things: Phrase[Thing], word: Phrase[Verb] | None
) -> Request:
    require(
        typed(c, columns).has("'and") and (word is None or word().frame.event is None),
        "needs several columns and a light verb",
    )
    return columns_of(c, columns, "of", None, things)


@ASKED.rule(
    "what kind_of NOUN PREDICATE", "What kind of customer is Molen Markt?", cost=costs.UNUSUAL
)
def what_kind(c: Context, noun: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    thing = noun()
    require(thing.facet is None, "a column has no kind")
    thing = said_of(c, thing, predicate)
    kinds = [
        (attribute(thing.type, x.name, ()), 0.0)
        for x in c.schema.by_name[thing.type].attributes
        if c.world.words(thing.type, x.name) & nouns("kind")
    ]
    for other in c.schema.types:
        is_kind = c.world.type_words(other.name) & nouns("kind")
        if is_kind and other.naming and other.name not in c.world.joins.links:
            ways = c.world.joins.ways(thing.type, other.name)
            kinds += [
                (Measure(Thing(other.name, spoken=False), THIS, path=path), cost)
                for path, cost in ways
                if 0 < len(path) <= 2
            ]
    return Request(thing, (c.pick(kinds),), distinct=True)


@ASKED.rule(
    "$prep? $who|what PREDICATE",
    "Who supplies Sencha?",
    "What did Molen Markt buy?",
    cost=costs.MENTION,
)
def who(c: Context, word: str | None, pronoun: str, predicate: Phrase[Limit]) -> Request:
    words = typed(c, predicate)
    copula = words.opens("be")
    c.charge(costs.LOOSE * copula)
    if pronoun == "what":
        require(copula or not typed(c).opens("which"), '"which" needs a noun')
        require(
            copula or words.opens("aux|we") or words.is_capitalised, '"what" is no subject here'
        )
        # "What are the..." asks for the things that it goes on to name.
        stranded = word or words.words[-1] in nouns("function word")
        require(stranded or not words.opens("be the"), '"what are the" names its own things')
    thing = said_of(c, anyone(c, pronoun == "who"), predicate, word)
    if pronoun == "what" and not copula:  # "what did Ann buy" is no list of order numbers
        require(
            c.schema.by_name[thing.type].naming and not words.ends("'cost"),
            '"what" asks for things that have names',
        )
    require(thing.limit != NO_LIMIT and not is_named(thing), "nothing is asked of anyone")
    return asking(thing)


@ASKED.rule("who aux? VERB THING", "Who blended Sencha?", cost=costs.UNUSUAL)
@ASKED.rule("who be THING word=VERB by", "Who is Sencha blended by?", cost=costs.UNUSUAL)
def who_is_written(c: Context, word: Phrase[Verb], things: Phrase[Thing]) -> Request:
    """The doer is only a name in a column: a book's `author`."""
    verb, thing = word(), things()
    require(verb.frame.event == thing.type, "the verb is not one from a column of these things")
    names = [n for n in verb.frame.attributes if c.schema.attribute(thing.type, n).kind == "text"]
    names = [
        n
        for n in names
        if any(
            is_a(w, "party") or w.endswith("ed") or w in nouns("person")
            for w in c.world.words(thing.type, n)
        )
    ]
    return Request(thing, (attribute(thing.type, c.choose(names), ()),))


@ASKED.rule(
    "prep each THING ask|what be? COLUMNS",
    "For each supplier, show its country and its number of products",
)
def for_each(c: Context, things: Phrase[Thing], columns: Phrase[Columns]) -> Request:
    return columns_of(c, columns, "of", "each", things)


@ASKED.rule(
    "ask|what be? REQUEST PREDICATE",
    "List the suppliers have more than 2 products",
    cost=costs.UNLIKELY,
)
def without_that(c: Context, wanted: Phrase[Request], predicate: Phrase[Limit]) -> Request:
    """A relative clause that lacks its "that"."""
    require(typed(c, predicate).opens("aux"), "no auxiliary opens the clause")
    require(not typed(c).until(wanted).ends("what"), '"what" opens a question, not a list')
    request = wanted()
    require(
        not request.subject.modified and not is_figures(request),
        "the list is already narrowed, or is of figures",
    )
    return replace(request, subject=said_of(c, request.subject, predicate))


@ASKED.rule(
    "what THING aux NAMED VERB in 'common",
    "Which products do Molen Markt and Maison Perrault have in common?",
)
def in_common(
    c: Context, things: Phrase[Thing], owners: Phrase[Thing], word: Phrase[Verb]
) -> Request:
    thing, verb = things(), word()
    doers = Said(c.span, lambda event: quantified(c, event, Determiner("both"), owners()))
    return asking(
        limited(c, thing, clause(c, head_of(thing), verb, "object", [(doers, "subject")], False))
    )


@ASKED.rule("ADJUNCT ASKED", "In 2024, which customer placed the most orders?")
def fronted(c: Context, adjunct: Phrase[Limit], asked: Phrase[Request]) -> Request:
    # A comma most often ends the opening phrase, and seldom stands inside it.
    set_off = typed(c, adjunct).after.until(asked).has(",")
    c.charge(costs.LOOSE * (typed(c, adjunct).has(",") and not set_off))
    c.charge(costs.UNUSUAL * (not set_off))
    return restricted(c, asked(), adjunct)


@ASKED.rule(
    "prep THING what|who ones? PREDICATE",
    "Of the top 5 customers by number of orders, which are in France?",
)
def among(c: Context, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return asking(said_of(c, things(), predicate))


@QUESTION.rule("ask? how be THING connected THING", "How is Matcha connected to Sencha?")
@QUESTION.rule(
    "ask? how be THING 'and THING 'connected|related|linked",
    "How are Matcha and Sencha related?",
)
@QUESTION.rule(
    "ask|what? be? connection between|from THING 'and|to THING",
    "What is the link between Matcha and Sencha?",
)
def connection(c: Context, first: Phrase[Thing], second: Phrase[Thing]) -> Query:
    ends = first(), second()
    require(all(map(is_named, ends)), "both ends must be named")
    return Path(*(sets.elements(c, end) for end in ends))


def is_a_choice(c: Context, thing: Thing) -> bool:
    """Whether "did A or B..." asks which of two named things, and not if either."""
    choices = [x for x in thing.limit.conditions if x.joiner == "or" and x.named and not x.path]
    return bool(choices) and not typed(c).has("either|ever|any")


@ASKED.rule(
    "what|who NOUN? PREDICATE .|-|'between? THING",
    "Who has more orders between Reyl and Ferrand?",
    "Which is cheaper, Sencha or Matcha?",
    "Which is cheaper? Sencha or Matcha?",
    "Which product has more stock, Sencha or Matcha?",
    "!Which supplier has more stock, Sencha or Matcha?",
)
@ASKED.rule(
    "aux rivals=THING predicate=PREDICATE",
    "Does Reyl or Ferrand have more orders?",
    "Does Sencha or Matcha have a price over 30?",
)
@ASKED.rule("be rivals=THING predicate=COMPLEMENT", "Is Sencha or Matcha cheaper?")
@ASKED.rule(
    "between|'of|among? rivals=THING what|who ones? predicate=PREDICATE",
    "Between Sencha and Matcha, which is cheaper?",
    "Tea or Coffee, which is more common?",
)
@ASKED.rule(
    "predicate=PREDICATE 'in|'at|'on rivals=THING",
    "Otters_season: Did they win more often at Abbey Field or Ferry Park?",
    cost=costs.UNUSUAL,
    needs=is_a_sheet,
)
def which_of_them(
    c: Context, noun: Phrase[Thing] | None, predicate: Phrase[Limit], rivals: Phrase[Thing]
) -> Request:
    bare_verb = predicate.span[0] == c.span[0] and not typed(c).opens("do|be")
    require(not bare_verb, "no auxiliary opens the question")
    thing = each_of(rivals())
    among = typed(c).opens("between|of|among") or typed(c, rivals).before.ends("'between")
    joiners = ("or", "and") if among else ("or",)
    require(
        any(each.joiner in joiners and not each.path for each in thing.limit.conditions),
        'the choices are not joined by "or"',
    )
    if noun:
        head = noun()
        # Rows are told apart by any of their columns, and a name stands for its row.
        name = Get(THIS, c.schema.by_name[head.type].naming or "")
        if head.type == thing.type and head.facet in (None, name) and not head.limit.ranking:
            c.charge(costs.UNUSUAL * (head.facet != thing.facet))
            head = replace(head, facet=thing.facet)
        require(bare(head) == bare(thing), "the choices are not of that kind")
        thing = replace(limited(c, head, thing.limit), plural=True)

    thing = said_of(c, thing, predicate)
    # "Which employees report to Ann or Bob?" gives no choices.
    apart = rivals.span < predicate.span or typed(c, predicate).after.until(rivals).has(",|.")
    require(thing.limit.ranking or (apart and is_a_choice(c, thing)), "nothing ranks the choices")
    return asking(thing)
