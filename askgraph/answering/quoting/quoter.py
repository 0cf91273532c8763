"""Decides whether a question that the tables cannot read is one that a passage answers."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from askgraph.answering.quoting.question import PassageQuestion, Phrase, Word, passage_question
from askgraph.answering.reply.model import Candidate
from askgraph.answering.verdict import Chosen, Refused
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Follow,
    Passage,
    Plan,
    Project,
    Query,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.wording import Wording
from askgraph.retrieval.passages import Hit
from askgraph.router.meaning.world import World
from askgraph.router.text.tokens import Span
from askgraph.router.understand import Understanding

Verdict = Chosen | Refused

_PHRASES = 8  # noun phrases to read for one question
_CHOICES = 5
_ONLY_QUOTED = "The documents have it, but they are only quoted, and never counted or compared."


class Quoter:
    """`read` gives the tables' verdict on a noun phrase, and `exact` reads a reading back."""

    def __init__(
        self,
        world: World,
        executor: Executor,
        read: Callable[[str, date], Verdict],
        exact: Callable[[str], Query | None],
    ) -> None:
        self._schema = world.schema
        self._naming = {(each.name, each.naming) for each in world.schema.types if each.naming}
        self._quotations = executor.quotations
        self._index = executor.quotations.index
        self._wording = Wording(world.schema)
        self._read = read
        self._exact = exact

    def verdict(
        self, question: str, today: date, understanding: Understanding, refused: Refused
    ) -> Verdict:
        """A passage query, a better reason to refuse, or else the tables' own refusal."""
        if not self._index.documents:
            return refused
        asked = passage_question(question)
        mentions = understanding.mentions
        unknown = {x.start for at, x in enumerate(mentions.tokens) if at not in mentions.known}
        foreign = [word for word in asked.words() if word.span[0] in unknown]
        # With nothing but the tables' words, it is a table question unless a heading says the same.
        documentary = asked.outright or any(self._index.holds(word.text) for word in foreign)
        if foreign and not documentary:
            return refused
        if asked.asks_for_rows(understanding):
            return self._uncomputed(question, refused)
        phrase, subject = self._subject(asked, today, understanding)
        span = phrase.span if phrase else (0, 0)
        if asked.computes(span) or not asked.words(span):
            return self._uncomputed(question, refused)

        # A description such as "hotel customers" may be a general passage's own words.
        if phrase is None or not (phrase.named or asked.computes()):
            query = Passage(None, _texts(asked.words()))
            hits = self._answer(asked, query, documentary)
            if hits and not (phrase and any(hit.private for hit in hits)):
                return self._whose(query, hits, asked)
        if isinstance(subject, Refused):
            return self._reworded(subject, asked, span) if documentary else refused
        query = Passage(_entities(subject), _texts(asked.words(span)))
        chosen = replace(subject, query=query) if subject else Chosen(query)
        if subject and self._answer(asked, query, documentary):
            return chosen
        return (
            (self._unfound(asked.words(span), query, refused) or chosen) if documentary else refused
        )

    def _answer(self, asked: PassageQuestion, query: Passage, documentary: bool) -> list[Hit]:
        """The query's passages, if they can be what the question is after."""
        hits = self._quotations.hits(query)
        if not hits or not any(asked.is_met_by(hit.context) for hit in hits):
            return []
        if asked.outright:
            return hits
        # A passage that only mentions an entity does not speak of it as the largest or a manager.
        parts = (query.about, *walk(query.about)) if query.about else ()
        described = any(isinstance(part, Rank | Follow) for part in parts)
        if described and any(hit.subject not in hit.owners for hit in hits):
            return []
        # One word in passing is no answer, unless it is a noun in the text of the one asked about.
        lone = len(query.words) == 1 and not (query.about and asked.is_noun(query.words[0]))
        if (lone or not documentary) and any(hit.headed < 2 for hit in hits):
            return []
        # A stranger whom a party's clause mentions is not that party.
        strangers = [] if query.about else asked.strangers()
        return [] if any(x.private and not x.is_headed_by(strangers) for x in hits) else hits

    def _subject(
        self, asked: PassageQuestion, today: date, understanding: Understanding
    ) -> tuple[Phrase | None, Verdict | None]:
        """The longest noun phrase for entities of a type that has documents, or else for any."""
        links = self._index.links
        owning = {owner for owners in links.owners.values() for owner, _ in owners}
        found: list[tuple[bool, Phrase, Verdict]] = []
        for phrase in asked.phrases(understanding, self._naming)[:_PHRASES]:
            start, end = phrase.span
            verdict = self._read(" " * start + asked.text[start:end], today)
            about = _entities(verdict)
            if isinstance(verdict, Refused):
                # A name that only the documents have is one of the words to find.
                name = asked.text[slice(*verdict.span or (0, 0))]
                absent = verdict.code == "unknown_entity" and not self._index.holds(name)
                if absent or verdict.code == "ambiguous":
                    rivals = self._rivals(verdict)
                    found.append((not rivals or self._type(rivals[0]) in owning, phrase, verdict))
            elif about and not isinstance(about, All) and not phrase.cut:
                ranked = any(isinstance(node, Rank) for node in (about, *walk(about)))
                owned = self._type(about) in owning
                if (
                    owned
                    or ranked
                    or (phrase.named and self._schema.by_name[self._type(about)].naming)
                ):
                    found.append((owned, phrase, verdict))
            if found and found[-1][0]:
                return found[-1][1:]
        return found[0][1:] if found else (None, None)

    def _type(self, plan: Plan) -> str:
        found = shape(plan, self._schema)
        return found.type or "" if found.sort == "entity" else ""

    def _rivals(self, refused: Refused) -> list[Plan]:
        queries = (self._exact(each.question) for each in refused.candidates if each.question)
        plans = (_entities(Chosen(query)) for query in queries if query)
        return [plan for plan in plans if plan and self._type(plan)]

    def _reworded(self, refused: Refused, asked: PassageQuestion, span: Span) -> Refused:
        """The noun phrase's refusal, with its choices made into whole questions."""
        words = _texts(asked.words(span))
        if rivals := self._rivals(refused):
            return _choice(refused, [self._wording.question(Passage(x, words)) for x in rivals])
        before, after = asked.text[: span[0]], asked.text[span[1] :]
        tries = tuple(f"{before}{each.strip()}{after}" for each in refused.tries)
        return replace(refused, tries=tries, guesses=())

    def _whose(self, query: Passage, hits: list[Hit], asked: PassageQuestion) -> Verdict:
        """Several parties' clauses do not answer a question that names none of them."""
        parties = {hit.owners or hit.passage.source: hit for hit in hits if hit.private}
        if len(parties) < 2 or asked.outright:
            return Chosen(query)
        choices = [self._narrowed(query, hit) for hit in list(parties.values())[:_CHOICES]]
        message = f"The documents say this for {len(parties)} different parties. Name one."
        questions = [self._wording.question(each) for each in (*choices, query)]
        return _choice(Refused("ambiguous", message), questions)

    def _narrowed(self, query: Passage, hit: Hit) -> Passage:
        """The query with the heading, title or file name that best tells this passage apart."""
        heads = filter(None, reversed(hit.passage.above))
        choices = (replace(query, words=(*query.words, head.lower())) for head in heads)
        return min(choices, key=lambda each: len(self._quotations.hits(each)) or math.inf)

    def _uncomputed(self, question: str, refused: Refused) -> Refused:
        start, end = refused.span or (0, 0)
        if refused.code == "unknown_term" and self._index.holds(question[start:end]):
            message = f"{question[start:end]!r} is not a word of the tables. {_ONLY_QUOTED}"
            return replace(refused, message=message)
        return refused

    def _unfound(self, words: list[Word], query: Passage, refused: Refused) -> Refused | None:
        """None where no passage fits, as running the query then gives the reason."""
        absent = [word for word in words if not self._index.holds(word.text)]
        if names := [word for word in absent if word.is_name]:
            if refused.code == "unknown_entity":
                return refused
            message = f"Nothing in the data or the documents is called {names[0].text!r}."
            return Refused("unknown_entity", message, names[0].span)
        if absent:
            message = (
                f"{absent[0].text!r} is in no document. A passage is quoted only if it holds "
                "every word of the question, so use the document's own."
            )
            fewer = replace(query, words=_texts([x for x in words if x not in absent]))
            headed = any(hit.headed == 2 for hit in self._quotations.hits(fewer))
            tries = (self._wording.question(fewer),) if headed else ()
            return Refused("unknown_term", message, absent[0].span, tries=tries)
        if self._quotations.hits(query):
            message = "A passage holds these words, but does not seem to answer the question."
            return Refused("no_data", message, tries=(self._wording.question(query),))
        return None


def _entities(verdict: Verdict | None) -> Plan | None:
    """The set that a query lists, if it does no more."""
    query = verdict.query if isinstance(verdict, Chosen) else None
    return query.of if isinstance(query, Project) and query.columns[0] == THIS else None


def _texts(words: list[Word]) -> tuple[str, ...]:
    return tuple(word.text for word in words)


def _choice(refused: Refused, questions: list[str]) -> Refused:
    candidates = tuple(Candidate(text=each, question=each) for each in questions)
    return replace(refused, candidates=candidates, tries=tuple(questions))
