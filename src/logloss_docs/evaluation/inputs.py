"""Validates the arguments that `compare`, `decompose`, `recalibrate` and `report` share."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logloss_docs import _chunked, _validation, formulas
from logloss_docs._validation import pairing
from logloss_docs._validation.class_names import check_column_names, encode_labels
from logloss_docs._validation.values import as_array, as_numeric_array
from logloss_docs.evaluation.factorization import MISSING_CODE, factorize, renumber_codes
from logloss_docs.evaluation.sample import MAX_PROBABILITY, Predictions, Rows, Sample, expand_binary
from logloss_docs.formulas import Classes


def check_inputs(
    y_true: ArrayLike,
    models: Mapping[str, ArrayLike],
    sample_weight: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    counts: bool = False,
    logit_models: Collection[str] = (),
    class_names: Sequence[Any] | None = None,
) -> tuple[Sample, list[Predictions]]:
    """Validate the input, and drop rows of zero weight.

    The keys of `models` name them in error messages. Those in `logit_models` hold logits.
    """
    pairing.check_index_order(y_true=y_true, **models, sample_weight=sample_weight, groups=groups)
    for (first_name, first), (second_name, second) in combinations(models.items(), 2):
        pairing.check_column_order(first_name, first, second_name, second)
    if class_names is not None:
        y_true, models = _apply_class_names(y_true, models, sample_weight, class_names)

    checked = [
        _check_model(y_true, name, values, sample_weight, name in logit_models, class_names)
        for name, values in models.items()
    ]
    sample, first_name = checked[0][0], next(iter(models))
    for name, (other, _) in list(zip(models, checked, strict=True))[1:]:
        if other.class_count != sample.class_count:
            raise ValueError(
                f"{name} has {other.class_count} classes, but {first_name} has "
                f"{sample.class_count}. Give every model a column for each class."
            )
        if ((other.y != sample.y).T & (sample.weight > 0)).any():
            raise ValueError(
                f"The columns of {name} and {first_name} name the classes in different orders. "
                "Give every model the same order."
            )

    input_row_count = len(sample.y)
    sample = replace(sample, has_counts=counts)
    if sample_weight is not None:
        sample = _apply_weights(sample)
    if groups is not None:
        sample = replace(sample, groups=_encode_groups(groups, sample, input_row_count))
    is_unchanged = len(sample.y) == sample.row_count == input_row_count
    rows = slice(None) if is_unchanged else sample.input_rows
    return sample, [
        _build_predictions(sample, values[rows], name in logit_models)
        for name, (_, values) in zip(models, checked, strict=True)
    ]


def has_text(y_true: ArrayLike) -> bool:
    """Return True if any label is a string."""
    y = as_array(y_true)
    return y.dtype.kind in "UST" or (y.dtype == object and any(isinstance(v, str) for v in y.flat))


def _apply_class_names(
    y_true: ArrayLike,
    models: Mapping[str, ArrayLike],
    sample_weight: ArrayLike | None,
    class_names: Sequence[Any],
) -> tuple[ArrayLike, Mapping[str, ArrayLike]]:
    """Encode labels that are among `class_names`. Other numeric labels are already encoded."""
    if len(set(class_names)) == len(class_names):
        for name, values in models.items():
            check_column_names(name, values, class_names, "class_names")
    y, is_text = as_array(y_true), has_text(y_true)
    has_numeric_names = not all(isinstance(name, str) for name in class_names)
    if y.shape[1:] != (len(class_names),) and (is_text or has_numeric_names):
        weight = pairing.check_sample_weight(sample_weight)
        try:
            y_true = encode_labels(y_true, class_names, weight, "class_names")
        except ValueError:
            if is_text or y.dtype == object or y.min() < 0 or y.max() >= len(class_names):
                raise
    # The order is now settled, so a DataFrame's column names must not be matched again.
    return y_true, {
        name: as_numeric_array(name, values, _validation.PROBABILITY)
        for name, values in models.items()
    }


def _check_model(
    y_true: ArrayLike,
    name: str,
    values: ArrayLike,
    sample_weight: ArrayLike | None,
    from_logits: bool,
    class_names: Sequence[Any] | None,
) -> tuple[Sample, NDArray[Any]]:
    """Return the labels as one model's predictions imply them, and those predictions."""
    if not from_logits:
        labels, rows, weight = _validation.check_predictions(y_true, values, sample_weight, name)
    else:
        shape = as_numeric_array(name, values, _validation.LOGIT).shape
        try:
            if len(shape) < 2 or shape[-1] == 1:
                labels, rows, weight = _validation.check_binary_logits(
                    y_true, values, sample_weight
                )
            else:
                labels, rows, weight = _validation.check_class_logits(
                    y_true, values, sample_weight, None
                )
        except ValueError as error:
            raise ValueError(f"With z = {name}: {error}") from None
        rows.name = name
    _validation.values.check_positive_total_weight(weight)
    for chunk in _chunked.split_chunks(rows):
        rows[chunk]  # slicing validates the chunk, without a float64 copy of the whole

    class_count = rows.rows.shape[1] if rows.is_multiclass else 2
    if class_names is not None and len(class_names) != class_count:
        raise ValueError(
            f"class_names must hold {class_count:,} names, but holds {len(class_names):,}."
        )
    y: Classes = labels[:]
    if class_count == 2:
        y = (y[:, 1] if y.ndim == 2 else y).astype(np.float64, copy=False)
    elif y.ndim == 2 and (y.max(axis=1) == 1).all():
        y = y.argmax(axis=1)
    weights = np.ones(len(y)) if weight is None else weight[:]
    return Sample(y, class_count, weights, np.arange(len(y))), rows.rows


def _build_predictions(sample: Sample, values: NDArray[Any], from_logits: bool) -> Predictions:
    """Reduce two columns to one: the probability or the log-odds of class 1."""
    if sample.class_count > 2:
        return Predictions(sample, values, from_logits)
    values = values.astype(np.float64, copy=False)
    if values.ndim == 1:
        return Predictions(sample, values, from_logits)
    if from_logits:
        return Predictions(sample, values[:, 1] - values[:, 0], from_logits)
    # The second column may have rounded to 1, so the losses need both.
    p = np.where(values[:, 0] > 0, np.minimum(values[:, 1], MAX_PROBABILITY), 1)
    return Predictions(sample, p, exact_losses=formulas.class_loss(expand_binary(sample.y), values))


def _encode_groups(groups: ArrayLike, sample: Sample, input_row_count: int) -> Rows:
    codes = factorize("groups", groups, input_row_count)[0][sample.input_rows]
    if (is_missing := codes == MISSING_CODE).any():
        raise ValueError(
            f"groups[{sample.input_rows[is_missing.argmax()]}] is missing. Give that row a group, "
            "which may be one of its own."
        )
    return renumber_codes(codes)  # so that the folds do not depend on the groups' names


def _apply_weights(sample: Sample) -> Sample:
    """Drop rows of zero weight, and rescale the weights unless they are counts."""
    if not sample.weight.all():
        sample = sample.take(np.flatnonzero(sample.weight))
    weight = sample.weight
    is_whole = weight == weight.round()
    if not sample.has_counts:
        # Dividing by the maximum first stops the mean from overflowing.
        unit = weight.min() if is_whole.all() else weight.max() * (weight / weight.max()).mean()
        return replace(sample, weight=weight / unit)
    if not is_whole.all():
        row = is_whole.argmin()
        raise ValueError(
            f"counts=True needs whole numbers, but sample_weight[{sample.input_rows[row]}] is "
            f"{weight[row]}. If the weights say how much each row matters, leave counts out."
        )
    return _split_counts(sample) if sample.y.dtype.kind == "f" else sample


def _split_counts(sample: Sample) -> Sample:
    """Split 3 successes in 10 trials into one row of weight 3 and another of weight 7."""
    fractions, weight = expand_binary(sample.y), sample.weight[:, None]
    cases = (weight * fractions).round()
    # A share may have been saved with as few as two decimals, or as a float32.
    decimals = next(
        (d for d in range(2, 6) if np.allclose(fractions, fractions.round(d), 0, 1e-7)), 6
    )
    if not np.allclose(fractions, cases / weight, 0, 0.51 * 10.0**-decimals):
        return sample
    rows, classes = np.nonzero(cases)
    y = classes.astype(np.float64) if sample.class_count == 2 else classes
    return replace(sample.take(rows, cases[rows, classes]), y=y)
