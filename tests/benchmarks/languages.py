"""Is the time that the testbed reports the time of a user's own loop? Run it on a quiet machine.

Each evaluator here is timed on `deal`, and in a plain loop of some seconds inside its own runtime.
A shared machine changes speed from one second to the next, so the loop runs in stretches, one
before each of the testbed's rounds. The two times must be within 15%.

Arguments, such as `rust` or `rust/lazy`, choose among the evaluators.
"""

import logging
import shutil
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE, Popen
from typing import NamedTuple

import testbed
from testbed.util import log

TOLERANCE = 0.15
STRETCHES_TO_WARM_UP = 2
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


class Loop(logging.Handler):
    """It runs a stretch whenever the testbed logs the start of a round."""

    def __init__(self, process: Popen) -> None:
        super().__init__()
        self.process, self.stretches = process, []
        for _ in range(STRETCHES_TO_WARM_UP):
            self.stretch()

    def stretch(self) -> tuple[float, int]:
        print(file=self.process.stdin, flush=True)
        seconds, hands, *_ = self.process.stdout.readline().split()
        return float(seconds), int(hands)

    def emit(self, record: logging.LogRecord) -> None:
        if ": round " in record.getMessage():
            self.stretches.append(self.stretch())


def measure(evaluator: Path, scratch: Path) -> bool:
    """Print the figures of one evaluator, and return whether they meet the target."""
    language = LANGUAGES[evaluator.parent.name]
    folder, copy = (write_plugin(evaluator, scratch / name) for name in ("testbed", "loop"))
    shutil.copy(next(evaluator.parent.glob("loop.*")), copy / language.loop)
    hands = 10_000 if evaluator.stem == "slow" else 1_000_000
    command, pipes = f"{language.command} {hands}", {"stdin": PIPE, "stdout": PIPE, "text": True}
    with Popen(command, shell=True, cwd=copy, **pipes) as process:
        log.handlers = [loop := Loop(process)]
        log.setLevel(logging.INFO)
        settings = testbed.Settings(depth="quick", workloads=["deal"])
        results = testbed.bench(folder / language.plugin, settings=settings)
        loop.stretches.append(loop.stretch())
    if not results.passed:
        sys.exit(f"The evaluator failed: {results.checks}")
    (reported,) = (each.seconds for each in results.timings if not each.baseline)
    seconds, hands = map(sum, zip(*loop.stretches, strict=True))
    ratio = reported / (seconds / hands)
    met = abs(ratio - 1) <= TOLERANCE
    print(
        f"{name_of(evaluator)}: testbed {1e9 * reported:,.1f} ns, {seconds:.0f} s of a plain loop "
        f"{1e9 * seconds / hands:,.1f} ns, ratio {ratio:.2f}{'' if met else ': MISSED'}",
        flush=True,
    )
    return met


def name_of(evaluator: Path) -> str:
    return f"{evaluator.parent.name}/{evaluator.stem}"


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
