"""A table of named columns, with the position of each row in its source."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from logloss_docs.evaluation.tables import cells
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.options import (
    AmbiguousInputError,
    quote,
    quote_all,
    replace_unprintable,
)
from logloss_docs.evaluation.tables.storage import Indices
from logloss_docs.formulas import Floats

type Progress = Callable[[float, str], object]

MAX_SCANNED_COLUMNS = 64


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    row_numbers: Indices  # where each row is in the source
    unit: str = "line"  # what `row_numbers` count
    notes: list[str] = field(default_factory=list)  # what the reader skipped or assumed
    encoding: str | None = None  # only if it is not UTF-8
    sheets: list[str] = field(default_factory=list)  # of the workbook that holds it

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def scanned_columns(self) -> list[Column]:
        """The columns to search for identifiers and summaries: in a wide table, the outer ones."""
        return select_outer(list(self.columns.values()))

    def get_column(self, name: str) -> Column:
        """Return the column called `name`, ignoring case if that leaves only one."""
        if name in self.columns:
            return self.columns[name]
        key = normalize_name(name).casefold()
        matches = [column for column in self.columns.values() if column.name.casefold() == key]
        if len(matches) != 1:
            raise ValueError(
                f"There is no column {quote(name)}. There are {quote_all(self.columns)}."
            )
        return matches[0]

    def get_columns(self, joined_names: str) -> list[Column]:
        """Return the columns whose names are joined by commas. A name may contain commas."""
        columns, pieces, start = [], joined_names.split(","), 0
        while start < len(pieces):
            names = (
                ",".join(pieces[start : start + length]).strip()
                for length in range(self._max_name_pieces, 0, -1)
            )
            name = next((name for name in names if name in self.columns), pieces[start])
            columns.append(self.get_column(name))
            start += name.count(",") + 1
        return columns

    @cached_property
    def _max_name_pieces(self) -> int:
        return 1 + max(name.count(",") for name in self.columns)

    def format_row(self, row: int) -> str:
        return f"{self.unit} {self.row_numbers[row]}"

    def format_cell(self, column: Column, row: int) -> str:
        """Return the location and text of a cell, to begin a message."""
        text = quote(column.get_text(row).strip())
        return f"On {self.format_row(row)}, {quote(column.name)} is {text}"

    def truncate_rows(self, row_count: int) -> Table:
        """Return a table of the first `row_count` rows."""
        columns = {name: replace(c, row_count=row_count) for name, c in self.columns.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[:row_count])

    def parse_numbers(self, column: Column, decimal: str | None, percent: bool = False) -> Floats:
        """Return a column's values, with NaN where missing. Raise ValueError for any text."""
        values, invalid_row = column.parse_numbers(decimal or self.infer_decimal(column), percent)
        if invalid_row is not None:
            raise ValueError(
                f"{self.format_cell(column, invalid_row)}, which is not a number. Correct that "
                "cell, or empty it."
            )
        return values

    def infer_decimal(self, column: Column) -> str:
        """Infer the decimal mark from the column's own cells or, failing that, from the others'."""
        if "," not in "".join(column.sample) and any(cell[:2] == "0." for cell in column.sample):
            return "."
        other_cells = (cell for other in self.scanned_columns for cell in other.sample[:100])
        marks = cells.find_decimal_marks(column.sample) or cells.find_decimal_marks(other_cells)
        if len(marks) == 1:
            return marks.pop()
        categories = column.categories
        for code, cell in enumerate(categories.texts):
            if (mark := cells.get_ambiguous_mark(cell)) and (marks or mark == ","):
                location = self.format_cell(column, int((categories.codes == code).argmax()))
                raise AmbiguousInputError(
                    f"{location}. Which is the decimal mark?",
                    {f"it is {cells.parse_number(cell, m):.15g}": {"decimal": m} for m in ".,"},
                )
        return "."


def select_outer[T](items: list[T]) -> list[T]:
    """Return the first and last items, `MAX_SCANNED_COLUMNS` in all."""
    half = MAX_SCANNED_COLUMNS // 2
    return items[:half] + items[half:][-half:]


def normalize_name(name: str) -> str:
    """Collapse whitespace and control characters, so that a name is safe to print and to type."""
    return " ".join(replace_unprintable(name).split())


def index_by_name(columns: Iterable[Column]) -> dict[str, Column]:
    """Give each column a unique name, and drop those that have neither a name nor a value."""
    named: dict[str, Column] = {}
    for number, column in enumerate(columns, 1):
        name = normalize_name(column.name)
        if name or any(map(str.strip, column.sample)):
            name = name or f"column {number}"
            while name in named:
                name += f" (column {number})"
            named[name] = column if name == column.name else replace(column, name=name)
    return named


def get_names(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def join_names(columns: Sequence[Column]) -> str:
    """Return the option value that selects `columns`: the inverse of `Table.get_columns`."""
    return ",".join(get_names(columns))
