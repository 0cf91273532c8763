"""`askgraph mcp` in a process of its own, driven by the SDK's client."""

import asyncio
import json
import os
import subprocess
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters

import askgraph
from askgraph.answering.log.file import read_log
from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Reply
from askgraph.server.mcp_tools import MAX_RESULT, Ask, Describe, Evidence, Tools

TODAY = date(2025, 6, 30)


def converse(program, arguments, talk):
    async def run():
        command = [*program[1:], "mcp", *map(str, arguments)]
        server = StdioServerParameters(command=program[0], args=command, env=dict(os.environ))
        async with Client(server, read_timeout_seconds=300) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                (content,) = result.content
                assert result.is_error == fails, content.text
                return content.text

            await talk(client, call)

    asyncio.run(run())


def test_an_agent_describes_asks_follows_up_pages_and_proposes(
    program, trading, trading_folder, tmp_path
):
    async def talk(client, call):
        manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text("utf-8")
        tools = (await client.list_tools()).tools
        assert [each.name for each in tools] == ["describe", "ask", "evidence", "propose"]
        for tool in tools:
            assert tool.annotations.read_only_hint
            assert tool.input_schema["additionalProperties"] is False
            (row,) = (x for x in manual.splitlines() if x.startswith(f"| `{tool.name}`"))
            assert [x for x in tool.input_schema["properties"] if f"`{x}`" not in row] == []

        described = json.loads(await call("describe"))
        assert {each["name"] for each in described["types"]} == set(trading.schema.by_name)
        (orders,) = json.loads(await call("describe", type="orders"))["types"]
        assert [each["label"] for each in orders["conditions"]] == ["late", "unshipped"]

        question = "What was the revenue in Germany last year?"
        text = await call("ask", question=question)
        assert text == trading.ask(question, today=TODAY, limit=20).to_json()
        reply = Reply.from_json(text)
        after = Reply.from_json(await call("ask", question="and France?", context=reply.context))
        assert after.rows == trading.ask("What was the revenue in France in 2024?").rows

        evidence, rows, offset = reply.steps[0].evidence, [], 0
        while offset is not None:
            page = exact_json.loads(await call("evidence", plan=evidence.plan, offset=offset))
            rows, offset = rows + [each["cells"] for each in page["rows"]], page["next_offset"]
        assert len(rows) == evidence.count > 20
        total = sum(x["unit_price"] * x["quantity"] * (1 - x["discount"]) for x in rows)
        assert reply.rows == ((total,),)

        question = "How many orders were tardy?"
        assert json.loads(await call("ask", question=question))["status"] == "refused"
        late = trading.ask("How many orders were late?")
        for candidate in (late.question, late.plan):
            reply = Reply.from_json(
                await call("propose", question=question, candidates=[candidate])
            )
            assert (reply.origin, reply.rows) == ("proposal", late.rows)

        with pytest.raises(MCPError, match="no such tool"):
            await call("sql")
        assert '"row_count"' in await call("ask", question="List the customers", limit=5.0)
        for tool, arguments, cause in [
            ("ask", {}, "question: Field required"),
            ("ask", {"question": "orders", "source": "other.csv"}, "source: Extra"),
            ("ask", {"question": "orders", "limit": 0}, "limit"),
            ("ask", {"question": "orders", "today": "soon"}, "expected a date"),
            ("ask", {"question": "x" * 100_000}, "over the limit"),
            ("describe", {"type": "other.csv"}, "no type"),
            ("evidence", {"plan": {"node": "all", "type": "nothing"}}, "no type"),
            ("evidence", {"plan": evidence.plan, "snapshot": "0"}, "has changed"),
            ("propose", {"question": question, "candidates": ["orders"] * 9}, "at most 8"),
        ]:
            assert cause in await call(tool, fails=True, **arguments)

    log = tmp_path / "log.jsonl"
    converse(program, [trading_folder, "--today", TODAY, "--log", log], talk)
    origins = [entry.origin for _, entry in read_log(log, pytest.fail)]
    assert origins[:5] == ["question", "follow_up", "question", "proposal", "proposal"]


def test_only_protocol_is_written_and_decimals_stay_exact(program, tmp_path):
    (tmp_path / "payments.csv").write_text("id,amount\n1,12345678901234567.01\n2,0.1\n")
    hello = {"name": "test", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": hello}
    asking = {"name": "ask", "arguments": {"question": "What is the total amount?"}}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*program, "mcp", tmp_path], text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=opening)
        assert "describe" in json.loads(server.stdout.readline())["result"]["instructions"]
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=asking)
        (content,) = json.loads(server.stdout.readline())["result"]["content"]
        assert Reply.from_json(content["text"]).rows == ((Decimal("12345678901234567.11"),),)
        assert (server.communicate(timeout=300)[0], server.returncode) == ("", 0)


def test_a_large_result_loses_rows_and_says_so(tmp_path):
    lines = (f"{n},{'word ' * 1000}{n}\n" for n in range(40))
    (tmp_path / "memos.csv").write_text("id,body\n" + "".join(lines))
    knowledge = askgraph.load(tmp_path)
    tools = Tools(knowledge, TODAY, None)
    text = tools.call(Ask(question="What is the body of each memo?", limit=40))
    reply = Reply.from_json(text)
    assert len(text) <= MAX_RESULT
    assert (len(reply.rows), reply.row_count, reply.truncated) == (10, 40, True)
    assert knowledge.verifier().verify(reply).verdict == "verified"
    page = json.loads(tools.call(Evidence(plan={"node": "all", "type": "memos"}, offset=5)))
    assert (len(page["rows"]), page["next_offset"]) == (10, 15)


def test_a_large_schema_is_described_a_type_at_a_time(trading, monkeypatch):
    monkeypatch.setattr("askgraph.server.mcp_tools.MAX_RESULT", 3000)
    tools = Tools(trading, TODAY, None)
    listed = json.loads(tools.call(Describe()))
    assert [each["name"] for each in listed["types"]] == list(trading.schema.by_name)
    assert "attributes" not in listed["types"][0]
    assert json.loads(tools.call(Describe(type="suppliers")))["types"][0]["attributes"]


def test_an_unreadable_source_is_one_line_on_standard_error(run_askgraph, tmp_path):
    done = run_askgraph("mcp", tmp_path / "nothing")
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)


def test_a_type_is_described_by_its_name_or_by_what_replies_call_it(trading):
    tools = Tools(trading, TODAY, None)
    named, *called = (
        tools.call(Describe(type=each)) for each in ("order_lines", "order line", "order lines")
    )
    assert called == [named, named]
