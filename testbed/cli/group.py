"""What holds for every command: how it is found, and how its errors are reported."""

import copy
import logging
import signal
import sys
from typing import Any

import click

from testbed.cli.streams import guarded_streams
from testbed.games.options import JSON_PRINTED, print_json
from testbed.loading.suites import suite_commands
from testbed.model.findings import Fault, Finding, finding_line
from testbed.util import log
from testbed.util.errors import InputError, Unavailable, in_words
from testbed.util.system import STOP_SIGNALS
from testbed.util.text import listing, printable

_INTERRUPTED = 128 + signal.SIGINT


class TestbedGroup(click.Group):
    """The host's commands, and those that the installed suites offer."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *(str(command.name) for command in suite_commands())]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        offered = (command for command in suite_commands() if command.name == cmd_name)
        return self.commands.get(cmd_name) or next(offered, None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name, **command.context_settings), rest)
        return name, command, rest

    def main(self, *arguments: Any, **keywords: Any) -> Any:
        with guarded_streams():
            return super().main(*arguments, **keywords)

    def invoke(self, ctx: click.Context) -> Any:
        """Errors become a message and an exit status here, for every command."""
        log.handlers = [_StandardError()]
        log.setLevel(logging.WARNING)
        for stop in STOP_SIGNALS:  # the same clean stop as Ctrl-C
            if signal.getsignal(stop) == signal.SIG_DFL:  # nohup asks for SIGHUP to be ignored
                signal.signal(stop, signal.default_int_handler)
        # From the words as typed, since the error may be that they cannot be parsed.
        as_json = "--json" in ctx.args

        def tell_in_json(message: str, finding: Finding | None = None) -> None:
            if as_json and not ctx.meta.get(JSON_PRINTED):
                print_json({"error": message, "finding": finding and finding.to_json()})

        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            tell_in_json(error.format_message())
            raise
        except Fault as fault:
            click.echo(finding_line(fault.finding), err=True)
            tell_in_json(fault.finding.message, fault.finding)
            raise SystemExit(1) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            tell_in_json("interrupted")
            raise SystemExit(_INTERRUPTED) from None
        except (InputError, Unavailable) as error:
            message = str(error)
        except OSError as error:
            message = in_words(error)
        except MemoryError:
            message = "this machine has too little memory"
        click.echo(printable(f"Error: {message}"), err=True)
        tell_in_json(message)
        raise SystemExit(2)


def _refuse_repeats(ctx: click.Context, args: list[str]) -> list[str]:
    """Refuse two values for an option that takes one, in this command and its subcommands.

    click would keep the last value and drop the others. So the arguments are first parsed by a copy
    of the command in which every option collects its values. Returns the arguments left over.
    """
    command, collecting = ctx.command, copy.copy(ctx.command)
    collecting.params = [*map(copy.copy, command.params)]
    for parameter in collecting.params:
        parameter.multiple = True
    ctx.resilient_parsing = True  # any other mistake is left for the real parse to report
    given, rest, _ = collecting.make_parser(ctx).parse_args([*args])
    for option in command.params:
        if isinstance(option, click.Option) and not (
            option.multiple or option.is_flag or option.count
        ):
            values = [*dict.fromkeys(map(repr, given.get(option.name or "", ())))]
            if len(values) > 1:
                shown = max(option.opts, key=len)
                raise click.UsageError(f"{shown} takes one value, but got {listing(values)}", ctx)
    while isinstance(command, click.Group) and rest:
        name, subcommand, rest = command.resolve_command(ctx, rest)
        if not subcommand:
            break
        # In a chain, a command's arguments end at the next command's name.
        chained = {"allow_interspersed_args": False} if command.chain else {}
        settings = {**subcommand.context_settings, **chained}
        rest = _refuse_repeats(click.Context(subcommand, ctx, name, **settings), rest)
        if not command.chain:
            break
    return rest


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Not click.echo: a progress bar replaces sys.stderr, so that lines appear above it.
        print(printable(record.getMessage()), file=sys.stderr)
