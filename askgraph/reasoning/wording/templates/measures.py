"""Values of the current element, with no article: "customer's country", "number of orders"."""

from askgraph.reasoning.algebra.plan import THIS, Aggregate, Const
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import (
    COUNT,
    EXTREMES,
    INFIXES,
    OPEN,
    PERIODS,
    SUMMARIES,
    TAIL,
    by,
    call,
    f,
    keys,
    m,
    n,
    x,
    y,
)
from askgraph.reasoning.wording.views import (
    chain,
    without_keys,
)

# fmt: off
MEASURES: dict[str, list[Rule]] = {
    "path": [
        rule("{m:member agrees}", m, when="m not plural"),
        rule("{m:member plural}", m, when="m plural"),
        rule("{m:member}'s {x:path agrees @m}", chain(m, x), when="m not plural"),
    ],
    "quantity": [
        rule("{x:path agrees}", x),
        rule("<value|values>", THIS, when="it value"),
        *(rule(f"<{o}|{o}s> of {{x:path}}", call(o, x)) for o in PERIODS),
        rule("number of days from {x:path} to {y:path}", call("days", x, y), TAIL),
        rule("number of years from {x:path} to {y:path}", call("years", x, y), TAIL),
        rule("number of {x:own plural}", COUNT),
        rule("number of {x:counted}", COUNT, when="x not closed"),
        rule("{f,y:summary @x}{x:members}", Aggregate(f, x, y)),
        rule("{f,y:summary @x} across {x:range}", Aggregate(f, x, y), TAIL, when="x not closed"),
    ],
    "measure": [
        rule("{x:quantity agrees}", x),
        rule("identity", THIS, when="it not value"),
        rule("{x:formula}", x),
        rule("({x:value open})", x),
    ],
    "formula": [
        rule(f"{{x:term tight}} {word} {{y:term tight}}", call(o, x, y), OPEN)
        for o, word in INFIXES.items()
    ],
    "term": [
        rule("{x:quantity}", x),
        rule("{x:constant}", Const((x,))),
        rule("({x:formula open})", x),
    ],
    "summary": [
        *(rule(f"{word} {{y:measure tight}}", (function, y))
          for function, word in SUMMARIES.items()),
        *(rule(f"{word} {{y:measure tight}}", ("maximum" if high else "minimum", y),
               when=f"y {kind}")
          for word, high, kind in EXTREMES),
    ],
    "standing": [
        rule("with {x:degree}", x),
        rule("{x:place}", x),
    ],
    "degree": [
        # The highest of the highest prices is just the highest price.
        *(rule(f"the {word} {{y:path @x}} across {{x:range}}",
               (Aggregate("maximum" if high else "minimum", x, y), high, 1, False, ()), TAIL,
               when=f"y {kind}, x not closed")
          for word, high, kind in EXTREMES),
        *(rule(f"the {word} {{by,keys:basis}}", (by, high, 1, False, keys), when=f"by {kind}")
          for word, high, kind in EXTREMES),
        *(rule(f"the {{n:ordinal}} {word} {{by,keys:basis}}", (by, high, n, True, keys),
               when=f"by {kind}")
          for word, high, kind in EXTREMES),
    ],
    "best": [
        rule("{x:degree}", without_keys(x)),
    ],
    "place": [
        rule(f"in the {word} {{n:count}} by {{by,keys:basis}}", (by, high, n, False, keys),
             when=f"by {kind}")
        for word, high, kind in (*EXTREMES[:2], ("top", True, "not dated"),
                                 ("bottom", False, "not dated"))
    ],
    "basis": [
        rule("{by:measure}", (by, ())),
        rule("{by:measure} for its {keys:measure list tail}", (by, keys), OPEN),
    ],
}
# fmt: on
