import contextlib
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletop import InputError, Units
from tabletop.lengths import format_length, format_sigma, parse_length
from tests.support.lengths import READ, REFUSED

unhurried = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])


@pytest.mark.parametrize(("text", "inches"), READ.items())
def test_ways_to_write_a_length(text, inches):
    assert parse_length(text, Units.INCHES) == pytest.approx(inches)


@pytest.mark.parametrize(
    ("text", "units", "inches"),
    [
        ("254", "mm", 10),
        ("1 1/2", "ft", 18),
        ("1' 2", "m", 14),
        ("1,270,000", "mm", 50_000),
    ],
)
def test_bare_numbers_are_in_the_given_units(text, units, inches):
    assert parse_length(text, Units(units)) == pytest.approx(inches)


@pytest.mark.parametrize("text", REFUSED)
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
