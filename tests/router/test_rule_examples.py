"""Every rule has an example, and every example needs its rule."""

from datetime import date

import pytest

from askgraph.answering.knowledge import answer, reader_of
from askgraph.router.context import Used
from askgraph.router.rules import RULES
from askgraph.router.understand import understand

TODAY = date(2025, 6, 15)
EXAMPLES = [(rule.name, example) for rule in RULES for example in rule.examples]


def _follows(rule):
    return any(symbol in rule for symbol in ("LAST", "AFTER", "THOSE", "THEIR"))


def test_every_rule_has_an_example_and_a_pattern_of_its_own():
    assert [rule.name for rule in RULES if not rule.examples] == []
    assert len({rule.name for rule in RULES}) == len(RULES)


def test_a_flag_after_by_splits(world):
    assert len(world.ask("number of customers by wholesaler").rows) == 2


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example(world, rule, example):
    *earlier, question = (
        example.removeprefix("!").split(" > ", 1) if _follows(rule) else [example.removeprefix("!")]
    )
    reply, understanding = answer(world, question, TODAY, 100, earlier)
    assert reply.status == ("refused" if example.startswith("!") else "answered"), reply.text
    understanding = understanding or understand(reader_of(world).world, question, TODAY)
    assert Used(rule) in understanding.readings[0].marks
    if reply.status == "answered":
        assert world.ask(reply.reading, today=TODAY).plan == reply.plan
