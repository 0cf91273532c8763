"""A reply as a person reads it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from askgraph.answering.reply.model import Cell, Citation, Evidence, Refusal, Reply
from askgraph.answering.reply.numbers import is_quantity, is_rounded, legible
from askgraph.cli.layout import line, table
from askgraph.cli.printable import printable


def reply_lines(reply: Reply, prompted: bool = False) -> Iterator[Text]:
    """With `prompted`, a refusal says how to choose among its offers at the prompt."""
    if reply.refusal:
        yield from _refusal(reply.question, reply.refusal, prompted)
    else:
        yield line((reply.text, "bold"))
        yield from _rows(reply)
    if reply.layout:
        yield line()
        width = max(len(each.name) for each in reply.layout) + 2
        yield from (line((f"{x.name}:".ljust(width), "dim"), x.text) for x in reply.layout)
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


def _cell(value: Cell, quantity: bool = False) -> str:
    return "" if value is None else legible(value, quantity)


def _rows(reply: Reply) -> Iterator[Text]:
    shown = reply.details or reply
    # The sentence already holds a lone value.
    if not shown.rows or reply.row_count == len(shown.columns) == 1:
        return
    numbers = [each.type == "number" for each in shown.columns]
    quantities = [x.type == "number" and is_quantity(x.name) for x in shown.columns]
    yield line()
    yield from table(
        [f"{each.name} ({each.unit})" if each.unit else each.name for each in shown.columns],
        (list(map(_cell, row, quantities)) for row in shown.rows),
        {place for place, number in enumerate(numbers) if number},
    )
    if any(is_rounded(value) for row in shown.rows for value in row):
        yield line(("  Long fractions are rounded; --json has every digit.", "dim"))
    if reply.truncated:
        cut = f"  {len(reply.rows)} of {reply.row_count} rows shown; --limit 0 shows all."
        yield line((cut, "yellow"))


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


def _refusal(question: str, refusal: Refusal, prompted: bool) -> Iterator[Text]:
    yield line((f"Refused ({refusal.code}): ", "bold red"), refusal.message)
    if refusal.span:
        start, end = refusal.span
        before, fault = printable(question[:start]), printable(question[start:end])
        yield line()
        yield line("  ", before, (fault, "red"), question[end:])
        yield line(" " * (2 + cell_len(before)), ("^" * max(1, cell_len(fault)), "red"))
    # Rivals and near words are shown as the offers that they lead to.
    facts = [each for each in refusal.candidates if each.value is not None or each.citation]
    if candidates := facts if refusal.offers else refusal.candidates:
        yield line()
        yield line(("Candidates:", "dim"))
    for candidate in candidates:
        value = "" if candidate.value is None else f": {_cell(candidate.value)}"
        cited = candidate.citation
        place = f" ({cited.source}, {cited.locator})" if cited else ""
        yield line(f"  {candidate.text}{value}", (place, "dim") if place else "")
    if refusal.offers:
        yield line()
        yield line(("Try:", "dim"))
    for at, offer in enumerate(refusal.offers, 1):
        yield line(f"  {at}. ", (offer.question, "green"))
        yield line((f"     {offer.change}", "yellow" if offer.leaves_out else "dim"))
    if refusal.offers and prompted:
        teaching = ", or t and the number to teach it" * any(x.phrases for x in refusal.offers)
        yield line()
        yield line((f"Type a number to ask that question{teaching}.", "dim"))
