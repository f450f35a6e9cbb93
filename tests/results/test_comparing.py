import json
from pathlib import Path

import pytest

import testbed
from edited_results import edited
from support import SAMPLE_RESULTS, cli, refused


def changed(new):
    """The sample has few rounds, so some of its verdicts are unsure even against itself."""
    comparison = testbed.compare(SAMPLE_RESULTS, new)
    sure = (each for each in comparison.changes if each.verdict in ("faster", "slower"))
    return {f"{each.name}/{each.workload}": each.verdict for each in sure}


def test_a_run_against_itself():
    done = cli("compare", SAMPLE_RESULTS, SAMPLE_RESULTS, "--margin", "200%")
    assert (done.returncode, done.stderr) == (0, "")
    assert "no regression" in done.stdout


def test_a_results_file_may_have_any_name():
    Path("base").write_bytes(b"\xef\xbb\xbf" + SAMPLE_RESULTS.read_bytes())
    assert not testbed.compare("base", SAMPLE_RESULTS).regressed
    assert "HSH is not a results file" in refused("compare", "base", "HSH")
    assert "apply to results files" in refused("compare", "base", "base", "--workload=deal")


def test_a_regression_exits_1_and_an_improvement_does_not():
    slower = edited("slower.json", cost=lambda name: 1.25 if name == "HSH/deal" else 1)
    assert changed(slower) == {"HSH/deal": "slower"}
    done = cli("compare", SAMPLE_RESULTS, slower, "--json")
    assert (done.returncode, json.loads(done.stdout)["regressed"]) == (1, True)
    assert cli("compare", slower, SAMPLE_RESULTS).returncode == 0
    assert cli("compare", SAMPLE_RESULTS, slower, "--margin", "0.3").returncode == 0
    statuses = [cli("compare", SAMPLE_RESULTS, slower, "--margin", m) for m in ("30%", "1%", "5")]
    assert [each.returncode for each in statuses] == [0, 1, 2]
    assert "write 5% or 500%" in statuses[2].stderr


def test_a_slower_machine_is_drift():
    comparison = testbed.compare(SAMPLE_RESULTS, edited("new.json", cost=lambda name: 1.5))
    assert not comparison.regressed
    assert comparison.drift == pytest.approx(1.5)
    assert "drifted" in comparison.warnings[0]


def test_a_faster_machine_hides_nothing():
    new = edited("new.json", cost=lambda name: 0.7 * (1.3 if name == "HSH/deal" else 1))
    assert changed(new) == {"HSH/deal": "slower"}


def test_every_entrant_getting_slower_is_not_drift():
    new = edited("new.json", cost=lambda name: 1 if name[:3] in ("NUL", "NOP") else 2)
    assert changed(new)["VEC/deal"] == changed(new)["TAB/deal"] == "slower"


def test_an_entrant_that_now_fails_is_a_regression():
    def fail(record):
        record["checks"][0]["findings"] = record["checks"][-1]["findings"]

    new = edited("new.json", cost=lambda name: not name.startswith("VEC"), record=fail)
    comparison = testbed.compare(SAMPLE_RESULTS, new)
    assert (comparison.regressed, comparison.newly_failing) == (True, ("VEC",))


def test_a_different_setting_is_a_warning():
    new = edited("new.json", compiler="other 1.0", seed="2")
    done = cli("compare", SAMPLE_RESULTS, new)
    assert done.returncode == 0
    assert ("the compiler differs" in done.stderr, "seed" in done.stderr) == (True, False)


def test_runs_with_nothing_in_common_are_refused():
    old = edited("old.json", cost=lambda name: name.endswith("deal"))
    with pytest.raises(testbed.InputError, match="no entrant and workload in common"):
        testbed.compare(old, edited("new.json", cost=lambda name: name.endswith("random")))


def test_a_plugin_that_no_longer_imports_is_a_regression_under_its_files_name():
    def break_it(record):
        record["checks"][0] |= {"name": "vec.py", "findings": record["checks"][-1]["findings"]}

    new = edited("new.json", cost=lambda name: not name.startswith("VEC"), record=break_it)
    assert testbed.compare(SAMPLE_RESULTS, new).newly_failing == ("vec.py",)
    assert cli("compare", SAMPLE_RESULTS, new).returncode == 1


@pytest.mark.parametrize(
    "key", ["timing_method", "cpu_model_name", "cpu_model", "vector_instructions"]
)
def test_no_verdict_is_sure_across_timing_methods_or_cpus(key):
    files = edited("old.json", **{key: "1"}), edited("new.json", **{key: "2"})
    assert (done := cli("compare", *files, "--strict")).returncode == 1
    assert "differs: 1, and then 2. So no verdict is sure" in done.stderr
    assert ("unsure" in done.stdout, "same" in done.stdout) == (True, False)


def test_strict_fails_on_what_was_not_compared():
    without = edited("new.json", cost=lambda name: not name.startswith("TAB"))
    done = cli("compare", SAMPLE_RESULTS, without)
    assert (done.returncode, "There is no regression" in done.stdout) == (0, False)
    assert "; it has no new time." in done.stdout
    assert cli("compare", SAMPLE_RESULTS, without, "--strict").returncode == 1
    assert cli("compare", without, SAMPLE_RESULTS, "--strict").returncode == 0
