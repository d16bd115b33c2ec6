"""The two ways to hold a column of text. Indexing either gives an array of UTF-8 cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Indices = NDArray[np.intp]
type Offsets = NDArray[np.uint32]

MAX_CELL_BYTES = 64  # with a longer cell, the array holds Python objects
PADDING = bytes(MAX_CELL_BYTES)
MAX_WINDOW_COUNT = 2**24  # in WebAssembly, even a view must have a nominal size under 2 GiB


@dataclass(frozen=True, eq=False)
class PackedCells:
    """A file's cells, in one buffer that ends with `PADDING`.

    Cell i lies strictly between the separators at `before[i]` and `after[i]`. An index must
    select at least one row, and be in increasing order.
    """

    buffer: bytes
    before: Offsets
    after: Offsets

    def __getitem__(self, rows: slice | Indices) -> NDArray[Any]:
        starts, ends = self.before[rows].astype(np.intp) + 1, self.after[rows].astype(np.intp)
        lengths = ends - starts
        if (width := int(lengths.max(initial=1))) > MAX_CELL_BYTES:
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            return np.array([self.buffer[start:end] for start, end in spans], object)
        gathered = np.empty(len(starts), f"S{width}")
        for offset in range(starts[0], starts[-1] + 1, MAX_WINDOW_COUNT):
            # One item per byte offset, so that gathering a cell is a single copy.
            count = min(MAX_WINDOW_COUNT, len(self.buffer) - offset - width + 1)
            windows = np.ndarray(count, gathered.dtype, self.buffer, offset, strides=1)
            part = slice(*starts.searchsorted([offset, offset + count]))
            gathered[part] = windows[starts[part] - offset]
        if lengths.min(initial=width) < width:
            matrix = gathered.view(np.uint8).reshape(-1, width)
            matrix *= np.tri(width + 1, width, -1, np.uint8).take(lengths, axis=0)
        return gathered


@dataclass(frozen=True, eq=False)
class FormattedCells:
    """A DataFrame's values, which are formatted only when read: most columns are only sampled."""

    values: NDArray[Any]
    format_values: Callable[[NDArray[Any]], Iterable[str]]

    def __getitem__(self, rows: slice | Indices) -> NDArray[Any]:
        buffer, offsets = pack_cells(["", *self.format_values(self.values[rows])])
        return PackedCells(buffer + PADDING, offsets[:-1], offsets[1:])[:]


def pack_cells(texts: Sequence[str]) -> tuple[bytes, Offsets]:
    """Encode `texts` with a separator after each, and return the separators' offsets too."""
    buffer = "\0".join([*texts, ""]).encode(errors="backslashreplace")
    offsets = np.flatnonzero(np.frombuffer(buffer, np.uint8) == 0)
    if len(offsets) > len(texts):  # a cell contains the separator
        offsets = np.cumsum([len(text.encode(errors="backslashreplace")) + 1 for text in texts]) - 1
    return buffer, offsets.astype(np.uint32)


def decode_cells(block: NDArray[Any]) -> list[str]:
    """Return an array of UTF-8 cells, or of numbers, as text."""
    if block.dtype.kind in "SO":
        return [cell.decode() for cell in block.tolist()]
    return ["" if value != value else str(value) for value in block.tolist()]
