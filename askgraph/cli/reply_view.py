"""A reply as a person reads it."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from askgraph.answering.reply.model import Cell, Citation, Evidence, Refusal, Reply
from askgraph.cli.layout import line, table
from askgraph.cli.printable import printable


def reply_lines(reply: Reply, numbered: bool = False) -> Iterator[Text]:
    """With `numbered`, each of a refusal's `offers` is shown with its place."""
    if reply.refusal:
        yield from _refusal(reply.question, reply.refusal, numbered)
    else:
        yield line((reply.text, "bold"))
        yield from _rows(reply)
    if reply.notes:
        yield line()
        yield from (line(("Note: ", "yellow"), note.message) for note in reply.notes)
    if reply.reading:
        yield line()
        yield line(("Read as: ", "dim"), reply.reading)
        yield line(("Route:   ", "dim"), f"{reply.route.kind} ({reply.route.reason})")
        if reply.live:
            yield line(("Source:  ", "dim"), "live; the rows are as the server has them now")
    yield from _steps(reply)


def _cell(value: Cell) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return format(value, "f")
    return "" if value is None else str(value)


def _rows(reply: Reply) -> Iterator[Text]:
    # The sentence already holds a lone value.
    if not reply.rows or reply.row_count == len(reply.columns) == 1:
        return
    yield line()
    yield from table(
        [f"{each.name} ({each.unit})" if each.unit else each.name for each in reply.columns],
        ([_cell(value) for value in row] for row in reply.rows),
        {place for place, each in enumerate(reply.columns) if each.type == "number"},
    )
    if reply.truncated:
        shown = f"  {len(reply.rows)} of {reply.row_count} rows shown; --limit 0 shows all."
        yield line((shown, "yellow"))


def _steps(reply: Reply) -> Iterator[Text]:
    if reply.steps:
        yield line(("Steps:", "dim"))
    for number, step in enumerate(reply.steps, 1):
        value = () if step.value is None else (": ", (_cell(step.value), "bold"))
        yield line(f"{number:3}. {step.text}", *value)
        if step.evidence.rows:
            yield line(("     " + _citations(step.evidence), "dim"))


def _citations(evidence: Evidence) -> str:
    rest = evidence.count - len(evidence.rows)
    more = f" and {rest} more" if rest > 0 else ""
    merged = f" (merged with {_places(evidence.merged)})" if evidence.merged else ""
    return _places(evidence.rows) + more + merged


def _places(cited: Iterable[Citation]) -> str:
    return "; ".join(
        f"{source}: {', '.join(row.locator for row in rows)}"
        for source, rows in groupby(cited, lambda row: row.source)
    )


def offers(refusal: Refusal | None) -> list[str]:
    """The questions that a refusal offers in place of its own."""
    if refusal is None:
        return []
    rivals = (each.question for each in refusal.candidates if each.question)
    return list(dict.fromkeys((*rivals, *refusal.suggestions)))


def _refusal(question: str, refusal: Refusal, numbered: bool) -> Iterator[Text]:
    places = {each: f"{at}. " for at, each in enumerate(offers(refusal), 1) if numbered}
    yield line((f"Refused ({refusal.code}): ", "bold red"), refusal.message)
    if refusal.span:
        start, end = refusal.span
        before, fault = printable(question[:start]), printable(question[start:end])
        yield line()
        yield line("  ", before, (fault, "red"), question[end:])
        yield line(" " * (2 + cell_len(before)), ("^" * max(1, cell_len(fault)), "red"))
    if refusal.candidates:
        yield line()
        yield line(("Candidates:", "dim"))
    for candidate in refusal.candidates:
        value = "" if candidate.value is None else f": {_cell(candidate.value)}"
        cited = candidate.citation
        place = f" ({cited.source}, {cited.locator})" if cited else ""
        number = places.get(candidate.question or "", "")
        yield line(f"  {number}{candidate.text}{value}", (place, "dim") if place else "")
        if candidate.question and candidate.question != candidate.text:
            yield line(("    ask: ", "dim"), (candidate.question, "green"))
    offered = {candidate.question for candidate in refusal.candidates}
    if suggestions := [each for each in refusal.suggestions if each not in offered]:
        yield line()
        yield line(("Try:", "dim"))
        yield from (line("  ", places.get(each, ""), (each, "green")) for each in suggestions)
    if places:
        yield line()
        yield line(("Type a number to ask that question.", "dim"))
