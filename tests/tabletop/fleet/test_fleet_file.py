import contextlib
import csv
import io
from dataclasses import astuple, fields, replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletop import Fleet, InputError, Piece, Units, fleet_csv, read_fleet
from tabletop.fleet.fields import PIECE_FIELDS
from tabletop.fleet.fleet_file import decode_fleet

CLEAN = """name,side,type,tag,tag_size,tag_height,length,beam,tag_from_bow,top speed
Königsberg,Red,cruiser,17,1.5,4.25,,,,11
Vampire,Blue,destroyer,0,1.5,3,9.5,1.25,4,
"""
FLEET = Fleet(
    (
        Piece("Königsberg", "cruiser", 17, 1.5, 4.25, 14, 2, 7, 13.75, "Red", {"top_speed": "11"}),
        Piece("Vampire", "destroyer", 0, 1.5, 3, 9.5, 1.25, 4, 10, "Blue"),
    )
)
HEADINGS = "name,type,tag,tag_size,tag_height,length,beam,tag_from_bow\n"


def read(text, units=Units.INCHES):
    return decode_fleet(text if isinstance(text, bytes) else text.encode(), "fleet.csv", units)


SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]},
    "german": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "padded": CLEAN + "\0" * 100,
    "title like a picture's start": "BMW Works Club\n" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "old mac": CLEAN.replace("\n", "\r"),
    "titles": "Jutland; 1916, again\n\n" + CLEAN.replace("\n", ",,\n,,,\n") + "# laid up, for now\n",
    "headings": CLEAN.replace("tag_size", " Tag Size (in)").replace("name", "NAME").replace("beam", "Width"),
    "order": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "inch marks": CLEAN.replace("9.5", '9 1/2"').replace("4.25", '"4¼"""'),
    "spaces": CLEAN.replace("Vampire", '"Vampire"').replace(",", " , "),
    "two sheets joined": CLEAN.replace("Vampire", CLEAN.splitlines()[0] + "\nVampire"),
    "ruled off": CLEAN.replace("Vampire", "--,--,--,-,-\nVampire"),
    "numbers": CLEAN.replace("17", "17.0").replace("1.25", '"1,250"').replace(",,,,", ",-,-,,"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == FLEET


def test_a_cyrillic_code_page():
    assert read(CLEAN.replace("Königsberg", "Крейсер Аврора").encode("cp1251"))[17].name == "Крейсер Аврора"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Błyskawica, Orzeł, Żbik, Ryś"),
        ("cp1250", "Přemysl, Žižka, Plzeň"),
        ("cp1250", "Szent István, Győr, Tátra"),
        ("cp1252", "Émile Bertin, Algérie, Jeanne d’Arc"),
        ("cp1252", "Tromsø, Æger, Göta Lejon"),
        ("mac-roman", "Köln, Lützow, Blücher"),
        ("mac-roman", "Émile Bertin, Algérie, Jeanne d’Arc"),
        ("cp1251", "Варяг, Новик"),
        ("shift-jis", "三笠, ゆきかぜ"),
        *[(encoding, "大和, Żbik, Köln") for encoding in ("utf-8", "utf-16", "utf-16-le")],
    ],
)
def test_a_short_sheets_names_survive_its_encoding(encoding, names):
    rows = [f"{name},Red,cruiser,{tag},1.5,4\n" for tag, name in enumerate(names.split(", "), 1)]
    sheet = "name,side,type,tag,tag_size,tag_height\n" + "".join(rows)
    assert ", ".join(piece.name for piece in read(sheet.encode(encoding))) == names


def test_defaults_are_inches_whatever_the_files_units():
    (ship,) = read("name,type,tag,tag_size,tag_height (cm)\nHood,Battleship,1,50.8,12.7", Units.MILLIMETRES)
    assert astuple(ship)[3:9] == pytest.approx((2, 5, 20, 3, 10, 17.75))


def test_a_row_of_units_under_the_headings():
    (ship,) = read(HEADINGS + ",,,(mm),cm\nHood,battleship,1,50.8,12.7,19")
    assert astuple(ship)[3:6] == pytest.approx((2, 5, 19))


def test_a_torpedos_tag_lies_just_behind_its_tip():
    (torpedo,) = read(HEADINGS + "T1,torpedo,100,1.5,0.25")
    assert (torpedo.length_in, torpedo.tag_offset_in) == (7, (0, -1.5))


def test_an_unknown_type_with_its_own_size_is_a_ship():
    (ship,) = read(HEADINGS + "S90,Torpedo Boat,1,1,2,6,1")
    assert ship.is_ship
    assert (ship.tag_from_bow_in, ship.turning_radius_in) == (3, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADINGS, "no pieces"),
        ("Hood,cruiser,1,1,1", "no row of headings"),
        ("name,type,tag\n", "no column for tag_size"),
        (HEADINGS.replace("length", "lenght"), "cell F1: did you mean 'length'"),
        (HEADINGS.replace("beam", "Tag"), "columns C and G"),
        (HEADINGS + "A,cruiser,1,1,1\n\nB,cruiser,1,1,1", r"cell C4 \(tag\): row 2 has tag 1"),
        (HEADINGS + "A,crusier,1,1,1", "B2.*Did you mean 'cruiser'"),
        (HEADINGS + "A,torpedoe,1,1,1,4,1", "Did you mean 'torpedo'"),
        (HEADINGS + ",cruiser,1,1,1", "A2.*empty"),
        (HEADINGS + "A,cruiser,1.5,1,1\nB,cruiser,-1,1,1", "C2.*not a tag.*\n.*C3"),
        (HEADINGS + "A,cruiser,1,40,1", "D2.*40 in is not between"),
        (HEADINGS + "A,cruiser,1,,1", "D2.*missing"),
        (HEADINGS + "A,cruiser,1,1,nan", "E2.*not a length"),
        (HEADINGS + "A,cruiser,1,1,02-Jan", "E2.*made a date"),
        (HEADINGS + "A,cruiser,1,1,-2", "E2.*not between"),
        (HEADINGS + 'A,cruiser,1,1,"1,200 mm"', "E2.*could mean"),
        (HEADINGS + "A,cruiser,1,1,1,0", "F2.*too small"),
        (HEADINGS + "A,cruiser,1,1,1,2,14", "G2.*more than the length"),
        (HEADINGS + "A,cruiser,1,1,1,,,15", "H2.*behind the stern"),
        (HEADINGS + "A,cruiser,1,1,5,4,14,2,7", "I2.*no heading"),
        (HEADINGS + '"A,cruiser,1,1,1\nB,cruiser,2,1,1', "row 2.*not closed"),
        (HEADINGS + '"A,cruiser,1,1,1\nB,cruiser,2,1",1', "row 2.*not closed"),
        (b"PK\x03\x04", "damaged.*as .xlsx or CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        pytest.param(HEADINGS + "a\n" * 2000, "limit of 2000 rows", id="rows"),
        pytest.param("a" * 1_000_001, "limit of 1 MB", id="bytes"),
    ],
)
def test_a_bad_sheet_is_refused_by_place(text, message):
    with pytest.raises(InputError, match=f"^fleet.csv.*{message}"):
        read(text)


def test_every_attribute_of_a_piece_has_a_column():
    assert {each.attribute for each in PIECE_FIELDS} == {each.name for each in fields(Piece)} - {"card"}


def test_files_on_disk(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_fleet(tmp_path / "fleet.csv", Units.INCHES)
    with pytest.raises(InputError, match="is a folder"):
        read_fleet(tmp_path, Units.INCHES)
    (tmp_path / "fleet.csv").write_bytes(CLEAN.encode())
    assert read_fleet(tmp_path / "fleet.csv", Units.INCHES) == FLEET


@pytest.mark.parametrize("units", Units)
@pytest.mark.parametrize("name", ["=1+1", "+A", "-A", "@A", "'=A", "'t Hoen", '"Hood", HMS', "#1", "tag"])
def test_a_written_fleet_reads_back_and_holds_no_formula(units, name):
    ship = replace(FLEET[17], name=name, side=name, card={"=note": name, "modifier": "-5"})
    text = fleet_csv(Fleet((ship,)), units)
    assert [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell[0] in "=+-@"] == ["-5"]
    (again,) = read(text, units)
    assert (again.name, again.side, again.card) == (name, name, ship.card)
    assert astuple(again)[2:9] == pytest.approx(astuple(ship)[2:9], abs=1e-5)


@settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.integers(0, len(CLEAN)), st.binary(max_size=6))
def test_a_damaged_sheet_gives_a_fleet_or_a_message(place, junk):
    data = CLEAN.encode()
    with contextlib.suppress(InputError):
        assert all(piece.length_in > 0 for piece in read(data[:place] + junk + data[place + 1 :]))
