"""The decomposition, against model-diagnostics and SciPy."""

import numpy as np
import pytest
from model_diagnostics import scoring
from scipy import optimize, special
from sklearn.metrics import log_loss

from logloss_docs import baseline_log_loss, decompose
from logloss_docs.evaluation import isotonic
from tests.support.forecasts import RARE, simulate_binary, simulate_forest, simulate_multiclass


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", ["plain", "rare", "ties", "soft", "constant", "reversed"])
def test_decompose_matches_model_diagnostics(rng, kind, weighted):
    y, z = simulate_binary(rng, 3000, RARE if kind == "rare" else 0)
    p = special.expit({"ties": z.round(), "constant": 0 * z, "reversed": -z}.get(kind, 1.4 * z))
    y = special.expit(z + rng.normal(size=len(z))) if kind == "soft" else y
    weight = rng.exponential(size=len(y)) if weighted else None
    with np.errstate(all="ignore"):
        expected = scoring.decompose(y, p, weight, scoring_function=scoring.LogLoss()).row(
            0, named=True
        )
    # Its score leaves out the soft labels' own entropy.
    label_entropy = np.average(special.entr(y) + special.entr(1 - y), weights=weight)
    actual = decompose(y, p, sample_weight=weight)
    assert actual.miscalibration == pytest.approx(expected["miscalibration"], abs=1e-12)
    assert actual.discrimination == pytest.approx(expected["discrimination"], abs=1e-12)
    assert actual.uncertainty == pytest.approx(expected["uncertainty"] + label_entropy, abs=1e-12)


@pytest.mark.parametrize(
    "shape", ["noise", "one heavy drop", "one heavy peak", "many drops", "rising", "falling"]
)
def test_pool_adjacent_violators_matches_scipy(rng, shape):
    rate, weight = np.linspace(0.1, 0.9, 5000), rng.uniform(0.5, 2, 5000)
    rate = {"noise": rng.random(5000), "falling": rate[::-1]}.get(shape, rate)
    if shape == "one heavy drop":  # which rounds of pooling alone would take 5,000 rounds over
        rate[-1], weight[-1] = 0, 3000
    if shape == "one heavy peak":
        rate[900], weight[900] = 1, 500
    if shape == "many drops":  # too many for the rounds, so the stack finishes
        rate[199::200], weight[199::200] = rate[199::200] - 0.1, 10
    expected = optimize.isotonic_regression(rate, weights=weight)
    assert np.array_equal(
        isotonic.pool_adjacent_violators(rate * weight, weight), expected.blocks[:-1]
    )


def test_decompose_confines_infinite_loss_to_miscalibration(rng):
    y, p = simulate_forest(rng, 5000)
    parts, clipped = decompose(y, p), decompose(y, p.clip(1e-9, 1 - 1e-9))
    assert parts.miscalibration == np.inf > clipped.miscalibration
    assert parts.discrimination == pytest.approx(clipped.discrimination)


def test_decompose_ties_negative_zero_with_zero():
    assert decompose([0, 0, 1], [-0.0, 0.0, 1]).miscalibration == 0


def test_decompose_weights_match_repeated_rows(rng):
    y, z = simulate_binary(rng, 200)
    weight, p = rng.integers(0, 4, 200), special.expit(z)
    repeated = decompose(y.repeat(weight), p.repeat(weight))
    assert vars(decompose(y, p, sample_weight=weight)) == pytest.approx(vars(repeated))


def test_decompose_keeps_the_precision_of_both_columns(rng):
    y, z = simulate_binary(rng, 200)
    both = special.expit(np.stack([-z, z], axis=1))
    assert vars(decompose(y, both)) == pytest.approx(vars(decompose(y, both[:, 1])))
    parts = decompose([0, 1], [[1e-30, 1], [1e-30, 1]])
    assert parts.miscalibration == pytest.approx(np.log(1e30) / 2 - np.log(2))


def test_decompose_multiclass_matches_scipy_minimum(rng):
    y, z = simulate_multiclass(rng, 1000)
    p = special.softmax(2 * z + [1, 0, 0, 0], axis=1)

    def compute_scaled_loss(theta):
        return -special.log_softmax(theta[0] * np.log(p) + theta[1:], axis=1)[range(1000), y].mean()

    best, parts = optimize.minimize(compute_scaled_loss, np.zeros(5)).fun, decompose(y, p)
    assert parts.miscalibration == pytest.approx(log_loss(y, p) - best, abs=1e-7)
    assert parts.discrimination == pytest.approx(baseline_log_loss(y) - best, abs=1e-7)


@pytest.mark.parametrize("spread", [0, 1e-15, 1e-12, 1, 1e300])
@pytest.mark.parametrize("centre", [-1, 0, 1])
def test_scores_sort_stably_however_close_they_are(rng, centre, spread):
    scores = rng.choice([*rng.normal(centre, spread, 3000), -np.inf, np.inf], 4096)
    assert isotonic.argsort_scores(scores).tolist() == scores.argsort(kind="stable").tolist()
