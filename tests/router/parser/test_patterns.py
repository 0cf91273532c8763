"""The notation of patterns: named parts, and tests of the words as typed."""

import networkx as nx
import pytest

from askgraph.router.parser import rules
from askgraph.router.parser.rules import RULES, Category
from askgraph.router.parser.typed import Typed
from askgraph.router.rulebook import load_rules

QUESTION = "Weren't the parcels, \"sent by Ann\", heavier than Bo's?"


@pytest.fixture
def declared(monkeypatch):
    """The rules that a test declares, kept out of the grammar."""
    monkeypatch.setattr(rules, "RULES", [])
    return rules.RULES


def growth(c, amount, old, new):
    return amount, old, new


@pytest.mark.parametrize(
    ("pattern", "received"),
    [
        ("STUFF from WHEN to WHEN", (1, 2, 3)),
        ("STUFF new=WHEN versus WHEN", (1, 3, 2)),
        ("new=latest STUFF", (2, None, 1)),
        ("STUFF", (1, None, None)),
    ],
)
def test_parts_reach_their_parameters(declared, pattern, received):
    Category("FORMULA").rule(pattern)(growth)
    (rule,) = declared
    count = sum(part.captured for part in rule.parts)
    assert rule.build("context", *range(1, count + 1)) == received


@pytest.mark.parametrize("pattern", ["later=WHEN", "old=WHEN old=WHEN", "STUFF WHEN WHEN WHEN"])
def test_a_part_without_a_parameter_is_an_error(declared, pattern):
    with pytest.raises(TypeError, match="growth lacks a parameter"):
        Category("FORMULA").rule(pattern)(growth)


def test_a_negative_cost_is_an_error(declared):
    with pytest.raises(ValueError, match="negative"):
        Category("FORMULA").rule("STUFF", cost=-1.0)


def run_of(text):
    start = QUESTION.index(text)
    return Typed(QUESTION, (start, start + len(text)))


def test_typed_words_are_tested_in_the_notation_of_patterns():
    parcels = run_of("parcels")
    assert parcels.reads("parcels|crates") and parcels.is_plural
    assert parcels.before.reads("be not? all? the")
    assert parcels.after.opens(",") and parcels.after.ends("'s .")
    assert parcels.whole.has("than") and not parcels.has("than")


def test_only_whole_words_outside_quotes_fit():
    whole = run_of(QUESTION)
    assert not whole.has("parcel") and not whole.has("'by")
    assert not whole.has(", ,")


def test_no_phrase_can_be_the_whole_of_itself():
    """The chart would remember such a phrase as having no meaning."""
    load_rules()
    wholes = nx.DiGraph()
    for rule in RULES:
        needed = [part for part in rule.parts if not part.optional]
        for part in rule.parts if not needed else needed * (len(needed) == 1):
            wholes.add_edges_from((rule.category.name, symbol) for symbol in part.symbols)
    assert list(nx.simple_cycles(wholes)) == []
