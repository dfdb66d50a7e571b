"""A laptop with no camera is given a phone's stream, then photographs, then another stream."""

import pytest
from playwright.sync_api import expect

from calibration import write_calibration
from tabletop import Units, fleet_csv
from tests.support.browsing import LAPTOP, PHONE, audit, chromium, running, visit
from tests.support.lookouts import FLEET, eventually, small_hall
from tests.support.servers import done, sign_in
from tests.support.streams import mjpeg_stream
from vision.cameras.finding import may_be_pi


@pytest.mark.skipif(may_be_pi(), reason="A Pi would start with its own camera.")
def test_a_camera_is_chosen_and_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("FORETOP_CAMERA", raising=False)
    data, (calibration, everything, _) = tmp_path / "data", small_hall()
    with (
        mjpeg_stream(lambda _: everything, every_s=0.03, login=b"me:sesame") as stream,
        (tmp_path / "said").open("w") as said,
    ):
        address = stream.url.replace("//", "//me:sesame@")
        with (
            running("serve", "--data", data, stderr=said) as server,
            chromium() as browser,
            visit(browser, server.link, PHONE) as page,
        ):
            referee = sign_in(server)
            expect(page.get_by_text("Foretop has no camera yet")).to_be_visible()
            page.get_by_role("link", name="Choose a webcam").click()
            expect(page.get_by_role("button", name="Raspberry Pi")).to_have_count(0)

            def use(typed):
                page.get_by_label("A stream’s address").fill(typed)
                page.get_by_role("button", name="Use this stream").click()

            use(str(tmp_path / "said"))
            expect(page.get_by_role("alert")).to_contain_text("An address starts with http://")
            use(address.replace("/video", "/wrong"))
            expect(page.get_by_role("alert")).to_contain_text("/wrong gives no pictures")
            use(address)
            expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
            expect(page.get_by_role("button", pressed=True)).to_contain_text(stream.url)
            expect(page.get_by_label("A stream’s address")).to_have_value("")
            assert "sesame" not in page.content()
            audit(page, "camera-phone")

            (data / "fleet.csv").write_text(fleet_csv(FLEET, Units.INCHES))
            write_calibration(calibration, data / "calibration.json")
            page.locator("footer").get_by_text("To the chart").click()
            page.get_by_role("button", name="Status: Live").click()
            page.get_by_role("link", name="Change the camera").click()
            page.get_by_role("button", name="Photographs").click()
            expect(page.get_by_text("Photographs are in use")).to_be_visible()
            eventually(lambda: not stream.watching)

            # Its pictures are of the same size, so only Foretop's own note can tell that it is another.
            use(address.replace("/video", "/other"))
            expect(page.get_by_text("Nothing is measured until")).to_be_visible()
            assert "another camera" in done(referee, "/api/chart")["wanting"][0]
            assert done(referee, "/api/state")["pieces"] == []
            page.set_viewport_size(LAPTOP["viewport"])
            audit(page, "camera-laptop")
    told = (tmp_path / "said").read_text()
    assert "/wrong gives no pictures" in told
    assert "sesame" not in told
