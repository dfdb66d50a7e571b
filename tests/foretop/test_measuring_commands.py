"""`calibrate`, `fit`, `detect` and `measure`, from files on disk to what is printed."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from calibration import floor_toml, read_calibration
from foretop.cli import main
from tabletop import Fleet, Units, fleet_csv, read_fleet
from tests.support.halls import surveyed_hall
from vision.simulator import sample_fleet

MEASURE = ("measure", "still.jpg", "--calibration", "hall.json", "--fleet", "fleet.csv")


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hall")
    first, *rest = sample_fleet(4, 1, 1.8)
    scene = surveyed_hall(Fleet((replace(first, name="[bold]Émile[/x]"), *rest)))
    cv2.imwrite(str(folder / "empty.jpg"), scene.hall.photograph())
    scene.hall.scatter([1, 2, 3, 100])
    cv2.imwrite(str(folder / "still.jpg"), scene.hall.photograph())
    (folder / "floor.toml").write_text(floor_toml(replace(scene.floor, units=Units.MILLIMETRES)))
    (folder / "fleet.csv").write_text(fleet_csv(scene.fleet, Units.MILLIMETRES), encoding="utf-8")
    done = run(
        "calibrate", f"{folder}/empty.jpg", "--floor", f"{folder}/floor.toml", "--out", f"{folder}/hall.json"
    )
    assert "Range error" in done.stdout
    return scene, {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def scene(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in prepared[1].items():
        (tmp_path / name).write_bytes(data)
    return prepared[0]


def test_measure_gives_json_in_the_floors_units(scene):
    answer = json.loads(run(*MEASURE, "--json").stdout)
    assert answer["units"] == "mm"
    assert [piece["tag"] for piece in answer["pieces"]] == [1, 2, 3, 100]
    for piece in answer["pieces"]:
        true = scene.truth(piece["tag"])
        assert (piece["x"], piece["y"]) == pytest.approx(true.point_in * 25.4, abs=5)
        assert piece["heading"] == pytest.approx(true.heading_deg, abs=1)
        assert 0.3 < piece["sigma"] < 5
    assert [(line["from"], line["to"]) for line in answer["ranges"]] == [(1, 2), (1, 3), (2, 3)]
    assert answer["ranges"][0]["range"] == pytest.approx(
        scene.truth(1).distance_to(scene.truth(2)) * 25.4, abs=5
    )
    assert answer["ranges"][0]["bearing"] == pytest.approx(
        np.degrees(scene.truth(1).bearing_to(scene.truth(2))), abs=0.5
    )


def test_people_get_a_table_and_a_plot(scene):
    printed = run(*MEASURE, "--plot", "plot.png").stdout
    assert "[bold]Émile[/x]" in printed
    assert f"Not in the picture: {scene.fleet[4].name}." in printed
    plot = cv2.imread("plot.png")
    u, v = scene.hall.corners_px(1).mean(0).astype(int)
    assert np.ptp(plot[v - 20 : v + 20, u - 20 : u + 20], axis=2).max() > 100


def test_detect_needs_no_calibration(scene):
    tags = {
        tag["tag"]: tag["corners"] for tag in json.loads(run("detect", "still.jpg", "--json").stdout)["tags"]
    }
    assert tags[207] == pytest.approx(scene.hall.corners_px(207), abs=0.3)
    assert "207" in run("detect", "still.jpg").stdout


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("empty.jpg", lambda data: data[: len(data) // 2], "empty.jpg"),
        ("empty.jpg", lambda data: b"hello", "empty.jpg"),
        (
            "empty.jpg",
            lambda data: cv2.imencode(".jpg", np.zeros((90, 160), np.uint8))[1].tobytes(),
            "at least three",
        ),
        ("floor.toml", lambda data: data + b"\n[[anchor", "floor.toml"),
    ],
)
def test_bad_input_never_overwrites_a_good_calibration(scene, tmp_path, name, spoil, message):
    good = (tmp_path / "hall.json").read_bytes()
    (tmp_path / name).write_bytes(spoil((tmp_path / name).read_bytes()))
    done = run("calibrate", "empty.jpg", "--floor", "floor.toml", "--out", "hall.json", "--json")
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert (tmp_path / "hall.json").read_bytes() == good


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ("calibrate", "empty.jpg", "--floor", "floor.toml", "--out", "floor.toml"),
            "one of this command's inputs",
        ),
        (("calibrate", "empty.jpg", "--floor", "floor.toml", "--out", "no/such.json"), "cannot be written"),
        ((*MEASURE, "--plot", "still.jpg"), "one of this command's inputs"),
        ((*MEASURE, "--plot", "plot.svg"), ".png or .jpg"),
        (("measure", "still.jpg", "--calibration", "floor.toml", "--fleet", "fleet.csv"), "floor.toml"),
        (("detect", "still.jpg", "--dictionary", "DICT_9X9"), "DICT_9X9"),
        (("detect", "missing.jpg"), "no such file"),
    ],
)
def test_mistakes_exit_with_status_2(scene, words, message):
    done = run(*words)
    assert done.exit_code == 2
    assert message in done.stderr


def test_fit_writes_each_card_and_keeps_the_clubs_columns(scene):
    rows = [f"Ship {piece.tag},{piece.type},{piece.tag},45.72,Kim" for piece in scene.fleet]
    Path("fleet.csv").write_text("\n".join(["Ship,Class,Tag,Tag size,Painted By", *rows]))
    assert "Ship 1’s tag has not been measured" in run(*MEASURE).stderr
    options = ("--calibration", "hall.json", "--fleet", "fleet.csv", "--out", "fitted.csv")
    assert run("fit", "empty.jpg", *options).exit_code == 2
    hall = surveyed_hall(scene.fleet).hall
    for name, anchors in (("a.jpg", (201, 205, 209)), ("b.jpg", (213, 203))):
        hall.remove(3)
        for tag, anchor in enumerate(anchors, 1):
            hall.place(tag, hall.anchors[anchor])
        cv2.imwrite(name, hall.photograph())
    done = run("fit", "a.jpg", "b.jpg", *options)
    assert "Ship 4: not seen on an anchor" in done.stderr
    assert "Ship 3: measured only roughly" in done.stderr
    fitted = read_fleet(Path("fitted.csv"), Units.INCHES)
    assert [fitted[tag].tag_height_in for tag in (1, 2)] == pytest.approx([5, 5], abs=0.1)
    assert (fitted[4].is_guessed, fitted.headings) == (True, {"painted_by": "Painted By"})


def test_a_pi_cameras_picture_overrules_the_floor_files_model(scene):
    picture, tags = Image.open("empty.jpg"), Image.Exif()
    tags[0x0110] = "imx708_wide"
    picture.save("told.jpg", exif=tags, quality=95)
    Path("floor.toml").write_text(floor_toml(replace(scene.floor, camera_model="pi3", camera_height_in=None)))
    done = run("calibrate", "told.jpg", "--floor", "floor.toml", "--out", "told.json")
    assert "from a Camera Module 3 Wide" in done.stderr
    assert read_calibration(Path("told.json")).camera.position_in[2] == pytest.approx(84, rel=0.05)
