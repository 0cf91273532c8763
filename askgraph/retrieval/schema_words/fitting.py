"""How well some words of a question fit one name."""

from typing import NamedTuple

from askgraph.english.lists import nouns
from askgraph.english.spelling import Words
from askgraph.retrieval.schema_words.names import Name
from askgraph.retrieval.schema_words.terms import Fit, Found
from askgraph.retrieval.schema_words.thesaurus import Via


class Said(NamedTuple):
    """One way to take some words of a question."""

    forms: tuple[Words, ...] = ()  # for each word, the schema's words that it may be
    glue: frozenset[str] = frozenset()
    via: Via = Via.ITSELF


def fitted(name: Name, way: Said) -> Found | None:
    said, glued, synonym = way.forms, way.glue, way.via != Via.ITSELF
    # "Shops have stock" is not `shop_stock`, though "stock of shops" is.
    loose = nouns("loose glue") if name.sense.kind == "attribute" else frozenset()
    # "Research and development" is `research_development`, if its words are nothing apart.
    pair = glued == {"and"} and "and" not in name.glue
    if pair and name.sense.kind == "attribute" and name.words == tuple(x[0] for x in said):
        apart = (name.free | name.light | nouns("suffix")).intersection(name.words)
        return None if apart or synonym else Found(name.sense, Fit.PART)
    if not glued <= name.glue | loose | nouns("free glue"):
        return None
    unsaid = list(name.words)
    derived = False
    places = []
    for forms in said:
        word = next((form for form in forms if form in unsaid), None)
        if word is None:
            return None
        unsaid.remove(word)
        derived |= word != forms[0]
        places.append(name.words.index(word))
    # "Birth date" is "date of birth", but "date birth" hardly is.
    if places != sorted(places) and not glued and name.head == name.words[-1]:
        if name.sense.kind != "attribute":
            return None
        derived = True
    heard = set(name.words).difference(unsaid)
    missing = set(unsaid) - name.free
    if (unsaid and heard <= name.free - nouns("generic")) or (
        name.entire and (missing or len(said) < 2)
    ):
        return None
    # A `favourite_shop` is no "favourite", though an `amount_payment` is an "amount".
    headless = name.head in name.free.intersection(unsaid) and not heard <= nouns("worth")
    if (not name.head and missing) or (headless and name.sense.kind == "attribute"):
        fit = Fit.PIECE
    elif heard & name.free and name.free.intersection(unsaid) and name.sense.kind == "attribute":
        fit = Fit.PIECE  # "order id" for `order_item_id`
    elif not missing:
        fit = Fit.WHOLE
    elif name.sense.kind in ("measure", "condition"):
        return None
    elif (
        missing <= name.light
        and not heard <= name.light
        and name.head not in missing & nouns("unit")
    ):
        fit = Fit.SHORT
    elif name.head in heard and not (derived and len(said) == 1):
        fit = Fit.PART
    elif heard <= name.light or derived:
        return None
    else:
        fit = Fit.PIECE
    if synonym and fit == Fit.PIECE:
        return None
    return Found(name.sense, max(fit, name.fit), derived, synonym)
