"""The opening columns of a table made for reading: a count of its rows, and whom each is about."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.graph.building.draft import Column, Draft
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.structure.cues import said
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.model.inferred import InferredModel

_OPENING = 3  # columns of text


@step("structure")
def read_headings(draft: Draft, model: InferredModel) -> None:
    sheet = Sheet(draft, model, draft.tables[0]) if len(draft.tables) == 1 else None
    if sheet and sheet.is_file and sheet.table.rows > 2 and not sheet.table.key:
        _find_counter(sheet)
        _find_entrants(sheet)
        _find_fixtures(sheet)


def _find_counter(sheet: Sheet) -> None:
    first = sheet.table.columns[0]
    if first.kind == "number" and first.unique and _is_called(first, "counter"):
        [(span,)] = sheet.select(f"max({first.value}) - min({first.value})")
        if span == first.filled - 1:
            sheet.state(first, "identifier", True, "it numbers the rows")


def _find_entrants(sheet: Sheet) -> None:
    """A league table opens with places, which name nothing."""
    table = sheet.table
    texts = [x for x in sheet.columns("text") if not _is_called(x, "place", "counter")][:_OPENING]
    heads = [x.words[-1:] for x in table.columns]  # a game has a home team and an away team
    own = [x for x in texts if x.words and heads.count(x.words[-1:]) == 1]
    own = [x for x in own if x.unique and x.filled == table.rows]
    people = [x for x in own if singular(x.words[-1]) in listed("cells", "contestant")]
    others = [x for x in own if singular(x.words[-1]) in listed("cells", "entrant")]
    unnamed = not table.naming or _is_called(table.naming, "place", "counter", "when")
    by_default = table.naming is table.columns[0] and not said(table.naming) & {"name", "title"}
    found = people + others if unnamed else people * by_default
    if found and found[0] is not table.naming:
        why = f"each row has its own {found[0].name}"
        if sheet.state(None, "name", [found[0].name], why):
            table.naming = found[0]


def _find_fixtures(sheet: Sheet) -> None:
    """A game is known by its day, though no two have the same score."""
    table = sheet.table
    days = [x for x in sheet.columns() if x.words == ("date",)]
    rivals = [x for x in sheet.columns("text") if said(x) & listed("cells", "opponent")]
    counted = table.naming and _is_called(table.naming, "counter")
    if days and rivals and counted and sheet.state(None, "name", [], "its rows are games"):
        table.naming = None
    if days and rivals and not table.naming:
        shown = days[:1] if days[0].unique else [days[0], rivals[0]]
        sheet.state(None, "shown_by", [x.name for x in shown], "its rows are games")


def _is_called(column: Column, *classes: str) -> bool:
    called = listed("cells", *classes)
    return all(x in called or singular(x) in called for x in column.words if x.isalpha())
