"""The suite's entry point."""

from typing import TYPE_CHECKING

from testbed import hookimpl
from testbed.games import Suite

if TYPE_CHECKING:
    import click


@hookimpl
def testbed_commands() -> list["click.Command"]:
    from testbed_eightoff.cli.commands import eightoff

    return [eightoff]


@hookimpl
def testbed_suite() -> Suite:
    from testbed_eightoff.suite import EightOff

    return EightOff()
