"""Evaluation of a model's predictions. Each public function has a module or a subpackage.

    comparison.py      compare
    decomposition.py   decompose
    recalibration.py   recalibrate
    report/            report
    tables/            report_file and report_table
    cli.py             the command
    worker_api.py      the handler for the site's judge/ page

They share `inputs.py` (validation), `factorization.py` (groups and segments as codes), `sample.py`
(validated labels and predictions), `intervals.py` (confidence intervals), the fits in `isotonic.py`
and `scaling.py`, and `lookup.py` (fast step functions).
"""
