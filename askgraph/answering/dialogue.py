"""Reads a question after earlier ones. The client holds those, and each is read again."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import product
from typing import NamedTuple

from askgraph.answering.choosing import chosen_again, picked
from askgraph.answering.reader import Reader
from askgraph.answering.reply import Candidate, Note
from askgraph.answering.verdict import Chosen, Refused
from askgraph.router import costs
from askgraph.router.context import Earlier, Remark, Taken
from askgraph.router.leaning import (
    has_cue,
    names_nothing,
    names_things,
    opens_with,
    pronouns,
    without_cues,
)
from askgraph.router.relative_periods import periods_at, spelt_out
from askgraph.router.swaps import Slot, Swap, slots, swaps
from askgraph.router.tokens import Span, tokenize
from askgraph.router.understand import Understanding, fragment

MAX_TURNS = 16
_ASKING = ("what", "who", "how_many", "ask", "aux")
NEW_QUESTION = Note(
    code="new_question", message="This was taken as a new question, not a follow-up."
)
_IN_FULL = "Ask the whole question."


class Turn(NamedTuple):
    text: str
    verdict: Chosen | Refused
    understanding: Understanding | None


class Heard(NamedTuple):
    verdict: Chosen | Refused
    understanding: Understanding | None
    context: tuple[str, ...]  # what the next question may lean on
    leans: bool = False


class Dialogue:
    def __init__(self, reader: Reader, today: date) -> None:
        self._reader = reader
        self._today = today

    def hear(self, question: str, context: Sequence[str]) -> Heard:
        verdict, understanding = self._reader.read(question, self._today)
        goes_on = _goes_on(verdict)
        alone = Heard(verdict, understanding, (question,) * goes_on)
        if not context or (isinstance(verdict, Refused) and verdict.code == "over_budget"):
            return alone
        leans = understanding is not None and self._leans(question, understanding)
        asking = opens_with(question, *_ASKING)
        whole = understanding is None or names_things(understanding.mentions)
        if isinstance(verdict, Chosen) and not leans and understanding and asking and whole:
            return alone
        if len(context) > MAX_TURNS:
            message = f"A question may follow {MAX_TURNS} others at most. {_IN_FULL}"
            return (
                alone if goes_on and not leans else Heard(Refused("over_budget", message), None, ())
            )
        turns = self._replayed(context)
        if len(turns) == len(context) > 1 and not _goes_on(turns[-1].verdict):
            return _despite(context[-1], self.hear(question, context[:-1]))
        if isinstance(last := turns[-1].verdict, Refused):
            if choice := picked(last, question, self._reader.wording):
                reading = self._reader.wording.question(choice.query)
                return Heard(choice, None, (*context, reading), leans=True)
            if goes_on and not leans:
                return alone
            waiting = f"The earlier question has no one reading yet. {last.message}"
            kept = tuple(context) if last.choices else ()
            return Heard(replace(last, message=waiting, span=None), None, kept, leans=True)
        widens = opens_with(question, "every", "any")
        if goes_on and whole and not (leans or widens):
            return _anew(alone)
        heard = self._follow(turns, question)
        if leans:
            return heard
        if not _goes_on(heard.verdict):
            return (
                _anew(alone) if goes_on else alone._replace(context=() if asking else heard.context)
            )
        if (
            isinstance(verdict, Chosen)
            and heard.verdict.query not in (None, verdict.query)
            and not widens
        ):
            message = "It could follow the earlier question, or be a new one. Ask one of them."
            return Heard(
                self._either([heard.verdict, verdict], message), None, tuple(context), True
            )
        return heard

    def _either(self, verdicts: Sequence[Chosen | Refused], message: str) -> Refused:
        texts = tuple(self._reader.wording.question(x.query) for x in verdicts if x.query)
        candidates = tuple(Candidate(text=text, question=text) for text in texts)
        return Refused("ambiguous", message, None, candidates, texts)

    def _leans(self, question: str, understanding: Understanding) -> bool:
        """Whether it cannot stand alone, though it might be read so."""
        if (
            has_cue(question)
            or pronouns(understanding.mentions)
            or names_nothing(understanding.mentions)
        ):
            return True
        parts = slots(self._reader.world, understanding, None)
        fragment = bool(parts) and not any(x.kind in ("type", "amount") for x in parts)
        return fragment and not opens_with(question, *_ASKING, "'when", "'where", "'how")

    def _replayed(self, texts: Sequence[str]) -> list[Turn]:
        turns = [Turn(texts[0], *self._reader.read_for_follow_up(texts[0], self._today))]
        for text in texts[1:]:
            last = turns[-1].verdict
            if choice := chosen_again(last, text, self._reader.wording):
                turns.append(Turn(text, choice, None))
            elif isinstance(last, Refused):
                break
            else:
                turns.append(self._after(last, text))
        return turns

    def _after(self, last: Chosen, text: str) -> Turn:
        """The follow-up by the grammar, which builds on the earlier request."""
        earlier = next((mark for mark in last.marks if isinstance(mark, Earlier)), None)
        if earlier is None:
            message = f"The earlier question can only have a value or a period changed. {_IN_FULL}"
            return Turn(text, Refused("unsupported", message), None)
        verdict, understanding = self._reader.read(text, self._today, earlier=earlier)
        if isinstance(verdict, Chosen):
            lasting = [each for each in last.remarks if each.code != "follow_up"]
            remarks = tuple(dict.fromkeys((*lasting, *verdict.remarks)))
            verdict = replace(verdict, remarks=remarks, dated=verdict.dated or last.dated)
        return Turn(text, verdict, understanding)

    def _follow(self, turns: list[Turn], question: str) -> Heard:
        texts, last = tuple(turn.text for turn in turns), turns[-1].verdict
        assert isinstance(last, Chosen)
        asked = fragment(self._reader.world, question, self._today)
        earlier = [
            period
            for turn in turns
            if turn.understanding and isinstance(turn.verdict, Chosen)
            for period in periods_at(turn.understanding, _taken(turn.verdict)).values()
        ]
        said = spelt_out(question, asked, earlier)
        narrowing = opens_with(said, "only")
        swapped = None if narrowing else self._swapped(turns, said)
        if swapped is not None:
            return swapped
        _, verdict, understanding = self._after(last, said)
        if isinstance(verdict, Chosen) or verdict.choices:
            if said != question and isinstance(verdict, Refused):
                verdict = replace(verdict, span=None)
            return Heard(verdict, understanding, (*texts, said), leans=True)
        swapped = self._swapped(turns, said) if narrowing else None
        span = verdict.span if said == question else None
        verdict = replace(verdict, span=span, tries=self._tries(turns, verdict, said), guesses=())
        return swapped or Heard(verdict, understanding, (*texts, said), leans=True)

    def _tries(self, turns: list[Turn], refused: Refused, question: str) -> tuple[str, ...]:
        """Whole questions to suggest: with a near name, or the follow-up taken as a new one."""
        if refused.code == "unknown_entity":
            verdicts = (self._follow(turns, each).verdict for each in refused.tries)
            wording = self._reader.wording
            return tuple(wording.question(x.query) for x in verdicts if isinstance(x, Chosen))
        rest = without_cues(tokenize(question))
        return (question[rest[0].start :],) if opens_with(question, *_ASKING) else ()

    def _swapped(self, turns: list[Turn], question: str) -> Heard | None:
        world, last = self._reader.world, turns[-1].verdict
        said = [(turn.text, self._slots(turn)) for turn in turns]
        places = swaps(said, question, fragment(self._reader.world, question, self._today), world)
        heard = []
        for edits in list(product(*places or [[]]))[: costs.MAX_RIVALS]:
            if len({edit[:2] for edit in edits}) == len(edits):
                heard.append(self._rewritten([turn.text for turn in turns], edits))
        # A part that a later turn dropped is still among the words, but changing it does nothing.
        heard = [x for x in heard if x.verdict.query != last.query]
        chosen = [x for x in heard if isinstance(x.verdict, Chosen)]
        if len(chosen) < 2:
            return next(iter(chosen or [x for x in heard if _goes_on(x.verdict)]), None)
        message = f"It could replace any of {len(chosen)} parts of the earlier question. Ask one."
        refused = self._either([each.verdict for each in chosen], message)
        return Heard(refused, None, tuple(turn.text for turn in turns), leans=True)

    def _slots(self, turn: Turn) -> list[Slot]:
        verdict = turn.verdict
        reading = verdict if isinstance(verdict, Chosen) else next(iter(verdict.choices), None)
        if turn.understanding is None or reading is None:
            return []
        return slots(self._reader.world, turn.understanding, reading.marks)

    def _rewritten(self, texts: list[str], edits: Sequence[Swap]) -> Heard:
        remarks = []
        added = [edit.text for edit in edits if edit.turn >= len(texts)]
        for turn, (start, end), text in sorted(
            (x for x in edits if x.turn < len(texts)), reverse=True
        ):
            remarks.append(Remark("follow_up", f"{text!r} replaces {texts[turn][start:end]!r}."))
            texts[turn] = texts[turn][:start] + text + texts[turn][end:]
        texts += added
        turns = self._replayed(texts)
        verdict = turns[-1].verdict
        if isinstance(verdict, Chosen):
            lasting = [each for each in verdict.remarks if each.code != "follow_up"]
            verdict = replace(verdict, remarks=(*reversed(remarks), *lasting))
        else:
            whole = len(turns) == len(texts)
            verdict = replace(verdict, span=None, choices=verdict.choices if whole else ())
        return Heard(verdict, None, tuple(texts), leans=True)


def _goes_on(verdict: Chosen | Refused) -> bool:
    """Whether a follow-up has something to build on, or to choose from."""
    return isinstance(verdict, Chosen) or bool(verdict.choices)


def _noted(heard: Heard, code: str, message: str) -> Heard:
    if not isinstance(heard.verdict, Chosen):
        return heard
    remarks = (*heard.verdict.remarks, Remark(code, message))
    return heard._replace(verdict=replace(heard.verdict, remarks=remarks))


def _despite(refused: str, heard: Heard) -> Heard:
    message = f"{refused!r} was refused, so it is no part of this question."
    return _noted(heard, "follow_up", message) if heard.leans else heard


def _anew(alone: Heard) -> Heard:
    return _noted(alone, NEW_QUESTION.code, NEW_QUESTION.message) if alone.understanding else alone


def _taken(chosen: Chosen) -> list[Span]:
    return [mark.span for mark in chosen.marks if isinstance(mark, Taken)]
