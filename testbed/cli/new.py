"""`testbed new`: write a working plugin to start from."""

import click

import testbed
from testbed.games import options
from testbed.games.options import print_json


@click.command()
@click.argument("kind")
@click.argument("name")
@click.option(
    "--variant", metavar="NAME", help="The poker variant that it plays.  [default: holdem]"
)
@options.as_json
def new(kind: str, name: str, variant: str | None, as_json: bool) -> None:
    """Write a working plugin to start from, in ./NAME/.

    KIND is python, c, cpp, js, rust, java or go for an evaluator, equity for a calculator, the
    name of a game for a solver, or the word game for a new game.

    Example: testbed new c XYZ
    """
    files = testbed.new(kind, name, variant=variant)
    if as_json:
        print_json([str(file) for file in files])
    else:
        click.echo("\n".join([*map(str, files), f"Next: testbed check ./{name}"]))
