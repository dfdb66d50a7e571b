"""Renders the things on a floor as a camera's pixels, redrawing only what has changed."""

import math
from collections.abc import Iterable
from statistics import NormalDist

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.sprites import Sprite, Thing
from vision.simulator.sun import Sunlight
from vision.simulator.surfaces import lighting, paint_floor
from vision.simulator.viewport import Viewport, Window

GAMMA = 2.2
_SHARPEN_REACH_PX = 3
_BLOCK_PX = 16
_GRAIN_SIGMA = 40
_GRAIN_SHIFTS = 1 << 21


class Renderer:
    """Keeps the noiseless picture from one camera position."""

    def __init__(self, view: Viewport, surface: str, seed: int, sun: float = 1.0) -> None:
        self.view, self.sun = view, sun
        self._floor = paint_floor(view, surface, seed)
        self._lighting = lighting(view, seed)
        self._sunlight = Sunlight(view, sun, seed) if sun > 1 else None
        if self._sunlight:
            self._lighting *= self._sunlight.exposure
        self._blur_reach_px = math.ceil(3 * max(view.optics.blur_px))
        self._reach_px = self._blur_reach_px + _SHARPEN_REACH_PX * bool(view.optics.sharpening)
        self._sprites: dict[Thing, list[Sprite]] = {}
        self._picture: Array | None = None

    def render(self, things: Iterable[Thing]) -> Array:
        """Returns a (height, width) uint8 picture of the things on the floor. The next call overwrites it."""
        before, now, changed = self._sprites, {}, []
        for thing in dict.fromkeys(things):
            sprites = before.pop(thing, None)
            if sprites is None:
                sprites = thing.sprites(self.view)
                changed += sprites
            now[thing] = sprites
        changed += [sprite for gone in before.values() for sprite in gone]
        self._sprites = now

        if self._picture is None:
            self._picture, windows = np.empty_like(self._floor), self.view.strips()
        else:
            windows = self._windows_round(changed)
        if windows:
            layers = sorted((s for sprites in now.values() for s in sprites), key=lambda s: s.height_in)
            for window in windows:
                self._picture[window.within(self.view.frame)] = self._redraw(window, layers)
        return self._picture

    def _windows_round(self, sprites: list[Sprite]) -> list[Window]:
        """Windows that hold all that the sprites touch, with neighbours merged."""
        if not sprites:
            return []
        frame = self.view.frame
        blocks = np.zeros([side // _BLOCK_PX + 1 for side in frame.shape], np.uint8)
        for sprite in sprites:
            touched = sprite.window.grown(self._reach_px).overlap(frame)
            left, top, right, bottom = (edge // _BLOCK_PX for edge in touched)
            blocks[top : bottom + 1, left : right + 1] = 1
        boxes = np.asarray(cv2.connectedComponentsWithStats(blocks)[2])[1:, :4] * _BLOCK_PX
        return [Window(x, y, x + wide, y + high).overlap(frame) for x, y, wide, high in boxes.tolist()]

    def _redraw(self, window: Window, layers: list[Sprite]) -> Array:
        view, optics = self.view, self.view.optics
        padded = window.grown(self._reach_px).overlap(view.frame)
        light = self._floor[padded.within(view.frame)] * np.float32(1 / 255)
        for sprite in layers:
            left, top, right, bottom = sprite.window
            if left < padded.right and right > padded.left and top < padded.bottom and bottom > padded.top:
                shared = sprite.window.overlap(padded)
                under, part = light[shared.within(padded)], shared.within(sprite.window)
                reflectance = sprite.reflectance[part]
                if sprite.is_glare and self._sunlight:
                    reflectance = reflectance / self._sunlight.gain(shared)
                under += reflectance - under * sprite.cover[part]
        light *= view.spread(self._lighting, padded)
        if self._sunlight:
            light *= self._sunlight.gain(padded)

        # Mixing two blurs lets the softness grow smoothly, so that windows meet without a seam.
        kernel = (2 * self._blur_reach_px + 1,) * 2
        sharp, soft = (cv2.GaussianBlur(light, kernel, max(sigma, 0.01)) for sigma in optics.blur_px)
        sharp += (soft - sharp) * view.spread(view.outwardness, padded)
        grey = cv2.pow(np.maximum(sharp, 1e-6, out=sharp), 1 / GAMMA)
        if optics.sharpening:
            surround = cv2.GaussianBlur(grey, (2 * _SHARPEN_REACH_PX + 1,) * 2, 1.2)
            grey = np.maximum(grey + optics.sharpening * (grey - surround), 0)
        return cv2.convertScaleAbs(grey[window.within(padded)], alpha=255)


class Grain:
    """Sensor noise, cut afresh for each frame from a bank of random numbers.

    Shot noise grows as the root of the light and gamma very nearly takes that root, so in grey levels it
    is the same in shadow and highlight, in a bright hall or a dim one.
    """

    def __init__(self, view: Viewport, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._frame, self._strips = view.frame, view.strips()
        normal = NormalDist(128, _GRAIN_SIGMA)
        levels = np.rint([normal.inv_cdf((rank + 0.5) / 256) for rank in range(256)]).astype(np.uint8)
        count = _GRAIN_SHIFTS + math.prod(self._strips[0].shape)
        self._bank = cv2.LUT(self._rng.integers(0, 256, (1, count), np.uint8), levels).ravel()

    def expose(self, picture: Array, light: float, noise: float) -> Array:
        """Returns a new uint8 picture, with the light multiplied by a gain and noise of a sigma in greys."""
        exposed = np.empty_like(picture)
        gain, strength = light ** (1 / GAMMA), noise / _GRAIN_SIGMA
        for strip in self._strips:
            rows, shift = strip.within(self._frame), self._rng.integers(_GRAIN_SHIFTS)
            grain = self._bank[shift : shift + math.prod(strip.shape)].reshape(strip.shape)
            cv2.addWeighted(picture[rows], gain, grain, strength, -128 * strength, dst=exposed[rows])
        return exposed
