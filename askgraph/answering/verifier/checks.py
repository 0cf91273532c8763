"""The checks that a reply goes through, in order, and the verdict that they come to."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from pathlib import Path

from askgraph.answering.asking import answer
from askgraph.answering.browsing.evidence import read_query
from askgraph.answering.dialogue.turns import NEW_QUESTION
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Reply
from askgraph.answering.verdict import Chosen
from askgraph.answering.verifier.audit import Audit
from askgraph.answering.verifier.comparison import (
    AcrossReleases,
    differences,
    same_rows,
    shown_otherwise,
)
from askgraph.answering.verifier.findings import Finding, Findings, Verdict, Verification, quoted
from askgraph.answering.verifier.follow_ups import check_context, heard_again
from askgraph.answering.verifier.proposed import check_proposal
from askgraph.answering.verifier.quotes import check_conflict
from askgraph.answering.verifier.recount.cells import Held
from askgraph.answering.verifier.releases import earlier_ids
from askgraph.reasoning.algebra.shapes import PlanError

_SUMMARIES: dict[Verdict, str] = {
    "verified": "Verified: the data gives this reply.",
    "false": "False: this reply is not what its data gives.",
    "changed": "Changed: the data or the model is not what this reply was made from.",
    "unconfirmed": "Unconfirmed: an earlier release made this reply, and this one differs.",
}
_UNHASHED = "Unconfirmed: either the data has changed or this reply is false."
_UNSURE = "Unconfirmed: a part of this reply cannot be accounted for."
_PARTLY = "Verified in part: nothing is amiss, but not all of this reply could be checked."
_EARLIER = (
    "Verified in part: an earlier release made this reply, so its wording is not vouched for."
)
_PROPOSED = (
    "Verified in part: the data gives this plan's result, but the plan was proposed from outside."
)
_MOST = 20  # problems in one report
_OTHER_DAY = date(2001, 2, 3)


class Verifier:
    """With the `source` and `model` that the reader was opened on, it also knows the replies of
    earlier releases, and looks for each passage in its own file.
    """

    def __init__(
        self,
        reader: Reader,
        source: Path | None = None,
        model: Path | None = None,
    ) -> None:
        self._reader = reader
        source = None if reader.live else source
        self._source, self._model = source, model
        self._folder = source.parent if source and source.is_file() else source
        self._held: Held = {}

    def verify(
        self, reply: Reply, today: date | None = None, unknown: Sequence[str] = ()
    ) -> Verification:
        """`today` stands in where the reply has no date. `unknown` are fields that it had too."""
        found = Findings()
        for where in unknown:
            found.doubt(where, "is no field of this release's replies")
        with self._reader.transaction():
            return self._verify(reply, today, found)

    def _verify(self, reply: Reply, today: date | None, found: Findings) -> Verification:
        _check_form(reply, found)
        if found.problems:
            return _report("false", found)
        day = reply.today or today or date.today()
        if current := reply.snapshot == self._reader.snapshot.id:
            fresh = self._replay(reply, day, found, guessed=not (reply.today or today))
        elif reply.snapshot in self._earlier:
            found.checked.append("snapshot: an earlier release's, of the same data and model")
            fresh = self._replay_earlier(reply, day, found)
        else:
            return self._changed(reply, day)
        if self._reader.live:
            found.skip("snapshot", "the source is live, so its rows of that time are not known")
            if fresh and not fresh.refusal and not found.problems:
                found.skip("rows", "run again on the server, but not recomputed from the cells")
        elif fresh and not fresh.refusal and not found.problems:
            query = read_query(fresh.plan, self._reader.snapshot.schema)
            Audit(self._reader, self._held, found, self._folder).run(query, reply, fresh)
        elif fresh and fresh.refusal and not found.problems:
            check_conflict(self._reader, fresh.refusal, found)
        if found.problems and self._reader.live:
            return _report("unconfirmed", found, _UNHASHED)
        if found.problems:
            return _report("false", found)
        if found.doubts:
            return _report("unconfirmed", found, _UNSURE if current else None)
        if reply.origin == "proposal" or not current:
            return _report("verified", found, _PROPOSED if reply.origin == "proposal" else _EARLIER)
        return _report("verified", found, _PARTLY if found.unchecked else None)

    @cached_property
    def _earlier(self) -> set[str]:
        return earlier_ids(self._source, self._model) if self._source else set()

    def _ask(self, question: str, reply: Reply, day: date, context: Sequence[str] = ()) -> Reply:
        return answer(self._reader, question, day, max(len(reply.rows), 1), context)[0]

    def _follow_up(self, reply: Reply, day: date, found: Findings, exactly: bool) -> Reply | None:
        """What its question gets after the turns before it, where those can be told."""

        def ask(question: str, context: Sequence[str]) -> Reply:
            return self._ask(question, reply, day, context)

        fresh = heard_again(reply, ask, exactly)
        if fresh:
            found.checked.append("question: gives this reply after the turns of its context")
        else:
            check_context(reply, ask, exactly, found)
        return fresh

    def _run(self, reply: Reply, day: date) -> Reply:
        """What the reply's own plan gives. Raises `PlanError`."""
        chosen = Chosen(read_query(reply.plan, self._reader.snapshot.schema))
        fresh = reply_to(self._reader, reply.question, chosen, day, max(len(reply.rows), 1))
        # A plan could give a measure of the model another body, which its reading would hide.
        verdict, _ = self._reader.read(fresh.reading or "", day, why=False)
        if verdict.query != chosen.query:
            raise PlanError("its reading does not give it back")
        return fresh

    def _replay(self, reply: Reply, day: date, found: Findings, guessed: bool) -> Reply | None:
        if reply.origin == "proposal" and not check_proposal(self._reader, reply, day, found):
            return None
        if reply.origin == "proposal":
            found.skip("question", "a proposal is checked from its reading and plan")
        elif reply.origin == "follow_up":
            heard = self._follow_up(reply, day, found, exactly=True)
            if heard and not any(differences(reply.model_dump(), heard.model_dump())):
                found.checked.append("reply: every field is the same when it is run again")
                return heard
        if reply.origin != "question":
            return self._replay_plan(reply, day, found)
        fresh = self._ask(reply.question, reply, day)
        if reply.status != fresh.status or any(differences(reply.plan, fresh.plan)):
            now = f"is refused: {fresh.text}" if fresh.refusal else f"reads {quoted(fresh.reading)}"
            found.problem("plan", f"is not that of the question, which {now}")
            return None
        found.checked.append(f"question: gives this {'refusal' if reply.refusal else 'plan'}")
        # A question that stands alone may yet have been asked after others.
        after = tuple(note for note in reply.notes if note == NEW_QUESTION)
        remarks = next((at for at, note in enumerate(reply.notes) if note in after), 0)
        notes = (*fresh.notes[:remarks], *after, *fresh.notes[remarks:])
        due = fresh.model_copy(update={"notes": notes})
        if reply.refusal and reply.context != fresh.context:
            found.skip("context", "a refusal may keep that of earlier questions")
            due = due.model_copy(update={"context": reply.context})
        different = list(differences(reply.model_dump(), due.model_dump()))
        if different and reply.refusal and guessed:
            # Rival readings spell out relative dates, though the refusal records no date.
            other = self._ask(reply.question, reply, _OTHER_DAY)
            dated = {each.where for each in differences(other.model_dump(), fresh.model_dump())}
            for each in different:
                if each.where in dated:
                    found.skip(each.where, "depends on the day it was asked; give --today")
            different = [each for each in different if each.where not in dated]
        found.problems += different
        if not found.problems and not found.unchecked:
            found.checked.append("reply: every field is the same when it is run again")
        return fresh

    def _replay_plan(self, reply: Reply, day: date, found: Findings) -> Reply | None:
        """Every field that comes from the plan must be what that plan gives."""
        try:
            fresh = self._run(reply, day)
        except PlanError as error:
            (found.problem if reply.plan else found.doubt)("plan", str(error))
            return None
        # Notes on how words were taken come before those that the plan gives.
        remarks = max(len(reply.notes) - len(fresh.notes), 0)
        for place in range(remarks):
            found.skip(f"notes[{place}]", "does not come from the plan")
        own = {"origin": reply.origin, "today": reply.today, "context": reply.context}
        if reply.conditions:
            found.skip("conditions", "come from the words, and not from the plan")
        fresh = fresh.model_copy(update={"conditions": reply.conditions})
        due = fresh.model_copy(update=own | {"notes": reply.notes[:remarks] + fresh.notes})
        found.problems += differences(reply.model_dump(), due.model_dump())
        return fresh

    def _replay_earlier(self, reply: Reply, day: date, found: Findings) -> Reply | None:
        if reply.origin == "follow_up":
            self._follow_up(reply, day, found, exactly=False)
        elif reply.origin == "proposal":
            self._earlier_proposal(reply, day, found)
        question = reply.question if reply.origin == "question" else reply.reading
        asked = fresh = self._ask(question or "", reply, day)
        if any(differences(reply.plan, asked.plan)) and reply.plan is not None:
            try:
                fresh = self._run(reply, day)
            except PlanError as error:
                found.doubt("plan", f"this release cannot run it: {error}")
                return None
            now = f"reads it as {quoted(asked.reading)}"
            if _code(asked) != _code(fresh) or not same_rows(asked, fresh):
                found.doubt("question", f"this release replies {quoted(asked.text)}")
            else:
                found.skip("question", f"this release {now}, which has the same result")
        elif reply.origin == "question":
            found.checked.append("question: is read the same way")
        if _code(reply) != _code(fresh):
            found.doubt("status", f"this release replies {quoted(fresh.text)}")
            return None
        if shown_otherwise(reply, fresh):
            found.doubt("rows", f"this release shows them otherwise: {quoted(fresh.text)}")
            return None
        if reply.plan and reply.reading != fresh.reading:
            meant = self._ask(reply.reading or "", reply, day)
            if not meant.refusal and not same_rows(meant, fresh):
                found.doubt("reading", f"this release answers it with {quoted(meant.text)}")
        AcrossReleases(reply, fresh, found).compare()
        return fresh

    def _earlier_proposal(self, reply: Reply, day: date, found: Findings) -> None:
        """This release may read the question itself. If not, its own rules must allow the plan."""
        own = self._ask(reply.question, reply, day)
        if own.refusal:
            ruled = Findings()
            check_proposal(self._reader, reply, day, ruled)
            found.doubts += [each for each in ruled.problems if each.where != "notes"]
        elif not same_rows(reply, own):
            found.doubt("question", f"this release replies {quoted(own.text)}")

    def _changed(self, reply: Reply, day: date) -> Verification:
        question = reply.question if reply.origin == "question" else reply.reading
        fresh = self._ask(question or "", reply, day)
        found = Findings()
        now = self._reader.snapshot.id
        found.problem(
            "snapshot", f"is {quoted(reply.snapshot[:12])}, but is now {quoted(now[:12])}"
        )
        if _code(reply) == _code(fresh) and same_rows(reply, fresh):
            found.checked.append(
                f"question: still gives {'this refusal' if reply.refusal else 'these rows'}"
            )
        else:
            found.problem("rows", f"the reply is now {quoted(fresh.text)}")
        return _report("changed", found)


def _code(reply: Reply) -> str | None:
    return reply.refusal.code if reply.refusal else None


def _check_form(reply: Reply, found: Findings) -> None:
    """What must hold whatever the data was."""
    if (reply.status == "refused") != (reply.refusal is not None):
        found.problem("status", "does not go with `refusal`")
    if reply.status == "answered" and reply.plan is None:
        found.problem("plan", "is missing")
    shown = len(reply.rows)
    if shown > reply.row_count or reply.truncated != (shown < reply.row_count):
        found.problem("row_count", f"does not go with `truncated` and the {shown:,} rows given")
    if any(len(row) != len(reply.columns) for row in reply.rows):
        found.problem("rows", "do not have one cell for each column")


def _report(verdict: Verdict, found: Findings, summary: str | None = None) -> Verification:
    problems = [*found.problems, *found.doubts]
    if len(problems) > _MOST:
        problems[_MOST:] = [Finding("reply", f"has {len(problems) - _MOST:,} more problems")]
    parts = tuple(found.checked), tuple(problems), tuple(found.unchecked)
    return Verification(verdict, summary or _SUMMARIES[verdict], *parts)
