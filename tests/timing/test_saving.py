"""No finished measurement is lost, and nobody's file is overwritten."""

import json
import shutil
from pathlib import Path

import pytest

import testbed
from support import SAMPLE_RESULTS, cli, refused, write
from testbed import running
from testbed.util.errors import MachineError


@pytest.fixture
def measure(monkeypatch):
    """Stands in for the timing. Its argument is called when a real run would have measured."""

    def instead(meanwhile=lambda: None):
        def measured(plugins, settings, **_):
            meanwhile()
            return testbed.load_results(SAMPLE_RESULTS)

        monkeypatch.setattr(running, "_check_and_time", measured)

    return instead


@pytest.mark.parametrize("text", ["my notes", "[1]", '{"metadata": {}}', '{"a": "testbed_format"}'])
@pytest.mark.parametrize(("command", "output"), [("bench", "out/results.json"), ("run", "out")])
def test_a_file_that_is_not_results_is_refused_before_the_run(measure, command, output, text):
    measure(pytest.fail)
    mine = write("out/results.json", text)
    message = refused(command, "-o", output)
    assert all(words in message for words in ("results.json", "not written by the testbed"))
    assert mine.read_text() == text


def test_earlier_results_and_an_empty_file_are_replaced(measure):
    measure()
    testbed.load_results(SAMPLE_RESULTS).save("old.json")
    for path in ("old.json", write("empty.json", "")):
        assert "The results are in" in cli("bench", "-o", path).stderr
        assert testbed.load_results(path).timings


@pytest.mark.parametrize(("command", "output"), [("bench", "out/results.json"), ("run", "out")])
def test_figures_that_cannot_be_saved_are_printed(measure, command, output):
    measure(lambda: Path("out/results.json").mkdir(parents=True))
    done = cli(command, "-o", output)
    assert (done.returncode, "hands a second" in done.stdout) == (2, True)
    assert "Error: cannot write out/results.json" in done.stderr

    Path("out/results.json").rmdir()
    assert json.loads(cli(command, "-o", output, "--json").stdout)["timings"]


@pytest.mark.slow
@pytest.mark.usefixtures("brief_rounds")
def test_a_suite_that_was_timed_is_printed_when_the_machine_then_fails(monkeypatch):
    run, begun = running.Race.run, []

    def fails_the_second_time(race, **options):
        begun.append(race.title)
        if begun[1:]:
            raise MachineError("the disk is full")
        return run(race, **options)

    monkeypatch.setattr(running.Race, "run", fails_the_second_time)
    done = cli("bench", "BIT", "gofish.random", "--workload=random", "--workload=tournament")
    assert (done.returncode, "s a second" in done.stdout) == (2, True)
    assert f"the disk is full. So {begun[1]} and any later suite were not timed" in done.stderr


def test_results_of_a_release_without_digests_open_but_are_not_replaced(measure):
    measure(pytest.fail)
    old = Path(shutil.copy(SAMPLE_RESULTS, "results.json"))
    assert "older release" in refused("bench")
    with pytest.raises(testbed.InputError, match="Move or delete it"):
        testbed.load_results(old).save(old)
    assert old.read_bytes() == SAMPLE_RESULTS.read_bytes()


@pytest.mark.parametrize(
    "name", ["README.md", "results.json", "results.csv", "charts/poker-deal.svg"]
)
def test_an_edit_during_a_run_costs_neither_the_edit_nor_the_measurements(measure, name):
    measure()
    assert cli("run", "-o", "out").returncode == cli("run", "-o", "out").returncode == 1
    edited = Path("out", name)
    measure(lambda: edited.write_bytes(edited.read_bytes() + b" \n"))
    written = {path: path.stat().st_ino for path in Path("out").rglob("*")}
    done = cli("run", "-o", "out")
    assert (done.returncode, f"wrote it: {name}" in done.stderr) == (2, True)
    assert {path: path.stat().st_ino for path in Path("out").rglob("*")} == written
    kept = done.stderr.split(" is kept in ")[1].strip()
    assert testbed.load_results(kept) == testbed.load_results(SAMPLE_RESULTS)

    measure(pytest.fail)
    assert name in refused("run", "-o", "out")
