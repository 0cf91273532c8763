"""Puts the known parts of a refused question together again, in shapes that the grammar reads.

Parts that combine freely are often not what was meant, so these are only ever offered.
"""

from collections.abc import Iterator

from askgraph.answering.refusing.parts import Part, attribute_of, label_of, main_numbers
from askgraph.answering.refusing.sketch import RANKING, Sketch
from askgraph.english.inflection import plural
from askgraph.english.lists import listed, nouns
from askgraph.router.meaning.world import World

_FUNCTIONS = {"sum": "total"}
_GUESSES = 2  # figures to try where the question names none
_SERIES = ("cumulative", "running", "on_previous")


class Rebuilder:
    def __init__(self, world: World, parts: list[Part]) -> None:
        self._world = world
        self._said = said = Sketch(world, parts)
        self._rows = " ".join((*said.prefix, said.entity.plural))
        self._of = f" of {self._rows}" * bool(said.prefix or len(world.schema.types) > 1)
        self._by = f" by {' and '.join(said.splits)}" * bool(said.splits)
        self._scope = said.scope()
        self._count = f"number of {self._rows}"
        self._counting = said.has("how_many", "number_of") and not said.says("how much")
        self._numbers, self._keys = self._numbers_and_keys()

    def questions(self) -> Iterator[str]:
        """The likeliest first. They ask what the question asks: a yes or no, a rank, a share."""
        said = self._said
        if said.choice and said.has("more", "higher") and said.says("or"):
            yield from self._larger()
        elif said.parts[0].kind == "aux":
            yield from self._verdicts()
        elif said.has(*_SERIES):
            yield from self._series()
        elif len(said.dates) == 2 and said.has("change", "grow", "more") and not said.has(*RANKING):
            yield from self._changes()
        elif ranking := next(said.left(*RANKING), None):
            yield from self._ranked(*ranking)
        elif ends := [x.value for _, x in said.left("latest")]:
            yield from self._ends("latest" if ends[0] == "+" else "earliest")
        elif said.has("percent"):
            wholes = (*self._named()[:1], self._rows, *self._guessed()[:1])
            yield from (f"percentage of {x}{self._scope}{self._by}" for x in wholes)
        else:
            yield from self._groups()
            yield from self._plain()

    def _numbers_and_keys(self) -> tuple[list[Part], list[str]]:
        """The amounts that are named, and the columns that are asked for or split by."""
        said, world = self._said, self._world
        columns = list(said.left("ATTRIBUTE"))
        numbers = [(at, x) for at, x in columns if said.is_number(x)]
        # In "the month with the least rain", the month is asked for, though it is a number.
        turn = next((at for at, _ in said.left(*RANKING)), 0)
        numbers = [(at, x) for at, x in numbers if at > turn] or numbers
        keys = [
            world.schema.by_name[x.value.type].label
            for _, x in said.left("TYPE")
            if x.value.type != said.entity.name
        ]
        keys += [label_of(world, x) for at, x in columns if (at, x) not in numbers]
        keys += [x.value for _, x in said.left("grain")]
        keys += ["date"] * (said.parts[0].kind == "'when")
        if said.parts[0].text.lower() == "where":
            places = (x for x in said.entity.attributes if world.is_place(said.entity.name, x.name))
            keys += [x.label for x in places][:1]
        keys += self._people() if said.has("who") and not keys else []
        if said.has("common", "often") and not keys:  # the commonest number is a key like any
            return [], [label_of(world, x) for _, x in numbers]
        return [x for _, x in numbers], list(dict.fromkeys(keys))

    def _plain(self) -> Iterator[str]:
        said, keys, by, scope = self._said, self._keys, self._by, self._scope
        narrowed = bool(scope or said.prefix)
        if figures := self._named():
            split = by or (f" by {keys[0]}" if keys else "")
            shown = (*keys, *(label_of(self._world, x) for x in self._numbers))
            cells = f"{' and '.join(shown)} of {self._rows}{scope}"
            yield f"{figures[0]}{split}{scope}"
            yield from [f"{self._count}{by}{scope}"] * bool(self._counting and scope)
            yield from [cells] * (not said.has("function"))
            yield from (f"{each}{split}{scope}" for each in figures[1:])
        elif self._counting or by or said.has("function") or said.says("how much"):
            if self._counting:
                kinds = keys or self._names() * said.has("distinct")
                yield from (
                    f"number of different {plural(x)}{self._of}{by}{scope}" for x in kinds[:1]
                )
            # A count of all the rows is no offer for a question that had a number or a "not".
            if narrowed or by or not said.has("NUMBER", "not", "no"):
                yield from (f"{each}{by}{scope}" for each in self._unnamed())
        elif keys:
            together = [" and ".join(keys)] if not said.has("who") else keys
            yield from (f"different {each} of {self._rows}{scope}" for each in together)
            yield from [f"list the {self._rows}{scope}"] * narrowed
            yield from (f"{each} by {together[0]}{scope}" for each in self._unnamed()[:2])
        elif narrowed:
            yield f"list the {self._rows}{scope}"
            figures = self._unnamed()
            figures = figures[1:] + figures[:1] if said.parts[0].kind == "what" else figures
            yield from (f"{each}{scope}" for each in figures)

    def _groups(self) -> Iterator[str]:
        """ "Days that we spent over 30" may be those whose total is over 30."""
        said = self._said
        keys = self._keys[:1] or self._names() * bool(said.having)
        for opening in (f"{'number of ' * self._counting}{plural(key)} with" for key in keys):
            if said.having:
                yield f"{opening} {said.having}{self._scope}"
            elif said.bar:
                figure = f"{self._function() or 'total'} {said.bar.label}"
                yield f"{opening} {figure} {said.bar.test}{said.scope(barred=False)}"

    def _verdicts(self) -> Iterator[str]:
        said = self._said
        ends = ["highest" if x.value == "+" else "lowest" for _, x in said.left("extreme")]
        function = self._function() or next(iter(ends), "")
        if said.bar and function:
            figure = f"{function} {said.bar.label}{self._of}{said.scope(barred=False)}"
            yield f"is the {figure} {said.bar.test}"
        elif said.having:
            yield f"are there {said.having}{self._scope}"
        elif self._scope or said.prefix:
            yield f"are there any {self._rows}{self._scope}"

    def _larger(self) -> Iterator[str]:
        _, word = next(self._said.left("more", "higher"))
        most = "highest" if word.value == "+" else "lowest"
        for figure in self._named() or self._unnamed():
            yield f"which {self._said.choice} has the {most} {figure}{self._scope}"

    def _series(self) -> Iterator[str]:
        _, word = next(self._said.left(*_SERIES))
        by = self._by or f" by {word.value if word.kind == 'on_previous' else 'year'}"
        shape = "growth in" if word.kind == "on_previous" else "cumulative"
        for figure in self._named()[:1] or self._unnamed():
            yield f"{shape} {figure}{by}{self._scope}"
        yield from self._plain()

    def _changes(self) -> Iterator[str]:
        said = self._said
        first, last = said.dates[::-1] if said.says("than") else said.dates
        relative = said.has("percent") or any(x.value == "growth" for _, x in said.left("change"))
        for figure in self._named()[:1] or self._unnamed():
            change = f"{'percent ' * relative}change in {figure} from {first} to {last}"
            yield change + said.scope(dated=False)

    def _ends(self, end: str) -> Iterator[str]:
        """The first or the last in time."""
        said, scope = self._said, self._scope
        timed = [x for x in self._keys if x.split()[-1] in listed("related", "time")]
        if timed or not (self._keys or self._numbers):
            yield f"{end} {timed[0] if timed else 'date'}{self._of}{scope}"
        shown = [*self._keys, *(label_of(self._world, x) for x in self._numbers)]
        row = " ".join((end, *said.prefix, said.entity.label))
        yield f"{' and '.join(shown)} of the {row}{scope}" if shown else f"the {row}{scope}"
        yield from self._plain()

    def _ranked(self, at: int, word: Part) -> Iterator[str]:
        said, scope = self._said, self._scope
        rising = word.value.rising if word.kind == "MOST" else word.value != "-"
        count = next((x.text for _, x in said.left("NUMBER")), "")
        end = f"{'top' if rising else 'bottom'} {count}"
        place = "".join(f"{x.text} " for _, x in said.near(at, (-1,), "ORDINAL"))
        most = place + ("highest" if rising else "lowest")
        tallied = word.kind in ("common", "often")
        labels = [label_of(self._world, x) for x in self._numbers]
        labels = labels or ([] if tallied else self._main_numbers())
        figures = self._named() or ([self._count] if tallied else self._unnamed())
        keys = (self._keys or said.splits)[:2]

        def groups(keys: list[str], figures: list[str]) -> Iterator[str]:
            for key, figure in ((key, figure) for figure in figures for key in keys):
                yield (
                    f"{end} {plural(key)} by {figure}{scope}"
                    if count
                    else f"which {key} has the {most} {figure}{scope}"
                )

        def rows(label: str) -> str:
            ranked = f"{end} {self._rows} by" if count else f"{self._rows} with the {most}"
            return f"{ranked} {label}{scope}"

        yield from groups(keys[:1], figures[:1])
        if keys and labels:
            yield f"{' and '.join(keys)} of the {rows(labels[0])}"
        yield from groups(keys, figures)
        if not keys and said.has("TYPE"):  # "the best selling pizza", where a row is one sale
            yield from groups(self._names(), figures[:2])
        values = count and self._numbers and not said.says("by")  # "the 3 highest prices"
        for label in labels[:_GUESSES]:
            yield f"{label} of the {rows(label)}" if values else rows(label)
            yield from [f"{most} {label}{scope}"] * (not keys and not count)

    def _function(self) -> str:
        return next((_FUNCTIONS.get(x.value, x.value) for _, x in self._said.left("function")), "")

    def _named(self) -> list[str]:
        """The figures of the amounts that the question names."""
        names = [label_of(self._world, each) for each in self._numbers]
        if function := self._function():
            return [f"{function} {each}{self._of}" for each in names]
        attribute = attribute_of(self._world, self._numbers[0]) if names else None
        if attribute is None:
            return [each + self._of for each in names]
        adds = self._world.adds_up(self._numbers[0].value.thing.type, attribute)
        order = ("total", "average") if adds or self._said.has("how_many") else ("average", "total")
        return [f"{function} {names[0]}{self._of}" for function in order]

    def _unnamed(self) -> list[str]:
        """The figures that a question may mean which names no amount."""
        said = self._said
        counted = (said.near(at, (1, 2), "TYPE") for at, _ in said.left("how_many", "number_of"))
        if self._counting and any(counted) and not said.has("function", "unknown"):
            return [self._count]
        if not self._counting and (said.has("function") or said.says("how much")):
            return self._guessed() + [self._count] * (self._function() in ("", "total"))
        return [self._count, *self._guessed()]

    def _guessed(self) -> list[str]:
        return [f"{self._function() or 'total'} {x}{self._of}" for x in self._main_numbers()]

    def _names(self) -> list[str]:
        """The column of names that many rows share, if there is one."""
        entity = self._said.entity
        return [
            each.label
            for each in entity.attributes
            if each.kind == "text" and not each.unique
            if "name" in self._world.words(entity.name, each.name)
        ][:1]

    def _people(self) -> list[str]:
        """The columns that "who" may ask for: those of people, or else of the most names."""
        entity = self._said.entity
        texts = [x for x in entity.attributes if x.kind == "text" and not x.identifier]
        texts.sort(
            key=lambda x: (
                not self._world.words(entity.name, x.name) & nouns("person"),
                -(len(self._world.lookup.few_values(entity.name, x.name)) or entity.rows),
            )
        )
        return [each.label for each in texts[:_GUESSES]]

    def _main_numbers(self) -> list[str]:
        return [each.label for each in main_numbers(self._world, self._said.entity)[:_GUESSES]]
