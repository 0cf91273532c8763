"""Reads a question after earlier ones. The client holds those, and each is read again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import product
from typing import Literal, NamedTuple

from askgraph.answering.dialogue.choosing import chosen_again, picked
from askgraph.answering.dialogue.relative_periods import periods_at, spelt_out
from askgraph.answering.dialogue.swaps import Slot, Swap, slots, swaps
from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Candidate, Note
from askgraph.answering.verdict import Chosen, Refused
from askgraph.router.follow_ups.cues import (
    content_words,
    has_cue,
    names_nothing,
    names_things,
    opens_with,
    pronouns,
    without_contrast,
    without_cues,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Earlier, Remark, Taken
from askgraph.router.parser.context import OverBudgetError
from askgraph.router.text.tokens import Span, tokenize
from askgraph.router.understand import Understanding, fragment

MAX_TURNS = 16
_ASKING = ("what", "who", "how_many", "ask", "aux")
NEW_QUESTION = Note(
    code="new_question", message="This was taken as a new question, not a follow-up."
)
_IN_FULL = "Ask the whole question."

# How a question stands by its words: it "asks" for something in full, only "names" its subject as
# a search would, "leans" on an earlier one, or might do either.
Stance = Literal["asks", "names", "leans", "unsure"]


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
        alone = Heard(verdict, understanding, (question,) * _goes_on(verdict))
        if not context or (isinstance(verdict, Refused) and verdict.code == "over_budget"):
            return alone
        stance = self._stance(question, understanding) if understanding else "names"
        if stance == "asks" and isinstance(verdict, Chosen):
            return alone
        stands = _goes_on(verdict) and stance != "leans"
        with suppress(OverBudgetError):
            if len(context) <= MAX_TURNS:
                return self._in_context(question, tuple(context), alone, stance)
        message = f"A follow-up may have {costs.MAX_TOKENS} words, and follow {MAX_TURNS} turns."
        return alone if stands else Heard(Refused("over_budget", f"{message} {_IN_FULL}"), None, ())

    def _stance(self, question: str, understanding: Understanding) -> Stance:
        mentions, asking = understanding.mentions, opens_with(question, *_ASKING)
        parts = slots(self._reader.world, understanding, None)
        values_only = parts and not any(each.kind in ("type", "amount") for each in parts)
        if has_cue(question) or pronouns(mentions) or names_nothing(mentions):
            return "leans"
        if values_only and not (asking or opens_with(question, "'when", "'where", "'how")):
            return "leans"
        if opens_with(question, "every", "any") or not names_things(mentions):
            return "unsure"
        return "asks" if asking else "names"

    def _in_context(
        self, question: str, context: tuple[str, ...], alone: Heard, stance: Stance
    ) -> Heard:
        turns = self._replayed(context)
        last, stands = turns[-1].verdict, _goes_on(alone.verdict) and stance != "leans"
        if len(turns) > 1 and not _goes_on(last):
            sound, refused = context[: len(turns) - 1], context[len(turns) - 1 :]
            heard = self._in_context(question, sound, alone, stance)
            return self._despite(sound, refused, question, heard) if heard.leans else heard
        if isinstance(last, Refused):
            if choice := picked(last, question, self._reader.wording):
                reading = self._reader.wording.question(choice.query)
                return Heard(choice, None, (*context, reading), leans=True)
            message = f"The earlier question has no one reading yet. {last.message}"
            waiting = replace(last, message=message, span=None)
            stands = stands or stance == "asks"
            return alone if stands else Heard(waiting, None, context * _goes_on(last), leans=True)
        if stands and stance != "unsure":
            return _anew(alone)
        heard = self._follow(turns, question)
        if stance == "leans":
            return heard
        if not _goes_on(heard.verdict):
            kept = () if opens_with(question, *_ASKING) else heard.context
            return _anew(alone) if stands else alone._replace(context=kept)
        rivals = alone.verdict.query and heard.verdict.query not in (None, alone.verdict.query)
        if rivals and not opens_with(question, "every", "any"):  # "all years" widens
            message = "It could follow the earlier question, or be a new one. Ask one of them."
            return Heard(self._either([heard.verdict, alone.verdict], message), None, context, True)
        return heard

    def _despite(
        self, sound: tuple[str, ...], refused: tuple[str, ...], question: str, heard: Heard
    ) -> Heard:
        """After a refused follow-up, another goes on only if it says that again another way."""
        again = question == refused[-1] or content_words(question) & content_words(refused[0])
        if again or not isinstance(heard.verdict, Chosen):
            noted = _noted(heard, "follow_up", f"{refused[0]!r} was refused, so it is left out.")
            return noted if again else heard._replace(context=(*sound, refused[0], question))
        message = f"{refused[0]!r} was refused, so this would leave it out. Ask again to go on."
        doubt = self._either([heard.verdict], message)
        return Heard(doubt, None, (*sound, refused[0], question), leans=True)

    def _either(self, verdicts: Sequence[Chosen | Refused], message: str) -> Refused:
        texts = tuple(self._reader.wording.question(x.query) for x in verdicts if x.query)
        candidates = tuple(Candidate(text=text, question=text) for text in texts)
        return Refused("ambiguous", message, None, candidates, texts)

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
        typed, question = question, without_contrast(question, texts)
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
            if said != typed and isinstance(verdict, Refused):
                verdict = replace(verdict, span=None)
            return Heard(verdict, understanding, (*texts, said), leans=True)
        swapped = self._swapped(turns, said) if narrowing else None
        span = verdict.span if said == typed else None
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
            if old := texts[turn][start:end]:
                remarks.append(Remark("follow_up", f"{text!r} replaces {old!r}."))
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


def _anew(alone: Heard) -> Heard:
    return _noted(alone, NEW_QUESTION.code, NEW_QUESTION.message) if alone.understanding else alone


def _taken(chosen: Chosen) -> list[Span]:
    return [mark.span for mark in chosen.marks if isinstance(mark, Taken)]
