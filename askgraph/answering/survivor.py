"""Chooses the one reading to answer: its rivals, namesakes included, must all agree with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice, product
from typing import Any, cast

from askgraph.answering.assumptions import assumed
from askgraph.answering.reply.model import Candidate
from askgraph.answering.verdict import Chosen, Refused
from askgraph.english.folding import name_key
from askgraph.frozen import rebuilt
from askgraph.graph.schema import EntityType, Scalar
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Apply,
    Const,
    Filter,
    Get,
    Plan,
    Project,
    Query,
    This,
    walk,
)
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Rows, Unanswerable
from askgraph.reasoning.scopes import conjuncts, exists, missing, restrict
from askgraph.reasoning.wording import Wording
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import (
    Applied,
    Earlier,
    Fault,
    Named,
    Reading,
    Remark,
    Taken,
)
from askgraph.router.meaning.world import World
from askgraph.router.planning.conventions import Conventions
from askgraph.router.text.tokens import Span
from askgraph.router.understand import Understanding


class Survivors:
    def __init__(self, world: World, executor: Executor, wording: Wording) -> None:
        self._world = world
        self._executor = executor
        self._wording = wording
        self._conventions = Conventions(world.schema, world.definitions)

    def settle(self, question: str, understanding: Understanding) -> Chosen | Refused:
        """The survivor of the grammar's rivals, with what it assumes and the next reading."""
        rivals = understanding.rivals
        verdict = self.choose(question, rivals)
        if isinstance(verdict, Refused):
            return verdict
        later = (x for x in understanding.readings[len(rivals) :] if not _faults(x))
        runner_up = next((x._replace(cost=x.cost - rivals[0].cost) for x in later), None)
        remarks = (*verdict.remarks, *assumed(self._world, question, understanding))
        if runner_up:
            runner_up = runner_up._replace(value=self._conventions.applied(runner_up.value))
        return replace(verdict, remarks=remarks, runner_up=runner_up)

    def choose(self, question: str, rivals: list[Reading]) -> Chosen | Refused:
        if faults := _faults(rivals[0]):
            return self._faulted(question, faults[0], rivals)
        sound = [each for each in rivals if not _faults(each)]
        queries: dict[Query, tuple[Chosen, Span | None]] = {}
        for reading in sound[: costs.MAX_EVALUATED + 1]:
            reading = reading._replace(value=self._conventions.applied(reading.value))
            found = self._singled_out(question, reading)
            if isinstance(found, Refused) and not queries:
                return found
            for each in () if isinstance(found, Refused) else found:
                queries.setdefault(each[0].query, each)
        choices, spans = zip(*queries.values(), strict=True)
        span = next(filter(None, spans), None) or _difference(sound)
        if choices[1:] and spans[0] is not None:  # namesakes that agree are still two entities
            return self._ambiguous(question, span, choices)
        return self.agreed(question, choices, span)

    def agreed(
        self, question: str, rivals: Sequence[Chosen], span: Span | None = None
    ) -> Chosen | Refused:
        """The first, if all give its rows. Those on other conditions stay open for a follow-up."""
        queries = [each.query for each in rivals]
        first, *others = (x for at, x in enumerate(rivals) if x.query not in queries[:at])
        if len(others) >= costs.MAX_EVALUATED or not self.all_give(
            first.query, [each.query for each in others]
        ):
            return self._ambiguous(question, span, [first, *others])
        unlike = tuple(x for x in others if _tests(x.query) != _tests(first.query))
        return replace(first, agreeing=(*first.agreeing, *unlike))

    def all_give(self, first: Query, others: Sequence[Query]) -> bool:
        """Whether the others have the first one's result."""
        result = self.result(first) if others else ()
        return all(_agree(result, self.result(x), _differ_in_order(first, x)) for x in others)

    def check(self, question: str, query: Query) -> Chosen | Refused:
        """A query that was spelt out in full, unless it quotes a name that is not in the data."""
        for node in walk(query):
            match node:
                case Filter(All(owner), Apply("=", (Get(This(), name), Const((str(text),))))):
                    naming = self._world.schema.by_name[owner].naming == name
                    if naming and not self._world.lookup.whole([name_key(text)]) and name_key(text):
                        start = max(question.find(text), 0)
                        message = f"Nothing in the data is called {text!r}."
                        return self._unknown(question, message, (start, start + len(text)), owner)
        return Chosen(self._conventions.applied(query))

    def result(self, query: Query) -> Rows | str:
        """Its rows, or the code of its refusal."""
        try:
            return self._executor.rows(query)
        except Unanswerable as error:
            return error.code

    def _ambiguous(self, question: str, span: Span | None, rivals: Sequence[Chosen]) -> Refused:
        words = f"{question[span[0] : span[1]]!r}" if span else "The question"
        choices = tuple(rivals[: costs.MAX_RIVALS])
        texts = tuple(self._wording.question(each.query) for each in choices)
        message = f"{words} can be read in {len(rivals)} ways here. Ask one of them."
        candidates = tuple(Candidate(text=text, question=text) for text in texts)
        return Refused("ambiguous", message, span, candidates, texts, choices=choices)

    def _faulted(self, question: str, fault: Fault, rivals: list[Reading]) -> Refused:
        if fault.code == "ambiguous":
            choices = self._ambiguous(question, fault.span, [chosen(each) for each in rivals])
            return replace(choices, message=fault.message)
        if fault.code != "unknown_entity":
            return Refused(fault.code, fault.message, fault.span)
        return self._unknown(question, fault.message, fault.span, fault.owner)

    def _unknown(self, question: str, message: str, span: Span, owner: str | None) -> Refused:
        key = name_key(question[span[0] : span[1]])
        near = self._world.lookup.nearest(key, 3, owner) or self._world.lookup.nearest(key, 3)
        names = list(dict.fromkeys(match.value for match in near))
        tries = tuple(f"{question[: span[0]]}{name}{question[span[1] :]}" for name in names)
        return Refused(
            "unknown_entity", message, span, tuple(Candidate(text=n) for n in names), tries
        )

    def _singled_out(
        self, question: str, reading: Reading
    ) -> list[tuple[Chosen, Span | None]] | Refused:
        """The reading's query or, where a name fits several entities, one for each of them."""
        for mark in {x.span: x for x in reading.marks if isinstance(x, Named)}.values():
            entity = self._world.schema.by_name[mark.type]
            value = Const((cast(Scalar, mark.value),))
            found = Filter(All(mark.type), Apply("=", (Get(THIS, mark.attribute), value)))
            key = entity.key or (mark.attribute,)
            rows = self._executor.rows(Project(found, tuple(Get(THIS, name) for name in key)))
            if len(rows) > 1 and mark.among is not None:
                left = Project(mark.among, tuple(Get(THIS, name) for name in key))
                rows = self._executor.rows(left) or rows
            if not rows:
                message = f"There is no {entity.label} {mark.value}."
                return Refused("unknown_entity", message, mark.span)
            if len(rows) > 1 and len(entity.key) == 1 and entity.key != (mark.attribute,):
                keys = [(key[0], row[0]) for row in rows if row[0] is not None]
                if entity.sources and len(keys) < len(rows):
                    keys += self._other_keys(entity, found)
                return [(_namesake(reading, mark, *each), mark.span) for each in keys]
        return [(chosen(reading), None)]

    def _other_keys(self, entity: EntityType, found: Filter) -> list[tuple[str, Any]]:
        """Merged entities that the first source lacks are told apart by another source's key."""
        unique = sorted((x for x in entity.attributes if x.unique), key=lambda x: not x.identifier)
        keyless = restrict(found, missing(Get(THIS, entity.key[0])))
        keys: list[tuple[str, Any]] = []
        for name in (each.name for each in unique):
            filled = restrict(keyless, exists(Get(THIS, name)))
            keys += [(name, x) for (x,) in self._executor.rows(Project(filled, (Get(THIS, name),)))]
            keyless = restrict(keyless, missing(Get(THIS, name)))
        return keys


def chosen(reading: Reading) -> Chosen:
    remarks = tuple(dict.fromkeys(mark for mark in reading.marks if isinstance(mark, Remark)))
    dated = Applied("today") in reading.marks
    return Chosen(reading.value, remarks, dated, reading.marks, reading.cost)


def _faults(reading: Reading) -> list[Fault]:
    return [mark for mark in reading.marks if isinstance(mark, Fault)]


def _tests(query: Query) -> set[Plan]:
    """Its comparisons, wherever they stand."""
    filters = (each.where for each in walk(query) if isinstance(each, Filter))
    return {x for where in filters for x in conjuncts(where) if Filter not in map(type, walk(x))}


def _namesake(reading: Reading, named: Named, key: str, value: Any) -> Chosen:
    marks = tuple(
        x._replace(request=_keyed(x.request, named, key, value)) if isinstance(x, Earlier) else x
        for x in reading.marks
    )
    return chosen(Reading(_keyed(reading.value, named, key, value), reading.cost, marks))


def _keyed(whole: Any, named: Named, key: str, value: Any) -> Any:
    """The plan with the entity's key in place of its name."""

    def by_key(node: Any) -> Any:
        match node:
            case Apply("=", (Get(of, named.attribute), Const(values))) if named.value in values:
                own = Apply("=", (Get(of, key), Const((_scalar(value),))))
                rest = tuple(each for each in values if each != named.value)
                others = Apply("=", (Get(of, named.attribute), Const(rest)))
                return Apply("or", (own, others)) if rest else own
        return node

    return rebuilt(whole, by_key)


def _scalar(cell: Any) -> Scalar:
    return cast(Scalar, Decimal(cell) if type(cell) is int else cell)


def _differ_in_order(first: Query, second: Query) -> bool:
    """Rows that are sorted by the same keys can differ in order only among ties."""
    asked = getattr(first, "order", ())
    return bool(asked) and asked != getattr(second, "order", ())


def _agree(first: Rows | str, second: Rows | str, ordered: bool) -> bool:
    """Whether two results say the same, though one may show a column more."""
    if isinstance(first, str) or isinstance(second, str) or not (first and second):
        return first == second
    narrow, wide = sorted((first, second), key=lambda rows: len(rows[0]))
    for places in _placings(narrow, wide):
        rows = dict.fromkeys(tuple(row[at] for at in places) for row in wide)
        if list(rows) == list(dict.fromkeys(narrow)) if ordered else set(rows) == set(narrow):
            return True
    return False


def _placings(narrow: Rows, wide: Rows) -> Iterator[tuple[int, ...]]:
    """The ways to match each column of one result with a column of the other that is like it."""
    columns = [set(column) for column in zip(*wide, strict=True)]
    options = [
        [at for at, other in enumerate(columns) if other == set(column)]
        for column in zip(*narrow, strict=True)
    ]
    return islice(product(*options), 24)


def _difference(rivals: list[Reading]) -> Span | None:
    """The first words that the rivals take for different things."""
    taken = [{mark for mark in each.marks if isinstance(mark, Taken)} for each in rivals]
    spans = (mark.span for mark in set.union(*taken) - set.intersection(*taken))
    return min((span for span in spans if span[0] < span[1]), default=None)
