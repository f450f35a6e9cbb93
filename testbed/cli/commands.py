"""The commands that every suite shares. Each is a call of the public API, and some printing."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

import testbed
from testbed.games import options
from testbed.games.options import Function, flag, print_json, together
from testbed.model.findings import MOST_FAILING
from testbed.model.settings import Effort, Settings
from testbed.model.variants import ALL_VARIANTS
from testbed.util import log
from testbed.util.text import counted, table

if TYPE_CHECKING:
    from testbed.results.records import Results


def _output(default: str, help: str) -> Callable[[Function], Function]:
    path = click.Path(path_type=Path)
    return click.option("-o", "--output", type=path, default=default, show_default=True, help=help)


_plugins = click.argument("plugins", nargs=-1, metavar="[PLUGIN]...")
_exhaustive = together(
    flag("--exhaustive", "Check every case, however long it takes."),
    flag("--up-to-suits", "With --exhaustive, in Omaha: check boards only up to suit renaming."),
)
_timing = together(
    flag("--rigorous", "More and longer rounds, for figures to publish."),
    click.option(
        "--effort",
        type=click.Choice(get_args(Effort)),
        help="How long to time, without changing the check.  [default: normal]",
    ),
    options.repeated("--workload", "workloads", metavar="NAME", help="Time only this workload."),
    options.jobs,
)
_common = together(
    options.variants,
    options.seed,
    options.limits,
    options.plugin_options,
    click.option("-v", "--verbose", is_flag=True, help="Print a line on stderr at each step."),
    options.as_json,
)


@click.command()
@_plugins
@_output("reports/latest", "The folder for results.json and the report.")
@flag("--quick", "The quick check, and fewer and shorter rounds.")
@_exhaustive
@_timing
@_common
def run(plugins: tuple[str, ...], output: Path, as_json: bool, **chosen: Any) -> None:
    """Check, time and report in one go.

    Example: testbed run XYZ_eval.h HSH VEC -o my-report
    """
    with _printing_an_unfinished_run(as_json):
        results = testbed.run(*plugins, output=output, settings=_settings(**chosen))
    _finish(results, as_json, f"The report is {output / 'index.html'}")


@click.command("list")
@_plugins
@options.variants
@options.as_json
def list_(plugins: tuple[str, ...], variant: tuple[str, ...], as_json: bool) -> None:
    """Show the installed plugins, and why any is unavailable.

    Example: testbed list eightoff
    """
    entrants = testbed.list_plugins(*plugins, settings=Settings(variant=variant))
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


@click.command()
@_plugins
@flag("--quick", "Check only the chosen cases.")
@_exhaustive
@flag("--sanitize", "Also look for memory errors and undefined behaviour in C and C++.")
@click.option(
    "--failures",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=f"Write the failing hands as CSV for `eval --file`: up to {MOST_FAILING:,} a finding.",
)
@options.long_job
@_common
def check(plugins: tuple[str, ...], failures: Path | None, as_json: bool, **chosen: Any) -> None:
    """Check plugins against the rules and each other.

    An evaluator is proved on every hand if that takes under a minute of CPU time. Any other meets
    chosen hands, and then random ones for a few seconds.

    \b
    Examples:
      testbed check my_eval.py --quick
      testbed check mine.py:score --variant omaha --takes hole-board
      testbed check TAB --exhaustive --checkpoint tab.json
    """
    from testbed.checking.failures import failures_file, write_failures
    from testbed.reporting.verdicts import checks_text

    settings = _settings(**chosen)
    if failures:
        failures_file(failures).require_replaceable()
    checks = testbed.check(*plugins, settings=settings)
    if as_json:
        print_json([each.to_json() for each in checks])
    else:
        click.echo(checks_text(checks))
    if failures:
        written = counted(write_failures(failures, checks), "failing hand")
        click.echo(f"{failures} has {written}.", err=True)
    sys.exit(0 if all(each.passed for each in checks) else 1)


@click.command()
@_plugins
@_output("results.json", "The results file, which pyperf also reads.")
@flag("--quick", "The quick check, and fewer and shorter rounds.")
@_timing
@_common
def bench(plugins: tuple[str, ...], output: Path, as_json: bool, **chosen: Any) -> None:
    """Time the plugins that pass the check.

    Example: testbed bench HSH VEC --workload deal -o results.json
    """
    from testbed.results.records import results_file
    from testbed.running import saving

    settings = _settings(**chosen)
    results_file(output).require_replaceable()
    with _printing_an_unfinished_run(as_json):
        results = testbed.bench(*plugins, settings=settings)
        with saving(results):
            results.save(output)
    _finish(results, as_json, f"The results are in {output}")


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
    from testbed.reporting.profiles import profile_text

    found = profile_plugin(plugin, workload, options.settings_from(**chosen))
    if as_json:
        print_json(found.to_json())
    else:
        click.echo(profile_text(found))


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_output("reports/latest", "The folder for the report.")
@options.as_json
def report(files: tuple[str, ...], output: Path, as_json: bool) -> None:
    """Write HTML, Markdown and CSV from results files.

    Several files are shown side by side.

    Example: testbed report gcc.json clang.json -o my-report
    """
    from testbed.reporting.terminal import results_text

    runs = [testbed.load_results(file) for file in files]
    page = testbed.report(*runs, output=output)
    if as_json:
        print_json([each.to_json() for each in runs])
    else:
        click.echo(results_text(runs))
    click.echo(f"The report is {page}", err=True)


class _Share(click.types.FloatParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text: Any = str(value).strip().removesuffix("%")
        number = super().convert(text, param, ctx)
        if "%" in str(value):
            return number / 100
        if number >= 1:  # taking 5 for 500% would hide every regression
            self.fail(f"write {number:g}% or {100 * number:g}%, whichever you mean", param, ctx)
        return number


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--margin",
    type=_Share(),
    default=0.1,
    show_default=True,
    help="The least change that counts, as 0.05 or 5%.",
)
@flag("--strict", "Also exit 1 if a benchmark of the old run could not be compared.")
@options.as_json
def compare(old: str, new: str, margin: float, strict: bool, as_json: bool) -> None:
    """Show what got faster or slower; exit 1 on a regression.

    Example: testbed compare main.json branch.json
    """
    from testbed.reporting.terminal import comparison_text

    comparison = testbed.compare(old, new, margin=margin)
    for warning in comparison.warnings:
        log.warning("Warning: %s.", warning)
    if as_json:
        print_json(comparison.to_json())
    else:
        click.echo(comparison_text(comparison))
    sys.exit(1 if comparison.regressed or (strict and comparison.not_compared) else 0)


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


def _settings(
    *,
    verbose: bool,
    quick: bool,
    exhaustive: bool = False,
    rigorous: bool = False,
    effort: Effort | None = None,
    **chosen: Any,
) -> Settings:
    if verbose:
        log.setLevel(logging.INFO)
    for other, given in (("--exhaustive", exhaustive), ("--rigorous", rigorous)):
        if quick and given:
            raise click.UsageError(f"--quick and {other} cannot be used together")
    if effort and (quick or rigorous):
        raise click.UsageError("--effort cannot be used together with --quick or --rigorous")
    return options.settings_from(
        depth="quick" if quick else "exhaustive" if exhaustive else "auto",
        effort=effort or ("quick" if quick else "rigorous" if rigorous else "normal"),
        **chosen,
    )


@contextmanager
def _printing_an_unfinished_run(as_json: bool) -> Iterator[None]:
    """The figures are then in no file, so they are shown before the error."""
    from testbed.running import UnfinishedRun

    try:
        yield
    except UnfinishedRun as error:
        _print(error.results, as_json)
        raise


def _finish(results: Results, as_json: bool, where: str) -> None:
    _print(results, as_json)
    click.echo(where, err=True)
    sys.exit(0 if results.passed else 1)


def _print(results: Results, as_json: bool) -> None:
    from testbed.reporting.terminal import results_text

    if as_json:
        print_json(results.to_json())
    else:
        click.echo(results_text([results]))


ALL = [run, list_, check, bench, profile, report, compare, new]
