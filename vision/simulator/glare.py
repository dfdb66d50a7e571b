"""Draws the reflections of ceiling lamps in a satin card."""

import numpy as np

from tabletop.arrays import Array

# The lamps hang in a square grid at the camera's height. Both figures are shares of that height.
_LAMP_PITCH = 0.8
_LOBE_SIGMA = 0.19
# No card is flat. This is the sigma of the change in slope from its middle to its tag's edge.
_BOW = 0.035
_FAINTEST, _BRIGHTEST = 0.04, 0.9


def veil(rays: Array, offsets: Array, normal: Array, place: Array, tag: int) -> Array:
    """Returns the (h, w) light that the lamps add to a card, where perfect white paper gives 1.

    `rays` are (h, w, 3) floor directions, and `offsets` are the (h, w, 2) points of the card that they
    meet, 1 at the tag's edge. `place` is the card's x and y, in heights of the camera.
    """
    bow = np.random.default_rng([tag, 5]).normal(0, _BOW, (2, 2))
    normals = normal + offsets @ np.column_stack([bow, np.zeros(2)])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    mirrored = rays - 2 * (rays * normals).sum(-1, keepdims=True) * normals
    ceiling = place + mirrored[..., :2] / np.maximum(mirrored[..., 2:], 0.05)
    from_lamp = ceiling % _LAMP_PITCH - _LAMP_PITCH / 2
    lobe = np.exp(-(from_lamp**2).sum(-1) / (2 * _LOBE_SIGMA**2))
    return np.asarray(_FAINTEST + (_BRIGHTEST - _FAINTEST) * lobe, np.float32)
