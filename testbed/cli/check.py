"""`testbed check`: is a plugin right?"""

import sys
from pathlib import Path
from typing import Any

import click

import testbed
from testbed.cli import shared
from testbed.games import options
from testbed.games.options import flag, print_json
from testbed.model.findings import MOST_FAILING
from testbed.util.text import counted


@click.command()
@shared.plugins
@shared.catalogue
@flag("--quick", "Check only the chosen cases.")
@shared.exhaustive
@flag("--sanitize", "Also look for memory errors and undefined behaviour in C and C++.")
@click.option(
    "--failures",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=f"Write the failing hands as CSV for `eval --file`: up to {MOST_FAILING:,} a finding.",
)
@options.long_job
@shared.common
def check(plugins: tuple[str, ...], failures: Path | None, as_json: bool, **chosen: Any) -> None:
    """Check plugins against the rules and each other.

    An evaluator is proved on every hand if that takes under a minute of CPU time. Any other meets
    chosen hands, and then random ones for a few seconds.

    \b
    Examples:
      testbed check my_eval.py --quick
      testbed check mine.py:score --variant omaha --takes hole-board
      testbed check TAB --exhaustive --checkpoint tab.json
    """
    from testbed.checking.failures import failures_file, write_failures
    from testbed.reporting.history import history_lines
    from testbed.reporting.verdicts import checks_text

    settings = shared.settings_from(**chosen)
    if failures:
        failures_file(failures).require_replaceable()
    checks = testbed.check(*plugins, settings=settings)
    if as_json:
        print_json([each.to_json() for each in checks])
    else:
        click.echo("\n".join([checks_text(checks), *history_lines(checks)]))
    if failures:
        written = counted(write_failures(failures, checks), "failing hand")
        click.echo(f"{failures} has {written}.", err=True)
    sys.exit(0 if all(each.passed for each in checks) else 1)
