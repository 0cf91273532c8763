"""Plans in English. One table of templates, `grammar`, words them and reads them back."""

from functools import lru_cache

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import Plan, Query, Rank
from askgraph.reasoning.algebra.shapes import Shape
from askgraph.reasoning.wording.headings import heading
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.vocabulary import Vocabulary
from askgraph.reasoning.wording.writer import Writer

# The parts of one knowledge base each make a `Wording`, one after another.
_vocabulary = lru_cache(1)(Vocabulary)


class Wording:
    """Words well-typed plans. `this` is the shape of the current element, if there is one."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.vocabulary = _vocabulary(schema)

    def question(self, query: Query) -> str:
        """A question that no other query has."""
        text = Writer(self.vocabulary).text("question", query, Scope(self.schema))
        return text[0].upper() + text[1:]

    def phrase(self, plan: Plan, this: Shape | None = None) -> str:
        """A noun phrase: `the orders whose freight is greater than 5`."""
        return Writer(self.vocabulary).text("value", plan, Scope(self.schema).inside(this))

    def heading(self, plan: Plan, this: Shape | None = None) -> str:
        """A column's name, which leaves out most conditions: `total freight`."""
        return heading(plan, Scope(self.schema).inside(this))

    def counted(self, plan: Plan, many: bool) -> str:
        """A closed set as it would follow a number: `orders whose freight is greater than 5`."""
        category = "counted" if many else "noun"
        return Writer(self.vocabulary).text(category, plan, Scope(self.schema))

    def degree(self, plan: Rank) -> str:
        """What the winners of a closed ranking for one place have: `the highest freight`."""
        terms = plan.by, plan.descending, plan.count, plan.nth, plan.within
        return Writer(self.vocabulary).text("degree", terms, Scope(self.schema).over(plan.of))
