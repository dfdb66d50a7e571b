"""The trial's routes, on photographs that are rendered from its own PDF."""

import functools
import io
import math

import pypdfium2
import pytest
from PIL import Image

from calibration.kit.trial import trial_pdf
from server.trial.sample import SAMPLE, photograph_of
from tabletop import Units
from tabletop.files.pdf import Paper
from vision.pictures import decode_photograph
from vision.reading.detector import detect_tags


def span_in(one, other):
    return math.dist(SAMPLE[one][:2], SAMPLE[other][:2])


A_TO_B = span_in(200, 201)


@functools.cache
def photograph(print_scale=1.0, without=()):
    layout = {tag: place for tag, place in SAMPLE.items() if tag not in without}
    return photograph_of(trial_pdf(Paper.A4, Units.INCHES), Paper.A4, layout, print_scale=print_scale)


def typed(referee, tape, line="", units="in"):
    form = {"units": units, "tape": str(tape), "line": line}
    progress = referee.put("/api/setup/trial/form", json=form).json["progress"]
    assert progress["form"] == form
    return progress


def taken(referee, data):
    return referee.put("/api/setup/trial/picture", data=data).json["progress"]


def errors_in(measured):
    return [
        (abs(each["range_in"] - span_in(each["from_tag"], each["to_tag"])), each["sigma_in"])
        for each in measured["ranges"]
    ]


def assert_true(measured):
    assert len(measured["ranges"]) == 6
    assert all(error < min(0.06, 2 * sigma) and sigma < 0.12 for error, sigma in errors_in(measured))


@pytest.mark.parametrize(("paper", "units", "line"), [("a4", "cm", "25.4 cm"), ("letter", "in", "10 inches")])
def test_three_sheets_hold_each_tag_once_at_its_size(referee, paper, units, line):
    document = pypdfium2.PdfDocument(
        referee.post("/api/setup/trial/kit", json={"paper": paper, "units": units}).data
    )
    assert line in document[0].get_textpage().get_text_bounded()
    pages = [page.render(100 / 72, grayscale=True).to_numpy().squeeze().copy() for page in document]
    document.close()
    sizes_in = [
        sorted((each.tag, round(math.dist(*each.corners_px[:2]) / 25) / 4) for each in found)
        for found in (detect_tags(page, "DICT_4X4_250") for page in pages)
    ]
    anchors, pieces = [(tag, 2.5) for tag in range(200, 206)], [(tag, 1.25) for tag in (1, 2, 3, 4, 100, 101)]
    assert sizes_in == [[], anchors, pieces]


def test_the_sample_is_truly_measured_and_disturbs_nothing(referee):
    assert_true(referee.get("/api/setup/trial/sample").json)
    assert referee.get("/api/setup/trial").json["progress"]["picture"] is None


def test_a_slip_in_the_tape_never_gives_a_confident_wrong_range(referee):
    taken(referee, photograph())
    for tape, line, words in [
        ("a yard or so", "", "From A to B: "),
        (A_TO_B * 2.54, "", "too long for the distance from A to B"),
        (span_in(200, 203), "", "Did you measure from A to D?"),
        (A_TO_B - 1, "", "How long is the check line"),
        (
            A_TO_B - 1,
            "10",
            "too short for the distance from A to B in this picture, going by your check line",
        ),
        (span_in(202, 203), "10", "Did you measure from C to D?"),
    ]:
        progress = typed(referee, tape, line)
        assert words in progress["problem"]
        assert progress["measured"] is None
    slight = typed(referee, A_TO_B + 0.375)["measured"]
    assert all(error < 1.5 * sigma for error, sigma in errors_in(slight))
    assert "Measuring from A to B again" in slight["notes"][0]
    assert_true(typed(referee, f"{A_TO_B * 2.54:.1f}", units="cm")["measured"])


@pytest.mark.parametrize("print_scale", [0.94, 0.97])
def test_fit_to_page_leads_to_one_question(referee, print_scale):
    typed(referee, A_TO_B)
    assert "How long is the check line" in taken(referee, photograph(print_scale))["problem"]
    assert_true(typed(referee, A_TO_B, f"{254 * print_scale:.0f} mm")["measured"])


@pytest.mark.parametrize(
    ("without", "words"),
    [((201,), "B cannot be read"), ((200, 201, 202, 203), "only 2 anchors"), ((1, 2, 3), "needs two ships")],
)
def test_a_picture_that_lacks_something_says_what(referee, without, words):
    typed(referee, A_TO_B)
    progress = taken(referee, photograph(without=without))
    assert (progress["fault"], progress["measured"]) == ("picture", None)
    assert words in progress["problem"]


def test_a_turned_picture_is_shown_as_it_was_measured_and_outlasts_a_bad_file(referee):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.open(io.BytesIO(photograph())).save(file, "JPEG", exif=exif, quality=90)
    typed(referee, A_TO_B)
    progress = taken(referee, file.getvalue())
    assert progress["measured"]["size_px"] == [2100, 2800]
    upright = decode_photograph(file.getvalue(), "").pixels
    centres_px = {each.tag: each.corners_px.mean(0) for each in detect_tags(upright, "DICT_4X4_250")}
    misses_px = [
        math.dist(each["at_px"], centres_px[each["tag"]]) for each in progress["measured"]["anchors"]
    ]
    assert max(misses_px) < 3
    assert "not a picture" in referee.put("/api/setup/trial/picture", data=b"a letter").json["error"]
    assert referee.get("/api/setup/trial").json["progress"] == progress
    assert Image.open(io.BytesIO(referee.get("/api/setup/trial/picture").data)).size == (1500, 2000)


def test_the_code_for_a_phone_leads_to_the_trial(referee):
    link = referee.post("/api/invitations?page=try", json={}).json["link"]
    assert link.startswith("http://192.0.2.7:8000/join?page=try#")
    assert referee.post("/api/invitations?page=elsewhere", json={}).status_code == 422
