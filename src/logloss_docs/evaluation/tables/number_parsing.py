"""Parses an array of cells as numbers. Each stage passes on only the cells that it cannot read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs.evaluation.tables.storage import MAX_CELL_BYTES, Indices, decode_cells
from logloss_docs.formulas import Floats

# For "d.ddd": the weight of each byte, times SCALE. The first HEAD_BYTES make an integer.
SCALE, HEAD_BYTES = 10**8, 10
DIGIT_WEIGHTS = np.array([SCALE, 0, *(SCALE / 10**k for k in range(1, MAX_CELL_BYTES - 1))])
MAX_RELATIVE_ERROR = 2e-14  # over twice that of a float64 sum of MAX_CELL_BYTES products


def parse_block(
    block: NDArray[Any], decimal: str, parse_cell: Callable[[str], float | None]
) -> tuple[Floats, int | None]:
    """Return the values, and the index of the first cell for which `parse_cell` returns None."""
    if block.dtype.kind not in "SO":
        return block.astype(np.float64), None
    values, rows = _parse_plain_numbers(block, decimal)
    texts = decode_cells(block[rows])
    parsed = {text: parse_cell(text) for text in set(texts)}
    values[rows] = np.array(numbers := [parsed[text] for text in texts], np.float64)
    return values, int(rows[numbers.index(None)]) if None in parsed.values() else None


def _parse_plain_numbers(block: NDArray[Any], decimal: str) -> tuple[Floats, Indices]:
    """Return the values that NumPy can parse, and the indices of the other cells."""
    if (
        block.dtype == object
        or b"_" in (data := block.tobytes())
        or (decimal == "," and b"." in data)
    ):
        return np.empty(len(block)), np.arange(len(block))
    block = np.frombuffer(data.replace(decimal.encode(), b"."), block.dtype)
    values = _parse_fixed_point(block.view(np.uint8).reshape(len(block), -1))
    rows = np.flatnonzero(np.isnan(values))
    rest = block[rows]
    with suppress(ValueError):
        values[rows] = np.where((rest == b"") | (rest == b"NA"), b"nan", rest).astype(np.float64)
        rows = rows[:0]
    return values, rows


def _parse_fixed_point(matrix: NDArray[np.uint8]) -> Floats:
    """Parse each row of the form "d.ddd" exactly as `float` does. Any other gives NaN.

    `float` is slow on the 17 digits that pandas writes, and most predictions have this form.
    """
    width = matrix.shape[1]
    if width < 3 or not (is_valid := matrix[:, 1] == ord(".")).any():
        return np.full(len(matrix), np.nan)
    digits = (matrix - np.uint8(ord("0"))) * (matrix != 0)
    digits[:, 1] = 0
    is_valid[np.flatnonzero(digits > 9) // width] = False
    head, tail = (
        digits[:, part].astype(np.float64) @ DIGIT_WEIGHTS[:width][part]
        for part in (slice(HEAD_BYTES), slice(HEAD_BYTES, None))
    )
    # A float32 times SCALE is exact in float64, so only the small correction has any error.
    coarse = (head / SCALE).astype(np.float32).astype(np.float64)
    remainder = head - coarse * SCALE
    correction, error = remainder + tail, MAX_RELATIVE_ERROR * (np.abs(remainder) + tail)
    low, high = (coarse + (correction + shift) / SCALE for shift in (-error, error))
    return np.asarray(np.where(is_valid & (low == high), low, np.nan))
