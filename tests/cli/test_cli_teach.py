"""`askgraph teach`, and teaching at the prompt."""

import pytest

import askgraph
from askgraph.cli.conversation import prompt


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "keepers.csv").write_text("name,ward,salary\nAna,Reef,300\nBo,Dune,200\n")
    return path


def test_teach_list_gate_and_undo(call, sheet, tmp_path):
    cases = tmp_path / "cases.yaml"
    assert call("teach", sheet, "total wibble").status == 2
    assert "500" in call("teach", sheet, "total wibble", "--offer", "1", "--case", cases).out
    call("teach", sheet, "wibble by zorp", "--means", "wibble by ward", "--case", cases)
    assert call("teach", sheet).out == "'wibble' means 'salary'\n'zorp' means 'ward'\n"
    assert cases.read_text().count("- question:") == 2
    assert call("eval", sheet, cases).status == 0
    assert call("teach", sheet, "--undo", "wibble").out == "'zorp' means 'ward'\n"
    assert call("eval", sheet, cases).status == 1


def test_bad_input_changes_nothing(call, sheet):
    before = sheet.read_text()
    assert "no offer 9" in call("teach", sheet, "total wibble", "--offer", "9").complaint()
    assert "--undo alone" in call("teach", sheet, "--offer", "1").complaint()
    assert "was not taught" in call("teach", sheet, "--undo", "wibble").complaint()
    call("teach", sheet, "total wibble", "--offer", "1", "--case", sheet).complaint()
    assert (list(sheet.parent.iterdir()), sheet.read_text()) == ([sheet], before)


def test_one_key_at_the_prompt_teaches_the_first_offer(monkeypatch, sheet):
    typed, taught = iter(["total wibble", "t", "quit"]), []
    monkeypatch.setattr("askgraph.cli.line_editing.edit_lines", lambda *_: None)
    monkeypatch.setattr("builtins.input", lambda *_: next(typed))
    prompt(askgraph.load(sheet).ask, lambda *a: taught.append(a) or "", lambda *_: [], False)
    ((question, _, (phrase,)),) = taught
    assert (question, phrase.say, phrase.means) == ("total wibble", "wibble", "salary")
