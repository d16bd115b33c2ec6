"""Isotonic regression: the non-decreasing function of a score that has the least log loss."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logloss_docs import formulas
from logloss_docs.evaluation.sample import Rows
from logloss_docs.formulas import Floats


@dataclass(frozen=True, eq=False)
class ScoreCounts:
    """Each distinct score in increasing order, with its rows' positive and total weight."""

    score: Floats
    positive: Floats
    weight: Floats


@dataclass(frozen=True, eq=False)
class StepFunction:
    """Steps of the given `weight`, whose scores from `first` to `last` are positive at `rate`."""

    first: Floats
    last: Floats
    rate: Floats
    weight: Floats

    def compute_loss(self) -> float:
        """Return the log loss of predicting each step's own rate."""
        return float(np.average(formulas.loss(self.rate, self.rate), weights=self.weight))

    def get_knots(self, max_count: int | None = None) -> tuple[Floats, Floats]:
        """Return the scores and rates at the steps' ends, evenly downsampled to `max_count`."""
        scores = np.stack([self.first, self.last], axis=1).ravel()
        indices = _find_run_starts(scores[1:] > scores[:-1])
        if max_count and len(indices) > max_count:
            indices = indices[np.linspace(0, len(indices) - 1, max_count).round().astype(np.intp)]
        return scores[indices], self.rate.repeat(2)[indices]


def count_by_score(y: Floats, score: Floats, weight: Floats) -> ScoreCounts:
    """Sort the rows by `score`, and pool ties."""
    if (weight == 1).all() and ((y == 0) | (y == 1)).all() and score.min() >= 0:
        # Non-negative floats sort as their bits do, so the label can replace the sign bit.
        keys = np.sort(np.ascontiguousarray(score).view(np.uint64) << 1 | y.astype(np.uint64))
        score, positive = (keys >> 1).view(np.float64), (keys & 1).astype(np.float64)
    elif (score[1:] >= score[:-1]).all():  # files are often sorted already
        positive = weight * y
    else:
        order = argsort_scores(score)
        score, positive, weight = score[order], (weight * y)[order], weight[order]
    if (increases := score[1:] > score[:-1]).all():
        return ScoreCounts(score, positive, weight)
    starts = _find_run_starts(increases)
    return ScoreCounts(
        score[starts], np.add.reduceat(positive, starts), np.add.reduceat(weight, starts)
    )


def argsort_scores(score: Floats) -> Rows:
    """Return `score.argsort(kind="stable")`, which is several times as slow as `np.sort`."""
    # Sort with each index in place of its score's last bits. That leaves little to reorder.
    index_mask = (1 << len(score).bit_length()) - 1
    keys = np.ascontiguousarray(score).view(np.int64) & ~index_mask
    keys |= np.arange(len(score))
    keys.sort()
    order = (keys & index_mask).astype(np.intp, copy=False)
    return order[score[order].argsort(kind="stable")]


def fit_isotonic(counts: ScoreCounts) -> StepFunction:
    """Return the isotonic regression of the labels on the score."""
    starts = pool_adjacent_violators(counts.positive, counts.weight)
    weight = np.add.reduceat(counts.weight, starts)
    rate = np.add.reduceat(counts.positive, starts) / weight
    ends = np.append(starts[1:], 0) - 1
    return StepFunction(counts.score[starts], counts.score[ends], rate, weight)


def pool_adjacent_violators(positive: Floats, weight: Floats) -> Rows:
    """Pool neighbours until `positive / weight` increases, and return each pool's first index."""
    starts, work_budget = np.arange(len(weight)), 4 * len(weight) + 50_000
    while work_budget > 0:
        rate = positive / weight
        if (increases := rate[1:] > rate[:-1]).all():
            return starts
        if np.count_nonzero(~increases) < len(increases) // 100:
            _extend_first_violation(increases, rate, positive, weight)
        run_starts = _find_run_starts(increases)  # pools every decreasing run at once
        positive, weight = (
            np.add.reduceat(positive, run_starts),
            np.add.reduceat(weight, run_starts),
        )
        starts, work_budget = starts[run_starts], work_budget - len(rate) - 500

    # Many heavy violations would take one vectorised round each. A stack takes one pass.
    stack: list[tuple[int, float, float]] = []
    for start, hits, total in zip(starts.tolist(), positive.tolist(), weight.tolist(), strict=True):
        while stack and stack[-1][1] / stack[-1][2] >= hits / total:
            start, previous_hits, previous_total = stack.pop()
            hits, total = hits + previous_hits, total + previous_total
        stack.append((start, hits, total))
    return np.array([start for start, _, _ in stack], dtype=np.intp)


def compute_auc(counts: ScoreCounts) -> float | None:
    """Return the probability that a positive outscores a negative, with a tie counted as half."""
    negative = counts.weight - counts.positive
    if not (pair_count := counts.positive.sum() * negative.sum()):
        return None
    return float(counts.positive @ (negative.cumsum() - negative / 2) / pair_count)


def _extend_first_violation(
    increases: NDArray[np.bool_], rate: Floats, positive: Floats, weight: Floats
) -> None:
    """Clear `increases` for every neighbour that the first violation would absorb, on each side.

    A heavy violation otherwise absorbs only one neighbour per round.
    """
    index = int(increases.argmin())
    for side, is_beyond, flags in (
        (slice(index + 1, None, -1), np.less, increases[index::-1]),
        (slice(index, None), np.greater, increases[index:]),
    ):
        pooled_rate = positive[side].cumsum()
        pooled_rate /= weight[side].cumsum()
        is_ordered = is_beyond(rate[side][1:], pooled_rate[:-1])
        flags[: np.append(is_ordered, True).argmax()] = False


def _find_run_starts(increases: NDArray[np.bool_]) -> Rows:
    return np.flatnonzero(np.append(True, increases))
