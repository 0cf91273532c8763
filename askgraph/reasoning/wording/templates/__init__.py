"""The templates, by category. A plan is worded by the first rule whose every part can be worded.

`rules.py` explains the notation. The categories with no rules here are single labels
(`vocabulary.py`) and constants (`literals.py`). No category may begin with itself, and no two
queries may come out as the same text: the round-trip test finds those that do.
"""

from askgraph.reasoning.wording.templates.conditions import CONDITIONS
from askgraph.reasoning.wording.templates.graphs import GRAPHS
from askgraph.reasoning.wording.templates.measures import MEASURES
from askgraph.reasoning.wording.templates.nouns import NOUNS
from askgraph.reasoning.wording.templates.questions import QUESTIONS
from askgraph.reasoning.wording.templates.statistics import STATISTICS
from askgraph.reasoning.wording.templates.windows import WINDOWS

_CORE = QUESTIONS | NOUNS | MEASURES | CONDITIONS
TABULAR = {
    name: [*rules, *STATISTICS.get(name, ()), *WINDOWS.get(name, ())]
    for name, rules in _CORE.items()
}
GRAMMAR = {name: [*GRAPHS.get(name, ()), *TABULAR.get(name, ())] for name in TABULAR | GRAPHS}
