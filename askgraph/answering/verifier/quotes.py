"""Checks what a reply takes word for word: its passages, and the sides of a conflict."""

import re
from collections.abc import Collection
from pathlib import Path

from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Citation, Refusal, Reply
from askgraph.answering.verifier.findings import Findings, counted, quoted
from askgraph.graph.documents.passage import Excerpt, words_of
from askgraph.reasoning.algebra.values import cell
from askgraph.reasoning.checks.reach import parsed
from askgraph.retrieval.passages import _bases


def check_passages(
    reader: Reader,
    reply: Reply,
    words: tuple[str, ...],
    about: Collection[tuple[str, int]] | None,
    folder: Path | None,
    found: Findings,
) -> None:
    """`about` has the entities asked about. With a `folder`, each document is opened again."""
    before = len(found.problems)
    links = reader.executor.quotations.index.links
    linked = {
        x for r in about or () for of in (links.belonging, links.mentioning) for x in of.get(r, ())
    }
    for place, (row, step) in enumerate(
        zip(reply.rows, reply.steps[-len(reply.rows) :], strict=True)
    ):
        where, quote, (cited,) = f"rows[{place}]", str(row[-1]), step.evidence.rows
        stored = [each for each in _stored(reader, cited) if each.text == quote]
        lines = _on_file(folder, cited) if folder else None
        if folder and lines is None:
            found.skip(where, f"{cited.source} is not UTF-8, so its stored text was used")
        if not stored or (lines is not None and not _is_verbatim(quote, lines)):
            found.problem(where, f"is not the text of {cited.source}, {cited.locator}")
            continue
        held = {
            base
            for text in (quote, *(heading for each in stored for heading in each.above))
            for word in words_of(text)
            for base in _bases(word)
        }
        for word in (each for phrase in words for each in words_of(phrase)):
            if held.isdisjoint(_bases(word)):
                found.problem(where, f"does not hold {quoted(word)}, nor do its headings")
        if about is not None and linked.isdisjoint(each.id for each in stored):
            found.problem(where, "is not linked to what was asked about")
    if len(found.problems) == before:
        source = "file" if folder else "snapshot"
        passages = counted(len(reply.rows), "passage")
        found.checked.append(f"rows: {passages} found in the {source}, with every word asked for")


def _stored(reader: Reader, cited: Citation) -> list[Excerpt]:
    with reader.copy_for("a passage").cursor() as cursor:
        sql = "SELECT * FROM _passages WHERE source = ? AND locator = ?"
        rows = cursor.execute(sql, (cited.source, cited.locator)).fetchall()
    return [Excerpt.of(row) for row in rows]


def _on_file(folder: Path, cited: Citation) -> list[str] | None:
    """The lines or the pages at a locator."""
    numbers = [int(each) for each in re.findall(r"\d+", cited.locator)]
    path, wanted = folder / cited.source, slice(numbers[0] - 1, numbers[-1])
    if cited.locator.startswith("page"):
        from pypdf import PdfReader

        return [page.extract_text().replace("\0", "") for page in PdfReader(path).pages[wanted]]
    try:
        text = path.read_text("utf-8-sig")
    except (UnicodeDecodeError, FileNotFoundError):  # a name that is not UTF-8 is cited otherwise
        return None
    return None if "\0" in text else text.split("\n")[wanted]


def _is_verbatim(quote: str, lines: list[str]) -> bool:
    """Line ends aside, which differ between systems."""
    return " ".join(quote.split()) in " ".join(" ".join(lines).replace("\ufeff", "").split())


def check_conflict(reader: Reader, refusal: Refusal, found: Findings) -> None:
    """Each side must cite an original record that holds its value."""
    before = len(found.problems)
    sides = [(at, x.value, x.citation) for at, x in enumerate(refusal.candidates) if x.citation]
    for place, value, cited in sides:
        if value not in _record_cells(reader, cited):
            message = f"{cited.source}, {cited.locator} does not hold {quoted(value)}"
            found.problem(f"refusal.candidates[{place}]", message)
    if sides and len(found.problems) == before:
        found.checked.append(f"refusal: {counted(len(sides), 'side')} found in the records cited")


def _record_cells(reader: Reader, cited: Citation) -> list[object]:
    snapshot = reader.copy_for("a merged record")
    with snapshot.cursor() as cursor:
        sql = "SELECT type, entity FROM _records WHERE source = ? AND locator = ?"
        entities = cursor.execute(sql, (cited.source, cited.locator)).fetchall()
    return [
        cell(parsed(text, attribute.kind))
        for type_name, row in entities
        for record in snapshot.merges.records(type_name, [row])[0]
        if (record.source, record.locator) == (cited.source, cited.locator)
        for name, text in record.cells.items()
        if (attribute := snapshot.schema.by_name[type_name].by_name.get(name))
    ]
