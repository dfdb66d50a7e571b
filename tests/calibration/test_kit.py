"""The kit is rendered as a printer would, then read and measured."""

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner

from calibration.kit import Kit, ShipCard, kit_pdf
from calibration.kit.booklet import kit_anchors
from calibration.kit.deck_plans import Battery
from calibration.kit.door_card import door_card_pdf
from calibration.kit.mounts import mounted_cutouts
from foretop.cli import main
from tabletop import Fleet, InputError, Piece, Units, fleet_csv
from tabletop.files.pdf import Paper
from tabletop.fleet.rows import piece_from_cells
from vision.reading.detector import detect_tags
from vision.simulator import sample_fleet

OTHERS = (
    Piece("Аврора <&> 大和", "cruiser", 50, 0.5, 1, 14, 2, 7, 10, "Red"),
    Piece("U-47's eye", "periscope", 90, 1, 0),
    Piece("Datum", "marker", 99, 2.5, 0),
    Piece("Short", "torpedo", 150, 1, 0.2, 7, 0.25, 0.3),
    Piece("Long", "torpedo", 151, 1, 0.2, 7, 0.25, 6),
)
FLEET = Fleet((*sample_fleet(6, 2), *OTHERS))


def pages(pdf, dpi):
    for page in pypdfium2.PdfDocument(pdf):
        yield page.render(dpi / 72, grayscale=True).to_numpy().squeeze().copy()


def words(pdf):
    return " ".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf))


def stock_opencv(pixels):
    tags = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
    found = cv2.aruco.ArucoDetector(tags).detectMarkers(pixels)[1]
    return [] if found is None else sorted(found.ravel().tolist())


def kit(tmp_path, *options, fleet=FLEET):
    (tmp_path / "fleet.csv").write_text(fleet_csv(fleet, Units.INCHES), encoding="utf-8")
    arguments = ["kit", "--fleet", tmp_path / "fleet.csv", "--out", tmp_path / "kit.pdf", *options]
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(("paper", "size_pt"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_every_tag_is_there_once_upright_at_true_size_in_a_white_margin(tmp_path, paper, size_pt):
    assert kit(tmp_path, "--paper", paper, "--anchors", 3).exit_code == 0
    pdf, dpi, sizes_in = (tmp_path / "kit.pdf").read_bytes(), 150, []
    for pixels in pages(pdf, dpi):
        sightings = detect_tags(pixels)
        assert stock_opencv(pixels) == [sighting.tag for sighting in sightings]
        for sighting in sightings:
            (left, top), _, (right, bottom), _ = sighting.corners_px
            assert left < right
            assert top < bottom
            cell = (right - left) / 6
            card = pixels[
                round(top - cell) + 2 : round(bottom + cell) - 1,
                round(left - cell) + 2 : round(right + cell) - 1,
            ].copy()
            rows, columns = np.nonzero(card < 64)
            sizes_in.append((sighting.tag, (np.ptp(columns) + 1) / dpi, (np.ptp(rows) + 1) / dpi))
            inset = round(cell) - 4
            card[inset:-inset, inset:-inset] = 255
            assert card.mean() > 253
    wanted = [(piece.tag, piece.tag_size_in) for piece in FLEET] + [(200, 6), (201, 6), (202, 6)]
    assert np.array(sorted(sizes_in)) == pytest.approx(np.array(sorted(wanted))[:, [0, 1, 1]], abs=0.012)
    document = pypdfium2.PdfDocument(pdf)
    assert document[0].get_size() == pytest.approx(size_pt, abs=0.1)
    assert b"/Subtype /Image" not in pdf
    for text in ("Аврора <&>", "U-47's eye", "Reference marker", "DP: 250", "Sampson workshop"):
        assert text in words(pdf)


def test_every_tag_that_the_kit_issues_decodes_from_its_own_print():
    fleet = sample_fleet(97, 100, 0.75)
    pdf = kit_pdf(Kit(fleet, kit_anchors(50, 0.75)), Paper.A4)
    found = [tag for pixels in pages(pdf, 100) for tag in stock_opencv(pixels)]
    assert sorted(found) == [tag for tag in range(1, 250) if tag not in (17, 37)]


def test_a_flags_point_is_the_tip_and_an_anchors_mark_is_its_centre():
    torpedo = Piece("T", "torpedo", 100, 1.5, 0.2, 7, 0.25, 2.25)
    _, flags, anchors = pages(kit_pdf(Kit(Fleet((torpedo,)), kit_anchors(1, 3)), Paper.A4), 200)
    across, down = detect_tags(flags)[0].centre_px
    point = np.flatnonzero(flags[:, round(across) - 1 : round(across) + 2].min(1) < 128)[0]
    assert (down - point) / 200 == pytest.approx(2.25, abs=0.02)
    across, down = np.rint(detect_tags(anchors)[0].centre_px).astype(int)
    mark = anchors[down - 8 : down + 9, across - 8 : across + 9]
    assert mark[7:10, 7:10].min() < 80
    assert mark[::16, ::16].min() > 200


def test_the_ruler_is_ten_inches_long():
    first = next(pages(kit_pdf(Kit(FLEET), Paper.LETTER), 200))
    inked = np.flatnonzero(first[:, 208:212].min(1) < 128)
    assert (inked[-1] - inked[0]) / 200 == pytest.approx(10, abs=0.015)


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        (Piece("Vast", "marker", 1, 9, 0), "Vast is too large for one page"),
        (Piece("Far", "marker", 900, 1, 0), "has no tag 900"),
    ],
)
def test_what_cannot_be_printed_is_named_and_nothing_is_written(tmp_path, piece, message):
    result = kit(tmp_path, fleet=Fleet((piece,)))
    assert (result.exit_code, (tmp_path / "kit.pdf").exists()) == (2, False)
    assert message in result.output


def test_anchors_pass_over_a_ships_tag_and_a_phantom_tag_is_warned_of(tmp_path):
    fleet = Fleet((Piece("A", "marker", 201, 1, 0), Piece("B", "galleon", 17, 1, 2, 5, 1, 2)))
    result = kit(tmp_path, "--anchors", 2, "--anchor-size", "40mm", fleet=fleet)
    assert "B: Floors and clothes can be mistaken for tag 17" in result.output
    assert "no card for B" in result.output
    pdf, printed = tmp_path / "kit.pdf", [[], [17, 201], [200, 202]]
    assert [stock_opencv(page) for page in pages(pdf, 150)] == printed
    # At this size OpenCV 4.11's own detector invents a tag 190 among the cells of 201.
    assert [[sighting.tag for sighting in detect_tags(page)] for page in pages(pdf, 80)] == printed
    with pytest.raises(InputError, match="which is an anchor's"):
        kit_pdf(Kit(fleet, kit_anchors(2, 1)), Paper.A4)


def test_a_printed_card_has_its_guns_where_they_stand_with_the_first_at_the_bow():
    guns = [Battery("port", "Carronades", 9), Battery("starboard", "Culverins", 2)]
    card = ShipCard("Essex", "", (), (), (*guns, Battery("fore", "Chasers", 2), Battery("aft", "Swivels", 2)))
    text = pypdfium2.PdfDocument(kit_pdf(Kit(Fleet(()), cards=(card,)), Paper.A4))[1].get_textpage()

    def at(word, after=""):
        start = text.search(after).get_next()[0] if after else 0
        return text.get_charbox(text.search(word, start, match_case=True).get_next()[0])[:2]

    assert at("Bow")[1] > at("Chasers")[1] > at("Swivels")[1] > at("Stern")[1]
    assert at("Bow")[1] > at("1", "Carronades")[1] > at("9", "Carronades")[1] > at("Stern")[1]
    assert at("1", "Carronades")[0] < at("Bow")[0] < at("1", "Culverins")[0]


def test_the_door_card_scans():
    (pixels,) = pages(door_card_pdf("http://192.0.2.7:8000", "Club;1", 'a"b:cdefg', Paper.A4), 100)
    assert set(cv2.QRCodeDetectorAruco().detectAndDecodeMulti(pixels)[1]) == {
        "http://192.0.2.7:8000/",
        r"WIFI:T:WPA;S:Club\;1;P:a\"b\:cdefg;;",
    }


def test_a_sabots_outline_lies_where_the_fleet_says_and_a_clips_legs_are_as_tall_as_its_tag():
    cells = {"name": "Kelly", "type": "destroyer", "tag": "1", "tag_size": "1", "length": "4", "beam": "0.5"}
    ship = piece_from_cells(cells | {"tag_mount": "sabot"}, Units.INCHES)
    _, page = pages(kit_pdf(Kit(Fleet((ship,))), Paper.A4), 200)
    across, down = detect_tags(page)[0].centre_px
    hull = np.flatnonzero(abs(page[: round(down) - 150, round(across) + 30].astype(int) - 237) < 2)
    assert (down - hull[-1]) / 200 == pytest.approx(-ship.tag_ahead_in - 2, abs=0.03)
    clipped = piece_from_cells(cells | {"tag_mount": "clip", "tag_height": "2.5"}, Units.INCHES)
    assert [each.below_in for each in mounted_cutouts(clipped, "DICT_4X4_250", Units.INCHES)][1:] == [2.5]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--trial", "--paper", "letter", "--units", "cm"], 0, "three sheets"),
        (["--trial", "--anchors", "9"], 2, "Leave out --anchors"),
        ([], 2, "with --fleet, or print some paper ships with --trial"),
    ],
)
def test_only_the_trial_needs_no_fleet(tmp_path, options, status, words):
    result = CliRunner().invoke(main, ["kit", "--out", str(tmp_path / "kit.pdf"), *options])
    assert (result.exit_code, (tmp_path / "kit.pdf").exists()) == (status, not status)
    assert words in result.output
