"""Converts predictions to finite logits, which calibrators need."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs import _chunked, formulas
from logloss_docs.evaluation.sample import MAX_PROBABILITY, MIN_PROBABILITY, Predictions, Rows
from logloss_docs.formulas import Floats

MAX_LOGIT = 1e4  # beyond this a logit is a mask, such as −1e9, and is treated as infinite
DEFAULT_CLIP = 1e-15


@dataclass(frozen=True, eq=False)
class ClippedLogits:
    """Predictions that are converted to logits when sliced, so that no large copy is made.

    For two classes the log-odds are clipped to `limits`. For more, the log-probabilities are
    clipped at `limits[0]`, and a slice holds them up to a constant for each row. If `limits` is
    None, `values` holds such logits already.
    """

    values: NDArray[Any]
    from_logits: bool
    limits: tuple[float, float] | None

    def __getitem__(self, chunk: slice) -> Floats:
        values = self.values[chunk].astype(np.float64, copy=False)
        if self.limits is None:
            return values
        if values.ndim == 1:
            if self.from_logits:
                return values.clip(*self.limits)
            z = np.asarray(_chunked.apply_elementwise(formulas.logit, values, shape=values.shape))
            return z.clip(*self.limits, out=z)
        if not self.from_logits:
            return np.asarray(np.maximum(np.log(values), self.limits[0]))
        if np.ptp(values) + np.log(values.shape[1]) < -self.limits[0]:  # nothing to clip
            return values
        return np.asarray(np.maximum(_log_softmax(values), self.limits[0]))

    def take(self, rows: Rows | slice) -> ClippedLogits:
        """Return the predictions of `rows`."""
        return replace(self, values=self.values[rows])

    def materialize(self) -> ClippedLogits:
        """Convert every row now, for a caller that makes many passes over them."""
        if self.limits is None:
            return self
        z = np.empty(self.values.shape)
        for chunk in _chunked.split_chunks(z):
            z[chunk] = self[chunk]
        return ClippedLogits(z, from_logits=True, limits=None)


def clip_logits(predictions: Predictions) -> ClippedLogits:
    """Return `predictions` as logits, in which an exact 0 is half the least other probability."""
    return ClippedLogits(predictions.values, predictions.from_logits, _find_limits(predictions))


def _find_limits(predictions: Predictions) -> tuple[float, float]:
    values = predictions.values
    if predictions.from_logits and max(-float(values.min()), float(values.max())) < MAX_LOGIT / 4:
        return -MAX_LOGIT, MAX_LOGIT
    if values.ndim == 2:
        return _find_log_margin(values, predictions.from_logits), 0.0
    if predictions.from_logits:
        # These are log(p) and log(1 − p).
        log_p = (-formulas.loss_from_logits(np.full(1, y), values) for y in (1, 0))
        margins = np.array([_get_log_margin(*_find_min_finite(side)) for side in log_p])
    else:
        margins = np.array([_find_log_margin(side, False) for side in (values, 1 - values)])
        margins[1] = max(margins[1], np.log(1 - MAX_PROBABILITY))
    low, negated_high = margins - np.log1p(-np.exp(margins))
    return float(low), float(-negated_high)


def _find_log_margin(values: NDArray[Any], from_logits: bool) -> float:
    """Return the log of the probability at which to clip `values`."""
    if not from_logits:
        minimum = float(values.min())
        min_positive = minimum or float(values.min(where=values > 0, initial=1))
        return _get_log_margin(np.log(max(min_positive, MIN_PROBABILITY)), has_zeros=not minimum)
    chunks = (values[chunk].astype(np.float64) for chunk in _chunked.split_chunks(values))
    minima, zero_flags = zip(*(_find_min_finite(_log_softmax(z)) for z in chunks), strict=True)
    return _get_log_margin(min(minima), any(zero_flags))


def _find_min_finite(log_p: Floats) -> tuple[float, bool]:
    """Return the least log-probability above −MAX_LOGIT, and whether there are others."""
    is_finite = log_p > -MAX_LOGIT
    return float(log_p.min(where=is_finite, initial=0)), not is_finite.all()


def _get_log_margin(minimum: float, has_zeros: bool) -> float:
    if has_zeros:
        return float(min(minimum, np.log(0.1)) - np.log(2))
    return float(min(minimum, np.log(DEFAULT_CLIP)))


def _log_softmax(z: Floats) -> Floats:
    # The top class's log-probability is minus its cross-entropy. The others differ by their gap.
    top = z.max(axis=1, keepdims=True)
    gap = np.where(z == top, 0, top - z)
    return -gap - formulas.cross_entropy(z.argmax(axis=1), z)[:, None]
