import stat
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from server import Access, close_games, create_app, referee_path
from server.auth.access import MOST_SESSIONS
from server.auth.attempts import ALL_ADDRESSES, EACH_ADDRESS, WINDOW_S, Attempts
from server.auth.passphrases import WORDS
from tests.support.routes import program


def sign_in(client, passphrase, address="127.0.0.1"):
    sender = {"REMOTE_ADDR": address}
    url = "/api/session" if address == "127.0.0.1" else "https://localhost/api/session"
    return client.post(url, json={"passphrase": passphrase}, environ_base=sender)


def role(client):
    return client.get("/api/session").json["role"]


def follow(app, link):
    client = app.test_client()
    client.get(urlsplit(link.replace("/join#", "/join/")).path)
    return role(client)


def test_the_passphrase_signs_in_however_a_phone_types_it(stranger, access):
    assert sign_in(stranger, "not the right words").status_code == 401
    assert role(stranger) is None
    response = sign_in(stranger, f" {access.new_passphrase.title()}. ")
    assert role(stranger) == "referee"
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert "SameSite=Lax" in response.headers["Set-Cookie"]


def test_there_are_enough_words():
    assert len(set(WORDS)) ** 4 >= 2**32


def test_only_hashes_are_kept_and_only_the_owner_reads_them(access, tmp_path):
    token = access.open_session()
    (path,) = tmp_path.iterdir()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    for secret in (token, access.new_passphrase, access.new_passphrase.replace(" ", "")):
        assert secret not in path.read_text()


def test_sessions_and_the_passphrase_survive_a_restart_but_links_do_not(app, access, lookout, tmp_path):
    token, link = access.open_session(), referee_path(app, 600)
    again = Access(tmp_path)
    assert again.new_passphrase is None
    assert again.cookie_name == access.cookie_name
    assert again.is_session(token)
    assert again.is_passphrase(access.new_passphrase)
    assert follow(create_app(lookout, again, tmp_path), link) is None


def test_a_new_passphrase_signs_everybody_out(access, tmp_path):
    token = access.open_session()
    fresh = Access(tmp_path, reset=True)
    assert not fresh.is_session(token)
    assert not fresh.is_passphrase(access.new_passphrase)
    assert Access(tmp_path).is_passphrase(fresh.new_passphrase)


def test_signing_out_ends_the_session_on_the_server(referee, access, tmp_path):
    token = referee.get_cookie(access.cookie_name).value
    referee.delete("/api/session")
    referee.set_cookie(access.cookie_name, token)
    assert role(referee) is None
    assert not Access(tmp_path).is_session(token)


def test_the_oldest_session_makes_way(access):
    tokens = [access.open_session() for _ in range(MOST_SESSIONS + 1)]
    assert [access.is_session(token) for token in tokens] == [False] + [True] * MOST_SESSIONS


@pytest.mark.parametrize("text", ["", "{", "[]", '{"version": 2}'])
def test_damaged_files_are_set_aside_and_let_nobody_in(tmp_path, text, access, app, referee, lookout, caplog):
    token, cookie = program(referee).environ_base, referee.get_cookie(access.cookie_name)
    close_games(app)
    for name in ("passes.json", "access.json"):
        (tmp_path / name).write_text(text)
        client = create_app(lookout, again := Access(tmp_path), tmp_path).test_client()
        assert (tmp_path / f"{name}.damaged").read_text() == text
        assert f"{name} is damaged" in caplog.text
        assert client.get("/api/game", environ_base=token).status_code == 401
        client.set_cookie(again.cookie_name, cookie.value)
        assert role(client) == ("referee" if name == "passes.json" else None)
        close_games(client.application)
    assert (again.is_passphrase(access.new_passphrase), again.is_passphrase(again.new_passphrase)) == (
        False,
        True,
    )


def test_guessing_is_limited_for_the_guesser_alone(app, stranger, access, clock):
    assert {sign_in(stranger, "guess").status_code for _ in range(EACH_ADDRESS)} == {401}
    refused = sign_in(stranger, access.new_passphrase)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "120")
    assert sign_in(app.test_client(), access.new_passphrase, "192.0.2.9").status_code == 200
    clock.now_s += WINDOW_S
    assert sign_in(stranger, access.new_passphrase).status_code == 200


def test_changing_address_does_not_escape_the_limit(clock):
    attempts = Attempts(clock)
    waits = [attempts.claim(f"192.0.2.{number}") for number in range(ALL_ADDRESSES + 1)]
    assert waits == [0] * ALL_ADDRESSES + [WINDOW_S]


def test_the_printed_link_works_until_it_expires(app, clock, stranger):
    link = referee_path(app, 60)
    assert [follow(app, link), follow(app, link)] == ["referee", "referee"]
    clock.now_s += 60
    assert stranger.get(link).location == "/#link-expired"
    assert role(stranger) is None


def test_an_invitation_scans_and_works_once(app, referee):
    invitation = referee.post("/api/invitations", json={}).json
    modules = np.pad([[int(module) for module in row] for row in invitation["qr_code"]], 4)
    picture = (255 - 255 * np.kron(modules, np.ones((8, 8)))).astype(np.uint8)
    link = cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]
    assert link == invitation["link"]
    assert link.startswith("http://192.0.2.7:8000/")
    assert [follow(app, link), follow(app, link)] == ["referee", None]


def test_an_invitation_expires(app, referee, clock):
    invitation = referee.post("/api/invitations", json={}).json
    clock.now_s += invitation["lasts_s"]
    assert follow(app, invitation["link"]) is None
