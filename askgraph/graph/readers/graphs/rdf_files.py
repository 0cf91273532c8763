"""Parses RDF files into plain statements. Nothing is fetched, and no XML entity is expanded."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pyoxigraph as oxigraph
from bs4.dammit import EncodingDetector

from askgraph.english.folding import split_identifier
from askgraph.errors import SourceError
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import decode
from askgraph.graph.readers.graphs.labels import typed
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
_STANDARD = (
    "http://www.w3.org/",
    "http://www.opengis.net/",
    "http://schema.org/",
    "https://schema.org/",
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_ZONE = r"(Z|[-+]\d\d:\d\d)$"
_XML = re.compile(rb"\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?\s*<([?!]|[\w:]+\s)")


class Literal(NamedTuple):
    text: str
    language: str = ""
    unit: str = ""  # of a number whose datatype is not a standard one
    lasting: bool = False  # it is a duration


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
            value = _literal(value) if isinstance(value, oxigraph.Literal) else term(path, value)
            found.setdefault(Statement(subject, quad.predicate.value, value), file)
    return found


def _literal(literal: oxigraph.Literal) -> Literal:
    text, datatype = literal.value, literal.datatype.value
    sort = re.split("[#/:]", datatype)[-1]
    if not datatype.startswith(_STANDARD) and _NUMBER.fullmatch(text.strip()):
        unit = " ".join(split_identifier(sort)) if len(sort) > 3 else sort
        return Literal(typed(text, "double"), unit=unit)
    if sort in ("duration", "dayTimeDuration"):
        return Literal(typed(text, "duration"), lasting=True)
    return Literal(_text(text, sort), literal.language or "")


def _text(text: str, sort: str) -> str:
    """XML Schema allows spellings that would not be recognised in a cell."""
    if sort in ("date", "gYear", "gYearMonth", "time"):
        return re.sub(_ZONE, "", text.strip())
    if sort.startswith("dateTime") and (end := re.match(r"(.{10})T24:00:00(?:\.0+)?(.*)", text)):
        with suppress(ValueError, OverflowError):
            return f"{date.fromisoformat(end[1]) + timedelta(1)}T00:00:00{end[2]}"
    if sort == "decimal" or sort.endswith("Integer") or sort.startswith("unsigned"):
        return typed(text, "double")
    return typed(text, sort)


def _quads(path: Path, model: Model) -> Iterator[oxigraph.Quad]:
    content = path.read_bytes()
    # An .owl or .rdf file may hold either XML or Turtle.
    guess = oxigraph.RdfFormat.RDF_XML if _XML.match(content) else oxigraph.RdfFormat.TURTLE
    syntax = _FORMATS.get(path.suffix.lower(), guess)
    if syntax == oxigraph.RdfFormat.RDF_XML:
        # The RDF parser reads only UTF-8.
        text = decode(content, EncodingDetector.find_declared_encoding(content)).text
        content = re.sub(r"^\s*<\?xml\s[^>]*>", "", text).encode(errors="replace")
        parse_xml(io.BytesIO(content), str(path))
        if re.search(rb"<!\s*ENTITY", content):  # the RDF parser would find one in a comment too
            raise SourceError(f"{path} declares XML entities. Save the file without them.")
    elif syntax == oxigraph.RdfFormat.JSON_LD:
        documents = [value for _, value in values_of(path, model)]
        check_depth(documents, str(path))
        _check_contexts(documents, path)
    elif content.count(b"<<(") - MAX_DEPTH > 0 and _triple_depth(content) > MAX_DEPTH:
        raise SourceError(f"{path} nests deeper than the limit of {MAX_DEPTH} levels.")
    base = _BASE + quote(file_name(path))
    try:
        content = content.removeprefix(b"\xef\xbb\xbf")
        yield from oxigraph.parse(content, syntax, base_iri=base, lenient=True)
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
