"""Tests on the sampled rows, which tell what a column can be whatever it is called."""

from collections.abc import Sequence

import numpy as np

from logloss_docs.evaluation.tables import cells
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.storage import Indices
from logloss_docs.formulas import Floats

ROUNDING_ERROR = 0.005  # of a probability that was saved with two decimals
MAX_SUM_ERROR = 0.05
PREFILTER_ROWS = 16
MIN_ASSOCIATION = 3.3  # in standard deviations of a chi-squared statistic


def get_sum_tolerance(column_count: int | Indices) -> Floats:
    """Return how far from 1 rounding can take the sum of `column_count` probabilities."""
    return np.asarray(np.minimum(ROUNDING_ERROR * column_count, MAX_SUM_ERROR) + 1e-9)


def stack_values(columns: Sequence[Column]) -> Floats:
    """Return the sampled values, with shape (rows, columns)."""
    return np.array([column.values for column in columns]).T


def sums_to(columns: Sequence[Column], total: float) -> bool:
    """Return True if `columns` sum to `total` in every sampled row that has no missing value."""
    errors = abs(stack_values(columns).sum(axis=1) / total - 1)
    return not (np.isnan(errors).all() or (errors > get_sum_tolerance(len(columns))).any())


def find_runs(
    columns: Sequence[Column], total: float, min_fraction: float = 1
) -> list[list[Column]]:
    """Find runs of adjacent `columns` that sum to `total` in `min_fraction` of the rows."""
    if len(columns) < 2:
        return []
    values = stack_values(columns).T / total
    is_missing = ~np.isfinite(values)
    values[is_missing] = 0
    # Prefix sums give any run's total by one subtraction, which keeps the search linear.
    sums, missing_counts = (
        np.vstack([np.zeros(values.shape[1]), matrix.cumsum(axis=0)])
        for matrix in (values, is_missing)
    )
    means = values.clip(0, 1).sum(axis=1) / np.maximum((~is_missing).sum(axis=1), 1)
    mean_sums = np.append(0, means.cumsum())
    margin = MAX_SUM_ERROR + (1 - min_fraction)
    first_ends, last_ends = np.searchsorted(
        mean_sums, np.add.outer([1 - margin, 1 + margin], mean_sums)
    )

    def score_ends(start: int, ends: Indices, rows: slice) -> tuple[Floats, Floats]:
        """Return each run's share of rows that do not sum to 1, and its mean error."""
        is_complete = missing_counts[ends, rows] == missing_counts[start, rows]
        errors = abs(sums[ends, rows] - sums[start, rows] - 1) * is_complete
        counts = is_complete.sum(axis=1)
        # Many small features often come close to any given sum, but not in every row.
        tolerances = get_sum_tolerance(ends - start if min_fraction == 1 else np.full(len(ends), 2))
        failures = (errors > tolerances[:, None]).sum(axis=1)
        return failures / counts, errors.sum(axis=1) / counts

    def find_end(start: int) -> tuple[float, int]:
        """Return the mean error and the end of the best run from `start`, or (inf, 0)."""
        ends = np.arange(max(first_ends[start], start + 2), last_ends[start])
        if not (len(ends) and means[start]):
            return np.inf, 0
        ends = ends[~(score_ends(start, ends, slice(PREFILTER_ROWS))[0] > 2 * (1 - min_fraction))]
        if not len(ends):
            return np.inf, 0
        failure_rates, errors = score_ends(start, ends, slice(None))
        fits = failure_rates <= 1 - min_fraction
        # A rare class adds little, so a shorter run may come close too.
        scores = zip(errors[fits].round(9).tolist(), ends[fits].tolist(), strict=True)
        return min(scores, default=(np.inf, 0))

    runs, start = [], 0
    while start < len(columns) - 1:
        error, end = find_end(start)
        if end and error <= find_end(start + 1)[0]:
            runs.append(list(columns[start:end]))
            start = end
        else:
            start += 1
    return runs


def encode_sample(column: Column) -> Indices:
    """Number the labels in the column's sample from 0, with -1 for a missing value."""
    keys = {
        cell: cells.normalize_label(cell)
        for cell in dict.fromkeys(column.sample)
        if not cells.is_missing(cell)
    }
    codes = {key: code for code, key in enumerate(dict.fromkeys(keys.values()))}
    return np.array([codes[keys[cell]] if cell in keys else -1 for cell in column.sample], np.intp)


def is_decision(column: Column, predictions: Floats) -> bool:
    """Return True if `column` equals a threshold or the argmax of the sampled `predictions`."""
    codes, predictions = _select_complete_rows(column, predictions)
    classes = np.unique(codes)
    if len(classes) < 2:
        return False
    if predictions.shape[1] <= 2:
        if len(classes) > 2:
            return False
        first, second = (predictions[codes == code, -1] for code in classes)
        return bool((first.max() <= second.min()) != (second.max() <= first.min()))
    has_one_maximum = (predictions == predictions.max(axis=1, keepdims=True)).sum(axis=1) == 1
    codes, argmax = codes[has_one_maximum], predictions[has_one_maximum].argmax(axis=1)
    pair_count = len(set(zip(codes.tolist(), argmax.tolist(), strict=True)))
    return 1 < pair_count == len(set(codes.tolist())) == len(set(argmax.tolist()))


def measure_association(column: Column, predictions: Floats) -> float:
    """Return a z-score for how much the sampled `predictions` vary with `column`.

    It is a one-way analysis of variance: under independence, the sum of squares between classes
    over the variance is chi-squared. The statistic is averaged over the prediction columns.
    """
    codes, predictions = _select_complete_rows(column, predictions)
    classes, codes, counts = np.unique(codes, return_inverse=True, return_counts=True)
    if len(classes) < 2 or not (is_varying := np.ptp(predictions, axis=0) > 0).any():
        return 0
    centred = (predictions - predictions.mean(axis=0))[:, is_varying]
    class_sums = np.zeros((len(classes), centred.shape[1]))
    np.add.at(class_sums, codes, centred)
    statistic = np.mean((class_sums**2 / counts[:, None]).sum(axis=0) / centred.var(axis=0))
    degrees_of_freedom = len(classes) - 1
    return float((statistic - degrees_of_freedom) / np.sqrt(2 * degrees_of_freedom))


def _select_complete_rows(column: Column, predictions: Floats) -> tuple[Indices, Floats]:
    codes = encode_sample(column)
    is_complete = (codes >= 0) & np.isfinite(predictions).all(axis=1)
    return codes[is_complete], predictions[is_complete]
