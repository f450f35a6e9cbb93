"""The results file: it gives back what was saved, old ones open whole, and damage is named."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pyperf
import pytest

import testbed
from edited_results import edited
from support import DATA, SAMPLE_RESULTS, refused, write
from testbed.model.mixins import AsJson

GAMES = DATA / "results-format-1-games.json"
OLD_FILES = sorted(DATA.glob("results-format-[12]*.json"))


def taken_apart(path):
    """The format, the record, and all that is pyperf's."""
    file = json.loads(Path(path).read_text())
    file.pop("testbed_digest", None)
    metadata = file["metadata"]
    return metadata.pop("testbed_format"), json.loads(metadata.pop("testbed_record")), file


def test_the_saved_sample_of_format_1_opens_whole():
    results = testbed.load_results(SAMPLE_RESULTS)
    verdicts = [(check.name, check.passed) for check in results.checks]
    assert verdicts == [("VEC", True), ("HSH", True), ("TAB", True), ("BAD", False)]
    assert len(results.checks[-1].findings[0].hands[0]) == 7
    assert (len(results.timings), len(results.footprints)) == (10, 3)
    assert results.environment["timing_method"] == "1"

    runs = pyperf.BenchmarkSuite.load(str(SAMPLE_RESULTS)).get_benchmark("VEC/deal").get_runs()
    timing = results.timings[0]
    assert (timing.items, timing.complete, timing.batch) == (2_000_000, True, True)
    assert (timing.variant, timing.label, timing.at_random) == ("holdem", "VEC", True)
    assert timing.seconds == sorted(min(run.values) for run in runs)[4]


def test_the_saved_sample_with_games_opens_whole():
    results = testbed.load_results(GAMES)
    assert [check.name for check in results.checks if check.passed] == [
        *("eightoff.search", "eightoff.greedy", "guess.best", "gofish.flow", "gofish.random")
    ]
    (best,) = (timing.quality for timing in results.timings if timing.name == "guess.best")
    assert (best.cases, best.figures[0].value) == (1326, pytest.approx(4697 / 1326))
    assert [w.scale for w in results.workloads if w.scale] == [("players", 2), ("players", 8)]
    assert not any(timing.at_random or timing.variant for timing in results.timings)


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.name)
def test_an_old_file_is_saved_in_todays_format_with_nothing_lost(path):
    results = testbed.load_results(path)
    results.save("again.json")
    assert testbed.load_results("again.json") == results
    assert len(pyperf.BenchmarkSuite.load("again.json")) == len(results.timings)

    (_, old, old_pyperf), (version, new, new_pyperf) = map(taken_apart, (path, "again.json"))
    old_pyperf["metadata"].setdefault("timing_method", "1")
    assert (version, new_pyperf) == (4, old_pyperf)
    assert has_all(new["checks"], old["checks"])
    assert has_all(new["footprints"], old["footprints"])
    assert new["own_entrants"] == old.get("own_entrants", [])
    for workload in old["workloads"]:
        scale = [workload.pop("scale_name", ""), workload.pop("scale", 0)]
        workload["scale"] = scale if scale[0] else None
        assert any(has_all(each, workload) for each in new["workloads"])
    for name, quality in old.get("qualities", {}).items():
        assert has_all(new["timings"][name]["quality"], quality)
    for name, timing in old.get("timings", {}).items():
        timing["waiting_share"] = timing.pop("unseen")
        assert has_all(new["timings"][name], timing)
    assert all(timing.baseline == (timing.name in old["baselines"]) for timing in results.timings)


def has_all(new, old):
    """Whether they are equal, but for keys that only `new` has."""
    if isinstance(old, dict):
        return all(has_all(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(has_all, new, old))
    return new == old


def test_any_suites_default_variant_stays_out_of_its_labels():
    def in_klondike(records):
        return tuple(replace(r, variant="klondike", default_variant="klondike") for r in records)

    old = testbed.load_results(SAMPLE_RESULTS)
    parts = ("checks", "timings", "footprints", "workloads")
    replace(old, **{part: in_klondike(getattr(old, part)) for part in parts}).save("new.json")
    timing = testbed.load_results("new.json").timings[0]
    assert (timing.variant, timing.benchmark) == ("klondike", "VEC/deal")
    assert replace(timing, variant="spider").benchmark == "VEC/spider/deal"


def test_a_field_is_declared_once():
    @dataclass
    class Annotated(AsJson):
        finding: testbed.Finding
        remarks: tuple[str, ...] = ()

    record = Annotated(testbed.Finding("order", "Wrong.", (testbed.parse_cards("As Td"),)), ("a",))
    data = json.loads(json.dumps(record.to_json()))
    assert (data["finding"]["hands"], data["remarks"]) == ([["As", "Td"]], ["a"])
    assert data["finding"].keys() == {"kind", "group", "message", "hands", "count"}
    assert Annotated.from_json(data) == record


def test_reading_imports_no_suite_and_a_check_imports_no_cattrs():
    program = f"""
import sys, testbed, testbed.cli.check, testbed.cli.list, testbed.timing.measuring
testbed.check, testbed.list_plugins
assert "cattrs" not in sys.modules
testbed.load_results({str(GAMES)!r}), testbed.load_results({str(SAMPLE_RESULTS)!r})
assert not [name for name in sys.modules if name.startswith(("testbed.poker", "testbed_"))]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_files_that_are_not_whole_results_are_refused():
    whole = SAMPLE_RESULTS.read_text()
    pyperf.Benchmark([pyperf.Run([1.0], metadata={"name": "x"})]).dump("foreign.json")
    for file, words in (
        (write("cut.json", whole[: len(whole) // 2]), "cut short"),
        (write("empty.json", ""), "cut short"),
        (write("list.json", "[1]"), "not a results file"),
        ("foreign.json", "not a results file"),
        (edited("later.json", testbed_format=5), "upgrade"),
        (edited("hollow.json", record=dict.clear), "damaged: it has no entry for 'checks'"),
        (edited("endless.json", cost=lambda name: float("inf")), "damaged"),
        ("absent.json", "cannot read"),
    ):
        message = refused("report", file, "-o", "out")
        assert words in message
        assert str(file) in message
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda r: r["checks"][1].update(cases=-1), "testbed_record.checks[1].cases"),
        (lambda r: r["checks"][-1]["findings"][0].update(hands=[["Zz"]]), "findings[0].hands"),
        (lambda r: r["footprints"][0].pop("name"), "missing @ testbed_record.footprints[0].name"),
        (lambda r: r["timings"].pop("HSH/deal"), "no entry for 'HSH/deal'"),
        (lambda r: r["timings"]["HSH/deal"].update(prefixes={8: [1.0]}), "numbers of runs"),
        (lambda r: r["timings"]["HSH/deal"].update(prefixes={8: [0.0] * 9}), "above zero"),
        (lambda r: r["checks"].pop(0), "VEC has a time, but did not pass a check"),
        (lambda r: r["workloads"].pop(0), "the workload of VEC/deal is not described"),
    ],
)
def test_damage_to_the_record_is_named(damage, words):
    testbed.load_results(SAMPLE_RESULTS).save("results.json")
    version, record, file = taken_apart("results.json")
    damage(record)
    file["metadata"] |= {"testbed_format": version, "testbed_record": json.dumps(record)}
    with pytest.raises(testbed.InputError, match=r"damaged\.json is damaged") as error:
        testbed.load_results(write("damaged.json", json.dumps(file)))
    assert words in str(error.value)
