"""`testbed compare`: whether a new version is faster or slower than an old one."""

import sys
from typing import Any

import click

import testbed
from testbed.cli import shared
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
    help="The least change that counts, as 0.05 or 5%.  [default: 2%; for results files, 10%]",
)
@flag("--strict", "Also exit 1 if something could not be compared.")
@flag("--quick", "The quick check, and a shorter race.")
@shared.timing
@shared.common
def compare(
    old: str, new: str, margin: float | None, strict: bool, as_json: bool, **chosen: Any
) -> None:
    """Did a change make it faster? Exit 1 on a regression.

    OLD and NEW are two plugins, which are checked and then raced until the answer is known; or two
    results files. The verdict is faster, slower, same or unsure.

    \b
    Examples:
      testbed compare mine.py:score@HEAD mine.py:score
      testbed compare old/XYZ new/XYZ --workload showdown
      testbed compare main.json branch.json
    """
    from testbed.reporting.terminal import comparison_text

    comparison = testbed.compare(old, new, margin=margin, settings=shared.settings_from(**chosen))
    for warning in comparison.warnings:
        log.warning("Warning: %s.", warning)
    if as_json:
        print_json(comparison.to_json())
    else:
        click.echo(comparison_text(comparison))
    sys.exit(1 if comparison.regressed or (strict and comparison.not_compared) else 0)
