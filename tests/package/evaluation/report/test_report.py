"""`report`: its numbers, its input and its output formats."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from bs4 import BeautifulSoup
from markdown.extensions.toc import slugify
from scipy import stats
from scipy.special import expit, log_softmax, softmax
from sklearn import metrics

from logloss_docs import Report, compare, decompose, log_loss, report
from logloss_docs.evaluation.report import sections
from tests.support.forecasts import (
    RARE,
    simulate_binary,
    simulate_clustered,
    simulate_forest,
    simulate_multiclass,
)

DOCS = Path(__file__).parents[4] / "docs"


def get_model(*arguments, **options):
    return report(*arguments, **options).to_dict()["models"]["model"]


def get_verdict(*arguments, **options):
    return " ".join(report(*arguments, **options).verdict)


@pytest.mark.parametrize("K", [2, 4])
def test_report_scores_match_scikit_learn(rng, K):
    y, z = simulate_multiclass(rng, 1000, K)
    table, w = softmax(z.round(), axis=1), {"sample_weight": rng.random(1000)}
    p = table[:, 1] if K == 2 else table
    result = report(y, p, **w).to_dict()
    expected = {
        "loss": metrics.log_loss(y, p, **w),
        "skill": metrics.d2_log_loss_score(y, p, **w),
        "accuracy": metrics.accuracy_score(y, table.argmax(axis=1), **w),
        "auc": metrics.roc_auc_score(y, p, multi_class="ovr", **w),
        "brier": metrics.brier_score_loss(y, p, **w),
        **vars(decompose(y, p, **w)),
    }
    assert {key: result["models"]["model"][key] for key in expected} == pytest.approx(expected)
    assert (result["rows"], result["baseline"]) == (1000, expected["uncertainty"])


def test_report_names_the_better_model_in_either_order(rng):
    y, z, group = simulate_clustered(rng, 200, 10)
    models = {"noisy": expit(z + rng.normal(size=2000)), "true": expit(z)}
    result = report(y, models, groups=group)
    (pair,) = result.to_dict()["comparisons"]
    expected = compare(y, models["true"], models["noisy"], groups=group)
    assert {key: pair[key] for key in vars(expected)} == vars(expected)
    assert (
        '"true" has a lower log loss than "noisy"' in result.verdict[1]
        and '"true" can be used' in result.verdict[-1]
    )
    close = {"a": expit(z + rng.normal(0, 0.01, 2000)), "b": expit(z)}
    assert "cannot tell" in get_verdict(y, close)


def test_report_prefers_a_calibrated_model_to_its_recalibrated_equal(rng):
    y, z = simulate_binary(rng, 2000)
    assert 'What next? "true" can be used' in get_verdict(
        y, {"shifted": expit(z + 1), "true": expit(z)}
    )


def test_report_states_an_infinite_loss_and_keeps_the_rest_finite(rng):
    y, p = simulate_forest(rng, 10_000)
    result = report(y, {"forest": p, "half": p / 2})
    model, mistakes = result.to_dict()["models"]["forest"], int(np.sum((p == 0) & (y == 1)))
    assert f"infinite loss: in {mistakes} rows" in result.verdict[0]
    assert (model["loss"], model["certain_mistakes"]) == (np.inf, mistakes)
    for item in model["clipped"]:
        assert item["loss"] == pytest.approx(log_loss(y, p, eps=item["eps"]))
    assert np.isfinite([model["auc"], model["discrimination"], model["repair"]["loss"]]).all()
    assert json.loads(result.to_json())["models"]["forest"]["loss"] == "inf"


def simulate_miscalibrated(rng, kind):
    if kind == "forest":
        return simulate_forest(rng, 30_000)
    if kind.startswith("classes"):
        y, z = simulate_multiclass(rng, 10_000)
        return y, softmax(2 * z + [kind == "classes, biased", 0, 0, 0], axis=1)
    y, z = simulate_binary(rng, 20_000)
    return y, expit(
        {"overconfident": 2 * z, "shifted": z + 1, "nonlinear": np.where(z > 0, 4 * z, z / 3)}[kind]
    )


@pytest.mark.parametrize(
    ("kind", "methods"),
    [
        ("overconfident", {"temperature"}),
        ("shifted", {"platt"}),
        ("nonlinear", {"isotonic"}),
        ("forest", {"temperature", "platt", "isotonic"}),
        ("classes", {"temperature"}),
        ("classes, biased", {"platt"}),
    ],
)
def test_printed_code_reaches_the_promised_loss_on_new_rows(rng, kind, methods):
    result, namespace = report(*simulate_miscalibrated(rng, kind)), {}
    promise = result.to_dict()["models"]["model"]["repair"]
    printed = re.search(r"^    import numpy.*?return .*?$", str(result), re.M | re.S)[0]
    exec(f"if True:\n{printed}", namespace)
    y, p = simulate_miscalibrated(rng, kind)
    losses = log_loss(y, namespace["repair"](p), reduction="none")
    assert promise["method"] in methods
    assert abs(losses.mean() - promise["loss"]) < 4 * losses.std() / len(y) ** 0.5
    if kind != "forest":
        assert log_loss(y, p) - losses.mean() == pytest.approx(promise["gain"], rel=0.2)


def test_cross_validation_keeps_each_group_in_one_fold(rng):
    y, z = simulate_binary(rng, 100)
    y, p, group = y.repeat(20), expit(z).repeat(20), np.arange(100).repeat(20)
    ungrouped, grouped = (
        report(y, p, groups=groups).to_dict()["models"]["model"]["repairs"]["isotonic"]["gain"]
        for groups in (None, group)
    )
    assert grouped < 0 < ungrouped


def test_report_breaks_down_loss_by_row_class_and_segment(rng):
    y, z = simulate_binary(rng, 300)
    data = pd.DataFrame({"y": y, "p": expit(z), "w": rng.integers(0, 3, 300)}, range(302, 2, -1))
    data["loss"] = log_loss(y, data.p, reduction="none")
    data["cost"], data["region"] = data.w * data.loss, rng.choice(["b", "a", None], 300)
    result = report(
        data.y,
        data.p,
        sample_weight=data.w,
        segment=data.region,
        row_names=data.index.to_series(),
        class_names=np.array(["no", "yes"]),
    ).to_dict()
    costliest = [line["row"] for line in result["models"]["model"]["costliest"]]
    assert costliest == list(data.cost.nlargest(5).index.astype(str))
    for key, column in ("class", data.y.map({0: "no", 1: "yes"})), ("segment", data.region):
        sums = data[["cost", "w"]].groupby(column.fillna("(missing)")).sum()
        actual = {line[key]: line["loss"]["model"] for line in result[f"by_{key}"]}
        assert actual == pytest.approx(dict(sums.cost / sums.w))


@pytest.mark.parametrize("weights", [(1, 20), (0.3, 1.5)])
@pytest.mark.parametrize("is_grouped", [False, True])
def test_segment_interval_ignores_a_weight_that_all_its_rows_share(rng, weights, is_grouped):
    y, z = simulate_binary(rng, 4000)
    rows, losses = np.arange(len(y)), np.logaddexp(0, z) - y * z
    options = {"segment": rows % 2, "groups": rows // 4 if is_grouped else None}
    result = report(y, expit(z), sample_weight=np.tile(weights, 2000), **options)
    for index, segment in enumerate(result.to_dict()["by_segment"]):
        units = losses[index::2].reshape(-1, 1 + is_grouped).mean(axis=1)
        expected = stats.ttest_1samp(units, 0).confidence_interval()
        assert np.ptp(segment["interval"]["model"]) == pytest.approx(np.ptp(expected), rel=0.02)


def test_report_pools_many_segments_without_losing_rows(rng):
    y, z = simulate_binary(rng, 300)
    for segment, count in (z, 5), (np.arange(300).astype(str), 21):
        lines = report(y, expit(z), segment=segment).to_dict()["by_segment"]
        assert (len(lines), sum(line["rows"] for line in lines)) == (count, 300)


@pytest.mark.parametrize(
    ("y", "p", "options", "expected"),
    [
        ([1], [0.7], {}, "Every label is 1"),
        ([0] * 50, [0.0] * 50, {}, "Every label is 0"),
        ([0] * 997 + [1] * 3, [0.003] * 1000, {}, "Class 1 has only 3 cases"),
        ([0, 1] * 15, [0.4, 0.6] * 15, {"groups": [1, 2, 3] * 10}, "only 3 independent groups"),
        ([0, 1] * 15, [0.5] * 30, {}, "cannot rule out a true rate"),
        ([0, 1] * 500, [0.5] * 1000, {}, "the same as the baseline"),
        ([0, 1] * 500, [0.9] * 1000, {}, "worse than the baseline"),
        ([0, 1] * 500, [0, 1] * 500, {}, "only 0s and 1s"),
        ([0, 1] * 500, [0.1, 0.9] * 500, {}, "not confident enough"),
        ([0, 1] * 50, {"a": [0.5] * 100, "b": [0.5] * 100}, {}, "the same predictions"),
        ([0, 1] * 50, [0.5] * 100, {"sample_weight": [1e6] + [1] * 99}, "allowing for the weights"),
        ([0, 0, 1], [[0.5, 0.5, 0]] * 3, {}, "Too little to tell"),
        ([0, 1] * 500, [0.001, 0.999] * 500, {}, "labels have not leaked"),
        ([0.2, 0.6], [0.2, 0.6], {"sample_weight": [5000] * 2}, "(counts=True)"),
        ([0, 1] * 200 + [2], [[0.499, 0.499, 0.002]] * 401, {}, "class 2, which has only 1 case"),
    ],
)
def test_report_handles_degenerate_input_without_nan(y, p, options, expected):
    result = report(y, p, **options)
    assert expected in " ".join(result.verdict)
    assert str(result).isascii() and not re.search(r"\bnan\b", str(result) + result.to_json(), re.I)


@pytest.mark.parametrize(("logit_scale", "direction"), [(0.7, "high"), (1.4, "low")])
def test_verdict_gives_the_direction_of_a_rare_event_bias(rng, logit_scale, direction):
    y, z = simulate_binary(rng, 20_000, RARE)
    assert f"predictions are too {direction}" in get_verdict(y, expit(logit_scale * z))


def test_verdict_points_to_outliers_when_no_range_is_off(rng):
    y, z = simulate_binary(rng, 3000)
    z[np.flatnonzero(y)[:2]] = -34
    assert "calls nearly impossible occur" in get_verdict(y, expit(z))


def test_rounding_error_does_not_choose_a_calibrator_or_a_model(rng):
    for _ in range(10):
        y, z = simulate_binary(rng, 1000)
        assert get_model(y, np.full(1000, 0.5))["repair"]["method"] == "platt"
    assert "the same predictions" in get_verdict(
        y, {"a": expit(z), "b": np.exp(z) / (1 + np.exp(z))}
    )


def test_verdict_reports_a_consistent_lead_across_clips(rng):
    y, z = simulate_binary(rng, 2000)
    models = {"a": np.where(np.arange(2000) == y.argmax(), 0, expit(z)), "b": expit(z / 2)}
    assert log_loss(y, models["a"], eps=1e-15) < log_loss(y, models["b"])
    assert '"a" has a lower log loss than "b" at every clip tried, but at some' in get_verdict(
        y, models
    )


@pytest.mark.parametrize(("logit_scale", "ending"), [(0.1, "."), (0.6, ", but at some")])
def test_verdict_names_the_model_that_leads_at_every_clip(rng, logit_scale, ending):
    y, z = simulate_binary(rng, 2000)
    a, b = expit(logit_scale * z), expit(z)
    a[y.argmin()], b[y.argmax()] = 1, 1e-300  # b's loss is finite, but far above its clipped loss
    assert log_loss(y, a, eps=1e-6) < log_loss(y, b)
    assert all(log_loss(y, b, eps=e) < log_loss(y, a, eps=e) for e in (1e-15, 1e-6, 1e-3))
    assert f'"b" has a lower log loss than "a" at every clip tried{ending}' in get_verdict(
        y, {"a": a, "b": b}
    )


def test_report_is_deterministic(rng):
    y, z, group = simulate_clustered(rng, 50, 10)
    first, second = (report(y, expit(2 * z), groups=item) for item in (group, group.astype(str)))
    assert first.to_json() == second.to_json()


def test_report_escapes_names_in_html_and_text(rng):
    y, z = simulate_binary(rng, 200)
    name = '"><script>$\\x$</script>\x1b[2J'
    names = {"segment": [name] * 200, "row_names": [name] * 200, "class_names": ["no", name]}
    result = report(y, {name: expit(2 * z)}, **names)
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    assert not page.script and "<script>" in page.table.text and "<script>" in page.img["alt"]
    assert page.img["src"].startswith("data:image/svg+xml") and "\x1b" not in str(result)
    assert list(result.to_dict()["models"]) == [name]


def test_report_sections_link_to_existing_lessons(rng):
    y, p = simulate_forest(rng, 5000)
    result = report(y, {"a": p, "b": 1 - p})
    lessons = {part.lesson for part in result.parts[1:]}
    for lesson in lessons | {cause[2] for cause in sections.CAUSES.values()}:
        directory, _, anchor = lesson.partition("#")
        headings = re.findall("^#+ (.*)", (DOCS / directory / "index.md").read_text("utf-8"), re.M)
        explicit_ids = re.findall(r"\{:? *#([\w-]+)", " ".join(headings))
        assert not anchor or anchor in [*explicit_ids, *(slugify(item, "-") for item in headings)]
    links = BeautifulSoup(result.to_html("https://example.org/c"), "html.parser")("a")
    assert {link["href"] for link in links} == {f"https://example.org/c/{x}" for x in lessons}


def test_report_progress_covers_every_model():
    steps = []
    report([0, 1], {"a": [0.2, 0.7], "b": [0.5, 0.5]}, progress=lambda *step: steps.append(step))
    assert [done for done, _ in steps] == [k / len(steps) for k in range(len(steps))]
    assert "Cross-validating calibrators for b" in [description for _, description in steps]


@pytest.mark.parametrize(
    ("p", "options", "message"),
    [
        ({}, {}, "1 to 20 models"),
        (np.broadcast_to(0.5, 10**7 + 1), {}, "at most 10,000,000 rows"),
        (np.broadcast_to(0.01, (10**6, 101)), {}, "100,000,000 probabilities"),
        (np.full((2, 2000), 1 / 2000), {}, "at most 1,000 classes"),
        ({"a": [0.5, 0.5], "b": [0.5, 80]}, {}, r"p\['b'\]\[1\] is 80"),
        ({"a": [0.5, 0.5], "b": [0.5, "x"]}, {}, r"p\['b'\]\[1\] is 'x'"),
        ({1: [0.5, 0.5], "1": [0.5, 0.5]}, {}, "the same name"),
        ([0.5, 0.5], {"class_names": ["a"]}, "class_names must hold 2"),
        ([0.5, 0.5], {"class_names": []}, "class_names must hold 2"),
        ([0.5, 0.5], {"from_logits": ["a"]}, "from_logits names 'a'"),
        ({"a": [0.5, np.nan]}, {"from_logits": True}, r"p\['a'\]\[1\] is NaN"),
        (dict.fromkeys("abcd", np.broadcast_to(0.5, 8 * 10**6)), {}, "30,000,000 predictions"),
        ([0.5, 0.5], {"segment": ["a"]}, "segment must hold one value"),
    ],
)
def test_report_names_invalid_input(p, options, message):
    with pytest.raises(ValueError, match=message):
        report([0, 1], p, **options)


def test_report_is_imported_lazily_and_needs_only_numpy():
    code = """
import sys, logloss_docs
assert "logloss_docs.evaluation.report" not in sys.modules and "report" in dir(logloss_docs)
logloss_docs.report([0, 1], [0.2, 0.7]).to_json()
assert not {"matplotlib", "scipy", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_calibration_slope_and_intercept_match_statsmodels(rng):
    y, z = simulate_binary(rng, 20_000)
    z = 1.4 * z + 0.3
    model, family = get_model(y, expit(z)), sm.families.Binomial()
    slope = sm.GLM(y, sm.add_constant(z), family).fit(cov_type="HC0")
    intercept = sm.GLM(y, np.ones(len(y)), family, offset=z).fit(cov_type="HC0")
    for key, fit in ("calibration_slope", slope), ("calibration_intercept", intercept):
        expected = [fit.params[-1], *fit.conf_int()[-1]]
        assert list(model[key].values()) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("column_count", [1, 2, 4])
def test_report_keeps_large_logits_finite(rng, column_count):
    y, z = simulate_multiclass(rng, 2000, max(column_count, 2))
    z = 400 * z
    losses = -log_softmax(z, axis=1)[range(2000), y]
    logits = z[:, 1] - z[:, 0] if column_count == 1 else z
    models = {"model": logits, "true": softmax(z / 400, axis=1)}
    result = report(y, models, from_logits=["model"], segment=y == 0)
    numbers = result.to_dict()
    model, true = numbers["models"].values()
    assert (
        model["loss"] == pytest.approx(losses.mean())
        and "inf" not in json.dumps(result.numbers).lower()
    )
    assert (model["slips"], model["certain_mistakes"]) == ([], 0)
    assert numbers["by_class"][0]["loss"]["model"] == pytest.approx(losses[y == 0].mean())
    assert model["repair"]["loss"] == pytest.approx(true["repairs"]["temperature"]["loss"])
    if column_count < 4:
        assert model["auc"] == pytest.approx(true["auc"])
        assert model["discrimination"] == pytest.approx(true["discrimination"])


@pytest.mark.parametrize("names", [["dog", "cat"], ["c", "a", "b"], [1, -1], [3, 1, 2]])
def test_report_encodes_labels_by_class_names(rng, names):
    y, z = simulate_multiclass(rng, 300, len(names))
    p, labels = softmax(z, axis=1), np.array(names)[y]
    expected = report(y, p, class_names=list(map(str, names))).to_json()
    assert report(labels, p, class_names=np.array(names)).to_json() == expected
    if isinstance(names[0], str):
        assert report(labels, pd.DataFrame(p, columns=names)).to_json() == expected
    with pytest.raises(ValueError, match="different order"):
        report(labels, pd.DataFrame(p, columns=names[::-1]), class_names=names)
    with pytest.raises(ValueError, match="not in class_names"):
        report(labels, p, class_names=[99, *names[1:]])


def test_report_rejects_frames_that_order_the_classes_differently():
    first = pd.DataFrame({"a_cat": [0.8, 0.3], "a_dog": [0.2, 0.7]})
    second = pd.DataFrame({"b_dog": [0.2, 0.7], "b_cat": [0.8, 0.3]})
    with pytest.raises(ValueError, match="different orders"):
        report(["cat", "dog"], {"a": first, "b": second})


MONTHS = [str(month) for month in range(1, 13)]
DAYS = pd.date_range("2024-01-30", periods=3)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.arange(1, 13), MONTHS),
        (np.arange(1.0, 13), MONTHS),
        (np.array(MONTHS), MONTHS),
        (np.arange(25), list(map(str, range(25)))),
        (np.arange(20, 70), [f"{age} to {age + 9}" for age in range(20, 70, 10)]),
        (DAYS.to_numpy("datetime64[ns]"), ["2024-01-30", "2024-01-31", "2024-02-01"]),
        (DAYS.tz_localize("UTC"), ["2024-01-30", "2024-01-31", "2024-02-01"]),
        (DAYS[::-1].tz_localize("Asia/Tokyo").insert(1, None), [*map(str, DAYS.date), "(missing)"]),
        (np.array([np.nan, 2.5, -1]), ["-1", "2.5", "(missing)"]),
        (np.array([None, "b", np.nan, "a"]), ["a", "b", "(missing)"]),
        (np.array([np.nan]), ["(missing)"]),
        (np.array(["2024-01-30", "NaT"], "datetime64[ns]"), ["2024-01-30", "(missing)"]),
    ],
)
def test_report_orders_and_names_segments(rng, values, expected):
    y, z = simulate_binary(rng, 300)
    segment = values[np.arange(300) % len(values)]
    for item in segment, list(segment):
        rows = report(y, expit(z), segment=item).to_dict()["by_segment"]
        assert [row["segment"] for row in rows] == expected


def test_report_does_not_depend_on_how_groups_are_named(rng):
    y, z = simulate_binary(rng, 400)
    groups = rng.integers(40, size=400)
    dates = pd.Series(pd.to_datetime(groups, unit="D", utc=True))
    first, *others = (
        report(y, expit(2 * z), groups=names).to_dict()
        for names in (groups, -0.5 * groups, groups.astype(str), dates)
    )
    assert others == [first] * 3


def test_report_orders_and_names_tensor_segments(rng):
    values = pytest.importorskip("torch").tensor([10, 9])
    test_report_orders_and_names_segments(rng, values, ["9", "10"])


def test_report_keeps_brackets_in_a_model_name(rng):
    y, z = simulate_binary(rng, 300)
    assert '"poisson (plain)" scores' in get_verdict(y, {"poisson (plain)": expit(z)})


def test_to_html_is_a_standalone_document_with_plots(rng):
    y, z = simulate_binary(rng, 300)
    result = report(y, {"<b>&": expit(z), "constant": np.full(300, 0.3)})
    document = result.to_html()
    page = BeautifulSoup(document, "html.parser")
    assert document.startswith("<!doctype html>") and page.title and page.style
    assert not page.select("script, link, b, a")
    assert [paragraph.text for paragraph in page("p")[: len(result.verdict)]] == result.verdict
    images = [ElementTree.fromstring(b64decode(item["src"].split(",")[1])) for item in page("img")]
    assert ["<b>&" in image.itertext() for image in images] == [True, False]
    assert images[0].find("{*}polygon") is not None and images[1].find("{*}circle") is not None


def test_report_docstring_documents_every_method_and_key(rng):
    def list_keys(value):
        if isinstance(value, dict):
            children = [item for key, item in value.items() if key != "panels"]
            return set(value).union(*map(list_keys, children))
        return set().union(*map(list_keys, value)) if isinstance(value, list) else set()

    y, z = simulate_binary(rng, 600)
    models = {"a": expit(3 * z), "b": expit(z).round()}
    keys = list_keys(report(y, models, segment=z > 0).to_dict()) - set(models)
    documented = set(re.findall(r"`(\w+)", Report.__doc__))
    methods = {name for name in vars(Report) if name.startswith("to_")}
    assert len(keys) > 60 and keys | methods <= documented
