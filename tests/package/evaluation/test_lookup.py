"""Table lookup gives exactly what a binary search does."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from logloss_docs.evaluation.lookup import MIN_LOOKUP_SIZE, apply_monotonic, interpolate_knots


@pytest.mark.parametrize(
    ("low", "high"), [(0, 1), (0, 1e-7), (0, 1e-310), (0, 0), (1 - 1e-9, 1), (-1e4, 30), (-4, 4)]
)
def test_lookup_equals_binary_search_at_and_beside_every_knot(rng, low, high):
    # Knots on the grid itself are the hardest case.
    knots = np.unique([*rng.uniform(low, high, 300), *np.linspace(low, high, 65)])
    rates = np.sort(rng.random(len(knots))).repeat(2)[::3].repeat(2)[: len(knots)]
    neighbours = [np.nextafter(knots, direction) for direction in (low, high)]
    x = np.concatenate([knots, *neighbours, rng.uniform(low, high, MIN_LOOKUP_SIZE)])
    assert_array_equal(interpolate_knots(x, (knots, rates)), np.interp(x, knots, rates))
    for side in "left", "right":
        indices = apply_monotonic(lambda v, side=side: knots.searchsorted(v, side) * 1.0, x)
        assert_array_equal(indices, knots.searchsorted(x, side))
