"""Reads a model file, keeping the line of each part so that every error can point at one."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from askgraph.errors import ModelError
from askgraph.graph.model import shape as shapes
from askgraph.graph.model.shape import PREPOSITIONS, Model, Place, remedy

_MAX_PARTS = 200_000  # aliases can make a short file stand for a vast one
_SECTIONS: dict[str | int, Any] = {
    "types": shapes.TypeModel,
    "attributes": shapes.AttributeModel,
    "relations": shapes.RelationModel,
    "measures": shapes.MeasureModel,
    "conditions": shapes.ConditionModel,
    "matching": shapes.MatchingModel,
    "from": shapes.PartModel,
}
_WANTED = {
    "dict_type": "`key: value` pairs",
    "model_type": "`key: value` pairs",
    "list_type": "a list, such as [a, b]",
    "string_type": "text",
    "string_too_short": "some text",
    "too_short": "at least one word",
    "bool_type": "true or false",
}


def parse_model(content: bytes, file: str) -> Model:
    reader = _Reader(file)
    try:
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        root = YAML(typ="safe", pure=True).compose(content.decode(encoding))
        data = None if root is None else reader.plain(root, ())
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ModelError(f"{file}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except (YAMLError, ValueError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = " ".join(str(getattr(error, "problem", None) or error).split())
        raise ModelError(
            f"{file}, line {mark.line + 1 if mark else 1}: this is not YAML ({problem}). "
            "Check the indentation, and quote text that holds a colon, comma or bracket."
        ) from None
    except RecursionError:
        raise ModelError(f"{file}, line 1: it is nested too deeply to be a model.") from None

    blank = Model(version=1).located(file, reader.lines)
    if not isinstance(data, dict) or "version" not in data:
        raise blank.error((), "a model needs a version. Start the file with `version: 1`.")
    if data["version"] != "1":
        problem = f"this askgraph cannot read version {data['version']!r}. Write `version: 1`."
        raise blank.error(("version",), problem)
    try:
        model = Model.model_validate(data | {"version": 1}).located(file, reader.lines)
    except ValidationError as error:
        raise blank.error(*_explain(error.errors(), reader.lines)) from None
    for index, verb in enumerate(model.verbs):
        for role in verb.model_extra or ():
            if role not in PREPOSITIONS:
                known = (*shapes.VerbModel.model_fields, *PREPOSITIONS)
                raise model.unknown(("verbs", index, role), "setting or preposition", role, known)
    return model


class _Reader:
    """Every scalar but true and false stays text, so that a column may be called 2024 or 007."""

    def __init__(self, file: str) -> None:
        self.lines: dict[Place, int] = {}
        self._file = file

    def plain(self, node: Node, place: Place) -> Any:
        self.lines.setdefault(place, node.start_mark.line + 1)
        if len(self.lines) > _MAX_PARTS:
            raise self._error(node, f"the model has over {_MAX_PARTS:,} parts. Shorten it.")
        if isinstance(node, SequenceNode):
            return [self.plain(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, MappingNode):
            return self._mapping(node, place)
        if str(node.tag).endswith(":bool"):
            return node.value.lower() == "true"
        return node.value

    def _mapping(self, node: MappingNode, place: Place) -> dict[str, Any]:
        mapping = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._error(key, "a key must be plain text. Put it in quotes.")
            inner = (*place, key.value)
            if inner in self.lines:
                problem = f"{key.value!r} is already on line {self.lines[inner]}. Merge the two."
                raise self._error(key, problem)
            self.lines[inner] = key.start_mark.line + 1
            # A key with nothing after it is what commenting out its lines leaves behind.
            if not str(value.tag).endswith(":null"):
                mapping[key.value] = self.plain(value, inner)
        return mapping

    def _error(self, node: Node, problem: str) -> ModelError:
        return ModelError(f"{self._file}, line {node.start_mark.line + 1}: {problem}")


def _explain(errors: list[ErrorDetails], lines: dict[Place, int]) -> tuple[Place, str]:
    """The first fault. A part that may take several shapes has an error for each: the deepest."""
    places = [_place(error, lines) for error in errors]
    first = min(places, key=lambda place: lines[place])
    rivals = [pair for pair in zip(places, errors, strict=True) if pair[0][: len(first)] == first]
    place, error = max(rivals, key=lambda pair: (len(pair[0]), pair[1]["type"] == "missing"))
    name = next((part for part in reversed(place) if isinstance(part, str)), "the model")
    if error["type"] == "extra_forbidden":
        section = _SECTIONS[place[-3]] if len(place) > 2 else Model
        known = [field.alias or key for key, field in section.model_fields.items()]
        return place, f"there is no setting {name!r} here. {remedy(name, known)}"
    if error["type"] == "missing":
        return place, f"{name!r} lacks a setting. Add `{error['loc'][-1]}:`."
    wanted = [
        each["ctx"]["expected"].replace("False", "false")
        if each["type"] == "literal_error"
        else _WANTED.get(each["type"], each["msg"])
        for at, each in rivals
        if at == place
    ]
    return place, f"{name!r} has the wrong form. Give it {' or '.join(dict.fromkeys(wanted))}."


def _place(error: ErrorDetails, lines: dict[Place, int]) -> Place:
    """The error's location without the names that pydantic gives to the arms of a union."""
    place: Place = ()
    for part in error["loc"]:
        if (*place, part) in lines:
            place = (*place, part)
    return place
