"""A file of three columns is triples only where it has no header."""

import pytest

from askgraph.graph.snapshot import open_snapshot

FACTS = "Ida,born_in,Oslo\nIda,spouse,Per\nPer,born_in,Bergen\n"


def types_of(folder, name, text):
    (folder / name).write_text(text)
    return set(open_snapshot(folder / name).schema.by_name)


@pytest.mark.parametrize(("name", "separator"), [("f.csv", ","), ("f.tsv", "\t"), ("f.txt", "\t")])
def test_facts_with_no_header_are_triples(tmp_path, name, separator):
    assert {"born_in", "spouse"} <= types_of(tmp_path, name, FACTS.replace(",", separator))


@pytest.mark.parametrize("times", [1, 2])
def test_a_header_makes_a_table_even_where_it_is_repeated(tmp_path, times):
    text = "cook,kitchen,mentor\nIda,North,Per\nPer,North,Liv\nLiv,South,Ida\n" * times
    assert "f" in types_of(tmp_path, "f.csv", text)
