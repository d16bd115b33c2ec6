"""Evaluates a monotonic function that is mostly flat, such as a step function, by table lookup."""

from collections.abc import Callable
from math import frexp

import numpy as np

from logloss_docs.formulas import Floats

CELL_BITS = 14
MIN_LOOKUP_SIZE = 2**15  # with fewer values, building the table costs more than it saves


def apply_monotonic(function: Callable[[Floats], Floats], x: Floats) -> Floats:
    """Return exactly `function(x)`, for finite `x`, with a binary search for only a few values.

    A monotonic function that is equal at both ends of a grid cell is constant inside it.
    """
    if len(x) < MIN_LOOKUP_SIZE:
        return function(x)
    # Scaling by a power of two is exact, so no value is rounded into the wrong cell.
    exponent = frexp(max(-x.min(), x.max(), 1e-100))[1]
    scale, offset = 2.0 ** (CELL_BITS - exponent), 2**CELL_BITS
    ends = function(np.arange(-offset, offset + 1) / scale)
    table = np.where(ends[:-1] == ends[1:], ends[1:], np.nan)
    cells = x * scale
    np.floor(cells, out=cells)
    cells += offset
    values = table.take(cells.astype(np.intp))
    rows = np.flatnonzero(np.isnan(values))
    values[rows] = function(x[rows])
    return values


def interpolate_knots(x: Floats, knots: tuple[Floats, Floats]) -> Floats:
    """Return `np.interp(x, *knots)`, for knots whose values do not decrease."""
    return apply_monotonic(lambda points: np.interp(points, *knots), x)
