"""The commands that play many deals: `testbed eightoff survey` and `experiment`."""

import re
from typing import Any

import click

from testbed import InputError
from testbed.games import options
from testbed_eightoff import display, solver_options
from testbed_eightoff.deals import numbered_deal

_GAMES = click.IntRange(1, 10**10)


@click.command()
@click.option("--deals", metavar="A-B", help="These numbered deals.")
@click.option("--games", "count", type=_GAMES, metavar="N", help="The first N deals of --seed.")
@options.seed
@options.solver("search")
@solver_options.shorten
@solver_options.shortest
@solver_options.limits
@options.long_job
@options.as_json
def survey(deals: str | None, count: int | None, solver: str, as_json: bool, **chosen: Any) -> None:
    """Play many deals, for the win rate and the scores.

    Example: testbed eightoff survey --games 100000 --seed 7
    """
    from testbed_eightoff import surveys

    if (count is None) == (deals is None):
        raise click.UsageError("give either --deals A-B or --games N")
    solver = solver_options.solver(solver, chosen)
    limits, settings = solver_options.limits_and_settings(chosen)
    numbers = range(1, count + 1) if count else _range(str(deals))
    result = surveys.survey(solver, numbers, settings.seed if count else None, limits, settings)
    options.show(result, display.survey, as_json)


@click.command()
@click.option("--batches", type=click.IntRange(1, 100_000), default=20, show_default=True)
@options.seed
@options.solver("greedy")
@solver_options.limits
@options.long_job
@options.as_json
def experiment(batches: int, solver: str, as_json: bool, **chosen: Any) -> None:
    """Play batches of 100 random deals, for the mean and variance of their wins.

    Example: testbed eightoff experiment --batches 24
    """
    from testbed_eightoff import surveys

    result = surveys.experiment(solver, batches, *solver_options.limits_and_settings(chosen))
    options.show(result, display.experiment, as_json)


def _range(text: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|\.\.|\u2013)\s*(\d{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise InputError(f"--deals takes a range such as 1-1000, not {text[:40]!r}")
    first, last = int(found[1]), int(found[2] or found[1])
    for end in (first, last):
        numbered_deal(end)  # which refuses a number that is no deal's
    return range(first, last + 1)
