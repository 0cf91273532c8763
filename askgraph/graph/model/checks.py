"""Checks that every path and label that the model uses leads where it must."""

from askgraph.graph.building.assembly import label_of
from askgraph.graph.model.shape import Model, Place, remedy
from askgraph.graph.schema import Schema

_DATES = ("date", "datetime")


def check_paths(schema: Schema, model: Model) -> None:
    checker = _Checker(schema, model)
    for entity in schema.types:
        name, here = entity.name, ("types", entity.name)
        checker.check(name, entity.date, (*here, "date"))
        hops, column = schema.resolve(name, entity.date or "")
        year = column and schema.attribute(hops[-1].end if hops else name, column).figure == "code"
        checker.check(name, None if year else entity.date, (*here, "date"), _DATES)
        conditions = [each.label for each in entity.conditions]
        for label in entity.leave_out:
            if label not in conditions:
                raise model.unknown((*here, "leave_out"), "condition", label, conditions)
        for setting in ("amount", "status", "series", "lasts"):
            for column in getattr(entity, setting):
                if column not in entity.by_name:
                    raise model.unknown((*here, setting), "column", column, entity.by_name)
        if len(entity.lasts) not in (0, 2):
            raise model.error((*here, "lasts"), "Give two columns: the start and the end.")
        for setting, columns in (("series", entity.series[-1:]), ("lasts", entity.lasts)):
            for column in columns:
                checker.check(name, column, (*here, setting), (*_DATES, "number"))
        checker.check(name, entity.place, (*here, "place"))
        checker.check_measure(name, entity.size, (*here, "size"))
        for adjective in entity.adjectives:
            checker.check_measure(name, adjective.measure, (*here, "adjectives", adjective.word))
        for attribute, given in model.of(name).attributes.items():
            place = (*here, "attributes", attribute, "unit_from")
            checker.check_flag(name, attribute, given.flag, (*place[:-1], "flag"))
            if given.unit and given.unit_from:
                raise model.error(place, "`unit` and `unit_from` disagree. Keep one of them.")
            checker.check(name, given.unit_from, place, ("text", "number"), single=True)
    for index, verb in enumerate(schema.verbs):
        at = ("verbs", index)
        if verb.event not in schema.by_name:
            raise model.unknown((*at, "event"), "type", verb.event, schema.by_name)
        if not verb.roles:
            raise model.error(at, "the verb has no roles. Add `subject:` and `object:`.")
        for role, path in verb.roles:
            checker.check(verb.event, path, (*at, role))
        checker.check(verb.event, verb.date, (*at, "date"), _DATES)
        checker.check_measure(verb.event, verb.measure, (*at, "measure"))
        checker.check_sign(verb.event, verb.when, (*at, "when"))


class _Checker:
    def __init__(self, schema: Schema, model: Model) -> None:
        self._schema = schema
        self._model = model

    def check_measure(self, start: str, path: str | None, place: Place) -> None:
        entity = self._schema.by_name[start]
        measures = [measure.label for measure in entity.measures]
        labels = [*measures, *(attribute.label for attribute in entity.attributes)]
        if path is not None and label_of(path) not in labels:
            self.check(start, path, place, ("number", "text", *_DATES), also=measures)

    def check_flag(self, owner: str, name: str, flag: list[str], place: Place) -> None:
        attribute = self._schema.by_name[owner].by_name.get(name)
        if attribute and flag:
            numbered = attribute.kind == "number" and all(each.isdecimal() for each in flag)
            if len(flag) != 2 or not (numbered or attribute.kind == "text"):
                problem = f"give the two values of {name} that mean yes and no: [Y, N] or [1, 0]."
                raise self._model.error(place, problem)

    def check_sign(self, owner: str, when: str | None, place: Place) -> None:
        if when is not None:
            known = self._schema.by_name[owner].by_name
            attribute = known.get(when) or known.get(when.removeprefix("not "))
            if attribute is None:
                raise self._model.unknown(place, "column", when, known)
            amount = attribute.kind == "number" and attribute.name == when
            if not (attribute.flag or attribute.kind == "boolean" or amount):
                raise self._model.error(place, f"{attribute.name} is no flag. Give it `flag:`.")

    def check(
        self,
        start: str,
        path: str | None,
        place: Place,
        kinds: tuple[str, ...] = (),
        *,
        single: bool = False,
        also: list[str] | None = None,
    ) -> None:
        """With `kinds`, the path must end in an attribute of one of them."""
        if path is None:
            return
        schema = self._schema
        try:
            hops, attribute = schema.resolve(start, path)
        except KeyError:
            raise self._model.error(place, self._broken(start, path, also or [])) from None
        end = hops[-1].end if hops else start
        if kinds and (attribute is None or schema.attribute(end, attribute).kind not in kinds):
            found = f"a {schema.attribute(end, attribute).kind}" if attribute else f"the type {end}"
            problem = f"{path!r} leads to {found}. Name an attribute that is a {kinds[0]}."
            raise self._model.error(place, problem)
        if single and any(map(schema.to_many, hops)):
            raise self._model.error(place, f"{path!r} leads to many rows. Name a path to one.")

    def _broken(self, start: str, path: str, also: list[str]) -> str:
        *steps, part = path.split(".")
        for step in steps:
            try:
                hops, _ = self._schema.resolve(start, step)
            except KeyError:
                hops = ()
            if not hops:
                part = step
                break
            start = hops[-1].end
        onward = [hop.end if hop.inverse else hop.relation for hop in self._schema.hops(start)]
        if onward.count(part) > 1:
            return f"{part} refers to {start} in several ways. Start the path from {part}."
        known = [*onward, *self._schema.by_name[start].by_name, *also]
        others = [name for name in known if name != part]
        return f"{start} has no {part!r} to follow in {path!r}. {remedy(part, others)}"
