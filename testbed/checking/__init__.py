"""Checking entrants: the quick check, then the exhaustive one, and then against each other."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from testbed.checking.agreement import cross_check
from testbed.checking.exhaustive import after_exhaustive_check
from testbed.loading.entrants import Entrant, select
from testbed.loading.sources import Source
from testbed.model import heartbeat, saved_findings
from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.settings import PathLike, Settings
from testbed.util import log
from testbed.util.errors import InputError, MachineError, Unavailable
from testbed.util.progress import Advance, progress_bars
from testbed.util.run_cache import one_run
from testbed.workers.parallel import in_parallel
from testbed.workers.supervisor import Worker


def check(*plugins: PathLike, settings: Settings | None = None) -> list[CheckResult]:
    """Check the entrants that these names, suites and paths stand for; with none, all of them."""
    settings = settings or Settings()
    with one_run():
        return check_entrants(select(plugins, settings), settings)


def check_entrants(
    entrants: Sequence[Entrant], settings: Settings, *, briefly: Collection[Entrant] = ()
) -> list[CheckResult]:
    """Those in `briefly` get the quick check, unless the exhaustive one was asked for."""
    is_long_job = settings.depth == "exhaustive" and not settings.sanitize
    if (settings.scheduler or settings.checkpoint) and not is_long_job:
        raise InputError("--scheduler and --checkpoint go with --exhaustive, without --sanitize")
    if settings.checkpoint and len(entrants) != 1:
        raise InputError("a checkpoint holds the check of one plugin in one variant; name just one")
    if settings.sanitize and not all(map(_can_be_sanitized, entrants)):
        log.warning("--sanitize does nothing for Python plugins, functions and programs.")

    def settings_for(entrant: Entrant) -> Settings:
        depth = "quick" if settings.depth == "auto" and entrant in briefly else settings.depth
        sanitize = settings.sanitize and _can_be_sanitized(entrant)
        return replace(settings, depth=depth, sanitize=sanitize)

    def quick_check(entrant: Entrant) -> CheckResult:
        log.info("Checking %s", entrant.label)
        with new_bar(f"checking {entrant.label}") as advance:
            if entrant._fault:
                return CheckResult(findings=[entrant._fault])
            return _quick_check(entrant, settings_for(entrant), advance)

    with progress_bars() as new_bar:
        quick_results = in_parallel(quick_check, entrants, settings)
    results = []
    for entrant, quick in zip(entrants, quick_results, strict=True):
        result = after_exhaustive_check(entrant, quick, settings_for(entrant))
        results.append(_labelled(result, entrant, settings_for(entrant)))
    return cross_check(results)


def _can_be_sanitized(entrant: Entrant) -> bool:
    return entrant._kind == "hooks" and entrant.language != "Python"


def _quick_check(entrant: Entrant, settings: Settings, advance: Advance) -> CheckResult:
    """If a fault ends the check, the result has the findings before it, and then the fault's."""
    outcome = _attempt(entrant, settings, advance)
    if isinstance(outcome, CheckResult):
        return outcome
    fault = outcome.fault
    if outcome.in_batch:  # try batches of one, to learn which case is to blame
        again = _attempt(entrant, settings, advance, failed_block=outcome.block)
        if isinstance(again, _Unfinished):
            fault = again.fault
        elif fault.kind == "crash":
            hint = "No one case causes that, so suspect the batch: as in a read past its end."
            fault = replace(fault, message=f"{fault.message} {hint}")
    return CheckResult(findings=[*outcome.findings, fault])


class _Unfinished(NamedTuple):
    findings: Sequence[Finding]
    fault: Finding
    in_batch: bool
    block: int


def _attempt(
    entrant: Entrant, settings: Settings, advance: Advance, *, failed_block: int | None = None
) -> CheckResult | _Unfinished:
    new_worker = Worker(entrant.name, settings, sanitize=settings.sanitize, on_progress=advance)
    with NamedTemporaryFile() as file, new_worker as worker:
        saved = Path(file.name)
        try:
            result = worker.call(_check_in_worker, entrant._source, settings, saved, failed_block)
            if result.passed:
                worker.finish()
            return result
        except MachineError:
            raise
        except Unavailable as reason:
            fault = Finding("unavailable", f"{entrant.name} cannot run here: {reason}")
            in_batch = False
        except Fault as error:
            fault, in_batch = error.finding, worker.in_batch
        so_far = saved_findings.read(saved)
    if isinstance(so_far, CheckResult):
        return so_far
    return _Unfinished(so_far, fault, in_batch, worker.block)


def _check_in_worker(
    source: Source, settings: Settings, saved: Path, failed_block: int | None
) -> CheckResult:
    heartbeat.current().single_cases = failed_block == 0
    heartbeat.current().block = failed_block or 0
    saved_findings.save_to(saved)
    suite, plugin, _ = source.load()
    result = suite.check(plugin, settings)
    return CheckResult(**vars(result))  # not a subclass, which the host might fail to import


def _labelled(result: CheckResult, entrant: Entrant, settings: Settings) -> CheckResult:
    sanitized = "; under ASan and UBSan" if settings.sanitize and result.cases else ""
    return replace(
        result,
        name=entrant.name,
        suite=entrant.suite,
        variant=entrant.variant,
        default_variant=entrant.default_variant,
        coverage=result.coverage + sanitized,
        findings=tuple(result.findings),
        details={"language": entrant.language, "summary": entrant.summary, **result.details},
    )
