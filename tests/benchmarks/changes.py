"""Does `testbed compare` call a small change, and only a real one? Run it on a quiet machine.

The new version of an evaluator does so many hands in a hundred twice, so the true change is known.
A try is the whole command, with both checks, and the tries alternate between Python and C.
Arguments, such as `5`, choose among the changes.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

PYTHON = """
from itertools import cycle

import slow

AGAIN = cycle([n * PERCENT % 100 < PERCENT for n in range(100)])
# The same hand again would find its sets of five in the processor's caches.
OTHER_FACE = dict(zip("23456789TJQKA", "9TJQKA2345678"))


def score(cards):
    if next(AGAIN):
        slow.score([OTHER_FACE[face] + suit for face, suit in cards])
    return slow.score(cards)
"""
C = """
#include "evaluators/BIT_eval.h"

#define XYZHAND 1
#define XYZ_init BIT_init
#define XYZ_cleanup BIT_cleanup
#define XYZ_makecard BIT_makecard
#define XYZ_addcard BIT_addcard
#define XYZ_evaluate BIT_evaluate

static volatile size_t percent = PERCENT; /* so that both versions have the same machine code */

static void XYZ_evaluate_batch(const uint8_t *cards, size_t n, EquivClass *out) {
    static Card deck[52];
    for (int card = 0; !deck[51]; card++)
        deck[card] = BIT_makecard(card);
    for (size_t count = n, times = 0; times < 2; times++, count = (n * percent + 50) / 100)
        for (size_t row = 0; row < count; row++) {
            Card hand = 0;
            for (int i = 0; i < 7; i++)
                hand |= deck[cards[7 * row + i]];
            out[row] = BIT_evaluate(&hand);
        }
}
"""
PLUGINS = {"Python": ("mine.py:score", PYTHON), "C": ("XYZ_eval.h", C)}


class Target(NamedTuple):
    """Of so many `tries`, `least` must give the right verdict within so many `seconds`."""

    tries: int
    least: int
    seconds: float = float("inf")


TARGETS = {5: Target(20, 19, 15), 3: Target(10, 9, 30), 0: Target(20, 16)}
MOST_FALSE_ALARMS = 1


class Try(NamedTuple):
    verdict: str
    ratio: float
    seconds: float
    status: int


def one_try(language: str, percent: int, scratch: Path) -> Try:
    plugin, source = PLUGINS[language]
    for folder, change in ((scratch / "old", 0), (scratch / f"new{percent}", percent)):
        if not (file := folder / plugin.partition(":")[0]).exists():
            folder.mkdir(exist_ok=True)
            file.write_text(source.replace("PERCENT", str(change)))
            shutil.copy(Path(__file__).with_name("python") / "slow.py", folder)
    command = [sys.executable, "-P", "-m", "testbed", "compare", "--json"]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, f"old/{plugin}", f"new{percent}/{plugin}"], stdout=subprocess.PIPE, cwd=scratch
    )
    (change,) = json.loads(done.stdout)["changes"]
    return Try(change["verdict"], change["ratio"], time.perf_counter() - start, done.returncode)


def measure(percent: int, scratch: Path) -> bool:
    """Print the figures of one change, and return whether they meet its target."""
    target, right = TARGETS[percent], "slower" if percent else "same"
    tries = {language: [] for language in PLUGINS}
    for _ in range(target.tries // len(PLUGINS)):
        for language, its in tries.items():
            its.append(one_try(language, percent, scratch))
    for language, its in tries.items():
        seconds = sorted(each.seconds for each in its)
        print(
            f"{percent}% in {language}: {dict(Counter(each.verdict for each in its))}, ratios "
            f"{min(e.ratio for e in its):.3f} to {max(e.ratio for e in its):.3f}, {seconds[0]:.1f} "
            f"to {seconds[-1]:.1f} s (median {statistics.median(seconds):.1f})"
        )
    every = [each for its in tries.values() for each in its]
    in_time = sum(each.verdict == right and each.seconds <= target.seconds for each in every)
    alarms = 0 if percent else sum(e.status != 0 or e.verdict == "faster" for e in every)
    met = in_time >= target.least and alarms <= MOST_FALSE_ALARMS
    more = f"within {target.seconds} s" if percent else f"with {alarms} false alarms"
    print(f"{percent}%: {right} {in_time} times in {len(every)} {more}{'' if met else ': MISSED'}")
    return met


def main(chosen: list[str]) -> int:
    if unknown := set(chosen) - set(map(str, TARGETS)):
        sys.exit(f"There is no benchmark for {min(unknown)}; choose from 5, 3 and 0")
    met = True
    for percent in map(int, chosen or TARGETS):
        # With no change, another core is kept busy.
        neighbour = [sys.executable, "-c", f"while {percent} == 0: pass"]
        with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(neighbour) as busy:
            try:
                met &= measure(percent, Path(scratch))
            finally:
                busy.kill()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
