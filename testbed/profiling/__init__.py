"""`testbed profile`: where one entrant's time goes."""

from collections.abc import Sequence

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.loading.selection import select
from testbed.loading.suites import suite_named
from testbed.model.findings import Fault
from testbed.model.settings import Settings
from testbed.model.suite import Workload
from testbed.profiling.by_function import plan_profile, time_by_function
from testbed.profiling.by_hook import time_by_hook
from testbed.reporting.profiles import Profile
from testbed.util import log
from testbed.util.errors import InputError, did_you_mean


def profile_plugin(plugin: str, workload: str | None, settings: Settings) -> Profile:
    """With no `workload`, the time by function is on the first that the entrant takes part in."""
    entrant = _one_entrant(plugin, settings)
    if entrant.kind == "program":
        raise _cannot_profile(entrant)
    workloads, by_function = _workloads(entrant, workload), None
    with EntrantProcess(WorkerPlugins(entrant.source), entrant.name, settings) as process:
        if entrant.language == "Python":
            plan = process.call(plan_profile, workloads, settings.seed)
            if plan.cases:  # the entrant has played these cases, and may remember its answers
                process.stop()
                process.restart()
            by_function = process.call(time_by_function, plan, settings.seed)
        by_hook = process.call(time_by_hook, settings.seed)
        process.stop()
        process.wait()

    if not by_function:
        if not by_hook:
            raise _cannot_profile(entrant)
        if workload not in (None, by_hook.workload):
            log.warning("--workload does nothing for a plugin in %s.", entrant.language)
    return Profile(entrant.name, entrant.suite, by_function, by_hook)


def _cannot_profile(entrant: Entrant) -> InputError:
    what = "a program" if entrant.kind == "program" else "written"
    return InputError(
        f"{entrant.name} is {what} in {entrant.language}, and the testbed can profile only Python "
        f"that it imports, or an evaluator's hooks. Use a profiler for {entrant.language}."
    )


def _one_entrant(plugin: str, settings: Settings) -> Entrant:
    if suite_named(plugin):
        raise InputError(f"{plugin} is a suite. Name one plugin; `testbed list {plugin}` has them.")
    entrants = select([plugin], settings)
    for entrant in entrants:  # there is a second only if it is at fault for having the same name
        if entrant.fault:
            raise Fault(entrant.fault)
    if entrants[1:]:
        raise InputError("a profile is of one plugin in one variant; name just one")
    return entrants[0]


def _workloads(entrant: Entrant, name: str | None) -> Sequence[Workload]:
    suite = entrant.load_suite()
    known = {workload.name: workload for workload in suite.workloads}
    if name is None:
        return suite.workloads
    if name not in known:
        hint = did_you_mean(name, known) or f" Its workloads are {', '.join(known)}."
        raise InputError(f"{suite.name} has no workload {name!r}.{hint}")
    return [known[name]]
