"""The check of an engine, against the reference; and of a player, against the rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from itertools import product
from random import Random
from typing import Any

from testbed import Settings, games
from testbed.games import CheckResult, ExhaustivePlan, Fault, Finding, LoadedPlugin
from testbed_gofish import refereeing, reference, tournaments
from testbed_gofish.facts import MOST_PLAYERS, Engine, Fact, Gives, Holds, Lacks
from testbed_gofish.hookspecs import ROLES
from testbed_gofish.refereeing import RANDOM, in_game, plain_bounds
from testbed_gofish.rules import Turn

#: How many games each role plays, by the number of players: in the quick check, and in each shard.
_EVERY_SIZE = dict.fromkeys(range(2, MOST_PLAYERS + 1), 1)
_QUICK = {
    "engine": _EVERY_SIZE | {2: 20, 3: 250, 4: 20, 5: 3, 8: 2},
    "player": {2: 20, 3: 45, 4: 8, 6: 2},
}
_SHARD = {"engine": _EVERY_SIZE | {3: 40, 4: 20, 6: 2}, "player": {3: 30, 4: 8, 5: 2}}
_SHARDS = 100


def check(solver: LoadedPlugin, settings: Settings) -> CheckResult:
    if not any([refereeing.is_a(role, solver) for role in ROLES]):  # noqa: C419 (ask about each)
        hooks = (games.listing(f"gofish_{hook}" for hook in each) for each in ROLES.values())
        raise Fault(Finding("hook", f"{solver.name} needs either {' or '.join(hooks)}."))
    answers: dict[str, str] = {}
    cases, more = list(_cases(solver, _QUICK)), _SHARDS * len(list(_cases(solver, _SHARD)))
    findings = games.examine(cases, partial(_judge, solver, settings.seed, answers))
    words = f"seeded games of 2 to {max(players for _, players, _ in cases)} players"
    if refereeing.is_a("engine", solver):
        words += ", against Hall's theorem"
    plan = ExhaustivePlan(_SHARDS, len(cases) + more, f"{len(cases) + more:,} {words}")
    return CheckResult(
        len(cases),
        f"{len(cases)} {words}",
        findings,
        answers=answers,
        exhaustive=plan if settings.depth == "exhaustive" else None,
    )


def check_shard(solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
    cases = [(role, n, 1000 * (shard + 1) + game) for role, n, game in _cases(solver, _SHARD)]
    return games.examine(cases, partial(_judge, solver, seed, {}))


def _cases(
    solver: LoadedPlugin, plan: Mapping[str, Mapping[int, int]]
) -> Iterator[tuple[str, int, int]]:
    for role in (role for role in plan if refereeing.is_a(role, solver)):
        for players, count in plan[role].items():
            if players <= _most_checked(solver, role):
                yield from ((role, players, game) for game in range(count))


def _most_checked(solver: LoadedPlugin, role: str) -> int:
    most = refereeing.most_players(solver)
    if role == "engine":
        return most
    return min(most, solver.limit("most_players_checked", least=3, default=MOST_PLAYERS))


def _judge(
    solver: LoadedPlugin, seed: int, answers: dict[str, str], case: tuple[str, int, int]
) -> None:
    role, players, game = case
    if role == "engine":
        seen = list(_follow(solver, players, tournaments.seed_of(game, seed)))
        answers[f"game {game} of {players} players"] = sha256(repr(seen).encode()).hexdigest()
        return
    seats = tournaments.seating([solver, *[RANDOM] * (players - 1)], game)
    once, again = (
        [turn for _, turn, _ in refereeing.play(seats, tournaments.seed_of(game, seed))]
        for _ in range(2)
    )
    if once != again:
        said = f"{solver.name} played two games from one seed. Take all randomness from rng."
        raise Fault(Finding("unrepeatable", said))


def _follow(solver: LoadedPlugin, players: int, seed: str) -> Iterator[object]:
    """Take the engine through a random game, trying a stray fact at each turn; yield bounds."""
    engine = refereeing.engine_of(solver, players)
    rng, turns = Random(seed), list[Turn]()

    def compared(theirs: Any, ours: Any, facts: Iterable[Fact]) -> tuple[Any, Any]:
        told: list[Fact] = []
        for fact in facts:
            games.doing(f"observing {fact} in {seed}, of {players} players")
            theirs, ours = engine.observe(theirs, fact), reference.observe(ours, fact)
            told.append(fact)
            if fault := _difference(engine, theirs, ours):
                said = f"After {games.listing(map(str, told))}, {solver.name} {fault[1]}."
                raise in_game(fault[0], said, players, turns)
        return theirs, ours

    known = engine.begin(players), reference.begin(players)
    if fault := _difference(engine, *known):
        raise in_game(fault[0], f"At the start, {solver.name} {fault[1]}.", players, turns)
    # An engine that refereed its own game would never be shown a move that it wrongly forbids.
    for _, turn, _ in refereeing.play([RANDOM] * players, seed, reference.ENGINE):
        player, to = rng.sample(range(players), 2)
        suit = rng.randrange(players)
        strays: list[Fact] = [Holds(player, suit), Lacks(player, suit), Gives(player, suit, to)]
        compared(*known, [rng.choice(strays)])  # it may be a paradox, and must leave no trace
        known = compared(*known, turn.facts)
        turns.append(turn)
        yield [[list(map(int, pair)) for pair in hand] for hand in engine.bounds(known[0])]


def _difference(engine: Engine, theirs: Any, ours: Any) -> tuple[str, str] | None:
    if theirs is None and ours is not None:
        return "false_paradox", "finds no world, but there is one"
    if ours is None:
        return None if theirs is None else ("missed_paradox", "finds a world, but there is none")
    true, raw = reference.bounds(ours), engine.bounds(theirs)
    given, seats = plain_bounds(raw), range(len(true))
    if given is None or list(map(len, given)) != list(map(len, true)):
        return "answer", f"gives {raw!r:.60}, and not a (least, most) for each player and suit"
    for player, suit in product(seats, seats):
        if given[player][suit] != true[player][suit]:
            said, right = ("{} to {}".format(*each[player][suit]) for each in (given, true))
            return "bound", f"says that P{player} has {said} of S{suit}, but it is {right}"
    counted = engine.worlds(theirs)
    if counted is not None and (right_count := reference.worlds(ours)) not in (None, counted):
        return "worlds", f"counts {counted!r:.30} worlds, but there are {right_count}"
    return None
