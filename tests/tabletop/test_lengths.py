import contextlib
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletop import InputError, Units
from tabletop.lengths import format_length, format_sigma, parse_length

unhurried = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])


@pytest.mark.parametrize(
    "text",
    [
        *["87.5", "87,5", "87½", "87 ½", "87 1/2", "87-1/2", "87¹⁄₂", "+87.5", "8.75E+01", " 87.50 "],
        *["7' 3 1/2\"", "7'3.5", "7'-3 1/2\"", "7′ 3½″", "7’ 3½”", "7' 3.5''", "7’3.5’’", '87.5"'],
        *["7ft 3.5in", "7 ft. 3.5 in.", "7 Feet, 3 1/2 Inches", "7 foot and 3.5", "2 yd 1 ft 3.5 in"],
        *["2,2225 m", "2222.5mm", "2 222,5 mm", "2,222.5 mm", "2.222,5 mm", "2m 22.25cm", "87.5\xa0in"],
    ],
)
def test_ways_to_write_one_length(text):
    assert parse_length(text, Units.INCHES) == pytest.approx(87.5)


@pytest.mark.parametrize(
    ("text", "units", "inches"),
    [
        ("254", "mm", 10),
        ("1 1/2", "ft", 18),
        ("1' 2", "m", 14),
        ("-1' 2\"", "in", -14),
        ("−½", "in", -0.5),
        (".5", "in", 0.5),
        ("0,125", "in", 0.125),
        ("1.125", "in", 1.125),
        ("1 100/128", "in", 1 + 100 / 128),
        ("1,270,000", "mm", 50_000),
    ],
)
def test_signs_and_bare_numbers(text, units, inches):
    assert parse_length(text, Units(units)) == pytest.approx(inches)


@pytest.mark.parametrize(
    "text",
    [
        *["", "-", "nan", "inf", "-Infinity", "1e999", "ten", "7 3", "1/0", "91/2", "1.2.3", "1,2,3", "5-"],
        *["3\" 7'", "7' 30\"", "7' 3 cm", "2 m 22", "7 furlongs", "9-11", "--3", "1_000", "9" * 500, "2²"],
    ],
)
def test_nonsense_is_refused(text):
    with pytest.raises(InputError):
        parse_length(text, Units.INCHES)


def test_a_comma_before_three_figures_needs_the_writers_habit():
    with pytest.raises(InputError, match=r"could mean 1234 or 1\.234"):
        parse_length("1,234", Units.INCHES)
    assert parse_length("1,234", Units.INCHES, decimal_mark=",") == 1.234
    assert parse_length("1,234", Units.INCHES, decimal_mark=".") == 1234
    with pytest.raises(InputError, match="could mean 1234 or 1,234"):
        parse_length("1.234", Units.INCHES, decimal_mark=",")


@pytest.mark.parametrize(
    ("inches", "units", "text"),
    [
        (87.5, "in", "7' 3 1/2\""),
        (23.99, "ft", "2' 0\""),
        (12.25, "in", "1' 0 1/4\""),
        (-0.19, "in", '-3/16"'),
        (-0.001, "in", '0"'),
        (-0.001, "mm", "0 mm"),
        (100, "cm", "254.0 cm"),
        (100, "m", "2.540 m"),
        (math.nan, "m", "unknown"),
    ],
)
def test_lengths_for_people(inches, units, text):
    assert format_length(inches, Units(units)) == text


@pytest.mark.parametrize(
    ("inches", "units", "text"),
    [(0.123, "ft", "0.12 in"), (0.12, "m", "3 mm"), (0.02, "cm", "0.5 mm"), (1e-4, "in", "0.01 in")],
)
def test_sigmas_for_people(inches, units, text):
    assert format_sigma(inches, Units(units)) == text


@unhurried
@given(st.floats(-5000, 5000), st.sampled_from(Units), st.sampled_from(Units))
def test_what_is_shown_can_be_typed_back(inches, shown, typed):
    assert parse_length(format_length(inches, shown), typed) == pytest.approx(inches, abs=1 / 32 + 1e-9)


@unhurried
@given(st.text("0123456789 .,/-'\"½eftinm") | st.text())
def test_any_text_gives_a_finite_length_or_a_message(text):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse_length(text, Units.INCHES))
