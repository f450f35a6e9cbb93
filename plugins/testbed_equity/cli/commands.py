"""`testbed equity`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from testbed import InputError, Settings
from testbed.games import options


@click.command()
@click.argument("ranges", nargs=-1, required=True, metavar="RANGE RANGE...")
@click.option("--board", multiple=True, metavar="CARDS", help="Up to five cards. Repeatable.")
@click.option("--dead", multiple=True, metavar="CARDS", help="Cards that are gone. Repeatable.")
@click.option(
    "--variant",
    default="holdem",
    show_default=True,
    metavar="NAME",
    help="Such as short-deck or omaha-hilo.",
)
@click.option("--exact", is_flag=True, help="Count every case, however long that takes.")
@click.option("--trials", type=int, metavar="N", help="Sample this many cases.")
@options.seed
@click.option(
    "--by",
    type=click.Choice(["combo", "category", "next-card"]),
    help="Break each player's result down.",
)
@click.option("--grid", is_flag=True, help="Show each starting hand of the first range.")
@click.option(
    "--picture", type=click.Path(path_type=Path), help="Draw the grid, or --by, in a .png or .svg."
)
@click.option("--solver", metavar="NAME", help="A calculator's name or path.  [default: tuned]")
@click.option("-p", "--plugin", help="Run the plain calculator on this evaluator.")
@options.limits
@options.long_job
@options.as_json
def equity(
    ranges: tuple[str, ...],
    board: tuple[str, ...],
    dead: tuple[str, ...],
    variant: str,
    by: str | None,
    grid: bool,
    picture: Path | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Give each poker player's share of the pot, over all the ways the cards can fall.

    It is exact if that takes about two seconds or less, and is otherwise sampled. A RANGE is a
    hand, or random, or a list such as "22+, A2s+, T9s-65s, AKo:0.5", or in Omaha 'AA, KK:$ds'.
    @FILE reads a range from a file, such as one that a solver saved.

    \b
    Examples:
      testbed equity AA KK
      testbed equity AhKh "TT+, AQs+" random --board Qh7h2c
      testbed equity @button.txt @blind.txt --board Jh7s7d
      testbed equity --variant omaha-hilo Ac2cKdKh random
      testbed equity --variant omaha 'AA**' '[T-A][T-A]:$ds' --board Qs9h4d
      testbed equity AhKh QQ --board Jh7h2c --by next-card
      testbed equity random "QQ+, AK" --grid
    """
    from testbed_equity.calculating import Method
    from testbed_equity.cli import display
    from testbed_equity.cli.grid import grid_of
    from testbed_equity.reading import read_question
    from testbed_equity.results import result_of

    how = {name: chosen.pop(name) for name in ("exact", "trials", "solver", "plugin")}
    method = Method(**how, settings=Settings(**chosen))
    if by and grid:
        raise InputError("give either --grid or --by")
    question, seed = read_question(ranges, board, dead, variant), method.settings.seed
    if picture:
        from testbed_equity.cli import pictures

        file = pictures.picture_file(picture)
    if by or not (grid or picture):
        result = result_of(question, method, by)
        _show(result, lambda: display.result_in_words(result, seed), as_json)
        if by and picture:
            pictures.save_breakdown(result, question.matchup, by, file)
    else:
        found = grid_of(question, method)
        _show(found, lambda: display.grid_in_words(found, seed), as_json)
        if picture:
            pictures.save_grid(found, seed, file)


def _show(answer: Any, in_words: Callable[[], str], as_json: bool) -> None:
    if as_json:
        options.print_json(answer.to_json())
    else:
        click.echo(in_words(), color=False if os.environ.get("NO_COLOR") else None)
