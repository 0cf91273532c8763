"""The syntax of the model's expressions: text to a tree. It knows nothing of the schema."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

MAX_LENGTH = 2000
MAX_DEPTH = 30

_TOKEN = re.compile(
    r"""(?P<number>[0-9]+(?:\.[0-9]+)?(?!\w))
      | (?P<text>'(?:[^']|'')*'|"(?:[^"]|"")*")
      | (?P<name>(?:\w+|`[^`]+`)(?:\.(?:\w+|`[^`]+`))*)
      | (?P<symbol><=|>=|!=|<>|==|[-+*/=<>(),])""",
    re.VERBOSE,
)
_SPELLINGS = {"<>": "!=", "==": "="}
_KEYWORDS = ("and", "or", "not", "is", "in", "contains", "where", "true", "false")
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "contains")


class ExpressionError(Exception):
    def __init__(self, column: int, problem: str, remedy: str) -> None:
        super().__init__(f"column {column}: {problem}; {remedy}")


@dataclass(frozen=True)
class Term:
    """A token, or a node of the tree. `text` is an operator's or function's name, or a literal."""

    kind: Literal["number", "text", "boolean", "name", "call", "operator", "symbol", "end"]
    text: str
    column: int
    parts: tuple["Term", ...] = ()
    depth: int = 0


def parse(expression: str) -> Term:
    if len(expression) > MAX_LENGTH:
        problem = f"the expression is longer than {MAX_LENGTH} characters"
        raise ExpressionError(MAX_LENGTH, problem, "split it into named measures")
    return _Parser(_tokens(expression)).whole()


def _tokens(expression: str) -> list[Term]:
    tokens, place = [], 0
    while place < len(expression):
        if expression[place].isspace():
            place += 1
            continue
        match = _TOKEN.match(expression, place)
        if match is None:
            character = expression[place]
            if character in "'\"`":
                raise ExpressionError(
                    place + 1, "a quote is left open", f"close it with {character}"
                )
            remedy = "put text in quotes, and an odd name in backticks"
            raise ExpressionError(place + 1, f"{character!r} has no meaning here", remedy)
        text, column, place = match.group(), place + 1, match.end()
        if match.lastgroup == "number":
            tokens.append(Term("number", text, column))
        elif match.lastgroup == "text":
            tokens.append(Term("text", text[1:-1].replace(text[0] * 2, text[0]), column))
        elif match.lastgroup == "symbol" or text.lower() in _KEYWORDS:
            tokens.append(Term("symbol", _SPELLINGS.get(text, text.lower()), column))
        else:
            tokens.append(Term("name", text.replace("`", ""), column))
    return [*tokens, Term("end", "", len(expression) + 1)]


def _too_deep(column: int) -> ExpressionError:
    problem = f"the expression nests more than {MAX_DEPTH} deep"
    return ExpressionError(column, problem, "split it into named measures")


def _node(kind: Literal["call", "operator"], text: str, at: Term, *parts: Term) -> Term:
    depth = 1 + max(part.depth for part in parts)
    if depth > MAX_DEPTH:
        raise _too_deep(at.column)
    return Term(kind, text, at.column, parts, depth)


class _Parser:
    """Recursive descent, a method for each level of precedence, the loosest first."""

    def __init__(self, tokens: list[Term]) -> None:
        self._rest = tokens[::-1]
        self._depth = 0

    def whole(self) -> Term:
        term = self._scoped()
        if self._rest[-1].kind != "end":
            raise self._unexpected("an operator", "put a name with spaces in backticks")
        return term

    def _scoped(self) -> Term:
        term = self._either()
        if word := self._take("where"):
            term = _node("operator", "where", word, term, self._either())
        return term

    def _take(self, *symbols: str) -> Term | None:
        ahead = self._rest[-1]
        return self._rest.pop() if ahead.kind == "symbol" and ahead.text in symbols else None

    def _expect(self, symbol: str) -> Term:
        if token := self._take(symbol):
            return token
        raise self._unexpected(repr(symbol), "add it, or put a name with spaces in backticks")

    def _unexpected(self, wanted: str, remedy: str) -> ExpressionError:
        ahead = self._rest[-1]
        found = "the end" if ahead.kind == "end" else repr(ahead.text)
        return ExpressionError(ahead.column, f"expected {wanted} but found {found}", remedy)

    def _nested(self, read: Callable[[], Term]) -> Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _too_deep(self._rest[-1].column)
        term = read()
        self._depth -= 1
        return term

    def _joined(self, word: str, read: Callable[[], Term]) -> Term:
        parts, joints = [read()], []
        while joint := self._take(word):
            joints.append(joint)
            parts.append(read())
        return _node("operator", word, joints[0], *parts) if joints else parts[0]

    def _chained(self, symbols: tuple[str, ...], read: Callable[[], Term]) -> Term:
        term = read()
        while symbol := self._take(*symbols):
            term = _node("operator", symbol.text, symbol, term, read())
        return term

    def _either(self) -> Term:
        return self._joined("or", lambda: self._joined("and", self._negation))

    def _negation(self) -> Term:
        if word := self._take("not"):
            return _node("operator", "not", word, self._nested(self._negation))
        return self._comparison()

    def _comparison(self) -> Term:
        left = self._sum()
        if symbol := self._take(*_COMPARISONS):
            return _node("operator", symbol.text, symbol, left, self._sum())
        if word := self._take("is"):
            filled = self._take("not")
            if self._rest[-1].text.lower() != "blank":
                raise self._unexpected("'blank'", "compare values with =")
            self._rest.pop()
            test = _node("call", "exists", word, left)
            return test if filled else _node("operator", "not", word, test)
        if word := self._take("not", "in"):
            if word.text == "not":
                self._expect("in")
            self._expect("(")
            test = _node("operator", "in", word, left, *self._arguments())
            return test if word.text == "in" else _node("operator", "not", word, test)
        return left

    def _sum(self) -> Term:
        return self._chained(("+", "-"), lambda: self._chained(("*", "/"), self._operand))

    def _operand(self) -> Term:
        if sign := self._take("-"):
            term = self._nested(self._operand)
            if term.kind == "number" and not term.text.startswith("-"):
                return Term("number", f"-{term.text}", sign.column)
            return _node("operator", "-", sign, Term("number", "0", sign.column), term)
        if truth := self._take("true", "false"):
            return Term("boolean", truth.text, truth.column)
        if self._take("("):
            term = self._nested(self._either)
            self._expect(")")
            return term
        if self._rest[-1].kind in ("symbol", "end"):
            raise self._unexpected("a value", "write a name, a number or quoted text")
        token = self._rest.pop()
        if token.kind == "name" and self._take("("):
            if token.text.lower() == "count" and (self._take("*") or self._rest[-1].text == ")"):
                return _node(
                    "call", "count", token, Term("boolean", "true", self._expect(")").column)
                )
            return _node("call", token.text.lower(), token, *self._arguments())
        return token

    def _arguments(self) -> list[Term]:
        arguments = [self._nested(self._scoped)]
        while self._take(","):
            arguments.append(self._nested(self._either))
        self._expect(")")
        return arguments
