"""Validated labels, weights and predictions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs import _chunked, formulas
from logloss_docs.formulas import Classes, Floats

type Rows = NDArray[np.intp]

# The float64 values nearest to 0 and 1 that stand for a finite logit.
MIN_PROBABILITY, MAX_PROBABILITY = 1e-300, 1 - 2.0**-53


@dataclass(frozen=True, eq=False)
class Sample:
    """Labels, with their weights and their dependence structure.

    Attributes:
        y: For two classes, floats in [0, 1] of shape (n,). For more, class indices of shape (n,),
            or soft labels of shape (n, K).
        class_count: K.
        weight: Positive weights, scaled so that 1 is about one case.
        input_rows: Each row's index in the caller's input.
        groups: Each row's group index, if only the groups are independent.
        has_counts: Whether each weight is a number of separate cases.
    """

    y: Classes
    class_count: int
    weight: Floats
    input_rows: Rows
    groups: Rows | None = None
    has_counts: bool = False

    def take(self, rows: Rows | slice, weight: Floats | None = None) -> Sample:
        """Return the subsample of `rows`, with `weight` in place of their weights if given."""
        return replace(
            self,
            y=self.y[rows],
            weight=self.weight[rows] if weight is None else weight,
            input_rows=self.input_rows[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def mean(self, values: Floats) -> float:
        """Return the weighted mean of one value per row."""
        return float(self.weight @ values / self.total_weight)

    def compute_losses(self, p: Floats, eps: float = 0.0) -> Floats:
        """Return each row's log loss, with `p` clipped to [eps, 1 − eps]."""
        loss = formulas.loss if p.ndim == 1 else formulas.class_loss
        p = p.clip(eps, 1 - eps) if eps else p
        return np.asarray(_chunked.apply_elementwise(loss, self.y, p, shape=(len(p),)))

    def compute_logit_losses(self, z: Floats) -> Floats:
        """Return each row's log loss, from logits `z`."""
        loss = formulas.loss_from_logits if z.ndim == 1 else formulas.cross_entropy
        return np.asarray(_chunked.apply_elementwise(loss, self.y, z, shape=(len(z),)))

    def get_class_labels(self, class_index: int | NDArray[Any]) -> Floats:
        """Return each row's one-vs-rest label for `class_index`, which may differ by row."""
        if self.class_count == 2:
            return np.where(class_index, self.y, 1 - self.y)
        if self.y.ndim == 1:
            return np.asarray(self.y == class_index, dtype=np.float64)
        return np.asarray(self.y[np.arange(len(self.y)), class_index])

    def sum_by_class(self, values: Floats) -> Floats:
        """Return Σᵢ values[i] × y[i, k] for each class k, with y in one-hot form."""
        if self.class_count == 2:
            return np.array([values @ (1 - self.y), values @ self.y])
        if self.y.ndim == 1:
            return sum_by_index(self.y, values, self.class_count)
        return np.asarray(values @ self.y)

    def select_by_label(self, values: Floats) -> Floats:
        """Return Σₖ y[i, k] × values[i, k] for each row i. `values` has shape (n, K), K > 2."""
        if self.y.ndim == 1:
            return np.asarray(values[np.arange(len(values)), self.y])
        return np.asarray(np.einsum("ik,ik->i", self.y, values))

    @cached_property
    def total_weight(self) -> np.float64:
        """The sum of the weights."""
        return self.weight.sum()

    @cached_property
    def base_rates(self) -> Floats:
        """Each class's share of the weight."""
        totals = self.sum_by_class(self.weight)
        return np.asarray(totals / totals.sum())

    @cached_property
    def case_counts(self) -> Floats:
        """Kish's effective number of cases of each class."""
        squares = self.sum_by_class(self.weight * self.case_weight)
        return np.nan_to_num(self.sum_by_class(self.weight) ** 2 / squares)

    @cached_property
    def has_fractional_labels(self) -> bool:
        """Whether any label lies strictly between 0 and 1."""
        return self.y.dtype.kind == "f" and bool(((self.y > 0) & (self.y < 1)).any())

    @cached_property
    def has_soft_labels(self) -> bool:
        """Whether most labels lie strictly between 0 and 1."""
        return self.y.dtype.kind == "f" and bool(np.mean((self.y > 0) & (self.y < 1)) > 0.5)

    @cached_property
    def has_unit_weights(self) -> bool:
        """Whether every weight is 1, so that multiplying by them can be skipped."""
        return bool((self.weight == 1).all())

    @cached_property
    def has_unequal_weights(self) -> bool:
        """Whether cases differ in weight, which counted cases do not."""
        return not self.has_counts and bool(np.ptp(self.weight))

    @property
    def is_simple_random(self) -> bool:
        """Whether the cases are independent, and of equal weight."""
        return self.groups is None and not self.has_unequal_weights

    @cached_property
    def case_weight(self) -> Floats:
        """The weight of one case in each row."""
        return np.ones(len(self.y)) if self.has_counts else self.weight

    @property
    def row_count(self) -> int:
        """The number of input rows. A row of counts may have been split by class."""
        return 1 + int(np.count_nonzero(np.diff(self.input_rows)))

    @cached_property
    def effective_size(self) -> float:
        """Kish's effective number of independent units (groups, or else cases): (Σw)² / Σw²."""
        total = self.total_weight
        if self.groups is None:
            return float(total**2 / (self.weight @ self.case_weight))
        return float(total**2 / np.square(sum_by_index(self.groups, self.weight)).sum())


@dataclass(frozen=True, eq=False)
class Predictions:
    """One model's output on `sample`, in the scale in which it was given.

    Attributes:
        sample: The labels.
        values: Probabilities or logits, of shape (n,) for two classes and (n, K) for more.
            A matrix keeps its dtype, so that a large one is never copied.
        from_logits: Whether `values` holds logits.
        exact_losses: Each row's loss, if it cannot be recovered from `values`.
    """

    sample: Sample
    values: NDArray[Any]
    from_logits: bool = False
    exact_losses: Floats | None = None

    @cached_property
    def p(self) -> Floats:
        """The probabilities. A finite logit never gives exactly 0 or 1."""
        values = self.values.astype(np.float64, copy=False)
        if not self.from_logits:
            return values
        p = compute_probabilities(values)
        if (is_infinite := np.isinf(values)).any():
            p[is_infinite] = values[is_infinite] > 0
        return p

    @cached_property
    def losses(self) -> Floats:
        """Each row's log loss."""
        if self.exact_losses is not None:
            return self.exact_losses
        if self.from_logits:
            return self.sample.compute_logit_losses(self.values.astype(np.float64, copy=False))
        return self.sample.compute_losses(self.p)


def compute_probabilities(z: Floats) -> Floats:
    """Return the sigmoid of a vector, or the softmax of each row, strictly inside (0, 1)."""
    link = formulas.sigmoid if z.ndim == 1 else formulas.softmax
    p = np.asarray(_chunked.apply_elementwise(link, z, shape=z.shape))
    return p.clip(MIN_PROBABILITY, MAX_PROBABILITY, out=p)


def expand_binary(values: Floats) -> Floats:
    """Return labels or probabilities with one column per class, even if there are only two."""
    return values if values.ndim == 2 else np.stack([1 - values, values]).T


def sum_by_index(indices: Rows, values: Floats, length: int = 0) -> Floats:
    """Return the sum of `values` for each index, in an array of at least `length` entries."""
    return np.bincount(indices, values, length).astype(np.float64, copy=False)
