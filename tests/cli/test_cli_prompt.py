"""The prompt, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys

import pytest

from askgraph.cli.conversation import prompt

pytest.importorskip("readline")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

PETS = """id,name,species,age
1,Biscuit Bell,dog,3
2,Biscuit Moon,cat,5
3,Pepper,cat,7
4,Quill\x1b[2J,dog,11
"""


class Terminal:
    def __init__(self, keyboard: int) -> None:
        self._keyboard = keyboard

    def type(self, keys: str, until: str = "\n\r\n? ") -> str:
        """What the screen gets, less its styles, up to `until`: by default, the next prompt."""
        os.write(self._keyboard, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self._keyboard], [], [], 60)[0], shown
            shown += os.read(self._keyboard, 1 << 16).replace(b"\x1b[?2004h", b"")
        return re.sub(r"\x1b\[[\d;]*m", "", shown.decode())


@pytest.fixture(scope="module")
def terminal(program, tmp_path_factory):
    source = tmp_path_factory.mktemp("prompt") / "pets.csv"
    source.write_text(PETS)
    keyboard, screen = os.openpty()
    with subprocess.Popen(
        [*program, "ask", source],
        stdin=screen,
        stdout=screen,
        stderr=screen,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "INPUTRC": os.devnull},
    ) as process:
        try:
            terminal = Terminal(keyboard)
            terminal.type("", until="\n? ")
            yield terminal
            os.write(keyboard, b"\x15\x04")
            assert process.wait(120) == 0
        finally:
            process.kill()
            os.close(keyboard)
            os.close(screen)


def test_a_follow_up_and_history(terminal):
    assert "4 pets" in terminal.type("How many pets are there?\r")
    assert '2 pets whose species is "cat"' in terminal.type("only cats\r")
    assert "There are 4 pets" in terminal.type("\x1b[A\x1b[A\r")


def test_a_number_picks_a_rival_or_a_suggestion(terminal):
    rivals = terminal.type("How old is Biscuit?\r")
    second = next(line for line in rivals.splitlines() if line.startswith("  2. "))
    assert second == "  2. How old is Biscuit Moon?"
    assert '"Biscuit Moon"' in terminal.type("2\r").partition("Read as")[2]
    assert "  1. " in terminal.type("How old is Peper?\r")
    assert "is 7" in terminal.type("1\r")


def test_tab_completes_a_name_and_lists_several_without_losing_what_was_typed(terminal):
    assert "is 7" in terminal.type("How old is pep\t\r")
    listed = terminal.type("How old is bis\t\t\t", until="Moon  (pet name)\r\n? How old is Biscuit")
    assert "Biscuit Bell" in listed
    assert "is 5" in terminal.type(" m\t\r")


def test_control_codes_in_a_name_never_reach_the_screen(terminal):
    shown = terminal.type("How old is Quil\t\t\x15List the pets\r")
    assert r"Quill\x1b[2J" in shown
    assert "\x1b[2J" not in shown


def test_help_keeps_the_conversation(terminal):
    terminal.type("How many pets are there?\r")
    assert "an example" in terminal.type("help\r")
    assert "2 pets" in terminal.type("only dogs\r")


@pytest.mark.parametrize("word", ["exit", "Quit"])
def test_a_word_leaves_the_prompt(monkeypatch, word):
    monkeypatch.setattr("askgraph.cli.line_editing.edit_lines", lambda *_: None)
    monkeypatch.setattr("builtins.input", lambda *_: word)
    prompt(lambda question, context: pytest.fail(question), None, lambda *_: [], as_json=False)


def test_piped_lines_each_stand_alone(call, trading_folder):
    lines = call("ask", trading_folder, stdin=b"How many orders in 2024?\nand in 2025?\n").out
    assert lines.splitlines()[1].startswith("Refused")
