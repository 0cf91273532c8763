"""Words that neither the data nor the grammar knows."""

from collections.abc import Sequence

from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import is_english
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Candidate
from askgraph.router.meaning.values import Value
from askgraph.router.parser.lattice import Mentions
from askgraph.router.text.tokens import Token


def is_term(tokens: Sequence[Token], at: int) -> bool:
    """Whether an unknown word in capitals is more likely jargon than a name: "VIP customers"."""
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    labels = (
        bool(following)
        and tokens[at + 1].text.islower()
        and following not in nouns("function word")
    )
    asked = 0 < at < 4 and tokens[at - 1].word in listed("grammar", "before_a_term")
    return tokens[at].text.isupper() and (labels or asked)


def add_unknown(mentions: Mentions, question: str) -> None:
    """Text that stands for itself: what "contains" takes, or a name that the data lacks."""
    tokens = mentions.tokens

    def foreign(at: int) -> bool:
        token = tokens[at]
        capital = at > 0 and tokens[at - 1].word != "." and token.text[:1].isupper()
        return token.kind == "word" and (
            capital or (at not in mentions.known and not is_english(token.word))
        )

    for start, token in enumerate(tokens):
        if token.kind != "sign":
            value = Value(token.text, (token.start, token.end), quoted=token.kind == "quoted")
            own = (
                start in mentions.known
                and not value.quoted
                and len(token.text) > 1
                and token.kind == "word"
                and not any(x[0] == "NAME" and x[1] == start for x in mentions.found)
            )
            mentions.add("TEXT", start, start + 1, Candidate(value, costs.KNOWN_AS_TEXT * own))
            if value.quoted:
                mentions.add("UNKNOWN", start, start + 1, Candidate(value, costs.UNKNOWN_VALUE))
        end = start
        while end < len(tokens) and foreign(end) and not (start and foreign(start - 1)):
            end += 1
        while (
            start < end < len(tokens)
            and tokens[end].kind == "number"
            and question[tokens[end - 1].end : tokens[end].start] == "-"
        ):
            end += 1  # "TRK-450"
        if end > start:
            span = mentions.span(start, end)
            value = Value(question[span[0] : span[1]], span)
            if end > start + 1:
                mentions.add("TEXT", start, end, Candidate(value))
            if not mentions.known.issuperset(range(start, end)) and not is_term(tokens, start):
                mentions.add("UNKNOWN", start, end, Candidate(value, costs.UNKNOWN_VALUE))
