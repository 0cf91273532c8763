"""Which records merge, which only may be the same, and what the merged type holds."""

from decimal import Decimal

import pytest

from askgraph.errors import ModelError
from askgraph.graph.matching.forms import Likeness, is_respelling, likeness, name_of
from askgraph.graph.matching.pairs import Comparer, Entry, Field
from askgraph.graph.snapshot import open_snapshot

HEAD = "id,name,vat,phone,street,city\n"
MODEL = """\
matching:
  firms:
    sources: [erp, crm]
    identifier: vat
    phone: phone
    address: street
    place: city
"""


@pytest.fixture
def verdicts(load):
    def find(erp: str, crm: str, more: str = "") -> dict[tuple[str, ...], str]:
        snapshot = load(MODEL + more, erp=HEAD + erp, crm=HEAD + crm)
        return {
            tuple(record.key for record in match.records): verdict
            for verdict in ("merged", "possible", "apart")
            for match in snapshot.merges.matches("firms", verdict)
        }

    return find


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Holt & Vane Ltd.", "HOLT AND VANE", Likeness.SAME),
        ("The Old Mill", "Old Mill, The", Likeness.SAME),
        ("Okafor, Ada", "Dr Ada Okafor", Likeness.SAME),
        ("Brenna S.A.", "Brenna SA", Likeness.SAME),
        ("Brenna GmbH", "Brenna Ltd", Likeness.SLIP),
        ("Quillon Bakery", "Quilon Bakery", Likeness.SLIP),
        ("Quillon", "Quillon Bakery", Likeness.WITHIN),
        ("Depot 12", "Depot 13", Likeness.NONE),
        ("Ivo Marsh Jr", "Ivo Marsh Sr", Likeness.NONE),
        ("Ivo Marsh", "Eva Marsh", Likeness.NONE),
    ],
)
def test_names(one, other, expected):
    assert likeness(name_of(one), name_of(other)) == expected
    assert likeness(name_of(other), name_of(one)) == expected


@pytest.mark.parametrize(
    ("role", "one", "other", "same"),
    [
        ("phone", "+44 (0)20 7946 0123", "020 7946 0123", True),
        ("phone", "+44 20 7946 0123", "+33 20 7946 0123", False),
        ("address", "12 W. Fifth Ave.", "12 West 5th Avenue", True),
        ("address", "Lindenstr. 4", "Lindenstraße 4", True),
        ("address", "12 Elm St, Suite 4", "12 Elm St, Suite 9", False),
        (None, "Stoke-on-Trent", "Stoke on Trent", True),
        (None, "A+", "A-", False),
        (None, "v1.5", "v15", False),
    ],
)
def test_respellings(role, one, other, same):
    assert is_respelling(role, one, other) == same


@pytest.mark.parametrize(
    ("erp", "crm", "expected"),
    [
        ("Holt,GB 11,,,", "Vane,gb-11,,,", "merged"),
        ("Holt,unknown,,,", "Vane,unknown,,,", None),
        ("Quillon Bakery,,555 010 2000,,", "Quilon Bakery,,(555) 010-2000,,", "merged"),
        ("Quillon,,,4 Elm St,", "Quillon Bakery,,,4 Elm Street,", "merged"),
        ("Quillon,,,4 Elm St,", "Quillon,,,4 Elm Road,", "possible"),
        ("Quillon,,,,Leeds", "Quillon Ltd,,,,Leeds", "merged"),
        ("Quillon,,555 010 2000,,Leeds", "Quillon,,555 010 3000,,Leeds", "possible"),
        ("Maria Kolb,,,,Leeds", "Mario Kolb,,,,Leeds", "possible"),
        ("Maria Kolb,,555 010 2000,4 Elm St,", "Mario Kolb,,555 010 3000,4 Elm St,", "possible"),
        ("Quillon Bakery,,,,", "Quillon Bakery,,,,", "possible"),
        ("Quillon,GB11,555 010 2000,,", "Quillon,GB12,555 010 2000,,", "apart"),
        ("Holt,,555 010 2000,4 Elm St,", "Vane,,555 010 2000,4 Elm St,", "possible"),
        ("Holt,,555 010 2000,,", "Vane,,555 010 2000,,", None),
    ],
)
def test_a_pair(verdicts, erp, crm, expected):
    assert verdicts(f"1,{erp}\n", f"7,{crm}\n").get(("1", "7")) == expected


def test_an_identifier_that_repeats_only_confirms(verdicts):
    found = verdicts("1,Holt,GB1,,,\n2,Vane,GB1,,,\n", "7,Vane Ltd,GB1,,,\n8,Oriel,GB1,,,\n")
    assert found == {("2", "7"): "merged"}


def test_equal_candidates_merge_with_neither(verdicts):
    found = verdicts("1,Holt,,5550102000,,\n", "7,Holt,,5550102000,,\n8,Holt,,5550102000,,\n")
    assert found == {("1", "7"): "possible", ("1", "8"): "possible"}


def test_the_better_candidate_wins(verdicts):
    crm = "7,Holt,,5550102000,,\n8,Holt,,5550102000,4 Elm St,\n9,Holt,,,,\n"
    found = verdicts("1,Holt,,5550102000,4 Elm St,\n", crm)
    assert found == {("1", "8"): "merged", ("1", "7"): "possible", ("1", "9"): "apart"}


def test_the_model_forces_and_forbids(verdicts):
    more = "    merge: [{erp: 1, crm: 8}]\n    apart: [{crm: 7, erp: 2}]"
    found = verdicts("1,Holt,A1,,,\n2,Vane,B1,,,\n", "7,Vane,B1,,,\n8,Oriel,C1,,,\n", more)
    assert found == {("1", "8"): "merged", ("2", "7"): "apart"}


def test_a_third_source_cannot_join_records_that_contradict(load):
    snapshot = load(
        MODEL.replace("[erp, crm]", "[erp, crm, web]"),
        erp=HEAD + "1,Holt,A1,5550102000,4 Elm St,\n",
        crm=HEAD + "7,Holt,B2,5550102000,,\n",
        web=HEAD + "9,Holt,,5550102000,4 Elm St,\n",
    )
    found = snapshot.merges.records("firms", [0, 1])
    assert [[record.key for record in records] for records in found] == [["1", "9"], ["7"]]


def test_the_merged_type_keeps_every_record_and_reference(load, rows):
    snapshot = load(
        "decimal: comma\n"
        "types: {firms: {hide: [tel]}}\n"
        "matching: {firms: {sources: [firms, leads], columns: {leads: {tel: fon}}, phone: tel}}",
        firms='id,name,tel,rate\n2,Holt,5550102000,\n1,Vane,,"2,5"\n',
        leads='id,lead_name,fon,Rate\n1,Holt Ltd,555-010-2000,"1,234"\n2,Oriel,,\n',
        bills="bill_id,firm_id\n1,2\n2,1\n",
        calls="call_id,lead_id\n1,1\n2,2\n",
    )
    assert rows(snapshot, "firms") == [
        (1, None, "Vane", Decimal("2.5")),
        (2, 1, "Holt", Decimal("1.234")),
        (None, 2, "Oriel", None),
    ]
    assert snapshot.columns("bills")[snapshot.layout.link("bills", "firm")] == [1, 0]
    assert snapshot.columns("calls")[snapshot.layout.link("calls", "lead")] == [1, 2]
    assert snapshot.cite("firms", [1, 2]) == [("firms.csv", "line 2"), ("leads.csv", "line 3")]
    [[_, lead]] = snapshot.merges.records("firms", [1])
    assert lead.cells == {"leads_id": "1", "name": "Holt Ltd", "rate": "1.234"}


def test_a_reference_by_a_name_that_lost_still_leads_there(load):
    snapshot = load(
        "types: {calls: {relations: {firm: {to: crm, columns: who, target_columns: name}}}}\n"
        + MODEL,
        erp=HEAD + "1,Vane,,,,\n2,Holt,A1,,,\n",
        crm=HEAD + "7,Holt Ltd,A1,,,\n",
        calls="call_id,who\n1,Holt Ltd\n",
    )
    assert snapshot.columns("calls")[snapshot.layout.link("calls", "firm")] == [1]


def test_a_shared_identifier_leads_to_an_entity_of_either_source(load):
    snapshot = load(
        "types: {calls: {relations: {firm: {to: erp, columns: who, target_columns: vat}}}}\n"
        + MODEL,
        erp=HEAD + "1,Holt,A1,,,\n",
        crm=HEAD + "7,Holt,A-1,,,\n8,Vane,B2,,,\n",
        calls="call_id,who\n1,A1\n2,B2\n",
    )
    assert snapshot.columns("calls")[snapshot.layout.link("calls", "firm")] == [0, 1]


def test_database_records_are_cited_by_their_own_keys(database, tmp_path):
    path = database(
        "CREATE TABLE erp (no INTEGER PRIMARY KEY, name TEXT, vat TEXT);"
        "CREATE TABLE crm (code TEXT PRIMARY KEY, name TEXT, vat TEXT);"
        "INSERT INTO erp VALUES (4, 'Holt', 'A1'); INSERT INTO crm VALUES ('H', 'Holt', 'A1');"
    )
    model = tmp_path / "model.yaml"
    model.write_text("version: 1\nmatching: {firms: {sources: [erp, crm], identifier: vat}}")
    snapshot = open_snapshot(path, model)
    assert snapshot.cite("firms", [0]) + snapshot.merges.others("firms", [0]) == [
        ("erp", "no 4"),
        ("crm", "code H"),
    ]


def test_a_value_that_all_share_gives_no_pairs():
    entries = [Entry(at // 500, None, ["555 010 2000"]) for at in range(1000)]
    comparer = Comparer(entries, [Field("phone", "phone")])
    assert (comparer.pairs(), comparer.crowded) == (set(), 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[erp, crm]", "[erp, crn]", r"line 4: there is no table 'crn'\. Did you mean 'crm'"),
        ("[erp, crm]", "[erp]", "two or more tables"),
        ("phone: phone", "phone: fone", r"line 6: there is no attribute 'fone'"),
        ("phone: phone", "fone: phone", r"no setting 'fone' here\. Did you mean 'phone'"),
        ("phone: phone", "phone: vat", "already the identifier"),
        ("phone: phone", "prefer: web", "no source 'web'"),
        ("phone: phone", "merge: [{erp: 1, crm: 1}]", "crm has no record '1'"),
        ("phone: phone", "apart: [{erp: 1}]", "give two records"),
        ("phone: phone", "merge: [{erp: 1, crm: 7}, {erp: 1, crm: 8}]", "cannot be merged"),
        ("phone: phone", "columns: {crm: {name: title}}", "crm has no column 'title'"),
        ("matching:", "types: {crm: {words: lead}}\nmatching:", "Move this setting"),
    ],
)
def test_a_faulty_model(load, old, new, message):
    with pytest.raises(ModelError, match=message):
        load(MODEL.replace(old, new), erp=HEAD + "1,A,,,,\n", crm=HEAD + "7,B,,,,\n8,C,,,,\n")
