"""Chunks and fast paths agree with the plain formula on whole arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import logloss_docs as ll
from logloss_docs import _chunked, formulas

# How the logits are spread, where they are centred, and how far the true class stands out.
MODELS = {
    "ordinary": (2, 0, 0),
    "untrained": (1e-3, 0, 0),
    "confident": (1, 0, 8),
    "nearly certain": (1, 0, 40),
    "certain": (1, 0, 720),
    "wrong": (1, 0, -720),
    "wild": (400, 0, 0),
    "far above zero": (2, 700, 0),
    "far below zero": (2, -720, 0),
    "just below zero": (3, -100, 9),
}
every_model = pytest.mark.parametrize("model", MODELS)
every_label = pytest.mark.parametrize("soft", [False, True])


@formulas.ignore_float_errors
def assert_matches_formula(function, formula, y, predictions, rng):
    terms = formula(y, predictions)
    assert_allclose(function(y, predictions, reduction="none"), terms, rtol=1e-12, atol=1e-300)
    assert_allclose(function(y, predictions), terms.mean(), rtol=1e-12, atol=1e-300)
    weight = rng.integers(0, 3, len(y)) * rng.random(len(y))
    expected = np.average(terms[weight > 0], weights=weight[weight > 0])
    assert_allclose(
        function(y, predictions, sample_weight=weight), expected, rtol=1e-12, atol=1e-300
    )


@every_model
@every_label
def test_binary_losses_equal_their_formulas(model, soft, rng):
    (spread, centre, margin), n = MODELS[model], 35_003
    y = rng.integers(0, 2, n).astype(float)
    z = rng.normal(centre, spread, n) + margin * (2 * y - 1)
    y = np.abs(y - 1e-4 * soft)
    assert_matches_formula(ll.log_loss_from_logits, formulas.loss_from_logits, y, z, rng)
    assert_matches_formula(ll.log_loss, formulas.loss, y, ll.sigmoid(z), rng)


@every_model
@every_label
@pytest.mark.parametrize(("n", "K"), [(16_003, 3), (101, 600), (3, 50_000)])
def test_losses_over_k_classes_equal_their_formulas(model, soft, n, K, rng):
    spread, centre, margin = MODELS[model]
    y = rng.integers(0, K, n)
    one_hot = y[:, None] == np.arange(K)
    z = rng.normal(centre, spread, (n, K)) + margin * one_hot
    y = 0.9999 * one_hot + 1e-4 / K if soft else y
    assert_matches_formula(ll.cross_entropy_from_logits, formulas.cross_entropy, y, z, rng)
    p = formulas.ignore_float_errors(formulas.softmax)(z)
    assert_allclose(ll.softmax(z), p, rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize("centre", [-3, -400, -660])
@pytest.mark.parametrize("mask", [-np.inf, -1e9, -1501, -1300, -750])
def test_softmax_of_masked_logits_equals_its_formula(centre, mask, rng):
    z = rng.normal(centre, 1, (1000, 4))
    z[np.arange(1000), rng.integers(4, size=1000)] = mask
    expected = formulas.ignore_float_errors(formulas.softmax)(z)
    assert_allclose(ll.softmax(z), expected, rtol=1e-12, atol=0)


@pytest.mark.parametrize("function", [ll.compute_cost, ll.compute_gradient])
@pytest.mark.parametrize("w", [[1, 1], [1, 0], [0, 0], [1, 1e-320]])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_no_weight_hides_an_invalid_feature(function, w, value):
    X = np.ones((20_000, 2))
    X[19_001, 1] = value
    with pytest.raises(ValueError, match=r"X\[19001, 1\]"):
        function(X, np.ones(len(X)), w, 0)


def test_every_fast_path_is_taken_on_ordinary_data(rng):
    y, p, z = rng.integers(0, 2, 99), rng.random(99), rng.normal(size=(99, 2))
    data = {
        formulas.loss: (y * 1.0, p),
        formulas.loss_from_logits: (y * 1.0, p),
        formulas.cross_entropy: (y, z),
        formulas.softmax: (z,),
    }
    for formula, fast_path in _chunked.ELEMENTWISE_FAST_PATHS.items():
        expected = formula(*data[formula])
        assert_allclose(fast_path(*data[formula], np.empty_like(expected)), expected)
    for formula, fast_path in _chunked.SUM_FAST_PATHS.items():
        assert_allclose(fast_path(*data[formula], None), formula(*data[formula]).sum())
        assert_allclose(fast_path(*data[formula], p), p @ formula(*data[formula]))


@pytest.mark.parametrize("options", [{}, {"reduction": "none"}, {"sample_weight": [1, 0] * 10_000}])
@pytest.mark.parametrize("row", [[np.nan, 0], [0, np.nan], [np.inf] * 2, [-np.inf] * 2])
def test_no_fast_path_accepts_an_invalid_logit(row, options, rng):
    y, z = np.zeros(20_000, int), rng.normal(size=(20_000, 2))
    z[19_001] = row
    calls = [lambda: ll.softmax(z)]
    for labels in y, np.eye(2)[y]:
        calls.append(lambda labels=labels: ll.cross_entropy_from_logits(labels, z, **options))
    if np.isnan(row).any():
        calls.append(lambda: ll.log_loss_from_logits(y, z.sum(axis=1), **options))
    for call in calls:
        with pytest.raises(ValueError, match=r"z\[19001"):
            call()


@pytest.mark.parametrize("weighted", [False, True])
def test_cost_and_gradient_loops_equal_their_formulas(weighted, rng):
    X, y, w = rng.normal(size=(35_003, 3)), rng.random(35_003), rng.normal(size=3)
    weight = rng.random(len(y)) if weighted else None
    factors, z = 1 if weight is None else weight, X @ w + 0.5
    total = _chunked.compute_linear_loss(formulas.loss_from_logits, X, y, w, 0.5, weight)
    assert_allclose(total, np.sum(factors * formulas.loss_from_logits(y, z)), rtol=1e-12)
    residuals = factors * formulas.slope(y, z)
    gradient = _chunked.compute_linear_gradient(formulas.slope, X, y, w, 0.5, weight)
    assert_allclose(np.append(*gradient), np.append(X.T @ residuals, residuals.sum()), rtol=1e-11)
