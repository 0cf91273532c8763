"""The `matches` command."""

import json


def test_json_gives_each_pair_with_its_records(run_askgraph, trading_folder):
    [found] = json.loads(run_askgraph("matches", trading_folder, "--json").stdout)["types"]
    assert (found["sources"], found["entities"]) == (["customers", "crm_accounts"], 16)
    assert [pair["verdict"] for pair in found["pairs"]] == ["merged"] * 5 + ["possible"]
    assert [(x["key"], x["source"], x["locator"]) for x in found["pairs"][0]["records"]] == [
        ("1", "customers.csv", "line 2"),
        ("A-101", "crm_accounts.csv", "line 2"),
    ]


def test_a_source_without_matching_says_how_to_add_it(run_askgraph, trading_folder):
    done = run_askgraph("matches", trading_folder / "products.csv")
    assert (done.returncode, b"`matching:`" in done.stdout) == (0, True)
