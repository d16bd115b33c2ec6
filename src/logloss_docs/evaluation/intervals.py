"""Confidence intervals for a weighted mean over independent rows, cases or groups."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from logloss_docs import _chunked
from logloss_docs.evaluation.sample import Sample, sum_by_index
from logloss_docs.formulas import Floats

Z_95 = 1.959963984540054  # the 97.5th percentile of the standard normal distribution


@dataclass(frozen=True)
class Estimate:
    """A point estimate, and the ends of its confidence interval."""

    value: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        """Return True if `value` lies outside the interval by more than rounding error."""
        return not self.low - 1e-12 <= value <= self.high + 1e-12


@dataclass(frozen=True)
class SamplingError:
    """An estimator's variance, that variance's degrees of freedom, and its skewness."""

    variance: float
    degrees_of_freedom: float
    skewness: float = 0.0

    def add_variance(self, extra: float) -> SamplingError:
        """Return the error after adding an independent, symmetric term of variance `extra`."""
        if not (total := self.variance + extra) or math.isinf(total):
            return self
        return replace(
            self, variance=total, skewness=self.skewness * (self.variance / total) ** 1.5
        )

    def build_interval(self, value: float, z: float = Z_95) -> Estimate:
        """Return Student's interval around `value`, with Hall's correction for skewness.

        `z` is the normal quantile of the confidence level.
        """
        if math.isinf(value):
            return Estimate(value, value, value)
        if math.isinf(self.variance):
            return Estimate(value, -np.inf, np.inf)
        # Hall's cubic transformation makes the t statistic symmetric. Invert it at each end.
        ends = np.array([1, -1]) * student_quantile(z, self.degrees_of_freedom) - self.skewness / 6
        root = np.cbrt(1 + self.skewness * ends)
        low, high = value - math.sqrt(self.variance) * 3 * ends / (root**2 + root + 1)
        return Estimate(value, float(low), float(high))


def estimate_mean(sample: Sample, values: Floats, z: float = Z_95) -> Estimate:
    """Return the weighted mean of `values`, with its interval at the normal quantile `z`.

    Most losses are small and a few are large. A sample that misses the large ones has both a low
    mean and a low variance, so the interval needs corrections for skewness and heavy tails.
    """
    return compute_sampling_error(sample, values).build_interval(sample.mean(values), z)


def estimate_loss(sample: Sample, losses: Floats) -> Estimate:
    """Return `estimate_mean` of `losses`, with the lower end clipped at 0."""
    estimate = estimate_mean(sample, losses)
    return replace(estimate, low=max(estimate.low, 0.0))


def compute_sampling_error(sample: Sample, values: Floats) -> SamplingError:
    """Return the cluster-robust (CR2) sampling error of the weighted mean of `values`."""
    mean, total_weight = sample.mean(values), sample.total_weight
    # The independent units are groups, or else cases. A row of counts holds several.
    unit_weight, has_copies = sample.case_weight, sample.has_counts and sample.groups is None
    if sample.groups is not None:
        unit_weight = sum_by_index(sample.groups, sample.weight)
        values, mean = sum_by_index(sample.groups, sample.weight * (values - mean)) / unit_weight, 0
    sums = np.zeros(4)
    for chunk in _chunked.split_chunks(values):
        leverage = unit_weight[chunk] * (1 / total_weight)
        if leverage.max() > 1 - 1e-12:
            return SamplingError(np.inf, 1)
        influence = (values[chunk] - mean) * leverage
        squares = influence * influence
        terms = squares * sample.weight[chunk] if has_copies else squares
        sums += terms.sum(), terms @ influence, terms @ squares, (terms / (1 - leverage)).sum()
    sum_of_squares, sum_of_cubes, sum_of_fourth_powers, variance = sums.tolist()
    if not sum_of_squares < 1e150:
        return SamplingError(np.inf, 1)
    if sum_of_squares < 1e-150:
        return SamplingError(0, np.inf)
    # The few largest terms dominate the variance, and set Satterthwaite's degrees of freedom.
    unit_count = float(total_weight) if has_copies else len(values)
    kurtosis = sum_of_fourth_powers / sum_of_squares**2 - 1 / unit_count
    degrees_of_freedom = max(min(sample.effective_size - 1, 2 / max(kurtosis, 1e-18)), 1)
    # The skewness is noisy too. Unless it is halved, coverage is 92% with 20 positives.
    return SamplingError(variance, degrees_of_freedom, sum_of_cubes / sum_of_squares**1.5 / 2)


def compute_bonferroni_z(test_count: int, level: float = 0.05) -> float:
    """Return the normal quantile for `test_count` two-sided tests at family-wise `level`."""
    return -NormalDist().inv_cdf(level / 2 / max(test_count, 1))


def student_quantile(z: float, degrees_of_freedom: float) -> float:
    """Return the quantile of Student's t distribution that matches the normal quantile `z`."""
    if degrees_of_freedom == np.inf:
        return z
    # With t = √ν tan(angle), the density is cos(angle)^(ν − 1). Integrate by the midpoint rule.
    scale = math.sqrt(degrees_of_freedom)
    angles = np.linspace(0, min(np.pi / 2, 12 / scale), 2001)
    log_cosines = np.log1p(-(np.sin((angles[1:] + angles[:-1]) / 2) ** 2)) / 2
    cumulative = np.append(0, np.exp((degrees_of_freedom - 1) * log_cosines).cumsum())
    angle = np.interp(math.erf(z / math.sqrt(2)), cumulative / cumulative[-1], angles)
    return scale * math.tan(angle)


def from_student(t: Floats, degrees_of_freedom: Floats) -> Floats:
    """Return the normal deviates as extreme as `t`, by Wallace's approximation.

    Unlike `student_quantile`, it takes arrays. With under one degree of freedom it returns 0.
    """
    nu = degrees_of_freedom.clip(1, 1e12)
    z = np.sign(t) * (8 * nu + 1) / (8 * nu + 3) * np.sqrt(nu * np.log1p(t * t / nu))
    return np.asarray(np.where(degrees_of_freedom >= 1, z, 0))


def to_student(z: float, degrees_of_freedom: Floats) -> Floats:
    """Return the inverse of `from_student`, for a positive `z`."""
    nu = degrees_of_freedom.clip(1, 1e12)
    t = np.sqrt(nu * np.expm1((z * (8 * nu + 3) / (8 * nu + 1)) ** 2 / nu))
    return np.asarray(np.where(degrees_of_freedom >= 1, t, np.inf))
