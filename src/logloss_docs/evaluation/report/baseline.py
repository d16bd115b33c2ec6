"""The baseline, which predicts the base rates, and a model's skill against it."""

from dataclasses import dataclass, replace

import numpy as np

from logloss_docs import formulas
from logloss_docs.evaluation.intervals import Estimate, compute_sampling_error
from logloss_docs.evaluation.sample import Sample, expand_binary, sum_by_index
from logloss_docs.formulas import Floats

MAX_SPARSE_CASES = 3.5


@dataclass(frozen=True, eq=False)
class Baseline:
    """The base rates as predictions `p`, each row's loss, and the mean `loss`.

    The rates were fitted to these labels, which lowers `loss` by about (K − 1) / 2n. `bias` is the
    jackknife estimate of that amount.
    """

    p: Floats
    losses: Floats
    loss: float
    bias: float

    @property
    def adjusted_loss(self) -> float:
        """The estimated loss of the true base rates, which cannot exceed log(K)."""
        class_count = self.p.shape[1] if self.p.ndim == 2 else 2
        return min(self.loss + self.bias, float(np.log(class_count)))


@dataclass(frozen=True)
class Skill:
    """1 − loss / baseline: `value` on these rows, and `adjusted` for the baseline's bias."""

    value: float
    adjusted: Estimate

    @property
    def is_zero(self) -> bool:
        """Whether the model scores exactly as the base rates of these rows do."""
        return abs(self.value) < 1e-9


def compute_baseline(sample: Sample) -> Baseline:
    """Return the baseline of `sample`."""
    rates, row_count = sample.base_rates, len(sample.y)
    if sample.class_count == 2:
        p = np.full(row_count, rates[1])
    else:
        p = np.broadcast_to(rates, (row_count, sample.class_count))
    return Baseline(p, sample.compute_losses(p), formulas.entropy(rates), _estimate_bias(sample))


def estimate_skill(sample: Sample, losses: Floats, baseline: Baseline) -> Skill | None:
    """Return the skill, with a delta-method interval; or None if only one class occurs."""
    if not baseline.loss:
        return None
    loss, scale = sample.mean(losses), baseline.adjusted_loss
    if loss == np.inf:
        return Skill(-np.inf, Estimate(-np.inf, -np.inf, -np.inf))
    ratio = loss / scale
    error = compute_sampling_error(sample, (ratio * baseline.losses - losses) / scale)
    # Each fitted rate adds a chi-squared term to the variance. The rows count it about twice for
    # a common class, and hardly at all for one with very few cases.
    case_counts = sample.case_counts[sample.base_rates > 0]
    chi_squared = 2 * (ratio * baseline.bias / scale) ** 2 / (len(case_counts) - 1)
    correction = chi_squared * float(np.where(case_counts > MAX_SPARSE_CASES, -1, 1).mean())
    error = replace(error, variance=max(error.variance + correction, chi_squared))
    interval = error.build_interval(1 - ratio)
    return Skill(1 - loss / baseline.loss, replace(interval, high=min(interval.high, 1.0)))


def _estimate_bias(sample: Sample) -> float:
    """Return the delete-one-unit jackknife correction to the entropy of the base rates."""
    weight, total_weight = sample.weight, sample.total_weight
    class_totals = total_weight * sample.base_rates
    if sample.is_simple_random and not sample.has_fractional_labels:
        # Every unit has a weight of 1, so the terms of one class are all equal.
        totals = class_totals[class_totals > 0]
        by_class = totals @ _compute_jackknife_terms(1, totals)
        overall = total_weight * _compute_jackknife_terms(1, np.array([total_weight]))[0]
        return float(max(by_class - overall, 0) / total_weight)

    # The labels as a sparse matrix: each entry is one row's share in one class.
    if sample.y.dtype.kind == "f":
        fractions = expand_binary(sample.y)
        rows, classes = np.nonzero(fractions)
        fractions = fractions[rows, classes]
    else:
        rows, classes, fractions = np.arange(len(weight)), sample.y, np.ones(len(weight))
    if sample.groups is None:
        unit, copies = sample.case_weight, weight / sample.case_weight
        terms = _compute_jackknife_terms(unit[rows] * fractions, class_totals[classes])
        by_class = copies[rows] @ terms
        overall = copies @ _compute_jackknife_terms(unit, total_weight)
    else:
        keys = sample.groups[rows].astype(np.int64) * sample.class_count + classes
        keys, cells = np.unique(keys, return_inverse=True)
        cell_weight = sum_by_index(cells, weight[rows] * fractions)
        cell_totals = class_totals[keys % sample.class_count]
        by_class = _compute_jackknife_terms(cell_weight, cell_totals).sum()
        overall = _compute_jackknife_terms(sum_by_index(sample.groups, weight), total_weight).sum()
    return float(max(by_class - overall, 0) / total_weight)


def _compute_jackknife_terms(part: Floats | float, total: Floats | float) -> Floats:
    """Return the non-linear part of the change in T log(T) when `part` leaves T = `total`."""
    fraction = np.asarray(np.minimum(part / total, 1))
    return part + total * formulas.times(1 - fraction, np.log1p(-fraction))
