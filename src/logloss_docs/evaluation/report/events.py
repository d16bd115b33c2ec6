"""Reduces K classes to binary events: the top class is right, or one class against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logloss_docs.evaluation.isotonic import argsort_scores
from logloss_docs.evaluation.sample import Predictions, Sample
from logloss_docs.formulas import Floats

TRANSPOSED_COLUMNS = 64  # a strided column costs a cache miss per row, so copy this many at once


@dataclass(frozen=True, eq=False)
class Event:
    """Binary labels and their probabilities. `class_index` is None for the top class."""

    class_index: int | None
    sample: Sample
    p: Floats

    @cached_property
    def weight_ratio(self) -> float:
        """A positive's weight over a negative's: the geometric mean over neighbours in `p`."""
        order = argsort_scores(self.p)
        label_steps = np.diff(self.sample.y[order])
        flips = np.flatnonzero(np.abs(label_steps) == 1)
        ratios = self.sample.weight[order[flips + 1]] / self.sample.weight[order[flips]]
        return float(np.exp((label_steps[flips] * np.log(ratios)).mean())) if len(flips) else 1.0


def get_event(sample: Sample, p: Floats, class_index: int | None) -> Event:
    """Return the event that the label is `class_index`, or the top class if that is None."""
    if p.ndim == 1 and class_index is not None:
        return Event(1, sample, p)
    if p.ndim == 1:
        is_right = sample.get_class_labels(p > 0.5)
        return Event(None, _binarize_sample(sample, is_right), np.maximum(p, 1 - p))
    indices = p.argmax(axis=1) if class_index is None else class_index
    labels = _binarize_sample(sample, sample.get_class_labels(indices))
    return Event(class_index, labels, p[np.arange(len(p)), indices])


def get_main_event(predictions: Predictions) -> Event:
    """Return the event of class 1, or for more than two classes that of the top class."""
    sample = predictions.sample
    return get_event(sample, predictions.p, 1 if sample.class_count == 2 else None)


def iterate_class_events(sample: Sample, p: Floats) -> Iterator[Event]:
    """Yield the one-vs-rest event of each column of `p`."""
    for start in range(0, p.shape[1], TRANSPOSED_COLUMNS):
        columns = np.ascontiguousarray(p[:, start : start + TRANSPOSED_COLUMNS].T)
        for index, column in enumerate(columns, start):
            yield Event(index, _binarize_sample(sample, sample.get_class_labels(index)), column)


def _binarize_sample(sample: Sample, y: Floats) -> Sample:
    return replace(sample, y=y, class_count=2)
