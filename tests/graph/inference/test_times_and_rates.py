"""Durations, offsets, the fiscal year and the parts of rates: inferred, or set by a model."""

from datetime import date
from decimal import Decimal

import pytest

import askgraph
from askgraph.errors import ModelError

SHIFTS = """shift_id,start_time,end_time
1,2025-03-29T23:30:00+01:00,2025-03-30T07:30:00+02:00
2,2025-03-31T00:30:00+02:00,2025-03-31T08:30:00+02:00
"""
BILLS = """bill_id,bill_date,fiscal_year,amount
1,2023-06-30,2023,1
2,2023-07-01,2024,20
3,2023-10-01,2024,300
4,2024-07-02,2025,4000
"""
MAILINGS = """mailing,team,sent,opened,open_rate
A,North,10,5,50.0
B,North,990,99,10.0
C,South,300,45,15.0
D,South,700,140,20.0
"""


def load(folder, model="", **tables):
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text)
    if model:
        (folder / "askgraph.yaml").write_text(f"version: 1\n{model}\n")
    return askgraph.load(folder)


def rows(knowledge, question):
    reply = knowledge.ask(question, today=date(2024, 8, 1))
    assert reply.status == "answered", reply.text
    return list(reply.rows)


def test_a_time_is_as_written_and_a_duration_respects_the_offsets(tmp_path):
    shifts = load(tmp_path, shifts=SHIFTS)
    assert rows(shifts, "number of shifts by hour") == [(0, 1), (23, 1)]
    assert rows(shifts, "How many shifts were there on 31 March 2025?") == [(1,)]
    assert rows(shifts, "total duration in hours") == [(15,)]
    assert rows(shifts, "total hours between start time and end time") == [(15,)]


def test_the_model_may_set_a_time_zone(tmp_path):
    shifts = load(tmp_path, "time_zone: Europe/London", shifts=SHIFTS)
    assert rows(shifts, "number of shifts by hour") == [(22, 1), (23, 1)]
    assert rows(shifts, "total duration in hours") == [(15,)]


def test_an_unknown_time_zone_is_named(tmp_path):
    with pytest.raises(ModelError, match="Europe/London"):
        load(tmp_path, "time_zone: Europe/Lundon", shifts=SHIFTS)


def test_a_stored_duration_gets_its_unit_from_the_dates(tmp_path):
    stays = "stay_id,check_in,check_out,length\n" + "".join(
        f"{n},2024-01-01,2024-01-{1 + 4 * n:02},{4 * n}\n" for n in (1, 2, 3)
    )
    assert rows(load(tmp_path, stays=stays), "How many stays lasted over a week?") == [(2,)]


@pytest.mark.parametrize(
    ("question", "total"),
    [
        ("total amount in FY2024", 320),
        ("total amount in FY 2023/24", 320),
        ("total amount in fiscal Q2 2024", 300),
        ("total amount in Q1 FY24", 20),
        ("total amount last fiscal year", 320),
        ("total amount this financial year", 4000),
        ("total amount in calendar year 2024", 4000),
    ],
)
def test_the_fiscal_year_is_inferred_from_its_column(tmp_path, question, total):
    assert rows(load(tmp_path, bills=BILLS), question) == [(total,)]


def test_the_fiscal_year_is_set_or_asked_for(tmp_path):
    bills = "bill_id,bill_date,amount\n1,2024-03-31,1\n2,2024-04-01,20\n"
    assert "fiscal_year_start" in load(tmp_path, bills=bills).ask("total amount in FY2024").text
    ending = load(tmp_path, "fiscal_year_start: April")
    assert rows(ending, "total amount by fiscal quarter") == [(2024, 4, 1), (2025, 1, 20)]
    starting = load(tmp_path, "fiscal_year_start: April\nfiscal_year_named_for: start")
    assert rows(starting, "total amount by fiscal year") == [(2023, 1), (2024, 20)]
    assert rows(starting, "total amount in FY2024") == [(20,)]


def test_a_stored_rate_is_pooled_from_its_parts(tmp_path):
    mailings = load(tmp_path, mailings=MAILINGS)
    assert rows(mailings, "What is the overall open rate?") == [(Decimal("14.45"),)]
    assert rows(mailings, "Which team has the best open rate overall?") == [
        ("South", Decimal("18.5"))
    ]
    assert rows(mailings, "Which mailing has the highest open rate?") == [("A", 50)]


def test_a_unit_is_converted_or_refused(tmp_path):
    calls = "call_id,wait,talk_seconds,dep_delay\n1,4000,90,30\n2,20,200,150\n"
    knowledge = load(tmp_path, calls=calls)
    assert rows(knowledge, "How many calls have a talk over 2 minutes?") == [(1,)]
    assert rows(knowledge, "How many calls have a dep delay between 2 and 3 hours?") == [(1,)]
    assert "hardly in hours" in knowledge.ask("How many calls have a wait over 2 hours?").text
    assert knowledge.ask("How many calls have a talk over 2 km?").status == "refused"


def test_an_hour_that_is_a_value_splits_nothing(tmp_path):
    staff = "person_id,timestamp,paid\n1,2024-01-01 09:10,hour\n2,2024-01-01 10:20,year\n"
    knowledge = load(tmp_path, people=staff)
    assert "hour of" not in (knowledge.ask("How many people are paid by the hour?").reading or "")
    assert rows(knowledge, "number of people by hour of day") == [(9, 1), (10, 1)]
