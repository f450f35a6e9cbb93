"""The exhaustive check of one entrant, as a long job."""

from dataclasses import replace
from typing import Any

from testbed.jobs import run_job
from testbed.jobs.job import Job
from testbed.loading.entrant_process import WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.model import heartbeat
from testbed.model.findings import CheckResult, ExhaustivePlan, Fault, Finding, by_kind
from testbed.model.settings import Settings
from testbed.util import log
from testbed.util.text import long_duration
from testbed.workers.parallel import default_worker_count

_LONG_SECONDS = 60
# A call of a worker costs about 2 ms, so quick shards are put together into calls of this length.
_SECONDS_A_CALL, _MOST_SHARDS_A_CALL = 0.05, 8


def after_exhaustive_check(entrant: Entrant, quick: CheckResult, settings: Settings) -> CheckResult:
    """The quick check's result, completed by the exhaustive check if it planned one and passed."""
    plan, result = quick.exhaustive, replace(quick, exhaustive=None)
    if not plan:
        return result
    if not quick.passed:
        return replace(result, coverage=f"{quick.coverage}; the exhaustive check was not run")

    log.info("Checking %s exhaustively", entrant.label)
    if settings.depth != "exhaustive":
        settings = replace(settings, jobs=default_worker_count(settings))
    # A program's verdict, like a C header's, holds for one compiler or runtime.
    runtime = {key: value for key, value in quick.details.items() if key == "runtime"}
    variant = {"variant": entrant.variant} if entrant.named_variant else {}
    if plan.seconds > _LONG_SECONDS:
        _announce(entrant, plan, settings)
    at_once = _shards_a_call(plan, settings)
    job = Job(
        title=f"checking {entrant.label}",
        identity={"name": "check", **runtime, **variant, **plan.options},
        shards=-(-plan.shards // at_once),
        function=_check_shards,
        arguments=(at_once, plan, settings.seed),
        sources=[entrant.source],
        culprit=entrant.name,
        settings=settings,
        is_check=True,
        preloads=entrant.preloads(settings.seed),
    )
    try:
        findings = [_restored(each) for each in run_job(job, _merge) or ()]
    except Fault as fault:
        return CheckResult(findings=[fault.finding])
    covered = replace(result, cases=plan.cases, coverage=plan.coverage, is_proof=plan.is_proof)
    return replace(covered, findings=by_kind(findings))


def _announce(entrant: Entrant, plan: ExhaustivePlan, settings: Settings) -> None:
    advice = (
        "" if settings.checkpoint else " With --checkpoint FILE, it can be stopped and resumed."
    )
    log.warning(
        "Checking %s on %s cases will take about %s on one core, to be shared by the workers.%s",
        entrant.label,
        f"{plan.cases:,}",
        long_duration(plan.seconds),
        advice,
    )


def _shards_a_call(plan: ExhaustivePlan, settings: Settings) -> int:
    """A checkpoint counts the suite's own shards, so those are never put together for one."""
    if settings.checkpoint or not plan.seconds:
        return 1
    return max(1, min(int(_SECONDS_A_CALL * plan.shards / plan.seconds), _MOST_SHARDS_A_CALL))


def _check_shards(
    plugins: WorkerPlugins, number: int, at_once: int, plan: ExhaustivePlan, seed: int
) -> list[dict[str, Any]]:
    shards, shared = range(plan.shards)[number * at_once :][:at_once], heartbeat.current()
    if shared.block:  # an earlier worker failed in a batch there, and the host asks on which case
        shards, shared.single_cases = shards[shared.block - 1 :][:1], True
    suite, plugin, _ = plugins.started()
    findings: list[Finding] = []
    for shared.block, shard in enumerate(shards, start=1):
        findings += suite.check_shard(plugin, shard, seed, **plan.options)
    shared.block = 0
    return list(map(_stored, findings))


def _merge(total: list[dict[str, Any]], more: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [_stored(finding) for finding in by_kind(map(_restored, total + more))]


def _stored(finding: Finding) -> dict[str, Any]:
    """As a checkpoint keeps it."""
    return finding.to_json() | {"failing": finding.failing}


def _restored(data: dict[str, Any]) -> Finding:
    return replace(Finding.from_json(data), failing=tuple(map(tuple, data.get("failing", ()))))
