"""Runs a `Passage` query. An engine finds the entities; the rest is the same on every engine."""

from collections.abc import Callable, Iterator

from askgraph.graph.documents.passage import Excerpt
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.plan import THIS, Passage, Project
from askgraph.reasoning.algebra.shapes import column_shapes
from askgraph.reasoning.algebra.values import Cell, Entity, listed, spell
from askgraph.reasoning.engine import Table
from askgraph.reasoning.outcome import Citation, Column, Evidence, Note, Outcome, Step, Unanswerable
from askgraph.reasoning.showing.cells import Presenter
from askgraph.retrieval.passages import MAX_CANDIDATES, Hit, PassageIndex, Row, TooCommonError, best

_NAMED = 5  # in one message


class Quotations:
    def __init__(
        self,
        snapshot: Snapshot,
        run: Callable[[Project, int], Outcome],
        select: Callable[[Project, int | None], Table],
    ) -> None:
        self.index = PassageIndex(snapshot)
        self._schema = snapshot.schema
        self._presenter = Presenter(snapshot)
        self._run = run
        self._select = select

    def hits(self, query: Passage) -> list[Hit]:
        """The passages that the query quotes."""
        return best(self._search(query, self._entities(query)))

    def outcome(self, query: Passage, limit: int) -> Outcome:
        """A row and a step for each passage, after the steps that find whose they are."""
        shapes = column_shapes(query, self._schema)
        if not self.index.documents:
            raise Unanswerable("no_data", "The source has no documents.")
        before = self._run(Project(query.about, (THIS,)), 1) if query.about else None
        entities = self._entities(query)
        found = self._search(query, entities)
        hits = best(found)
        if not hits:
            raise Unanswerable("no_data", self._absence(query, entities))
        shown = hits[: limit or None]
        first = Column("document", "text")
        if query.about:
            first = Column(self._schema.by_name[shapes[0].type or ""].label, "entity")
        rows = tuple(
            (self._name(entities[x.subject]) if x.subject else _title(x.passage), x.passage.text)
            for x in shown
        )
        cited = tuple(Citation(x.passage.source, x.passage.locator) for x in shown)
        steps = (
            *(before.steps if before else ()),
            *(
                Step(" > ".join((_title(x.passage), *x.passage.headings)), None, Evidence(1, (at,)))
                for x, at in zip(shown, cited, strict=True)
            ),
        )
        notes = (*(before.notes if before else ()), *self._notes(entities, found, hits))
        return Outcome((first, Column("passage", "text")), rows, len(hits), steps, notes)

    def _search(self, query: Passage, entities: dict[Row, Entity]) -> list[Hit]:
        try:
            return self.index.search(query.words, tuple(entities) if query.about else None)
        except TooCommonError:
            message = (
                f"More than the limit of {MAX_CANDIDATES:,} passages hold these words. "
                "Add a word, or say whose document is meant."
            )
            raise Unanswerable("over_budget", message) from None

    def _entities(self, query: Passage) -> dict[Row, Entity]:
        rows = self._select(Project(query.about, (THIS,)), None).rows if query.about else ()
        return {(each.type, each.row): each for (each,) in rows if isinstance(each, Entity)}

    def _name(self, entity: Entity) -> Cell:
        return self._presenter.cell(entity)

    def _names(self, entities: list[Entity]) -> str:
        names = [spell(self._name(each)) for each in entities[:_NAMED]]
        return listed(names + [""] * (len(entities) - _NAMED), _NAMED)

    def _notes(
        self, entities: dict[Row, Entity], found: list[Hit], hits: list[Hit]
    ) -> Iterator[Note]:
        answered = {hit.subject for hit in hits}
        if without := [each for row, each in entities.items() if row not in answered]:
            yield Note("no_passage", f"No such passage is about {self._names(without)}.")
        if not entities and all(hit.owners for hit in hits):
            yield Note("own_passage", "This is written for a named party, and is no general rule.")
        quoted = {hit.passage.id for hit in hits}
        if others := [hit.passage for hit in found if hit.passage.id not in quoted]:
            yield Note("other_passages", f"The words are also in {_places(others)}.")

    def _absence(self, query: Passage, entities: dict[Row, Entity]) -> str:
        words = _quoted(query) + (" together" if len(query.words) > 1 else "")
        if query.about is None:
            return f"No passage holds {words}. Use the document's own words, or fewer of them."
        if not entities:
            return f"Nothing is among {self._presenter.phrase(query.about)}, so nothing is quoted."
        links, names = self.index.links, self._names(list(entities.values()))
        own = {x for row in entities for x in links.belonging.get(row, ())}
        doubted = {x for row in entities for x in links.doubted.get(row, ())}
        if doubted and not own:
            source = self.index.passages([min(doubted)])[0].source
            return (
                f"{source} names {names}, but does not say which of that name. "
                "Put its city or code in the title."
            )
        if not own and not any(row in links.mentioning for row in entities):
            return f"No document is about {names}."
        message = f"No passage about {names} holds {words}."
        passages = self.index.passages(sorted(own)[:100])
        headings = list(dict.fromkeys(x.headings[-1] for x in passages if x.headings))
        return f"{message} There are passages on {listed(headings, 8)}." if headings else message


def _title(passage: Excerpt) -> str:
    return passage.title or passage.source


def _quoted(query: Passage) -> str:
    return listed([f'"{word}"' for word in query.words], len(query.words))


def _places(passages: list[Excerpt]) -> str:
    places = list(dict.fromkeys(f"{each.source}, {each.locator}" for each in passages))
    more = f"; and {len(places) - _NAMED:,} more" if len(places) > _NAMED else ""
    return "; ".join(places[:_NAMED]) + more
