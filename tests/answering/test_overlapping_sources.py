"""Questions over merged records: conflicts, ranked sources and possible duplicates."""

import pytest

import askgraph

FILES = {
    "firms.csv": """firm_id,name,vat,city,sector,phone,budget,agent_id
1,Holt & Vane,A1,Leeds,Retail,0113 496 0001,100,1
2,Oriel Glass,A2,York,Craft,01904 496 002,200,1
3,Quillon Bakery,,Bath,Food,,300,2
4,Tarn Mills,A4,Hull,Food,,,3
""",
    "leads.csv": """lead_id,name,vat,city,sector,phone,budget,agent_id
L1,Holt and Vane Ltd,A1,Derby,Finance,+44 113 496 0001,,1
L2,Oriel Glassworks,A2,YORK,,,250,2
L3,Quilon Bakery,,,,01225 496 003,,
L4,Tarn Mills,A4,Hull,Food,,400,3
L5,Wicken Print,A5,Bath,Craft,,50,3
""",
    "agents.csv": "agent_id,name\n1,Ada Kolb\n2,Ivo Marsh\n3,Una Pell\n",
    "bills.csv": "bill_id,firm_id,amount\n1,1,10\n2,3,20\n3,4,90\n",
    "calls.csv": "call_id,lead_id,minutes\n1,L1,5\n2,L3,7\n",
}
MODEL = "version: 1\nmatching: {firms: {sources: [firms, leads], identifier: vat, phone: phone%s}}"


@pytest.fixture(scope="module", params=["memory", "sql"])
def opened(request, tmp_path_factory):
    def load(more: str = ""):
        folder = tmp_path_factory.mktemp("overlap")
        for name, text in (FILES | {"askgraph.yaml": MODEL % more}).items():
            (folder / name).write_text(text)
        return askgraph.load(folder, engine=request.param)

    return load


@pytest.fixture(scope="module")
def unranked(opened):
    return opened()


def codes(reply):
    return {note.code for note in reply.notes}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the phone of Holt and Vane Ltd?", "0113 496 0001"),
        ("What is the budget of Holt & Vane?", 100),
        ("What is the budget of Tarn Mills?", 400),
        ("What is the city of Oriel Glassworks?", "York"),
        ("How many calls does Holt & Vane have?", 1),
        ("How many bills does Holt and Vane Ltd have?", 1),
        ("Which firms are in Hull?", "Tarn Mills"),
        ("How many firms have a budget over 150?", 3),
        ("How many firms does Una Pell have?", 2),
        ("Who is the agent of Tarn Mills?", "Una Pell"),
    ],
)
def test_what_no_disagreement_touches_is_answered(unranked, question, value):
    reply = unranked.ask(question)
    assert [row[-1] for row in reply.rows] == [value]
    assert "conflict" not in codes(reply)


@pytest.mark.parametrize(
    "question",
    [
        "What is the city of Holt & Vane?",
        "Which firms are in Leeds?",
        "Which firms are in Derby?",
        "Which firms are not in Derby?",
        "Which Finance firms are in Derby?",
        "How many firms are there in each city?",
        "What is the total budget of firms?",
        "Which firms have a budget over 220?",
        "What is the total amount of bills of firms in Derby?",
        "Who is the agent of Oriel Glass?",
        "How many firms does Ivo Marsh have?",
    ],
)
def test_a_disagreement_is_refused(unranked, question):
    assert unranked.ask(question).refusal.code == "conflict"


def test_each_side_is_cited(unranked):
    refusal = unranked.ask("What is the budget of Oriel Glass?").refusal
    assert [(x.value, x.citation.source, x.citation.locator) for x in refusal.candidates] == [
        (200, "firms.csv", "line 3"),
        (250, "leads.csv", "line 3"),
    ]


def test_ranked_sources_give_an_answer_that_notes_the_loser(opened):
    ranked = opened(", prefer: {budget: leads, city: firms}")
    reply = ranked.ask("What is the budget of Oriel Glass?")
    assert reply.rows[0][-1] == 250
    assert [note.code for note in reply.notes if "200 (firms.csv, line 3)" in note.message] == [
        "conflict"
    ]
    missed = ranked.ask("Which firms are in Derby?")
    assert (missed.status, missed.rows, codes(missed)) == ("answered", (), {"conflict", "empty"})
    assert ranked.ask("What is the sector of Holt & Vane?").refusal.code == "conflict"


def test_an_amount_is_never_given_in_the_unit_of_another_record(tmp_path):
    head = "sku,name,price,currency\n"
    (tmp_path / "shop.csv").write_text(f"{head}X1,Lamp,10,EUR\nX2,Desk,20,EUR\n")
    (tmp_path / "web.csv").write_text(f"{head}X1,Lamp,12,USD\nX2,Desk,,USD\n")
    (tmp_path / "askgraph.yaml").write_text(
        "version: 1\nmatching: {items: {sources: [shop, web], identifier: sku, prefer: web}}"
    )
    ask = askgraph.load(tmp_path).ask
    lamp = ask("What is the price of Lamp?")
    assert (lamp.rows[0][-1], lamp.columns[-1].unit) == (12, "USD")
    sides = ask("What is the price of Desk?").refusal.candidates
    assert [side.value for side in sides] == ["USD", "EUR"]


def test_a_filter_that_only_another_spelling_passes_says_so(unranked):
    reply = unranked.ask('Which firms have a name that contains "Ltd"?')
    assert (reply.rows, codes(reply)) == ((), {"spelling", "empty"})


@pytest.mark.parametrize(
    ("question", "noted"),
    [
        ("How many firms are there?", True),
        ("How many calls does Quillon Bakery have?", True),
        ("How many bills does Quilon Bakery have?", True),
        ("Which firms have no bills?", True),
        ("How many bills does Quillon Bakery have?", False),
        ("What is the budget of Quillon Bakery?", False),
        ("What is the budget of Tarn Mills?", False),
        ("Which firms are in Hull?", False),
        ("Which firm has the highest total amount of bills?", False),
        ("What is the total amount of bills?", False),
    ],
)
def test_a_possible_duplicate_is_noted_where_it_matters(unranked, question, noted):
    reply = unranked.ask(question)
    assert (reply.status, "possible_duplicate" in codes(reply)) == ("answered", noted)


def test_evidence_cites_every_record_of_an_entity(unranked):
    evidence = unranked.ask("What is the budget of Tarn Mills?").steps[-1].evidence
    assert [(x.source, x.locator) for x in (*evidence.rows, *evidence.merged)] == [
        ("firms.csv", "line 5"),
        ("leads.csv", "line 5"),
    ]


@pytest.mark.parametrize("header", ["lead_id", "ref"])
def test_namesakes_from_different_sources_are_rivals(tmp_path, header):
    names = ("Holt", "Vane", "Oriel", "Tarn", "Wicken", "Pell", "Marsh", "Kolb", "Quill", "Brenna")
    firms = "".join(f"{at},{name},A{at},,10\n" for at, name in enumerate(names))
    (tmp_path / "firms.csv").write_text(f"firm_id,name,vat,phone,budget\n{firms}")
    (tmp_path / "leads.csv").write_text(f"{header},name,vat,phone,budget\n7,Holt,B2,,20\n")
    (tmp_path / "askgraph.yaml").write_text(MODEL % "")
    ask = askgraph.load(tmp_path).ask
    rivals = ask("What is the budget of Holt?").refusal.candidates
    assert [ask(each.question).rows[0][-1] for each in rivals] == [10, 20]
