"""Whole conversations: each gives the rows of its last question asked whole, however long it is."""

import random
from datetime import date

import pytest

import askgraph
from askgraph.answering.dialogue.courtesies import essence
from askgraph.router.parser import budget

TODAY = date(2025, 6, 15)
VALUES = {"region": ("North", "South", "East"), "channel": ("Web", "Phone", "Counter")}
FIGURES = ("total weight", "average weight", "total distance", "number of parcels")


@pytest.fixture(scope="module")
def parcels(tmp_path_factory):
    rng = random.Random(0)
    lines = ["parcel_id,date,weight,distance,region,channel,courier,sender,paid"]
    for row in range(240):
        day = f"{rng.choice((2023, 2024))}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        cells = [rng.randint(1, 99), rng.randint(1, 500), *map(rng.choice, VALUES.values())]
        people = ("Maria", "Omar")[row % 2], ("Maria", "Tess")[row // 2 % 2]
        lines.append(",".join(map(str, [row, day, *cells, *people, ("Yes", "No")[row % 3 == 0]])))
    path = tmp_path_factory.mktemp("talk") / "parcels.csv"
    path.write_text("\n".join(lines))
    return askgraph.load(path)


def talk(knowledge, *questions):
    context = ()
    for question in questions:
        reply = knowledge.ask(question, today=TODAY, context=context, limit=0)
        context = reply.context
    return reply


def whole(slots):
    order = ("figure", "split", "region", "channel", "period")
    return " ".join(slots[name] for name in order if name in slots)


def edit(rng, slots):
    """A follow-up that changes one slot, which it does here too."""
    name = rng.choice(["figure", "split", "period", *VALUES])
    old = slots.get(name)
    if name in ("period", *VALUES) and old and rng.random() < 0.3:
        del slots[name]
        return "for all time" if name == "period" else f"for all {name}s"
    options = {
        "figure": FIGURES,
        "split": ("by month", "by courier", "by quarter"),
        "period": ("in 2023", "in 2024"),
        **{each: [f"for {value}" for value in values] for each, values in VALUES.items()},
    }
    slots[name] = new = rng.choice([each for each in options[name] if each != old])
    if name in VALUES:
        return f"{rng.choice(['only', 'what about'] if old else ['only', 'just'])} {new[4:]}"
    return f"{rng.choice(['and', 'now'])} {'the ' * (name == 'figure')}{new}"


@pytest.mark.parametrize(("seed", "turns"), [(0, 5), (1, 5), (2, 5), (3, 22)])
def test_a_conversation_gives_the_rows_of_its_last_question(parcels, seed, turns):
    rng = random.Random(seed)
    slots = {"figure": rng.choice(FIGURES), "period": "in 2024"}
    said = [whole(slots)]
    reply = talk(parcels, *said)
    for _ in range(turns):
        said.append(edit(rng, slots))
        reply = parcels.ask(said[-1], today=TODAY, context=reply.context, limit=0)
        due = parcels.ask(whole(slots), today=TODAY, limit=0)
        assert due.status == reply.status == "answered", (said, reply.text)
        assert reply.rows == due.rows, said
    assert len(reply.context) < 12


def test_each_condition_in_force_can_be_removed(parcels):
    reply = talk(parcels, "total weight in 2024 excluding Web", "only North", "by courier")
    assert len(reply.conditions) == 3
    for left in (2, 1, 0):
        reply = parcels.ask(reply.conditions[0].remove, today=TODAY, context=reply.context)
        assert len(reply.conditions) == left
    assert reply.rows == parcels.ask("total weight by courier").rows


def test_the_part_of_a_share_is_no_condition(parcels):
    (condition,) = talk(parcels, "What percentage of parcels in 2024 are paid?").conditions
    assert "2024" in condition.text


def test_an_opposite_replaces_its_flag(parcels):
    assert talk(parcels, "How many parcels are paid?", "and unpaid?").rows == ((80,),)


def test_rivals_that_agree_by_chance_stay_open(parcels):
    assert talk(parcels, "How many parcels are there?", "only Maria").rows == ((120,),)
    reply = talk(parcels, "How many parcels are there?", "only Maria", "and the total weight?")
    assert reply.refusal.code == "ambiguous"


def test_a_follow_up_that_depends_on_the_date_records_it(parcels):
    assert talk(parcels, "total weight last year", "the year before?").today == TODAY


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("Great, thanks! How many are there? Thank you.", "How many are there?"),
        ("ok and in May", "and in May"),
        ("No, by month", "by month"),
        ("No show rate by day", "No show rate by day"),
        ("Good, Fair or Ideal diamonds", "Good, Fair or Ideal diamonds"),
        ("thanks", ""),
    ],
)
def test_only_a_courtesy_is_cut(said, asked):
    assert said[slice(*essence(said))] == asked


def test_a_near_name_does_not_start_a_search_without_end(trading):
    reply = talk(trading, "What is the salary of Luc Ferrand?", "And the city of Luc A Ferand?")
    assert reply.status == "refused"


def test_one_budget_covers_the_turns_of_a_context(parcels, monkeypatch):
    context = talk(parcels, "total weight", "only North", "by month", "only Web").context
    monkeypatch.setattr(budget, "CALL", 300)
    assert parcels.ask("and in 2023?", context=context).refusal.code == "over_budget"
