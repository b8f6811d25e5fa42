"""Set a level's threshold from verdicts. It decides what a search shows, and never what may be removed."""

from dataclasses import dataclass, field, replace

import numpy as np

from simapp.catalog import Catalog
from simapp.catalog.label_set import LabelSet
from simapp.encoders.head import Head
from simapp.errors import UsageError
from simapp.indexing.indexes import Indexes
from simapp.indexing.thresholds import Thresholds, scorer_of
from simapp.labeling import estimates
from simapp.labeling.estimates import Estimate
from simapp.labeling.pair_scores import PairScores
from simapp.models import Answer, Level, Origin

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


class Calibrator:
    def __init__(self, catalog: Catalog, indexes: Indexes, thresholds: Thresholds, pair_scores: PairScores) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._thresholds = thresholds
        self._pair_scores = pair_scores

    def measure(self, level: Level, precision: float | None = None, head: Head | None = None) -> Calibration:
        head = head or self._indexes.head(level)
        precision = self.chosen_precision(level, head) or DEFAULT_PRECISION if precision is None else precision
        if not 0 < precision <= 1:
            raise UsageError("A precision is above 0 and at most 1, such as 0.95.")
        label_set = LabelSet(self._catalog.verdicts.all())
        # Suspected hard negatives were picked for more than their score, so they would bias the estimate.
        biased = {
            (each.a, each.b) for each in label_set.latest if each.origin is Origin.HARD and level is not Level.PIXEL
        }
        answers = {pair: label_set.answer(*pair, level) for pair in label_set.answers(level) if pair not in biased}
        scored = self._pair_scores.as_searched([p for p, a in answers.items() if a is not Answer.UNSURE], level, head)
        confirmed = np.array([answers[pair] is Answer.YES for pair in scored], bool)
        yes, no = int(confirmed.sum()), int((~confirmed).sum())
        in_use, calibrated = (
            self._thresholds.scale(level, head).threshold,
            self.chosen_precision(level, head) is not None,
        )
        found = Calibration(level, precision, in_use, calibrated, yes, no, self.shift(level, head))
        if yes + no < MIN_LABELS or min(yes, no) < MIN_OF_EACH:
            needs = f"It takes {MIN_LABELS}, with {MIN_OF_EACH} of each answer"
            return replace(found, problem=f"Too few labels: {yes} yes and {no} no. {needs}, so the threshold stays.")

        cosines, scores = np.array([*scored.values()]).T
        weights = (
            np.ones(len(scores)) if level is Level.PIXEL else estimates.weights_for(cosines, self._population(head))
        )
        curve = estimates.curve(scores, confirmed, weights)
        sure = [each for each in curve if each.precision_interval[0] >= precision - MAX_DOUBT]
        estimate = estimates.lowest_reaching(sure, precision)
        edges = np.histogram_bin_edges(scores, HISTOGRAM_BARS)
        bars = {
            name: np.histogram(scores[kind], edges)[0].tolist()
            for name, kind in (("yes", confirmed), ("no", ~confirmed))
        }
        return replace(
            found,
            estimate=estimate,
            problem=None if estimate else UNREACHED.format(precision),
            curve=curve[:: len(curve) // CURVE_POINTS + 1],
            histogram={"edges": edges.tolist(), **bars},
        )

    def apply(self, level: Level, precision: float | None = None, head: Head | None = None) -> Calibration:
        """With too few labels, or a precision out of reach, the threshold stays as it is."""
        head = head or self._indexes.head(level)
        found = self.measure(level, precision, head)
        if found.estimate is None:
            return found
        ids = self._indexed(level, head)
        stored = {
            "precision": found.precision,
            "threshold": found.estimate.threshold,
            "newest": int(ids.max(initial=0)),
        }
        self._catalog.learning.set_calibration(
            scorer_of(level, head), stored | {"nearest": self._nearest(level, head, ids)}
        )
        return replace(found, threshold=found.estimate.threshold, calibrated=True, shift=None)

    def reset(self, level: Level) -> None:
        self._catalog.learning.set_calibration(scorer_of(level, self._indexes.head(level)), None)

    def chosen_precision(self, level: Level, head: Head) -> float | None:
        stored = self._catalog.learning.calibration(scorer_of(level, head))
        return stored["precision"] if stored else None

    def shift(self, level: Level, head: Head | None = None) -> str | None:
        """Compare how near the pictures added since the calibration lie to their neighbours with how the others did."""
        head = head or self._indexes.head(level)
        stored = self._catalog.learning.calibration(scorer_of(level, head))
        if not stored or not stored["nearest"]:
            return None
        ids = self._indexed(level, head)
        if len(new := ids[ids > stored["newest"]]) < MIN_NEW_PICTURES:
            return None
        from scipy.stats import ks_2samp  # slow to import, and seldom needed

        before, after = stored["nearest"], self._nearest(level, head, new)
        test = ks_2samp(before, after, method="asymp")
        if test.statistic < MIN_SHIFT or test.pvalue > 0.01:
            return None
        return (
            f"The {len(new):,} pictures added since the calibration score differently: their best match is typically "
            f"{np.median(after):.2f}, against {np.median(before):.2f}. Label some more pairs, then calibrate again."
        )

    def _indexed(self, level: Level, head: Head) -> np.ndarray:
        return self._indexes.ids(None if level is Level.PIXEL else head)

    def _nearest(self, level: Level, head: Head, ids: np.ndarray) -> list[float]:
        if not (sample := _sample(ids, SAMPLED)):
            return []
        if level is Level.PIXEL:
            found = self._indexes.near_hashes(self._catalog.contents.hashes(sample), 2)
        else:
            found = self._indexes.of_vectors(head).search(self._indexes.vectors(head, sample), 2)
        return [round(hits[1][1], 4) for hits in found if len(hits) > 1]

    def _population(self, head: Head) -> np.ndarray:
        """The scores of a sample of all the library's pairs."""
        if not (ids := _sample(self._indexes.ids(head), SAMPLED_AGAINST)):
            return np.empty(0)
        vectors = self._indexes.vectors(head, ids)
        return (vectors @ vectors.T)[np.tri(len(ids), k=-1, dtype=bool)]


def _sample(ids: np.ndarray, count: int) -> list[int]:
    return np.random.default_rng(0).choice(ids, min(count, len(ids)), replace=False).tolist()
