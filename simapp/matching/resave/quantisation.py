"""Read the traces of lossy compression in the cosine coefficients of two aligned pictures.

JPEG rounds each coefficient to a multiple of its step. The multiples form a lattice, and the values that round to one
of them form its cell. A source lies anywhere within the cells of its copy. A copy stays near the lattice of its source.
"""

import numpy as np

from simapp.matching.resave.sampling import BLOCK, Tiles

FREQUENCY = np.add.outer(np.arange(BLOCK), np.arange(BLOCK)).ravel()
# Resampling filters agree on these, and even a harsh save leaves some of them standing.
LOW = FREQUENCY <= 3
MIN_COEFFICIENTS = 30
# Rounding pixels to 8 bits hides a finer lattice.
MIN_VISIBLE_STEP = 3
MAX_CHANCE_CLOSENESS = 0.05
STANDARD_ERRORS = 4
# Finer steps than these are no harsh save, and cannot be told from the errors of a later one.
EARLIER_STEPS = np.arange(8, 161, dtype=np.float32)
MAX_FITTED_BLOCKS = 500
# The share of the difference that is left after quantising the source with a step that fits.
MAX_REQUANTISED_ERROR = 0.75
# A transform coder's size is nearly proportional to the number of coefficients that it keeps.
BITS_PER_COEFFICIENT = 6
# Such a coder drops the coefficients below this share of its step.
DEAD_ZONE = 0.65


def lies_on_lattice(tiles: Tiles, steps: np.ndarray) -> bool:
    """Whether the coefficients keep closer to multiples of `steps` than chance allows. An infinite step is left out."""
    phases = [np.zeros(0)]
    for frequency in np.flatnonzero((steps >= MIN_VISIBLE_STEP) & (steps < np.inf) & (FREQUENCY > 0)):
        # A screenshot repeats a few blocks many times, so each value counts once.
        multiples = np.unique(np.abs(tiles.coefficients[:, frequency]).round(3)) / steps[frequency]
        # Every picture has many coefficients near zero, which say nothing.
        phases.append(multiples[multiples > 0.5])
    closeness = np.cos(2 * np.pi * np.concatenate(phases))
    if len(closeness) < MIN_COEFFICIENTS:
        return False
    return bool(closeness.mean() > MAX_CHANCE_CLOSENESS + STANDARD_ERRORS * np.sqrt(0.5 / len(closeness)))


def unexplained_noise(source: Tiles, copy: Tiles, steps: np.ndarray, slack: float = 0) -> float:
    """The strength, in grey levels, of what `copy` holds that quantising `source` cannot have given it.

    Only values beyond the outer edge of a cell count, since encoders round towards zero to save bits and soft
    resampling filters weaken detail. `slack` is the share of a block's contrast that may be put down to resampling.
    A step of zero stands for a lossless save.
    """
    known = (steps < np.inf) & (FREQUENCY > 0)
    before, after, steps = source.coefficients[:, known], copy.coefficients[:, known], steps[known]
    if steps.all():
        after = np.round(after / steps) * steps
    # Zero is the one cell that a source does not fill evenly.
    live = after != 0
    if live.sum() < MIN_COEFFICIENTS:
        return np.inf
    contrast = np.linalg.norm(after, axis=1, keepdims=True)
    excess = ((after - before) * np.sign(after) - steps / 2 - slack * contrast)[live].clip(0)
    widths = np.broadcast_to(steps, after.shape)[live]
    # On average, noise of variance v carries a value v / 4w beyond one edge of a cell of width w.
    return float(np.sqrt(2 * np.mean(excess * (excess + 2 * widths))))


def earlier_steps(source: Tiles, copy: Tiles) -> np.ndarray:
    """The steps of a JPEG generation that lies between two pictures. They are infinite where none shows."""
    steps = np.full(BLOCK * BLOCK, np.inf, np.float32)
    for frequency in np.flatnonzero(LOW & (FREQUENCY > 0)):
        pairs = np.column_stack([source.coefficients[:, frequency], copy.coefficients[:, frequency]])
        pairs = np.unique(pairs[np.abs(pairs[:, 1]) > 3].round(1), axis=0)
        if len(pairs) < MIN_COEFFICIENTS:
            continue
        before, after = pairs[:: 1 + len(pairs) // MAX_FITTED_BLOCKS].T
        trials = EARLIER_STEPS[:, None]
        errors = np.abs(np.round(before / trials) * trials - after).mean(axis=1)
        if errors.min() < MAX_REQUANTISED_ERROR * np.abs(before - after).mean():
            steps[frequency] = EARLIER_STEPS[errors.argmin()]
    return steps


def cell_filling(source: Tiles, copy: Tiles, steps: np.ndarray) -> float:
    """How widely `source` spreads over the cells of `copy`: 1 if evenly, 0 if it keeps to their centres."""
    live = np.abs(copy.coefficients) > steps / 2
    offsets = (np.abs(source.coefficients - copy.coefficients) / steps)[live]
    return float(4 * np.median(offsets)) if len(offsets) else 0


def edge_gain(before: Tiles, after: Tiles) -> tuple[float, float]:
    """By what share strong fine detail grew, and the share of its change that this one factor explains."""
    first, second = before.coefficients[:, ~LOW], after.coefficients[:, ~LOW]
    strong = np.abs(first + second) / 2 > 4 * before.distance(after) + 2
    edges, change = (first + second)[strong] / 2, (second - first)[strong]
    if len(edges) < MIN_COEFFICIENTS or not change.any():
        return 0, 0
    gain = float(change @ edges / (edges @ edges))
    return gain, gain * float(change @ edges / (change @ change))


def loss_at_rate(tiles: Tiles, bits_per_pixel: float) -> float:
    """About the root mean square error with which a modern codec would fit this content into so many bits."""
    values = np.abs(tiles.coefficients)
    smallest_kept = np.quantile(values[:, 1:], max(0, 1 - bits_per_pixel / BITS_PER_COEFFICIENT))
    step = smallest_kept / DEAD_ZONE
    return float(np.sqrt(np.mean(np.where(values < smallest_kept, values**2, step**2 / 12))))
