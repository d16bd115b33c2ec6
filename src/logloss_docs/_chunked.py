"""Chunked evaluation of the formulas, for speed on large inputs. A learner can skip this module.

Each function returns what the line of NumPy in its docstring does, by two techniques.

Cache blocking. NumPy allocates a temporary array for each step of a formula. One chunk of examples
at a time, those stay in the CPU cache, and memory use is independent of the number of examples.

Fast paths. A formula is accurate for every input. Its fast path is a cheaper form that suits most
chunks, and returns None where rounding or underflow could affect the twelfth digit.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np

from logloss_docs import formulas
from logloss_docs._validation.values import (
    FINITE,
    LOGIT,
    Argument,
    Numbers,
    check_positive_total_weight,
)
from logloss_docs.formulas import Floats

type Formula = Callable[..., Floats]
Reduction = Literal["mean", "sum", "none"]
type Rows = Argument | Numbers

MAX_CHUNK_ROWS = (
    16_000  # just under 128 KB, above which the allocator asks the system for each array
)
MAX_CHUNK_SIZE = 45_000
MAX_WIDE_CHUNK_SIZE = 110_000  # wide rows need few temporaries, so more of them fit in the cache
MIN_WIDE_COLUMNS = 128
MIN_FAST_PATH_SIZE = 2000  # with fewer entries, a fast path saves nothing
FACTORS_PER_LOG = (
    16  # a logarithm costs as much as many multiplications, so take one for this many factors
)
MIN_MEAN_LOSS = 1e-3  # each factor is rounded by about 1e-16, which is 1e-13 of this
UNDERFLOW_MARGIN = 1e-290  # safely above the numbers that lose digits to underflow
MAX_MASKED_LOGIT = -1500  # below this, even e^z / UNDERFLOW_MARGIN rounds to 0


def apply_reduction(
    formula: Formula, y: Rows, p: Argument, weight: Argument | None, reduction: Reduction
) -> float | Floats:
    """np.average(formula(y, p), weights=weight); or the weighted terms, or their sum."""
    if reduction == "none":
        shape = p.shape[:-1] if p.is_multiclass else p.shape
        return apply_elementwise(formula, y, p, shape=shape, weight=weight)
    if reduction == "sum":
        return compute_sum(formula, y, p, weight=weight)
    if reduction == "mean":
        scaled, total_weight = rescale_weights(weight, len(p))
        return compute_sum(formula, y, p, weight=scaled) / total_weight
    raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}.")


def apply_elementwise(
    formula: Formula, *arrays: Rows, shape: tuple[int, ...], weight: Rows | None = None
) -> float | Floats:
    """(weight * formula(*arrays)).reshape(shape)."""
    rows, results = _get_array(arrays[-1]), np.empty(shape)
    by_row = results.reshape(rows.shape if results.size == rows.size else len(rows))
    for chunk in split_chunks(rows):
        out = by_row[chunk]
        if _try_fast_path(ELEMENTWISE_FAST_PATHS, formula, arrays, chunk, out) is None:
            out[:] = formula(*[array[chunk] for array in arrays])
        if weight is not None:
            out[:] = formulas.times(weight[chunk], out)
    return results if shape else float(results)


def compute_sum(formula: Formula, *arrays: Rows, weight: Rows | None = None) -> float:
    """np.sum(weight * formula(*arrays))."""
    result = 0.0
    for chunk in split_chunks(arrays[-1]):
        result += _sum_chunk(formula, arrays, chunk, None if weight is None else weight[chunk])
    return result


def compute_linear_loss(
    loss: Formula, X: Rows, y: Rows, w: Floats, b: float, weight: Rows | None = None
) -> float:
    """np.sum(weight * loss(y, X @ w + b))."""
    result = 0.0
    for chunk in split_chunks(X):
        z = _compute_logits(X, chunk, w, b)[1]
        values = y[chunk], z
        result += _sum_chunk(loss, values, slice(None), None if weight is None else weight[chunk])
    return result


def compute_linear_gradient(
    derivative: Formula, X: Rows, y: Rows, w: Floats, b: float, weight: Rows | None = None
) -> tuple[Floats, float]:
    """X.T @ s and np.sum(s), where s = weight * derivative(y, X @ w + b)."""
    dw, db = np.zeros(len(w)), 0.0
    for chunk in split_chunks(X):
        features, z = _compute_logits(X, chunk, w, b)
        derivatives = derivative(y[chunk], z)
        if weight is not None:
            derivatives *= weight[chunk]
        dw += derivatives @ features
        db += float(derivatives.sum())
    return dw, db


def compute_class_totals(y: Rows, weight: Argument | None) -> Floats:
    """weight @ y, up to a common factor, once y is written with a column for each class."""
    scaled, _ = rescale_weights(weight, len(y))
    if not isinstance(y, Argument):
        return np.bincount(y, None if scaled is None else scaled[:]).astype(np.float64)
    totals = np.zeros(y.shape[-1] if y.is_multiclass else 2)
    for chunk in split_chunks(y):
        labels = y[chunk]
        chunk_weight = np.ones(len(labels)) if scaled is None else scaled[chunk]
        totals += (
            chunk_weight @ labels
            if y.is_multiclass
            else (chunk_weight @ (1 - labels), chunk_weight @ labels)
        )
    return totals


def rescale_weights(weight: Argument | None, n: int) -> tuple[Rows | None, float]:
    """Return the weights and their sum, scaled so that neither overflows nor underflows."""
    if weight is None:
        return None, n
    total_weight = float(weight.rows.sum(dtype=np.float64))
    if 1e-9 < total_weight < 1e100:
        return weight, total_weight
    check_positive_total_weight(weight)
    scaled = weight[:] / weight[:].max()
    return scaled, float(scaled.sum())


def split_chunks(array: Rows, minimum: int = 1) -> list[slice]:
    """Return slices of `array`'s rows. Wider rows give shorter chunks, down to `minimum` rows."""
    rows = _get_array(array)
    width = rows.shape[1] if rows.ndim == 2 else 1
    max_size = MAX_CHUNK_SIZE if width < MIN_WIDE_COLUMNS else MAX_WIDE_CHUNK_SIZE
    size = max(min(MAX_CHUNK_ROWS, max_size // (width or 1)), minimum)
    return [slice(start, start + size) for start in range(0, len(rows), size)]


def _get_array(array: Rows) -> Numbers:
    return array.rows if isinstance(array, Argument) else array


def _compute_logits(X: Rows, chunk: slice, w: Floats, b: float) -> tuple[Floats, Floats]:
    """Return X[chunk], and X[chunk] @ w + b."""
    features = X.read_unchecked(chunk) if isinstance(X, Argument) else X[chunk]
    z = features @ w + b
    # Finite logits prove that the features are finite, unless BLAS skipped a weight of 0.
    if isinstance(X, Argument) and not (w.all() and FINITE.contains(z)):
        X[chunk]  # reading checks the values
    return features, z


def _sum_chunk(
    formula: Formula, arrays: Sequence[Rows], chunk: slice, weight: Floats | None
) -> float:
    """Return the weighted sum of `formula` over one chunk."""
    if (fast_sum := _try_fast_path(SUM_FAST_PATHS, formula, arrays, chunk, weight)) is not None:
        return fast_sum
    terms = formula(*[array[chunk] for array in arrays])
    return float((terms if weight is None else formulas.times(weight, terms)).sum())


def _try_fast_path[T](
    fast_paths: Mapping[Formula, Callable[..., T | None]],
    formula: Formula,
    arrays: Sequence[Rows],
    chunk: slice,
    extra: Floats | None,
) -> T | None:
    """Return the fast path's result for `chunk`, or None if there is none or it declines."""
    *labels, last = arrays
    if formula not in fast_paths or _get_array(last).size < MIN_FAST_PATH_SIZE:
        return None
    # Every fast path declines the logits that a check would reject, so they need no check here.
    if isinstance(last, Argument) and last.domain is LOGIT:
        values = last.read_unchecked(chunk)
    else:
        values = last[chunk]
    return fast_paths[formula](*[y[chunk] for y in labels], values, extra)


# Fast paths.


def _sum_loss(y: Floats, p: Floats, weight: Floats | None) -> float | None:
    """Σ loss = −Σ log likelihood, for 0/1 labels."""
    if not _is_binary(y):
        return None
    likelihood = y - 1
    likelihood += p  # p or −(1 − p)
    if weight is not None:
        np.abs(likelihood, out=likelihood)
    return _subtract_if_accurate(0, _sum_logs(likelihood, weight), y, weight)


def _sum_loss_from_logits(y: Floats, z: Floats, weight: Floats | None) -> float | None:
    """Σ loss = Σ log(1 + e^z) − Σ y z."""
    factor = np.exp(z)
    factor += 1
    logs = _sum_logs(factor, weight)
    if weight is not None:
        z = np.multiply(z, weight, out=factor)
    return _subtract_if_accurate(logs, float(y @ z), y, weight)


def _sum_cross_entropy(y: Numbers, z: Floats, weight: Floats | None) -> float | None:
    """Σ loss = Σ y log Σ e^z − Σ y z."""
    if y.ndim == 1:
        if (terms := _cross_entropy(y, z, None)) is None:
            return None
        return float(terms.sum() if weight is None else weight @ terms)
    sums = _sum_rows(np.exp(z))
    if not _is_within(sums, UNDERFLOW_MARGIN, np.inf):
        return None
    logs = _sum_rows(y) * np.log(sums)
    if weight is None:
        products = float(np.vdot(y, z))
    else:
        logs, products = weight * logs, float(weight @ np.einsum("ik,ik->i", y, z))
    # Logarithms of both signs would hide how much cancels, so add to both sides until none is < 0.
    first = float(np.abs(logs).sum())
    return _subtract_if_accurate(first, products + (first - float(logs.sum())), y, weight)


def _loss_from_logits(y: Floats, z: Floats, out: Floats) -> Floats | None:
    """log(1 + e^−margin), for 0/1 labels."""
    if not _is_binary(y):
        return None
    np.multiply(1 - 2 * y, z, out=out)
    np.log1p(np.exp(out, out=out), out=out)
    return out if out[out.argmax()] < np.inf else None


def _cross_entropy(y: Numbers, z: Floats, out: Floats | None) -> Floats | None:
    """log(1 + Σ e^z of the other classes / e^z of the true one), for class indices."""
    if y.ndim == 2:
        return None
    e, true_index = np.exp(z, order="C"), np.arange(0, z.size, z.shape[1]) + y
    true_exp = e.take(true_index)
    e.ravel()[true_index] = 0
    other_exp = _sum_rows(e)
    odds = other_exp / true_exp
    if (
        _is_within(true_exp, UNDERFLOW_MARGIN, np.inf)
        and other_exp[other_exp.argmin()] > UNDERFLOW_MARGIN
        and _is_within(odds, 0, np.inf)
    ):
        return np.asarray(np.log1p(odds, out=out))
    return None


def _softmax(z: Floats, out: Floats) -> Floats | None:
    """e^z / Σ e^z, without first subtracting the largest logit."""
    sums = _sum_rows(np.exp(z, out=out))
    if not _is_within(sums, UNDERFLOW_MARGIN, 1 / UNDERFLOW_MARGIN):
        return None
    # Dividing by a sum below 1 would magnify what underflow has lost, except for a masked logit.
    if sums.min() < 1 and ((out < UNDERFLOW_MARGIN) & (z > MAX_MASKED_LOGIT)).any():
        return None
    out *= (1 / sums)[:, None]
    return out


def _is_binary(y: Floats) -> bool:
    return bool(np.count_nonzero(y == 0) + np.count_nonzero(y == 1) == y.size)


def _is_within(values: Floats, low: float, high: float) -> bool:
    """Return True if all `values` lie strictly between `low` and `high`. NaN does not."""
    return bool(low < values[values.argmin()] and values[values.argmax()] < high)


def _sum_logs(factors: Floats, weight: Floats | None) -> float:
    """Σ weight × log factor; with no weights, log |Π factors|. NaN if a product underflows."""
    if weight is not None:
        return float(weight @ np.log(factors, out=factors))
    remainder = len(factors) % FACTORS_PER_LOG
    products = factors[remainder:].reshape(FACTORS_PER_LOG, -1).prod(axis=0)
    products = np.abs(np.concatenate([products, factors[:remainder]]) if remainder else products)
    return (
        float(np.log(products).sum()) if products[products.argmin()] > UNDERFLOW_MARGIN else np.nan
    )


def _subtract_if_accurate(
    first: float, second: float, y: Numbers, weight: Floats | None
) -> float | None:
    """Return `first − second`, or None if it is too small or cancellation loses two digits."""
    minimum = MIN_MEAN_LOSS * (len(y) if weight is None else weight.sum())
    return first - second if max(minimum, first / 100) < first - second < np.inf else None


def _sum_rows(matrix: Floats) -> Floats:
    """Sum each row. `ndarray.sum` is slow along short rows, but rounds less along long ones."""
    K = matrix.shape[1]
    return np.asarray(matrix @ np.ones(K) if K < MIN_WIDE_COLUMNS else matrix.sum(axis=1))


ELEMENTWISE_FAST_PATHS: dict[Formula, Callable[..., Floats | None]] = {
    formulas.loss_from_logits: _loss_from_logits,
    formulas.cross_entropy: _cross_entropy,
    formulas.softmax: _softmax,
}
SUM_FAST_PATHS: dict[Formula, Callable[..., float | None]] = {
    formulas.loss: _sum_loss,
    formulas.loss_from_logits: _sum_loss_from_logits,
    formulas.cross_entropy: _sum_cross_entropy,
}
