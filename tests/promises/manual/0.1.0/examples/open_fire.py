"""An outside rules program: says when enemy ships come within range of each other, and when they part.

    FORETOP_TOKEN=... python examples/open_fire.py http://foretop.local:8000 60

The range is in the floor's units. It needs nothing but Python.
"""

import itertools
import json
import math
import os
import sys
from collections.abc import Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def fetch(origin: str, token: str, path: str) -> Any:
    return urlopen(Request(origin + path, headers={"Authorization": f"Bearer {token}"}), timeout=30)


def measurements(origin: str, token: str) -> Iterator[dict[str, Any]]:
    """The whole floor, each time that it changes. A stream lasts two minutes, so this reconnects."""
    while True:
        with fetch(origin, token, "/api/events") as stream:
            yield from (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


def rulings(origin: str, token: str, reach: float) -> Iterator[str]:
    with fetch(origin, token, "/api/chart") as answer:
        ships = {p["tag"]: p for p in json.load(answer)["pieces"] if p["side"] and p["type"] != "torpedo"}
    engaged: dict[tuple[int, int], bool] = {}
    for state in measurements(origin, token):
        resting = [p for p in state["pieces"] if p["tag"] in ships and p["state"] == "resting"]
        for one, other in itertools.combinations(sorted(resting, key=lambda p: p["tag"]), 2):
            pair = one["tag"], other["tag"]
            first, second = (ships[tag] for tag in pair)
            near = math.dist((one["x"], one["y"]), (other["x"], other["y"])) <= reach
            if first["side"] != second["side"] and near != engaged.get(pair, False):
                engaged[pair] = near
                yield f"{first['name']} and {second['name']} {'may open' if near else 'cease'} fire."


if __name__ == "__main__":
    try:
        for ruling in rulings(sys.argv[1], os.environ["FORETOP_TOKEN"], float(sys.argv[2])):
            print(ruling, flush=True)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["error"])
