"""Questions that offer things to choose from: "Which is cheaper, A or B?" """

from askgraph.frozen import replace
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions import said_of
from askgraph.router.limits import limited
from askgraph.router.meanings import Limit, Quantity, Request, Thing, bare
from askgraph.router.phrases import asking, each_of
from askgraph.router.rules import Phrase, Said
from askgraph.router.traits import ranked
from askgraph.router.typed import typed


@ASKED.rule(
    "what|who NOUN? PREDICATE THING",
    "Which is cheaper, Sencha or Matcha?",
    "Which product has more stock, Sencha or Matcha?",
)
@ASKED.rule("aux rivals=THING predicate=PREDICATE", "Does Reyl or Ferrand have more orders?")
@ASKED.rule("be rivals=THING predicate=COMPLEMENT", "Is Sencha or Matcha cheaper?")
@ASKED.rule(
    "between|'of|among rivals=THING what|who ones? predicate=PREDICATE",
    "Between Sencha and Matcha, which is cheaper?",
)
def which_of_them(
    c: Context, noun: Phrase[Thing] | None, predicate: Phrase[Limit], rivals: Phrase[Thing]
) -> Request:
    thing = each_of(rivals())
    joiners = ("or", "and") if typed(c).opens("between|of|among") else ("or",)
    require(any(each.joiner in joiners and not each.path for each in thing.limit.conditions))
    if noun:
        head = noun()
        require(bare(head) == bare(thing))
        thing = replace(limited(c, head, thing.limit), plural=True)

    thing = said_of(c, thing, predicate)
    require(thing.limit.ranking)
    return asking(thing)


@ASKED.rule("be there $more STUFF prep THING", "Are there more customers in France or Germany?")
@ASKED.rule(
    "aux we have|get|make $more STUFF prep THING", "Do we have more customers in France or Germany?"
)
@ASKED.rule("$higher|more STUFF THING", "higher price: Sencha or Matcha?")
def more_where(c: Context, sign: str, stuff: Phrase[Quantity], rivals: Phrase[Thing]) -> Request:
    return which_of_them(
        c, None, Said(c.span, lambda site: ranked(c, site, stuff(), sign == "+")), rivals
    )
