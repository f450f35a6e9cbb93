"""The whole pipeline: check, time what passed, and report."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from testbed.checking import check_entrants
from testbed.loading.entrants import Entrant
from testbed.loading.selection import select
from testbed.loading.suites import each_suite
from testbed.model.findings import CheckResult
from testbed.model.settings import PathLike, Settings
from testbed.model.suite import Suite, Workload
from testbed.reporting.folder import report, require_replaceable
from testbed.results.file import Results, as_saved, results_file
from testbed.timing.baselines import baselines_for
from testbed.timing.provenance import command_to_repeat, environment_of, seed_for_timing
from testbed.timing.rounds import Measurements, Race
from testbed.timing.schedules import SCHEDULES
from testbed.util import log
from testbed.util.errors import InputError, MachineError, did_you_mean
from testbed.util.run_cache import one_run


class UnfinishedRun(InputError):
    """A run could not be finished or saved. `results` has what it had measured by then."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results


def bench(*plugins: PathLike, settings: Settings | None = None) -> Results:
    """Time the entrants that pass the check. By default, a built-in one gets the quick check."""
    return _check_and_time(plugins, settings or Settings(), trusts_built_ins=True)


def run(
    *plugins: PathLike, output: PathLike = "reports/latest", settings: Settings | None = None
) -> Results:
    """Check and time the entrants, and write `results.json` and a report into `output`.

    If the machine fails partway, the error has what was measured in its attribute `results`.
    """
    folder, file = Path(output), results_file(Path(output, "results.json"))
    require_replaceable(folder, file)
    results = _check_and_time(plugins, settings or Settings())
    with saving(results):
        with file.rescuing(results.file_text()):  # new results must not be put beside an old report
            require_replaceable(folder, file)
        results.save(file.path)
        log.info("Writing the report")
        report(results, output=output)
    return results


@contextmanager
def saving(results: Results) -> Iterator[None]:
    """If the block cannot write its files, the error carries the results."""
    try:
        yield
    except (InputError, OSError) as error:
        raise UnfinishedRun(str(error), results) from None


@one_run()
def _check_and_time(
    plugins: Sequence[PathLike], settings: Settings, *, trusts_built_ins: bool = False
) -> Results:
    entrants, seed = select(plugins, settings), seed_for_timing(settings)
    command = command_to_repeat(plugins, settings)
    # A results file needs at least one time. So if no entrant can be timed, a baseline still is.
    suites = suites_of(entrants) or [_a_suite_with(settings.workloads)]
    require_known_workloads(settings.workloads, suites)
    built_in = [each for each in entrants if each.source.is_built_in]
    only_quick = [each for each in built_in if trusts_built_ins or each.headline_only]
    checks = {e.label: e for e in check_entrants(entrants, settings, only_quick=only_quick)}

    measured: list[Measurements] = []
    workloads: list[Workload] = []
    failure = ""
    for suite in suites:
        playing = entrants_in(suite, entrants)
        passed = [each for each in playing if checks[each.label].passed]
        headline_only = all(each.headline_only for each in playing)
        only_first = not passed or (headline_only and not settings.workloads)
        if not (chosen := workloads_of(suite, settings)[: 1 if only_first else None]):
            continue
        has_baselines = any(m.is_baseline and m.entrant.suite == suite.name for m in measured)
        try:
            racing = [Measurements(each) for each in passed]
            if not (headline_only and has_baselines):
                racing += [Measurements(b, True) for b in baselines_for(suite, passed, settings)]
            schedule = SCHEDULES[settings.effort]
            race = Race(suite.name_with_variant, racing, chosen, settings, schedule, seed)
            race.run(with_start_up=True)
        except (MachineError, OSError) as error:
            if not any(each.rounds for each in measured):
                raise
            failure = f"{error}. So {suite.name_with_variant} and any later suite were not timed"
            break
        measured += racing
        workloads += chosen

    verdicts = after_timing(checks.values(), measured)
    if not (timings := tuple(timing for each in measured for timing in each.timings())):
        raise InputError("nothing could be timed, not even a baseline; see `testbed check`")
    # With --catalogue, the entrants that the user did not name are the catalogue's.
    own = {e.name for e in entrants if e.is_named or not settings.catalogue}
    results = Results(
        checks=verdicts,
        timings=timings,
        environment=environment_of(verdicts, settings, seed) | {"command": command},
        footprints=tuple(each.footprint for each in measured if each.footprint),
        workloads=tuple(workloads),
        own_entrants=tuple(sorted(own - {each.name for each in built_in})),
    )
    if failure:
        raise UnfinishedRun(failure, as_saved(results))
    return as_saved(results)


def entrants_in(suite: Suite, entrants: Sequence[Entrant]) -> list[Entrant]:
    return [each for each in entrants if (each.suite, each.variant) == (suite.name, suite.variant)]


def workloads_of(suite: Suite, settings: Settings) -> list[Workload]:
    """Those that the user asked for, each marked with its suite and variant."""
    return [
        replace(
            each, suite=suite.name, variant=suite.variant, default_variant=suite.default_variant
        )
        for each in suite.workloads
        if not settings.workloads or each.name in settings.workloads
    ]


def after_timing(
    checks: Iterable[CheckResult], measured: Sequence[Measurements]
) -> tuple[CheckResult, ...]:
    """An entrant that failed while it was being timed has failed its check too."""
    by_label = {check.label: check for check in checks}
    for each in measured:
        label = each.entrant.label
        if each.fault and each.is_baseline:
            log.warning("the baseline %s has no time: %s", label, each.fault.message)
        elif each.fault:
            by_label[label] = replace(by_label[label], findings=(each.fault,))
    return tuple(by_label.values())


def suites_of(entrants: Sequence[Entrant]) -> list[Suite]:
    """Each suite that has an entrant, once for each variant. Installed suites keep their order."""
    order = [*dict.fromkeys([*(s.name for s in each_suite()), *(e.suite for e in entrants)])]
    played = {(each.suite, each.variant): each for each in entrants if each.suite}
    return sorted((e.load_suite() for e in played.values()), key=lambda s: order.index(s.name))


def _a_suite_with(workloads: Sequence[str]) -> Suite:
    return max(each_suite(), key=lambda suite: sum(w.name in workloads for w in suite.workloads))


def require_known_workloads(names: Sequence[str], suites: Sequence[Suite]) -> None:
    known = dict.fromkeys(workload.name for suite in suites for workload in suite.workloads)
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f" The workloads are {', '.join(known)}."
            raise InputError(f"there is no workload {name!r}.{hint}")
