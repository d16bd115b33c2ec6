"""The sections of evidence that follow the verdict."""

from logloss_docs.evaluation.intervals import Estimate
from logloss_docs.evaluation.report import diagram
from logloss_docs.evaluation.report.analysis import Analysis
from logloss_docs.evaluation.report.blocks import Block, Code, Section, Table, Text
from logloss_docs.evaluation.report.breakdown import MAX_LISTED, Breakdown
from logloss_docs.evaluation.report.calibration import MAX_SLIGHT_ODDS_RATIO, Reliability
from logloss_docs.evaluation.report.formatting import (
    METHOD_NAMES,
    format_clip,
    format_coefficient,
    format_difference,
    format_estimate,
    format_interval,
    format_name,
    format_number,
    format_p_value,
    format_percent,
    format_probability,
    pluralize,
)
from logloss_docs.evaluation.report.model_evaluation import (
    CLIPS,
    SKLEARN_CLIP,
    ModelEvaluation,
    Scores,
)
from logloss_docs.evaluation.report.recommendation import Reason
from logloss_docs.evaluation.report.verdict import DIAGNOSES, capitalize_first, get_subject
from logloss_docs.plots import Panels

CALIBRATION_LESSON = "lessons/calibration/"
CAUSES = {  # each diagnosis's title, usual cause and lesson
    "wrong_column": (
        "the wrong class",
        "Check which label each column stands for: predict_proba orders them as classes_ does.",
        "lessons/scoring-a-probability/",
    ),
    "hard_decisions": (
        "decisions for probabilities",
        "The log loss needs probabilities: use predict_proba in place of predict, and do not "
        "round. If every one is right, check that the labels have not leaked into the model.",
        "lessons/scoring-a-probability/#why-accuracy-will-not-do",
    ),
    "squashed_twice": (
        "a sigmoid or softmax applied twice",
        "Its values fill only the narrow range that this leaves. Remove the second one.",
        "lessons/numerical-stability/#a-sigmoid-applied-twice",
    ),
    "shifted_base_rate": (
        "a shifted base rate",
        "Class weights and resampling do this, and so does a change in the population. If it is "
        "these rows that were resampled, give them weights in place of changing the model.",
        "lessons/weights-and-smoothing/#class-weights-multiply-the-odds",
    ),
}


def build_sections(analysis: Analysis, breakdown: Breakdown, has_row_names: bool) -> list[Section]:
    """Return the sections that apply, in order."""
    sections = [
        *_build_diagnoses(analysis),
        _build_scores(analysis),
        _build_clipping(analysis),
        _build_comparisons(analysis),
        _build_calibration(analysis),
        _build_recalibration(analysis),
        Section(
            "Where the loss comes from",
            "lessons/scoring-a-probability/",
            [
                *_tabulate_costliest_rows(analysis, breakdown, has_row_names),
                _tabulate_classes(analysis, breakdown),
                *_tabulate_segments(analysis, breakdown),
            ],
        ),
    ]
    return [section for section in sections if section]


def _build_diagnoses(analysis: Analysis) -> list[Section]:
    sections = []
    for model in analysis.models:
        for diagnosis in model.diagnoses:
            title, cause, lesson = CAUSES[diagnosis.kind]
            subject = capitalize_first(get_subject(analysis, model))
            blocks: list[Block] = [Text(f"{subject} {DIAGNOSES[diagnosis.kind]}. {cause}")]
            if diagnosis.fix:
                result = (
                    f"With p as its probabilities, undoing that gives a loss of "
                    f"{format_number(diagnosis.loss)} on these rows:"
                )
                blocks += [Text(result), Code(f"p = {diagnosis.fix}")]
            sections.append(Section(f"Likely mistake: {title}", lesson, blocks))
    return sections


def _build_scores(analysis: Analysis) -> Section:
    sample = analysis.sample

    def format_scores(scores: Scores) -> list[str]:
        accuracy = format_percent(scores.accuracy)
        return [accuracy, format_difference(scores.auc), format_number(scores.brier)]

    rows = [
        [
            format_name(model.name),
            format_number(model.loss.value),
            format_interval(model.loss),
            format_percent(model.skill.value if model.skill else None),
            *format_scores(model.scores),
        ]
        for model in analysis.ranked
    ]
    baseline = format_number(analysis.baseline.loss)
    rows.append(["(baseline)", baseline, "", "", *format_scores(analysis.baseline_scores)])
    columns = ["Model", "Log loss", "95% interval", "Skill", "Accuracy", "AUC", "Brier"]
    notes = [
        "A lower loss is better. Skill is the share of the baseline's loss that a model removes on "
        "these rows; the verdict also corrects for the baseline having been fitted to them.",
        "Accuracy takes a probability above 0.5 as a yes."
        if sample.class_count == 2
        else "Accuracy takes the top class, and AUC is the mean of each class against the rest.",
        "All of this holds only if the models were not fitted or tuned on these rows.",
    ]
    if sample.groups is not None:
        groups = pluralize(int(sample.groups.max()) + 1, "group")
        notes.append(f"Intervals take the {groups} to be independent, but not the rows in one.")
    else:
        unit = "cases" if sample.has_counts else "rows"
        notes.append(f"Intervals take the {unit} to be independent.")
    if sample.has_counts:
        cases = pluralize(sample.total_weight, "case")
        notes.append(f"Each weight is a number of separate cases, {cases} in all.")
    elif analysis.has_weights:
        notes.append(
            "A weight says how much a row matters, but each row is one observation, so the "
            "weights' scale changes nothing."
        )
    table = Table(f"Scores on {pluralize(sample.row_count, 'row')}", columns, rows)
    return Section("The loss", "lessons/good-log-loss/", [table, Text(" ".join(notes))])


def _build_clipping(analysis: Analysis) -> Section | None:
    rows = [
        [
            format_name(model.name),
            f"{model.certain_mistake_count:,}",
            *(format_number(model.clipped_losses[eps].value) for eps in sorted(CLIPS)),
        ]
        for model in analysis.ranked
        if model.is_infinite
    ]
    text = Text(
        "One probability of 0 for the true label makes the mean loss infinite. Libraries avoid "
        "this by clipping each probability away from 0 and 1, but the figure then depends on the "
        f"clip: scikit-learn's log_loss uses {format_clip(SKLEARN_CLIP)} for float64 input. Quote "
        "the clip with the loss, or recalibrate the model."
    )
    columns = ["Model", "Certain mistakes", *map(_format_clip_heading, sorted(CLIPS))]
    blocks: list[Block] = [text, Table("The loss at each clip", columns, rows)]
    lesson = "lessons/numerical-stability/#what-clipping-changes"
    return Section("Certain mistakes", lesson, blocks) if rows else None


def _format_clip_heading(eps: float) -> str:
    return format_clip(eps) + (" (scikit-learn)" if eps == SKLEARN_CLIP else "")


def _build_comparisons(analysis: Analysis) -> Section | None:
    rows = []
    for pair in analysis.pairs:
        gains: dict[str, Estimate | None] = {"as given": pair.gain}
        gains |= {f"clip {format_clip(eps)}": g for eps, g in sorted(pair.clipped_gains.items())}
        gains["recalibrated"] = pair.recalibrated_gain
        names = [format_name(pair.model.name), format_name(pair.rival.name)]
        rows += [[*names, label, *_format_gain(gain)] for label, gain in gains.items() if gain]
    text = (
        "The gain is the rival's loss minus the model's, paired by row so that shared noise "
        "cancels. If its interval holds 0, the data cannot tell the two apart."
    )
    if len(analysis.models) > 2:
        text += (
            " Each interval here stands alone. The verdict allows for the number of models, so it "
            "needs a clearer difference."
        )
    columns = ["Model", "Rival", "Scored", "Gain", "95% interval"]
    blocks: list[Block] = [Table("Paired differences", columns, rows, 3), Text(text)]
    lesson = "lessons/good-log-loss/#is-the-difference-in-log-loss-significant"
    return Section("Model against model", lesson, blocks) if rows else None


def _format_gain(gain: Estimate) -> list[str]:
    return [format_difference(gain.value), format_interval(gain, format_difference)]


def _build_calibration(analysis: Analysis) -> Section:
    class_count = analysis.sample.class_count
    definition = "A model is calibrated if, of the rows where it says 30%, about 30% are positive."
    if class_count > 2:
        tested_count = len(analysis.models[0].calibration.reliabilities) - 1
        definition += f" With {class_count:,} classes, that is tested for the top class and for "
        if tested_count == class_count:
            definition += "each class against the rest."
        else:
            definition += (
                f"the {tested_count} most predicted classes, and the mean is tested for every "
                "class. A significant gain from recalibration also counts as miscalibration."
            )
    blocks: list[Block] = [Text(definition)]
    columns = [
        "Predictions",
        _get_fraction_heading(analysis),
        "Predicted",
        "Observed",
        "95% interval",
    ]
    for model in analysis.ranked:
        shown = _choose_reliabilities(model)
        titles = [_get_diagram_title(analysis, model, reliability) for reliability in shown]
        blocks.append(Panels(*map(diagram.plot_reliability, shown, titles, strict=True)))
        blocks += [
            Table(f"Predicted and observed, for {title}", columns, diagram.tabulate_ranges(event))
            for event, title in zip(shown, titles, strict=True)
        ]
    blocks.append(
        Text(
            "In a diagram, a calibrated model's curve stays within the band about 95% of the time "
            "at each point. A rare event has log-odds axes, with 0 and 100% drawn at their ends."
        )
    )
    if class_count == 2:
        blocks += _tabulate_coefficients(analysis)
    rows = [
        [
            format_name(model.name),
            format_number(model.decomposition.uncertainty),
            format_number(model.decomposition.discrimination),
            format_difference(model.decomposition.miscalibration),
            format_p_value(model.p_value),
        ]
        for model in analysis.ranked
    ]
    columns = ["Model", "Uncertainty", "Discrimination", "Miscalibration", "p-value"]
    method = METHOD_NAMES["isotonic" if class_count == 2 else "platt"]
    explanation = (
        f"Uncertainty is the baseline. Miscalibration is what {method} removes from these same "
        "rows, so chance alone leaves some. Discrimination is how far the result is below the "
        "baseline. The p-value combines an overall test with tests of each range, class and "
        "segment, with a Bonferroni correction: below 0.05, the model is called miscalibrated. An "
        f"error is called slight if the odds are off by at most {MAX_SLIGHT_ODDS_RATIO} times "
        "wherever there is enough data."
    )
    if analysis.sample.has_soft_labels:
        explanation += (
            " Soft labels vary less than 0s and 1s, so here the band and the ranges' intervals are "
            "too wide, and a significant gain from recalibration also counts as miscalibration."
        )
    table = Table("Loss = uncertainty - discrimination + miscalibration", columns, rows)
    return Section("Calibration", CALIBRATION_LESSON, [*blocks, table, Text(explanation)])


def _choose_reliabilities(model: ModelEvaluation) -> list[Reliability]:
    """Return the first event's reliability, and that of the event with the worst error."""
    tests = model.calibration
    worst = tests.find_worst(tests.pooled_subsets)
    candidates = [
        tests.reliabilities[0],
        tests.get_reliability(worst.class_index) if worst else None,
    ]
    return list(dict.fromkeys(filter(None, candidates)))


def _get_diagram_title(analysis: Analysis, model: ModelEvaluation, reliability: Reliability) -> str:
    name, index = format_name(model.name), reliability.class_index
    if index is None:
        return f"{name}, top class"
    is_binary = analysis.sample.class_count == 2
    return name if is_binary else f"{name}, class {analysis.class_names[index]}"


def _tabulate_coefficients(analysis: Analysis) -> list[Block]:
    rows = [[format_name(model.name)] for model in analysis.ranked]
    for row, model in zip(rows, analysis.ranked, strict=True):
        for estimate in model.slope, model.intercept:
            row.append(format_coefficient(estimate.value) if estimate else "n/a")
            row.append(format_interval(estimate, format_coefficient))
    columns = ["Model", "Slope", "95% interval", "Intercept", "95% interval"]
    return [
        Table("Calibration slope and intercept", columns, rows),
        Text(
            "A slope below 1 means overconfident, and above 1 underconfident. An intercept below 0 "
            "means that the predictions are too high, and above 0 too low. Each interval stands "
            "alone, so it can exclude the ideal value when the combined test below finds nothing."
        ),
    ]


def _build_recalibration(analysis: Analysis) -> Section | None:
    if not analysis.folds:
        return None
    rows = [
        [
            format_name(model.name),
            METHOD_NAMES[method],
            format_number(trial.loss),
            *_format_gain(trial.gain),
        ]
        for model in analysis.ranked
        for method, trial in model.trials.items()
    ]
    unit = "rows" if analysis.sample.groups is None else "groups"
    blocks: list[Block] = [
        Table("Held-out losses", ["Model", "Calibrator", "Loss", "Gain", "95% interval"], rows, 2),
        Text(
            f"These come from {len(analysis.folds.parts)}-fold cross-validation over the {unit}. A "
            "gain below 0 means that recalibration did harm."
        ),
    ]
    for model in analysis.ranked:
        blocks += _describe_calibrator(analysis, model)
    return Section("Recalibration", CALIBRATION_LESSON, blocks)


def _describe_calibrator(analysis: Analysis, model: ModelEvaluation) -> list[Block]:
    reason = analysis.reasons[model.name]
    advice = {
        "use": "to use it without recalibration",
        "recalibrate": "to recalibrate it",
        "check_inputs": "to check the inputs first",
        "collect_data": "to collect more data",
        "improve_model": "to improve the model",
    }[reason.recommendation]
    text = f"For {get_subject(analysis, model)}, the recommendation is {advice}."
    if reason is Reason.INPUT_ERROR:
        return [Text(f"{text} Recalibration would only hide the mistake.")]
    if not model.recalibration:
        return [Text(text)]
    repair = model.recalibration.repair
    takes = f"the probability of class {analysis.class_names[1]}"
    if repair.classes > 2:
        takes = "rows of probabilities, with the classes in the same order as here"
    if repair.fitted_to_logits:
        takes = "the same logits, with from_logits=True"
    opening = "This is" if reason is Reason.CALIBRATOR_HELPS else "For reference, this is"
    text += f" {opening} {METHOD_NAMES[repair.method]}, fitted to all the rows. Give it {takes}:"
    return [Text(text), Code(repair.code, model.name)]


def _tabulate_costliest_rows(
    analysis: Analysis, breakdown: Breakdown, has_row_names: bool
) -> list[Block]:
    is_binary = analysis.sample.class_count == 2
    columns = ["Row", "Label", f"P({analysis.class_names[1] if is_binary else 'label'})", "Loss"]
    blocks: list[Block] = []
    for model in analysis.ranked:
        rows = [
            [str(row.row), row.label, format_probability(row.p), format_number(row.loss)]
            + ([] if model.is_infinite else [format_percent(row.fraction)])
            for row in breakdown.costliest_rows[model.name]
        ]
        if rows:
            caption = f"The costliest rows for {format_name(model.name)}"
            blocks.append(Table(caption, [*columns, "Share of all loss"][: len(rows[0])], rows))
    numbering = "" if has_row_names else "Rows are counted from 0. "
    note = Text(f"{numbering}Check their labels: a wrong one often ends up here.")
    return [*blocks, note] if blocks else []


def _tabulate_classes(analysis: Analysis, breakdown: Breakdown) -> Table:
    names = [model.name for model in analysis.ranked]
    classes, caption = breakdown.classes, "The loss by class"
    if len(classes) > MAX_LISTED:
        classes = sorted(classes, key=lambda row: -row.fraction * row.losses[names[0]])[:MAX_LISTED]
        caption += f", for the {MAX_LISTED} that cost most"
    rows = [
        [row.name, format_percent(row.fraction), *(format_number(row.losses[n]) for n in names)]
        for row in classes
    ]
    return Table(
        caption, ["Class", _get_fraction_heading(analysis), *map(format_name, names)], rows
    )


def _tabulate_segments(analysis: Analysis, breakdown: Breakdown) -> list[Block]:
    if not breakdown.segments:
        return []
    columns = ["Segment", "Rows", "Baseline", "Log loss", "Predicted", "Observed", "Biased"]
    blocks: list[Block] = []
    for model in analysis.ranked:
        rows = []
        for segment in breakdown.segments:
            result = segment.results[model.name]
            rows.append(
                [
                    segment.label,
                    f"{segment.row_count:,}",
                    format_difference(segment.baseline),
                    format_estimate(result.loss, format_difference, label=""),
                    format_percent(result.predicted),
                    format_percent(result.observed),
                    "yes" if result.is_miscalibrated else "",
                ]
            )
        blocks.append(Table(f"The loss by segment, for {format_name(model.name)}", columns, rows))
    note = (
        "Read each loss, with its 95% interval, against that segment's own baseline. A segment is "
        "marked as biased if its predicted and observed rates differ significantly, allowing for "
        "the number of segments."
    )
    if analysis.sample.class_count > 2:
        note += " The rates shown are for the top class, but single classes are tested too."
    return [*blocks, Text(note)]


def _get_fraction_heading(analysis: Analysis) -> str:
    return "Share of weight" if analysis.has_weights else "Share of rows"
