"""The report in Chromium, opened from a file as its reader would."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from bench.cli.report import report
from bench.helpers.text import printable
from tests.support.reported import (
    HOSTILE,
    RIGHT,
    SILENT,
    UNSUPPORTED,
    WRONG_TOOL,
    hostile_run,
    number,
    stored_run,
    tasks,
)

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser(need):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Written before the browser starts: Playwright's event loop would be in the way."""

    def script(job):
        if job.model == "openai/weak":
            return UNSUPPORTED if job.strategy == "react" else SILENT if number(job) == 2 else RIGHT
        return WRONG_TOOL if (job.strategy, number(job)) == ("react", 1) else RIGHT

    folder = tmp_path_factory.mktemp("reports")
    listed = tasks(4, tags=lambda n: ["odd" if n % 2 else "even"])
    facts = {"input_tokens": 900, "output_tokens": 20, "latency_s": 0.4, "cost_usd": 0.001}
    models = "openai/strong,openai/weak"
    runs = {
        "plain": stored_run(folder / "plain", listed, script, lambda job: facts, model=models),
        "hostile": hostile_run(folder / "hostile"),
        "long": stored_run(folder / "long", tasks(205), lambda job: UNSUPPORTED, strategy="react"),
    }
    for name, run in runs.items():
        report([run.path], folder / f"{name}.html")
    return folder


@pytest.fixture
def tab(written, browser):
    """Every test also proves that there was no console error and no request."""
    page = browser.new_page()
    page.problems = []
    page.on("console", lambda message: page.problems.append(message.text))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("request", lambda r: r.is_navigation_request() or page.problems.append(r.url))
    page.open = lambda name: page.goto((written / f"{name}.html").as_uri())
    yield page
    page.close()
    assert page.problems == []


def shown(tab):
    return tab.locator("#grid tbody th button").all_text_contents()


def test_the_grid_filters(tab):
    tab.open("plain")
    assert shown(tab) == ["t0", "t1", "t2", "t3"]
    tab.select_option("#outcome", "split")
    assert shown(tab) == ["t1", "t2"]
    tab.select_option("#model", "openai/weak")
    tab.select_option("#outcome", "hopeless")
    assert tab.locator("#grid td").all_text_contents() == ["✗ missing call", "unsupported"]
    tab.select_option("#model", "")
    tab.select_option("#outcome", "")
    tab.select_option("#tag", "odd")
    assert shown(tab) == ["t1", "t3"]
    tab.select_option("#cause", "wrong tool")
    assert shown(tab) == ["t1"]
    tab.fill("#search", "TAKE 3")
    assert tab.text_content("#count") == "0 of 4 tasks"


def test_transcripts_open_side_by_side_from_the_keyboard_or_a_cell(tab):
    tab.open("plain")
    tab.focus("#model")
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    assert 'call get_weather(city: "Oslo")' in tab.inner_text("#viewer .brief")
    native, react = tab.locator("#viewer article").all()[:2]
    assert native.bounding_box()["y"] == react.bounding_box()["y"]
    assert "called get_forecast" in react.locator("summary").inner_text()
    assert "tool selection: no" in react.inner_text()
    tab.keyboard.press("Escape")
    assert tab.evaluate("document.activeElement.textContent") == "t1"

    tab.get_by_role("button", name="missing call").click()
    assert "openai/weak" in tab.inner_text("#viewer .chosen h3")
    tab.click("#next")
    assert tab.inner_text("#viewer h2").startswith("t3") and tab.is_disabled("#next")


def test_a_long_grid_comes_in_parts(tab):
    tab.open("long")
    assert len(shown(tab)) == 200
    tab.click("#more")
    assert len(shown(tab)) == 205 and tab.is_hidden("#more")


def test_hostile_text_is_inert_and_so_is_markup_that_got_in(tab):
    tab.open("hostile")
    assert shown(tab) == [printable(HOSTILE)]
    tab.click("#grid tbody th button")
    assert tab.locator("#viewer pre.model").last.text_content() == f"model{printable(HOSTILE)}"
    assert tab.locator("img").count() == 0 and tab.problems == []

    tab.evaluate("""document.body.append(
        Object.assign(document.createElement("script"), {textContent: "window.hacked = 1"}))""")
    assert tab.evaluate("window.hacked") is None
    assert "Content Security Policy" in tab.problems.pop()


@pytest.mark.parametrize("name", ["plain", "hostile"])
def test_a_phone_does_not_scroll_sideways(tab, name):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.open(name)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.click("#grid tbody th button")
    assert tab.evaluate("viewer.scrollWidth") == 360
