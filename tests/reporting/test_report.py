import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import testbed
from edited_results import edited
from made_up_results import HOSTILE
from report_pages import Page, csv_rows, markdown_page
from support import DATA, ROOT, SAMPLE_RESULTS, cli, refused, write
from testbed.util.text import duration, rate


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
    assert summary in page.unfolded
    assert "testbed run VEC HSH TAB" in page.text

    charts = re.findall(r"!\[.*\]\((.*)\)", markdown)
    assert len(charts) == page.tags.count("figure") == 1
    assert all(ElementTree.parse(Path("out", c)).getroot().tag.endswith("svg") for c in charts)
    failed = [row for row in csv_rows() if row["name"] == "BAD"]
    assert [(row["passed"], row["items_per_second"]) for row in failed] == [("False", "")]


def test_a_difference_inside_the_noise_is_called_a_tie():
    seconds = {
        (t.name, t.workload): t.seconds for t in testbed.load_results(SAMPLE_RESULTS).timings
    }
    level = 1.01 * seconds["HSH", "deal"] / seconds["VEC", "deal"]
    page = testbed.report(edited("tie.json", cost=lambda n: level if n == "VEC/deal" else 1))
    assert "1=" in page.read_text()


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

    page, markdown = Page(Path("out/index.html").read_text()), markdown_page()
    assert (page.tags.count("script"), page.images, len(markdown.images)) == (1, [], 1)
    assert not {"script", "strong", "em"} & {*markdown.tags}
    for each in (page, markdown):
        assert all(re.fullmatch(r"#[\w-]+", link) for link in each.links)
        assert each.text.count('<script>alert("x")</script> | [a](http://x.invalid)') >= 3
    tags = {
        each.tag.partition("}")[2] for each in ElementTree.parse(f"out/{markdown.images[0]}").iter()
    }
    assert tags == {"svg", "style", "rect", "text", "line", "circle"}
    cells = [part for row in csv_rows() for cell in row.values() for part in cell.split(";")]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert any(cell.startswith("'=1+1") for cell in cells)


def test_a_report_replaces_a_report_but_nobodys_readme():
    assert testbed.report(SAMPLE_RESULTS, output="out") == testbed.report(
        SAMPLE_RESULTS, output="out"
    )
    mine = write("README.md", "mine")
    assert ": README.md\nMove or delete" in refused("report", SAMPLE_RESULTS, "-o", ".")
    assert ": README.md\nMove or delete" in refused("run", "BIT", "-o", ".")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("name", ["results.csv", "charts/poker-deal.svg"])
@pytest.mark.parametrize("command", [("report", SAMPLE_RESULTS), ("run", "no-such-plugin")])
def test_somebodys_file_is_refused_before_anything_is_done(command, name):
    mine = write(f"out/{name}", "<svg/>")
    assert name in refused(*command, "-o", "out")
    assert files_in("out") == {mine: b"<svg/>"}


def test_every_edited_file_of_a_report_is_named_and_kept():
    testbed.report(SAMPLE_RESULTS, output="out")
    for path, data in files_in("out").items():
        path.write_bytes(data + b"a note\n")
    before = files_in("out")
    message = refused("report", SAMPLE_RESULTS, "-o", "out")
    assert all(str(path.relative_to("out")) in message for path in before)
    assert files_in("out") == before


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


def test_a_folder_holds_one_report():
    testbed.load_results(SAMPLE_RESULTS).save("out/results.json")
    other = edited("other.json", cost=lambda name: 2)
    assert cli("report", "out/results.json", "-o", "out").returncode == 0
    before = files_in("out")
    assert "out/results.json is not one of the runs" in refused("report", other, "-o", "out")
    assert files_in("out") == before
    assert cli("report", SAMPLE_RESULTS, other, "-o", "out").returncode == 0


def test_a_clone_of_the_reference_report_can_be_replaced():
    shutil.copytree(ROOT / "reports" / "reference", "clone")
    for path, data in files_in("clone").items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))  # as git may check it out on Windows
    testbed.load_results(SAMPLE_RESULTS).save("clone/results.json")
    testbed.report("clone/results.json", output="clone")
    assert len(files_in("clone/charts")) == 1


def test_the_reference_report_is_current_and_private():
    reference = ROOT / "reports" / "reference"
    testbed.report(reference / "results.json", output="out")
    for name in ("results.csv", "README.md", "index.html"):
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


@pytest.mark.parametrize("file", sorted(DATA.glob("results-format-*.json")), ids=lambda f: f.stem)
def test_the_results_of_every_release_are_shown_whole(file):
    results, page = testbed.load_results(file), Page(testbed.report(file, output="out").read_text())
    for each in (page, markdown_page()):
        assert all(each.rows_of(check.name) for check in results.checks)
        for timing in results.timings:
            cells = " ".join(cell for row in each.rows_of(timing.name) for cell in row)
            assert rate(1 / timing.seconds) in cells
            assert all(figure.text in cells for figure in timing.figures)
