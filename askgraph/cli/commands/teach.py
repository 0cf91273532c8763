"""The command that makes a refusal's offer permanent."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askgraph.cli.options import Engine, EngineName, Model, Source, Today
from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.reply.model import Phrase, Reply


def teach(
    source: Source,
    question: Annotated[
        str | None,
        typer.Argument(metavar="QUESTION", help="A refused one. Without it, lists the lessons."),
    ] = None,
    offer: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Teach the refusal's Nth offer.")
    ] = None,
    means: Annotated[
        str | None,
        typer.Option(metavar="QUESTION", help="Teach your own rewording of the question."),
    ] = None,
    case: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also add the answer to these gold cases.")
    ] = None,
    undo: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Forget what these words were taught.")
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Remember what a refused question meant, in the model file."""
    from askgraph.answering.teaching.teacher import Teacher
    from askgraph.cli.conversation import show_reply
    from askgraph.eval.recording import add_case, cases_so_far

    chosen = sum(each is not None for each in (offer, means))
    if chosen > 1 or ((chosen or case) and question is None) or (undo and question is not None):
        raise AskgraphError("Give a question with one of --offer and --means, or --undo alone.")
    teacher = Teacher(source, model, engine.value)
    if question is None:
        if undo is not None:
            teacher.forget(undo)
        told = [f"{each.say!r} means {each.means!r}" for each in teacher.lessons()]
        print("\n".join(map(printable, told)) or "Nothing has been taught.")
        return
    knowledge = teacher.load()
    reply = knowledge.ask(question, today=today)
    if not chosen:
        show_reply(reply, as_json=False)
        raise AskgraphError("Nothing was taught. Choose by --offer N, or reword it by --means.")
    if case:
        cases_so_far(case)  # a bad file is told of before anything is changed
    phrases = _phrases(reply, offer, means)
    teacher.teach(knowledge, question, phrases, today)
    reply = teacher.load().ask(question, today=today, limit=0 if case else 100)
    if case:
        add_case(case, reply)
    print(printable(taught(phrases, teacher.path)), end="\n\n")
    show_reply(reply, as_json=False)


def _phrases(reply: "Reply", place: int | None, means: str | None) -> "tuple[Phrase, ...]":
    from askgraph.answering.teaching.phrases import lesson

    if reply.refusal is None:
        raise AskgraphError("That question is answered already, so there is nothing to teach.")
    if place is None:
        return lesson(reply.question, means or "")
    offers = reply.refusal.offers
    if place > len(offers) or not offers[place - 1].phrases:
        raise AskgraphError(f"The refusal has no offer {place} to teach. Reword it by --means.")
    return offers[place - 1].phrases


def taught(phrases: "tuple[Phrase, ...]", path: Path) -> str:
    return f"Taught in {path}: {'; '.join(f'{x.say!r} means {x.means!r}' for x in phrases)}."
