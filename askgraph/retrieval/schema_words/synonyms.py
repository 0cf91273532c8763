"""The model's synonyms, which count only when said whole, and never outbid the data's own words."""

from collections import defaultdict

from askgraph.english.folding import split_identifier
from askgraph.english.morphology import noun
from askgraph.english.spelling import Words
from askgraph.graph.schema import Schema
from askgraph.retrieval.schema_words.terms import Fit, Found, Term

Senses = list[tuple[int, list[Found]]]  # by the number of leading words that have them


def _key(words: Words) -> Words:
    return tuple(map(noun, words))


class Synonyms:
    def __init__(self, schema: Schema) -> None:
        self._terms: dict[Words, list[Term]] = defaultdict(list)
        for entity in schema.types:
            named = [(Term("type", entity.name), entity.synonyms)]
            named += [
                (Term("attribute", entity.name, x.name), x.synonyms) for x in entity.attributes
            ]
            for term, phrases in named:
                for phrase in phrases:
                    self._terms[_key(split_identifier(phrase))].append(term)

    def of(self, words: Words) -> list[Term]:
        return self._terms.get(_key(words), [])

    def weighed(self, words: Words, own: Senses) -> Senses:
        """The senses that the words have by themselves, with those that they have as synonyms."""
        found = dict(own)
        for length in range(1, len(words) + 1) if self._terms else ():
            if terms := self.of(words[:length]):
                found[length] = _weighed(terms, found.get(length, []))
        return sorted(found.items())


def _weighed(terms: list[Term], own: list[Found]) -> list[Found]:
    sure = [x for x in own if x.fit < Fit.PIECE and not (x.derived or x.synonym)]
    members = [x for x in sure if x.sense.kind != "type"]
    if any(x.fit == Fit.WHOLE for x in members):
        return own + [Found(x, Fit.WHOLE, synonym=True) for x in terms if x.kind == "type"]
    if any(x.sense in terms for x in members):  # of several prices, the one that is "the price"
        sure = [x for x in sure if x.sense in terms or x.sense.kind == "type"]
    taken = {x.sense for x in sure}
    free = [x for x in terms if x not in taken and (x.kind == "type" or not members)]
    if all(each.kind == "type" for each in terms):  # "complaint" may still be a `complaint_type`
        sure += [x for x in own if x.fit == Fit.PIECE and x.sense.kind == "attribute"]
    return sure + [Found(each, Fit.WHOLE, synonym=True) for each in free]
