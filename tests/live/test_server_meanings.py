"""The meanings hold on each server, whatever its own collation, rounding and types would do."""

import re
import unicodedata
from contextlib import closing
from decimal import Decimal

import pytest

from askgraph.english.folding import fold
from askgraph.graph.live import forms
from askgraph.graph.live.address import parse_address
from askgraph.graph.live.drivers import server_at
from askgraph.graph.live.loading import open_live
from askgraph.graph.live.tables import literal
from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Project,
    Rank,
    Sort,
)
from askgraph.reasoning.engine import Select
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.live.engine import LiveEngine
from askgraph.reasoning.sql.session import Budget

THINGS, X = All("things"), Get(THIS, "x")


@pytest.fixture
def things(scratch):
    """Makes a table of one column `x`, from its type and its cells in SQL."""

    def make(kind: str, *cells: str) -> Executor:
        rows = ", ".join(f"({row}, CAST({x} AS {kind}))" for row, x in enumerate(cells, 1))
        scratch.run(
            f"CREATE TABLE things (id INTEGER, x {kind})", f"INSERT INTO things VALUES {rows}"
        )
        return Executor(open_live(scratch.url))

    return make


def opened(scratch, tmp_path, types: str) -> Executor:
    model = tmp_path / "askgraph.yaml"
    model.write_text(f"version: 1\ntypes: {types}", encoding="utf-8")
    return Executor(open_live(scratch.url, model))


def column(executor: Executor, plan=X, of=THINGS, order=()) -> list:
    return [cell for (cell,) in executor.rows(Project(of, (plan,), order))]


def total(executor: Executor, value=X, function="sum"):
    return column(executor, Aggregate(function, THINGS, value), None)[0]


def where(operator: str, value) -> Filter:
    return Filter(THINGS, Apply(operator, (X, Const((value,)))))


def test_every_character_folds_as_in_python_or_is_refused(scratch):
    server = server_at(parse_address(scratch.url))
    known = (chr(code) for code in range(1, 0x20000))
    assigned = [x for x in known if unicodedata.category(x) not in ("Cn", "Cs", "Co")]
    odd = re.compile(forms._ODD)
    letters = [x for x in assigned if not odd.match(x)]
    texts = ["x" + "".join(letters[at : at + 500]) + "x" for at in range(0, len(letters), 500)]
    texts += ["a\n", " Zoë  ẞ\t", "ΟΔΟΣ ΟΔΟΣ", "", " \xa0"]
    values = ", ".join(f"({literal(text)})" for text in texts)
    folded = forms.folded(scratch.dialect, "x")
    found = dict(server.rows(f"SELECT x, {folded} FROM (VALUES {values}) AS t (x)"))
    assert found == {text: fold(text) or None for text in texts}
    assert len(assigned) - len(letters) < 200


def test_a_text_that_cannot_be_folded_is_refused_by_name(things):
    executor = things("VARCHAR", "'plain'", "'\u03f2igma'")
    with pytest.raises(Unanswerable, match=r"cannot fold .*\u03f2igma") as caught:
        column(executor)
    assert caught.value.code == "unsupported"


def test_text_is_grouped_by_its_fold_and_shown_in_its_commonest_spelling(things):
    cells = ["ZOE", " Zoë", "Zoë\t", "late", "LATE", "Late", "a  b", "A B", "_", "", "  "]
    executor = things("VARCHAR", *map(literal, cells), "NULL")
    sizes = Project(Group(THINGS, (X,)), (Key(THIS), Aggregate("count", Members(THIS))))
    assert executor.rows(sizes) == (("_", 1), ("a  b", 2), ("Late", 3), ("Zoë", 3), (None, 3))
    first = Filter(THINGS, Apply("=", (Get(THIS, "id"), Const((Decimal(1),)))))
    assert column(executor, of=first) == ["Zoë"]
    assert column(executor, Get(THIS, "id"), where("=", "zoe ")) == [1, 2, 3]


def test_text_sorts_by_code_point_with_blanks_last_either_way(things):
    executor = things("CHAR(5)", "'ab'", "NULL", "'a c'", "'Z'", "'_z'")
    assert column(executor, order=(Sort(X),)) == ["_z", "a c", "ab", "Z", None]
    assert column(executor, order=(Sort(X, True),)) == ["Z", "ab", "a c", "_z", None]


def test_a_text_stays_text(things):
    texts = ["'); DROP TABLE things; --", "a\\'b\\", "100%_", "{0} %s $1 ?"]
    executor = things("VARCHAR", *map(literal, texts))
    for text in texts:
        assert column(executor, of=where("=", text)) == [text]
    assert column(executor, of=where("contains", "%_")) == ["100%_"]


def test_a_nul_is_compared_or_refused_by_name(things, dialect):
    if dialect == "trino":
        executor = things("VARCHAR", "'a' || chr(0) || 'b'", "'a\ufffdb'")
        assert column(executor, Key(THIS), Group(where("=", "A\0B"), (X,))) == ["a\0b"]
    else:
        with pytest.raises(Unanswerable, match="PostgreSQL cannot hold a text with a NUL"):
            column(things("VARCHAR", "'a'"), of=where("=", "a\0b"))


def test_integers_neither_overflow_nor_divide_as_integers(things):
    executor = things("SMALLINT", "32767", "-32768", "2")
    assert total(executor, Apply("*", (X, X))) == 32767**2 + 32768**2 + 4
    assert total(executor, Apply("abs", (X,))) == 65537
    assert total(executor, function="average") == Decimal("0." + "3" * 28)


def test_a_number_past_38_digits_is_exact(things):
    large = 2**63 - 1
    executor = things("BIGINT", str(large), str(large))
    assert total(executor) == 2 * large
    assert total(executor, Apply("*", (X, Apply("*", (X, X))))) == 2 * large**3


def test_a_product_keeps_every_decimal_place(things):
    executor = things("DECIMAL(30, 12)", "'0.000000000003'")
    assert total(executor, Apply("*", (X, Apply("*", (X, X))))) == Decimal("27e-36")


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("DOUBLE PRECISION", ["0.1", "0.2", "-19.99"]),
        ("DOUBLE PRECISION", ["0.30000000000000004", "2e22", "5e-324"]),
        ("REAL", ["0.1", "9.8"]),
        ("REAL", ["1234.567", "0.15"]),
    ],
)
def test_a_float_is_its_shortest_decimal_spelling(things, kind, cells):
    executor = things(kind, *map(literal, [*cells, "NaN", "-Infinity"]))
    assert column(executor) == [*map(Decimal, cells), None, None]
    assert column(executor, of=where("=", Decimal(cells[0]))) == [Decimal(cells[0])]


def test_nothing_is_kept_of_data_that_may_change(things, scratch):
    executor = things("DOUBLE PRECISION", "1.5", "2")
    assert (total(executor), total(executor, None, "count")) == (Decimal("3.5"), 2)
    scratch.run("INSERT INTO things VALUES (3, 1000.001), (4, NULL)")
    assert (total(executor), total(executor, None, "count")) == (Decimal("1003.501"), 4)
    outcome = executor.run(Project(None, (Aggregate("average", THINGS, X),)), 0)
    assert [note.code for note in outcome.notes] == ["blanks"]


def test_a_unit_that_appears_after_loading_is_not_added_in(scratch, tmp_path):
    scratch.run(
        "CREATE TABLE things (id INTEGER, x INTEGER, currency VARCHAR)",
        "INSERT INTO things VALUES (1, 5, 'EUR'), (2, 6, 'eur')",
    )
    executor = opened(scratch, tmp_path, "{things: {attributes: {x: {unit_from: currency}}}}")
    assert total(executor) == 11
    scratch.run("INSERT INTO things VALUES (3, 7, 'GBP')")
    with pytest.raises(Unanswerable) as caught:
        total(executor)
    assert caught.value.code == "mixed_units"


def test_a_moment_with_a_zone_is_read_in_utc(things):
    executor = things("TIMESTAMP(3) WITH TIME ZONE", "'2024-01-01 00:30:00.250+02:00'")
    assert column(executor) == ["2023-12-31T22:30:00.250000"]
    assert column(executor, Apply("quarter", (X,))) == ["2023-Q4"]


def test_a_hierarchy_is_followed_to_any_depth(scratch, tmp_path):
    chain = ", ".join(f"({row}, {row - 1})" for row in range(1, 14))
    scratch.run(
        "CREATE TABLE things (id BIGINT, parent INTEGER)", f"INSERT INTO things VALUES {chain}"
    )
    link = "{things: {key: id, relations: {above: {to: things, columns: [parent]}}}}"
    last = Rank(THINGS, Get(THIS, "id"))
    above = Aggregate("count", Follow(last, Hop("things", "above", "things"), deep=True))
    assert column(opened(scratch, tmp_path, link), above, None) == [12]


@pytest.mark.parametrize(
    ("kinds", "keys"),
    [
        (["INTEGER", "SMALLINT"], [["-1", "7"], ["2", "-3"], ["2", "0"]]),
        (["BIGINT", "INTEGER"], [["-9000000000", "7"], ["2", "-3"], ["9000000000", "0"]]),
        (["VARCHAR", "DATE"], [["a", "2024-02-01"], ["B", "2024-01-01"], ["B", "2024-01-02"]]),
        (["UUID"], [[f"{x}0000000-0000-0000-0000-0000000000{y}"] for x, y in ("0f", "f0", "f1")]),
    ],
)
def test_rows_are_joined_ordered_and_cited_by_any_key(scratch, tmp_path, kinds, keys):
    keys = [[part.ljust(36, "0") if kinds == ["UUID"] else part for part in key] for key in keys]
    names = ["a", "b"][: len(kinds)]
    columns = ", ".join(map(" ".join, zip(names, kinds, strict=True)))
    first, second, third = (
        ", ".join(f"CAST('{part}' AS {kind})" for part, kind in zip(key, kinds, strict=True))
        for key in keys
    )
    blank = ", ".join(["NULL"] * len(kinds))
    scratch.run(
        f"CREATE TABLE things ({columns})",
        f"INSERT INTO things VALUES ({third}), ({first}), ({second})",
        f"CREATE TABLE uses ({columns}, x INTEGER)",
        f"INSERT INTO uses VALUES ({third}, 5), ({third}, 5), ({first}, 1), ({blank}, 9)",
    )
    listed = f"[{', '.join(names)}]"
    link = f"{{thing: {{to: things, columns: {listed}}}}}"
    executor = opened(
        scratch, tmp_path, f"{{things: {{key: {listed}}}, uses: {{relations: {link}}}}}"
    )
    hop = Hop("uses", "thing", "things")
    assert column(executor, Aggregate("sum", Follow(THIS, hop.back()), X)) == [1, 0, 10]
    outcome = executor.run(Project(None, (Aggregate("count", Follow(All("uses"), hop)),)), 0)
    assert [each.locator for each in outcome.steps[-1].evidence.rows] == [
        ", ".join(map(" ".join, zip(names, key, strict=True))) for key in (keys[0], keys[2])
    ]


@pytest.mark.parametrize(
    ("budget", "limit"), [(Budget(seconds=1), "1 seconds"), (Budget(cells=100), "100 values")]
)
def test_a_question_is_stopped_at_its_budget(scratch, budget, limit):
    rows = ", ".join(f"({row}, {row})" for row in range(1000))
    scratch.run("CREATE TABLE things (id INTEGER, x INTEGER)", f"INSERT INTO things VALUES {rows}")
    every = Get(THINGS, "x")
    query = Project(THINGS, (every, every, every) if budget.seconds == 1 else (X,))
    with (
        closing(LiveEngine(open_live(scratch.url), budget).start()) as run,
        pytest.raises(Unanswerable, match=limit),
    ):
        run.fetch([Select(query, None)])
