"""Checks the questions that a refusal would offer, and says how each differs from the user's."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from askgraph.answering.reader import Reader
from askgraph.answering.refusing.rivals import told_apart
from askgraph.answering.reply.model import Offer
from askgraph.answering.teaching.phrases import changes, key_of, lesson
from askgraph.answering.verdict import Chosen, Refused
from askgraph.english.lists import nouns
from askgraph.graph.model.spelling import phrase_lines
from askgraph.reasoning.outcome import Unanswerable
from askgraph.router.meaning import costs

MOST = 3
_TRIES = 14  # questions parsed for the offers of one refusal
_WORK = 2500  # steps of parsing, after which no more are begun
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
            found.append(_offer(question, text))
        if len(found) == MOST:
            break
    return found


def _runs(reader: Reader, chosen: Chosen) -> bool:
    with suppress(Unanswerable):
        reader.executor.check(chosen.query)
        return True
    return False


def _answerable(
    reader: Reader, question: str, refused: Refused, today: date
) -> Iterator[tuple[str, Chosen]]:
    seen, work = set(), 0
    waiting = [x for x in dict.fromkeys((*refused.tries, *refused.guesses)) if changes(question, x)]
    for _ in range(_TRIES):
        if not waiting or work > _WORK:
            return
        each = waiting.pop(0)
        verdict, understanding = reader.read(each, today, why=False)
        spent = isinstance(verdict, Refused) and verdict.code == "over_budget"
        work += understanding.chart.work if understanding else costs.MAX_WORK * spent
        if isinstance(verdict, Refused):
            rivals = told_apart(reader, each, verdict, today, 2) if verdict.choices else []
            found = [(rival.question, rival.choice) for rival in rivals if rival.own]
            waiting += [rival.question for rival in rivals if not rival.own]  # stiff, so last
        else:
            found = [(each, verdict)]
        for text, choice in found:
            if choice.query not in seen and _runs(reader, choice):
                seen.add(choice.query)
                yield text, choice


def _offer(question: str, text: str, change: str = "") -> Offer:
    phrases, made = lesson(question, text), changes(question, text)
    kept = set(key_of(text.replace('"', " "))) | nouns("function word")
    if not made:  # it differs only in its signs
        return Offer(question=text, change=change or "reworded")
    if len(made) > _LOCAL or key_of(phrases[0].say) == key_of(question) != key_of(made[0].said):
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
