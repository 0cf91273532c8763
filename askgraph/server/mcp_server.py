"""Serves the tools over standard input and output. Only this module imports the SDK."""

import asyncio
import inspect
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, ValidationError

from askgraph.errors import AskgraphError
from askgraph.server.mcp_tools import INSTRUCTIONS, Teach, Tools

_AT_ONCE = 4  # calls being worked on; others wait
_MOST_PROBLEMS = 5


def serve_stdio(tools: Tools) -> None:
    """Until standard input ends."""
    asyncio.run(_serve(tools))


async def _serve(tools: Tools) -> None:
    working = asyncio.Semaphore(_AT_ONCE)

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(*each) for each in tools.offered.items()])

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in tools.offered:
            known = ", ".join(tools.offered)
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Use {known}.")
        # In JSON Schema, 5.0 is an integer.
        given = {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in (call.arguments or {}).items()
        }
        try:
            arguments = tools.offered[call.name].model_validate(given)
        except ValidationError as error:
            # Pydantic's own message would repeat the input, however long.
            found = (f"{str(x['loc'][0])[:80]}: {x['msg']}." for x in error.errors())
            return _result(" ".join(list(dict.fromkeys(found))[:_MOST_PROBLEMS]), failed=True)
        try:
            async with working:
                return _result(await asyncio.to_thread(tools.call, arguments))
        except AskgraphError as error:
            return _result(str(error)[:1000], failed=True)

    server: Server[Any] = Server(
        "askgraph",
        version=version("askgraph"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _tool(name: str, arguments: type[BaseModel]) -> types.Tool:
    schema = arguments.model_json_schema()
    return types.Tool(
        name=name,
        description=inspect.cleandoc(schema.pop("description")),
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=arguments is not Teach, idempotent_hint=True, open_world_hint=False
        ),
    )


def _result(text: str, failed: bool = False) -> types.CallToolResult:
    # As text only: a client would read the numbers of structured content as floats.
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)], is_error=failed
    )
