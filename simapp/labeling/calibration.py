"""Set a level's threshold from verdicts. It decides what a search shows, and never what may be removed."""

from dataclasses import dataclass, field, replace

import numpy as np

from simapp.encoders.head import Head
from simapp.errors import UsageError
from simapp.indexing.thresholds import score_scale, scorer_of
from simapp.labeling import estimates
from simapp.labeling.estimates import Estimate
from simapp.labeling.pair_scores import pair_search_scores
from simapp.models import Answer, Level, Origin
from simapp.services import Services

DEFAULT_PRECISION = 0.95
MIN_LABELS, MIN_OF_EACH = 40, 10
SAMPLED, SAMPLED_AGAINST = 500, 4000
MIN_NEW_PICTURES, MIN_SHIFT = 30, 0.2
CURVE_POINTS, HISTOGRAM_BARS = 120, 24

# A precision whose interval reaches this far below it rests on a handful of heavily weighted labels.
MAX_DOUBT = 0.25
UNREACHED = "No threshold reaches a precision of {:.0%} on these labels. More labels may show one."


@dataclass(frozen=True)
class Calibration:
    level: Level
    precision: float  # the one that was asked for
    threshold: float  # the one in use
    calibrated: bool
    yes: int
    no: int
    shift: str | None
    # The threshold for that precision, or why there is none.
    estimate: Estimate | None = None
    problem: str | None = None
    curve: list[Estimate] = field(default_factory=list)
    histogram: dict[str, list[float]] = field(default_factory=dict)


def measure_calibration(
    services: Services, level: Level, precision: float | None = None, head: Head | None = None
) -> Calibration:
    head = head or services.indexes.head(level)
    precision = chosen_precision(services, level, head) or DEFAULT_PRECISION if precision is None else precision
    if not 0 < precision <= 1:
        raise UsageError("A precision is above 0 and at most 1, such as 0.95.")
    label_set = services.catalog.label_set()
    # Suspected hard negatives were picked for more than their score, so they would bias the estimate.
    biased = {(each.a, each.b) for each in label_set.latest if each.origin is Origin.HARD and level is not Level.PIXEL}
    answers = {pair: label_set.answer(*pair, level) for pair in label_set.answers(level) if pair not in biased}
    scored = pair_search_scores(services, [p for p, a in answers.items() if a is not Answer.UNSURE], level, head)
    confirmed = np.array([answers[pair] is Answer.YES for pair in scored], bool)
    yes, no = int(confirmed.sum()), int((~confirmed).sum())
    in_use, calibrated = (
        score_scale(services, level, head).threshold,
        chosen_precision(services, level, head) is not None,
    )
    found = Calibration(level, precision, in_use, calibrated, yes, no, score_shift(services, level, head))
    if yes + no < MIN_LABELS or min(yes, no) < MIN_OF_EACH:
        needs = f"It takes {MIN_LABELS}, with {MIN_OF_EACH} of each answer"
        return replace(found, problem=f"Too few labels: {yes} yes and {no} no. {needs}, so the threshold stays.")

    cosines, scores = np.array([*scored.values()]).T
    weights = (
        np.ones(len(scores)) if level is Level.PIXEL else estimates.weights_for(cosines, _population(services, head))
    )
    curve = estimates.curve(scores, confirmed, weights)
    sure = [each for each in curve if each.precision_interval[0] >= precision - MAX_DOUBT]
    estimate = estimates.lowest_reaching(sure, precision)
    edges = np.histogram_bin_edges(scores, HISTOGRAM_BARS)
    bars = {
        name: np.histogram(scores[kind], edges)[0].tolist() for name, kind in (("yes", confirmed), ("no", ~confirmed))
    }
    return replace(
        found,
        estimate=estimate,
        problem=None if estimate else UNREACHED.format(precision),
        curve=curve[:: len(curve) // CURVE_POINTS + 1],
        histogram={"edges": edges.tolist(), **bars},
    )


def apply_calibration(
    services: Services, level: Level, precision: float | None = None, head: Head | None = None
) -> Calibration:
    """With too few labels, or a precision out of reach, the threshold stays as it is."""
    head = head or services.indexes.head(level)
    found = measure_calibration(services, level, precision, head)
    if found.estimate is None:
        return found
    ids = _indexed(services, level, head)
    stored = {
        "precision": found.precision,
        "threshold": found.estimate.threshold,
        "newest": int(ids.max(initial=0)),
    }
    services.catalog.learning.set_calibration(
        scorer_of(level, head), stored | {"nearest": _nearest(services, level, head, ids)}
    )
    return replace(found, threshold=found.estimate.threshold, calibrated=True, shift=None)


def reset_calibration(services: Services, level: Level) -> None:
    services.catalog.learning.set_calibration(scorer_of(level, services.indexes.head(level)), None)


def chosen_precision(services: Services, level: Level, head: Head) -> float | None:
    stored = services.catalog.learning.calibration(scorer_of(level, head))
    return stored["precision"] if stored else None


def score_shift(services: Services, level: Level, head: Head | None = None) -> str | None:
    """Compare how near the pictures added since the calibration lie to their neighbours with how the others did."""
    head = head or services.indexes.head(level)
    stored = services.catalog.learning.calibration(scorer_of(level, head))
    if not stored or not stored["nearest"]:
        return None
    ids = _indexed(services, level, head)
    if len(new := ids[ids > stored["newest"]]) < MIN_NEW_PICTURES:
        return None
    from scipy.stats import ks_2samp  # slow to import, and seldom needed

    before, after = stored["nearest"], _nearest(services, level, head, new)
    test = ks_2samp(before, after, method="asymp")
    if test.statistic < MIN_SHIFT or test.pvalue > 0.01:
        return None
    return (
        f"The {len(new):,} pictures added since the calibration score differently: their best match is typically "
        f"{np.median(after):.2f}, against {np.median(before):.2f}. Label some more pairs, then calibrate again."
    )


def _indexed(services: Services, level: Level, head: Head) -> np.ndarray:
    return services.indexes.ids(None if level is Level.PIXEL else head)


def _nearest(services: Services, level: Level, head: Head, ids: np.ndarray) -> list[float]:
    if not (sample := _sample(ids, SAMPLED)):
        return []
    if level is Level.PIXEL:
        found = services.indexes.near_hashes(services.catalog.contents.hashes(sample), 2)
    else:
        found = services.indexes.of_vectors(head).search(services.indexes.vectors(head, sample), 2)
    return [round(hits[1][1], 4) for hits in found if len(hits) > 1]


def _population(services: Services, head: Head) -> np.ndarray:
    """The scores of a sample of all the library's pairs."""
    if not (ids := _sample(services.indexes.ids(head), SAMPLED_AGAINST)):
        return np.empty(0)
    vectors = services.indexes.vectors(head, ids)
    return (vectors @ vectors.T)[np.tri(len(ids), k=-1, dtype=bool)]


def _sample(ids: np.ndarray, count: int) -> list[int]:
    return np.random.default_rng(0).choice(ids, min(count, len(ids)), replace=False).tolist()
