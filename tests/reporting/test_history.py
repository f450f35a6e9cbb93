"""What is said and drawn of a range of commits. The times are those of a saved run, edited."""

from dataclasses import replace
from pathlib import Path

import testbed
from edited_results import crowded
from report_pages import Page, csv_rows
from testbed.model.findings import Commit, Finding
from testbed.reporting.document import as_text
from testbed.reporting.history import histories, history_blocks, history_lines


def run_of(*outcomes):
    """A commit is a kind of finding, or a number n for one that takes 1.1**n times as long."""
    saved = testbed.load_results(crowded("crowded.json", 4))
    checks, timings = [], []
    for number, outcome in enumerate(outcomes):
        commit = Commit(str(number) * 40, f"Step {number}", history="HSH@v1..")
        name, findings = f"HSH@{commit.short_id}", ()
        if isinstance(outcome, str):
            findings = (Finding(outcome, "It failed."),)
        else:
            timings += [replace(t, name=name) for t in saved.timings if t.name == f"COPY{outcome}"]
        checks.append(replace(saved.checks[-1], name=name, findings=findings, commit=commit))
    return replace(saved, checks=tuple(checks), timings=tuple(timings))


def history_of(*outcomes):
    run = run_of(*outcomes)
    (history,) = histories(run.checks, run.timings)
    return history


def test_a_commit_that_does_not_build_is_not_the_first_wrong_one():
    run = run_of("missing", 0, "compile", "order", 0, "crash")
    assert history_lines(run.checks) == [
        'HSH@v1..: The first wrong commit is 3333333 "Step 3". '
        "The cause may also lie in 2222222, which failed before it."
    ]
    assert "2222222   Step 2     does not build" in as_text(history_blocks(run))
    assert history_of(0, "import").sentences() == ["No commit that runs is wrong."]
    assert "already wrong at the start" in history_of("order", 0).sentences()[0]


def test_the_first_slower_commit_need_not_be_slower_than_the_start():
    history = history_of(3, 1, 1, "order", 2, 3)
    found = history.to_json()
    slower = found["first_slower"]["deal"]
    assert (slower["commit"], slower["than"], found["first_wrong"]) == (
        "4" * 40,
        "2" * 40,
        "3" * 40,
    )
    assert 'on deal is 4444444 "Step 4": it takes 1.10 times as long' in history.sentences()[1]
    assert history_of(0, 1).first_slower("deal").version.commit.short_id == "1111111"


def test_a_history_that_only_gains_has_no_slower_commit():
    history = history_of(2, 2, 1, 0)
    assert history.to_json()["first_slower"] == {}
    assert history.sentences()[1].startswith("No commit was found to be slower on deal")


def test_each_variant_has_a_history_with_the_commits_that_could_not_be_loaded():
    first, broken, last = run_of(0, "import", 0).checks
    broken = replace(broken, suite="", variant="", default_variant="")
    wrong = replace(last, variant="five", findings=(Finding("order", ""),))
    found = histories([first, replace(first, variant="five"), broken, last, wrong])
    assert {each.name: [v.outcome for v in each.versions] for each in found} == {
        "HSH@v1..": [first.verdict, "does not import", first.verdict],
        "HSH@v1.. in five": [first.verdict, "does not import", "WRONG"],
    }


def test_the_report_draws_the_history_and_gives_each_entrants_commit():
    run = run_of(0, "compile", 2, "order")
    today = Commit("a" * 40, "=<b>Tune</b>", has_changes=True)
    checks = (*run.checks, replace(run.checks[0], name="HSH", commit=today))
    timings = tuple(each for each in run.timings if each.workload == "deal")
    report = testbed.report(replace(run, checks=checks, timings=timings), output="out")
    page = Page(report.read_text())
    assert 'The first wrong commit is 3333333 "Step 3"' in page.unfolded
    assert "aaaaaaa, with changes" in page.text
    assert "=<b>Tune</b>" in page.text
    chart = Path("out/charts/poker-history-1-1.svg").read_text()
    assert all(
        words in chart for words in ("first slower", "does not build", "first wrong", "Step 3")
    )
    assert all(words in page.unfolded for words in ("first slower", "first wrong"))
    assert [row[1].split()[0] for row in page.rows_of("From")] == []  # the latest commit is wrong
    rows = {row["name"]: row for row in csv_rows()}
    assert [rows["HSH"][key] for key in ("commit", "has_changes")] == ["a" * 40, "True"]
    assert rows["HSH@2222222"]["history"] == "HSH@v1.."
