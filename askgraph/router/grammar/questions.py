"""Whole questions that ask for things, figures, times, places and connections."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Path,
    Query,
)
from askgraph.retrieval.english import nouns, table
from askgraph.router import costs, sets
from askgraph.router.context import Context, decline, require
from askgraph.router.frames import clause
from askgraph.router.grammar.categories import (
    ASKED,
    QUESTION,
)
from askgraph.router.grammar.columns import columns_of, is_figures, restricted
from askgraph.router.grammar.modifiers import together
from askgraph.router.grammar.quantifiers import both
from askgraph.router.grammar.sameness import alike
from askgraph.router.joins import back
from askgraph.router.layout import layout
from askgraph.router.limits import limited
from askgraph.router.linking import along, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    bare,
    is_named,
    site_of,
)
from askgraph.router.phrases import (
    after_comma,
    anyone,
    asking,
    each_of,
    first_word,
)
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    attribute,
    ranked,
)


@QUESTION.rule("ASKED", "List the suppliers")
def question(c: Context, asked: Phrase[Request]) -> Query:
    return layout(c, asked())


@ASKED.rule("REQUEST", "suppliers in Japan")
@ASKED.rule("ask|lead ASKED", "Can you list the suppliers?")
@ASKED.rule("what|who be REQUEST named?", "Who are the suppliers?")
@ASKED.rule("REQUEST be what|who?", "The supplier of Sencha is who?", cost=costs.UNUSUAL)
@ASKED.rule("what REQUEST be?", "Tell me what the price of Sencha is", cost=costs.LOOSE)
def unchanged(c: Context, request: Phrase[Request]) -> Request:
    return request()


def said_of(c: Context, thing: Thing, predicate: Phrase[Limit], link: str | None = None) -> Thing:
    """The thing, with a main verb. That narrows a list of the top few, and does not join it."""
    limit = predicate(site_of(thing, link or ""))
    ranking = thing.limit.ranking
    require(
        limit.ranking or not limit.splits or "every" not in c.said(predicate.span).lower().split()
    )
    require(not (limit.ranking and is_named(thing)) or thing.plural)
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
    require(thing.spoken or thing.modified or c.said(things.span).lower().endswith("s"))
    require(
        "'" not in first_word(c, things).replace("\u2019", "'")
    )  # "which shop's sales" asks for the shop
    # "...more orders, Ann or Bob?" ends in the choices, which `which_of_them` reads.
    said, *choices = c.said(predicate.span).lower().split(",")
    comparing = {*table("grammar")["more:+"], *table("grammar")["more:-"]}.intersection(
        said.split()
    )
    require(not (comparing and "than" not in said and len(choices) == 1 and " or " in choices[0]))
    return asking(said_of(c, thing, predicate, word))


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
    return asking(said_of(c, limited(c, thing, relative(site_of(thing))), main))


@ASKED.rule(
    "what COLUMNS aux THING VERB? prep?",
    "Which city and country is Molen Markt in?",
    cost=costs.MENTION,
)
def which_columns(
    c: Context,
    columns: Phrase[tuple[Quantity, ...]],
    things: Phrase[Thing],
    word: Phrase[Verb] | None,
) -> Request:
    require(" and " in c.said(columns.span) and (word is None or word().frame.event is None))
    return columns_of(c, columns, "of", None, things)


@ASKED.rule(
    "what kind_of NOUN PREDICATE", "What kind of customer is Molen Markt?", cost=costs.UNUSUAL
)
def what_kind(c: Context, noun: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    thing = noun()
    require(thing.facet is None)
    thing = said_of(c, thing, predicate)
    kinds = [
        (attribute(thing.type, x.name, ()), 0.0)
        for x in c.schema.by_name[thing.type].attributes
        if c.world.words(thing.type, x.name) & nouns("kind")
    ]
    for other in c.schema.types:
        if (
            c.world.type_words(other.name) & nouns("kind")
            and other.name not in c.world.joins.links
            and other.naming
        ):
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
    copula = first_word(c, predicate) in table("grammar")["be"]
    c.charge(costs.LOOSE * copula)
    # "What are the..." asks for the things that it goes on to name.
    require(
        not copula
        or pronoun == "who"
        or word
        or c.said(c.span).lower().split()[-1] in nouns("function word")
        or "the" not in c.said(predicate.span).lower().split()[1:2]
    )
    inverted = c.said(predicate.span).lower().split()[0] in table("grammar")["aux"]
    require(
        pronoun == "who"
        or inverted
        or first_word(c, predicate) in table("grammar")["we"]
        or c.said(predicate.span)[0].isupper()
    )
    require(first_word(c, c) != "which" or first_word(c, predicate) in table("grammar")["be"])
    thing = said_of(c, anyone(c, pronoun == "who"), predicate, word)
    require(thing.limit != NO_LIMIT and not is_named(thing))
    return asking(thing)


@ASKED.rule("who aux? VERB THING", "Who blended Sencha?", cost=costs.UNUSUAL)
@ASKED.rule("who be THING VERB by", "Who is Sencha blended by?", cost=costs.UNUSUAL)
def who_is_written(
    c: Context, first: Phrase[Verb | Thing], second: Phrase[Verb | Thing]
) -> Request:
    """The doer is only a name in a column: a book's `author`."""
    one, other = first(), second()
    verb, thing = (one, other) if isinstance(one, Verb) else (other, one)
    if not isinstance(verb, Verb) or not isinstance(thing, Thing):
        decline()
    require(verb.frame.event == thing.type and not verb.frame.taught)
    names = [n for n in verb.frame.attributes if c.schema.attribute(thing.type, n).kind == "text"]
    names = [
        n
        for n in names
        if any(w.endswith(("er", "or", "ed")) for w in c.world.words(thing.type, n))
    ]
    return Request(thing, (attribute(thing.type, c.choose(names), ()),))


@ASKED.rule(
    "what|who NOUN? PREDICATE THING",
    "Which is cheaper, Sencha or Matcha?",
    "Which product has more stock, Sencha or Matcha?",
)
def which_of_them(
    c: Context, noun: Phrase[Thing] | None, predicate: Phrase[Limit], rivals: Phrase[Thing]
) -> Request:
    thing = each_of(rivals())
    joiners = ("or", "and") if first_word(c, c) in ("between", "of", "among") else ("or",)
    require(any(each.joiner in joiners and not each.path for each in thing.limit.conditions))
    if noun:
        head = noun()
        require(bare(head) == bare(thing))
        thing = replace(limited(c, head, thing.limit), plural=True)
    c.charge(-costs.LOOSE)
    thing = said_of(c, thing, predicate)
    require(thing.limit.ranking)
    return asking(thing)


@ASKED.rule("aux THING PREDICATE", "Does Reyl or Ferrand have more orders?")
@ASKED.rule("be THING COMPLEMENT", "Is Sencha or Matcha cheaper?")
@ASKED.rule(
    "between|'of|among THING what|who ones? PREDICATE",
    "Between Sencha and Matcha, which is cheaper?",
)
def one_or_other(c: Context, rivals: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return which_of_them(c, None, predicate, rivals)


@ASKED.rule("OBJECT aux? VERB $prep? what THING", "Molen Markt bought which products?")
@ASKED.rule(
    "OBJECT aux? VERB $prep? TYPE",
    "The supplier of Sencha also supplies products",
    cost=costs.LOOSE * 2,
)
@ASKED.rule("OBJECT aux? VERB $prep? who|what", "Sencha is supplied by whom?")
def which_last(
    c: Context,
    doer: Phrase[Limit],
    word: Phrase[Verb],
    link: str | None,
    things: Phrase[Thing] | None = None,
) -> Request:
    verb = word()
    require(
        not things
        or "also" in c.setting.floats
        or {"what", "which"} & set(c.said(c.span).lower().split())
    )
    thing = things() if things else anyone(c, person=not c.said(c.span).lower().endswith("what"))
    passive = verb.form == "past" and c.said((doer.span[1], word.span[0])).strip().lower() in nouns(
        "passive"
    )
    role = "subject" if link == "by" else link or "object"
    said = clause(
        c, site_of(thing), verb, role, [(doer, "object" if passive else "subject")], False
    )
    return asking(limited(c, thing, said))


@ASKED.rule("THING VERB in? same NOUN with who", "Molen Markt bought the same products with whom?")
def same_with_whom(
    c: Context, things: Phrase[Thing], word: Phrase[Verb], noun: Phrase[Thing]
) -> Request:
    head = Thing(things().type)
    shared = Said(c.span, lambda event: alike(c, event, noun(), things()))
    return asking(
        limited(c, head, clause(c, site_of(head), word(), "subject", [(shared, "object")], False))
    )


@ASKED.rule("THING VERB NOUN? with who", "Molen Markt also bought products with whom?")
def with_whom(
    c: Context, things: Phrase[Thing], word: Phrase[Verb], noun: Phrase[Thing] | None
) -> Request:
    head = Thing(things().type)
    made = Said(c.span, lambda event: relate(c, event, noun())) if noun else None
    parts = [(made, "object"), (Said(c.span, lambda event: together(c, event, things)), "")]
    return asking(limited(c, head, clause(c, site_of(head), word(), "subject", parts, False)))


@ASKED.rule("THING be TYPE of who", "Tomas Reyl is the manager of whom?")
def role_of_whom(c: Context, named: Phrase[Thing], noun: Phrase[Thing]) -> Request:
    return is_role_of(c, named, noun, None)


@ASKED.rule("THING be prep what THING", "Molen Markt is in which city?")
def is_in_which(c: Context, first: Phrase[Thing], things: Phrase[Thing]) -> Request:
    thing = things()
    return asking(limited(c, thing, replace(relate(c, site_of(thing), first()), head=None)))


@ASKED.rule("THING be NOUN of|for what THING", "Tomas Reyl is the manager of which employees?")
def is_role_of(
    c: Context, named: Phrase[Thing], noun: Phrase[Thing], things: Phrase[Thing] | None
) -> Request:
    thing, role, filler = things() if things else anyone(c, person=True), noun(), named()
    require(role.type == filler.type)
    require(role.facet is None and filler.facet is None)
    require("other" not in c.setting.floats or thing.type == role.type)
    path = way(c, site_of(thing), role) if "other" not in c.setting.floats else ()
    if thing.type == role.type and "other" in c.setting.floats:
        path = back(way(c, site_of(role), thing))
    require(path[-1:] == (role.role,) or not role.role or thing.type != role.type)
    return asking(limited(c, thing, along(c, site_of(thing), path, filler)))


@ASKED.rule("be there $more STUFF prep THING", "Are there more customers in France or Germany?")
@ASKED.rule(
    "aux we have|get|make $more STUFF prep THING", "Do we have more customers in France or Germany?"
)
def more_where(c: Context, sign: str, stuff: Phrase[Quantity], rivals: Phrase[Thing]) -> Request:
    return which_of_them(
        c, None, Said(c.span, lambda site: ranked(c, site, stuff(), sign == "+")), rivals
    )


@ASKED.rule(
    "prep each THING ask|what be? COLUMNS",
    "For each supplier, show its country and its number of products",
)
def for_each(c: Context, things: Phrase[Thing], columns: Phrase[tuple[Quantity, ...]]) -> Request:
    return columns_of(c, columns, "of", "each", things)


@ASKED.rule(
    "ASKED , ADJUNCT",
    "How many orders were not shipped, excluding French customers?",
    cost=costs.UNUSUAL,
)
def trailing(c: Context, asked: Phrase[Request], adjunct: Phrase[Limit]) -> Request:
    require(first_word(c, asked) in ("how", "which", "who", "what"))
    return restricted(c, asked(), adjunct)


@ASKED.rule(
    "ask|what be? REQUEST PREDICATE",
    "List the suppliers have more than 2 products",
    cost=costs.LOOSE * 2,
)
def without_that(c: Context, wanted: Phrase[Request], predicate: Phrase[Limit]) -> Request:
    """A relative clause that lacks its "that"."""
    require(first_word(c, predicate) in table("grammar")["aux"])
    require(c.said((c.span[0], wanted.span[0])).lower().split()[-1:] not in (["what"], ["which"]))
    request = wanted()
    require(not request.subject.modified and not is_figures(request))
    return replace(request, subject=said_of(c, request.subject, predicate))


@ASKED.rule("$higher|more STUFF THING", "higher price: Sencha or Matcha?")
def which_higher(c: Context, sign: str, stuff: Phrase[Quantity], rivals: Phrase[Thing]) -> Request:
    return which_of_them(
        c, None, Said(c.span, lambda site: ranked(c, site, stuff(), sign == "+")), rivals
    )


@ASKED.rule(
    "what THING aux NAMED VERB in 'common",
    "Which products do Molen Markt and Maison Perrault have in common?",
)
def in_common(
    c: Context, things: Phrase[Thing], owners: Phrase[Thing], word: Phrase[Verb]
) -> Request:
    thing, verb = things(), word()
    doers = Said(c.span, lambda event: both(c, event, owners))
    return asking(
        limited(c, thing, clause(c, site_of(thing), verb, "object", [(doers, "subject")], False))
    )


@ASKED.rule("ADJUNCT ASKED", "In 2024, which customer placed the most orders?")
def fronted(c: Context, adjunct: Phrase[Limit], asked: Phrase[Request]) -> Request:
    c.charge(costs.LOOSE * ("," in c.said(adjunct.span) and not after_comma(c, asked)))
    c.charge(costs.UNUSUAL * ("," not in c.said((adjunct.span[1], asked.span[0] + 1))))
    return restricted(c, asked(), adjunct)


@ASKED.rule(
    "'of|among|from|prep THING what|who ones? PREDICATE",
    "Among the French customers, who has the highest credit limit?",
)
def among(c: Context, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return asking(said_of(c, things(), predicate))


@QUESTION.rule("ask? how be THING connected THING", "How is Molen Markt connected to Sencha?")
@QUESTION.rule(
    "ask? how be THING 'and THING 'connected|related|linked",
    "How are Molen Markt and Sencha related?",
)
@QUESTION.rule(
    "ask|what? be? connection between|from THING 'and|to THING",
    "What is the link between Molen Markt and Sencha?",
)
def connection(c: Context, first: Phrase[Thing], second: Phrase[Thing]) -> Query:
    ends = first(), second()
    require(all(map(is_named, ends)))
    return Path(*(sets.elements(c, end) for end in ends))
