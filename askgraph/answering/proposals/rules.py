"""The fixed rules that drop a candidate, and the two counts that rank those left."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from askgraph.answering.proposals.constants import is_denial, is_given, is_neutral, is_used
from askgraph.answering.proposals.contents import contents_of
from askgraph.answering.proposals.wants import Phrase, Want, Wants
from askgraph.english.folding import name_key, split_identifier
from askgraph.english.lists import table
from askgraph.english.morphology import is_english
from askgraph.reasoning.algebra.plan import Query
from askgraph.reasoning.algebra.shapes import FISCAL, PARTS, PERIODS
from askgraph.router.meaning.marks import Named
from askgraph.router.meaning.world import World

# The parts of a plan that one run of unknown words may stand for at no cost: a type, an attribute
# and an operation. Without it, the plan that ignores those words would always win.
ALLOWANCE = 3

_SORTS = {"highest": "descending", "lowest": "ascending", "+": "descending", "-": "ascending"}
_TOTALS = {"sum", "count", "arithmetic"}
_NEGATIVE_PREFIXES = ("un", "in", "im", "non", "dis")
_SCALING = (
    "most",
    "extreme",
    "top",
    "latest",
    "common",
    "often",
    "function",
    "MOST",
    "MORE",
    "more",
    "higher",
)
# The classes of word that ask for each operation.
_ASKED_BY = {
    "count": ("how_many", "number_of", "count", "times", "compare", "percent", *_SCALING),
    "sum": ("how_many", "compare", "percent", "sum", "ATTRIBUTE"),
    "average": ("average",),
    "median": ("median",),
    **{name: (name,) for name in ("deviation", "variance", "correlation", "percentile", "band")},
    **{part: (part,) for part in (*PARTS, *FISCAL)},
    "highest": _SCALING,
    "lowest": _SCALING,
    "ascending": ("sorted", "direction", *_SCALING),
    "descending": ("sorted", "direction", *_SCALING),
    "comparison": ("compare", "or_more", "than", "before", "'between", "DATE"),
    "arithmetic": ("arithmetic", "ratio", "percent", "change", "grow", "difference", "days", "per"),
    "grouping": ("per", "each", "periodic", *_SCALING),
    **{grain: (grain, "DATE") for grain in PERIODS},
    "path": ("connected", "connection"),
}


class Fit:
    """How one valid plan stands to the question."""

    def __init__(self, query: Query, wants: Wants, world: World) -> None:
        self.query = query
        self._wants, self._world = wants, world
        self._plan = contents_of(query, world.schema)
        self._used = [sense for sense in wants.senses if self._uses(sense)]

    def objections(self) -> Iterator[str]:
        """Each begins with the name of the rule that it breaks. docs/agents.md lists them."""
        for rule, reasons in (
            ("constants", self._invented),
            ("mentions", self._left_out),
            ("negation", self._negation),
            ("operations", self._operations),
            ("modifiers", self._ignored),
            ("additions", self._added),
        ):
            yield from (f"{rule}: {reason}" for reason in reasons())

    @property
    def rank(self) -> tuple[int, int]:
        """The lower the better."""
        unknown = len(_runs(filter(self._wants.is_unknown, self._places)))
        return len(self._loose), max(len(self.unmentioned) - ALLOWANCE * unknown, 0)

    @property
    def unaccounted(self) -> list[str]:
        """The words that the engine does not know, or knows and cannot find in the plan."""
        return [self._wants.quote(*run) for run in _runs(self._loose)]

    @cached_property
    def unmentioned(self) -> list[str]:
        wants, plan, schema = self._wants, self._plan, self._world.schema
        members = {x for sense in self._used for x in sense.members}
        members |= {x[:2] for sense in self._used for x in sense.matches}
        members |= {
            (use.against.type or "", use.against.attribute.name)
            for use in plan.uses
            if use.against and use.against.attribute and is_given(use, wants)
            and (use.against.dated or use.against.attribute.identifier)
        }  # fmt: skip
        types = {x.type for x in self._used} | {owner for owner, _ in members & plan.members}
        said = {each.name for each in wants.phrases} | {each[0] for each in wants.mentions.found}
        said |= {*wants.mentions.floats, *(each.value for each in wants.phrases)}
        return [
            *sorted(schema.by_name[name].plural for name in plan.types - types),
            *sorted(f"{owner}.{name}" for owner, name in plan.members - members),
            *sorted(name for name in plan.operations if said.isdisjoint(_ASKED_BY[name])),
            *["negation"] * bool(plan.negations and not wants.negations()),
        ]

    @property
    def uses_today(self) -> bool:
        return any(use.value == self._wants.today for use in self._plan.uses)

    def namesakes(self) -> Iterator[Named]:
        """The names that the plan tests for, where each is that of several entities."""
        tested = {
            (use.against.type, use.against.attribute.name, use.value)
            for use in self._plan.uses
            if use.against and use.against.attribute and use.role == "="
        }
        for sense in self._used:
            for owner, name, value, rows in sense.matches:
                entity = self._world.schema.by_name[owner]
                naming = name == entity.naming and self._world.tells_apart(owner, name)
                if rows > 1 and (naming or name in entity.name_parts):
                    span = self._wants.span(sense.start, sense.end)
                    spelt = [x for x in tested if x[:2] == (owner, name) and isinstance(x[2], str)]
                    for _, _, text in sorted(spelt):
                        if name_key(str(text)) == name_key(value):
                            yield Named(owner, name, text, span)

    def _uses(self, sense: Want) -> bool:
        plan = self._plan
        if sense.type:
            keys = (self._world.references.get(each) for each in plan.members)
            return sense.type in plan.types or any(x and x.target == sense.type for x in keys)
        if sense.members:
            return not sense.members.isdisjoint(plan.members | plan.implied)
        return is_used(sense, plan.uses, self._wants, self._world)

    @property
    def _places(self) -> range:
        return range(len(self._wants.mentions.tokens))

    @cached_property
    def _covered(self) -> set[int]:
        """The positions of the words that the plan has a use for."""
        wants = self._wants
        # A period's own digits do not make up for its being misused.
        dated = {at for x in wants.senses if x.periods for at in range(x.start, x.end)}
        plain = {x.value for x in self._plan.uses if not (x.against and x.against.period)}
        covered = {
            at
            for sense in self._used
            for at in range(sense.start, sense.end)
            if not (at in dated and sense.numbers and sense.numbers.isdisjoint(plain))
        }
        texts = {name_key(use.value) for use in self._plan.uses if isinstance(use.value, str)}
        named = {at for x in wants.senses if x.matches for at in range(x.start, x.end)}
        for start in self._places if texts else ():
            for end in range(start + 1, len(self._places) + 1):
                if name_key(wants.question[slice(*wants.span(start, end))]) in texts:
                    covered |= set(range(start, end)) - named
        return covered

    @cached_property
    def _loose(self) -> list[int]:
        wants = self._wants
        grammar = {at for each in wants.phrases for at in range(each.start, each.end)}
        sensed = {at for each in wants.senses for at in range(each.start, each.end)}
        return [
            at
            for at in self._places
            if at not in self._covered
            and (wants.is_unknown(at) or (at not in grammar and self._means(at, sensed)))
        ]

    def _means(self, at: int, sensed: set[int]) -> bool:
        """Whether a known word says something that the rules cannot find in a plan."""
        word = self._wants.mentions.tokens[at].word
        if word in table("nouns")["function word"]:
            return False
        return at in sensed or any(
            self._wants.has(x, at) for x in ("VERB", "PLAIN", "MORE", "MOST")
        )

    def _invented(self) -> Iterator[str]:
        for use in self._plan.uses:
            if not (is_given(use, self._wants) or is_neutral(use, self._world)):
                yield f"the question does not give {str(use.value)[:80]!r}"

    def _left_out(self) -> Iterator[str]:
        wants = self._wants
        due = {at for x in wants.senses if x.firm for at in range(x.start, x.end)}
        due |= {at for at in self._places if wants.is_unknown(at) and wants.is_name(at)}
        for run in _runs(sorted(due - self._covered)):
            yield f"it does not use {wants.quote(*run)} as the question does"
        if not self._covered:
            yield "it uses nothing that the question mentions, so it cannot be checked"

    def _negation(self) -> Iterator[str]:
        wants, plan = self._wants, self._plan
        said = [x for x in wants.negations() if x.start not in self._covered]
        denies = plan.negations or any(map(is_denial, plan.uses))
        if said and not denies:
            yield f"it has no negation for {wants.quote(said[0].start, said[0].end)}"
        # "Uninsured" is not met by a test that `insured` is yes.
        words = [token.word for token in wants.mentions.tokens]
        opposed = [at for at, word in enumerate(words) if self._affirms(_negated_stems(word))]
        for at in () if denies or said else opposed:
            yield f"it has no negation for {wants.quote(at, at + 1)}"
        hidden = any(_is_negative(words[at]) for at in (*opposed, *self._loose)) or bool(
            {"other", "also"} & set(wants.mentions.floats)
        )
        twice = wants.says("every", "only") and plan.negations > 1
        if plan.negations and not (said or hidden or twice or wants.says("only", "same", "share")):
            yield "it negates, and the question does not"

    def _affirms(self, stems: set[str]) -> bool:
        """Whether one of the words is the whole name of something that the plan reads or seeks."""
        texts = (use.value for use in self._plan.uses if isinstance(use.value, str))
        members = (name for _, name in self._plan.members)
        return any(
            " ".join(x for x in split_identifier(name) if x not in ("is", "has")) in stems
            for name in (*members, *texts)
        )

    def _operations(self) -> Iterator[str]:
        wants, done = self._wants, self._plan.operations
        for each in wants.phrases:
            words = wants.quote(each.start, each.end)
            if each.name == "function" and each.value in {"average", "median"} - done:
                yield f"it takes no {each.value} for {words}"
            elif each.value == "sum" and not _TOTALS & done and each.start not in self._covered:
                yield f"it takes no total for {words}"
            elif self._splits(each) and each.value not in done:
                yield f"it does not split by {words}"
            elif each.name == "how_many" and not self._plan.numeric:
                yield f"it gives no number for {words}"
            elif each.name == "direction" and _SORTS[each.value] not in done:
                yield f"it is not sorted as {words} says"
            elif each.name == "percent" and "arithmetic" not in done and self._asks(each.start):
                yield f"it works out no share for {words}"
        if "average" in wants.mentions.floats and not {"average", "arithmetic"} & done:
            yield "it takes no average for 'on average'"
        for each, ends in wants.extremes():
            if each.start not in self._covered and done.isdisjoint({*ends, *map(_SORTS.get, ends)}):
                yield f"it takes no {' or '.join(ends)} for {wants.quote(each.start, each.end)}"

    def _splits(self, phrase: Phrase) -> bool:
        """Whether it is the period of "by month" or "monthly"."""
        before = (x.name for x in self._wants.phrases if x.end == phrase.start)
        grain = phrase.name == "grain" and not {"per", "each"}.isdisjoint(before)
        own = (
            phrase.start not in self._covered
            and self._wants.mentions.tokens[phrase.start].word != "date"
        )
        return own and (grain or phrase.name == "periodic")

    def _asks(self, at: int) -> bool:
        """Whether the word is what "what" asks for: "what share", but not "10 percent"."""
        return at > 0 and self._wants.mentions.tokens[at - 1].word == "what"

    def _added(self) -> Iterator[str]:
        """Where every word has its use, none is left to ask for a further condition."""
        tested = {
            f"{use.against.type}.{use.against.attribute.name}"
            for use in self._plan.uses
            if use.against and use.against.attribute and not is_given(use, self._wants)
        }
        tested |= {
            f"{owner}.{label}"
            for (owner, label), defined in self._world.definitions.items()
            if self._world.shape(defined, owner).kind == "boolean"
        }
        for part in () if self._loose else self.unmentioned:
            if part in tested or part in ("highest", "lowest", "median"):
                yield f"no word is left to ask for {part}"

    def _ignored(self) -> Iterator[str]:
        """An unknown word before a noun, or after "is" or "in", narrows the answer somehow."""
        wants, tokens = self._wants, self._wants.mentions.tokens
        for start, end in () if self.unmentioned else _runs(filter(wants.is_unknown, self._loose)):
            gap = wants.question[tokens[end - 1].end : tokens[end].start] if tokens[end:] else ""
            modifies = start > 0 and gap.isspace() and wants.has("TYPE", end)
            linked = any(x.end == start and x.name in ("prep", "named") for x in wants.phrases)
            tells = (
                start > 0 and not tokens[end:] and tokens[start - 1].word in table("grammar")["be"]
            )
            if modifies or linked or tells:
                yield f"it has nothing that {wants.quote(start, end)} could stand for"


def _negated_stems(word: str) -> set[str]:
    stems = [word.removeprefix(each) for each in _NEGATIVE_PREFIXES] + [word.removesuffix("less")]
    return {x for x in stems if x != word and len(x) > 3 and is_english(x)}


def _is_negative(word: str) -> bool:
    return word == "non" or bool(_negated_stems(word))


def _runs(places: Iterable[int]) -> list[tuple[int, int]]:
    """The start and end of each unbroken run of positions."""
    grouped = groupby(enumerate(places), key=lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1] + 1) for run in (list(pairs) for _, pairs in grouped)]
