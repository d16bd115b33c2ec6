"""Splits delimited text, or a worksheet's rows, into a `Table`.

Text is tokenised in chunks. NumPy locates the separators of a rectangular chunk, and any other goes
through the `csv` module. Both give a buffer and the offset of the separator after each cell.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched, chain, islice

import numpy as np

from logloss_docs.evaluation.tables import cells, dialect
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.dialect import MIN_HEAD_ROWS, Header, Row
from logloss_docs.evaluation.tables.storage import (
    PADDING,
    Indices,
    Offsets,
    PackedCells,
    pack_cells,
)
from logloss_docs.evaluation.tables.table import Progress, Table, index_by_name

HEAD_BYTES = 2**19
CHUNK_BYTES = 2**18
BATCH_ROWS = 512  # few enough to stay in the CPU cache and keep the garbage collector idle
NEWLINE, QUOTE, SPACE = b'\n" '


@dataclass(frozen=True, eq=False)
class _Tokens:
    """Consecutive rows, each of which has the header's number of cells."""

    buffer: bytes
    separators: Offsets  # the one after each cell
    lines: Indices
    repeated_header_count: int = 0


def parse_text(text: bytes, header_line: int | None, progress: Progress | None = None) -> Table:
    """Parse UTF-8 `text` whose lines end with a line feed."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a document
    stream = io.BytesIO(text)
    head_lines = [
        *islice(stream, MIN_HEAD_ROWS + max(header_line or 0, 0)),
        *stream.readlines(HEAD_BYTES),
    ]
    head = b"".join(head_lines).decode()
    delimiter = dialect.detect_delimiter(head)
    reader, rows, lines = dialect.create_reader(io.StringIO(head), delimiter), [], [1]
    for row in dialect.iterate_head(reader, header_line):
        rows.append(row)
        lines.append(reader.line_num + 1)
    header = dialect.detect_header(rows, lines[:-1], header_line)

    first_line = lines[header.data_start]
    stream.seek(sum(map(len, head_lines[: first_line - 1])))
    return _build_table(
        _tokenize_text(stream, first_line, delimiter, header, progress), header, "line"
    )


def parse_rows(rows: Iterator[Row], header_line: int | None) -> Table:
    """Parse rows that are already split into cells, and are numbered from 1."""
    head = list(dialect.iterate_head(rows, header_line))
    header = dialect.detect_header(head, list(range(1, len(head) + 1)), header_line)
    body = enumerate(chain(head[header.data_start :], rows), header.data_start + 1)
    return _build_table(_pack_rows(body, header), header, "row")


def _tokenize_text(
    stream: io.BytesIO, line: int, delimiter: str, header: Header, progress: Progress | None
) -> Iterator[_Tokens]:
    """Tokenise the rest of `stream`, which starts on `line`."""
    text = stream.getvalue()
    while (start := stream.tell()) < len(text):
        if progress:
            progress(start / len(text), "Reading the file")
        chunk = stream.read(CHUNK_BYTES) + stream.readline()
        if tokens := _tokenize_rectangle(chunk, line, delimiter, header):
            yield tokens
        else:
            stream.seek(start)
            yield from _pack_rows(
                _iterate_rows(stream, start + len(chunk), line, delimiter), header
            )
        consumed = np.frombuffer(text, np.uint8)[start : stream.tell()]
        line += int(np.count_nonzero(consumed == NEWLINE))


def _tokenize_rectangle(chunk: bytes, line: int, delimiter: str, header: Header) -> _Tokens | None:
    """Tokenise `chunk` as `csv` would, or return None unless each line is one whole row of data."""
    buffer, width = chunk.rstrip(b"\n") + b"\n", len(header.names)
    data = np.frombuffer(buffer, np.uint8)
    is_newline = data == NEWLINE
    ends = np.flatnonzero(is_newline | (data == ord(delimiter)))
    row_count = int(np.count_nonzero(is_newline))
    if len(ends) != row_count * width or not is_newline[ends[width - 1 :: width]].all():
        return None
    starts = np.append(0, ends[:-1] + 1)
    if b" " in buffer and (data[starts] == SPACE).any():
        for separator in b"\n", delimiter.encode():
            buffer = re.sub(re.escape(separator) + b" +", separator, buffer)
        return _tokenize_rectangle(buffer.lstrip(b" "), line, delimiter, header)
    if b'"' in buffer:
        # Quotation marks are harmless only if each pair encloses exactly one cell.
        opens, closes = data[starts] == QUOTE, (data[ends - 1] == QUOTE) & (ends - 1 > starts)
        if (opens != closes).any() or 2 * np.count_nonzero(opens) != buffer.count(b'"'):
            return None
        buffer, ends = buffer.replace(b'"', b""), ends - 2 * opens.cumsum()
    if _has_skipped_row(buffer, ends[width - 1 :: width], delimiter, header):
        return None
    return _Tokens(buffer, ends.astype(np.uint32), np.arange(line, line + row_count))


def _has_skipped_row(buffer: bytes, ends: Indices, delimiter: str, header: Header) -> bool:
    """Return True if one of the lines that stop at `ends` is blank, or repeats the header."""
    data, starts = np.frombuffer(buffer, np.uint8), np.append(0, ends[:-1] + 1)
    names, is_suspect = delimiter.join(header.names).encode(), np.ones(len(ends), bool)
    # One visible ASCII character that differs from the header's rules out both.
    for edge, name_edge in (data[starts], names[0]), (data[ends - 1], names[-1]):
        is_suspect &= (
            (edge <= SPACE) | (edge > 127) | (edge == ord(delimiter)) | (edge == name_edge)
        )
    spans = zip(starts[is_suspect].tolist(), ends[is_suspect].tolist(), strict=True)
    lines = (buffer[start:end] for start, end in spans)
    return any(line == names or not line.decode().replace(delimiter, "").strip() for line in lines)


def _iterate_rows(
    stream: io.BytesIO, end: int, first_line: int, delimiter: str
) -> Iterator[tuple[int, Row]]:
    """Yield each row that starts before the offset `end`, with the line that it starts on."""
    reader = dialect.create_reader(map(bytes.decode, stream), delimiter, strict=True)
    line = first_line
    try:
        for row in reader:
            next_line = first_line + reader.line_num
            if next_line - line > 1 and _contains_rows(row, delimiter):
                raise csv.Error
            yield line, row
            if stream.tell() >= end:
                return
            line = next_line
    except csv.Error:
        raise ValueError(
            f"The row on line {line} has a stray quotation mark. Put quotes round the whole of "
            'that cell, and write each one inside it as "".'
        ) from None


def _contains_rows(row: Row, delimiter: str) -> bool:
    """Return True if two of the lines of a multi-line `row` would each parse as a whole row."""
    numeric = [k for k, cell in enumerate(row) if cells.is_number(cell)]
    lines = (line.split(delimiter) for line in delimiter.join(row).split("\n"))
    whole_count = sum(
        len(line) >= len(row) and all(cells.is_number(line[k]) for k in numeric) for line in lines
    )
    return bool(numeric) and whole_count > 1


def _pack_rows(rows: Iterable[tuple[int, Row]], header: Header) -> Iterator[_Tokens]:
    """Pack numbered rows at the header's width, skipping blank rows and repeats of the header."""
    width = len(header.names)
    for batch in batched(rows, BATCH_ROWS, strict=False):
        texts: Row = []
        lines, repeated_header_count = [], 0
        for line, row in batch:
            if len(row) != width:
                if dialect.drop_blank_cells(row[width:]):
                    raise ValueError(
                        f"Line {line} has {len(row)} cells, but the table has {width} columns. If "
                        "a cell contains the delimiter, as with a decimal comma, put it in quotes."
                    )
                row = (row + [""] * width)[:width]
            if not any(map(str.strip, row)):
                continue
            if row == header.names:
                repeated_header_count += 1
            else:
                texts += row
                lines.append(line)
        yield _Tokens(*pack_cells(texts), np.array(lines, np.intp), repeated_header_count)


def _build_table(chunks: Iterable[_Tokens], header: Header, unit: str) -> Table:
    # Offsets are unsigned, so the first cell needs a separator before it.
    stream, offset_parts, line_parts = io.BytesIO(), [np.zeros(1, np.uint32)], []
    stream.write(b"\0")
    repeated_header_count = 0
    for tokens in chunks:
        offset_parts.append(tokens.separators + np.uint32(stream.tell()))
        line_parts.append(tokens.lines)
        repeated_header_count += tokens.repeated_header_count
        stream.write(tokens.buffer)
    stream.write(PADDING)
    if not any(map(len, line_parts)):
        raise ValueError("The table has a header, but no rows below it.")
    buffer, width = stream.getvalue(), len(header.names)
    offsets, lines = np.concatenate(offset_parts), np.concatenate(line_parts)
    sources = (
        PackedCells(buffer, offsets[k:-1:width], offsets[k + 1 :: width]) for k in range(width)
    )
    columns = (
        Column(name, source, len(lines), f"table[{name if header.line else k!r}]")
        for k, (name, source) in enumerate(zip(header.names, sources, strict=True))
    )
    notes = []
    if not header.line:
        notes.append("There is no header, so the columns are numbered.")
    if (first_line := header.line or lines[0]) > 1:
        notes.append(f"The table starts on {unit} {first_line}: all above that is skipped.")
    if repeated_header_count:
        notes.append(f"Repeats of the header are skipped ({repeated_header_count:,}).")
    return Table(index_by_name(columns), lines, unit, notes)
