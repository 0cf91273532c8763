"""Exact, cited answers to English questions about your own data, or a reasoned refusal."""

import os
from typing import TYPE_CHECKING, Any

from askgraph.errors import AskgraphError, ModelError, SourceError

if TYPE_CHECKING:
    from askgraph.answering.knowledge import KnowledgeBase

__all__ = ["AskgraphError", "ModelError", "SourceError", "load"]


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
