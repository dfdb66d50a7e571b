import re

import pytest

from tests.support.lookouts import call

# Written out again on purpose: making a route public has to be done twice.
OPEN_TO_ALL = {
    ("GET", "/"),
    ("GET", "/static/<path:filename>"),
    ("GET", "/healthz"),
    ("GET", "/api/openapi.json"),
    ("GET", "/api/session"),
    ("POST", "/api/session"),
    ("GET", "/join/<key>"),
}
EXAMPLES = {"tag": 1, "id": 1, "name": "first", "view": "floor", "key": "wrong", "filename": "icon.svg"}


def routes(app):
    """Each method and rule in the app's own table, with a path that reaches it."""
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield method, rule.rule, rule.build({name: EXAMPLES[name] for name in rule.arguments})[1]


def status(client, method, path, **options):
    with client.open(path, method=method, json={}, **options) as response:
        return response.status_code


@pytest.mark.parametrize("cookie", [None, "", "forged"])
def test_every_route_needs_the_referee_unless_it_is_listed(app, stranger, access, cookie):
    if cookie is not None:
        stranger.set_cookie(access.cookie_name, cookie)
    let_in = {(method, rule) for method, rule, path in routes(app) if status(stranger, method, path) != 401}
    assert let_in == OPEN_TO_ALL


def test_a_new_route_is_closed_without_being_told(app):
    app.add_url_rule("/api/afterthought", view_func=lambda: "secret")
    assert app.test_client().get("/api/afterthought").status_code == 401


def test_the_referee_can_read_everything(app, referee, lookout, tmp_path):
    lookout.tell(call())
    (tmp_path / "recordings" / "first").mkdir(parents=True)
    answers = {rule: status(referee, method, path) for method, rule, path in routes(app) if method == "GET"}
    assert answers == dict.fromkeys(answers, 200) | {"/join/<key>": 303}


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


def test_the_openapi_document_matches_the_routes(app, stranger):
    response = stranger.get("/api/openapi.json")
    paths, schemas = response.json["paths"], response.json["components"]["schemas"]
    for method, rule, _ in routes(app):
        if rule not in ("/", "/static/<path:filename>", "/api/openapi.json"):
            operation = paths[re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule)][method.lower()]
            assert bool(operation.get("security")) == ((method, rule) not in OPEN_TO_ALL)
    assert set(re.findall(r"#/components/schemas/(\w+)", response.text)) <= schemas.keys()
    assert {"from", "to", "range", "sigma"} <= schemas["Range"]["properties"].keys()
