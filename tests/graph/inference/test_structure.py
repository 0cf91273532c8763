"""Each inference of structure: what it corrects, where it must not fire, and its setting."""

from datetime import date
from decimal import Decimal

import pytest

import askgraph
from askgraph.graph.model.starter import starter_model

LINES = """order_no,placed,buyer,item,sales,freight
7,2025-01-05,Ida,Kettle,60,5
7,2025-01-05,Ida,Mug,10,5
8,2025-02-01,Jon,Kettle,30,2
9,2025-02-03,Ida,Mug,20,4
9,2025-02-03,Ida,Pan,30,4
"""
HARVEST = "country,year,tonnes\nPeru,2024,5\nChad,2024,7\nFiji,2024,8\nWorld,2024,25\n"
GAMES = """season,home_team,away_team,home_goals,away_goals
2024,Otters,Herons,2,1
2024,Herons,Voles,0,3
2024,Voles,Otters,1,4
2025,Herons,Otters,2,2
"""
WIDE = "farm,2021,2022,2023\nAsh,1,2,3\nElm,10,20,30\n"
LEDGER = "date,payee,amount\n2025-01-01,Acme,900\n2025-01-02,Landlord,-500\n2025-01-03,Baker,-4\n"
TICKETS = "title,severity\nLeak,High\nDraught,Low\nFire,Critical\nSqueak,Medium\n"
COOKS = "name,cuisines\nIda,Thai; Greek\nJon,Greek\nKai,Cajun; Thai\n"
LEADS = "lead_id,name,worth,deleted_at\n1,Quay,5,\n2,Mill,9,2025-01-01\n3,Park,7,\n"
RATES = """plan_id,name,fee,valid_from,valid_to
1,Solo,10,2023-01-01,2023-12-31
1,Solo,12,2024-01-01,
2,Duo,20,2023-01-01,2023-12-31
2,Duo,18,2024-01-01,
"""
GAUGES = "gauge,depth\nA,4\nB,-999\nC,8\n"


@pytest.fixture
def ask(folder):
    def answers(questions, model=None, **tables):
        knowledge = askgraph.load(folder(model, **tables))
        for question, rows in questions.items():
            reply = knowledge.ask(question, today=date(2025, 6, 15))
            found = [row[: len(rows[0])] for row in reply.rows] if rows else list(reply.rows)
            assert sorted(found) == rows, (question, reply.reading or reply.text)
            if rows:
                assert knowledge.ask(reply.reading).plan == reply.plan, reply.reading
        return knowledge

    return answers


def test_orders_inside_a_sheet_are_counted_and_valued_once(ask):
    questions = {
        "how many orders": [(3,)],
        "average order value": [(50,)],
        "total freight": [(11,)],
        "total sales": [(150,)],
        "what is the buyer of order 7": [("Ida",)],
    }
    ask(questions, till=LINES)
    ask({"total freight": [(20,)]}, "types: {till: {things: []}}", till=LINES)


def test_an_id_and_its_name_are_one_thing(ask):
    gifts = "donor_id,donor_name,amount\n1,Ann Lee,5\n2,Ann Lee,6\n1,Ann Lee,7\n3,Bo Ray,9\n"
    ask({"how many donors": [(3,)]}, gifts=gifts)


def test_total_rows_are_left_out_with_a_note_unless_named(ask):
    questions = {
        "total tonnes": [(20,)],
        "How many countries are there?": [(3,)],
        "total tonnes of World": [(25,)],
    }
    knowledge = ask(questions, harvest=HARVEST)
    assert any("left out" in note.message for note in knowledge.ask("total tonnes").notes)
    ask({"total tonnes": [(45,)]}, "types: {harvest: {leave_out: []}}", harvest=HARVEST)
    ask({"total cost": [(9,)]}, bills="item,cost\nTea,2\nJam,3\nBun,4\nTotal,9\n")


def test_a_total_row_is_left_out_of_years_that_were_columns(ask):
    ask({"total value in 2022": [(22,)]}, crops=WIDE + "Total,11,22,33\n")


def test_deleted_and_superseded_rows_are_left_out_unless_asked_for(ask):
    ask({"total worth": [(12,)], "how many leads are deleted": [(1,)]}, leads=LEADS)
    ask({"total fee": [(30,)], "which plan has the highest fee": [("Duo", 18)]}, plans=RATES)


def test_files_of_one_shape_are_one_table(ask):
    parts = {"fares_2023": "route,fare\nA,1\nB,2\n", "fares_2024": "route,fare\nA,10\nC,20\n"}
    knowledge = ask({"total fare": [(33,)], "total fare in 2024": [(30,)]}, **parts)
    assert {"fares_2023", "fares_2024", "fares"} <= knowledge.schema.by_name.keys()


def test_years_as_columns_become_rows(ask):
    questions = {
        "total value by year": [(2021, 11), (2022, 22), (2023, 33)],
        "total value for Elm since 2022": [(50,)],
        "which farm had the most in 2023": [("Elm", 30)],
    }
    ask(questions, crops=WIDE)


def test_a_team_has_its_games_on_both_sides(ask):
    questions = {
        "how many games did the Otters win": [(2,)],
        "which team has the most wins": [("Otters", 2)],
        "total goals conceded by the Herons": [(7,)],
        "how many games did the Herons play": [(3,)],
        "who beat the Voles": [("Otters",)],
    }
    ask(questions, league=GAMES)


def test_a_cell_may_be_a_list(ask):
    questions = {"how many different cuisines are there": [(3,)]}
    ask(questions | {"which cooks have the cuisine Thai": [("Ida",), ("Kai",)]}, cooks=COOKS)


def test_labels_and_versions_have_their_own_order(ask):
    questions = {
        "which ticket has the highest severity": [("Fire",)],
        "how many tickets have a severity above Medium": [(2,)],
    }
    ask(questions, tickets=TICKETS)
    ask({"maximum version": [("2.10",)]}, tills="till,version\nA,2.9\nB,2.10\nC,2.1\n")


def test_marks_for_a_missing_value_are_blanks(ask, load, rows):
    knowledge = ask({"average depth": [(6,)]}, gauges=GAUGES)
    assert any("'-999'" in note.message for note in knowledge.ask("average depth").notes)
    kept = load("types: {gauges: {attributes: {depth: {blanks: []}}}}", gauges=GAUGES)
    assert rows(kept, "gauges", "depth") == [4, -999, 8]
    posts = load(posts="post,ended\nA,2020-01-01\nB,Still serving\nC,2021-01-01\n")
    assert rows(posts, "posts", "ended") == [date(2020, 1, 1), None, date(2021, 1, 1)]
    assert rows(posts, "posts", "ended remark") == [None, "Still serving", None]


def test_money_is_compared_in_the_scale_of_its_column(ask):
    tips = "tip_id,amount_cents\n1,250\n2,1200\n"
    ask({"how many tips have an amount over $10": [(1,)]}, tips=tips)
    wards = "ward,Grant (£000)\nAsh,900\nElm,1500\n"
    ask({"which wards have a grant over 1 million": [("Elm",)]}, wards=wards)


def test_negative_spending_goes_by_its_size(ask):
    questions = {
        "what is the payee of the largest expense": [("Landlord",)],
        "total spending": [(504,)],
        "total amount": [(396,)],
    }
    ask(questions, transactions=LEDGER)


def test_indicators_are_figures_that_are_never_added_together(ask):
    facts = "town,indicator,value\nAsh,Annual rainfall (mm),700\nAsh,Resident population,90\n"
    facts += "Elm,Annual rainfall (mm),800\nElm,Resident population,40\n"
    knowledge = ask({"which town has the highest rainfall": [("Elm", 800)]}, facts=facts)
    assert knowledge.ask("total value").refusal.code == "mixed_units"


def test_dates_and_times_in_several_columns_are_joined(load, rows):
    calls = load(calls="date,time,length\n2025-01-05,9:30,4\n")
    assert rows(calls, "calls", "timestamp")[0].isoformat() == "2025-01-05T09:30:00"
    calls = load(calls="year,month,day,length\n2025,1,5,4\n")
    assert rows(calls, "calls", "date") == [date(2025, 1, 5)]


def test_two_digit_years_keep_to_one_run(load, rows):
    run = load(t="built\n25/1/61\n25/1/68\n25/1/72\n25/1/04\n")
    assert [day.year for day in rows(run, "t", "built")] == [1961, 1968, 1972, 2004]
    ahead = load(t="due\n25/1/24\n25/1/45\n")
    assert [day.year for day in rows(ahead, "t", "due")] == [2024, 2045]


def test_a_row_with_no_name_is_shown_by_its_cells(ask):
    visits = "day,shop,takings\n2025-01-01,Quay,5\n2025-01-02,Quay,9.5\n"
    ask({"which visit has the highest takings": [("2025-01-02", Decimal("9.5"))]}, visits=visits)


def test_a_link_that_misses_rows_is_noted_where_it_is_followed(ask):
    tables = {
        "shops": "shop_id,name\n1,Quay\n2,Mill\n",
        "tills": "till_id,shop_id\n1,1\n2,2\n3,9\n",
    }
    knowledge = ask({}, **tables)
    assert any("1 of the 3 rows" in x.message for x in knowledge.ask("tills per shop").notes)
    assert not knowledge.ask("how many tills").notes


@pytest.mark.parametrize(
    ("setting", "tables"),
    [
        ("leave_out", {"t": "brand,litres\nShell,50\nTotal,20\nEsso,40\nAgip,10\n"}),
        ("leave_out", {"t": "country,sales\nUSA,9\nPeru,4\nChad,5\n"}),
        ("leave_out", {"t": "file,deleted_at\na,2025-01-01\nb,2025-01-02\n"}),
        ("leave_out", {"t": "offer,valid_from,valid_to\na,2025-01-01,2025-02-01\nb,2025-01-01,\n"}),
        ("blanks", {"t": "item,amount\na,4\nb,-999\nc,8\n"}),
        ("blanks", {"t": "item,height\na,-400\nb,-999\nc,800\n"}),
        ("separator", {"t": 'id,author\n1,"Lee, Ann"\n2,"Ray, Ann"\n3,"Lee, Bo"\n'}),
        ("order", {"t": "id,score\n1,2-1\n2,3-0\n3,1-4\n"}),
        ("order", {"t": "id,sex\n1,M\n2,S\n3,L\n"}),
        ("scale", {"t": "id,height_m,per_cent,cases_per_million\n1,2,3,4\n"}),
        ("outgoing", {"t": "day,value\n2025-01-01,-3\n2025-01-02,-4\n2025-01-03,1\n"}),
        ("things", {"t": "month_id,seat_count\n1,2\n1,3\n2,4\n2,4\n"}),
        ("things", {"t": "store_id,store_name\n1,Quay\n1,Mill\n2,Park\n2,Park\n"}),
        ("periods", {"t": "id,sales_2021,cost_2022,staff_2023\n1,2,3,4\n"}),
        ("sides", {"t": "home,away,home_score,away_score\nA,X,1,2\nB,Y,3,4\n"}),
        ("stack", {"buyers": "name,town\nA,B\n", "sellers": "name,town\nC,D\n"}),
        ("time", {"t": "date,time\n2025-01-01,Dinner\n"}),
        ("unit_from", {"t": "category,value\na,1\na,2\nb,3\n"}),
    ],
)
def test_does_not_fire(load, setting, tables):
    assert [x for x in load(**tables).schema.inferences if x.place[-1] == setting] == []


def test_what_is_hidden_is_not_copied_into_a_derived_type(load):
    schema = load("types: {till: {hide: [buyer]}}", till=LINES).schema
    assert "orders" in schema.by_name
    assert all("buyer" not in entity.by_name for entity in schema.types)


def test_the_model_may_speak_of_a_derived_type(ask, load):
    ask({"how many baskets": [(3,)]}, "types: {orders: {words: [basket]}}", till=LINES)
    starter = starter_model(load(till=LINES).schema).partition("version: 1\n")[2]
    assert "orders" in load(starter, till=LINES).schema.by_name
