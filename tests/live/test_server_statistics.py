"""Every statistic and part of the clock on each server, as few random plans reach Trino."""

from decimal import Decimal

import pytest
from server_worlds import copied_world

from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Get,
    Group,
    Key,
    Members,
    Percentile,
    Project,
)
from askgraph.reasoning.algebra.shapes import FISCAL, PARTS
from askgraph.reasoning.execute import Executor

SALES, SOLD, QUANTITY = All("sales"), Get(THIS, "sold_at"), Get(THIS, "quantity")
WEIGHT, PRICE = Get(THIS, "weight"), Get(THIS, "price")
FIRST = Aggregate("minimum", SALES, SOLD)
CLOCK = (
    *(Apply(part, (SOLD,)) for part in PARTS),
    *(Apply(part, (SOLD, Const((Decimal(2),)))) for part in FISCAL),
    *(Apply(span, (FIRST, SOLD)) for span in ("seconds", "months")),
    Apply("hour", (Get(THIS, "currency"),)),
)
BELOW_ZERO = Apply("-", (WEIGHT, PRICE))
SCALED = (
    Apply("band", (BELOW_ZERO, Const((Decimal("2.5"),)))),
    Apply("convert", (WEIGHT, Const(("lb",)), Const(("kg",)))),
)
SPREADS = tuple(
    Aggregate(function, Members(THIS), QUANTITY)
    for function in (Percentile(Decimal("37.5")), "deviation", "variance")
)
QUERIES = (
    Project(SALES, (THIS, *CLOCK)),
    Project(All("goods"), (THIS, *SCALED)),
    Project(Group(SALES, (Apply("part_of_day", (SOLD,)),)), (Key(THIS), *SPREADS)),
    Project(None, (Aggregate("correlation", All("goods"), WEIGHT, against=PRICE),)),
)


@pytest.mark.parametrize("server", ["postgres", "trino"])
def test_a_server_agrees_with_the_memory_engine(tmp_path, new_scratch, server):
    snapshot, live = copied_world(tmp_path, 1, new_scratch(server))
    snapshot.respelt = frozenset()
    memory, remote = Executor(snapshot, "memory"), Executor(live)
    for query in QUERIES:
        expected = memory.rows(query)
        assert expected and remote.rows(query) == expected
