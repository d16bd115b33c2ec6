"""Recalibration: temperature scaling, Platt scaling and isotonic regression."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from logloss_docs import _validation, formulas
from logloss_docs.evaluation import isotonic
from logloss_docs.evaluation.clipping import ClippedLogits, clip_logits
from logloss_docs.evaluation.export import Knots, generate_code
from logloss_docs.evaluation.inputs import check_inputs
from logloss_docs.evaluation.lookup import interpolate_knots
from logloss_docs.evaluation.sample import (
    MAX_PROBABILITY,
    Sample,
    compute_probabilities,
    expand_binary,
)
from logloss_docs.evaluation.scaling import Scaling, fit_scaling
from logloss_docs.formulas import Floats, ignore_float_errors

type Method = Literal["temperature", "platt", "isotonic"]


@dataclass(frozen=True, eq=False, repr=False)
class Repair:
    """A fitted calibrator. Call it on the same model's predictions for new rows.

    `repair(p)` takes probabilities, and `repair(z, from_logits=True)` takes logits. Both return
    probabilities in the shape of their input.

    Attributes:
        method: `"temperature"`, `"platt"` or `"isotonic"`.
        classes: The number of classes that it was fitted to.
    """

    method: Method
    classes: int
    curve: Scaling | Knots
    logit_limits: tuple[float, float]
    fitted_to_logits: bool

    @ignore_float_errors
    def __call__(self, p: ArrayLike, *, from_logits: bool = False) -> float | Floats:
        domain = _validation.LOGIT if from_logits else _validation.PROBABILITY
        if self.fitted_to_logits and not from_logits:
            domain = replace(domain, advice="If these are logits, pass from_logits=True.")
        checked = _validation.check_elements("p", p, domain)
        values = checked[:].reshape(checked.shape)
        if self.classes == 2 and (values.ndim < 2 or values.shape[-1] == 1):
            q = self.transform(values.ravel(), from_logits).reshape(values.shape)
            return q if values.ndim else float(q)
        if values.shape[-1:] != (self.classes,):
            raise ValueError(
                f"This calibrator was fitted to {self.classes} classes, but p has shape "
                f"{values.shape}. Pass a row of {self.classes} values for each example."
            )
        if from_logits:
            rows = _validation.classes.check_logits(values)[:]
        else:
            matrix = _validation.classes.as_matrix("p", values, domain)
            _validation.classes.check_probability_rows(matrix, ())
            rows = matrix.rows
        if self.classes == 2:
            rows = rows[:, 1] - rows[:, 0] if from_logits else rows[:, 1]
        return expand_binary(self.transform(rows, from_logits)).reshape(values.shape)

    def transform(self, values: Floats, from_logits: bool) -> Floats:
        """Recalibrate validated `values`, of shape (n,) for two classes and (n, K) for more."""
        logits = ClippedLogits(values, from_logits, self.logit_limits)
        if isinstance(self.curve, Scaling):
            return compute_probabilities(self.curve.transform(logits[:]))
        if self.fitted_to_logits:
            return interpolate_knots(logits[:], self.curve)
        return interpolate_knots(formulas.sigmoid(values) if from_logits else values, self.curve)

    @property
    def slope(self) -> float | None:
        """The factor on the logits; None for isotonic regression."""
        return self.curve.slope if isinstance(self.curve, Scaling) else None

    @property
    def temperature(self) -> float | None:
        """1 / slope. Above 1, the model was overconfident."""
        return None if self.slope is None else 1 / self.slope if self.slope else np.inf

    @property
    def bias(self) -> float | Floats | None:
        """The term added to the logit, or to each of K logits; None for isotonic regression."""
        if not isinstance(self.curve, Scaling):
            return None
        return float(self.curve.bias[0]) if self.classes == 2 else self.curve.bias

    @property
    def code(self) -> str:
        """Python source for the same function, `repair(p)`, that needs only NumPy.

        It raises ValueError for a value outside [0, 1], a row that does not sum to 1, or the wrong
        number of columns. If the calibrator was fitted to logits, it also takes `from_logits`.
        """
        return generate_code(self.curve, self.classes, self.logit_limits, self.fitted_to_logits)

    def __repr__(self) -> str:
        if not isinstance(self.curve, Scaling):
            return f"Repair(isotonic, {len(np.unique(self.curve[1]))} steps)"
        if self.method == "temperature":
            return f"Repair(temperature={self.temperature:.4g})"
        return f"Repair(platt, slope={self.slope:.4g}, bias={self.curve.bias.round(4).squeeze()})"


@ignore_float_errors
def recalibrate(
    y_true: ArrayLike,
    p: ArrayLike,
    *,
    method: Method = "platt",
    sample_weight: ArrayLike | None = None,
    from_logits: bool = False,
) -> Repair:
    """Fit a calibrator to a model's predictions, on rows that the model was not fitted to.

    Each method takes the curve of least log loss from its own family, where `z = logit(p)`:

    - `"temperature"` is `σ(z / T)`. It corrects overconfidence or underconfidence.
    - `"platt"` is `σ(a z + b)`. It also corrects a shifted base rate.
    - `"isotonic"` is any non-decreasing curve. It fits any shape, but needs the most rows.

    For K classes, `z` is `log(p)`, the softmax replaces `σ`, and `b` has an entry for each class.
    Rows of probabilities have no order, so there is no isotonic regression for them.

    A calibrator never returns 0 or 1. Scaling reads an exact 0 as half the least other probability,
    but at most 0.05, or at most 1e-15 if it was fitted to no zeros; and an exact 1 likewise. Where
    the best curve would reach 0 or 1, because the classes are separated or a step holds only one,
    the labels are smoothed by sharing one extra case among the classes.

    Args:
        y_true: Labels, as for `log_loss`.
        p: Probabilities, as for `log_loss`.
        method: The family of curves.
        sample_weight: As for `log_loss`.
        from_logits: Whether `p` holds logits. Then call the result with `from_logits=True` too.

    Returns:
        A function from probabilities to probabilities of the same shape.

    Raises:
        ValueError: If the input is bad, as for `log_loss`, or the method does not suit it.

    Examples:
        >>> from logloss_docs import recalibrate
        >>> y = [1, 1, 1, 0, 0, 0, 0, 1]
        >>> p = [0.9] * 4 + [0.1] * 4
        >>> repair = recalibrate(y, p, method="temperature")
        >>> round(repair.temperature, 3)
        2.0
        >>> repair([0.1, 0.5, 0.99]).round(3)
        array([0.25 , 0.5  , 0.909])
    """
    if method not in get_args(Method.__value__):
        raise ValueError(f"method must be 'temperature', 'platt' or 'isotonic', not {method!r}.")
    sample, (predictions,) = check_inputs(
        y_true, {"p": p}, sample_weight, logit_models=["p"] if from_logits else []
    )
    if method == "isotonic" and sample.class_count > 2:
        raise ValueError(
            f"Isotonic regression needs two classes, but p has {sample.class_count}. "
            'Pass method="platt" or method="temperature".'
        )
    logits = clip_logits(predictions)
    assert logits.limits is not None
    curve: Scaling | Knots
    if method == "isotonic":
        curve = fit_knots(sample, logits[:] if from_logits else predictions.p)
    else:
        curve = fit_scaling(sample, logits, fit_bias=method == "platt")
    return Repair(method, sample.class_count, curve, logits.limits, from_logits)


def fit_knots(sample: Sample, scores: Floats, max_count: int | None = None) -> Knots:
    """Return at most `max_count` knots of an isotonic calibrator that never reaches 0 or 1."""
    steps = isotonic.fit_isotonic(isotonic.count_by_score(sample.y, scores, sample.weight))
    # Only the first step can be 0 and only the last 1. Each stays clear of its neighbour.
    rate, half_case = steps.rate.copy(), 0.5 / (steps.weight + 1)
    if rate[0] == 0:
        rate[0] = min(half_case[0], np.append(rate, 1)[1] / 2)
    if rate[-1] == 1:
        rate[-1] = min(1 - min(half_case[-1], (1 - np.append(0, rate)[-2]) / 2), MAX_PROBABILITY)
    return replace(steps, rate=rate).get_knots(max_count)
