"""Draws ships, dowels and markers as they look from above."""

from dataclasses import dataclass

import numpy as np

from tabletop import Piece, Pose
from tabletop.arrays import Array
from vision.simulator.cards import PLAIN, Finish, TagCard
from vision.simulator.ground import LEVEL, FloorPatch
from vision.simulator.sprites import Solid, Sprite, circle, draw_solids
from vision.simulator.viewport import Viewport

_BOX = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
_ROUND = circle(10)
_DOWEL_IN = 0.25
# Each turret's distance from the bow, as a share of the length.
_TURRETS = {
    "battleship": (0.21, 0.3, 0.77, 0.86),
    "cruiser": (0.2, 0.29, 0.78, 0.87),
    "destroyer": (0.22, 0.86),
}


@dataclass(frozen=True)
class PieceModel:
    """A piece where it stands, or hangs in somebody's hand."""

    piece: Piece
    pose: Pose
    dictionary: str
    lift_in: float = 0.0
    lean_rad: tuple[float, float] = (0.0, 0.0)
    travel_in: tuple[float, float] = (0.0, 0.0)
    """How far it goes while the shutter is open."""
    ground: FloorPatch = LEVEL
    """The floor under its tag."""
    finish: Finish = PLAIN

    @property
    def card(self) -> TagCard:
        piece = self.piece
        height_in = piece.tag_height_in + self.lift_in
        return TagCard(
            self.dictionary,
            piece.tag,
            piece.tag_size_in,
            piece.tag_pose(self.pose),
            height_in,
            self.lean_rad,
            ground=self.ground,
            finish=self.finish,
        )

    def _block(self, offsets_in: Array, bottom_in: float, top_in: float, reflectance: float) -> Solid:
        outline = self.pose.floor_from_local(offsets_in)
        base_in = self.ground.height_in + self.lift_in
        return Solid.prism(outline, bottom_in + base_in, top_in + base_in, reflectance)

    def _ship(self) -> list[Solid]:
        piece = self.piece
        length, beam = piece.length_in, piece.beam_in
        deck = min(0.3 * beam, 0.3 * piece.tag_height_in)
        paint = 0.15 + 0.03 * (piece.tag % 3)
        middle = np.array([0, piece.centre_ahead_in])

        def fitting(
            shape: Array, from_bow: float, size: tuple[float, float], tall: float, shade: float
        ) -> list[Solid]:
            outline = shape * size + (0, piece.tag_from_bow_in - from_bow * length)
            top = deck * (1 + tall)
            return [
                self._block(outline, deck, top, shade * 0.45),
                self._block(outline * (0.85, 1), top, top, shade),
            ]

        solids = [
            self._block(piece.outline_in, 0, deck, 0.06),
            self._block((piece.outline_in - middle) * (0.8, 0.96) + middle, deck, deck, paint),
        ]
        if piece.type == "submarine":
            return solids + fitting(_ROUND, 0.45, (0.25 * beam, 0.09 * length), 1, 0.3)
        turrets = _TURRETS.get(piece.type, ())
        for from_bow in turrets:
            muzzle = from_bow + (-0.05 if from_bow < 0.5 else 0.05)
            solids += fitting(_BOX, muzzle, (0.05 * beam, 0.03 * length), 0.3, 0.05)[:1]
            solids += fitting(_ROUND, from_bow, (0.22 * beam, 0.26 * beam), 0.5, 0.4)
        for from_bow in () if turrets else (0.28, 0.84):
            solids += fitting(_BOX, from_bow, (0.24 * beam, 0.06 * length), 0.2, 0.09)
        solids += fitting(_BOX, 0.53, (0.26 * beam, 0.17 * length), 0.9, 0.36)
        return solids + fitting(_ROUND, 0.65, (0.14 * beam, 0.2 * beam), 1.7, 0.04)

    def _dowel(self) -> list[Solid]:
        half = (self.piece.beam_in or _DOWEL_IN) / 2
        top = min(2 * half, self.piece.tag_height_in)
        shaft, tip = ((_BOX - (0, 1)) * (half, length / 2) for length in (self.piece.length_in, 0.4))
        return [self._block(shaft, 0, top, 0.55), self._block(tip, 0, top, 0.1)]

    def sprites(self, view: Viewport) -> list[Sprite]:
        piece, card = self.piece, self.card
        under_tag = np.array(piece.tag_offset_in)
        body = self._ship() if piece.is_ship else self._dowel() if piece.is_torpedo else []
        mast = self._block(_BOX * 0.05 + under_tag, 0, piece.tag_height_in, 0.1)
        top = piece.tag_height_in
        card_in = piece.tag_size_in * self.finish.scale * (0.75 + self.finish.margin_cells / 4)
        plate = self._block(_BOX * card_in * 0.66 + under_tag, top, top, 0)
        # Just under the card, where that lies on the floor.
        level_in = self.lift_in + min(top, 0.5) - 1e-3
        sprites = draw_solids(view, [*body, mast], level_in, [*body[:1], mast, plate]) + card.sprites(view)
        if any(self.travel_in):
            ends = card.pose.point_in + np.outer([-0.5, 0.5], self.travel_in)
            before, after = view.optics.project(ends, card.height_in)
            sprites = [sprite.smeared(view, after - before) for sprite in sprites]
        return sprites
