"""`testbed run`: check, time and report."""

from pathlib import Path
from typing import Any

import click

import testbed
from testbed.cli import shared
from testbed.games.options import flag


@click.command()
@shared.plugins
@shared.catalogue
@shared.output("reports/latest", "The folder for results.json and the report.")
@flag("--quick", "The quick check, and fewer and shorter rounds.")
@shared.exhaustive
@shared.timing
@shared.common
def run(plugins: tuple[str, ...], output: Path, as_json: bool, **chosen: Any) -> None:
    """Check, time and report in one go.

    Example: testbed run XYZ_eval.h HSH VEC -o my-report
    """
    with shared.printing_an_unfinished_run(as_json):
        results = testbed.run(*plugins, output=output, settings=shared.settings_from(**chosen))
    shared.finish(results, as_json, f"The report is {output / 'index.html'}")
