"""A verdict comes in, and the reply goes out, with its spellings as a sentence, JSON and CSV."""

from askgraph.answering.reply.model import Reply

__all__ = ["Reply"]
