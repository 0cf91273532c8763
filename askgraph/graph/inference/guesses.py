"""Infers the relations that a source does not declare.

A column's name proposes a target, and its values must bear that out. The weaker the name, the more
of the values must match. Values alone count only for text: small integers overlap by chance.
"""

from enum import IntEnum

from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Draft, Link, Table
from askgraph.graph.inference.overlap import is_tree, overlaps, sharing_values
from askgraph.graph.inference.roles import (
    Words,
    has_people,
    head_place,
    is_code,
    is_misspelt,
    is_named_for,
    is_people,
    is_short_for,
    parts_of,
    type_words,
)


class Clue(IntEnum):
    """What proposes a relation, the strongest first."""

    NAME = 0  # customer_id
    KEY = 1  # the name of the target's key
    ROLE = 2  # origin_port_id, manager_id
    HINT = 3  # cust_id, shipped_by, port
    HIERARCHY = 4  # preceptor_id in a table of people, where no chain of them runs in a circle
    VALUES = 5


# The share of a column's distinct values that must be found in the target.
_NEEDED = dict(zip(Clue, (0.3, 0.5, 0.6, 0.9, 0.9, 0.95), strict=True))
_TELLING = (("name",), ("full", "name"), ("sku",))


def guess_links(draft: Draft) -> list[Link]:
    taken = {column for link in draft.links for column in link.columns}
    targets = [(table, column) for table in draft.tables for column in _targets(table)]
    proposed = [
        (clue, Link("", table, (column,), target, (far,), ""))
        for table in draft.tables
        for column in table.columns
        if column.kind in ("text", "number") and not column.scale
        if column not in taken and not column.hidden
        for target, far in targets
        if far is not column and (clue := _clue(table, column, target, far)) is not None
    ]
    # What a name plainly says is not second-guessed, even if the values do not bear it out.
    named = {link.columns for clue, link in proposed if clue == Clue.NAME}
    proposed = [(c, link) for c, link in proposed if c < Clue.HINT or link.columns not in named]
    unnamed = [link for clue, link in proposed if clue == Clue.VALUES]
    possible = sharing_values(unnamed, draft, holding=r"\pL")
    proposed = [(clue, link) for clue, link in proposed if clue != Clue.VALUES or link in possible]
    proposed = [(c, link) for c, link in proposed if c != Clue.HIERARCHY or is_tree(link, draft)]
    borne_out: dict[Column, list[tuple[tuple[Clue, float, bool], Link]]] = {}
    for (clue, link), share in zip(
        proposed, overlaps([link for _, link in proposed], draft), strict=True
    ):
        column = link.columns[0]
        untestable = not column.filled or not link.target.rows
        if share >= _NEEDED[clue] or (untestable and clue <= Clue.ROLE and parts_of(column)[1]):
            found = f"{int(share * 100)}% of its values"
            by_name = "its name" if untestable else f"its name, and {found}"
            link.basis = found if clue == Clue.VALUES else by_name
            rank = (clue, -share, link.target_columns != link.target.key)
            borne_out.setdefault(column, []).append((rank, link))
    links: list[Link] = []
    for rivals in borne_out.values():
        best = min(rank for rank, _ in rivals)
        first, *tied = (link for rank, link in rivals if rank == best)
        if tied:
            draft.notes.append(undecided([first, *tied]))
        elif not any(_is_reverse(first, other) for other in (*draft.links, *links)):
            links.append(first)
    return [link for link in links if not _is_copy(link, [*draft.links, *links])]


def undecided(rivals: list[Link]) -> str:
    first, names = rivals[0], " or ".join(link.target.name for link in rivals)
    columns = ", ".join(column.name for column in first.columns)
    return f"{first.source.name}.{columns} may refer to {names}. Say which in the model."


def _is_copy(link: Link, links: list[Link]) -> bool:
    """`port_name` beside `port_id` repeats that relation, and is not a second one."""
    return link.target_columns != link.target.key and any(
        (other.source, other.target, other.target_columns)
        == (link.source, link.target, link.target.key)
        and (_stem(other.columns[0])[0] == _stem(link.columns[0])[0])
        for other in links
    )


def _is_reverse(one: Link, other: Link) -> bool:
    return (one.columns, one.target_columns) == (other.target_columns, other.columns)


def _targets(table: Table) -> list[Column]:
    """The columns by which other tables might refer to this one."""
    return [
        column
        for column in table.columns
        if (column,) == table.key
        or (column.unique and (_is_own(column, table) or column.words in _TELLING))
    ]


def _is_own(column: Column, table: Table) -> bool:
    stem, mark = _stem(column)
    return is_named_for(stem, table) or is_misspelt(stem, table) or (not stem and mark is not None)


def _stem(column: Column) -> tuple[Words, str | None]:
    stem, mark = parts_of(column)
    return (stem[:-1], "name") if not mark and stem[-1:] == ("name",) else (stem, mark)


def _clue(table: Table, column: Column, target: Table, far: Column) -> Clue | None:
    stem, mark = _stem(column)
    far_stem, far_mark = _stem(far)
    keyed, own_key = (far,) == target.key, (column,) == table.key
    texts = column.kind == far.kind == "text"
    if not (keyed or texts or mark == far_mark):
        return None
    if target is table:
        return _self_clue(table, column, stem, mark) if (keyed or texts) and not own_key else None
    if own_key and (not stem or is_named_for(stem, table)):
        return None
    # `order_number` may count things, and `orders` and `number_of_orders` surely do.
    sure = texts or is_code(column) or mark == far_mark is not None
    if mark and is_named_for(stem, target):
        return Clue.NAME if sure else Clue.HINT
    if texts and (is_named_for(stem, target) or is_misspelt(stem, target)):
        return Clue.KEY
    if keyed and far_stem and "".join(column.words) == "".join(far.words) and sure:
        owned = is_short_for(far_stem, target) and not is_short_for(stem, table)
        if owned or not own_key:
            return Clue.KEY if owned or is_code(column) or far_mark else Clue.HINT
    if own_key:
        # `refund_payment_id` keys the refunds, each of which is a payment.
        both = is_named_for(stem[:1], table) and is_named_for(stem[1:], target)
        return Clue.HINT if keyed and sure and both else None
    endings = [stem[start:] for start in range(1, len(stem))]
    if any(is_named_for(end, target) or (keyed and end == far_stem) for end in endings) and (
        texts or (mark and sure)
    ):
        return Clue.ROLE if mark else Clue.HINT
    if not keyed:  # a column that holds the names of the people in another table
        personal = texts and far.words[-1:] == ("name",) and is_people(target)
        return Clue.VALUES if personal and column.distinct >= 3 and not column.unique else None
    if _is_hinted(table, column, stem, mark, target):
        return Clue.HINT
    varied = column.distinct >= 3 or (column.distinct == 2 and is_code(far))
    return Clue.VALUES if texts and varied and far.longest > 1 else None


def _is_hinted(table: Table, column: Column, stem: Words, mark: str | None, target: Table) -> bool:
    words = type_words(target.name)
    if not stem or not words:
        return False
    if _names_superior(stem):
        return words[-1] in cues("worker") and not is_people(table)
    if words[-1] in cues("main table") and stem == words[:-1]:
        return is_code(column)
    if stem[: head_place(stem) + 1] == words != stem:  # pilot_in_command_id
        return is_code(column)
    if not mark and stem[-len(words) :] == words:
        role = stem[: -len(words)]
        return not role or role[0] in cues("role") or role[0].endswith("ing")
    if stem[-1] in ("by", "via") and len(stem) == 2 and words[-1].endswith(("er", "or")):
        root = words[-1][:-2]
        return len(root) > 3 and stem[0] in (root, f"{root}ed", f"{root}e", root[:-1])
    short = len("".join(stem)) > 2 and is_short_for(stem, target) and stem != words[: len(stem)]
    return is_code(column) and short and not is_named_for(stem, table)


def _self_clue(table: Table, column: Column, stem: Words, mark: str | None) -> Clue | None:
    role = stem
    for start in range(1, len(stem)):
        if is_short_for(stem[start:], table):
            role = stem[:start]
    if "".join(role) in cues("parent") and (mark or column.kind == "text" or role == ("parent",)):
        return Clue.ROLE
    if _names_superior(role) and (is_people(table) or column.kind == "text"):
        return Clue.ROLE
    if is_code(column) and role != stem and is_named_for(stem[len(role) :], table):
        return Clue.HINT
    senior = bool(role) and (role[-1] in cues("senior") or "".join(role) in cues("senior"))
    if senior and (mark or role[-1] in ("to", "by") or _names_superior(role)) and has_people(table):
        return Clue.HIERARCHY
    coded = column.kind == "text" and len(table.key) == 1 and is_code(table.key[0])
    return Clue.VALUES if coded and column.distinct >= 2 and not column.unique else None


def _names_superior(stem: Words) -> bool:
    return "".join(stem) in cues("superior")
