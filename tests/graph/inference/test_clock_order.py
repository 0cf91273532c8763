"""Times that are held as text are ranked by the clock, and shown as they are written."""

import pytest

import askgraph


@pytest.mark.parametrize(
    "times",
    [
        ("9:05", "10:30", "14:00"),
        ("12:15 AM", "11:00 AM", "1:05 PM"),
        ("9:59.5", "59:30", "1:02:03"),
    ],
)
def test_the_highest_and_the_lowest(folder, times):
    rows = "".join(f"{name},{time}\n" for name, time in zip(("Al", "Bo", "Cy"), times, strict=True))
    runs = askgraph.load(folder(runs=f"name,finish\n{rows}"))
    assert runs.ask("Which run has the highest finish?").rows == (("Cy", times[2]),)
    assert runs.ask("Which run has the lowest finish?").rows == (("Al", times[0]),)
