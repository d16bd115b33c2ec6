"""The calibration slope and intercept of a binary model, with robust (sandwich) intervals.

The slope is the coefficient of the logit in a logistic regression of the labels on it. The
intercept comes from the same regression with the slope fixed at 1.
"""

from dataclasses import dataclass, replace

import numpy as np

from logloss_docs import _chunked, formulas
from logloss_docs.evaluation.intervals import Estimate, compute_sampling_error, from_student
from logloss_docs.evaluation.sample import Sample
from logloss_docs.evaluation.scaling import Scaling
from logloss_docs.formulas import Floats


@dataclass(frozen=True)
class Coefficient:
    """A coefficient, and its test statistic, as a normal deviate, against its calibrated value."""

    estimate: Estimate
    z: float


def estimate_slope(sample: Sample, z: Floats, platt: Scaling) -> Coefficient | None:
    """Return the slope of `platt`, or None if the classes are separated or `z` is constant."""
    if platt.is_regularized or np.ptp(z) < 1e-12:
        return None
    scaled = platt.transform(z)
    curvature = np.asarray(_chunked.apply_elementwise(formulas.curvature, scaled, shape=z.shape))
    centred = z - sample.mean(curvature * z) / sample.mean(curvature)
    return _estimate_coefficient(sample, scaled, centred, platt.slope, null_value=1)


def estimate_intercept(sample: Sample, z: Floats, shift: Scaling) -> Coefficient | None:
    """Return the bias of `shift`, whose slope is 1, or None if only one class occurs."""
    if shift.is_regularized:
        return None
    intercept = float(shift.bias[0])
    return _estimate_coefficient(sample, z + intercept, np.ones(len(z)), intercept, null_value=0)


def _estimate_coefficient(
    sample: Sample, fitted: Floats, feature: Floats, value: float, null_value: float
) -> Coefficient | None:
    """Build the interval from the influence function. `feature` is orthogonal to any other."""
    scores, contributions, third_derivatives = np.empty((3, len(fitted)))
    for chunk in _chunked.split_chunks(fitted):
        z, x = fitted[chunk], feature[chunk]
        scores[chunk] = formulas.slope(sample.y[chunk], z) * x
        contributions[chunk] = formulas.curvature(z) * x * x
        third_derivatives[chunk] = contributions[chunk] * x * np.tanh(z / -2)
    if not (information := sample.mean(contributions)) > 1e-100:
        return None
    influence = np.divide(scores, -information, out=scores)
    error = replace(compute_sampling_error(sample, influence), skewness=0)
    if np.isinf(error.variance):
        return Coefficient(error.build_interval(value), 0)
    # Wald's symmetric interval is poor near separation. The third derivative of the loss gives the
    # next term of the likelihood-ratio interval, which takes the place of Hall's correction.
    asymmetry = sample.mean(third_derivatives) / information / 6

    def get_stretch(distance: float) -> float:
        """Return the likelihood-ratio statistic over Wald's, at `distance` from the estimate."""
        return float(np.exp(np.clip(asymmetry * distance, -1, 1)))

    wald = error.build_interval(0)
    low, high = (value + end / get_stretch(end) for end in (wald.low, wald.high))
    t = (value - null_value) * get_stretch(null_value - value) / np.sqrt(error.variance + 1e-12)
    z = from_student(np.array(t), np.array(error.degrees_of_freedom))
    return Coefficient(Estimate(value, low, high), float(z))
