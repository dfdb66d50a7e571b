import json
from dataclasses import replace

import pytest

from calibration import read_calibration, write_calibration
from tabletop import InputError, Units
from tests.support.floors import known_floor


@pytest.fixture(scope="module")
def calibration():
    return known_floor().survey().calibration


@pytest.mark.parametrize("units", Units)
def test_a_calibration_comes_back_whole(calibration, tmp_path, units):
    write_calibration(
        replace(calibration, units=units, camera_mode="full field", lens_position=0.4), tmp_path / "c.json"
    )
    read = read_calibration(tmp_path / "c.json")
    assert read.camera.parameters == pytest.approx(calibration.camera.parameters)
    assert read.error_modes == pytest.approx(calibration.error_modes)
    assert read.expected_error_in == pytest.approx(calibration.expected_error_in)
    assert read.anchors[4].pose.point_in == pytest.approx(calibration.anchors[4].pose.point_in)
    assert (read.units, read.camera_mode, read.lens_position) == (units, "full field", 0.4)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda d: d.update(version=3), "newer Foretop"),
        (lambda d: d.pop("format"), "not a Foretop calibration"),
        (lambda d: d.pop("anchors"), "has no anchors"),
        (lambda d: d.update(units="furlong"), "furlong"),
        (lambda d: d.update(dictionary=7), "damaged"),
        (lambda d: d.update(camera=[]), "damaged"),
        (lambda d: d["camera"].update(focal_px=float("nan")), "focal_px"),
        (lambda d: d["camera"].update(position=[0, 0, -5]), "cannot see the floor"),
        (lambda d: d["camera"].update(error_modes=[]), "error_modes"),
        (lambda d: d["anchors"][0].update(tag=999), "not in DICT_4X4_250"),
    ],
)
def test_a_spoilt_file_is_refused_by_name(calibration, tmp_path, spoil, message):
    path = tmp_path / "c.json"
    write_calibration(calibration, path)
    document = json.loads(path.read_text())
    spoil(document)
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=rf"c\.json.*{message}"):
        read_calibration(path)


def test_a_truncated_file_is_refused(calibration, tmp_path):
    path = tmp_path / "c.json"
    write_calibration(calibration, path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged at line"):
        read_calibration(path)


def test_a_full_disk_leaves_the_old_calibration(calibration, tmp_path, monkeypatch):
    path = tmp_path / "c.json"
    path.write_text("the old one")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_calibration(calibration, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the old one"]
