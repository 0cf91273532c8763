"""The kinds of phrase that speak of graphs.

Mentions supply a relation's words: TIE_NOUN ("dependents"), TIE_VERB ("cites"), TIE_DONE ("cited",
from the far end), TIE_STATE ("part of", "citing"), TIE_PLACE ("born"), TIE_LINKS ("roads"),
TIE_NAME (as the data spells it), and for the nodes that lack it TIE_END ("leaves") and TIE_LACK
("isolated"). TIE_TIME and TIE_MANNER are verbs of "when" and "how", TIE_CHAINS is a noun for
several in turn ("uncle"), and TIE_OPENING and TIE_CLOSING are the parts of "[the] place of [Ann's]
birth".
"""

from askgraph.reasoning.algebra.plan import Plan
from askgraph.router.meaning.graphs import (
    has_graph,
    has_network,
)
from askgraph.router.meaning.ties import Links, Tie
from askgraph.router.meaning.values import Limit
from askgraph.router.parser.rules import Category

ROLE = Category[Tie]("ROLE")  # dependents, friends of friends, ferry destinations
STATE = Category[Tie]("STATE")  # [is] part of, cited by, within 2 hops of
LINKS = Category[Links]("LINKS")  # roads, outgoing routes
MEANS = Category[Tie]("MEANS", needs=has_network)  # [by] road, ferries or roads
BOUND = Category[Tie]("BOUND", needs=has_network)  # within 2 hops, in at most 3 days
GRAPH = Category[Tie]("GRAPH", needs=has_network)  # the network, the broader hierarchy
TARGET = Category[Limit]("TARGET", True, has_graph)  # where a tie leads: Ann, nothing, 3 others
DEGREE = Category[Plan]("DEGREE", True, has_graph)  # what a node has so many of: routes out
