"""Parses the lengths that people type, and formats lengths for them to read.

The pages parse the same grammar in `lib/lengths.js`. Both must pass the cases in `tests/support/lengths.py`.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from tabletop.errors import InputError
from tabletop.units import Units

MAX_LENGTH_CHARACTERS = 60

_UNIT_WORDS = {
    word: Fraction(inches)
    for inches, words in {
        "1": '" in ins inch inches',
        "12": "' ft foot feet",
        "36": "yd yds yard yards",
        "10/254": "mm millimetre millimetres millimeter millimeters",
        "100/254": "cm cms centimetre centimetres centimeter centimeters",
        "10000/254": "m metre metres meter meters",
    }.items()
    for word in words.split()
}
UNIT_NAMES = {
    word: units for units in Units for word, inches in _UNIT_WORDS.items() if inches == _UNIT_WORDS[units]
}
"""Every spelling of the units that a file can be in."""
_MARKS = str.maketrans(
    dict.fromkeys("‘’′`\N{ACUTE ACCENT}\N{MODIFIER LETTER PRIME}", "'")
    | dict.fromkeys("“”„″\N{MODIFIER LETTER DOUBLE PRIME}", '"')
    | dict.fromkeys("−–\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "-")
    | dict.fromkeys("\N{ZERO WIDTH SPACE}\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}\ufeff", "")
    | {"⁄": "/"}
)
# NFKC alone would run 87½ together as 871/2, and ½3 as 1/23, so small fractions are first set apart.
_SMALL_FRACTION = re.compile("([¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+/(?:[₀-₉]+|[0-9]+))")
# Two figures after whole metres are centimetres. One could as well be tenths of a metre.
_METRES_AND_BARE_CM = re.compile(r"[0-9]+ ?m ?[0-9]{2}(?:[.,][0-9]*)?")
_TERM = re.compile(
    r"""(?: (?:(?P<whole>[0-9]+)[ -]+)? (?P<top>[0-9]+)\ ?/\ ?(?P<bottom>[0-9]+)
          | (?P<number> (?:[0-9]{1,3}(?:\ [0-9]{3})+(?![0-9/])(?:[.,][0-9]+)? | [0-9.,]*[0-9]\.?)
                        (?:e[-+]?[0-9]{1,2})? ) )
        \ ?(?P<unit>['"]|[a-z]+)? (?:(?<=[a-z])\.(?![0-9]))? (?:,\ |\ ?-\ ?(?=[0-9])|\ and\ |\ )?""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


def parse_length(text: str, units: Units, *, decimal_mark: str | None = None) -> float:
    """Returns the inches in text such as `7' 3 1/2"`, `87½` or `2,22 m`. Bare numbers are in `units`.

    `1,234` may be about one or over a thousand, so it is refused unless `decimal_mark` ("." or ",") says
    how its writer marks decimals. Raises `InputError`, whose message leaves the place to the caller.
    """
    if len(text) > MAX_LENGTH_CHARACTERS:
        raise _not_a_length(text[:20] + "...", units)
    plain = _SMALL_FRACTION.sub(r" \1 ", text.translate(_MARKS))
    if re.search("[⁰¹²³⁴-⁹](?![⁰¹²³⁴-⁹/])", plain):
        raise _not_a_length(text, units)
    plain = " ".join(unicodedata.normalize("NFKC", plain).translate(_MARKS).lower().split())
    rest = plain.replace("''", '"')
    sign = -1 if rest.startswith("-") else 1
    rest = rest[1:].lstrip() if rest.startswith(("-", "+")) else rest
    if not rest:
        raise _not_a_length(text, units)
    if _METRES_AND_BARE_CM.fullmatch(rest):
        rest += "cm"

    total = Fraction(0)
    previous: Fraction | None = None
    while rest:
        term = _TERM.match(rest)
        if not term or (term["unit"] and term["unit"] not in _UNIT_WORDS):
            raise _not_a_length(text, units)
        rest = rest[term.end() :]
        if term["unit"]:
            unit = _UNIT_WORDS[term["unit"]]
        elif rest or previous not in (None, _UNIT_WORDS["ft"]):
            raise _not_a_length(text, units)
        else:
            unit = _UNIT_WORDS["in" if previous else units]
        part = _amount(term, text, units, decimal_mark) * unit
        # Each part is smaller than one of the unit before it: 7' 30" is a slip, and so is 3" 7'.
        if previous and (unit >= previous or part >= previous or unit.denominator != previous.denominator):
            raise _not_a_length(text, units)
        total += part
        previous = unit
    return float(sign * total)


def decimal_mark_of(lengths: Iterable[str]) -> str | None:
    """Returns the decimal mark that one writer uses, if their lengths show it and agree."""
    text = " ".join(lengths)
    marks = set(re.findall(r"[0-9]([.,])(?:[0-9]{1,2}|[0-9]{4,})(?![0-9])", text))
    return marks.pop() if len(marks) == 1 else None


@dataclass(frozen=True)
class LengthLimits:
    """The least and the most that a length could be. A figure outside is usually in the wrong units."""

    least_in: float
    most_in: float

    def check(self, length_in: float, units: Units) -> float:
        """Returns the length, or raises `InputError` if it is outside the limits."""
        if self.least_in - 1e-5 <= length_in <= self.most_in + 1e-5:
            return length_in
        given, least, most = (
            f"{units.from_inches(size_in):g} {units}" for size_in in (length_in, self.least_in, self.most_in)
        )
        raise InputError(
            f"{given} is not between {least} and {most}. "
            "Correct it, or write its unit after it, such as 40 mm or "
            f"{'4 cm' if units.is_metric else '1.5 in'}."
        )


def _not_a_length(text: str, units: Units) -> InputError:
    what = f"“{_printable(text)}” is not a length" if text.strip() else "The length is missing"
    return InputError(f"{what}. Write it like {length_examples(units)}.")


def length_examples(units: Units) -> str:
    return "87.5, 40 mm or 2.22 m" if units.is_metric else "87.5, 7' 3 1/2\" or 2.22 m"


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text.strip())


def _amount(term: re.Match[str], text: str, units: Units, decimal_mark: str | None) -> Fraction:
    if not term["number"]:
        top, bottom = int(term["top"]), int(term["bottom"])
        if not bottom:
            raise _not_a_length(text, units)
        if top >= bottom:
            raise InputError(
                f"“{_printable(text)}” has a fraction of one or more. "
                "Leave a space after the whole number, as in 9 1/2."
            )
        return int(term["whole"] or 0) + Fraction(top, bottom)

    number = term["number"].replace(" ", "")
    if grouped := _GROUPED.fullmatch(term["number"]):
        mark = grouped[1]
        lone = sum(map(number.count, ".,")) == 1
        if not lone:
            number = number.replace(mark, "")
        elif mark != (decimal_mark or "."):
            # A known decimal point makes the comma a thousands mark. The reverse is not safe, because
            # people who write decimal commas also paste in figures with points.
            if decimal_mark != ".":
                thousands, decimal = number.replace(mark, ""), number.replace(mark, decimal_mark or ".")
                raise InputError(
                    f"“{_printable(text)}” could mean {thousands} or {decimal}. Write one of those."
                )
            number = number.replace(mark, "")
    try:
        return Fraction(number.replace(",", "."))
    except ValueError:
        raise _not_a_length(text, units) from None


def format_length(length_in: float, units: Units) -> str:
    """Writes a length as `7' 3 1/2"` to the nearest sixteenth, or in metric to the nearest millimetre."""
    if not math.isfinite(length_in):
        return "unknown"
    if units.is_metric:
        places = {Units.MILLIMETRES: 0, Units.CENTIMETRES: 1, Units.METRES: 3}[units]
        return f"{units.from_inches(length_in):z.{places}f} {units}"
    sixteenths = round(abs(length_in) * 16)
    feet, rest = divmod(sixteenths, 12 * 16)
    whole, fraction = rest // 16, Fraction(rest % 16, 16)
    inches = f"{whole} {fraction}" if fraction and (whole or feet) else str(fraction or whole)
    sign = "-" if length_in < 0 and sixteenths else ""
    return f"{sign}{feet}' {inches}\"" if feet else f'{sign}{inches}"'


def format_sigma(sigma_in: float, units: Units) -> str:
    """Writes a small error, such as `0.12 in` or `3 mm`. It is never shown as zero unless it is zero."""
    if not math.isfinite(sigma_in):
        return "unknown"
    if units.is_metric:
        size, unit, places = Units.MILLIMETRES.from_inches(abs(sigma_in)), "mm", 1
    else:
        size, unit, places = abs(sigma_in), "in", 2
    if round(size, places) >= 1:
        places -= 1
    return f"{max(size, 10**-places) if size else 0:.{places}f} {unit}"


def parse_calibre(text: str) -> float | None:
    """Returns the inches, to a tenth, in a real ship's bore or armour that has its unit, such as `203 mm`."""
    try:
        return round(parse_length(text, Units.INCHES), 1) if re.search(r'[a-z"″]$', text.lower()) else None
    except InputError:
        return None


def format_calibre(calibre_in: float, units: Units) -> str:
    return f"{calibre_in * 25.4:.0f} mm" if units.is_metric else f"{calibre_in:g}-inch"


def plain_number(length_in: float, units: Units) -> str:
    """Writes a bare number in `units` for a file, to well under a thousandth of an inch."""
    return f"{units.from_inches(length_in):z.7f}".rstrip("0").rstrip(".")
