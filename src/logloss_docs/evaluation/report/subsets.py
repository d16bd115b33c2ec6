"""Tests the predicted against the observed rate in subsets of rows: ranges, classes and segments.

Each subset is reduced to a binomial count with an effective sample size, as in Korn and Graubard's
interval for survey data. That allows for unequal weights, unequal predictions and groups. The test
is the signed likelihood ratio with a continuity correction, and the interval is Wilson's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from logloss_docs import formulas
from logloss_docs.evaluation.intervals import Z_95, Estimate, from_student, to_student
from logloss_docs.evaluation.lookup import apply_monotonic
from logloss_docs.evaluation.report.events import Event
from logloss_docs.evaluation.sample import Rows, Sample, sum_by_index
from logloss_docs.formulas import Floats

CLIP = 1e-12
# Range edges below 0.5, which are mirrored above it. They are roughly even in log-odds.
LOWER_EDGES = np.array([1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.2, 0.35])
RANGE_EDGES = np.concatenate([[0], LOWER_EDGES, [0.5], 1 - LOWER_EDGES[::-1], [1]])
MIN_EXPECTED_CASES = 5  # of the rarer outcome, in a range
PRIOR_ROW_COUNT = 5  # how many rows of a class it takes to outweigh the prior for its weight

type SubsetKind = Literal["all", "range", "segment"]


@dataclass(frozen=True)
class Subset:
    """An event's predicted and observed rates in some of the rows.

    Attributes:
        kind: How the rows were chosen.
        class_index: The event's class, or None for the top class.
        index: The range's or the segment's index.
        fraction: The rows' share of the total weight.
        predicted: The mean prediction.
        observed: The observed rate, with its 95% interval.
        z: The test statistic, which is standard normal or narrower if `predicted` is right.
        case_count: The effective number of cases of the rarer outcome, observed or expected.
        design_effect: The weight that is worth one independent case.
    """

    kind: SubsetKind
    class_index: int | None
    index: int
    fraction: float
    predicted: float
    observed: Estimate
    z: float
    case_count: float
    design_effect: float

    @property
    def error(self) -> float:
        """The absolute log of the odds ratio between the observed and the predicted rate."""
        return self._get_log_odds_distance(self.observed.value)

    @property
    def min_error(self) -> float:
        """The least `error` that the interval allows."""
        nearest = min(max(self.predicted, self.observed.low), self.observed.high)
        return self._get_log_odds_distance(nearest)

    @property
    def farthest_rate(self) -> float:
        """The end of the interval that is farthest from the predicted rate."""
        return max(self.observed.low, self.observed.high, key=lambda end: abs(end - self.predicted))

    def _get_log_odds_distance(self, rate: float) -> float:
        return float(np.ptp(formulas.logit(np.clip([rate, self.predicted], CLIP, 1 - CLIP))))


def split_ranges(event: Event) -> tuple[Rows, list[tuple[float, float]]]:
    """Return each row's range of predictions, and each range's ends.

    Bins are merged from each tail inwards until they expect enough cases. Labels play no part.
    """
    bins = apply_monotonic(_find_bins, event.p).astype(np.intp)
    bin_count = len(RANGE_EDGES) - 1
    rarer = np.minimum(event.p, 1 - event.p)
    expected = sum_by_index(bins, event.sample.weight * rarer, bin_count)
    half = bin_count // 2
    starts = np.array(
        [
            0,
            *_find_cuts(expected[:half]),
            half,
            *(bin_count - cut for cut in reversed(_find_cuts(expected[half:][::-1]))),
        ]
    )
    ends = np.append(starts[1:], bin_count)
    ranges = list(zip(RANGE_EDGES[starts].tolist(), RANGE_EDGES[ends].tolist(), strict=True))
    return np.repeat(np.arange(len(starts)), ends - starts)[bins], ranges


def _find_bins(p: Floats) -> Floats:
    return np.searchsorted(RANGE_EDGES[1:-1], p, side="right").astype(np.float64)


def _find_cuts(expected: Floats) -> list[int]:
    cuts, start = [], 0
    for end in range(1, len(expected)):
        if min(expected[start:end].sum(), expected[end:].sum()) >= MIN_EXPECTED_CASES:
            cuts.append(start := end)
    return cuts


def compare_rates(event: Event, kind: SubsetKind, indices: Rows | None = None) -> Sequence[Subset]:
    """Return the non-empty subsets of rows that share an entry of `indices`, or all rows as one."""
    sample, p = event.sample, event.p.clip(CLIP, 1 - CLIP)
    partition = _Partition(sample, indices)
    weight = partition.total_weight
    predicted, observed = partition.sum(event.p) / weight, partition.sum(sample.y) / weight
    null_rate, observed = predicted.clip(CLIP, 1 - CLIP), observed.clip(0, 1)

    # A binomial count of positives and negatives, each in units of its own typical weight.
    positive_unit, negative_unit = _estimate_class_weights(partition, event, p)

    def get_binomial_variance(rate: Floats) -> Floats:
        return weight * rate * (1 - rate) * ((1 - rate) * positive_unit + rate * negative_unit)

    # Unequal predictions make the variance less than binomial. An overconfident model understates
    # it, so the residuals have a say too.
    spread = p * (1 - p)
    null_variance = partition.sum(spread) * positive_unit
    if sample.has_unequal_weights:
        null_variance += partition.sum(spread * p) * (negative_unit - positive_unit)
    residuals = sample.y - p - partition.broadcast(observed - null_rate)
    row_variance = partition.sum(sample.case_weight * residuals * residuals)
    dispersion = np.maximum(
        null_variance / get_binomial_variance(null_rate),
        np.fmin(row_variance / get_binomial_variance(observed), 1),  # 1 if one class is absent
    )
    degrees_of_freedom = np.full(len(weight), np.inf)
    if sample.groups is not None:
        inflation, degrees_of_freedom = _estimate_clustering(partition, residuals, row_variance)
        dispersion *= inflation

    positives = weight * observed / positive_unit / dispersion
    size = positives + weight * (1 - observed) / negative_unit / dispersion
    unit_ratio = positive_unit / negative_unit
    expected_rate = _scale_odds(null_rate, 1 / unit_ratio)
    t = _compute_signed_root(positives, size, expected_rate, 0.5 / np.minimum(dispersion, 1))
    ends = _compute_wilson_interval(positives / size, size, to_student(Z_95, degrees_of_freedom))
    low, high = (_scale_odds(end, unit_ratio) for end in ends)
    rarer_rates = (np.minimum(rate, 1 - rate) for rate in (positives / size, expected_rate))
    columns = (
        weight / weight.sum(),
        predicted,
        observed,
        np.minimum(low, observed),
        np.maximum(high, observed),
        from_student(t, degrees_of_freedom),
        size * np.maximum(*rarer_rates),
        dispersion * ((1 - null_rate) * positive_unit + null_rate * negative_unit),
    )
    return [
        Subset(kind, event.class_index, index, fraction, rate, Estimate(value, low, high), *rest)
        for index, (fraction, rate, value, low, high, *rest) in enumerate(
            np.stack(columns).T.tolist()
        )
        if fraction
    ]


class _Partition:
    """Weighted sums over the subsets of `sample` that `indices` gives, or over all of it."""

    def __init__(self, sample: Sample, indices: Rows | None) -> None:
        self.sample, self.indices = sample, indices
        self.total_weight = self.sum(np.ones(len(sample.y)))

    def sum(self, values: Floats) -> Floats:
        if self.indices is None:
            return np.array([self.sample.weight @ values])
        weighted = values if self.sample.has_unit_weights else self.sample.weight * values
        return sum_by_index(self.indices, weighted)

    def broadcast(self, by_subset: Floats) -> Floats:
        return by_subset if self.indices is None else by_subset[self.indices]


def _estimate_class_weights(
    partition: _Partition, event: Event, p: Floats
) -> tuple[Floats, Floats]:
    """Return the size-biased mean weight of a positive and of a negative, in each subset.

    Under stratified sampling they differ, and by an amount that varies with p. A subset with few
    rows of one class borrows from the other class, through their ratio in the whole sample.
    """
    sample = partition.sample
    if not sample.has_unequal_weights:
        return np.ones(len(partition.total_weight)), np.ones(len(partition.total_weight))
    weight, y, ratio = sample.weight, sample.y, event.weight_ratio
    weight_as_negative = weight * (y / ratio + 1 - y)

    def estimate_weight(label: Floats, probability: Floats, factor: float) -> Floats:
        # A row counts as much as it adds to the variance: its residual is 1 − probability.
        expected = probability * (1 - probability) ** 2
        prior = factor * partition.sum(weight_as_negative * expected) / partition.sum(expected)
        actual = label * (1 - probability) ** 2
        total = partition.sum(actual)
        mean_weight = partition.sum(weight * actual) / total
        row_count = np.nan_to_num(total**2 / partition.sum(weight * actual**2), posinf=0)
        trust = row_count / (row_count + PRIOR_ROW_COUNT)
        return np.asarray(prior * (mean_weight / prior) ** trust)

    return estimate_weight(y, p, ratio), estimate_weight(1 - y, 1 - p, 1)


def _estimate_clustering(
    partition: _Partition, residuals: Floats, row_variance: Floats
) -> tuple[Floats, Floats]:
    """Return the factor by which groups inflate each subset's variance, and degrees of freedom."""
    sample, weight = partition.sample, partition.total_weight
    assert sample.groups is not None
    cells, cell_subsets = sample.groups, np.zeros(sample.groups.max() + 1, np.intp)
    if partition.indices is not None:  # a cell is one group's rows in one subset
        keys = sample.groups.astype(np.int64) * len(weight) + partition.indices
        keys, cells = np.unique(keys, return_inverse=True)
        cell_subsets = (keys % len(weight)).astype(np.intp)
    cell_weight = sum_by_index(cells, sample.weight)
    cell_residuals = sum_by_index(cells, sample.weight * residuals)
    leverage = np.minimum(cell_weight / weight[cell_subsets], 1 - 1e-9)
    group_variance = sum_by_index(cell_subsets, cell_residuals**2 / (1 - leverage))
    squared_weight = sum_by_index(cell_subsets, cell_weight**2)
    # A subset that happens to have no surprises understates the correlation, so also pool it.
    other_rows = np.nan_to_num(squared_weight / partition.sum(sample.case_weight) - 1)
    correlation = (group_variance - row_variance).sum() / (row_variance @ other_rows)
    pooled = 1 + np.clip(np.nan_to_num(correlation), 0, 1) * other_rows
    inflation = np.maximum(np.nan_to_num(group_variance / row_variance, posinf=0), pooled)
    return inflation, weight**2 / squared_weight - 1


def _compute_signed_root(
    positives: Floats, size: Floats, rate: Floats, continuity_correction: Floats
) -> Floats:
    """Return the signed root of the binomial likelihood-ratio statistic."""
    excess = positives - size * rate
    excess = np.sign(excess) * np.maximum(np.abs(excess) - continuity_correction, 0)
    observed = (rate + excess / size).clip(0, 1)
    divergence = formulas.loss(observed, rate) - formulas.loss(observed, observed)
    return np.asarray(np.sign(excess) * np.sqrt(2 * size * np.maximum(divergence, 0)))


def _compute_wilson_interval(rate: Floats, size: Floats, z: Floats) -> tuple[Floats, Floats]:
    shrinkage = 1 / (1 + size / z**2)  # 1 if z is infinite, which gives [0, 1]
    centre = rate + shrinkage * (0.5 - rate)
    margin = np.sqrt(shrinkage * (1 - shrinkage) * rate * (1 - rate) + shrinkage**2 / 4)
    return (centre - margin).clip(0, 1), (centre + margin).clip(0, 1)


def _scale_odds(p: Floats, factor: Floats) -> Floats:
    return formulas.sigmoid(formulas.logit(p) + np.log(factor))
