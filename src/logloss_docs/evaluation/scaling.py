"""Temperature and Platt scaling: new logits `slope × z + bias`, fitted by Newton's method.

For K classes, z is log(p), each class has a bias, and the softmax replaces the sigmoid. The
Newton step is then found by conjugate gradients, so its cost is linear in K.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from logloss_docs import _chunked, formulas
from logloss_docs.evaluation.clipping import ClippedLogits
from logloss_docs.evaluation.sample import Sample, expand_binary
from logloss_docs.formulas import Floats

MAX_BIASED_CLASSES = 1000
MAX_NEWTON_STEPS, MAX_STEP_HALVINGS, MAX_CONJUGATE_STEPS = 30, 60, 100
# Above this many values, Newton's method starts from the fit to every 13th row.
MIN_SUBSAMPLED_SIZE, SUBSAMPLE_STRIDE = 40_000, 13


@dataclass(frozen=True, eq=False)
class Scaling:
    """An affine map of logits. `bias` has one entry for two classes, and K for more.

    `is_regularized` is True if the loss had no minimum, so the labels were smoothed.
    """

    slope: float
    bias: Floats
    is_regularized: bool = False

    def transform(self, z: Floats) -> Floats:
        """Return the recalibrated logits."""
        scaled = self.slope * z
        scaled += self.bias
        return scaled

    def compute_losses(self, sample: Sample, logits: ClippedLogits) -> Floats:
        """Return each row's loss after recalibration, without a copy of all the logits."""
        losses = np.empty(len(sample.y))
        for chunk in _chunked.split_chunks(logits.values):
            losses[chunk] = sample.take(chunk).compute_logit_losses(self.transform(logits[chunk]))
        return losses


@dataclass(frozen=True, eq=False)
class _Derivatives:
    """The total loss at θ = (slope, *bias), its gradient, and its Hessian as an operator."""

    loss: float
    gradient: Floats
    hessian_diagonal: Floats
    multiply_by_hessian: Callable[[Floats], Floats]


def fit_scaling(
    sample: Sample,
    logits: ClippedLogits,
    *,
    fit_slope: bool = True,
    fit_bias: bool = True,
    start: Scaling | None = None,
    tolerance: float = 1e-4,
) -> Scaling:
    """Return the scaling of least log loss. A slope that is not fitted is 1, and a bias 0.

    `start` is a nearby solution, which saves iterations. The last Newton step is below `tolerance`.
    """
    is_binary, rates = sample.class_count == 2, sample.base_rates
    if fit_bias and sample.class_count > MAX_BIASED_CLASSES:
        raise ValueError(
            f"p has {sample.class_count:,} classes, and at most {MAX_BIASED_CLASSES:,} can each be "
            'given a bias. recalibrate takes any number with method="temperature".'
        )
    centre = 0.0
    if is_binary:
        z = logits[:]
        # Centring conditions the Hessian, and gives a constant prediction a slope of 0.
        centre = z[len(z) // 2] if fit_slope and fit_bias else 0.0
        logits = ClippedLogits(z - centre, from_logits=True, limits=None)

    theta = np.zeros(2 if is_binary else sample.class_count + 1)
    is_free = np.array([fit_slope] + [fit_bias] * (len(theta) - 1))
    if start is not None:
        theta[0], theta[1:] = start.slope, start.bias + start.slope * centre
    elif not fit_slope:
        theta[0] = 1
    elif fit_bias:  # start from the base rates
        log_rates = np.log(rates if rates.all() else _smooth_labels(rates, sample))
        theta[1:] = log_rates[1] - log_rates[0] if is_binary else log_rates

    solution, has_converged = theta, False
    minimize_loss = partial(
        _minimize_loss, sample, logits, theta, is_free, tolerance, is_warm=start is not None
    )
    if not _is_unbounded(sample, logits, fit_slope, fit_bias):
        solution, has_converged = minimize_loss(smooth=False)
    if not has_converged:
        solution, _ = minimize_loss(smooth=True)
    slope = float(solution[0] if fit_bias else max(solution[0], 0))  # a temperature is positive
    bias = solution[1:] - (slope * centre if is_binary else solution[1:].mean())
    return Scaling(slope, bias, is_regularized=not has_converged)


def _smooth_labels(y: Floats, sample: Sample) -> Floats:
    """Return `y` after sharing one extra case equally among the classes."""
    total_weight = sample.total_weight
    return np.asarray((total_weight * y + 1 / sample.class_count) / (total_weight + 1))


def _is_unbounded(sample: Sample, logits: ClippedLogits, fit_slope: bool, fit_bias: bool) -> bool:
    """Return True if the loss evidently has no minimum, so that Newton's method would diverge."""
    if fit_bias and not sample.base_rates.all():
        return True
    if fit_slope and fit_bias and sample.class_count == 2:
        return _is_separated(sample, logits)
    return fit_slope and _is_always_right(sample, logits)


def _is_always_right(sample: Sample, logits: ClippedLogits) -> bool:
    """Return True if each label has its row's top logit, and some other class has a lower one."""
    has_margin = False
    for chunk in _chunked.split_chunks(logits.values):  # the first usually has a mistake
        z, y = logits[chunk], sample.y[chunk]
        if z.ndim == 1:
            z, y = np.stack([-z, z], axis=1), expand_binary(y)
        is_lower = z < z.max(axis=1, keepdims=True)
        if (is_lower & (y > 0) if y.ndim == 2 else is_lower[np.arange(len(y)), y]).any():
            return False
        has_margin |= bool(is_lower.any())
    return has_margin


def _is_separated(sample: Sample, logits: ClippedLogits) -> bool:
    """Return True if two classes overlap in at most a tie, which can pass for a minimum."""
    if not logits.values.any():
        return False
    for rows in slice(1000), slice(None):  # the first rows usually show an overlap
        z, y = logits[rows], sample.y[rows]
        positives, negatives = z[y > 0], z[y < 1]
        has_both = len(positives) and len(negatives)
        if has_both and positives.min() < negatives.max() and negatives.min() < positives.max():
            return False
    return True


def _minimize_loss(
    sample: Sample,
    logits: ClippedLogits,
    theta: Floats,
    is_free: NDArray[np.bool_],
    tolerance: float,
    *,
    is_warm: bool,
    smooth: bool,
) -> tuple[Floats, bool]:
    """Run Newton's method on the free entries of `theta`. Return it, and whether it converged."""
    has_enough_rows = len(sample.y) > 50 * SUBSAMPLE_STRIDE * is_free.sum()
    if has_enough_rows and logits.values.size > MIN_SUBSAMPLED_SIZE and not is_warm:
        rows = slice(None, None, SUBSAMPLE_STRIDE)
        start, has_converged = _minimize_loss(
            sample.take(rows),
            logits.take(rows),
            theta,
            is_free,
            tolerance,
            is_warm=False,
            smooth=smooth,
        )
        theta = start if has_converged else theta

    if sample.class_count == 2:
        compute_derivatives = _build_binary_objective(sample, logits[:], smooth)
    else:
        compute_derivatives = _build_multiclass_objective(sample, logits, bool(is_free[-1]), smooth)
    current = compute_derivatives(theta)
    for _ in range(MAX_NEWTON_STEPS):
        step = _solve_newton_step(current, is_free)
        # Convergence is quadratic, so the error after this step is about its square.
        if max(abs(step[0]) / (1e-6 + abs(theta[0])), np.abs(step[1:]).max()) < tolerance:
            return theta + step, current.loss > 0
        loss = current.loss
        for _ in range(MAX_STEP_HALVINGS):
            current = compute_derivatives(theta + step)
            if current.loss <= loss * (1 + 1e-12):
                break
            step /= 2
        theta = theta + step
    return theta, False


def _solve_newton_step(derivatives: _Derivatives, is_free: NDArray[np.bool_]) -> Floats:
    """Solve H × step = −gradient by conjugate gradients, with a Jacobi preconditioner."""
    diagonal = derivatives.hessian_diagonal
    # An entry with no curvature, such as the slope of a constant prediction, stays fixed.
    is_free = is_free & (diagonal > 1e-30 * diagonal.max())
    preconditioner = np.divide(1, diagonal, out=np.zeros(len(diagonal)), where=is_free)
    step, residual = np.zeros(len(diagonal)), -derivatives.gradient
    direction = preconditioner * residual
    norm = initial_norm = residual @ direction
    # Two unknowns take two iterations. With many, an inexact step costs less overall.
    tolerance = 1e-6 if len(diagonal) > 20 else 1e-14
    for _ in range(min(len(diagonal), MAX_CONJUGATE_STEPS)):
        product = derivatives.multiply_by_hessian(direction)
        if not (curvature := direction @ product) > 0:
            break
        step += norm / curvature * direction
        residual = residual - norm / curvature * product
        norm, previous_norm = residual @ (preconditioner * residual), norm
        if norm < tolerance * initial_norm:
            break
        direction = preconditioner * residual + norm / previous_norm * direction
    return step


def _build_binary_objective(
    sample: Sample, z: Floats, smooth: bool
) -> Callable[[Floats], _Derivatives]:
    """Return the derivatives of a logistic regression on `z`, as a function of θ."""
    labels = _smooth_labels(sample.y, sample) if smooth else sample.y

    def compute_derivatives(theta: Floats) -> _Derivatives:
        loss, gradient, hessian = 0.0, np.zeros(2), np.zeros((2, 2))
        for chunk in _chunked.split_chunks(z):
            x, y, weight = z[chunk], labels[chunk], None
            scaled = theta[0] * x + theta[1]
            slopes, curvatures = formulas.slope(y, scaled), formulas.curvature(scaled)
            if not sample.has_unit_weights:
                weight = sample.weight[chunk]
                slopes, curvatures = weight * slopes, weight * curvatures
            loss += _chunked.compute_sum(formulas.loss_from_logits, y, scaled, weight=weight)
            gradient += slopes @ x, slopes.sum()
            mixed = curvatures @ x
            hessian += [[curvatures @ (x * x), mixed], [mixed, curvatures.sum()]]
        return _Derivatives(loss, gradient, hessian.diagonal(), hessian.dot)

    return compute_derivatives


def _build_multiclass_objective(
    sample: Sample, logits: ClippedLogits, fit_bias: bool, smooth: bool
) -> Callable[[Floats], _Derivatives]:
    """Return the derivatives of the cross-entropy of `slope × z + bias`, as a function of θ."""
    chunks = [(chunk, sample.take(chunk)) for chunk in _chunked.split_chunks(logits.values)]
    class_count, total_weight = sample.class_count, sample.total_weight
    class_totals = total_weight * sample.base_rates
    # Label smoothing adds a term that is linear in θ, so it needs no dense matrix of labels.
    smoothing = np.zeros(class_count + 1)
    if smooth:
        for chunk, part in chunks:
            z = logits[chunk]
            smoothing[0] += part.weight @ (part.select_by_label(z) - z.mean(axis=1))
        smoothing[1:] = class_totals - total_weight / class_count
        smoothing /= total_weight + 1
    # Only the Hessian of the biases needs the probabilities again. Each call overwrites them.
    stored_q = np.empty(logits.values.shape if fit_bias else 0)

    def compute_derivatives(theta: Floats) -> _Derivatives:
        loss, gradient = float(smoothing @ theta), smoothing.copy()
        slope_curvature = 0.0
        mixed, totals, squares = np.zeros((3, class_count))
        for chunk, part in chunks:
            z, weight = logits[chunk], part.weight
            scaled = theta[0] * z
            if fit_bias:
                scaled += theta[1:]
            q = np.asarray(_chunked.apply_elementwise(formulas.softmax, scaled, shape=z.shape))
            losses = formulas.class_loss(part.y, q)
            if not np.isfinite(losses).all():  # q has underflowed
                losses = formulas.cross_entropy(part.y, scaled)
            centred = np.subtract(z, np.vecdot(q, z)[:, None], out=scaled)
            loss += weight @ losses
            gradient[0] -= weight @ part.select_by_label(centred)
            if fit_bias:
                stored_q[chunk] = q
                totals += weight @ q
                squares += weight @ (q * q)
            q *= centred
            slope_curvature += weight @ np.vecdot(q, centred)
            if fit_bias:
                mixed += weight @ q
        gradient[1:] += totals - class_totals
        diagonal = np.append(slope_curvature, totals - squares)

        def multiply_by_hessian(vector: Floats) -> Floats:
            if not fit_bias:
                return np.asarray(diagonal * vector)
            product = mixed * vector[0] + totals * vector[1:]
            for chunk, part in chunks:
                product -= (part.weight * (stored_q[chunk] @ vector[1:])) @ stored_q[chunk]
            # A common shift of the biases changes nothing, so give that direction curvature.
            product += diagonal[1:] * (diagonal[1:] @ vector[1:]) / max(diagonal[1:].sum(), 1e-300)
            return np.append(slope_curvature * vector[0] + mixed @ vector[1:], product)

        return _Derivatives(float(loss), gradient, diagonal, multiply_by_hessian)

    return compute_derivatives
