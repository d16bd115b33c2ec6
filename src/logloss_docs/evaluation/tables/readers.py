"""Reads a file's bytes, or a DataFrame, into a `Table`."""

import codecs
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs.evaluation.tables import delimited
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.dialect import HEAD_ROWS
from logloss_docs.evaluation.tables.footer import drop_footer
from logloss_docs.evaluation.tables.options import (
    AmbiguousInputError,
    ReadOptions,
    quote,
    quote_all,
)
from logloss_docs.evaluation.tables.storage import FormattedCells
from logloss_docs.evaluation.tables.table import Progress, Table, index_by_name

CHUNK_BYTES = 2**20

# A table of numbers has too few letters to tell code pages apart: given even one more to choose
# from, chardet reads "Größe" as Japanese. The report names the encoding, and an option sets it.
DETECTED_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "cp1252"]
DETECTED_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
COMMON_ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
GZIP_SIGNATURE = b"\x1f\x8b"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_USE_FRAME = "Save it as CSV, or in Python call report_table(pd.read_{}(path))."
UNSUPPORTED_FORMATS = {
    rb"PAR1": f"a Parquet file. {_USE_FRAME.format('parquet')}",
    rb"ARROW1": f"a Feather file. {_USE_FRAME.format('feather')}",
    rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d1AY": "compressed. Unpack it, and use that file.",
    rb'\s*\[\s*\{\s*"': "a JSON array. Save it as CSV, or as JSON Lines with one object per line.",
}


@dataclass(frozen=True)
class Limits:
    """The largest input to accept. `byte_count` applies before and after decompression."""

    byte_count: int
    row_count: int


def read_bytes(stream: IO[Any] | gzip.GzipFile, limits: Limits) -> bytes:
    """Read `stream` to its end, but stop at the limit: a pipe has no size to check first."""
    buffer = io.BytesIO()
    while chunk := stream.read(CHUNK_BYTES):
        buffer.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_size(buffer.tell(), limits)
    return buffer.getvalue()


def check_size(byte_count: int, limits: Limits) -> None:
    if byte_count > limits.byte_count:
        raise ValueError(
            f"The file's contents are over the limit of {limits.byte_count / 1e6:,g} MB. Save only "
            "the columns that are needed, or a random sample of the rows."
        )


def parse_file(
    data: bytes, options: ReadOptions, limits: Limits, progress: Progress | None = None
) -> Table:
    """Parse delimited text, JSON Lines or a workbook. The content decides, not the extension."""
    if data.startswith(GZIP_SIGNATURE):
        try:
            data = read_bytes(gzip.GzipFile(fileobj=io.BytesIO(data)), limits)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"This gzip file is damaged: {error}.") from None
    if data.startswith(WORKBOOK_SIGNATURES):
        return drop_footer(_parse_workbook(data, options, limits))
    if options.sheet is not None:
        raise ValueError(f"This file is not a workbook, so it has no sheet {quote(options.sheet)}.")
    for signature, description in UNSUPPORTED_FORMATS.items():
        if re.match(signature, data):
            raise ValueError(f"This file is {description}")
    encoding = options.encoding or _detect_encoding(data)
    text = _convert_to_utf8(data, encoding, limits)
    # An object on the second line too, so that a comment above is reported as invalid JSON.
    if re.match(rb'\s*(.*\n)?\{\s*"[^"\n]*"\s*:', text):
        table = _parse_json_lines(text)
    else:
        table = drop_footer(delimited.parse_text(text, options.header, progress))
    is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig")
    return table if is_utf8 else replace(table, encoding=encoding)


def _detect_encoding(data: bytes) -> str:
    import chardet  # here, so that the rest of the package needs only NumPy

    result = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=DETECTED_ENCODINGS)
    if (encoding := result["encoding"]) is None:
        raise ValueError("This file is not text. Save the table as CSV, and use that file.")
    return encoding


def _convert_to_utf8(data: bytes, encoding: str, limits: Limits) -> bytes:
    """Convert `data` to UTF-8 with line feeds, in chunks, as a str may take 4 bytes a character."""
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(
            f"There is no text encoding {quote(encoding)}. Examples are utf-8, cp1251 and cp932."
        ) from None
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    text, line_count = io.BytesIO(), 0
    for start in range(0, len(data), CHUNK_BYTES):
        end = start + CHUNK_BYTES
        try:
            chunk = decoder.decode(data[start:end], final=end >= len(data)).encode()
        except UnicodeDecodeError as error:
            line = line_count + error.object.count(b"\n", 0, error.start) + 1
            raise AmbiguousInputError(
                f"Line {line} has the byte 0x{error.object[error.start]:02X}, which is not valid "
                f"in {encoding}. Correct it, or name the file's encoding, which may be any that "
                "Python knows.",
                {
                    script: {"encoding": name}
                    for name, script in COMMON_ENCODINGS.items()
                    if codecs.lookup(name).name != codecs.lookup(encoding).name
                },
            ) from None
        text.write(chunk if start else chunk.removeprefix(codecs.BOM_UTF8))
        line_count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        _check_row_count(line_count, limits)
    return text.getvalue()


def _check_row_count(row_count: int, limits: Limits) -> None:
    # A title and a header must not take a round number of rows over the limit.
    if row_count > limits.row_count + HEAD_ROWS:
        raise ValueError(
            f"This file has too many rows: the limit here is {limits.row_count:,}. Use a random "
            "sample of them."
        )


def _parse_workbook(data: bytes, options: ReadOptions, limits: Limits) -> Table:
    import python_calamine as calamine  # here, as the page downloads it only for a workbook

    try:
        if data.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_size(sum(member.file_size for member in members), limits)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheets = {
            sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (sheet.visible == calamine.SheetVisibleEnum.Visible or sheet.name == options.sheet)
        }
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"This file cannot be opened as a workbook: {quote(str(error))}. If it is a zip "
            "archive, unpack it. Otherwise, save the sheet as CSV."
        ) from None
    names = [name for name, sheet in worksheets.items() if min(sheet.height, sheet.width) > 1]
    if options.sheet is None and len(names) > 1:
        answers = {f"the sheet {quote(name)}": {"sheet": name} for name in names}
        raise AmbiguousInputError("Which sheet holds the predictions?", answers)
    if (name := options.sheet) is None:
        if not names:
            raise ValueError("No table with two or more columns was found in this workbook.")
        name = names[0]
    if name not in worksheets:
        raise ValueError(f"There is no sheet {quote(name)}. There are {quote_all(worksheets)}.")
    _check_row_count(worksheets[name].height, limits)
    rows = worksheets[name].to_python(skip_empty_area=False, preserve_errors=True)
    texts = (
        [cell.value if type(cell) is calamine.CellError else _format_cell(cell) for cell in row]
        for row in rows
    )
    table = delimited.parse_rows(texts, options.header)
    return replace(table, notes=[f"The sheet is {quote(name)}.", *table.notes], sheets=names)


def _parse_json_lines(text: bytes) -> Table:
    records, lines = [], []
    decode_json = json.JSONDecoder().raw_decode  # json.loads takes twice as long on a short line
    for line, content in enumerate(io.BytesIO(text), 1):
        if stripped := content.decode().strip():
            try:
                record, end = decode_json(stripped)
            except ValueError, RecursionError:
                record = None
            if not isinstance(record, dict) or end < len(stripped):
                raise ValueError(
                    f"Line {line} is not a JSON object. JSON Lines has one whole object per line."
                )
            records.append(record)
            lines.append(line)
    columns = (
        column
        for key in dict.fromkeys(chain.from_iterable(records))
        for column in _convert_values(key, f"table[{key!r}]", [row.get(key) for row in records])
    )
    return _check_width(Table(index_by_name(columns), np.array(lines, np.intp)))


def convert_frame(frame: Any) -> Table:
    """Convert a pandas or Polars DataFrame, or a mapping from names to columns."""
    if hasattr(frame, "items"):
        items = list(frame.items())
    elif hasattr(frame, "get_columns"):
        items = [(series.name, series) for series in frame.get_columns()]
    else:
        raise TypeError(
            "table must be a pandas or Polars DataFrame or a dict of columns, not "
            f"{type(frame).__name__}. For a path or an open file, call report_file."
        )
    indexed = [(name, values.index) for name, values in items if hasattr(values, "iloc")]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise ValueError(
                f"The columns {quote_all([str(indexed[0][0]), str(name)])} have different indexes. "
                "Align them first, with pd.DataFrame(table)."
            )
    columns = [
        column
        for name, values in items
        for column in _convert_array(str(name), f"table[{name!r}]", values)
    ]
    row_count = columns[0].row_count if columns else 0
    for column in columns:
        if column.row_count != row_count:
            raise ValueError(
                f"{quote(column.name)} has {column.row_count:,} rows, but "
                f"{quote(columns[0].name)} has {row_count:,}."
            )
    if not row_count:
        raise ValueError("The table has no rows.")
    return drop_footer(_check_width(Table(index_by_name(columns), np.arange(row_count), "row")))


def _check_width(table: Table) -> Table:
    if len(table.columns) < 2:
        raise ValueError("The table needs at least two columns: a label and a prediction.")
    return table


def _convert_array(name: str, expression: str, values: Any) -> Iterator[Column]:
    """Yield one column, or one for each class if `values` has two dimensions."""
    if isinstance(values, list | tuple):
        yield from _convert_values(name, expression, list(values))
        return
    array: NDArray[Any] = np.asarray(values)
    if array.ndim == 0:
        raise TypeError(
            f"The column {quote(name)} must be a sequence, not {type(values).__name__}."
        )
    if array.ndim > 1:
        for k in range(array.shape[1]):
            item_name = f"{name}_{k}" if array.shape[1] > 1 else name
            yield from _convert_array(item_name, f"np.asarray({expression})[:, {k}]", array[:, k])
    elif array.dtype.kind in "iuf":
        yield Column(name, array, len(array), expression)
    elif array.dtype.kind == "b":
        yield Column(name, np.where(array, b"True", b"False"), len(array), expression)
    elif array.dtype.kind == "M":
        yield Column(name, FormattedCells(array, _format_dates), len(array), expression)
    else:
        yield from _convert_values(name, expression, array.tolist())


def _convert_values(name: str, expression: str, values: list[Any]) -> Iterator[Column]:
    """Yield a column of Python objects. Lists and dicts are flattened to a column for each item."""
    types = set(map(type, values))
    if any(issubclass(kind, list | tuple | np.ndarray | Mapping) for kind in types):
        for key, items in _transpose_records(values):
            item_name = name if key is None else f"{name}_{key}"
            yield from _convert_values(item_name, f"[x[{key!r}] for x in {expression}]", items)
    elif types == {float} or (types == {int} and max(map(abs, values)) < 2**63):
        yield Column(name, np.array(values), len(values), expression)
    else:
        source = FormattedCells(np.fromiter(values, object), partial(map, _format_cell))
        yield Column(name, source, len(values), expression)


def _transpose_records(values: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
    """Yield each key or index that occurs in `values`, with every row's item there or None."""
    values = [value.tolist() if isinstance(value, np.ndarray) else value for value in values]
    if set(map(type, values)) <= {list, tuple}:
        yield from enumerate(map(list, zip_longest(*values)))
        return
    records = [_convert_to_record(value) for value in values]
    for key in dict.fromkeys(chain.from_iterable(records)):
        yield key, [record.get(key) for record in records]


def _convert_to_record(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return value if isinstance(value, Mapping) else {None: value} if _format_cell(value) else {}


def _format_dates(dates: NDArray[np.datetime64]) -> list[str]:
    return list(np.where(np.isnat(dates), "", np.datetime_as_string(dates, "auto")).tolist())


def _format_cell(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if hasattr(value, "item"):  # a NumPy scalar, or a tensor with no dimensions
        return str(value.item())
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
