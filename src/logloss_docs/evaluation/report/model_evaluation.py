"""Computes everything that the report says about one model, except the recommendation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logloss_docs import _chunked, formulas
from logloss_docs.evaluation import isotonic
from logloss_docs.evaluation.clipping import ClippedLogits, clip_logits
from logloss_docs.evaluation.decomposition import Decomposition, split_loss
from logloss_docs.evaluation.intervals import Estimate, estimate_loss
from logloss_docs.evaluation.recalibration import Method, Repair, fit_knots
from logloss_docs.evaluation.report import assumptions, calibration, cross_validation, diagnostics
from logloss_docs.evaluation.report.baseline import Baseline, Skill, estimate_skill
from logloss_docs.evaluation.report.coefficients import estimate_intercept, estimate_slope
from logloss_docs.evaluation.report.cross_validation import Folds, Trial
from logloss_docs.evaluation.report.events import get_event, get_main_event, iterate_class_events
from logloss_docs.evaluation.report.segments import Segments
from logloss_docs.evaluation.report.subsets import Subset
from logloss_docs.evaluation.sample import Predictions, Rows, Sample
from logloss_docs.evaluation.scaling import Scaling, fit_scaling
from logloss_docs.formulas import Floats

SKLEARN_CLIP = float(np.finfo(np.float64).eps)
CLIPS = (1e-15, 1e-6, 1e-3, SKLEARN_CLIP)
RANKING_CLIP = 1e-6
MIN_CASES = 10  # outside the commonest class. With fewer, the intervals are unreliable
MAX_SLIGHT_GAIN = 0.002  # as a share of the loss

type ProgressStep = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Context:
    """What the evaluations of all the models share."""

    sample: Sample
    class_names: list[str]
    segments: Segments | None
    baseline: Baseline
    folds: Folds | None

    @property
    def segment_indices(self) -> Rows | None:
        """Each row's segment, if there are segments."""
        return self.segments.indices if self.segments else None


@dataclass(frozen=True)
class Scores:
    """The metrics that are shown beside the log loss."""

    accuracy: float
    auc: float | None
    brier: float


@dataclass(frozen=True, eq=False)
class Recalibration:
    """A calibrator that lowers the held-out loss, and any material error that it leaves."""

    repair: Repair
    trial: Trial
    held_out_losses: Floats
    remaining_error: Subset | None


@dataclass(frozen=True, eq=False)
class ModelEvaluation:
    """The findings about one model."""

    name: str
    predictions: Predictions
    loss: Estimate
    clipped_losses: dict[float, Estimate]  # empty unless the loss is infinite
    skill: Skill | None
    scores: Scores
    decomposition: Decomposition
    calibration: calibration.Calibration
    is_miscalibrated: bool
    slope: Estimate | None
    intercept: Estimate | None
    platt_slope: float  # defined for K classes and for separated classes too
    trials: dict[Method, Trial]
    recalibration: Recalibration | None
    diagnoses: list[diagnostics.Diagnosis]
    autocorrelation: float | None
    certain_row_count: int

    @property
    def is_infinite(self) -> bool:
        """Whether the loss is infinite."""
        return self.loss.value == np.inf

    @property
    def p_value(self) -> float:
        """The p-value of calibration, which one impossible outcome makes 0."""
        return 0.0 if self.is_infinite else self.calibration.p_value

    @property
    def certain_mistake_count(self) -> int:
        """The number of rows whose loss is infinite."""
        return int(np.isinf(self.predictions.losses).sum())

    @property
    def input_errors(self) -> list[diagnostics.Diagnosis]:
        """The diagnoses that recalibration should not be used to fix."""
        return [error for error in self.diagnoses if error.kind != "shifted_base_rate"]

    @property
    def slight_error(self) -> Subset | None:
        """The largest error, if every error is slight and recalibration gains almost nothing."""
        gain = self.recalibration.trial.gain.value if self.recalibration else 0
        if self.is_infinite or gain >= MAX_SLIGHT_GAIN * self.loss.value:
            return None
        return self.calibration.find_largest_slight_error()


def evaluate_model(
    context: Context, name: str, predictions: Predictions, start_step: ProgressStep
) -> ModelEvaluation:
    """Evaluate one model. `start_step` is called three times, with a description of each step."""
    sample, segments = context.sample, context.segment_indices
    loss = estimate_loss(sample, predictions.losses)
    is_infinite = loss.value == np.inf

    start_step(f"Testing the calibration of {name}")
    lazy_logits = clip_logits(predictions)
    logits = lazy_logits.materialize()
    scalings: dict[Method, Scaling] = {
        "temperature": fit_scaling(sample, logits, fit_bias=False),
        "platt": fit_scaling(sample, logits),
    }
    slope = intercept = shift = None
    if sample.class_count == 2:
        shift = fit_scaling(sample, logits, fit_slope=False)
        slope = estimate_slope(sample, logits[:], scalings["platt"])
        intercept = estimate_intercept(sample, logits[:], shift)
    reliabilities = calibration.compute_reliabilities(predictions, segments)
    tests = calibration.combine_tests(predictions, reliabilities, slope)

    start_step(f"Cross-validating calibrators for {name}")
    in_sample_losses = {
        method: sample.mean(scaling.compute_losses(sample, logits))
        for method, scaling in scalings.items()
    }
    if sample.class_count == 2:
        in_sample_losses["isotonic"] = reliabilities[0].steps.compute_loss()
    search = None
    if context.folds:
        search = _CalibratorSearch(
            context.folds, predictions, logits, scalings, in_sample_losses, reliabilities[0].steps
        )
    # The tests are conservative for soft labels, and cover only the means of the rarer classes.
    counts_gain = (
        sample.has_soft_labels or sample.class_count > calibration.MAX_BOOTSTRAPPED_CLASSES
    )
    has_clear_gain = search is not None and search.trials[search.method].gain.low > 1e-9
    is_miscalibrated = bool(
        is_infinite
        or tests.p_value < calibration.LEVEL
        or (counts_gain and has_clear_gain and sample.effective_size >= MIN_CASES)
    )
    recalibration = None
    if search and is_miscalibrated:
        recalibration = search.choose_recalibration(context, tests, lazy_logits)

    start_step(f"Looking for input errors in {name}")
    diagnoses = diagnostics.diagnose_input(predictions, context.class_names, is_miscalibrated)
    if is_miscalibrated and search and not diagnoses:
        diagnosis = diagnostics.detect_prior_shift(
            predictions, logits, tests.classes, scalings, shift
        )
        diagnoses = [diagnosis] if diagnosis else []
    return ModelEvaluation(
        name=name,
        predictions=predictions,
        loss=loss,
        clipped_losses={
            eps: estimate_loss(sample, sample.compute_losses(predictions.p, eps))
            for eps in CLIPS
            if is_infinite
        },
        skill=estimate_skill(sample, predictions.losses, context.baseline),
        scores=compute_scores(sample, predictions.p, _get_auc(predictions, reliabilities[0])),
        decomposition=split_loss(
            predictions, in_sample_losses.get("isotonic", in_sample_losses["platt"])
        ),
        calibration=tests,
        is_miscalibrated=is_miscalibrated,
        slope=slope.estimate if slope else None,
        intercept=intercept.estimate if intercept else None,
        platt_slope=scalings["platt"].slope,
        trials=search.trials if search else {},
        recalibration=recalibration,
        diagnoses=diagnoses,
        autocorrelation=assumptions.find_autocorrelation(
            predictions, reliabilities[0].curve, segments
        ),
        certain_row_count=assumptions.count_certain_rows(predictions),
    )


def compute_scores(sample: Sample, p: Floats, auc: float | None) -> Scores:
    """Return the accuracy and the Brier score of `p`, with `auc`."""
    brier = formulas.brier if p.ndim == 1 else formulas.class_brier
    brier_score = _chunked.compute_sum(brier, sample.y, p, weight=sample.weight)
    accuracy = sample.mean(get_event(sample, p, None).sample.y)
    return Scores(accuracy, auc, brier_score / float(sample.total_weight))


def _get_auc(predictions: Predictions, reliability: calibration.Reliability) -> float | None:
    """Return the AUC; for K classes, the one-vs-rest mean over those that occur."""
    sample = predictions.sample
    if sample.class_count == 2:
        return reliability.auc
    aucs = [
        isotonic.compute_auc(isotonic.count_by_score(event.sample.y, event.p, sample.weight))
        for event in iterate_class_events(sample, predictions.p)
    ]
    defined = [auc for auc in aucs if auc is not None]
    return float(np.mean(defined)) if defined else None


class _CalibratorSearch:
    """Cross-validates each method. `method` is the simplest that does about as well as any."""

    def __init__(
        self,
        folds: Folds,
        predictions: Predictions,
        logits: ClippedLogits,
        scalings: dict[Method, Scaling],
        in_sample_losses: dict[Method, float],
        steps: isotonic.StepFunction,
    ) -> None:
        self.predictions, self.scalings = predictions, scalings
        self.scores = logits[:] if predictions.from_logits else predictions.p
        self.losses = cross_validation.cross_validate_scalings(folds, logits, scalings)
        if folds.sample.class_count == 2:
            self.losses["isotonic"] = cross_validation.cross_validate_isotonic(folds, self.scores)
        variances = cross_validation.estimate_parameter_variances(
            get_main_event(predictions), len(steps.rate), folds.sample.class_count
        )
        self.trials = {
            method: cross_validation.estimate_gain(
                folds, predictions.losses, losses, in_sample_losses[method], variances[method]
            )
            for method, losses in self.losses.items()
        }
        self.method = cross_validation.choose_method(folds, self.losses)

    def choose_recalibration(
        self, context: Context, tests: calibration.Calibration, logits: ClippedLogits
    ) -> Recalibration | None:
        """Return `method`, or a more flexible one if only that removes the model's worst error."""
        methods = list(self.trials)
        first = None
        for method in methods[methods.index(self.method) :]:
            if self.trials[method].gain.value > 0:
                recalibration = self._fit(context, tests, logits, method)
                if not recalibration.remaining_error:
                    return recalibration
                first = first or recalibration
        return first

    def _fit(
        self,
        context: Context,
        tests: calibration.Calibration,
        logits: ClippedLogits,
        method: Method,
    ) -> Recalibration:
        sample, segments = context.sample, context.segment_indices
        assert logits.limits is not None
        curve = self.scalings.get(method) or fit_knots(
            sample, self.scores, cross_validation.MAX_KNOTS
        )
        repair = Repair(method, sample.class_count, curve, logits.limits, logits.from_logits)
        recalibrated = repair.transform(logits.values, logits.from_logits)
        remaining = calibration.find_remaining_error(tests, sample, recalibrated, segments)
        return Recalibration(repair, self.trials[method], self.losses[method], remaining)
