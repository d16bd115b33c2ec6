"""Writes the files that `benchmarks.files` times, with pandas and NumPy."""

import csv

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy.special import expit, softmax

from tests.support.forecasts import simulate_binary, simulate_multiclass

WIDE_ROW_COUNT, FORMAT_ROW_COUNT = 500, 150_000


def make_long_frame(row_count):
    rng = default_rng(row_count)
    y, z = simulate_binary(rng, row_count)
    rival = expit(1.5 * z + rng.normal(0, 0.5, row_count))
    return pd.DataFrame({"y": y, "model_a": expit(z), "model_b": rival})


def write_long_file(directory, row_count):
    path = directory / f"long-{row_count}.csv"
    make_long_frame(row_count).to_csv(path)
    return path


def write_wide_file(directory, column_count):
    rng = default_rng(column_count)
    y, z = simulate_binary(rng, WIDE_ROW_COUNT)
    features = pd.DataFrame(rng.random((WIDE_ROW_COUNT, column_count))).add_prefix("x")
    path = directory / f"wide-{column_count}.csv"
    features.assign(y=y, p=expit(z)).round(6).to_csv(path, index=False)
    return path


def make_formats():
    """Return each format's text, and the options with which `pd.read_csv` reads it."""
    rng, frame = default_rng(0), make_long_frame(FORMAT_ROW_COUNT).drop(columns="model_b")
    p, size = frame.model_a, len(frame)
    words = rng.choice(["yes,", "it", "was", '"free"', "today", "only", "café"], (size, 12))
    metadata = {
        "id": [rng.bytes(16).hex() for _ in range(size)],
        "time": pd.to_datetime(rng.integers(10**9, size=size), unit="s"),
        "country": rng.choice(["New Zealand", "Chile", "Kenya"], size),
        **{f"x{index}": rng.integers(4, size=size) for index in range(8)},
    }
    y, z = simulate_multiclass(rng, size // 50, 100)
    classes = pd.DataFrame(softmax(z, axis=1), dtype=np.float32).add_prefix("p_")

    def to_csv(table=frame, **options):
        return table.to_csv(index=False, **options)

    return {
        "pandas' default": (to_csv(), {}),
        "Six decimals": (to_csv(float_format="%.6f"), {}),
        "Scientific notation, spaces": (to_csv(float_format="%.18e", sep=" "), {"sep": " "}),
        "Decimal commas": (to_csv(sep=";", decimal=","), {"sep": ";", "decimal": ","}),
        "Percent signs": (to_csv(frame.assign(model_a=p.map("{:.2%}".format))), {}),
        "Every cell quoted": (to_csv(quoting=csv.QUOTE_ALL), {}),
        "NULL, and a footer": (
            to_csv(frame.assign(model_a=p.mask(rng.random(size) < 0.02)), na_rep="NULL")
            + f"({size} rows)\n",
            {},
        ),
        "Ids, times and features": (to_csv(frame.assign(**metadata)), {}),
        "Quoted sentences": (to_csv(frame.assign(text=list(map(" ".join, words)))), {}),
        "100 classes": (
            to_csv(classes.assign(label=y)),
            {},
        ),
        "JSON Lines": (frame.to_json(orient="records", lines=True), {"lines": True}),
    }
