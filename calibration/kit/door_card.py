"""Draws a card for the hall's door, with QR codes for the Wi-Fi and the page."""

import numpy as np
import segno
from segno.helpers import make_wifi_data

from calibration.kit.drawing import FAINT, PALE, Pen
from tabletop.files.pdf import Paper

_CODE_IN = 2.7


def door_card_pdf(origin: str, wifi_name: str, wifi_password: str, paper: Paper) -> bytes:
    """Returns the card as a PDF. It signs nobody in, so players may see it. `wifi_name` may be empty."""
    steps = [("Open Foretop", origin + "/", [origin, "The referee signs in with the passphrase."])]
    if wifi_name:
        wifi = make_wifi_data(wifi_name, wifi_password or None, "WPA" if wifi_password else None)
        about = [wifi_name, f"Password: {wifi_password}" if wifi_password else "It has no password."]
        steps.insert(0, ("Join the Wi-Fi", wifi, [*about, "It may have no internet. Stay connected anyway."]))
    pen = Pen(paper, "Foretop card")
    left_in, words_in = 0.8, 0.8 + _CODE_IN + 0.5
    room_in = pen.width_in - words_in - 0.6
    with pen.page():
        pen.text(left_in, pen.height_in - 1.3, "Foretop", 40, "Bold")
        pen.text(left_in, pen.height_in - 1.7, "Point your phone's camera at each code.", 14, "Italic")
        for number, (title, content, (first, *rest)) in enumerate(steps):
            top_in = pen.height_in - 2.1 - number * (_CODE_IN + 1)
            pen.line((left_in, top_in), (pen.width_in - 0.6, top_in), grey=PALE)
            with pen.at(left_in + _CODE_IN / 2, top_in - 0.5 - _CODE_IN / 2):
                pen.cells(np.array(segno.make_qr(content, error="m", encoding="utf-8").matrix) == 0, _CODE_IN)
            pen.text(words_in, top_in - 0.8, f"{number + 1}. " * (len(steps) > 1) + title, 22, "Bold")
            pen.text(words_in, top_in - 1.3, first, 17, room_in=room_in)
            y_in = top_in - 1.7
            for line in rest:
                y_in = pen.paragraph(words_in, y_in, line, 12, room_in) - 0.08
        footing = "Players join by their side's own code, which the referee shows them."
        pen.text(left_in, 0.8, footing, 11, "Italic", grey=FAINT)
    return pen.pdf()
