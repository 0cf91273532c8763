"""Reads Markdown, text and PDF files, and stages their passages in a draft."""

import json
import logging
from pathlib import Path

from askgraph.errors import SourceError, reading
from askgraph.graph.building.draft import Draft, Origin
from askgraph.graph.documents.finding import MAX_BYTES
from askgraph.graph.documents.splitting import Document, Line, split
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import lines_of

MAX_PAGES = 2000
MAX_CHARACTERS = 20_000_000  # of all the documents of a source


def read_documents(paths: list[Path], root: Path, draft: Draft, model: Model) -> None:
    """One that cannot be read is skipped and noted, so that it takes no table with it."""
    documents: list[Document] = []
    room = MAX_CHARACTERS
    for path in paths:
        name = path.relative_to(root).as_posix().encode(errors="replace").decode()
        draft.report(f"Reading {name}")
        try:
            with reading(path):
                lines = _lines(path, name, room, draft, model)
        except SourceError as error:
            cause = str(error).replace(str(path), name)
            if len(paths) == 1 and not draft.tables:
                raise SourceError(cause) from None
            draft.notes.append(f"{cause} It was skipped.")
            continue
        suffix = path.suffix.lower()
        document = split(name, lines, suffix in (".md", ".markdown"), suffix == ".pdf")
        if document.sections:
            documents.append(document)
            room -= sum(len(line.text) for line in lines)
        else:
            draft.notes.append(f"{name} was skipped: it has no text but headings.")
    if documents:
        _stage(documents, draft)


def _lines(path: Path, name: str, room: int, draft: Draft, model: Model) -> list[Line]:
    if path.stat().st_size > MAX_BYTES:
        raise SourceError(f"{name} is over the limit of {MAX_BYTES >> 20} MB for a document.")
    if path.suffix.lower() == ".pdf":
        lines = _pdf_lines(path, name, room, draft)
    else:
        lines = [Line(*each) for each in enumerate(lines_of(path, model, draft.notes), 1)]
    if sum(len(line.text) for line in lines) > room:
        limit = f"the limit of {MAX_CHARACTERS:,} characters"
        raise SourceError(f"{name} takes the documents over {limit}.")
    return lines


def _pdf_lines(path: Path, name: str, room: int, draft: Draft) -> list[Line]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages: list[str] = []
    try:
        reader = PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            raise SourceError(f"{name} is encrypted. Save a copy without its password.")
        if len(reader.pages) > MAX_PAGES:
            raise SourceError(f"{name} is over the limit of {MAX_PAGES:,} pages.")
        for page in reader.pages:
            pages.append(page.extract_text().replace("\0", ""))
            if (room := room - len(pages[-1])) < 0:
                break
    except (SourceError, OSError):
        raise
    except Exception as error:  # a damaged file raises all kinds in pypdf
        if type(error).__name__ == "DependencyError":
            raise SourceError(f"{name} is encrypted. Save a copy without protection.") from None
        raise SourceError(f"{name} is damaged, or is not a PDF file.") from None
    blank = [number for number, text in enumerate(pages, 1) if not text.strip()]
    if len(blank) == len(pages):
        raise SourceError(f"{name} has no text. If it is a scan, run it through OCR first.")
    if blank:
        draft.notes.append(
            f"{name} has no text on {len(blank)} of its {len(pages)} pages, the first being page "
            f"{blank[0]}. Scanned pages are not read."
        )
    return [
        Line(number, line + "\n")
        for number, text in enumerate(pages, 1)
        for line in text.splitlines()
    ]


def _stage(documents: list[Document], draft: Draft) -> None:
    draft.run(
        "CREATE TABLE passages "
        "(id INTEGER, source TEXT, title TEXT, headings TEXT, text TEXT, locator TEXT)"
    )
    found = ((document, section) for document in documents for section in document.sections)
    rows = (
        (number, document.source, document.title, json.dumps(headings), text, locator)
        for number, (document, (headings, text, locator)) in enumerate(found)
    )
    draft.insert("passages", ", ".join(f"cells[{at}]" for at in range(1, 7)), rows, 100)
    if not draft.tables:
        # A schema needs a type. Beside tables it would compete for their words.
        origin = Origin("documents", "row", by_key=True)
        table = draft.new_table("documents", ["file"], origin)
        table.declared_key = ("file",)
        draft.stage(table, ((at, each.source) for at, each in enumerate(documents, 1)))
        draft.tables.append(table)
