"""No finished measurement is lost, and nobody's file is overwritten."""

import json
import shutil
from pathlib import Path

import pytest

import testbed
from support import SAMPLE_RESULTS, cli, refused, write
from testbed import running
from testbed.core.errors import MachineError


@pytest.fixture
def measure(monkeypatch):
    """Stands in for the timing. Its argument is called when a real run would have measured."""

    def instead(meanwhile=lambda: None):
        def measured(plugins, settings):
            meanwhile()
            return testbed.load_results(SAMPLE_RESULTS)

        monkeypatch.setattr(running, "_check_and_time", measured)

    return instead


@pytest.mark.parametrize("text", ["my notes", "[1]", '{"metadata": {}}', '{"a": "testbed_format"}'])
@pytest.mark.parametrize(("command", "output"), [("bench", "out/results.json"), ("run", "out")])
def test_a_file_that_is_not_results_is_refused_before_the_run(measure, command, output, text):
    measure(pytest.fail)
    mine = write("out/results.json", text)
    assert "results.json is not a results file" in refused(command, "-o", output)
    assert mine.read_text() == text


def test_earlier_results_and_an_empty_file_are_replaced(measure):
    measure()
    for path in (shutil.copy(SAMPLE_RESULTS, "old.json"), write("empty.json", "")):
        assert "The results are in" in cli("bench", "-o", path).stderr
        assert testbed.load_results(path).timings


@pytest.mark.parametrize(("command", "output"), [("bench", "out/results.json"), ("run", "out")])
def test_figures_that_cannot_be_saved_are_printed(measure, command, output):
    measure(Path("out/results.json").mkdir)
    done = cli(command, "-o", output)
    assert (done.returncode, "hands a second" in done.stdout) == (2, True)
    assert "Error: cannot write out/results.json" in done.stderr

    Path("out/results.json").rmdir()
    assert json.loads(cli(command, "-o", output, "--json").stdout)["timings"]


@pytest.mark.slow
@pytest.mark.usefixtures("brief_rounds")
def test_a_suite_that_was_timed_is_printed_when_the_machine_then_fails(monkeypatch):
    time_suite, begun = running.time_suite, []

    def fails_the_second_time(suite, *arguments, **options):
        begun.append(suite.name)
        if begun[1:]:
            raise MachineError("the disk is full")
        return time_suite(suite, *arguments, **options)

    monkeypatch.setattr(running, "time_suite", fails_the_second_time)
    done = cli("bench", "BIT", "gofish.random", "--workload=random", "--workload=tournament")
    assert (done.returncode, "s a second" in done.stdout) == (2, True)
    assert f"the disk is full. So {begun[1]} and any later suite were not timed" in done.stderr
