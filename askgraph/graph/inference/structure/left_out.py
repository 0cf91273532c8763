"""Rows that a question does not mean unless it says so: totals, deleted rows and old versions."""

import re
from collections.abc import Iterator

from askgraph.english.folding import name_key
from askgraph.english.lists import nouns
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.keys import recurring_subject
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.sheet import Sheet, literal
from askgraph.graph.model.inferred import quoted

Rule = tuple[str, str, str]  # a condition's label, its expression, and the evidence

_MAX_LABELS = 5_000  # of a column that may hold a total
_MAX_EXPRESSION = 1_800  # characters
_CLOSE = 0.01
_MOST_ROWS = 0.51  # totals for each other row: a total is of two rows at least
_OPEN_END = "2900-01-01"  # a later date stands for none


def find_left_out(sheet: Sheet) -> None:
    if not sheet.is_open("leave_out"):
        return
    labels: list[str] = []
    reasons = []
    rules = [*_inherited(sheet), *_deleted(sheet), *_superseded(sheet), *_totals(sheet)]
    for label, expression, why in rules:
        label = f"{label} {len(labels) + 1}" if label in labels else label
        note = f"Rows that are {label.split()[0]} are left out unless asked for: {why}."
        if sheet.model.define(sheet.table, "conditions", label, expression, why, note):
            labels.append(label)
            reasons.append(why)
    if labels:
        sheet.state(None, "leave_out", labels, "; ".join(dict.fromkeys(reasons)))


def _inherited(sheet: Sheet) -> Iterator[Rule]:
    """The items and yearly figures of a row that is left out go with it."""
    whole = sheet.model.of(sheet.table.name).drawn_from
    for link in sheet.draft.links_from(sheet.table):
        for label in sheet.model.of(link.target.name).leave_out * (link.target.name == whole):
            yield label, f"`{link.name}`.`{label}`", f"their row of {whole} is"


def _called(sheet: Sheet, heading: str) -> list[Column]:
    return [column for column in sheet.columns() if "".join(column.words) in words(heading)]


def _yes(sheet: Sheet, column: Column) -> str | None:
    """The test that a yes/no column says yes."""
    values = sheet.values(column) if column.distinct <= 2 else []
    spelt = {str(value).lower(): value for value in values}
    yes = [value for word, value in spelt.items() if word in nouns("true")]
    if not yes or not spelt.keys() <= nouns("true") | nouns("false"):
        return None
    constant = literal(yes[0]) if column.kind == "text" else str(yes[0]).lower()
    return f"{quoted(column)} = {constant}"


def _deleted(sheet: Sheet) -> Iterator[Rule]:
    """A table in which every row is deleted is a record of deletions."""
    for column in _called(sheet, "deleted")[:1]:
        label = "removed" if column.words == ("deleted",) else "deleted"
        if column.kind.startswith("date") and column.filled < sheet.table.rows:
            yield label, f"{quoted(column)} is not blank", f"they have a {column.name}"
        elif (column.distinct == 2 or column.filled < sheet.table.rows) and (
            test := _yes(sheet, column)
        ):
            yield label, test, f"their {column.name} says so"


def _superseded(sheet: Sheet) -> Iterator[Rule]:
    """Versions of one thing share its id or name, and just one of them is current."""
    dates = sheet.columns("date", "datetime")
    starts, ends = (
        [x for x in _called(sheet, y) if x in dates] for y in ("valid from", "valid to")
    )
    flag = next(((x, t) for x in _called(sheet, "current") if (t := _yes(sheet, x))), None)
    if len(starts) == len(ends) == 1:
        start, end = quoted(starts[0]), quoted(ends[0])
        expression = f"{start} <= {end} and {end} < '{_OPEN_END}'"
        current = f"coalesce({ends[0].value} >= '{_OPEN_END}', true)"
        why = f"their {ends[0].name} is set"
    elif flag and flag[0].distinct == 2:
        expression, why = f"not {flag[1]}", f"their {flag[0].name} says so"
        current = flag[1].replace(quoted(flag[0]), flag[0].value, 1)
    else:
        return
    kept = (x for x in sheet.columns("text", "number") if not x.unique)
    subjects = [x for x in kept if is_code(x) or x.kind == "text"][:4]
    for column in subjects:
        [(things, rows, standing)] = sheet.select(
            f"count(DISTINCT {column.compared}), count(*) FILTER ({current}), "
            f"count(DISTINCT {column.compared}) FILTER ({current})"
        )
        if things / 2 <= standing == rows < sheet.table.rows:
            _name_by_current_row(sheet)
            yield "superseded", expression, f"{why}, and each {column.name} has one current row"
            return


def _name_by_current_row(sheet: Sheet) -> None:
    """A name that recurs is otherwise taken for a subject that has many rows."""
    name = recurring_subject(sheet.table, sheet.draft)
    if (
        name
        and not sheet.table.naming
        and sheet.state(None, "name", [name.name], "its rows are versions")
    ):
        sheet.table.naming = name


def _totals(sheet: Sheet) -> Iterator[Rule]:
    figures = sheet.figures()[:20]
    if not figures or sheet.draft.is_sampled(sheet.table):
        return
    found: list[str] = []  # SQL for the rows that earlier columns have given
    for column in sheet.own("text"):
        if not 3 <= column.distinct <= _MAX_LABELS:
            continue
        values = sheet.values(column)
        names, why = _regions(column, values), f"their {column.name} is a group of countries"
        if not names:
            names, why = _sums(sheet, column, values, figures), "they add up the other rows"
        test = f"{column.value} IN ({', '.join(map(literal, names))})"
        earlier = f"coalesce({' OR '.join(found) or 'false'}, false)"
        if names and sheet.select("1", f"WHERE {test} AND NOT {earlier} LIMIT 1"):
            found.append(test)
            for batch in _batches(names):
                yield "aggregated", f"{quoted(column)} in ({batch})", why


def _batches(names: list[str]) -> list[str]:
    batches = [literal(names[0])]
    for name in map(literal, names[1:]):
        if len(batches[-1]) + len(name) > _MAX_EXPRESSION:
            batches.append(name)
        else:
            batches[-1] += f", {name}"
    return batches


def _regions(column: Column, values: list[str]) -> list[str]:
    """The world and its regions, in a column that is mostly of countries."""
    if not said(column) & words("country column"):
        return []
    keys = {value: name_key(value) for value in values}
    coded = "wld" in keys.values()
    names = [x for x in values if _is_region(x) or (coded and keys[x] in words("region code"))]
    plain = said(column) & {"country", "nation"}
    world = any(keys[name] in words("world") for name in names)
    sure = (world and (plain or len(values) > 30)) or (
        plain and len(names) > 2 and len(values) > 50
    )
    return names if sure and 2 * len(names) < len(values) else []


def _is_region(value: str) -> bool:
    key = name_key(re.sub(r"\(.*?\)", "", value))
    parts = re.split(r" and (?:the )?| & |, ", re.sub(r"\(.*?\)", "", value).lower())
    known = words("region", "world")
    return (
        key in known
        or all(name_key(part).removeprefix("other ") in known for part in parts)
        or not words("grouping").isdisjoint(key.split())
        or any(phrase in key for phrase in words("grouping phrase"))
    )


def _sums(sheet: Sheet, column: Column, values: list[str], figures: list[Column]) -> list[str]:
    """The labels that sound like a total, if their few rows come to what the many others do."""
    keys = {value: name_key(value).split() or [""] for value in values}
    plain = [x for x in values if name_key(x.partition(" (")[0]) in words("total")]
    totals = [x for x, key in keys.items() if x in plain or {key[0], key[-1]} & words("total")]
    known = words("whole", *["nation"] * (not said(column) & words("country column")))
    wholes = [x for x, key in keys.items() if " ".join(key) in known or key[0] in ("all", "both")]
    for names in (totals, plain, *([each] for each in wholes[:3])):
        if not names or len(names) > len(values) - 2:
            continue
        test = f"coalesce({column.value} IN ({', '.join(map(literal, names))}), false)"
        sums = (
            f"sum({x.value}::DOUBLE) FILTER ({y})" for x in figures for y in (test, f"NOT {test}")
        )
        [(rows, *found)] = sheet.select(f"count_if({test}), {', '.join(sums)}")
        ratios = [x / rest for x, rest in zip(found[::2], found[1::2], strict=True) if x and rest]
        # Subtotals and a grand total come to twice the rest.
        multiples = (1, 2)[: len(names)]
        exact = [x for x in ratios if min(abs(x - times) for times in multiples) < _CLOSE]
        # A plain "Total" may cover rows that the table leaves out.
        covering = names is plain and any(x > 1 for x in ratios) and len(values) > 3
        adds_up = exact and (names[0] in totals or 2 * len(exact) >= len(ratios))
        if (covering or adds_up) and rows <= (_MOST_ROWS * len(multiples)) * (
            sheet.table.rows - rows
        ):
            return names
    return []
