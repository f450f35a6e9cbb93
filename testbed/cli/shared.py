"""The options and the printing that several of the host's commands share."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from testbed.games import options
from testbed.games.options import Function, flag, print_json, together
from testbed.model.settings import Effort, Settings
from testbed.util import log

if TYPE_CHECKING:
    from testbed.results.file import Results


def output(default: str, help: str) -> Callable[[Function], Function]:
    path = click.Path(path_type=Path)
    return click.option("-o", "--output", type=path, default=default, show_default=True, help=help)


plugins = click.argument("plugins", nargs=-1, metavar="[PLUGIN]...")
catalogue = flag("--catalogue", "Add the public libraries of the catalogue, which are downloaded.")
exhaustive = together(
    flag("--exhaustive", "Check every case, however long it takes."),
    flag("--up-to-suits", "With --exhaustive, in Omaha: check boards only up to suit renaming."),
)
timing = together(
    flag("--rigorous", "More and longer rounds, for figures to publish."),
    click.option(
        "--effort",
        type=click.Choice(get_args(Effort)),
        help="How long to time, without changing the check.  [default: normal]",
    ),
    options.repeated("--workload", "workloads", metavar="NAME", help="Time only this workload."),
    options.jobs,
)
common = together(
    options.variants,
    click.option(
        "--seed",
        type=int,
        help="Seed for everything random.  [default: 1 for the check, and a new one for timing]",
    ),
    options.limits,
    options.plugin_options,
    click.option("-v", "--verbose", is_flag=True, help="Print a line on stderr at each step."),
    options.as_json,
)


def settings_from(
    *,
    verbose: bool,
    quick: bool,
    exhaustive: bool = False,
    rigorous: bool = False,
    effort: Effort | None = None,
    seed: int | None = None,
    **chosen: Any,
) -> Settings:
    """For a command that has `common`."""
    if verbose:
        log.setLevel(logging.INFO)
    for other, given in (("--exhaustive", exhaustive), ("--rigorous", rigorous)):
        if quick and given:
            raise click.UsageError(f"--quick and {other} cannot be used together")
    if effort and (quick or rigorous):
        raise click.UsageError("--effort cannot be used together with --quick or --rigorous")
    return options.settings_from(
        depth="quick" if quick else "exhaustive" if exhaustive else "auto",
        effort=effort or ("quick" if quick else "rigorous" if rigorous else "normal"),
        seed=Settings.seed if seed is None else seed,
        **chosen,
    )


@contextmanager
def printing_an_unfinished_run(as_json: bool) -> Iterator[None]:
    """The figures are then in no file, so they are shown before the error."""
    from testbed.running import UnfinishedRun

    try:
        yield
    except UnfinishedRun as error:
        _print(error.results, as_json)
        raise


def finish(results: Results, as_json: bool, where: str) -> None:
    _print(results, as_json)
    click.echo(where, err=True)
    sys.exit(0 if results.passed else 1)


def _print(results: Results, as_json: bool) -> None:
    from testbed.reporting.history import histories
    from testbed.reporting.terminal import results_text

    if as_json:
        found = histories(results.checks, results.timings)
        print_json(results.to_json() | {"histories": [each.to_json() for each in found]})
    else:
        click.echo(results_text([results]))
