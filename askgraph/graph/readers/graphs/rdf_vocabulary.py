"""What an RDF graph says of its own classes and properties, and the facts that follow from it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import networkx as nx

from askgraph.english.folding import split_identifier
from askgraph.graph.readers.graphs.rdf_files import Literal, Statement

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
TYPE, LABEL = f"{RDF}type", f"{RDFS}label"

_ANYTHING = re.compile(rf"{OWL}(Thing|NamedIndividual)|{RDFS}Resource|https?://schema.org/Thing")
_SCHEMA = re.compile(rf"{OWL}|{RDFS}(Class|Datatype)|{RDF}Property|.*/void#Dataset$")
_DEFINING = (
    *(RDFS + each for each in ("subClassOf", "subPropertyOf", "domain", "range")),
    *(OWL + each for each in ("inverseOf", "equivalentClass", "equivalentProperty")),
)
_MEMBER = re.compile(rf"{RDF}_\d+")
_OPAQUE = re.compile(r"[A-Za-z]{0,8}_?\d+|.*\d{4}.*")


class Stated(NamedTuple):
    """Where a fact comes from."""

    statement: Statement
    file: str
    times: int = 1  # a list may hold one value several times


def local_name(iri: str) -> str:
    return unquote(re.split("[#/:]", iri.rstrip("#/"))[-1]) or iri


def preferred(values: Iterable[Literal]) -> list[Literal]:
    """Those in English or in no language; failing that, those in one other language."""
    values = list(values)
    english = [each for each in values if each.language.split("-")[0].lower() in ("", "en")]
    first = min((each.language for each in values), default="")
    return english or [each for each in values if each.language == first]


class Vocabulary:
    def __init__(self, statements: dict[Statement, str]) -> None:
        self._said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._labels: dict[str, list[Literal]] = defaultdict(list)
        self._uses = Counter(each.predicate for each in statements)
        for subject, predicate, value in statements:
            if isinstance(value, Literal):
                if predicate == LABEL:
                    self._labels[subject].append(value)
            else:
                self._said[predicate][subject].append(value)
        types = self._said[TYPE]
        self.terms = {subject for each in _DEFINING for subject in self._said[each]} | {
            subject
            for subject, classes in types.items()
            if any(_SCHEMA.match(each) and not _ANYTHING.fullmatch(each) for each in classes)
        }
        self.terms |= self._credits()
        self._wider: nx.DiGraph[str] = nx.DiGraph()
        for predicate in (f"{RDFS}subClassOf", f"{RDFS}subPropertyOf"):
            self._wider.add_edges_from(self._pairs(predicate))
        for predicate in (f"{OWL}equivalentClass", f"{OWL}equivalentProperty"):
            self._wider.add_edges_from(self._pairs(predicate))
            self._wider.add_edges_from((b, a) for a, b in self._pairs(predicate))
        self.with_wider = cache(self._with_wider)
        # Of two inverse properties one is kept: the single-valued, or else the commoner.
        self.inverses: dict[str, str] = {}
        self._symmetric = {p for p in types if f"{OWL}SymmetricProperty" in types[p]}
        for pair in self._pairs(f"{OWL}inverseOf"):
            dropped, kept = sorted(pair, key=lambda p: (self._is_single(p), self._uses[p], p))
            if dropped == kept:
                self._symmetric.add(kept)
            elif kept not in self.inverses and dropped not in self.inverses.values():
                self.inverses[dropped] = kept

    def _credits(self) -> set[str]:
        """The authors and licences of an ontology, unless the data has dealings with their like."""
        types = self._said[TYPE]
        links = [pair for each in list(self._said) if each != TYPE for pair in self._pairs(each)]
        cited = {value for subject, value in links if f"{OWL}Ontology" in types.get(subject, ())}
        cited -= {end for pair in links if pair[0] not in self.terms for end in pair}
        used = {each for thing in types if thing not in cited for each in types[thing]}
        return {each for each in cited if each in self._labels or each in types} - {
            each for each in cited if used.intersection(types.get(each, ()))
        }

    def _pairs(self, predicate: str) -> Iterator[tuple[str, str]]:
        said = self._said[predicate]
        return ((subject, value) for subject in said for value in said[subject])

    def _is_single(self, predicate: str) -> bool:
        return {len(values) for values in self._said[predicate].values()} == {1}

    def _with_wider(self, term: str) -> list[str]:
        wider = nx.descendants(self._wider, term) if term in self._wider else set()
        ordered = sorted(wider, key=lambda each: (-len(nx.descendants(self._wider, each)), each))
        named = (each for each in (term, *ordered) if not each.startswith("_:"))
        return [each for each in named if not _ANYTHING.fullmatch(each)]

    def classes(self, subject: str) -> list[str]:
        """Its classes, and all that are wider."""
        return self.widened(self._said[TYPE].get(subject, ()))

    def widened(self, classes: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(wider for each in classes for wider in self.with_wider(each)))

    def declared(self, predicate: str, end: str) -> list[str]:
        """The classes of a property's `domain` or `range`."""
        return self.widened(self._said[RDFS + end].get(predicate, ()))

    def name(self, term: str) -> str:
        """Its local name in snake case, or its label where that name is only a code."""
        name, labels = local_name(term), preferred(self._labels.get(term, ()))
        words = split_identifier(labels[0].text if labels and _OPAQUE.fullmatch(name) else name)
        return "_".join(words) or "unnamed"

    def unapplied(self) -> list[str]:
        types = self._said[TYPE]
        chains = [p for p in types if f"{OWL}TransitiveProperty" in types[p] and self._uses[p]]
        notes = [
            f"{self.name(p)} is transitive, but only its stated steps are read." for p in chains
        ]
        if self._uses[f"{OWL}sameAs"]:
            notes.append("Things that owl:sameAs calls the same are not merged.")
        return notes

    def facts(self, statements: dict[Statement, str]) -> dict[Statement, Stated]:
        """What is said of things, each with the statement and the file that it comes from."""
        cells = {s: value for s, predicate, value in statements if predicate == f"{RDF}first"}
        containers: dict[str | Literal, list[str | Literal]] = defaultdict(list)
        for subject, predicate, value in statements:
            if _MEMBER.fullmatch(predicate):
                containers[subject].append(value)
        # One that nothing holds is a thing of its own.
        held_ones = {each.object for each in statements if each.object in containers}
        stated: dict[Statement, Stated] = {}
        implied: dict[Statement, Stated] = {}
        for statement, file in statements.items():
            subject, predicate, held = statement
            if subject in self.terms or subject in cells or subject in held_ones:
                continue
            for value, times in Counter(containers.get(held) or self._members(held, cells)).items():
                fact = Statement(subject, predicate, value)
                stated.setdefault(fact, Stated(statement, file, times))
        for (subject, predicate, value), origin in list(stated.items()):
            # A wider property that nothing uses would only repeat this one.
            for wider in self.with_wider(predicate):
                if self._uses[wider]:
                    implied.setdefault(Statement(subject, wider, value), origin)
        facts: dict[Statement, Stated] = {}
        for (subject, predicate, value), origin in (implied | stated).items():
            if isinstance(value, str) and predicate in self.inverses:
                subject, predicate, value = value, self.inverses[predicate], subject
            facts.setdefault(Statement(subject, predicate, value), origin)
        for (subject, predicate, value), origin in list(facts.items()):
            if isinstance(value, str) and predicate in self._symmetric:
                facts.setdefault(Statement(value, predicate, subject), origin)
        return facts

    def _members(
        self, value: str | Literal, cells: dict[str, str | Literal]
    ) -> list[str | Literal]:
        """The members of an RDF list, or else the value alone."""
        if value not in cells:
            return [] if value == f"{RDF}nil" else [value]
        seen: dict[str, str | Literal] = {}
        while isinstance(value, str) and value in cells and value not in seen:
            seen[value] = cells[value]
            value = next(iter(self._said[f"{RDF}rest"].get(value, ())), "")
        return list(seen.values())
