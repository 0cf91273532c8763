"""Whole queries."""

from askgraph.reasoning.algebra.plan import Aggregate, Filter, Passage, Path, Project, Rank, Sort
from askgraph.reasoning.wording.rules import Rule, rule
from askgraph.reasoning.wording.templates.terms import (
    COMPARISONS,
    COUNT,
    EXISTS,
    GROUPS,
    RANK,
    RANKED_GROUPS,
    RANKED_TYPE,
    TEST,
    by,
    c,
    call,
    down,
    keys,
    n,
    nth,
    of,
    t,
    x,
    y,
    ys,
)
from askgraph.reasoning.wording.views import (
    distinct,
    listing,
    ranking,
    sorted_by,
    totals,
)

# fmt: off
QUESTIONS: dict[str, list[Rule]] = {
    "question": [
        rule("how is {x:thing open} connected to {y:thing open}?", Path(x, y)),
        rule("what do the documents say about {ys:constant list}?", Passage(None, ys)),
        rule("for {x:thing open}, what do the documents say about {ys:constant list}?",
             Passage(x, ys)),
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
        rule("among {of:thing open}, for each {ys:measure list open @of}, {y:columns @x}",
             listing(GROUPS, y)),
        rule("among {of:thing open}, grouped by {ys:measure list open @of}, {y:columns @x}",
             Project(GROUPS, y), when="it not listing"),
        rule("{ys:brief @of} of each {of:noun}", listing(of, ys),
             when="of entity, of plural, of not filtered, ys path"),
        rule("for each {of:noun open}, {ys:request @of}", listing(of, ys),
             when="of plural, of not filtered"),
        rule("{of:selection open}, and {ys:request @of}", listing(of, ys),
             number="of"),
        # Rows that do not say whose they are must say "shown alone": few who ask want that.
        rule("what are the {ys:path list plural @of} of {of:thing}", Project(of, ys),
             when="of entity, of plural, it identified"),
        rule("{ys:brief @of} of each {of:noun}", Project(of, ys),
             when="of entity, of plural, it identified, it wide"),
        rule("{ys:brief @of} of {of:thing}", Project(of, ys), when="of entity, of not plural"),
        rule("for each {of:noun open}, {ys:request open @of}, shown alone", Project(of, ys)),
    ],
    "columns": [
        rule("what <is|are> the {x:measure}", (x,), number="x"),
        rule("what are the {ys:measure list}", ys),
    ],
    "brief": [
        rule("what <is|are> the {x:measure tight}", (x,), number="x"),
        rule("what are the {ys:measure list tight}", ys),
    ],
    "request": [
        rule("what is its {x:formula}", (x,), when="x not plural"),
        rule("what is {x:value}", (x,), when="x not plural, x infix, x not closed"),
        rule("what is its {x:measure}", (x,), when="x not plural"),
        # "Its supplier's country and price" would give the price to the supplier.
        rule("what are its {ys:measure list}", ys, when="ys not possessive"),
        rule("what are its {ys:measure owned}", ys),
    ],
    "selection": [
        rule("for each {keys:measure list open @t}, which {t:type} has {y,down,n,nth:best @t}",
             Rank(t, y, down, n, nth, keys)),
        rule("among {of:thing open}, for each {keys:measure list open @of}, which has "
             "{y,down,n,nth:best @of}", Rank(of, y, down, n, nth, keys), when="of entity"),
        rule("which {t:type} has {by,down,n,nth,keys:degree @t}", RANKED_TYPE,
             when="it not plural"),
        rule("which {t:type plural} are {by,down,n,nth,keys:place @t}", RANKED_TYPE,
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
        rule("which {t:type plural} {c:verb plural @t}", Filter(t, c)),
        rule("which is the literal {x:thing}", x, when="x constant"),
        rule("which <is|are> {x:thing}", x, number="x"),
    ],
    "ask": [
        rule("how many {of:head plural} are there {c:clauses plural @of}",
             Aggregate("count", Filter(of, c)), when="of not repeating"),
        rule("how many {x:counted open} are there", COUNT),
        rule("is there a {x:noun}", EXISTS),
        rule("is {x:operand} equal to {y:operand}", call("=", x, y)),
        rule("is {x:operand} {op,ys:complement}", TEST, when="ys not plural, x not plural"),
        rule("is it true that {x:statement}", x, when="x verdict"),
        # 'What is "Acme"?' asks about Acme, and not for the word back.
        rule("what is the literal {x:thing}", x, when="x constant"),
        rule("what <is|are> {x:value}", x, when="x not verdict", number="x"),
    ],
}
# fmt: on
