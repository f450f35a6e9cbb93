"""`testbed list`: the installed plugins."""

import click

import testbed
from testbed.cli import shared
from testbed.games import options
from testbed.games.options import print_json
from testbed.model.settings import ALL_VARIANTS, Settings
from testbed.util.text import table


@click.command("list")
@shared.plugins
@shared.catalogue
@options.variants
@options.as_json
def list_(
    plugins: tuple[str, ...], catalogue: bool, variant: tuple[str, ...], as_json: bool
) -> None:
    """Show the installed plugins, and why any is unavailable.

    Example: testbed list eightoff
    """
    settings = Settings(variant=variant, catalogue=catalogue)
    entrants = testbed.list_plugins(*plugins, settings=settings)
    if as_json:
        print_json([entrant.to_json() for entrant in entrants])
        return
    rows = []
    for each in entrants:
        about = (
            each.summary if each.available else f"{each.summary} (unavailable: {each.unavailable})"
        )
        rows.append([each.name, each.suite, each.language, about])
    click.echo(table(["name", "suite", "language", "about"], rows))
    played = dict.fromkeys(name for each in entrants for name in each.variants)
    shown = [name for name in played if not variant or {name, ALL_VARIANTS} & {*variant}]
    if set(shown) - {each.default_variant for each in entrants}:
        rows = [[v, " ".join(e.name for e in entrants if v in e.variants)] for v in shown]
        click.echo(f"\n{table(['variant', 'played by'], rows)}")
