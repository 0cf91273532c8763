"""The note `doubt`: what a strained answer assumed, and the next reading."""

from collections.abc import Iterator
from typing import Any

from askgraph.answering.assumptions import DOUBT, mentioned, words_of
from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Note
from askgraph.answering.verdict import Chosen
from askgraph.english.folding import split_identifier
from askgraph.english.lists import listed
from askgraph.frozen import rebuilt, replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Filter,
    Follow,
    Get,
    Project,
    Query,
    Rank,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.outcome import Outcome
from askgraph.reasoning.scopes import exists
from askgraph.router.meaning import costs
from askgraph.router.meaning.world import World


def remarks_on(reader: Reader, question: str, chosen: Chosen, outcome: Outcome) -> list[Note]:
    """The notes on how the words were taken. All doubts make one note."""
    notes = [Note(code=code, message=message) for code, message in chosen.remarks if code != DOUBT]
    doubts = [message for code, message in chosen.remarks if code == DOUBT]
    doubts += _of_result(reader.world, chosen, outcome)
    following = chosen.runner_up.value if chosen.runner_up else None
    for assumption, other in _alternatives(reader.world, question, chosen):
        if other != chosen.query and not reader.survivors.all_give(chosen.query, [other]):
            doubts, following = [*doubts, assumption], other
            break
    if doubts and following is not None:
        doubts.append(f"The next reading is: {reader.wording.question(following)}")
    return notes + [Note(code=DOUBT, message=" ".join(doubts))] * bool(doubts)


def _alternatives(world: World, question: str, chosen: Chosen) -> Iterator[tuple[str, Query]]:
    """What else may be meant, each with what the answer assumes instead."""
    if chosen.runner_up and chosen.runner_up.cost < costs.CLOSE:
        yield "Another reading is nearly as likely, and differs.", chosen.runner_up.value
    if not chosen.marks:
        return  # it was spelt out

    def each_time(node: Any) -> Any:
        match node:
            case Aggregate("count", Follow(rows, hop)) if not world.schema.to_many(hop):
                return replace(node, of=rows) if rows != THIS else node
            case Aggregate("count", Get(Follow() as rows)):
                return replace(node, of=rows)
        return node

    if listed("grammar", "distinct").isdisjoint(words_of(question)):
        yield "Each was counted once, however often it occurs.", rebuilt(chosen.query, each_time)
    yield "Those that have none at all were included.", rebuilt(chosen.query, _having_some)
    if listed("grammar", "high_or_low") & words_of(question):
        flipped = rebuilt(chosen.query, _other_end)
        yield "The highest rank was taken to be the greatest number.", flipped


def _other_end(node: Any) -> Any:
    """Of ranks, the highest may be 1."""
    match node:
        case Rank(_, Get(_, name), descending) if _is_rank(name):
            return replace(node, descending=not descending)
        case Aggregate("minimum" | "maximum" as end, _, Get(_, name)) if _is_rank(name):
            return replace(node, function="minimum" if end == "maximum" else "maximum")
    return node


def _is_rank(column: str) -> bool:
    return not listed("columns", "rank").isdisjoint(split_identifier(column))


def _having_some(node: Any) -> Any:
    """The fewest, or fewer than so many, among those that have any."""
    match node:
        case Rank(of, Aggregate("count" | "sum", Follow() as rows), False):
            return replace(node, of=Filter(of, exists(rows)))
        case Apply("<" | "<=" as test, (Aggregate("count", Follow() as rows), Const((limit,)))):
            only_none = limit == 0 or (test, limit) == ("<", 1)
            return node if only_none else Apply("and", (node, exists(rows)))
    return node


def _of_result(world: World, chosen: Chosen, outcome: Outcome) -> Iterator[str]:
    """Results that are seldom what was wanted."""
    query = chosen.query
    if not chosen.marks or not isinstance(query, Project):
        return
    loose = chosen.cost > costs.EMPTY_DOUBT * (mentioned(chosen.marks) + 1)
    loose = loose or any(each.code != "follow_up" for each in chosen.remarks)
    if loose and any(note.code == "empty" for note in outcome.notes):
        yield "Nothing matches as it was read, which took some liberty."
    match query.of:
        case Rank(_, Aggregate() as by, True, count, False, ()) if query.columns[-1] == by:
            if outcome.row_count > count and outcome.rows[0][-1] in (0, 1):
                yield f"It was ranked by the {outcome.columns[-1].name}, which tells none apart."
    if query.of is not None and THIS in query.columns and outcome.rows:
        entity = world.schema.by_name.get(shape(query.of, world.schema).type or "")
        if entity and not (entity.naming or entity.key or entity.name_parts):
            yield f"It was taken to ask for whole {entity.plural}, which have no name."
