"""`testbed bench`: time the plugins, and save a results file."""

from pathlib import Path
from typing import Any

import click

import testbed
from testbed.cli import shared
from testbed.games.options import flag


@click.command()
@shared.plugins
@shared.catalogue
@shared.output("results.json", "The results file, which pyperf also reads.")
@flag("--quick", "The quick check, and fewer and shorter rounds.")
@shared.timing
@shared.common
def bench(plugins: tuple[str, ...], output: Path, as_json: bool, **chosen: Any) -> None:
    """Time the plugins that pass the check.

    Example: testbed bench HSH VEC --workload deal -o results.json
    """
    from testbed.results.file import results_file
    from testbed.running import saving

    settings = shared.settings_from(**chosen)
    results_file(output).require_replaceable()
    with shared.printing_an_unfinished_run(as_json):
        results = testbed.bench(*plugins, settings=settings)
        with saving(results):
            results.save(output)
    shared.finish(results, as_json, f"The results are in {output}")
