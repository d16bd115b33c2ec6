"""Evaluates a table of predictions: a file or a DataFrame -> `Table` -> arrays -> `Report`.

    readers.py            bytes or a DataFrame -> Table, with delimited.py, dialect.py and footer.py
    table.py              Table, with column.py, storage.py, number_parsing.py and cells.py
    column_inference.py   which columns to use, from evidence.py and column_names.py
    predictions.py        Table -> arrays, with scales.py, labels.py, classes.py, confidence.py
                          and alignment.py
    reporting.py          arrays -> Report; the only module here that calls the report
    options.py            ReadOptions and AmbiguousInputError

Input with more than one reading raises `AmbiguousInputError`. The report's section "What was read"
lists all that was inferred, converted or dropped.
"""

import io
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any, Literal

from logloss_docs.evaluation.report.limits import MAX_ROWS
from logloss_docs.evaluation.report.result import Report
from logloss_docs.evaluation.tables import readers
from logloss_docs.evaluation.tables.column_inference import ColumnRoles
from logloss_docs.evaluation.tables.options import ReadOptions
from logloss_docs.evaluation.tables.reporting import build_report

LIMITS = readers.Limits(byte_count=10**9, row_count=MAX_ROWS)


def report_file(
    file: str | PathLike[str] | IO[Any],
    *,
    label: str | None = None,
    models: str | Sequence[str] = (),
    positive: object = None,
    classes: Sequence[object] = (),
    scale: Literal["probabilities", "percent", "logits"] | None = None,
    predicted_class: str | None = None,
    stacked_by: str | None = None,
    weight: str | None = None,
    counts: bool = False,
    group: str | None = None,
    segment: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Report:
    """Run `report` on a file of predictions. `python -m logloss_docs FILE` prints the same.

    It reads CSV and other delimited text, JSON Lines and Excel workbooks, gzipped or not. What you
    do not specify is inferred from the data, and the verdict opens with the columns that were
    used. Rows that lack a value are dropped and counted.

    Args:
        file: A path, or an open file.
        label: The column of true outcomes, or one-hot columns joined by commas.
        models: For each model, its column, or its classes' columns joined by commas.
        positive: The class that a single column gives the probability of.
        classes: The class that each of a model's columns stands for.
        scale: What the predictions are. If only some models are outside [0, 1], it applies to
            those, and for percentages also to any whose mean is over a tenth of theirs.
        predicted_class: The column of predicted classes, if the prediction is the confidence in
            that class. This is enough for two classes only.
        stacked_by: The column that names each row's model, if the models are stacked in rows.
            Their rows are paired by an id column or, failing that, by their order.
        weight: The column of `report`'s `sample_weight`.
        counts: Whether each weight is a number of separate cases.
        group: The column of `report`'s `groups`.
        segment: The column of `report`'s `segment`.
        decimal: The decimal mark, for numbers such as 1,234.
        header: The line that names the columns, or 0 if none does.
        encoding: The text encoding. UTF-8, UTF-16, UTF-32 and Windows-1252 are detected.
        sheet: The name of the worksheet, if more than one holds a table.

    Returns:
        A `Report`, whose `to_dict()` also has `"file"`: the `label` and `models` that were used,
            how many rows were `missing` a value and, where they apply, `predicted_class`,
            `stacked_by` and `encoding`. Its recalibration code ends with `repair_table(table)`,
            which takes a DataFrame with this file's columns.

    Raises:
        ValueError: If the file could be read in two ways, naming the argument that settles it; if
            a cell is invalid, naming its line; or if the contents are over 1 GB, or too large for
            `report`.

    Examples:
        >>> from io import BytesIO
        >>> from logloss_docs import report_file
        >>> file = BytesIO(b"rain;chance\\nyes;90%\\nno;20%\\nno;")
        >>> found = report_file(file).to_dict()
        >>> round(found["models"]["chance"]["loss"], 4)
        0.1643
        >>> found["file"]
        {'label': 'rain', 'models': ['chance'], 'missing': 1}
    """
    options = ReadOptions(
        label=label,
        models=[models] if isinstance(models, str) else list(models),
        positive=None if positive is None else str(positive),
        classes=list(map(str, classes)),
        scale=scale,
        predicted_class=predicted_class,
        stacked_by=stacked_by,
        weight=weight,
        counts=counts,
        group=group,
        segment=segment,
        decimal=decimal,
        header=header,
        encoding=encoding,
        sheet=sheet,
    )
    if isinstance(file, str | PathLike):
        readers.check_size(Path(file).stat().st_size, LIMITS)
        with Path(file).open("rb") as stream:
            table = readers.parse_file(readers.read_bytes(stream, LIMITS), options, LIMITS)
    elif callable(getattr(file, "read", None)):
        if isinstance(file, io.TextIOBase):  # read_bytes encodes its text as UTF-8
            options = replace(options, encoding="utf-8")
        table = readers.parse_file(readers.read_bytes(file, LIMITS), options, LIMITS)
    else:
        raise TypeError(
            f"file must be a path or an open file, not {type(file).__name__}. For a DataFrame or "
            "a dict of columns, call report_table. For bytes, pass io.BytesIO(file)."
        )
    return build_report(ColumnRoles(table, options))


def report_table(
    table: Any,
    *,
    label: str | None = None,
    models: str | Sequence[str] = (),
    positive: object = None,
    classes: Sequence[object] = (),
    scale: Literal["probabilities", "percent", "logits"] | None = None,
    predicted_class: str | None = None,
    stacked_by: str | None = None,
    weight: str | None = None,
    counts: bool = False,
    group: str | None = None,
    segment: str | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Report:
    """Run `report` on a pandas or Polars DataFrame, or on a dict of columns.

    The options, the inference and the result are those of `report_file`. Rows are named by their
    position, from 0. A column of lists, or a two-dimensional array, is a column for each class:
    `p` becomes `p_0`, `p_1` and so on.

    Examples:
        >>> from logloss_docs import report_table
        >>> table = {"rain": ["yes", "no", "no"], "chance": [0.9, 0.2, None]}
        >>> result = report_table(table).to_dict()
        >>> round(result["models"]["chance"]["loss"], 4)
        0.1643
    """
    options = ReadOptions(
        label=None if label is None else str(label),
        models=[models] if isinstance(models, str) else list(map(str, models)),
        positive=None if positive is None else str(positive),
        classes=list(map(str, classes)),
        scale=scale,
        predicted_class=predicted_class,
        stacked_by=stacked_by,
        weight=weight,
        counts=counts,
        group=group,
        segment=segment,
        decimal=decimal,
    )
    return build_report(ColumnRoles(readers.convert_frame(table), options))
