"""`testbed compare`: what got faster or slower between two runs."""

import sys
from typing import Any

import click

import testbed
from testbed.games import options
from testbed.games.options import flag, print_json
from testbed.util import log


class _Share(click.types.FloatParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text: Any = str(value).strip().removesuffix("%")
        number = super().convert(text, param, ctx)
        if "%" in str(value):
            return number / 100
        if number >= 1:  # taking 5 for 500% would hide every regression
            self.fail(f"write {number:g}% or {100 * number:g}%, whichever you mean", param, ctx)
        return number


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--margin",
    type=_Share(),
    default=0.1,
    show_default=True,
    help="The least change that counts, as 0.05 or 5%.",
)
@flag("--strict", "Also exit 1 if a benchmark of the old run could not be compared.")
@options.as_json
def compare(old: str, new: str, margin: float, strict: bool, as_json: bool) -> None:
    """Show what got faster or slower; exit 1 on a regression.

    Example: testbed compare main.json branch.json
    """
    from testbed.reporting.terminal import comparison_text

    comparison = testbed.compare(old, new, margin=margin)
    for warning in comparison.warnings:
        log.warning("Warning: %s.", warning)
    if as_json:
        print_json(comparison.to_json())
    else:
        click.echo(comparison_text(comparison))
    sys.exit(1 if comparison.regressed or (strict and comparison.not_compared) else 0)
