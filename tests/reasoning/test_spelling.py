"""Folding never merges what the data keeps apart, and an entity's own cell is shown as stored."""

import pytest

import askgraph
from askgraph.english.folding import fold, name_key

FILES = {
    "kilns": "kiln_id,name\nKx7a,North\nKx7A,South\nKx7b,East\n",
    "firings": "id,kiln_id,hours,glaze\n1,Kx7a,1,mạ\n2,Kx7A,10,má\n3,Kx7A,100,Má\n4,kx7b,1000,mà\n",
    "potters": "id,name,city\n1,Luis,porto\n2,Luís,Porto\n3,Ana,Porto\n",
}


@pytest.fixture(scope="module", params=["memory", "sql"])
def ask(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pottery")
    for name, text in FILES.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    knowledge = askgraph.load(folder, engine=request.param)

    def rows(question: str):
        reply = knowledge.ask(question)
        assert knowledge.verifier().verify(reply).verdict == "verified"
        assert reply.refusal or knowledge.ask(reply.reading).plan == reply.plan
        return reply.refusal.code if reply.refusal else sorted(reply.rows)

    return rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("total hours by kiln", [("East", 1000), ("North", 1), ("South", 110)]),
        ("How many different kiln ids are there?", [(3,)]),
        ('What is the total hours of firings whose kiln id is "Kx7a"?', [(1,)]),
        ('What is the total hours of firings whose kiln id is "Kx7A"?', [(110,)]),
        ('How many firings have a kiln id that ends with "7a"?', [(3,)]),
        ('What is the total hours of firings whose glaze is "má"?', [(110,)]),
        ("How many different glazes are there?", [(3,)]),
        ("List the potters", [("Ana",), ("Luis",), ("Luís",)]),
        ("How many potters are there by city?", [("Porto", 3)]),
        (
            "List the potters with their cities",
            [("Ana", "Porto"), ("Luis", "porto"), ("Luís", "Porto")],
        ),
    ],
)
def test_a_question(ask, question, rows):
    assert ask(question) == rows


@pytest.mark.parametrize(
    "pair", ["パン ハン", "ข้าว ข่าว", "\u043c\u043e\u0439 \u043c\u043e\u0438", "ज़रा जरा"]
)
def test_a_mark_that_makes_another_word_is_kept(pair):
    assert len(set(map(fold, pair.split()))) == len(set(map(name_key, pair.split()))) == 2


@pytest.mark.parametrize("pair", ["Zoë ZOE", "Nguyễn nguyen", "ﾊﾟﾝ パン", "Αθήνα ΑΘΗΝΑ"])
def test_case_and_accents_are_not(pair):
    assert len(set(map(fold, pair.split()))) == 1
