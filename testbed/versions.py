"""Is the new version faster than the old? They are two plugins to race, or two runs' results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from testbed.checking import check_entrants
from testbed.loading.entrants import Entrant
from testbed.loading.paths import exists
from testbed.loading.selection import select
from testbed.model.settings import PathLike, Settings
from testbed.results.comparing import (
    MARGIN_BETWEEN_RUNS,
    Comparison,
    compare_entrants,
    compare_runs,
)
from testbed.results.file import Results, as_results
from testbed.results.noise import MARGIN
from testbed.running import (
    after_timing,
    entrants_in,
    require_known_workloads,
    suites_of,
    workloads_of,
)
from testbed.timing.provenance import environment_of, seed_for_timing
from testbed.timing.rounds import Measurements, Race
from testbed.timing.schedules import SCHEDULES
from testbed.util.errors import InputError
from testbed.util.run_cache import one_run
from testbed.util.text import some_of


def compare(
    old: Results | PathLike,
    new: Results | PathLike,
    *,
    margin: float | None = None,
    settings: Settings | None = None,
) -> Comparison:
    """Check two plugins and race them until it is known which is faster; or compare two runs.

    `margin` is the least change that counts: by default 0.02 for plugins, and 0.1 for runs.
    """
    if margin is not None and not 0 <= margin < float("inf"):
        raise InputError("the margin must be 0 or more")
    plugins = [
        each for each in (old, new) if not isinstance(each, Results) and not _is_results(each)
    ]
    if len(plugins) == 2:
        return _race(plugins, MARGIN if margin is None else margin, settings or Settings())
    if plugins:
        if Path(plugins[0]).suffix and not (exists(plugins[0]) or {":", "@"} & {*str(plugins[0])}):
            raise InputError(f"there is no file {plugins[0]}")
        raise InputError(f"{plugins[0]} is not a results file; give two of those, or two plugins")
    if settings and (settings != Settings() or settings.is_seeded):
        raise InputError(
            "of the options, only --margin, --strict and --json apply to results files"
        )
    margin = MARGIN_BETWEEN_RUNS if margin is None else margin
    return compare_runs(as_results(old), as_results(new), margin)


def _is_results(given: PathLike) -> bool:
    """A results file may have any name, or be a pipe. It begins with a brace, as no plugin does."""
    path = Path(given)
    if path.suffix.lower() == ".json" or str(given) == "-":
        return True
    if not exists(path) or path.is_dir():
        return False
    try:
        if not path.is_file():
            return True
        with path.open("rb") as file:
            return file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    except OSError:
        return True  # so that reading it says why


@one_run()
def _race(plugins: Sequence[PathLike], margin: float, settings: Settings) -> Comparison:
    if not margin:
        raise InputError("the margin must be more than 0, since no two times are exactly the same")
    entrants, seed = _two_entrants(plugins, settings), seed_for_timing(settings)
    suites = suites_of(entrants)
    if suites:
        require_known_workloads(settings.workloads, suites)
    checks = check_entrants(entrants, settings)
    passed = [each for each, check in zip(entrants, checks, strict=True) if check.passed]
    schedule = SCHEDULES[settings.effort].to_compare(
        margin, first_workload_only=not settings.workloads
    )
    measured: list[Measurements] = []
    for suite in suites:
        if len(both := [Measurements(each) for each in entrants_in(suite, passed)]) == 2:
            workloads = workloads_of(suite, settings)
            Race(suite.name_with_variant, both, workloads, settings, schedule, seed).run(
                with_start_up=False
            )
            measured += both
    verdicts = after_timing(checks, measured)
    environment = environment_of(verdicts, settings, seed)
    timings = [timing for each in measured for timing in each.timings()]
    old, new = dict.fromkeys(each.name for each in entrants)
    in_common = Counter((each.variant, each.workload) for each in timings)
    if all(check.passed for check in verdicts) and 2 not in in_common.values():
        raise InputError(f"{old} and {new} do not both take part in any of the workloads")
    return compare_entrants(old, new, verdicts, timings, environment, margin)


def _two_entrants(plugins: Sequence[PathLike], settings: Settings) -> list[Entrant]:
    """Each of the two, once for each variant."""
    entrants = select(plugins, settings)
    names = list(dict.fromkeys(each.name for each in entrants))
    if len(names) == 1:  # a plugin against itself shows how much is noise
        return [*entrants, *(replace(each, name=f"{each.name}_again") for each in entrants)]
    if len(names) != 2:
        advice = "`testbed bench` races any number"
        raise InputError(f"compare takes two plugins, and these are {some_of(names)}; {advice}")
    # A gate must let a change add or repair the plugin, but a mistyped name must not open it.
    is_one_plugin = len({str(plugin).partition("@")[0] for plugin in plugins}) == 1
    if entrants[0].fault and not is_one_plugin:
        raise InputError(f"{plugins[0]} cannot be loaded: {entrants[0].fault.message}")
    old, new = ({f"{e.suite} {e.variant}".strip() for e in entrants if e.name == n} for n in names)
    if old != new and not any(each.fault for each in entrants):
        raise InputError(
            f"{names[0]} plays {some_of(sorted(old))}, and {names[1]} plays {some_of(sorted(new))}"
        )
    return entrants
