"""Questions about a server, from each surface."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from urllib.parse import urlsplit

import pytest

import askgraph
from askgraph.graph.live.connection import Transaction

TOTAL = "What is the total price of the plants of Åsa's Ferns?"


@pytest.fixture(scope="module")
def nursery(new_scratch, dialect, plant):
    return askgraph.load(plant(new_scratch(dialect)).url)


def test_an_answer_says_that_it_is_live_and_cites_keys(nursery, trading):
    reply = nursery.ask(TOTAL)
    assert (reply.live, reply.rows) == (True, ((Decimal("20.5"),),))
    cited = [(row.source, row.locator) for row in reply.steps[-1].evidence.rows]
    assert cited == [("plants", "plant_id 10"), ("plants", "plant_id 11")]
    assert not trading.ask("How many orders are there?").live


def test_evidence_expands_to_its_cells(nursery):
    page = nursery.evidence(nursery.ask(TOTAL).steps[-1].evidence.plan, offset=1)
    [row] = page.rows
    assert (page.count, row.citation.locator) == (2, "plant_id 11")
    assert (row.cells["name"], row.cells["sown_date"]) == ("Hart's Tongue", "2024-04-11")


def test_a_slip_is_refused_with_the_nearest_name(nursery):
    reply = nursery.ask("What is the price of Foxglve?")
    assert reply.live
    assert reply.refusal.suggestions == ("What is the price of Foxglove?",)


def test_a_name_added_after_loading_is_found(scratch, plant):
    nursery, question = askgraph.load(plant(scratch).url), "What is the price of Yarrow?"
    assert nursery.ask(question).refusal
    scratch.run("INSERT INTO plants VALUES (14, 'Yarrow', 2, 6, NULL)")
    assert nursery.ask(question).rows == ((6,),)


def test_a_namesake_added_after_loading_is_not_missed(postgres, plant):
    nursery, question = askgraph.load(plant(postgres).url), "What is the price of Teasel?"
    reading = nursery.ask(question).reading
    postgres.run("INSERT INTO plants VALUES (14, 'TEASEL', 2, 6, NULL)")
    rivals = nursery.ask(question).refusal
    assert rivals.code == "ambiguous"
    assert [nursery.ask(x).rows[0][-1] for x in rivals.suggestions] == [Decimal("3.1"), 6]
    assert nursery.ask(reading).refusal.code == "conflict"
    assert nursery.ask("What is the price of Foxglove?").rows == ((Decimal("4.25"),),)


def test_an_inferred_key_that_comes_to_repeat_is_refused(scratch, plant):
    nursery = askgraph.load(plant(scratch).url)
    scratch.run("INSERT INTO growers VALUES (1, 'Fen End', 'Ely')")
    refusal = nursery.ask("What is the total price of plants for each city?").refusal
    assert refusal.code == "conflict"
    assert "growers are no longer told apart by grower_id" in refusal.message
    assert nursery.ask("How many plants are there?").rows == ((4,),)


@pytest.mark.parametrize("kind", ["int", "varchar"])
def test_a_key_that_has_passed_is_caught_when_rows_swap_cells(scratch, tmp_path, kind):
    def seats(*pairs):
        rows = f"(VALUES {', '.join(map(str, pairs))}) AS v (a, b)"
        cells = f"CAST(a AS {kind}) AS aisle, b AS place"
        scratch.run(f"CREATE OR REPLACE VIEW seats AS SELECT {cells} FROM {rows}")

    seats((1, 1), (1, 2), (2, 1), (2, 2))
    (model := tmp_path / "model.yaml").write_text(
        "version: 1\ntypes: {seats: {key: [aisle, place]}}"
    )
    hall, question = askgraph.load(scratch.url, model), "How many seats are there?"
    assert hall.ask(question).rows == hall.ask(question).rows == ((4,),)
    seats((1, 1), (1, 1), (2, 2), (2, 2))
    assert hall.ask(question).refusal.code == hall.ask(question).refusal.code == "conflict"
    seats((1, 1), (1, 2), (2, 1))
    assert hall.ask(question).rows == ((3,),)


def test_unchanged_names_and_keys_are_only_checksummed(new_scratch, plant, monkeypatch):
    nursery, question = (
        askgraph.load(plant(new_scratch("trino")).url),
        "What is the price of Teasel?",
    )
    first, sent, rows = nursery.ask(question), [], Transaction.rows
    monkeypatch.setattr(Transaction, "rows", lambda *each: sent.append(each[1]) or rows(*each))
    assert nursery.ask(question) == first
    assert sum("checksum(" in each for each in sent) == 2
    assert not any("unnest(" in each or "bool_or(" in each for each in sent)


def test_rows_and_evidence_come_from_one_state_of_the_data(postgres, plant, monkeypatch):
    nursery, rows = askgraph.load(plant(postgres).url), Transaction.rows

    def with_a_write_after_each(self, *arguments):
        found = rows(self, *arguments)
        postgres.run("INSERT INTO plants SELECT min(plant_id) - 1, 'Weed', 1, 1 FROM plants")
        return found

    before = nursery.ask(TOTAL)
    with monkeypatch.context() as patch:
        patch.setattr(Transaction, "rows", with_a_write_after_each)
        assert nursery.ask(TOTAL) == before
    assert nursery.ask(TOTAL).rows != before.rows


def test_threads_get_the_replies_of_one_thread(postgres, plant):
    questions = [TOTAL, "Which growers are in Leeds?", "Who grows Teasle?", "List the plants"]
    due = list(map(askgraph.load(plant(postgres).url).ask, questions))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(askgraph.load(postgres.url).ask, questions * 6)) == due * 6


def test_no_question_changes_the_data_or_crashes(postgres, plant, oddities):
    nursery = askgraph.load(plant(postgres).url)
    for text in oddities:
        assert not nursery.ask(f'Which plants have a name that contains "{text}x9"?').rows
        nursery.ask(f"What is the price of {text}?")
    assert postgres.run("SELECT count(*) FROM plants") == [(4,)]


def test_verify_says_what_it_could_check(postgres, plant):
    nursery = askgraph.load(plant(postgres).url)
    reply, verifier = nursery.ask(TOTAL), nursery.verifier()
    result = verifier.verify(reply)
    assert result.verdict == "verified"
    assert [each.where for each in result.unchecked] == ["snapshot", "rows"]
    postgres.run("UPDATE plants SET price_eur = 9 WHERE plant_id = 11")
    assert verifier.verify(reply).verdict == "unconfirmed"
    postgres.run("ALTER TABLE plants ADD height int")
    assert askgraph.load(postgres.url).verifier().verify(reply).verdict == "changed"


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (("ask", "List the plants", "--engine", "memory"), "memory"),
        (("export",), "cannot be exported"),
        (("matches",), "or matched"),
        (("eval", "--generate"), "generating cases"),
    ],
)
def test_what_needs_a_copy_is_refused_by_name(postgres, plant, run_askgraph, arguments, problem):
    result = run_askgraph(arguments[0], plant(postgres).url, *arguments[1:])
    assert (result.returncode, result.stdout) == (2, b"")
    assert problem in result.stderr.decode()


def test_the_password_is_written_nowhere(postgres, plant, run_askgraph, tmp_path):
    url, password = plant(postgres).url, urlsplit(postgres.url).password
    log, cache = tmp_path / "log.jsonl", tmp_path / "cache"

    def run(*arguments, **more):
        return run_askgraph(*arguments, ASKGRAPH_CACHE=cache, PYTHONDEVMODE=1, **more)

    asked = run("ask", url, TOTAL, "--json", "--log", log)
    results = [
        asked,
        run("verify", url, "-", stdin=asked.stdout),
        run("describe", url),
        run("init", url),
        run("explain", url, TOTAL, "--sql"),
        run("ask", f"{url}&colour=green", TOTAL),
        run("ask", url, TOTAL, url),
        run("ask", url, TOTAL, "--model", url),
    ]
    assert [each.returncode for each in results] == [0] * 5 + [2] * 3
    assert password.encode() not in b"".join(x.stdout + x.stderr for x in results)
    assert password not in log.read_text()
    assert [each.name for each in cache.rglob("*") if each.is_file()] == ["en.dic"]
    bare = run("ask", url.replace(f":{password}@", "@"), TOTAL, "--json", PGPASSWORD=password)
    assert json.loads(bare.stdout) == json.loads(asked.stdout)
