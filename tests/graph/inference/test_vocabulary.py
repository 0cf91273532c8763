"""What is inferred from a table's words, and where it must not be."""

from functools import cache

import pytest

import askgraph

SHEETS = {
    "Acme-Member-Churn": """memberID,gender,SeniorCitizen,Plan,Line,MonthlyFee,Churn
a1,F,1,Monthly,Fibre optic,30,Yes
a2,M,0,Yearly,No fibre,20,No
a3,F,0,Monthly,Fibre optic,35,No
a4,M,1,Monthly,No fibre,25,Yes
a5,F,0,Yearly,Fibre optic,40,No""",
    "export_17": """ORDERNUMBER,QUANTITYORDERED,PRICEEACH,BUYER,COUNTRY,SECTOR
1,2,10,"Roos, Ida",DEU,Healthcare
2,1,30,"Sato, Jon",CAN,E-commerce
3,4,5,"Teo, Kai",DEU,Healthcare""",
    "shelf": """product,quantity on hand,unit price,reorder level
Awl,2,10,5
Bit,0,30,1
Saw,9,5,3""",
    "thefts": """state,population,total
Ohio,100,7
Utah,50,2
Iowa,70,4""",
    "voyage": """class,sex,age,survived,Freq
1,Female,Adult,Yes,4
1,Male,Adult,No,6
2,Male,Child,Yes,3""",
    "adverts": """day,clicks,impressions,spend,CTR
2025-01-01,10,100,4,0.3
2025-01-02,30,900,6,0.1""",
    "league": """team,won,lost,points for,points against,rank,win %
Owls,3,1,50,20,1,75
Yaks,0,4,90,99,3,0
Emus,2,2,10,30,2,50""",
    "pieshop": """id,date,name,price
1,2025-01-01,apple,4
1,2025-01-01,plum,6
2,2025-01-01,apple,4
3,2025-01-02,apple,4
4,2025-01-02,fig,3""",
    "swabs": """swab date,test type,age,result
2025-01-01,nasal,30,positive
2025-01-01,nasal,40,negative
2025-01-02,oral,50,positive""",
    "laps": """bib,age,finish time minutes
1,30,55
2,41,48""",
    "departures": """carrier,flight,origin,dest,air_time
XA,10,Rye,Ely,50
XA,10,Rye,Ely,55
XB,22,Ely,Rye,60""",
    "term_grades": """room,exam1,exam2,course_grade,lesson_count
A,50,60,55,1
A,70,80,75,2
B,30,40,35,3
B,50,60,55,4
B,50,60,55,5
B,50,60,55,6""",
    "power": """Country,Year,Electricity output (TWh),Annual change in electricity output (%)
Chad,2020,5,1
Chad,2021,6,20
Peru,2020,50,2
Peru,2021,55,10""",
}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")

    @cache
    def load(name, model=""):
        path, model_path = folder / f"{name}.csv", folder / f"{hash(model)}.yaml"
        path.write_text(SHEETS[name] + "\n")
        model_path.write_text(f"version: 1\n{model}")
        return askgraph.load(path, model_path)

    return load


@pytest.mark.parametrize(
    ("name", "question", "cell"),
    [
        ("Acme-Member-Churn", "how many members churned", 2),
        ("Acme-Member-Churn", "how many subscribers are still with us", 3),
        ("Acme-Member-Churn", "how many women left", 1),
        ("Acme-Member-Churn", "how many seniors are there", 2),
        ("Acme-Member-Churn", "how many members are on optic", 3),
        ("Acme-Member-Churn", "how many members have fibre", 3),
        ("Acme-Member-Churn", "churn rate", 40),
        ("Acme-Member-Churn", "average bill", 30),
        ("Acme-Member-Churn", "How many acme member churns are there?", 5),
        ("export_17", "total revenue", 70),
        ("export_17", "revenue in Germany", 40),
        ("export_17", "revenue from health care", 40),
        ("export_17", "revenue from ecommerce", 30),
        ("export_17", "revenue from Jon Sato", 30),
        ("export_17", "What is the total quantityordered of the export 17?", 7),
        ("shelf", "how many products are low on stock", 2),
        ("thefts", "how many thefts were there", 13),
        ("adverts", "cost per click", 0.25),
        ("league", "how many games did the Yaks win", 0),
        ("league", "which team conceded the fewest points", "Owls"),
        ("league", "how many teams have won", 2),
        ("pieshop", "how many pies did we sell", 5),
        ("pieshop", "best selling pie", "apple"),
        ("pieshop", "total revenue", 21),
        ("swabs", "average age for positive tests", 40),
        ("laps", "fastest finish time", 48),
        ("laps", "how many runners are there", 2),
        ("departures", "how many flights are there", 3),
        ("term_grades", "highest grade", 75),
        ("term_grades", "average exam2", 60),
        ("power", "total output of Peru", 105),
    ],
)
def test_is_answered(sheet, name, question, cell):
    reply = sheet(name).ask(question)
    assert reply.rows and reply.rows[0][0] == cell, reply.text


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("shelf", "total revenue"),  # what is in stock was not sold
        ("export_17", "total order number"),
        ("export_17", "how many orders can we ship"),  # "can" is no country
        ("pieshop", "how much did we sell"),  # it may mean pies or money
        ("term_grades", "total lesson count"),
        ("league", "total rank"),
        ("league", "total win %"),
        ("power", "total year"),
    ],
)
def test_is_refused(sheet, name, question):
    reply = sheet(name).ask(question)
    assert reply.status == "refused", reply.reading


def types(knowledge):
    return knowledge._reader.world.schema.types[0]


def test_rows_that_stand_for_many_are_not_people(sheet):
    entity = types(sheet("voyage"))
    assert "person" not in (entity.label, *entity.synonyms)


def test_a_stored_figure_is_not_defined_again(sheet):
    assert "ctr" not in {
        word for x in types(sheet("adverts")).measures for word in (x.label, *x.words)
    }


def test_each_number_has_its_kind(sheet):
    figures = {
        x.name: x.figure for name in ("league", "thefts") for x in types(sheet(name)).attributes
    }
    assert [figures[x] for x in ("won", "rank", "win %", "population")] == [
        "flow",
        "rank",
        "rate",
        "level",
    ]


def test_a_reply_spells_out_an_inferred_measure(sheet):
    notes = " ".join(note.message for note in sheet("export_17").ask("total revenue").notes)
    assert "QUANTITYORDERED" in notes and "inferred" in notes


def test_the_model_overrides_each_setting(sheet):
    model = """types:
  Acme-Member-Churn:
    label: diner
    measures: {churn rate: false}
    attributes: {Plan: {flag: [Yearly, Monthly], label: committed}}"""
    knowledge = sheet("Acme-Member-Churn", model)
    assert knowledge.ask("how many committed diners are there").rows == ((2,),)
    assert "churn rate" not in {x.label for x in types(knowledge).measures}


@pytest.mark.parametrize(
    ("model", "problem"),
    [
        ("types: {league: {amount: wonn}}", "Did you mean 'won'"),
        ("types: {league: {attributes: {won: {flag: [Y, N]}}}}", "mean yes and no"),
        ("verbs: [{words: lead, event: league, subject: self, when: team}]", "team is no flag"),
    ],
)
def test_a_wrong_setting_is_named(sheet, model, problem):
    with pytest.raises(askgraph.ModelError, match=problem):
        sheet("league", model)
