"""Detects a table's delimiter and header from its first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from logloss_docs.evaluation.tables import cells
from logloss_docs.evaluation.tables.options import AmbiguousInputError
from logloss_docs.evaluation.tables.table import select_outer

type Row = list[str]

DELIMITERS = "\t;|, "  # on a tie the earlier wins, as it is less often there by accident
HEAD_ROWS, MIN_HEAD_ROWS, MAX_HEAD_CELLS = 200, 10, 10_000
_HORIZONTAL_RULE = re.compile(r"[-=+:|\s]*[-=]{3}[-=+:|\s]*")  # under a Markdown or SQL header


@dataclass(frozen=True)
class Header:
    names: Row  # one for each column; may be blank
    line: int  # 0 if there is no header
    data_start: int  # the index of the first data row, counting blank rows


def create_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def iterate_head(rows: Iterable[Row], header_line: int | None = None) -> Iterator[Row]:
    """Yield the first `rows`, up to HEAD_ROWS beyond `header_line`, or fewer if they are wide."""
    cell_count = 0
    for row_count, row in enumerate(rows, 1 - max(header_line or 0, 0)):
        yield row
        if row_count > 0:  # a title is padded with empty cells, so those do not count
            cell_count += min(len(row) - row.count(""), MAX_HEAD_CELLS // MIN_HEAD_ROWS)
        if row_count >= HEAD_ROWS or cell_count >= MAX_HEAD_CELLS:
            return


def drop_blank_cells(row: Row) -> Row:
    return [cell for cell in map(str.strip, row) if cell]


def detect_delimiter(head: str) -> str:
    """Return the delimiter that splits the most rows to one width and leaves numbers whole."""

    def score_delimiter(delimiter: str) -> tuple[bool, int, int]:
        if delimiter not in head:
            return False, 0, 0
        rows = list(iterate_head(create_reader(io.StringIO(head), delimiter)))
        width = _get_modal_width(rows)
        regular = [row for row in rows if len(row) == width > 1]
        number_count = sum(cells.is_number(c) for row in regular[-20:] for c in select_outer(row))
        return number_count > 0, len(regular), number_count

    return max(DELIMITERS, key=score_delimiter)


def detect_header(rows: list[Row], lines: list[int], header_line: int | None) -> Header:
    """Find the header among the first `rows`, which start on `lines`.

    `header_line` is the line that names the columns, 0 for none, or None to detect it.
    """
    rows = [[] if _HORIZONTAL_RULE.fullmatch("".join(row)) else row for row in rows]
    if (width := _get_modal_width(rows)) < 2:
        raise ValueError(
            "No table with two or more columns was found. Each row needs a label and a predicted "
            "probability, separated by a comma, a semicolon or a tab."
        )
    if header_line is None:
        index = _find_header_index(rows, width, lines)
    elif header_line == 0 or header_line in lines:
        index = lines.index(header_line) if header_line else None
    else:
        raise ValueError(f"No row starts on line {header_line}, so it cannot be the header.")
    # Without a header, only a title can precede the data.
    later = range(len(rows)) if index is None else range(index + 1, len(rows))
    start = next((i for i in later if _has_cells(rows[i], 2 if index is None else 1)), len(rows))
    if index is None:
        return Header([""] * width, 0, start)
    return Header(_align_header(rows[index], rows[start:]), lines[index], start)


def _has_cells(row: Row, min_count: int = 2) -> bool:
    """Return True if at least `min_count` cells are not blank. Stop as soon as they are found."""
    return any(islice(filter(None, map(str.strip, row)), min_count - 1, None))


def _get_modal_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for row in rows if _has_cells(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_header_index(rows: list[Row], width: int, lines: list[int]) -> int | None:
    """Of the rows above the first data row, return the one that looks least like data."""
    padded = [
        (index, select_outer((row + [""] * width)[:width]))
        for index, row in enumerate(rows)
        if _has_cells(row)
    ]
    columns = list(zip(*(row for _, row in padded[len(padded) // 2 :][-50:]), strict=True))
    is_numeric = [
        2 * sum(map(cells.is_number, column)) > sum(not cells.is_missing(c) for c in column)
        for column in columns
    ]
    if not any(is_numeric):
        return padded[0][0]
    best_index, best_score = None, 1
    for position, (index, row) in enumerate(padded):
        numbers = [cell for cell, numeric in zip(row, is_numeric, strict=True) if numeric]
        names = drop_blank_cells(rows[index])
        is_range = names == list(map(str, range(len(names))))
        if is_range and best_index is None and _has_fraction(columns):
            if len(names) < width:
                return index
            raise AmbiguousInputError(
                f"Line {lines[index]} holds {', '.join(names[:4])}{', ...' * (width > 4)}, which "
                "are pandas' default column names. Is it the header?",
                {"it is the header": {"header": lines[index]}, "it is data": {"header": 0}},
            )
        score = sum(cells.parse_number(cell) is None for cell in numbers)
        if not _has_fraction([numbers]):
            for k in (k for k, numeric in enumerate(is_numeric) if not numeric):
                below = [other[k].strip() for _, other in padded[position + 1 :]]
                # A name stands out among a few recurring labels, but not among identifiers.
                score += 0 < len(set(below)) < 0.8 * len(below) and row[k].strip() not in below
            if score >= best_score and (best_index is None or rows[index] != rows[best_index]):
                best_index, best_score = index, score
        if not score and any(map(cells.is_number, numbers)) and 2 * len(rows[index]) > width:
            break
    return best_index


def _has_fraction(rows: Iterable[Iterable[str]]) -> bool:
    values = (cells.parse_number(cell) for row in rows for cell in row)
    return any(value and value % 1 > 0 for value in values)


def _align_header(header: Row, rows: list[Row]) -> Row:
    """Return `header` without a comment mark, and with a blank for a column that it omits."""
    body = [row for row in rows if _has_cells(row)]
    if header[:1] == ["#"] and len(header) > _get_modal_width(body):
        header = header[1:]
    elif header:
        header = [header[0].removeprefix("# "), *header[1:]]  # as np.savetxt writes it
    wider = [row for row in body if drop_blank_cells(row[len(header) :])]
    # R's write.table does not name its column of row names.
    has_row_names = len({row[0] for row in wider}) > max(0.9 * len(body), 2)
    if has_row_names and _get_modal_width(wider) == len(header) + 1:
        return ["", *header]
    return header
