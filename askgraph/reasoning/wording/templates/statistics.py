"""Parts of moments, durations, conversions, bands and the statistics that take a second term."""

from typing import Any

from askgraph.reasoning.algebra.plan import Aggregate, Const, Operator, Percentile
from askgraph.reasoning.wording.rules import End, Rule, rule
from askgraph.reasoning.wording.templates.terms import (
    FISCAL,
    PARTS,
    TAIL,
    call,
    m,
    n,
    x,
    y,
    z,
)
from askgraph.reasoning.wording.views import whole_percentile

_SPANS: tuple[Operator, ...] = ("seconds", "months")
_ELAPSED = {"minutes": "minutes", "hours": "hours", "days": "elapsed days"}


def _converted(value: Any, source: Any, target: Any) -> Any:
    return call("convert", value, Const((source,)), Const((target,)))


def _of_values(article: str, part: str, last: str) -> list[Rule]:
    """Each reads alike with an article and without: `part` and `last` are its operands' slots."""
    span = f"from {{x:{part}}} to {{y:{last}}}"
    return [
        *(rule(f"{article} {words} of {{x:{last}}}", call(o, x), TAIL if article else End.TIGHT)
          for o, words in PARTS.items()),
        *(rule(f"{article} {words} (from month {{n:constant}}) of {{x:{last}}}",
               call(o, x, Const((n,))), TAIL)
          for o, words in FISCAL.items()),
        *(rule(f"{article} number of {o} {span}", call(o, x, y), TAIL) for o in _SPANS),
        *(rule(f"{article} number of {words} {span}",
               _converted(call("seconds", x, y), "seconds", unit), TAIL)
          for unit, words in _ELAPSED.items()),
    ]  # fmt: skip


_CORRELATION = Aggregate("correlation", x, y, (), z)

# fmt: off
STATISTICS: dict[str, list[Rule]] = {
    "quantity": [
        *_of_values("", "path", "path"),
        rule("band (of width {n:constant}) of {x:measure tail}", call("band", x, Const((n,))),
             TAIL),
        rule("conversion (from {m:constant} to {n:constant}) of {x:measure tail}",
             _converted(x, m, n), TAIL),
        rule("correlation (of {y:measure tail @x} with {z:measure open @x}){x:members}",
             _CORRELATION),
    ],
    "thing": [
        *_of_values("the", "thing", "thing tail"),
        rule("the band (of width {n:constant}) of {x:thing tail}", call("band", x, Const((n,))),
             TAIL),
        rule("the conversion (from {m:constant} to {n:constant}) of {x:thing tail}",
             _converted(x, m, n), TAIL),
        rule("the correlation (of {y:measure tail @x} with {z:measure open @x}) among {x:range}",
             _CORRELATION, TAIL),
    ],
    "summary": [
        rule("{n:ordinal} percentile of {y:measure tight}", (whole_percentile(n), y)),
        rule("percentile ({n:constant}) of {y:measure tight}", (Percentile(n), y)),
    ],
}
# fmt: on
