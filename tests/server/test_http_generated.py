"""Requests that are generated from our own OpenAPI document, and real plans with parts swapped.

ASKGRAPH_TEST_EXAMPLES makes the run longer.
"""

import copy
import os
import random
from json import dumps

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from askgraph.server.app import create_app

EXAMPLES = int(os.environ.get("ASKGRAPH_TEST_EXAMPLES", "15"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def document(trading):
    return schemathesis.openapi.from_asgi("/openapi.json", create_app(trading))


@pytest.mark.parametrize("mode", GenerationMode, ids=lambda mode: mode.value)
def test_every_response_is_a_documented_one(document, mode):
    operations = [each.ok() for each in document.get_all_operations()]
    assert len(operations) >= 7
    for operation in operations:
        if mode is GenerationMode.POSITIVE or operation.body:

            @seed(10)
            @settings(
                max_examples=EXAMPLES,
                deadline=None,
                database=None,
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(generation_mode=mode))
            def check(case):
                case.call_and_validate(checks=CHECKS)

            check()


def places(value):
    """Each holder within some JSON, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_no_spliced_plan_is_a_server_error(trading, gold):
    replies = [trading.ask(case.question) for _, case in gold.cases[::4]]
    plans = [x.evidence.plan for each in replies for x in each.steps if x.evidence.plan]
    parts: dict[object, list] = {}
    for holder, key in places(plans):
        parts.setdefault(key, []).append(holder[key])
    odd = [None, True, -1, 0, 10**30, 1e308, "", "\x00", "NaN", "1e999", "' OR ''='", [], {}]
    chance, statuses = random.Random(10), set()
    with TestClient(create_app(trading)) as client:
        for _ in range(10 * EXAMPLES):
            plan = copy.deepcopy(chance.choice(plans))
            holder, key = chance.choice(list(places(plan)))
            holder[key] = chance.choice(parts[key] if chance.random() < 0.7 else odd)
            json = {"content-type": "application/json"}
            response = client.post("/evidence", content=dumps({"plan": plan}), headers=json)
            statuses.add(response.status_code)
    assert statuses == {200, 422}
