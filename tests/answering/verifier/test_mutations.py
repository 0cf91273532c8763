"""Every sound reply verifies, and no reply with one part changed does."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

import pytest
from pydantic import ValidationError

import askgraph
from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Reply

TODAY = date(2025, 6, 30)
QUESTIONS = [
    "What percentage of orders were late?",
    "Which customer placed the most orders?",
    "How many customers are in each country?",
    "How many orders were placed last year?",
    "How is Matcha connected to Kirishima Leaf?",
    "Was order 1003 late?",
    "What is the total revenue?",
    "Which products are organic?",
    "What is the phone number of Harbourlight Hotel?",
]
CHOICES = {"status": "refused", "kind": "lookup", "type": "text", "code": "unsupported"}


def changed(value, key=None) -> Iterator:
    """The value with one part of it altered, dropped, repeated or moved, in every such way."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from (value | {name: each} for each in changed(part, name))
    elif isinstance(value, list):
        for at, part in enumerate(value):
            yield from ([*value[:at], each, *value[at + 1 :]] for each in changed(part))
        if value:
            yield from (value[:-1], [*value, value[-1]], value[::-1])
    elif isinstance(value, bool):
        yield from (not value, *([int(value)] if key in (None, "value") else []))
    elif isinstance(value, int | Decimal):
        yield from (value + 1, Decimal(f"{Decimal(value):.30f}1"))
    elif key == "today":
        yield from ("2031-01-01", None)
    elif key == "question":
        yield "How many suppliers are there?"
    elif isinstance(value, str):
        yield from (f"{value}1", value.swapcase(), CHOICES.get(key, value))
    else:
        yield "1"


@pytest.fixture(scope="module", params=["memory", "sql"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def knowledge(engine, trading_folder):
    return askgraph.load(trading_folder, engine=engine)


@pytest.mark.parametrize("question", QUESTIONS)
def test_changing_any_part_of_a_reply_is_caught(knowledge, engine, question):
    verifier = knowledge.verifier()
    text = knowledge.ask(question, today=TODAY, limit=3).to_json()
    result = verifier.verify(Reply.from_json(text), TODAY)
    assert (result.verdict, result.unchecked) == ("verified", ())
    saved, tried = exact_json.loads(text), 0
    # The SQL engine is slow on tiny data, so it takes a sample.
    for mutant in list(changed(saved))[:: 1 if engine == "memory" else 7]:
        if exact_json.dumps(mutant) == text or is_true_too(saved, mutant):
            continue
        try:
            reply = Reply.model_validate(mutant)
        except ValidationError:
            continue
        due = "changed" if reply.snapshot != saved["snapshot"] else "false"
        result = verifier.verify(reply, TODAY)
        if reply.refusal and mutant["context"] != saved["context"]:
            assert result.problems or [x.where for x in result.unchecked] == ["context"], mutant
        else:
            assert result.verdict == due, mutant
        tried += 1
    assert tried >= (20 if engine == "memory" else 2)


def is_true_too(saved, mutant) -> bool:
    """A cut reply with a row fewer is what a lower limit gives."""
    return saved["truncated"] and mutant["rows"] == saved["rows"][:-1]


def test_a_true_reply_does_not_pass_under_another_question(trading):
    verifier = trading.verifier()
    first, second = (trading.ask(f"How many {x} are there?") for x in ("orders", "products"))
    result = verifier.verify(first.model_copy(update={"question": second.question}))
    assert (result.verdict, result.problems[0].where) == ("false", "plan")


@pytest.mark.parametrize("turn", ["and in 2025?", "the year before?", "only Germany", "by month"])
def test_a_follow_up_is_read_again_from_its_context(trading, turn):
    verifier, first = trading.verifier(), trading.ask("How many orders were placed in 2025?")
    first = trading.ask("and in 2024?", context=first.context) if "2025" in turn else first
    reply = trading.ask(turn, context=first.context)
    result = verifier.verify(reply)
    assert (reply.origin, result.verdict, result.unchecked) == ("follow_up", "verified", ())
    for question in ("only France", "How many products are there?"):
        assert (
            verifier.verify(reply.model_copy(update={"question": question})).verdict != "verified"
        )
    for context in ((), ("How many products are there?",)):
        assert verifier.verify(reply.model_copy(update={"context": context})).verdict == "false"


def test_a_follow_up_must_be_what_its_plan_gives(trading):
    verifier, first = trading.verifier(), trading.ask("How many orders were placed in 2024?")
    reply = trading.ask("only the late ones", context=first.context)
    other = trading.ask("How many orders are there?")
    for field in ("rows", "reading", "plan", "steps", "text"):
        forged = reply.model_copy(update={field: getattr(other, field)})
        assert verifier.verify(forged).verdict == "false"


def test_a_refusal_that_spells_out_dates_is_not_false_on_a_later_day(trading):
    reply = trading.ask(
        "How many orders did Corner Pantry place last year?", today=date(2011, 1, 1)
    )
    assert reply.refusal.code == "ambiguous"
    verifier = trading.verifier()
    assert verifier.verify(reply).verdict == "verified"
    assert not verifier.verify(reply, date(2011, 1, 1)).unchecked
