"""The options and the output that all commands share. The names in `__all__` are public.

A command collects the values of `limits`, `jobs` and `long_job` with `**chosen`, and hands them to
`testbed.Settings`.
"""

import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any, TypeVar, get_args

import click

from testbed.model.findings import Fault, finding_line
from testbed.model.settings import PluginOptions, Settings, Takes, Winners
from testbed.util.errors import InputError, Unavailable
from testbed.util.progress import progress
from testbed.util.text import printable

__all__ = [
    "as_json",
    "jobs",
    "limits",
    "long_job",
    "print_json",
    "progress",
    "prompt",
    "seed",
    "show",
    "solver",
    "together",
]

Function = TypeVar("Function", bound=Callable[..., Any])
Answer = TypeVar("Answer")

#: A key of click's `Context.meta`. Once it is set, an error must not add a second JSON document.
JSON_PRINTED = "testbed.json_printed"


def together(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several of click's decorators as one."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def repeated(*names: str, metavar: str, help: str) -> Callable[[Function], Function]:
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


def flag(name: str, help: str) -> Callable[[Function], Function]:
    return click.option(name, is_flag=True, help=help)


def _number(name: str, default: float, help: str) -> Callable[[Function], Function]:
    return click.option(name, default=default, show_default=True, help=help)


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed = _number("--seed", int(Settings.seed), "Seed for everything random.")
jobs = click.option("--jobs", type=int, help="Worker processes.  [default: one for each core]")
long_job = together(
    jobs,
    click.option("--scheduler", metavar="ADDRESS", help="Run a long job on this Dask cluster."),
    click.option("--checkpoint", metavar="FILE", help="Save a long job here, and resume from it."),
)
limits = together(
    _number("--timeout", Settings.timeout, "Seconds without progress before a plugin is stopped."),
    _number("--memory-limit", Settings.memory_limit, "MB that a plugin's processes may use."),
)
plugin_options = together(
    flag("--lower-wins", "The plugin given by path has smaller values for better hands."),
    click.option(
        "--cards",
        metavar="SAMPLE",
        help="How the function writes the ten of spades, such as 10s, TS or ST. For the numbers "
        "0..51, suit-major or face-major.  [default: Ts]",
    ),
    click.option(
        "--make-card",
        metavar="FUNCTION",
        help="Turns such a card into the library's own, as in treys:Card.new.",
    ),
    click.option(
        "--takes",
        type=click.Choice(get_args(Takes)),
        help="How the function takes a hand.  [default: list]",
    ),
    flag("--compares", "The function takes two hands, and is positive if the first wins."),
    click.option(
        "--winners",
        type=click.Choice(get_args(Winners)),
        help="The function takes the hands at a table, and returns its winners in this form.",
    ),
    click.option("--value", metavar="NAME", help="The field of its result that holds its answer."),
    click.option("--name", metavar="NAME", help="What to call the function or program."),
    repeated("--source", "sources", metavar="FILE", help="Compile this with the header."),
    repeated("-I", "--include", metavar="FOLDER", help="Look for included files here."),
    repeated("--flag", "flags", metavar="FLAG", help="A compiler flag, as --flag=-DX."),
    repeated("-l", "--library", "libraries", metavar="LIB", help="Link this name or file."),
    click.option("--workdir", metavar="FOLDER", help="Run the header's init in this folder."),
)


variants = repeated(
    "--variant",
    metavar="NAME",
    help="A poker variant, such as omaha; or all.  [default: each plugin's first]",
)


def solver(default: str) -> Callable[[Function], Function]:
    """`--solver`, with `limits`."""
    option = click.option("--solver", default=default, show_default=True, help="A name or a path.")
    return together(option, limits)


def settings_from(**chosen: Any) -> Settings:
    """For a command that has `plugin_options`."""
    options = PluginOptions(**{each.name: chosen.pop(each.name) for each in fields(PluginOptions)})
    return Settings(options=options, **chosen)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))
    if context := click.get_current_context(silent=True):
        context.meta[JSON_PRINTED] = True


def show(result: Answer, in_words: Callable[[Answer], str], as_json: bool) -> None:
    """Print a result as JSON, or else as the text that `in_words` makes of it."""
    if as_json:
        print_json(result)
    else:
        click.echo(printable(in_words(result)))


def prompt(question: str, understand: Callable[[str], Answer]) -> Answer:
    """Ask until `understand` raises no InputError. Raises EOFError at `quit` or end of input.

    At a terminal, the line can be edited, and the up arrow brings back earlier ones.
    """
    if sys.stdin.isatty():
        with suppress(ImportError):  # not every build of Python has it
            import readline  # noqa: F401  Importing it is what makes `input` use it.
    elif isinstance(sys.stdin, io.TextIOWrapper):
        # Accept any line end, and let a bad byte spoil its own line and not a whole buffer.
        with suppress(io.UnsupportedOperation):  # an earlier prompt has done so, and read some
            sys.stdin.reconfigure(newline=None, errors="surrogateescape")
    while True:
        try:
            reply = input(question).strip().removeprefix("\ufeff")
        except (EOFError, KeyboardInterrupt):
            click.echo()  # to end the question's line
            raise
        except UnicodeDecodeError:
            click.echo("That was not UTF-8 text.")
            continue
        if reply.lower() in ("quit", "exit"):
            raise EOFError
        try:
            if reply:
                return understand(reply)
        except (InputError, Unavailable) as error:
            click.echo(printable(f"Sorry: {error}"))
        except Fault as fault:  # a failed hint need not end the person's game
            click.echo(printable(f"Sorry: {finding_line(fault.finding)}"))
