"""The CORP decomposition of the log loss: uncertainty, discrimination and miscalibration."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from logloss_docs import formulas
from logloss_docs.evaluation import isotonic
from logloss_docs.evaluation.clipping import clip_logits
from logloss_docs.evaluation.inputs import check_inputs
from logloss_docs.evaluation.sample import Predictions
from logloss_docs.evaluation.scaling import fit_scaling
from logloss_docs.formulas import ignore_float_errors


@dataclass(frozen=True)
class Decomposition:
    """The parts of `loss = uncertainty − discrimination + miscalibration`. None is negative.

    Attributes:
        miscalibration: What the best recalibration would take off the loss on these rows.
        discrimination: How far the recalibrated model is below the baseline.
        uncertainty: The baseline, which depends on the labels alone.
    """

    miscalibration: float
    discrimination: float
    uncertainty: float


@ignore_float_errors
def decompose(
    y_true: ArrayLike, p: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Decomposition:
    """Split the log loss into `uncertainty − discrimination + miscalibration`, with no bins.

    Let q be the isotonic regression of the labels on p. Then miscalibration is
    `loss(p) − loss(q)`, and discrimination is `baseline − loss(q)`. Only miscalibration can be
    infinite. Chance alone makes both a little above 0; `report` says whether it is more than that.

    For three or more classes there is no isotonic regression, and q is the best Platt scaling, as
    in `recalibrate`. Miscalibration is then only what a temperature and class biases remove.

    Args:
        y_true: Labels, as for `log_loss`.
        p: Probabilities, as for `log_loss`.
        sample_weight: As for `log_loss`.

    Returns:
        The `.miscalibration`, `.discrimination` and `.uncertainty`, in nats.

    Raises:
        ValueError: If the input is bad, as for `log_loss`, or has over 1,000 classes.

    Examples:
        >>> from logloss_docs import decompose
        >>> y = [1, 1, 1, 0, 0, 0, 0, 1]
        >>> parts = decompose(y, [0.9] * 4 + [0.1] * 4)
        >>> round(parts.uncertainty, 3), round(parts.discrimination, 3)
        (0.693, 0.131)
        >>> round(parts.miscalibration, 3)
        0.092
    """
    sample, (predictions,) = check_inputs(y_true, {"p": p}, sample_weight)
    if sample.class_count == 2:
        counts = isotonic.count_by_score(sample.y, predictions.p, sample.weight)
        return split_loss(predictions, isotonic.fit_isotonic(counts).compute_loss())
    logits = clip_logits(predictions).materialize()
    losses = fit_scaling(sample, logits).compute_losses(sample, logits)
    return split_loss(predictions, sample.mean(losses))


def split_loss(predictions: Predictions, recalibrated_loss: float) -> Decomposition:
    """Return the decomposition, given the in-sample loss of the best recalibration."""
    sample = predictions.sample
    loss, baseline = sample.mean(predictions.losses), formulas.entropy(sample.base_rates)
    minimum = min(recalibrated_loss, loss, baseline)  # p and the base rates are candidates too
    return Decomposition(loss - minimum, baseline - minimum, baseline)
