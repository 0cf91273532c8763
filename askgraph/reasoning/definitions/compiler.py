"""Compiles the model's named measures and conditions to plans. See docs/expressions.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from difflib import get_close_matches
from typing import cast

from askgraph.english.folding import split_identifier
from askgraph.errors import ModelError
from askgraph.graph.schema import Definition, Hop, Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Filter,
    Function,
    Get,
    Operator,
    Plan,
    This,
    free_parts,
    map_free,
    walk,
)
from askgraph.reasoning.algebra.pooling import is_of_totals, is_pooled
from askgraph.reasoning.algebra.shapes import SPANS, TESTS, PlanError, Shape, shape
from askgraph.reasoning.definitions.syntax import ExpressionError, Term, parse
from askgraph.reasoning.scopes import along, restrict

MAX_CHAIN = 10  # definitions that each use the next
MAX_SIZE = 2000  # nodes in one definition, those of the definitions that it uses included

_AGGREGATES: dict[str, Function] = {
    "count": "count", "sum": "sum", "average": "average", "avg": "average", "median": "median",
    "min": "minimum", "max": "maximum", "distinct": "count", "stdev": "deviation",
}  # fmt: skip
_ELAPSED = ("minutes", "hours")
_FUNCTIONS = (
    "abs", "exists", "percent", "band", "convert", "hour", "weekday", "year", *SPANS, *_ELAPSED,
)  # fmt: skip


def compile_definitions(schema: Schema) -> dict[tuple[str, str], Defined]:
    """Each definition by its type and label. Raises `ModelError`."""
    compiler = _Compiler(schema)
    return {key: compiler.defined(*key) for key in compiler.definitions}


def default_function(schema: Schema, type_name: str, label: str) -> Function | None:
    """How a measure adds up over rows, if it says so: "sum" for `sum(price * quantity)`."""
    compiler = _Compiler(schema)
    compiler.defined(type_name, label)
    return compiler.defaults.get((type_name, label))


def scope_of(measure: Defined) -> Plan | None:
    """The test after a measure's `where`."""
    parts = [] if is_pooled(measure) else [measure.body]
    for part in parts:
        if isinstance(part, Filter) and part.of == THIS:
            return part.where
        parts += free_parts(part)
    return None


def _read_for(plan: Plan, rows: Plan) -> Plan:
    return rows if plan == THIS else map_free(plan, lambda part: _read_for(part, rows))


def find_definition(schema: Schema, type_name: str, label: str) -> Definition | None:
    entity = schema.by_name[type_name]
    return next((each for each in entity.measures + entity.conditions if each.label == label), None)


@dataclass(frozen=True)
class _Reference:
    """What a name stands for: hops from the row, then perhaps an attribute or a definition."""

    hops: tuple[Hop, ...]
    attribute: str | None = None
    defined: Defined | None = None


class _Compiler:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.definitions = {
            (entity.name, definition.label): definition
            for entity in schema.types
            for definition in entity.measures + entity.conditions
        }
        self.defaults: dict[tuple[str, str], Function] = {}
        self._compiled: dict[tuple[str, str], Defined] = {}
        self._under_way: list[tuple[str, str]] = []

    def defined(self, owner: str, label: str) -> Defined:
        key = owner, label
        if key not in self._compiled:
            definition = self.definitions[key]
            self._under_way.append(key)
            try:
                self._compiled[key] = Defined(THIS, label, self._body(owner, definition))
            except ExpressionError as error:
                place = f"{definition.where}: " if definition.where else ""
                raise ModelError(f"{place}in {label!r}, {error}") from None
            self._under_way.pop()
        return self._compiled[key]

    def _body(self, owner: str, definition: Definition) -> Plan:
        term = parse(definition.expression)
        condition = definition in self._schema.by_name[owner].conditions
        if term.text == "where" and term.kind == "operator":
            if condition:
                raise ExpressionError(term.column, "only a measure takes 'where'", "use 'and'")
            test = self._fitting(self._plan(term.parts[1], owner, ()), term.parts[1], owner, True)
            body = self._unscoped(owner, definition.label, term.parts[0], False)
            return _read_for(body, Filter(THIS, test))
        return self._unscoped(owner, definition.label, term, condition)

    def _unscoped(self, owner: str, label: str, term: Term, condition: bool) -> Plan:
        body = self._plan(term, owner, ())
        if _is_aggregate(term) and not condition:
            match body:
                case Aggregate(function, This(), value) if value is not None:
                    self.defaults[owner, label], body = function, value
                    self._without_totals(body, term)
        if condition or not is_of_totals(body):
            self._without_totals(body, term)
        elif (owner, label) not in self.defaults:
            self.defaults[owner, label] = "sum"  # which a formula of totals takes to mean pooled
        return self._fitting(body, term, owner, condition)

    @staticmethod
    def _without_totals(plan: Plan, term: Term) -> None:
        parts = [plan]
        for part in parts:
            if isinstance(part, Aggregate) and is_of_totals(part):
                problem = "a total of the type's own rows stands beside one row's values"
                remedy = "make every part a total, as in sum(profit) / sum(sales), or none"
                raise ExpressionError(term.column, problem, remedy)
            parts += free_parts(part)

    def _fitting(self, body: Plan, term: Term, owner: str, condition: bool) -> Plan:
        found = self._shape(body, owner)
        if sum(1 for _ in walk(body)) > MAX_SIZE:
            problem = f"with the definitions it uses, it has over {MAX_SIZE} parts"
            raise ExpressionError(term.column, problem, "simplify it")
        if condition and found.kind != "boolean":
            raise ExpressionError(term.column, "a condition must be true or false", "add a test")
        if not condition and (found.sort != "value" or not found.single):
            problem = "a measure must have one value for each row"
            raise ExpressionError(term.column, problem, "wrap it in count, sum, min or max")
        if not condition and found.kind == "boolean":
            raise ExpressionError(term.column, "this is true or false", "list it under conditions")
        return body

    def _plan(self, term: Term, owner: str, taken: tuple[Hop, ...]) -> Plan:
        """The term as a plan of the row that `taken` leads to from a row of `owner`."""
        match term.kind:
            case "number":
                return Const((Decimal(term.text),))
            case "text":
                return Const((term.text,))
            case "boolean":
                return Const((term.text == "true",))
            case "name":
                return self._read(term, owner, taken)
        here = taken[-1].end if taken else owner
        if _is_aggregate(term):
            return self._checked(self._aggregate(term, owner, taken), term, here)
        if term.text == "where":
            remedy = "put it at the end of the measure, or inside an aggregate"
            raise ExpressionError(term.column, "'where' is out of place", remedy)
        if term.kind == "call" and term.text not in _FUNCTIONS:
            remedy = f"use one of {', '.join((*_FUNCTIONS, *_AGGREGATES))}"
            raise ExpressionError(term.column, f"there is no function {term.text!r}", remedy)
        operands = [self._plan(part, owner, taken) for part in term.parts]
        operator = "=" if term.text == "in" else "seconds" if term.text in _ELAPSED else term.text
        dated = any(self._shape(operand, here).dated for operand in operands)
        if operator in SPANS or (operator in TESTS and dated):
            operands = [
                Const((_moment(part),)) if part.kind == "text" else operand
                for part, operand in zip(term.parts, operands, strict=True)
            ]
        if term.text == "in":
            operands[1:] = [_alternatives(operands[1:], term)]
        plan = Apply(cast(Operator, operator), tuple(operands))
        if term.text in _ELAPSED:
            plan = Apply("convert", (plan, Const(("seconds",)), Const((term.text,))))
        return self._checked(plan, term, here)

    def _aggregate(self, term: Term, owner: str, taken: tuple[Hop, ...]) -> Plan:
        function, hops = _AGGREGATES[term.text], self._range(term, owner, taken)
        if taken and not hops:
            problem = f"{term.text}() reads the same rows as the aggregate around it"
            raise ExpressionError(term.column, problem, "define it as a measure of its own")
        if hops[: len(taken)] != taken:
            problem = f"{term.text}() is not on the rows that the aggregate around it reads"
            raise ExpressionError(term.column, problem, "define it as a measure of its own")
        of, argument = along(THIS, hops[len(taken) :]), term.parts[0]
        if argument.kind == "operator" and argument.text == "where":
            argument, test = argument.parts
            of = Filter(of, self._plan(test, owner, hops))
        value = self._plan(argument, owner, hops)
        if function != "count":
            return Aggregate(function, of, value)
        found = self._shape(value, hops[-1].end if hops else owner)
        if found.sort == "entity" or (term.text == "distinct" and argument.kind == "name"):
            return Aggregate("count", _read_for(value, of))
        if found.kind != "boolean" or term.text == "distinct":
            remedy = "write count(orders), count(paid = true) or distinct(city)"
            raise ExpressionError(argument.column, "count() counts rows, not values", remedy)
        return Aggregate("count", of if value == Const((True,)) else restrict(of, value))

    def _range(self, term: Term, owner: str, taken: tuple[Hop, ...]) -> tuple[Hop, ...]:
        """The path to the rows that an aggregate reads: as far as its last to-many hop."""
        if len(term.parts) != 1:
            raise ExpressionError(term.column, f"{term.text}() takes one argument", "drop the rest")
        longest: tuple[Hop, ...] = ()
        for name in _names(term.parts[0]):
            hops = self._resolve(name, owner).hops
            while hops and not self._schema.to_many(hops[-1]):
                hops = hops[:-1]
            longest = max(longest, hops, key=len)
        return longest if len(longest) > len(taken) else ()

    def _read(self, term: Term, owner: str, taken: tuple[Hop, ...]) -> Plan:
        reference = self._resolve(term, owner)
        hops, shared = reference.hops, 0
        while shared < min(len(hops), len(taken)) and hops[shared] == taken[shared]:
            shared += 1
        back = tuple(hop.back() for hop in reversed(taken[shared:]))
        of = along(THIS, back + hops[shared:])
        if taken and any(map(self._schema.to_many, back + hops[shared:])):
            problem = f"{term.text!r} is not on the rows that the aggregate reads"
            raise ExpressionError(term.column, problem, "give each path its own aggregate")
        if reference.defined and of == THIS and not taken and is_pooled(reference.defined):
            return reference.defined.body
        if reference.defined:
            return Defined(of, reference.defined.label, reference.defined.body)
        return Get(of, reference.attribute) if reference.attribute else of

    def _resolve(self, term: Term, owner: str) -> _Reference:
        try:
            return _Reference(*self._schema.resolve(owner, term.text))
        except KeyError as error:
            unknown = str(error.args[0])
        parts = term.text.split(".")
        place = parts.index(unknown)
        hops, attribute = self._schema.resolve(owner, ".".join(parts[:place]))
        here = hops[-1].end if hops else owner
        if place == len(parts) - 1 and attribute is None:
            for type_name, label in self.definitions:
                if type_name == here and split_identifier(label) == split_identifier(unknown):
                    return _Reference(hops, defined=self._used(term, here, label))
        raise self._unknown(term, here, unknown)

    def _used(self, term: Term, owner: str, label: str) -> Defined:
        if (owner, label) in self._under_way:
            cycle = [each for _, each in self._under_way[self._under_way.index((owner, label)) :]]
            problem = f"the definitions go in a circle ({' -> '.join([*cycle, label])})"
            raise ExpressionError(term.column, problem, "write one of them out in attributes")
        if len(self._under_way) >= MAX_CHAIN:
            problem = f"definitions use one another more than {MAX_CHAIN} deep"
            raise ExpressionError(term.column, problem, "write one of them out in attributes")
        return self.defined(owner, label)

    def _unknown(self, term: Term, owner: str, name: str) -> ExpressionError:
        related = [hop.end if hop.inverse else hop.relation for hop in self._schema.hops(owner)]
        if related.count(name) > 1:
            problem = f"{name!r} refers to {owner!r} by more than one relation"
            return ExpressionError(term.column, problem, f"define this on {name!r} instead")
        labels = [label for type_name, label in self.definitions if type_name == owner]
        known = [*self._schema.by_name[owner].by_name, *related, *labels]
        lowered = {each.lower(): each for each in known}
        near = get_close_matches(name.lower(), lowered, 1)
        remedy = f"did you mean {lowered[near[0]]!r}?" if near else f"it has {', '.join(known)}"
        return ExpressionError(term.column, f"{owner!r} has no {name!r} to use here", remedy)

    def _shape(self, plan: Plan, owner: str) -> Shape:
        return shape(plan, self._schema, Shape("entity", owner))

    def _checked(self, plan: Plan, term: Term, owner: str) -> Plan:
        try:
            self._shape(plan, owner)
        except PlanError as error:
            remedy = "check the operands, or correct the attribute's type in the model"
            raise ExpressionError(term.column, str(error), remedy) from None
        return plan


def _is_aggregate(term: Term) -> bool:
    return term.kind == "call" and term.text in _AGGREGATES


def _names(term: Term) -> Iterator[Term]:
    """The names in a term, less those that an aggregate inside it reads."""
    if term.kind == "name":
        yield term
    elif not _is_aggregate(term):
        for part in term.parts:
            yield from _names(part)


def _moment(term: Term) -> date:
    try:
        if len(term.text) <= len("2024-03-15"):
            return date.fromisoformat(term.text)
        if (moment := datetime.fromisoformat(term.text)).tzinfo is None:
            return moment
    except ValueError:
        pass
    remedy = "write it as '2024-03-15' or '2024-03-15 09:30'"
    raise ExpressionError(term.column, f"{term.text!r} is not a date", remedy)


def _alternatives(options: list[Plan], term: Term) -> Const:
    values: list[Scalar] = []
    for option in options:
        if not isinstance(option, Const):
            raise ExpressionError(term.column, "'in' lists only constants", "use = and 'or'")
        values += option.values
    return Const(tuple(values))
