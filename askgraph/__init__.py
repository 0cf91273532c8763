"""Exact, cited answers to English questions about your own data, or a reasoned refusal."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from askgraph.errors import AskgraphError, ModelError, SourceError

if TYPE_CHECKING:
    from askgraph.answering.knowledge import KnowledgeBase
    from askgraph.answering.reply import Reply

__all__ = ["AskgraphError", "KnowledgeBase", "ModelError", "Reply", "SourceError", "load"]
_HOMES = {"KnowledgeBase": "askgraph.answering.knowledge", "Reply": "askgraph.answering.reply"}


def __getattr__(name: str) -> Any:
    """The classes are imported when first used, for the reason given in `load`."""
    if name not in _HOMES:
        raise AttributeError(f"module 'askgraph' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def load(
    source: Any, model: str | os.PathLike[str] | None = None, engine: str = "auto"
) -> "KnowledgeBase":
    """Opens a file, a folder, a server's URL or a networkx graph. Raises `AskgraphError`."""
    # Imported here so that `askgraph --help` does not wait for DuckDB and the grammar.
    from askgraph.answering.knowledge import KnowledgeBase
    from askgraph.graph.live.address import is_url
    from askgraph.graph.snapshot import open_snapshot

    if is_url(source):
        from askgraph.graph.live.loading import open_live

        return KnowledgeBase(open_live(source, model), engine)
    return KnowledgeBase(open_snapshot(source, model), engine)
