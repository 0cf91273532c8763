"""Puts the known parts of a refused question together again, in shapes that the grammar reads.

Parts that combine freely are often not what was meant, so these are only ever offered.
"""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from askgraph.answering.refusing.parts import Part, main_numbers
from askgraph.english.inflection import plural
from askgraph.english.lists import nouns
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import Defined, Get
from askgraph.router.meaning.world import World

_DENYING = ("not", "no", "without", "except")
_RANKING = ("most", "common", "often", "top", "extreme", "MOST")
_COMPARING = {">": "over", ">=": "at least", "<": "under", "<=": "at most", "=": "exactly"}
_FUNCTIONS = {"sum": "total"}
_GUESSES = 2  # figures to try where the question names none


class Rebuilder:
    def __init__(self, world: World, parts: list[Part]) -> None:
        self._world = world
        self._parts = parts
        self._used: set[int] = set()
        self._entity = self._subject()
        self._prefix: list[str] = []
        self._splits: list[str] = []
        self._tests: list[str] = []
        self._having = ""
        self._period = self._read_period()
        self._read_values()
        self._read_numbers()
        self._read_splits()

    def questions(self) -> Iterator[str]:
        """The likeliest first."""
        rows = " ".join((*self._prefix, self._entity.plural))
        where = f" where {' and '.join(self._tests)}" if self._tests else ""
        scope = f"{self._period}{where}"
        by = f" by {' and '.join(self._splits)}" if self._splits else ""
        of = f" of {rows}" * bool(self._prefix or len(self._world.schema.types) > 1)
        numbers = [x for _, x in self._left("ATTRIBUTE") if self._is_number(x)]
        columns = [_label(self._world, x) for _, x in self._left("ATTRIBUTE") if x not in numbers]
        things = [
            self._world.schema.by_name[x.value.type].label
            for _, x in self._left("TYPE")
            if x.value.type != self._entity.name
        ]
        keys = [*things, *columns, *(x.value for _, x in self._left("grain"))]
        keys += ["date"] * bool(self._has("'when"))
        keys += self._people() if self._has("who") and not keys else []
        if self._has("common", "often") and not keys:  # the commonest number is a key like any
            keys, numbers = [_label(self._world, each) for each in numbers], []
        count = f"number of {rows}"
        figures = [x + of for x in self._figures(numbers)] if numbers else []
        guessed = [x + of for x in self._guessed()]
        counting = self._has("how_many", "number_of") and not self._says("how much")
        unnamed = [count, *guessed] if counting or self._has("common", "often") else []
        unnamed = unnamed or (
            [*guessed, count]
            if self._has("function") or self._says("how much")
            else [count, *guessed]
        )
        if self._having and keys:
            yield f"{'number of ' * counting}{plural(keys[0])} with {self._having}{scope}"
        if ranking := next(self._left(*_RANKING), None):
            yield from self._ranked(ranking[1], keys, numbers, figures or unnamed, rows, scope)
        elif self._has("percent"):
            yield from (f"percentage of {x}{scope}{by}" for x in (*figures[:1], rows, *guessed[:1]))
        elif self._parts[0].kind == "aux":
            yield from [f"are there any {rows}{scope}"] * bool(scope or self._prefix)
        elif figures:
            split = by or (f" by {keys[0]}" if keys else "")
            plain = f"{' and '.join(_label(self._world, x) for x in numbers)} of {rows}{scope}"
            yield from (f"{each}{split}{scope}" for each in figures[:1])
            yield from [f"{count}{by}{scope}"] * bool(counting and scope)
            yield from (plain, *(f"{each}{split}{scope}" for each in figures[1:]))
        elif counting or by or self._has("function") or self._says("how much"):
            if keys and counting:
                yield f"number of different {plural(keys[0])}{of}{by}{scope}"
            yield from (f"{each}{by}{scope}" for each in unnamed)
        elif keys:
            together = [" and ".join(keys)] if not self._has("who") else keys
            yield from (f"different {each} of {rows}{scope}" for each in together)
            yield from (f"{each} by {together[0]}{scope}" for each in unnamed)
        if scope or self._prefix:
            yield f"list the {rows}{scope}"
            yield from (f"{each}{by}{scope}" for each in unnamed)

    def _ranked(
        self,
        word: Part,
        keys: list[str],
        numbers: list[Part],
        figures: list[str],
        rows: str,
        scope: str,
    ) -> Iterator[str]:
        rising = word.value.rising if word.kind == "MOST" else word.value != "-"
        counts = [x.text for _, x in self._left("NUMBER")]
        end = f"{'top' if rising else 'bottom'} {counts[0] if counts else 1}"
        most = "highest" if rising else "lowest"
        guessed = [] if word.kind in ("common", "often") else self._main_numbers()
        labels = [_label(self._world, x) for x in numbers] or guessed
        for key in (keys or self._splits)[:2]:
            if counts:
                yield from (f"{end} {plural(key)} by {each}{scope}" for each in figures)
            else:
                yield from (f"which {key} has the {most} {each}{scope}" for each in figures)
        for label in labels[:_GUESSES]:
            yield (
                f"{end} {rows} by {label}{scope}"
                if counts
                else f"{rows} with the {most} {label}{scope}"
            )
            yield f"{most} {label}{scope}"

    def _figures(self, numbers: list[Part]) -> list[str]:
        names = [_label(self._world, each) for each in numbers]
        if functions := [x.value for _, x in self._left("function")]:
            function = _FUNCTIONS.get(functions[0], functions[0])
            return [f"{function} {each}" for each in names]
        attribute = _attribute(self._world, numbers[0])
        if attribute is None:
            return names
        adds = self._world.adds_up(numbers[0].value.thing.type, attribute)
        order = ("total", "average") if adds or self._has("how_many") else ("average", "total")
        return [f"{function} {names[0]}" for function in order]

    def _guessed(self) -> list[str]:
        said = [_FUNCTIONS.get(x.value, x.value) for _, x in self._left("function")]
        return [f"{said[0] if said else 'total'} {each}" for each in self._main_numbers()]

    def _people(self) -> list[str]:
        """The columns that "who" may ask for: those of people, or else of the most names."""
        owner = self._entity.name
        texts = [x for x in self._entity.attributes if x.kind == "text" and not x.identifier]
        texts.sort(
            key=lambda x: (
                not self._world.words(owner, x.name) & nouns("person"),
                -(len(self._world.lookup.few_values(owner, x.name)) or self._entity.rows),
            )
        )
        return [each.label for each in texts[:_GUESSES]]

    def _main_numbers(self) -> list[str]:
        return [each.label for each in main_numbers(self._world, self._entity)[:_GUESSES]]

    def _subject(self) -> EntityType:
        """The type that most of the parts belong to; of equals, the one with the most rows."""
        votes = Counter[str]()
        for part in self._parts:
            if part.kind == "ATTRIBUTE":
                votes[part.value.thing.type] += 3 if self._is_number(part) else 1
            elif part.kind in ("TYPE", "CONDITION"):
                votes[part.value.type] += 2
            elif part.kind == "NAME":
                votes.update({match.type for match, _ in part.value.matches})
        return max(self._world.schema.types, key=lambda each: (votes[each.name], each.rows))

    def _left(self, *kinds: str) -> Iterator[tuple[int, Part]]:
        return (
            (at, x) for at, x in enumerate(self._parts) if x.kind in kinds and at not in self._used
        )

    def _has(self, *kinds: str) -> bool:
        return any(self._left(*kinds))

    def _says(self, text: str) -> bool:
        return any(each.text.lower() == text for each in self._parts)

    def _near(self, at: int, offsets: tuple[int, ...], *kinds: str) -> list[tuple[int, Part]]:
        left = dict(self._left(*kinds))
        return [(at + each, left[at + each]) for each in offsets if at + each in left]

    def _is_number(self, part: Part) -> bool:
        owner = part.value.thing.type
        attribute = _attribute(self._world, part)
        if attribute is None:
            return True
        amount = attribute.kind == "number" and not attribute.identifier
        dated = self._world.is_dated(owner, attribute.name)
        return amount and not dated and not self._world.yes(owner, attribute.name)

    def _is_asked(self, at: int) -> bool:
        """In "the commonest dog name", the name is what is asked for, and is not "dog"."""
        return at == len(self._parts) - 1 and self._has(*_RANKING)

    def _denied(self, at: int) -> bool:
        found = self._near(at, (-1, -2, -3), *_DENYING)
        self._used.update(place for place, _ in found[:1])
        return bool(found)

    def _read_period(self) -> str:
        dates = list(self._left("DATE"))
        if not dates:
            return ""
        texts = [part.text for _, part in dates]
        lead = [x.text for _, x in self._near(dates[0][0], (-1,), "before", "compare")]
        self._used.update(at for at, _ in dates)
        if len(dates) == 2 and not (self._has("versus") or self._says("than")):
            return f" from {texts[0]} to {texts[1]}"
        self._splits += [x for x in (dates[0][1].value.period.grain,) if x and len(dates) > 1]
        return f" {lead[0] if lead else 'in'} {' and '.join(texts)}"

    def _read_values(self) -> None:
        said: dict[tuple[str, bool], list[str]] = {}
        schema = self._world.schema
        for at, part in list(self._left("NAME")):
            beside = {
                (x.value.thing.type, x.value.value.attribute): place
                for place, x in self._near(at, (-1, 1, -2), "ATTRIBUTE")
                if isinstance(x.value.value, Get)
            }
            match, _ = min(
                part.value.matches,
                key=lambda x: (
                    x[0][:2] not in beside or self._is_asked(beside[x[0][:2]]),
                    round(x[1] / 2),
                    x[0].type != self._entity.name,
                    -x[0].rows,
                ),
            )
            self._used.update((at, beside.get(match[:2], at)))
            owner, label = schema.by_name[match.type], schema.attribute(*match[:2]).label
            if owner != self._entity and owner.label not in label:
                label = f"{owner.label} {label}"
            if part.value.short and len(part.value.matches) > 1:
                self._tests.append(f'the {label} contains "{part.text}"')
            else:
                said.setdefault((label, self._denied(at)), []).append(f'"{match.value}"')
        for (label, denied), values in said.items():
            self._tests.append(f"the {label} is {'not ' * denied}{' or '.join(values)}")
            self._splits += [label] * (len(values) > 1 and self._has("versus"))
        for at, part in list(self._left("CONDITION")):
            self._used.add(at)
            self._prefix.append("non " * self._denied(at) + part.text)
        for at, part in list(self._left("ATTRIBUTE")):
            attribute = _attribute(self._world, part)
            yes = attribute and self._world.yes(part.value.thing.type, attribute.name)
            if attribute and yes and not self._near(at, (-1,), "per"):
                self._used.add(at)
                self._tests.append(f"{attribute.label} is {'not ' * self._denied(at)}{yes.text}")

    def _read_numbers(self) -> None:
        for at, part in list(self._left("ORDINAL")):
            for place, column in self._near(at, (1,), "ATTRIBUTE"):
                self._used.update((at, place))
                self._tests.append(f"the {_label(self._world, column)} is {part.value}")
        for at, part in list(self._left("NUMBER")):
            signs = self._near(at, (-1,), "compare") + self._near(at, (1, 2), "or_more")
            if not signs and self._near(at, (-1, 1), *_RANKING):
                continue
            sign = _COMPARING.get(signs[0][1].value, "") if signs else ""
            offsets = (1, -2, -3, 2, -4) if signs else (-1, 1)
            columns = self._near(at, offsets, "ATTRIBUTE")
            columns = [x for x in columns if self._is_number(x[1]) or not signs]
            counted = self._near(at, (1,), "TYPE")
            if signs and counted:
                self._having = f"{sign} {part.text} {counted[0][1].text}"
            elif columns:
                label = _label(self._world, columns[0][1])
                self._tests.append(f"the {label} is {sign} {part.text}".replace("  ", " "))
                self._used.add(columns[0][0])
            elif holding := self._holding(part.value.number, bool(signs)):
                self._tests.append(f"the {holding.label} is {sign} {part.text}".replace("  ", " "))
            else:
                continue
            self._used.add(at)

    def _holding(self, number: Decimal, compared: bool) -> Attribute | None:
        """The amount whose range the number is in, or for a bare number, the key."""
        entity = self._entity
        keys = [each for each in entity.attributes if each.identifier and each.kind == "number"]
        for each in main_numbers(self._world, entity) if compared else keys:
            extent = self._world.lookup.extent(entity.name, each.name)
            if extent and Decimal(str(extent[0])) <= number <= Decimal(str(extent[1])):
                return each
        return None

    def _read_splits(self) -> None:
        for at, part in list(self._left("periodic")):
            self._used.add(at)
            self._splits.append(part.value)
        for at, _ in list(self._left("per")):
            for place, part in self._near(at, (1, 2), "ATTRIBUTE", "TYPE", "grain")[:1]:
                if part.kind != "ATTRIBUTE" or not self._is_number(part):
                    self._used.add(place)
                    own = part.kind == "ATTRIBUTE"
                    self._splits.append(_label(self._world, part) if own else part.text)


def _attribute(world: World, part: Part) -> Attribute | None:
    plan = part.value.value
    owner = world.schema.by_name[part.value.thing.type]
    return owner.by_name.get(plan.attribute) if isinstance(plan, Get) else None


def _label(world: World, part: Part) -> str:
    plan, attribute = part.value.value, _attribute(world, part)
    return attribute.label if attribute else plan.label if isinstance(plan, Defined) else part.text
