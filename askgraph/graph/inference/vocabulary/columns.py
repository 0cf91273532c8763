"""What a column's name says once its words are parted, and which columns hold yes and no."""

from askgraph.english.folding import name_key, split_identifier
from askgraph.english.lists import header_words, listed, nouns
from askgraph.english.morphology import verb_bases
from askgraph.english.questions import asked_for
from askgraph.english.spelling import parted
from askgraph.graph.building.draft import Draft, Table
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.vocabulary.figures import is_additive
from askgraph.graph.inference.vocabulary.headers import Header, headers
from askgraph.graph.model.inferred import InferredModel

_DAY_OF_MONTH = ("day", "of", "month")
_BY_CHANCE = 5  # so few counts may happen to run 1, 2, 3...


@step("columns")
def part_words(draft: Draft, model: InferredModel) -> None:
    """`ORDERNUMBER` is an order number, and so a code. "What is your age?" is an age."""
    for table in draft.tables:
        given = model.of(table.name)
        taken = {split_identifier(each) for each in (*given.measures, *given.conditions)}
        taken.update(column.words for column in table.columns)
        linked = {column for link in draft.links_from(table) for column in link.columns}
        for header in headers(table, draft, model):
            column, words = header.column, parted(header.name)
            if (thing := asked_for(header.name)) and split_identifier(thing) not in taken:
                model.state(table, column, "label", thing, "that is what its question asks for")
                taken.add(split_identifier(thing))
            if _numbers_rows(header, table.rows):
                model.state(table, column, "identifier", True, "it numbers the rows from 1")
            if _numbers_anew(header) and (*words, "number") not in taken:
                why = "it holds whole numbers that name, and do not count"
                model.state(table, column, "label", f"{header.label} number", why)
                model.state(table, column, "identifier", True, why)
            if _numbers_the_day(header, table) and _DAY_OF_MONTH not in taken:
                why = "it runs from 1 to 31 beside a date, and so comes round again"
                model.state(table, column, "label", " ".join(_DAY_OF_MONTH), why)
            if words not in taken and column not in linked:
                label, why = " ".join(words), "its name is these words run together"
                model.state(table, column, "label", label, why)
                if header.code and column.kind == "number" and not is_code(column):
                    model.state(table, column, "identifier", True, f"its name reads {label!r}")


def _numbers_rows(header: Header, rows: int) -> bool:
    """An `episode_count` of 1, 2, 3... counts nothing."""
    counts = header.label.endswith((" count", " number", " no", " num"))
    serial = header.column.unique and not header.column.scale and header.within(1, rows)
    return counts and serial and header.column.filled == rows > _BY_CHANCE


def _numbers_the_day(header: Header, table: Table) -> bool:
    dated = any(each.kind in ("date", "datetime") for each in table.columns)
    return dated and header.label in listed("timelines", "day number") and header.within(1, 31)


def _numbers_anew(header: Header) -> bool:
    whole = header.column.kind == "number" and not header.column.scale
    return whole and header.label in ("flight", "train") and not header.column.unique


@step("columns")
def find_flags(draft: Draft, model: InferredModel) -> None:
    for table in draft.tables:
        for header in headers(table, draft, model):
            if pair := _yes_and_no(header):
                why = f"it holds only {', '.join(header.values)}"
                model.state(table, header.column, "flag", pair, why)


def _yes_and_no(header: Header) -> list[str]:
    coded = header.code or (header.column.unique and header.column.kind == "number")
    if not header.values or coded or header.words & header_words("sex") or is_additive(header):
        return []
    said = {name_key(value): value for value in header.values}
    if header.column.kind == "number":
        return ["1", "0"] if {"0", "1"}.issuperset(header.values) else []
    yes = [value for key, value in said.items() if key in nouns("true")]
    no = [value for key, value in said.items() if key in nouns("false")]
    # "No phone service" is a no that gives its reason.
    reasons = [key for key in said if key.startswith(("no ", "not ")) and yes and no]
    if len(yes) + len(no) + len(reasons) == len(said):
        return [*(yes[:1] or ["yes"]), *(no[:1] or ["no"])]
    # `smoker` with the values "smoker" and "non-smoker"
    if len(said) == 2:
        short, long = sorted(said, key=len)
        denied = any(
            long.replace(" ", "") == x + short.replace(" ", "") for x in header_words("denial")
        )
        if denied and not verb_bases(short).isdisjoint(header.words):
            return [said[short], said[long]]
    return []
