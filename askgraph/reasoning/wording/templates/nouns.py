"""Sets and values as noun phrases."""

from askgraph.reasoning.algebra.plan import THIS, Aggregate, Combine, Const, Filter, Group, Members
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import (
    COUNT,
    GROUPS,
    INFIXES,
    NAMED,
    OPEN,
    PERIODS,
    RANK,
    RANKED_TYPE,
    TAIL,
    c,
    call,
    f,
    keys,
    m,
    of,
    t,
    x,
    y,
    ys,
)
from askgraph.reasoning.wording.views import (
    step,
)

# fmt: off
NOUNS: dict[str, list[Rule]] = {
    "value": [
        rule("{x:thing open} as a percentage of {y:thing}", call("percent", x, y), OPEN,
             when="y aggregate"),
        *(rule(f"{{x:thing}} {word} {{y:thing tail}}", call(o, x, y), OPEN)
          for o, word in INFIXES.items()),
        rule("whether {x:statement}", x, OPEN, when="x verdict"),
        rule("{x:thing}", x),
    ],
    "thing": [
        rule("({x:value open})", x, when="x infix"),
        rule("({x:value open})", x, when="x verdict"),
        rule("it", THIS),
        rule("{x:constant}", Const((x,))),
        rule("the values ({ys:constant several})", Const(ys)),
        rule("its {x:path}", x),
        rule("its {x:own agrees}", x, when="x not path", number="x"),
        rule("its number of {x:own plural}", COUNT),
        rule("its {f,y:summary @x}{x:members}", Aggregate(f, x, y)),
        rule("the number of {x:counted}", COUNT),
        rule("the number of {x:counted tight} that share its {keys:measure list tail @x}",
             Aggregate("count", x, None, keys), OPEN),
        rule("the average {y:measure @x} per {ys:measure list @of} among {of:thing}",
             Aggregate("average", GROUPS, y), TAIL, when="y aggregate"),
        rule("the average {y:measure @x} per {x:noun}", Aggregate("average", x, y), TAIL,
             when="y aggregate, x not repeating"),
        rule("the {f,y:summary @x} of {x:range}", Aggregate(f, x, y), TAIL),
        rule("the {f,y:summary @x} of {x:range tight} that share its {keys:measure list tail @x}",
             Aggregate(f, x, y, keys), OPEN),
        *(rule(f"the {o} of {{x:thing}}", call(o, x), TAIL) for o in PERIODS),
        rule("the absolute value of {x:thing}", call("abs", x), OPEN),
        rule("the percentage growth from {x:thing} to {y:thing tail}", call("growth", x, y), OPEN),
        rule("the number of days from {x:thing} to {y:thing tail}", call("days", x, y), TAIL),
        rule("the number of years from {x:thing} to {y:thing tail}", call("years", x, y), TAIL),
        rule("the {x:noun agrees}", x, when="x noun", number="x"),
    ],
    "range": [
        rule("the different {x:noun plural}", x, when="x value, x plural"),
        rule("{x:thing}", x),
    ],
    "counted": [
        rule("different {x:noun plural}", x, when="x repeating"),
        rule("{x:noun plural}", x, when="x not repeating"),
    ],
    "operand": [
        rule("one of {x:thing}", x, when="x plural"),
        rule("{x:thing}", x, when="x not plural"),
    ],
    # A set with no article.
    "noun": [
        rule("{t:type agrees}", t),
        rule("{x:named agrees}", x),
        rule("{of:head agrees} {c:clauses agrees @of}", Filter(of, c), OPEN),
        rule("{t:type agrees} {by,down,n,nth,keys:standing @t}", RANKED_TYPE, OPEN),
        rule("{of:kind agrees} {by,down,n,nth,keys:standing @of} among {of:thing}", RANK, OPEN),
        rule("{m:member agrees @of} of {of:thing}", step(of, m), TAIL),
        rule("<group|groups> (by {keys:measure list open @of}) of {of:thing}", Group(of, keys),
             TAIL),
        rule("{x:kind agrees} in either {x:thing} or {y:thing tail}", Combine("union", x, y), OPEN),
        rule("{x:kind agrees} in both {x:thing} and {y:thing tail}",
             Combine("intersection", x, y), OPEN),
        rule("{x:kind agrees} in {x:thing} but not in {y:thing tail}",
             Combine("difference", x, y), OPEN),
        rule("{x:kind agrees} (namely {x:value open})", x, when="x not noun"),
    ],
    "named": [
        rule("{t:type agrees} {m:naming @t} {ys:constant choices}", NAMED),
    ],
    # A set that a clause can follow, since it ends in no other noun that could take one.
    "head": [
        rule("{t:type agrees}", t),
        rule("{m:member agrees @of} of the {of:named}", step(of, m), TAIL, when="of not plural"),
        rule("{m:member agrees @of} (of {of:thing open})", step(of, m)),
        rule("{x:kind agrees} (among {x:thing open})", x),
    ],
    # What the current element has: "orders whose ...".
    "own": [
        rule("{m:member agrees}", m, when="m entity"),
        rule("{m:member agrees} {c:clauses agrees @m}", Filter(m, c), OPEN, when="m entity"),
    ],
    "members": [
        rule("", Members(THIS)),
    ],
}
# fmt: on
