"""The page in Chromium: what filtering and sorting do, and whether it fits."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import testbed
from made_up_results import HOSTILE, WHEEL, WORKLOADS, made_up
from support import DATA, ROOT
from testbed.model.findings import Commit

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]

PHONE, TABLET, LAPTOP, PAPER = 360, 768, 1000, 700
LONG = "a_name_that_goes_on_" * 3

# Each piece of text must lie within the page and its own cell, be large enough and stand out.
LAYOUT_FAULTS = """(leastSize) => {
  const faults = [], width = document.documentElement.clientWidth;
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const backdrop = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? backdrop(element.parentElement) : colour;
  };
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement, range = document.createRange();
    range.selectNode(node);
    const box = range.getBoundingClientRect(), style = getComputedStyle(parent);
    if (!node.data.trim() || !box.width) continue;
    const cell = parent.closest("td, th, svg, li > div, body").getBoundingClientRect();
    const ink = parent.matches("text") ? style.fill : style.color;
    const contrast = luminance(ink) / luminance(backdrop(parent));
    if (box.left < cell.left - 1 || box.right > Math.min(cell.right, width) + 1)
      faults.push(`cut: ${node.data}`);
    for (const word of node.data.matchAll(/(?<!\\S)[A-Za-z]{2,10}(?!\\S)/g)) {
      range.setStart(node, word.index), range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((each) => each.top)).size > 1)
        faults.push(`broken: ${word[0]}`);
    }
    if (parseFloat(style.fontSize) < leastSize) faults.push(`small: ${node.data}`);
    if (Math.max(contrast, 1 / contrast) < 4.5) faults.push(`faint: ${node.data}`);
  }
  for (const label of document.querySelectorAll("text")) {
    const next = label.nextElementSibling?.nextElementSibling;
    if (next && next.getBoundingClientRect().left < label.getBoundingClientRect().right)
      faults.push(`overlap: ${label.textContent}`);
  }
  return faults.slice(0, 5);
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page complains, shows a dialog or fetches anything."""
    pages, complaints = [], []

    def opened(file, query="", width=1280, **options):
        address = Path(file).resolve().as_uri()
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}, **options))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: complaints.append(what))
        page.on("request", lambda r: r.url.startswith(address) or complaints.append(r.url))
        page.goto(address + query)
        return page

    yield opened
    for page in pages:
        page.close()
    assert complaints == []


def report(*runs):
    return testbed.report(*runs, output="out")


def mixed():
    return report(made_up(12, ["holdem", "omaha"], ["deal", "showdown"], failing=["E5"]))


def hostile():
    run = made_up([HOSTILE, LONG, f"{HOSTILE}!"], [HOSTILE], [HOSTILE, "deal"], own=[HOSTILE])
    first, second, third = run.checks
    first = replace(first, details={"language": HOSTILE, "runtime": HOSTILE, "summary": HOSTILE})
    third = replace(third, findings=[replace(WHEEL, kind=HOSTILE, message=HOSTILE + LONG * 9)])
    timings = tuple(each for each in run.timings if each.name != third.name)
    run = replace(run, checks=(first, second, third), timings=timings)
    return report(*(replace(run, environment={"compiler": HOSTILE + end}) for end in "12"))


def history():
    run = made_up(6, failing=["E4"])
    commits = (Commit(str(n) * 40, f"Step {n}, {LONG}", history="mine@v1..") for n in range(6))
    checks = (replace(c, commit=commit) for c, commit in zip(run.checks, commits, strict=True))
    return report(replace(run, checks=tuple(checks)))


REPORTS = {
    "two entrants": lambda: report(made_up(2, own=["E1"])),
    "a hundred": lambda: report(made_up(100, workloads=WORKLOADS, failing=["E3"], own=["E3"])),
    "the reference": lambda: ROOT / "reports/reference/index.html",
    "old runs": lambda: report(*sorted(DATA.glob("results-format-*.json"))),
    "hostile": hostile,
    "a history": history,
}


def names(table):
    return [text.split()[0] for text in table.locator("tbody th:visible").all_inner_texts()]


def speeds_of(page, variant):
    return page.locator(f"#results-of-poker-{variant} table").first


@pytest.mark.parametrize("name", REPORTS)
def test_nothing_is_cut_small_or_faint_on_any_screen_or_on_paper(visit, name):
    page = visit(REPORTS[name]())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0
    for width, theme in ((PHONE, "light"), (TABLET, "dark"), (LAPTOP, "light"), (1440, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        assert page.evaluate(LAYOUT_FAULTS, 12) == [], (width, theme)
    page.set_viewport_size({"width": PAPER, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate(LAYOUT_FAULTS, 8) == []


@pytest.mark.parametrize("name", ["a hundred", "hostile", "a history"])
def test_the_text_of_a_chart_for_github_stays_inside_it(visit, name):
    for file in REPORTS[name]().parent.glob("charts/*.svg"):
        boxes = visit(file).evaluate(
            "[...document.querySelectorAll('text')].map(t => t.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) > 3
        assert all(0 <= box["left"] < box["right"] <= 520 for box in boxes)


def test_filters_narrow_the_page_and_a_link_keeps_the_view(visit):
    page = visit(file := mixed())
    assert not speeds_of(page, "omaha").is_visible()
    page.get_by_label("Variant").select_option("omaha")
    page.get_by_label("Language").select_option("Python")
    page.get_by_label("Workload").select_option("showdown")
    speeds_of(page, "omaha").get_by_role("button", name="showdown").click()
    query = page.url.removeprefix(file.resolve().as_uri())
    assert query.startswith("?variant=omaha&language=Python&workload=showdown&")

    for each in (page, visit(file, query)):
        assert names(speeds_of(each, "omaha")) == ["E9", "E7", "E4", "E2"]
        assert speeds_of(each, "omaha").locator("thead th:visible").count() == 2
        shown = each.locator("main").inner_text()
        assert "From Python, arrays of hands" in shown
        assert not [words for words in ("holdem", "From C", "To deal") if words in shown]

    page.get_by_role("button", name="Show all").click()
    assert "variant" not in page.url
    assert len(names(speeds_of(page, "holdem"))) == 11


def test_the_verdict_filter_leaves_the_failures_or_says_that_nothing_fits(visit):
    page = visit(file := mixed(), "?verdict=failed")
    shown = names(page.locator("main > :not(:last-child)"))
    assert {name.partition("/")[0] for name in shown} == {"E5", "deal", "showdown"}
    assert page.locator(".card:visible").first.inner_text() == "A♣"
    page = visit(file, "?verdict=failed&language=JavaScript&workload=deal&variant=none&t1=99&t2=x")
    assert "E5" not in page.locator("main").inner_text()
    page = visit(ROOT / "reports/reference/index.html", "?variant=razz&workload=solve")
    assert page.get_by_role("status").inner_text() == "Nothing fits these filters."


def test_the_keyboard_filters_sorts_and_opens(visit):
    page = visit(mixed())
    page.locator("nav a").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert page.url.endswith("?variant=omaha")
    table = page.locator("#results-of-poker-omaha table", has_text="Start-up")
    table.get_by_role("button", name="Memory").focus()
    for order, first in (("ascending", "E0"), ("descending", "E11")):
        page.keyboard.press("Enter")
        assert table.locator("[aria-sort]").get_attribute("aria-sort") == order
        assert (names(table)[0], names(table)[-1]) == (first, "E5")  # which has no figure

    page = visit(mixed())
    page.get_by_role("link", name="omaha", exact=True).press("Enter")
    assert page.locator("#for-poker-omaha table").first.is_visible()


def test_without_scripts_everything_shows_but_the_filters(visit):
    page = visit(mixed(), "?variant=omaha", java_script_enabled=False)
    assert page.locator("tr:visible").count() == page.locator("tr").count() > 50
    assert page.locator("select:visible, button:visible").count() == 0


def test_on_a_phone_every_cell_of_a_wide_table_names_its_column(visit):
    cell = visit(mixed(), "?variant=omaha", PHONE).locator("#for-poker-omaha td").nth(1)
    assert cell.evaluate("td => getComputedStyle(td, '::before').content") == '"Hands a second"'


def test_a_plugins_text_stays_text_in_the_filters_and_the_link(visit):
    page = visit(file := hostile())
    for name in ("Variant", "Language", "Workload"):
        choices = page.locator(f"select[name={name.lower()}]")
        choices.select_option(
            next(t for t in choices.locator("option").all_inner_texts() if "<" in t)
        )
    again = visit(file, page.url.removeprefix(file.resolve().as_uri()))
    assert '<script>alert("x")</script>' in again.locator("select").first.input_value()
    assert again.locator("figure li:visible").count() == 2
    assert (again.locator("img").count(), again.locator("script").count()) == (0, 1)
