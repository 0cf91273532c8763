import pytest

from askgraph.router.text.tokens import tokenize


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("shirts of size 'S' or 'M'", ["S", "M"]),
        ("names that end with 's'", ["s"]),
        ("Ann 's orders of 'Tea'", ["Tea"]),
        ("Ann's and the suppliers' names", []),
    ],
)
def test_a_quoted_s_is_no_possessive(question, quoted):
    assert [token.text for token in tokenize(question) if token.kind == "quoted"] == quoted
