"""`testbed profile`: where one plugin's time goes."""

from typing import Any

import click

from testbed.games import options
from testbed.games.options import print_json


@click.command()
@click.argument("plugin")
@click.option("--workload", metavar="NAME", help="For the time by function.  [default: the first]")
@options.variants
@options.seed
@options.limits
@options.plugin_options
@options.as_json
def profile(plugin: str, workload: str | None, as_json: bool, **chosen: Any) -> None:
    """Show where one plugin's time goes.

    For Python, that is by function. For an evaluator with hooks, in Python, C or C++, it is also
    the split between addcard and evaluate.

    Example: testbed profile my_eval.py
    """
    from testbed.profiling import profile_plugin

    found = profile_plugin(plugin, workload, options.settings_from(**chosen))
    if as_json:
        print_json(found.to_json())
    else:
        click.echo(found.text())
