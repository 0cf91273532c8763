"""A question and its context, to the reply and how it was read."""

from collections.abc import Sequence
from datetime import date

from askgraph.answering.dialogue.turns import Dialogue
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Reply
from askgraph.errors import AskgraphError
from askgraph.router.understand import Understanding


def answer(
    reader: Reader, question: str, today: date, limit: int, context: Sequence[str] = ()
) -> tuple[Reply, Understanding | None]:
    if limit < 0:
        raise AskgraphError("the limit cannot be negative; 0 shows every row")
    if isinstance(context, str):
        raise AskgraphError("the context is a list, as an earlier reply gives it, and not one text")
    question = printable(question)
    with reader.transaction():
        heard = Dialogue(reader, today).hear(question, [printable(each) for each in context])
        reply = reply_to(reader, question, heard.verdict, today, limit)
    update = {"origin": "follow_up" if heard.leans else "question", "context": heard.context}
    return reply.model_copy(update=update), heard.understanding


def printable(question: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return question.encode("utf-8", "replace").decode("utf-8")
