"""The command line, with a file for each command.

A command is a call of the public API, and some printing. It imports what is slow only when it runs,
so that `--help` is instant.
"""

import click

from testbed.cli.bench import bench
from testbed.cli.check import check
from testbed.cli.compare import compare
from testbed.cli.group import TestbedGroup
from testbed.cli.list import list_
from testbed.cli.new import new
from testbed.cli.profile import profile
from testbed.cli.report import report
from testbed.cli.run import run


@click.group(
    cls=TestbedGroup,
    commands=[run, list_, check, bench, profile, report, compare, new],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="card-testbed")
def main() -> None:
    """Find out whether a poker hand evaluator or a card-game solver is right, and how fast it is.

    \b
    Examples:
      testbed run                       check and time everything, and write a report
      testbed check mine.py:score       check your own function, in Python or JavaScript
      testbed run mine.py:score TAB     race it against a built-in evaluator
      testbed compare ./XYZ@HEAD ./XYZ  did a change make it faster?
      testbed eval "As Ks Qs Js Ts"     what is this hand?
      testbed eightoff solve --deal 1   each game has commands of its own

    PLUGIN is a name from `testbed list`, a suite such as poker, a function as FILE:FUNCTION or
    MODULE:FUNCTION, or the path of a .py file with hooks, a C header, a .toml manifest or a folder.
    PLUGIN@REV is that plugin at a git revision, and PLUGIN@A..B is its history.

    Exit status: 0 fine; 1 a check failed or a comparison regressed; 2 bad usage or input, or a
    fault of the machine.
    """
