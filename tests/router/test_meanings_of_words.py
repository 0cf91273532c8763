"""Tokens, numerals and periods."""

from datetime import date
from decimal import Decimal

import pytest

from askgraph.router.text.numerals import numerals, ordinal
from askgraph.router.text.periods import moved, periods
from askgraph.router.text.tokens import tokenize

TODAY = date(2024, 3, 31)  # a Sunday, at the end of a month and a quarter, in a leap year


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café's ORDERS?", "cafe 's orders ."),
        ("Ann\u2019s", "ann 's"),
        ("didn't can't won't", "did not can not will not"),
        ("whats dont", "what 's do not"),
        ("co-workers unit_price", "co workers unit price"),
        ("price>=1,200.50", "price >= 1,200.50"),
        ("below -5", "below -5"),
        ("10-20", "10 - 20"),
        ("1, 2", "1 , 2"),
        ("2024-03-15 09:30", "2024-03-15 09:30"),
    ],
)
def test_words(text, words):
    assert " ".join(token.word for token in tokenize(text)) == words


@pytest.mark.parametrize("quotes", ['""', "''", "\u201c\u201d"])
def test_quoted_text_is_one_token_and_no_word_of_the_grammar(quotes):
    _, token = tokenize(f"named {quotes[0]}not O'Neil{quotes[1]}")
    assert token == ("quoted", "not O'Neil", "", 6, 18)


def test_spans_count_characters_of_the_question_as_typed():
    text = "Straße  İzmir isn't 5"
    pieces = [text[token.start : token.end] for token in tokenize(text)]
    assert pieces == ["Straße", "İzmir", "is", "n't", "5"]


def whole(found, tokens) -> list:
    return [value for end, value in found if end == len(tokens)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,200", "1200", None),
        ("0.1", "0.1", None),
        (".5", "0.5", None),
        ("-3", "-3", None),
        ("50k", "50000", None),
        ("1.5m", "1500000", None),
        ("$3.5 million", "3500000", "usd"),
        ("€5", "5", "eur"),
        ("12%", "12", "percent"),
        ("twenty five", "25", None),
        ("twenty-five thousand", "25000", None),
        ("two hundred thousand", "200000", None),
    ],
)
def test_numerals(text, value, unit):
    tokens = tokenize(text)
    assert whole(numerals(tokens, 0), tokens) == [(Decimal(value), unit)]


@pytest.mark.parametrize("text", ["5 m", "k", "$", "five twenty", "1e9", "9" * 39])
def test_what_is_not_one_numeral(text):
    tokens = tokenize(text)
    assert whole(numerals(tokens, 0), tokens) == []


def test_ordinals():
    assert [ordinal(word) for word in ("third", "22nd", "3", "three")] == [3, 22, None, None]


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        ("1997", "1997-01-01 1997-12-31"),
        ("1990s", "1990-01-01 1999-12-31"),
        ("Q3 1997", "1997-07-01 1997-09-30"),
        ("1997 Q4", "1997-10-01 1997-12-31"),
        ("second half of 2023", "2023-07-01 2023-12-31"),
        ("last quarter of 2022", "2022-10-01 2022-12-31"),
        ("February 2024", "2024-02-01 2024-02-29"),
        ("2023-02", "2023-02-01 2023-02-28"),
        ("15 March 1997", "1997-03-15 1997-03-15"),
        ("March 15th, 1997", "1997-03-15 1997-03-15"),
        ("25/12/2023", "2023-12-25 2023-12-25"),
        ("03/04/2023", "2023-03-04 2023-03-04, 2023-04-03 2023-04-03"),
        ("March", "2024-03-01 2024-03-31"),
        ("April", "2023-04-01 2023-04-30"),
        ("March last year", "2023-03-01 2023-03-31"),
        ("yesterday", "2024-03-30 2024-03-30"),
        ("this week", "2024-03-25 2024-03-31"),
        ("last month", "2024-02-01 2024-02-29"),
        ("last quarter", "2023-10-01 2023-12-31"),
        ("last 7 days", "2024-03-25 2024-03-31"),
        ("past month", "2024-03-01 2024-03-31"),
        ("two years ago", "2022-01-01 2022-12-31"),
        ("ytd", "2024-01-01 2024-03-31"),
        ("month to date", "2024-03-01 2024-03-31"),
        ("2023-02-29", ""),
        ("31 April 2024", ""),
        ("Q5 2024", ""),
        ("last 9999 years", ""),
    ],
)
def test_periods(text, ranges):
    tokens = tokenize(text)
    found = whole(periods(tokens, 0, TODAY), tokens)
    assert ", ".join(f"{each.first} {each.last}" for each in found) == ranges


@pytest.mark.parametrize(
    ("text", "relative"), [("May 2023", False), ("May", True), ("last year", True)]
)
def test_a_period_knows_whether_it_depends_on_today(text, relative):
    tokens = tokenize(text)
    assert [each.relative for each in whole(periods(tokens, 0, TODAY), tokens)] == [relative]


def test_moving_by_months_stops_at_the_end_of_a_shorter_one():
    assert moved(TODAY, "month", -1) == date(2024, 2, 29)
    assert moved(date(2024, 2, 29), "year", 1) == date(2025, 2, 28)
