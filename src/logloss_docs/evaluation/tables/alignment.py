"""Checks that the rows are aligned, and pairs the rows of models that are stacked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from logloss_docs.evaluation.tables import column_names as names
from logloss_docs.evaluation.tables.column import Column
from logloss_docs.evaluation.tables.column_names import has_name
from logloss_docs.evaluation.tables.options import AmbiguousInputError, ReadOptions, quote
from logloss_docs.evaluation.tables.storage import Indices
from logloss_docs.evaluation.tables.table import Table
from logloss_docs.formulas import Floats

MAX_STACKED_MODELS = 20
MIN_STACKED_ROWS = 8  # per model. With fewer, the labels could recur by chance
MIN_ID_RECURRENCE = 1.2  # rows per identifier. `Column.has_duplicates` detects this many


@dataclass(frozen=True, eq=False)
class Stacking:
    """Models in rows: `rows[name][i]` is that model's row for example i, or -1 if it has none."""

    column: Column
    identifier: Column | None  # None if the rows are paired by their order
    rows: dict[str, Indices]


def check_identifiers(table: Table) -> None:
    """Raise ValueError if two identifier columns show that tables were joined out of order."""
    identifiers = [c for c in table.scanned_columns if has_name(names.IDENTIFIER, c)]
    # Other pairs, such as an index and a rank, may well be permutations of each other.
    identifiers += [c for c in table.scanned_columns if c.is_identifier and not c.is_numeric]
    for first, second in combinations(dict.fromkeys(identifiers), 2):
        is_duplicate = re.sub(r"( \(column \d+\)|\.\d)$", "", second.name) == first.name
        if not (is_duplicate or (first.is_identifier and second.is_identifier)):
            continue
        left, right = (column.source[: len(table)] for column in (first, second))
        if left.dtype.kind != right.dtype.kind or not (differs := left != right).any():
            continue
        is_permutation = (right == left[:1]).any() and (np.sort(left) == np.sort(right)).all()
        if is_permutation or (is_duplicate and has_name(names.IDENTIFIER, first)):
            row = int(differs.argmax())
            raise ValueError(
                f"{table.format_cell(first, row)}, but {quote(second.name)} is "
                f"{quote(second.get_text(row))}, so the rows are not aligned. Join the labels to "
                "the predictions on their id. If these are not ids, remove one of the columns."
            )


def find_stacking(
    table: Table, used: set[Column], y: Floats, options: ReadOptions
) -> Stacking | None:
    """Find the column whose values name stacked models, given the encoded labels `y`.

    The evidence is that the same identifiers, or the same sequence of labels, recur once for each
    value. Repeated measurements look the same, so this asks unless the column's name settles it.
    """
    discrete = [c for c in table.scanned_columns if c not in used and not c.is_fractional]
    if options.stacked_by:
        return _pair_rows(table, table.get_column(options.stacked_by), discrete, y, is_given=True)
    pooled = {table.get_column(name) for name in (options.segment, options.group) if name}
    candidates = [
        column
        for column in table.scanned_columns
        if column not in used
        and len(np.unique(column.numbers)) <= MAX_STACKED_MODELS  # cheaper than decoding the sample
        and 2 <= len(set(column.sample)) <= MAX_STACKED_MODELS
        and not has_name(names.BOOKKEEPING, column)
    ]
    for column in sorted(candidates, key=lambda column: not has_name(names.MODEL, column)):
        if not (stacking := _pair_rows(table, column, discrete, y, is_given=False)):
            continue
        if pooled & {column, stacking.identifier}:
            return None
        if has_name(names.MODEL, column):
            return stacking
        recurring = quote(stacking.identifier.name) if stacking.identifier else "labels"
        pooling = {"group": stacking.identifier.name} if stacking.identifier else {}
        raise AmbiguousInputError(
            f"The same {recurring} recur for each value of {quote(column.name)}. Does that column "
            "name models that are stacked in rows?",
            {
                "yes, compare them": {"stacked_by": column.name},
                "no, it is one model": pooling or {"segment": column.name},
            },
        )
    return None


def _pair_rows(
    table: Table, column: Column, discrete: list[Column], y: Floats, is_given: bool
) -> Stacking | None:
    """Pair the rows of each value of `column`. If that is impossible, raise only if `is_given`."""
    texts, models = column.categories.texts, column.categories.codes
    if is_given and len(texts) > MAX_STACKED_MODELS:
        raise ValueError(
            f"{quote(column.name)} has {len(texts):,} different values, but a report takes at most "
            f"{MAX_STACKED_MODELS} models."
        )
    min_rows = 1 if is_given else MIN_STACKED_ROWS
    if not is_given and (len(table) < min_rows * len(texts) or len(texts) > MAX_STACKED_MODELS):
        return None
    labels = y if y.ndim == 1 else y @ np.arange(y.shape[1])
    is_informative = is_given or has_name(names.MODEL, column) or _is_varied(labels)
    for identifier, examples in _number_examples(column, discrete, min_rows):
        rows = np.full((len(texts), examples.max() + 1), -1, np.intp)
        rows[models, examples] = np.arange(len(table))
        if np.count_nonzero(rows >= 0) < len(table):
            continue  # some identifier occurs twice for one model
        conflicts = abs(labels - labels[rows.max(axis=0)][examples]) > 0
        if is_informative and not conflicts.any():
            first_rows = np.where(rows < 0, len(table), rows)
            rows = rows[:, np.argsort(first_rows.min(axis=0))]
            order = np.argsort(first_rows.min(axis=1))
            return Stacking(column, identifier, {texts[k]: rows[k] for k in order})
        if is_given and identifier and has_name(names.IDENTIFIER, identifier):
            raise ValueError(
                f"{table.format_cell(identifier, int(conflicts.argmax()))}, which has a different "
                "label in another model's row. Each example must have one label."
            )
    if is_given:
        raise ValueError(
            f"The rows for each value of {quote(column.name)} cannot be paired. Add an id column, "
            "or list the same examples in the same order for each model."
        )
    return None


def _is_varied(labels: Floats) -> bool:
    """Return True if the labels differ often enough for their recurrence to be evidence."""
    is_lowest = labels == np.nanmin(labels, initial=np.inf)
    return bool(min(np.count_nonzero(is_lowest), np.count_nonzero(~is_lowest)) > 3)


def _number_examples(
    column: Column, discrete: list[Column], min_count: int
) -> Iterator[tuple[Column | None, Indices]]:
    """Yield each way to number the examples: by each possible identifier, and then by order."""
    models = column.categories.codes
    counts = np.bincount(models)
    # An identifier has a value for each row of the largest model, which the sample can rule out.
    min_distinct = min(int(counts.max()), len(column.sample) / len(counts))
    for identifier in sorted(discrete, key=lambda other: not has_name(names.IDENTIFIER, other)):
        has_enough_values = len(set(identifier.sample)) >= min_distinct
        if identifier is not column and has_enough_values and identifier.has_duplicates:
            example_count = len(identifier.categories.texts)
            if (
                max(int(counts.max()), min_count)
                <= example_count
                <= len(models) / MIN_ID_RECURRENCE
            ):
                yield identifier, identifier.categories.codes
    if not np.ptp(counts):
        ranks = np.empty_like(models)
        ranks[np.argsort(models, kind="stable")] = np.arange(len(models)) % counts[0]
        yield None, ranks
