"""Words the report's opening. It decides nothing: `analysis.py` has made every decision."""

import numpy as np

from logloss_docs import _chunked
from logloss_docs.evaluation.report.analysis import Analysis, count_minority_cases
from logloss_docs.evaluation.report.blocks import Text
from logloss_docs.evaluation.report.calibration_summary import describe_calibration
from logloss_docs.evaluation.report.formatting import (
    METHOD_NAMES,
    format_clip,
    format_difference,
    format_estimate,
    format_list,
    format_number,
    format_percent,
    pluralize,
    quote_name,
)
from logloss_docs.evaluation.report.model_evaluation import (
    CLIPS,
    MIN_CASES,
    RANKING_CLIP,
    SKLEARN_CLIP,
    ModelEvaluation,
)
from logloss_docs.evaluation.report.ranking import Pair, Ranking
from logloss_docs.evaluation.report.recommendation import Reason
from logloss_docs.evaluation.sample import expand_binary
from logloss_docs.formulas import Floats

MAX_DESCRIBED_MODELS = 3  # the tables cover the rest
MIN_SHARPENING_SLOPE = 1.05
MIN_STATED_ADJUSTMENT = 0.005  # as a share of the baseline

DIAGNOSES = {
    "wrong_column": "seems to give the probabilities of the wrong class",
    "hard_decisions": "holds only 0s and 1s: decisions, not probabilities",
    "squashed_twice": "seems to have been through a sigmoid or softmax twice",
    "shifted_base_rate": "seems to expect another base rate",
}


def write_verdict(analysis: Analysis) -> list[Text]:
    """Return the paragraphs of the verdict, each of which answers one question."""
    described = analysis.ranked[:MAX_DESCRIBED_MODELS]
    paragraphs = {
        "Check this first.": _describe_input_errors(analysis),
        "Too little to tell.": [_describe_shortage(analysis)] if analysis.has_too_few_cases else [],
        "Is the loss good?": _describe_losses(analysis, described),
        "Which model is better?": _describe_comparison(analysis) if analysis.pairs else [],
        "Is it calibrated?" if len(described) == 1 else "Are they calibrated?": [
            sentence
            for model in described
            for sentence in describe_calibration(analysis, model, get_subject(analysis, model))
        ],
        "Caveats.": _describe_assumptions(analysis, described),
        "What next?": _describe_recommendations(analysis),
    }
    return [
        Text(" ".join(map(capitalize_first, sentences)), lead)
        for lead, sentences in paragraphs.items()
        if sentences
    ]


def get_subject(analysis: Analysis, model: ModelEvaluation) -> str:
    """Return what a sentence calls `model`."""
    is_unnamed = len(analysis.models) == 1 and model.name == "model"
    return "the model" if is_unnamed else quote_name(model.name)


def capitalize_first(sentence: str) -> str:
    """Return `sentence` with only its first character changed, unlike `str.capitalize`."""
    return sentence[:1].upper() + sentence[1:]


def _describe_input_errors(analysis: Analysis) -> list[str]:
    sentences = []
    for model in analysis.ranked:
        subject = get_subject(analysis, model)
        sentences += [f"{subject} {DIAGNOSES[error.kind]}." for error in model.input_errors]
        if analysis.reasons[model.name] is Reason.POSSIBLE_LEAK:
            sentences.append(
                f"{subject} separates the classes perfectly, so its intervals cannot allow for a "
                "mistake."
            )
    return sentences


def _describe_shortage(analysis: Analysis) -> str:
    sample, names, counts = analysis.sample, analysis.class_names, analysis.sample.case_counts
    if np.count_nonzero(sample.base_rates) == 1:
        cause = f"every label is {names[counts.argmax()]}, so discrimination cannot be measured"
    elif round(minority_count := count_minority_cases(counts)) < MIN_CASES:
        cases = pluralize(max(minority_count, 1), "case")
        if sample.class_count == 2:
            cause = f"class {names[1 - counts.argmax()]} has only {cases}"
        else:
            cause = f"the classes other than {names[counts.argmax()]} have only {cases}"
        cause += ", allowing for the weights" if sample.has_unequal_weights else ""
    else:
        unit = "independent row" if sample.groups is None else "independent group"
        cause = f"the data is worth only {pluralize(sample.effective_size, unit)}"
    return f"{cause}. The figures describe these rows, but do not rely on the intervals."


def _describe_losses(analysis: Analysis, models: list[ModelEvaluation]) -> list[str]:
    baseline, rates = analysis.baseline, analysis.sample.base_rates
    constant = f"base rate of {format_percent(rates[1])}" if len(rates) == 2 else "base rates"
    definition = f"always predicting the {constant}, scores {format_number(baseline.loss)}"
    is_adjusted = not analysis.has_too_few_cases and (
        baseline.adjusted_loss > (1 + MIN_STATED_ADJUSTMENT) * baseline.loss
        or any(model.skill and model.skill.value < 0 < model.skill.adjusted.low for model in models)
    )
    if is_adjusted:
        definition += (
            f" on the labels that it was fitted to, so the comparison uses a bias-corrected "
            f"{format_number(baseline.adjusted_loss)}"
        )
    sentences = [_describe_loss(analysis, model, is_adjusted) for model in models]
    return [*sentences, f"the baseline, {definition}."]


def _describe_loss(analysis: Analysis, model: ModelEvaluation, is_adjusted: bool) -> str:
    subject, skill = get_subject(analysis, model), model.skill
    if model.is_infinite:
        losses = {eps: loss.value for eps, loss in model.clipped_losses.items()}
        if max(losses.values()) < analysis.baseline.loss:
            standing = "below the baseline either way"
        elif min(losses.values()) >= analysis.baseline.loss:
            standing = "no better than the baseline either way"
        else:
            standing = "so the clip decides whether it beats the baseline"
        return (
            f"{subject} has an infinite loss: in {pluralize(model.certain_mistake_count, 'row')} "
            "it gave the label a probability of 0. It scores "
            f"{format_number(losses[SKLEARN_CLIP])} with scikit-learn's clip of "
            f"{format_clip(SKLEARN_CLIP)} and "
            f"{format_number(losses[max(CLIPS)])} with {format_clip(max(CLIPS))}, {standing}."
        )
    if skill is None or analysis.has_too_few_cases:
        return f"{subject} scores {format_number(model.loss.value)} on these rows."
    score, adjusted = f"{subject} scores {format_estimate(model.loss)}", skill.adjusted
    if skill.is_zero:
        return f"{score}, the same as the baseline."
    value = adjusted.value if is_adjusted else skill.value
    if adjusted.high < 0 and value < -1:
        return f"{score}, which is {format_number(1 - value, 2)} times the baseline."
    change = f"{format_percent(abs(value))} {'better' if value > 0 else 'worse'}"
    if adjusted.excludes(0):
        return f"{score}, which is {change} than the baseline."
    return f"{score}: {change} than the baseline, which is not significant."


def _are_same(first: Floats, second: Floats) -> bool:
    """Return True if the probabilities differ only by rounding. Stop at the first difference."""
    return all(
        np.allclose(expand_binary(first[rows]), expand_binary(second[rows]), rtol=1e-9, atol=0)
        for rows in _chunked.split_chunks(first)
    )


def _describe_comparison(analysis: Analysis) -> list[str]:
    pair, before = analysis.pairs[0], analysis.ranking_as_given
    names = format_list([quote_name(model.name) for model in analysis.ranked])
    is_two = len(analysis.models) == 2
    if is_two and _are_same(pair.model.predictions.p, pair.rival.predictions.p):
        return [f"{names} make the same predictions."]
    if analysis.has_too_few_cases:
        return [f"there is too little data to choose between {names}."]
    if is_two:
        sentences = [_describe_pair(pair)]
    else:
        has_infinite = any(model.is_infinite for model in analysis.models)
        clip = f"with infinite losses clipped at {format_clip(RANKING_CLIP)}, " * has_infinite
        sentences = [clip + _describe_ranking(before, "log loss")]
    if after := analysis.ranking_recalibrated:
        sentences.append(f"after recalibration, {_describe_ranking(after, 'held-out loss')}")
    if before.behind or (after and after.behind):
        sentences.append("a lower log loss does not imply better decisions at every threshold.")
    return sentences


def _describe_pair(pair: Pair) -> str:
    first, second = quote_name(pair.model.name), quote_name(pair.rival.name)
    significant = [gain.excludes(0) for gain in pair.decisive_gains]
    if pair.gain and not pair.clipped_gains:
        gain = format_estimate(pair.gain, format_difference)
        if all(significant):
            return f"{first} has a lower log loss than {second}, by {gain}."
        return f"the data cannot tell {first} from {second}: {first} is lower by {gain}."
    if not any(significant):
        return f"the data cannot tell {first} from {second} at any clip tried."
    signs = {gain.value > 0 for gain in pair.decisive_gains}
    if len(signs) > 1:
        return f"between {first} and {second}, the answer depends on the clip."
    if signs == {False}:  # a finite loss is ranked unclipped, so a clip may put it ahead
        first, second = second, first
    ending = "" if all(significant) else ", but at some the difference is not significant"
    return f"{first} has a lower log loss than {second} at every clip tried{ending}."


def _describe_ranking(ranking: Ranking, measure: str) -> str:
    tied, behind = (
        format_list([quote_name(model.name) for model in models]) if models else ""
        for models in (ranking.tied, ranking.behind)
    )
    leader = quote_name(ranking.leader.name)
    if not behind:
        return f"the data cannot tell {leader} from {tied}."
    degree = "lowest" if tied or len(ranking.behind) > 1 else "lower"
    ending = f", but the data cannot tell it from {tied}" if tied else ""
    return f"{leader} has the {degree} {measure}, significantly below that of {behind}{ending}."


def _describe_assumptions(analysis: Analysis, models: list[ModelEvaluation]) -> list[str]:
    sentences = []
    if analysis.weight_hints.are_whole:
        sentences.append(
            "the weights are whole numbers: if they are counts of separate cases, say so "
            "(counts=True), because as it is the intervals are too wide and errors can be missed."
        )
    if correlation := max(model.autocorrelation or 0 for model in analysis.models):
        sentences.append(
            f"neighbouring rows have correlated errors (r = {correlation:.2f}): if they share a "
            "subject or a period, name that with groups=, because as it is the intervals are too "
            "narrow and the tests raise false alarms."
        )
    sentences += [
        f"{get_subject(analysis, model)} gives a probability of exactly 0 or 1 in "
        f"{pluralize(model.certain_row_count, 'row')}: one error on such a row would make the loss "
        "infinite, which no interval here allows for."
        for model in models
        if model.certain_row_count and not model.is_infinite
    ]
    return sentences


def _describe_recommendations(analysis: Analysis) -> list[str]:
    """Word the recommendation of each model that has suspect input, or that may be the best."""
    ranking = analysis.ranking_recalibrated or analysis.ranking_as_given

    def has_recommendation(model: ModelEvaluation, name: str) -> bool:
        return analysis.reasons[model.name].recommendation == name

    suspect = [model for model in analysis.ranked if has_recommendation(model, "check_inputs")]
    # Of the models that cannot be told apart, one that needs no more work comes first.
    best = sorted([ranking.leader, *ranking.tied], key=lambda m: not has_recommendation(m, "use"))
    subjects: dict[tuple[Reason, str], list[str]] = {}
    for model in [*suspect, *(model for model in best if model not in suspect)]:
        key = analysis.reasons[model.name], _get_recommendation_template(analysis, model)
        subjects.setdefault(key, []).append(get_subject(analysis, model))
    return [
        template.replace("{subject}", format_list(names))
        for (_, template), names in subjects.items()
    ]


def _get_recommendation_template(analysis: Analysis, model: ModelEvaluation) -> str:
    """Return the recommendation, with `{subject}` for the models that share these words."""
    match analysis.reasons[model.name]:
        case Reason.INPUT_ERROR:
            return (
                "fix the likely mistake in the predictions of {subject}, and run the report again."
            )
        case Reason.POSSIBLE_LEAK:
            return (
                "check that the labels have not leaked into {subject}, and that these are not "
                "training rows."
            )
        case Reason.UNDECLARED_COUNTS:
            return "the rows look aggregated, so run the report again with counts=True."
        case Reason.UNDECLARED_GROUPS:
            return "run the report again with groups= before you recalibrate {subject}."
        case Reason.TOO_FEW_CASES:
            return "collect more labelled data before deciding anything."
        case Reason.SKILL_UNPROVEN:
            return (
                "collect more labelled data: for {subject}, these rows cannot show a lower loss "
                "than the baseline's."
            )
        case Reason.ERROR_UNCONFIRMED:
            return (
                "collect more labelled data: no calibrator lowered the held-out loss of {subject}, "
                "and these rows do not show where the error is large."
            )
        case Reason.NO_SKILL:
            return "improve {subject}: the baseline does at least as well."
        case Reason.NO_SKILL_AFTER_RECALIBRATION:
            return "improve {subject}: even after recalibration, the baseline does as well."
        case Reason.BIASED_SEGMENT:
            return (
                "improve {subject} by adding the segment as a feature, or by fitting a calibrator "
                "for each segment: no single calibrator tried removes the bias."
            )
        case Reason.CALIBRATORS_FAIL:
            return (
                "improve {subject} where the error is: no calibrator tried both removes it and "
                "lowers the held-out loss."
            )
        case Reason.CALIBRATOR_HELPS:
            return _describe_recalibration(model)
        case Reason.SLIGHT_ERROR | Reason.NO_ERROR_FOUND:
            clip = ", but clipped away from 0 and 1" if model.certain_row_count else ""
            return (
                f"{{subject}} can be used without recalibration{clip}, if an error within these "
                "bounds is acceptable."
            )


def _describe_recalibration(model: ModelEvaluation) -> str:
    assert model.recalibration is not None
    trial, remaining = model.recalibration.trial, model.recalibration.remaining_error
    text = (
        f"recalibrate {{subject}} with {METHOD_NAMES[model.recalibration.repair.method]} (the code "
        f"is below), which scores {format_number(trial.loss)} on held-out rows"
    )
    if trial.gain.low <= 0:
        text += ", though that gain is not significant"
    if remaining:
        text += (
            f"; it still predicts {format_percent(remaining.predicted)} in one range where "
            f"{format_percent(remaining.observed.value)} is observed"
        )
    if model.platt_slope > MIN_SHARPENING_SLOPE:
        return (
            f"{text}. Do so only if these are not its training rows: a model looks underconfident "
            "on those, and sharpening it then raises its loss on new data."
        )
    return f"{text}."
