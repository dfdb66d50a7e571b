"""Sound inputs, spoilt at random. Each parser must give a value or a message, and nothing else."""

import io
import json
import random
import re
import zipfile

import pytest

from calibration import floor_toml
from calibration.calibration_file import calibration_json, decode_calibration
from calibration.floor_file import decode_floor
from rules import RULE_SETS, rule_set
from tabletop import Fleet, InputError, Pose, Units, fleet_csv, parse_length
from tabletop.files.text import MAX_TEXT_BYTES
from tabletop.fleet.fleet_file import decode_fleet, fleet_workbook
from tests.support.floors import known_floor
from tests.support.games import PIECES
from tests.support.networks import Rehearsal
from vision.tracking.sources.node_reader import Sightings

WORDS = (
    *("", " ", "\n", "\r", "\t", "\0", '"', "'", ",", ";", "#", "=", "-", ".", "/", "[", "]", "{", "}", "\\"),
    *("0", "-1", "1/0", "1e999", "1e-999", "nan", "inf", "9" * 5000, "0." + "0" * 400 + "1", "[" * 3000),
    *("½", "²", "٣", "İ", "\u202e", "\ufeff", "😀", "ft", "mm", "true", "null", "[[anchor]]", "1979-05-27"),
)
VALUES = (None, True, 0, -1, 10**30, 0.5, -1e300, 1e-300, "", "x", "9" * 500, [], [[]], [None], {}, {"": 1})


def spoilt_bytes(data, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        tokens = [found.span() for found in re.finditer(rb"[\w.]+|\W", data)] or [(0, 0)]
        start, end = chance.choice(tokens)
        other = chance.randrange(len(data) + 1)
        patch = chance.choice(
            [*[chance.choice(WORDS).encode()] * 3, chance.randbytes(2), data[other : other + 40]]
        )
        data = data[:start] + patch + data[chance.choice((start, end, end, end, other)) :]
    return data


def spoilt_json(value, chance):
    """One part of it, however deep, is replaced, repeated or left out."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.08:
        near = [value * 2, -value, value + 1, value / 3] * 3 if isinstance(value, int | float) else []
        return chance.choice([*VALUES, *near])
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (luck := chance.random()) < 0.06:
        del copy[key]
    elif luck < 0.12 and isinstance(copy, list):
        copy.append(copy[key])
    else:
        copy[key] = spoilt_json(copy[key], chance)
    return copy


@pytest.fixture
def fuzz(in_full):
    def fuzz(parse, sound, spoil=spoilt_bytes, *, share=1.0):
        parse(sound)
        refused = 0
        for seed in range(round((20_000 if in_full else 300) * share)):
            try:
                parse(spoil(sound, random.Random(seed)))
            except InputError as error:
                refused += 1
                assert 10 < len(str(error)) < 2000, f"seed {seed}"  # noqa: PT017
            except Exception as error:
                error.add_note(f"seed {seed}")
                raise
        assert refused

    return fuzz


@pytest.mark.parametrize("sound", ["7' 3 1/2\"", "2 222,5 mm", "7ft 3.5in", "87½"])
def test_lengths(fuzz, sound):
    fuzz(lambda data: parse_length(data.decode(errors="replace"), Units.INCHES), sound.encode())


def read_fleet(data):
    return decode_fleet(data, "fleet", Units.INCHES)


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def test_fleets(fuzz):
    fuzz(read_fleet, fleet_csv(Fleet(PIECES), Units.INCHES).encode())


def test_workbooks_spoilt_outside_and_in(fuzz):
    with zipfile.ZipFile(io.BytesIO(fleet_workbook(Fleet(PIECES), Units.INCHES))) as archive:
        # Without its date, so that a seed always spoils it in the same way.
        parts = {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps")}

    def spoilt_part(parts, chance):
        name = chance.choice([name for name in parts if re.search("sheet1|workbook|Strings", name)])
        return parts | {name: spoilt_bytes(parts[name], chance)}

    fuzz(read_fleet, zipped(parts), share=0.2)
    fuzz(lambda parts: read_fleet(zipped(parts)), parts, spoilt_part, share=0.5)


def test_floors(fuzz):
    fuzz(lambda data: decode_floor(data, "floor"), floor_toml(known_floor(gridded=True).floor).encode())


def test_calibrations(fuzz):
    sound = json.loads(calibration_json(known_floor().survey().calibration))
    fuzz(lambda document: decode_calibration(json.dumps(document).encode(), "hall"), sound, spoilt_json)


@pytest.mark.parametrize("name", RULE_SETS)
def test_tables(fuzz, name):
    """Tables that are taken must also be fit to play with."""
    rules, sample = rule_set(name), rule_set(name).sample()

    def start(tables):
        if isinstance(tables, dict):
            scenario = sample.setup.scenario.model_copy(update={"tables": tables})
            state = rules.start(rules.with_tables(sample.setup.model_copy(update={"scenario": scenario})))
            rules.referee_view(state, sample.floor)

    fuzz(start, rules.default_tables(), spoilt_json, share=0.25)


def test_node_messages(fuzz):
    hall = Rehearsal({1: Pose(120, 20, 0), 100: Pose(100, 30, 1)})
    sound = hall.source.cameras["main"].latest

    def hear(document):
        hall.time_s += 0.1
        if isinstance(document, dict) and document.get("time_s") == sound.time_s:
            document = document | {"time_s": hall.time_s}
        try:
            hall.source.hear("main", Sightings.model_validate_json(json.dumps(document)), hall.time_s)
        except ValueError:
            raise InputError("The hub counts it as malformed.") from None
        hall.source.look(hall.time_s)
        report = hall.tracker.step(hall.source, 0, hall.time_s)
        assert all(abs(piece.placement.pose.x_in) < 10_000 for piece in report.pieces.values())

    certain = sound.model_dump(mode="json")
    certain["tags"][0]["sigma_px"] = 1e-300
    with pytest.raises(InputError):
        hear(certain)
    fuzz(hear, sound.model_dump(mode="json"), spoilt_json)


@pytest.mark.parametrize(
    "parse",
    [
        read_fleet,
        lambda data: decode_floor(data, "floor"),
        lambda data: decode_calibration(data, "hall"),
    ],
)
def test_a_file_over_the_limit_is_refused_for_its_size(parse):
    with pytest.raises(InputError, match="limit"):
        parse(b"[" * (MAX_TEXT_BYTES + 1))
