"""Puts a proposal's plan to the rules again. Its rival candidates are not in the reply."""

from datetime import date

from askgraph.answering.proposals.judging import is_open, judge
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Reply
from askgraph.answering.verdict import Refused
from askgraph.answering.verifier.findings import Findings


def check_proposal(reader: Reader, reply: Reply, day: date, found: Findings) -> bool:
    """Whether there is a plan left to run."""
    question = reply.question.encode("utf-8", "replace").decode("utf-8")
    own, understanding = reader.read(question, day)
    if understanding is None or not is_open(reader, reply_to(reader, question, own, day, 1)):
        found.problem("origin", "is `proposal`, but the question takes none")
        return False
    found.checked.append("question: is refused by the grammar, and open to proposals")
    if reply.plan is None:
        if reply.rows or reply.steps or reply.reading:
            found.problem("plan", "is missing")
        found.skip("refusal", "rests on candidates that are not in the reply")
        return False
    verdict, (reason,) = judge(reader, question, understanding, [reply.plan], day)
    if isinstance(verdict, Refused):
        found.problem("plan", f"does not fit the question. {reason}")
    elif not reply.refusal and verdict.remarks[0] not in [(x.code, x.message) for x in reply.notes]:
        found.problem("notes", "lack the one on what could not be accounted for")
    else:
        found.checked.append("plan: passes the rules for proposals")
    return not found.problems
