"""Reviews a decision log: what was refused and what would mend it, and what has changed since."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.log.entry import Entry
from askgraph.english.folding import fold
from askgraph.english.inflection import singular
from askgraph.errors import AskgraphError
from askgraph.eval.recording import OPENING, case_lines
from askgraph.graph.model.spelling import quoted

_CAUSES = 20  # shown in full; the rest get a line each
_EXAMPLES = 3
_TRIED = 10  # questions that an offer is tried on
_WIDTH = 200  # of a question or a sentence, as shown
# From the gravest change to the least. The first two take an answer away.
_CHANGES = ("other rows", "now refused", "now answered", "another refusal", "another reading")


@dataclass
class Asked:
    """One question on one date: its latest entry, and every line that has it."""

    logged: Entry
    lines: list[int] = field(default_factory=list)
    replayed: Entry | None = None

    @property
    def latest(self) -> Entry:
        return self.replayed or self.logged

    @property
    def change(self) -> str | None:
        old, new = self.logged, self.latest
        if old.refusal and new.refusal:
            causes = {(each.code, each.words) for each in (old.refusal, new.refusal)}
            return "another refusal" if len(causes) > 1 else None
        if old.refusal or new.refusal:
            return "now refused" if new.refusal else "now answered"
        if any(
            getattr(old.reply, x) != getattr(new.reply, x) for x in ("row_count", "rows_sha256")
        ):
            return "other rows"
        return "another reading" if old.reply.reading != new.reply.reading else None


def gather(entries: Iterable[tuple[int, Entry]]) -> list[Asked]:
    """Repeats that got the same reply count as one, so that each is replayed once."""
    found: dict[object, Asked] = {}
    for line, entry in entries:
        key = entry.origin, entry.question, entry.today, entry.limit, entry.reply
        asked = found.setdefault(key, Asked(entry))
        asked.logged = entry
        asked.lines.append(line)
    return list(found.values())


def replay(questions: Sequence[Asked], knowledge: KnowledgeBase, today: date | None) -> None:
    for asked in questions:
        entry = asked.logged
        if (question := _standalone(entry)) is not None:
            asked.replayed = knowledge.decide(question, today or entry.today, entry.limit)[1]


def _standalone(entry: Entry) -> str | None:
    """What leans on an earlier question can be asked again only as its reading."""
    return entry.question if entry.origin == "question" else entry.reply.reading


def loses_answers(questions: Sequence[Asked]) -> bool:
    return any(each.change in _CHANGES[:2] for each in questions)


def review_lines(questions: Sequence[Asked], knowledge: KnowledgeBase | None) -> Iterator[str]:
    refused = _times([each for each in questions if each.logged.refusal])
    total = _times(questions)
    yield f"{_count(total, 'question')}: {total - refused} answered, {refused} refused."
    if knowledge:
        yield from _changes(questions, knowledge.snapshot_id)
    yield from _refusals(questions, knowledge)


def _changes(questions: Sequence[Asked], snapshot: str) -> Iterator[str]:
    changed = [(each.change, each) for each in questions if each.change]
    replayed = _times([each for each in questions if each.replayed])
    yield f"Replayed {replayed}: {_times([each for _, each in changed])} changed."
    if changed and any(each.logged.snapshot != snapshot for _, each in changed):
        yield "The data, the model or the snapshot format is not the one that was logged."
    for change, asked in sorted(changed, key=lambda pair: _CHANGES.index(pair[0])):
        yield ""
        yield f"{_where(asked.lines)}: {change}: {_cut(asked.logged.question)}"
        old, new = _told(asked.logged), _told(asked.latest)
        for sign, own, other in (("-", old, new), ("+", new, old)):
            yield from (f"    {sign} {x}" for x in [x for x in own if x not in other] or own[:1])


def _told(entry: Entry) -> list[str]:
    if entry.refusal:
        return [f"{entry.refusal.code}: {_cut(entry.reply.text)}"]
    return [_cut(entry.reply.text), f"read as: {entry.reply.reading}"]


def _refusals(questions: Sequence[Asked], knowledge: KnowledgeBase | None) -> Iterator[str]:
    causes: dict[tuple[str, str], list[Asked]] = defaultdict(list)
    for asked in questions:
        if refusal := asked.latest.refusal:
            causes[refusal.code, singular(fold(refusal.words or ""))].append(asked)
    if causes:
        yield ""
        yield f"{'Still refused' if knowledge else 'Refused'}, the commonest cause first:"
    ranked = sorted(causes.items(), key=lambda pair: (-_times(pair[1]), pair[0]))
    for place, ((code, _), group) in enumerate(ranked):
        wordings: dict[str, list[Asked]] = defaultdict(list)
        for asked in group:
            wordings[asked.logged.question].append(asked)
        commonest = sorted(wordings.values(), key=lambda same: -_times(same))
        entries = [same[-1].latest for same in commonest]
        words = entries[0].refusal and entries[0].refusal.words
        heading = f"{_times(group)} x {code}" + (f" {_cut(words)!r}" if words else "")
        if place <= _CAUSES:
            yield ""
        if place >= _CAUSES:
            yield f"{heading}: {_where([line for each in group for line in each.lines])}"
            continue
        yield heading
        for same in commonest[:_EXAMPLES]:
            lines = [line for each in same for line in each.lines]
            yield f"    {_where(lines)}: {_cut(same[0].logged.question)}"
        yield from (f"    {line}" for line in _advice(entries, knowledge))


def _advice(entries: Sequence[Entry], knowledge: KnowledgeBase | None) -> Iterator[str]:
    refusal = entries[0].refusal
    if refusal is None:
        return
    offers = [each for each in refusal.offers if each.model_lines][:_EXAMPLES]
    for offer in offers:
        proof, reading = "not checked", None
        if knowledge:
            tried = [
                knowledge.rehearse(x.question, offer.phrases, x.today) for x in entries[:_TRIED]
            ]
            proof = f"answers {sum(not each.refusal for each in tried)} of {len(tried)} tried"
            reading = tried[0].reading
        yield f"If it means {_cut(offer.question)!r} ({proof}):"
        yield from (f"    {line}" for line in (offer.model_lines or "").splitlines())
        if reading:
            yield f"    # read as: {reading}"
    if not offers:
        yield _cut(entries[0].reply.text)
        yield from (f"Can be answered: {each}" for each in refusal.suggestions)
        if refusal.code == "unknown_entity" and refusal.words:
            yield f"If the data calls it NAME: aliases: {{NAME: [{quoted(refusal.words)}]}}"


def gold_cases(
    questions: Sequence[Asked], lines: Iterable[int], knowledge: KnowledgeBase, today: date | None
) -> Iterator[str]:
    """A file for `askgraph eval` that expects of each chosen entry what is replied now."""
    by_line = {line: asked.logged for asked in questions for line in asked.lines}
    chosen: dict[tuple[str, date], int] = {}
    for line in lines:
        if line not in by_line:
            raise AskgraphError(f"The log has no entry on line {line}.")
        question = _standalone(by_line[line])
        if question is None:
            raise AskgraphError(f"Line {line} leans on an earlier question, and has no reading.")
        chosen.setdefault((question, today or by_line[line].today), line)
    yield "# These are askgraph's own replies. Check each one before you rely on it."
    yield from OPENING.splitlines()
    for (question, day), line in chosen.items():
        reply = knowledge.ask(question, today=day, limit=0)
        yield f"  # line {line}: {reply.text if reply.refusal else reply.reading}"
        yield from (f"  {each}" for each in case_lines(reply, day))


def _times(questions: Sequence[Asked]) -> int:
    return sum(len(each.lines) for each in questions)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _where(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return f"line {min(lines)}{more}"


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
