"""Each number's kind, which says how it may be combined."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import is_participle
from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.vocabulary.headers import Bag, Header
from askgraph.graph.inference.vocabulary.tables import Known, known_tables
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.schema import Figure

_STEPS = 20  # rises for each fall of a running total, which may be corrected
_MANY = 30  # counts, among which some number would be missing
_CALENDAR = {"quarter": (1, 4), "month": (1, 12), "minute": (0, 59)}
_CALENDAR |= {"week": (0, 53), "day": (0, 366), "weekday": (0, 7), "hour": (0, 24)}


def _words(heading: str) -> Bag:
    return listed("figures", heading)


@step("columns")
def find_figures(draft: Draft, model: InferredModel) -> None:
    for known in known_tables(draft, model):
        for header in known.headers:
            if beside := _repeated_for(header, known, draft):
                why = f"it is given again on each row of one {beside}"
                model.state(known.table, header.column, "figure", "reading", why)
        for header in _only_rising(known, draft):
            why = "it hardly ever falls from one day to the next"
            note = f"{header.name} is taken as a running total."
            model.state(known.table, header.column, "figure", "running", why, note)
        for figure, header, fit in known.named_by("flow", "level", "reading", "code"):
            if header.column.kind == "number" and not _plainly(header, known):
                model.state(known.table, header.column, "figure", figure, fit.why)
        for header in known.headers:
            if header.is_quantity and not known.flag(header):
                found = _plainly(header, known) or _by_name(header, known)
                if found:
                    model.state(known.table, header.column, "figure", *found)


def _repeated_for(header: Header, known: Known, draft: Draft) -> str | None:
    """The place whose population stands beside each of several rows, and so must not be added."""
    column, table = header.column, known.table
    level = header.is_quantity and header.words - {"total"} == {"population"} and known.alone
    if not level or 2 * column.distinct > column.filled or draft.is_sampled(table):
        return None
    when = [x.column for x in known.headers if is_year(x) or x.is_date][:1]
    for place in (x for x in known.headers if x.column.kind == "text" and x.words & nouns("place")):
        key = ", ".join(x.compared for x in (place.column, *when))
        [(places, pairs)] = draft.run(
            f"SELECT count(DISTINCT ({key}, 0)), count(DISTINCT ({key}, {column.value})) "
            f"FROM {table.typed}"
        )
        if places == pairs and 2 * places <= table.rows:
            return place.name
    return None


def _only_rising(known: Known, draft: Draft) -> list[Header]:
    """The counts of a daily series that hold all that there has been so far."""
    table, (*things, when) = known.table, known.series or (None,)
    counts = [
        x
        for x in known.headers
        if x.is_quantity and not x.column.scale and not _plainly(x, known)
        if (_by_name(x, known) or ("",))[0] == "flow"
    ]
    if (
        when is None
        or when.kind != "date"
        or when.distinct < _STEPS
        or draft.is_sampled(table)
        or not counts
    ):
        return []
    within = f"PARTITION BY {things[0].compared}" if things and things[0] else ""
    steps = (
        f"{x.column.value} - lag({x.column.value}) OVER w AS s{at}" for at, x in enumerate(counts)
    )
    signs = (f"count(*) FILTER (s{at} {sign} 0)" for at in range(len(counts)) for sign in "><")
    [(days, *found)] = draft.run(
        f"SELECT max(day) - min(day), {', '.join(signs)} "
        f"FROM (SELECT {when.value} AS day, {', '.join(steps)} "
        f"FROM {table.typed} WINDOW w AS ({within} ORDER BY {when.value}))"
    )
    moves = zip(counts, found[::2], found[1::2], strict=True)
    daily = days <= 7 * when.distinct
    return [x for x, rises, falls in moves if daily and rises >= max(_STEPS, _STEPS * falls)]


def _plainly(header: Header, known: Known) -> tuple[Figure, str] | None:
    """What no kind of table may overrule."""
    words, label = header.words, header.label.split()
    whole = not header.column.scale
    if is_year(header):
        return "code", "it holds years"
    if (
        whole
        and label[:1]
        and label[0] in _CALENDAR
        and (label[1:2] in ([], ["of"]) or is_participle(label[1]))
    ):
        dated = label[0] not in ("hour", "minute") or any(
            x.is_date or x.label in ("day", "month") for x in known.headers
        )
        if (header.within(*_CALENDAR[label[0]]) and dated) or label[1:2] == ["of"]:
            return "code", f"it numbers the {label[0]}"
    if any(bag <= _words("coordinate") for bag in header.bags) and header.within(-360, 360):
        return "code", "it is a coordinate"
    if (
        label[-1:] in (["number"], ["no"], ["num"])
        and label[-2:-1]
        and label[-2] in _words("numbered")
    ):
        return "code", f"it numbers the {label[-2]}"
    serial = whole and header.column.distinct > _MANY and header.within(1, header.column.distinct)
    if label[1:] and label[-1] in ("number", "no", "num") and serial:
        return "code", "it runs from 1 with no number missing"
    if label[-1:] and label[-1] in _words("rank") and whole:
        return "rank", f"its name ends in {label[-1]!r}"
    if label[:1] == ["total"] and any(
        x.label.split() == ["new", *label[1:]] for x in known.headers
    ):
        return "running", "another column has what each date added to it"
    if "rate" in words and words & _words("charged"):
        return "reading", "it is a rate that is charged or paid"
    shares = {"share"} if "share" in label and header.within(0, 100) and not whole else set()
    if said := words & _words("rate") | shares:
        priced = "per" in header.column.words and words & _words("charged")
        return "reading" if priced else "rate", _has(said)
    if header.is_percent:
        return "rate", "it is a percentage"
    if {"per", "percapita"}.intersection((*header.column.words, *label)):
        return "reading" if words & _words("charged") else "rate", _has({"per"})
    return None


def _by_name(header: Header, known: Known) -> tuple[Figure, str] | None:
    words, label = header.words, header.label.split() or [""]
    spared = {"price"} if "total" in words else set()
    if label[-1] == "min" and not any("maximum" in each.words for each in known.headers):
        spared |= {"min", "minimum"}  # minutes
    if said := words & _words("reading") - spared:
        return "reading", _has(said)
    if {"unit", "cost"} <= words:
        return "reading", "it is the cost of one unit"
    if said := words & _words("running"):
        return "running", _has(said)
    if (said := words & _words("level")) and not words & _words("movement"):
        return "level", _has(said)
    if "weight" in words and any(x.words & _words("bodily") for x in known.headers):
        return "reading", "it is the weight of a body"
    if " to " in header.label and len(words & _words("compared")) > 1:
        return "rate", "it sets one amount against another"
    if label[0] in ("number", "num", "no", "n", "nb") and len(label) > 1:
        return "flow", "it is a number of things"
    if said := words & _words("flow"):
        return "flow", _has(said)
    if said := words & _words("measurement"):
        return "reading", _has(said)
    if singular(label[0]) != label[0] and is_participle(label[-1]):  # `tickets_sold`
        return "flow", "it counts what was done"
    dated = any(x.is_date or x.words & nouns("year") for x in known.headers)
    if known.alone and dated and singular(label[-1]) != label[-1] and not words & nouns("state"):
        return "flow", "it is a plural in a dated table, so counts what each row added"
    return None


def is_year(header: Header) -> bool:
    late = header.extent is not None and 1000 <= header.extent[1] <= 2200
    return late and not header.column.scale and bool(header.words & nouns("year"))


def is_additive(header: Header) -> bool:
    """By its name alone. Such a column may happen to hold only 0 and 1."""
    words, label = header.words, header.label.split() or [""]
    asks = label[0] in ("is", "has") or words & {"flag", "indicator"}
    summed = words & (_words("flow") | _words("level") | {"number"}) and not words & _words(
        "reading"
    )
    return header.column.kind == "number" and bool(summed) and not asks


def _has(words: Bag | set[str]) -> str:
    return f"its name has {min(words)!r}"
