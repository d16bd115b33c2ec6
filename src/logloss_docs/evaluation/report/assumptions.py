"""Looks in the data for hints that an assumption of the analysis is false."""

from dataclasses import dataclass

import numpy as np

from logloss_docs.evaluation.lookup import interpolate_knots
from logloss_docs.evaluation.report.events import get_main_event
from logloss_docs.evaluation.sample import Predictions, Rows, Sample, expand_binary, sum_by_index
from logloss_docs.formulas import Floats

MIN_AUTOCORRELATION, MIN_AUTOCORRELATION_Z = 0.1, 4
MIN_LABEL_RUNS = 20  # beyond one per class. With fewer, the rows were sorted by label


@dataclass(frozen=True)
class WeightHints:
    """Evidence that weights which were not declared as counts are counts.

    Attributes:
        are_whole: The weights are whole numbers, and some exceed 1.
        are_aggregated: The rows also look like successes and failures, or shares of trials.
    """

    are_whole: bool = False
    are_aggregated: bool = False


def inspect_weights(predictions: Predictions, input_weight: Floats | None) -> WeightHints:
    """Return the hints in `input_weight`, which holds the weights before they were rescaled."""
    sample = predictions.sample
    if input_weight is None or sample.has_counts:
        return WeightHints()
    weight = input_weight[sample.input_rows]
    if (weight % 1).any() or weight.max() == 1:
        return WeightHints()
    if sample.has_soft_labels:
        cases = weight[:, None] * expand_binary(sample.y)
        return WeightHints(True, bool(np.allclose(cases, cases.round(), rtol=0, atol=1e-3)))
    # Aggregated data repeats each prediction once for each label that occurred with it.
    p = predictions.p if predictions.p.ndim == 1 else predictions.p[:, 0]
    labels = sample.y if sample.y.ndim == 1 else sample.y.argmax(axis=1)
    min_pair_count = max(0.9 * len(p), 1.5 * len(np.unique(p)))
    # Sorting complex numbers is slow, so the first test avoids it for distinct predictions.
    return WeightHints(
        True, min_pair_count < len(p) and min_pair_count < len(np.unique(p + 1j * labels))
    )


def find_autocorrelation(
    predictions: Predictions, curve: tuple[Floats, Floats], segments: Rows | None
) -> float | None:
    """Return the lag-1 autocorrelation of the residuals, if it suggests undeclared groups.

    The residuals are from the isotonic `curve` and each segment's mean, so that sorting a
    miscalibrated model's rows by prediction or by segment does not raise it.
    """
    sample = predictions.sample
    if sample.groups is not None or sample.has_counts or _is_sorted_by_label(sample):
        return None
    event = get_main_event(predictions)
    residuals = event.sample.y - interpolate_knots(event.p, curve)
    if segments is not None:
        residuals -= (sum_by_index(segments, residuals) / np.bincount(segments))[segments]
    if not (sum_of_squares := residuals @ residuals) > 1e-12:
        return None
    products = residuals[1:] * residuals[:-1]
    correlation = float(products.sum() / sum_of_squares)
    is_significant = products.sum() > MIN_AUTOCORRELATION_Z * np.sqrt(products @ products)
    return correlation if is_significant and correlation > MIN_AUTOCORRELATION else None


def count_certain_rows(predictions: Predictions) -> int:
    """Return the number of rows that give some class a probability of exactly 0."""
    p = predictions.p
    return int(np.count_nonzero((p == 0) | (p == 1) if p.ndim == 1 else p.min(axis=1) == 0))


def _is_sorted_by_label(sample: Sample) -> bool:
    labels = sample.y if sample.y.ndim == 1 else sample.y.argmax(axis=1)
    return bool(np.count_nonzero(np.diff(labels)) < sample.class_count + MIN_LABEL_RUNS)
