"""A question and its context, to the reply and how it was read."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from askgraph.answering.browsing.starters import questions_to_try
from askgraph.answering.dialogue.turns import Dialogue
from askgraph.answering.reader import Reader
from askgraph.answering.refusing.examples import asks_for_help, holdings
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Offer, Phrase, Refusal, Reply
from askgraph.answering.teaching.hearing import as_taught
from askgraph.answering.verdict import Refused
from askgraph.errors import AskgraphError
from askgraph.router.parser import budget
from askgraph.router.understand import Understanding


def answer(
    reader: Reader,
    question: str,
    today: date,
    limit: int,
    context: Sequence[str] = (),
    trying: Sequence[Phrase] = (),
) -> tuple[Reply, Understanding | None]:
    """The phrases of `trying` count as taught, ahead of the model's own."""
    if limit < 0:
        raise AskgraphError("the limit cannot be negative; 0 shows every row")
    if isinstance(context, str):
        raise AskgraphError("the context is a list, as an earlier reply gives it, and not one text")
    question, turns = printable(question), [printable(each) for each in context]
    phrases = [*trying, *(Phrase(say=a, means=b) for a, b in reader.world.schema.phrases)]
    if asks_for_help(question):
        return _examples(reader, question, today).model_copy(update={"context": tuple(turns)}), None
    with reader.transaction(), budget.one_call(len(turns)):
        dialogue = Dialogue(reader, today)
        heard = as_taught(partial(dialogue.hear, context=turns), question, phrases)
        reply = reply_to(reader, question, heard.verdict, today, limit)
        conditions = () if reply.refusal else dialogue.conditions(heard)
    origin = "follow_up" if heard.leans else "question"
    update = {"origin": origin, "context": heard.context, "conditions": conditions}
    return reply.model_copy(update=update), heard.understanding


def _examples(reader: Reader, question: str, today: date) -> Reply:
    message = f"Ask about the data in its own words. {holdings(reader.world.schema)}"
    examples = questions_to_try(reader, today)
    offers = tuple(Offer(question=each, change="an example") for each in examples)
    refusal = Refusal(code="unsupported", message=message, suggestions=examples, offers=offers)
    reply = reply_to(reader, question, Refused("unsupported", message), today, 0)
    return reply.model_copy(update={"refusal": refusal})


def printable(question: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return question.encode("utf-8", "replace").decode("utf-8")
