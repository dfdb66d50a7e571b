"""The floor file: anchors, tapes and what is known of the camera, in TOML."""

import difflib
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calibration.camera_models import CAMERA_MODELS
from calibration.dictionaries import dictionary_name, tag_count
from calibration.floor import DEFAULT_DICTIONARY, Anchor, Floor, Tape
from tabletop import InputError, Units
from tabletop.files.text import decode_text, read_small_file
from tabletop.lengths import UNIT_NAMES, LengthLimits, parse_length, plain_number

VERSION = 1
MAX_ANCHORS = 250
MAX_TAPES = 500

ANCHOR_SIZE = LengthLimits(0.2, 60)
CAMERA_HEIGHT = LengthLimits(6, 1200)
GRID_PLACE = LengthLimits(-12_000, 12_000)
TAPE_LENGTH = LengthLimits(0.5, 12_000)


def read_floor(path: Path) -> Floor:
    """Reads and checks a floor file. `InputError` names the entry at fault."""
    return decode_floor(read_small_file(path), str(path))


def decode_floor(data: bytes, name: str) -> Floor:
    """As `read_floor`, for the bytes of a file called `name`."""
    top = _Table(name, _parse(decode_text(data, name, "plain text"), name))
    if top.values.get("version", VERSION) != VERSION:
        raise top.problem("version", f"this Foretop reads version {VERSION}. Update Foretop.")
    top.allow("version", "units", "dictionary", "camera", "anchor", "tape")
    units = UNIT_NAMES[top.choice("units", UNIT_NAMES, shown=Units)]
    dictionary = top.text("dictionary") if "dictionary" in top.values else DEFAULT_DICTIONARY
    try:
        dictionary = dictionary_name(dictionary)
    except InputError as error:
        raise top.problem("dictionary", str(error)) from None

    if not isinstance(top.values.get("camera", {}), dict):
        raise top.problem("camera", 'write [camera] on a line of its own, then model = "pi3-wide" under it.')
    camera = _Table(f"{name}, [camera]", top.values.get("camera", {}))
    camera.allow("model", "height")
    anchors = _anchors(top, units, dictionary)
    return Floor(
        anchors=tuple(anchors.values()),
        tapes=tuple(_tape(table, units, anchors) for table in top.tables("tape", MAX_TAPES)),
        units=units,
        dictionary=dictionary,
        camera_model=camera.choice("model", CAMERA_MODELS) if "model" in camera.values else None,
        camera_height_in=camera.length("height", units, CAMERA_HEIGHT) if "height" in camera.values else None,
        source=name,
    )


def floor_toml(floor: Floor) -> str:
    """A floor file that `read_floor` reads back."""

    def length(key: str, length_in: float) -> str:
        return f"{key} = {plain_number(length_in, floor.units)}"

    lines = [f"version = {VERSION}", f'units = "{floor.units}"', f'dictionary = "{floor.dictionary}"']
    camera = [f'model = "{floor.camera_model}"'] if floor.camera_model else []
    if floor.camera_height_in is not None:
        camera.append(length("height", floor.camera_height_in))
    if camera:
        lines += ["", "[camera]", *camera]
    for anchor in floor.anchors:
        lines += ["", "[[anchor]]", f"tag = {anchor.tag}", length("size", anchor.size_in)]
        lines += map(length, "xy", anchor.grid_in or ())
    for tape in floor.tapes:
        lines += ["", "[[tape]]", f"from = {tape.from_tag}", f"to = {tape.to_tag}"]
        lines.append(length("length", tape.length_in))
    return "\n".join(lines) + "\n"


def _parse(text: str, name: str) -> dict[str, Any]:
    # Text pasted from a message has no-break spaces, and phones curl quotation marks as they are typed.
    text = re.sub(r"(?m)^([ \w]*= *)[“”„](.*)[“”](?=[ \t]*(#.*)?$)", r'\1"\2"', text.replace("\xa0", " "))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        line = lines[number - 1].strip()[:80]
        if re.search("overwrite|twice", str(error), re.IGNORECASE):
            cure = "That is given twice. Start each anchor with [[anchor]] and each tape with [[tape]]."
        else:
            cure = (
                "Write key = value, with a point in decimals and anything but a plain number in quotation "
                'marks, as in 250.6, "pi3" or "7 ft 3 1/2 in".'
            )
        raise InputError(f"{name}, line {number}: cannot read “{line}”. {cure}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name} is not a floor file. Check that it is the right file.") from None


def _suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower()[:40], known, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


@dataclass(frozen=True)
class _Table:
    place: str
    values: dict[str, Any]

    def problem(self, key: str, message: str) -> InputError:
        return InputError(f"{self.place}, {key}: {message}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                hint = _suggestion(key, keys)
                if key in ("units", "dictionary", "version"):
                    hint = " Move it to the top of the file."
                raise InputError(
                    f"{self.place}: {key[:40]!r} does not belong here.{hint} "
                    f"The keys here are {', '.join(keys)}."
                )

    def get(self, key: str, example: str) -> Any:
        if key not in self.values:
            raise InputError(f"{self.place}: {key} is missing. Add a line such as {key} = {example}.")
        return self.values[key]

    def text(self, key: str, example: str = "...") -> str:
        value = self.get(key, f'"{example}"')
        if not isinstance(value, str):
            raise self.problem(key, f'give a name in quotation marks, as in {key} = "{example}".')
        return value

    def choice(self, key: str, known: Iterable[str], shown: Iterable[str] | None = None) -> str:
        names = list(shown or known)
        text = self.text(key, names[0])
        word = re.sub(r"[ _]+", "-", unicodedata.normalize("NFKC", text).strip(" .").lower())
        if word not in known:
            hint = _suggestion(word, known)
            raise self.problem(key, f"{text[:40]!r} is not known.{hint} Use one of {', '.join(names)}.")
        return word

    def tag(self, key: str) -> int:
        value = self.get(key, "200")
        whole = isinstance(value, str | float) and re.fullmatch(r" *(\d{1,6})(\.0)? *", str(value))
        if whole:
            return int(whole[1])
        if type(value) is not int or not 0 <= value < 10**6:
            raise self.problem(key, "give the whole number printed beside the anchor, such as 200.")
        return value

    def length(self, key: str, units: Units, limits: LengthLimits) -> float:
        value = self.get(key, "6")
        try:
            if isinstance(value, str):
                return limits.check(parse_length(value, units), units)
            if type(value) in (int, float) and abs(value) < 1e12:
                return limits.check(units.to_inches(value), units)
        except InputError as error:
            raise self.problem(key, str(error)) from None
        raise self.problem(key, 'give a length, such as 87.5 or "7 ft 3 1/2 in".')

    def tables(self, key: str, most: int) -> list["_Table"]:
        entries = self.values.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise self.problem(key, f"start each {key} with [[{key}]], in double brackets.")
        if len(entries) > most:
            raise InputError(f"{self.place} is over the limit of {most} {key}s. Remove some.")
        return [
            _Table(f"{self.place}, [[{key}]] number {number}", entry)
            for number, entry in enumerate(entries, 1)
        ]


def _anchors(top: _Table, units: Units, dictionary: str) -> dict[int, Anchor]:
    anchors: dict[int, Anchor] = {}
    for entry in top.tables("anchor", MAX_ANCHORS):
        entry.allow("tag", "size", "x", "y")
        tag = entry.tag("tag")
        table = _Table(f"{entry.place} (tag {tag})", entry.values)
        if tag in anchors:
            raise InputError(
                f"{table.place}: a duplicate of anchor number {list(anchors).index(tag) + 1}. "
                "List each tag once."
            )
        if tag >= tag_count(dictionary):
            raise InputError(
                f"{table.place}: {dictionary} ends at tag {tag_count(dictionary) - 1}. "
                "Correct the tag, or name the dictionary that it was printed from."
            )
        grid_in = None
        if ("x" in table.values) != ("y" in table.values):
            raise InputError(f"{table.place}: only one of x and y is given. Give both, or neither.")
        if "x" in table.values:
            grid_in = (table.length("x", units, GRID_PLACE), table.length("y", units, GRID_PLACE))
            for other in anchors.values():
                if other.grid_in and math.dist(other.grid_in, grid_in) < ANCHOR_SIZE.least_in:
                    raise InputError(f"{table.place}: anchor {other.tag} has the same x and y. Correct one.")
        anchors[tag] = Anchor(tag, table.length("size", units, ANCHOR_SIZE), grid_in)
    if len(anchors) < 3:
        raise InputError(
            f"{top.place} has too few anchors: {len(anchors)}. Lay at least three, not in a line, and give "
            "each an [[anchor]] entry. Fifteen is usual."
        )
    return anchors


def _tape(table: _Table, units: Units, anchors: dict[int, Anchor]) -> Tape:
    table.allow("from", "to", "length")
    ends = {key: table.tag(key) for key in ("from", "to")}
    for key, tag in ends.items():
        if tag not in anchors:
            raise table.problem(key, f"{tag} is not an anchor. Correct it, or add an [[anchor]] for it.")
    if ends["from"] == ends["to"]:
        raise InputError(f"{table.place}: it runs from anchor {ends['to']} to itself. Correct one end.")
    return Tape(ends["from"], ends["to"], table.length("length", units, TAPE_LENGTH))
