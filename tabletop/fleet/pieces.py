"""Defines a piece, which is any tagged thing that players put on the floor, and a fleet of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.poses import Pose

_NOT_SHIPS = ("torpedo", "periscope", "marker")


@dataclass(frozen=True)
class Piece:
    """A ship, torpedo, periscope or marker.

    A torpedo's pose is that of its tip, `tag_from_bow_in` ahead of its tag. Anything else's pose is the
    point under its tag, which for a ship is the foot of the mast, `tag_from_bow_in` behind the bow.
    """

    name: str
    type: str
    tag: int
    tag_size_in: float
    tag_height_in: float
    length_in: float = 0.0
    beam_in: float = 0.0
    tag_from_bow_in: float = 0.0
    turning_radius_in: float = 0.0
    side: str = ""
    card: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The fleet file's other columns, for a rule set to read."""

    @property
    def is_ship(self) -> bool:
        return self.type not in _NOT_SHIPS

    @property
    def is_torpedo(self) -> bool:
        return self.type == "torpedo"

    @property
    def ahead_of_tag_in(self) -> float:
        """How far the piece's position lies ahead of its tag's centre."""
        return self.tag_from_bow_in if self.is_torpedo else 0.0

    @property
    def centre_ahead_in(self) -> float:
        """How far the middle of a ship's hull, about which it turns, lies ahead of its position."""
        return self.tag_from_bow_in - self.length_in / 2 if self.is_ship else 0.0

    def tag_pose(self, pose: Pose) -> Pose:
        return pose.ahead(-self.ahead_of_tag_in)

    @cached_property
    def outline_in(self) -> Array:
        """(n, 2) convex outline, clockwise from the bow, as offsets to starboard and ahead of the pose.

        A hull tapers to a point over its first quarter. A torpedo is its dowel, and the rest their tag.
        """
        half = self.beam_in / 2
        if self.is_ship:
            bow = self.tag_from_bow_in
            shoulder, stern = bow - self.length_in / 4, bow - self.length_in
            return np.array([[0, bow], [half, shoulder], [half, stern], [-half, stern], [-half, shoulder]])
        if self.is_torpedo:
            return np.array([[half, 0], [half, -self.length_in], [-half, -self.length_in], [-half, 0]])
        half = self.tag_size_in / 2
        return np.array([[half, half], [half, -half], [-half, -half], [-half, half]])


@dataclass(frozen=True)
class Fleet:
    """Every piece in a game, of all sides. Each has its own tag."""

    pieces: tuple[Piece, ...]

    def __post_init__(self) -> None:
        # A fleet is a cache's key, so one that was given a list must still hash.
        object.__setattr__(self, "pieces", tuple(self.pieces))

    @cached_property
    def _by_tag(self) -> dict[int, Piece]:
        return {piece.tag: piece for piece in self.pieces}

    def __getitem__(self, tag: int) -> Piece:
        return self._by_tag[tag]

    def __contains__(self, tag: object) -> bool:
        return tag in self._by_tag

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)
