"""The command that serves an agent."""

from askgraph.cli.files import load
from askgraph.cli.logs import open_log
from askgraph.cli.options import Engine, EngineName, Log, Model, Source, Teach, Today
from askgraph.errors import AskgraphError


def mcp(
    source: Source,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
    log_file: Log = None,
    teach: Teach = False,
) -> None:
    """Serve an agent by MCP, on standard input and output."""
    if not _has_sdk():
        raise AskgraphError("This needs version 2 of the MCP SDK: pip install 'askgraph[mcp]'.")
    from askgraph.answering.teaching.teacher import Teacher
    from askgraph.server.mcp_server import serve_stdio
    from askgraph.server.mcp_tools import Tools

    log = open_log(log_file, source, model)
    teacher = Teacher(source, model, engine.value) if teach else None
    serve_stdio(Tools(load(source, model, engine), today, log, teacher))


def _has_sdk() -> bool:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("mcp").startswith("2.")
    except PackageNotFoundError:
        return False
