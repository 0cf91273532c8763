"""Things inside a sheet. Where an order's number repeats down the lines, orders become a type."""

from askgraph.english.inflection import plural, singular
from askgraph.english.lists import cues
from askgraph.english.morphology import is_english
from askgraph.english.spelling import parted
from askgraph.graph.building.draft import Column, Draft, Table
from askgraph.graph.inference.roles import Words, is_code, type_words
from askgraph.graph.inference.structure import deriving
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.deriving import Cell
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.model.inferred import InferredModel, quoted

_MAX_THINGS = 6
_KINDS = 12
_MAX_COLUMNS = 200
_SURE_REPEATS = 20  # rows that repeat an id, before any number is believed to depend on it
_EARLY = 20_000  # rows on which a dependence is tried before the whole table is read


def find_things(sheet: Sheet) -> None:
    versioned = any("".join(x.words) in words("valid to", "current") for x in sheet.columns())
    # Among linked tables, a spare id is likelier a relation that was missed.
    links = sheet.draft.links_from(sheet.table)
    linked = any(x.target.name not in sheet.draft.recipes for x in links)
    if sheet.is_open("things") and sheet.is_file and not (linked or versioned):
        columns = [x for x in sheet.own("text", "number") if _is_id(sheet, x)][:_MAX_THINGS]
        called = [_noun(column) for column in columns]
        names = [x.name for at, x in enumerate(columns) if called[at] not in called[:at]]
        if names:
            sheet.state(None, "things", names, "each holds ids that several rows share")
    for column in sheet.named("things"):
        _make(sheet, column)


def _spelt(column: Column) -> Words:
    return parted(column.name)


def _stem(column: Column) -> tuple[Words, str]:
    """What an id is of, and the word that marks it as one."""
    *stem, mark = _spelt(column) or ("",)
    if column.name.rstrip().endswith("#"):
        return (*stem, mark), "number"
    if stem[:1] == ["case"] and stem[1:] == ["concept"]:  # the standard header of an event log
        return ("case",), "id"
    return tuple(stem), mark


def _noun(column: Column) -> Words:
    stem, mark = _stem(column)
    marked = stem and (mark in cues("key") | cues("number") or mark == "name")
    return type_words(" ".join(stem if marked else (*stem, mark)))


def _name_of(sheet: Sheet, column: Column) -> Column | None:
    noun = _noun(column)
    names = ((*noun, "name"), (*noun, "title"), noun, (*noun, "description"))
    texts = [x for x in sheet.own("text") if x is not column]
    return next((x for name in names for x in texts if _spelt(x) == name), None)


def _is_id(sheet: Sheet, column: Column) -> bool:
    (stem, mark), table = _stem(column), sheet.table
    if not stem or column.scale or column.unique or column.distinct < 2 or len(stem) > 3:
        return False
    noun = singular(stem[-1])
    known = noun in words("document", "thing")
    if noun in words("no thing") or not (known or (is_english(noun) and len(noun) > 3)):
        return False
    if any(type_words(x.name) == _noun(column) for x in sheet.draft.tables if x is not table):
        return False
    # A few repeats of the table's own id are more likely slips than lines.
    own = _noun(column) == type_words(table.name) or column is table.columns[0]
    if own and noun not in words("document") and column.distinct > 0.9 * column.filled:
        return False
    kinds = column.distinct <= _KINDS < table.rows / 100
    if kinds and _noun(column)[-1:] == type_words(table.name)[-1:]:
        return False  # a `test_id` with two values says which kind of test
    name = _name_of(sheet, column)
    if name and not _dependent(sheet, column, [name]):
        return False
    if mark in cues("number"):
        return known and (is_code(column) or column.distinct > 12 or noun in words("document"))
    return mark == "id" or (mark in cues("key") and (known or name is not None))


def _dependent(sheet: Sheet, key: Column, columns: list[Column]) -> list[Column]:
    """Those that have at most one value for each value of the key."""
    found = [x for x in columns if x.distinct <= key.distinct][:_MAX_COLUMNS]
    for limit in (f"LIMIT {_EARLY}", "")[sheet.table.rows <= _EARLY :]:
        if found:
            same = (f"min({x.compared}) = max({x.compared}) AS s{x.number}" for x in found)
            [holds] = sheet.draft.run(
                f"SELECT {', '.join(f'bool_and(s{x.number})' for x in found)} FROM ("
                f"SELECT {', '.join(same)} FROM (FROM {sheet.table.typed} {limit}) "
                f"WHERE {key.compared} NOTNULL GROUP BY {key.compared})"
            )
            found = [column for column, held in zip(found, holds, strict=True) if held]
    return found


def _make(sheet: Sheet, key: Column) -> None:
    draft, table, noun = sheet.draft, sheet.table, _noun(key) or ("thing",)
    name, repeats = _name_of(sheet, key), key.filled - key.distinct
    others = [x for x in sheet.own() if x is not key and (x.distinct > 1 or x is name)]
    found = _dependent(sheet, key, others)
    found = [x for x in found if x.kind != "number" or _is_its_figure(x, noun, repeats)]
    titles = (x for x in found if x.words in (("name",), ("title",)))
    name = name or next((x for x in titles if x.distinct >= 0.9 * key.distinct), None)
    sources = [key, *found]
    columns = [deriving.like(draft, each.name, each) for each in sources]
    for column, source in zip(columns, sources, strict=True):
        column.made_from = source
        column.unit_from = source.unit_from if source.unit_from in {x.name for x in found} else None
    cells = [
        Cell(*(f"min({sql}) OVER thing" for sql in Cell.of(x)))
        if x.filled < table.rows
        else Cell.of(x)
        for x in sources
    ]
    firsts = f"SELECT min(rowid) FROM {table.typed} GROUP BY {key.compared}"
    rows = f"{table.typed} WHERE {key.compared} NOTNULL AND rowid IN ({firsts})"
    if any(x.filled < table.rows for x in found):  # a cell may be given on just one of the lines
        rows = (
            f"{table.typed} WHERE {key.compared} NOTNULL WINDOW thing AS "
            f"(PARTITION BY {key.compared}) QUALIFY rowid = min(rowid) OVER thing"
        )
    else:
        cells = list(map(Cell.of, sources))
    called = "_".join((*noun[:-1], plural(noun[-1])))
    taken = draft.table(called) is not None
    things = deriving.add_table(
        sheet, f"distinct_{called}" if taken else called, columns, [(cells, rows)]
    )
    why = f"{key.name} repeats in {table.name}, with {key.distinct:,} different values"
    things.table.key, things.table.key_basis = (columns[0],), "it is made of the distinct values"
    things.table.naming = columns[sources.index(name)] if name in sources else None
    things.state(None, "label", " ".join(noun), why)
    things.state(None, "prominence", "low", f"its columns are those of {table.name}")
    things.state(columns[0], "identifier", True, why)
    sheet.state(key, "identifier", True, why)
    deriving.link("_".join(noun), sheet, key, things, columns[0], "the type is made from it")
    document = noun[-1] in words("document")
    if type_words(table.name)[-1:] == noun[-1:]:
        sheet.state(None, "label", " ".join((*noun, "line" if document else "entry")), why)
    if name in sources and name is _name_of(sheet, key):
        sheet.state(name, "prominence", "none", f"it is the name of {things.table.name}")
        table.naming = None if table.naming is name else table.naming
    for column in found:
        if column.kind == "number" and document and said(column) & words("charge"):
            repeated = f"it is the same on every line of one {' '.join(noun)}, and counts once"
            sheet.state(column, "prominence", "none", repeated)
            note = f"{column.name} is repeated on each line, and is read once for each {noun[-1]}."
            things.state(columns[sources.index(column)], "prominence", "full", repeated, note)


def _is_its_figure(column: Column, noun: Words, repeats: int) -> bool:
    """On a few rows, a number may be the same by chance."""
    return repeats >= _SURE_REPEATS or bool(
        said(column) & {*noun, *words("charge") - {"total"}, "age"}
    )


def define_values(draft: Draft, model: InferredModel) -> None:
    """What an order is worth is what its lines come to."""
    for link in draft.links:
        paper, noun = link.target, _label(link.target, model)
        others = [x for x in draft.links if x.target is paper and x.source is link.source]
        if noun[-1:] and noun[-1] in words("document") and len(others) == 1:
            _define_value(noun[-1], Sheet(draft, model, link.source), Sheet(draft, model, paper))


def _label(table: Table, model: InferredModel) -> Words:
    return type_words(model.of(table.name).label or table.name)


def _define_value(noun: str, lines: Sheet, papers: Sheet) -> None:
    if "." in lines.table.name or any(said(x) & words("worth") for x in papers.figures()):
        return
    if not papers.is_derived and not {*_label(lines.table, lines.model)} & words("line"):
        return
    spare = {"line", "total", "item", "extended", *cues("currency code")}
    takings = [x for x in lines.figures() if {*map(singular, x.words)} - spare <= words("takings")]
    takings = [x for x in takings if "." not in x.name and said(x) & (words("takings") | {"total"})]
    defined = lines.model.of(lines.table.name).measures.get("revenue")
    part = quoted(takings[0]) if len(takings) == 1 else "revenue" if defined and not takings else ""
    if part:
        others = ["value", "worth", f"{noun} total", f"{noun} amount", f"{noun} size"]
        value = {"is": f"sum(`{lines.table.name}`.{part})", "words": others}
        why = f"each {noun} has lines in {lines.table.name}"
        if papers.model.define(papers.table, "measures", f"{noun} value", value, why):
            papers.state(None, "size", f"{noun} value", why)
