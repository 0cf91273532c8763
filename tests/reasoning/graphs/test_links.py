"""A link is counted once, shown by its ends, and cited by the answers that go through it."""

from pathlib import Path

import pytest

import askgraph
from askgraph.reasoning.algebra.plan import THIS, Aggregate, All, Apply, Const, Filter, Get, Project

EXAMPLES = Path(__file__).parents[3] / "examples"
FRIENDS = "user1,user2,years\nAnn,Bob,2\nBob,Ann,2\nBob,Cy,5\nCy,Bob,5\n"


@pytest.fixture(scope="module", params=["memory", "sql"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def friends(tmp_path_factory, engine):
    folder = tmp_path_factory.mktemp("friends")
    (folder / "friendships.csv").write_text(FRIENDS)
    return askgraph.load(folder, engine=engine)


@pytest.fixture(scope="module")
def trading(engine):
    return askgraph.load(EXAMPLES / "trading", engine=engine)


def links_cited(reply):
    steps = (step for step in reply.steps if step.text.endswith("that make the link"))
    return [[(row.source, row.locator) for row in step.evidence.rows] for step in steps]


@pytest.mark.parametrize(
    ("figure", "due"),
    [
        (Aggregate("count", All("friendships")), 2),
        (Aggregate("sum", All("friendships"), Get(THIS, "years")), 7),
        (
            Aggregate(
                "count",
                Filter(All("friendships"), Apply("=", (Get(THIS, "user1"), Const(("Cy",))))),
            ),
            1,
        ),
    ],
)
def test_a_figure_reads_a_link_once_unless_it_tells_the_ends_apart(friends, figure, due):
    assert friends._reader.executor.rows(Project(None, (figure,))) == ((due,),)


def test_a_link_is_shown_by_its_ends(friends):
    reply = friends.ask("list the friendships")
    assert reply.rows == (("Ann -- Bob",), ("Bob -- Cy",))
    assert friends.verifier().verify(reply).verdict == "verified"


def test_an_answer_cites_the_rows_that_make_its_link(trading):
    reply = trading.ask("Did Molen Markt buy Matcha?")
    assert links_cited(reply) == [
        [("orders.csv", "line 19"), ("orders.csv", "line 41")],
        [("order_lines.csv", "line 43"), ("order_lines.csv", "line 98")],
    ]
    assert trading.verifier().verify(reply).verdict == "verified"


def test_an_absence_has_no_link_to_cite(trading):
    reply = trading.ask("Which customers have no orders?")
    assert reply.rows and not links_cited(reply)
