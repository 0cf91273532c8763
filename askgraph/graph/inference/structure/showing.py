"""What a row with no name or key is shown by, and relations that reach only some of their rows."""

from askgraph.graph.building.draft import Column
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.structure.sheet import Sheet

_LONGEST = 120  # characters
_MAX_PARTS = 3
_PARTS_OF_DATES = (("year",), ("month",), ("day",))
_NAMING = 0.6  # different texts for each row, in a column that the owner would call rows by
_TELLING = 0.9  # of the rows are told apart


def find_shown_by(sheet: Sheet) -> None:
    """The fewest of its leading labels and dates that tell most rows apart, or else the first."""
    table = sheet.table
    if table.naming or table.key or not sheet.is_open("shown_by"):
        sheet.named("shown_by")
        return
    low = {
        x for x in table.columns if sheet.model.attribute(table.name, x.name).prominence == "low"
    }
    filled = [x for x in sheet.columns() if x.filled >= _TELLING * table.rows]
    filled = [x for x in filled if x.kind == "text" or x not in low]
    labels = [x for x in filled if _is_label(x) and (x.distinct > 1 or table.rows == 1)]
    if any(x.kind.startswith("date") for x in labels):
        labels = [x for x in labels if x.kind.startswith("date") or x.words not in _PARTS_OF_DATES]
    alone = [x for x in labels if x.distinct >= _TELLING * table.rows]
    texts = [x for x in labels if x.kind == "text" and not (x.doubt or is_code(x))]
    alone += [x for x in texts if x.distinct >= _NAMING * table.rows]
    chosen = sorted(alone, key=lambda x: x not in texts)[:1]
    chosen = chosen or _together(sheet, labels[:8]) or filled[:_MAX_PARTS]
    if chosen:
        sheet.state(None, "shown_by", [x.name for x in chosen], "it has no name or key")


def _is_label(column: Column) -> bool:
    if column.kind == "number":
        return is_code(column) or column.words[-1:] in _PARTS_OF_DATES
    return column.kind != "boolean" and column.longest <= _LONGEST


def _together(sheet: Sheet, labels: list[Column]) -> list[Column]:
    varied = sorted(labels, key=lambda column: -column.distinct)[:_MAX_PARTS]
    if len(varied) > 2:
        pair = ", ".join(column.compared for column in varied[:2])
        rows = f"(FROM {sheet.table.typed} LIMIT 20000)"
        [(share,)] = sheet.draft.run(f"SELECT count(DISTINCT ({pair})) / count(*) FROM {rows}")
        varied = varied[:2] if share >= _TELLING else varied
    return [column for column in labels if column in varied]


def find_gaps(sheet: Sheet) -> None:
    draft, table = sheet.draft, sheet.table
    for link in draft.links_from(table):
        sampled = draft.is_sampled(table) or draft.is_sampled(link.target)
        if (
            sampled
            or link.target.name in draft.recipes
            or sheet.is_derived
            or any(x.hidden for x in link.columns)
        ):
            continue
        filled = " AND ".join(f"s.{column.value} NOTNULL" for column in link.columns)
        [(lost,)] = draft.run(
            f"SELECT count(*) FROM {table.typed} AS s ANTI JOIN {link.target.typed} AS t "
            f"ON {link.condition('s', 't')} WHERE {filled}"
        )
        if lost:
            names = ", ".join(column.name for column in link.columns)
            rows = f"{lost:,} of the {table.rows:,} rows of {table.name}"
            why = f"in {rows}, {names} matches no row of {link.target.name}"
            note = f"{why[0].upper()}{why[1:]}, so this link leaves them out."
            sheet.model.state_at((table.name, "relations", link.name, "partial"), True, why, note)
