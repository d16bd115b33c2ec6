"""Detects common mistakes between a model and its saved predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from logloss_docs import formulas
from logloss_docs.evaluation.clipping import ClippedLogits
from logloss_docs.evaluation.intervals import estimate_mean
from logloss_docs.evaluation.recalibration import Method
from logloss_docs.evaluation.report.subsets import Subset
from logloss_docs.evaluation.sample import Predictions, Rows, Sample
from logloss_docs.evaluation.scaling import Scaling, fit_scaling
from logloss_docs.formulas import Floats

MIN_Z = 3.0  # a one-sided false positive rate of about 1 in 700
MAX_ROW_LOSS = -np.log(1e-6)  # keeps the losses that are compared here finite

type DiagnosisKind = Literal[
    "wrong_column", "hard_decisions", "squashed_twice", "shifted_base_rate"
]


@dataclass(frozen=True)
class Diagnosis:
    """A likely mistake. `fix` is an expression in p that undoes it, and `loss` is the result."""

    kind: DiagnosisKind
    fix: str = ""
    loss: float | None = None


def diagnose_input(
    predictions: Predictions, class_names: Sequence[str], is_miscalibrated: bool
) -> list[Diagnosis]:
    """Return the mistakes that should be fixed at their source, and not by recalibration."""
    sample, p = predictions.sample, predictions.p
    is_hard = ((p == 0) | (p == 1) if p.ndim == 1 else p.max(axis=1) == 1).all()
    diagnoses = [Diagnosis("hard_decisions")] if is_hard else []
    # A few groups leave the calibration test with no power, even against these gross errors.
    if np.count_nonzero(sample.base_rates) < 2 or not (
        is_miscalibrated or sample.groups is not None
    ):
        return diagnoses
    if diagnosis := _detect_wrong_column(predictions, class_names, is_miscalibrated):
        return [diagnosis, *diagnoses]
    if not is_hard and (diagnosis := _detect_double_activation(predictions)):
        return [diagnosis]
    return diagnoses


def detect_prior_shift(
    predictions: Predictions,
    logits: ClippedLogits,
    classes: list[Subset],
    scalings: dict[Method, Scaling],
    shift: Scaling | None,
) -> Diagnosis | None:
    """Detect that one factor on each class's odds explains nearly all that scaling removes.

    `shift` is the scaling with a slope of 1, if it has been fitted already.
    """
    sample, p = predictions.sample, predictions.p
    if max(abs(subset.z) for subset in classes) < _adjust_z(np.log(len(classes))):
        return None
    shift = shift or fit_scaling(sample, logits, fit_slope=False)
    if np.ptp(np.append(shift.bias, 0) if p.ndim == 1 else shift.bias) < np.log(1.2):
        return None
    shifted, tempered, scaled = (
        scaling.compute_losses(sample, logits)
        for scaling in (shift, scalings["temperature"], scalings["platt"])
    )
    # Fitting a slope as well gains up to about 2 nats in total by chance.
    slope_gain = sample.mean(shifted - scaled) - 2 / sample.effective_size
    if slope_gain > 0.1 * sample.mean(sample.compute_logit_losses(logits[:]) - scaled):
        return None
    # A wrong temperature also moves a rare event's mean, so the shift must do better than one.
    if estimate_mean(sample, tempered - shifted, z=1).low <= 0:
        return None
    if p.ndim == 1:
        factor = f"{np.exp(shift.bias[0]):.4g}"
        fix = f"{factor} * p / ({factor} * p + 1 - p)"
    else:
        factors = ", ".join(f"{factor:.4g}" for factor in np.exp(shift.bias - shift.bias.max()))
        fix = f"p * [{factors}] / (p @ [{factors}])[:, None]"
    loss = np.inf if np.isinf(predictions.losses).any() else sample.mean(shifted)
    return Diagnosis("shifted_base_rate", fix, loss)


def _adjust_z(log_hypothesis_count: float) -> float:
    """Return about the value that MIN_Z becomes after a Bonferroni correction."""
    return float(np.sqrt(MIN_Z**2 + 2 * log_hypothesis_count))


def _detect_wrong_column(
    predictions: Predictions, class_names: Sequence[str], is_miscalibrated: bool
) -> Diagnosis | None:
    """Detect a permutation of the columns that agrees better with the labels."""
    sample, p, rates = predictions.sample, predictions.p, predictions.sample.base_rates
    loss = sample.mean(np.minimum(predictions.losses, MAX_ROW_LOSS))
    diagnoses = []
    for order, min_z in _propose_orders(sample, p, class_names):
        # Permuting the labels is equivalent, and copies less than permuting the columns.
        if p.ndim == 1:
            labels = 1 - sample.y
        else:
            labels = order[sample.y] if sample.y.ndim == 1 else sample.y[:, order.argsort()]
        losses = replace(predictions, sample=replace(sample, y=labels), exact_losses=None).losses
        if (new_loss := sample.mean(np.minimum(losses, MAX_ROW_LOSS))) >= loss:
            continue
        # The covariance with the labels must rise too, or a shifted base rate would qualify.
        change = 1 - 2 * p if p.ndim == 1 else p[:, order] - p
        change -= sample.weight @ change / sample.total_weight
        if p.ndim == 1:
            covariance = (sample.y - rates[1]) * change
        else:
            covariance = sample.select_by_label(change) - change @ rates
        # With few positives the covariance proves little, but then the loss is far too high.
        is_gross = loss > 3 * new_loss and new_loss < 1.1 * formulas.entropy(rates)
        if (is_gross and is_miscalibrated) or estimate_mean(sample, covariance, min_z).low > 0:
            fix = "1 - p" if p.ndim == 1 else f"p[:, {order.tolist()}]"
            diagnoses.append((new_loss, Diagnosis("wrong_column", fix, sample.mean(losses))))
    return min(diagnoses, key=lambda pair: pair[0])[1] if diagnoses else None


def _propose_orders(
    sample: Sample, p: Floats, class_names: Sequence[str]
) -> Iterator[tuple[Rows, float]]:
    """Yield orders of the columns to try, each with the z that it must reach."""
    if p.ndim == 1:
        yield np.array([1, 0]), MIN_Z
        return
    identity = np.arange(sample.class_count)
    for names in dict.fromkeys([tuple(class_names), tuple(map(str, identity))]):
        alphabetical = np.argsort(names, kind="stable")  # such as 0, 1, 10, 11, 2
        if (alphabetical != identity).any():
            yield alphabetical.argsort(), MIN_Z
            yield alphabetical, MIN_Z

    # Match each class to the column that correlates best with it.
    means = sample.weight @ p / sample.total_weight
    if sample.y.ndim == 2:
        sums = (sample.y.T * sample.weight) @ p
    else:
        sums, rows = np.zeros((len(identity), len(identity))), sample.y.argsort(kind="stable")
        for index, part in enumerate(np.split(rows, np.bincount(sample.y).cumsum()[:-1])):
            sums[index] = sample.weight[part] @ p[part]
    covariance = sums / sample.total_weight - np.outer(sample.base_rates, means)
    squares = np.einsum("i,ik,ik->k", sample.weight, p, p) / sample.total_weight
    best = np.nan_to_num(covariance / np.sqrt(squares - means**2), posinf=0).argmax(axis=1)
    best = np.where(sample.base_rates > 0, best, identity)
    # Only the cycles of that mapping form a permutation. Repeated squaring leaves their members.
    members = best
    for _ in range(len(identity).bit_length()):
        members = members[members]
    order = identity.copy()
    order[members] = best[members]
    if moved_count := np.count_nonzero(order != identity):
        # These were chosen by the labels, from about K choices for each column but one.
        yield order, _adjust_z((moved_count - 1) * np.log(len(identity)))


def _detect_double_activation(predictions: Predictions) -> Diagnosis | None:
    """Detect that probabilities were used as logits, so that the logits lie in [0, 1]."""
    sample, p = predictions.sample, predictions.p
    if p.min() < 1 / (3 * sample.class_count):  # a softmax of values in [0, 1] exceeds 1 / (e K)
        return None
    is_sigmoid = p.ndim == 1 and p.min() >= 0.5
    if p.ndim == 2:
        restored = np.log(p) - np.log(p).mean(axis=1, keepdims=True) + 1 / p.shape[1]
        fix = f"np.log(p) - np.log(p).mean(axis=1, keepdims=True) + 1 / {p.shape[1]}"
    elif is_sigmoid:
        restored, fix = formulas.logit(p), "np.log(p / (1 - p))"
    else:  # a softmax of two classes
        restored, fix = (formulas.logit(p) + 1) / 2, "(np.log(p / (1 - p)) + 1) / 2"
    # An underconfident model's logits may fit in [0, 1] too, but then few come near its ends.
    margins = np.minimum(restored, 1 - restored)
    if margins.min() < -0.005 or np.mean(margins < (0.25 if is_sigmoid else 0.05)) < 0.01:
        return None
    gains = predictions.losses - sample.compute_losses(restored, 1e-3)
    if estimate_mean(sample, gains, MIN_Z).low <= 0:
        return None
    loss = sample.mean(sample.compute_losses(restored.clip(0, 1)))
    return Diagnosis("squashed_twice", f"np.clip({fix}, 0, 1)", loss)
