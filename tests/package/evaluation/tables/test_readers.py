"""A table gives the same loss in every format, and an invalid one gives a precise error."""

import gzip
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn.metrics import log_loss

from logloss_docs import report_file, report_table
from logloss_docs.evaluation import tables
from logloss_docs.evaluation.tables import cells, readers
from logloss_docs.evaluation.tables.options import ReadOptions
from tests.support.tables import (
    BINARY_FRAME,
    CLEAN,
    LOSS,
    PETS_LOSS,
    K,
    P,
    Q,
    Y,
    get_losses,
    get_reading_notes,
    to_csv,
)

HEADER, *ROWS = CLEAN.splitlines()
BODY = CLEAN.partition("\n")[2]
GERMAN_CSV = BINARY_FRAME.to_csv(index=False, sep=";", decimal=",")
NOTES = [f'line one, "quoted";\nline {i}' for i in range(len(Y))]


def save_with_numpy(**options):
    np.savetxt(text := io.StringIO(), BINARY_FRAME, **options)
    return text.getvalue()


def to_workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return file.getvalue()


def parse_file(data):
    return readers.parse_file(data, ReadOptions(), tables.LIMITS)


def name_classes(no, yes):
    return np.where(Y, yes, no)


FORMATS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "a workbook": to_workbook(scores=BINARY_FRAME, empty=pd.DataFrame()),
    "JSON Lines": BINARY_FRAME.to_json(orient="records", lines=True),
    "gzipped JSON Lines": gzip.compress(
        BINARY_FRAME.to_json(orient="records", lines=True).encode()
    ),
    "every cell quoted": BINARY_FRAME.to_csv(index=False, quoting=1),
    "two quoted files joined": '"y","p"\n' + "\n".join([*ROWS[:9], '"y","p"', *ROWS[9:]]),
    "a row of means in Russian": BINARY_FRAME.to_csv() + f"Итого,{Y.mean():.3f},{P.mean():.2f}\n",
    "a row of sums with no title": CLEAN + f"{Y.sum()},{P.sum():.3f}\n",
    "a mean and a deviation": BINARY_FRAME.to_csv()
    + f"平均,{Y.mean()},{P.mean()}\n偏差,0.45,0.3\n",
    "semicolons and decimal commas": GERMAN_CSV,
    "the same with no header": GERMAN_CSV.partition("\n")[2],
    "quoted decimal commas": BINARY_FRAME.to_csv(index=False, decimal=","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "aligned columns": BINARY_FRAME.to_string(),
    "a Markdown table": "| y | p |\n|---|--:|\n" + re.sub("(.+),(.+)", r"| \1 | \2 |", BODY),
    "psql": " y | p\n---+---\n" + BODY.replace(",", " | ") + "(40 rows)\n",
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Excel's sep line": "sep=;\n" + GERMAN_CSV,
    "a title": "Results, run 3\n\n" + CLEAN,
    "a padded title": "Results;\n;\n" + GERMAN_CSV,
    "settings above": "Model,forest\nThreshold,0.5\n\n" + CLEAN,
    "comments": "# made on Monday\n# seed = 3\n" + CLEAN,
    "a title and no header": "Results\n" + BODY,
    "no header": BODY,
    "empty rows": CLEAN.replace("\n1", "\n\n,\n  \n1"),
    "a row of other spaces": CLEAN.replace("\n1", "\n\u00a0,\n1", 1),
    "the same, under a totals row": CLEAN + 'Total,12.5\n" "," "\n',
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "the same, but not in the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "pandas' index": BINARY_FRAME.to_csv(),
    "pandas' unnamed columns": BINARY_FRAME.set_axis([0, 1], axis=1).to_csv(),
    "np.savetxt": save_with_numpy(),
    "np.savetxt with a header": save_with_numpy(header="y p"),
    "R's write.csv": '"","y","p"\n' + "".join(f'"{i}",{r}\n' for i, r in enumerate(ROWS, 1)),
    "R's write.table": '"y" "p"\n'
    + "".join(f'"{i}" {row.replace(",", " ")}\n' for i, row in enumerate(ROWS, 1)),
    "cells over several lines": to_csv(note=NOTES, y=Y, p=P),
    "a very long cell": to_csv(y=Y, p=P, text=["a" * 200_000, *NOTES[1:]]),
    "a zero byte in another column": to_csv(y=Y, p=P, note=NOTES).replace("line 7", "\0"),
    "two files joined": "\n".join([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "a totals row": CLEAN + "Total,12.5\n",
    "two summary rows": BINARY_FRAME.to_csv() + "Sum,13,12.5\nMean,0.3,0.31\n",
    "per cent signs": to_csv(y=Y, p=[f"{p:.1%}" for p in P]),
    "French per cent signs": to_csv(y=Y, p=[f"{100 * p:.1f}\u00a0%".replace(".", ",") for p in P]),
    "True and False": to_csv(y=Y == 1, p=P),
    "yes and no in any case": to_csv(
        y=[w.title() if i % 3 else w for i, w in enumerate(name_classes("no", "yes"))], p=P
    ),
    "WAHR and FALSCH": to_csv(y=name_classes("FALSCH", "WAHR"), p=P),
    "1.0 and 0.0": to_csv(y=Y * 1.0, p=P),
    "-1 and 1": to_csv(y=2 * Y - 1, p=P),
    "a label that names the column": to_csv(y=name_classes("spam", "ham"), p_ham=P),
    "None as a label": to_csv(y=name_classes("None", "Some"), p_some=P),
    "predict_proba": to_csv(y=Y, p0=1 - P, p1=P),
    "the same, back to front": to_csv(y=Y == 1, p1=P, p0=1 - P),
    "the same, with pandas' names": to_csv(y=Y, **{"0": 1 - P, "1": P}),
    "tidymodels": to_csv(truth=name_classes("a", "b"), **{".pred_b": P, ".pred_a": 1 - P}),
    "hard predictions beside": to_csv(y_true=Y, y_pred=(P > 0.5) * 1, y_prob=P),
    "features beside": to_csv(id=range(40), smoker=Y[::-1], share=P[::-1], target=Y, score=P),
}


@pytest.mark.parametrize("case", FORMATS)
def test_each_format_gives_the_same_loss(run_command, case):
    result = run_command(FORMATS[case])
    assert get_losses(result) == [approx(LOSS, rel=1e-12)]
    assert (result["rows"], result["file"]["missing"]) == (len(Y), 0)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(
            ("año €", encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        ("probabilité", "cp1252"),
        ("Größe", "cp1252"),
        ("вероятность", "utf-8"),
        ("予測した確率", "utf-16"),
    ],
)
def test_detected_encoding_preserves_names(run_command, name, encoding):
    assert list(run_command(to_csv(y=Y, **{name: P}).encode(encoding))["models"]) == [name]


@pytest.mark.parametrize("encoding", ["cp1251", "cp932", "gb18030"])
def test_encoding_option_preserves_names(run_command, encoding):
    text = to_csv(**{"метка": Y, "вероятность": P})
    result = run_command(text.encode(encoding), f"--encoding {encoding}")
    assert result["models"]["вероятность"]["loss"] == approx(LOSS)
    assert f"decoded as {encoding}" in get_reading_notes(result)


def test_encoding_detection_reads_the_whole_file():
    data = ("y,p,town\n" + "1,0.5,Bern\n" * 50_000 + "0,0.5,Zürich\n").encode("cp1252")
    assert parse_file(data).get_column("town").categories.texts == ["Bern", "Zürich"]


@pytest.mark.parametrize("marker", ["", "NA", "NaN", "n/a", "null", "#N/A", "<NA>", "."])
def test_rows_with_missing_values_are_counted_and_listed(run_command, marker):
    result = run_command("\n".join([HEADER, f"1,{marker}", *ROWS, f"{marker},0.5", "1"]))
    assert get_losses(result) == [approx(LOSS)]
    assert result["file"]["missing"] == 3
    assert "3 of 43 rows dropped, for a missing value: lines 2, 43 and 44." in get_reading_notes(
        result
    )


def test_inference_handles_leading_missing_values(run_command):
    assert get_losses(run_command(HEADER + "\n" + "1,NA\n" * 300 + BODY)) == [approx(LOSS)]


def test_skipped_title_is_reported(run_command):
    assert "The table starts on line 3" in get_reading_notes(run_command(FORMATS["a title"]))
    assert "starts on line" not in get_reading_notes(run_command(CLEAN))


def test_footer_drops_total_and_keeps_label_named_average(run_command):
    assert 'Line 42, "Total", is skipped' in get_reading_notes(run_command(CLEAN + "Total,12.5\n"))
    rated = to_csv(y=name_classes("Average", "Good"), p=P) + "Average,0.5\n"
    assert run_command(rated, "--positive Good")["rows"] == len(Y) + 1


def test_line_numbers_count_titles_blanks_and_multiline_cells(run_command):
    many = pd.DataFrame({"note": NOTES * 30, "y": np.tile(Y, 30), "p": np.tile(P, 30)})
    text = "A title\n\n" + many.to_csv(index=False) + "\nlast,1,{}\n"
    line = text.count("\n")
    assert run_command(text.format("oops")).startswith(f'On line {line}, "p" is "oops"')
    (model,) = run_command(text.format(1e-9))["models"].values()
    assert model["costliest"][0]["row"] == f"line {line}"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (HEADER + "\n1,#DIV/0!\n" + BODY, 'On line 2, "p" is "#DIV/0!", which is not a number'),
        (CLEAN + "1,1.2\n", 'On line 42, "p" is "1.2", which is not between 0 and 1'),
        (CLEAN + "2,0.5\n", 'On line 42, "y" is "2"'),
        (CLEAN + "yse,0.5\n" + BODY, 'On line 42, "y" is "yse"'),
        (CLEAN + "1,0,5\n", "Line 42 has 3 cells"),
        (CLEAN.replace(".", ","), "Line 2 has 3 cells"),
        (CLEAN + '1,"0.5\n' + BODY, "The row on line 42 has a stray quotation mark"),
        (to_csv(y=Y, p=[f"tensor({p})" for p in P]), "Save each number bare"),
        ("", "No table"),
        ("p\n0.5\n0.25\n", "No table"),
        ("y,p\n", "no rows"),
        ("y,p\n1,\n0,\n", "no other column holds numbers"),
        (b"PK\x03\x04\x14\x00", "cannot be opened as a workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "cannot be opened as a workbook"),
        (b"PAR1\x15\x04", "Parquet file. Save it as CSV"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "gzip file is damaged"),
        (b"\xfd7zXZ\x00", "Unpack it"),
        ('{"y": 1, "p": 0.5}\n{"y": 0,\n', "Line 2 is not a JSON object"),
        ('{"y": 1, "p": 0.5}\n{"y": 0, "p": 0.1}{"y": 1}\n', "Line 2 is not a JSON object"),
        ('# run 3\n{"y": 1, "p": 0.5}\n', "Line 1 is not a JSON object"),
        (b"y,p\n1,0.5\n0,0.2\x81\n", "Line 3 has the byte 0x81"),
        (BINARY_FRAME.to_json(orient="records"), "JSON array. Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_invalid_file_error_names_the_cause(run_command, content, expected):
    assert expected in run_command(content)


@pytest.mark.parametrize(
    ("format_weight", "decimal"),
    [("{:,}".format, "."), (lambda n: f"{n:,}".replace(",", "."), ","), ("{:_}".format, ",")],
)
def test_decimal_mark_is_inferred_from_other_columns(run_command, format_weight, decimal):
    weight = np.arange(len(Y)) * 100 + 1
    frame = BINARY_FRAME.assign(n=[format_weight(n).replace("_", "\u202f") for n in weight])
    result = run_command(frame.to_csv(index=False, sep=";", decimal=decimal), "--weight n")
    assert get_losses(result) == [approx(log_loss(Y, P, sample_weight=weight))]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0,125", 0.125),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("−1,5e-3", -0.0015),
        ("1'234.5", 1234.5),
        (".5", 0.5),
        ("12,5 %", 0.125),
        ("1,2,3", None),
        ("1_0", None),
    ],
)
def test_parse_number_ignores_decimal_for_unambiguous_cell(cell, value):
    assert cells.parse_number(cell, ".") == cells.parse_number(cell, ",") == value


def test_last_row_that_equals_the_means_is_kept_if_it_looks_like_data(run_command):
    text = to_csv(y=[1.0] * 30 + [0.0, 1.0], p=[0.8, 0.9, 1.0] * 10 + [0.9, 0.9])
    assert run_command(text)["rows"] == 32


@pytest.mark.parametrize("number_format", ["{:.2f}", "{:.14f}", "{:.15f}", "{!r}", "{:g}", "{:e}"])
def test_parse_numbers_matches_float_exactly(number_format):
    values = np.random.default_rng(0).random(20_000) ** 4
    texts = list(map(number_format.format, values.tolist()))
    table = parse_file(("y,p\n" + "".join(f"1,{text}\n" for text in texts)).encode())
    assert table.parse_numbers(table.get_column("p"), None).tolist() == list(map(float, texts))


def test_invalid_byte_is_never_replaced(run_command):
    data = to_csv(y=Y, **{"Größe": P}).encode() + b"\xff,0.5\n"
    assert "Line 42 has the byte 0xFF" in run_command(data, "--encoding utf-8")
    assert "decoded as Windows-1252" in run_command(data)
    assert 'no text encoding "hex"' in run_command(data, "--encoding hex")


def test_workbook_with_several_tables_asks_for_the_sheet(run_command):
    data = to_workbook(old=BINARY_FRAME.assign(p=0.5), new=BINARY_FRAME)
    assert "--sheet new" in run_command(data)
    assert get_losses(run_command(data, "--sheet new")) == [approx(LOSS)]
    assert 'There is no sheet "other"' in run_command(data, "--sheet other")


def test_workbook_error_names_the_row_as_excel_numbers_it(run_command):
    frame = BINARY_FRAME.assign(p=["#DIV/0!", *P[1:]])
    assert 'On row 4, "p" is "#DIV/0!"' in run_command(to_workbook(scores=frame))


def test_size_limits_apply_to_files_streams_and_decompressed_data(run_command, monkeypatch):
    assert "the limit here is 10,000,000" in run_command(b"\n" * 10_001_000)
    monkeypatch.setattr(tables, "LIMITS", readers.Limits(byte_count=10_000, row_count=10**6))
    large = CLEAN.encode() * 100
    for data in large, gzip.compress(large), to_workbook(scores=BINARY_FRAME):
        assert "over the limit" in run_command(data)
    with Path("/dev/zero").open("rb") as endless, pytest.raises(ValueError, match="over the limit"):
        report_file(endless)


NULLABLE = BINARY_FRAME.reindex(range(len(Y) + 1)).convert_dtypes()
FRAMES = {
    "pandas": BINARY_FRAME,
    "pandas with nullable columns": NULLABLE,
    "pandas with nullable booleans": NULLABLE.astype({"y": "boolean"}),
    "pandas with categories": pd.DataFrame(
        {"y": pd.Categorical(name_classes("no", "yes")), "p": P}
    ),
    "Polars": pl.DataFrame({"y": [*(Y == 1).tolist(), None], "p": [*P, 0.5]}),
    "Polars with lists": pl.DataFrame({"y": Y, "p": np.column_stack([1 - P, P]).tolist()}),
    "lists": {"y": Y.tolist(), "p": P.tolist()},
    "a matrix": {"y": Y == 1, "p": np.column_stack([1 - P, P])},
    "a column named like a method": {"y": Y, "detach": P},
}


@pytest.mark.parametrize("case", FRAMES)
def test_report_table_gives_the_same_loss_for_each_frame_type(case):
    assert get_losses(report_table(FRAMES[case]).to_dict()) == [approx(LOSS)]


def test_json_lines_lists_are_class_columns(run_command):
    text = pd.DataFrame({"label": K, "probs": Q.tolist()}).to_json(orient="records", lines=True)
    assert get_losses(run_command(text)) == [approx(PETS_LOSS)]


def test_report_table_rejects_misaligned_columns():
    with pytest.raises(ValueError, match="different indexes"):
        report_table({"y": BINARY_FRAME.y, "p": BINARY_FRAME.p[::-1]})
    with pytest.raises(ValueError, match='"p" has 39 rows'):
        report_table({"y": Y, "p": P[1:]})


def test_report_table_names_datetime_segments_as_dates():
    days = pd.to_datetime(np.resize(["2024-01-02", "2024-01-01"], len(Y)))
    result = report_table(BINARY_FRAME.assign(day=days), segment="day").to_dict()
    assert "'2024-01-01'" in str(result["by_segment"])


def test_report_file_reads_text_streams_and_redirects_frames():
    text = to_csv(y=Y, **{"вероятность": P})
    assert list(report_file(io.StringIO(text)).to_dict()["models"]) == ["вероятность"]
    with pytest.raises(TypeError, match="call report_table"):
        report_file(BINARY_FRAME)
    with pytest.raises(TypeError, match="call report_file"):
        report_table("predictions.csv")
