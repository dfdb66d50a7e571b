"""Hand-held photographs of a simulated table, against the simulator's truth."""

import contextlib
import io
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from calibration import floor_toml
from calibration.solver.scale import ScaleError
from foretop.cli import main
from tabletop import InputError, Pose, Units, fleet_csv, range_between
from tests.support.lookouts import FLEET as HALL_FLEET
from tests.support.lookouts import bare_hall, small_hall
from vision import Rangefinder
from vision.photographs import calibrate_from_photographs, measure_photograph
from vision.pictures import Photograph, decode_photograph
from vision.simulator.table import FLEET, phone, table


@pytest.fixture(scope="module")
def calibration():
    scene = table()
    return calibrate_from_photographs([scene.photograph() for _ in range(2)], scene.floor).calibration


@pytest.fixture
def scene():
    scene = table()
    scene.scatter()
    return scene


def assert_true(hall, ranges, least=15, most_in=0.12):
    assert len(ranges) >= least
    for line in ranges:
        error_in = abs(line.range_in - hall.poses[line.from_tag].distance_to(hall.poses[line.to_tag]))
        assert error_in < min(most_in, 3 * line.sigma_in)


@pytest.mark.parametrize(
    "optics",
    [
        phone((28, 18.9, 62), (28, 19)),
        phone((28, -32, 36)),
        phone((28, -40, 95), size_px=(2400, 1800), focal=1.5),
        phone((28, 0, 34), focal=0.4, radial=(0.05, 0.01)),
    ],
    ids=["from above", "low", "zoomed", "wide"],
)
def test_any_phone_measures_from_anywhere(scene, calibration, optics):
    assert_true(scene.hall, measure_photograph(calibration, FLEET, scene.photograph(optics)).ranges())


def test_ranges_hold_between_ships_in_two_pictures_of_half_the_table(scene, calibration):
    west, east = (
        measure_photograph(calibration, FLEET, scene.photograph(phone((x, 2, 42), (x, 17)))) for x in (13, 43)
    )
    assert max(west.anchors_seen, east.anchors_seen) < 6
    pairs = [(a, b) for a in west.placements.values() for b in east.placements.values() if a.tag != b.tag]
    assert_true(scene.hall, [range_between(a, b) for a, b in pairs], least=6)


def test_one_picture_with_the_ships_in_it_both_calibrates_and_measures(scene):
    photograph = scene.photograph()
    found = calibrate_from_photographs([photograph], replace(scene.floor, tapes=scene.floor.tapes[:1]))
    assert_true(scene.hall, measure_photograph(found.calibration, FLEET, photograph).ranges())
    rights = (each.floor_from_camera[:2, 0] for each in (found.calibration.camera, scene.hall.optics))
    assert np.dot(*rights) > 0.99


def test_a_phone_stands_in_for_the_ceiling_camera():
    hall, calibration = bare_hall(), small_hall()[0]
    hall.scatter()
    x_in, y_in, height_in = hall.optics.position_in
    hall.move_camera(phone((x_in, y_in - height_in / 2, height_in * 1.3), (x_in, y_in), focal=0.5))
    measured = measure_photograph(calibration, HALL_FLEET, Photograph(hall.photograph()))
    assert_true(hall, measured.ranges(), least=1, most_in=0.25)


@pytest.mark.parametrize("shift_in", [0.15, 1.0, 6.0])
def test_a_kicked_anchor_is_left_out(scene, calibration, shift_in):
    was = scene.hall.anchors[205]
    scene.hall.move_anchor(205, replace(was, x_in=was.x_in + shift_in))
    measured = measure_photograph(calibration, FLEET, scene.photograph())
    assert measured.kicked == (205,)
    assert_true(scene.hall, measured.ranges())


@pytest.mark.parametrize("shift_in", [0, 0.3, 0.6, 1.0])
def test_with_three_anchors_a_nudged_one_widens_the_sigmas_or_is_refused(scene, calibration, shift_in):
    scene.hall.anchors = {tag: scene.hall.anchors[tag] for tag in (201, 204, 206)}
    scene.hall.move_anchor(201, scene.hall.anchors[201].ahead(shift_in))
    with pytest.raises(InputError) if shift_in == 1 else contextlib.suppress(*[InputError] * (shift_in > 0)):
        assert_true(
            scene.hall, measure_photograph(calibration, FLEET, scene.photograph()).ranges(), most_in=0.6
        )


def test_a_tape_that_is_wrong_is_caught(scene):
    tape = replace(scene.floor.tapes[0], length_in=scene.floor.tapes[0].length_in + 3)
    with pytest.raises(ScaleError):
        calibrate_from_photographs([scene.photograph()], replace(scene.floor, tapes=(tape,)))


def shaken(scene):
    return cv2.filter2D(scene.pixels(), -1, np.full((1, 13), 1 / 13))


def laid_afresh(scene):
    for tag, was in list(scene.hall.anchors.items()):
        east, north = scene.rng.normal(0, 1, 2).tolist()
        scene.hall.move_anchor(tag, Pose(was.x_in + east, was.y_in + north, was.heading_rad))
    return scene.pixels()


def only(*tags):
    def picture(scene):
        scene.hall.anchors = {tag: scene.hall.anchors[tag] for tag in tags}
        return scene.pixels()

    return picture


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (only(200, 204), "only 2 anchors.*Step back"),
        (only(200, 201, 202), "one line"),
        (lambda scene: scene.pixels(phone((28, -45, 28), focal=1)), "slant. Hold the phone higher"),
        (shaken, "too blurred.*hold the phone still"),
        (lambda scene: cv2.GaussianBlur(scene.pixels(), (0, 0), 3), "too blurred"),
        (lambda scene: cv2.flip(scene.pixels(), 1), "mirror image"),
        (laid_afresh, "not where the calibration has them"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cure(scene, calibration, picture, words):
    with pytest.raises(InputError, match=words):
        measure_photograph(calibration, FLEET, Photograph(picture(scene)))


def saved(image, form, orientation=1, film_mm=None, **options):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    if film_mm:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = film_mm
    image.save(file, form, exif=exif.tobytes(), **options)
    return file.getvalue()


@pytest.mark.parametrize("form", ["JPEG", "HEIF", "TIFF"])
def test_every_orientation_comes_out_upright(form):
    upright = np.kron(np.arange(6).reshape(2, 3) * 50, np.ones((64, 64))).astype(np.uint8)
    flips = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1]]
    stored = [*flips, upright.T, np.rot90(upright), upright[::-1, ::-1].T, np.rot90(upright, -1)]
    for orientation, pixels in enumerate(stored, 1):
        data = saved(Image.fromarray(pixels.copy()).convert("RGB"), form, orientation)
        assert decode_photograph(data, "it").pixels[32::64, 32::64] == pytest.approx(
            upright[32::64, 32::64], abs=6
        )


def test_a_heic_file_measures_and_a_truncated_one_is_refused(scene, calibration):
    data = saved(Image.fromarray(scene.pixels()), "HEIF", quality=60, enc_params={"preset": "ultrafast"})
    assert_true(scene.hall, measure_photograph(calibration, FLEET, decode_photograph(data, "it")).ranges())
    with pytest.raises(InputError, match="it is truncated or damaged"):
        decode_photograph(data[: len(data) // 2], "it")


def test_48_megapixels_measure_and_the_stated_lens_tells_the_height_from_above(scene, calibration):
    pixels = scene.pixels(phone((28, 18.9, 62), (28, 19)))
    large = decode_photograph(
        saved(Image.fromarray(cv2.resize(pixels, (8064, 6048))), "JPEG", film_mm=25), "it"
    )
    assert large.pixels.shape == (3024, 4032)
    stated, unstated = (
        measure_photograph(calibration, FLEET, each).ranges() for each in (large, Photograph(pixels))
    )
    assert_true(scene.hall, stated)
    assert max(line.sigma_in for line in stated) < 0.7 * max(line.sigma_in for line in unstated)


def test_a_fixed_camera_cannot_use_a_handheld_calibration(scene, calibration):
    with pytest.raises(InputError, match="calibrate the hall with that camera"):
        Rangefinder(calibration, FLEET).measure(np.zeros(calibration.camera.size_px[::-1], np.uint8))


def test_the_commands_notice_that_the_camera_is_held_in_the_hand(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "floor.toml").write_text(floor_toml(scene.floor))
    (tmp_path / "fleet.csv").write_text(fleet_csv(FLEET, Units.INCHES))
    for name in "abc":
        (tmp_path / f"{name}.jpg").write_bytes(scene.jpeg())
    made = CliRunner().invoke(main, "calibrate a.jpg b.jpg --floor floor.toml --out hall.json")
    assert "held in the hand" in made.output
    answer = CliRunner().invoke(main, "measure c.jpg --calibration hall.json --fleet fleet.csv --json")
    places = {each["tag"]: (each["x"], each["y"]) for each in json.loads(answer.stdout)["pieces"]}
    assert places == {
        tag: pytest.approx((at.x_in, at.y_in), abs=0.12) for tag, at in scene.hall.poses.items()
    }
