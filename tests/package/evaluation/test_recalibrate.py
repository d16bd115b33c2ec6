"""`recalibrate`, against scikit-learn and SciPy."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from scipy.special import expit, log_softmax, softmax
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from logloss_docs import log_loss, recalibrate
from logloss_docs.evaluation import scaling
from tests.support.forecasts import (
    COMMON,
    RARE,
    simulate_binary,
    simulate_forest,
    simulate_multiclass,
)

METHODS = ["temperature", "platt", "isotonic"]


@pytest.mark.parametrize("centre", [COMMON, RARE])
@pytest.mark.parametrize("logit_scale", [1e-3, 0.5, 3])
@pytest.mark.parametrize("method", METHODS[:2])
def test_scaling_matches_logistic_regression(rng, method, logit_scale, centre):
    y, z = simulate_binary(rng, 3000, centre)
    weight = rng.exponential(size=3000)
    peer = LogisticRegression(
        alpha=0, fit_intercept=method == "platt", solver="newton-cholesky", tol=1e-12
    ).fit(z[:, None], y, weight)
    repair = recalibrate(y, expit(logit_scale * z), method=method, sample_weight=weight)
    assert repair.temperature == pytest.approx(logit_scale / peer.coef_.item(), rel=1e-6)
    assert repair.bias == pytest.approx(np.ravel(peer.intercept_)[0], abs=1e-6)
    assert repair(expit(logit_scale * z)) == pytest.approx(
        peer.predict_proba(z[:, None])[:, 1], 1e-5
    )


def test_scaling_recovers_from_a_misleading_subsample(rng):
    y, z = simulate_binary(rng, 50_000, RARE)
    y[::13] = z[::13] < -8  # the few are as misleading as can be
    y[0] = 1
    peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(z[:, None], y)
    assert recalibrate(y, expit(z)).slope == pytest.approx(peer.coef_.item(), rel=1e-6)


def test_multiclass_temperature_matches_scipy(rng):
    y, z = simulate_multiclass(rng, 1000)
    best = optimize.minimize_scalar(
        lambda T: -log_softmax(2 * z / T, axis=1)[range(1000), y].mean(), bounds=(0.1, 10)
    )
    repair = recalibrate(y, softmax(2 * z, axis=1), method="temperature")
    assert repair.temperature == pytest.approx(best.x, rel=1e-4)
    assert repair(softmax(2 * z[0])) == pytest.approx(softmax(2 * z[0] / best.x), rel=1e-3)


def test_isotonic_matches_scikit_learn_inside_the_unit_interval(rng):
    y, z = simulate_binary(rng, 2000)
    weight, new = rng.exponential(size=2000), np.linspace(0, 1, 1001)
    peer = IsotonicRegression(out_of_bounds="clip").fit(expit(z), y, weight)
    repair = recalibrate(y, expit(z), method="isotonic", sample_weight=weight)
    inner = peer.X_thresholds_[(peer.y_thresholds_ > 0) & (peer.y_thresholds_ < 1)]
    between = new[(inner[0] <= new) & (new <= inner[-1])]
    assert repair(between) == pytest.approx(peer.predict(between))
    assert peer.predict([0])[0] == 0 < repair(0) < repair(1) < 1
    assert (np.diff(repair(new)) >= 0).all()


@pytest.mark.parametrize("method", METHODS)
def test_recalibrate_handles_exact_zeros_on_new_rows(rng, method):
    (y, p), (new_y, new_p) = simulate_forest(rng, 20_000), simulate_forest(rng, 20_000)
    assert log_loss(new_y, new_p) == np.inf
    best_clip = min(log_loss(new_y, new_p, eps=eps) for eps in np.geomspace(1e-15, 0.1, 50))
    assert log_loss(new_y, recalibrate(y, p, method=method)(new_p)) < 1.01 * best_clip


EDGE_CASES = {
    "separated": ([0, 0, 1, 1], [0.1, 0.4, 0.6, 0.9]),
    "separated but for a tie": ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]),
    "one class": ([0, 0, 0], [0.1, 0.4, 0.6]),
    "one row": ([1], [0.3]),
    "constant": ([0, 1, 1], [0.2] * 3),
    "all a half": ([0, 1, 1], [0.5] * 3),
    "decisions": ([0, 0, 1, 1, 1], [0, 1, 0, 1, 1]),
    "extreme": ([0, 1, 0, 1], [5e-324, 1e-200, 1 - 1e-16, 1]),
    "reversed": ([1, 1, 0, 1, 0], [0.1, 0.2, 0.3, 0.8, 0.9]),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", EDGE_CASES)
def test_repair_and_its_code_never_return_0_or_1(case, method):
    repair, new, namespace = (
        recalibrate(*EDGE_CASES[case], method=method),
        np.linspace(0, 1, 101),
        {},
    )
    exec(repair.code, namespace)
    for repaired in repair(new), namespace["repair"](new):
        assert ((repaired > 0) & (repaired < 1)).all()
    assert namespace["repair"](new) == pytest.approx(repair(new), rel=1e-6)


def test_platt_maps_a_constant_to_the_base_rate():
    assert recalibrate(*EDGE_CASES["constant"])([0.01, 0.2, 0.9]) == pytest.approx([2 / 3] * 3)


def test_temperature_is_never_negative():
    assert recalibrate(*EDGE_CASES["reversed"], method="temperature").temperature == np.inf


def test_platt_keeps_probability_for_an_absent_class(rng):
    y, z = simulate_multiclass(rng, 500)
    repaired = recalibrate(y[y < 3], softmax(z[y < 3], axis=1))(softmax(z, axis=1))
    assert 1e-4 < repaired[:, 3].mean() < 1e-2


@pytest.mark.parametrize("method", METHODS)
def test_recalibrate_weights_match_repeated_rows(rng, method):
    y, z = simulate_binary(rng, 200)
    p, weight = expit(z), rng.integers(0, 4, 200)
    repeated = recalibrate(y.repeat(weight), p.repeat(weight), method=method)
    assert recalibrate(y, p, method=method, sample_weight=weight)(p) == pytest.approx(repeated(p))


def test_repair_preserves_input_shape(rng):
    y, z = simulate_binary(rng, 200)
    repair = recalibrate(y, expit(np.stack([-z, z], axis=1)))
    assert isinstance(one := repair(0.3), float)
    assert repair([[0.3]]).tolist() == [[one]]
    assert repair([[0.7, 0.3]]).tolist() == [[1 - one, one]]
    with pytest.raises(ValueError, match="fitted to 2 classes"):
        repair([[0.5, 0.25, 0.25]])
    with pytest.raises(ValueError, match="must lie in"):
        repair([80])


def test_recalibrate_rejects_an_inapplicable_method():
    with pytest.raises(ValueError, match="not 'sigmoid'"):
        recalibrate([1], [0.5], method="sigmoid")
    with pytest.raises(ValueError, match="needs two classes"):
        recalibrate([1], [[0.5, 0.25, 0.25]], method="isotonic")
    many = np.full((2, 2000), 1 / 2000)
    with pytest.raises(ValueError, match='method="temperature"'):
        recalibrate([0, 1], many)
    assert recalibrate([0, 1], many, method="temperature")(many) == pytest.approx(many)


def test_platt_smooths_labels_under_quasi_complete_separation(rng):
    for _ in range(200):
        counts, levels = rng.integers(1, 40, 4), np.sort(rng.uniform(0.001, 0.999, 3))
        y, p = np.repeat([0, 0, 1, 1], counts), levels[[0, 1, 1, 2]].repeat(counts)
        shared = (len(y) * y + 0.5) / (len(y) + 1)
        errors = recalibrate(y, p)(p) - shared
        # At the least loss for those labels, the slopes in both the bias and the slope are 0.
        assert [errors.mean(), np.mean(errors * np.log(p / (1 - p)))] == pytest.approx(
            [0, 0], abs=1e-6
        )


@pytest.mark.parametrize("method", ["temperature", "platt"])
@pytest.mark.parametrize("K", [2, 5])
def test_scaling_smooths_labels_without_diverging_for_a_model_with_no_mistakes(
    rng, monkeypatch, method, K
):
    z = rng.normal(size=(2000, K))
    z[:10, :2] = 5  # ties for the top logit
    y = z.argmax(axis=1)
    attempts, minimize_loss = [], scaling._minimize_loss

    def record_attempt(*arguments, **options):
        attempts.append(options["smooth"])
        return minimize_loss(*arguments, **options)

    monkeypatch.setattr(scaling, "_minimize_loss", record_attempt)
    repair = recalibrate(y, z, method=method, from_logits=True)
    errors = repair(z, from_logits=True) - (len(y) * np.eye(K)[y] + 1 / K) / (len(y) + 1)
    assert attempts == [True]
    assert np.mean(errors * z) == pytest.approx(0, abs=1e-8)  # the derivative in the slope


def load_code(repair):
    namespace = {}
    exec(repair.code, namespace)
    return namespace["repair"]


@pytest.mark.parametrize("from_logits", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_binary_code_matches_the_repair_on_every_shape(rng, method, from_logits):
    y, z = simulate_binary(rng, 3000)
    repair = recalibrate(y, z if from_logits else expit(z), method=method, from_logits=from_logits)
    exported, p = load_code(repair), np.append(rng.random(58), [0, 1])
    columns = np.stack([1 - p, p], axis=1)
    for value in (
        0.3,
        p,
        list(p),
        p[:, None],
        columns,
        pd.DataFrame(columns),
        columns.reshape(3, 20, 2),
    ):
        np.testing.assert_allclose(exported(value), repair(value), rtol=1e-7, strict=True)
    if from_logits:
        for value in np.array([-np.inf, -50, 0.5, 900]), rng.normal(size=(9, 2)):
            expected = repair(value, from_logits=True)
            np.testing.assert_allclose(exported(value, from_logits=True), expected, rtol=1e-7)
    for invalid in 100 * p, z, [np.nan], [[0.2, 0.2]], [[0.5, 0.25, 0.25]]:
        with pytest.raises(ValueError, match="p must"):
            exported(invalid)


@pytest.mark.parametrize("from_logits", [False, True])
@pytest.mark.parametrize("method", METHODS[:2])
def test_multiclass_code_matches_the_repair_on_every_shape(rng, method, from_logits):
    y, z = simulate_multiclass(rng, 500)
    p = softmax(z, axis=1)
    repair = recalibrate(y, z if from_logits else p, method=method, from_logits=from_logits)
    exported = load_code(repair)
    for value in p, p[0], p.reshape(5, 100, 4), np.eye(4):
        np.testing.assert_allclose(exported(value), repair(value), rtol=1e-5, strict=True)
    if from_logits:
        z[0, 0], z[1, 1] = -np.inf, np.inf
        expected = repair(z + 800, from_logits=True)
        np.testing.assert_allclose(exported(z + 800, from_logits=True), expected, rtol=1e-5)
    for invalid in 100 * p, z, p / 2, p[:, :3], p[:, 0]:
        with pytest.raises(ValueError, match="p must"):
            exported(invalid)


def test_isotonic_code_keeps_every_knot(rng):
    p = np.sort(rng.random(2000))
    repair = recalibrate(p**2, p, method="isotonic")
    np.testing.assert_array_equal(load_code(repair)(p), repair(p))


@pytest.mark.parametrize("method", METHODS)
def test_recalibrate_uses_logits_beyond_the_range_of_the_sigmoid(rng, method):
    y, z = simulate_binary(rng, 3000, centre=0)
    expected = log_loss(y, recalibrate(y, expit(z), method=method)(expit(z)))
    repair = recalibrate(y, 500 * z, method=method, from_logits=True)
    assert log_loss(y, repair(500 * z, from_logits=True)) == pytest.approx(expected)
    with pytest.raises(ValueError, match="pass from_logits=True"):
        repair(500 * z)


@pytest.mark.parametrize("mask", [-np.inf, -1e4, -1e9, np.finfo(np.float32).min])
def test_temperature_is_robust_to_masked_logits(rng, mask):
    y, z = simulate_multiclass(rng, 1000)
    expected = recalibrate(y, z, method="temperature", from_logits=True).temperature
    masked = np.column_stack([z, np.full(1000, mask)])
    actual = recalibrate(y, masked, method="temperature", from_logits=True).temperature
    # A mask is read as half the least other probability, so it keeps a little of the mass.
    assert actual == pytest.approx(expected, rel=0.01)


def test_temperature_makes_no_copy_of_a_large_matrix(rng):
    y, z = simulate_multiclass(rng, 800, 10_000)
    z = (2 * z).astype(np.float32)
    tracemalloc.start()
    repair = recalibrate(y, z, method="temperature", from_logits=True)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert repair.temperature == pytest.approx(2, rel=0.1) and peak_bytes < z.nbytes / 3


@pytest.mark.parametrize("is_soft", [False, True])
def test_platt_on_many_classes_zeroes_the_gradient(rng, is_soft):
    y, z = simulate_multiclass(rng, 3000, 100)
    labels = softmax(z, axis=1) if is_soft else np.eye(100)[y]
    z = 2 * z + rng.normal(size=100)
    errors = recalibrate(labels, z, from_logits=True)(z, from_logits=True) - labels
    assert [*errors.mean(axis=0), (errors * z).sum(axis=1).mean()] == pytest.approx(
        [0] * 101, abs=1e-6
    )
