"""The kinds of phrase that rules build.

Mentions supply the rest: TYPE, ATTRIBUTE and CONDITION from the schema; NAME (a value in the data),
NAMES (one name with several marks), TITLE (words of the sheet's own name),
UNKNOWN (a name that is not), TEXT, NUMBER, ORDINAL, DATE, UNIT and SUFFIX; VERB, and UNDONE
for one with "un-"; and adjectives as PLAIN, MORE and MOST.
"""

from askgraph.reasoning.algebra.plan import Function, Query
from askgraph.router.meaning.values import (
    Determiner,
    Limit,
    Measure,
    Operand,
    Ordering,
    Quantity,
    Request,
    Scale,
    Test,
    Thing,
    Value,
)
from askgraph.router.parser.rules import Category

NAMED = Category[Thing]("NAMED")  # Ann, Tea or Coffee
NOUN = Category[Thing]("NOUN")  # late French orders
THING = Category[Thing]("THING")  # orders that Ann handled
FIELD = Category[Measure]("FIELD")  # list price, 2024 tea revenue
AMOUNT = Category[Quantity]("AMOUNT")  # the total revenue from tea
AMOUNTS = Category[tuple[Quantity, ...]]("AMOUNTS")  # the lowest and highest price
STUFF = Category[Quantity]("STUFF")  # what there may be more of: revenue, orders
FORMULA = Category[Quantity]("FORMULA")  # revenue minus freight
PAIR = Category[tuple[Quantity, Quantity]]("PAIR")  # sales in May and June, French to German sales
EXCESS = Category[tuple[Quantity, Quantity]]("EXCESS")  # more in May than June: the greater first
MOMENT = Category[Measure]("MOMENT")  # [days from] order [to] shipping
EARLIER = Category[Test]("EARLIER")  # the year before
FUNCTIONS = Category[tuple[Function, ...]]("FUNCTIONS")  # lowest and highest
VALUE = Category[Value]("VALUE")  # 12 kg, "Tea", May 2024
OPERAND = Category[Operand]("OPERAND")  # 12, the average, Ann's
COUNT = Category[Test]("COUNT")  # more than 5 [orders]
DETERMINER = Category[Determiner]("DETERMINER")  # no, every, only, both, at least 2 of
TEST = Category[Test]("TEST")  # over 12, starts with "A"
WHEN = Category[Test]("WHEN")  # before May 2024
GREATER = Category[Scale]("GREATER")  # older, more expensive
GREATEST = Category[Scale]("GREATEST")  # oldest, most expensive
DIRECTION = Category[Ordering]("DIRECTION")  # in descending order

PREFIX = Category[Limit]("PREFIX", headed=True)  # late, French, top 3
OBJECT = Category[Limit]("OBJECT", headed=True)  # no orders, a price over 12, the most revenue
ADJUNCT = Category[Limit]("ADJUNCT", headed=True)  # in France, last year, by month
QUALITY = Category[Limit]("QUALITY", headed=True)  # after a noun or "is": cheaper than 10
LIMIT = Category[Limit]("LIMIT", headed=True)  # any modifier after its head
KEYS = Category[Limit]("KEYS", headed=True)  # [by] country and year
SIDE = Category[Limit]("SIDE", headed=True)  # one side of a comparison
SIDES = Category[tuple[Limit, Limit]]("SIDES", headed=True)  # from May to June, in Rome than Oslo
ARGUMENT = Category[Limit]("ARGUMENT", headed=True)  # one of the things that follow a verb
ARGUMENTS = Category[Limit]("ARGUMENTS", headed=True)
COMPLEMENT = Category[Limit]("COMPLEMENT", headed=True)  # what follows "is"
PREDICATE = Category[Limit]("PREDICATE", headed=True)  # bought tea, did Ann handle
COLUMNS = Category[tuple[Quantity, ...]]("COLUMNS", headed=True)  # name, city and revenue
COLUMN = Category[tuple[Quantity, ...]]("COLUMN", headed=True)
SORT = Category[tuple[Ordering, ...]]("SORT", headed=True)  # sorted by price

REQUEST = Category[Request]("REQUEST")  # the names of the suppliers
TABLE = Category[Request]("TABLE")  # a request for several columns
ASKED = Category[Request]("ASKED")  # what are the names of the suppliers
QUESTION = Category[Query]("QUESTION")
