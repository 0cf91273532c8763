"""A type's main date, what each row came to, and the columns that say how far it has got."""

from askgraph.english.dates import of_doings
from askgraph.english.lists import nouns
from askgraph.english.morphology import roots
from askgraph.english.spelling import content
from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.roles import type_words
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.vocabulary.figures import is_year
from askgraph.graph.inference.vocabulary.headers import Bag, Header
from askgraph.graph.inference.vocabulary.tables import Known, known_tables
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.schema import ADDED


def _own_words(known: Known, model: InferredModel) -> Bag:
    given = model.of(known.table.name)
    names = (given.label or known.table.name, *given.words, *known.table.words)
    return frozenset(word for name in names for word in content(type_words(name)))


@step("definitions")
def find_date(draft: Draft, model: InferredModel) -> None:
    for known in known_tables(draft, model):
        dates = [each for each in known.headers if each.is_date or is_year(each)]
        dates = [each for each in dates if each.column.filled]
        told = [(x, fit.why) for _, x, fit in known.named_by("date") if x in dates]
        found = told[0] if told else _main_date(dates, _own_words(known, model), known)
        if found and (found[0].is_date or known.settings(found[0]).figure == "code"):
            model.state(known.table, None, "date", found[0].name, found[1])
        elif len(dates) > 1 and known.alone and dates[0].is_date:
            question = f"Does {dates[0].name} say when each row happened?"
            model.ask(known.table, None, "date", dates[0].name, question)


def _main_date(dates: list[Header], own: Bag, known: Known) -> tuple[Header, str] | None:
    dates = of_doings({each: each.words for each in dates}, own)
    said = {word for each in dates for word in each.words}
    verbs = {verb for word in own for verb in roots(word)}
    plain = own | nouns("happening") | {word for word in said if roots(word) & verbs}
    starts = [each for each in dates if each.words & nouns("from")]
    logged = [each for each in dates if any(x - nouns("glue") <= plain for x in each.bags)]
    if any(each.is_date for each in logged) or (known.alone and any(x.is_date for x in dates)):
        logged = [each for each in logged if each.is_date]
    if len(starts) == 1 and logged and logged[0].words <= {"time", "timestamp"}:
        return starts[0], "it is when each row starts"
    if logged or starts:
        why = "its name says when each row happened" if logged else "it is when each row starts"
        main = logged or starts
        return (main[0], why) if len(main) == 1 else None
    dates = [each for each in dates if each.is_date]
    if len(dates) == 1 and known.alone and dates[0].column.filled == known.table.rows:
        return dates[0], "it is the only date of what a row did"
    return None


@step("definitions")
def find_amount(draft: Draft, model: InferredModel) -> None:
    for known in known_tables(draft, model):
        added = [each for each in known.headers if known.settings(each).figure in ADDED]
        told = [(x, fit.why) for _, x, fit in known.named_by("amount") if x in added]
        if told:
            model.state(known.table, None, "amount", told[0][0].name, told[0][1])
        elif found := _worth(added, _own_words(known, model), known):
            names = [each.name for each in found]
            model.state(known.table, None, "amount", names, "its name says so")


def _worth(added: list[Header], own: Bag, known: Known) -> list[Header]:
    keys = (each.words for each in known.headers if each.column in known.table.key)
    spare = own.union(known.called, nouns("currency"), *keys)
    said = {each: _spelt_out(each) - spare for each in added}
    plain = [each for each, words in said.items() if words <= nouns("worth")]
    priced = ({"total", each} for each in ("price", "cost", "value", "amount"))
    full = [header for each in priced for header, words in said.items() if words == each]
    ending = [each for each in added if each.label.endswith((" total", " amount"))]
    return plain or full or ending * (len(ending) == 1 and "sale" in said[ending[0]])


def _spelt_out(header: Header) -> Bag:
    """`amt` is an amount, and no more."""
    return header.bags[0] - nouns("glue") if len(header.bags) > 1 else header.words


@step("definitions")
def find_status(draft: Draft, model: InferredModel) -> None:
    for known in known_tables(draft, model):
        names = [
            each.name
            for each in known.headers
            if each.column.kind == "text" and each.words & nouns("status")
        ]
        if names:
            model.state(known.table, None, "status", names, "its name says so")
