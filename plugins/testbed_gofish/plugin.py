"""The suite's entry point."""

from typing import TYPE_CHECKING

from testbed import hookimpl
from testbed.games import Suite

if TYPE_CHECKING:
    import click


@hookimpl
def testbed_commands() -> list["click.Command"]:
    from testbed_gofish.cli.commands import gofish

    return [gofish]


@hookimpl
def testbed_suite() -> Suite:
    from testbed_gofish.suite import QuantumGoFish

    return QuantumGoFish()
