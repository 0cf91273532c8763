"""Relations that no table's name points to, and declared ones that are slips."""

import pytest

import askgraph
from askgraph.graph.snapshot import open_snapshot

SCATTERED = (1207, 3391, 4410, 5872, 7019, 8846)


def table(header: str, *columns) -> str:
    lines = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join((header, *lines, ""))


def staff(keys) -> str:
    return table("id,surname", keys, "ABCDEF")


def referring(column: str, values) -> str:
    return table(f"id,{column}", range(1, len(values) + 1), values)


@pytest.mark.parametrize(
    ("column", "values", "found"),
    [
        ("Dno", (1, 2, 2), True),
        ("d_num", (1, 2, 2), True),
        ("Dnumber", (1, 1, 1), True),
        ("Dno", (1, 2, 9), False),
        ("Pno", (1, 2, 2), False),
    ],
)
def test_a_numbered_key_may_be_shortened(load, relations, column, values, found):
    snapshot = load(depots="Dnumber,town\n1,Aby\n2,Brig\n", vans=referring(column, values))
    assert relations(snapshot) == ({"vans.depot": "depots"} if found else {})


@pytest.mark.parametrize(
    ("column", "relation"), [("cvin", "car"), ("towed_vin", "towed"), ("kevin", None)]
)
def test_a_code_may_have_a_prefix(load, relations, column, relation):
    snapshot = load(cars="vin,seats\n11,4\n12,2\n", jobs=referring(column, (11, 12, 12)))
    assert relations(snapshot) == ({f"jobs.{relation}": "cars"} if relation else {})


@pytest.mark.parametrize("column", ["owner", "checked_by", "keeper_id"])
@pytest.mark.parametrize(
    ("keys", "found"),
    [
        (SCATTERED, True),
        ((1, 2, 3, 4, 5, 6), False),
        ((1001, 1002, 1003, 1004, 1005, 1006), False),
        ((10, 20, 30, 40, 50, 9999), False),
        ((1, 2, 4, 7, 8, 9999), False),
    ],
)
def test_values_show_a_role_only_among_scattered_keys(load, relations, column, keys, found):
    snapshot = load(wardens=staff(keys), boats=referring(column, (*keys[:3], keys[0])))
    assert list(relations(snapshot).values()).count("wardens") == found


def test_a_quantity_is_no_role_and_a_role_is_no_thing(load, relations):
    assert not relations(load(wardens=staff(SCATTERED), boats=referring("tons", SCATTERED)))
    buoys = table("id,depth", SCATTERED, range(6))
    assert not relations(load(buoys=buoys, boats=referring("owner", SCATTERED)))


def test_a_role_that_fits_two_types_is_left_to_the_model(load, relations):
    people = {"wardens": staff(SCATTERED), "pilots": staff(SCATTERED)}
    snapshot = load(**people, boats=referring("owner", SCATTERED[:3]))
    assert not relations(snapshot)
    assert "boats.owner may refer to pilots or wardens" in " ".join(snapshot.schema.notes)


def test_a_subtype_shares_scattered_keys_and_is_no_rival(load, relations):
    snapshot = load(
        people=staff(SCATTERED),
        pilots=table("pilot_id,gender", SCATTERED[:5], "fmfmf"),
        boats=referring("owner", SCATTERED[:3]),
    )
    assert relations(snapshot) == {"pilots.pilot": "people", "boats.owner": "people"}


def test_a_relation_that_the_model_teaches_gets_no_guessed_rival(load, relations):
    snapshot = load(
        "types: {boats: {relations: {skipper: {to: wardens, columns: sk}}}}",
        wardens=staff(SCATTERED),
        boats=table("id,sk,owner", (1, 2, 3), SCATTERED[:3], SCATTERED[3:]),
    )
    assert relations(snapshot) == {"boats.skipper": "wardens"}


@pytest.mark.parametrize(("last", "found"), [("2,1", True), ("2,2", False)])
def test_a_key_of_several_columns(load, last, found):
    schema = load(
        voyages="voyage_id\n1\n2\n",
        legs="voyage_id,leg_no,miles\n1,1,5\n1,2,6\n2,1,7\n",
        delays=f"id,voyage_id,leg_no\n1,1,2\n2,1,2\n3,{last}\n",
    ).schema
    to_legs = [(each.source, each.columns) for each in schema.relations if each.target == "legs"]
    assert to_legs == [("delays", ("voyage_id", "leg_no"))] * found


def test_two_links_between_the_same_types_are_not_related(load, relations):
    pairs = "ship_id,port_id\n1,1\n1,2\n"
    found = relations(load(ships="id\n1\n", ports="id\n1\n2\n", calls=pairs + "2,1\n", bans=pairs))
    assert set(found.values()) == {"ships", "ports"}


@pytest.mark.parametrize(("column", "found"), [("berth", True), ("age", False)])
def test_a_place_that_each_row_holds(load, relations, column, found):
    snapshot = load(
        wardens=table(f"surname,{column}", "ABC", (21, 22, 23)),
        boats=referring(column, (21, 22, 23, 23)),
    )
    assert relations(snapshot) == ({"boats.warden": "wardens"} if found else {})


@pytest.mark.parametrize(
    ("declared", "values", "target"),
    [
        ("port_id", "(1, 2), (2, 1), (3, 1)", "ports"),
        ("port_id", "(1, NULL), (2, 1), (3, 1)", "ships"),  # a true hierarchy
        ("port_id", "(1, 3), (2, 1), (3, 1)", "ships"),  # 3 is no port
        ("twin_id", "(1, 2), (2, 1), (3, 1)", "ships"),
    ],
)
def test_a_declared_slip_is_mended_and_noted(database, relations, declared, values, target):
    path = database(
        "CREATE TABLE ports (port_id PRIMARY KEY); INSERT INTO ports VALUES (1), (2);"
        f"CREATE TABLE ships (ship_id PRIMARY KEY, {declared} REFERENCES ships (ship_id));"
        f"INSERT INTO ships VALUES {values}"
    )
    snapshot = open_snapshot(path)
    assert list(relations(snapshot).values()) == [target]
    assert any("taken to mean ports" in note for note in snapshot.schema.notes) == (
        target == "ports"
    )


CREW = "Sailor,Watch,Wage\nAda Moss,port,50\nBen Orr,port,70\nCy Pike,starboard,60\n"


def test_a_sheet_is_named_and_referred_to_by_a_first_column_that_never_repeats(folder):
    catches = "Sailor,Weight\nAda Moss,1\nAda Moss,2\nBen Orr,4\nCy Pike,8\n"
    ask = askgraph.load(folder(crew=CREW, catches=catches)).ask
    assert ask("total weight by watch").rows == (("port", 7), ("starboard", 8))
    assert ask("Who has the highest wage?").rows == (("Ben Orr", 70),)


@pytest.mark.parametrize(
    "catches",
    [
        "Sailor,Weight\nAda Moss,1\nAda Moss,2\nDee Ray,4\n",
        "Buyer,Weight\nAda Moss,1\nAda Moss,2\nBen Orr,4\n",
        "Sailor,Weight\nAda Moss,1\nBen Orr,4\n",
    ],
    ids=["a stranger", "another heading", "either could refer"],
)
def test_a_first_column_alone_makes_no_relation(load, relations, catches):
    assert relations(load(crew=CREW, catches=catches)) == {}
