"""Every rule has an example, and every example needs its rule."""

from datetime import date

import pytest

from askgraph.answering.knowledge import reader_of
from askgraph.router.context import Used
from askgraph.router.rules import RULES
from askgraph.router.understand import understand

TODAY = date(2025, 6, 15)
EXAMPLES = [(rule.name, example) for rule in RULES for example in rule.examples]


def test_every_rule_has_an_example_and_a_pattern_of_its_own():
    assert [rule.name for rule in RULES if not rule.examples] == []
    assert len({rule.name for rule in RULES}) == len(RULES)


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example(world, rule, example):
    question = example.removeprefix("!")
    reply = world.ask(question, today=TODAY)
    assert reply.status == ("refused" if example.startswith("!") else "answered"), reply.text
    assert Used(rule) in understand(reader_of(world).world, question, TODAY).readings[0].marks
    if reply.status == "answered":
        assert world.ask(reply.reading, today=TODAY).plan == reply.plan
