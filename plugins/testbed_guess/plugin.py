"""The suite's entry point."""

from typing import TYPE_CHECKING

from testbed import hookimpl
from testbed.games import Suite

if TYPE_CHECKING:
    import click


@hookimpl
def testbed_commands() -> list["click.Command"]:
    from testbed_guess.cli.commands import guess

    return [guess]


@hookimpl
def testbed_suite() -> Suite:
    from testbed_guess.suite import GuessMyCards

    return GuessMyCards()
