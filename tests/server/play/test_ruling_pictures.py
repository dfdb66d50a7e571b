"""A ruling keeps close-ups of what it concerns, each in its true place."""

import io

import numpy as np
from PIL import Image

from tabletop.files.overhead_pictures import stamp_of, stamped
from tests.support.games import LION, TIGER
from tests.support.routes import act, begin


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
