"""From a refused question and some candidates to one reply."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from askgraph.answering.asking import answer
from askgraph.answering.log.entry import Entry, entry_for
from askgraph.answering.proposals.candidates import MAX_CANDIDATES, read_candidate
from askgraph.answering.proposals.rules import Fit
from askgraph.answering.proposals.wants import Wants, wants_of
from askgraph.answering.reader import Reader
from askgraph.answering.refusing.diagnosis import declined
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Note, Reply
from askgraph.answering.survivor import Survivors
from askgraph.answering.verdict import Chosen, Refused
from askgraph.errors import AskgraphError
from askgraph.reasoning.algebra.shapes import PlanError
from askgraph.router.meaning.marks import Reading, Remark
from askgraph.router.understand import Understanding

_OPEN = ("unknown_term", "unsupported")
_LONGEST_REASON = 400


class Judgement(NamedTuple):
    verdict: Chosen | Refused
    reasons: tuple[str, ...]  # one for each candidate


def propose(
    reader: Reader,
    question: str,
    candidates: Sequence[object],
    today: date,
    limit: int,
    record: Callable[[Entry], None] | None,
) -> Reply:
    """Nothing in a candidate need be trusted. `record` gets the entry for the decision log."""
    if isinstance(candidates, str) or not 1 <= len(candidates) <= MAX_CANDIDATES:
        raise AskgraphError(f"Give a list of 1 to {MAX_CANDIDATES} candidates.")
    with reader.transaction():
        reply, understanding = answer(reader, question, today, limit)
        if understanding and is_open(reader, reply):
            judgement = judge(reader, reply.question, understanding, candidates, today)
            reply = _reply(reader, reply.question, judgement, today, limit)
    if record:
        record(entry_for(reply, understanding, reader.world.schema, today, limit))
    return reply


def _reply(reader: Reader, question: str, judgement: Judgement, today: date, limit: int) -> Reply:
    reply = reply_to(reader, question, judgement.verdict, today, limit)
    notes = [Note(code="candidate", message=reason) for reason in judgement.reasons]
    lead = int(bool(reply.notes) and reply.notes[0].code == "proposal")
    update = {
        "origin": "proposal",
        "notes": (*reply.notes[:lead], *notes, *reply.notes[lead:]),
        "context": () if reply.refusal else (reply.reading,),
    }
    return reply.model_copy(update=update)


def is_open(reader: Reader, own: Reply) -> bool:
    """Whether the question was refused only for want of words or grammar."""
    refusal = own.refusal
    if refusal is None or own.plan is not None:
        return False
    # A word that no dictionary has is taken for a missing name, even where it is not written so.
    words = own.question[slice(*refusal.span)] if refusal.span else ""
    coined = refusal.code == "unknown_entity" and words.isalpha() and words.islower()
    unread = refusal.code in _OPEN or coined
    return unread and not declined(reader.world, own.question, parsed=False)


def judge(
    reader: Reader,
    question: str,
    understanding: Understanding,
    candidates: Sequence[object],
    today: date,
) -> Judgement:
    wants = wants_of(question, understanding.mentions, today)
    outcomes = [_weighed(reader, wants, each) for each in candidates]
    fits = [each for each in outcomes if isinstance(each, Fit)]
    if not fits:
        message = "No candidate fits the question. The notes give the reason for each."
        return Judgement(Refused("unsupported", message), _reasons(outcomes, [], None))
    best = min(each.rank for each in fits)
    # Sorted, so that the order of the candidates cannot choose the reading.
    rivals = sorted(
        (each for each in fits if each.rank == best),
        key=lambda each: (len(each.unmentioned), reader.wording.question(each.query)),
    )
    readings = [Reading(each.query, 0.0, tuple(each.namesakes())) for each in rivals]
    verdict = Survivors(reader.world, reader.executor, reader.wording).choose(question, readings)
    if isinstance(verdict, Refused):
        choices = tuple(replace(each, dated=True) for each in verdict.choices)
        verdict = replace(verdict, choices=choices) if _is_dated(wants, rivals) else verdict
        return Judgement(verdict, _reasons(outcomes, rivals, None))
    note = Remark("proposal", _caveat(rivals[0]))
    chosen = Chosen(verdict.query, (note,), _is_dated(wants, rivals[:1]))
    return Judgement(chosen, _reasons(outcomes, rivals, rivals[0]))


def _weighed(reader: Reader, wants: Wants, candidate: object) -> Fit | str:
    """Its fit, or why it is dropped."""
    try:
        fit = Fit(read_candidate(reader, candidate, wants.today), wants, reader.world)
    except PlanError as error:
        return f"valid: {error}"
    return next(fit.objections(), fit)


def _is_dated(wants: Wants, fits: Sequence[Fit]) -> bool:
    relative = any(period.relative for sense in wants.senses for period in sense.periods)
    return relative or any(each.uses_today for each in fits)


def _caveat(fit: Fit) -> str:
    words = ", ".join(fit.unaccounted)
    missed = f"account for {words}" if words else "put the question's words together"
    adds = f" The plan adds {', '.join(fit.unmentioned)}." if fit.unmentioned else ""
    return (
        f"The plan was proposed from outside, as askgraph could not itself {missed}.{adds} "
        "Check the reading."
    )


def _reasons(
    outcomes: Sequence[Fit | str], rivals: Sequence[Fit], winner: Fit | None
) -> tuple[str, ...]:
    def reason(each: Fit | str) -> str:
        if isinstance(each, str):
            return f"is dropped by the rule {each[:_LONGEST_REASON]}"
        if each is winner:
            return "is chosen"
        if each in rivals:
            return "agrees with the chosen one" if winner else "passes the rules, but not alone"
        if each.rank[0] > rivals[0].rank[0]:
            return f"ranks lower: it leaves more words unused ({', '.join(each.unaccounted)})"
        return f"ranks lower: more of it is unmentioned ({', '.join(each.unmentioned)})"

    lines = (f"Candidate {place} {reason(each)}." for place, each in enumerate(outcomes, 1))
    return tuple(line.encode("utf-8", "replace").decode() for line in lines)
