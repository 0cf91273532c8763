"""Reads XML without expanding any entity or fetching anything."""

from collections.abc import Callable
from typing import IO
from xml.parsers import expat

from askgraph.errors import SourceError
from askgraph.graph.readers.nested import MAX_DEPTH

Start = Callable[[str, dict[str, str], int], None]  # a tag, its attributes and its line
End = Callable[[str, str], None]  # a tag, and its text without its children's


def parse_xml(
    file: IO[bytes], title: str, start: Start | None = None, end: End | None = None
) -> None:
    """Tags come without their prefixes. With no handlers, it only checks the file."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    texts: list[list[str]] = [[]]  # of each open element

    def refuse(problem: str) -> SourceError:
        return SourceError(f"{title}, line {parser.CurrentLineNumber}: {problem}")

    def entity(name: str, *_: object) -> None:
        raise refuse(f"the XML entity {name!r} is not expanded. Save the file without entities.")

    def opened(tag: str, attributes: dict[str, str]) -> None:
        if len(texts) > MAX_DEPTH:
            raise refuse(f"it nests deeper than the limit of {MAX_DEPTH} levels.")
        texts.append([])
        if start:
            start(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber)

    def closed(tag: str) -> None:
        text = "".join(texts.pop())
        if end:
            end(tag.rpartition(":")[2], text)

    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler = lambda text: texts[-1].append(text)
    try:
        parser.ParseFile(file)
    except expat.ExpatError as error:
        raise refuse(f"this is not valid XML: {expat.ErrorString(error.code)}.") from None
    except (LookupError, ValueError, ArithmeticError) as error:
        raise refuse(f"this cannot be read: {error}.") from None
