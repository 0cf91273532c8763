"""Chart words change no row, and the reply says how to draw them."""

import pytest

import askgraph

FILMS = """title,plot,genre,released,takings,minutes
Arc,A heist,Drama,2020-01-05,10,90.5
Bay,A wedding,Comedy,2020-06-05,20,100.5
Cog,A robot,Drama,2021-03-05,30,120.5
Dew,A storm,Drama,2021-04-05,45,95.5
"""


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    (folder / "films.csv").write_text(FILMS)
    return askgraph.load(folder)


@pytest.mark.parametrize(
    ("question", "plain", "drawn"),
    [
        ("Create a bar chart of total takings by genre", "by genre", ("bar", 0, None)),
        ("total takings by genre as a pie chart", "by genre", ("pie", 0, None)),
        ("chart total takings by year", "by year", ("line", 0, None)),
        ("total takings over time", "by month", ("line", 0, None)),
        (
            "Draw a stacked bar chart of total takings by genre, coloured by year",
            "by genre and year",
            ("stacked_bar", 0, 1),
        ),
        ("Graph total takings by genre and year", "by genre and year", ("line", 1, 0)),
    ],
)
def test_the_rows_are_those_of_the_plain_question(films, question, plain, drawn):
    reply, expected = films.ask(question), films.ask(f"total takings {plain}")
    assert (reply.rows, expected.chart) == (expected.rows, None)
    assert (reply.chart.kind, reply.chart.x, reply.chart.series) == drawn
    assert reply.chart.y == (len(reply.columns) - 1,)


def test_a_scatter_plot_has_a_row_for_each_point(films):
    reply = films.ask("scatter plot of takings against minutes")
    names = [reply.columns[at].name for at in (reply.chart.x, *reply.chart.y)]
    assert (reply.chart.kind, names, reply.row_count) == ("scatter", ["minutes", "takings"], 4)


def test_a_word_of_the_data_asks_for_no_chart(films):
    reply = films.ask("plot of Arc")
    assert (reply.rows, reply.chart) == ((("A heist",),), None)
    assert "does not change the data" in films.ask("Create a film").text
