"""An answer says what it assumed, and an empty one says what emptied it."""

import pytest


def notes(knowledge, question, code):
    reply = knowledge.ask(question)
    assert reply.status == "answered", reply.text
    return [note.message for note in reply.notes if note.code == code]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("How many French customers have a credit limit over 90000?", "no customers whose credit"),
        (
            "Spanish customers that are hotels",
            'There are 2 customers whose country is "Spain", but',
        ),
        ("total quantity by category in 2019", "2019-01-01"),
        ("average price of products with a stock over 900", "stock is greater than 900"),
    ],
)
def test_an_empty_answer_names_its_cause(trading, question, cause):
    (message,) = notes(trading, question, "empty")
    assert cause in message


@pytest.mark.parametrize("question", ["What is the stock of Hojicha?", "number of orders by year"])
def test_a_zero_or_a_full_answer_is_not_empty_and_not_doubted(trading, question):
    assert notes(trading, question, "empty") == notes(trading, question, "doubt") == []


def test_a_doubt_gives_a_next_reading_with_other_rows(trading):
    question = "Which supplier has the fewest products?"
    (message,) = notes(trading, question, "doubt")
    assumed, _, following = message.partition("The next reading is: ")
    assert "none at all were included" in assumed
    assert trading.ask(following).rows not in ((), trading.ask(question).rows)
