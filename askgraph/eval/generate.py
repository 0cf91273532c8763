"""Seeded cases for any source: plain English questions over its own words and values."""

from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from itertools import islice
from random import Random
from typing import Any

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.reply.model import RefusalCode
from askgraph.eval.cases import Case
from askgraph.eval.generate_facts import MOST_ROWS, Column, Facts, children
from askgraph.graph.snapshot import spelled

Wordings = tuple[Case, ...]  # one question, put in several ways

_EACH = 5  # questions from one template
_PLACES = 6
# "The highest rank" and "the total average" each have a second meaning, so neither has one answer.
_TWO_WAYS = frozenset(
    """rank ranking position place seed priority total sum average avg mean max maximum min minimum
    highest lowest high low""".split()  # noqa: SIM905
)
_QUALIFIERS = ("counterfeit", "fraudulent", "haunted", "obsolete", "notorious", "waterproof")
_PROPERTIES = ("viscosity", "horoscope", "acidity", "charisma", "wingspan", "blood pressure")
_EVENTS = ("vandalised", "smuggled", "embargoed", "plagiarised", "quarantined", "boycotted")
_SYLLABLES = ("zor", "quil", "vath", "brum", "xen", "olk", "thra", "wim", "dus", "yarp")


def generate(knowledge: KnowledgeBase, seed: int) -> list[Wordings]:
    snapshot = knowledge.copy_for("generating cases")
    found: list[Wordings] = []
    for template in _ANSWERABLE:
        facts = Facts(snapshot, Random(f"{seed} {template.__name__}"))
        found += islice(filter(None, template(facts)), _EACH)
    facts = Facts(snapshot, Random(seed))
    return found + [(case,) for case in dict.fromkeys(_unanswerable(facts, knowledge))]


def _cases(rows: list[tuple[Any, ...]], *questions: str, places: int | None = None) -> Wordings:
    if len(rows) > MOST_ROWS or any(None in row for row in rows):
        return ()
    rows = sorted(rows)
    cells = [[x if isinstance(x, int | Decimal) else spelled(x) for x in row] for row in rows]
    fields = {"rows": cells, "places": places}
    return tuple(Case.model_validate({"question": each, **fields}) for each in questions)


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def _bare(text: str) -> str:
    """As people type a proper name. Any other text needs its quotes."""
    return text if all(word.isalpha() and word.istitle() for word in text.split()) else f'"{text}"'


def _measures(facts: Facts) -> list[Column]:
    """The numbers, except a "cost" beside a "total cost", which "the total cost" may as well be."""

    def is_plain(column: Column) -> bool:
        labels = (set(each.label.split()) for each in column.table.entity.attributes)
        return not any(x & _TWO_WAYS and x.issuperset(column.label.split()) for x in labels)

    return list(filter(is_plain, facts.columns("number")))


def _count(facts: Facts, column: Column, test: str, *values: object) -> list[tuple[Any, ...]]:
    return facts.rows(f"SELECT count(*) FROM {column.table.sql} WHERE {test}", *values)


def _counts(facts: Facts) -> Iterator[Wordings]:
    for table in facts.tables():
        yield _cases(
            facts.rows(f"SELECT count(*) FROM {table.sql}"),
            f"How many {table.many} do we have?",
            f"What is the number of {table.many}?",
        )


def _matches(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("text"):
        if value := facts.value(column):
            yield _cases(
                _count(facts, column, f"{column.sql} = ?", value),
                f'How many {column.table.many} have the {column.label} "{value}"?',
                f"Count the {column.table.many} whose {column.label} is {_bare(value)}.",
            )


def _negations(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("text"):
        if value := facts.value(column):
            yield _cases(
                _count(facts, column, f"{column.sql} IS DISTINCT FROM ?", value),
                f'How many {column.table.many} do not have the {column.label} "{value}"?',
                f"Count the {column.table.many} whose {column.label} is not {_bare(value)}.",
            )


def _lists(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("text"):
        table = column.table
        if table.name and (value := facts.value(column)):
            yield _cases(
                facts.rows(f"SELECT {table.name} FROM {table.sql} WHERE {column.sql} = ?", value),
                f'Which {table.many} have the {column.label} "{value}"?',
                f"List the {table.many} with {column.label} {_bare(value)}.",
            )


def _lookups(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("text", "number", "date"):
        table = column.table
        if name := facts.name(table):
            yield _cases(
                facts.rows(f"SELECT {column.sql} FROM {table.sql} WHERE {table.name} = ?", name),
                f'What is the {column.label} of the {table.one} named "{name}"?',
                f"Show the {column.label} of {table.one} {_bare(name)}.",
            )


def _comparisons(facts: Facts) -> Iterator[Wordings]:
    for column in _measures(facts):
        value, many = facts.value(column), column.table.many
        sign, first, second = facts.chance.choice(
            [
                (">", "greater than", "above"),
                ("<", "less than", "below"),
                (">=", "of at least", "at least"),
                ("<=", "of at most", "at most"),
            ]
        )
        yield _cases(
            _count(facts, column, f"{column.sql} {sign} ?", value),
            f"How many {many} have {_a(column.label)} {first} {spelled(value)}?",
            f"Count the {many} whose {column.label} is {second} {spelled(value)}.",
        )


def _years(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("date", "datetime"):
        year, many = facts.value(column).year, column.table.many
        if year >= 1000:
            yield _cases(
                _count(facts, column, f"year({column.sql}) = ?", year),
                f"How many {many} have {_a(column.label)} in {year}?",
                f"Count the {many} whose {column.label} is in {year}.",
            )


def _aggregates(facts: Facts) -> Iterator[Wordings]:
    for column in _measures(facts):
        function, first, second = facts.chance.choice(
            [
                ("max", "highest", "maximum"),
                ("min", "lowest", "minimum"),
                ("sum", "total", "sum of"),
            ]
        )
        yield _cases(
            facts.rows(f"SELECT {function}({column.sql}) FROM {column.table.sql}"),
            f"What is the {first} {column.label} of all {column.table.many}?",
            f"Find the {second} {column.label} of the {column.table.many}.",
        )


def _averages(facts: Facts) -> Iterator[Wordings]:
    for column in _measures(facts):
        table = column.table
        [(total, count)] = facts.rows(
            f"SELECT sum({column.sql}), count({column.sql}) FROM {table.sql}"
        )
        yield _cases(
            [(Context(prec=28).divide(total, count),)] if abs(total) < 10**20 else [(None,)],
            f"What is the average {column.label} of all {table.many}?",
            f"Give the mean {column.label} of the {table.many}.",
            places=_PLACES,
        )


def _extremes(facts: Facts) -> Iterator[Wordings]:
    for column in _measures(facts):
        table = column.table
        function, word = facts.chance.choice([("max", "highest"), ("min", "lowest")])
        best = f"{column.sql} = (SELECT {function}({column.sql}) FROM {table.sql})"
        if table.name:
            yield _cases(
                facts.rows(f"SELECT {table.name} FROM {table.sql} WHERE {best}"),
                f"Which {table.one} has the {word} {column.label}?",
                f"Show the {table.one} with the {word} {column.label}.",
            )


def _groups(facts: Facts) -> Iterator[Wordings]:
    for column in facts.columns("text"):
        table = column.table
        if column.filled and not column.attribute.unique and not facts.is_type(column.label):
            groups = f"SELECT {column.sql}, count(*) FROM {table.sql} GROUP BY 1"
            yield _cases(
                facts.rows(groups),
                f"How many {table.many} are there for each {column.label}?",
                f"Number of {table.many} by {column.label}",
            )


def _related(facts: Facts) -> Iterator[Wordings]:
    for link in facts.links():
        parent, many = link.parent, link.child.many
        if name := facts.name(parent):
            sql = f"SELECT {children(link)} FROM {parent.sql} p WHERE {parent.name} = ?"
            yield _cases(
                facts.rows(sql, name),
                f'How many {many} does the {parent.one} named "{name}" have?',
                f"Count the {many} of {parent.one} {_bare(name)}.",
            )


def _absences(facts: Facts) -> Iterator[Wordings]:
    for link in facts.links():
        parent, many = link.parent, link.child.many
        yield _cases(
            facts.rows(f"SELECT count(*) FROM {parent.sql} p WHERE {children(link)} = 0"),
            f"How many {parent.many} have no {many}?",
            f"Count the {parent.many} without any {many}.",
        )


_ANSWERABLE: tuple[Callable[[Facts], Iterator[Wordings]], ...] = (
    _counts, _matches, _negations, _lists, _lookups, _comparisons, _years, _aggregates, _averages,
    _extremes, _groups, _related, _absences,
)  # fmt: skip


def _unanswerable(facts: Facts, knowledge: KnowledgeBase) -> Iterator[Case]:
    def absent(*texts: str) -> list[str]:
        """One of them, if there is one of which neither the schema nor the data has a word."""
        strange = [text for text in texts if not any(knowledge.knows(x) for x in text.split())]
        return facts.chance.sample(strange, min(len(strange), 1))

    def refused(code: RefusalCode, *questions: str) -> list[Case]:
        return [Case(question=each, refusal=code) for each in questions]

    for table in facts.tables()[:_EACH]:
        one, many = table.one, table.many
        yield from refused(
            "unknown_term",
            *(f"How many {word} {many} are there?" for word in absent(*_QUALIFIERS)),
            *(f"What is the {word} of each {one}?" for word in absent(*_PROPERTIES)),
            *(f"Which {many} were {word}?" for word in absent(*_EVENTS)),
        )
        if table.name and not table.entity.by_name[table.entity.naming or ""].doubt:
            label = table.entity.by_name[table.entity.naming or ""].label
            yield from refused("type_mismatch", f"What is the average {label} of the {many}?")
        declined = f"Delete all {many}.", f"Why do we have so few {many}?", f"Predict the {many}."
        yield from refused("unsupported", facts.chance.choice(declined))
    for column in [each for each in facts.columns("text", "number") if each.table.name][:_EACH]:
        invented = " ".join("".join(facts.chance.sample(_SYLLABLES, 2)) for _ in range(2))
        for name in absent(invented):
            question = f"What is the {column.label} of the {column.table.one} {name.title()}?"
            yield from refused("unknown_entity", question)
