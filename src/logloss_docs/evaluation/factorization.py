"""Converts a column of arbitrary values, such as `groups` or `segment`, to integer codes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs._validation.values import as_array
from logloss_docs.evaluation.sample import Rows

MISSING_CODE = -1


def factorize(name: str, values: Any, row_count: int) -> tuple[Rows, NDArray[Any]]:
    """Return each row's index into the distinct values, or MISSING_CODE; and those values.

    `name` is the parameter, for error messages.
    """
    # NumPy has no time zones, and would convert each of pandas' timestamps to a Python object.
    has_time_zone = getattr(getattr(values, "dtype", None), "tz", None) is not None
    array = values if has_time_zone else as_array(values)
    if array.shape not in ((row_count,), (row_count, 1)):
        raise ValueError(
            f"{name} must hold one value for each of {row_count} rows, not shape {array.shape}."
        )
    # as_array converts nullable integers to float64, which would merge ids above 2⁵³.
    is_inexact = array.dtype.kind == "f" and (np.abs(array) >= 2.0**53).any()
    if has_time_zone:
        codes, levels = values.factorize(use_na_sentinel=False)
        is_missing = levels.isna()
    elif array.dtype.kind in "biufmM" and not is_inexact:
        levels, codes = np.unique(array.ravel(), return_inverse=True)
        is_missing = levels != levels
    else:
        items = np.asarray(values, dtype=object).ravel().tolist()  # keeps 1 and "1" distinct
        if any(hasattr(item_type, "__array__") for item_type in set(map(type, items))):
            # A 0-d tensor hashes by identity, so equal ones would not be merged.
            items = [item.item() if hasattr(item, "__array__") else item for item in items]
        codes, levels = factorize_items(items)
        is_missing = np.array(list(map(_is_missing, levels)))
    return np.where(is_missing[codes], MISSING_CODE, codes), levels


def renumber_codes(codes: Rows) -> Rows:
    """Number the distinct `codes` from 0, in order of first appearance."""
    first_rows = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    return first_rows.argsort().argsort()[codes]


def factorize_items(items: list[Any]) -> tuple[Rows, NDArray[np.object_]]:
    """Return each item's index into the distinct items, and those, by hashing."""
    item_codes: dict[Any, int] = {}
    codes = np.array([item_codes.setdefault(item, len(item_codes)) for item in items], np.intp)
    return codes, np.fromiter(item_codes, object)


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or value != value
