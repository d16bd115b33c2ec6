"""Converts a table and its columns' roles to the arrays that `report` takes."""

import re
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logloss_docs.evaluation.tables import (
    alignment,
    cells,
    classes,
    column_names,
    confidence,
    labels,
    scales,
)
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.column_inference import ColumnRoles
from logloss_docs.evaluation.tables.labels import Labels
from logloss_docs.evaluation.tables.options import ReadOptions, quote, quote_all, truncate
from logloss_docs.evaluation.tables.scales import Model
from logloss_docs.evaluation.tables.storage import Indices
from logloss_docs.evaluation.tables.table import Table, get_names, join_names
from logloss_docs.formulas import Floats


@dataclass(frozen=True, eq=False)
class Predictions:
    """The complete rows of a table, as arrays, and a record of how they were read."""

    y: Floats
    class_names: list[str]
    models: dict[str, Model]
    row_arguments: dict[str, NDArray[Any]]  # `report`'s sample_weight, groups and segment
    row_numbers: Indices
    dropped_row_numbers: Indices
    predicted_class: Column | None
    stacked_by: Column | None
    notes: list[str]


def extract_predictions(roles: ColumnRoles) -> Predictions:
    """Parse and validate the columns in use, and drop the rows that lack a value."""
    table, options, label = roles.table, roles.options, roles.label
    alignment.check_identifiers(table)
    parsed, notes = scales.read_models(table, roles.models, options)
    predicted_class = None
    if len(label) == 1:
        predicted_class = confidence.find_predicted_class(table, label[0], parsed, options)
    encoded, models = _encode_labels(table, label, parsed, options, predicted_class)
    notes = [
        f"The label is {quote_all(get_names(label))}.",
        f"The predictions are in {quote_all(get_names(chain(*roles.models)))}: "
        + (f"the confidence in {quote(predicted_class.name)}, as " if predicted_class else "")
        + f"{encoded.description}.",
        *notes,
    ]

    y, row_numbers = encoded.y, table.row_numbers
    row_arguments = _read_row_arguments(table, options)
    used = {*label, *chain(*roles.models), *filter(None, [predicted_class])}
    if stacking := alignment.find_stacking(table, used, y, options):
        models = _unstack_models(models, stacking)
        rows = np.array(list(stacking.rows.values()))
        first_rows = np.where(rows < 0, len(table), rows).min(axis=0)
        y, row_numbers = y[first_rows], row_numbers[first_rows]
        row_arguments = {name: values[first_rows] for name, values in row_arguments.items()}
        pairing = quote(stacking.identifier.name) if stacking.identifier else "their order"
        notes.append(f"{quote(stacking.column.name)} names the models, paired by {pairing}.")

    required = [y, *(model.values for model in models.values())]
    required += [values for name, values in row_arguments.items() if name != "segment"]
    is_dropped = np.any([np.isnan(v).reshape(len(y), -1).any(axis=1) for v in required], axis=0)
    if is_dropped.all():
        raise ValueError("Every row lacks a value in one of the chosen columns, so none is left.")
    selection = ~is_dropped if is_dropped.any() else slice(None)
    row_arguments = {name: values[selection] for name, values in row_arguments.items()}
    if "groups" in row_arguments:
        row_arguments["groups"] = row_arguments["groups"].astype(np.intp)
    return Predictions(
        y[selection],
        encoded.classes,
        {name: model.transform(model.values[selection]) for name, model in models.items()},
        row_arguments,
        row_numbers[selection],
        row_numbers[is_dropped],
        predicted_class,
        stacking.column if stacking else None,
        notes,
    )


def _encode_labels(
    table: Table,
    label: list[Column],
    models: list[Model],
    options: ReadOptions,
    predicted_class: Column | None,
) -> tuple[Labels, dict[str, Model]]:
    """Return the labels, and each model by name with its columns in the labels' class order."""
    single_names = [model.columns[0].name for model in models if len(model.columns) == 1]
    if single_names and (len(label) > 1 or any(len(model.columns) > 2 for model in models)):
        raise ValueError(
            f"{quote(single_names[0])} is one column, but there are more than two classes, or "
            "one-hot labels. Each model needs a column for each class."
        )
    by_model = {
        model: classes.encode_classes(table, label, model, options)
        for model in models
        if len(model.columns) > 1
    }
    if predicted_class:
        encoded, model = confidence.convert_confidence(
            table, label[0], predicted_class, models[0], options
        )
        models = [model]
    elif single_names:
        encoded = labels.encode_binary(table, label[0], single_names, options)
    else:
        encoded = by_model[models[0]]

    order, ordered = list(map(cells.normalize_label, encoded.classes)), {}
    is_soft = encoded.y.ndim == 1 and bool(by_model) and labels.is_soft(label[0])
    for name, model in zip(_name_models(models), models, strict=True):
        own_classes = by_model.get(model, encoded).classes
        own_order = list(map(cells.normalize_label, own_classes))
        if sorted(own_order) != sorted(order):
            raise ValueError(
                f"{quote(name)} is for {quote_all(own_classes)}, but another model is for "
                f"{quote_all(encoded.classes)}. Evaluate them one at a time."
            )
        if own_order != order:
            positions = {key: index for index, key in enumerate(own_order)}
            indices = [positions[key] for key in order]
            model = model.transform(model.values[:, indices], f"p = p[:, {indices}]")
        values = model.values
        if values.shape[1] == 1:
            model = model.transform(values[:, 0])
        elif is_soft and model.is_logits:  # a soft label is the share of the second class
            model = model.transform(values[:, 1] - values[:, 0], "p = p[:, 1] - p[:, 0]")
        elif is_soft:
            model = model.transform(values[:, 1], "p = p[:, 1]")
        ordered[name] = model
    return encoded, ordered


def _name_models(models: list[Model]) -> list[str]:
    if len(models) == 1 and len(models[0].columns) > 1:
        return ["model"]
    names = [column_names.get_model_name(get_names(model.columns)) for model in models]
    return names if len(set(names)) == len(names) else [join_names(m.columns) for m in models]


def _unstack_models(models: dict[str, Model], stacking: alignment.Stacking) -> dict[str, Model]:
    unstacked = {}
    for value, rows in stacking.rows.items():
        for name, model in models.items():
            values = model.values[rows]
            values[rows < 0] = np.nan
            full_name = truncate(value.strip() or "(blank)") + f" {name}" * (len(models) > 1)
            while full_name in unstacked:
                full_name += "'"
            unstacked[full_name] = model.transform(values)
    first, *others = unstacked.values()
    if others and len(models) == 1 and first.values.ndim == 1 and not first.is_logits:
        sums = sum((model.values for model in others), first.values)
        if (abs(sums - 1) <= 0.02).all():
            raise ValueError(
                f"The predictions sum to 1 over the values of {quote(stacking.column.name)}, so "
                "those are classes, not models. Pivot the table to a column for each class."
            )
    return unstacked


def _read_row_arguments(table: Table, options: ReadOptions) -> dict[str, NDArray[Any]]:
    """Return the weights, groups and segments under `report`'s names. NaN marks a missing one."""
    arguments: dict[str, NDArray[Any]] = {}
    if options.weight:
        arguments["sample_weight"] = _read_weights(table, table.get_column(options.weight), options)
    if options.group:
        codes: dict[str, int] = {}
        arguments["groups"] = labels.map_cells(
            table.get_column(options.group),
            lambda c: np.nan if cells.is_missing(c) else codes.setdefault(c.strip(), len(codes)),
        )
    if options.segment:
        arguments["segment"] = _read_segments(table, table.get_column(options.segment), options)
    return arguments


def _read_weights(table: Table, column: Column, options: ReadOptions) -> Floats:
    weights = table.parse_numbers(column, options.decimal)
    is_invalid = (weights < 0) | np.isinf(weights) | (options.counts & (weights % 1 > 0))
    if is_invalid.any():
        rule = "a count must be a whole number" if options.counts else "a weight must be finite"
        location = table.format_cell(column, int(is_invalid.argmax()))
        raise ValueError(f"{location}, but {rule}, and 0 or more.")
    if not (weights > 0).any():
        raise ValueError(f"No weight in {quote(column.name)} is above 0, so no row counts.")
    return weights


def _read_segments(table: Table, column: Column, options: ReadOptions) -> NDArray[Any]:
    """Return numbers, which `report` orders or bins, unless the column holds text or codes."""
    has_codes = any(re.fullmatch(r"\s*(0\d+|\d{16,})\s*", cell) for cell in column.sample)
    if column.is_numeric and not has_codes:
        values, invalid_row = column.parse_numbers(options.decimal or table.infer_decimal(column))
        if invalid_row is None:
            return values
    # "NA" may be Namibia. It does no harm here, so it keeps its name.
    texts = [text.strip() or None for text in column.categories.texts]
    return np.asarray(np.array(texts, object)[column.categories.codes])
