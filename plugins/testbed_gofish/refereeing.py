"""Using a plugin: as an engine, or as a player whose every move is checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from testbed import games
from testbed.games import Fault, Finding, LoadedPlugin
from testbed_gofish.engines import flow
from testbed_gofish.facts import MOST_PLAYERS, Bounds, Engine
from testbed_gofish.hookspecs import ROLES
from testbed_gofish.players import random
from testbed_gofish.rules import Ask, Table, Turn, start

RANDOM = LoadedPlugin("gofish.random", {"ask": random.gofish_ask, "answer": random.gofish_answer})


def is_a(role: str, solver: LoadedPlugin) -> bool:
    missing = [f"gofish_{hook}" for hook in ROLES[role] if hook not in solver.hooks]
    if 0 < len(missing) < len(ROLES[role]):
        raise Fault(Finding("hook", f"To be a whole {role}, it needs {games.listing(missing)}."))
    return not missing


def most_players(solver: LoadedPlugin) -> int:
    return solver.limit("most_players", least=2, default=MOST_PLAYERS)


def require(solver: LoadedPlugin, role: str, players: int) -> None:
    if not is_a(role, solver):
        raise games.Unavailable(f"{solver.name} is no {role}; see `testbed list gofish`")
    if most_players(solver) < players <= MOST_PLAYERS:
        raise games.Unavailable(f"{solver.name} handles at most {most_players(solver)} players")


def engine_of(solver: LoadedPlugin, players: int) -> Engine:
    require(solver, "engine", players)
    hooks = solver.hooks
    return Engine(
        hooks["begin"], hooks["observe"], hooks["bounds"], hooks.get("worlds", _uncounted)
    )


def plain_bounds(given: Any) -> Bounds | None:
    """An engine's bounds as nested tuples, even from lists or arrays. None for any other shape."""
    try:
        return tuple(tuple((least, most) for least, most in hand) for hand in given)
    except (TypeError, ValueError):
        return None


def ask_of(solver: LoadedPlugin, table: Table, rng: Random) -> Ask:
    games.doing(f"{solver.name} chose an ask")
    given = solver.hooks["ask"](table, rng)
    with suppress(TypeError, ValueError):
        return (legal := table.asks())[legal.index(tuple(given))]  # type: ignore[arg-type]
    raise _illegal(solver, f"asked {given!r:.60}", table)


def answer_of(solver: LoadedPlugin, table: Table, ask: Ask, rng: Random) -> bool:
    games.doing(f"{solver.name} chose an answer")
    given = solver.hooks["answer"](table, ask, rng)
    if given not in table.answers(ask):
        raise _illegal(solver, f"answered {given!r:.60} to {ask}", table)
    return bool(given)


def play(
    seats: Sequence[LoadedPlugin], seed: str, referee: Engine = flow.ENGINE
) -> Iterator[tuple[Table, Turn, Table]]:
    """Each turn of one game, between the tables before and after it."""
    table, turns = start(len(seats), referee), list[Turn]()
    rngs = list(map(Random, seeds(seed, len(seats))))
    while not table.result:
        try:
            ask = ask_of(seats[table.turn], table, rngs[table.turn])
            yes = answer_of(seats[ask.target], table, ask, rngs[ask.target])
        except Fault as fault:
            raise in_game(fault.finding.kind, fault.finding.message, len(seats), turns) from None
        turns.append(Turn(table.turn, ask, yes))
        yield table, turns[-1], (table := table.after(ask, yes))


def winner(seats: Sequence[LoadedPlugin], seed: str) -> int | None:
    *_, (_, _, end) = play(seats, seed)
    return end.winner


def seeds(game: str, players: int) -> list[str]:
    return [f"{game}, seat {seat}" for seat in range(players)]


def in_game(kind: str, message: str, players: int, turns: Sequence[Turn]) -> Fault:
    """A finding, with a transcript of the turns that led to it."""
    people, suits = ([f"{letter}{n}" for n in range(players)] for letter in "PS")
    lines = [f"players: {', '.join(people)}", *(turn.in_words(people, suits) for turn in turns)]
    return Fault(Finding(kind, "\n".join([f"{message} The game so far:", *lines])))


def _illegal(solver: LoadedPlugin, what: str, table: Table) -> Fault:
    said = f"{solver.name} {what} on P{table.turn}'s turn, which is not a legal move."
    return Fault(Finding("illegal_move", said))


def _uncounted(knowledge: object) -> None:
    return None
