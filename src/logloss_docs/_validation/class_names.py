"""Encodes labels that are class names, and checks them against a DataFrame's column names."""

import reprlib
from collections.abc import Sequence
from itertools import product, takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logloss_docs._validation.values import Argument, as_array, format_index


def encode_labels(
    y_true: ArrayLike,
    class_names: ArrayLike,
    weight: Argument | None = None,
    parameter: str = "labels",
) -> NDArray[np.intp]:
    """Return each label's index in `class_names`, which error messages call `parameter`.

    A label whose `weight` is 0 may be anything, and is encoded as 0.
    """
    indices = {name: index for index, name in enumerate(list_class_names(class_names, parameter))}
    y = as_array(y_true)
    if y.dtype.kind in "biuf":  # look up only the distinct labels
        unique_values = np.unique(y)
        encoded = np.array([indices.get(value, -1) for value in unique_values.tolist()], np.intp)
        encoded = encoded[np.searchsorted(unique_values, y.ravel())]
    else:
        y = np.asarray(y_true, dtype=object)  # as_array turns [1, "a"] into strings
        encoded = np.array([indices.get(value, -1) for value in y.ravel().tolist()], np.intp)
    if weight is not None and len(weight) == y.size:
        encoded[weight.rows == 0] = 0
    if (encoded < 0).any():
        index = int(encoded.argmin())
        raise ValueError(
            f"{format_index('y_true', y.shape, index)} is {reprlib.repr(y.item(index))}, which is "
            f"not in {parameter}: {reprlib.repr(list(indices))}. Drop any example with no label, "
            "and list every class as y_true writes it."
        )
    return encoded.reshape(y.shape)


def list_class_names(class_names: ArrayLike, parameter: str = "labels") -> list[Any]:
    """Return `class_names` as a list. Raise ValueError unless they are ordered and distinct."""
    names = np.asarray(class_names, dtype=object)
    if names.ndim != 1 or len(set(names)) < len(names):
        raise ValueError(
            f"{parameter} must list each class once, in the order of the columns, not "
            f"{reprlib.repr(class_names)}."
        )
    return list(names.tolist())


def match_columns(predictions: object, classes: Sequence[Any]) -> list[int] | None:
    """Return the index of the column named after each of `classes`, or None if one has none.

    The names may share a prefix and a suffix, as in `p_cat` and `p_dog`. Case is ignored.
    """
    columns = [_normalise_name(column) for column in getattr(predictions, "columns", ())]
    expected = [_normalise_name(name) for name in classes]
    if not columns or len(set(expected)) < len(expected):
        return None
    prefix_length = count_shared_prefix(columns)
    suffix_length = count_shared_prefix([column[::-1] for column in columns])
    for start, end in product(range(prefix_length + 1), range(suffix_length + 1)):
        indices = {column[start : len(column) - end]: k for k, column in enumerate(columns)}
        if len(indices) == len(columns) and all(name in indices for name in expected):
            return [indices[name] for name in expected]
    return None


def check_column_names(
    name: str, predictions: object, class_names: ArrayLike, parameter: str = "labels"
) -> None:
    """Raise ValueError if the columns of `predictions` name `class_names` in another order."""
    names = list_class_names(class_names, parameter)
    columns = list(getattr(predictions, "columns", ()))
    if columns == list(range(len(columns))):  # pandas' default names say nothing about the classes
        return
    if (indices := match_columns(predictions, names)) and indices != sorted(indices):
        by_name = [label for _, label in sorted(zip(indices, names, strict=True))]
        raise ValueError(
            f"The columns of {name} name the classes in a different order from {parameter}. To go "
            f"by name, pass {parameter}={by_name}; by position, pass {name}.to_numpy()."
        )


def encode_by_columns(
    y_true: ArrayLike, name: str, predictions: object, weight: Argument | None
) -> ArrayLike:
    """Return class indices if the labels are column names of `predictions`, and else `y_true`.

    Raise ValueError if they are also valid class indices, and the two readings differ.
    """
    columns = list(getattr(predictions, "columns", ()))
    if columns == list(range(len(columns))):
        return y_true
    y = as_array(y_true)
    if y.shape[1:] not in ((), (1,)):
        return y_true
    included = y.ravel()[weight.rows != 0] if weight and len(weight) == y.size else y.ravel()
    classes = list(dict.fromkeys((np.unique(included) if y.dtype != object else included).tolist()))
    indices = match_columns(predictions, classes)
    if not indices or indices == classes:
        return y_true
    if all(label in range(len(columns)) for label in classes):
        label, index = next(
            pair for pair in zip(classes, indices, strict=True) if pair[0] != pair[1]
        )
        raise ValueError(
            f"The label {label} could mean the column {columns[index]!r} of {name}, or the one at "
            f"index {int(label)}. Pass {name}.to_numpy(), and with it y_true to go by position, or "
            f"np.vectorize({dict(zip(classes, indices, strict=True))}.get)(y_true, 0) "
            "to go by name."
        )
    return np.take(indices, encode_labels(y_true, classes, weight))


def count_shared_prefix(rows: Sequence[Sequence[str]]) -> int:
    """Return the length of the longest common prefix of `rows`, which are strings or word lists."""
    is_shared = (len(set(items)) == 1 for items in zip(*rows, strict=False))
    return sum(takewhile(bool, is_shared))


def _normalise_name(value: object) -> str:
    """Return the text by which a class and a column are compared: 1.0 and "1" are equal."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).casefold()
