"""Are evaluators in other languages timed truly, and checked quickly? Run it on a quiet machine.

Each evaluator here is put into a scaffold. The testbed's time for it on `deal` must be within 25%
of a plain loop's, timed inside its own runtime, and Rust's exhaustive check must take under a
minute. Arguments, such as `rust`, choose among the languages.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import testbed

TOLERANCE = 0.25
CHECK_SECONDS = 60
LOOP_RUNS = 3  # before the testbed's run, and again after it, since a machine's speed drifts
LOOP_HANDS = {"fast": 1_000_000, "slow": 10_000}


class Language(NamedTuple):
    """Where the files go in a scaffold, and the shell command that builds and runs the loop."""

    score: str
    scaffold: str  # the scaffold's own evaluator, which the fast one uses
    loop: str
    command: str


LANGUAGES = {
    "js": Language("xyz.js", "scaffold.js", "loop.js", "node loop.js"),
    "java": Language(
        "src/Score.java",
        "src/Scaffold.java",
        "src/Loop.java",
        # The scaffold's collector. Under G1, the same loop over the fast one takes twice as long.
        "javac -d loop src/*.java && java -XX:+UseSerialGC -cp loop Loop",
    ),
    "rust": Language(
        "src/score.rs",
        "src/scaffold.rs",
        "src/main.rs",
        "cargo run --quiet --release --target-dir target",
    ),
}


def write_entrant(kind: str, evaluator: Path, parent: Path) -> Path:
    language, folder = LANGUAGES[kind], parent / "XYZ"
    testbed.new(kind, folder.name, parent)
    own = (folder / language.score).read_text()
    (folder / language.scaffold).write_text(own.replace("class Score", "class Scaffold"))
    shutil.copy(evaluator, folder / language.score)
    return folder


def time_in_testbed(folder: Path) -> float:
    results = testbed.bench(folder, settings=testbed.Settings(workloads=("deal",)))
    if not results.passed:
        sys.exit(f"The evaluator failed: {results.checks}")
    (timing,) = (each for each in results.timings if not each.baseline)
    return 1e9 * timing.seconds


def times_in_loop(kind: str, hands: int, folder: Path) -> list[float]:
    command = f"{LANGUAGES[kind].command} {hands}"
    outputs = [subprocess.check_output(command, shell=True, cwd=folder) for _ in range(LOOP_RUNS)]
    return [float(output.split()[0]) for output in outputs]


def time_exhaustive_check(folder: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-P", "-m", "testbed", "check", "--exhaustive", folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(kind: str, evaluator: Path, scratch: Path) -> bool:
    """Print the figures of one evaluator, and return whether they meet the targets."""
    folder = write_entrant(kind, evaluator, scratch / "testbed")
    copy, hands = write_entrant(kind, evaluator, scratch / "loop"), LOOP_HANDS[evaluator.stem]
    shutil.copy(evaluator.with_stem("loop"), copy / LANGUAGES[kind].loop)

    loops = times_in_loop(kind, hands, copy)
    reported = time_in_testbed(folder)
    loops += times_in_loop(kind, hands, copy)
    plain = statistics.median(loops)
    met = show(
        f"{kind} {evaluator.stem}: testbed {reported:,.1f} ns, plain loop {plain:,.1f} ns "
        f"({min(loops):,.1f} to {max(loops):,.1f}), ratio {reported / plain:.2f}",
        abs(reported / plain - 1) <= TOLERANCE,
    )
    if kind == "rust":
        seconds = time_exhaustive_check(folder)
        met &= show(f"rust fast: check --exhaustive {seconds:.1f} s", seconds < CHECK_SECONDS)
    return met


def show(figures: str, met: bool) -> bool:
    print(figures if met else f"{figures}: MISSED", flush=True)
    return met


def main(kinds: list[str]) -> int:
    if unknown := set(kinds) - set(LANGUAGES):
        sys.exit(f"There is no benchmark for {min(unknown)}; choose from {', '.join(LANGUAGES)}")
    met = True
    for kind in kinds or LANGUAGES:
        for speed in LOOP_HANDS:
            for evaluator in Path(__file__).with_name(kind).glob(f"{speed}.*"):
                with tempfile.TemporaryDirectory() as scratch:
                    met &= measure(kind, evaluator, Path(scratch))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
