"""Decides whether a question leans on the earlier ones. The client holds those."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Literal

from rapidfuzz.distance import OSA

from askgraph.answering.dialogue.choosing import picked
from askgraph.answering.dialogue.conditions import shown
from askgraph.answering.dialogue.courtesies import essence
from askgraph.answering.dialogue.following import (
    ASKING,
    FollowUp,
    Heard,
    edits_earlier,
    either,
    goes_on,
    noted,
)
from askgraph.answering.dialogue.replay import IN_FULL, Replay
from askgraph.answering.dialogue.slots import slots
from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Condition, Note
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra.plan import Aggregate, Const, Filter, Group, Rank, walk
from askgraph.router.composing.sheets import NOUNLESS
from askgraph.router.follow_ups.cues import (
    as_pointed,
    content_words,
    dangling,
    has_cue,
    is_cued,
    names_both,
    names_nothing,
    names_things,
    narrows,
    of_all,
    opens_with,
    pronouns,
    restated,
)
from askgraph.router.follow_ups.restrictions import in_force
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import is_named
from askgraph.router.parser import budget
from askgraph.router.parser.context import OverBudgetError
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.typed import Typed
from askgraph.router.understand import Understanding

MAX_TURNS = 48
NEW_QUESTION = Note(
    code="new_question", message="This was taken as a new question, not a follow-up."
)

_ADVERBS = ("'when", "'where", "'how")
_NEW_OR_NOT = "It could follow the earlier question, or be a new one. Ask one of them."

# How a question stands by its words: it "asks" for something in full, only "names" its subject as
# a search would, "leans" on an earlier one, or might do either.
Stance = Literal["asks", "names", "leans", "unsure"]


class Dialogue:
    def __init__(self, reader: Reader, today: date) -> None:
        self._reader = reader
        self._today = today
        self._replay = Replay(reader, today)

    def hear(self, question: str, context: Sequence[str]) -> Heard:
        start, end = essence(question)
        if end - start == len(question) or goes_on(self._read(question, why=False)[0]):
            return self._hear(question, tuple(context))
        if start == end:
            return Heard(Refused("unsupported", "That asks nothing."), None, tuple(context))
        heard = self._hear(question[start:end], tuple(context))
        verdict = heard.verdict
        if isinstance(verdict, Refused) and verdict.span:
            verdict = replace(verdict, span=(verdict.span[0] + start, verdict.span[1] + start))
        return heard._replace(verdict=verdict, understanding=None if start else heard.understanding)

    def conditions(self, heard: Heard) -> tuple[Condition, ...]:
        """Those that a follow-up would keep."""
        verdict = heard.verdict
        if not isinstance(verdict, Chosen) or Filter not in map(type, walk(verdict.query)):
            return ()
        if not verdict.marks and not heard.leans:  # it was taken word for word
            verdict = self._reader.read_for_follow_up(heard.context[0], self._today)[0]
        earlier = verdict.earlier if isinstance(verdict, Chosen) else None
        return shown(self._reader.world, self._reader.wording, earlier.request) if earlier else ()

    def _read(
        self, question: str, why: bool = True
    ) -> tuple[Chosen | Refused, Understanding | None]:
        return self._reader.read(question, self._today, why)

    def _hear(self, question: str, context: tuple[str, ...]) -> Heard:
        # Most follow-ups have no reading alone, and why is worked out only if it is to be told.
        alone = self._alone(question, why=not context)
        heard = self._after(question, context, alone)
        unexplained = context and heard.verdict is alone.verdict and not goes_on(alone.verdict)
        return (
            self._alone(question, why=True)._replace(context=heard.context)
            if unexplained
            else heard
        )

    def _alone(self, question: str, why: bool) -> Heard:
        cued = is_cued(question)
        verdict, understanding = self._read(question, why and not cued)
        if understanding and goes_on(verdict) and (span := dangling(understanding.mentions)):
            message = f"{question[slice(*span)]!r} has no earlier answer to stand for"
            verdict = Refused(
                "unsupported", f"{message}. {IN_FULL}", span, tries=of_all(question, span)
            )
        elif cued and isinstance(verdict, Refused) and verdict.code == "unsupported":
            message = f"It reads as a follow-up, but has no answered question to follow. {IN_FULL}"
            verdict = Refused("unsupported", message, tries=(restated(question),))
        return Heard(verdict, understanding, (question,) * goes_on(verdict))

    def _after(self, question: str, context: tuple[str, ...], alone: Heard) -> Heard:
        verdict, understanding = alone.verdict, alone.understanding
        if not context or (isinstance(verdict, Refused) and verdict.code == "over_budget"):
            return alone
        stance = self._stance(question, understanding) if understanding else "names"
        asks = stance == "asks" or (stance == "names" and opens_with(question, *_ADVERBS))
        definite = asks and _is_unrestricted(verdict)
        pointed = understanding and definite and as_pointed(question, understanding.mentions)
        if stance == "asks" and isinstance(verdict, Chosen) and not pointed:
            return alone
        with suppress(OverBudgetError):
            if len(context) <= MAX_TURNS and pointed:
                return self._definite(pointed, context, alone)
            if len(context) <= MAX_TURNS:
                return self._shortened(self._in_context(question, context, alone, stance))
        if goes_on(verdict) and stance != "leans":
            return alone
        limits = f"{costs.MAX_TOKENS} words, follow {MAX_TURNS} turns and take {budget.CALL} steps"
        return Heard(Refused("over_budget", f"A follow-up may have {limits}. {IN_FULL}"), None, ())

    def _definite(self, pointed: str, context: tuple[str, ...], alone: Heard) -> Heard:
        """ "The name of the shop" is that of the shop just found. "Of the shops" may be of all."""
        turns = self._replay.turns(context)
        if not isinstance(turns[-1].verdict, Chosen) or _is_unrestricted(turns[-1].verdict):
            return alone
        heard = FollowUp(self._replay, turns, pointed).hear(offers=False)
        if not isinstance(heard.verdict, Chosen) or heard.verdict.query == alone.verdict.query:
            return alone
        if "those" not in pointed:
            return heard._replace(understanding=None)
        both = either(self._reader.wording, [heard.verdict, alone.verdict], _NEW_OR_NOT)
        return Heard(both, None, context, leans=True)

    def _shortened(self, heard: Heard) -> Heard:
        with suppress(OverBudgetError):
            if isinstance(heard.verdict, Chosen):
                return heard._replace(context=self._replay.shortened(heard.context))
        return heard

    def _stance(self, question: str, understanding: Understanding) -> Stance:
        mentions, asking = understanding.mentions, opens_with(question, *ASKING)
        parts = [x for x in slots(self._reader.world, understanding, None) if x.sort != "word"]
        values_only = parts and not any(each.sort in ("type", "amount") for each in parts)
        if any(NOUNLESS in each.marks for each in understanding.readings[:1]):
            return "leans"
        if has_cue(question) or pronouns(mentions) or names_nothing(mentions):
            return "leans"
        if values_only and not (asking or opens_with(question, *_ADVERBS)):
            return "leans"
        if _widens(question) or not names_things(mentions):
            return "unsure"
        return "asks" if asking else "names"

    def _in_context(
        self, question: str, context: tuple[str, ...], alone: Heard, stance: Stance
    ) -> Heard:
        turns, wording = self._replay.turns(context), self._reader.wording
        last, stands = turns[-1].verdict, goes_on(alone.verdict) and stance != "leans"
        if len(turns) > 1 and not goes_on(last):
            sound, refused = context[: len(turns) - 1], context[len(turns) - 1 :]
            heard = self._in_context(question, sound, alone, stance)
            points = bool(alone.understanding and pronouns(alone.understanding.mentions))
            points = points or Typed(question, (0, len(question))).has("'the 'ones")
            return self._despite(sound, refused, question, heard, points) if heard.leans else heard
        if isinstance(last, Refused):
            if choice := picked(last, question, wording):
                return Heard(choice, None, (*context, wording.question(choice.query)), leans=True)
            if (stands and not _widens(question)) or stance == "asks":
                return alone
            message = f"The earlier question has no one reading yet. {last.message}"
            waiting = replace(last, message=message, span=None)
            return Heard(waiting, None, context * goes_on(last), leans=True)
        if stands and stance != "unsure":
            return _anew(alone)
        heard = FollowUp(self._replay, turns, question).hear()
        if stance == "leans" and not goes_on(heard.verdict):
            return self._restated(last, question) or heard
        if stance == "leans":
            adds = not (edits_earlier(heard) or narrows(question) or _is_unrestricted(last))
            return (adds and self._restated(last, question, over=True)) or heard
        # A whole question that cannot be read is not made readable by what came before it.
        whole = (
            stance == "asks" and alone.understanding and names_both(alone.understanding.mentions)
        )
        whole = whole and not Typed(question, (0, len(question))).opens("how_many|'which aux|have")
        if not goes_on(heard.verdict) or (whole and not edits_earlier(heard)):
            kept = () if opens_with(question, *ASKING) else heard.context
            return _anew(alone) if stands else alone._replace(context=kept)
        if not isinstance(alone.verdict, Chosen) or not isinstance(heard.verdict, Chosen):
            return heard
        if edits_earlier(heard) and (_widens(question) or not opens_with(question, *ASKING)):
            return heard
        if self._loses_nothing(last, alone.verdict) and opens_with(question, *ASKING):
            return _anew(alone)
        if isinstance(
            self._reader.survivors.agreed(question, [heard.verdict, alone.verdict]), Chosen
        ):
            return heard
        return Heard(
            either(wording, [heard.verdict, alone.verdict], _NEW_OR_NOT), None, context, True
        )

    def _restated(self, last: Chosen, question: str, over: bool = False) -> Heard | None:
        """After its cue it may be a whole question, which stands if it loses nothing earlier.

        To stand `over` a reading as a follow-up, it must ask for a column or name its things.
        """
        whole = restated(question)
        _, verdict, understanding = self._replay.last([whole])
        if not isinstance(verdict, Chosen) or understanding is None:
            return None
        mentions = understanding.mentions
        anew = noted(Heard(verdict, None, (whole,), True), NEW_QUESTION.code, NEW_QUESTION.message)
        if _is_apart(question, mentions, last, verdict):
            return anew
        opening = Typed(question, (0, question.find(whole)))
        moves_on = opening.has("moving_on") and opens_with(whole, *ASKING) and not narrows(question)
        # "Also name the oldest employee" asks a second question, and adds no column.
        second = Typed(question, (0, len(question))).has("too") and _is_the_first(verdict)
        if (
            pronouns(mentions)
            or not names_things(mentions)
            or not ((moves_on and not over) or second or self._loses_nothing(last, verdict))
        ):
            return None
        alike = opens_with(whole, *ASKING) or _subject(last) == _subject(verdict)
        spoken = names_both(mentions) or any(key[0] == "TYPE" for key in mentions.found)
        if over and not (alike and spoken and _has_figures(last) <= _has_figures(verdict)):
            return None
        if not opens_with(whole, *ASKING) and _has_figures(last) > _has_figures(verdict):
            return None  # "what about French shops?" after a count asks for a count
        if not opens_with(whole, *ASKING) and Group in map(type, walk(last.query)):
            return None
        return anew

    def _loses_nothing(self, last: Chosen, new: Chosen) -> bool:
        if _is_unrestricted(last):
            return True
        if last.earlier is None or new.earlier is None:
            return False
        old, own = (
            {topic for x in in_force(each.request) for topic in x.topics(self._reader.world)}
            for each in (last.earlier, new.earlier)
        )
        if _is_the_first(last) and _is_the_first(new) and Const not in map(type, walk(last.query)):
            return _subject(last) == _subject(new)  # the oldest, and then the youngest
        return is_named(new.earlier.request.subject) or bool(old and old <= own)

    def _despite(
        self,
        sound: tuple[str, ...],
        refused: tuple[str, ...],
        question: str,
        heard: Heard,
        points: bool,
    ) -> Heard:
        """After a refused follow-up, another goes on only if it says that again another way."""
        again = question == refused[-1] or _says_again(question, refused[0], points)
        if again or not isinstance(heard.verdict, Chosen):
            told = noted(heard, "follow_up", f"{refused[0]!r} was refused, so it is left out.")
            return told if again else heard._replace(context=(*sound, refused[0], question))
        message = f"{refused[0]!r} was refused, so this would leave it out. Ask again to go on."
        doubt = either(self._reader.wording, [heard.verdict], message)
        return Heard(doubt, None, (*sound, refused[0], question), leans=True)


def _is_apart(question: str, mentions: Mentions, last: Chosen, new: Chosen) -> bool:
    """ "Also give me the price of Tea" asks a column of other things, which it picks out itself."""
    words = Typed(question, (0, len(question)))
    asks = words.has("'also ask") or words.opens("'sorry ,? what|ask")
    own = not (pronouns(mentions) or _is_unrestricted(new) or _has_figures(new))
    return asks and own and names_both(mentions) and _subject(last) != _subject(new)


def _has_figures(chosen: Chosen) -> bool:
    return Aggregate in map(type, walk(chosen.query))


def _subject(chosen: Chosen) -> str | None:
    return chosen.earlier and chosen.earlier.request.subject.type


def _is_the_first(chosen: Chosen) -> bool:
    return any(isinstance(each, Rank) and each.count == 1 for each in walk(chosen.query))


def _is_unrestricted(verdict: Chosen | Refused) -> bool:
    return isinstance(verdict, Chosen) and not {Filter, Rank} & set(map(type, walk(verdict.query)))


def _widens(question: str) -> bool:
    every = Typed(question, (0, len(question))).opens("ask every")
    return every or opens_with(question, "every", "any", "everything", "rest")


def _says_again(question: str, refused: str, points: bool) -> bool:
    """By a word in common, a slip mended, or one split for another.

    A question that `points` may mean the answer that never came, so it needs most of the words.
    """
    if opens_with(question, "per") and opens_with(refused, "per"):
        return True
    said = [
        any(
            new == old or (new.isalpha() and OSA.distance(new, old) <= len(new) // 4)
            for new in content_words(question)
        )
        for old in content_words(refused)
    ]
    return sum(said) > (len(said) / 2 if points else 0)


def _anew(alone: Heard) -> Heard:
    return noted(alone, NEW_QUESTION.code, NEW_QUESTION.message) if alone.understanding else alone
