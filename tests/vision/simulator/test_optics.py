import numpy as np
import pytest

from vision.simulator import Optics

PINHOLE = {"off_centre": (0, 0), "radial": (0, 0), "decentring": (0, 0)}


def test_a_pinhole_follows_the_conventions():
    optics = Optics((10, 20, 100), size_px=(101, 51), focal_px=200, **PINHOLE)
    assert optics.project([[10, 20], [15, 20], [10, 25]]) == pytest.approx(
        np.array([[50, 25], [60, 25], [50, 15]])
    )
    assert optics.project([15, 20], 50) == pytest.approx([70, 25])


@pytest.mark.parametrize(("tilt_deg", "looks_at"), [((45, 0, 0), (0, 100)), ((0, 45, 0), (-100, 0))])
def test_tilt_turns_the_lens(tilt_deg, looks_at):
    optics = Optics((0, 0, 100), tilt_deg)
    assert optics.on_plane(optics.centre_px) == pytest.approx(looks_at)


def test_every_pixel_comes_back_from_the_floor():
    optics = Optics((30, -40, 110), (20, -8, 33))
    pixels = np.stack(np.meshgrid(np.linspace(0, 4607, 25), np.linspace(0, 2591, 15)), -1).reshape(-1, 2)
    assert np.abs(optics.project(optics.on_plane(pixels, 4), 4) - pixels).max() < 1e-4


def test_the_lens_bends_a_few_percent_and_never_folds_back():
    outwards = np.linspace(0.01, 20, 4000)[:, None] * [118, 66]
    bent, straight = (np.hypot(*(o.project(outwards) - o.centre_px).T) for o in (Optics(), Optics(**PINHOLE)))
    assert (np.diff(bent) > 0).all()
    assert 0.94 < (bent / straight)[np.searchsorted(bent, 2640)] < 0.98


def test_the_sky_has_no_floor_point():
    assert np.isnan(Optics(tilt_deg=(70, 0, 0)).on_plane([2300, 0])).all()
