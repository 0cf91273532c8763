"""What plans mean, against results worked out by hand, on both engines."""

from datetime import date
from decimal import Decimal
from functools import partial

import pytest
from engine_worlds import write_tables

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
    Path,
    Project,
    Rank,
    Sort,
)
from askgraph.reasoning.algebra.serial import from_json
from askgraph.reasoning.definitions.compiler import compile_definitions
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Citation, Unanswerable

MODEL = """
version: 1
types:
  clients:
    relations: {referrer: {to: clients, columns: [referrer_id]}}
  jobs:
    attributes: {fee: {unit_from: currency}, hours: {unit: h}}
    measures: {rate: fee / hours}
"""
TABLES = {
    "clients": [
        "client_id,name,town,referrer_id",
        "1,Arlo,Évora,3",
        "2,Bryn,evora ,1",
        "3,Cato,Évora,2",
        "4,Dara,,3",
        "5,Esme,Leeds,",
    ],
    "jobs": [
        "job_id,client_id,title,fee,currency,hours,done_at",
        "1,1,Gate,0.10,EUR,3,2024-02-10 08:00:00",
        "2,1,Wall,0.10,EUR,,2024-02-29 23:30:00",
        "3,1,Roof,0.10,EUR,0,2024-03-01 00:00:00",
        "4,2,Path,40,GBP,3,2024-03-15 10:00:00",
        "5,2,Pond,5,EUR,1,2024-03-20 10:00:00",
        "6,3,Shed,60,GBP,,2024-04-02 10:00:00",
        "7,,Step,7,EUR,2,2024-04-05 10:00:00",
    ],
}
CLIENTS, JOBS = All("clients"), All("jobs")
CLIENT, REFERRER = Hop("jobs", "client", "clients"), Hop("clients", "referrer", "clients")
THEIR_JOBS = Follow(THIS, CLIENT.back())
FEE, HOURS, TOWN, DONE = (Get(THIS, name) for name in ("fee", "hours", "town", "done_at"))


def const(value):
    return Const((Decimal(value) if isinstance(value, int) else value,))


def op(operator, *operands):
    return Apply(operator, operands)


def having(of, attribute, value):
    return Filter(of, op("=", Get(THIS, attribute), const(value)))


def one(*columns):
    return Project(None, columns)


def names(of):
    return Project(of, (THIS,))


client, job = partial(having, CLIENTS, "name"), partial(having, JOBS, "title")
EURO_JOBS = having(JOBS, "currency", "eur")


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return write_tables(tmp_path_factory.mktemp("jobs"), MODEL, **TABLES)


@pytest.fixture(scope="module", params=["memory", "sql"])
def executor(request, snapshot):
    return Executor(snapshot, request.param)


@pytest.fixture
def refusal(executor):
    def refuse(query):
        with pytest.raises(Unanswerable) as from_rows:
            executor.rows(query)
        with pytest.raises(Unanswerable) as caught:
            executor.run(query, 1)
        assert caught.value.message == from_rows.value.message
        return caught.value

    return refuse


def notes(executor, query, code):
    return [note.message for note in executor.run(query, 0).notes if note.code == code]


def test_equal_amounts_are_each_added_and_exactly(executor):
    total = Aggregate("sum", Follow(client("Arlo"), CLIENT.back()), FEE)
    assert executor.rows(one(total, op("=", total, const(Decimal("0.3"))))) == (
        (Decimal("0.3"), True),
    )


def test_an_entity_that_many_paths_reach_is_read_once(executor):
    assert executor.rows(one(Aggregate("count", Follow(JOBS, CLIENT)))) == ((3,),)


def test_a_quotient_is_rounded_only_when_shown(executor):
    third = op("/", const(1), Aggregate("sum", job("Gate"), HOURS))
    assert executor.rows(one(third, op("*", third, const(3)))) == (
        (Decimal("0.3333333333333333333333333333"), 1),
    )


def test_quotients_of_rows_add_up_exactly(executor):
    shares = Aggregate("sum", JOBS, op("/", const(1), HOURS))  # 1/3 + 1/3 + 1 + 1/2
    assert executor.rows(one(op("*", shares, const(6)))) == ((13,),)


def test_an_aggregate_may_read_another_over_the_same_set(executor):
    share = op("/", HOURS, Aggregate("sum", JOBS, HOURS))
    assert executor.run(one(Aggregate("sum", JOBS, share)), 0).rows == ((1,),)


def test_numbers_beyond_any_decimal_type_stay_exact(executor):
    huge = op("*", op("*", HOURS, const(10**30)), const(10**30 + 1))
    assert executor.rows(one(Aggregate("sum", JOBS, huge))) == ((9 * 10**30 * (10**30 + 1),),)


def test_text_is_grouped_folded_and_shown_in_its_commonest_spelling(executor):
    query = Project(Group(CLIENTS, (TOWN,)), (Key(THIS), Aggregate("count", Members(THIS))))
    assert executor.rows(query) == (("Évora", 3), ("Leeds", 1), (None, 1))


@pytest.mark.parametrize("text", ["x'); DROP TABLE jobs; --", "%", "a\0b", "\\", "\ud800", "$1 ?"])
def test_a_constant_stays_text(executor, text):
    assert executor.rows(names(Filter(CLIENTS, op("contains", TOWN, const(text))))) == ()


def test_not_includes_blanks_and_unequal_does_not(executor):
    elsewhere = op("not", op("=", TOWN, const("EVORA")))
    assert executor.rows(names(Filter(CLIENTS, elsewhere))) == (("Dara",), ("Esme",))
    assert executor.rows(names(Filter(CLIENTS, op("!=", TOWN, const("EVORA"))))) == (("Esme",),)


def test_blanks_sort_last_either_way(executor):
    for descending, first in ((False, "Arlo"), (True, "Esme")):
        rows = executor.rows(Project(CLIENTS, (THIS,), (Sort(TOWN, descending),)))
        assert (rows[0], rows[-1]) == ((first,), ("Dara",))


def test_entities_with_nothing_are_kept_and_the_limit_only_cuts_what_is_shown(executor):
    query = Project(CLIENTS, (THIS, Aggregate("count", THEIR_JOBS)))
    assert executor.rows(query)[2:] == (("Cato", 1), ("Dara", 0), ("Esme", 0))
    cut = executor.run(query, 2)
    assert (cut.rows, cut.row_count) == ((("Arlo", 3), ("Bryn", 2)), 5)


def test_a_range_holds_the_whole_of_its_last_day(executor):
    february = op("between", DONE, const(date(2024, 2, 1)), const(date(2024, 2, 29)))
    assert executor.rows(one(Aggregate("count", Filter(JOBS, february)))) == ((2,),)


def test_a_cycle_never_leads_an_entity_to_itself(executor):
    assert executor.rows(names(Follow(client("Arlo"), REFERRER, True))) == (("Bryn",), ("Cato",))
    below = Aggregate("count", Follow(THIS, REFERRER.back(), True))
    assert executor.rows(Project(CLIENTS, (below,))) == ((3,), (3,), (3,), (0,), (0,))


def test_a_path_cites_the_row_that_holds_each_link(executor):
    found = executor.run(Path(client("Dara"), job("Shed")), 0)
    assert [(row[0], row[2]) for row in found.rows] == [("Dara", "Cato"), ("Cato", "Shed")]
    assert [step.evidence.rows for step in found.steps[-2:]] == [
        (Citation("clients.csv", "line 5"),),
        (Citation("jobs.csv", "line 7"),),
    ]
    assert executor.rows(Path(client("Esme"), job("Shed"))) == ()


def test_ties_are_all_given_with_a_note(executor):
    query = names(Rank(JOBS, HOURS))
    assert executor.rows(query) == (("Gate",), ("Path",))
    assert notes(executor, query, "tie") == [
        "There is a tie on hours, so 2 are given rather than 1."
    ]
    assert not notes(executor, names(Rank(JOBS, HOURS, count=2)), "tie")
    assert executor.rows(names(Rank(JOBS, HOURS, count=2, nth=True))) == (("Step",),)


def test_an_average_skips_blanks_but_not_zeros(executor):
    query = one(Aggregate("average", Follow(client("Arlo"), CLIENT.back()), HOURS))
    assert executor.rows(query) == ((Decimal("1.5"),),)
    assert notes(executor, query, "blanks") == ["The average skips 1 blank in hours."]


@pytest.mark.parametrize(
    ("month", "codes"),
    [("2024-03", []), ("2024-02", ["partial_period"]), ("2023-03", ["uncovered_period", "empty"])],
)
def test_a_period_that_the_data_does_not_fill_is_noted(executor, month, codes):
    query = one(Aggregate("count", Filter(JOBS, op("=", op("month", DONE), const(month)))))
    assert [note.code for note in executor.run(query, 0).notes] == codes


def test_periods_cut_short_at_either_end_of_a_grouping_are_noted(executor):
    query = Project(Group(JOBS, (op("month", DONE),)), (Key(THIS),))
    assert executor.run(query, 0).columns[0].type == "period"
    assert notes(executor, query, "partial_period")[0].endswith("part of 2024-02 and 2024-04.")


def test_a_definition_is_spelt_out_and_its_unit_derived(executor, snapshot):
    query = Project(job("Pond"), (compile_definitions(snapshot.schema)["jobs", "rate"],))
    assert notes(executor, query, "definition") == ['For jobs, "rate" means fee / hours.']
    assert executor.run(query, 0).columns[0].unit == "EUR/h"


def test_steps_show_each_value_its_rows_and_the_arithmetic(executor):
    hours = [Aggregate("sum", Follow(client(n), CLIENT.back()), HOURS) for n in ("Bryn", "Arlo")]
    steps = executor.run(one(op("-", *hours)), 0).steps
    assert [step.value for step in steps] == ["Bryn", 4, "Arlo", 3, 1]
    assert steps[-1].text == "the difference, 4 - 3"
    evidence = steps[1].evidence
    assert (evidence.count, [row.locator for row in evidence.rows]) == (2, ["line 5", "line 6"])
    assert executor.rows(names(from_json(evidence.plan))) == (("Path",), ("Pond",))


def test_a_ranking_cites_the_rows_behind_its_winner(executor):
    steps = executor.run(names(Rank(CLIENTS, Aggregate("count", THEIR_JOBS))), 0).steps
    assert [(step.value, step.evidence.count) for step in steps] == [(3, 3), ("Arlo", 1)]


def test_a_no_shows_the_value_that_failed(executor):
    busy = Filter(client("Bryn"), op(">", Aggregate("count", THEIR_JOBS), const(2)))
    first, second, *_ = executor.run(one(op("exists", busy)), 0).steps
    assert (first.value, first.evidence.count) == (2, 2)
    assert (second.text, second.value) == ("the test, 2 > 2", False)


def test_an_absence_cites_the_set_searched(executor):
    idle = names(Filter(CLIENTS, op("not", op("exists", THEIR_JOBS))))
    assert [step.evidence.count for step in executor.run(idle, 0).steps] == [7, 2]
    nowhere = names(having(CLIENTS, "town", "Oslo"))
    assert [step.evidence.count for step in executor.run(nowhere, 0).steps] == [5, 0]


def test_no_matching_rows_is_an_answer(executor):
    none = Follow(client("Esme"), CLIENT.back())
    assert executor.rows(one(Aggregate("count", none), Aggregate("sum", none, FEE))) == ((0, 0),)
    assert executor.rows(one(Aggregate("average", none, FEE))) == ()


@pytest.mark.parametrize(
    "query",
    [
        Project(job("Wall"), (THIS, HOURS)),
        Project(job("Wall"), (HOURS,), distinct=True),
        names(Get(job("Wall"), "hours")),
        names(Rank(job("Wall"), HOURS)),
        one(Aggregate("sum", job("Wall"), op("*", HOURS, const(2)))),
        one(op(">", Get(job("Wall"), "hours"), const(1))),
        one(op("exists", Filter(job("Wall"), op(">", HOURS, const(1))))),
    ],
)
def test_blank_cells_are_no_data(refusal, query):
    found = refusal(query)
    assert (found.code, found.message) == ("no_data", "The hours of job Wall is blank.")


def test_a_zero_is_data_but_no_divisor(executor, refusal):
    assert executor.rows(Project(job("Roof"), (HOURS,))) == ((0,),)
    assert "nothing to divide by" in refusal(Project(job("Roof"), (op("/", FEE, HOURS),))).message


def test_a_blank_first_row_does_not_hide_the_rest(executor):
    later = Filter(JOBS, op(">", Get(THIS, "job_id"), const(5)))
    assert executor.run(Project(later, (HOURS,)), 1).rows == ((None,),)


@pytest.mark.parametrize(
    ("query", "values"),
    [
        (one(Aggregate("sum", JOBS, FEE)), [Decimal("12.3"), 100]),
        (Project(Rank(JOBS, FEE), (THIS, FEE)), [7, 60]),
        (Project(JOBS, (THIS,), (Sort(FEE),)), [None, None]),
        (names(Rank(CLIENTS, Aggregate("sum", THEIR_JOBS, FEE))), ["Bryn", "Cato"]),
        (names(Filter(JOBS, op(">", FEE, Aggregate("average", JOBS, FEE)))), [None, "Shed"]),
        (one(op(">", Get(job("Step"), "fee"), Get(job("Shed"), "fee"))), [7, 60]),
    ],
)
def test_mixed_units_give_an_answerable_query_for_each(executor, refusal, query, values):
    found = refusal(query)
    assert found.code == "mixed_units"
    assert [(each.unit, each.value) for each in found.results] == list(
        zip(["EUR", "GBP"], values, strict=True)
    )
    assert all(executor.rows(each.query) for each in found.results)


def test_units_that_the_rows_or_the_groups_keep_apart_are_fine(executor):
    in_euros = executor.run(one(Aggregate("sum", EURO_JOBS, FEE)), 0)
    assert (in_euros.rows, in_euros.columns[0].unit) == (((Decimal("12.3"),),), "EUR")
    currency = Get(THIS, "currency")
    each = Project(Group(JOBS, (currency,)), (Key(THIS), Aggregate("sum", Members(THIS), FEE)))
    assert executor.rows(each) == (("EUR", Decimal("12.3")), ("GBP", 100))
    assert not notes(executor, each, "units")
    assert executor.rows(Project(JOBS, (FEE,), (Sort(currency), Sort(FEE))))[-1] == (60,)
    assert notes(executor, Project(JOBS, (THIS, FEE)), "units")[0].endswith("EUR and GBP.")
    assert executor.rows(names(Rank(JOBS, FEE, within=(currency,)))) == (("Step",), ("Shed",))


def test_fixed_units_do_not_add_either(refusal):
    assert refusal(Project(job("Pond"), (op("+", FEE, HOURS),))).code == "mixed_units"


def test_an_amount_with_a_blank_unit_is_not_taken_to_be_in_the_others(tmp_path):
    model = "version: 1\ntypes: {fares: {attributes: {fee: {unit_from: currency}}}}"
    fares = ["id,fee,currency", "1,2,EUR", "2,3,", "3,,GBP"]
    for engine in ("memory", "sql"):
        executor = Executor(write_tables(tmp_path, model, fares=fares), engine)
        with pytest.raises(Unanswerable) as caught:
            executor.rows(one(Aggregate("sum", All("fares"), FEE)))
        assert caught.value.message.endswith("EUR: 2; no unit: 3.")
