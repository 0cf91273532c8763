"""Checks the questions that a refusal would offer, and says how each differs from the user's."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from askgraph.answering.reader import Reader
from askgraph.answering.refusing.rivals import told_apart
from askgraph.answering.reply.model import Offer
from askgraph.answering.teaching.phrases import changes, key_of, lesson, whole_lesson
from askgraph.answering.verdict import Chosen, Refused
from askgraph.english.lists import listed, nouns
from askgraph.graph.model.spelling import phrase_lines
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Get,
    Project,
    Query,
    This,
    walk,
)
from askgraph.reasoning.algebra.shapes import LOGIC, TESTS
from askgraph.reasoning.outcome import Unanswerable
from askgraph.router.meaning import costs
from askgraph.router.parser.word_classes import spellings

MOST = 3
_TRIES = 12  # questions parsed for the offers of one refusal
_FEW_TRIES = 6  # once there is an offer
_MISSES = 3  # small changes that have no reading, after which no more of those are tried
_WORK = 2500  # steps of parsing, after which no more are begun
_ALIKE = (("how_many", "number_of"), ("extreme", "top"), ("latest",))  # classes of words
_LOCAL = 3  # changes, past which an offer is a rewording of the whole


def offers(reader: Reader, question: str, refused: Refused, today: date) -> list[Offer]:
    """The best first. Each gets an answer, by a plan of its own."""
    if refused.choices:
        rivals = told_apart(reader, question, refused, today)
        return [
            _offer(question, text, change) if own else Offer(question=text, change=change)
            for text, change, own, choice in rivals
            if _runs(reader, choice)
        ]
    named = {each.question: each.text for each in refused.candidates if each.question}
    proposed = () if refused.code == "ambiguous" else (*refused.tries, *refused.guesses)
    found = []
    for text, verdict in _answerable(reader, question, refused, today):
        if text in named or (
            text not in proposed and text == reader.wording.question(verdict.query)
        ):
            found.append(Offer(question=text, change=named.get(text, "one of its readings")))
        else:
            found.append(_offer(question, text, rebuilt=text in refused.rebuilt))
        if len(found) == MOST:
            break
    return found


def _cannot_fail(reader: Reader, query: Query) -> bool:
    """A count has a value whatever is blank. Only units, merging or a server could stop one."""
    types = reader.world.schema.types
    units = any(x.unit_from for each in types for x in each.attributes)
    if reader.live or units or any(each.sources for each in types):
        return False
    match query:
        case Project(None, (Aggregate("count", rows, None),)):
            tests = {each.operator for each in walk(rows) if isinstance(each, Apply)}
            plain = {All, Apply, Const, Filter, Get, This}.issuperset(map(type, walk(rows)))
            return plain and tests <= {*TESTS, *LOGIC} and isinstance(rows, All | Filter)
    return False


def _runs(reader: Reader, chosen: Chosen) -> bool:
    if _cannot_fail(reader, chosen.query):
        return True
    with suppress(Unanswerable):
        reader.executor.check(chosen.query)
        return True
    return False


def _answerable(
    reader: Reader, question: str, refused: Refused, today: date
) -> Iterator[tuple[str, Chosen]]:
    seen, work, mended = (
        set[Query](),
        0,
        False,
    )  # once a slip is mended, guesses are beside the point
    waiting = [x for x in dict.fromkeys((*refused.tries, *refused.guesses)) if changes(question, x)]
    misses = 0
    for tried in range(_TRIES):
        if not waiting or work > _WORK:
            return
        if seen and (tried >= _FEW_TRIES or (mended and waiting[0] not in refused.tries)):
            return
        each = waiting.pop(0)
        edit = each in refused.guesses and each not in refused.rebuilt
        verdict, understanding = reader.read(each, today, why=False)
        spent = isinstance(verdict, Refused) and verdict.code == "over_budget"
        work += understanding.chart.work if understanding else costs.MAX_WORK * spent
        if isinstance(verdict, Refused):
            misses += edit and verdict.code == "unsupported"
            if misses == _MISSES:  # it is the sentence that fails, whatever word is put in
                waiting = [x for x in waiting if x in refused.rebuilt or x not in refused.guesses]
            rivals = told_apart(reader, each, verdict, today, 2) if verdict.choices else []
            found = [(rival.question, rival.choice) for rival in rivals if rival.own]
            waiting += [rival.question for rival in rivals if not rival.own]  # stiff, so last
        else:
            found = [(each, verdict)]
        for text, choice in found:
            if choice.query not in seen and _runs(reader, choice):
                seen.add(choice.query)
                mended = mended or (each in refused.tries and refused.code == "unknown_term")
                yield text, choice


def _kept(text: str) -> set[str]:
    """The words that an offer has, or says another way: "number of" for "how many"."""
    own = set(key_of(text.replace('"', " ")))
    kept = own | nouns("function word") | listed("grammar", "ask")
    for classes in _ALIKE:
        words = {x for name in classes for run in spellings(name) for x in run[-1:] + run[:1]}
        words -= nouns("function word") | {"no", "not"}
        kept |= words if words & own else set()
    return kept


def _offer(question: str, text: str, change: str = "", rebuilt: bool = False) -> Offer:
    phrases = (whole_lesson if rebuilt else lesson)(question, text)
    made, kept = changes(question, text), _kept(text)
    if not made:  # it differs only in its signs
        return Offer(question=text, change=change or "reworded")
    whole = key_of(phrases[0].say) == key_of(question) != key_of(made[0].said)
    if rebuilt or whole or len(made) > _LOCAL:
        left = [word for word in question.rstrip("?. ").split() if not set(key_of(word)) <= kept]
        told = "reworded" + f", without {', '.join(map(repr, left))}" * bool(left)
    else:
        left = [said for said, meant in made if not meant and not set(key_of(said)) <= kept]
        told = "; ".join(_told(*each) for each in made)
    return Offer(
        question=text,
        change=change or told,
        leaves_out=tuple(left),
        phrases=phrases,
        model_lines="\n".join(phrase_lines({each.say: each.means for each in phrases})),
    )


def _told(said: str, meant: str) -> str:
    if said and meant:
        return f"{meant!r} for {said!r}"
    return f"leaves out {said!r}" if said else f"adds {meant!r}"
