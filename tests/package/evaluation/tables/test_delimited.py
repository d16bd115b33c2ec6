"""The tokeniser agrees with the `csv` module, wherever its chunks end."""

import csv
import io

import pytest

from logloss_docs.evaluation.tables import delimited, storage

PLAIN_CELLS = ["1", "0.25", "spam", "y", "é", '"ham"', "x y"]
UNUSUAL_CELLS = ["", "  z", ' "a"', '" b"', '""', '"c{0} d"', '"e""f"', '"g\nh"', 'i"j', "\xa0"]
UNUSUAL_LINES = ["", "{0}{0}", "y{0}p{0}q", '"y"{0}"p"{0}"q"', "y{0} p{0} q", "\xa0{0}{0}", "short"]


def write_text(rng, delimiter):
    plain = [cell for cell in PLAIN_CELLS if delimiter not in cell]
    lines = ["y{0}p{0}q", *["1{0}0.5{0}0.5"] * 60]
    for _ in range(50):
        row = [rng.choice(UNUSUAL_CELLS if rng.random() < 0.1 else plain) for _ in range(3)]
        lines.append(rng.choice(UNUSUAL_LINES) if rng.random() < 0.1 else "{0}".join(row))
    return "\n".join(lines).format(delimiter) + rng.choice(["", "\n", "\n\n"])


def read_with_csv(text, delimiter):
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    header, rows, line = next(reader), [], 2
    for row in reader:
        row = [*row, "", "", ""][:3]
        if row != header and "".join(row).strip():
            rows.append((line, *row))
        line = reader.line_num + 1
    return rows


@pytest.mark.parametrize("chunk_bytes", [1, 40, 10**6])
@pytest.mark.parametrize("delimiter", ",;|\t ")
def test_cells_and_line_numbers_equal_those_of_csv(rng, monkeypatch, delimiter, chunk_bytes):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", chunk_bytes)
    monkeypatch.setattr(storage, "MAX_WINDOW_COUNT", chunk_bytes)
    for _ in range(20):
        text = write_text(rng, delimiter)
        table = delimited.parse_text(text.encode(), header_line=1)
        columns = [column.get_texts(slice(None)) for column in table.columns.values()]
        assert list(zip(table.row_numbers, *columns, strict=True)) == read_with_csv(text, delimiter)


def test_dialect_is_detected_past_a_long_multiline_cell():
    document = "one more line of words\n" * 10_000
    table = delimited.parse_text(("text,y,p\n" + f'"{document}",1,0.5\n' * 4).encode(), None)
    assert list(table.columns) == ["text", "y", "p"] and len(table) == 4


@pytest.mark.parametrize("title_count", [0, 30])
def test_header_of_a_wide_table_is_found_below_padded_titles(title_count):
    names = [f"x{index}" for index in range(1000)]
    lines = [*["A title" + "," * 999] * title_count, ",".join(names), *["0.5" + ",1" * 999] * 40]
    table = delimited.parse_text("\n".join(lines).encode(), None)
    assert list(table.columns) == names and len(table) == 40
