"""What a verb may mean in a schema: a taught event, something named after it, or a mere link."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache

from askgraph.english.folding import split_identifier
from askgraph.english.lists import nouns, table
from askgraph.english.morphology import is_a
from askgraph.frozen import frozen
from askgraph.graph.schema import Hop, Relation, Scalar, Schema, Verb
from askgraph.retrieval.schema_words.lexicon import Lexicon, Term
from askgraph.retrieval.schema_words.names import is_hierarchy

Hops = tuple[Hop, ...]


@frozen
class Frame:
    """The event that a verb speaks of. A light verb has none."""

    event: str | None = None
    roles: tuple[tuple[str, Hops], ...] = ()  # "subject", "object" or a preposition
    attributes: tuple[str, ...] = ()  # of the event, named after the verb: "shipped date"
    relations: tuple[str, ...] = ()  # likewise
    measure: str | None = None
    date: str | None = None
    taught: bool = False
    state: tuple[str, Scalar] | None = None  # an attribute, and its value that is the verb itself
    some: str | None = None  # an amount that is above 0 where it happened
    entire: bool = False  # every row of the type is such an event
    idle: bool = False  # a light verb that may stand with nothing to link


@cache
def _listed(heading: str) -> frozenset[str]:
    return frozenset(table("verbs")[heading])


class Verbs:
    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        self._schema = schema
        self._lexicon = lexicon
        self._references = {(each.source, x) for each in schema.relations for x in each.columns}
        self._frames = lru_cache(4096)(self._find_frames)
        self._taught: dict[str, list[Frame]] = defaultdict(list)
        for verb in schema.verbs:
            for phrase in verb.words:
                self._teach(phrase, self._frame(verb))
        for relation in filter(is_hierarchy, schema.relations):
            for heading, upwards in (("serve", True), ("lead", False)):
                for phrase in sorted(nouns(heading)):
                    if phrase.split()[0] not in self._taught or " " in phrase:
                        self._teach(phrase, _between(relation, upwards, phrase.partition(" ")[2]))

    def _frame(self, verb: Verb) -> Frame:
        roles = tuple((r, self._schema.resolve(verb.event, path)[0]) for r, path in verb.roles)
        ends = (self._schema.resolve(verb.event, path) for _, path in verb.roles)
        attributes = tuple(attribute for hops, attribute in ends if attribute and not hops)
        frame = Frame(verb.event, roles, attributes, (), verb.measure, verb.date, taught=True)
        return self._shown_by(frame, verb.event, verb.when) if verb.when else frame

    def _shown_by(self, frame: Frame, event: str, when: str) -> Frame:
        known = self._schema.by_name[event].by_name
        denied = when not in known
        attribute = known[when.removeprefix("not ") if denied else when]
        if attribute.kind == "boolean":
            return replace(frame, state=(attribute.name, not denied))
        if not attribute.flag:
            return replace(frame, some=attribute.name)
        value = attribute.flag[denied]
        typed = Decimal(value) if attribute.kind == "number" else value
        return replace(frame, state=(attribute.name, typed))

    def _teach(self, phrase: str, frame: Frame) -> None:
        """A verb's last word may stand apart from it, as a preposition: "to whom X reports"."""
        named = (f.attributes for f in self.named_after(phrase) if f.event == frame.event)
        frame = replace(frame, attributes=tuple(dict.fromkeys(sum(named, frame.attributes))))
        self._taught[phrase].append(frame)
        stem, _, particle = phrase.rpartition(" ")
        roles = dict(frame.roles)
        if stem and "object" in roles:
            roles.setdefault(particle, roles["object"])
            apart = replace(frame, roles=tuple(roles.items()))
            if apart not in self._taught[stem]:
                self._taught[stem].append(apart)

    def is_listed(self, verb: str) -> bool:
        return verb in self._taught or verb in _listed("light") or verb in table("verbs")

    def light(self, verb: str) -> Frame | None:
        return Frame(idle=verb in _listed("idle")) if verb in _listed("light") else None

    def taught(self, verb: str) -> list[Frame]:
        return self._taught.get(verb, [])

    def named_after(self, verb: str) -> list[Frame]:
        words = self._lexicon.derivatives(verb)
        remote = table("derivations").get(verb, ())
        frames = self._frames(tuple(word for word in words if word not in remote))
        return frames + _besides(self._frames(remote), frames)

    def recorded_as(self, verb: str) -> list[Frame]:
        """Frames found through the nouns that English has for the verb: "buy", "order"."""
        words = () if verb in ("light", "idle", "standing") else table("verbs").get(verb, ())
        return _besides(self._frames(words), self.named_after(verb))

    def _find_frames(self, words: tuple[str, ...]) -> list[Frame]:
        senses: list[Term] = [
            sense
            for word in words
            for sense in self._lexicon.holding(word)
            if word != "year" or self._lexicon.words_of(sense) == ("year",)
        ]
        events = dict.fromkeys(sense.type for sense in senses if sense.kind == "type")
        frames = []
        attributes: dict[str, list[str]] = defaultdict(list)
        relations: dict[str, list[str]] = defaultdict(list)
        for sense in senses:
            if sense.kind == "attribute":
                refers = (sense.type, sense.name) in self._references
                if not refers and not self._schema.attribute(sense.type, sense.name).identifier:
                    attributes[sense.type].append(sense.name)
            elif sense.hop and not sense.hop.inverse:
                relation = self._schema.relation(sense.hop)
                if relation.source != relation.target:
                    relations[relation.source].append(relation.name)
                elif not is_hierarchy(relation):
                    last = split_identifier(relation.name)[-1]
                    upwards = last != "by" and not is_a(last, "doer")
                    frames.append(_between(relation, upwards, last if upwards else ""))
        for owner in dict.fromkeys((*events, *attributes, *relations)):
            named = tuple(dict.fromkeys(attributes[owner])), tuple(relations[owner])
            frames.append(Frame(owner, (), *named, entire=owner in events))
        return list(dict.fromkeys(frames))


def _besides(frames: list[Frame], closer: list[Frame]) -> list[Frame]:
    """Where a type has a `ship_date`, its `delivery_date` is not what "shipped" means."""
    settled = {each.event for each in closer if each.attributes or each.relations}
    return [x for x in frames if x not in closer and (x.entire or x.event not in settled)]


def _between(relation: Relation, upwards: bool, particle: str) -> Frame:
    """The frame of a relation within one type. `upwards`: its subject is the relation's source."""
    far: Hops = (relation.hop,)
    subject, target = ((), far) if upwards else (far, ())
    roles = [("subject", subject), ("object", target), *([(particle, target)] if particle else [])]
    return Frame(relation.source, tuple(roles), taught=True)
