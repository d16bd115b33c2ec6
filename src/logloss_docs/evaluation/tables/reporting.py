"""Runs `report` on a table's predictions, and records in it how the table was read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from logloss_docs.evaluation.report import limits, report
from logloss_docs.evaluation.report.blocks import Section, Text
from logloss_docs.evaluation.report.formatting import format_list, pluralize
from logloss_docs.evaluation.report.result import Report, attach_source
from logloss_docs.evaluation.tables import column_names
from logloss_docs.evaluation.tables.column_inference import ColumnRoles
from logloss_docs.evaluation.tables.options import quote, quote_all
from logloss_docs.evaluation.tables.predictions import Predictions, extract_predictions
from logloss_docs.evaluation.tables.scales import Model
from logloss_docs.evaluation.tables.storage import Indices
from logloss_docs.evaluation.tables.table import Progress, Table, get_names, join_names
from logloss_docs.formulas import ignore_float_errors

MAX_LISTED_ROWS = 5
MAX_NAMES_IN_VERDICT = 3


@ignore_float_errors
def build_report(roles: ColumnRoles, progress: Progress | None = None) -> Report:
    """Return the report on `roles.table`, which names rows by their position in the source."""
    table, options = roles.table, roles.options
    with _note_encoding(table):
        label, models = roles.label, roles.models
        limits.check_limits(len(table), len(models), sum(map(len, models)))
        predictions = extract_predictions(roles)
    result = report(
        predictions.y,
        {name: model.values for name, model in predictions.models.items()},
        **predictions.row_arguments,
        from_logits=[name for name, model in predictions.models.items() if model.is_logits],
        counts=options.counts,
        row_names=_RowNames(table.unit, predictions.row_numbers),
        class_names=predictions.class_names,
        progress=progress,
    )
    record: dict[str, Any] = {
        "label": join_names(label),
        "models": list(map(join_names, models)),
        "missing": len(predictions.dropped_row_numbers),
    }
    if predictions.predicted_class:
        record["predicted_class"] = predictions.predicted_class.name
    if predictions.stacked_by:
        record["stacked_by"] = predictions.stacked_by.name
    if table.encoding:
        record["encoding"] = table.encoding
    unused = roles.find_unused(predictions.predicted_class, predictions.stacked_by)
    return attach_source(
        result,
        opening=_write_opening(roles, predictions, unused),
        section=_write_section(roles, predictions, unused),
        data={"file": record},
        calls={
            name: _write_call(model, predictions.class_names)
            for name, model in predictions.models.items()
        },
    )


@contextmanager
def _note_encoding(table: Table) -> Iterator[None]:
    """Add the encoding to any error, since a wrong one makes names and labels unrecognisable."""
    try:
        yield
    except ValueError as error:
        if table.encoding:
            error.add_note(
                f"The file was decoded as {table.encoding}. If its text looks wrong, set "
                "--encoding, or encoding= in Python."
            )
        raise


@dataclass(frozen=True, eq=False)
class _RowNames(Sequence[Any]):
    """Formats a row's name on demand, as the report shows only a few."""

    unit: str
    row_numbers: Indices

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __getitem__(self, row: Any) -> str:
        return f"{self.unit} {self.row_numbers[row]}"


def _write_opening(
    roles: ColumnRoles, predictions: Predictions, unused: dict[str, list[str]]
) -> Text:
    """Name the label, the models, the plausible columns that are unused, and the dropped rows."""

    def format_names(names: Sequence[str]) -> str:
        return format_list(names, MAX_NAMES_IN_VERDICT, quote)

    if len(roles.models) == len(predictions.models) == 1:
        model_names = format_names(get_names(roles.models[0]))
    else:
        model_names = quote_all(predictions.models)
    clauses = [f"{model_names}, against the label {format_names(get_names(roles.label))}"]
    if predictions.stacked_by:
        clauses[0] += f", with the models stacked by {quote(predictions.stacked_by.name)}"
    if dropped_count := len(predictions.dropped_row_numbers):
        total = pluralize(dropped_count + len(predictions.y), "row")
        clauses.append(f"{dropped_count:,} of {total} dropped for a missing value")
    if unused:
        clauses.append(f"not used: {format_names([n for names in unused.values() for n in names])}")
    if not predictions.stacked_by:
        clauses += [
            f"rows are pooled over {quote(column.name)}"
            for column in roles.table.scanned_columns
            if column_names.has_name(column_names.MODEL, column)
            and not column.is_numeric
            and len(set(column.sample)) > 1
        ]
    return Text("; ".join(clauses) + ".", "Evaluated:")


def _write_section(
    roles: ColumnRoles, predictions: Predictions, unused: dict[str, list[str]]
) -> Section:
    table, options = roles.table, roles.options
    extras = {"weights": options.weight, "groups": options.group, "segments": options.segment}
    notes = [
        *predictions.notes,
        *(f"The {role} are in {quote(name)}." for role, name in extras.items() if name),
        *([f"The file was decoded as {table.encoding}."] if table.encoding else []),
        *table.notes,
        *(f"Not used as {role}: {quote_all(names)}." for role, names in unused.items()),
    ]
    paragraphs = [Text(" ".join(notes))]
    if len(dropped := predictions.dropped_row_numbers):
        listed = format_list(dropped.tolist(), MAX_LISTED_ROWS)
        lead = f"{len(dropped):,} of {pluralize(len(dropped) + len(predictions.y), 'row')} dropped,"
        unit = table.unit + "s" * (len(dropped) > 1)
        paragraphs.append(Text(f"for a missing value: {unit} {listed}.", lead))
    return Section("What was read", "", [*paragraphs])


def _write_call(model: Model, class_names: list[str]) -> str:
    """Return a function that applies the exported `repair` to this table's own columns."""
    output = f"probability of {class_names[1]!r}"
    if model.values.ndim == 2:
        output = f"probabilities of {class_names!r}, in that order"
    statements = [
        "# table is a DataFrame, or a dict of columns, laid out like the one that was evaluated.",
        f"# Returns the recalibrated {output}.",
        *model.code,
        f"return repair(p{', from_logits=True' * model.is_logits})",
    ]
    return "\ndef repair_table(table):\n" + "\n".join(f"    {line}" for line in statements)
