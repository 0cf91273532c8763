"""Keys, relations, names, identifiers, units and labels, with no model."""

import pytest

PORTS = "id,name\n1,Aby\n2,Brig\n3,Cove\n"


@pytest.mark.parametrize(
    ("column", "cells", "relation"),
    [
        ("port_id", "1 2 9", "port"),
        ("PortID", "1.0 2.0", "port"),
        ("origin_port_id", "1 2", "origin_port"),
        ("port_id_2", "1 2", "port_2"),
        ("port_of_call_id", "1 2", "port_of_call"),
        ("port", "1 3", "port"),
        ("home_port", "1 3", "home_port"),
        ("port_name", "aby BRIG", "port"),
        ("port_id", "1 2 unknown", "port"),
        ("port_id", "7 8 9", None),
        ("ports", "1 2 3", None),
        ("number_of_ports", "1 2 3", None),
        ("crew", "1 2 3", None),
        ("captain_id", "1 2 3", None),
    ],
)
def test_a_name_proposes_a_relation_and_values_confirm_it(load, relations, column, cells, relation):
    lines = "".join(f"{row},{cell}\n" for row, cell in enumerate(cells.split(), 1))
    found = relations(load(ports=PORTS, trips=f"id,{column}\n{lines}"))
    assert found == ({f"trips.{relation}": "ports"} if relation else {})


def test_text_values_alone_can_show_a_relation(load, relations):
    snapshot = load(isles="name\nAby\nBrig\nCove\n", ferries="id,calls\n1,Aby\n2,Brig\n3,Cove\n")
    assert relations(snapshot) == {"ferries.calls": "isles"}


@pytest.mark.parametrize("column", ["manager_id", "reports_to", "supervisor"])
def test_a_hierarchy(load, relations, column):
    found = relations(load(employees=f"employee_id,{column}\n1,\n2,1\n3,1\n"))
    assert found == {f"employees.{column.removesuffix('_id')}": "employees"}


def test_a_manager_of_something_else_is_an_employee(load, relations):
    snapshot = load(employees="id\n1\n2\n", shops="id,manager_id\n1,2\n2,1\n")
    assert relations(snapshot) == {"shops.manager": "employees"}


def test_a_copied_name_is_not_a_second_relation(load, relations):
    snapshot = load(ports=PORTS, trips="id,port_id,port_name\n1,1,Aby\n2,2,Brig\n")
    assert relations(snapshot) == {"trips.port": "ports"}


def test_keys(load):
    schema = load(
        ports=PORTS,
        ships="ship_code,tons\nb,1\na,2\n",
        calls="ship_code,port_id\na,1\na,2\n",
        fees="port_id,amount\n1,5\n2,6\n",
        port_details="port_id,depth\n1,5\n2,6\n",
    ).schema
    assert {entity.name: entity.key for entity in schema.types} == {
        "ports": ("id",),
        "ships": ("ship_code",),
        "calls": ("ship_code", "port_id"),
        "fees": (),
        "port_details": ("port_id",),
    }
    assert [each.source for each in schema.relations if each.one_to_one] == ["port_details"]


@pytest.mark.parametrize(
    ("header", "naming"),
    [
        ("name,title", "name"),
        ("contact_name,company_name", "company_name"),
        ("note,cust_name", "cust_name"),
        ("note,customer", "customer"),
        ("title,note", "title"),
        ("contact_name,note", None),
        ("cust_lname,cust_fname", "full_name"),
        ("contact_first_name,contact_last_name", None),
    ],
)
def test_the_naming_attribute(load, header, naming):
    assert load(customers=f"id,{header}\n1,a,b\n2,c,d\n").schema.types[0].naming == naming


def test_a_full_name_is_joined_from_its_parts(load, rows):
    snapshot = load(staff="id,LastName,FirstName\n1,Oak,Ida\n2,Elm,\n3,,\n")
    assert snapshot.schema.types[0].name_parts == ("FirstName", "LastName")
    assert rows(snapshot, "staff", "full_name") == ["Ida Oak", "Elm", None]


def test_codes_are_identifiers_and_quantities_are_not(load):
    codes = ["id", "zip", "home_phone", "card_number", "stuid", "postal_code"]
    quantities = ["amount_paid", "number_of_phones", "year", "num_rooms", "bid", "visitor_number"]
    entity = load(t=",".join(codes + quantities) + "\n" + ",".join("1" * 12)).schema.types[0]
    assert [each.name for each in entity.attributes if each.identifier] == codes


def test_units(load):
    schema = load(
        orders="order_id,currency,freight,tax_rate,fee_usd,load_kg\n1,EUR,5,1,2,3\n",
        lines="order_id,unit,quantity,unit_price,discount\n1,kg,2,3,0.1\n",
    ).schema
    units = {a.name: a.unit or a.unit_from for entity in schema.types for a in entity.attributes}
    assert {name: unit for name, unit in units.items() if unit} == {
        "freight": "currency",
        "fee_usd": "USD",
        "load_kg": "kg",
        "quantity": "unit",
        "unit_price": "order.currency",
    }


def test_a_sign_in_the_header_is_the_unit_unless_it_is_scaled(load):
    header = "Price (€),Cost £,Fee [$],Sales (€m),Stock (k€),Rate (€/$)"
    [entity] = load(stalls=f"{header}\n1,2,3,4,5,6\n").schema.types
    assert [each.unit for each in entity.attributes] == ["EUR", "GBP", "$", None, None, None]


def test_a_currency_may_be_a_type_of_its_own(load):
    schema = load(currencies="id,code\n1,EUR\n", bills="id,currency_id,amount\n1,1,5\n").schema
    assert schema.attribute("bills", "amount").unit_from == "currency.code"


def test_labels_are_unique(load):
    schema = load(
        port="id,trips,UnitPrice,unit_price\n1,1,1,1\n",
        ports="id\n1\n",
        tbl_bills_of_lading="id\n1\n",
        trips="trip_id,port,next_trip_id\n1,1,1\n",
        model="types: {trips: {relations: {port: {to: port}}}}",
    ).schema
    nouns = [noun for entity in schema.types for noun in (entity.label, entity.plural)]
    assert len(set(nouns)) == len(nouns) and "bills of lading" in nouns
    for entity in schema.types:
        labels = [attribute.label for attribute in entity.attributes]
        labels += [each.label for each in schema.relations if each.source == entity.name]
        labels += [each.inverse_label for each in schema.relations if each.target == entity.name]
        assert len(set(labels)) == len(labels)


@pytest.mark.parametrize(
    ("table", "column", "values", "found"),
    [
        ("vets", "supervisor_id", ("", 1, 1, 2), True),
        ("vets", "team_lead_id", ("", 1, 1, 2), True),
        ("vets", "referred_by", (3, "", 2, 2), True),
        ("vets", "advisor_id", (2, 3, 1, ""), False),  # a circle: these are another table's ids
        ("vets", "clinic_id", ("", 1, 1, 2), False),
    ],
)
def test_a_role_among_people_leads_to_their_own_table(
    load, relations, table, column, values, found
):
    lines = "".join(f"{n},V{n},{value}\n" for n, value in enumerate(values, 1))
    snapshot = load(**{table: f"id,surname,{column}\n{lines}"})
    assert (table in relations(snapshot).values()) == found


def test_the_manager_of_a_thing_is_not_another_such_thing(load, relations):
    assert relations(load(shops="id,name,manager_id\n1,Quay,\n2,Mill,1\n3,Park,1\n")) == {}


def test_no_relation_is_inferred_from_a_hidden_column(load, relations):
    tables = {"ports": "id,name\n1,Oban\n", "ships": "id,port_id\n7,1\n"}
    assert relations(load(**tables)) == {"ships.port": "ports"}
    assert relations(load("types: {ships: {hide: port_id}}", **tables)) == {}


def test_a_main_table_may_have_a_suffix(load, relations):
    snapshot = load(bill_headers="id\n1\n2\n", payments="id,bill_id\n1,1\n2,1\n")
    assert list(relations(snapshot).values()) == ["bill_headers"]


def test_a_key_named_for_two_types_makes_one_a_kind_of_the_other(load, relations):
    snapshot = load(payments="id\n1\n2\n3\n", refunds="refund_payment_id,why\n1,a\n3,b\n")
    assert list(relations(snapshot).values()) == ["payments"]


@pytest.mark.parametrize("table", ["leases", "apartment_fees"])
def test_a_shortened_key_stays_with_its_own_table(load, relations, table):
    snapshot = load(apartments="apt_id\n1\n2\n", **{table: "apt_id,amount\n1,5\n2,6\n"})
    assert relations(snapshot) == {f"{table}.apartment": "apartments"}


@pytest.mark.parametrize(
    ("table", "content", "naming"),
    [
        ("vaccinations", "id,vacination\n1,a\n2,b\n", "vacination"),
        ("dinners", "id,diner\n1,a\n2,b\n", None),
        ("timesheets", "id,time,note\n1,a,x\n2,b,y\n", None),
        ("departments", "id,depart,note\n1,a,x\n2,b,y\n", "depart"),
        ("knot_types", "id,knot,note\n1,a,x\n2,b,y\n", "knot"),
        ("knot_types", "id,knot_type\n1,x\n2,y\n", "knot_type"),
        ("visitors", "guest_id,guest_name,note\n1,a,x\n2,b,y\n", "guest_name"),
        ("visits", "id,guest_name,note\n1,a,x\n2,b,y\n", None),
        ("visits", "guest_id,guest_name\n1,a\n1,a\n2,b\n", None),
    ],
)
def test_a_name_that_is_not_plainly_marked(load, table, content, naming):
    assert load(**{table: content}).schema.types[0].naming == naming
