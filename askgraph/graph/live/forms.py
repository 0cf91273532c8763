"""A stored cell as askgraph reads it, and `fold`, in each server's SQL.

Nothing here depends on a column's collation or on the server's locale.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from askgraph.english.folding import ACCENTS, OWN_LETTERS, fold
from askgraph.graph.live.address import Dialect
from askgraph.graph.live.tables import LiveColumn, LiveTable, literal, quoted

UNFOLDABLE = "askgraph cannot fold the text"  # starts the error that `folded` makes a server raise

_SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_UNSEEN = "\u200b\ufeff"  # of no width, and dropped from the ends of a text
# Where decomposing and lowering differs from `fold`, on either server: archaic letters,
# mathematical sigmas, and letters and marks newer than the Unicode of Trino's Java.
_ODD = (
    "[\u037a\u03f2\u03f9\u1c80-\u1c88\u1d2d\u2c2f\ua7c0\ua7d0\ua7d6\ua7d8\ua7f2-\ua7f4"
    "\U00010570-\U00010595\U00010781-\U000107ba\U0001d6d3\U0001d70d\U0001d747\U0001d781\U0001d7bb"
    "\u0898-\u089f\u08ca-\u08d2\u0c3c\u1715\U00010efd-\U00010eff\U00010f82-\U00010f85\U00011070"
    "\U00011f41\U00011f42\U0001e08f\U0001e2ae\U0001e4ec-\U0001e4ef]"
)
_PREFIX = 12  # characters that `near` looks at
_LETTERS = "øłđ\u2019ς\u0345", "old'\u03c3\u03b9"
_PAIRS = {"ß": "ss", "æ": "ae", "œ": "oe"}


class _Words(NamedTuple):
    """Templates, in which {0} is the operand."""

    text: str  # ordered by code point
    end: str  # of the text, in a regular expression
    matches: str
    replaced: str  # every match of {1}, by {2}
    lower: str  # of any script
    upper: str
    octets: str
    first_code: str
    fail: str
    utc: str
    decimal: str
    float: str


_WORDS: dict[Dialect, _Words] = {
    "postgres": _Words(
        text='(CAST({0} AS TEXT) COLLATE "C")',
        end="$",
        matches="({0} ~ {1})",
        replaced="regexp_replace({0}, {1}, {2}, 'g')",
        lower='(lower(({0}) COLLATE "und-x-icu") COLLATE "C")',
        upper='(upper(({0}) COLLATE "und-x-icu") COLLATE "C")',
        octets="octet_length({0})",
        first_code="ascii({0})",
        fail="CAST(CAST({0} AS INT) AS TEXT)",
        utc="({0} AT TIME ZONE 'UTC')",
        decimal="CASE WHEN abs({0}) < 'Infinity' THEN {0} END",
        # A float's text is its shortest spelling, whereas a cast to NUMERIC keeps 15 digits.
        float="CASE WHEN abs({0}) < 'Infinity' THEN CAST(CAST({0} AS TEXT) AS NUMERIC) END",
    ),
    "trino": _Words(
        text="CAST({0} AS VARCHAR)",
        end="\\z",
        matches="regexp_like({0}, {1})",
        replaced="regexp_replace({0}, {1}, {2})",
        lower="lower({0})",
        upper="upper({0})",
        octets="length(to_utf8({0}))",
        first_code="codepoint(CAST(concat({0}, ' ') AS VARCHAR(1)))",
        fail="CAST(fail({0}) AS VARCHAR)",
        utc="CAST({0} AT TIME ZONE 'UTC' AS TIMESTAMP(6))",
        decimal="{0}",
        float="CASE WHEN is_finite({0}) THEN {0} END",
    ),
}


def written(column: LiveColumn, alias: str) -> str:
    """The cell as the server prints it. A cast would add /32 to an address."""
    cell = f"{alias}.{quoted(column.name)}"
    return f"abbrev({cell})" if column.server_type == "inet" else cell


def is_dated(cell: str) -> str:
    return f"{cell} BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'"


def stored(dialect: Dialect, column: LiveColumn, alias: str) -> str:
    """The cell in its attribute's kind. Text is as it is stored, so it may be only spaces.

    Infinity and NaN are blank. A float is a NUMERIC on PostgreSQL, and stays a float on Trino.
    """
    words = _WORDS[dialect]
    if column.parts:
        parts = ", ".join(value(dialect, part, alias) for part in column.parts)
        return words.text.format(f"concat_ws(' ', {parts})")
    cell = written(column, alias)
    if column.is_made:
        text = f"lower(trim({words.text.format(cell)}))"
        places = enumerate(column.labels, 1)
        arms = (f"WHEN lower({words.text.format(literal(x))}) THEN {at}" for at, x in places)
        return f"CASE {text} {' '.join(arms)} END"
    if column.endless:
        cell = f"CASE WHEN {is_dated(cell)} THEN {cell} END"
    if column.storage == "instant":
        cell = words.utc.format(cell)
    elif column.storage == "timestamp" and dialect == "trino":
        cell = f"CAST({cell} AS TIMESTAMP(6))"
    elif column.storage in ("decimal", "float"):
        cell = (words.decimal if column.storage == "decimal" else words.float).format(cell)
    if column.kind == "date" and column.storage != "date":
        return f"CAST({cell} AS DATE)"
    return words.text.format(cell) if column.kind == "text" else cell


def value(dialect: Dialect, column: LiveColumn, alias: str) -> str:
    """As `stored`, but text is trimmed, and NULL where that leaves nothing."""
    cell = stored(dialect, column, alias)
    return _tidied(cell) if column.kind == "text" else cell


def folded(dialect: Dialect, text: str, strict: bool = True, encoding: str = "utf-8") -> str:
    """`fold` of a text, or NULL for a blank. If `strict`, it fails where the two would differ."""
    words = _WORDS[dialect]
    text = words.text.format(text)
    if encoding == "utf-8":
        slow, unfoldable = _fold_unicode(words, _tidied(text)), _ODD
    else:
        slow, unfoldable = _fold_bytes(text, encoding)
    slow = words.replaced.format(slow, literal(f"[{_SPACES}]+"), "' '")
    plain = words.matches.format(text, literal(f"^[!-~]+(?: [!-~]+)*{words.end}"))
    odd = words.matches.format(text, literal(unfoldable)) if strict else "FALSE"
    failure = words.fail.format(f"'{UNFOLDABLE} ' || {text}")
    return (
        f"CASE WHEN {plain} THEN lower({text}) WHEN {odd} THEN {failure} "
        f"ELSE nullif(trim(BOTH ' ' FROM {slow}), '') END"
    )


def _fold_unicode(words: _Words, text: str) -> str:
    text = words.lower.format(f"normalize({text}, NFKD)")
    text = f"translate({text}, {', '.join(map(literal, _LETTERS))})"
    for letter, pair in (_PAIRS | OWN_LETTERS).items():
        text = f"replace({text}, '{letter}', '{pair}')"
    bare = words.replaced.format(text, literal(ACCENTS), "''")
    return f"normalize({bare}, NFC)"


def _fold_bytes(text: str, encoding: str) -> tuple[str, str]:
    """For a PostgreSQL that is not in Unicode: the SQL, and a pattern for what it cannot fold."""
    held = repertoire(encoding)
    folds = {letter: fold(f"a{letter} a")[1:-2] or " " * letter.isspace() for letter in held}
    folds = {x: y for x, y in folds.items() if all(z.isascii() or z in held for z in y)}
    single = {letter: folded for letter, folded in folds.items() if len(folded) == 1}
    text = (
        f"translate(lower({text}), {literal(''.join(single))}, {literal(''.join(single.values()))})"
    )
    for letter in (each for each in folds if each not in single):
        text = f"replace({text}, {literal(letter)}, {literal(folds[letter])})"
    return text, f"[^\x01-\x7f{''.join(folds)}]"


@cache
def repertoire(encoding: str) -> str:
    """The characters beyond ASCII of a single-byte encoding."""
    return bytes(range(128, 256)).decode(encoding, "ignore")


def is_ascii(dialect: Dialect, text: str, encoding: str) -> str:
    if encoding != "utf-8":
        return f"({text} !~ '[^\x01-\x7f]')"
    return f"length({text}) = {_WORDS[dialect].octets.format(text)}"


def near(dialect: Dialect, text: str, folds: Collection[str], encoding: str) -> str:
    """A quick test that every text passes whose folded form starts with one of `folds`."""
    words = _WORDS[dialect]
    text = words.text.format(text)
    starts = [each.partition(" ")[0] for each in folds]
    length = min([_PREFIX, *map(len, starts)])
    if not (starts and length):
        return "TRUE" if starts else "FALSE"
    wanted = ", ".join(sorted({literal(start[:length]) for start in starts}))
    return (
        f"(lower(substr({text}, 1, {length})) IN ({wanted}) "
        f"OR NOT {is_ascii(dialect, text, encoding)} "
        f"OR {words.first_code.format(text)} <= 32)"
    )


def spellings(
    dialect: Dialect,
    table: LiveTable,
    column: LiveColumn,
    folds: Collection[str] | None,
    encoding: str,
) -> str:
    """A query for `folded` and `shown`: the commonest spelling of these folded forms, or of all."""
    words, cell = _WORDS[dialect], stored(dialect, column, "s")
    close = "TRUE" if folds is None else near(dialect, cell, folds, encoding)
    wanted = "IS NOT NULL" if folds is None else f"IN ({', '.join(map(literal, folds))})"
    # The test of `n` keeps the planner from folding each row, rather than each spelling.
    counted = (
        f"SELECT CASE WHEN n > 0 THEN {folded(dialect, 'raw', False, encoding)} END AS folded, "
        "raw, n "
        f"FROM (SELECT {cell} AS raw, count(*) AS n FROM {table.sql} AS s "
        f"WHERE {close} GROUP BY 1) a"
    )
    shown = f"normalize({_tidied('raw')}, NFC)"
    if encoding != "utf-8":
        shown, words = _tidied("raw"), words._replace(lower="lower({0})", upper="upper({0})")
    rivals = (
        f"SELECT folded, {shown} AS shown, sum(n) AS n "
        f"FROM ({counted}) b WHERE folded {wanted} GROUP BY 1, 2"
    )
    # Ties go as in a snapshot: "Late" is preferred to "late", and that to "LATE".
    order = (
        f"n DESC, shown = {words.upper.format('shown')}, shown = {words.lower.format('shown')}, "
        f"length(shown), {words.octets.format('shown')} DESC, shown"
    )
    return (
        "SELECT folded, shown FROM (SELECT folded, shown, row_number() OVER "
        f"(PARTITION BY folded ORDER BY {order}) AS place FROM ({rivals}) c) d WHERE place = 1"
    )


def _tidied(text: str) -> str:
    return f"nullif(trim(BOTH {literal(_SPACES + _UNSEEN)} FROM {text}), '')"
