"""What a row is. Columns say so; the name of a file is weak evidence, and never outbids one."""

from collections.abc import Iterator

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import cues, header_words, nouns
from askgraph.english.morphology import is_english
from askgraph.english.spelling import content, nouns_within
from askgraph.graph.building.draft import Draft
from askgraph.graph.inference.roles import type_words
from askgraph.graph.inference.steps import step
from askgraph.graph.inference.vocabulary.headers import Bag, Header, bag_of
from askgraph.graph.inference.vocabulary.tables import Known, known_tables
from askgraph.graph.model.inferred import InferredModel

_KINDS = 3
_FEW_ROWS = 20
_NEARLY_ALL = 0.98
_MOSTLY = 0.95  # so many rows have a name of their own that a repeat is a namesake


@step("types")
def find_nouns(draft: Draft, model: InferredModel) -> None:
    tables = known_tables(draft, model)
    for known in (each for each in tables if not each.made):
        table = known.table
        others = {
            bag_of(" ".join(type_words(name)))
            for each in draft.tables
            if each is not table
            for name in (each.name, model.of(each.name).label or each.name)
        }
        found = {x: why for x, why in _evidence(known).items() if bag_of(x) not in others}
        free = known.alone and _is_a_file(known) and not _is_of_lines(known)
        chosen = _label(known, found) if free else None
        if chosen and model.state(table, None, "label", *chosen):
            found |= dict.fromkeys(_former_names(known, chosen[0]), "the table's name says so")
        for each, why in _lesser_nouns(known):
            if bag_of(each) not in others:
                found.setdefault(each, why)
        own = " ".join(type_words(model.of(table.name).label or table.name))
        if more := [each for each in found if each != own and not _only_some(known, each)]:
            model.state(table, None, "synonyms", more, found[more[0]])


def _only_some(known: Known, noun: str) -> bool:
    """Beside a yes/no `fine_issued`, not every row is a fine, unless a column numbers them."""
    own = [x for x in known.headers if noun in x.words]
    flags = [x for x in own if len(x.values) == 2 or x.column.kind == "boolean"]
    made = any(x.words & cues("made") for x in flags)
    return made and noun not in type_words(known.table.name) and not any(x.code for x in own)


def _lesser_nouns(known: Known) -> Iterator[tuple[str, str]]:
    """What a row may be called as well, on evidence too weak to label it by."""
    if known.alone and not (known.is_series or any(map(_counts_rows, known.headers))):
        for header in (x for x in known.headers if x.code and x.column.filled):
            own = header.column.distinct >= _NEARLY_ALL * known.table.rows > _FEW_ROWS
            if own and (thing := _thing(header)):
                yield thing, f"nearly every row has its own {header.name}"
        events = header_words("event") & {singular(x) for x in _name(known)[-1:]} - _outbid(known)
        if events & {x.label for x in known.headers}:
            yield min(events), "the table's name says so"
        if known.called & header_words("questionnaire"):
            yield from ((x, "it is named as a survey") for x in sorted(header_words("answerer")))
        others = [x for x in known.headers if not x.label.endswith(" name")]
        for line, fit in known.lines("also"):
            free = (x for x in line.phrases if not any(bag_of(x) <= y.words for y in others))
            yield from ((x, fit.why) for x in free if bag_of(x) not in known.values)


def _is_a_file(known: Known) -> bool:
    return not any(each.by_key for each in known.table.origins)


def _is_of_lines(known: Known) -> bool:
    """Whether `orders` has an `order_id` that repeats, so that its rows are an order's lines."""
    return any(x.code and _is_about(x, " ".join(known.called), known) for x in known.headers)


def _evidence(known: Known) -> dict[str, str]:
    """The nouns that columns give for a row, the surest first, each with its reason."""
    found = {}
    first = known.headers[:1]
    for header in known.headers if known.alone else ():
        heads = header.column in (*known.table.key, known.table.naming) or header in first
        thing = _thing(header)
        if heads and thing and _tells_rows_apart(header, known) and not header.is_quantity:
            found[thing] = f"each row has its own {header.name}"
    names = [x for x in known.headers if x.label.endswith(" name") and _mostly_differ(x, known)]
    if known.alone and not found and len(names) == 1 and (thing := _thing(names[0])):
        found[thing] = f"nearly every row has its own {names[0].name}"
    if not any(_counts_rows(each) for each in known.headers):
        for fit in known.fits:
            for each in known.nouns(fit):
                other = any(_is_about(header, each, known) for header in known.headers)
                if not other and bag_of(each) not in known.values:
                    found.setdefault(each, fit.why)
    if known.alone and not (known.is_series or any(map(_counts_rows, known.headers))):
        hidden = (x for x in nouns_within(known.table.name) if bag_of(x) not in known.values)
        for each in hidden:
            if not any(_is_about(header, each, known) for header in known.headers):
                found.setdefault(each, "the table's name says so")
    people = [why for each, why in found.items() if each in header_words("human")]
    if known.table.name_parts or known.called & header_words("human"):
        people.append("its rows are people")
    return (
        found | dict.fromkeys(["person", "individual"] * known.alone, people[0])
        if people
        else found
    )


def _thing(header: Header) -> str | None:
    """The "customer" of `customer_id` or `customer_name`, and the "team" of `team`."""
    marks = cues("key") | cues("number") | {"name"}
    words = [word for word in header.label.split() if word not in marks]
    vague = nouns("generic") | nouns("prose") | nouns("happening") | header_words("no thing")
    sound = all(is_english(word) and len(word) > 2 and word not in vague for word in words)
    if not sound or not 0 < len(words) < 3 or header.is_date or header.label.split()[0] in marks:
        return None
    return " ".join([*words[:-1], singular(words[-1])])


def _tells_rows_apart(header: Header, known: Known) -> bool:
    return header.column.unique and header.column.filled == known.table.rows > 1


def _mostly_differ(header: Header, known: Known) -> bool:
    """In a table with no date, so that a name that comes twice is no second visit."""
    undated = not any(each.is_date for each in known.headers)
    return undated and header.column.distinct >= 0.8 * known.table.rows > _FEW_ROWS


def _counts_rows(header: Header) -> bool:
    """With a column of counts, a row stands for many."""
    return header.is_quantity and header.label in header_words("tally")


def _is_about(header: Header, noun: str, known: Known) -> bool:
    """Whether the noun is what the column names or counts, so that it cannot be the row."""
    words = bag_of(noun)
    marks = cues("key") | cues("number") | {"name", "count", "total"}
    if not any(words <= own <= words | marks for own in header.bags):
        # A `product_line` is a line too.
        return header.column.kind == "text" and header.label.endswith(f" {noun}")
    if header.is_quantity:  # a sale has its `sales`, and a rating its `rating`
        counts = any(singular(x) != x or x in ("count", "total") for x in header.label.split())
        return counts and not words & (
            nouns("money") | nouns("graded") | nouns("billed") | cues("money")
        )
    if (
        header.code
        and header.column.kind == "text"
        and header.column.distinct <= _KINDS < known.table.rows / 10
    ):
        return False  # a `test_id` with two values says which kind of test
    if words <= header_words("numbered anew") and not header.words & cues("key"):
        return False
    named = not header.code and header.column.distinct >= _MOSTLY * known.table.rows
    return not (header.is_date or named or _tells_rows_apart(header, known))


def _name(known: Known) -> list[str]:
    """The words of the table's name that may say something."""
    words = split_identifier(known.table.name)
    return [
        x
        for x in words
        if x.isalpha() and singular(x) not in header_words("file word") | nouns("glue")
    ]


def _outbid(known: Known) -> Bag:
    """The words of the table's name that a column has a better claim to."""
    said = frozenset(content(_name(known)))
    marks = nouns("generic") | nouns("unit") | cues("unit suffix")
    taken: set[str] = set()
    for header in known.headers:
        if header.column not in (*known.table.key, known.table.naming) and not header.is_date:
            own = (words - marks for words in header.bags)
            taken.update(*(words for words in own if words <= said))
    # The salary of `staff_salary.csv` is its column `current_salary`.
    heads = {singular(x.label.split()[-1]) for x in known.headers if x.is_quantity and x.label}
    figure = heads.intersection(content(_name(known)[-1:])) - nouns("money") - marks
    # Each of `purchases` is one, though a `purchase` says of which few things.
    kinds = {x.label for x in known.headers if x.column.kind == "text" and x.values}
    events = kinds & header_words("event") if _is_plural(known) and not known.is_series else set()
    return frozenset(taken - events | figure)


def _is_plural(known: Known) -> bool:
    return any(singular(word) != word for word in _name(known)[-1:])


def counts_its_name(known: Known) -> bool:
    """Whether `murders` has figures for each state or year, and so no row for each murder."""
    heading = known.table.naming and bag_of(known.table.naming.name)
    elsewhere = (
        heading and heading.isdisjoint(known.called) and heading <= nouns("place") - nouns("prose")
    )
    return _is_plural(known) and bool(known.is_series or elsewhere)


def _label(known: Known, found: dict[str, str]) -> tuple[str, str] | None:
    name, outbid = _name(known), _outbid(known)
    if name and "of" in type_words(known.table.name)[1:2] and singular(name[0]) != name[0]:
        return None  # "bills of lading" says what they are, by its first word
    said = frozenset(content(name))
    head = singular(name[-1]) if name else ""
    tidy = len(name) == len(type_words(known.table.name)) <= 2
    agreed = [each for each in found if bag_of(each) <= known.called]
    if agreed:
        plain = tidy and bag_of(agreed[0]) >= outbid | {head} and not known.is_series
        return (
            None if plain and (head in agreed[0] or not outbid) else (agreed[0], found[agreed[0]])
        )
    is_noun = is_english(head) and (head != name[-1] or head in nouns("person")) if name else False
    if counts_its_name(known):
        why = "its name is that of its figures, and nothing says what a row is"
        return next(iter(found.items()), ("row", why))
    if is_noun and head not in outbid:
        if tidy and not outbid:
            return None
        return head, "the table's name says so, less the words that columns have"
    naming = known.table.naming
    if naming and not outbid and list(found) == [" ".join(naming.words)]:
        return None  # the column's name is a word for the rows already
    if found:
        return next(iter(found.items()))
    if outbid and (len(said) > 1 or all(said not in x.bags for x in known.headers)):
        return "row", "the table's name is that of a column, and nothing says what a row is"
    return None


def _former_names(known: Known, label: str) -> list[str]:
    """ "Gym members" are still the rows of `gym_member_visits`."""
    outbid = _outbid(known) | bag_of(label)
    free = [word for word in _name(known) if singular(word) not in outbid]
    names = [
        f"{word} {label}"
        for word in free
        if len(free) == 1 and bag_of(word) not in known.values and label != "row"
    ]
    whole = " ".join(type_words(known.table.name))
    if bag_of(label) < bag_of(whole) or not (_outbid(known) or counts_its_name(known)):
        names.append(whole)
    return [each for each in names if each != label]
