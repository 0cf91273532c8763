"""Numbers that mean more than they say: cents and thousands, spending, and indicators' values."""

import re
from collections import Counter

from askgraph.english.folding import split_identifier
from askgraph.english.lists import cues, nouns
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.deriving import Cell, add_column, fresh
from askgraph.graph.inference.structure.sheet import Sheet, literal
from askgraph.graph.model.inferred import quoted

_SCALES = ("0.01", "1000", "1000000", "1000000000")
_MAX_LABELS = 60


def find_scales(sheet: Sheet) -> None:
    for column in sheet.figures():
        if found := _scale(column):
            scale, word = found
            sheet.state(column, "scale", scale, f"its header says {word!r}")
            if noun := " ".join(each for each in column.words if each not in (word, "in")):
                sheet.state(column, "words", [noun], f"{word!r} only gives its scale")
            if scale == "0.01" and not column.unit_from:
                _define_whole_units(sheet, column, noun or "amount", word)


def _define_whole_units(sheet: Sheet, column: Column, noun: str, word: str) -> None:
    units = "pounds" if word == "pence" else "dollars" if word.startswith("cent") else ""
    if units:
        expression, why = f"{quoted(column)} / 100", f"{column.name} is in {word}"
        sheet.model.define(sheet.table, "measures", f"{noun} in {units}", expression, why)


def _scale(column: Column) -> tuple[str, str] | None:
    """A lone letter is a multiple only beside a currency: `height_m` is in metres."""
    parts = re.findall(r"[^\W\d_]+|\d+s?", " ".join(column.words))
    if not parts or {"per", "ppm"} & {*parts} or "/" in column.name:
        return None
    currency = bool(re.search("[$€£¥₹]", column.name) or cues("currency code") & {*parts})
    money = currency or bool(said(column) & cues("money"))
    if re.search(r"[1-9][,. ]?000(?!s)|[1-9]\d*0? ?(k|m|bn|million|billion)\b", column.name, re.I):
        return None  # "over 10,000" and "$10-20k" name a band
    for scale in _SCALES:
        for word in words(scale).intersection(parts[1:] or parts[: len(parts[0]) > 3]):
            if len(word) > 2 or money or word == "bn":
                return scale, word
    return None


def find_spending(sheet: Sheet) -> None:
    """In a ledger, money that goes out is negative, and "the largest expense" is the lowest."""
    signed = [x for x in sheet.figures() if said(x) - cues("currency code") - _OF <= _amounts()]
    context = {*split_identifier(sheet.table.name), *(w for x in sheet.columns() for w in said(x))}
    if len(signed) != 1 or not signed[0].words:
        return
    amount = signed[0]
    [(out, into)] = sheet.select(f"count_if({amount.value} < 0), count_if({amount.value} > 0)")
    if not out or not sheet.is_open("outgoing", amount):
        return
    labels = {
        column.name: found
        for column in sheet.own("text")
        if column.distinct <= _MAX_LABELS and not column.unique
        if (found := _negative_labels(sheet, column, amount))
    }
    named = any(x.lower() in words("outgoing") for found in labels.values() for x in found)
    dated = bool(sheet.columns("date", "datetime"))
    if not named and not (dated and out > into and context & words("ledger")):
        return
    why = f"{out:,} of its values are negative, as spending is in a ledger"
    if not any(x.lower().startswith("expense") for found in labels.values() for x in found):
        cell = Cell.choice(
            (f"{amount.value} < 0", Cell.text("Expense")),
            (f"{amount.value} > 0", Cell.text("Incoming")),
        )
        direction = add_column(sheet, fresh(sheet.draft, "direction", "text"), cell)
        direction.made_from, labels[direction.name] = amount, ["Expense"]
    sheet.state(amount, "outgoing", labels, why)
    spent = {"is": f"sum(abs({quoted(amount)})) where {quoted(amount)} < 0"}
    others = ["spend", "expenditure", "outgoings", "outflow"]
    if sheet.model.define(sheet.table, "measures", "spending", spent | {"words": others}, why):
        verb = {"words": ["spend"], "event": sheet.table.name, "object": "self"}
        sheet.model.teach_verb(verb | {"measure": "spending"}, why)


_OF = {"transaction", "net", "signed"}


def _amounts() -> frozenset[str]:
    return words("ledger amount")


def _negative_labels(sheet: Sheet, column: Column, amount: Column) -> list[str]:
    rest = f"WHERE {column.value} NOTNULL GROUP BY 1 HAVING max({amount.value}) < 0 ORDER BY 1"
    return [label for (label,) in sheet.select(column.value, rest)]


def indicator_columns(sheet: Sheet) -> list[Column]:
    return [
        column
        for column in sheet.own("text")
        if column.words[:1] and column.words[0] in words("indicator")
        if column.words[1:] in ((), ("name",), ("label",), ("description",))
        if column.distinct > 1 and "." not in column.name
    ]


def find_indicators(sheet: Sheet) -> None:
    """Where one column says what another's number is, each label is a figure of its own."""
    figures = [x for x in sheet.figures() if " ".join(x.words) in words("indicator value")]
    naming = indicator_columns(sheet)
    if len(figures) != 1 or len(naming) != 1 or naming[0].unique:
        return
    [value], [label] = figures, naming
    why = f"{label.name} says what each {value.name} is of"
    if sheet.is_open("unit", value) and not value.unit:
        sheet.state(value, "unit_from", label.name, why)
    names = sheet.values(label) if label.distinct <= _MAX_LABELS else []
    shorter = {name: _short_names(name) for name in names}
    uses = Counter(each for found in shorter.values() for each in found)
    taken = {" ".join(column.words) for column in sheet.columns()}
    for name, found in shorter.items():
        own = [each for each in found if uses[each] == 1 and each not in taken]
        expression = f"{quoted(value)} where {quoted(label)} = {literal(name)}"
        if own:
            measure = {"is": expression, "words": own[1:]}
            sheet.model.define(sheet.table, "measures", own[0], measure, why)


def _short_names(name: str) -> list[str]:
    """ "Gross debt of general government (%)" is also "gross debt", "debt", "government debt"."""
    whole = split_identifier(re.sub(r"\(.*?\)|\[.*?\]", "", name))
    clause = split_identifier(re.split(r"[(\[,:]", name)[0])
    cut = next((at for at, x in enumerate(clause) if at and x in cues("preposition")), len(clause))
    head, tail = clause[:cut], clause[cut + 1 :]
    forms = [whole, clause, split_identifier(name)]
    if clause[cut : cut + 1] != ("per",):
        forms += [head[at:] for at in range(len(head))]
        forms += [(*tail[at:], head[-1]) for at in range(len(tail))]
        forms += [head[at:-1] for at in range(len(head) - 1) if head[-1] in ("rate", "total")]
    vague = nouns("generic") | nouns("unit") | nouns("function word") | {"rate", "index"}
    kept = (x for x in forms if x and not vague.issuperset(x) and not x[0].isdigit() and len(x) < 9)
    return list(dict.fromkeys(map(" ".join, kept)))
