"""Checks that arguments align, example by example. Nothing broadcasts."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logloss_docs._validation import advice
from logloss_docs._validation.values import WEIGHT, Argument, Domain, Numbers, check_elements


def as_column(name: str, array: Numbers, domain: Domain) -> Argument:
    """Return a flat array, a single column or a scalar as one number per example."""
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one example.")
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} must hold one number per example, not shape {array.shape}. "
            + advice.advise_matrix(name, array)
        )
    return Argument(name, array.reshape(-1), array.shape[:1], domain)


def check_sample_weight(sample_weight: ArrayLike | None) -> Argument | None:
    """Return `sample_weight` as an Argument, or None if it is absent."""
    return None if sample_weight is None else check_elements("sample_weight", sample_weight, WEIGHT)


def check_consistent_length(labels: Argument, other: Argument) -> None:
    """Raise ValueError if `labels` and `other` differ in length."""
    if len(labels) != len(other):
        raise ValueError(
            f"{labels.name} has length {len(labels)}, but {other.name} has length {len(other)}. "
            + advice.advise_lengths(other.name, other.rows, labels.name, len(labels))
        )


def check_weight_shape(labels: Argument, weight: Argument, shape: tuple[int, ...]) -> None:
    """Raise ValueError unless `weight` has `shape`, with or without a last axis of length 1."""
    if len(shape) < 2:
        if weight.shape != shape:
            as_column(weight.name, weight.rows.reshape(weight.shape), WEIGHT)
        check_consistent_length(labels, weight)
    elif weight.shape not in (shape, (*shape, 1)):
        raise ValueError(
            f"sample_weight must have shape {shape}, not {weight.shape}. Give each label a weight."
        )


def get_included_mask(
    labels: Argument, weight: Argument | None, shape: tuple[int, ...]
) -> Numbers | None:
    """Return the mask of examples whose weight is not 0, or None if that is all of them."""
    if weight is None:
        return None
    check_weight_shape(labels, weight, shape)
    included = weight.rows != 0
    return None if included.all() else included


def mask_unweighted_labels(labels: Argument, weight: Argument | None) -> Argument:
    """Return binary `labels` that skip validation where `weight` is 0."""
    if weight is not None:
        check_weight_shape(labels, weight, labels.shape)
        labels.mask_weight = weight
    return labels


def check_index_order(**arguments: Any) -> None:
    """Raise ValueError if pairing two pandas objects by index and by position would differ."""
    indexes = [(name, value.index) for name, value in arguments.items() if hasattr(value, "iloc")]
    for (first, first_index), (second, second_index) in combinations(indexes, 2):
        if first_index.nlevels != second_index.nlevels or len(first_index) != len(second_index):
            continue
        if _is_permutation(first_index, second_index):
            by_label = f"pass {second}.loc[{first}.index]"
            if not first_index.is_unique:
                by_label = "first give every example a label of its own"
            raise ValueError(
                f"{first} and {second} have the same index labels in a different order. To pair "
                f"them by label, {by_label}; by position, pass {second}.to_numpy()."
            )
        is_placeholder = _is_placeholder(first, first_index) or _is_placeholder(
            second, second_index
        )
        if not is_placeholder and _overlaps_in_part(first_index, second_index):
            raise ValueError(
                f"The indexes of {first} and {second} overlap only in part, so their rows may be "
                f"different examples. To pair the shared rows by label, pass the two results of "
                f"{first}.align({second}, join='inner', axis=0); by position, pass "
                f"{second}.to_numpy()."
            )


def check_column_order(first: str, frame: Any, second: str, other: Any) -> None:
    """Raise ValueError if `frame` and `other` name the same columns in different orders."""
    named = hasattr(frame, "iloc") and hasattr(other, "iloc") and frame.ndim == 2
    if named and _is_permutation(frame.columns, other.axes[-1]):
        raise ValueError(
            f"{first} and {second} name the same columns in a different order. To pair them by "
            f"name, pass {second}[{first}.columns]; by position, pass {second}.to_numpy()."
        )


def check_numbered_columns(name: str, frame: Any) -> None:
    """Raise ValueError if the columns of `frame` are the class indices in another order."""
    columns = list(frame.columns) if hasattr(frame, "iloc") and frame.ndim == 2 else []
    numbers = list(range(len(columns)))
    if columns != numbers and set(columns) == set(numbers):
        raise ValueError(
            f"{name}'s columns are named by class numbers, but are not in that order. To go by "
            f"name, pass {name}.sort_index(axis=1); by position, pass {name}.to_numpy()."
        )


def _is_placeholder(name: str, index: Any) -> bool:
    """Return True for the default index, 0 to n − 1, of anything but the labels.

    A model's output wrapped in a Series gets that index, whichever examples it describes.
    """
    return name not in ("y", "y_true") and np.array_equal(index, np.arange(len(index)))


def _overlaps_in_part(first_index: Any, second_index: Any) -> bool:
    """Return True if the indexes share some of their labels, but not all."""
    if first_index.equals(second_index):
        return False
    shared = np.concatenate([first_index.isin(second_index), second_index.isin(first_index)])
    return bool(shared.any() and not shared.all())


def _is_permutation(first_index: Any, second_index: Any) -> bool:
    if (
        len(first_index) != len(second_index)
        or first_index.nlevels != second_index.nlevels
        or first_index.equals(second_index)
        or first_index[0] not in second_index  # `isin` is slow for text
    ):
        return False
    same_labels = first_index.isin(second_index).all() and second_index.isin(first_index).all()
    # `equals` also distinguishes some index types, so compare the labels themselves.
    return bool(same_labels) and list(first_index) != list(second_index)
