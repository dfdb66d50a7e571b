"""A referee's page, and the simulated hall that its server watches."""

import math
import time

from playwright.sync_api import expect

from tests.support.browsing import mast
from tests.support.clubhouse import FLEET
from tests.support.lookouts import PATIENCE_S
from tests.support.phones import tap


class Night:
    def __init__(self, house, page):
        self.house, self.page = house, page
        self.result = page.get_by_role("region", name="Result")

    def get(self, path):
        return self.page.request.get(f"/api{path}").json()

    @property
    def game(self):
        return self.get("/game")["game"]

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline_s
            self.page.wait_for_timeout(100)

    def seen(self, tag):
        return next((each for each in self.get("/state")["pieces"] if each["tag"] == tag), {})

    def lay(self, poses):
        """Returns once the camera has them all at rest."""

        def rests(piece, pose):
            return piece["state"] == "resting" and math.dist((piece["x"], piece["y"]), pose.point_in) < 0.4

        self.house.lay(poses)
        self.until(
            lambda: (
                sum(p["tag"] in poses and rests(p, poses[p["tag"]]) for p in self.get("/state")["pieces"])
                == len(poses)
            )
        )

    def ahead(self, length_in, *tags):
        return {tag: self.house.scene.poses[tag].ahead(length_in) for tag in tags}

    def pick(self, *tags):
        for tag in tags:
            self.page.touchscreen.tap(*mast(self.page, tag))

    def true_range_in(self, firer, target):
        return self.house.scene.poses[firer].distance_to(self.house.scene.poses[target])

    def fire(self, firer, target, estimate, *first):
        self.pick(firer, target)
        tap(self.page, *first, *str(estimate), "Fire")
        expect(self.result).to_contain_text(f"{FLEET[firer].name} fires at {FLEET[target].name}")
