"""Conditions, as clauses that follow a noun and as statements."""

from decimal import Decimal

from askgraph.reasoning.algebra.plan import THIS, Apply, Const
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import (
    COUNT,
    EXISTS,
    FLAG,
    OPEN,
    ORDERINGS,
    TALLIES,
    TEST,
    TEXT_TESTS,
    c,
    call,
    m,
    negated,
    op,
    x,
    y,
    ys,
    z,
)
from askgraph.reasoning.wording.views import (
    items,
    step,
)

# fmt: off
CONDITIONS: dict[str, list[Rule]] = {
    "clauses": [
        rule("{ys:clause and agrees}", Apply("and", ys), OPEN),
        rule("{ys:clause or agrees}", Apply("or", ys), OPEN),
        rule("{c:clause agrees}", c, when="c not joined"),
    ],
    "clause": [
        rule("({c:clauses open agrees})", c, when="c joined"),
        rule("that {c:verb agrees}", c),
        rule("whose {x:path} is {m:condition @x}", step(x, m), when="x not plural"),
        rule("whose {x:path} is not {m:condition @x}", negated(step(x, m)), when="x not plural"),
        rule("whose {x:quantity} {op,ys:predicate}", TEST, when="x not plural"),
        rule("whose {x:quantity} {op,ys:denial}", negated(TEST), when="x not plural"),
        rule("for which {c:fact}", c, when="c not joined"),
    ],
    "verb": [
        rule("<has|have> a {x:own}", EXISTS),
        rule("<has|have> no {x:own plural}", negated(EXISTS), when="x plural"),
        rule("<has|have> no {x:own}", negated(EXISTS), when="x not plural"),
        *(rule(f"<has|have> {words} 1 {{x:own}}", call(o, COUNT, Const((Decimal(1),))))
          for o, words in TALLIES.items()),
        *(rule(f"<has|have> {words} {{y:constant}} {{x:own plural}}", call(o, COUNT, Const((y,))))
          for o, words in TALLIES.items()),
        rule("<is|are> {m:condition}", m),
        rule("<is|are> not {m:condition}", negated(m)),
        rule("<is|are> {m:member}", FLAG, when="m participle"),
        rule("<is|are> not {m:member}", negated(FLAG), when="m participle"),
        rule("{op,ys:predicate agrees}", Apply(op, items(THIS, ys))),
        rule("{op,ys:denial agrees}", negated(Apply(op, items(THIS, ys)))),
    ],
    "statement": [
        rule("{ys:fact and}", Apply("and", ys), OPEN),
        rule("{ys:fact or}", Apply("or", ys), OPEN),
        rule("{c:fact}", c, when="c not joined"),
    ],
    "fact": [
        rule("({c:statement open})", c, when="c joined"),
        rule("{x:thing} is not blank", EXISTS, when="x value, x not plural"),
        rule("{x:thing} is blank", negated(EXISTS), when="x value, x not plural"),
        rule("there is a {x:noun}", EXISTS),
        rule("there is no {x:noun}", negated(EXISTS)),
        rule("{x:operand} is {m:condition @x}", step(x, m)),
        rule("{x:thing} is not {m:condition @x}", negated(step(x, m)), when="x not plural"),
        rule("{x:operand} {op,ys:predicate}", TEST),
        rule("{x:thing} {op,ys:denial}", negated(TEST), when="x not plural"),
        rule("it is false that ({c:statement open})", negated(c)),
        rule("all of ({c:statement open}) holds", call("and", c)),
        rule("any of ({c:statement open}) holds", call("or", c)),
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
