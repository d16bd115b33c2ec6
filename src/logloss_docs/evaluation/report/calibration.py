"""Tests one model's calibration: overall, and in each range of predictions, class and segment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from logloss_docs.evaluation import isotonic
from logloss_docs.evaluation.intervals import compute_bonferroni_z
from logloss_docs.evaluation.report.calibration_test import Bootstrap, run_bootstrap
from logloss_docs.evaluation.report.coefficients import Coefficient
from logloss_docs.evaluation.report.events import Event, get_event, iterate_class_events
from logloss_docs.evaluation.report.subsets import Subset, compare_rates, split_ranges
from logloss_docs.evaluation.sample import Predictions, Rows, Sample, compute_probabilities
from logloss_docs.formulas import Floats

LEVEL = 0.05
# A weighted Bonferroni correction divides LEVEL among the families of tests in these proportions.
OVERALL_WEIGHT, RANGE_WEIGHT, SEGMENT_WEIGHT = 5, 1, 2
MAX_BOOTSTRAPPED_CLASSES = 8  # with more, the draws would be too few for any test to reject
MAX_SLIGHT_ODDS_RATIO = 1.25
MIN_PRECISE_CASES = 100  # with fewer, chance alone often exceeds that odds ratio
MAX_DIAGRAM_KNOTS = 400


@dataclass(frozen=True, eq=False)
class Reliability:
    """The calibration of one event. `class_index` is None for the top class."""

    class_index: int | None
    steps: isotonic.StepFunction
    curve: tuple[Floats, Floats]  # the knots of `steps`, as predicted and observed rates
    auc: float | None
    bootstrap: Bootstrap
    overall: Subset
    ranges: Sequence[Subset]
    range_ends: list[tuple[float, float]]
    segments: Sequence[Subset]


@dataclass(frozen=True, eq=False)
class Calibration:
    """The tests of one model. `p_value` and the critical values allow for their number."""

    reliabilities: list[Reliability]
    classes: list[Subset]  # each class against the rest; for two classes, only class 1
    p_value: float
    critical_z: float
    segment_critical_z: float

    @property
    def pooled_subsets(self) -> list[Subset]:
        """The classes and the ranges, which ignore segments."""
        return [*self.classes, *(subset for event in self.reliabilities for subset in event.ranges)]

    @property
    def segments(self) -> list[Subset]:
        """The segments of every event."""
        return [subset for event in self.reliabilities for subset in event.segments]

    def is_significant(self, subset: Subset) -> bool:
        """Return True if `subset` is miscalibrated, allowing for the number of tests."""
        return abs(subset.z) > (
            self.segment_critical_z if subset.kind == "segment" else self.critical_z
        )

    def is_material(self, subset: Subset) -> bool:
        """Return True if `subset` has a significant error that is not slight."""
        return self.is_significant(subset) and subset.error > math.log(MAX_SLIGHT_ODDS_RATIO)

    def find_worst(self, subsets: Sequence[Subset]) -> Subset | None:
        """Return the significant subset whose odds ratio is most certainly large."""
        significant = filter(self.is_significant, subsets)
        return max(significant, key=lambda subset: subset.min_error, default=None)

    def find_largest_slight_error(self) -> Subset | None:
        """Return the worst subset that has enough data, if the error is slight in all of them."""
        subsets = [*self.pooled_subsets, *self.segments]
        precise = [subset for subset in subsets if subset.case_count >= MIN_PRECISE_CASES]
        if any(map(self.is_material, subsets)) or all(subset.kind != "range" for subset in precise):
            return None
        worst = max(precise, key=lambda subset: subset.error)
        return worst if worst.error <= math.log(MAX_SLIGHT_ODDS_RATIO) else None

    def get_reliability(self, class_index: int | None) -> Reliability | None:
        """Return the reliability of `class_index`, if that class was among those bootstrapped."""
        return next(
            (event for event in self.reliabilities if event.class_index == class_index), None
        )


def compute_reliabilities(predictions: Predictions, segments: Rows | None) -> list[Reliability]:
    """Analyse class 1; or for K classes, the top class and then the most predicted classes."""
    sample, p = predictions.sample, predictions.p
    if p.ndim == 1:
        logits = predictions.values if predictions.from_logits else None
        return [_compute_reliability(get_event(sample, p, 1), segments, logits)]
    common = np.argsort(-p.sum(axis=0).round(6), kind="stable")[:MAX_BOOTSTRAPPED_CLASSES]
    indices = [None, *np.sort(common).tolist()]
    return [_compute_reliability(get_event(sample, p, index), segments) for index in indices]


def combine_tests(
    predictions: Predictions, reliabilities: list[Reliability], slope: Coefficient | None
) -> Calibration:
    """Add a test of each class, and combine all the tests into one p-value."""
    sample = predictions.sample
    classes = [reliabilities[0].overall]
    if sample.class_count > 2:
        events = iterate_class_events(sample, predictions.p)
        classes = [compare_rates(event, "all")[0] for event in events]
    if sample.is_simple_random:
        overall = [reliability.bootstrap.p_value for reliability in reliabilities]
    else:
        overall = [_compute_p_value(reliability.overall.z) for reliability in reliabilities]
        overall += [_compute_p_value(slope.z)] if slope else []

    untested = Calibration(reliabilities, classes, 1, np.inf, np.inf)
    pooled = [_compute_p_value(subset.z) for subset in untested.pooled_subsets]
    segments = [_compute_p_value(subset.z) for subset in untested.segments]
    total = OVERALL_WEIGHT + RANGE_WEIGHT + (SEGMENT_WEIGHT if segments else 0)
    families = (overall, OVERALL_WEIGHT), (pooled, RANGE_WEIGHT), (segments, SEGMENT_WEIGHT)
    adjusted = [min(tests) * len(tests) * total / weight for tests, weight in families if tests]
    return replace(
        untested,
        p_value=min(1.0, *adjusted),
        critical_z=compute_bonferroni_z(len(pooled), LEVEL * RANGE_WEIGHT / total),
        segment_critical_z=compute_bonferroni_z(len(segments), LEVEL * SEGMENT_WEIGHT / total),
    )


def find_remaining_error(
    calibration: Calibration, sample: Sample, recalibrated: Floats, segments: Rows | None
) -> Subset | None:
    """Return a material error that is left in `recalibrated`, where the model's worst ones were."""
    retested: list[Subset] = []
    if worst := calibration.find_worst(calibration.pooled_subsets):
        event = get_event(sample, recalibrated, worst.class_index)
        retested += compare_rates(event, "range", split_ranges(event)[0])
    if worst := calibration.find_worst(calibration.segments):
        event = get_event(sample, recalibrated, worst.class_index)
        retested += compare_rates(event, "segment", segments)
    material = list(filter(calibration.is_material, retested))
    return calibration.find_worst([s for s in material if s.kind == "segment"] or material)


def _compute_reliability(
    event: Event, segments: Rows | None, logits: Floats | None = None
) -> Reliability:
    """Analyse `event`. `logits` break the ties between probabilities that have rounded to 1."""
    sample = event.sample
    counts = isotonic.count_by_score(sample.y, event.p if logits is None else logits, sample.weight)
    steps = isotonic.fit_isotonic(counts)
    predicted, observed = steps.get_knots(MAX_DIAGRAM_KNOTS)
    if logits is not None:
        predicted = compute_probabilities(predicted)
        counts = replace(counts, score=compute_probabilities(counts.score))
    range_indices, range_ends = split_ranges(event)
    ranges = compare_rates(event, "range", range_indices)
    design_effect = None
    if not sample.is_simple_random:
        centres, effects = np.array(
            [(subset.predicted, subset.design_effect) for subset in ranges]
        ).T
        design_effect = np.interp(counts.score, centres, effects)
    return Reliability(
        class_index=event.class_index,
        steps=steps,
        curve=(predicted, observed),
        auc=isotonic.compute_auc(counts),
        bootstrap=run_bootstrap(counts, design_effect),
        overall=compare_rates(event, "all")[0],
        ranges=ranges,
        range_ends=range_ends,
        segments=[] if segments is None else compare_rates(event, "segment", segments),
    )


def _compute_p_value(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
