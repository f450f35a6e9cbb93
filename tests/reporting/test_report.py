import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import testbed
from edited_results import edited
from report_pages import Page, csv_rows
from support import ROOT, SAMPLE_RESULTS, cli, refused, write
from testbed.util.text import duration, rate

HOSTILE = (
    '=1+1;@SUM(1) <script>alert("x")</script> | [a](http://x.invalid) ![b](c) **d** `e` $f$'
    " \x1b[2J\n```\n# g <img src=x onerror=y>"
)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_report_needs_only_the_file():
    done = cli("report", SAMPLE_RESULTS, "-o", "out", CC="no-such-compiler")
    assert done.returncode == 0
    speed = rate(1 / testbed.load_results(SAMPLE_RESULTS).timings[0].seconds)
    page, markdown = Page(Path("out/index.html").read_text()), Path("out/README.md").read_text()
    for text in (done.stdout, page.text, markdown):
        assert all(words in text for words in (speed, "FAILED", "NUL", "4,824 classes"))
    summary = testbed.load_results(SAMPLE_RESULTS).checks[0].details["summary"]
    assert summary in done.stdout
    assert page.text.index(summary) < page.text.index("Correctness")
    assert page.text.index("Which should I use?") < page.text.index("Correctness")
    assert "testbed run VEC HSH TAB" in page.text

    charts = re.findall(r"!\[.*\]\((.*)\)", markdown)
    assert len(charts) == len(page.images) == 3
    assert all(address.startswith("data:") for address in page.images)
    assert all(ElementTree.parse(Path("out", c)).getroot().tag.endswith("svg") for c in charts)
    failed = [row for row in csv_rows() if row["name"] == "BAD"]
    assert [(row["passed"], row["items_per_second"]) for row in failed] == [("False", "")]


@pytest.mark.usefixtures("blank_charts")
def test_a_difference_inside_the_noise_is_called_a_tie():
    seconds = {
        (t.name, t.workload): t.seconds for t in testbed.load_results(SAMPLE_RESULTS).timings
    }
    level = 1.01 * seconds["HSH", "deal"] / seconds["VEC", "deal"]
    page = testbed.report(edited("tie.json", cost=lambda n: level if n == "VEC/deal" else 1))
    assert "HSH or VEC" in page.read_text()


def test_several_files_stand_side_by_side():
    other = edited("other.json", cost=lambda name: 2, cpu_model_name="Slower CPU")
    page = Page(testbed.report(SAMPLE_RESULTS, other, output="out").read_text())
    rows = [row for row in csv_rows() if (row["name"], row["workload"]) == ("VEC", "deal")]
    first, second = (float(row["items_per_second"]) for row in rows)
    assert ([row["run"] for row in rows], first / second) == (["A", "B"], pytest.approx(2, 1e-4))
    assert all(words in page.text for words in (rate(first), rate(second), "Slower CPU"))


@pytest.mark.usefixtures("blank_charts")
def test_an_agreement_that_only_one_entrant_records_is_left_out():
    def forget(record):
        for check in record["checks"][1:]:
            check["agrees_with"] = []

    done = cli("report", edited("one-sided.json", record=forget), "-o", "out")
    assert (done.returncode, "agree" in done.stdout) == (0, False)


def test_a_plugins_text_stays_text():
    def deface(record):
        record["checks"][0]["details"]["summary"] = HOSTILE
        record["checks"][-1]["name"] = record["checks"][-1]["findings"][0]["message"] = HOSTILE
        record["workloads"][0]["item"] = r"$\broken{$"

    done = cli("report", edited("hostile.json", record=deface), "-o", "out")
    assert done.returncode == 0
    assert "\x1b" not in done.stdout

    markdown = MarkdownIt("commonmark").enable("table").render(Path("out/README.md").read_text())
    for page in (Page(Path("out/index.html").read_text()), Page(markdown)):
        assert not page.tags & {"script", "strong", "em"}
        assert len(page.images) == 3
        assert all(link.startswith("#") for link in page.links)
        assert page.text.count('<script>alert("x")</script> | [a](http://x.invalid)') >= 3
    cells = [part for row in csv_rows() for cell in row.values() for part in cell.split(";")]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert any(cell.startswith("'=1+1") for cell in cells)


@pytest.mark.usefixtures("blank_charts")
def test_a_report_replaces_a_report_but_nobodys_readme():
    assert testbed.report(SAMPLE_RESULTS, output="out") == testbed.report(
        SAMPLE_RESULTS, output="out"
    )
    mine = write("README.md", "mine")
    assert ": README.md\nMove or delete" in refused("report", SAMPLE_RESULTS, "-o", ".")
    assert ": README.md\nMove or delete" in refused("run", "BIT", "-o", ".")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("name", ["results.csv", "charts/costs.svg", "charts/poker-deal.svg"])
@pytest.mark.parametrize("command", [("report", SAMPLE_RESULTS), ("run", "no-such-plugin")])
def test_somebodys_file_is_refused_before_anything_is_done(command, name):
    mine = write(f"out/{name}", "<svg/>")
    assert name in refused(*command, "-o", "out")
    assert files_in("out") == {mine: b"<svg/>"}


@pytest.mark.usefixtures("blank_charts")
def test_every_edited_file_of_a_report_is_named_and_kept():
    testbed.report(SAMPLE_RESULTS, output="out")
    for path, data in files_in("out").items():
        path.write_bytes(data + b"a note\n")
    before = files_in("out")
    message = refused("report", SAMPLE_RESULTS, "-o", "out")
    assert all(str(path.relative_to("out")) in message for path in before)
    assert files_in("out") == before


@pytest.mark.usefixtures("blank_charts")
def test_stale_charts_go_but_the_users_pictures_and_copies_stay():
    testbed.report(SAMPLE_RESULTS, output="out")
    shutil.copy("out/charts/poker-deal.svg", "out/charts/poker-deal-before.svg")
    write("out/charts/mine.svg", "<svg/>")
    Path("out/README.md").unlink()
    testbed.report(SAMPLE_RESULTS.with_name("results-format-1-games.json"), output="out")
    names = {path.name for path in files_in("out/charts")}
    assert names & {"poker-deal.svg", "poker-deal-before.svg", "mine.svg"} == {
        *("poker-deal-before.svg", "mine.svg")
    }


@pytest.mark.usefixtures("blank_charts")
def test_a_folder_holds_one_report():
    testbed.load_results(SAMPLE_RESULTS).save("out/results.json")
    other = edited("other.json", cost=lambda name: 2)
    assert cli("report", "out/results.json", "-o", "out").returncode == 0
    before = files_in("out")
    assert "out/results.json is not one of the runs" in refused("report", other, "-o", "out")
    assert files_in("out") == before
    assert cli("report", SAMPLE_RESULTS, other, "-o", "out").returncode == 0


@pytest.mark.usefixtures("blank_charts")
def test_a_clone_of_the_reference_report_can_be_replaced():
    shutil.copytree(ROOT / "reports" / "reference", "clone")
    for path, data in files_in("clone").items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))  # as git may check it out on Windows
    testbed.load_results(SAMPLE_RESULTS).save("clone/results.json")
    testbed.report("clone/results.json", output="clone")
    assert len(files_in("clone/charts")) == 3


@pytest.mark.usefixtures("blank_charts")
def test_the_reference_report_is_current_and_private():
    reference = ROOT / "reports" / "reference"
    testbed.report(reference / "results.json", output="out")
    for name in ("results.csv", "README.md"):
        assert Path("out", name).read_text().split() == (reference / name).read_text().split()
    assert {p.name for p in files_in("out/charts")} == {
        p.name for p in files_in(reference / "charts")
    }
    assert not re.search(
        r"hostname|/(home|root|tmp|work|Users)/", (reference / "results.json").read_text()
    )


@pytest.mark.parametrize(
    ("speed", "shown"),
    [
        (4082, "4.08 k"),
        (999_900, "1.00 M"),
        (19.64e6, "19.6 M"),
        (5.337e9, "5,340 M"),
        (12, "12.0"),
    ],
)
def test_rates(speed, shown):
    assert rate(speed) == shown


def test_durations():
    assert [duration(s) for s in (1.9e-10, 2.45e-4, 0.9999)] == ["0.190 ns", "245 µs", "1.00 s"]


def test_a_report_on_games_has_their_quality_and_scale():
    sample = SAMPLE_RESULTS.with_name("results-format-1-games.json")
    page = Page(testbed.report(sample, output="out").read_text())
    assert all(words in page.text for words in ("3.5422", "Moves a win", "by players"))
    assert page.ids[2:5] == ["eightoff", "guess", "gofish"]
