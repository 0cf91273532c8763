"""How a reply looks on a terminal."""

from decimal import Decimal

import pytest

from askgraph.answering.reply.model import Reply
from askgraph.cli.conversation import show_reply
from askgraph.cli.printable import printable


@pytest.fixture
def shown(capsys):
    def show(**fields) -> str:
        status = "refused" if "refusal" in fields else "answered"
        route = {"kind": "list", "reason": "why"}
        plain = {"status": status, "question": "?", "snapshot": "", "route": route, "text": "Text."}
        show_reply(Reply.model_validate(plain | fields), as_json=False)
        return capsys.readouterr().out

    return show


def test_a_table_aligns_wide_letters_and_writes_numbers_legibly(shown):
    out = shown(
        columns=[{"name": "tea", "type": "entity"}, {"name": "n", "type": "number", "unit": "EUR"}],
        rows=[["抹茶", Decimal("1E+5")], ["Sencha", Decimal("1E-7")], ["Oolong", None]],
        row_count=5,
        truncated=True,
    )
    assert out.splitlines()[2:] == [
        "  tea       n (EUR)",
        "  ------  ---------",
        "  抹茶      100,000",
        "  Sencha  0.0000001",
        "  Oolong",
        "  Long fractions are rounded; --json has every digit.",
        "  3 of 5 rows shown; --limit 0 shows all.",
    ]


def test_a_step_has_its_value_and_source_rows(shown):
    rows = [{"source": "a.csv", "locator": f"line {n}"} for n in (2, 5)]
    out = shown(steps=[{"text": "Teas", "value": 7, "evidence": {"count": 7, "rows": rows}}])
    assert out.endswith("  1. Teas: 7\n     a.csv: line 2, line 5 and 5 more\n")


def test_the_marker_stays_under_the_words_at_fault(shown):
    offers = [{"question": "Tea?", "change": "mended"}]
    refusal = {"code": "unknown_term", "message": "No.", "span": (3, 6), "offers": offers}
    out = shown(question="茶\x1b tae?", refusal=refusal)
    assert "  茶\\x1b tae?\n         ^^^\n" in out
    assert out.endswith("Try:\n  1. Tea?\n     mended\n")


def test_no_field_can_send_a_control_code_or_markup(shown):
    odd = "\x1b[2J[red]\u202e\r"
    evidence = {"count": 1, "rows": [{"source": odd, "locator": odd}]}
    common = {
        **dict.fromkeys(("question", "text", "reading"), odd),
        "notes": [{"code": "tie", "message": odd}],
        "steps": [{"text": odd, "value": odd, "evidence": evidence}],
    }
    column = {"name": odd, "type": "text", "unit": odd}
    refusal = {
        "code": "ambiguous",
        "message": odd,
        "span": (0, 1),
        "candidates": [{"text": odd, "question": odd + "?", "value": odd}],
        "offers": [{"question": odd, "change": odd}],
    }
    answer = shown(**common, columns=[column], rows=[[odd], [odd]], row_count=2)
    for out, places in ((answer, 11), (shown(**common, refusal=refusal), 12)):
        assert out.replace("\n", "").isprintable()
        assert out.count(r"\x1b[2J[red]\u202e\r") == places


@pytest.mark.parametrize("text", ["Café", "a\u00a0b", "می\u200cشود", "👩\u200d🍳"])
def test_ordinary_text_in_any_script_is_left_alone(text):
    assert printable(text) == text
