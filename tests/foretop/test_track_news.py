"""What `foretop track` makes of problems and a troubled camera, from reports that are written out here."""

import json
from dataclasses import replace

import pytest

from foretop.track_json import TrackLines
from foretop.track_news import TrackNews
from tabletop import Placement, Units
from tests.support.lookouts import FLEET, POSES
from vision.tracking import Cause, Footing, Health, Problem, Report, State, Whereabouts

STEADY = Health(Footing.STEADY, 15, 15, (), 0)
NAME = FLEET[2].name


def report(time_s, *problems, hidden_since_s=None, tags=(1, 2, 3), **health):
    pieces = {tag: Whereabouts(State.RESTING, Placement(tag, POSES[tag])) for tag in tags}
    if hidden_since_s is not None:
        pieces[2] = replace(pieces[2], state=State.HIDDEN, lost_s=hidden_since_s)
    return Report(0, time_s, pieces, replace(STEADY, **health), problems=problems)


@pytest.fixture
def told():
    return TrackNews(FLEET, Units.INCHES).sentences


def test_a_cause_is_told_once_it_lasts_and_again_only_when_it_changes(told):
    covered, glare = (Problem(2, cause, ((10, 0),)) for cause in (Cause.COVERED, Cause.GLARE))
    assert told(report(0.5, covered, hidden_since_s=0)) == []
    assert told(report(0.6)) == []
    assert told(report(3, covered, hidden_since_s=1))[0].startswith(f"{NAME}’s tag seems to be covered. Move")
    assert told(report(4, covered, hidden_since_s=1)) == []
    assert "glare" in told(report(5, glare, hidden_since_s=1))[0]
    assert told(report(6)) == [f"{NAME} is being measured again."]


def test_missing_ships_are_named_once_and_spare_torpedoes_never(told):
    boxed = [Problem(tag, Cause.OUT_OF_PICTURE) for tag in (2, 100)]
    news = [told(report(time_s, *boxed, tags=(1, 3))) for time_s in (0, 4, 8)]
    assert news == [[], [f"Not seen yet: {NAME}."], []]


def test_a_wavering_sway_is_told_once(told):
    news = [told(report(0, sway_in=sway_in)) for sway_in in (0.02, 0.04, 0.029, 0.05, 0.2, 0.23, 0.18, 0)]
    assert [len(each) for each in news] == [0, 1, 0, 0, 1, 0, 0, 1]
    assert news[-1] == ["The camera is steady."]


def test_a_lost_camera_is_blamed_in_place_of_its_pieces(told):
    (words,) = told(report(9, hidden_since_s=0, footing=Footing.LOST, mirrored=True))
    assert words.startswith("Measuring has stopped. The picture is mirrored.")


def test_json_lines_follow_each_change_in_the_floors_units():
    lines, stray = TrackLines(FLEET, Units.CENTIMETRES), Problem(77, Cause.NOT_IN_FLEET, ((10, -5),))
    troubled = report(1, stray, sway_in=0.1, drift_in=1)
    before, first, again, after = (
        json.loads(lines.line(each)) for each in (report(0), troubled, troubled, report(0))
    )
    assert (first, before) == (again, after)
    assert (before["problems"], before["camera_note"], before["camera"]) == ([], None, "steady")
    assert (first["sway"], first["drift"], first["added_sigma"], first["mirrored"]) == (0.254, 2.54, 0, False)
    assert "sways 3 mm" in first["camera_note"]
    (problem,) = first["problems"]
    assert (problem["cause"], problem["places"]) == ("not_in_fleet", [{"x": 25.4, "y": -12.7}])
    assert problem["finding"].startswith("Tag 77")
