"""Which columns are inferred, what is asked, and that each offered answer works."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit
from sklearn.metrics import log_loss

import logloss_docs as ll
from logloss_docs.datasets import DATA_DIRECTORY
from logloss_docs.evaluation.cli import main
from logloss_docs.evaluation.tables import report_file
from tests.support.tables import (
    BINARY_FRAME,
    CLEAN,
    LOGITS,
    LOSS,
    PETS,
    PETS_LOSS,
    K,
    P,
    Q,
    Y,
    get_losses,
    get_reading_notes,
    list_offered_options,
    make_pet_table,
    to_csv,
)

SPAM = np.where(Y, "spam", "ham")
ONE_HOT = np.eye(3, dtype=int)[K]
CLASSES = {
    "named by the labels": make_pet_table(guess=PETS[Q.argmax(axis=1)]),
    "in another order": make_pet_table(PETS[::-1], values=Q[:, ::-1]),
    "with a prefix": make_pet_table([f"P({pet})" for pet in PETS[::-1]], values=Q[:, ::-1]),
    "as R spells them": make_pet_table(["a.x", "b.y", "c.z"], ["a-x", "b y", "c/z"]),
    "numbered from 0": make_pet_table(["p0", "p1", "p2"], [0, 1, 2]),
    "numbered from 1": make_pet_table(["p1", "p2", "p3"], [1, 2, 3]),
    "with pandas' names": make_pet_table("012", [0, 1, 2]),
    "that differ by case": make_pet_table("aAb", list("aAb")),
    "one of them called None": make_pet_table(["None", "Mild", "Bad"], ["None", "Mild", "Bad"]),
    "with commas in them": make_pet_table(["a, b", "c", "d"], ["a, b", "c", "d"]),
    "one-hot, between the others": to_csv(
        **{
            f"{pet}{end}": v[:, k]
            for k, pet in enumerate(PETS)
            for end, v in [("", Q), ("_won", ONE_HOT)]
        }
    ),
    "one-hot, in another order": to_csv(
        **{f"is_{PETS[k]}": ONE_HOT[:, k] for k in (2, 0, 1)},
        **{f"p_{PETS[k]}": Q[:, k] for k in range(3)},
    ),
}


@pytest.mark.parametrize("case", CLASSES)
def test_class_columns_are_matched_by_name(run_command, case):
    assert get_losses(run_command(CLASSES[case])) == [approx(PETS_LOSS)]


def test_class_with_no_rows_keeps_its_column(run_command):
    text = "".join(line for line in make_pet_table().splitlines(True) if not line.startswith("cat"))
    assert get_losses(run_command(text)) == [approx(log_loss(K[K > 0], Q[K > 0], labels=[0, 1, 2]))]


def test_multiclass_models_are_aligned_by_class_name(run_command):
    smoothed = (Q + 1) / 4
    columns = {f"b_{PETS[k]}": smoothed[:, k] for k in (2, 1, 0)}
    result = run_command(make_pet_table([f"a_{pet}" for pet in PETS], **columns))
    assert list(result["models"]) == ["a", "b"]
    assert get_losses(result) == approx([PETS_LOSS, log_loss(K, smoothed)])


def test_rounded_rows_are_rescaled_and_incomplete_sets_rejected(run_command):
    rounded = (0.9 * Q + 0.1 / 3).round(2)
    result = run_command(make_pet_table(values=rounded))
    assert get_losses(result) == [approx(log_loss(K, rounded / rounded.sum(axis=1, keepdims=True)))]
    assert "rescaled" in get_reading_notes(result)
    assert "not 1" in run_command(make_pet_table(), "--model cat,cow")
    assert 'On line 42, "truth" is "dgo"' in run_command(make_pet_table() + "dgo,0.2,0.3,0.5\n")


AMBIGUOUS_TABLES = {  # a file, the answer that is right for it, and the loss then
    "text labels": (to_csv(y=SPAM, p=P), "--positive spam", LOSS),
    "1 and 2": (to_csv(y=2 - Y, p=P), "--positive 1", LOSS),
    "a label like an option": (to_csv(y=np.where(Y, "-a b", "$c"), p=P), '--positive="-a b"', LOSS),
    "the chance of a 0": (to_csv(y=Y, prob_0=1 - P), "--positive 0", LOSS),
    "two that could be labels": (to_csv(male=Y[::-1], died=Y, p=P), "--label died", LOSS),
    "a feature named like a label": (
        to_csv(target_group=Y[::-1], churn=Y, p=P),
        "--label churn",
        LOSS,
    ),
    "a repeated name": (
        CLEAN.replace("y,p", "y,y,p").replace("\n0", "\n1,0").replace("\n1,0.", "\n0,1,0."),
        '--label "y (column 2)"',
        LOSS,
    ),
    "two that could be predictions": (to_csv(y=Y, a=P[::-1], b=P), "--model b", LOSS),
    "percentages": (to_csv(y=Y, p=100 * P), "--percent", LOSS),
    "small percentages": (to_csv(y=Y, **{"risk (%)": P}), "--percent", log_loss(Y, P / 100)),
    "whole percentages": (
        "y,bbc\n0,10\n0,20\n1,50\n0,60\n1,90\n",
        "--percent",
        -np.log([0.9, 0.8, 0.5, 0.4, 0.9]).mean(),
    ),
    "logits": (to_csv(y=Y, z=logit(P)), "--logits", LOSS),
    "classes in percent": (make_pet_table(values=100 * Q), "--percent", PETS_LOSS),
    "classes' logits": (
        make_pet_table([f"z_{pet}" for pet in PETS], values=LOGITS),
        "--logits",
        PETS_LOSS,
    ),
    "columns that name no class": (make_pet_table("abc"), "--classes cat,cow,dog", PETS_LOSS),
    "numbers that are off by one": (
        make_pet_table(["p1", "p2", "p3"], [0, 1, 2]),
        "--classes 0,1,2",
        PETS_LOSS,
    ),
    "two such columns": (to_csv(y=SPAM, a=P, b=1 - P), "--classes spam,ham", LOSS),
    "pandas' names and no index": (
        BINARY_FRAME.set_axis([0, 1], axis=1).to_csv(index=False),
        "--header 1",
        LOSS,
    ),
    "one class of three": (
        to_csv(y=PETS[K], p=Q[:, 1]),
        "--positive cow",
        log_loss(K == 1, Q[:, 1]),
    ),
}


@pytest.mark.parametrize("case", AMBIGUOUS_TABLES)
def test_ambiguous_table_offers_answers_valid_in_cli_and_python(run_command, case):
    text, answer, loss = AMBIGUOUS_TABLES[case]
    options = list_offered_options(run_command(text))
    assert answer in options
    with pytest.raises(ValueError) as error:
        report_file(io.BytesIO(text.encode()))
    arguments = [line.split("  (")[0].strip() for line in str(error.value).splitlines()[1:]]
    for option, argument in zip(options, arguments, strict=True):
        result = report_file(io.BytesIO(text.encode()), **eval(f"dict({argument})")).to_dict()
        assert get_losses(result) == list(map(float, get_losses(run_command(text, option))))
    assert get_losses(run_command(text, answer)) == [approx(loss)]


TIES = np.where(np.arange(len(Y)) < 3, 0.5, Y)
TIES_LOSS = -np.mean(TIES * np.log(P) + (1 - TIES) * np.log(1 - P))


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"p0": 1 - P, "p1": P}, ""),
        ({"p1": P, "p0": 1 - P}, ""),
        ({"p1": P, "p0": 1 - P}, "--positive 1"),
        ({"p_yes": P, "p_no": 1 - P}, ""),
        ({"a": P, "b": 1 - P}, "--classes 1,0"),
        ({"a1": P, "a0": 1 - P, "b0": 1 - P, "b1": P}, "--model a1,a0 --model b0,b1"),
        ({"p1": P, "p0": 1 - P, "other": P}, "--model p1,p0 --model other"),
    ],
)
def test_soft_labels_work_with_two_class_columns(run_command, columns, options):
    result = get_losses(run_command(to_csv(y=TIES, **columns), options))
    assert result == [approx(TIES_LOSS)] * max(options.count("--model"), 1)


def test_soft_labels_with_unnamed_columns_ask_for_classes(run_command):
    text = to_csv(y=TIES, a=P, b=1 - P)
    assert list_offered_options(run_command(text)) == ["--classes 1,0", "--classes 0,1"]
    assert 'classes must be "0" and "1"' in run_command(text, "--classes won,lost")


@pytest.mark.parametrize("name", ["p_no", "p0", "prob_negative"])
def test_soft_labels_with_negative_class_column_ask_for_positive(run_command, name):
    text = to_csv(y=TIES, **{name: 1 - P})
    assert list_offered_options(run_command(text)) == ["--positive 1", "--positive 0"]
    assert get_losses(run_command(text, "--positive 0")) == [approx(TIES_LOSS)]
    assert get_losses(run_command(to_csv(y=TIES, **{name: P}), "--positive 1")) == [
        approx(TIES_LOSS)
    ]


def test_soft_labels_work_with_mixed_model_widths(run_command):
    text = to_csv(y=TIES, a=1 - P, b0=1 - P, b1=P)
    assert (
        get_losses(run_command(text, "--model a --model b0,b1 --positive 0"))
        == [approx(TIES_LOSS)] * 2
    )


def test_all_zero_weights_are_rejected(run_command):
    assert 'No weight in "w" is above 0' in run_command(to_csv(y=Y, p=P, w=0 * P), "--weight w")


def test_row_with_missing_logit_is_dropped(run_command):
    options = "--model cat,cow,dog --logits"
    result = run_command(make_pet_table(values=LOGITS) + "cat,2.5,,-1\n", options)
    assert (get_losses(result), result["file"]["missing"]) == ([approx(PETS_LOSS)], 1)
    assert "Every row lacks a value" in run_command(
        make_pet_table(values=LOGITS * [1, 1, np.nan]), options
    )


def test_ambiguous_decimal_mark_asks(run_command):
    text = "y;p;n\n1;50%;1,500\n0;20%;3\n"
    assert list_offered_options(run_command(text, "--weight n")) == ["--decimal .", "--decimal ,"]
    for mark, weight in (".", 1500), (",", 1.5):
        loss = log_loss([1, 0], [0.5, 0.2], sample_weight=[weight, 3])
        assert get_losses(run_command(text, f"--weight n --decimal {mark}")) == [approx(loss)]


def test_top_class_confidence_is_converted_for_two_classes_only(run_command):
    many = to_csv(true_label=K, pred_label=Q.argmax(axis=1), confidence=Q.max(axis=1))
    assert run_command(many).startswith("The log loss cannot be computed")
    two = to_csv(true_label=Y, pred_label=(P > 0.5) * 1, confidence=np.maximum(P, 1 - P))
    assert not list_offered_options(run_command(many))
    assert get_losses(run_command(two)) == [approx(LOSS)]
    assert get_losses(run_command(two.replace("confidence", "prediction_score"))) == [approx(LOSS)]
    unnamed = two.replace("pred_label", "answer")
    assert (
        list_offered_options(run_command(unnamed, "--label true_label"))[0]
        == "--predicted-class answer"
    )
    assert get_losses(run_command(unnamed, "--predicted-class answer")) == [approx(LOSS)]


def test_feature_columns_are_not_a_probability_set(run_command):
    features = {f"x{k}": x for k, x in enumerate(np.random.default_rng(0).random((250, len(Y))))}
    assert get_losses(run_command(to_csv(**features, y=Y, prob=P))) == [approx(LOSS)]


def test_verdict_mentions_pooled_model_column(run_command):
    assert (
        'pooled over "model"' in run_command(to_csv(model=["a", "b"] * 20, y=Y, p=P))["verdict"][0]
    )


def test_percent_scale_applies_only_to_percentage_columns(run_command):
    result = run_command(
        to_csv(y=Y, a=100 * P, b=P, c=[f"{p:.1%}" for p in P]),
        "--model a --model b --model c --percent",
    )
    assert get_losses(result) == approx([LOSS] * 3)
    assert 'Read as percentages: "a".' in get_reading_notes(result)


def test_explicit_columns_take_class_indices_in_order(run_command):
    assert get_losses(run_command(make_pet_table("cba", [0, 1, 2]), "--model c,b,a")) == [
        approx(PETS_LOSS)
    ]


def test_verdict_names_unused_columns(run_command):
    result = run_command(to_csv(y=Y, prob=P, share=P[::-1], weight=Y + 1))
    assert 'not used: "share" and "weight"' in result["verdict"][0]
    notes = get_reading_notes(result)
    assert 'Not used as predictions: "share". Not used as weights: "weight".' in notes


def test_inference_handles_file_sorted_by_label(run_command):
    y, p = np.repeat([0, 1], [3000, 5]), np.linspace(0, 0.9, 3005)
    assert get_losses(run_command(to_csv(fraud=y, risk=p))) == [approx(log_loss(y, p))]


def test_report_file_matches_report_on_arrays(run_command):
    games = ll.load_games()
    result = run_command(
        (DATA_DIRECTORY / "games.csv").read_bytes(), "--group team1 --segment Season --weight elo1"
    )
    expected = ll.report(
        games.y,
        {"elo_prob1": games.p},
        sample_weight=games.elo1,
        groups=games.team1,
        segment=games.season,
    )
    assert result["verdict"][1:] == expected.verdict
    assert result["models"]["elo_prob1"]["low"] == expected.to_dict()["models"]["elo_prob1"]["low"]
    assert len(result["by_segment"]) == 10


def test_cli_reads_stdin_and_prints_to_ascii_terminal():
    process = subprocess.run(
        [sys.executable, "-X", "utf8=0", "-m", "logloss_docs", "-"],
        input=to_csv(y=Y, **{"é\x1b[2J": P}).encode(),
        env={"PYTHONPATH": str(DATA_DIRECTORY.parents[1]), "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert f"{LOSS:.4f}".encode() in process.stdout
    assert b"\\xe9" in process.stdout and b"\x1b" not in process.stdout


def test_error_names_missing_column_or_file(run_command, capsys):
    assert 'There is no column "q". There are "y" and "p".' in run_command(CLEAN, "--model q")
    assert main(["absent.csv"]) == 2
    assert "absent.csv cannot be read" in capsys.readouterr().err


FOLD, FEATURE = np.arange(len(Y)) % 2, np.linspace(0.013, 0.987, len(Y))


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (to_csv(y=Y + 1, p1=P), "--positive 2"),
        (to_csv(y=1 - Y, prob_negative=P), "--positive 0"),
        (to_csv(y=Y == 0, prob_0=P), "--positive False"),
        (to_csv(target_rate=FEATURE, churn=Y, p=P), "--label churn"),
        (to_csv(ratio=FEATURE, y=Y, prob=100 * P), "--model prob --percent"),
        (to_csv(ratio=FEATURE, y=Y, logit=logit(P)), "--model logit --logits"),
        (to_csv(id=FEATURE, y=Y, xgb=100 * P), "--model xgb --percent"),
    ],
    ids=lambda value: value.partition("\n")[0],
)
def test_misleading_column_name_asks(run_command, content, answer):
    assert " ".join(answer.split()[:2]) in run_command(content)
    assert get_losses(run_command(content, answer)) == [approx(LOSS)]


def test_predicted_class_is_never_the_label(run_command):
    assert "No column can be the label" in run_command(to_csv(pred=1 * (P > 0.5), p=P))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (to_csv(fold=FOLD, high_risk=Y, p=P), ""),
        (to_csv(y=Y, p_yes=P, p_no=1 - P), "--model p_yes,p_no"),
        (to_csv(y=Y, p=[f"{100 * p:.6e}%" for p in P]), ""),
    ],
    ids=["a fold", "yes before no", "percentages with exponents"],
)
def test_names_and_percent_signs_resolve_ambiguity(run_command, content, options):
    assert get_losses(run_command(content, options)) == [approx(LOSS)]


def test_small_percentages_follow_the_other_models(run_command):
    text = to_csv(y=Y, p_low=P, p_high=2 * P, p_plain=P / 100)
    expected = [approx(log_loss(Y, p)) for p in (P / 100, P / 50, P / 100)]
    assert (
        get_losses(run_command(text, "--model p_low --model p_high --model p_plain --percent"))
        == expected
    )


DECISIONS = (P > 0.5) * 1


def test_threshold_of_the_predictions_is_not_taken_for_the_label(run_command):
    text = to_csv(label=DECISIONS, churned=Y, p=P)
    assert list_offered_options(run_command(text)) == ["--label churned", "--label label"]
    assert get_losses(run_command(text.replace("churned", "actual"))) == [approx(LOSS)]


def test_perfect_model_is_not_scored_against_a_feature(run_command):
    text = to_csv(y=DECISIONS, smoker=FOLD, p=P)
    assert "--label y" in list_offered_options(run_command(text))


def test_unrelated_binary_column_is_not_taken_for_the_label(run_command):
    rng = np.random.default_rng(0)
    text = to_csv(
        season=rng.integers(2019, 2023, 300), neutral=rng.integers(0, 2, 300), p=rng.random(300)
    )
    assert "may have no label" in run_command(text)


def test_pipeline_labels_convert_a_confidence(run_command):
    text = to_csv(label=[f"LABEL_{k}" for k in DECISIONS], score=np.maximum(P, 1 - P), truth=Y)
    assert get_losses(run_command(text, "--label truth --predicted-class label")) == [approx(LOSS)]
    assert "--label truth" in list_offered_options(run_command(text))


@pytest.mark.parametrize(
    "classes",
    [("None", "Mild"), ("NA", "EU"), ("01", "1"), ("12345678901234567", "12345678901234568")],
)
def test_similar_labels_stay_distinct(run_command, classes):
    result = run_command(to_csv(y=np.take(classes, Y), p=P), f"--positive {classes[1]}")
    assert (get_losses(result), result["rows"]) == ([approx(LOSS)], len(Y))


def test_class_names_may_share_a_prefix(run_command):
    text = to_csv(y=np.where(Y, "c_malignant", "c_benign"), p_c_malignant=P, p_c_benign=1 - P)
    assert get_losses(run_command(text)) == [approx(LOSS)]


def test_logit_column_of_class_with_no_rows_is_not_dropped_silently(run_command):
    logits = {f"z_{pet}": LOGITS[:, k] for k, pet in enumerate(PETS)}
    text = to_csv(y=PETS[K], **logits, z_fox=LOGITS[::-1, 0])
    assert "--model z_cat,z_cow,z_dog,z_fox" in list_offered_options(run_command(text))


def test_model_name_keeps_its_brackets(run_command):
    names = [f"{model}_{pet}" for model in ("poisson (plain)", "elo") for pet in PETS]
    result = run_command(make_pet_table(names, values=np.hstack([Q, Q])))
    assert list(result["models"]) == ["poisson (plain)", "elo"]


@pytest.mark.parametrize("column", ["y", "p"])
def test_segment_may_be_the_label_or_a_model(run_command, column):
    result = run_command(to_csv(y=Y, smoker=FOLD, p=P, p_other=P**2), f"--segment {column}")
    assert result["file"] == {"label": "y", "models": ["p", "p_other"], "missing": 0}
    assert result["by_segment"]


def test_numeric_segments_match_report_on_numbers(run_command):
    months = np.resize([10, 2, 1], len(Y))
    expected = ll.report(Y, {"p": P}, segment=months).to_json()
    result = run_command(to_csv(y=Y, p=P, month=months), "--segment month")
    assert result["by_segment"] == json.loads(expected)["by_segment"]


STACKED = pd.concat(
    pd.DataFrame({"id": range(100, 140), "run": name, "y": Y, "p": p})
    for name, p in [("old", P**0.5), ("new", P)]
)


@pytest.mark.parametrize(
    "frame",
    [STACKED, STACKED.sample(frac=1, random_state=0), STACKED.drop(columns="id")],
    ids=["in blocks", "shuffled", "with no id"],
)
def test_stacked_models_are_paired_like_columns(run_command, frame):
    text = frame.to_csv(index=False)
    stacked_option, pooled_option = list_offered_options(run_command(text))
    result = run_command(text, stacked_option)
    expected = ll.report(Y, {"old": P**0.5, "new": P}).to_dict()["comparisons"][0]
    assert result["comparisons"][0]["low"] == approx(expected["low"])
    assert get_losses(run_command(text, pooled_option)) == [approx(log_loss(STACKED.y, STACKED.p))]


def test_stacked_example_missing_from_one_model_is_dropped(run_command):
    result = run_command(STACKED[1:].rename(columns={"run": "model"}).to_csv(index=False))
    assert result["models"]["new"]["loss"] == approx(log_loss(Y[1:], P[1:]))
    assert result["file"]["missing"] == 1


def test_stacking_is_found_in_a_long_table_whose_ids_rarely_recur(rng):
    ids = rng.permutation(np.concatenate([np.arange(100_000), np.arange(20_001)]))
    is_second = pd.Series(ids).duplicated()
    table = {"id": ids, "model": np.where(is_second, "new", "old"), "y": ids % 2}
    result = ll.report_table({**table, "p": rng.random(len(ids))}).to_dict()
    assert result["file"]["stacked_by"] == "model" and result["file"]["missing"] == 79_999


def test_stacked_rows_that_cannot_be_paired_are_rejected(run_command):
    conflicting = STACKED.assign(y=[*Y, *Y[::-1]])
    assert "a different label" in run_command(conflicting.to_csv(index=False), "--stacked-by run")
    unpaired = conflicting.drop(columns="id").to_csv(index=False)
    assert "cannot be paired" in run_command(unpaired, "--stacked-by run")
    by_class = STACKED.assign(p=[*P, *(1 - P)]).to_csv(index=False)
    assert "classes, not models" in run_command(by_class, "--stacked-by run")


def test_wide_table_finds_its_columns(run_command):
    rng = np.random.default_rng(0)
    features = {f"x{k}": x for k, x in enumerate(rng.normal(size=(600, len(Y))))}
    text = to_csv(
        **dict(list(features.items())[:300]), y=Y, p=P, **dict(list(features.items())[300:])
    )
    assert get_losses(run_command(text)) == [approx(LOSS)]


def test_model_output_with_no_outcomes_is_not_scored_against_itself(run_command):
    p = np.random.default_rng(0).random(200)
    decisions = np.where(p > 0.5, "POSITIVE", "NEGATIVE")
    assert "no true outcomes" in run_command(to_csv(label=decisions, probability=p))
    assert "may be the confidence" in run_command(
        to_csv(label=decisions, score=np.maximum(p, 1 - p))
    )


def test_models_stacked_by_a_hyperparameter_are_detected(run_command):
    text = STACKED.assign(run=np.repeat([0.1, 0.3], len(Y))).to_csv(index=False)
    assert "--stacked-by run" in list_offered_options(run_command(text))
