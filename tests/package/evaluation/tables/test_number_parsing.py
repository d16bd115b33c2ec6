"""The vectorised parser agrees with `float` to the last bit."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from logloss_docs.evaluation.tables import cells, number_parsing


def parse_texts(texts, decimal="."):
    block = np.array([text.encode() for text in texts])
    return number_parsing.parse_block(block, decimal, lambda c: cells.parse_number(c, decimal))


@pytest.mark.parametrize("template", ["{}", "{:.3f}", "{:.8f}", "{:.9f}", "{:.20f}", "{:.18e}"])
def test_parser_equals_float_at_every_precision(rng, template):
    values = [0.0, 1.0, 1 - 2.0**-53, *rng.random(5000), *10 ** rng.uniform(-20, 1.2, 5000)]
    texts = [template.format(value) for value in [*values, *np.negative(values[:50])]]
    assert_array_equal(parse_texts(texts)[0], list(map(float, texts)))


@pytest.mark.parametrize("decimal_count", [17, 19, 22, 25, 30, 62])
def test_parser_rounds_correctly_halfway_between_two_floats(rng, decimal_count):
    values = 10 ** rng.uniform(-4, 0.9, 3000)
    with localcontext(prec=200):
        midpoints = [(Decimal(value) + Decimal(np.nextafter(value, 10))) / 2 for value in values]
        texts = [
            f"{midpoint + Decimal(shift).scaleb(-decimal_count):.{decimal_count}f}"
            for midpoint in midpoints
            for shift in (-1, 0, 1)
        ]
    assert_array_equal(parse_texts(texts)[0], list(map(float, texts)))


def test_parser_reads_nearly_all_of_pandas_output_without_float(rng):
    block = np.array([str(value).encode() for value in rng.uniform(0.001, 1, 10_000)])
    values = number_parsing._parse_fixed_point(block.view(np.uint8).reshape(len(block), -1))
    assert np.isnan(values).mean() < 0.001


@pytest.mark.parametrize("decimal", ".,")
def test_parser_mixes_plain_and_unusual_cells(decimal):
    texts = ["0.25", "NULL", "12.5%", "1.5e-3", "0.5x", "", "x.5", "0.75"]
    values, invalid_index = parse_texts([text.replace(".", decimal) for text in texts], decimal)
    assert_array_equal(values, [0.25, np.nan, 0.125, 0.0015, np.nan, np.nan, np.nan, 0.75])
    assert invalid_index == 4
