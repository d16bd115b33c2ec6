"""Validates multiclass input: rows of logits or probabilities, and their labels."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from logloss_docs._validation import advice, pairing
from logloss_docs._validation.values import (
    FINITE,
    FLOAT_MAX,
    LOGIT,
    PROBABILITY,
    Argument,
    Domain,
    Numbers,
    as_numeric_array,
    format_index,
)
from logloss_docs.formulas import Floats

CLASS = Domain(0, FLOAT_MAX, "hold class numbers", text_advice=advice.CLASS_NAMES)
ANY_LABEL = Domain(
    0,
    1,
    "lie in [0, 1] or hold class numbers",
    advice.advise_standalone_labels,
    advice.ENCODE_LABELS,
)
LABEL_ROW = replace(PROBABILITY, advice=advice.advise_label_rows)
VOID_LABELS = (99, 255, 999, 9999, 65535)  # the usual codes for "no label"


class LogitRows(Argument):
    """Rows of logits, each of which must have a defined softmax."""

    def __getitem__(self, chunk: slice) -> Floats:
        z = super().__getitem__(chunk)
        if not FINITE.contains(z):
            undefined = (z == -np.inf).all(axis=1) | ((z == np.inf).sum(axis=1) > 1)
            if undefined.any():
                row = format_index("z", self.shape[:-1], (chunk.start or 0) + undefined.argmax())
                raise ValueError(
                    f"The largest logit in {row} is infinite and leaves the probabilities "
                    "undefined. Keep at least one logit above -inf, and at most one at inf."
                )
        return z


def as_matrix(name: str, array: Numbers, domain: Domain) -> Argument:
    """Return `array`, whose last axis is the classes, with one row per example."""
    if array.ndim == 0 or array.size == 0:
        problem = "a single number" if array.size else "empty"
        raise ValueError(f"{name} is {problem}. Pass a row with a number for each class.")
    return Argument(name, array.reshape(-1, array.shape[-1]), array.shape, domain)


def check_logits(z: ArrayLike) -> Argument:
    """Return `z` as rows of logits."""
    checked = as_matrix("z", as_numeric_array("z", z, LOGIT), LOGIT)
    return LogitRows("z", checked.rows, checked.shape, LOGIT)


def check_probability_rows(p: Argument, y_shape: tuple[int, ...]) -> None:
    """Raise ValueError if a row of `p` does not sum to 1."""
    if problem := _describe_bad_row_sum(p):
        rows = p[:].reshape(p.shape)  # a value outside [0, 1] says more than its row's sum does
        raise ValueError(f"{problem} {advice.advise_probability_rows(p.name, rows, y_shape)}")


def check_class_labels(
    y: Numbers, predictions: Argument, weight: Argument | None, has_ignore_index: bool | None = None
) -> Argument | Numbers:
    """Return a class index, or a row of probabilities, for each row of `predictions`.

    `has_ignore_index` is None for a function with no such parameter.
    """
    shape, K = predictions.shape[:-1], predictions.shape[-1]
    if y.shape == predictions.shape:
        return check_label_rows(y, weight)
    if y.shape not in (shape, (*shape, 1)) and not y.size == len(predictions) == 1:
        name = predictions.name
        raise ValueError(
            f"y_true has shape {y.shape}, but {name} has shape {predictions.shape}. "
            + advice.advise_shapes(name, y.shape, predictions.shape)
        )
    suggestion = partial(advice.advise_class_labels, K=K, has_ignore_index=has_ignore_index)
    domain = Domain(0, K - 1, f"hold class numbers from 0 to {K - 1}", suggestion)
    indices = Argument("y_true", y.reshape(-1), y.shape, domain)
    included = pairing.get_included_mask(indices, weight, shape)
    rows = indices.rows if included is None else np.where(included, indices.rows, 0)
    integers = rows.astype(np.intp, copy=False)
    if not domain.contains(rows) or (rows.dtype.kind == "f" and (integers != rows).any()):
        indices.raise_invalid((integers != rows) | (rows < 0) | (rows >= K), included)
    return integers


def check_standalone_labels(y: Numbers, weight: Argument | None) -> Argument | Numbers:
    """Return rows, class indices or binary labels, when no predictions give the class count."""
    if y.ndim > 1 and y.shape[-1] > 1:
        return check_label_rows(y, weight)
    original = pairing.as_column("y_true", y, ANY_LABEL)
    included = pairing.get_included_mask(original, weight, original.shape)
    rows = original.rows if included is None else np.where(included, original.rows, 0)
    if not (maximum := rows.max()) > 1:
        return pairing.mask_unweighted_labels(original, weight)
    integers = rows.astype(np.int64, copy=False)
    if rows.min() < 0 or (rows.dtype.kind == "f" and (integers != rows).any()):
        original.raise_invalid((rows < 0) | (integers != rows), included)
    if (
        maximum in VOID_LABELS
        and len(unique_values := np.unique(integers)) > 2
        and unique_values[-2] < maximum / 2
    ):
        raise ValueError(
            f"y_true holds {unique_values[-1]}, far above its other class numbers. "
            + advice.advise_void_label("y_true", int(unique_values[-1]))
        )
    # Only the class frequencies matter, so renumber sparse class indices to keep bincount small.
    indices = integers if maximum < len(rows) else np.unique(integers).searchsorted(integers)
    return indices.astype(np.intp, copy=False)


def check_label_rows(y: Numbers, weight: Argument | None) -> Argument:
    """Return `y` as rows of probabilities. A row whose `weight` is 0 is not checked."""
    original = rows = as_matrix("y_true", y, LABEL_ROW)
    included = pairing.get_included_mask(original, weight, y.shape[:-1])
    if included is not None:
        first_class = np.arange(y.shape[-1]) == 0
        rows = replace(original, rows=np.where(included[:, None], original.rows, first_class))
    if problem := _describe_bad_row_sum(rows):
        suggestion = advice.advise_label_rows("y_true", rows[:].reshape(y.shape))
        raise ValueError(f"{problem} {suggestion}")
    return rows


def _describe_bad_row_sum(matrix: Argument) -> str:
    """Describe the row whose sum is furthest from 1, or return "" if rounding explains it."""
    rows, K = matrix.rows, matrix.shape[-1]
    if rows.dtype == np.float64:
        totals = rows @ np.ones(K)
    else:
        totals = np.einsum("ik->i", rows, dtype=np.float64, casting="same_kind")
    worst = max(totals.argmax(), totals.argmin(), key=lambda row: abs(totals[row] - 1))
    error = abs(totals[worst] - 1)
    if error <= 1e-6:
        return ""
    # A row shows the type that it was rounded to, even after a conversion: bfloat16 keeps 8 bits,
    # float16 11 and float32 24. Each was divided by a float32 sum, which was rounded K times.
    mantissas = np.frexp(rows[worst].astype(np.float64))[0]
    for bits in 8, 11, 24:
        if error <= 2.0 ** (1 - bits) + K * 2.0**-24 and (mantissas * 2**bits % 1 == 0).all():
            return ""
    return (
        f"{format_index(matrix.name, matrix.shape[:-1], worst)} sums to {totals[worst]:.7g}, not 1."
    )
