"""Estimates each calibrator's gain by cross-validation, and chooses among them."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, starmap

import numpy as np

from logloss_docs.evaluation.clipping import ClippedLogits
from logloss_docs.evaluation.intervals import Estimate, compute_sampling_error, estimate_mean
from logloss_docs.evaluation.lookup import interpolate_knots
from logloss_docs.evaluation.recalibration import Method, fit_knots
from logloss_docs.evaluation.report.events import Event
from logloss_docs.evaluation.sample import Rows, Sample
from logloss_docs.evaluation.scaling import Scaling, fit_scaling
from logloss_docs.formulas import Floats

MIN_TWO_FOLD_ROWS = 100_000  # half of this many rows fits a calibrator about as well as all
FOLD_TOLERANCE = 3e-3  # leaves an error of about its square in a parameter
MAX_KNOTS = 400  # keeps the exported code short
PARAMETER_VARIANCE_FACTOR = 0.8  # set by simulation, between gains of 0 and 4 standard errors


@dataclass(frozen=True, eq=False)
class Folds:
    """A partition of `sample`. `held_out` is the folds end to end, and `rows` their indices."""

    sample: Sample
    parts: list[tuple[Rows, Sample]]  # each fold's rows, with the weight that it takes from them
    rows: Rows
    held_out: Sample

    def get_training_set(self, fold_index: int) -> tuple[Rows, Sample]:
        """Return the rows outside one fold, and their sample."""
        if len(self.parts) == 2:
            return self.parts[1 - fold_index]
        rows, part = self.parts[fold_index]
        remaining = self.sample.weight.copy()
        remaining[rows] -= part.weight
        training_rows = np.flatnonzero(remaining > 0)
        return training_rows, self.sample.take(training_rows, remaining[training_rows])


@dataclass(frozen=True, eq=False)
class Trial:
    """A calibrator's held-out loss, and its gain over the model as given."""

    loss: float
    gain: Estimate


def split_folds(sample: Sample) -> Folds | None:
    """Assign rows, whole groups or counted cases to folds. Return None if there is only one."""
    rng, row_count = np.random.default_rng(0), len(sample.y)
    fold_count = 5 if row_count < MIN_TWO_FOLD_ROWS else 2
    if sample.has_counts and sample.groups is None:
        probabilities = np.full(fold_count, 1 / fold_count)
        weights = list(rng.multinomial(sample.weight.astype(np.int64), probabilities).T)
    else:
        units = np.arange(row_count) if sample.groups is None else sample.groups
        fold_indices = (rng.permutation(int(units.max()) + 1) % fold_count)[units]
        weights = [(fold_indices == index) * sample.weight for index in range(fold_count)]
    members = [
        (rows, weight[rows].astype(np.float64))
        for weight in weights
        if len(rows := np.flatnonzero(weight > 0))
    ]
    if len(members) < 2:
        return None
    rows, weight = (np.concatenate(column) for column in zip(*members, strict=True))
    held_out, ends = sample.take(rows, weight), accumulate(len(member[0]) for member in members)
    spans = starmap(slice, pairwise([0, *ends]))
    return Folds(sample, [(rows[span], held_out.take(span)) for span in spans], rows, held_out)


def cross_validate_scalings(
    folds: Folds, logits: ClippedLogits, scalings: dict[Method, Scaling]
) -> dict[Method, Floats]:
    """Return each method's held-out losses. `scalings`, fitted to all rows, are warm starts."""
    losses: dict[Method, list[Floats]] = {method: [] for method in scalings}
    for index, (rows, held_out) in enumerate(folds.parts):
        training_rows, training_sample = folds.get_training_set(index)
        training_logits, held_out_logits = logits.take(training_rows), logits.take(rows)
        for method, start in scalings.items():
            scaling = fit_scaling(
                training_sample,
                training_logits,
                fit_bias=method == "platt",
                start=start,
                tolerance=FOLD_TOLERANCE,
            )
            losses[method].append(scaling.compute_losses(held_out, held_out_logits))
    return {method: np.concatenate(parts) for method, parts in losses.items()}


def cross_validate_isotonic(folds: Folds, scores: Floats) -> Floats:
    """Return the held-out losses of isotonic regression on `scores`."""
    recalibrated = []
    for index, (rows, _) in enumerate(folds.parts):
        training_rows, training_sample = folds.get_training_set(index)
        knots = fit_knots(training_sample, scores[training_rows], MAX_KNOTS)
        recalibrated.append(interpolate_knots(scores[rows], knots))
    return folds.held_out.compute_losses(np.concatenate(recalibrated))


def estimate_gain(
    folds: Folds,
    losses: Floats,
    held_out_losses: Floats,
    in_sample_loss: float,
    parameter_variance: float,
) -> Trial:
    """Estimate the gain, on new rows, of the calibrator that is fitted to all of these.

    The row-wise variance omits the error in the calibrator's own parameters, and alone covers only
    80% when the gain is small. `parameter_variance` is from `estimate_parameter_variances`.
    """
    sample = folds.held_out
    gains, loss = losses[folds.rows] - held_out_losses, sample.mean(held_out_losses)
    gain, optimism = sample.mean(gains), max(loss - in_sample_loss, 0)
    error = compute_sampling_error(sample, gains)
    error = error.add_variance(PARAMETER_VARIANCE_FACTOR * parameter_variance)
    # Each fold's calibrator saw fewer rows, so it does a little worse (Burman's correction).
    interval = error.build_interval(gain + optimism / (2 * len(folds.parts) - 1))
    return Trial(loss, replace(interval, value=gain, low=min(interval.low, gain)))


def estimate_parameter_variances(
    event: Event, step_count: int, class_count: int
) -> dict[Method, float]:
    """Return, for each method, the sum over its parameters of the square of their optimism.

    Fitting one parameter lowers the in-sample loss by about 1 / n, times a design effect. With
    groups, that effect is far larger for an overall level than for a slope.
    """
    sample = event.sample
    residuals = sample.y - event.p

    def compute_squared_optimism(feature: Floats | float) -> float:
        scores = residuals * feature
        if sample.is_simple_random and not sample.has_fractional_labels:  # no design effect
            return float(sample.total_weight - 1) ** -2 if np.ptp(scores) else 0.0
        scores -= sample.mean(scores)
        information = sample.mean(scores * scores + sample.y * (1 - sample.y) * (feature * feature))
        variance = compute_sampling_error(sample, scores).variance
        return (variance / information) ** 2 if information else 0.0

    # Bounded stand-ins for the logit, which may be infinite.
    level, scale = compute_squared_optimism(1.0), compute_squared_optimism(event.p - 0.5)
    slope = compute_squared_optimism(event.p - sample.mean(event.p))
    return {
        "temperature": scale,
        "platt": slope + (class_count - 1) * level,
        "isotonic": level + (step_count - 1) * slope,
    }


def choose_method(folds: Folds, losses: dict[Method, Floats]) -> Method:
    """Apply the one-standard-error rule. `losses` lists the methods from the least flexible."""
    best, *others = losses
    for method in others:
        rounding_error = 1e-6 * folds.held_out.mean(losses[best])
        if estimate_mean(folds.held_out, losses[best] - losses[method], z=1).low > rounding_error:
            best = method
    return best
