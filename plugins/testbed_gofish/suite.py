"""Quantum Go Fish as the host sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

from testbed import Settings, games
from testbed.games import (
    CheckResult,
    Fault,
    Figure,
    Finding,
    LoadedPlugin,
    Quality,
    Suite,
    Task,
    Workload,
)
from testbed_gofish import refereeing, tournaments
from testbed_gofish.facts import Bounds, Fact
from testbed_gofish.hookspecs import GoFishHooks
from testbed_gofish.refereeing import RANDOM
from testbed_gofish.rules import Ask, Table

_Choice: TypeAlias = tuple[Table, Ask | None, object]  # a table, any ask to answer, and the move

_TABLE_SIZES = (2, 3, 4, 6, 8, 12)
_TURNS, _GAMES, _SEATS = 128, 900, 3
_QUALITY_SECONDS = 8  # after which a slow player is judged on the games that it has played


class QuantumGoFish(Suite):
    name = "gofish"
    hooks = GoFishHooks
    template = Path(__file__).with_name("solver.py.jinja")
    workloads = (
        Workload(
            "tournament",
            _GAMES,
            "Three-player games against two random players, with the seats rotated. Only the "
            "player's own choices are timed.",
            "To play Quantum Go Fish",
            smallest=24,
        ),
        *(
            Workload(
                f"turn-{players}",
                _TURNS,
                "An engine takes in an ask and its answer, and gives every bound. The turns are "
                "those of whole seeded random games.",
                "To referee Quantum Go Fish for four" if players == 4 else "",
                item="turn",
                scale=("players", players),
            )
            for players in _TABLE_SIZES
        ),
    )

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        from testbed_gofish import checks  # late, since a game needs no NumPy and a check does

        return checks.check(solver, settings)

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        from testbed_gofish import checks

        return checks.check_shard(solver, shard, seed)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        if workload == "tournament":
            return _choices(solver, seed) if _enters(solver, "player", _SEATS) else None
        players = int(workload.removeprefix("turn-"))
        return _turns(solver, players, seed) if _enters(solver, "engine", players) else None

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality | None:
        if workload != "tournament" or not _enters(solver, "player", _SEATS):
            return None
        entries = [solver, RANDOM, RANDOM]
        played = (tournaments.winning_entry(entries, game, seed) for game in range(_GAMES))
        winners = games.within(_QUALITY_SECONDS, played, step=_SEATS)
        return Quality.with_prefixes(winners, _quality, smallest=_SEATS)


def _quality(winners: Sequence[int | None]) -> Quality:
    won, drawn = (100 * winners.count(entry) / len(winners) for entry in (0, None))
    lost = 100 - won - drawn
    figures = Figure("Won, %", won, f"{won:.1f}"), Figure("Lost, %", lost, f"{lost:.1f}", True)
    return Quality(len(winners), figures)


def _enters(solver: LoadedPlugin, role: str, players: int) -> bool:
    return refereeing.is_a(role, solver) and players <= refereeing.most_players(solver)


def _choices(solver: LoadedPlugin, seed: int) -> Task:
    ask, answer = solver.hooks["ask"], solver.hooks["answer"]

    def case(game: int) -> tuple[str, list[_Choice]]:
        me, game_seed = game % _SEATS, tournaments.seed_of(game, seed)
        turns = refereeing.play(tournaments.seating([solver, RANDOM, RANDOM], game), game_seed)
        return refereeing.seeds(game_seed, _SEATS)[me], [
            (table, None, turn.ask) if turn.asker == me else (table, turn.ask, turn.yes)
            for table, turn, _ in turns
            if me in (turn.asker, turn.ask.target)
        ]

    def attempt(game: tuple[str, list[_Choice]]) -> list[object]:
        rng = Random(game[0])
        return [answer(t, asked, rng) if asked else tuple(ask(t, rng)) for t, asked, _ in game[1]]

    def verify(game: tuple[str, list[_Choice]], moves: list[object]) -> None:
        if moves != [move for _, _, move in game[1]]:
            raise Fault(Finding("unrepeatable", f"{solver.name} played differently when timed."))

    return Task(case, attempt, verify, uses_solver=True)


@dataclass
class _Games:
    """Whole games for an engine to referee, and the bounds that it must give after each turn."""

    turns: list[tuple[Any, list[tuple[Fact, Fact]]]] = field(default_factory=list)  # with a start
    bounds: list[Bounds] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.bounds)


def _turns(solver: LoadedPlugin, players: int, seed: int) -> Task:
    begin, observe, bounds, _ = refereeing.engine_of(solver, players)

    def case(numbers: range) -> _Games:
        made, unused = _Games(), iter(numbers)
        while len(made) < len(numbers):
            played = list(
                refereeing.play([RANDOM] * players, tournaments.seed_of(next(unused), seed))
            )
            made.turns.append((begin(players), [turn.facts for _, turn, _ in played]))
            made.bounds += [after.bounds for _, _, after in played]
        return made

    def attempt(case: _Games) -> list[Any]:
        found = []
        for knowledge, turns in case.turns:
            for asked, answered in turns:
                knowledge = observe(observe(knowledge, asked), answered)
                found.append(refereeing.plain_bounds(bounds(knowledge)))
        return found

    def verify(case: _Games, found: list[Any]) -> None:
        if found != case.bounds:
            raise Fault(Finding("bound", f"{solver.name} gave a wrong bound when timed."))

    return Task(case, attempt, verify, bulk=True)
