"""Compare two aligned pictures region by region, whatever was done to their tones."""

from dataclasses import dataclass

import cv2
import numpy as np

from simapp.matching.documents import is_graphic
from simapp.matching.overlay import Overlay
from simapp.media.arrays import brightest_channel
from simapp.media.filters import band, blur, cell_means, cell_peaks, dilate, erode, local_contrast
from simapp.models import Side

CELL = 16
MIN_ENERGY = 4
AGREEING_CORRELATION = 0.85
CLIPPED = 250
TONE_SAMPLES = 3000
# A tone curve is a weighted sum of these ramps.
_CURVE_PIECES = np.clip((np.arange(256)[:, None] - np.arange(-32, 255, 32)) / 32, 0, 1)


@dataclass(frozen=True)
class Regions:
    """How two aligned pictures compare, in cells of `CELL` pixels."""

    cells: int  # those that show any detail
    agreeing: float  # the share of them that agree, changed ones aside
    match: float  # the median correlation in the strongest, where compression matters least
    changed: float  # the share in which one picture shows what the other does not
    is_marked: bool  # those changes look laid on top
    unmarked: Side | None  # the clean side, where that is clear
    is_graphic: bool
    unchanged: np.ndarray  # a mask of the pixels that are well away from any change


def compare_regions(aligned: Overlay, is_document: bool = False) -> Regions:
    """Find where two aligned pictures agree, and where one shows what the other does not."""
    a, b = aligned.greys
    inside = erode(aligned.shared, 7)
    contrast = np.minimum(local_contrast(a), local_contrast(b)).astype(np.float32)
    graphic = is_document or is_graphic(a, inside) or is_graphic(b, inside)
    tolerance = 12 + 0.12 * contrast if graphic else 16 + 0.2 * contrast
    changes = _find_changes(aligned, inside, tolerance)

    detail_a, detail_b = band(a, 1, 3) * inside, band(b, 1, 3) * inside
    aa, bb, ab = (cell_means(x * y, CELL) for x, y in ((detail_a,) * 2, (detail_b,) * 2, (detail_a, detail_b)))
    correlation, energy = ab / np.sqrt(aa * bb + 1e-6), np.maximum(aa, bb)
    burnt_out = (
        cell_means((brightest_channel(aligned.a) > CLIPPED) != (brightest_channel(aligned.b) > CLIPPED), CELL) > 0.25
    )
    changed = cell_peaks(changes.view(np.uint8), CELL) > 0
    detailed = (energy > MIN_ENERGY) | changed
    judged = detailed & ~changed & ~burnt_out
    if not judged.any():
        return Regions(0, 0, 0, float(changed.any()), False, None, graphic, inside)
    strongest = judged & (energy >= np.quantile(energy[judged], 0.75))

    marked, unmarked = _read_mark(aligned, changes, changed) if changed.any() else (False, None)
    return Regions(
        cells=int(detailed.sum()),
        agreeing=float((correlation[judged] > AGREEING_CORRELATION).mean()),
        match=float(np.median(correlation[strongest])),
        changed=float(changed.sum() / detailed.sum()),
        is_marked=marked,
        unmarked=unmarked,
        is_graphic=graphic,
        unchanged=inside & ~dilate(changes, 25),
    )


def _find_changes(aligned: Overlay, inside: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    """A mask of where the pictures differ after the best change of tones, in whichever direction explains more."""

    def beyond_tolerance(residual: np.ndarray) -> np.ndarray:
        residual = residual * inside
        return inside & (cv2.absdiff(blur(residual, 1), cv2.blur(residual, (41, 41))) > tolerance)

    grey_a, grey_b = aligned.greys
    forward = _unexplained(aligned.a, grey_a, grey_b, inside)
    changes = beyond_tolerance(forward)
    if not changes.any():
        return changes
    backward = _unexplained(aligned.b, grey_b, grey_a, inside)
    return changes if cv2.norm(forward) <= cv2.norm(backward) else beyond_tolerance(backward)


def _unexplained(colours: np.ndarray, own_grey: np.ndarray, grey: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Predict grey by one curve on each channel and one on their mix. Outliers are left out, so marks stay visible."""
    channels = [own_grey, *cv2.split(colours)]
    shift = grey.astype(np.float32) - channels[0]
    step = max(1, round((grey.size / TONE_SAMPLES) ** 0.5))
    sampled = inside[::step, ::step]
    if not sampled.any():
        return shift
    terms = np.hstack([_CURVE_PIECES[channel[::step, ::step][sampled]] for channel in channels])
    wanted, weights = shift[::step, ::step][sampled], np.zeros(terms.shape[1])
    for _ in range(3):
        error = np.abs(terms @ weights - wanted)
        trusted = error <= 5 * np.quantile(error, 0.75) + 4
        rows = terms[trusted]
        weights = np.linalg.solve(rows.T @ rows + 0.05 * np.eye(len(weights)), rows.T @ wanted[trusted])
    for channel, curve in zip(channels, weights.reshape(len(channels), -1), strict=True):
        shift -= cv2.LUT(channel, np.float32(_CURVE_PIECES @ curve))
    return shift


def _edge_energy(colours: np.ndarray) -> np.ndarray:
    return cv2.transform(band(colours, 0.7, 3) ** 2, np.ones((1, 3)))


def _read_mark(aligned: Overlay, changes: np.ndarray, changed_cells: np.ndarray) -> tuple[bool, Side | None]:
    """Text and logos add edges to one side, in a few flat colours or as one veil. A thing that moved does not."""
    # In colour, and only at the changes: red writing can be as light as what it covers.
    near = dilate(changes, 5)
    edges_a, edges_b = (cell_means(_edge_energy(pixels) * near, CELL) for pixels in (aligned.a, aligned.b))
    added_detail = (edges_b - edges_a)[changed_cells]
    side: Side = "b" if added_detail.sum() > 0 else "a"
    if abs(added_detail.sum()) < 0.5 * np.abs(added_detail).sum():
        return False, None
    marked, plain = (aligned.b, aligned.a) if side == "b" else (aligned.a, aligned.b)
    shift = marked[changes].astype(np.float32) - plain[changes]
    strong = np.abs(shift).max(axis=1) >= np.quantile(np.abs(shift).max(axis=1), 0.6)
    inks = np.bincount(marked[changes][strong] // 64 @ np.array([16, 4, 1]))
    one_ink = np.sort(inks)[-2:].sum() > 0.6 * strong.sum()
    one_veil = abs(np.sign(shift[strong]).mean()) > 0.9
    # On a busy background, writing can hide as many edges as it adds.
    fewer, more = sorted(edges[changed_cells].sum() for edges in (edges_a, edges_b))
    return bool(one_ink or one_veil), None if more < 1.6 * fewer else "a" if side == "b" else "b"
