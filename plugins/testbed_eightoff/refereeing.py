"""Asking a solver, and replaying its answer before anyone else sees it."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from typing import get_args

from testbed import Settings, games
from testbed.games import Fault, Finding, LoadedPlugin
from testbed_eightoff.board_text import format_board, parse_board
from testbed_eightoff.hookspecs import Limits, Outcome, Verdict
from testbed_eightoff.rules import IllegalMove, Position, numbered_deal, random_deal, replay

HINT_SEARCHES = 200  # a hint from a short solution is seldom a detour


@dataclass(frozen=True)
class Puzzle:
    """A position, and what a message calls it.

    It is `unlisted` if a user cannot deal it again from its title. Then messages show its board.
    """

    title: str
    position: Position
    unlisted: bool = False

    def fault(self, kind: str, message: str) -> Fault:
        board = f"\n{format_board(self.position)}" if self.unlisted else ""
        return Fault(Finding(kind, f"On {self.title}, {message}.{board}"))


def numbered_puzzle(number: int) -> Puzzle:
    return Puzzle(f"deal {number}", numbered_deal(number))


def random_puzzle(seed: int, number: int) -> Puzzle:
    return Puzzle(f"random deal {number} of seed {seed}", random_deal(seed, number))


def solve(
    position: Position,
    solver: str | PathLike[str] = "search",
    limits: Limits | None = None,
    settings: Settings | None = None,
) -> Outcome:
    """A solver's outcome, in single-card moves that the referee has replayed."""
    position = parse_board(format_board(position), "the position")  # no odd card reaches C
    with games.connect("eightoff", solver, settings) as connection:
        return connection.call(decide, Puzzle("this position", position), limits or Limits())[0]


def decide(solver: LoadedPlugin, puzzle: Puzzle, limits: Limits) -> tuple[Outcome, int]:
    """Ask the solver as `play` does, and have a built-in search try to refute any proof."""
    outcome, score = play(solver, puzzle, limits)
    challenge(solver, puzzle, outcome, "search" if outcome.lower_bound is None else "shortest")
    return outcome, score


def challenge(solver: LoadedPlugin, puzzle: Puzzle, claim: Outcome, checker: str) -> None:
    """Raise a Fault if the built-in `checker` refutes a claim of "unsolvable", or a lower bound."""
    if claim.verdict != "unsolvable" and claim.lower_bound is None:
        return
    solve = import_module(f"testbed_eightoff.solvers.{checker}").eightoff_solve
    if solve is solver.hooks["solve"]:
        return
    try:
        outcome, _ = play(LoadedPlugin(f"eightoff.{checker}", {"solve": solve}), puzzle, Limits())
    except games.MachineError:
        raise
    except games.Unavailable:  # the checkers in C need a compiler
        return
    if outcome.verdict != "solved":
        return
    refutation = f"but these moves win: {' '.join(outcome.moves)}"
    if claim.lower_bound is None:
        raise puzzle.fault("false_unsolvable", f"{solver.name} says unsolvable, {refutation}")
    if len(outcome.moves) < claim.lower_bound:
        said = f"{solver.name} says that a win takes {claim.lower_bound} moves or more"
        raise puzzle.fault("false_bound", f"{said}, {refutation}")


def play(solver: LoadedPlugin, puzzle: Puzzle, limits: Limits) -> tuple[Outcome, int]:
    """Ask the solver, and replay its moves. Returns the outcome and the number of cards home."""
    games.doing(f"solving {puzzle.title}")
    return verify_outcome(solver.name, puzzle, solver.hooks["solve"](puzzle.position, limits))


def verify_outcome(name: str, puzzle: Puzzle, outcome: object) -> tuple[Outcome, int]:
    """The outcome with its runs spelt out, and its score. A false one is a Fault."""
    if not isinstance(outcome, Outcome) or outcome.verdict not in get_args(Verdict):
        wanted = f"an Outcome whose verdict is one of {', '.join(get_args(Verdict))}"
        raise puzzle.fault("answer", f"{name} returned {outcome!r:.80}, not {wanted}")
    if isinstance(outcome.moves, str) or not isinstance(outcome.moves, Iterable):
        raise puzzle.fault("answer", f"{name} gave {outcome.moves!r:.40}, not a list of moves")
    try:
        end, moves = replay(puzzle.position, outcome.moves)
    except IllegalMove as illegal:
        raise puzzle.fault("illegal_move", f"{name}'s {illegal}") from None
    if outcome.verdict == "solved" and not end.won:
        said = f"{name} says solved, but its moves leave only {end.score} cards on the foundations"
        raise puzzle.fault("unfinished", said)
    if outcome.verdict == "unsolvable" and end.won:
        raise puzzle.fault("false_unsolvable", f"{name} says unsolvable, but its own moves win")
    if not end.won:
        return Outcome(outcome.verdict, moves), end.score
    bound = outcome.lower_bound
    if bound is not None and type(bound) is not int:
        raise puzzle.fault("answer", f"{name} gave {bound!r:.40} as a lower bound, not an int")
    if bound is not None and bound > len(moves):
        said = f"{name} says that a win takes {bound} moves or more, but its own takes {len(moves)}"
        raise puzzle.fault("false_bound", said)
    return Outcome("solved", moves, bound), end.score
