"""What the parser leaves out to save time changes no reading."""

from datetime import date
from math import inf

from askgraph.router.parser import chart
from askgraph.router.parser.rules import RULES, unfit
from askgraph.router.understand import understand

TODAY = date(2025, 6, 15)


def test_reading_each_part_in_full_gives_the_same_readings(trading, gold, monkeypatch):
    questions = [case.question for _, case in gold.cases if not case.refusal][::4]

    def read():
        found = [understand(trading._reader.world, each, TODAY) for each in questions]
        return [each.readings for each in found], sum(each.chart.work for each in found)

    readings, work = read()
    monkeypatch.setattr(chart, "_SLACK", inf)
    in_full, all_work = read()
    assert readings == in_full
    assert work < all_work


def test_a_rule_whose_need_is_not_met_is_never_tried(trading):
    world = trading._reader.world
    left_out = {RULES[at] for at in unfit(world)}
    found = understand(world, "Which has the highest price?", TODAY)
    tried = {each.rule for each in found.chart.objections}
    assert tried and left_out and not tried & left_out
