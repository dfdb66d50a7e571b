"""Provides ready-made fleets, named after British and German ships of the Second World War."""

import itertools
from collections.abc import Iterator

from tabletop import Fleet, InputError, Piece

_SHIP_TAGS = [tag for tag in range(1, 100) if tag not in (17, 37)]
_TORPEDO_TAGS = range(100, 200)
_SIDES = ("British", "German")
_ORDER_OF_BATTLE = ("battleship", "cruiser", "destroyer", "destroyer", "cruiser", "destroyer", "merchantman")
# Length, beam, turning radius and mast height, in inches.
_BUILDS = {
    "battleship": (20.0, 3.0, 17.75, 5.0),
    "cruiser": (14.0, 2.0, 13.75, 4.0),
    "destroyer": (10.0, 1.25, 10.0, 3.0),
    "merchantman": (8.0, 1.5, 13.75, 3.0),
}
_NAMES = {
    ("British", "battleship"): "Warspite, Rodney, King George V, Nelson, Duke of York, Barham, Valiant",
    ("British", "cruiser"): (
        "Exeter, Ajax, Belfast, Sheffield, Norfolk, Suffolk, Jamaica, Dorsetshire, Edinburgh, Glasgow, "
        "Aurora, Penelope, Kenya, Trinidad"
    ),
    ("British", "destroyer"): (
        "Cossack, Glowworm, Hardy, Onslow, Kelly, Javelin, Maori, Sikh, Zulu, Eskimo, Hotspur, Havock, "
        "Acasta, Ardent, Achates, Saumarez, Savage, Scorpion, Electra, Tartar, Ashanti"
    ),
    ("British", "merchantman"): (
        "Ohio, San Demetrio, Port Chalmers, Brisbane Star, Melbourne Star, Rochester Castle, Doric Star"
    ),
    ("German", "battleship"): (
        "Bismarck, Scharnhorst, Tirpitz, Gneisenau, Schlesien, Schleswig-Holstein, Hannover"
    ),
    ("German", "cruiser"): (
        "Prinz Eugen, Admiral Hipper, Graf Spee, Admiral Scheer, Lützow, Blücher, Köln, Nürnberg, Leipzig, "
        "Karlsruhe, Königsberg, Emden, Seydlitz, Kormoran"
    ),
    ("German", "destroyer"): (
        "Leberecht Maass, Georg Thiele, Max Schultz, Richard Beitzen, Paul Jacobi, Theodor Riedel, "
        "Hermann Schoemann, Bruno Heinemann, Wolfgang Zenker, Hans Lody, Bernd von Arnim, Erich Giese, "
        "Erich Koellner, Friedrich Ihn, Erich Steinbrinck, Friedrich Eckoldt, Diether von Roeder, "
        "Hans Lüdemann, Hermann Künne, Karl Galster, Wilhelm Heidkamp"
    ),
    ("German", "merchantman"): "Altmark, Nordmark, Jan Wellem, Rauenfels, Alsterufer, Belchen, Lothringen",
}


def _ships(tag_size_in: float) -> Iterator[Piece]:
    names = {squadron: iter(listed.split(", ")) for squadron, listed in _NAMES.items()}
    line = itertools.cycle(itertools.product(_ORDER_OF_BATTLE, _SIDES))
    for tag, (kind, side) in zip(_SHIP_TAGS, line, strict=False):
        length, beam, radius, mast = _BUILDS[kind]
        yield Piece(
            next(names[side, kind]), kind, tag, tag_size_in, mast, length, beam, length / 2, radius, side
        )


def sample_fleet(ships: int = 10, torpedoes: int = 4, tag_size_in: float = 1.5) -> Fleet:
    """Returns two even sides, with ships tagged from 1 and torpedoes from 100, as in the printed kit."""
    if not (0 <= ships <= len(_SHIP_TAGS) and 0 <= torpedoes <= len(_TORPEDO_TAGS)):
        raise InputError(
            f"The kit has tags for {len(_SHIP_TAGS)} ships and {len(_TORPEDO_TAGS)} torpedoes, "
            f"not {ships} and {torpedoes}. Ask for numbers within those."
        )
    dowels = (
        Piece(
            f"Torpedo {index + 1}", "torpedo", tag, tag_size_in, 0.3, 7.0, 0.25, 1.5, 0.0, _SIDES[index % 2]
        )
        for index, tag in enumerate(_TORPEDO_TAGS[:torpedoes])
    )
    return Fleet((*itertools.islice(_ships(tag_size_in), ships), *dowels))
