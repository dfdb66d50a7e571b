import datetime
import io
from dataclasses import replace

import openpyxl
import pytest

from tabletop import Fleet, InputError, Piece, Units
from tabletop.fleet.fleet_file import decode_fleet, fleet_workbook
from tests.support import spreadsheets

HEADINGS = ["Name", "Side", "Type", "Tag", "Tag size", "Tag height"]
AJAX = Piece("Ajax", "cruiser", 1, 1.125, 4.5, 14, 2, 7, 13.75, "Blue")


def workbook(sheets, change=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def read(data):
    return decode_fleet(data, "fleet.xlsx", Units.INCHES)


def test_notes_titles_merged_sides_and_a_sheet_to_each_side_are_understood():
    blue = [
        ["Blue fleet"],
        [],
        HEADINGS,
        ["Ajax", "Blue", "cruiser", 1.0, 1.125, '4 1/2"'],
        ["Kent", None, "Cruiser", 2, 1.125, 4.5],
    ]
    red = [HEADINGS, ["Köln", "Red", "cruiser", "3", "1,125", 4.5]]

    def change(book):
        book["Blue"].merge_cells("B4:B5")
        book["Old"].sheet_state = "hidden"

    fleet = read(workbook({"Notes": [["Bring tape"]], "Blue": blue, "Red": red, "Old": red}, change))
    assert fleet == Fleet(
        (AJAX, replace(AJAX, name="Kent", tag=2), replace(AJAX, name="Köln", tag=3, side="Red"))
    )


@pytest.mark.parametrize(
    ("length", "message"),
    [
        (datetime.date(2026, 1, 2), "made a date"),
        ("#DIV/0!", "gives #DIV/0!"),
        ("=F2*3", "without its value"),
    ],
)
def test_a_spoilt_cell_is_named_and_never_taken_for_a_blank(length, message):
    with pytest.raises(InputError, match=f"sheet Ships, cell G2.*{message}"):
        read(workbook({"Ships": [[*HEADINGS, "Length"], ["Ajax", "Blue", "cruiser", 1, 1, 4, length]]}))


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory():
    with pytest.raises(InputError, match="as far as cell XFD1000000"):
        read(workbook({"Ships": [HEADINGS]}, lambda book: book.active.cell(1_000_000, 16384, "x")))


@pytest.mark.parametrize("units", list(Units))
@pytest.mark.parametrize("name", ["=SUM(A1)", "+1", "@home", "007", "Łódź"])
def test_an_exported_name_is_text_and_comes_back_whole(name, units):
    data = fleet_workbook(Fleet((replace(AJAX, name=name, card={"speed": "=2"}),)), units)
    assert {cell.data_type for cell in openpyxl.load_workbook(io.BytesIO(data)).active[2]} == {"s", "n"}
    (piece,) = read(data)
    assert (piece.name, piece.card, piece.tag_size_in) == (
        name,
        {"speed": "=2"},
        pytest.approx(1.125, abs=1e-4),
    )


def test_an_opendocument_sheet_is_read():
    lines = ("name type tag tag_size tag_height", "Köln cruiser 3 2 4")
    data = spreadsheets.open_document(
        "".join(spreadsheets.row("".join(map(spreadsheets.cell, line.split()))) for line in lines)
    )
    (ship,) = decode_fleet(data, "fleet.ods", Units.INCHES)
    assert (ship.name, ship.tag, ship.tag_height_in) == ("Köln", 3, 4)
