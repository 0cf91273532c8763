"""Windows, and compound growth."""

from askgraph.reasoning.algebra.plan import THIS, Gaps, Window, WindowFunction
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import OPEN, call, m, n, x, y, z

SPANNED: dict[WindowFunction, str] = {
    "sum": "total", "average": "average", "minimum": "minimum", "maximum": "maximum",
    "count": "count",
}  # fmt: skip
_GAPS: dict[Gaps, str] = {"blank": "", "zero": ", gaps as zero", "skipped": ", skipping gaps"}


def _windows(article: str) -> list[Rule]:
    forms: list[tuple[str, str, WindowFunction, int]] = [
        ("previous", "", "previous", 1),
        ("earlier", ", {n:count} back", "previous", n),
        ("streak", "", "streak", 0),
        *((f"running {word}", "", name, 0) for name, word in SPANNED.items()),
        *((f"moving {word}", ", over {n:count}", name, n) for name, word in SPANNED.items()),
    ]
    value = "{y:measure tight}"
    return [
        *(rule(f"{article} {name} (by {{m:path}}{reach}{said}) "
               f"{'' if function == 'previous' else 'of'} {value}",
               Window(THIS, function, y, m, span, gaps))
          for name, reach, function, span in forms for gaps, said in _GAPS.items()),
        rule(f"{article} sum (over every {{m:path}}) of {value}", Window(THIS, "total", y, m)),
        rule(f"{article} place (over every {{m:path}}) by {value}", Window(THIS, "rank", y, m)),
    ]  # fmt: skip


WINDOWS: dict[str, list[Rule]] = {
    "quantity": _windows(""),
    "thing": [
        *_windows("its"),
        rule(
            "the compound growth (over {z:thing open} periods) from {x:thing} to {y:thing tail}",
            call("compound", x, y, z),
            OPEN,
        ),
    ],
}
