import itertools
import math

import numpy as np
import pytest
import shapely

from tabletop import InputError, Pose
from vision.simulator import Hall, Optics, SimulatedCamera, sample_fleet

SIZE_PX = (768, 432)


def hall_of(fleet=None, **optics):
    return Hall(Optics(**{"size_px": SIZE_PX, **optics}), fleet or sample_fleet(), seed=1)


@pytest.mark.parametrize("optics", [{}, {"tilt_deg": (50, 0, 10)}, {"size_px": (432, 768)}])
def test_all_anchors_are_in_view(optics):
    hall = hall_of(**optics)
    corners = np.concatenate([hall.corners_px(tag) for tag in range(200, 215)])
    assert (corners > 0).all()
    assert (corners < hall.optics.size_px).all()
    assert min(a.distance_to(b) for a, b in itertools.combinations(hall.anchors.values(), 2)) > 12


def test_the_first_tape_sets_an_upright_frame_that_outlasts_a_kick():
    hall = hall_of(tilt_deg=(3, -2, 140))
    floor = hall.floor()
    tape = floor.tapes[0]
    start, end = hall.anchors[tape.from_tag], hall.anchors[tape.to_tag]
    hall.move_anchor(tape.from_tag, start.ahead(5))
    assert hall.in_floor_frame(start, floor).point_in == pytest.approx([0, 0])
    assert hall.in_floor_frame(end, floor).point_in == pytest.approx([tape.length_in, 0], abs=0.25)
    here = hall.from_floor_frame(Pose(100, 0, 0), floor)
    right, down = hall.optics.project(here.ahead(10).point_in) - hall.optics.project(here.point_in)
    assert abs(right) < -down / 10
    back = hall.in_floor_frame(here.ahead(10), floor)
    assert (back.x_in, back.y_in, math.cos(back.heading_rad)) == pytest.approx((100, 10, 1))


def test_a_gridded_floor_is_the_hall_s_own_frame_with_tape_error():
    hall = hall_of()
    floor = hall.floor(gridded=True, tapes=0)
    errors = [np.subtract(anchor.grid_in, hall.anchors[anchor.tag].point_in) for anchor in floor.anchors]
    assert np.std(errors) == pytest.approx(1 / 16, rel=0.4)
    assert hall.in_floor_frame(Pose(3, 4, 1), floor) == Pose(3, 4, 1)


def test_the_floor_names_a_known_camera_or_else_gives_its_height():
    known, unknown = hall_of().floor(), hall_of(focal_px=450).floor()
    assert (known.camera_model, known.camera_height_in) == ("pi3-wide", None)
    assert (unknown.camera_model, unknown.camera_height_in) == (None, pytest.approx(118, abs=0.25))


def test_a_full_fleet_scatters_without_touching():
    fleet = sample_fleet(97, 53)
    hall = hall_of(fleet)
    hall.scatter()
    hulls = [shapely.Polygon(hall.poses[p.tag].floor_from_local(p.outline_in)) for p in fleet]
    assert shapely.union_all(hulls).area == pytest.approx(sum(hull.area for hull in hulls))
    assert len({p.name for p in fleet}) == len({p.tag for p in fleet} - {17, 37}) == 150
    assert {p.side for p in fleet} == {"British", "German"}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: sample_fleet(ships=98), "tags for 97 ships"),
        (lambda: Hall(Optics(), sample_fleet(), surface="lino"), "Use wood"),
        (lambda: hall_of(position_in=(0, 0, 5)), "Raise it"),
        (lambda: hall_of().scatter(gap_in=200), "no room in view"),
    ],
)
def test_impossible_halls_are_refused(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_the_camera_shows_what_its_hook_did_and_ends_when_closed():
    hall = hall_of()
    frames = []
    with SimulatedCamera(hall, 10, lambda time_s: setattr(hall, "light", time_s), paced=False) as camera:
        for frame in camera.frames():
            frames.append(frame)
            if frame.number == 2:
                camera.close()
    assert [frame.time_s for frame in frames] == [0, 0.1, 0.2]
    assert frames[0].pixels.mean() < 2 < frames[1].pixels.mean() < frames[2].pixels.mean()


def test_a_paced_camera_never_runs_ahead():
    with SimulatedCamera(hall_of(), 50) as camera:
        times = [frame.time_s for frame in itertools.islice(camera.frames(), 6)]
    assert times[-1] - times[1] > 3 / 50
