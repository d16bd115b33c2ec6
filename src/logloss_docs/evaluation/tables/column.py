"""A column of cells, which are parsed only when used and never one by one in the common case."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs.evaluation.factorization import factorize_items
from logloss_docs.evaluation.tables import cells
from logloss_docs.evaluation.tables.number_parsing import parse_block
from logloss_docs.evaluation.tables.storage import (
    FormattedCells,
    Indices,
    PackedCells,
    decode_cells,
)
from logloss_docs.formulas import Floats

SAMPLE_SIZE = 1000  # rows that inference looks at
BLOCK_SIZE = 2**13  # cells per vectorised step, so that temporaries stay in the CPU cache
MAX_CACHED_CELLS = 2**17  # every percentage to three decimals


@dataclass(frozen=True, eq=False)
class Categories:
    """A factorised column: row i holds `texts[codes[i]]`."""

    texts: list[str]
    codes: Indices


@dataclass(frozen=True, eq=False)
class Column:
    """The first `row_count` cells of `source`, which holds text or a DataFrame's numbers."""

    name: str
    source: PackedCells | FormattedCells | NDArray[Any]
    row_count: int
    expression: str  # Python source for this column of a DataFrame called `table`

    def get_texts(self, rows: slice | Indices) -> list[str]:
        return decode_cells(self.source[rows])

    def get_text(self, row: int) -> str:
        return self.get_texts(slice(row, row + 1))[0]

    @cached_property
    def sample(self) -> list[str]:
        """The cells of the sampled rows, which are the same in every column of a table."""
        return decode_cells(self._sample_cells)

    @cached_property
    def _sample_cells(self) -> NDArray[Any]:
        return self.source[_sample_rows(self.row_count)]

    @cached_property
    def values(self) -> Floats:
        """The sample as numbers, with NaN for text and missing values."""
        return parse_block(self._sample_cells, ".", cells.parse_number)[0]

    @cached_property
    def numbers(self) -> Floats:
        """`values` without NaN."""
        return self.values[~np.isnan(self.values)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most cells are numbers. The rest are reported by line if the column is used."""
        if 2 * len(self.numbers) > len(self.values):
            return True
        return 2 * len(self.numbers) > sum(not cells.is_missing(cell) for cell in self.sample)

    @cached_property
    def is_binary(self) -> bool:
        """Whether it holds only 0 and 1."""
        return self.is_numeric and bool(((self.numbers == 0) | (self.numbers == 1)).all())

    @cached_property
    def is_fractional(self) -> bool:
        """Whether it holds a fraction other than a half, which may be the label of a tie."""
        return self.is_numeric and bool((self.numbers[np.isfinite(self.numbers)] % 0.5).any())

    @cached_property
    def is_probability(self) -> bool:
        """Whether most values are in [0, 1], and some are strictly inside."""
        inside = self.numbers[(self.numbers >= 0) & (self.numbers <= 1)]
        return (
            self.is_numeric and len(inside) >= 0.75 * len(self.numbers) and bool((inside % 1).any())
        )

    @cached_property
    def is_identifier(self) -> bool:
        """Whether it only numbers or names the rows."""
        if self.is_fractional or len(set(self.sample)) < max(len(self.sample), 5):
            return False
        # Whole percentages may happen to be distinct too.
        return bool(
            not self.is_numeric
            or self.numbers.max() > 100
            or np.ptp(self.numbers) < len(self.numbers)
        )

    @cached_property
    def has_duplicates(self) -> bool:
        """Whether a larger sample repeats a value, as it does if a sixth of all the rows do.

        By the birthday problem, 12 √n rows then hold about 24 such pairs.
        """
        texts = self.get_texts(_sample_rows(self.row_count, int(12 * self.row_count**0.5)))
        return len(set(texts)) < len(texts)

    @cached_property
    def categories(self) -> Categories:
        """The whole column, factorised."""
        keys = self.source[: self.row_count]
        if keys.dtype == object or (keys.dtype.kind == "S" and keys.itemsize > 8):  # slow to sort
            codes, levels = factorize_items(keys.tolist())
            return Categories(decode_cells(levels), codes)
        if is_text := keys.dtype.kind == "S":  # integers sort faster than strings
            width = 4 if keys.itemsize <= 4 else 8
            keys = keys.astype(f"S{width}").view(f"u{width}")
        ordered = np.sort(keys)
        unique = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if keys.dtype.kind == "f":
            unique = np.unique(unique)  # merges the NaNs
        if len(unique) <= SAMPLE_SIZE:
            codes = np.searchsorted(unique, keys)
        else:  # a binary search in a large array misses the cache
            codes = np.unique(keys, return_inverse=True)[1]
        return Categories(
            decode_cells(unique.view(f"S{keys.itemsize}") if is_text else unique), codes
        )

    def parse_numbers(self, decimal: str, percent: bool = False) -> tuple[Floats, int | None]:
        """Return every cell's value, and the first row that is not a number or missing, if any.

        With `percent`, cells are percentages whether or not they have a % sign.
        """

        @lru_cache(MAX_CACHED_CELLS)
        def parse_cell(text: str) -> float | None:
            return cells.parse_number(text.replace("%", "") if percent else text, decimal)

        values, invalid_row = np.empty(self.row_count), None
        for start in range(0, self.row_count, BLOCK_SIZE):
            rows = slice(start, min(start + BLOCK_SIZE, self.row_count))
            values[rows], invalid_index = parse_block(self.source[rows], decimal, parse_cell)
            if invalid_row is None and invalid_index is not None:
                invalid_row = start + invalid_index
        return values / 100 if percent else values, invalid_row


@lru_cache(maxsize=4)
def _sample_rows(row_count: int, size: int = SAMPLE_SIZE) -> Indices:
    """Return sorted random rows: a prefix or a fixed stride would be biased in a sorted file."""
    rng = np.random.default_rng(0)
    return np.sort(rng.choice(row_count, min(row_count, size), replace=False)).astype(np.intp)
