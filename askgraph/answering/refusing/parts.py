"""The known parts of a question that has no reading, each in its likeliest sense."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from askgraph.english.lists import nouns
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import Defined, Get
from askgraph.router.meaning.marks import Candidate
from askgraph.router.meaning.values import Measure
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions

# What a part may be, each with a handicap: the lowest wins among senses of the same words.
_KINDS = {
    "DATE": -1.0, "TYPE": 0.0, "CONDITION": 0.0, "ATTRIBUTE": 0.1, "NAME": 0.2, "NUMBER": 0.9,
    **dict.fromkeys(("how_many", "number_of", "function", "percent", "periodic"), 1.2),
    **dict.fromkeys(("compare", "or_more", "per", "versus", "distinct", "latest"), 1.3),
    **dict.fromkeys(("most", "common", "often", "top", "not", "no", "without", "except"), 1.4),
    **dict.fromkeys(("extreme", "grain", "what", "who", "'when", "before", "aux"), 1.5),
    **dict.fromkeys(("cumulative", "running", "on_previous", "change", "grow", "blank"), 1.3),
    **dict.fromkeys(("more", "higher"), 1.7),
    "MOST": 1.5, "ORDINAL": 1.6,
}  # fmt: skip
_STEM = 5  # letters


class Part(NamedTuple):
    kind: str  # a symbol of the grammar, "unknown", or "other" for any other word
    value: Any
    text: str


def parts_of(world: World, question: str, mentions: Mentions) -> list[Part]:
    """From left to right, the longest that starts at each place."""
    found, at = [], 0
    while at < len(mentions.tokens):
        other = "other" if at in mentions.known else "unknown"
        *_, end, kind, value = min(
            _starting(world, mentions, at),
            key=lambda x: x[:2],
            default=(0, 0.0, at + 1, other, None),
        )
        if mentions.tokens[at].word not in (",", "."):
            found.append(Part(kind, value, question[slice(*mentions.span(at, end))]))
        at = at + 1 if mentions.tokens[at].word == "," else end
    return found


def _starting(
    world: World, mentions: Mentions, at: int
) -> Iterator[tuple[int, float, int, str, Any]]:
    stems = {token.word[:_STEM] for token in mentions.tokens}

    def unlikeliness(sense: Candidate[Any]) -> float:
        """Of several scores, "score" is the one whose other words the question has too."""
        if not isinstance(sense.value, Measure) or not isinstance(sense.value.value, Get):
            return sense.cost
        words = world.words(sense.value.thing.type, sense.value.value.attribute) - nouns("glue")
        return sense.cost - sum(word[:_STEM] in stems for word in words)

    for (symbol, start, end), senses in mentions.found.items():
        if start == at and symbol in _KINDS and senses:
            best = min(senses, key=unlikeliness)
            cost = best.cost + _KINDS[symbol]
            if symbol == "NAME":
                cost += min((more for _, more in best.value.matches), default=9.0)
            if cost < (4.5 if mentions.tokens[at].word in nouns("function word") else 8.0):
                yield -end, cost, end, symbol, best.value


def attribute_of(world: World, part: Part) -> Attribute | None:
    plan = part.value.value
    owner = world.schema.by_name[part.value.thing.type]
    return owner.by_name.get(plan.attribute) if isinstance(plan, Get) else None


def label_of(world: World, part: Part) -> str:
    plan, attribute = part.value.value, attribute_of(world, part)
    return attribute.label if attribute else plan.label if isinstance(plan, Defined) else part.text


def main_numbers(world: World, entity: EntityType) -> list[Attribute]:
    """Its amounts, with first those that a question which names none is likeliest to mean."""
    worth = world.worth(entity.name, money_only=False)
    amounts = [
        each
        for each in entity.attributes
        if each.kind == "number" and not each.identifier and each.figure not in ("code", "rank")
        if not any(each.name == other.order_by for other in entity.attributes)
        if not world.is_dated(entity.name, each.name) and not world.yes(entity.name, each.name)
    ]
    return sorted(amounts, key=lambda x: (x.name not in worth, not world.adds_up(entity.name, x)))
