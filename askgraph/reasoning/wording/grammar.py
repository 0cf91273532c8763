"""The templates, by category. A plan is worded by the first rule whose every part can be worded.

`rules.py` explains the notation. The categories with no rules here are single labels
(`vocabulary.py`) and constants (`literals.py`). No rule may begin with its own category.
"""

from askgraph.reasoning.plan import (
    THIS,
    Aggregate,
    Apply,
    Combine,
    Const,
    Filter,
    Function,
    Get,
    Group,
    Members,
    Operator,
    Path,
    Plan,
    Project,
    Rank,
    Sort,
)
from askgraph.reasoning.wording.patterns import alias, variables
from askgraph.reasoning.wording.rules import End, Rule, rule
from askgraph.reasoning.wording.views import (
    chain,
    distinct,
    items,
    listing,
    ranking,
    sorted_by,
    step,
    totals,
)

TAIL, OPEN = End.TAIL, End.OPEN
x, y, z, c, m, n, t, f, op, of, by, ys, keys = variables("x y z c m n t f op of by ys keys")
down, nth = variables("down nth")


def _apply(operator: Operator, *operands: Plan) -> Apply:
    return Apply(operator, operands)


def _not(condition: Plan) -> Apply:
    return _apply("not", condition)


EXISTS = _apply("exists", x)
TEST = Apply(op, items(x, ys))
RANK = Rank(of, by, down, n, nth, keys)
RANKED_ALL = Rank(t, by, down, n, nth, keys)
GROUPS = alias(x, Group(of, ys))
RANKED_GROUPS = Rank(GROUPS, by, down, n, nth, keys)
NAMED = Filter(t, _apply("=", Get(THIS, m), Const(ys)))
COUNT = Aggregate("count", x)
FLAG = _apply("=", m, Const((True,)))

PERIODS: tuple[Operator, ...] = ("year", "quarter", "month", "week", "day", "weekday")
INFIXES: dict[Operator, str] = {
    "+": "plus", "-": "minus", "*": "times", "/": "divided by", "percent": "as a percentage of",
}  # fmt: skip
# For each ordering: its words for values in general, for dates, and for a number of things.
ORDERINGS: dict[Operator, tuple[str, str, str]] = {
    ">": ("greater than", "after", "more than"),
    "<": ("less than", "before", "fewer than"),
    ">=": ("at least", "on or after", "at least"),
    "<=": ("at most", "on or before", "at most"),
}
TEXT_TESTS: dict[Operator, tuple[str, str]] = {
    "contains": ("contain", ""), "starts_with": ("start", "with"), "ends_with": ("end", "with"),
}  # fmt: skip
EXTREMES = (("latest", True, "dated"), ("earliest", False, "dated"),
            ("highest", True, "not dated"), ("lowest", False, "not dated"))  # fmt: skip
SUMMARIES: dict[Function, str] = {"sum": "total", "average": "average", "median": "median"}
# How the third of three columns may be worked out from the other two.
COMPARISONS: dict[str, Plan] = {
    **{f"the first {word} the second": _apply(o, x, y) for o, word in INFIXES.items()},
    **{f"the second {word} the first": _apply(o, y, x) for o, word in INFIXES.items()},
    "the gap between the two": _apply("abs", _apply("-", x, y)),
    "the percentage growth from the first to the second": _apply("growth", x, y),
}

# fmt: off
_QUESTIONS: dict[str, list[Rule]] = {
    "question": [
        rule("how is {x:thing open} connected to {y:thing open}?", Path(x, y)),
        rule("{x:table open}?", sorted_by(x, ())),
        rule("{x:table open}, sorted by {ys:sort then open @x}?", sorted_by(x, ys)),
    ],
    "sort": [
        rule("{by:measure open} in descending order", Sort(by, True)),
        rule("{by:measure open} in ascending order", Sort(by, False)),
    ],
    "table": [
        rule("what are the different {ys:path list plural @of} of {of:thing}",
             distinct(Project(of, ys)), when="of entity"),
        rule("{x:rows open}, without repeats", distinct(x)),
        rule("{x:rows}", x),
    ],
    "rows": [
        *(rule(f"{{x:ask open}}, {{y:ask open}}, and what is {words}", Project(None, (x, y, third)))
          for words, third in COMPARISONS.items()),
        # "What is the price of X" is kept for the query that has a row for X.
        rule("what is the result for {x:value}", Project(None, (x,)),
             when="x member, x not verdict"),
        rule("{ys:ask series}", Project(None, ys)),
        rule("{of:selection}", ranking(of)),
        rule("{of:selection open}, shown alone", listing(of, ()), when="of ranked"),
        rule("{of:selection}", listing(of, ()), when="of not ranked"),
        # Not for entities: "for each customer" would promise those that are in no group.
        rule("for each {keys:measure list open @ys}, {ys:ask series}", totals(keys, ys),
             when="keys value"),
        rule("among {of:thing open}, for each {ys:measure list open @of}, {y:request @x}",
             listing(GROUPS, y)),
        rule("{ys:columns @of} of each {of:noun}", listing(of, ys),
             when="of plural, of not filtered, ys path"),
        rule("for each {of:noun open}, {ys:request @of}", listing(of, ys),
             when="of plural, of not filtered"),
        rule("{of:selection open}, with <its|their> {ys:measure list @of}", listing(of, ys),
             number="of"),
        rule("what are the {ys:path list plural @of} of {of:thing}", Project(of, ys),
             when="of entity, of plural"),
        rule("{ys:columns @of} of {of:thing}", Project(of, ys), when="of entity, of not plural"),
        rule("for each {of:noun open}, {ys:request open @of}, shown alone", Project(of, ys)),
    ],
    "columns": [
        rule("what <is|are> the {x:path}", (x,), number="x"),
        rule("what are the {ys:path list}", ys),
    ],
    "request": [
        rule("what is its {x:measure}", (x,), when="x not plural"),
        rule("what are its {ys:measure list}", ys),
    ],
    "selection": [
        rule("which {t:type} has {by,down,n,nth,keys:degree @t}", RANKED_ALL, when="it not plural"),
        rule("which {t:type plural} are {by,down,n,nth,keys:place @t}", RANKED_ALL,
             when="n not one", number="it"),
        rule("among {of:thing open}, which {ys:measure list agrees @of} <has|have> "
             "{by,down,n,nth,keys:degree @x}", RANKED_GROUPS, number="it"),
        rule("among {of:thing open}, which {ys:measure list plural @of} are "
             "{by,down,n,nth,keys:place @x}", RANKED_GROUPS, number="it"),
        rule("among {of:thing open}, which <has|have> {by,down,n,nth,keys:degree @of}", RANK,
             number="it"),
        rule("among {of:thing open}, which are {by,down,n,nth,keys:place @of}", RANK, number="it"),
        rule("among {of:thing open}, which are the {ys:measure list plural @of} "
             "{c:clauses agrees @x}", Filter(GROUPS, c), number="it"),
        rule("which <is|are> {x:thing}", x, number="x"),
    ],
    "ask": [
        rule("how many {of:head plural} are there {c:clauses plural @of}",
             Aggregate("count", Filter(of, c)), when="of not repeating"),
        rule("how many {x:counted open} are there", COUNT),
        rule("is there a {x:noun}", EXISTS),
        rule("is {x:operand} equal to {y:operand}", _apply("=", x, y)),
        rule("is {x:operand} {op,ys:complement}", TEST, when="ys not plural, x not plural"),
        rule("is it true that {x:statement}", x, when="x verdict"),
        rule("what <is|are> {x:value}", x, when="x not verdict", number="x"),
    ],
}

_NOUNS: dict[str, list[Rule]] = {
    "value": [
        *(rule(f"{{x:thing}} {word} {{y:thing tail}}", _apply(o, x, y), OPEN)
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
        rule("the average {y:measure @x} per {x:noun}", Aggregate("average", x, y), TAIL,
             when="y aggregate, x not repeating"),
        rule("the {f,y:summary @x} of {x:range}", Aggregate(f, x, y), TAIL),
        rule("the {f,y:summary @x} of {x:range tight} that share its {keys:measure list tail @x}",
             Aggregate(f, x, y, keys), OPEN),
        *(rule(f"the {o} of {{x:thing}}", _apply(o, x), TAIL) for o in PERIODS),
        rule("the absolute value of {x:thing}", _apply("abs", x), OPEN),
        rule("the percentage growth from {x:thing} to {y:thing tail}", _apply("growth", x, y), OPEN),
        rule("the number of days from {x:thing} to {y:thing tail}", _apply("days", x, y), TAIL),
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
        rule("{t:type agrees} {by,down,n,nth,keys:standing @t}", RANKED_ALL, OPEN),
        rule("{of:kind agrees} {by,down,n,nth,keys:standing @of} among {of:thing}", RANK, OPEN),
        rule("{m:member agrees @of} of {of:thing}", step(of, m), TAIL),
        rule("<group|groups> (by {keys:measure list open @of}) of {of:thing}", Group(of, keys), TAIL),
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

# Values of the current element, with no article: "customer's country", "number of orders".
_MEASURES: dict[str, list[Rule]] = {
    "path": [
        rule("{m:member agrees}", m, when="m not plural"),
        rule("{m:member plural}", m, when="m plural"),
        rule("{m:member}'s {x:path agrees @m}", chain(m, x), when="m not plural"),
    ],
    "quantity": [
        rule("{x:path agrees}", x),
        rule("<value|values>", THIS, when="it value"),
        *(rule(f"<{o}|{o}s> of {{x:path}}", _apply(o, x)) for o in PERIODS),
        rule("number of days from {x:path} to {y:path}", _apply("days", x, y), TAIL),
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
        rule(f"{{x:term tight}} {word} {{y:term tight}}", _apply(o, x, y), OPEN)
        for o, word in INFIXES.items()
    ],
    "term": [
        rule("{x:quantity}", x),
        rule("{x:constant}", Const((x,))),
        rule("({x:formula open})", x),
    ],
    "summary": [
        *(rule(f"{word} {{y:measure tight}}", (function, y)) for function, word in SUMMARIES.items()),
        *(rule(f"{word} {{y:measure tight}}", ("maximum" if high else "minimum", y), when=f"y {kind}")
          for word, high, kind in EXTREMES),
    ],
    "standing": [
        rule("with {x:degree}", x),
        rule("{x:place}", x),
    ],
    "degree": [
        *(rule(f"the {word} {{by,keys:basis}}", (by, high, 1, False, keys), when=f"by {kind}")
          for word, high, kind in EXTREMES),
        *(rule(f"the {{n:ordinal}} {word} {{by,keys:basis}}", (by, high, n, True, keys),
               when=f"by {kind}")
          for word, high, kind in EXTREMES),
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

_CONDITIONS: dict[str, list[Rule]] = {
    "clauses": [
        rule("{ys:clause and agrees}", Apply("and", ys), OPEN),
        rule("{ys:clause or agrees}", Apply("or", ys), OPEN),
        rule("{c:clause agrees}", c, when="c not joined"),
    ],
    "clause": [
        rule("({c:clauses open agrees})", c, when="c joined"),
        rule("that <has|have> a {x:own}", EXISTS),
        rule("that <has|have> no {x:own agrees}", _not(EXISTS), number="x"),
        *(rule(f"that <has|have> {words} {{y:constant}} {{x:own plural}}",
               _apply(o, COUNT, Const((y,))))
          for o, words in {"=": "exactly", **{o: w[2] for o, w in ORDERINGS.items()}}.items()),
        rule("that <is|are> {m:condition}", m),
        rule("that <is|are> not {m:condition}", _not(m)),
        rule("that <is|are> {m:member}", FLAG, when="m participle"),
        rule("that <is|are> not {m:member}", _not(FLAG), when="m participle"),
        rule("whose {x:path} is {m:condition @x}", step(x, m), when="x not plural"),
        rule("whose {x:path} is not {m:condition @x}", _not(step(x, m)), when="x not plural"),
        rule("whose {x:quantity} {op,ys:predicate}", TEST, when="x not plural"),
        rule("whose {x:quantity} {op,ys:denial}", _not(TEST), when="x not plural"),
        rule("that {op,ys:predicate agrees}", Apply(op, items(THIS, ys))),
        rule("that {op,ys:denial agrees}", _not(Apply(op, items(THIS, ys)))),
        rule("for which {c:fact}", c, when="c not joined"),
    ],
    "statement": [
        rule("{ys:fact and}", Apply("and", ys), OPEN),
        rule("{ys:fact or}", Apply("or", ys), OPEN),
        rule("{c:fact}", c, when="c not joined"),
    ],
    "fact": [
        rule("({c:statement open})", c, when="c joined"),
        rule("{x:thing} is not blank", EXISTS, when="x value, x not plural"),
        rule("{x:thing} is blank", _not(EXISTS), when="x value, x not plural"),
        rule("there is a {x:noun}", EXISTS),
        rule("there is no {x:noun}", _not(EXISTS)),
        rule("{x:operand} is {m:condition @x}", step(x, m)),
        rule("{x:thing} is not {m:condition @x}", _not(step(x, m)), when="x not plural"),
        rule("{x:operand} {op,ys:predicate}", TEST),
        rule("{x:thing} {op,ys:denial}", _not(TEST), when="x not plural"),
        rule("it is false that ({c:statement open})", _not(c)),
        rule("all of ({c:statement open}) holds", _apply("and", c)),
        rule("any of ({c:statement open}) holds", _apply("or", c)),
        rule("{x:operand} holds", x, when="x not verdict"),
    ],
    "predicate": [
        rule("<is|are> {x:complement}", x),
        *(rule(f"<{verb}s|{verb}> {particle} {{y:object}}", (o, (y,)))
          for o, (verb, particle) in TEXT_TESTS.items()),
    ],
    # "Is not less than one of them" would leave open what the "not" covers.
    "denial": [
        rule("<is|are> blank", ("exists", ())),
        rule("<is|are> not {op,ys:complement}", (op, ys), when="op equality"),
        rule("<is|are> not {op,ys:complement}", (op, ys), when="op not equality, ys not plural"),
        *(rule(f"<does|do> not {verb} {particle} {{y:thing}}", (o, (y,)), when="y not plural")
          for o, (verb, particle) in TEXT_TESTS.items()),
    ],
    "complement": [
        rule("not blank", ("exists", ())),
        rule("{y:object}", ("=", (y,))),
        rule("other than {y:operand}", ("!=", (y,))),
        *(rule(f"{words[1]} {{y:operand}}", (o, (y,)), when="y dated")
          for o, words in ORDERINGS.items()),
        *(rule(f"{words[0]} {{y:operand}}", (o, (y,)), when="y not dated")
          for o, words in ORDERINGS.items()),
        rule("between {y:operand} and {z:operand tail}", ("between", (y, z))),
    ],
    "object": [
        rule("{ys:constant choices}", Const(ys)),
        rule("{y:operand}", y, when="y not constant"),
    ],
}
# fmt: on

GRAMMAR = _QUESTIONS | _NOUNS | _MEASURES | _CONDITIONS
