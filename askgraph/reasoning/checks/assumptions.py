"""Notes on the inferred settings that a query relies on."""

from collections import defaultdict
from collections.abc import Iterator

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import All, Defined, Follow, Get
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.outcome import Note
from askgraph.reasoning.scopes import Site

Subject = tuple[str, ...]  # a type, or a type with a section of its model and a name in that


class Assumptions:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._notes: dict[Subject, list[Note]] = defaultdict(list)
        for each in schema.inferences:
            if each.note:
                subject = each.place[1:4] if len(each.place) > 3 else each.place[1:2]
                self._notes[subject].append(Note("inferred", each.note))

    def of(self, places: list[Site]) -> list[Note]:
        read = (subject for site in places if self._notes for subject in self._subjects(site))
        return [note for subject in read for note in self._notes.get(subject, ())]

    def _subjects(self, site: Site) -> Iterator[Subject]:
        match site.plan:
            case All(owner):
                yield (owner,)
            case Follow(_, hop):
                yield (hop.end,)
                yield hop.end if hop.inverse else hop.start, "relations", hop.relation
            case Get(of, name):
                yield shape(of, self._schema, site.this).type or "", "attributes", name
            case Defined(of, label):
                owner = shape(of, self._schema, site.this).type or ""
                yield from ((owner, section, label) for section in ("measures", "conditions"))
