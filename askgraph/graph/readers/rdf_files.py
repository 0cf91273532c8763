"""Parses RDF files into plain statements. Nothing is fetched, and no XML entity is expanded."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as oxigraph

from askgraph.errors import SourceError
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.json_file import values_of
from askgraph.graph.readers.nested import MAX_DEPTH, check_depth
from askgraph.graph.readers.staging import file_name
from askgraph.graph.readers.xml_file import parse_xml

_FORMATS = {
    ".ttl": oxigraph.RdfFormat.TURTLE,
    ".nt": oxigraph.RdfFormat.N_TRIPLES,
    ".nq": oxigraph.RdfFormat.N_QUADS,
    ".trig": oxigraph.RdfFormat.TRIG,
    ".jsonld": oxigraph.RdfFormat.JSON_LD,
    ".json": oxigraph.RdfFormat.JSON_LD,
}
_BASE = "file:///"  # for relative IRIs; the real path would make replies differ between machines
_XML = re.compile(rb"\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?\s*<([?!]|[\w:]+\s)")


class Literal(NamedTuple):
    text: str
    language: str = ""


class Statement(NamedTuple):
    subject: str  # an IRI, or `_:b1`
    predicate: str
    object: str | Literal


def parse(paths: list[Path], model: Model, notes: list[str]) -> dict[Statement, str]:
    """Each distinct statement in order, with the file that first makes it."""
    found: dict[Statement, str] = {}
    # The parser names blank nodes at random.
    blanks: dict[tuple[Path, str], str] = {}

    def term(path: Path, node: Any) -> str:
        if isinstance(node, oxigraph.NamedNode):
            return node.value
        return blanks.setdefault((path, node.value), f"_:b{len(blanks) + 1}")

    for path in paths:
        file = file_name(path)
        for quad in _quads(path, model):
            value: Any = quad.object
            if isinstance(value, oxigraph.Triple) or isinstance(quad.subject, oxigraph.Triple):
                notes.append(f"{file}: statements about statements were skipped.")
                continue
            subject = term(path, quad.subject)
            if isinstance(value, oxigraph.Literal):
                value = Literal(_text(value), value.language or "")
            else:
                value = term(path, value)
            found.setdefault(Statement(subject, quad.predicate.value, value), file)
    return found


def _text(literal: oxigraph.Literal) -> str:
    """XML Schema allows spellings that would not be recognised in a cell."""
    text, sort = literal.value, literal.datatype.value.rpartition("#")[2]
    if sort == "boolean":
        return {"1": "true", "0": "false"}.get(text, text)
    if sort == "date":
        return re.sub(r"(?<=-\d\d-\d\d)(Z|[-+]\d\d:\d\d)$", "", text)
    if sort in ("decimal", "double", "float", "integer", "int", "long"):
        text = re.sub(r"^\+?(-?)0*(?=\d)", r"\1", text.strip())
        return re.sub(r"[eE](?=\d)", "e+", re.sub(r"\.(?!\d)", "", text))
    return text


def _quads(path: Path, model: Model) -> Iterator[oxigraph.Quad]:
    content = path.read_bytes()
    # An .owl or .rdf file may hold either XML or Turtle.
    guess = oxigraph.RdfFormat.RDF_XML if _XML.match(content) else oxigraph.RdfFormat.TURTLE
    syntax = _FORMATS.get(path.suffix.lower(), guess)
    if syntax == oxigraph.RdfFormat.RDF_XML:
        with path.open("rb") as file:
            parse_xml(file, str(path))
        if re.search(rb"<!\s*ENTITY", content):  # the RDF parser would find one in a comment too
            raise SourceError(f"{path} declares XML entities. Save the file without them.")
    elif syntax == oxigraph.RdfFormat.JSON_LD:
        documents = [value for _, value in values_of(path, model)]
        check_depth(documents, str(path))
        _check_contexts(documents, path)
    elif content.count(b"<<(") - MAX_DEPTH > 0 and _triple_depth(content) > MAX_DEPTH:
        raise SourceError(f"{path} nests deeper than the limit of {MAX_DEPTH} levels.")
    try:
        content = content.removeprefix(b"\xef\xbb\xbf")
        yield from oxigraph.parse(content, syntax, base_iri=_BASE, lenient=True)
    except (SyntaxError, ValueError) as error:
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        cause = " ".join(str(error.args[0]).split())[:300]
        raise SourceError(f"{path}{line}: this is not valid {syntax.name}. {cause}") from None


def _triple_depth(content: bytes) -> int:
    depth = deepest = 0
    for mark in re.findall(rb"<<\(|\)>>", content):
        depth = max(0, depth + (1 if mark == b"<<(" else -1))
        deepest = max(deepest, depth)
    return deepest


def _check_contexts(value: Any, path: Path, context: bool = False) -> None:
    if isinstance(value, dict):
        for key, inner in value.items():
            _check_contexts(inner, path, key in ("@context", "@import"))
    elif isinstance(value, list):
        for inner in value:
            _check_contexts(inner, path, context)
    elif context and value:
        raise SourceError(
            f"{path} needs the context at {value}, and askgraph fetches nothing. "
            'Put the context in the file, as in "@context": {"@vocab": "..."}.'
        )
