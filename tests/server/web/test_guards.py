import pytest

from tests.support.routes import routes


def status(client, method, path, **options):
    with client.open(path, method=method, json={}, **options) as response:
        return response.status_code


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_change_nothing(app, referee, headers):
    changes = [(method, path) for method, _, path in routes(app) if method != "GET"]
    assert {status(referee, method, path, headers=headers) for method, path in changes} == {403}
    assert status(referee, "POST", "/api/invitations", headers={"Origin": "http://localhost"}) == 200


def test_a_form_is_refused(referee):
    assert referee.post("/api/invitations", data={"a": "b"}).status_code == 415


@pytest.mark.parametrize(
    ("method", "path", "body", "code", "words"),
    [
        ("GET", "/nowhere", None, 404, "not found"),
        ("PUT", "/api/state", "{}", 405, "not allowed"),
        ("POST", "/api/session", "{", 422, "body"),
        ("POST", "/api/session", '{"passphrase": 7}', 422, "passphrase"),
        ("POST", "/api/session", " " * 100_000, 413, "limit"),
        ("GET", "/api/pictures/other.jpg", None, 422, "'floor'"),
    ],
    ids=["unknown", "method", "malformed", "type", "large", "view"],
)
def test_errors_are_json(referee, method, path, body, code, words):
    response = referee.open(path, method=method, data=body, content_type="application/json")
    assert response.status_code == code
    assert words in response.json["error"]


def test_a_crash_gives_nothing_away(referee, lookout):
    lookout.outlook = None
    response = referee.get("/api/state")
    assert response.status_code == 500
    assert "NoneType" not in response.json["error"]


@pytest.mark.parametrize("path", ["/", "/api/state", "/nowhere"])
def test_answers_are_never_kept_framed_or_given_other_scripts(referee, path):
    with referee.get(path) as response:
        policy = response.headers["Content-Security-Policy"]
        assert response.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
