"""Checking entrants: each in one process, then exhaustively, and then against each other."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from testbed.checking.agreement import cross_check
from testbed.checking.exhaustive import after_exhaustive_check
from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.loading.own_files import OwnFiles, commit_in_working_tree, own_files
from testbed.loading.selection import select
from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.settings import PathLike, Settings
from testbed.util import log
from testbed.util.errors import InputError, MachineError, Unavailable
from testbed.util.files import around_home
from testbed.util.progress import Advance, progress_bars
from testbed.util.run_cache import one_run
from testbed.workers.parallel import in_parallel

#: The result, and the plugin's files if the check got far enough to know them.
_FirstCheck: TypeAlias = tuple[CheckResult, OwnFiles | None]


def check(*plugins: PathLike, settings: Settings | None = None) -> list[CheckResult]:
    """Check the entrants that these names, suites and paths stand for; with none, all of them."""
    settings = settings or Settings()
    with one_run():
        return check_entrants(select(plugins, settings), settings)


def check_entrants(
    entrants: Sequence[Entrant], settings: Settings, *, only_quick: Collection[Entrant] = ()
) -> list[CheckResult]:
    """The entrants in `only_quick` get `--quick`, unless the user asked for another depth."""
    is_long_job = settings.depth == "exhaustive" and not settings.sanitize
    if (settings.scheduler or settings.checkpoint) and not is_long_job:
        raise InputError("--scheduler and --checkpoint go with --exhaustive, without --sanitize")
    if settings.checkpoint and len(entrants) != 1:
        raise InputError("a checkpoint holds the check of one plugin in one variant; name just one")
    if settings.sanitize and not all(map(_can_be_sanitized, entrants)):
        log.warning("--sanitize does nothing for Python plugins, functions and programs.")

    def settings_for(entrant: Entrant) -> Settings:
        depth = "quick" if settings.depth == "auto" and entrant in only_quick else settings.depth
        sanitize = settings.sanitize and _can_be_sanitized(entrant)
        return replace(settings, depth=depth, sanitize=sanitize)

    def first_check(entrant: Entrant) -> _FirstCheck:
        log.info("Checking %s", entrant.label)
        with new_bar(f"checking {entrant.label}") as advance:
            if entrant.fault:
                return CheckResult(findings=[entrant.fault]), None
            return _check_in_one_process(entrant, settings_for(entrant), advance)

    with progress_bars() as new_bar:
        first_results = in_parallel(first_check, entrants, settings)
    results = []
    for entrant, (first, files) in zip(entrants, first_results, strict=True):
        commit = entrant.commit or commit_in_working_tree(entrant.source, files)
        result = after_exhaustive_check(entrant, first, settings_for(entrant))
        results.append(_labelled(replace(result, commit=commit), entrant, settings_for(entrant)))
    return cross_check(results)


def _can_be_sanitized(entrant: Entrant) -> bool:
    return entrant.kind == "hooks" and entrant.language != "Python"


def _check_in_one_process(entrant: Entrant, settings: Settings, advance: Advance) -> _FirstCheck:
    """If a fault ends the check, the result has the findings before it, and then the fault's."""
    with EntrantProcess(
        WorkerPlugins(entrant.source),
        entrant.name,
        settings,
        sanitize=settings.sanitize,
        preloads=entrant.preloads(settings.seed),
        on_progress=advance,
    ) as process:
        try:
            result, files = process.call(_check, settings)
            if result.passed:
                process.dismiss()
                process.wait()
            return result, files
        except MachineError:
            raise
        except (Fault, Unavailable) as error:
            if isinstance(so_far := process.saved, CheckResult):
                return so_far, None
            if isinstance(error, Fault):
                last = process.with_the_failing_case(error, _check, settings).finding
            else:
                last = Finding("unavailable", f"{entrant.name} cannot run here: {error}")
    return CheckResult(findings=[*so_far, last]), None


def _check(plugins: WorkerPlugins, settings: Settings) -> _FirstCheck:
    suite, plugin, _ = plugins.loaded()  # a suite's check starts and stops the plugin itself
    result = suite.check(plugin, settings)
    # Not a subclass, which the host might fail to import.
    return CheckResult(**vars(result)), own_files(plugins)


def _labelled(result: CheckResult, entrant: Entrant, settings: Settings) -> CheckResult:
    sanitized = "; under ASan and UBSan" if settings.sanitize and result.cases else ""
    details = {"language": entrant.language, "summary": entrant.summary, **result.details}
    if entrant.source.packages:
        details["packages"] = entrant.source.packages.versions()
    if installation := _installation(entrant, details):
        details["installation"] = installation
    return replace(
        result,
        name=entrant.name,
        suite=entrant.suite,
        variant=entrant.variant,
        default_variant=entrant.default_variant,
        coverage=result.coverage + sanitized,
        findings=tuple(result.findings),
        details={key: "~".join(around_home(text)) for key, text in details.items()},
    )


def _installation(entrant: Entrant, details: Mapping[str, str]) -> str:
    """What somebody needs who wants to use the entrant, as far as that is known."""
    if packages := entrant.source.packages:
        return packages.installation()
    needs = ["card-testbed"] if entrant.source.is_built_in else []
    if "compiler" in details:
        needs.append(f"a {details['language']} compiler")
    elif entrant.needs_compiler:
        needs.append("a C compiler")
    elif "runtime" in details:
        needs.append(details["runtime"])
    return entrant.installation or " and ".join(needs)
