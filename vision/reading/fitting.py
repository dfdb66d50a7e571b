"""Fits known patterns, blurred, to the pixels: the step that both places a tag and proves it is there."""

from dataclasses import dataclass, fields

import numpy as np

from tabletop.arrays import Array
from vision.reading.codebook import Codebook, cell_shares, soft_step
from vision.reading.patches import cell_px, corners_of, grid, sample_light, stepped
from vision.reading.sightings import Sighting

# Only the inner half of the white margin is trusted: real margins are thin.
_MARGIN = 0.5
_HOPELESS = 0.5
_MOST_BLUR = 0.95
_SETTLED_PX = 0.35  # after a step this small, the next would be lost in the noise
_SETTLED_BLUR = 0.3
# Below this size of cell a tag's perspective is lost in the noise, and the starting warp's is kept.
_PERSPECTIVE_FROM_PX = 7.0
_SAMPLES_PER_CELL = np.array([3, 4, 6, 9, 13, 20])

# The terms of the linear model. Each of `_SIDES` is the floor bleeding in past one side of the margin.
_BLACK, _CONTRAST, _TONE, _BLUR_X, _BLUR_Y, _BLUR_XY = range(6)
_SIDES, _AFFINE, _PERSPECTIVE, _SHADING = slice(6, 10), slice(10, 16), slice(16, 18), slice(18, 20)
_RIDGE = np.diag([1e-6, 1e-6, 2e-4, *[1e-6] * 3, *[1e-4] * 4, *[1e-6] * 10])


@dataclass(frozen=True, eq=False)
class Fits:
    """The results of fitting some tags' patterns, with a row for each."""

    tags: Array
    warps: Array
    misfit: Array
    """Root mean square of what the pattern leaves unexplained, as a share of the pattern's own swing."""
    worst_cell: Array
    """How far the most doubtful cell lies towards the other colour: at 0.5 it could be either."""
    contrast: Array
    """White less black, over white."""
    blur: Array
    """In cells, along the more blurred side."""
    sigma_px: Array

    def __getitem__(self, rows: Array) -> "Fits":
        return Fits(*(getattr(self, column.name)[rows] for column in fields(self)))

    @staticmethod
    def join(parts: list["Fits"]) -> "Fits":
        return Fits(
            *(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(Fits))
        )

    @property
    def convincing(self) -> Array:
        # Enough blur makes any smudge look like some tag, so a blurred one must fit more closely.
        close = self.misfit + self.blur / 2 < 0.5
        good: Array = close & (self.worst_cell < 0.33) & (self.contrast > 0.4)
        return good

    def sightings(self, cells: int) -> list[Sighting]:
        rows = zip(self.tags.tolist(), corners_of(self.warps, cells), self.sigma_px.tolist(), strict=True)
        return [Sighting(*row) for row in rows]


def fit_patterns(pixels: Array, book: Codebook, tags: Array, warps: Array, rounds: int = 6) -> Fits:
    """Refines n > 0 upright warps, each good to about half a cell. Rows keep their order."""
    wanted = np.searchsorted(_SAMPLES_PER_CELL, 0.75 * cell_px(warps)).clip(max=len(_SAMPLES_PER_CELL) - 1)
    if wanted.max() - wanted.min() <= 1:
        return _fit(pixels, book, tags, warps, _SAMPLES_PER_CELL[wanted.max()], rounds)
    groups = [np.flatnonzero(wanted == density) for density in np.unique(wanted)]
    parts = [fit_patterns(pixels, book, tags[rows], warps[rows], rounds) for rows in groups]
    return Fits.join(parts)[np.argsort(np.concatenate(groups))]


def _fit(pixels: Array, book: Codebook, tags: Array, warps: Array, per_cell: int, rounds: int) -> Fits:
    steps, size_px = grid(book.cells / 2 + _MARGIN, per_cell), cell_px(warps)
    terms = _SHADING.stop if size_px.min() >= _PERSPECTIVE_FROM_PX else _AFFINE.stop
    blur = np.repeat((0.9 / size_px).clip(0.22, 0.55)[:, None], 2, 1).astype(np.float32)
    rows = np.arange(len(tags))
    done: list[Fits] = []
    order: list[Array] = []
    for left in reversed(range(rounds)):
        fits, wanted, travel = _round(pixels, book, tags, warps, steps, blur, terms)
        was, blur = blur, wanted.clip(0.55 / per_cell, _MOST_BLUR)
        restless = (travel * size_px[rows] >= _SETTLED_PX) | (np.abs(blur / was - 1).max(1) > _SETTLED_BLUR)
        # What is still nothing like its pattern never will be, and is not worth waiting for.
        going = restless & ((fits.misfit < _HOPELESS) | (left == rounds - 1))
        fits.misfit[travel >= 0.6] = np.inf
        if not (left and going.any()):
            return Fits.join([*done, fits])[np.argsort(np.concatenate([*order, rows]))] if done else fits
        if not going.all():
            done.append(fits[~going])
            order.append(rows[~going])
        rows, tags, warps, blur = rows[going], tags[going], fits.warps[going], blur[going]
    raise ValueError("A fit takes at least one round.")


def _round(
    pixels: Array, book: Codebook, tags: Array, warps: Array, steps: Array, blur: Array, terms: int
) -> tuple[Fits, Array, Array]:
    """Takes one step. Returns the fits, each one's blur across and down, and how far it moved in cells."""
    patterns, size_px = book.patterns[tags], cell_px(warps)
    light = sample_light(pixels, warps, steps)
    design, shares = _design(patterns, book.edges, steps, blur, terms)
    normal = design @ design.transpose(0, 2, 1) + _RIDGE[:terms, :terms] * light.shape[1]
    solution = np.linalg.solve(normal, design @ light[..., None])[..., 0]
    contrast = np.maximum(solution[:, _CONTRAST], 1e-4)
    change = solution / contrast[:, None]
    motion = np.zeros((len(tags), 8))
    motion[:, : min(terms - _AFFINE.start, 8)] = change[:, _AFFINE.start : _PERSPECTIVE.stop]
    warps, travel = stepped(warps, motion, book.cells / 2)
    blur = blur * (1 + change[:, _BLUR_X : _BLUR_Y + 1].clip(-0.35, 0.35)).astype(np.float32)
    residual = light - (solution[:, None].astype(np.float32) @ design)[:, 0]
    count = light.shape[1]
    noise = np.sqrt((residual * residual).sum(1) / count)
    swing2 = normal[:, _CONTRAST, _CONTRAST] / count - (normal[:, _BLACK, _CONTRAST] / count) ** 2
    # Samples closer together than a pixel, or than the grain of its noise, repeat each other.
    repeats = np.maximum(2 / (steps[1] - steps[0]), size_px)
    shift = _AFFINE.start + 2
    slope = np.sqrt((normal[:, shift, shift] + normal[:, shift + 3, shift + 3]) / 2)
    fits = Fits(
        tags=tags,
        warps=warps / warps[:, 2:, 2:],
        misfit=noise / (contrast * np.sqrt(swing2)),
        worst_cell=_worst_cell(residual, shares, patterns) / contrast,
        contrast=contrast / np.maximum(contrast + solution[:, _BLACK], contrast),
        blur=blur.max(1),
        sigma_px=np.hypot(3 * noise / contrast * repeats / slope, 0.03),
    )
    return fits, blur, travel


def _design(patterns: Array, edges: Array, steps: Array, blur: Array, terms: int) -> tuple[Array, Array]:
    """(n, terms, g * g) images whose weighted sum is the patch, and (n, 2, g, cells + 2) cell shares."""
    width = blur[..., None, None]
    edge = soft_step((steps[:, None] - edges) / width)
    slope = edge * (1 - edge) * (1.7 / width)
    bend = slope * (1 - 2 * edge) * (1.7 * width)
    shares = cell_shares(edge)
    # A derivative across the edges meets the pattern's jumps from cell to cell.
    jumps_x = patterns[:, :, 1:] - patterns[:, :, :-1]
    rows = shares[:, 1] @ jumps_x
    columns = (patterns[:, 1:] - patterns[:, :-1]) @ shares[:, 0].transpose(0, 2, 1)
    slope_x = slope[:, 0].transpose(0, 2, 1)
    x, y = steps, steps[:, None]
    design = np.empty((len(patterns), terms, len(steps), len(steps)), np.float32)
    design[:, _BLACK] = 1
    design[:, _CONTRAST] = model = shares[:, 1] @ patterns @ shares[:, 0].transpose(0, 2, 1)
    design[:, _TONE] = model * (1 - model)
    design[:, _BLUR_X] = rows @ bend[:, 0].transpose(0, 2, 1)
    design[:, _BLUR_Y] = bend[:, 1] @ columns
    design[:, _BLUR_XY] = (
        slope[:, 1] @ (jumps_x[:, 1:] - jumps_x[:, :-1]) @ slope_x * width[:, 0] * width[:, 1]
    )
    bleed = soft_step((steps - edges[-1] - 1) / np.maximum(blur, 0.15)[..., None])
    bleed /= bleed[..., -1:]
    first = _SIDES.start
    design[:, first], design[:, first + 1] = bleed[:, :1], bleed[:, :1, ::-1]
    design[:, first + 2], design[:, first + 3] = bleed[:, 1, :, None], bleed[:, 1, ::-1, None]
    along_x, along_y = rows @ slope_x, slope[:, 1] @ columns
    for first, gradient in ((_AFFINE.start, along_x), (_AFFINE.start + 3, along_y)):
        design[:, first], design[:, first + 1], design[:, first + 2] = gradient * x, gradient * y, gradient
    if terms > _AFFINE.stop:
        inward = -(along_x * x + along_y * y)
        design[:, _PERSPECTIVE.start], design[:, _PERSPECTIVE.start + 1] = inward * x, inward * y
        design[:, _SHADING.start], design[:, _SHADING.start + 1] = model * x, model * y
    return design.reshape(len(patterns), terms, -1), shares


def _worst_cell(residual: Array, shares: Array, patterns: Array) -> Array:
    """The largest residual that painting one cell of the black square the other colour would explain."""
    across, down = shares[:, 0, :, 1:-1], shares[:, 1, :, 1:-1]
    side = shares.shape[2]
    excess = down.transpose(0, 2, 1) @ residual.reshape(-1, side, side) @ across
    excess /= (down * down).sum(1)[:, :, None] * (across * across).sum(1)[:, None]
    worst: Array = (excess * (1 - 2 * patterns[:, 1:-1, 1:-1])).max((1, 2))
    return worst
