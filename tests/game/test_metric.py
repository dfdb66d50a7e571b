"""A metric club meets no inch: not in any rule set's game, its review or its kit, nor in an error."""

import io
from dataclasses import replace

import pypdfium2
import pytest

from calibration import Floor
from calibration.kit import Part, kit_pdf
from calibration.kit.booklet import kit_anchors
from game import board, log_line, referee_page, side_page
from game.review import review_of
from game.review.chart.drawing import track_chart
from game.review.chart.marks import Words
from rules import RULE_SETS, rule_set
from server.setup.kits import make_kit
from tabletop import Fleet, InputError, Units
from tabletop.files.pdf import Paper
from tabletop.fleet.rows import piece_from_cells
from tabletop.fleet.tag_mounts import TAG_MOUNTS
from tests.support import evenings
from tests.support.browsing import INCH


def strings_in(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)
    elif isinstance(value, str):
        yield value


def inches_in(texts):
    return sorted({text for text in texts if INCH.search(text)})


@pytest.mark.parametrize("name", [*RULE_SETS, "measuring"])
def test_no_result_view_or_review_has_an_inch(name, tmp_path, monkeypatch):
    sample = evenings.battle(name, 1)
    metric = sample.model_copy(update={"setup": sample.setup.model_copy(update={"units": Units.CENTIMETRES})})
    monkeypatch.setattr(evenings, "battle", lambda *_: metric)
    shown = []
    with evenings.evening_of(name, 1, tmp_path / "evening.foretop") as evening:
        for entries in range(40, 260, 20):
            evening.play_until(entries)
            record = evening.game.record
            shown += [referee_page(record), side_page(record, board(record).public.sides[0], 20)]
        review = review_of(record)
        shown += [review, *(log_line(record, entry) for entry in range(1, record.count + 1))]
    shown += [*record.rules.house_rules, *record.rules.card_columns, *record.rules.table_layouts]
    texts = [text for each in shown for text in strings_in(each.model_dump(mode="json"))]
    texts += [mark.text for mark in track_chart(review).marks if isinstance(mark, Words)]
    assert any(" cm" in text for text in texts)
    assert inches_in(texts) == []


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_kit_has_no_inch(name):
    pieces = rule_set(name).sample().setup.pieces
    fleet = Fleet(replace(piece, tag_mount=[*TAG_MOUNTS][piece.tag % 4]) for piece in pieces)
    made = make_kit(fleet, Floor(kit_anchors(1, 4), units=Units.CENTIMETRES), rule_set(name), list(Part), 9)
    pages = pypdfium2.PdfDocument(io.BytesIO(kit_pdf(made.kit, Paper.A4)))
    assert (made.missing_cards, bool(made.warnings)) == ([], True)
    assert inches_in([*made.warnings, *(page.get_textpage().get_text_bounded() for page in pages)]) == []


@pytest.mark.parametrize(
    "cells", [{"tag_size": "big"}, {"tag_size": "400"}, {"length": "-1"}, {"tag_size": ""}]
)
def test_an_error_has_no_inch(cells):
    with pytest.raises(InputError) as refusal:
        piece_from_cells(
            {"name": "A", "type": "cruiser", "tag": "1", "tag_size": "4"} | cells, Units.CENTIMETRES
        )
    assert inches_in([str(refusal.value)]) == []


@pytest.mark.parametrize(
    "text", ["8-inch", "2 inches", "9.5 in", "1 in.", '3"', "0⅜″", "7′", "6 ft", "12' 3"]
)
def test_the_search_finds_an_inch(text):
    assert inches_in([text, "It sinks in turn 3 in the fog."]) == [text]
