"""`report`: arrays, to an analysis, to a verdict and sections, to text, HTML or JSON.

analysis.py            runs the steps below, and holds their results
  model_evaluation.py    one model, with baseline, diagnostics and cross_validation
  calibration.py         its tests, with calibration_test, subsets, coefficients and events
  assumptions.py         hints of counts and of dependent rows
  ranking.py             paired comparisons
  recommendation.py      one recommendation for each model
breakdown.py           the loss by row, class and segment
verdict.py             words the analysis, with calibration_summary
sections.py            tables and plots, with diagram, made of the classes in blocks.py
serialization.py       the numbers of `to_dict()`
result.py              `Report`, with the text, HTML and SVG renderers
gate.py                the check behind --fail-if-worse
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import Any

from numpy.typing import ArrayLike

from logloss_docs import _validation
from logloss_docs.evaluation.factorization import factorize
from logloss_docs.evaluation.inputs import check_inputs, has_text
from logloss_docs.evaluation.report.analysis import run_analysis
from logloss_docs.evaluation.report.blocks import Section
from logloss_docs.evaluation.report.breakdown import compute_breakdown
from logloss_docs.evaluation.report.formatting import format_name
from logloss_docs.evaluation.report.limits import check_limits
from logloss_docs.evaluation.report.result import Report
from logloss_docs.evaluation.report.sections import build_sections
from logloss_docs.evaluation.report.segments import build_segments
from logloss_docs.evaluation.report.serialization import serialize_analysis
from logloss_docs.evaluation.report.verdict import write_verdict
from logloss_docs.formulas import ignore_float_errors

__all__ = ["Report", "report"]

STEPS_PER_MODEL = 3


@ignore_float_errors
def report(
    y_true: ArrayLike,
    p: ArrayLike | Mapping[str, ArrayLike],
    *,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    counts: bool = False,
    segment: ArrayLike | None = None,
    row_names: Sequence[Any] | None = None,
    class_names: Sequence[Any] | None = None,
    from_logits: bool | Collection[str] = False,
    progress: Callable[[float, str], object] | None = None,
) -> Report:
    """Say whether the loss is good, which model is better and calibrated, and what to do next.

    A short verdict comes first, and then its evidence: scores with intervals, paired comparisons,
    a reliability diagram, the calibration slope and intercept, the cross-validated gain from
    recalibration and its code, the costliest rows, and likely mistakes in the input. The same
    input always gives the same report.

    Calibration is tested overall, and in each range of predictions, class and segment, at 5% for
    all the tests together. For K classes, the ranges and segments are tested for the top class and
    for up to eight classes against the rest. With more classes, or soft labels, a significant gain
    from recalibration also counts as miscalibration.

    Args:
        y_true: Labels, as for `log_loss`, of rows that the models were not fitted to.
        p: One model's probabilities, as for `log_loss`, or `{name: probabilities}`.
        sample_weight: As for `compare`.
        groups: As for `compare`. Cross-validation also keeps each group in one fold.
        counts: As for `compare`.
        segment: A value for each row, such as its country. Each segment is scored and tested.
            More than 31 distinct numbers or dates are binned into five ranges.
        row_names: What to call each row, in place of its index from 0.
        class_names: The class of each column, such as `clf.classes_`; for a flat `p`, the negative
            class and then the positive. `y_true` may hold these names, or their indices.
        from_logits: Whether `p` holds logits; or the names of the models that do.
        progress: Called before each step with the share done, from 0 to 1, and a description.

    Returns:
        A `Report`, to print, to show in a notebook, or to read through `.to_dict()`.

    Raises:
        ValueError: If the input is bad, as for `log_loss`, or has more than 10 million rows,
            20 models, 1,000 classes, 30 million rows × models, or 100 million values in all.

    Examples:
        >>> from logloss_docs import load_tumours, report
        >>> tumours = load_tumours()
        >>> z = 3 * (tumours.radius - 14.75)
        >>> result = report(tumours.y, z, from_logits=True)
        >>> model = result.to_dict()["models"]["model"]
        >>> model["recommendation"], model["repair"]["method"]
        ('recalibrate', 'temperature')
        >>> round(model["calibration_slope"]["value"], 2)
        0.34
    """
    if isinstance(p, Mapping):
        names, models = list(map(str, p)), {f"p[{name!r}]": values for name, values in p.items()}
    else:
        names, models = ["model"], {"p": p}
    if len(set(names)) < len(names):
        raise ValueError(f"Two of the models {list(models)} have the same name. Rename one.")
    logit_names = _get_logit_names(from_logits, names)
    row_count = _check_size(models)
    step_count, step_indices = STEPS_PER_MODEL * len(models) + 2, count()

    def start_step(description: str) -> None:
        if progress:
            progress(next(step_indices) / step_count, description)

    start_step("Checking the input")
    _validation.pairing.check_index_order(
        y_true=y_true, **models, segment=segment, row_names=row_names
    )
    class_names = None if class_names is None else list(class_names)
    sample, predictions = check_inputs(
        y_true,
        models,
        sample_weight,
        groups=groups,
        counts=counts,
        logit_models=[key for key, name in zip(models, names, strict=True) if name in logit_names],
        class_names=class_names,
    )
    if class_names is None:
        columns = getattr(next(iter(models.values())), "columns", ())
        is_named = len(columns) == sample.class_count and has_text(y_true)
        class_names = list(columns if is_named else range(sample.class_count))
    if row_names is not None:
        if len(row_names) != row_count:
            raise ValueError(
                f"row_names must hold {row_count:,} names, but holds {len(row_names):,}."
            )
        if not isinstance(row_names, Sequence):  # a pandas Series is not indexed by position
            row_names = list(row_names)
    segments = None
    if segment is not None:
        segments = build_segments(sample, *factorize("segment", segment, row_count))
    input_weight = _validation.pairing.check_sample_weight(sample_weight)

    analysis = run_analysis(
        sample,
        dict(zip(names, predictions, strict=True)),
        list(map(format_name, class_names)),
        segments,
        None if input_weight is None else input_weight[:],
        start_step,
    )
    start_step("Writing the report")
    breakdown, verdict = compute_breakdown(analysis, row_names), write_verdict(analysis)
    sections = build_sections(analysis, breakdown, has_row_names=row_names is not None)
    return Report(
        verdict=list(map(str, verdict)),
        parts=[Section("Verdict", "", [*verdict]), *sections],
        numbers=serialize_analysis(analysis, breakdown),
        analysis=analysis,
    )


def _get_logit_names(from_logits: bool | Collection[str], names: list[str]) -> set[str]:
    if not isinstance(from_logits, Collection):
        return set(names if from_logits else ())
    logit_names = {from_logits} if isinstance(from_logits, str) else set(map(str, from_logits))
    if unknown := logit_names - set(names):
        raise ValueError(
            f"from_logits names {min(unknown)!r}, but the models are {names}. Pass True, or a list "
            "of those names."
        )
    return logit_names


def _check_size(models: Mapping[str, ArrayLike]) -> int:
    """Apply `check_limits` before any value is validated, and return the number of rows."""
    shapes = [
        getattr(values, "shape", None)
        or _validation.values.as_numeric_array(name, values, _validation.PROBABILITY).shape
        for name, values in models.items()
    ]
    row_count = max((math.prod(s[:-1] if len(s) > 1 else s) for s in shapes), default=0)
    check_limits(row_count, len(models), sum(s[-1] if len(s) > 1 else 1 for s in shapes))
    return row_count
