"""What the known parts of a refused question say, slot by slot, however they were put together."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from askgraph.answering.refusing.parts import Part, attribute_of, label_of, main_numbers
from askgraph.english.lists import nouns
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import Get
from askgraph.router.meaning.world import World

RANKING = ("most", "common", "often", "top", "extreme", "MOST")
_DENYING = ("not", "no", "without", "except")
_COMPARING = {">": "over", ">=": "at least", "<": "under", "<=": "at most", "=": "exactly"}


class Bar(NamedTuple):
    """An amount against a number. It may be said of each row, or of a figure of many."""

    label: str
    test: str  # "over 30"

    @property
    def of_rows(self) -> str:
        return f"the {self.label} is {self.test}"


class Sketch:
    """Each slot takes up its parts, and `left` has the rest."""

    def __init__(self, world: World, parts: list[Part]) -> None:
        self._world = world
        self.parts = parts
        self._used: set[int] = set()
        self.entity = self._subject()
        self.prefix: list[str] = []
        self.splits: list[str] = []
        self.tests: list[str] = []
        self.bar: Bar | None = None
        self.having = ""  # "over 3 orders"
        self.choice = ""  # the column, of which two values are named
        self.dates = [part.text for _, part in self.left("DATE")]
        self.period = self._read_period()
        self._read_values()
        self._read_texts()
        self._read_numbers()
        self._read_splits()

    def scope(self, barred: bool = True, dated: bool = True) -> str:
        """The period and the tests, as words that can end a question."""
        tests = [x for x in self.tests if barred or not self.bar or x != self.bar.of_rows]
        return self.period * dated + f" where {' and '.join(dict.fromkeys(tests))}" * bool(tests)

    def left(self, *kinds: str) -> Iterator[tuple[int, Part]]:
        return (
            (at, x) for at, x in enumerate(self.parts) if x.kind in kinds and at not in self._used
        )

    def has(self, *kinds: str) -> bool:
        return any(self.left(*kinds))

    def says(self, text: str) -> bool:
        return any(each.text.lower() == text for each in self.parts)

    def near(self, at: int, offsets: tuple[int, ...], *kinds: str) -> list[tuple[int, Part]]:
        left = dict(self.left(*kinds))
        return [(at + each, left[at + each]) for each in offsets if at + each in left]

    def is_number(self, part: Part) -> bool:
        owner = part.value.thing.type
        attribute = attribute_of(self._world, part)
        if attribute is None:
            return True
        amount = attribute.kind == "number" and not attribute.identifier
        dated = self._world.is_dated(owner, attribute.name)
        return amount and not dated and not self._world.yes(owner, attribute.name)

    def _is_asked(self, at: int) -> bool:
        """In "the commonest dog name", the name is what is asked for, and is not "dog"."""
        return at == len(self.parts) - 1 and self.has(*RANKING)

    def _denied(self, at: int) -> bool:
        found = self.near(at, (-1, -2, -3), *_DENYING)
        self._used.update(place for place, _ in found[:1])
        return bool(found)

    def _read_period(self) -> str:
        dates = list(self.left("DATE"))
        if not dates:
            return ""
        texts = self.dates
        lead = [x.text for _, x in self.near(dates[0][0], (-1,), "before", "compare")]
        self._used.update(at for at, _ in dates)
        if len(dates) == 2 and not (self.has("versus") or self.says("than")):
            return f" from {texts[0]} to {texts[1]}"
        self.splits += [x for x in (dates[0][1].value.period.grain,) if x and len(dates) > 1]
        return f" {lead[0] if lead else 'in'} {' and '.join(texts)}"

    def _read_values(self) -> None:
        said: dict[tuple[str, bool], list[str]] = {}
        schema = self._world.schema
        for at, part in list(self.left("NAME")):
            beside = {
                (x.value.thing.type, x.value.value.attribute): place
                for place, x in self.near(at, (-1, 1, -2), "ATTRIBUTE")
                if isinstance(x.value.value, Get)
            }
            match, _ = min(
                part.value.matches,
                key=lambda x: (
                    x[0][:2] not in beside or self._is_asked(beside[x[0][:2]]),
                    round(x[1] / 2),
                    x[0].type != self.entity.name,
                    -x[0].rows,
                ),
            )
            self._used.update((at, beside.get(match[:2], at)))
            owner, label = schema.by_name[match.type], schema.attribute(*match[:2]).label
            if owner != self.entity and owner.label not in label:
                label = f"{owner.label} {label}"
            if part.value.short and len(part.value.matches) > 1:
                self.tests.append(f'the {label} contains "{part.text}"')
            else:
                said.setdefault((label, self._denied(at)), []).append(f'"{match.value}"')
        for (label, denied), values in said.items():
            self.tests.append(f"the {label} is {'not ' * denied}{' or '.join(values)}")
            self.splits += [label] * (len(values) > 1 and self.has("versus"))
            self.choice = label if len(values) > 1 and not denied else self.choice
        for at, part in list(self.left("CONDITION")):
            self._used.add(at)
            self.prefix.append("non " * self._denied(at) + part.text)
        for at, part in list(self.left("ATTRIBUTE")):
            attribute = attribute_of(self._world, part)
            yes = attribute and self._world.yes(part.value.thing.type, attribute.name)
            if attribute and yes and not self.near(at, (-1,), "per"):
                self._used.add(at)
                self.tests.append(f"{attribute.label} is {'not ' * self._denied(at)}{yes.text}")

    def _read_texts(self) -> None:
        """A blank column, and a word that is said to be in a column: "senior in their title"."""
        for at, _ in list(self.left("blank")):
            for place, column in self.near(at, (-1, 1, -2, 2), "ATTRIBUTE")[:1]:
                self._used.update((at, place))
                no = "not " * self._denied(at)
                self.tests.append(f"the {label_of(self._world, column)} is {no}blank")
        for at, part in list(self.left("unknown", "other")):
            inside = self.parts[at + 1 : at + 2] and self.parts[at + 1].text.lower() == "in"
            if not inside or part.text.lower() in nouns("function word"):
                continue
            for place, column in self.near(at, (2, 3), "ATTRIBUTE")[:1]:
                found = attribute_of(self._world, column)
                if found and found.kind == "text" and place == len(self.parts) - 1:
                    self._used.update((at, place))
                    self.tests.append(f'the {found.label} contains "{part.text}"')

    def _read_numbers(self) -> None:
        for at, part in list(self.left("ORDINAL")):
            for place, column in self.near(at, (1,), "ATTRIBUTE"):
                self._used.update((at, place))
                self.tests.append(f"the {label_of(self._world, column)} is {part.value}")
        for at, part in list(self.left("NUMBER")):
            signs = self.near(at, (-1,), "compare") + self.near(at, (1, 2), "or_more")
            if not signs and self.near(at, (-1, 1), *RANKING):
                continue
            sign = _COMPARING.get(signs[0][1].value, "") if signs else ""
            if not signs and at > 1 and self.parts[at - 1].text.lower() == "than":
                signs = [(at - 2, self.parts[at - 2])]  # "faster than"
                sign = "under" if signs[0][1].value == "-" else "over"
            offsets = (1, -2, -3, 2, -4) if signs else (-1, 1)
            columns = self.near(at, offsets, "ATTRIBUTE")
            columns = [x for x in columns if self.is_number(x[1]) or not signs]
            counted = self.near(at, (1,), "TYPE") + [
                x for x in self.near(at, (1,), "ATTRIBUTE") if not self.is_number(x[1])
            ]
            if signs and counted:
                self.having = f"{sign} {part.text} {counted[0][1].text}"
                self._used.update((at, counted[0][0]))
                continue
            if columns:
                label = label_of(self._world, columns[0][1])
                self._used.add(columns[0][0])
            elif holding := self._holding(at, part.value.number, bool(signs)):
                label = holding.label
            else:
                continue
            bar = Bar(label, f"{sign} {part.text}".strip())
            self.tests.append(bar.of_rows)
            self.bar = bar if signs else self.bar
            self._used.add(at)

    def _holding(self, at: int, number: Decimal, compared: bool) -> Attribute | None:
        """The amount whose range the number is in, or for a bare number, the key.

        An amount that was named earlier comes first, however far off it stands.
        """
        for place, part in list(self.left("ATTRIBUTE"))[::-1]:
            if compared and place < at and self.is_number(part):
                self._used.add(place)
                return attribute_of(self._world, part)
        entity = self.entity
        keys = [each for each in entity.attributes if each.identifier and each.kind == "number"]
        amounts = main_numbers(self._world, entity)
        bare = self.parts[at].text[0].isdigit() and not self.near(at, (-1,), "TYPE")
        for each in amounts if compared else keys + amounts[:1] * bare:
            extent = self._world.lookup.extent(entity.name, each.name)
            if extent and Decimal(str(extent[0])) <= number <= Decimal(str(extent[1])):
                return each
        return None

    def _read_splits(self) -> None:
        for at, part in list(self.left("periodic")):
            self._used.add(at)
            self.splits.append(part.value)
        for at, _ in list(self.left("per")):
            for place, part in self.near(at, (1, 2), "ATTRIBUTE", "TYPE", "grain")[:1]:
                # In "goals by round", the second number splits the first.
                measured = any(x < at and self.is_number(y) for x, y in self.left("ATTRIBUTE"))
                measured = measured and not self.has(*RANKING) and self.says("by")
                if part.kind != "ATTRIBUTE" or not self.is_number(part) or measured:
                    self._used.add(place)
                    own = part.kind == "ATTRIBUTE"
                    self.splits.append(label_of(self._world, part) if own else part.text)

    def _subject(self) -> EntityType:
        """The type that most of the parts belong to; of equals, the one with the most rows."""
        votes = Counter[str]()
        for part in self.parts:
            if part.kind == "ATTRIBUTE":
                votes[part.value.thing.type] += 3 if self.is_number(part) else 1
            elif part.kind in ("TYPE", "CONDITION"):
                votes[part.value.type] += 2
            elif part.kind == "NAME":
                votes.update({match.type for match, _ in part.value.matches})
        return max(self._world.schema.types, key=lambda each: (votes[each.name], each.rows))
