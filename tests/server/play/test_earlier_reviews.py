"""A phone keeps the released reviews of the games that it joined, and reaches no other."""

from server import Access, close_games, create_app
from tests.support.routes import begin, join, post


def start(referee, name, *, released=False):
    begin(referee)
    settle(referee, name=name, released=released)
    return referee.get("/api/game").json["id"]


def settle(referee, **changes):
    settings = referee.get("/api/game").json["game"]["settings"]
    assert referee.put("/api/game/settings", json={"settings": settings | changes}).status_code == 200


def rejoin(referee, phone, side="Red"):
    post(phone, "/api/side", key=post(referee, "/api/phones/invitations", side=side)["key"], name="Ann")


def reachable(phone, *games):
    """The names of the reviews that open, which must be those that are listed."""
    answers = [phone.get(f"/api/side/review/review.json?game={game}") for game in games]
    names = [answer.json["name"] for answer in answers if answer.status_code == 200]
    assert len({answer.data for answer in answers if answer.status_code != 200}) <= 1, "a refusal tells why"
    for game, answer in zip(games, answers, strict=True):
        picture = phone.get(f"/api/side/review/pictures/1?game={game}")
        assert picture.status_code == (404 if answer.status_code == 200 else answer.status_code)
    assert [each["name"] for each in phone.get("/api/side/reviews").json["reviews"]] == names[::-1]
    return names


def test_it_outlasts_the_next_games_and_a_restart(app, referee, lookout, access, tmp_path):
    games = ["no-such-game", start(referee, "Not joined", released=True), start(referee, "Kept back")]
    phone = join(referee, "Blue")
    games.append(start(referee, "Released", released=True))
    rejoin(referee, phone)
    games.append(start(referee, "In play"))
    assert phone.get("/api/side/review/review.json").json["name"] == "Released"
    assert reachable(phone, *games) == ["Released"]
    for side in ("Red", "Blue"):
        rejoin(referee, phone, side)
        assert reachable(phone, *games) == ["Released"]
        assert phone.get("/api/side/review/review.json").status_code == 409
    close_games(app)

    again, cookie = create_app(lookout, Access(tmp_path), tmp_path), f"{access.cookie_name}-side"
    later = again.test_client()
    later.set_cookie(cookie, phone.get_cookie(cookie).value)
    assert reachable(later, *games) == ["Released"]
    close_games(again)


def test_the_secret_that_a_phone_gave_up_opens_nothing(referee, stranger, access):
    start(referee, "First", released=True)
    phone, cookie = join(referee, "Blue"), f"{access.cookie_name}-side"
    (listed,) = referee.get("/api/phones").json["phones"]
    given_up = phone.get_cookie(cookie).value
    start(referee, "Second")
    rejoin(referee, phone)
    for secret in (given_up, listed["id"]):
        stranger.set_cookie(cookie, secret)
        assert stranger.get("/api/side/reviews").status_code == 401


def test_taking_it_back_closes_it(referee):
    first, phone = start(referee, "First", released=True), join(referee, "Blue")
    second = start(referee, "Second", released=True)
    rejoin(referee, phone)
    assert reachable(phone, first, second) == ["First", "Second"]
    referee.put("/api/games/current", json={"game": first})
    settle(referee, released=False)
    assert reachable(phone, first, second) == ["Second"]
    referee.put("/api/games/current", json={"game": second})
    assert reachable(phone, first, second) == ["Second"]


def test_a_game_that_takes_a_destroyed_ones_id_is_not_the_phones(referee):
    first, phone = start(referee, "First"), join(referee, "Blue")
    second = start(referee, "Second", released=True)
    rejoin(referee, phone)
    referee.put("/api/games/current", json={"game": first})
    rejoin(referee, phone)
    assert reachable(phone, second) == ["Second"]
    referee.delete(f"/api/library/games/{second}")
    assert reachable(phone, second) == []
    referee.delete(f"/api/library/deleted/{second}")
    assert start(referee, "Another", released=True) == second
    assert reachable(phone, second) == []
