"""A marker that is planted in hidden cells of every format comes out of no surface."""

import json
import random
import re
import sqlite3
from contextlib import closing

import duckdb
import pytest
from fastapi.testclient import TestClient
from openpyxl import Workbook

import askgraph
from askgraph.errors import AskgraphError
from askgraph.graph.snapshot import open_snapshot
from askgraph.server.app import create_app
from askgraph.server.mcp_tools import Ask, Describe, Tools

MARK = "zqx7391"
NAMES = ("Ann Lee", "Bo Ray", "Cy Orr", "Di Fox")
# Cells that draw notes, derived columns, keys and names from a column.
SECRETS = (
    ("500", "600", "700", f"950 ({MARK})"),
    ("2024-01-01", "2024-01-02", "2024-01-03", f"{MARK} soon"),
    ("5 EUR", "6 GBP", "7391 EUR", "8 GBP"),
    tuple(f"{MARK}{each}" for each in "abcd"),
    (MARK, MARK, f"not {MARK}", MARK),
)
MODEL = """version: 1
types:
  cooks: {hide: [secret]}
  maids: {hide: [secret]}
  grooms: {hide: [secret]}
  guards: {hide: [secret]}
  pages: {hide: [secret]}
  clerks: {hide: [key]}
  patients: {hide: true}
  pilot: {hide: [secret]}
  spy: {hide: true}
  Sailor: {hide: [secret]}
  Mole: {hide: true}
  scout: {hide: [secret]}
  helpers: {from: [cooks]}
"""


def plant(folder, chance: random.Random) -> None:
    def rows():
        return list(zip(NAMES, chance.choice(SECRETS), strict=True))

    def write(name: str, *lines: str) -> None:
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")

    write("askgraph.yaml", MODEL)
    write("cooks.csv", "name,secret", *map(",".join, rows()))
    write("maids.jsonl", *(json.dumps({"name": name, "secret": cell}) for name, cell in rows()))
    write("clerks.json", json.dumps({f"{MARK}{x[0]}": {"name": x, "tags": ["a"]} for x in NAMES}))
    nested = {"name": MARK, "diagnoses": [MARK], "visits": [{"drugs": [MARK], "on": "01/02/2024"}]}
    write("patients.json", json.dumps([nested]))
    book = Workbook()
    book.active.title = "grooms"
    for row in [("name", "secret"), *rows()]:
        book.active.append(row)
    book.save(folder / "grooms.xlsx")
    with closing(sqlite3.connect(folder / "guards.db")) as database, database:
        database.execute("CREATE TABLE guards (name TEXT, secret TEXT)")
        database.executemany("INSERT INTO guards VALUES (?, ?)", rows())
    pages = duckdb.connect().sql(f"FROM (VALUES {str(rows())[1:-1]}) AS t(name, secret)")
    pages.write_parquet(str(folder / "pages.parquet"))
    write(
        "pilots.ttl",
        "@prefix : <http://e.org/> .",
        *(f':p{x[0]} a :Pilot; :name "{x}"; :secret "{cell}" .' for x, cell in rows()),
        f':pA a :Captain . :s a :Spy; :alias "{MARK}", "{MARK} too" .',
    )
    write("crew.csv", ":ID,name,secret,:LABEL", *(f"{x[0]},{x},{c},Sailor" for x, c in rows()))
    write("moles.csv", ":ID,tricks:string[],:LABEL", f"{MARK},{MARK};b,Mole")
    write("tails.csv", ":START_ID,:END_ID,:TYPE", f"{MARK},A,TAILS")
    cells = '<data key="type">scout</data><data key="name">{}</data><data key="secret">{}</data>'
    nodes = (f'<node id="{row[0][0]}">{cells.format(*row)}</node>' for row in rows())
    write("scouts.graphml", "<graphml><graph>", *nodes, "</graph></graphml>")


@pytest.mark.parametrize("seed", range(2))
def test_no_surface_shows_a_hidden_cell(call, tmp_path, seed):
    plant(tmp_path, random.Random(seed))
    knowledge, shown = askgraph.load(tmp_path), []
    cursor = open_snapshot(tmp_path).cursor()
    for (table,) in cursor.execute("SHOW TABLES").fetchall():
        shown.append(cursor.execute(f'FROM "{table}"').fetchall())
    for command in (["describe"], ["init"], ["export"], ["explain", "List the secrets"]):
        ended = call(command[0], tmp_path, *command[1:])
        assert ended.status < 2, ended.err
        shown.append(ended)
    near = MARK[:4]
    questions = [f"List the {each.plural}" for each in knowledge.schema.types]
    questions += ["List all diagnoses", f"Who is {near}?", "What is the secret of Ann Lee?"]
    tools = Tools(knowledge, None, None)
    shown += [tools.call(Describe()), tools.call(Ask(question=questions[0]))]
    with TestClient(create_app(knowledge)) as client:
        shown += [client.get("/schema").text, client.post("/complete", json={"text": near}).text]
        shown.append(client.post("/csv", json={"question": questions[0]}).text)
        for question in questions:
            shown.append(reply := client.post("/ask", json={"question": question}).json())
            for plan in filter(None, (step["evidence"]["plan"] for step in reply["steps"])):
                shown.append(client.post("/evidence", json={"plan": plan}).text)
    text = repr(shown).lower()
    assert "ann lee" in text
    assert re.findall(f".{{60}}(?:{MARK}|gbp)", text) == []


@pytest.mark.parametrize("cells", [("1", MARK), ("01/02/2391", "03/04/2391")])
def test_no_error_quotes_a_hidden_cell(tmp_path, cells):
    kind = "number" if MARK in cells else "date"
    (tmp_path / "t.csv").write_text("name,secret\nA,{}\nB,{}\n".format(*cells))
    model = (
        f"version: 1\ntypes: {{t: {{hide: [secret], attributes: {{secret: {{kind: {kind}}}}}}}}}"
    )
    (tmp_path / "askgraph.yaml").write_text(model)
    with pytest.raises(AskgraphError, match="a hidden cell") as raised:
        askgraph.load(tmp_path)
    assert not any(cell in str(raised.value).rpartition("secret")[2] for cell in cells[1:])
