from dataclasses import replace

import pytest

from calibration import floor_toml, read_floor
from calibration.floor import Anchor, Floor, Tape
from calibration.floor_file import decode_floor
from tabletop import InputError, Units

CLEAN = """units = "in"
dictionary = "DICT_4X4_250"
[camera]
model = "pi3-wide"
height = 118
[[anchor]]
tag = 200
size = 6
x = 0
y = -12.5
[[anchor]]
tag = 201
size = 6
[[anchor]]
tag = 202
size = 6
[[tape]]
from = 200
to = 202
length = 250.5
"""
FLOOR = Floor(
    (Anchor(200, 6, (0, -12.5)), Anchor(201, 6), Anchor(202, 6)),
    (Tape(200, 202, 250.5),),
    camera_model="pi3-wide",
    camera_height_in=118,
    source="floor.toml",
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows(tmp_path, encoding):
    path = tmp_path / "floor.toml"
    path.write_text(CLEAN, encoding, newline="\r\n")
    assert read_floor(path) == replace(FLOOR, source=str(path))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("250.5", '"20\' 10 1/2\\""'),
        ("250.5", '"250,5"'),
        ('"in"', "“Inches”  # curled"),
        ('"in"', '"in."'),
        ("pi3-wide", "Pi3 Wide"),
        ("DICT_4X4_250", "4x4_250"),
        ('dictionary = "DICT_4X4_250"', ""),
        ("201", '"201"'),
    ],
)
def test_other_ways_to_say_the_same(old, new):
    assert decode_floor(CLEAN.replace(old, new).encode(), "floor.toml") == FLOOR


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('units = "in"', "", "units is missing"),
        ('units = "in"', "version = 2", "Update Foretop"),
        ('"in"', '"cubits"', "Use one of in, ft, mm, cm, m"),
        ("[[tape]]", "[[tapes]]", "Did you mean 'tape'"),
        ("[[tape]]", "[tape]", "double brackets"),
        ("height", "hieght", r"\[camera\].*Did you mean 'height'"),
        ("height = 118", 'units = "m"', "Move it to the top"),
        ("pi3-wide", "pi3wide", "Did you mean 'pi3-wide'"),
        ("4X4_250", "4X4_25", "Did you mean"),
        ("4X4_250", "4X4_50", "ends at tag 49"),
        ("tag = 201", "tag = 200", "number 2.*duplicate of anchor number 1"),
        ("tag = 201", "tag = true", "whole number"),
        ("tag = 201", "tag = 201\nx = 0\ny = -12.5", "anchor 200 has the same x and y"),
        ("[[anchor]]\ntag = 201\nsize = 6", "", "too few anchors: 2"),
        ("[[anchor]]\ntag = 201", "tag = 201", "line 11.*given twice"),
        ("y = -12.5", "", "tag 200.*Give both"),
        ("size = 6", "size = 150", "tag 200.*size.*not between"),
        ("to = 202", "to = 203", "203 is not an anchor"),
        ("to = 202", "to = 200", "to itself"),
        ("250.5", "250,5", "line 20.*point in decimals"),
        ("250.5", '"2,505"', "could mean"),
        *[("250.5", bad, "length: give a length") for bad in ["nan", "inf", "true", "[1]", "1" + "0" * 400]],
        pytest.param("250.5", "[" * 5000, "floor file|line 20", id="nested"),
        pytest.param("[[tape]]", "[[tape]]\n" * 501, "limit of 500 tapes", id="tapes"),
    ],
)
def test_mistakes_are_named(old, new, message):
    with pytest.raises(InputError, match=f"^floor.toml.*({message})"):
        decode_floor(CLEAN.replace(old, new).encode(), "floor.toml")


@pytest.mark.parametrize("floor", [FLOOR, Floor(FLOOR.anchors, source="floor.toml")])
def test_a_written_floor_reads_back(floor):
    assert decode_floor(floor_toml(floor).encode(), "floor.toml") == floor


def test_a_metric_floor_is_written_in_its_own_units():
    text = floor_toml(replace(FLOOR, units=Units.MILLIMETRES))
    assert "size = 152.4\n" in text
    assert decode_floor(text.encode(), "floor.toml").tapes[0].length_in == pytest.approx(250.5)
