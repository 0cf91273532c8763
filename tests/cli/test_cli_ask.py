"""`ask` on the trading example: one question, a line at a time, and at a prompt."""

import json
import os
import select
import subprocess
import sys
from contextlib import contextmanager
from datetime import date

import pytest

from askgraph.answering.reply.model import Reply

COUNT = "How many customers are there?"
TYPO = "How many custmers are there?"


@contextmanager
def started(command, **streams):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    with subprocess.Popen(command, env=environment, bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(process) -> bytes:
    assert select.select([process.stdout], [], [], 120)[0], "the reply was not flushed"
    return process.stdout.readline()


def test_an_answer_exits_0_with_its_reading_and_source_rows(call, trading_folder):
    status, out, err = call("ask", trading_folder, "Which customers are in Germany?")
    assert (status, err) == (0, "")
    for part in ("Feinkost Oberlin", "Read as:", "customers.csv: line 3"):
        assert part in out


def test_a_refusal_exits_1_and_points_at_the_word(call, trading_folder):
    status, out, err = call("ask", trading_folder, TYPO)
    assert (status, err) == (1, "")
    assert out.startswith("Refused (unknown_term): ")
    assert f"  {TYPO}\n           ^^^^^^^^\n" in out


@pytest.mark.parametrize("question", [COUNT, TYPO, "total revenue by currency"])
def test_json_is_the_python_reply(call, trading, trading_folder, question):
    out = call("ask", trading_folder, question, "--json").out
    assert out == trading.ask(question).to_json() + "\n"
    assert Reply.from_json(out).to_json() + "\n" == out


@pytest.mark.parametrize(("limit", "shown"), [(3, 3), (72, 72), (0, 72)])
def test_limit_caps_the_rows_shown_and_not_those_counted(call, trading_folder, limit, shown):
    reply = json.loads(call("ask", trading_folder, "List orders", "--json", "--limit", limit).out)
    assert (len(reply["rows"]), reply["row_count"], reply["truncated"]) == (shown, 72, shown < 72)


@pytest.mark.parametrize(("today", "count"), [("2025-01-15", 3), ("2025-06-30", 2)])
def test_today_sets_what_last_month_means(call, trading_folder, today, count):
    question = "How many orders were placed last month?"
    reply = json.loads(call("ask", trading_folder, question, "--json", "--today", today).out)
    assert (reply["rows"], reply["today"]) == ([[count]], today)


def test_today_is_by_default_the_local_date(call, trading_folder):
    before = date.today().isoformat()
    out = call("ask", trading_folder, "How many orders were placed last month?", "--json").out
    assert json.loads(out)["today"] in (before, date.today().isoformat())


def test_model_replaces_the_folders_own(call, trading_folder, tmp_path):
    model = tmp_path / "other.yaml"
    model.write_text("version: 1\ntypes:\n  suppliers:\n    words: [grower]\n")
    growers, late = "How many growers are there?", "How many orders were late?"
    assert call("ask", trading_folder, growers, "--model", model).status == 0
    assert call("ask", trading_folder, growers).status == 1
    assert call("ask", trading_folder, late, "--model", model).status == 1


def test_both_engines_give_the_same_bytes(call, trading_folder):
    memory, sql = (
        call("ask", trading_folder, "total revenue by currency", "--json", "--engine", engine)
        for engine in ("memory", "sql")
    )
    assert memory.status == 0
    assert memory == sql


def test_line_mode_gives_a_reply_for_every_line_however_bad(call, trading_folder):
    lines = [b"\xef\xbb\xbf" + COUNT.encode() + b"\r", b"", b"\xff\xfe\x00", b"\x0b\xe2\x80\xa8"]
    stdin = b"\n".join([*lines, COUNT.encode()])  # and no newline at the end
    status, out, err = call("ask", trading_folder, "--json", stdin=stdin)
    replies = out.splitlines()
    assert (status, err) == (0, "")
    assert [bool(json.loads(each)["refusal"]) for each in replies] == [0, 1, 1, 1, 0]
    assert replies[0] == replies[-1]
    assert len(call("ask", trading_folder, stdin=stdin).out.splitlines()) == 5


def test_no_input_is_no_output(call, trading_folder):
    assert call("ask", trading_folder) == (0, "", "")


def test_odd_lines_leave_no_control_code_and_no_traceback(
    call, trading_folder, odd_questions, oddities
):
    questions = [*oddities, *odd_questions(seed=100, count=60)]
    stdin = "".join(f"{each}\n" for each in questions).encode("utf-8", "surrogatepass")
    status, out, err = call("ask", trading_folder, stdin=stdin)
    assert (status, err) == (0, "")
    assert len(out.splitlines()) == len(questions)
    assert not set(out) & set("\x00\x1b\x85\u2028\u202e")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and terminals")
class TestInAProcess:
    def test_each_reply_arrives_before_the_next_question(self, program, trading_folder):
        with started([*program, "ask", trading_folder, "--json"]) as process:
            for question, status in ((COUNT, "answered"), (TYPO, "refused")):
                process.stdin.write(f"{question}\n".encode())
                assert json.loads(next_line(process))["status"] == status
            process.stdin.close()
            assert process.wait(60) == 0

    def test_a_reader_that_leaves_is_not_taken_for_a_refusal(self, program, trading_folder):
        with started([*program, "ask", trading_folder]) as process:
            process.stdout.close()
            process.stdin.write(f"{COUNT}\n".encode())
            assert (process.wait(120), process.stderr.read()) == (141, b"")

    def test_a_terminal_gets_a_prompt_that_stays_out_of_the_replies(self, program, trading_folder):
        keyboard, terminal = os.openpty()
        with started([*program, "ask", trading_folder, "--json"], stdin=terminal) as process:
            os.write(keyboard, f"\n{COUNT}\n\x04".encode())
            out, err = process.communicate(timeout=120)
        os.close(keyboard)
        os.close(terminal)
        assert (process.returncode, json.loads(out)["rows"]) == (0, [[16]])
        assert b"? " in err

    def test_an_argument_that_is_not_utf8_is_refused(self, run_askgraph, trading_folder):
        ended = run_askgraph("ask", trading_folder, os.fsdecode(b"Where is Caf\xe9 Z\xff?"))
        assert (ended.returncode, ended.stderr) == (1, b"")

    def test_an_ascii_terminal_gets_escapes(self, run_askgraph, trading_folder):
        ended = run_askgraph("ask", trading_folder, "List customers", PYTHONIOENCODING="ascii")
        assert ended.returncode == 0
        assert rb"Caf\xe9 Mirabelle" in ended.stdout


def test_control_codes_and_markup_in_the_data_stay_text(call, tmp_path):
    (tmp_path / "pets.csv").write_text('id,name,x\x1b[1m\n1,"Rex\x1b[2J",a\n2,[red]Tom[/red],b\n')
    listed = call("ask", tmp_path, "List the pets").out
    assert r"Rex\x1b[2J" in listed
    assert "[red]Tom[/red]" in listed
    explained = call("explain", tmp_path, "List the pets \x1b[2J").out
    assert "\x1b" not in listed + explained + call("describe", tmp_path).out


def imported(stderr: bytes) -> set[str]:
    return {line.split("|")[-1].strip().split(".")[0] for line in stderr.decode().splitlines()}


def test_help_imports_no_engine(run_askgraph):
    modules = imported(run_askgraph("--help", PYTHONPROFILEIMPORTTIME=1).stderr)
    assert "typer" in modules
    assert not modules & {"duckdb", "networkx", "fastapi", "simplemma"}


def test_ask_imports_nothing_that_it_does_not_use(run_askgraph, trading_folder):
    arguments = "ask", trading_folder, COUNT, "--json", "--engine", "memory"
    ended = run_askgraph(*arguments, PYTHONPROFILEIMPORTTIME=1)
    assert ended.returncode == 0
    assert not imported(ended.stderr) & {"fastapi", "starlette", "uvicorn", "rich", "sqlglot"}
