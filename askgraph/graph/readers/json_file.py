"""Reads JSON and JSON Lines. Numbers keep the digits that they were written with."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askgraph.english.lists import cues
from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft, distinct_name
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import lines_of
from askgraph.graph.readers.nested import Item, stage_items, too_deep
from askgraph.graph.readers.staging import MAX_TYPES, column_names, file_name

_BETWEEN = re.compile(r"[\s\x1e]*")


def read(path: Path, draft: Draft, model: Model) -> None:
    file = file_name(path)
    stem = Path(file).stem
    values = values_of(path, model, draft.notes)
    if len(values) == 1 and path.suffix.lower() == ".json":
        tables = _tables(values[0][1], stem, file, draft)
    else:
        tables = {stem: [item for line, value in values for item in _on_line(value, line)]}
    for name, items in tables.items():
        stage_items(name, items, file, draft)


def values_of(path: Path, model: Model, notes: list[str] | None = None) -> list[tuple[int, Any]]:
    """Each value at the top of the file, with the line that it starts on."""
    text = "".join(lines_of(path, model, notes))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(
        object_pairs_hook=_object,
        parse_int=str,
        parse_float=_number,
        parse_constant=lambda word: None if word == "NaN" else word,
        strict=False,
    )
    values = []
    line, counted, end = 1, 0, 0
    while (start := _skip(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = f"{path}, line {error.lineno}, column {error.colno}"
            raise SourceError(f"{where}: this is not valid JSON. {error.msg}.") from None
        except KeyError as error:
            raise SourceError(
                f"{path}, from line {line}: an object gives {error} two values. Keep one."
            ) from None
        except RecursionError:
            raise too_deep(str(path)) from None
        values.append((line, value))
    return values


def _skip(text: str, place: int) -> int:
    found = _BETWEEN.match(text, place)
    return found.end() if found else place


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise KeyError(key)
    return found


def _number(text: str) -> str:
    """With no sign, the exponent of 12E3 would make it pass for a code."""
    return re.sub(r"[eE](?=\d)", "e+", text) if "e" in text or "E" in text else text


def _on_line(value: Any, line: int) -> Iterator[Item]:
    if isinstance(value, list) and _are_objects(value):
        yield from (Item(each, f"line {line}, [{at}]") for at, each in enumerate(value))
    elif value is not None:
        yield Item(value, f"line {line}")


def _tables(top: Any, stem: str, file: str, draft: Draft) -> dict[str, list[Item]]:
    """The records in one document, in whichever of the usual arrangements it has."""
    if not isinstance(top, dict | list):
        raise SourceError(f"{file} holds one value, and no records.")
    items = _records(top, "$", file)
    if items is not None or isinstance(top, list):
        return {stem: items or []}
    found = dict(_collections(top, (), file))
    if not found:
        return {stem: [Item(top, "$")]}
    if len(found) > MAX_TYPES:
        raise SourceError(f"{file} has more than the limit of {MAX_TYPES:,} lists of records.")
    # What else an envelope holds is about the file: a count, a page, a version.
    for path in _others(top, (), set(found)):
        draft.notes.append(f"{file}: {'.'.join(path)} was skipped: it is not a list of records.")
    uses = Counter(path[-1] for path in found)
    tables: dict[str, list[Item]] = {}
    for path, items in found.items():
        name = path[-1] if uses[path[-1]] == 1 else "_".join(path)
        envelope = name == "data" or (len(found) == 1 and name.lower() in cues("envelope"))
        tables[distinct_name(stem if envelope else name, tables)] = items
    return tables


def _collections(
    top: dict[str, Any], path: tuple[str, ...], file: str
) -> Iterator[tuple[tuple[str, ...], list[Item]]]:
    for key, value in top.items():
        inner = (*path, key)
        if isinstance(value, list) and not _are_objects(value):
            continue
        if items := _records(value, ".".join(("$", *inner)), file):
            yield inner, items
        elif isinstance(value, dict) and len(inner) < 4:
            yield from _collections(value, inner, file)


def _others(
    top: dict[str, Any], path: tuple[str, ...], read: set[tuple[str, ...]]
) -> Iterator[tuple[str, ...]]:
    for key, value in top.items():
        inner = (*path, key)
        if not any(each[: len(inner)] == inner for each in read):
            yield inner
        elif inner not in read:
            yield from _others(value, inner, read)


def _records(value: Any, path: str, file: str) -> list[Item] | None:
    if isinstance(value, list):
        if value and all(isinstance(v, list) for v in value) and all(map(_is_flat, value)):
            if not _is_header(value[0]):
                raise SourceError(f"{file}, {path}[0]: add a first row that names the columns.")
            return _grid(value[0], value[1:], path, 1, file)
        return [Item(each, f"{path}[{at}]") for at, each in enumerate(value) if each is not None]
    if not isinstance(value, dict) or len(value) < 2:
        return None
    rows = value.get("data", value.get("rows"))
    if _is_header(value.get("columns")) and isinstance(rows, list) and not _are_objects(rows):
        return _grid(
            value["columns"], rows, f"{path}.{'data' if 'data' in value else 'rows'}", 0, file
        )
    parts = list(value.values())
    if all(map(_is_flat, parts)) and len(set(map(len, parts))) == 1 and path == "$":
        if all(isinstance(part, list) for part in parts):
            return _grid(list(value), [list(r) for r in zip(*parts, strict=True)], "$.*", 0, file)
        # An object for each column, with the numbers of the rows as keys, is how pandas writes.
        numbered = _are_objects(parts) and all(map(str.isdigit, parts[0]))
        if numbered and all(part.keys() == parts[0].keys() for part in parts) and "0" in parts[0]:
            return [Item({c: value[c][row] for c in value}, f"$.*.{row}") for row in parts[0]]
    if _are_objects(parts) and all(_are_alike(part, parts[0]) for part in parts):
        key = distinct_name("key", {name for part in parts for name in part})
        return [Item({key: name} | part, f"{path}.{name}") for name, part in value.items()]
    return None


def _grid(header: list[str], rows: list[Any], path: str, first: int, file: str) -> list[Item]:
    names, items = column_names(header), []
    for at, row in enumerate(rows, first):
        if not isinstance(row, list) or len(row) != len(names):
            raise SourceError(f"{file}, {path}[{at}]: this is not a row of {len(names)} values.")
        items.append(Item(dict(zip(names, row, strict=True)), f"{path}[{at}]"))
    return items


def _are_objects(values: list[Any]) -> bool:
    present = [each for each in values if each is not None]
    return bool(present) and all(isinstance(each, dict) for each in present)


def _are_alike(one: dict[str, Any] | None, other: dict[str, Any] | None) -> bool:
    if not one or not other:
        return False
    return 2 * len(one.keys() & other.keys()) >= min(len(one), len(other))


def _is_flat(part: Any) -> bool:
    if not part or not isinstance(part, dict | list):
        return False
    values = part.values() if isinstance(part, dict) else part
    return not any(isinstance(each, dict | list) for each in values)


def _is_header(row: Any) -> bool:
    if not row or not isinstance(row, list):
        return False
    return all(isinstance(cell, str) for cell in row) and any(map(str.isalpha, row[0]))
