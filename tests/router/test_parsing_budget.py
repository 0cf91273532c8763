"""All the parsing that a question causes counts against one limit."""

import pytest

from askgraph.router.meaning import costs
from askgraph.router.parser.context import Setting


@pytest.mark.parametrize(
    "question", ["orders customers products " * 4, "the manager of " * 24 + "Jonas Weidner"]
)
def test_a_question_with_its_offers_and_passages_stays_within_it(trading, monkeypatch, question):
    spent, spend = [], Setting.spend
    monkeypatch.setattr(costs, "MAX_WORK", 3000)
    monkeypatch.setattr(Setting, "spend", lambda self, n: (spend(self, n), spent.append(n)))
    assert trading.ask(question).refusal
    assert 0 < sum(spent) <= 3000
