"""Sets a saved reply beside the one that the data gives now."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from askgraph.answering.reply.model import Reply
from askgraph.answering.verifier.findings import Finding, Findings, quoted
from askgraph.english.lists import listed

_ANSWER = re.compile(r"(Yes|No)[.,:]")
# A figure, a date, or a word with a capital that does not merely open a sentence.
_FACT = re.compile(r"-?\d+(?:[,.:-]\d+)*|^(?:Yes|No)\.$|(?<=[^.?] )[A-Z]\w*|(?<=['\"])\w+")
# The fields that the replies of every earlier release had.
_RELEASED = (
    "format status question snapshot live origin today route reading text columns rows row_count "
    "truncated steps notes plan refusal context"
)


def differences(saved: Any, fresh: Any, where: str = "") -> Iterator[Finding]:
    """Each place where two parts of replies, as plain data, are not the same."""
    if isinstance(saved, dict) and isinstance(fresh, dict):
        for key in dict.fromkeys((*saved, *fresh)):
            inner = f"{where}.{key}" if where else key
            found = differences(saved.get(key, ...), fresh.get(key, ...), inner)
            if key != "plan":
                yield from found
            elif any(found):
                yield Finding(inner, "is not the plan that is due")
    elif isinstance(saved, list | tuple) and isinstance(fresh, list | tuple):
        if len(saved) != len(fresh):
            yield Finding(where, f"has {len(saved):,}, but should have {len(fresh):,}")
            return
        for place, pair in enumerate(zip(saved, fresh, strict=True)):
            yield from differences(*pair, f"{where}[{place}]")
    elif saved is ... or fresh is ...:
        yield Finding(where, "is missing" if saved is ... else "is not due")
    elif saved != fresh or isinstance(saved, bool) != isinstance(fresh, bool):
        yield Finding(where, f"is {quoted(saved)}, but should be {quoted(fresh)}")


def same_rows(saved: Reply, fresh: Reply) -> bool:
    return saved.row_count == fresh.row_count and not any(differences(saved.rows, fresh.rows))


def shown_otherwise(saved: Reply, fresh: Reply) -> bool:
    """Whether entities have gone from one of a place, a number and a name to another."""
    places = tuple(f"{x.source}, " for step in fresh.steps for x in step.evidence.rows)

    def manner(reply: Reply) -> tuple[bool, bool]:
        cells = (*(x for row in reply.rows for x in row), *(x.value for x in reply.steps))
        shown = (x for row in reply.rows for x in zip(reply.columns, row, strict=True))
        return (
            any(isinstance(each, str) and each.startswith(places) for each in cells),
            any(column.type == "entity" and str(cell).isdigit() for column, cell in shown),
        )

    return saved.row_count == fresh.row_count and manner(saved) != manner(fresh)


class AcrossReleases:
    """For a reply of an earlier release, whose figures must hold, but whose words may differ."""

    def __init__(self, saved: Reply, fresh: Reply, findings: Findings) -> None:
        self._saved, self._fresh, self._findings = saved, fresh, findings
        cells = [str(cell) for row in fresh.rows for cell in row]
        self._known = _facts(" ".join(["", fresh.reading or "", str(fresh.row_count), *cells]))
        # An empty result may be told with a negation or without.
        empty = all(not cell for row in fresh.rows for cell in row)
        self._allowed = _claims(" ".join(cells)) | ({"not"} if empty else set())
        # A list that is cut short says how many more there are.
        self._allowed |= {"more"} if fresh.row_count > 1 else set()

    def compare(self) -> None:
        saved, fresh = self._saved, self._fresh
        self._exact("row_count", saved.row_count, fresh.row_count)
        if not self._merely_reordered():
            self._exact("rows", saved.rows, fresh.rows)
        self._words("text", saved.text, fresh.text)
        self._words("reading", saved.reading or "", fresh.reading or "")
        self._loose("route", saved.route.model_dump(), fresh.route.model_dump())
        self._columns()
        self._loose("columns", *([x.name for x in r.columns] for r in (saved, fresh)))
        self._steps()
        self._notes()
        self._later_fields()
        if saved.refusal and fresh.refusal:
            before, now = saved.refusal, fresh.refusal
            self._words("refusal.message", before.message, now.message)
            values = ([x.value for x in r.candidates if x.value is not None] for r in (before, now))
            self._exact("refusal.candidates", *values)
            self._loose("refusal", *(r.model_dump(exclude={"message"}) for r in (before, now)))

    def _later_fields(self) -> None:
        """The reply may lack them. If it has them, they must be this release's."""
        later = self._saved.model_fields_set - set(_RELEASED.split())
        saved, fresh = (each.model_dump(include=later) for each in (self._saved, self._fresh))
        self._findings.doubts += differences(saved, fresh)

    def _columns(self) -> None:
        saved, fresh = ([(x.type, x.unit) for x in r.columns] for r in (self._saved, self._fresh))
        for place, (old, new) in enumerate(zip(saved, fresh, strict=False)):
            if new[1] and old == (new[0], None):
                self._findings.skip(f"columns[{place}].unit", f"is now {quoted(new[1])}")
                saved[place] = new
        self._exact("columns", saved, fresh)

    def _merely_reordered(self) -> bool:
        plan = self._saved.plan or {}
        ordered = "order" in plan or "'node': 'rank'" in str(plan) or plan.get("node") == "path"
        first, second = (Counter(map(repr, each.rows)) for each in (self._saved, self._fresh))
        return not ordered and first == second

    def _steps(self) -> None:
        saved, fresh = self._saved.steps, self._fresh.steps
        for place, step in enumerate(saved):
            where = f"steps[{place}]"
            alike = [x for x in fresh if x.evidence.plan == step.evidence.plan]
            alike.sort(key=lambda x: (x.text != step.text, x.value != step.value))
            if not alike:
                self._findings.skip(f"{where}.value", "this release has no such step")
                continue
            self._exact(f"{where}.value", step.value, alike[0].value)
            self._words(f"{where}.text", step.text, alike[0].text)
            if step.evidence.plan is None:
                cited = (each.evidence.model_dump() for each in (step, alike[0]))
                self._exact(f"{where}.evidence", *cited)
        if len(saved) < len(fresh):
            self._findings.skip("steps", f"this release gives {len(fresh)}, not {len(saved)}")

    def _notes(self) -> None:
        left = list(self._fresh.notes)
        for place, note in enumerate(self._saved.notes):
            alike = sorted((x for x in left if x.code == note.code), key=lambda x: x != note)
            if alike:
                self._words(f"notes[{place}].message", note.message, alike[0].message)
                left.remove(alike[0])
            else:
                self._findings.skip(f"notes[{place}]", "this release has no such note")
        for note in left:
            self._findings.skip("notes", f"this release adds {quoted(note.message)}")

    def _exact(self, where: str, saved: object, fresh: object) -> None:
        self._findings.problems += differences(saved, fresh, where)

    def _loose(self, where: str, saved: object, fresh: object) -> None:
        if any(differences(saved, fresh)):
            self._findings.skip(where, "this release puts it differently")

    def _words(self, where: str, saved: str, fresh: str) -> None:
        if saved == fresh:
            return
        known = self._known | _facts(fresh) | set(re.findall(r"\w+", fresh))
        strange = _facts(saved) - known
        strange |= _claims(saved) - _claims(f"{fresh} {self._fresh.reading}") - self._allowed
        if _ANSWER.match(fresh) and where == "text" and saved[:2] != fresh[:2]:
            strange.add(saved)
        if strange:
            message = f"says {quoted(min(strange))}, which is not in {quoted(fresh)}"
            self._findings.doubt(where, message)
        else:
            self._findings.skip(where, f"this release words it as {quoted(fresh)}")


def _facts(text: str) -> set[str]:
    return {_plain(each) for each in _FACT.findall(text)}


def _claims(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]+", text.lower()))
    negated = {"not"} if words & listed("claims", "negation") else set()
    return (words & listed("claims", "degree")) | negated


def _plain(fact: str) -> str:
    """One spelling for 1,200.50 and 1200.5."""
    digits = fact.replace(",", "")
    return f"{Decimal(digits).normalize():f}" if re.fullmatch(r"-?\d+(\.\d+)?", digits) else fact
