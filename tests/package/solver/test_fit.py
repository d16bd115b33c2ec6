"""`fit` against published coefficients, statsmodels, scikit-learn and a linear programme."""

import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import logloss_docs as ll
from logloss_docs._solver import bfgs
from logloss_docs._solver.problem import Problem
from logloss_docs.formulas import ignore_float_errors
from tests.support.fits import is_separable

x, y = np.arange(1.0, 9), np.array([0, 0, 1, 0, 1, 0, 1, 1])
W, B, MIN_COST = 0.594084360198578, -2.673379620893601, 0.5280988171795706

# The hours-of-study example of Wikipedia's article on logistic regression.
HOURS = np.array([2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 22]) / 4
PASSED = [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1]
# Dalal, Fowlkes and Hoadley (1989), JASA 84, 945–957: launch temperatures in °F, with and without
# an O-ring incident.
INCIDENT = [70, 57, 63, 70, 53, 75, 58]
NO_INCIDENT = [66, 69, 68, 67, 72, 73, 70, 78, 67, 67, 75, 70, 81, 76, 79, 76]


def simulate_data(rng, n, d, bias=0.0):
    X = rng.normal(size=(n, d)) @ (np.eye(d) + rng.normal(0, 0.2, (d, d)))
    return X, rng.random(n) < ll.sigmoid(X @ rng.normal(size=d) + bias)


def assert_matches_statsmodels(X, y):
    actual = ll.fit(X, y)
    reference = sm.Logit(np.asarray(y, float), sm.add_constant(X)).fit(disp=0, tol=1e-11)
    assert_allclose([actual.b, *actual.w], reference.params, rtol=1e-9, atol=1e-9)
    assert_allclose(
        actual.cost, ll.compute_cost(X, y, reference.params[1:], reference.params[0]), 1e-12
    )


def assert_is_a_minimum(X, y, l2=0.0):
    """The cost is convex, so any point without a gradient is a minimum."""
    best = ll.fit(X, y, l2=l2)
    assert_allclose(np.append(*ll.compute_gradient(X, y, best.w, best.b, l2=l2)), 0, atol=1e-9)
    assert_allclose(best.cost, ll.compute_cost(X, y, best.w, best.b, l2=l2), rtol=1e-10)


@pytest.mark.parametrize(
    ("X", "y", "published", "digits", "exact", "cost"),
    [
        (
            HOURS,
            PASSED,
            [-4.077713, 1.504645],
            6,
            [-4.077713431087631, 1.5046454283733335],
            0.4014939232172337,
        ),
        (
            INCIDENT + NO_INCIDENT,
            [1] * 7 + [0] * 16,
            [15.0429, -0.2322],
            4,
            [15.042901647702442, -0.23216274421859648],
            0.44163462364927886,
        ),
    ],
    ids=["hours of study", "Challenger"],
)
def test_published_coefficients_are_reproduced(X, y, published, digits, exact, cost):
    best = ll.fit(X, y)
    assert np.round([best.b, *best.w], digits).tolist() == published
    assert_allclose([best.b, *best.w], exact, rtol=0, atol=1e-9)
    assert_allclose(best.cost, cost, rtol=1e-13)


def test_real_data_matches_statsmodels():
    spector, tumours = sm.datasets.spector.load(), ll.load_tumours()
    assert_matches_statsmodels(np.asarray(spector.exog), spector.endog)
    assert_matches_statsmodels(tumours.X[:, :10], tumours.y)  # its best logits reach 54


@pytest.mark.parametrize(
    ("n", "d", "bias"), [(200, 3, 0), (900, 7, -4), (20_000, 6, 0), (40_000, 2, -8)]
)
def test_simulated_data_matches_statsmodels(n, d, bias, rng):
    assert_matches_statsmodels(*simulate_data(rng, n, d, bias))


@pytest.mark.parametrize(("n", "d"), [(100, 4), (5000, 4), (20, 60)])
def test_penalty_is_scikit_learns_with_alpha_as_l2_times_n(n, d, rng):
    X, y = simulate_data(rng, n, d)
    reference = LogisticRegression(alpha=0.05 * n, solver="newton-cholesky", tol=1e-13).fit(X, y)
    actual = ll.fit(X, y, l2=0.05)
    assert_allclose([actual.b, *actual.w], [*reference.intercept_, *reference.coef_[0]], atol=1e-9)
    assert_is_a_minimum(X, y, l2=0.05)


@pytest.mark.parametrize(
    "kind", ["plain", "units", "weights", "rare", "outlier", "tiny l2", "wide"]
)
def test_penalised_fit_with_many_features_matches_scikit_learn(kind, rng):
    n, l2 = 80 if kind == "wide" else 600, 1e-7 if kind == "tiny l2" else 0.01
    X = rng.normal(size=(n, 110)) + rng.normal(size=(n, 1))
    y = rng.random(n) < ll.sigmoid(X[:, 0] - X[:, 1] - 4 * (kind == "rare"))
    weight = rng.exponential(size=n) ** 3 if kind == "weights" else np.ones(n)
    if kind == "units":
        X = X * 10 ** rng.uniform(-2, 2, 110) + 100
    if kind == "outlier":
        X[3] *= 1e3
    actual = ll.fit(X, y, l2=l2, sample_weight=weight)
    reference = LogisticRegression(alpha=l2 * weight.sum(), solver="newton-cholesky", tol=1e-12)
    expected = reference.fit(X, y, sample_weight=weight).decision_function(X)
    assert_allclose(X @ actual.w + actual.b, expected, rtol=1e-6, atol=1e-5)
    loss = ll.log_loss_from_logits(y, expected, sample_weight=weight)
    assert_allclose(actual.cost, loss + l2 * np.sum(reference.coef_**2) / 2, rtol=1e-10)


@pytest.mark.parametrize("broken_row_count", [0, 1, 2])
def test_full_set_of_dummies_is_redundant_only_if_every_row_sums_to_one(broken_row_count, rng):
    X = np.c_[np.eye(4)[rng.integers(0, 4, 9000)], rng.normal(size=9000)]
    y = rng.random(9000) < ll.sigmoid(X[:, 0] + X[:, 4])
    X[1 : 1 + broken_row_count, :4], y[1:3] = 0, [0, 1]  # rows outside the subsample
    if broken_row_count == 1:
        with pytest.raises(ll.SeparationError):
            ll.fit(X, y)
    else:
        assert_is_a_minimum(X, y)


def test_soft_labels_recover_the_generating_model():
    best = ll.fit(x, ll.sigmoid(2 * x - 9))
    assert_allclose([*best.w, best.b], [2, -9], rtol=1e-10)


def test_vanishing_soft_labels_recover_the_generating_model():
    best = ll.fit(x, ll.sigmoid(2 * x - 100))
    assert_allclose([*best.w, best.b], [2, -100], rtol=1e-9)


@pytest.mark.parametrize("repeats", [1, 1001])
@pytest.mark.parametrize(
    ("unit", "shift"), [(1, 0), (86_400, 1.7e9), (1, -1e14), (1e-300, 0), (1e300, 0), (-1e-9, 0)]
)
def test_units_and_shifts_leave_the_minimum_cost_unchanged(unit, shift, repeats):
    best = ll.fit(np.tile(x * unit + shift, repeats), np.tile(y, repeats))
    assert_allclose(best.cost, MIN_COST, rtol=1e-12)
    assert_allclose([*best.w, best.b], [W / unit, B - W / unit * shift], rtol=1e-9)


@pytest.mark.parametrize("repeats", [1, 1001])
@pytest.mark.parametrize(
    "extra",
    [2 * x, x / 3 + 273.15, np.zeros(8), np.full(8, 0.1), np.where(y, 0.1 + 0.2, 0.3)],
    ids=["double", "other units", "zero", "constant", "constant but for rounding"],
)
def test_redundant_column_leaves_the_minimum_cost_unchanged(extra, repeats):
    X, labels = np.tile(np.c_[x, extra], (repeats, 1)), np.tile(y, repeats)
    assert_allclose(ll.fit(X, labels).cost, MIN_COST, rtol=1e-12)
    assert_is_a_minimum(X, labels)


def test_constant_column_gets_no_weight():
    assert ll.fit(np.c_[np.full(8, 0.1), x], y).w[0] == 0


@pytest.mark.parametrize("constant", [1, 0.1, -7e9])
def test_constant_column_is_redundant_only_if_it_is_constant_on_every_row(constant, rng):
    X = np.c_[np.full(9000, constant), rng.normal(size=9000)]
    labels = (rng.random(9000) < ll.sigmoid(X[:, 1])) * 1.0
    problem = Problem(X, labels, None, 0)
    fit_tall = ignore_float_errors(bfgs.fit_tall)
    assert_allclose(fit_tall(problem).w, [0, *ll.fit(X[:, 1], labels).w], rtol=1e-8)
    X[1, 0] *= 1 + 1e-12  # a row outside the subsample
    assert fit_tall(problem) is None


def test_penalty_shares_weight_between_collinear_columns():
    w = ll.fit(np.c_[x, 2 * x], y, l2=1e-6).w
    assert_allclose(w[1], 2 * w[0], rtol=1e-6)


def test_nearly_collinear_columns_are_all_used(rng):
    t = rng.uniform(0, 10, 1000)
    labels = rng.random(1000) < ll.sigmoid(2 * np.sin(t))
    orthogonal = np.polynomial.legendre.legvander(t / 5 - 1, 12)
    powers = t[:, None] ** np.arange(13)
    assert_allclose(ll.fit(powers, labels).cost, ll.fit(orthogonal, labels).cost, rtol=1e-9)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], "completely.*l2"),
        ([1, 2, 3, 3, 5, 6], [0, 0, 0, 1, 1, 1], "lie on it.*l2"),
        ([1, 2, 3], [0, 0.4, 1], "lie on it.*l2"),
        (np.eye(4, 9), [0, 1, 1, 0], "completely.*l2"),
        (ll.load_tumours().X, ll.load_tumours().y, "completely.*l2"),
    ],
    ids=["complete", "with a tie", "around a soft label", "wide", "all tumour features"],
)
def test_separated_data_has_no_minimum_until_it_is_penalised(X, y, message):
    with pytest.raises(ll.SeparationError, match=message):
        ll.fit(X, y)
    assert_is_a_minimum(X, y, l2=1e-6)


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_has_no_minimum_even_with_a_penalty(label):
    with pytest.raises(ll.SeparationError, match=f"Every label is {label}"):
        ll.fit(x, [label] * 8, l2=1)


@pytest.mark.parametrize("row", [0, 1], ids=["in the sample", "outside it"])
def test_one_separated_example_among_many_is_found(row, rng):
    X, y = simulate_data(rng, 20_000, 2)
    rare = np.arange(len(y)) == row
    with pytest.raises(ll.SeparationError):
        ll.fit(np.c_[X, rare], y)
    rare[np.flatnonzero(y != y[row])[5]] = True
    assert_is_a_minimum(np.c_[X, rare], y)


def test_separation_is_reported_exactly_when_a_linear_programme_finds_it(rng):
    is_separated = []
    for trial in range(240):
        shape = rng.integers(6, 60), rng.integers(1, 6)
        X = [rng.normal(size=shape), rng.integers(0, 3, shape), rng.random(shape) < 0.15][trial % 3]
        y = rng.random(len(X)) < ll.sigmoid(X @ rng.normal(0, 2, shape[1]))
        is_separated.append(is_separable(X, y))
        if is_separated[-1]:
            with pytest.raises(ll.SeparationError):
                ll.fit(X, y)
        else:
            assert_is_a_minimum(X, y)
    assert 60 < sum(is_separated) < 180


def test_fit_raises_at_the_iteration_limit(monkeypatch):
    monkeypatch.setattr("logloss_docs._solver.newton.MAX_ITERATIONS", 2)
    with pytest.raises(ValueError, match="hides the minimum"):
        ll.fit(x, y)


@pytest.mark.parametrize("redundant", [False, True])
def test_fit_takes_under_twice_the_memory_of_X(redundant, rng):
    X, y = simulate_data(rng, 50_000, 20)
    if redundant:
        X[:, 0] = X[:, 1]
    tracemalloc.start()
    ll.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes
