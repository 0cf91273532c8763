"""Reads a follow-up after turns that were answered. The first way that gives a reading is taken."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from askgraph.answering.dialogue.additions import (
    folded,
    keeps_all,
    parts_of,
    phrase_of,
    with_phrase,
)
from askgraph.answering.dialogue.relative_periods import periods_at, spelt_out
from askgraph.answering.dialogue.replay import IN_FULL, Replay, Turn
from askgraph.answering.dialogue.slots import Slot, slots
from askgraph.answering.dialogue.swaps import Swap, exchanged, swaps
from askgraph.answering.reply.model import Candidate
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra.plan import Const, Project, walk
from askgraph.reasoning.wording import Wording
from askgraph.router.follow_ups.cues import (
    counting,
    narrows,
    opens_with,
    pronouns,
    without_contrast,
    without_cues,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark, Taken
from askgraph.router.mentions.asides import chart_aside
from askgraph.router.parser.typed import Typed
from askgraph.router.text.tokens import Span, tokenize
from askgraph.router.understand import Understanding, fragment

ASKING = ("what", "who", "how_many", "ask", "aux")


class Heard(NamedTuple):
    verdict: Chosen | Refused
    understanding: Understanding | None
    context: tuple[str, ...]  # what the next question may lean on
    leans: bool = False


def goes_on(verdict: Chosen | Refused) -> bool:
    """Whether a follow-up has something to build on, or to choose from."""
    return isinstance(verdict, Chosen) or bool(verdict.choices)


def noted(heard: Heard, code: str, message: str) -> Heard:
    if not isinstance(heard.verdict, Chosen):
        return heard
    remarks = (*heard.verdict.remarks, Remark(code, message))
    return heard._replace(verdict=replace(heard.verdict, remarks=remarks))


def either(wording: Wording, verdicts: Sequence[Chosen | Refused], message: str) -> Refused:
    texts = tuple(wording.question(x.query) for x in verdicts if x.query)
    candidates = tuple(Candidate(text=text, question=text) for text in texts)
    return Refused("ambiguous", message, None, candidates, texts)


def edits_earlier(heard: Heard) -> bool:
    """Whether it replaced or dropped a part of the earlier question."""
    remarks = heard.verdict.remarks if isinstance(heard.verdict, Chosen) else ()
    return any(each.code == "follow_up" for each in remarks)


class FollowUp:
    def __init__(self, replay: Replay, turns: Sequence[Turn], question: str) -> None:
        self._replay, self._reader, self._turns = replay, replay.reader, turns
        self._texts = tuple(turn.text for turn in turns)
        last = turns[-1].verdict
        assert isinstance(last, Chosen)
        self._last, self._typed = last, question
        self._said = [(turn.text, self._slots(turn)) for turn in turns]
        question = without_contrast(question, self._texts)
        periods = [
            period
            for turn in turns
            if turn.understanding and isinstance(turn.verdict, Chosen)
            for period in periods_at(
                turn.understanding, [x.span for x in turn.verdict.marks if isinstance(x, Taken)]
            ).values()
        ]
        asked = fragment(self._reader.world, question, replay.today)
        self._question = self._uncounted(question, asked) or spelt_out(question, asked, periods)
        if self._question != question:
            asked = fragment(self._reader.world, self._question, replay.today)
        self._asked = asked
        self._words = Typed(self._question, (0, len(self._question)))

    def hear(self, offers: bool = True) -> Heard:
        """With `offers`, a refusal has questions to suggest."""
        if span := self._miscounted():
            message = (
                f"The earlier answer does not have as many as {self._question[slice(*span)]!r}."
            )
            return Heard(
                Refused("unsupported", f"{message} {IN_FULL}"),
                None,
                (*self._texts, self._question),
                True,
            )
        adds = narrows(self._question) and not self._is_one_period()
        phrase = phrase_of(self._question)
        measures = Typed(phrase, (0, len(phrase))).reads("'the? function")  # no column called so
        heard = None if adds or measures else self._swapped(any_word=False)
        if heard is None and opens_with(self._question, "per"):  # "by month in 2020"
            heard = self._in_parts()
        if heard is None:
            parsed = self._parsed()
            heard = self._by_name(parsed) or (parsed if goes_on(parsed.verdict) else None)
            heard = heard or self._swapped(any_word=True) or self._exchanged()
            heard = heard or self._in_parts() or self._added()
            if heard is None:
                return self._refused(parsed, offers)
            heard = self._unless_emptied(heard) if heard is parsed else heard
        if isinstance(heard.verdict, Chosen) and self._last.dated:  # "the year before" last year
            heard = heard._replace(verdict=replace(heard.verdict, dated=True))
        return heard

    def _uncounted(self, question: str, asked: Understanding) -> str | None:
        """ "Those 3 shops" are "those shops", if the earlier answer listed or counted three."""
        mentions = asked.mentions
        for at in (x for x in range(len(mentions.tokens)) if counting(mentions, x)):
            rows = self._reader.survivors.result(self._last.query)
            for said in mentions.found.get(("NUMBER", at + 1, at + 2), ()):
                if said.value.number == len(rows) or list(rows) == [(said.value.number,)]:
                    before, number = mentions.tokens[at : at + 2]
                    return question[: before.end] + question[number.end :]
        return None

    def _miscounted(self) -> Span | None:
        """A number that is left in "of those 12" would be taken for a value."""
        mentions = self._asked.mentions
        for at in range(1, len(mentions.tokens)):
            dated = mentions.starts(at + 1, "DATE")
            if mentions.tokens[at - 1].word == "of" and counting(mentions, at) and not dated:
                return mentions.span(at, at + 2)
        return None

    def _is_one_period(self) -> bool:
        """ "Only March" takes the place of the year that it lies in."""
        new = [x for x in slots(self._reader.world, self._asked, None) if x.sort != "word"]
        old = [(text, x) for text, own in self._said for x in own if x.sort == "period"]
        bounds = [Typed(self._question, x.span) for x in new] + [Typed(t, x.span) for t, x in old]
        plain = not any(each.opens("before") or each.ends("or_more") for each in bounds)
        return [x.sort for x in new] == ["period"] and len(old) == 1 and plain

    def _slots(self, turn: Turn) -> list[Slot]:
        verdict = turn.verdict
        reading = verdict if isinstance(verdict, Chosen) else next(iter(verdict.choices), None)
        if turn.understanding is None or reading is None:
            return []
        return slots(self._reader.world, turn.understanding, reading.marks)

    def _parsed(self) -> Heard:
        context = (*self._texts, self._question)
        _, verdict, understanding = self._replay.last(context)
        if isinstance(verdict, Refused) and self._question != self._typed:
            verdict = replace(verdict, span=None)
        return Heard(verdict, understanding, context, leans=True)

    def _refused(self, parsed: Heard, offers: bool) -> Heard:
        """It suggests whole questions: with a near name, or the follow-up taken as a new one."""
        refused = parsed.verdict
        assert isinstance(refused, Refused)
        tries: tuple[str, ...] = ()
        if offers and refused.code in ("unknown_entity", "unknown_term"):
            near = (FollowUp(self._replay, self._turns, x).hear(False) for x in refused.tries[:3])
            queries = (x.verdict.query for x in near if isinstance(x.verdict, Chosen))
            tries = tuple(map(self._reader.wording.question, queries))
        elif offers and opens_with(self._question, *ASKING):
            tries = tuple(
                self._question[x.start :] for x in without_cues(tokenize(self._question))[:1]
            )
        own = Refused(refused.code, refused.message, refused.span, tries=tries)
        understanding = parsed.understanding
        if own.code == "unsupported" and understanding and not understanding.dropped:
            message = f"Its words are known, but do not fit the earlier question. {IN_FULL}"
            own = replace(own, message=message, span=None)
        names = tuple(x for x in refused.candidates if x.question is None)
        return parsed._replace(verdict=replace(own, candidates=names))

    def _swapped(self, any_word: bool) -> Heard | None:
        places = swaps(self._reader.world, self._said, self._question, self._asked, any_word)
        if any_word and self._may_be_of_groups():
            return None
        every = islice(product(*places or [[]]), costs.MAX_RIVALS)
        heard = [self._rewritten(x) for x in every if self._each_counts(x)]
        # A part that a later turn dropped is still among the words, but changing it does nothing.
        heard = [x for x in heard if x.verdict.query != self._last.query]
        chosen = [x for x in heard if isinstance(x.verdict, Chosen)]
        if len({each.verdict.query for each in chosen}) < 2:
            return next(iter(chosen or [x for x in heard if goes_on(x.verdict)]), None)
        message = f"It could replace any of {len(chosen)} parts of the earlier question. Ask one."
        refused = either(self._reader.wording, [each.verdict for each in chosen], message)
        return Heard(refused, None, (), leans=True)

    def _each_counts(self, edits: Sequence[Swap]) -> bool:
        if len({edit[:2] for edit in edits}) < len(edits):
            return False
        alone = (self._rewritten([x]) for x in edits if edits[1:] and x.turn < len(self._texts))
        return all(each.verdict.query != self._last.query for each in alone)

    def _in_parts(self) -> Heard | None:
        """Two follow-ups in one: "by month, only Spain", "the top 5 in 2020"."""
        for first, second in parts_of(self._question, slots(self._reader.world, self._asked, None)):
            heard = FollowUp(self._replay, self._turns, first).hear(offers=False)
            if not isinstance(heard.verdict, Chosen):
                continue
            both = FollowUp(self._replay, self._replay.turns(heard.context), second).hear(False)
            if isinstance(both.verdict, Chosen):
                remarks = tuple(dict.fromkeys((*heard.verdict.remarks, *both.verdict.remarks)))
                verdict = replace(both.verdict, remarks=remarks)
                return both._replace(verdict=verdict, understanding=None)
        return None

    def _may_be_of_groups(self) -> bool:
        """After totals by shop, "the maximum" may be each shop's, or the greatest total."""
        query = self._last.query
        rows = isinstance(query, Project) and query.of is not None
        return rows and self._words.has("function") and not self._words.has("'instead")

    def _exchanged(self) -> Heard | None:
        edits = exchanged(self._said) if opens_with(self._question, "reversal", "'the") else []
        whole = Typed(phrase := phrase_of(self._question), (0, len(phrase)))
        heard = self._rewritten(edits) if edits and whole.reads("'the? reversal") else None
        return heard if heard and goes_on(heard.verdict) else None

    def _rewritten(self, edits: Sequence[Swap]) -> Heard:
        texts, remarks = list(self._texts), []
        added = [edit.text for edit in edits if edit.turn >= len(texts)]
        for turn, (start, end), text in sorted(edits, reverse=True)[len(added) :]:
            if old := texts[turn][start:end]:
                remarks.append(Remark("follow_up", f"{text!r} replaces {old!r}."))
            texts[turn] = texts[turn][:start] + text + texts[turn][end:]
        return self._anew((*texts, *added), remarks[::-1])

    def _anew(self, texts: tuple[str, ...], remarks: Sequence[Remark]) -> Heard:
        verdict = self._replay.last(texts).verdict
        if isinstance(verdict, Chosen):
            lasting = [each for each in verdict.remarks if each.code != "follow_up"]
            verdict = replace(verdict, remarks=(*remarks, *lasting))
        else:
            verdict = replace(verdict, span=None)
        return Heard(verdict, None, texts, leans=True)

    def _live_values(self) -> list[tuple[int, Slot]]:
        """The values that were said, and that the plan still tests for."""
        texts = {
            x for node in walk(self._last.query) if isinstance(node, Const) for x in node.values
        }
        return [
            (at, slot)
            for at, (_, own) in enumerate(self._said)
            for slot in own
            if not slot.values.isdisjoint(texts)
        ]

    def _by_name(self, parsed: Heard) -> Heard | None:
        """ "It" may be the thing that the earlier question named, and not its answer."""
        mentions = self._asked.mentions
        spans = {(mentions.span(a, b), x) for x, a, b in pronouns(mentions) if x != "THAT"}
        spans = {x for x in spans if Typed(self._question, x[0]).reads("one_of_them")}
        values = self._live_values()
        if len(spans) != 1 or len(values) != 1 or edits_earlier(parsed):
            return None
        ((start, end), symbol), (turn, slot) = spans.pop(), values[0]
        asks = opens_with(
            self._question, "what", "who", "how_many", "aux", "'when", "'where", "'how"
        )
        if symbol == "THOSE" and not asks:  # "break it down" is of the answer
            return None
        name = self._texts[turn][slice(*slot.span)]
        owns = symbol == "THEIR" and bool(self._question[end:].strip(" ?.!"))
        first = without_cues(tokenize(self._question))[0].start
        whole = self._question[first:start] + name + "'s" * owns + self._question[end:]
        remark = Remark("follow_up", f"{self._question[start:end]!r} was taken to mean {name!r}.")
        named = self._anew((whole,), [remark])
        if not isinstance(named.verdict, Chosen):
            return named if goes_on(named.verdict) else None
        if len(self._others_in_force()) > 1:
            named = noted(named, "doubt", f"Of the earlier question, only {name!r} was kept.")
        if not isinstance(parsed.verdict, Chosen) or not self._gave_one_thing():
            return named
        assert isinstance(named.verdict, Chosen)
        verdict = self._reader.survivors.agreed(self._question, [parsed.verdict, named.verdict])
        if isinstance(verdict, Refused):
            return Heard(replace(verdict, span=None, choices=()), None, (), leans=True)
        return parsed

    def _others_in_force(self) -> list[Slot]:
        return [
            x for _, own in self._said for x in own if x.sort in ("value", "period", "condition")
        ]

    def _gave_one_thing(self) -> bool:
        query = self._last.query
        listed = isinstance(query, Project) and query.of is not None
        return listed and len(self._reader.survivors.result(query)) == 1

    def _added(self) -> Heard | None:
        phrase, world = phrase_of(self._question), self._reader.world
        new = slots(world, self._asked, None)
        start = self._question.find(phrase)
        opens = any(x.span[0] == start and x.sort in ("type", "amount") for x in new)
        asks = Typed(phrase, (0, len(phrase))).opens("who|how_many|aux|'when|'where|'how")
        whole = any(x.span == (start, start + len(phrase)) and x.span in x.cores for x in new)
        opens = opens or whole or Typed(phrase, (0, len(phrase))).ends("prep|aux|not|per")
        asks = asks and not narrows(self._question)  # "only when it rains"
        unknown = len(self._asked.mentions.known) < len(self._asked.mentions.tokens)
        if not phrase or opens or asks or unknown or self._points_within(start, len(phrase)):
            return None
        if swaps(world, self._said, self._question, self._asked, any_word=False):
            return None  # it has its place, and did not fit there
        if self._may_be_of_groups() and Typed(phrase, (0, len(phrase))).reads("'the? function"):
            return None
        sound: list[Heard] = []
        for first, *rest in dict.fromkeys((folded(self._replay, self._texts), self._texts)):
            own = self._slots(self._replay.last([first]))
            options = (self._anew((x, *rest), ()) for x in with_phrase(first, own, phrase))
            sound = sound or [x for x in options if keeps_all(self._last, x.verdict)]
        chosen = [x.verdict for x in sound if isinstance(x.verdict, Chosen)]
        drawn = chart_aside(world, tokenize(self._question))
        if not chosen or (chosen[0].query == self._last.query and not drawn):
            return None
        verdict = self._reader.survivors.agreed(self._question, chosen)
        if isinstance(verdict, Refused):
            return Heard(replace(verdict, span=None, choices=()), None, (), leans=True)
        return sound[0]

    def _points_within(self, start: int, length: int) -> bool:
        mentions = self._asked.mentions
        return any(
            start <= mentions.tokens[at].start < start + length for _, at, _ in pronouns(mentions)
        )

    def _unless_emptied(self, parsed: Heard) -> Heard:
        """ "What about Chairs?" after "Laptop" may replace it, though their columns differ."""
        new = [x for x in slots(self._reader.world, self._asked, None) if x.sort != "word"]
        values, words = self._live_values(), self._words
        replacing = words.has("'instead") or words.opens("cue? 'what|'how 'about")
        bare = len(new) == 1 and phrase_of(self._question) == self._question[slice(*new[0].span)]
        if not (isinstance(parsed.verdict, Chosen) and values and bare and new[0].sort == "value"):
            return parsed
        if narrows(self._question) or edits_earlier(parsed):
            return parsed
        turn, old = values[-1]
        other = self._rewritten([Swap(turn, old.span, self._question[slice(*new[0].span)])])
        if not isinstance(other.verdict, Chosen) or old.is_denied:
            return parsed
        if words.has("'instead") and len(values) == 1:
            return other
        rows = self._reader.survivors.result(parsed.verdict.query)
        if any(cell for row in rows for cell in row[-1:]):
            kept = self._texts[turn][slice(*old.span)]
            return noted(parsed, "doubt", f"{kept!r} was kept as well.") if replacing else parsed
        message = "It could narrow the earlier question, or replace a part of it. Ask one of them."
        refused = either(self._reader.wording, [other.verdict, parsed.verdict], message)
        return Heard(refused, None, (), leans=True)
