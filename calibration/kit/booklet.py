"""Lays a kit's cut-outs on pages."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from calibration.dictionaries import tag_count
from calibration.floor import DEFAULT_DICTIONARY, FIRST_ANCHOR, Anchor
from calibration.kit.cutouts import Cutout, anchor_cutout
from calibration.kit.drawing import FAINT, Pen
from calibration.kit.instructions import draw_instructions
from calibration.kit.mounts import mounted_cutouts
from calibration.kit.ship_cards import ShipCard, card_cutout
from tabletop import Fleet, InputError, Units
from tabletop.files.pdf import Paper

_MARGIN_IN, _FOOT_IN, _GAP_IN = 0.4, 0.6, 0.1


class Part(StrEnum):
    TAGS = "tags"
    ANCHORS = "anchors"
    CARDS = "cards"


@dataclass(frozen=True)
class Kit:
    fleet: Fleet
    anchors: tuple[Anchor, ...] = ()
    cards: tuple[ShipCard, ...] = ()
    credit: str = ""
    """For the rules that the cards follow."""
    units: Units = Units.INCHES
    dictionary: str = DEFAULT_DICTIONARY


def kit_anchors(count: int, size_in: float, taken: Collection[int] = ()) -> tuple[Anchor, ...]:
    """Returns anchors numbered from 200, passing over any tags that are taken."""
    free = [tag for tag in range(FIRST_ANCHOR, tag_count(DEFAULT_DICTIONARY)) if tag not in taken]
    if count > len(free):
        raise InputError(f"There are tags for only {len(free)} anchors. Ask for fewer.")
    return tuple(Anchor(tag, size_in) for tag in free[:count])


def kit_pdf(kit: Kit, paper: Paper) -> bytes:
    """Returns the kit as a PDF. Raises `InputError` for a tag that is unknown, repeated or too large."""
    if shared := [kit.fleet[anchor.tag] for anchor in kit.anchors if anchor.tag in kit.fleet]:
        raise InputError(f"{shared[0].name} has tag {shared[0].tag}, which is an anchor's. Give it another.")
    if not (len(kit.fleet) or kit.anchors or kit.cards):
        raise InputError("There is nothing to print.")
    pen = Pen(paper, "Foretop kit")
    pieces = sorted(kit.fleet, key=lambda piece: (piece.is_torpedo, not piece.is_ship))
    true_size = "Print at actual size, on matte paper."
    sections = (
        ([each for piece in pieces for each in mounted_cutouts(piece, kit.dictionary, kit.units)], true_size),
        ([card_cutout(card) for card in kit.cards], kit.credit),
        ([anchor_cutout(anchor, kit.dictionary, kit.units) for anchor in kit.anchors], true_size),
    )
    with pen.page():
        draw_instructions(
            pen, _contents(kit), kit.units, {piece.tag_mount for piece in pieces if piece.is_ship}
        )
    for cutouts, footing in sections:
        for page in _pages(cutouts, paper):
            with pen.page():
                for cutout, x_in, y_in in page:
                    with pen.at(x_in, y_in):
                        cutout.draw(pen)
                room_in = pen.width_in - 2 * _MARGIN_IN - 1
                pen.text(_MARGIN_IN, 0.38, footing, 7.5, "Italic", grey=FAINT, room_in=room_in)
                pen.text(
                    pen.width_in - _MARGIN_IN, 0.38, f"Foretop · {pen.pages}", 7.5, align="right", grey=FAINT
                )
    return pen.pdf()


def _contents(kit: Kit) -> str:
    counts = {
        "ship tag": sum(piece.is_ship for piece in kit.fleet),
        "torpedo flag": sum(piece.is_torpedo for piece in kit.fleet),
        "marker": sum(not (piece.is_ship or piece.is_torpedo) for piece in kit.fleet),
        "ship card": len(kit.cards),
        "anchor": len(kit.anchors),
    }
    listed = ", ".join(f"{count} {thing}{'s' * (count > 1)}" for thing, count in counts.items() if count)
    return f"{listed}. Tags from {kit.dictionary}."


def _pages(cutouts: Sequence[Cutout], paper: Paper) -> Iterator[list[tuple[Cutout, float, float]]]:
    """Each page's cut-outs, with the places of their origins."""
    width_in, height_in = paper.size_in
    page: list[tuple[Cutout, float, float]] = []
    top_in = height_in - _MARGIN_IN
    for row in _rows(cutouts, paper):
        above_in, below_in = max(each.above_in for each in row), max(each.below_in for each in row)
        if page and top_in - above_in - below_in < _FOOT_IN:
            yield page
            page, top_in = [], height_in - _MARGIN_IN
        lefts_in = list(itertools.accumulate((2 * each.half_width_in + _GAP_IN for each in row), initial=0.0))
        start_in = min(_MARGIN_IN, (width_in - lefts_in[-1] + _GAP_IN) / 2)
        for cutout, left_in in zip(row, lefts_in, strict=False):
            page.append((cutout, start_in + left_in + cutout.half_width_in, top_in - above_in))
        top_in -= above_in + below_in + _GAP_IN
    if page:
        yield page


def _rows(cutouts: Sequence[Cutout], paper: Paper) -> list[list[Cutout]]:
    width_in, height_in = paper.size_in
    rows: list[list[Cutout]] = []
    for cutout in cutouts:
        tall = cutout.above_in + cutout.below_in > height_in - _MARGIN_IN - _FOOT_IN
        if tall or 2 * cutout.half_width_in > width_in:
            raise InputError(
                f"{cutout.name} is too large for one page, with its margin. Make its tag smaller or lower."
            )
        used_in = sum(2 * each.half_width_in + _GAP_IN for each in rows[-1]) if rows else width_in
        if used_in + 2 * cutout.half_width_in > width_in - 2 * _MARGIN_IN:
            rows.append([])
        rows[-1].append(cutout)
    return rows
