"""The evaluation page, used as someone with a file of their own would use it."""

import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from logloss_docs.datasets import DATA_DIRECTORY
from logloss_docs.evaluation.tables import report_file
from tests.support.browser.cells import LESSON
from tests.support.browser.pages import IDLE_WORKER, PHONE, SAVE_DATA, WIDTH, assert_accessible
from tests.support.tables import (
    BINARY_FRAME,
    CLEAN,
    LOGITS,
    LOSS,
    PETS_LOSS,
    P,
    Y,
    make_pet_table,
    to_csv,
)

PYTHON_TIMEOUT_MS = 120_000  # milliseconds: Python may have to load first
SPAM = to_csv(kind=np.where(Y, "spam", "ham"), **{"Größe": (100 * P).round(1)})
DISPATCH_TRANSFER = """([type, text, name]) => {
  const data = new DataTransfer();
  if (name) data.items.add(new File([text], name));
  else data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (name ? DragEvent : ClipboardEvent)(type, options));
}"""


def open_page(tab, url):
    tab.goto(url + "judge/")
    wait_for_state(tab, "ready")
    return tab


@pytest.fixture(scope="module")
def page(open_tab, url):
    """One phone-sized tab for most tests, so that Python loads once."""
    with open_tab(viewport=PHONE) as tab:
        tab.add_init_script(SAVE_DATA)  # or the next page would be fetched, sooner or later
        yield open_page(tab, url)


def wait_for_state(tab, state):
    root = tab.locator("[data-judge][data-state]:not([data-state=working])")
    root.wait_for(timeout=PYTHON_TIMEOUT_MS)
    assert root.get_attribute("data-state") == state, tab.inner_text(".evaluation-message")


def choose_file(tab, content, name="mine.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    tab.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": data})


def assert_loss(tab, loss):
    wait_for_state(tab, "done")
    assert f"{loss:.4f}" in tab.locator(".evaluation-report section").first.inner_text()


def click_button(tab, name):
    tab.get_by_role("button", name=name).click()


def test_sample_report_matches_native_report_and_links_resolve(page, site, url):
    click_button(page, "Try the sample")
    assert_loss(page, 0.626154)
    expect(page.get_by_label("Label (what happened)")).to_have_value("result1")
    expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("elo_prob1")
    page.get_by_label("Split the loss by").select_option("season")
    wait_for_state(page, "done")
    shown = page.locator(".evaluation-report").text_content()
    for part in report_file(DATA_DIRECTORY / "games.csv", segment="season").to_dict()["parts"]:
        for block in part["blocks"]:
            rows = ["".join(row) for row in block.get("rows", [])]
            assert all(text in shown for text in [block.get("text", ""), *rows]), block
    expect(page.locator(".evaluation-report .panels svg").first).to_be_visible()
    links = page.locator(".evaluation-report a").evaluate_all("links => links.map((a) => a.href)")
    assert len(links) >= 4
    expect(page.get_by_role("link", name="opens in a new tab")).to_have_count(len(links))
    for path, _, anchor in (link.removeprefix(url).partition("#") for link in links):
        assert f'id="{anchor}' in (site / path / "index.html").read_text("utf-8")
    assert page.evaluate(WIDTH) <= PHONE["width"]
    assert_accessible(page)


def test_questions_work_by_keyboard_and_code_reproduces_report(page, tmp_path):
    name, data = "it's mine.csv", SPAM.replace(",", ";").replace(".", ",").encode("cp1252")
    choose_file(page, data, name)
    for answer in "They are percentages", 'The probability of "spam"':
        wait_for_state(page, "asking")
        assert_accessible(page, "[data-judge]")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name=answer)).to_be_focused()
        page.keyboard.press("Enter")
    assert_loss(page, LOSS)
    expect(page.get_by_role("heading", name=f"Verdict on {name}")).to_be_focused()
    expect(page.get_by_role("heading", name=f"Verdict on {name}")).to_be_in_viewport()

    (tmp_path / name).write_bytes(data)
    verdict = page.locator(".evaluation-report section").first.locator("p").all_text_contents()
    python, command = page.locator(".evaluation-report code").all_text_contents()[-2:]
    path = str(Path(sys.executable).parent)
    run = {"cwd": tmp_path, "env": {**os.environ, "PATH": path}, "encoding": "utf-8"}
    printed = subprocess.check_output([sys.executable, "-c", python], **run)
    assert " ".join(verdict) in " ".join(printed.split())
    assert subprocess.check_output(command, shell=True, **run) == printed


def test_changing_model_updates_report_and_keeps_focus(page):
    choose_file(page, to_csv(y=Y, prob=P, other=np.full(len(Y), 0.5)))
    assert_loss(page, LOSS)
    for name in "prob", "other":
        page.get_by_role("checkbox", name=name).press("Space")
    assert_loss(page, np.log(2))
    expect(page.get_by_role("checkbox", name="other")).to_be_focused()


def test_rapid_checkbox_changes_all_apply(page):
    choose_file(page, to_csv(y=Y, prob=P, second=P**2, third=P**0.5))
    assert_loss(page, LOSS)
    prob, second, third = page.get_by_role("checkbox").all()
    prob.uncheck()
    second.check()
    wait_for_state(page, "done")
    assert [box.is_checked() for box in (prob, second, third)] == [False, True, False]
    page.get_by_role("checkbox").evaluate_all("boxes => boxes.forEach(box => box.click())")
    wait_for_state(page, "done")
    assert [box.is_checked() for box in (prob, second, third)] == [True, False, True]


def test_new_report_keeps_unchanged_controls(page):
    choose_file(page, to_csv(y=Y, prob=P, ward=np.resize(["east", "west"], len(Y))))
    assert_loss(page, LOSS)
    picker = page.get_by_label("Weight each row by").element_handle()
    page.get_by_label("Split the loss by").select_option("ward")
    wait_for_state(page, "done")
    assert picker.evaluate("picker => picker.isConnected")


def test_class_order_can_be_set_manually(page):
    choose_file(page, make_pet_table("abc", ["dog", "cow", "cat"]))
    wait_for_state(page, "asking")
    page.get_by_label("a is for").select_option("dog")
    assert_loss(page, PETS_LOSS)


def test_columns_can_be_joined_and_separated(page):
    choose_file(page, make_pet_table("abc", [0, 1, 2], LOGITS))
    wait_for_state(page, "asking")
    for name in "abc":
        page.get_by_role("checkbox", name=name, exact=True).check()
    click_button(page, "Join them as one model")
    wait_for_state(page, "asking")
    click_button(page, "They are logits")
    assert_loss(page, PETS_LOSS)
    page.get_by_role("checkbox", name="a, b, c").uncheck()
    wait_for_state(page, "asking")
    for name in "a", "b", "c", "a, b, c":
        expect(page.get_by_role("checkbox", name=name, exact=True)).not_to_be_checked()
    page.get_by_role("checkbox", name="a, b, c").check()
    assert_loss(page, PETS_LOSS)


def test_table_can_be_dropped_pasted_or_typed(page):
    page.evaluate(DISPATCH_TRANSFER, ["drop", CLEAN, "dropped.csv"])
    assert_loss(page, LOSS)
    page.evaluate(DISPATCH_TRANSFER, ["paste", "some\ntext", None])  # Playwright declines
    assert_loss(page, LOSS)
    page.once("dialog", lambda dialog: dialog.accept())
    page.evaluate(DISPATCH_TRANSFER, ["paste", make_pet_table().replace(",", "\t"), None])
    assert_loss(page, PETS_LOSS)
    click_button(page, "Paste a table")
    page.keyboard.insert_text(CLEAN)
    click_button(page, "Evaluate this table")
    assert_loss(page, LOSS)


def test_names_and_cells_stay_text_and_nothing_is_sent(page):
    choose_file(page, CLEAN)
    wait_for_state(page, "done")
    requests, markup = [], "<img src=x><b>$x$</b>"
    page.context.on("request", lambda request: requests.append(request.url))
    choose_file(page, to_csv(y=Y, **{markup: P, f"{markup}2": [markup] * len(Y)}), f"{markup}.csv")
    wait_for_state(page, "done")
    page.get_by_label("Split the loss by").select_option(f"{markup}2")
    wait_for_state(page, "done")
    assert page.locator(".evaluation-report td", has_text=markup).count() >= 2
    choose_file(page, f"{CLEAN}1,{markup}\n")
    wait_for_state(page, "failed")
    expect(page.locator(".evaluation-message")).to_contain_text(f'On line 42, "p" is "{markup}"')
    assert not page.locator("[data-judge] :is(img, b)").count()
    assert not page.inner_text(".evaluation-report"), "The last file's report must not linger."
    assert not requests


def test_print_shows_only_the_report(page):
    choose_file(page, CLEAN)
    wait_for_state(page, "done")
    page.emulate_media(media="print")
    printed = page.inner_text("article")
    page.emulate_media(media="screen")
    assert printed.strip().startswith("Verdict on mine.csv")
    assert printed.strip().endswith("--model p")


def test_save_downloads_a_standalone_report_and_is_in_view_on_a_phone(page):
    choose_file(page, CLEAN)
    wait_for_state(page, "done")
    page.get_by_role("heading", name="What was read").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Print")).to_be_in_viewport()
    with page.expect_download() as download:
        click_button(page, "Save as HTML")
    assert download.value.suggested_filename == "mine-report.html"
    document = download.value.path().read_text("utf-8")
    assert document.lower().startswith("<!doctype html>")
    assert f"{LOSS:.4f}" in document and "image/svg+xml" in document


def test_segment_or_weight_changes_no_other_choice_and_can_be_undone(page):
    choose_file(page, to_csv(y=Y, smoker=Y[::-1], p=P, p_other=P**0.5))
    wait_for_state(page, "done")
    changes = [("Split the loss by", "y"), ("Split the loss by", "p"), ("Weight each row by", "p")]
    for control, column in changes:
        page.get_by_label(control).select_option(column)
        wait_for_state(page, "done")
        expect(page.get_by_label("Label (what happened)")).to_have_value("y")
        expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    for _ in changes:
        click_button(page, "Undo last choice")
    assert_loss(page, LOSS)
    expect(page.get_by_label("Split the loss by")).to_have_value("")
    expect(page.get_by_role("button", name="Undo last choice")).to_be_hidden()


def test_advice_names_the_control_instead_of_the_argument(page):
    choose_file(page, to_csv(y=Y, p=P, n=np.resize([30, 70, 50], len(Y))))
    wait_for_state(page, "done")
    page.get_by_label("Weight each row by").select_option("n")
    wait_for_state(page, "done")
    prose = " ".join(page.locator(".evaluation-report p").all_text_contents())
    assert "Weights are counts" in prose and "counts=True" not in prose
    expect(page.get_by_role("checkbox", name="Weights are counts")).to_be_visible()


def test_encoding_control_overrides_detection(page):
    choose_file(page, to_csv(y=Y, **{"вероятность": P}).encode("cp1251"))
    wait_for_state(page, "done")
    expect(page.locator(".evaluation-preview")).to_contain_text("decoded as Windows-1252")
    page.get_by_text("More options", exact=True).click()
    page.get_by_label("Text encoding").select_option("cp1251")
    assert_loss(page, LOSS)
    expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("вероятность")
    assert_accessible(page, "[data-judge]")
    page.get_by_text("More options", exact=True).click()


def test_each_format_is_read_and_only_a_workbook_fetches_calamine(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    choose_file(page, gzip.compress(BINARY_FRAME.to_json(orient="records", lines=True).encode()))
    assert_loss(page, LOSS)
    assert not any("calamine" in request_url for request_url in requests)
    BINARY_FRAME.to_excel(workbook := io.BytesIO(), index=False)
    choose_file(page, workbook.getvalue(), "mine.xlsx")
    assert_loss(page, LOSS)
    assert any("calamine" in request_url for request_url in requests)


def test_reload_asks_before_discarding_a_report_and_nothing_is_stored(page):
    choose_file(page, CLEAN)
    wait_for_state(page, "done")
    page.get_by_role("heading", name="Verdict").click()  # a browser asks only after an interaction
    with page.expect_event("dialog") as dialog:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("setTimeout(() => location.reload())")
    assert dialog.value.type == "beforeunload"
    assert_loss(page, LOSS)
    assert "mine" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_too_many_rows_or_probabilities_are_refused(page):
    choose_file(page, "y,p\n" + "1,.5\n" * 2_001_000)
    wait_for_state(page, "failed")
    expect(page.locator(".evaluation-message")).to_contain_text("the limit here is 2,000,000")
    choose_file(
        page, "y," + ",".join(f"p{k}" for k in range(100)) + ("\n1" + ",.01" * 100) * 40_001
    )
    wait_for_state(page, "failed")
    expect(page.locator(".evaluation-message")).to_contain_text("up to 4,000,000 probabilities")


def test_large_file_with_wide_cells_is_read(page, tmp_path):
    # Its size times a cell's width is over 2 GiB, the largest array in WebAssembly.
    frame = BINARY_FRAME.assign(**{f"note {k}": "x" * 64 for k in range(9)})
    header, _, body = frame.to_csv(index=False).partition("\n")
    (path := tmp_path / "large.csv").write_text(f"{header}\n{body * (36_000_000 // len(body))}")
    page.set_input_files("input[type=file]", path)
    assert_loss(page, LOSS)


def test_long_evaluation_shows_progress_and_can_be_stopped(page):
    choose_file(page, CLEAN + CLEAN.partition("\n")[2] * 40_000)
    page.wait_for_function(
        "document.querySelector('.evaluation-progress').value > 0.02", timeout=PYTHON_TIMEOUT_MS
    )
    click_button(page, "Stop")
    wait_for_state(page, "stopped")
    choose_file(page, CLEAN)
    assert_loss(page, LOSS)


def test_oversized_file_is_rejected_before_python_loads(tab, url, tmp_path):
    tab.context.route("**/worker-*.js", lambda route: route.fulfill(**IDLE_WORKER))
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(201 * 10**6)
    open_page(tab, url).set_input_files("input[type=file]", tmp_path / "large.csv")
    wait_for_state(tab, "failed")
    expect(tab.locator(".evaluation-message")).to_contain_text(
        "201 MB, and the page takes up to 200 MB"
    )


def test_sample_download_shows_status_and_can_be_stopped(tab, url):
    tab.context.route("**/worker-*.js", lambda route: route.fulfill(**IDLE_WORKER))
    tab.context.route("**/nfl.csv", lambda route: None)  # it never comes
    click_button(open_page(tab, url), "Try the sample")
    expect(tab.locator(".evaluation-status")).to_have_text("Fetching the sample…")
    click_button(tab, "Stop")
    wait_for_state(tab, "stopped")


def test_click_before_script_loads_is_replayed(tab, url):
    held = []
    tab.route("**/page-*.js", lambda route: held.append(route))
    tab.context.route("**/worker-*.js", lambda route: route.fulfill(**IDLE_WORKER))
    tab.goto(url + "judge/")
    click_button(tab, "Try the sample")
    expect(tab.locator(".evaluation-message")).to_contain_text("Waiting")
    held[0].continue_()
    expect(tab.locator(".evaluation-status")).to_have_text("Loading Python…")
    expect(tab.locator(".evaluation-message")).to_be_empty()


def test_failed_script_download_shows_error(tab, url):
    tab.route("**/page-*.js", lambda route: route.abort())
    tab.goto(url + "judge/")
    expect(tab.locator(".evaluation-message")).to_contain_text("could not be downloaded")


def test_failed_package_download_can_be_retried(tab, url):
    tab.context.route("**/chardet.zip", lambda route: route.abort(), times=1)
    choose_file(open_page(tab, url), CLEAN)
    wait_for_state(tab, "failed")
    click_button(tab, "Try again")
    assert_loss(tab, LOSS)


@pytest.mark.parametrize("is_download_aborted", [False, True])
def test_first_interaction_loads_the_readers_and_shows_nothing(tab, url, is_download_aborted):
    if is_download_aborted:
        tab.context.route("**/chardet.zip", lambda route: route.abort(), times=1)
    open_page(tab, url)
    with tab.context.expect_event(
        "request", lambda request: "chardet" in request.url, timeout=PYTHON_TIMEOUT_MS
    ):
        tab.get_by_role("button", name="Try the sample").focus()
    expect(tab.locator("[data-judge]")).to_have_attribute("data-state", "ready")
    expect(tab.locator(".evaluation-status")).to_be_empty()
    choose_file(tab, CLEAN)
    assert_loss(tab, LOSS)


def test_lesson_does_not_download_file_readers(tab, url):
    requests = []
    tab.context.on("request", lambda request: requests.append(request.url))
    tab.goto(url + LESSON)
    tab.locator("[data-example]").first.get_by_role("button", name="Run").click()
    tab.locator(".python-output:visible").first.wait_for(timeout=PYTHON_TIMEOUT_MS)
    assert any("numpy" in request_url for request_url in requests)
    assert not any(
        "chardet" in request_url or "calamine" in request_url for request_url in requests
    )
