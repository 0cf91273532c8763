"""Words that reach the schema by another spelling, form or name, and words that must not."""

import pytest

import askgraph
from askgraph.english.lists import lines
from askgraph.english.spelling import spellings

TABLES = {
    "manufacturers": """manufacturer_id,name,city_town,email_address,research_development,founded_on
1,Orrery,Alder,a@orrery.test,30,1990-04-01
2,Quoin,Birch,q@quoin.test,10,2001-09-12
3,Ratchet,Birch,r@ratchet.test,25,2010-02-20""",
    "products": """product_id,name,manufacturer_id,color,available,totalunitweight,pfinish,elig
1,Sextant,1,red,yes,4,matt,adults
2,Compass,1,blue,no,2,gloss,all
3,Plumb,2,red,yes,9,matt,all""",
    "customers": """customer_id,name,phone,register_year,highest_degree,operating_system
1,Ines Vale,555-0101,2019,BSc,Tern
2,Omar Reed,555-0102,2021,PhD,Skua""",
    "islands": """island_id,name,population,thickness
1,Eyot,120,3
2,Holm,4500,8""",
}


def load(folder, tables):
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text + "\n")
    return askgraph.load(folder)


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    return load(tmp_path_factory.mktemp("works"), TABLES)


@pytest.mark.parametrize(
    ("question", "cell", "noted"),
    [
        ("How many clients are there?", 2, True),
        ("What is the client telephone of Omar Reed?", "555-0102", True),
        ("How many companies are there?", 3, True),
        ("Which island has the most inhabitants?", "Holm", True),
        ("What is the colour of Compass?", "blue", True),
        ("What is the availability of Compass?", "no", True),
        ("What is the eligibility of Sextant?", "adults", True),
        ("What is the os of Omar Reed?", "Skua", True),
        ("List the emails of manufacturers named Quoin", "q@quoin.test", True),
        ("List the cities of manufacturers named Quoin", "Birch", False),
        ("What is the year of registration of Omar Reed?", 2021, False),
        ("What is the unit weight of Plumb?", 9, False),
        ("What is the finish of Compass?", "gloss", False),
        ("What is the degree of Omar Reed?", "PhD", False),
        ("What is the average research and development of manufacturers in Birch?", 17.5, False),
        ("What is the founded date of Quoin?", "2001-09-12", False),
        ("Which is the thinnest island?", "Eyot", False),
    ],
)
def test_other_words_for_the_schema(works, question, cell, noted):
    reply = works.ask(question)
    (row,) = reply.rows
    assert str(cell).lower() in {str(each).lower().replace("false", "no") for each in row}
    assert ("synonym" in {note.code for note in reply.notes}) == noted


@pytest.mark.parametrize(
    "question",
    [
        "How many breweries are there?",  # narrower than "manufacturer"
        "How many custmers are there?",
        "What is the colur of Compass?",
        "What is the eligibilty of Sextant?",
    ],
)
def test_a_narrower_word_or_a_typo_is_refused(works, question):
    assert works.ask(question).refusal.code in ("unknown_term", "unknown_entity")


def test_a_broader_word_that_fits_two_types_is_refused(tmp_path):
    both = load(tmp_path, {"airlines": "id,name\n1,Tern", "publishers": "id,name\n1,Folio"})
    assert both.ask("How many companies are there?").refusal.code == "unknown_term"


def test_a_word_never_stands_for_a_broader_one(tmp_path):
    companies = load(tmp_path, {"companies": "id,name\n1,Tern"})
    assert companies.ask("How many airlines are there?").refusal.code == "unknown_term"


def test_a_type_s_own_name_stands_for_no_other(tmp_path):
    tables = {"clients": "id,name\n1,Tern", "customers": "id,name,customer_phone\n1,Folio,555"}
    assert load(tmp_path, tables).ask("List the client phones").status == "refused"


def test_the_things_counted_stand_only_for_a_number(tmp_path):
    tables = {"enrollments": "id,course,term\n1,Latin,Spring\n2,Greek,Spring"}
    assert load(tmp_path, tables).ask("What is the number of students?").status == "refused"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("custAddr", "customer address"),
        ("hiredate", "hire date"),
        ("vphone", "vendor phone"),
        ("lastlogindate", "last login date"),
    ],
)
def test_names_are_spelt_out(name, words):
    assert tuple(words.split()) in spellings(name, frozenset({"vendor"}))


def test_no_word_is_both_a_synonym_and_broader():
    groups = [{heading, *rest} for heading, rest in lines("synonyms")]
    pairs = [{word, other} for word, narrower in lines("broader") for other in narrower]
    assert [pair for pair in pairs if any(pair <= group for group in groups)] == []


def test_a_verb_s_own_form_beats_a_noun_for_it(tmp_path):
    bikes = (
        "id,name,borrowed_on,loan_due\n1,Wren,2023-12-30,2024-01-05\n2,Kite,2024-03-01,2025-01-01"
    )
    assert (
        load(tmp_path, {"bikes": bikes}).ask("Which bikes were borrowed in 2024?").rows[0][0]
        == "Kite"
    )


def test_a_name_split_by_its_capitals_is_typed_as_one_word(tmp_path):
    cabins = load(tmp_path, {"cabins": "id,name,WiFi\n1,Wren,fast\n2,Kite,slow"})
    assert cabins.ask("What is the wifi of Kite?").rows[0][-1] == "slow"


def test_a_state_is_asked_for_as_a_status(tmp_path):
    plans = load(tmp_path, {"plans": "id,name,approved\n1,Wren,pending\n2,Kite,twice"})
    assert plans.ask("What is the approval status of Wren?").rows[0][-1] == "pending"


def test_a_key_names_its_rows_though_another_type_has_the_word(tmp_path):
    tables = {"guests": "hiker_id,name\n1,Wren\n2,Kite", "hiker_huts": "id,name\n1,Eyrie"}
    assert load(tmp_path, tables).ask("How many hikers are there?").rows == ((2,),)
