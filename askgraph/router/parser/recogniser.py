"""Finds, bottom-up and by form alone, every phrase that the rules can build over a question."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from askgraph.router.parser.rules import RULES, Rule

Ends = int  # a set of positions, as bits
Piece = tuple[str, int, int]  # a symbol, where it starts and where it ends
Item = tuple[int, int]  # a rule's place in `RULES`, and how many of its parts have been found


@lru_cache(4096)
def _positions(ends: Ends) -> tuple[int, ...]:
    return tuple(at for at in range(ends.bit_length()) if ends >> at & 1)


class _State:
    """The rules that fit the symbols read so far, so that those that begin alike share work."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.complete: list[int] = []
        awaited = defaultdict(list)
        for number, first in items:
            parts = RULES[number].parts
            for place in range(first, len(parts)):
                for symbol in parts[place].symbols:
                    awaited[symbol].append((number, place + 1))
                if not parts[place].optional:
                    break
            else:
                self.complete.append(number)
        self.after = {symbol: frozenset(each) for symbol, each in awaited.items()}


_state = cache(_State)


@cache
def _opening(without: frozenset[int]) -> _State:
    return _State((number, 0) for number in range(len(RULES)) if number not in without)


class Forms:
    def __init__(
        self, size: int, words: Iterable[Piece], without: frozenset[int] = frozenset()
    ) -> None:
        self._opening = _opening(without).after
        self._ends: list[dict[str, Ends]] = [{} for _ in range(size + 1)]
        self._rules: list[dict[str, dict[Rule, Ends]]] = [{} for _ in range(size)]
        self._completed: dict[tuple[frozenset[Item], Ends], dict[int, Ends]] = {}
        for symbol, start, end in words:
            self._ends[start][symbol] = self._ends[start].get(symbol, 0) | 1 << end
        for start in reversed(range(size)):
            self._recognise(start)

    def ends(self, symbol: str, start: int) -> tuple[int, ...]:
        return _positions(self._ends[start].get(symbol, 0))

    def cuts(
        self, symbol: str, start: int, end: int
    ) -> list[tuple[Rule, tuple[Piece | None, ...]]]:
        """Each rule that builds the phrase, with each way to lay its parts over the words."""
        return [
            (rule, pieces)
            for rule, ends in self._rules[start].get(symbol, {}).items()
            if ends >> end & 1
            for pieces in self._laid(rule, start, end)
        ]

    def _laid(self, rule: Rule, start: int, end: int) -> list[tuple[Piece | None, ...]]:
        laid: list[tuple[tuple[Piece | None, ...], int]] = [((), start)]
        within, last = (2 << end) - 1, len(rule.parts) - 1
        for place, (symbols, optional, _) in enumerate(rule.parts):
            allowed = 1 << end if place == last else within
            before, laid = laid, []
            for pieces, at in before:
                if optional and allowed >> at & 1:
                    laid.append(((*pieces, None), at))
                here = self._ends[at]
                for symbol in symbols:
                    if symbol in here:
                        for cut in _positions(here[symbol] & allowed):
                            laid.append(((*pieces, (symbol, at, cut)), cut))
        return [pieces for pieces, _ in laid]

    def _recognise(self, start: int) -> None:
        """All that starts later is known by now."""
        known, built, opening = self._ends[start], self._rules[start], self._opening
        agenda = list(known.items())
        while agenda:
            symbol, fresh = agenda.pop()
            if symbol not in opening or not (found := self._completions(opening[symbol], fresh)):
                continue
            for number, ends in sorted(found.items()):
                rule = RULES[number]
                name = rule.category.name
                rules = built.setdefault(name, {})
                rules[rule] = rules.get(rule, 0) | ends
                if new := ends & ~known.get(name, 0):
                    known[name] = known.get(name, 0) | new
                    agenda.append((name, new))

    def _completions(self, items: frozenset[Item], reached: Ends) -> dict[int, Ends]:
        """Where each of the rules can end, having reached one of these positions."""
        found = self._completed.get((items, reached))
        if found is None:
            state = _state(items)
            found = self._completed[items, reached] = dict.fromkeys(state.complete, reached)
            for position in _positions(reached) if state.after else ():
                here = self._ends[position]
                for symbol in here.keys() & state.after.keys():
                    for number, ends in self._completions(
                        state.after[symbol], here[symbol]
                    ).items():
                        found[number] = found.get(number, 0) | ends
        return found
