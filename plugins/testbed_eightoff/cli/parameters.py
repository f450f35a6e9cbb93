"""The options that several commands share: which position to take, and how hard to search.

A command collects their values with `**chosen`. Each function here removes the values that it
uses, so that what is left can be passed to `Settings`.
"""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from testbed import InputError, Settings, games
from testbed.games import options
from testbed_eightoff.cli.transcripts import MOVES_HEADING, Game, parse_game, parse_start
from testbed_eightoff.hookspecs import Limits
from testbed_eightoff.refereeing import Puzzle, numbered_puzzle, random_puzzle, solve
from testbed_eightoff.rules import Position

_SEEDS_TO_DRAW = 10**9  # short enough to type again

board = click.argument("file", required=False, type=click.Path(path_type=Path))
which_deal = options.together(
    click.option("--deal", type=int, metavar="N", help="Deal 1..32000, as fc-solve numbers them."),
    click.option("--seed", type=int, help="A random deal from this seed."),
    click.option("--nth", type=int, metavar="K", help="The seed's Kth deal, and not its first."),
)
winnable = click.option(
    "--winnable", is_flag=True, help="Go on to the next deal until one can be won."
)

_SECONDS_FOR_A_PROOF = 60

limits = options.together(
    click.option("--max-positions", "positions", type=int, help="Give up after so many."),
    click.option("--max-seconds", "seconds", type=float, help="Give up after so long on a deal."),
    click.option(
        "--max-memory",
        "memory_mb",
        default=Limits().memory_mb,
        show_default=True,
        help="Give up beyond so many MB.",
    ),
)
shorten = click.option(
    "--shorten", default=0, metavar="N", help="Search N more times, for a shorter solution."
)
shortest = click.option(
    "--shortest",
    is_flag=True,
    help=f"Prove the fewest moves, within --max-seconds, or else {_SECONDS_FOR_A_PROOF} a deal.",
)


def position(chosen: dict[str, Any]) -> Position:
    """The position that the options choose. For a saved game, that is its latest position."""
    return game(chosen).position


def game(chosen: dict[str, Any]) -> Game:
    """The deal, board or saved game that the options choose."""
    a_board = "a board, " if "file" in chosen else ""
    file, deal = chosen.pop("file", None), chosen.pop("deal")
    series, must_win = _seed_and_number(chosen), chosen.pop("winnable", False)
    if [file, deal, series].count(None) != 2:
        raise click.UsageError(f"give one of: {a_board}a deal's number, or --seed")
    if deal is not None:
        return Game(
            _first_winnable(numbered_puzzle, deal) if must_win else numbered_puzzle(deal).position
        )
    if series:
        seed, nth = series
        deals = partial(random_puzzle, seed)
        return Game(_first_winnable(deals, nth) if must_win else deals(nth).position)
    if must_win:
        raise click.UsageError("--winnable chooses a deal, so it does not go with a board")
    if str(file).isdecimal() and not file.exists():
        raise InputError(f"there is no file {file}. Did you mean --deal {file}?")
    return parse_game(games.read_text(file, limit_mb=1), games.file_name(file))


def resumed(text: str, name: str) -> Game:
    saved = parse_game(text, name)
    if not MOVES_HEADING.search(text):  # the moves would be added to somebody's board
        raise InputError(f"{name} is a board, not a saved game; give it without --resume")
    return saved


def is_given(chosen: dict[str, Any]) -> bool:
    return any(chosen.get(key) is not None for key in ("file", "deal", "seed", "nth"))


def draw_a_seed(chosen: dict[str, Any]) -> None:
    """Choose a new random deal, for a player who has named none, and print its seed."""
    chosen["seed"] = random.randrange(_SEEDS_TO_DRAW)
    click.echo(f"Dealing with --seed {chosen['seed']}.", err=True)


def board_in_solution(text: str, name: str) -> Position:
    try:
        return parse_start(text, name)
    except InputError as error:
        if MOVES_HEADING.search(text):  # a saved game, which does start with one
            raise
        advice = "give a board, --deal or --seed, as the solution does not start with a board"
        raise click.UsageError(f"{advice} ({error})") from None


def _first_winnable(deals: Callable[[int], Puzzle], number: int) -> Position:
    while solve((deal := deals(number)).position).verdict != "solved":
        number += 1
        click.echo(f"No win in {deal.title}; trying {deals(number).title}.", err=True)
    return deal.position


def _seed_and_number(chosen: dict[str, Any]) -> tuple[int, int] | None:
    seed, nth = chosen.pop("seed"), chosen.pop("nth")
    if seed is None and nth is None:
        return None
    if nth is not None and nth < 1:
        raise InputError("--nth counts a seed's deals from 1")
    settings = Settings() if seed is None else Settings(seed=seed)
    return settings.seed, nth or 1


def solver(named: str, chosen: dict[str, Any]) -> str:
    """The solver to use. --shortest changes the default solver, and gives that solver more time."""
    if not chosen.pop("shortest"):
        return named
    if chosen["seconds"] is None and chosen["positions"] is None:
        chosen["seconds"] = _SECONDS_FOR_A_PROOF
    return "shortest" if _is_default("solver") else named


def _is_default(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.DEFAULT


def limits_and_settings(chosen: dict[str, Any]) -> tuple[Limits, Settings]:
    """Split the remaining options into the solver's limits and the host's settings."""
    given = Limits(**{key: chosen.pop(key) for key in Limits.__annotations__ if key in chosen})
    # The solver must be able to reach its own cap, and give up, before its process is stopped.
    if _is_default("memory_limit"):
        chosen["memory_limit"] = max(chosen["memory_limit"], 2 * given.memory_mb)
    return given, Settings(**chosen)
