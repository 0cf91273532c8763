"""Seeded damage to sound input gives a snapshot or an `AskgraphError`, and never a traceback.

`FUZZ=20` runs twenty times as many cases.
"""

import io
import os
import random
import re
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from openpyxl import Workbook

import askgraph
from askgraph.errors import AskgraphError
from askgraph.graph.snapshot import open_snapshot

ROUNDS = 12 * int(os.environ.get("FUZZ", "1"))
PIECES = (
    *"\"'|,;:\t\n\r{}[]()<>&#%$-+.eE0 \\*!`@/",
    *("\0", "\ufeff", "\\ud800", "é", "٣", "null", "9" * 45, "1e999", "-1", "- ", "&a ", "*a"),
)
CELLS = (
    *("1,234.5", "1.234,5", "(12.50)", "£12", "12 EUR", "15%", "1e-05", "007", "N/A", "-0.0"),
    *("2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024", "20240131", "45292"),
    *("January 31st, 2024", "2024-01-31T09:30:00+02:00", "1/2/2024 9:30 PM", "9999-12-31 23:59"),
)
TABLES = {
    "ports.csv": "id,name\n1,Oban\n2,Wick\n",
    "boats.csv": "id,name,tons,built,port_id\n1,Ada,2.5,2001-02-03,1\n2,Bea,7,2010-04-05,2\n",
}
MODEL = """version: 1
blanks: [tbc]
types:
  boats:
    words: [ship]
    key: id
    date: built
    attributes: {tons: {kind: number, unit: t}}
    relations: {home: {to: ports, columns: [port_id]}}
    adjectives: {heavy: tons}
  names: {from: [{table: boats, columns: {n: name}}]}
verbs: [{words: [use], event: boats, subject: self, object: home}]
aliases: {Oban: [OB]}
"""
EXPRESSIONS = (
    "sum(tons * (1 - 0.5)) / count(port.boats) where tons > 1",
    "days(built, '2024-01-01') - -tons",
    "not port.name in ('Oban', \"x\") or `tons` >= 2 and built is not blank",
)
SAMPLES = {
    "a.csv": 'Fleet\n\nid,name,fee\n1,"Ada, B",1.5\n2,Bea,2\nTotal,,3.5\n',
    "a.txt": "Ada|calls_at|Oban\nAda|tons|12\nBea|calls_at|Wick\n",
    "a.json": '{"boats": [{"id": 1, "a": {"b": [1, [2]]}, "c": [{"d": null}]}, {"id": 2.5}]}',
    "a.ttl": "@prefix : <urn:x:> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> . "
    ':T r:subClassOf :B . :a a :T; r:label "A"@en; :p :b, [ :q (1 2) ] . :b a :B; :n 1.5 .',
    "a.graphml": '<graphml><key id="t" attr.name="type"><default>x</default></key><graph>'
    '<node id="a"><data key="t">y</data></node><edge source="a" target="a"/></graph></graphml>',
    "n.csv": "id:ID(A),tags:string[],:LABEL\n1,a;b,X;Y\n2,,X\n",
}


def damaged(text: str, chance: random.Random) -> str:
    parts = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(parts))
        other = chance.choice(parts)
        parts[at] = chance.choice(
            ["", other, chance.choice(PIECES), parts[at] + chance.choice(PIECES)]
        )
    return "".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
def test_files(read, name):
    assert read(name, SAMPLES[name]).schema.types
    chance = random.Random(name)
    for _ in range(ROUNDS):
        with suppress(AskgraphError):
            assert read(name, damaged(SAMPLES[name], chance)).schema.types


def test_workbooks(read):
    book, plain, chance = Workbook(), io.BytesIO(), random.Random(1)
    for row in (["name", "fee", "day"], ["Ada", 1.5, date(2024, 1, 2)], [None, 2, True]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(plain)
    with zipfile.ZipFile(plain) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for _ in range(ROUNDS):
        edited = io.BytesIO()
        hit = chance.choice([name for name in parts if re.search("sheet1|book|styles", name)])
        with zipfile.ZipFile(edited, "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, damaged(text, chance) if name == hit else text)
        with suppress(AskgraphError):
            assert read("a.xlsx", edited.getvalue()).schema.types


def test_numbers_and_dates(load):
    chance = random.Random(2)
    for _ in range(ROUNDS):
        cells = [damaged(chance.choice(CELLS), chance).replace("\0", "") for _ in range(20)]
        header = ",".join(["name", *(f"{chance.choice(['n', 'date'])}_{at}" for at in range(20))])
        row = ",".join('"' + cell.replace('"', '""') + '"' for cell in ["x", *cells])
        snapshot = load("dates: day-first\ndecimal: point", a=f"{header}\n{row}\n")
        assert snapshot.schema.by_name["a"].rows == 1


def test_models(files):
    assert open_snapshot(files(TABLES | {"askgraph.yaml": MODEL})).schema.verbs
    chance = random.Random(3)
    for _ in range(ROUNDS * 2):
        with suppress(AskgraphError):
            assert askgraph.load(files(TABLES | {"askgraph.yaml": damaged(MODEL, chance)})).schema


def test_expressions(files):
    chance = random.Random(4)
    for _ in range(ROUNDS):
        which = chance.randrange(3)
        text = damaged(EXPRESSIONS[which], chance).replace("'", "''")
        section, question = (
            ("conditions", "How many odd boats are there?")
            if which == 2
            else ("measures", "What is the odd of Ada?")
        )
        model = f"version: 1\ntypes: {{boats: {{{section}: {{odd: '{text}'}}}}}}"
        with suppress(AskgraphError):
            assert askgraph.load(files(TABLES | {"askgraph.yaml": model})).ask(question).text
