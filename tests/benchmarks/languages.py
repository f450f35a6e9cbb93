"""Is the time that the testbed reports the time of a user's own loop? Run it on a quiet machine.

Each evaluator here is timed on `deal`, and in a plain loop of some seconds inside its own runtime.
The two must be within 15%. Arguments, such as `rust` or `rust/lazy`, choose among the evaluators.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import testbed

TOLERANCE = 0.15
# A shared machine can change speed by more than that between the loop and the testbed's run. So a
# ratio outside the tolerance is taken again, and the median of all the tries counts.
TRIES_AFTER_A_MISS = 3
HERE = Path(__file__).parent


class Language(NamedTuple):
    """Where the files go in the plugin's folder, and the command that builds and runs the loop."""

    score: str
    loop: str
    command: str
    #: If the folder is made by `testbed new`, the new name of the evaluator that came with it.
    scaffold: str = ""
    #: What to give the testbed, if that is not the folder.
    plugin: str = ""


LANGUAGES = {
    "python": Language("xyz.py", "loop.py", f"'{sys.executable}' loop.py", plugin="xyz.py:score"),
    "c": Language(
        "XYZ_eval.h", "loop.c", f"cc -O3 -march=native -I'{testbed.C_SRC}' loop.c && ./a.out"
    ),
    "js": Language("xyz.js", "loop.js", "node loop.js", "scaffold.js"),
    "java": Language(
        "src/Score.java",
        "src/Loop.java",
        # The scaffold's collector. Under G1, the same loop over the plain one takes twice as long.
        "javac -d loop src/*.java && java -XX:+UseSerialGC -cp loop Loop",
        "src/Scaffold.java",
    ),
    "rust": Language(
        "src/score.rs",
        "src/main.rs",
        "RUSTFLAGS=-Ctarget-cpu=native cargo run --quiet --release --target-dir target",
        "src/scaffold.rs",
    ),
}
# An evaluator may build on one of its neighbours, which then has this name.
NEIGHBOURS = {
    "python/plain.py": "plain.py",
    "js/slow.js": "slow.js",
    "java/slow.java": "src/Slow.java",
}


def write_plugin(evaluator: Path, parent: Path) -> Path:
    kind, folder = evaluator.parent.name, parent / "XYZ"
    language, copies = LANGUAGES[kind], {}
    if language.scaffold:
        testbed.new(kind, folder.name, parent)
        copies[folder / language.score] = folder / language.scaffold
    folder.mkdir(parents=True, exist_ok=True)
    copies |= {
        HERE / n: folder / name for n, name in NEIGHBOURS.items() if n.startswith(f"{kind}/")
    }
    for source, copy in copies.items():
        copy.write_text(source.read_text().replace("class Score", f"class {copy.stem}"))
    shutil.copy(evaluator, folder / language.score)
    return folder


def time_in_testbed(plugin: Path) -> float:
    results = testbed.bench(plugin, settings=testbed.Settings(depth="quick", workloads=["deal"]))
    if not results.passed:
        sys.exit(f"The evaluator failed: {results.checks}")
    (timing,) = (each for each in results.timings if not each.baseline)
    return 1e9 * timing.seconds


def measure(evaluator: Path, scratch: Path) -> bool:
    """Print the figures of one evaluator, and return whether they meet the target."""
    language = LANGUAGES[evaluator.parent.name]
    folder, copy = (write_plugin(evaluator, scratch / name) for name in ("testbed", "loop"))
    shutil.copy(next(evaluator.parent.glob("loop.*")), copy / language.loop)
    hands = 10_000 if evaluator.stem == "slow" else 200_000 if evaluator.suffix == ".py" else 10**6

    def time_in_loop() -> float:
        output = subprocess.check_output(f"{language.command} {hands}", shell=True, cwd=copy)
        return float(output.split()[0])

    loops, reported, ratios = [time_in_loop()], [], []
    while not ratios or (abs(ratios[0] - 1) > TOLERANCE and len(ratios) < TRIES_AFTER_A_MISS):
        reported.append(time_in_testbed(folder / language.plugin))
        loops.append(time_in_loop())
        ratios.append(reported[-1] / statistics.fmean(loops[-2:]))
    ratio = statistics.median(ratios)
    met = abs(ratio - 1) <= TOLERANCE
    print(
        f"{name_of(evaluator)}: testbed {listed(reported)} ns, plain loop {listed(loops)} ns, "
        f"ratio {ratio:.2f}{'' if met else ': MISSED'}",
        flush=True,
    )
    return met


def name_of(evaluator: Path) -> str:
    return f"{evaluator.parent.name}/{evaluator.stem}"


def listed(times: list[float]) -> str:
    return " / ".join(f"{each:,.1f}" for each in times)


def main(chosen: list[str]) -> int:
    files = (path for kind in LANGUAGES for path in sorted((HERE / kind).glob("*.*")))
    evaluators = [path for path in files if path.stem != "loop"]
    if unknown := set(chosen) - {*LANGUAGES, *map(name_of, evaluators)}:
        sys.exit(f"There is no benchmark for {min(unknown)}; choose from {', '.join(LANGUAGES)}")
    met = True
    for evaluator in evaluators:
        if not chosen or {evaluator.parent.name, name_of(evaluator)} & {*chosen}:
            with tempfile.TemporaryDirectory() as scratch:
                met &= measure(evaluator, Path(scratch))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
