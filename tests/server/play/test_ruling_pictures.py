"""A ruling keeps close-ups of what it concerns, each in its true place."""

import base64
import io
import re

import numpy as np
from PIL import Image

from tabletop.files.overhead_pictures import stamp_of, stamped
from tests.support.games import LION, TIGER
from tests.support.lookouts import FLOOR_JPEG
from tests.support.routes import act, begin, join


def test_a_shot_keeps_its_two_ships_and_its_fall_and_nothing_else(app, referee, lookout):
    # Ten pixels to the inch, and brighter to the east.
    floor = np.linspace(0, 100, 1200) + np.random.default_rng(1).uniform(-9, 9, (1000, 1200))
    file = io.BytesIO()
    Image.fromarray(floor.clip(0).astype(np.uint8)).save(file, "JPEG")
    lookout.jpeg = stamped(file.getvalue(), (-20, -30, 100, 70))
    begin(referee)
    library, shot = (
        app.extensions["foretop"].library,
        act(referee, "fire", firer=LION, target=TIGER, estimate=40)["entry"],
    )
    while shot not in library.current.pictured:
        library.wait(library.edition, 0.05)
    jpeg = referee.get(f"/api/game/log/{shot}/picture.jpg").data
    (west, _, _, north), pixels = stamp_of(jpeg), np.asarray(Image.open(io.BytesIO(jpeg)))

    def grey_at(x_in):
        column, row = round((x_in - west) * 10), round(north * 10)
        return pixels[row - 8 : row + 8, column - 8 : column + 8].mean()

    wanted = [100 * 20 / 120, 128, 100 * 60 / 120, 128, 100 * 98 / 120]
    assert np.allclose([grey_at(x_in) for x_in in (0, 25, 40, 55, 78)], wanted, atol=2)
    assert len(jpeg) < len(lookout.jpeg) / 5


def test_a_whole_floor_picture_of_an_older_game_is_cut_down_before_it_leaves_the_referee(app, referee):
    begin(referee)
    blue, shot = join(referee, "Blue"), act(referee, "fire", firer=LION, target=TIGER, estimate=40)["entry"]
    game = app.extensions["foretop"].library.current
    game.attach_picture(shot, FLOOR_JPEG)
    Image.new("L", (400, 300), 200).save(unstamped := io.BytesIO(), "JPEG")
    game.attach_picture(1, unstamped.getvalue())
    game.change_settings(game.record.settings.model_copy(update={"released": True}))
    assert blue.get("/api/side/review/pictures/1").status_code == 404
    page = blue.get("/api/side/review/review.html").text
    (embedded,) = re.findall(r"data:image/webp;base64,([\w+/=]+)", page)
    for data in (blue.get(f"/api/side/review/pictures/{shot}").data, base64.b64decode(embedded)):
        pixels = np.asarray(Image.open(io.BytesIO(data)).convert("L"))
        # At two pixels to the inch: two hulls of 20 by 3 inches and one splash, with their margins.
        assert 300 < (pixels > 170).sum() / 4 < 450
