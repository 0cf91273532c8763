"""The shortest chain between two sets, searched from both ends a whole level at a time."""

from functools import cache

from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import THIS, All, Arcs, Combine, Follow, Path, Plan
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.engine import Item, Table
from askgraph.reasoning.graphs.network import MAX_LINKS
from askgraph.reasoning.sql.compiling.compiler import Compiler
from askgraph.reasoning.sql.compiling.projection import Projection
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, Rows
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Term

_LEVELS = 16  # that are searched in place, unless the data is too large for networkx

Node = tuple[str, int]
Level = dict[str, Relation]  # for each type that has any, the stored ids at one distance


class Chains:
    """Finds the chain that the memory engine finds: the first by hop order and key order."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._catalog = compiler.catalog
        self._session = compiler.session

    def table(self, query: Path, limit: int | None) -> Table:
        goals = query.end
        if self._compiler.shape(query.start).type == self._compiler.shape(goals).type:
            goals = Combine("difference", goals, query.start)
        ahead, behind = [self._level(query.start)], [self._level(goals)]
        while not (met := self._shared(ahead[-1], behind[-1])):
            if not ahead[-1] or not behind[-1]:
                return Table((), 0)
            if len(ahead) + len(behind) > _LEVELS and self._is_small():
                return self._by_networkx(query, limit)
            side = min(ahead, behind, key=lambda levels: _size(levels[-1]))
            side.append(self._onward(side[-1], avoided=side[-2:]))
        # Of the levels before the meeting, only what leads to it is on a shortest chain.
        route = [met]
        for level in reversed(ahead[:-1]):
            route.insert(0, self._onward(route[0], wanted=level))
        first, *rest = [*route, *reversed(behind[:-1])]
        frame, (row,) = next(iter(first.values())).open(self._session)
        here = self._first(Rows(frame, row))
        links: list[tuple[Item, ...]] = []
        for level in rest:
            assert here is not None
            hop, there = self._link(here, level)
            links.append((here, hop, there))
            here = there
        return Table(tuple(links[:limit]), len(links))

    def _is_small(self) -> bool:
        return sum(each.rows for each in self._catalog.schema.types) <= MAX_LINKS

    def _by_networkx(self, query: Path, limit: int | None) -> Table:
        """A long chain takes several statements for each link, and its edge lists only one."""
        from askgraph.reasoning.graphs.chains import every_link, first_chain  # a slow import

        compiler, explorer = self._compiler, self._compiler.explorer

        @cache
        def pairs(hop: Hop) -> list[tuple[Node, Node]]:
            if hop.inverse:
                return sorted((head, tail) for tail, head in pairs(hop.back()))
            edges = explorer.edges(Arcs(All(hop.start), THIS, Follow(THIS, hop)))
            return sorted(((hop.start, tail), (hop.end, head)) for tail, head, *_ in edges)

        starts, ends = (
            [(compiler.shape(each).type or "", row) for row in explorer.ids(each)]
            for each in (query.start, query.end)
        )
        links = first_chain(every_link(self._catalog.schema, pairs), starts, ends, explorer.spend)
        named = self._named({node for tail, _, head in links[:limit] for node in (tail, head)})
        return Table(tuple((named[x], hop, named[y]) for x, hop, y in links[:limit]), len(links))

    def _named(self, nodes: set[Node]) -> dict[Node, Entity]:
        found: dict[Node, Entity] = {}
        for owner in {owner for owner, _ in nodes}:
            frame, row = Frame.of_table(self._session, self._catalog.table(owner))
            frame.keep(
                sql.among(row.key, [sql.integer(x) for of, x in sorted(nodes) if of == owner])
            )
            items = (item for (item,) in Projection(self._compiler).fetch(frame, [row], [], None))
            found |= {(x.type, x.row): x for x in items if isinstance(x, Entity)}
        return found

    def _level(self, plan: Plan) -> Level:
        rows = self._compiler.sets.distinct(plan, None)
        return self._stored(
            {self._compiler.shape(plan).type or "": rows.frame.relation([rows.element])}
        )

    def _stored(self, relations: Level) -> Level:
        stored = {
            name: relation.stored(self._session, "size") for name, relation in relations.items()
        }
        return {name: relation for name, relation in stored.items() if relation.size}

    def _shared(self, left: Level, right: Level) -> Level:
        shared = {}
        for name in (name for name in left if name in right):
            frame, (row,) = left[name].open(self._session)
            frame.keep(self._is_in(row, right[name]))
            shared[name] = frame.relation([row])
        return self._stored(shared)

    def _onward(
        self, level: Level, avoided: list[Level] | None = None, wanted: Level | None = None
    ) -> Level:
        """The neighbours of a level. Links run both ways, so only the last two can recur."""
        reached: dict[str, list[Relation]] = {}
        for name, ids in level.items():
            for hop in self._catalog.schema.hops(name):
                if wanted is None or hop.end in wanted:
                    frame, (row,) = ids.open(self._session)
                    onward = self._hop(frame, row, hop)
                    reached.setdefault(hop.end, []).append(frame.relation([onward]))
        found = {}
        for name, parts in reached.items():
            stacked = Relation(sql.union(*(part.source for part in parts)), parts[0].terms)
            frame, (row,) = stacked.open(self._session)
            if wanted:
                frame.keep(self._is_in(row, wanted[name]))
            for earlier in avoided or ():
                if name in earlier:
                    frame.keep(sql.untrue(self._is_in(row, earlier[name])))
            found[name] = frame.relation((), by=[row])
        return self._stored(found)

    def _link(self, start: Entity, level: Level) -> tuple[Hop, Entity]:
        for hop in self._catalog.schema.hops(start.type):
            if hop.end in level:
                frame, row = Frame.of_table(self._session, self._catalog.table(start.type))
                frame.keep(sql.binary(row.key, "=", sql.integer(start.row)))
                onward = self._hop(frame, row, hop)
                frame.keep(self._is_in(onward, level[hop.end]))
                if end := self._first(Rows(frame, onward)):
                    return hop, end
        raise AssertionError("each level is one hop from the next")

    def _hop(self, frame: Frame, row: Term, hop: Hop) -> Term:
        if hop.inverse:
            return self._catalog.referrers(frame, row, hop)
        return Rows(frame, row).with_element(self._catalog.target(frame, row, hop), False).element

    def _first(self, rows: Rows) -> Entity | None:
        ordering = [(rows.element.key, False)]
        found = Projection(self._compiler).fetch(rows.frame, [rows.element], ordering, 1)
        return next((item for (item,) in found if isinstance(item, Entity)), None)

    def _is_in(self, row: Term, ids: Relation) -> Sql:
        frame, (other,) = ids.open(self._session)
        return sql.within(row.key, frame.select([other.key]))


def _size(level: Level) -> int:
    return sum(relation.size or 0 for relation in level.values())
