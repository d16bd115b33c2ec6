"""Evaluating a file, natively and in the page: `python -m benchmarks.files [--no-page]`.

A long file has an id, a label and two models' probabilities, as pandas writes them by default. A
wide one has 500 rows of a label, one model and many features. Times are the least CPU time of a few
trials, on one thread. The command and its peer, a script, are each timed as a whole process, with
their imports and with cached bytecode. Every other time is for a call in a running process.
"Reading" is from the file to validated arrays, with the columns inferred unless they are named.
The page's time runs from the choice of the file to the report on the screen, once Python has
loaded, and adds up all of Chromium's processes. A first file, of 1,000 rows, is timed by the clock,
with an empty cache.
"""

import os
import subprocess
import sys
from functools import partial
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import pandas as pd
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from benchmarks.prediction_files import make_formats, write_long_file, write_wide_file
from benchmarks.table import print_table
from benchmarks.timing import format_duration, measure_peak_megabytes, time_interleaved
from logloss_docs import report_file
from logloss_docs.evaluation.tables import LIMITS, readers
from logloss_docs.evaluation.tables.column_inference import ColumnRoles
from logloss_docs.evaluation.tables.options import ReadOptions
from logloss_docs.evaluation.tables.predictions import extract_predictions
from logloss_docs.formulas import ignore_float_errors
from tests.support.served import build_site, launch_chromium, serve_directory

ROW_COUNTS = [10**4, 10**5, 10**6]
COLUMN_COUNTS = [500, 5000]
PAGE_TRIALS, PROCESS_TRIALS = 3, 5
CHOOSING_SECONDS = 10
PEER_SCRIPT = """
import sys
import pandas as pd
from sklearn.metrics import log_loss
frame = pd.read_csv(sys.argv[1])
print([log_loss(frame.y, frame[name]) for name in ("model_a", "model_b")])
"""
# The targets, as the greatest ratio of our time to the other's.
MAX_PEER_RATIO, MAX_WIDE_RATIO, MAX_PAGE_RATIO = 1, 3, 4


@ignore_float_errors
def read_predictions(path):
    table = readers.parse_file(path.read_bytes(), ReadOptions(), LIMITS)
    return extract_predictions(ColumnRoles(table, ReadOptions()))


def compute_peer_losses(path):
    frame = pd.read_csv(path)
    return [log_loss(frame.y, frame[name]) for name in ("model_a", "model_b")]


def time_process(arguments, cache_directory):
    """Return the CPU time of one Python process."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-X", f"pycache_prefix={cache_directory}", *arguments]
    start = os.times()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def measure_command(directory, paths):
    """Print the table, and return the ratio to the peers on the longest file."""
    rows = {}
    for row_count, path in paths.items():
        commands = ["-m", "logloss_docs", path], ["-c", PEER_SCRIPT, path]
        trials = [
            [time_process(command, directory / "bytecode") for command in commands]
            for _ in range(PROCESS_TRIALS)
        ]
        seconds, peer_seconds = map(min, zip(*trials, strict=True))
        rows[f"{row_count:,}"] = {
            "The command": format_duration(seconds),
            "A script of pandas and scikit-learn's loss": format_duration(peer_seconds),
        }
    print_table("Rows", rows)
    return seconds / peer_seconds


def measure_long_files(paths):
    rows = {}
    for row_count, path in paths.items():
        calls = report_file, read_predictions, pd.read_csv, compute_peer_losses
        total, reading, peer_reading, peer_total = time_interleaved(
            *(partial(call, path) for call in calls)
        )
        rows[f"{row_count:,}"] = {
            "Whole report": format_duration(total),
            "Of that, reading": format_duration(reading),
            "pandas' reading": format_duration(peer_reading),
            "pandas and scikit-learn's loss": format_duration(peer_total),
            "Peak memory": f"{measure_peak_megabytes(partial(report_file, path)):.0f} MB",
        }
    print_table("Rows", rows)


def measure_formats(directory):
    rows, path = {}, directory / "format"
    for name, (text, options) in make_formats().items():
        path.write_text(text, "utf-8")
        read_peer = pd.read_json if "lines" in options else pd.read_csv
        seconds, peer_seconds = time_interleaved(
            partial(read_predictions, path), partial(read_peer, path, **options)
        )
        rows[name] = {
            "Reading": format_duration(seconds),
            "Over pandas' time": f"{seconds / peer_seconds:.1f}×",
        }
    print_table("Format", rows)


def measure_wide_files(directory):
    """Print the table, and return the ratio to pandas on the widest file, with named columns."""
    paths = [write_wide_file(directory, column_count) for column_count in COLUMN_COUNTS]
    functions = partial(report_file, label="y", models="p"), report_file, pd.read_csv
    times = time_interleaved(*(partial(function, path) for path in paths for function in functions))
    rows = {}
    for column_count, (named, inferred, peer) in zip(
        COLUMN_COUNTS, batched(times, len(functions), strict=True), strict=True
    ):
        rows[f"{column_count:,}"] = {
            "Report, columns named": format_duration(named),
            "Report, columns inferred": format_duration(inferred),
            "pandas' reading": format_duration(peer),
        }
    print_table("Columns", rows)
    return named / peer


def time_in_page(tab, browser, path):
    def get_cpu_time():
        processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes)

    start = get_cpu_time()
    tab.set_input_files("input[type=file]", path)
    # Playwright's own waits poll the page, which would count against it.
    tab.evaluate("""() => new Promise((resolve) => {
      const root = document.querySelector("[data-judge]");
      const check = () => root.dataset.state === "working" || resolve();
      new MutationObserver(check).observe(root, { attributes: true });
      check();
    })""")
    assert tab.get_attribute("[data-judge]", "data-state") == "done"
    return get_cpu_time() - start


def measure_page(directory, paths):
    """Print the table, and return the ratio to the native time on the longest file."""
    build = build_site(directory / "site")
    assert build.returncode == 0, build.stdout
    rows = {}
    with serve_directory(directory / "site") as url, launch_chromium() as browser:
        session, first_path = browser.new_browser_cdp_session(), write_long_file(directory, 1000)
        for pause_seconds in 0, CHOOSING_SECONDS:
            tab = browser.new_page()
            tab.goto(url + "judge/")
            tab.wait_for_selector("[data-state=ready]")
            tab.dispatch_event("input[type=file]", "pointerdown")
            tab.wait_for_timeout(1000 * pause_seconds)
            start = monotonic()
            time_in_page(tab, session, first_path)
            print(f"A first file, {pause_seconds} s after the click: {monotonic() - start:.1f} s\n")
        for row_count, path in paths.items():
            (native,) = time_interleaved(partial(report_file, path))
            page = min(time_in_page(tab, session, path) for _ in range(PAGE_TRIALS))
            assert report_file(path).verdict[1] in tab.text_content(".evaluation-report")
            rows[f"{row_count:,}"] = {
                "Native": format_duration(native),
                "In the page": format_duration(page),
                "Page over native": f"{page / native:.1f}×",
            }
    print_table("Rows", rows)
    return page / native


def main():
    with TemporaryDirectory() as name, threadpool_limits(1):
        directory = Path(name)
        paths = {row_count: write_long_file(directory, row_count) for row_count in ROW_COUNTS}
        measure_long_files(paths)
        measure_formats(directory)
        results = {
            "the command, against the peers": (measure_command(directory, paths), MAX_PEER_RATIO),
            "a wide file, against pandas": (measure_wide_files(directory), MAX_WIDE_RATIO),
        }
        if "--no-page" not in sys.argv:
            results["the page, against native"] = measure_page(directory, paths), MAX_PAGE_RATIO
    misses = [
        f"Missed: {case} takes {ratio:.1f}× as long, and the target is {target}×"
        for case, (ratio, target) in results.items()
        if ratio > target
    ]
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
