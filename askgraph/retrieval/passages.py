"""Finds the passages that hold every one of some words, and ranks them.

The inverted index gives the candidates, so BM25 never scores the whole corpus. The tables are
described in `graph/documents/storing.py`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, table
from askgraph.english.morphology import is_english, lemma, verb_bases
from askgraph.graph.documents.passage import Excerpt, words_of
from askgraph.graph.snapshot import Snapshot

Row = tuple[str, int]  # an entity: its type and row id
Term = tuple[frozenset[str], ...]  # words in a row, each as the forms that the documents have

MAX_CANDIDATES = 5000
_GOING_ON = frozenset(table("passages")["referring back"])
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|\n\s*\n|\n(?=\s*(?:[-*|•]|\d+[.)])\s?)")


class TooCommonError(Exception):
    """More passages hold the words than are read for one question."""


class Hit(NamedTuple):
    passage: Excerpt
    headed: int  # 2 where its headings hold all the words, 1 where its own hold some, or else 0
    context: str  # the part of its text that holds the other words
    owners: frozenset[Row]  # the entities that it belongs to
    subject: Row | None = None  # which of the entities that were asked about it is for

    @property
    def private(self) -> bool:
        """Whether it is some party's own, and so no general rule."""
        return bool(self.owners) or self.passage.in_contract

    def is_headed_by(self, names: Iterable[str]) -> bool:
        above = set(words_of("\n".join(self.passage.above)))
        return all(above.issuperset(words_of(name)) for name in names)


class Listed(NamedTuple):
    source: str
    title: str
    passages: int


class Links(NamedTuple):
    owners: dict[int, set[Row]]  # by passage
    belonging: dict[Row, set[int]]
    mentioning: dict[Row, set[int]]
    doubted: dict[Row, set[int]]  # these name it or a namesake


@lru_cache(1024)
def _bases(word: str) -> frozenset[str]:
    if not word.isalpha():
        return frozenset((word,))
    bases = {word, singular(word), lemma(word)}
    if word.endswith("ing") and len(bases) == 1:
        bases.update(each for each in verb_bases(word) if is_english(each) and len(each) > 3)
    contracts = listed("documents", "contract")
    return frozenset(contracts if bases & contracts else bases)


class PassageIndex:
    """Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # A question is searched once to read it, and again to answer it.
        self.search = lru_cache(8)(self._search)

    def _fetch(self, sql: str, *parameters: object) -> list[Any]:
        with self._snapshot.cursor() as cursor:
            return cursor.execute(sql, parameters).fetchall()

    @cached_property
    def documents(self) -> tuple[Listed, ...]:
        if not self._fetch("SELECT 1 FROM duckdb_tables() WHERE table_name = '_passages'"):
            return ()
        listed = "SELECT source, title, count(*) FROM _passages GROUP BY ALL ORDER BY source"
        return tuple(Listed(*row) for row in self._fetch(listed))

    @cached_property
    def links(self) -> Links:
        links = Links(*(defaultdict(set) for _ in range(4)))  # type: ignore[arg-type]
        rows = self._fetch("SELECT * FROM _passage_links") if self.documents else []
        for passage, owner, row, belongs, certain in rows:
            if belongs:
                links.owners[passage].add((owner, row))
            sure = links.belonging if belongs else links.mentioning
            (sure if certain else links.doubted)[owner, row].add(passage)
        return Links(*map(dict, links))  # type: ignore[arg-type]

    @cached_property
    def _by_base(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for (word,) in self._fetch("SELECT word FROM _postings") if self.documents else ():
            for base in _bases(word):
                words[base].append(word)
        return dict(words)

    @cached_property
    def _heads(self) -> str:
        """Every title and heading, as words between spaces."""
        rows = self._fetch("SELECT DISTINCT 0, source, title, headings, '', '' FROM _passages")
        texts = {text for row in rows for text in Excerpt.of(row).above}
        return " | ".join(f" {' '.join(words_of(text))} " for text in texts)

    def holds(self, text: str) -> bool:
        """Whether each of the words is somewhere in the documents."""
        term = self._term(text)
        return bool(term) and all(term)

    def passages(self, ids: Collection[int]) -> list[Excerpt]:
        if not ids:
            return []
        wanted = ", ".join(map(str, ids))
        rows = self._fetch(f"SELECT * FROM _passages WHERE id IN ({wanted}) ORDER BY id")
        return [Excerpt.of(row) for row in rows]

    def _search(self, words: tuple[str, ...], about: tuple[Row, ...] | None) -> list[Hit]:
        """Every passage that holds the words, the best first. A word with a capital is a name.

        With `about`, each entity has the passages that belong to it or, failing those, the
        general ones that mention it. Raises `TooCommonError`.
        """
        terms = [self._term(word) for word in words]
        if not terms or not all(term and all(term) for term in terms):
            return []
        ids = set.intersection(*(self._posted(forms) for term in terms for forms in term))
        links = self.links
        if about is not None:
            linked = (x.get(row, ()) for row in about for x in (links.belonging, links.mentioning))
            ids &= set().union(*linked)
        if len(ids) > MAX_CANDIDATES:
            raise TooCommonError
        names = [(x, term) for x, term in zip(words, terms, strict=True) if x != x.lower()]
        hits = []
        for passage in self.passages(ids):
            hit = _match(passage, terms, frozenset(links.owners.get(passage.id, ())))
            if hit and (about is not None or all(self._is_its(hit, *name) for name in names)):
                hits.append(hit)
        hits = _ranked(hits, terms)
        return hits if about is None else [x for row in about for x in self._of(row, hits)]

    def _of(self, row: Row, hits: list[Hit]) -> list[Hit]:
        belonging, mentioning = self.links.belonging.get(row), self.links.mentioning.get(row)
        own = [x for x in hits if x.passage.id in belonging] if belonging else []
        if mentioning and not own:
            own = [x for x in hits if x.passage.id in mentioning and not x.private]
        return [hit._replace(subject=row) for hit in own]

    def _is_its(self, hit: Hit, name: str, term: Term) -> bool:
        """A name that heads some passage is asked about there, and not where others mention it."""
        if any(_has(words_of(text), term) for text in hit.passage.above):
            return True
        return f" {' '.join(words_of(name))} " not in self._heads

    def _term(self, text: str) -> Term:
        return tuple(
            frozenset(form for base in _bases(word) for form in self._by_base.get(base, ()))
            for word in words_of(text)
        )

    def _posted(self, forms: frozenset[str]) -> set[int]:
        marks = ", ".join("?" * len(forms))
        rows = self._fetch(f"SELECT passages FROM _postings WHERE word IN ({marks})", *forms)
        return {passage for (passages,) in rows for passage in passages}


def best(hits: Sequence[Hit]) -> list[Hit]:
    """Those to quote: a whole section whose headings hold all the words, or else the best passage
    of each document. A general passage goes before a party's own that fits no better."""
    top: dict[Row | None, tuple[int, bool]] = {}
    for hit in hits:
        grade = hit.headed, not hit.private
        top[hit.subject] = max(top.get(hit.subject, grade), grade)
    chosen: dict[object, Hit] = {}
    for hit in hits:
        if (hit.headed, not hit.private) == top[hit.subject]:
            place = hit.passage.id if hit.headed == 2 else hit.passage.source
            chosen.setdefault((hit.subject, hit.owners, place), hit)
    return list(chosen.values())


def _has(words: Sequence[str], term: Term) -> bool:
    starts = (at for at in range(len(words) - len(term) + 1) if words[at] in term[0])
    return any(all(words[at + n] in forms for n, forms in enumerate(term)) for at in starts)


def _match(passage: Excerpt, terms: list[Term], owners: frozenset[Row]) -> Hit | None:
    """The words that no heading holds must stand together: apart, they say something else."""
    above = [words_of(text) for text in passage.above]
    title = {word for words in above[:2] for word in words}
    left = [x for x in terms if not all(map(title.intersection, x))]
    rest = [x for x in left if not any(_has(words, x) for words in above[2:])]
    if not rest:
        return Hit(passage, 2, passage.text, owners)
    for context in _contexts(passage.text):
        words = words_of(context)
        if all(_has(words, term) for term in rest):
            return Hit(passage, int(len(rest) < len(left)), context, owners)
    return None


def _contexts(text: str) -> Iterator[str]:
    """Each sentence with the next, if that refers back, or with what opens its list or table."""
    sentences = [each for each in _SENTENCE_END.split(text) if each.strip()]
    lead = ""
    for sentence, following in pairwise([*sentences, ""]):
        item = sentence.lstrip()[0] in "-*|•"
        goes_on = not _GOING_ON.isdisjoint(words_of(following)[:3])
        yield f"{lead}\n{sentence}" if item else f"{sentence}\n{following * goes_on}"
        if not item or (sentence.lstrip()[0] == "|" and not lead.startswith("|")):
            lead = sentence.strip() if item or sentence.rstrip().endswith(":") else ""


def _ranked(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """By where the words stand and then by BM25L. A whole section keeps its order."""
    scores = [0.0] * len(hits)
    if sum(hit.headed < 2 for hit in hits) > 1:
        from rank_bm25 import BM25L  # type: ignore[import-untyped]

        asked = {form: min(forms) for term in terms for forms in term for form in sorted(forms)}
        texts = (words_of("\n".join((*hit.passage.headings, hit.passage.text))) for hit in hits)
        corpus = [[asked.get(word, word) for word in words] or [""] for words in texts]
        scores = BM25L(corpus).get_scores(sorted(set(asked.values())))
    order = [
        (-hit.headed, 0 if hit.headed == 2 else -round(score, 9), at)
        for at, (hit, score) in enumerate(zip(hits, scores, strict=True))
    ]
    return [hits[at] for *_, at in sorted(order)]
