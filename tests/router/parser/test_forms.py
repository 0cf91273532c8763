"""The recogniser against a plain search, on random rows of the grammar's symbols."""

import random

import pytest

from askgraph.router.parser.recogniser import Forms
from askgraph.router.parser.rules import RULES
from askgraph.router.rulebook import load_rules

load_rules()

SIZE = 4
SYMBOLS = sorted({symbol for rule in RULES for part in rule.parts for symbol in part.symbols})
WORDS = sorted(set(SYMBOLS) - {rule.category.name for rule in RULES})


def layings(parts, start, known):
    if not parts:
        yield (), start
        return
    firsts = [(None, start)] if parts[0].optional else []
    pieces = ((x, start, end) for x in parts[0].symbols for end in range(start + 1, SIZE + 1))
    for piece, at in firsts + [(each, each[2]) for each in pieces if each in known]:
        yield from (((piece, *rest), end) for rest, end in layings(parts[1:], at, known))


def derivations(words):
    known = set(words)
    while True:
        found = {
            ((rule.category.name, start, end), rule, pieces)
            for rule in RULES
            for start in range(SIZE)
            for pieces, end in layings(rule.parts, start, known)
        }
        phrases = {phrase for phrase, _, _ in found}
        if phrases <= known:
            return found
        known |= phrases


@pytest.mark.parametrize("seed", range(4))
def test_every_phrase_is_found_in_every_way(seed):
    chance = random.Random(seed)
    words = [
        (symbol, start, start + 1)
        for start in range(SIZE)
        for symbol in sorted({"TYPE", *chance.sample(WORDS, 15)})
    ]
    forms = Forms(SIZE, words)
    found = {
        ((symbol, start, end), rule, pieces)
        for symbol in {rule.category.name for rule in RULES}
        for start in range(SIZE)
        for end in forms.ends(symbol, start)
        for rule, pieces in forms.cuts(symbol, start, end)
    }
    assert len(found) > 50
    assert found == derivations(words)
