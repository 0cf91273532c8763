"""Tokens, hosts, origins, limits, batches and the queue."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from fastapi.testclient import TestClient

from askgraph.errors import AskgraphError, ServerError
from askgraph.server import app as service
from askgraph.server.access import HEADERS, Access
from askgraph.server.app import create_app

COUNT = {"question": "How many customers are there?"}
SITE = "https://app.example.com"


@pytest.fixture(scope="module")
def guarded(trading):
    app = create_app(trading, access=Access("s3cret", ("data.example.com",), (SITE,)))
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def test_only_the_page_and_health_are_open_without_the_token(guarded):
    document = guarded.get("/openapi.json", headers={"authorization": "bearer s3cret"}).json()
    routes = [(method, path) for path, each in document["paths"].items() for method in each]
    for method, path in [*routes, ("get", "/openapi.json"), ("get", "/page/x/y")]:
        assert guarded.request(method, path).status_code == (200 if path == "/health" else 401)
    assert guarded.get("/").status_code == 200
    assert document["paths"]["/ask"]["post"]["security"]


@pytest.mark.parametrize(
    "header", [b"", b"Bearer", b"Bearer s3cre", b"Bearer s3crett", b"Basic s3cret", b"Bearer \xff"]
)
def test_a_wrong_token(guarded, header):
    response = guarded.post("/ask", json=COUNT, headers={b"authorization": header})
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((each, 200) for each in ("LOCALHOST:80", "127.0.0.1:1", "[::1]:8", "data.example.com")),
        *((x, 400) for x in ("example.com", "localhost.example.com", "127.0.0.1.example.com", "")),
        ("example.com@localhost", 400),
    ],
)
def test_the_host_header(guarded, host, status):
    assert guarded.get("/health", headers={"host": host}).status_code == status


def test_only_a_listed_origin_is_allowed(client, guarded):
    def allowed(where, origin):
        asking = {"origin": origin, "access-control-request-method": "POST"}
        asking["access-control-request-headers"] = "authorization,content-type"
        responses = where.options("/ask", headers=asking), where.get("/schema", headers=asking)
        return [each.headers.get("access-control-allow-origin") for each in responses]

    assert allowed(guarded, SITE) == [SITE, SITE]
    assert allowed(guarded, "https://example.com") == allowed(client, SITE) == [None, None]


@pytest.mark.parametrize(
    "settings", [{"token": ""}, {"token": "a b"}, {"hosts": ("a:80",)}, {"origins": ("*",)}]
)
def test_bad_settings(settings):
    with pytest.raises(AskgraphError):
        Access(**settings)


@pytest.mark.parametrize("path", ["/", "/health", "/schema", "/page/missing.js"])
def test_every_response_has_the_content_policy(guarded, path):
    assert HEADERS.items() <= dict(guarded.get(path).headers).items()


def test_a_batch_gives_the_bytes_of_each_question_alone(client):
    bodies = [COUNT, {"question": "zebras"}, {"question": "List orders", "limit": 1}]
    alone = ",".join(client.post("/ask", json=each).text for each in bodies)
    assert client.post("/batch", json={"questions": bodies}).text == f'{{"replies":[{alone}]}}'


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/batch", {"questions": [COUNT] * 101}),
        ("/ask", COUNT | {"context": ["a"] * 65}),
        ("/ask", COUNT | {"context": ["a" * 20_001]}),
        ("/complete", {"text": "a" * 20_001}),
        ("/ask", COUNT | {"source": "orders.csv"}),
        ("/csv", COUNT | {"model": "askgraph.yaml"}),
    ],
)
def test_past_a_limit_or_naming_a_file(client, path, body):
    assert client.post(path, json=body).status_code == 422


def test_a_long_question_is_a_refusal_and_not_an_error(client):
    assert (
        client.post("/ask", json={"question": "a" * 1001}).json()["refusal"]["code"]
        == "over_budget"
    )


class Held:
    """A source on which the question "slow" lasts until it is let go."""

    def __init__(self, knowledge, monkeypatch):
        self.begun, self.go, ask = threading.Semaphore(0), threading.Event(), knowledge.ask

        def held(question, **rest):
            if question == "slow":
                self.begun.release()
                self.go.wait(120)
            return ask(question, **rest)

        monkeypatch.setattr(knowledge, "ask", held)


def test_a_slow_question_holds_up_no_other_and_a_full_queue_says_so(trading, monkeypatch):
    monkeypatch.setattr(service, "THREADS", 2)
    monkeypatch.setattr(service, "WAITING", 1)
    held = Held(trading, monkeypatch)
    with TestClient(create_app(trading)) as client, ThreadPoolExecutor(5) as pool:
        try:
            asked = [pool.submit(client.post, "/ask", json={"question": "slow"})]
            assert held.begun.acquire(timeout=120)
            assert client.post("/ask", json=COUNT).json()["rows"] == [[16]]
            asked += [pool.submit(client.post, "/ask", json={"question": "slow"}) for _ in "abc"]
            refused = next(as_completed(asked)).result()
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert client.get("/health").status_code == 200
            assert client.post("/complete", json={"text": "cust"}).status_code == 200
        finally:
            held.go.set()
        assert sorted(each.result().status_code for each in asked) == [200, 200, 200, 503]
        assert client.post("/ask", json=COUNT).status_code == 200


@pytest.mark.parametrize(("error", "status"), [(ServerError("Lost."), 503), (KeyError("x1"), 500)])
def test_a_failure_is_json_and_frees_its_place(trading, monkeypatch, error, status):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(service, "THREADS", 1)
    monkeypatch.setattr(service, "WAITING", 0)
    monkeypatch.setattr(trading, "ask", fail)
    with TestClient(create_app(trading), raise_server_exceptions=False) as client:
        for response in [client.post("/ask", json=COUNT) for _ in range(2)]:
            assert response.status_code == status
            assert response.json()["detail"].startswith(("Lost.", "A bug"))
            assert ("retry-after" in response.headers) == (status == 503)
