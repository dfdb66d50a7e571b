import io

import numpy as np
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from tabletop.files.typesetting import letter_on, printing_warning, text_width, unprintable

NAMES = ["אילת", "المحروسة", "ธนบุรี", "विक्रांत", "충무공", "大和"]
needs_fonts = pytest.mark.skipif(bool(unprintable("".join(NAMES))), reason="needs the Noto fonts")


def printed(text):
    file = io.BytesIO()
    canvas = Canvas(file, (300, 60))
    letter_on(canvas, 5, 20, text, 30)
    canvas.save()
    page = pypdfium2.PdfDocument(file.getvalue())[0]
    return page.render(grayscale=True).to_numpy().squeeze() < 128, page.get_textpage().get_text_range()


@needs_fonts
@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_any_script_is_inked_across_its_width_and_can_be_found(name):
    ink, words = printed(name)
    columns = np.flatnonzero(ink.any(0))
    assert (columns[0], columns[-1]) == pytest.approx((5, 5 + text_width(name, 30)), abs=6)
    assert sorted(words.strip()) == sorted(name)
    assert printing_warning([name]) is None


@needs_fonts
def test_hebrew_runs_from_the_right_and_arabic_letters_join_unless_kept_apart():
    last, both = printed("ל")[0], printed("אל")[0]
    assert (both[:, :18] == last[:, :18]).all()
    assert text_width("ببب", 30) < 0.7 * 3 * text_width("ب", 30)
    assert text_width("ب\u200cب\u200cب", 30) == pytest.approx(3 * text_width("ب", 30), rel=0.05)
    assert text_width("بب\u200cه", 30) == pytest.approx(text_width("بب", 30) + text_width("ه", 30), rel=0.05)


def test_a_name_that_no_font_has_is_named_beforehand():
    assert printing_warning(["Łódź", "Аврора"]) is None
    assert printing_warning(["Łódź", "Ark \U0010fff0"]).startswith(
        "Ark \U0010fff0 will print with question marks"
    )
    assert printed("Ark \U0010fff0")[1] == "Ark ?"
