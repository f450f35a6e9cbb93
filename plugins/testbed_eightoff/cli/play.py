"""`testbed eightoff play`: a game in the terminal."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import click

from testbed import InputError
from testbed.games import SavedGame, counted, options
from testbed_eightoff import par, refereeing
from testbed_eightoff.cli import display
from testbed_eightoff.cli.replies import DoubtfulMove, parse_move
from testbed_eightoff.cli.transcripts import MOST_MOVES, Game, continued
from testbed_eightoff.hookspecs import Limits, Outcome
from testbed_eightoff.rules import HOME, Move, Position, number_of, replay

HELP = """\
Qs            moves that card: home if it can go, else to a column, else to a cell
Qs Ks         puts it on that card. Also: Qs home, Qs cell, Qs 3, Qs a
3 a           moves from column 3 to cell a. Also: 3a, a3, 3h (h is home)
auto          sends home every card that can go, which never spoils a game
hint          gives a move that keeps the game winnable
undo [N]      takes back your last turn, or your last N
save [FILE]   saves the game, now and after every move
board, help, quit"""

_LIMITS = Limits(seconds=5)  # as long as a player should wait


class Session:
    """One player's game. `solve` decides a position."""

    def __init__(
        self, game: Game, solve: Callable[[Position, Limits], Outcome], saved: SavedGame
    ) -> None:
        self._start, self._solve, self._saved = game.start, solve, saved
        #: What `undo` takes back at once: a move, or all those of an `auto`.
        self._turns: list[Sequence[Move]] = [[move] for move in game.moves]
        #: The move that the last reply may have meant, which `yes` plays.
        self._offered: Move | None = None
        self._is_lost = False
        #: The solution behind the last hint. Keeping to it stops hints from going round in circles.
        self._hinted: dict[Position, Move] = {}

    @property
    def _game(self) -> Game:
        return Game(self._start, list(chain.from_iterable(self._turns)))

    def run(self) -> None:
        click.echo("Type a card to move it, or help.")
        number = number_of(self._start)
        if fewest := number and par.recorded()[number - 1]:
            click.echo(f"Par for deal {number} is {fewest} moves of one card. No win is shorter.")
        self._show_and_save()
        with suppress(EOFError):
            while not self._game.position.won:
                options.prompt("> ", self._obey)
            moves = replay(self._start, self._game.moves)[1]
            against_par = f" Par is {fewest}." if fewest else ""
            click.echo(f"You won, in {counted(len(moves), 'move')}.{against_par}")

    def _obey(self, reply: str) -> None:
        word, argument = [*reply.split(maxsplit=1), "", ""][:2]
        offered, self._offered = self._offered, None
        match word.lower():
            case "yes" | "y" if offered:
                self._play([offered])
            case "no" | "n" if offered:
                click.echo("Nothing was moved.")
            case "help" | "?":
                click.echo(HELP)
            case "board":
                click.echo(display.board(self._game.position))
            case "hint":
                self._hint()
            case "undo":
                self._undo(argument or "1")
            case "save":
                self._saved.save_as(argument)
            case "auto":
                self._play(_moves_home(self._game.position))
            case _:
                try:
                    self._play([parse_move(reply, self._game.position)])
                except DoubtfulMove as doubt:
                    self._offered = doubt.move
                    click.echo(doubt)

    def _play(self, moves: Sequence[Move]) -> None:
        if len(self._game.moves) + len(moves) > MOST_MOVES:
            raise InputError(f"a game may have at most {MOST_MOVES:,} moves.")
        position = self._game.position
        for words, _ in display.steps(position, replay(position, moves)[1]):
            click.echo(f"Moved {words}.")
        self._turns.append(moves)
        self._show_and_save()

    def _undo(self, count: str) -> None:
        if not self._turns:
            raise InputError("there is nothing to undo.")
        if count not in map(str, range(1, len(self._turns) + 1)):
            raise InputError(f"undo takes a number from 1 to {len(self._turns)}.")
        del self._turns[-int(count) :]
        self._show_and_save()

    def _hint(self) -> None:
        position = self._game.position
        if position not in self._hinted:
            outcome = self._solve(position, replace(_LIMITS, shorten=refereeing.HINT_SEARCHES))
            if outcome.verdict != "solved":
                click.echo(self._way_back() if self._is_lost else "The solver found no win.")
                return
            befores = [position, *(after for _, after in display.steps(position, outcome.moves))]
            self._hinted = dict(zip(befores, outcome.moves, strict=False))
        words, _ = next(display.steps(position, [self._hinted[position]]))
        click.echo(f"Move {words}.")

    def _show_and_save(self) -> None:
        position = self._game.position
        click.echo(f"\n{display.board(position)}\n")
        self._saved.update(continued(self._saved.resumed, self._game), is_over=position.won)
        was_lost, verdict = self._is_lost, self._solve(position, _LIMITS).verdict
        self._is_lost = verdict == "unsolvable"
        if self._is_lost and not was_lost:
            click.echo(self._way_back())
        elif was_lost and verdict == "solved":
            click.echo("The game can be won again.")

    def _way_back(self) -> str:
        """A message for a lost game, which says how many turns to take back."""
        for count in range(1, len(self._turns) + 1):
            earlier = self._start.after(*chain.from_iterable(self._turns[:-count]))
            if self._solve(earlier, _LIMITS).verdict == "solved":
                undo = "undo" if count == 1 else f"undo {count}"
                return f"The game can no longer be won. Type `{undo}` to go back to where it could."
        if self._solve(self._start, _LIMITS).verdict == "unsolvable":
            return "This game cannot be won, even from its start."
        return "The game can no longer be won."


def _moves_home(position: Position) -> list[Move]:
    moves: list[Move] = []
    while move := next((move for move in position.moves() if move[1] == HOME), None):
        moves.append(move)
        position = position.after(move)
    if not moves:
        raise InputError("no card can go home.")
    return moves
