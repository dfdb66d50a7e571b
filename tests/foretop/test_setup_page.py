"""Setting up in a browser, on a simulated hall that is built to the referee's own plan."""

import io
import re

import cv2
import openpyxl
import pypdfium2
import pytest
from playwright.sync_api import expect

from calibration import floor_toml, read_calibration
from foretop.demo.setup import rehearsal_hall
from tabletop import Units, read_fleet
from tests.support.browsing import LAPTOP, PHONE, audit, chromium, mast, running, visit
from tests.support.halls import surveyed_hall

SHEET = (
    "Narvik;;;;;\r\n\r\nTYPE;Name;Tag Height;Side;tag;Tag size;Length\r\n"
    'cruiser;Königsberg;4,25;Red;1;1,25;\r\nDestroyer;Hardy;3;Blue;2;1,25;"9 1/2"""\r\n;;;;;\r\n'
    "battleship;=Warspite;5;Blue;3;1,25;\r\n"
).encode("cp1252")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def tape(page, hall, box, error_in=0):
    start, end = map(int, re.findall(r"\d+", box.get_attribute("aria-label")))
    feet, inches = divmod(hall.anchors[start].distance_to(hall.anchors[end]) + error_in, 12)
    box.fill(f"{feet:.0f}' {inches:.1f}")


def test_from_an_empty_folder_to_a_correct_range(browser, tmp_path):
    data = tmp_path / "demo" / "setup"
    with (
        running("demo", "--setup", "--data", tmp_path, "--no-browser") as server,
        visit(browser, server.link, PHONE) as page,
    ):
        page.get_by_role("link", name="Set up").click()
        page.get_by_label("Surface length").fill("40 ft")
        expect(page.get_by_role("alert")).to_contain_text("One camera sees")
        audit(page, "plan")
        page.get_by_label("Surface length").fill("18'")
        expect(page.locator(".setup-tiles")).to_contain_text("One sees it all")
        press(page, "Use this plan")

        press(page, "Import, export, save")
        page.get_by_label("Choose a file").set_input_files(
            {"name": "n.csv", "mimeType": "text/csv", "buffer": SHEET}
        )
        expect(page.get_by_label("Mast height of Königsberg")).to_have_value("4.25")
        audit(page, "fleet")
        press(page, "Use these 3")

        expect(page.get_by_text("Every piece")).to_be_visible()
        kit = pypdfium2.PdfDocument(downloaded(page, "Download the kit"))
        assert "Königsberg" in kit[1].get_textpage().get_text_bounded()
        audit(page, "kit")
        press(page, "Next")

        expect(page.locator("[data-anchor]")).to_have_count(15)
        expect(page.get_by_text("They cover the floor")).to_be_visible()
        audit(page, "aim")
        press(page, "Go on with 15 anchors")
        hall, boxes = rehearsal_hall(data), page.get_by_label("Length from")
        expect(boxes).to_have_count(3)
        press(page, "Calibrate")
        expect(page.get_by_role("alert")).to_contain_text("Tape at least one distance")
        for box in boxes.all():
            tape(page, hall, box)
        audit(page, "tape")
        press(page, "Calibrate")
        expect(boxes).to_have_count(1)
        tape(page, hall, boxes, error_in=1)
        press(page, "Compare")
        expect(page.get_by_role("alert")).to_contain_text("They disagree")
        press(page, "Read the simulated tape")
        press(page, "Compare")
        expect(page.get_by_text("They agree.")).to_be_visible()
        audit(page, "check")
        press(page, "Next")
        page.get_by_label("Hall's name").fill("Scout hut")
        audit(page, "name")
        press(page, "Use this hall")

        expect(page.locator(".findings .good b")).to_contain_text(["Camera", "Focus", "Light", "Tag size"])
        audit(page, "checkup")
        press(page, "To the chart")
        expect(page.locator("[data-tag] .mast")).to_have_count(3)
        for tag in (1, 3):
            page.touchscreen.tap(*mast(page, tag))
        expect(page.locator(".pair")).to_contain_text("=Warspite")
        poses = rehearsal_hall(data).poses
        feet, inches, eighth = re.fullmatch(
            r"(\d+)′ (\d+)(.?)″", page.locator(".range").get_attribute("aria-label")
        ).groups()
        shown_in = 12 * int(feet) + int(inches) + (" ⅛¼⅜½⅝¾⅞".index(eighth) / 8)
        assert shown_in == pytest.approx(poses[1].distance_to(poses[3]), abs=0.25)

        # Königsberg now stands on an anchor, where a mistyped mast is caught.
        page.goto(f"{server.origin}/setup#fleet")
        page.get_by_label("Mast height of Königsberg").fill("2.45")
        press(page, "Check masts")
        page.locator(".masts button").click()
        expect(page.locator(".masts")).to_contain_text("Agrees")
        audit(page, "masts")
        press(page, "Close")
        assert float(page.get_by_label("Mast height of Königsberg").input_value()) == pytest.approx(
            4.25, abs=0.15
        )
        press(page, "More about Hardy")
        page.get_by_label("Tag", exact=True).fill("55")
        press(page, "Show its tag to the camera")
        expect(page.get_by_label("Tag", exact=True)).to_have_value("2")
        audit(page, "piece")

        page.goto(f"{server.origin}/setup#hall")
        page.get_by_role("button", name=re.compile("^Scout hut")).click()
        expect(page.get_by_text("still fits")).to_contain_text("14 anchors are where they were")


def test_eighteen_ships_from_templates_and_back_out_as_a_workbook(browser, tmp_path):
    with (
        running("serve", "--data", tmp_path, "--camera", "none") as server,
        visit(browser, server.link, LAPTOP) as page,
    ):
        page.goto(f"{server.origin}/setup#fleet")
        for side in ("Blue", "Red"):
            for kind, count in (("Battleship", 1), ("Cruiser", 3), ("Destroyer", 5)):
                for _ in range(count):
                    press(page.get_by_role("region", name=side), f"+ {kind}")
        press(page, "Use these 18")
        expect(page.get_by_role("alert")).to_contain_text("Blue battleship 1, tag height: Fill this in.")
        for name, height in (("battleship", "5"), ("cruiser", "4 1/4"), ("destroyer", "75 mm")):
            page.get_by_label(f"Mast height of Blue {name} 1").fill(height)
        page.get_by_label("Name", exact=True).first.fill("=1+1")
        press(page, "Duplicate =1+1")
        press(page, "Undo copy")
        page.reload()
        expect(page.get_by_label("Mast height of Red destroyer 5")).to_have_value("75 mm")
        audit(page, "editor")

        press(page, "Import, export, save")
        page.get_by_label("Fleet's name").fill("<b>Club</b>")
        press(page, "Save", exact=True)
        expect(page.locator(".setup-saved")).to_contain_text("<b>Club</b>18 pieces · Blue · Red")
        cell = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Excel"))).active["A2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")
        audit(page, "files")
        press(page, "Close")
        press(page, "Use these 18")
        expect(page.get_by_role("heading", name="Kit")).to_be_visible()
    fleet = read_fleet(tmp_path / "fleet.csv", Units.METRES)
    assert [piece.tag for piece in fleet] == [*range(1, 17), 18, 19]
    assert [fleet[tag].tag_height_in for tag in (10, 13, 19)] == pytest.approx([5, 4.25, 75 / 25.4])


def test_an_import_shows_its_names_and_each_piece_has_its_own_boxes(browser, tmp_path):
    sheet = (
        "name,type,tag,tag_size,tag_height\nLützow,cruiser,1,2,4\nKöln,cruiser,2,2,4\nT1,torpedo,100,2,0.3"
    )
    with (
        running("serve", "--data", tmp_path, "--camera", "none") as server,
        visit(browser, server.link, LAPTOP) as page,
    ):
        page.goto(f"{server.origin}/setup#fleet")
        press(page, "Import, export, save")
        page.get_by_label("Choose a file").set_input_files(
            {"name": "mac.csv", "mimeType": "text/csv", "buffer": sheet.encode("mac-roman")}
        )
        for row, name in enumerate(["Lützow", "Köln", "T1"]):
            expect(page.get_by_label("Name", exact=True).nth(row)).to_have_value(name)
        press(page, "More about Köln")
        expect(page.get_by_label("Mast from bow")).to_have_attribute("placeholder", "Amidships")
        expect(page.get_by_label("Turning radius")).to_have_attribute("placeholder", "13.75")
        press(page, "Done")
        press(page, "More about T1")
        expect(page.get_by_label("Tag from tip")).to_have_attribute("placeholder", "2")
        expect(page.get_by_label("Turning radius")).to_have_count(0)


def test_a_photograph_and_a_floor_file_do_in_place_of_a_camera(browser, tmp_path):
    surveyed = surveyed_hall()
    cv2.imwrite(str(tmp_path / "floor.png"), surveyed.hall.photograph())
    (tmp_path / "floor.toml").write_text(floor_toml(surveyed.floor))
    with (
        running("serve", "--data", tmp_path, "--camera", "none") as server,
        visit(browser, server.link, LAPTOP) as page,
    ):
        page.goto(f"{server.origin}/setup#hall")
        expect(page.locator(".hall-waiting")).to_contain_text("There is no camera")
        page.get_by_text("From files").click()
        page.get_by_label("Photograph").set_input_files(tmp_path / "floor.toml")
        expect(page.get_by_role("alert")).to_contain_text("floor.toml is not a")
        page.get_by_label("Photograph").set_input_files(tmp_path / "floor.png")
        expect(page.locator("[data-anchor]")).to_have_count(15)
        with page.expect_response("**/hall/floor*"):
            page.get_by_label("Floor file").set_input_files(tmp_path / "floor.toml")
        press(page, "Go on with 15 anchors")
        expect(page.get_by_text("15 places given")).to_be_visible()
        press(page, "Calibrate")
        expect(page.locator(".errors rect")).to_have_count(84)
        audit(page, "errors")
        press(page, "Skip the check")
        page.get_by_label("Hall's name").fill("Home")
        press(page, "Use this hall")
        expect(page.locator(".findings")).to_contain_text("Disk")
    found = read_calibration(tmp_path / "calibration.json")
    assert found.camera.position_in == pytest.approx(surveyed.calibration.camera.position_in, abs=0.01)
