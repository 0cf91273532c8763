import pytest

from askgraph.english.inflection import plural, singular

PAIRS = """
order/orders category/categories day/days address/addresses status/statuses branch/branches
box/boxes movie/movies person/people salesman/salesmen human/humans course/courses staff/staff
series/series analysis/analyses shelf/shelves sku/skus tie/ties warehouse/warehouses bus/buses
"""


@pytest.mark.parametrize("pair", PAIRS.split())
def test_each_form_gives_the_other_and_keeps_itself(pair):
    one, many = pair.split("/")
    assert (singular(many), singular(one), plural(one), plural(many)) == (one, one, many, many)
