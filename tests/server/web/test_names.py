import pytest
from pydantic import ValidationError
from werkzeug.http import parse_options_header

from server.web.models import Naming
from server.web.replies import reply_file


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("Łódź chart.pdf", "Łódź_chart.pdf"),
        ("大和 a.csv", "大和_a.csv"),
        ('../a"\r\nb\u202e;.csv', "_a_b_.csv"),
    ],
)
def test_a_download_keeps_its_letters_and_nothing_else(name, saved):
    header = reply_file(b"", "text/csv", name).headers["Content-Disposition"]
    assert header.isascii()
    assert parse_options_header(header) == ("attachment", {"filename": saved})


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("山田\u3000太郎", "山田 太郎"), ("علی\u200cرضا", "علی\u200cرضا"), (" Zoë\xa0", "Zoë")],
)
def test_a_name_may_be_typed_on_any_keyboard(typed, kept):
    assert Naming(name=typed).name == kept


@pytest.mark.parametrize("typed", ["", "\u3000", "\u200c", "a\nb", "a\u202eb", "a\0"])
def test_a_name_that_is_blank_or_would_disturb_a_page_is_refused(typed):
    with pytest.raises(ValidationError):
        Naming(name=typed)
