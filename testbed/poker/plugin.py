"""The poker suite's entry point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from testbed import hookimpl

if TYPE_CHECKING:
    import click

    from testbed.games import Suite


@hookimpl
def testbed_commands() -> list[click.Command]:
    from testbed.poker.eval.command import eval_command
    from testbed.poker.library.export import export_command

    return [eval_command, export_command]


@hookimpl
def testbed_suite() -> Suite:
    from testbed.poker.suite import Poker

    return Poker()
