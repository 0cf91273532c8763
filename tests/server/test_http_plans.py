"""`POST /plans`. The rules themselves are tested in tests/answering."""

import pytest

QUESTION = "How many orders were tardy?"
MEANT = "How many orders were late?"


def test_words_and_a_plan_give_the_engines_own_bytes(client, trading):
    late = trading.ask(MEANT)
    for candidate in (MEANT, late.plan):
        response = client.post("/plans", json={"question": QUESTION, "candidates": [candidate]})
        assert response.text == trading.propose(QUESTION, [MEANT]).to_json()
        assert (response.json()["origin"], response.json()["text"]) == ("proposal", late.text)


def test_a_bad_candidate_is_a_refusal(client):
    body = rb'{"question": "tardy orders", "candidates": [{"node": NaN}, "\ud800", {"\ud800": 1}]}'
    response = client.post("/plans", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, response.json()["status"]) == (200, "refused")
    assert len(response.json()["notes"]) == 3


@pytest.mark.parametrize("candidates", [[], [MEANT] * 9, MEANT, [1], None])
def test_a_bad_list_is_422(client, candidates):
    response = client.post("/plans", json={"question": QUESTION, "candidates": candidates})
    assert response.status_code == 422
