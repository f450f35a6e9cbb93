"""The order of a report's parts, and how other software takes its files."""

import re
from pathlib import Path

import matplotlib
import pytest

import testbed
from edited_results import crowded, edited
from report_pages import Page, csv_rows
from support import ROOT, SAMPLE_RESULTS, python_function
from testbed.util.text import rate


def page_of(results):
    return Page(testbed.report(results, output="out").read_text())


@pytest.mark.usefixtures("blank_charts")
def test_own_entrants_come_first_with_failures_at_the_top():
    page = page_of(crowded("results.json", 9, own=["COPY6", "BAD"]))
    assert page.ids[:2] == ["your-entrants", "speed-poker-deal"]
    # VEC, HSH and six copies are ahead of it, and each of those copies costs it a tenth.
    deal = {t.name: t for t in testbed.load_results("results.json").timings if t.workload == "deal"}
    row = re.search(
        r"COPY6passed on .*deal.*s/s9=? of 12VEC, in batches, is (\S+) times", page.unfolded
    )
    assert float(row[1]) == pytest.approx(1.1**7 * deal["HSH"].seconds / deal["VEC"].seconds, 0.05)
    assert page.unfolded.index("A-2-3-4-5 is a straight") < row.start()


@pytest.mark.usefixtures("blank_charts")
def test_an_own_entrant_that_leads_is_set_beside_the_next():
    page = page_of(edited("results.json", own=["VEC"]))
    assert re.search(r"1 of 3It leads, and is 6\.\d+ times as fast as HSH", page.unfolded)
    assert page.ids[:2] == ["your-entrants", "other-failures"]


@pytest.mark.usefixtures("brief_rounds")
@pytest.mark.slow
def test_a_run_records_which_entrants_are_not_built_in():
    settings = testbed.Settings(workloads=["deal"])
    results = testbed.bench(f"{python_function()}:right", "BIT", settings=settings)
    assert results.own_entrants == ("right",)


def test_with_sixty_entrants_the_detail_is_folded_away_and_none_is_lost():
    page = page_of(crowded("results.json", 56, own=["COPY50"]))
    names = {f"COPY{n}" for n in range(56)}
    assert set(re.findall(r"COPY\d\d?(?=passed)", page.text)) == names
    assert len(set(re.findall(r"COPY\d+", page.unfolded))) < 5
    chart = Path("out/charts/poker-deal.svg").read_text()
    assert (">COPY50<" in chart, ">COPY49<" in chart, ">VEC<" in chart) == (True, False, True)


def test_the_reference_has_a_matrix_of_variants_and_contents_that_lead_everywhere():
    reference = ROOT / "reports" / "reference"
    page = Page((reference / "index.html").read_text())
    assert page.links == [f"#{name}" for name in page.ids]
    assert page.ids[:2] == ["speed-poker-deal", "entrants-by-variant"]
    assert {"poker", "equity", "eightoff", "guess", "gofish"} < set(page.ids)
    assert not page.tags & {"script", "link"}

    lines = (reference / "README.md").read_text().splitlines()
    head, row = (
        next(map(str.strip, line.split("|")) for line in lines if line.startswith(start))
        for start in ("| Entrant ", "| OMA ")
    )
    cells, timings = (
        dict(zip(head, row, strict=True)),
        testbed.load_results(reference / "results.json").timings,
    )
    (timing,) = (t for t in timings if (t.name, t.variant) == ("OMA", "omaha5"))
    assert cells["holdem"] == ""
    assert cells["omaha5"].startswith(f"<b>{rate(1 / timing.seconds)}</b>")


@pytest.mark.usefixtures("blank_charts")
def test_a_run_that_was_not_pinned_says_so():
    assert "not kept on one core" in page_of(edited("results.json", cpu_pinning="none")).unfolded


def test_charts_ignore_the_users_matplotlib_settings():
    testbed.report(SAMPLE_RESULTS, output="plain")
    theirs = {"text.usetex": True, "axes.facecolor": "black", "savefig.bbox": "tight"}
    with matplotlib.rc_context(theirs):
        testbed.report(SAMPLE_RESULTS, output="styled")
        assert matplotlib.rcParams["axes.facecolor"] == "black"
    assert Path("plain/index.html").read_text() == Path("styled/index.html").read_text()


@pytest.mark.usefixtures("blank_charts")
def test_github_makes_no_emoji_mention_or_link_of_a_plugins_text():
    summary = "by me@example.org :tada: @someone #12 www.example.org https://example.org $x$"

    def describe(record):
        record["checks"][0]["details"]["summary"] = summary

    testbed.report(edited("results.json", record=describe), output="out")
    markdown = Path("out/README.md").read_text()
    assert not [word for word in summary.split()[1:] if word in markdown]
    assert summary in re.sub("</?span>", "", markdown)


@pytest.mark.usefixtures("blank_charts")
def test_the_csv_has_a_mark_for_excel_which_can_garble_only_the_column_run():
    testbed.report(SAMPLE_RESULTS, output="out")
    assert Path("out/results.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,")
    first = csv_rows()[0]
    assert (first["run"], first["suite"], first["name"]) == ("A", "poker", "VEC")
