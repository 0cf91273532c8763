"""What only PostgreSQL has: its own types, encodings, views and standbys."""

from urllib.parse import urlsplit

import pytest

import askgraph
from askgraph.graph.live import snapshot


def test_an_address_is_as_printed_and_infinity_is_blank(postgres):
    postgres.run(
        "CREATE TABLE faults (id int PRIMARY KEY, ip inet, closed timestamp NOT NULL)",
        "INSERT INTO faults VALUES (1, '10.1.1.1', '2024-05-01'), (2, '10.1.1.0/24', 'infinity')",
    )
    faults = askgraph.load(postgres.url)
    assert faults.ask('How many faults have ip "10.1.1.1"?').rows == ((1,),)
    assert faults.ask("How many faults were closed in 2024?").rows == ((1,),)
    assert faults.ask("How many faults have no closed date?").rows == ((1,),)


def test_an_enum_has_an_order(postgres):
    postgres.run(
        "CREATE TYPE heat AS ENUM ('tepid', 'warm', 'boiling')",
        "CREATE TABLE pots (name text, heat heat)",
        "INSERT INTO pots VALUES ('Ash', 'warm'), ('Bay', 'boiling'), ('Cob', 'tepid')",
    )
    pots = askgraph.load(postgres.url)
    assert pots.ask("Which pot has the highest heat?").rows == (("Bay", "boiling"),)
    assert [row[0] for row in pots.ask("List the pots sorted by heat").rows] == [
        "Cob",
        "Ash",
        "Bay",
    ]


@pytest.mark.parametrize(
    ("encoding", "name", "typed"),
    [("LATIN1", "Zoë Aß", "zoe ass"), ("WIN1251", "Иван", "иван"), ("SQL_ASCII", "Zoe", "zoe")],
)
def test_a_database_that_is_not_in_unicode(postgres, encoding, name, typed):
    import psycopg

    database = f"{postgres.schema}_db"
    how = "LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0"
    postgres.run(f"CREATE DATABASE {database} ENCODING {encoding} {how}")
    url = urlsplit(postgres.url)._replace(path=f"/{database}", query="").geturl()
    try:
        with psycopg.connect(url, client_encoding="UTF8") as connection:
            connection.execute("CREATE TABLE cooks (id int PRIMARY KEY, name text, age int)")
            connection.execute("INSERT INTO cooks VALUES (1, %s, 30), (2, 'Bo', 40)", [name])
        cooks = askgraph.load(url)
        assert cooks.ask("List the cooks").rows == ((name,), ("Bo",))
        assert cooks.ask(f"What is the age of {typed}?").rows[0][-1] == 30
        assert cooks.ask("What is the age of 東京?").refusal.code.startswith("unknown")
    finally:
        postgres.run(f"DROP DATABASE {database} WITH (FORCE)")


def test_a_view_is_read_only_by_a_question_that_needs_it(postgres):
    postgres.run(
        "CREATE TABLE cooks AS SELECT 1 AS id, 'Ann' AS name",
        "CREATE TABLE hidden AS SELECT 1 AS id, 'Tart' AS name, 1 AS share",
        "CREATE VIEW dishes AS SELECT id, name FROM hidden WHERE 1 / share = 1",
    )
    kitchen = askgraph.load(postgres.url)
    assert kitchen.ask("List the dishes").rows == (("Tart",),)
    postgres.run("UPDATE hidden SET share = 0")  # so that reading the view is an error
    assert kitchen.ask("How many cooks are there?").rows == ((1,),)
    postgres.run("UPDATE hidden SET share = 1, name = 'Quiche'")
    assert "Quiche" in str(kitchen.ask("Which dishes are named Quiche?").rows)


def test_nothing_is_reused_on_a_standby(postgres, monkeypatch):
    # As there, the set of commits stays the same.
    standby = snapshot._COMMITS.replace("txid_current_snapshot()", "'1:1:'")
    monkeypatch.setattr(snapshot, "_COMMITS", standby.replace("pg_is_in_recovery()", "true"))
    postgres.run("CREATE TABLE cooks AS SELECT 1 AS id, 'Ann' AS name, 'Rome' AS city")
    cooks = askgraph.load(postgres.url)
    assert cooks.ask("How many cooks are in Lima?").refusal
    postgres.run("INSERT INTO cooks VALUES (2, 'Bo', 'Lima')")
    assert cooks.ask("How many cooks are in Lima?").rows == ((1,),)
