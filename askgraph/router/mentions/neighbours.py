"""Senses that other words of the question settle."""

from askgraph.english.folding import name_key
from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import verb_bases
from askgraph.english.spelling import figure_of
from askgraph.graph.schema import EntityType
from askgraph.reasoning.algebra.plan import THIS, Get
from askgraph.router.composing.conditions import attribute_of, exists
from askgraph.router.composing.weights import weights
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate, Taken
from askgraph.router.meaning.values import NO_LIMIT, Measure, Thing, where
from askgraph.router.meaning.world import World
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.parser.lattice import Mentions

_MANY_VALUES = 50  # at the least, where the look-up does not list them
_ROWS_TO_A_NAME = 3  # with more rows than this for each value, the values are kinds of row


def settle_objects(world: World, mentions: Mentions) -> None:
    """With "won", "games" are the wins: the model has the verb "win game", and its measure."""
    words = [token.word for token in mentions.tokens]
    bases = sorted({base for word in words for base in verb_bases(word)})
    for at, word in enumerate(words):
        frames = (x for base in bases for x in world.verbs.taught(f"{base} {singular(word)}"))
        found = []
        for frame in dict.fromkeys(frames) if word not in nouns("function word") else ():
            entity = world.schema.by_name[frame.event or ""]
            counted = entity.by_name.get(frame.measure or "")
            if counted and not _has_its_own(world, entity.name, counted.name, singular(word)):
                rows = Thing(entity.name, spoken=False, plural=singular(word) != word)
                told = f"the attribute {counted.label} of {entity.plural}"
                taken = Taken(mentions.span(at, at + 1), told)
                measure = Measure(rows, Get(THIS, counted.name), implied="sum")
                found.append(Candidate(measure, costs.MENTION, (taken,)))
        if found:
            mentions.found["ATTRIBUTE", at, at + 1] = found


def _has_its_own(world: World, owner: str, counted: str, noun: str) -> bool:
    """ "Scored the most points" is not about `goals_scored`, where the table has `points`."""
    return (
        world.names_an_attribute(noun)
        and noun not in world.words(owner, counted)
        and bool(world.words(owner, counted) & nouns("scored"))
    )


def settle_homonyms(world: World, mentions: Mentions) -> None:
    """Settles the words that name both the rows and a column, or both a value and a test."""
    for settle in (_takings, _goods, _numbered, _signs, _counted_rows):
        settle(world, mentions)


def _takings(world: World, mentions: Mentions) -> None:
    """ "Sales" are rows where they are counted or listed, and otherwise what those came to."""
    words = [token.word for token in mentions.tokens]
    for (symbol, start, end), things in list(mentions.found.items()):
        if symbol != "TYPE" or singular(words[end - 1]) not in nouns("money"):
            continue
        amounts = mentions.found.get(("ATTRIBUTE", start, end), [])
        worth = {
            (x.value.type, Get(THIS, y)) for x in things for y in world.worth(x.value.type, False)
        }
        own = [x for x in amounts if (x.value.thing.type, x.value.value) in worth]
        if not own:
            continue
        around = {*words[max(start - 3, 0) : start], *words[end : end + 1]}
        if around & listed("nouns", "counting"):
            amounts[:] = [each for each in amounts if each not in own]
            if not amounts:
                del mentions.found["ATTRIBUTE", start, end]
        elif words[end - 1] != singular(words[end - 1]) and not around & listed("nouns", "listing"):
            least = min(each.cost for each in own) + costs.UNUSUAL
            things[:] = [each._replace(cost=max(each.cost, least)) for each in things]


def _goods(world: World, mentions: Mentions) -> None:
    """In a log of sales, "pies" are rows where they are counted, and otherwise the kinds of pie."""
    words = [token.word for token in mentions.tokens]
    for (symbol, start, end), things in list(mentions.found.items()):
        terms = world.lexicon.synonyms.of(tuple(words[start:end])) if symbol == "TYPE" else ()
        owners = {each.value.type for each in things} if terms else set()
        columns = [x for x in terms if x.kind == "attribute" and x.type in owners]
        if not any(world.schema.attribute(x.type, x.name).kind == "text" for x in columns):
            continue
        before, after = set(words[max(start - 3, 0) : start]), words[end : end + 1]
        counted = before & listed("nouns", "counting", "counted before")
        counted = counted or set(after) & nouns("counted after")
        labels = after and world.names_an_attribute(singular(after[0]))  # "pie sizes"
        if labels or (counted and before.isdisjoint(listed("grammar", "distinct"))):
            mentions.found.pop(("ATTRIBUTE", start, end), None)
        else:
            del mentions.found[symbol, start, end]


def _numbered(world: World, mentions: Mentions) -> None:
    """ "Flights" are the rows, though each has its number in a column called `flight`."""
    for at, token in enumerate(mentions.tokens):
        owners = {each.value.type for each in mentions.found.get(("TYPE", at, at + 1), ())}
        columns = mentions.found.get(("ATTRIBUTE", at, at + 1), [])
        named = [
            world.schema.by_name[x.value.thing.type].by_name.get(attribute_of(x.value.value) or "")
            for x in columns
            if x.value.thing.type in owners
        ]
        coded = [x for x in named if x and x.identifier and x.kind == "number"]
        if singular(token.word) != token.word and coded and len(coded) == len(columns):
            del mentions.found["ATTRIBUTE", at, at + 1]


def _signs(world: World, mentions: Mentions) -> None:
    """Where a result is "positive", or a status "single", the word says nothing of a number."""
    for symbol, start, end in list(mentions.found):
        word = mentions.tokens[start].word
        numeric = symbol == "sign" or (symbol == "NUMBER" and word in listed("grammar", "lone"))
        if numeric and any(x.rows > 1 for x in world.lookup.whole([word]).get(word, ())):
            del mentions.found[symbol, start, end]


def _counted_rows(world: World, mentions: Mentions) -> None:
    """What is counted may be a sheet's rows, though the word is "times" or the name of a column.

    Where most rows have a stadium of their own, "how many stadiums" may or may not count a
    repeat. Both are readings.
    """
    sheet = lone_sheet(world)
    if sheet is None or world.repeated_id(sheet.name) or weights(sheet) or sheet.series:
        return
    starts = {end for symbol, _, end in mentions.found if symbol in ("how_many", "number_of")}
    for (symbol, start, end), senses in list(mentions.found.items()):
        if start not in starts or ("TYPE", start, end) in mentions.found:
            continue
        taken = (Taken(mentions.span(start, end), f"the type {sheet.label}"),)
        word = mentions.tokens[end - 1].word
        multiplies = mentions.starts(end, "more", "higher", "MORE", "'as")
        if symbol == "'times" and not multiplies:
            rows = Thing(sheet.name, plural=True)
            mentions.add("TYPE", start, end, Candidate(rows, costs.RARE, taken))
        for sense in senses if symbol == "ATTRIBUTE" and word != singular(word) else ():
            name = attribute_of(sense.value.value) or ""
            if name in sheet.by_name and _may_be_rows(world, sheet, name, mentions):
                filled = world.lookup.is_filled(sheet.name, name)
                limit = NO_LIMIT if filled else where(exists(Get(THIS, name)))
                rows = Thing(sheet.name, limit, plural=True)
                mentions.add("TYPE", start, end, Candidate(rows, sense.cost + costs.FACET, taken))


def _may_be_rows(world: World, sheet: EntityType, name: str, mentions: Mentions) -> bool:
    """Whether the column nearly names the rows, or the question picks rows by one of its values."""
    column = sheet.by_name[name]
    if (
        (column.kind != "text" and column.figure != "rank")
        or column.unique
        or column.doubt
        or figure_of(name) in sheet.by_name
    ):
        return False
    last = column.label.split()[-1]
    if singular(last) in listed("nouns", "person", "body", "goods", "place", "graded"):
        return False  # a customer who comes twice is one customer
    values = world.lookup.few_values(sheet.name, name)
    said = f" {name_key(' '.join(token.text for token in mentions.tokens))} "
    picked = any(f" {name_key(str(value))} " in said for value in values)
    return picked or _ROWS_TO_A_NAME * (len(values) or _MANY_VALUES) > sheet.rows
