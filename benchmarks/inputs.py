"""The public functions on varied inputs: `python -m benchmarks.inputs`.

The other benchmarks use plain float64 arrays from one distribution. These use other containers,
types and distributions, with 250,000 rows. A ratio is the peer's CPU time over ours, on one thread.
For `fit`, the peer is the faster of lbfgs and newton-cholesky, at a tolerance of 1e-8.
`report` has no single peer, so each of its inputs is compared with its own time on a plain one.
"""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import torch
from scipy import special
from scipy.linalg import LinAlgWarning
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits
from torch.nn import functional

import logloss_docs as ll
from benchmarks.table import print_table
from benchmarks.timing import format_duration, time_interleaved
from tests.support.forecasts import draw_labels, simulate_binary, simulate_multiclass

ROW_COUNT, CLASS_COUNT, FEATURE_COUNT = 250_000, 6, 12
MIN_PEER_RATIO, MAX_SLOWDOWN = 1, 3

rng = np.random.default_rng(0)


def make_loss_cases():
    """Yield each case's name, the peer's name, our call, and the peer's calls."""
    y, z = simulate_binary(rng, ROW_COUNT)
    classes, logits = simulate_multiclass(rng, ROW_COUNT, CLASS_COUNT)
    p, rows = special.expit(z), special.softmax(logits, axis=1)
    names = np.array([f"class {index}" for index in range(CLASS_COUNT)])
    text_index = [f"id {index}" for index in rng.permutation(ROW_COUNT)]
    for name, arguments in {
        "lists": (y.tolist(), p.tolist()),
        "Polars booleans": (pl.Series(y == 1), pl.Series(p)),
        "a text index": (pd.Series(y, text_index), pd.Series(p)),
        "class names": (pd.Series(names[classes]), pd.DataFrame(rows, columns=names)),
        "one-hot frames": (pd.get_dummies(classes), pd.DataFrame(rows)),
    }.items():
        calls = (partial(function, *arguments) for function in (ll.log_loss, metrics.log_loss))
        yield f"`log_loss`, {name}", "scikit-learn", *calls

    masked = np.where(np.eye(CLASS_COUNT)[classes - 1], -np.inf, logits)
    for name, values in {"masked logits": masked, "logits in the hundreds": 200 * logits}.items():
        calls = partial(ll.softmax, values), partial(special.softmax, values, axis=1)
        yield f"`softmax`, {name}", "SciPy", *calls
        yield (
            f"`cross_entropy_from_logits`, {name}",
            "PyTorch",
            partial(ll.cross_entropy_from_logits, classes, values),
            partial(functional.cross_entropy, torch.tensor(values), torch.tensor(classes)),
        )

    new_p, repair = special.expit(z[::-1] / 2), ll.recalibrate(y, p, method="isotonic")
    peer = IsotonicRegression().fit(p, y)
    calls = partial(repair, new_p), partial(peer.predict, new_p)
    yield "An isotonic calibrator, applied", "scikit-learn", *calls


def make_model_cases():
    X = rng.normal(size=(ROW_COUNT, FEATURE_COUNT))
    w = rng.normal(0, 0.4, FEATURE_COUNT)
    y = draw_labels(rng, special.expit(X @ w))
    heavy_tails = rng.standard_cauchy(X.shape)
    for name, arguments in {
        "a constant column": (np.c_[np.ones(ROW_COUNT), X], y),
        "rare events": (X, draw_labels(rng, special.expit(X @ w - 7))),
        "rows sorted by label": (X[y.argsort()], np.sort(y)),
        "near separation": (X, draw_labels(rng, special.expit(15 * X @ w))),
        "Cauchy features": (heavy_tails, draw_labels(rng, special.expit(heavy_tails @ w / 100))),
    }.items():
        peers = (
            LogisticRegression(alpha=0, solver=solver, tol=1e-8, max_iter=10_000)
            for solver in ("lbfgs", "newton-cholesky")
        )
        functions = ll.fit, *(peer.fit for peer in peers)
        yield f"`fit`, {name}", "scikit-learn", *(partial(f, *arguments) for f in functions)

    features, weights, labels = map(torch.tensor, (X, w, y * 1.0))
    yield (
        "`compute_cost`",
        "PyTorch",
        partial(ll.compute_cost, X, y, w, 0.5),
        lambda: functional.binary_cross_entropy_with_logits(features @ weights + 0.5, labels),
    )


def convert_result(result):
    """Return a result of ours, or of a peer, in a form that can be compared."""
    if isinstance(result, ll.Fit):
        return result.w[-FEATURE_COUNT:]
    return result.coef_[0, -FEATURE_COUNT:] if hasattr(result, "coef_") else np.asarray(result)


def compare_with_peers():
    """Print the table, and return the names of the cases that miss the target."""
    table, misses = {}, []
    for name, peer_name, *calls in [*make_loss_cases(), *make_model_cases()]:
        actual, *peer_results = (convert_result(call()) for call in calls)
        for expected in peer_results:
            np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-7, err_msg=name)
        seconds, *peer_seconds = time_interleaved(*calls)
        ratio = min(peer_seconds) / seconds
        cells = format_duration(seconds), peer_name, f"{ratio:.1f}×"
        table[name] = dict(zip(["Ours", "Peer", "Ratio"], cells, strict=True))
        misses += [name] * (ratio < MIN_PEER_RATIO)
    print_table("Call", table)
    return misses


def make_report_cases():
    """Yield each case's name, its call, and the call on a plain input of the same shape."""
    y, z = simulate_binary(rng, ROW_COUNT)
    p, ids = special.expit(1.2 * z), rng.integers(ROW_COUNT // 4, size=ROW_COUNT)
    dates = pd.Series(pd.to_datetime(rng.integers(10**9, size=ROW_COUNT), unit="s", utc=True))
    plain = partial(ll.report, y, p)
    for name, call in {
        "Hard decisions": partial(ll.report, y, p.round()),
        "Soft labels": partial(ll.report, special.expit(z), p),
        "No mistakes": partial(ll.report, p.round(), p),
        "Weights": partial(plain, sample_weight=rng.lognormal(size=ROW_COUNT)),
        "Counts": partial(plain, sample_weight=rng.geometric(0.1, ROW_COUNT), counts=True),
        "Groups named by text": partial(plain, groups=ids.astype(str)),
        "Segments of timestamps": partial(plain, segment=dates),
        "Segments of 900 names": partial(plain, segment=(ids % 900).astype(str)),
    }.items():
        yield name, call, plain

    y, z = simulate_multiclass(rng, ROW_COUNT // 10, 20)
    p = special.softmax(1.2 * z, axis=1)
    for name, labels in {
        "20 classes, soft labels": special.softmax(z, axis=1),
        "20 classes, one absent": np.maximum(y, 1),
        "20 classes, no mistakes": p.argmax(axis=1),
    }.items():
        yield name, partial(ll.report, labels, p), partial(ll.report, y, p)


def compare_reports():
    """Print the table, and return the names of the cases that miss the target."""
    table, misses = {}, []
    for name, *calls in make_report_cases():
        seconds, plain_seconds = time_interleaved(*calls)
        slowdown = seconds / plain_seconds
        table[name] = {"Time": format_duration(seconds), "Over plain": f"{slowdown:.1f}×"}
        misses += [name] * (slowdown > MAX_SLOWDOWN)
    print_table("`report`", table)
    return misses


def main():
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", LinAlgWarning)  # newton-cholesky's, about the constant column
    with threadpool_limits(1):
        misses = compare_with_peers() + compare_reports()
    if misses:
        sys.exit(f"Missed the target: {'; '.join(misses)}")


if __name__ == "__main__":
    main()
