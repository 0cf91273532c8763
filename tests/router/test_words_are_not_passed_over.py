"""Words that would change the answer, in places where a rule could skip them unread."""

import pytest


@pytest.mark.parametrize(
    "question",
    [
        "number of orders by employee, including employees with late orders",
        "number of orders by employee, including suppliers with none",
        "number of orders by employee, including those with no products",
        "How many customers are in Paris, excluding her?",
        "Who reports to Tomas Reyl, directly or through zorgle blips?",
        "Who reports to Tomas Reyl directly or through Marta Okonek?",
        "Which products were bought together?",
        "How many orders did they handle?",
        "How many orders does that customer have?",
        "How many more orders did Reyl supply than Ferrand?",
        "Which customers still order Sencha?",
    ],
)
def test_is_refused(trading, question):
    reply = trading.ask(question)
    assert reply.status == "refused", reply.reading


@pytest.mark.parametrize(
    ("question", "plain"),
    [
        ("number of orders by employee, including those with none", "number of orders by employee"),
        ("Which orders are still unshipped?", "Which orders are unshipped?"),
        (
            "Who reports to Tomas Reyl, directly or through others?",
            "Who reports to Tomas Reyl, directly or indirectly?",
        ),
    ],
)
def test_says_no_more_than_the_plain_question(trading, question, plain):
    assert trading.ask(question).plan == trading.ask(plain).plan is not None
