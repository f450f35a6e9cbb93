"""`testbed gofish`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from testbed import InputError, Settings, games
from testbed.games import options
from testbed_gofish.facts import MOST_PLAYERS

if TYPE_CHECKING:
    from testbed_gofish.solution import Preferences

_FILE = click.Path(path_type=Path)


@click.group()
def gofish() -> None:
    """Referee, play and solve Quantum Go Fish.

    \b
    Examples:
      testbed gofish play Blue Green Red
      testbed gofish replay game.txt
      testbed gofish tournament lookahead random random
    """


@gofish.command()
@click.argument("file", type=_FILE)
@options.solver("flow")
@options.as_json
def replay(file: Path, solver: str, as_json: bool, **chosen: Any) -> None:
    """Show what is proved after each turn of a transcript.

    Example: testbed gofish replay game.txt
    """
    from testbed_gofish.cli import display

    text = games.read_text(file, limit_mb=1)
    with games.connect("gofish", solver, Settings(**chosen)) as connection:
        result, notes = connection.call(display.replay, text, games.file_name(file), as_json)
    _note(notes)
    options.show(result, str, as_json)


@gofish.command()
@click.argument("seats", nargs=-1, metavar="NAME[=SOLVER]...")
@click.option(
    "--resume",
    type=_FILE,
    metavar="FILE",
    help="Go on from this transcript, and save to it unless --save is given.",
)
@click.option("--save", type=_FILE, metavar="FILE", help="Keep a transcript here, turn by turn.")
@options.seed
@options.solver("lookahead")
def play(
    seats: tuple[str, ...], resume: Path | None, save: Path | None, solver: str, **chosen: Any
) -> None:
    """Play, or referee a real table. --solver gives the hints.

    Each NAME is a person, in order of play. NAME=SOLVER is a computer player, and so is a bare
    random, lookahead or perfect. With --resume, name only the seats that are to change.

    Example: testbed gofish play Blue Green=lookahead Red=perfect
    """
    from testbed_gofish import refereeing
    from testbed_gofish.cli import transcripts
    from testbed_gofish.cli.play import Session
    from testbed_gofish.cli.record import Record
    from testbed_gofish.cli.seats import name_in_transcript, parse_seats, solvers_by_seat

    settings, seated = Settings(**chosen), parse_seats(seats)

    @contextmanager
    def connect(player: str) -> Iterator[games.Connection]:
        with games.connect("gofish", player, settings) as connection:
            connection.call(refereeing.require, "player", len(record.players))
            yield connection

    with ExitStack() as stack:
        saved = stack.enter_context(
            games.SavedGame.open("testbed gofish play", resume=resume, save=save)
        )
        text = saved.resumed if resume else transcripts.as_text(Record.start(n for n, _ in seated))
        record, notes = transcripts.parse(text, str(resume))
        _note(notes)
        solvers = solvers_by_seat(record, seated)
        computers = {seat: stack.enter_context(connect(each)) for seat, each in solvers.items()}
        shown = {seat: name_in_transcript(each) for seat, each in solvers.items()}
        Session(
            replace(record, computers=shown),
            computers,
            partial(connect, solver),
            settings.seed,
            partial(transcripts.continued, text, record),
            saved,
        ).run()


@gofish.command()
@click.argument("players", nargs=-1, metavar="SOLVER...")
@click.option("--games", "played", type=click.IntRange(1, 10**9), default=1200, show_default=True)
@options.seed
@options.limits
@options.long_job
@options.as_json
def tournament(players: tuple[str, ...], played: int, as_json: bool, **chosen: Any) -> None:
    """Seat computer players at one table, and rotate them after each game.

    Example: testbed gofish tournament perfect lookahead random
    """
    from testbed_gofish import tournaments
    from testbed_gofish.cli import display

    if not 2 <= len(players) <= MOST_PLAYERS:
        raise InputError(f"name 2 to {MOST_PLAYERS} players, such as: lookahead random random")
    result = tournaments.tournament(players, played, Settings(**chosen))
    options.show(result, display.tournament, as_json)


@gofish.command()
@click.option("--players", type=int, help="2, 3 or 4.  [default: 3]")
@click.option(
    "--preferences",
    metavar="LISTS",
    help="Let each play for themselves. For each seat in turn, list the other seats, first the one "
    "that it would rather see win, as in 2,3/3,1/1,2.",
)
@click.option("--no-passing", is_flag=True, help="With preferences: no ask that is sure of a no.")
@options.as_json
def solve(players: int | None, preferences: str | None, no_passing: bool, as_json: bool) -> None:
    """Decide whether any seat can force a win, or who wins if each plays for themselves.

    Four players take up to a minute.

    Example: testbed gofish solve --preferences 2,3/1,3/2,1
    """
    from testbed_gofish.cli import display
    from testbed_gofish.solution import Preferences

    if no_passing and preferences is None:
        raise click.UsageError("--no-passing goes with --preferences")
    wishes = (
        None if preferences is None else Preferences(_winners(preferences, players), no_passing)
    )
    # In a worker, since that is where the folder of `perfect`'s cache is known.
    with games.connect("gofish", "perfect") as connection:
        if wishes:
            result = connection.call(_solve_for_themselves, wishes)
        else:
            result = connection.call(_solve, 3 if players is None else players)
    options.show(result, display.best_play if wishes else display.solution, as_json)


@gofish.command()
@click.option("--players", type=click.IntRange(2, 5), default=5, show_default=True)
@click.option("--draws", type=click.IntRange(1, 10**12), default=5_000_000, show_default=True)
@options.seed
@options.as_json
def estimate(players: int, draws: int, seed: int, as_json: bool) -> None:
    """Estimate by sampling how many positions `solve` would find.

    Example: testbed gofish estimate --players 3 --draws 100000
    """
    from testbed_gofish import solution
    from testbed_gofish.cli import display

    with options.progress(f"sampling positions of {players} players") as advance:
        result = solution.estimate(players, draws, seed, advance)
    options.show(result, display.estimate, as_json)


def _solve(perfect: games.LoadedPlugin, players: int) -> dict[str, Any]:
    from testbed_gofish import solution, solution_cache
    from testbed_gofish.rules import Table

    is_kept = players in solution.POSITIONS and players > solution.MOST_SOLVED_AT_ONCE
    solved, positions = (solution_cache.solve_and_keep if is_kept else solution.solve)(players)
    winner, _, beaten = solved.value(Table.start(players))
    return {
        "positions": positions,
        "result": "draw" if winner is None else winner + 1,
        "beaten_by_the_rest": [seat + 1 for seat in sorted(beaten)],
    }


def _winners(text: str, players: int | None) -> list[list[int]]:
    """The lists of `--preferences`, with the seats counted from 0."""
    lists = [each.replace(",", " ").split() for each in text.split("/")]
    if len(lists) != (players or len(lists)) or not 2 <= len(lists) <= 4:
        raise InputError(
            f"--preferences needs a list for each of {players or '2 to 4'} seats, with / between "
            f"them as in 2,3/3,1/1,2, and it has {len(lists)}"
        )
    seats = [str(seat) for seat in range(1, len(lists) + 1)]
    for seat, named in zip(seats, lists, strict=True):
        others = [each for each in seats if each != seat]
        faults = [f"names {each!r:.20}" for each in named if each not in others]
        faults += [f"repeats {each}" for each in others if named.count(each) > 1]
        faults += [f"leaves out {each}" for each in others if each not in named]
        if faults:
            raise InputError(
                f"the list of seat {seat} must have {games.listing(others)}, each once, but it "
                f"{faults[0]}"
            )
    return [list(map(seats.index, named)) for named in lists]


def _solve_for_themselves(perfect: games.LoadedPlugin, wishes: "Preferences") -> dict[str, Any]:
    from testbed_gofish import solution, solution_cache

    players = len(wishes.winners)
    if players > solution.MOST_SOLVED_AT_ONCE:
        solved, positions = solution_cache.solve_aloud(players, wishes)
    else:
        solved, positions = solution.solve(players, preferences=wishes)
    turns, tables = zip(*solution.best_play(solved, wishes), strict=True)
    people, suits = ([f"{letter}{n + 1}" for n in range(players)] for letter in "PS")
    return {
        "positions": positions,
        "result": "draw" if tables[-1].winner is None else tables[-1].winner + 1,
        "line": [
            f"players: {', '.join(people)}",
            *(turn.in_words(people, suits) for turn in turns),
        ],
    }


def _note(notes: Sequence[str]) -> None:
    for note in notes:
        click.echo(games.printable(note), err=True)
