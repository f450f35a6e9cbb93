"""Eight Off as the host sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from testbed import Settings, games
from testbed.games import CheckResult, Figure, Finding, LoadedPlugin, Quality, Suite, Task, Workload
from testbed_eightoff import checks
from testbed_eightoff.hookspecs import EightOffHooks, Limits, Outcome
from testbed_eightoff.refereeing import Puzzle, numbered_puzzle, play, random_puzzle, verify_outcome

_DEALS = 2000
_FINISHED = (tuple, list, str)
_QUALITY_SECONDS = 3  # after which a slow solver is judged on the deals that it has played


class EightOff(Suite):
    name = "eightoff"
    hooks = EightOffHooks
    required = ("solve",)
    template = Path(__file__).with_name("solver.py.jinja")
    workloads = (
        Workload(
            "solve",
            _DEALS,
            "Random deals, each from its position to a list of moves. The referee replays the "
            "moves afterwards, untimed. Wins are counted on the numbered deals from 1 up.",
            "To solve Eight Off",
            item="deal",
        ),
    )

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        return checks.check(solver, settings)

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        return checks.check_shard(solver, shard)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task:
        solve, limits = solver.hooks["solve"], Limits()

        def attempt(puzzle: Puzzle) -> object:
            outcome = solve(puzzle.position, limits)
            # A generator of moves would otherwise do its work in the referee, off the clock.
            if not isinstance(outcome, Outcome) or isinstance(outcome.moves, _FINISHED):
                return outcome
            is_lazy = isinstance(outcome.moves, Iterable)
            return replace(outcome, moves=tuple(outcome.moves)) if is_lazy else outcome

        return Task(
            lambda number: random_puzzle(seed, number + 1),
            attempt,
            lambda puzzle, outcome: verify_outcome(solver.name, puzzle, outcome),
        )

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality:
        every = (play(solver, numbered_puzzle(n), Limits()) for n in range(1, _DEALS + 1))
        played = games.within(_QUALITY_SECONDS, every, step=10)
        return Quality.with_prefixes([outcome for outcome, _ in played], _quality, smallest=10)


def _quality(outcomes: Sequence[Outcome]) -> Quality:
    lengths = [len(outcome.moves) for outcome in outcomes if outcome.verdict == "solved"]
    won = 100 * len(lengths) / len(outcomes)
    gave_up = 100 * fmean(outcome.verdict == "gave_up" for outcome in outcomes)
    figures = [
        Figure("Won, %", won, f"{won:.2f}"),
        Figure("Gave up, %", gave_up, f"{gave_up:.2f}", lower_wins=True),
    ]
    if lengths:
        length = fmean(lengths)
        figures.append(Figure("Moves a win", length, f"{length:.1f}", lower_wins=True))
    return Quality(len(outcomes), figures, gave_up / 100)
