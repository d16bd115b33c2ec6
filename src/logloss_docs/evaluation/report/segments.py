"""Orders, bins and names the values of `segment`."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs.evaluation.factorization import MISSING_CODE
from logloss_docs.evaluation.report.formatting import format_name
from logloss_docs.evaluation.sample import Rows, Sample, sum_by_index

MAX_UNBINNED_VALUES = 31  # the days of a month
BIN_QUANTILES = (0.2, 0.4, 0.6, 0.8)
MAX_SEGMENTS = 1000  # the smallest of any more are pooled
MISSING, OTHERS = "(missing)", "(all others)"


@dataclass(frozen=True, eq=False)
class Segments:
    """Each row's index into `labels`, which are in display order."""

    indices: Rows
    labels: list[str]


def build_segments(sample: Sample, codes: Rows, levels: NDArray[Any]) -> Segments:
    """Return the segments of `sample`, from the `codes` and `levels` that `factorize` gives.

    Numbers and dates are sorted by value, and many distinct ones are binned into quintiles.
    """
    codes = codes[sample.input_rows]
    codes[codes == MISSING_CODE] = len(levels)
    row_counts = np.bincount(codes, minlength=len(levels) + 1)
    present = np.flatnonzero(row_counts[:-1])
    order, is_ordered = _sort_levels(levels[present])
    present = present[order]

    if is_ordered and len(present) > MAX_UNBINNED_VALUES:
        cumulative = row_counts[present].cumsum()
        ends = np.searchsorted(cumulative, np.multiply(BIN_QUANTILES, cumulative[-1])) + 1
        members = [part for part in np.split(present, np.unique(ends)) if len(part)]
        labels = [_format_range(levels[part[0]], levels[part[-1]]) for part in members]
    else:
        sizes = sum_by_index(codes, sample.weight)[present]
        largest_indices = np.sort(np.argsort(-sizes, kind="stable")[:MAX_SEGMENTS])
        members = list(present[largest_indices, None])
        labels = [_format_level(levels[code]) for code in present[largest_indices]]
        if len(largest_indices) < len(present):
            members.append(np.delete(present, largest_indices))
            labels.append(OTHERS)
    segment_of_code = np.full(len(levels) + 1, len(labels))
    for index, part in enumerate(members):
        segment_of_code[part] = index
    indices = segment_of_code[codes]
    return Segments(indices, [*labels, MISSING][: indices.max() + 1])


def _sort_levels(levels: NDArray[Any]) -> tuple[Rows, bool]:
    """Return the indices that sort `levels`, and whether they are numbers or dates."""
    types = set(map(type, levels)) if levels.dtype == object else set()
    is_numeric = all(issubclass(level_type, Real | Decimal) for level_type in types)
    if is_numeric or (len(types) == 1 and issubclass(types.pop(), date | timedelta)):
        return levels.argsort(kind="stable"), True
    keys = list(map(_get_sort_key, levels))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp), False


def _get_sort_key(level: Any) -> tuple[int, str]:
    """Sort text that holds a whole number by value, and other text after it."""
    text = str(level)
    return (0, text.zfill(20)) if text.isdecimal() else (1, text)


def _format_range(first: Any, last: Any) -> str:
    values = map(_convert_scalar, (first, last))
    ends = (f"{end:.6g}" if isinstance(end, float) and end % 1 else end for end in values)
    return " to ".join(dict.fromkeys(map(_format_level, ends)))


def _convert_scalar(level: Any) -> Any:
    """Return a NumPy scalar as a Python object, and any other value unchanged."""
    if isinstance(level, np.datetime64 | np.timedelta64):
        coarse = level.astype(f"{level.dtype.kind}8[us]")  # item() gives a finer unit as an integer
        level = coarse if coarse == level else level
    return level.item() if isinstance(level, np.generic) else level


def _format_level(level: Any) -> str:
    level = _convert_scalar(level)
    if isinstance(level, datetime) and level.time() == time():
        level = level.date()
    elif isinstance(level, float) and level.is_integer() and abs(level) < 2**53:
        level = int(level)
    return format_name(level)
