"""Preconditioning: changes of coordinates that keep the Hessian well conditioned."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logloss_docs import _chunked
from logloss_docs._solver.problem import Problem, RoundingError
from logloss_docs.formulas import Floats

MIN_EIGENVALUE_RATIO = 1e-7  # the reciprocal of the largest acceptable condition number
RANK_TOLERANCE = 1e-13  # relative singular values below this count as 0


@dataclass(frozen=True)
class Design:
    """The same model in parameters θ: the logits are θ @ A, which has a column for each example."""

    problem: Problem
    A: Floats
    centre: Floats
    basis: Floats  # θ @ basis is the weights, followed by the logit at the centre
    gram: Floats | None = (
        None  # A @ A.T / n, if the features have no outlier and no near-collinearity
    )

    @cached_property
    def root(self) -> Floats:
        """The penalty is |θ @ root|² / 2."""
        return np.asarray(np.sqrt(self.problem.l2) * self.basis[:, :-1])

    @cached_property
    def ridge(self) -> Floats:
        """The penalty's Hessian."""
        return np.asarray(self.root @ self.root.T)

    def get_coefficients(self, theta: Floats) -> tuple[Floats, float]:
        """Return the w and b that correspond to `theta`."""
        coefficients = theta @ self.basis
        return coefficients[:-1], float(coefficients[-1] - coefficients[:-1] @ self.centre)


def standardise(problem: Problem) -> Design:
    """Centre and scale the features, add the bias as the last, and drop any that are redundant."""
    n, d = problem.X.shape
    A = np.empty((d + 1, n))
    A[d] = 1
    for chunk in _chunked.split_chunks(problem.X):
        A[:d, chunk] = problem.X[chunk].T
    centre, spread = estimate_centre_and_spread(problem.X)
    if centre.any():
        A[:d] -= centre[:, None]

    # A feature far from 0 was rounded more coarsely, so its variation counts for less.
    scale = spread + np.abs(centre) / 256 + np.sqrt(problem.l2)
    inverse_scale = np.ones(d + 1)
    inverse_scale[:d] = np.where(spread > 0, 1 / scale, 0)  # 0 removes a constant feature
    if not (usable := np.isfinite(scale + inverse_scale[:d])).all():
        raise ValueError(f"X[:, {usable.argmin()}] is at the limits of float64. Change its units.")
    A *= inverse_scale[:, None]

    if d < n:
        gram = A @ A.T / n
        design = Design(problem, A, centre, np.diag(inverse_scale), gram)
        if _is_well_conditioned(gram + design.ridge):
            return design
    # A penalty decides how collinear features share their weight. Without one, keep just one.
    kept = np.flatnonzero(inverse_scale) if problem.l2 else find_independent_rows(A)
    for row, feature in enumerate(kept):
        A[row] = A[feature]
    basis = (kept[:, None] == np.arange(d + 1)) * inverse_scale
    return Design(problem, A[: len(kept)], centre, basis)


def spans_all_rows(design: Design, X: Floats) -> bool:
    """Return True if `design`, made from a subsample of `X`, is well conditioned and has X's rank.

    That is so if each dropped feature is the same combination of the others on every row of `X`,
    as with a full set of dummy variables.
    """
    gram = design.A @ design.A.T / design.A.shape[1]
    if design.problem.l2 or not _is_well_conditioned(gram):
        return False
    dropped = ~design.basis[:, :-1].any(axis=0)
    targets = design.problem.X[:, dropped]
    # Measured from its first value, a constant feature has no rounding error.
    combinations = np.linalg.lstsq(design.A.T, targets - targets[0])[0].T @ design.basis
    combinations[:, -1] += targets[0]
    null_vectors = combinations[:, :-1] - np.eye(len(dropped))[dropped]
    residuals = (
        null_vectors @ X.T + (combinations[:, -1] - combinations[:, :-1] @ design.centre)[:, None]
    )
    return bool(
        (np.abs(residuals).max(axis=1, initial=0) <= RANK_TOLERANCE * np.ptp(targets, axis=0)).all()
    )


def estimate_centre_and_spread(X: Floats) -> tuple[Floats, Floats]:
    """Return each feature's median and median absolute deviation, from a sample of rows."""
    sample = np.sort(X[:: len(X) // 32 + 1], axis=0)
    middle = (len(sample) - 1) // 2
    median = sample[middle]
    spread = np.sort(np.abs(sample - median), axis=0)[len(sample) // 2]
    centre = np.where(np.abs(median) > 2 * spread, median, 0)  # the rest are near enough to 0
    for j in np.flatnonzero((centre != 0) | (spread == 0)):
        column = np.ascontiguousarray(X[:, j])
        # If most values are a huge sentinel, subtracting it would round away the others.
        if centre[j] and not _is_centring_exact(column, centre[j]):
            centre[j] = spread[j] = 0
        if spread[j] == 0 and len(deviations := np.abs(column[column != centre[j]] - centre[j])):
            spread[j] = np.partition(deviations, len(deviations) // 4)[len(deviations) // 4]
    return centre, spread


def pivot_outliers(design: Design, theta: Floats, column_weights: Floats) -> tuple[Design, Floats]:
    """The same model and θ, in coordinates where each dominant example has an axis of its own.

    An example that is huge in several features dominates their part of the Hessian, and the other
    examples are rounded away. Gaussian elimination, largest entry first, subtracts one of those
    features from the rest, until the example is huge in that one only.
    """
    n = design.A.shape[1]
    matrix, theta = np.hstack([design.A, design.basis]), theta.copy()
    penalty = np.full(design.root.shape[1], np.sqrt(design.problem.l2))
    column_weights = np.concatenate([column_weights, penalty, [0]])
    for k in range(len(matrix) - 1):
        sizes = np.abs(matrix[k:]) * column_weights
        row, column = divmod(int(sizes.argmax()), sizes.shape[1])
        if not sizes[row, column] > 0:
            break
        matrix[[k, k + row]], theta[[k, k + row]] = matrix[[k + row, k]], theta[[k + row, k]]
        remaining, multiples = matrix[k + 1 :], matrix[k + 1 :, column] / matrix[k, column]
        update = np.outer(multiples, matrix[k])
        remaining -= update
        remaining[np.abs(remaining) < 1e-15 * np.abs(update)] = (
            0  # nothing but rounding error is left
        )
        theta[k] += multiples @ theta[k + 1 :]
    return replace(design, A=matrix[:, :n], basis=matrix[:, n:], gram=None), theta


def _is_centring_exact(column: Floats, centre: float) -> bool:
    return bool((np.abs(column - centre + centre - column) <= 1e-12 * np.abs(column)).all())


def _is_well_conditioned(matrix: Floats) -> bool:
    """Return True if no eigenvalue is tiny: Cholesky fails unless all are positive."""
    margin = MIN_EIGENVALUE_RATIO * matrix.max()
    try:
        np.linalg.cholesky(matrix - margin * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(margin))


def compute_span(A: Floats) -> tuple[Floats, Floats]:
    """Return an orthonormal basis of the columns of A / units, and `units`, one per row."""
    largest = np.maximum(A.max(axis=1, initial=1), -A.min(axis=1, initial=0))
    if not np.isfinite(largest).all():
        raise RoundingError
    units = np.ones(len(A))
    directions = _compute_row_basis(A, units)
    # An outlier's ordinary features are lost beside its huge one. They show in other units.
    if len(directions) < len(A) and largest.max() > 1000:
        if len(rescaled := _compute_row_basis(A, largest)) > len(directions):
            directions, units = rescaled, largest
        if len(directions) < len(A) and largest.max() > 0.1 / RANK_TOLERANCE:
            raise RoundingError
    return directions, units


def find_independent_rows(A: Floats) -> NDArray[np.intp]:
    """Return the indices of a maximal independent set of rows of `A`, including the last."""
    is_nonzero = A.any(axis=1)
    directions, _ = compute_span(A)
    if len(directions) == is_nonzero.sum():
        return np.flatnonzero(is_nonzero)
    kept = [len(A) - 1]
    while len(kept) < len(directions):
        # Gram–Schmidt: project out the last pivot, and choose the first row with a large residual.
        pivot = directions[:, kept[-1]] / np.linalg.norm(directions[:, kept[-1]])
        directions = directions - np.outer(pivot, pivot @ directions)
        residual_norms = np.linalg.norm(directions, axis=0)
        kept.append(int(np.argmax(residual_norms > residual_norms.max() / 4)))
    return np.sort(kept)


def normalise_columns(A: Floats) -> Floats:
    """Divide each column of `A` by its largest magnitude, which keeps every logit's sign."""
    return np.asarray(A / np.abs(A).max(axis=0))


def _compute_row_basis(A: Floats, units: Floats) -> Floats:
    # A @ A.T squares small numbers into rounding error, and a QR decomposition does not.
    R = np.zeros((1, len(A)))
    for chunk in _chunked.split_chunks(A.T, minimum=4 * len(A)):
        examples = normalise_columns(A[:, chunk] / units[:, None]).T
        R = np.asarray(np.linalg.qr(np.vstack([R, examples]), mode="r"))
    _, sizes, directions = np.linalg.svd(R, full_matrices=False)
    return np.asarray(directions[sizes > RANK_TOLERANCE * sizes[0]])
