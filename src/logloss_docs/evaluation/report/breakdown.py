"""Breaks the loss down by row, by class and by segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logloss_docs import formulas
from logloss_docs.evaluation.factorization import renumber_codes
from logloss_docs.evaluation.intervals import Estimate, estimate_loss
from logloss_docs.evaluation.report.analysis import Analysis
from logloss_docs.evaluation.report.events import get_main_event
from logloss_docs.evaluation.report.formatting import format_name, format_percent
from logloss_docs.evaluation.report.model_evaluation import ModelEvaluation
from logloss_docs.evaluation.report.segments import MAX_UNBINNED_VALUES, OTHERS, Segments
from logloss_docs.evaluation.sample import Predictions, Sample, sum_by_index
from logloss_docs.formulas import Floats

COSTLIEST_ROW_COUNT = 5
MAX_LISTED = 20  # classes or segments, once there are too many to list them all


@dataclass(frozen=True)
class CostlyRow:
    """One row's loss, and its `fraction` of the total if that is finite."""

    row: int | str
    label: str
    p: float
    loss: float
    fraction: float | None


@dataclass(frozen=True)
class ClassLoss:
    """One class's share of the weight, and each model's mean −log(p) over its cases."""

    name: str
    fraction: float
    losses: dict[str, float]


@dataclass(frozen=True)
class SegmentResult:
    """One model in one segment. For K classes, the two rates are those of the top class."""

    loss: Estimate
    predicted: float
    observed: float
    is_miscalibrated: bool


@dataclass(frozen=True)
class SegmentSummary:
    """One segment's size and baseline, and each model's result in it."""

    label: str
    row_count: int
    baseline: float
    results: dict[str, SegmentResult]


@dataclass(frozen=True)
class Breakdown:
    """The three breakdowns. `costliest_rows` is keyed by the model's name."""

    costliest_rows: dict[str, list[CostlyRow]]
    classes: list[ClassLoss]
    segments: list[SegmentSummary]


def compute_breakdown(analysis: Analysis, row_names: Sequence[Any] | None) -> Breakdown:
    """Return the breakdowns of every model. Without `row_names`, a row is named by its index."""
    models, rates = analysis.models, analysis.sample.base_rates
    class_losses = {model.name: _compute_class_losses(model.predictions) for model in models}
    return Breakdown(
        {model.name: _find_costliest_rows(analysis, model, row_names) for model in models},
        [
            ClassLoss(
                analysis.class_names[index],
                float(rates[index]),
                {name: float(losses[index]) for name, losses in class_losses.items()},
            )
            for index in np.flatnonzero(rates)
        ],
        _summarize_segments(analysis, analysis.segments) if analysis.segments else [],
    )


def _find_costliest_rows(
    analysis: Analysis, model: ModelEvaluation, row_names: Sequence[Any] | None
) -> list[CostlyRow]:
    """Return the rows of greatest weighted loss, the earliest first among ties."""
    sample, p, losses = analysis.sample, model.predictions.p, model.predictions.losses
    costs = sample.weight * losses
    rounded = costs.astype(np.float32)  # so that a last digit cannot change the order
    count = min(COSTLIEST_ROW_COUNT, len(costs))
    candidates = np.flatnonzero((rounded >= np.partition(rounded, -count)[-count]) & (costs > 0))
    results = []
    for row in candidates[np.argsort(-rounded[candidates], kind="stable")[:count]]:
        y, input_row = sample.y[row], int(sample.input_rows[row])
        class_index = int(y.argmax() if y.ndim else y)
        label = analysis.class_names[class_index]
        if y.max() % 1:  # a soft label
            label = f"{label} ({format_percent(y.max())})" if y.ndim else f"{y:.3g}"
        results.append(
            CostlyRow(
                row=input_row if row_names is None else format_name(row_names[input_row]),
                label=label,
                p=float(p[row] if p.ndim == 1 else p[row, class_index]),
                loss=float(losses[row]),
                fraction=None if model.is_infinite else float(costs[row] / costs.sum()),
            )
        )
    return results


def _compute_class_losses(predictions: Predictions) -> Floats:
    """Return each class's mean loss, with a soft label counted as part of a case of each."""
    sample, totals = predictions.sample, []
    class_weights = sample.sum_by_class(sample.weight)
    if sample.y.ndim == 1 and not sample.has_fractional_labels:
        labels = sample.y.astype(np.intp)
        costs = sample.weight * predictions.losses
        return sum_by_index(labels, costs, sample.class_count) / class_weights
    for index in range(sample.class_count):
        fractions = sample.get_class_labels(index)
        rows = np.flatnonzero(fractions)
        labels = np.full(len(rows), index, np.float64 if sample.class_count == 2 else np.intp)
        relabelled = replace(sample.take(rows), y=labels)
        if sample.class_count == 2:
            losses = Predictions(
                relabelled, predictions.values[rows], predictions.from_logits
            ).losses
        else:  # one column is enough, which keeps this linear in the number of classes
            losses = formulas.loss(np.ones(len(rows)), predictions.p[rows, index])
        totals.append((relabelled.weight * fractions[rows]) @ losses)
    return np.asarray(totals / class_weights)


def _summarize_segments(analysis: Analysis, segments: Segments) -> list[SegmentSummary]:
    """Summarise every segment; or of many, the miscalibrated and the largest, and then the rest."""
    sample, models = analysis.sample, analysis.models
    flagged = {
        model.name: {
            subset.index
            for subset in model.calibration.segments
            if model.calibration.is_significant(subset)
        }
        for model in models
    }
    listed = [index for index, label in enumerate(segments.labels) if label != OTHERS]
    if len(listed) > MAX_UNBINNED_VALUES + 1:  # the extra one is for missing values
        sizes = sum_by_index(segments.indices, sample.weight)
        any_flagged = set().union(*flagged.values())
        listed.sort(key=lambda index: (index not in any_flagged, -sizes[index]))
        listed = sorted(listed[:MAX_LISTED])
    members = [(segments.labels[index], {index}) for index in listed]
    if others := set(range(len(segments.labels))) - set(listed):
        members.append((OTHERS, others))

    events = {model.name: get_main_event(model.predictions) for model in models}
    summaries = []
    for label, indices in members:
        rows = np.flatnonzero(np.isin(segments.indices, list(indices)))
        part = _renumber_groups(sample.take(rows))
        results = {
            model.name: SegmentResult(
                loss=estimate_loss(part, model.predictions.losses[rows]),
                predicted=part.mean(events[model.name].p[rows]),
                observed=part.mean(events[model.name].sample.y[rows]),
                is_miscalibrated=bool(indices & flagged[model.name]),
            )
            for model in models
        }
        baseline = formulas.entropy(part.base_rates)
        summaries.append(SegmentSummary(label, part.row_count, baseline, results))
    return summaries


def _renumber_groups(sample: Sample) -> Sample:
    if sample.groups is None:
        return sample
    return replace(sample, groups=renumber_codes(sample.groups))
