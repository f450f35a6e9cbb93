"""`testbed report`: write a report from results files."""

from pathlib import Path

import click

import testbed
from testbed.cli import shared
from testbed.games import options
from testbed.games.options import print_json


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@shared.output("reports/latest", "The folder for the report.")
@options.as_json
def report(files: tuple[str, ...], output: Path, as_json: bool) -> None:
    """Write HTML, Markdown and CSV from results files.

    Several files are shown side by side.

    Example: testbed report gcc.json clang.json -o my-report
    """
    from testbed.reporting.terminal import results_text

    runs = [testbed.load_results(file) for file in files]
    page = testbed.report(*runs, output=output)
    if as_json:
        print_json([each.to_json() for each in runs])
    else:
        click.echo(results_text(runs))
    click.echo(f"The report is {page}", err=True)
