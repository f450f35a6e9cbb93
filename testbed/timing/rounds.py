"""Timing several entrants in rounds.

A shared machine is slow in spells that last from a tenth of a second to several seconds. So within
a round every entrant stays alive and they take short turns, one at a time: a slow spell then hits
them all alike, and each has several chances to miss it. Between rounds the processes are replaced,
so that a lucky layout of memory counts as noise.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import product

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.model.findings import Fault, Finding
from testbed.model.settings import Effort, Settings
from testbed.model.suite import Quality, Suite, Workload
from testbed.results.records import Footprint, Timing, Turn
from testbed.timing import planning
from testbed.timing.baselines import baselines_for
from testbed.timing.measuring import TimedEntrant, import_libraries
from testbed.timing.planning import Plan, Schedule
from testbed.timing.start_up import measure_footprint
from testbed.util import log
from testbed.util.progress import progress
from testbed.util.system.cpus import pinnable_cores
from testbed.workers.fork_server import ForkServer
from testbed.workers.parallel import in_parallel

# Six rounds are the fewest that give a 95% interval, and nine the fewest that forgive an outlier.
SCHEDULES: dict[Effort, Schedule] = {
    "quick": Schedule(rounds=6, turns=4, turn_seconds=0.003, round_seconds=0.05),
    "normal": Schedule(rounds=9, turns=5, turn_seconds=0.005),
    "rigorous": Schedule(rounds=21, turns=8, turn_seconds=0.02),
}


@dataclass(eq=False)
class Measurements:
    """What has been measured of one entrant. A fault ends its timing, and voids all of it."""

    entrant: Entrant
    is_baseline: bool = False
    plans: Sequence[Plan] = ()
    has_start_up: bool = False
    qualities: dict[str, Quality] = field(default_factory=dict)  # by workload
    footprint: Footprint | None = None
    #: For each workload, the turns of each round.
    turns: dict[str, list[list[Turn]]] = field(default_factory=dict)
    fault: Finding | None = None

    @contextmanager
    def voided_by_a_fault(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.fault, self.footprint, self.turns, self.qualities = fault.finding, None, {}, {}

    def timings(self) -> Iterator[Timing]:
        for plan in self.plans:
            if (name := plan.workload.name) in self.turns:
                yield Timing.from_turns(
                    self.entrant,
                    plan.workload,
                    self.turns[name],
                    baseline=self.is_baseline,
                    quality=self.qualities.get(name),
                )


def time_suite(
    suite: Suite,
    entrants: Sequence[Entrant],
    workloads: Sequence[Workload],
    settings: Settings,
    *,
    with_start_up: bool = True,
    with_baselines: bool = True,
) -> list[Measurements]:
    """Time the entrants in the suite's variant."""
    schedule, rng = SCHEDULES[settings.effort], random.Random(settings.seed)
    measured = [Measurements(entrant) for entrant in entrants]
    if with_baselines:
        measured += [Measurements(each, True) for each in baselines_for(suite, entrants, settings)]
    title = suite.name_with_variant
    steps = 2 + schedule.rounds  # preparing takes about as long as two rounds

    def prepare(each: Measurements) -> None:
        process = EntrantProcess(WorkerPlugins(each.entrant.source), each.entrant.name, settings)
        with each.voided_by_a_fault(), process:
            each.plans, each.qualities, each.has_start_up = process.call(
                planning.prepare, workloads, settings.seed, schedule
            )

    with progress(f"timing {title}") as advance:
        log.info("Timing %s: preparing the workloads", title)
        in_parallel(prepare, measured, settings)  # no time that is taken here is reported
        advance(1 / steps)
        for each in measured:
            if with_start_up and each.has_start_up and not each.is_baseline:
                log.info("Timing %s: the start-up of %s", title, each.entrant.name)
                with each.voided_by_a_fault():
                    each.footprint = measure_footprint(each.entrant, settings)

        for number in range(schedule.rounds):
            log.info("Timing %s: round %d of %d", title, number + 1, schedule.rounds)
            advance((2 + number) / steps)
            running = [each for each in measured if each.plans and not each.fault]
            _time_round(number, rng.sample(running, len(running)), workloads, settings, rng)
    return measured


def _time_round(
    number: int,
    entrants: list[Measurements],
    workloads: Sequence[Workload],
    settings: Settings,
    rng: random.Random,
) -> None:
    def begin(each: Measurements) -> None:
        with each.voided_by_a_fault():
            processes[each].call(TimedEntrant.begin_round, each.plans, settings.seed)
            for plan in each.plans:
                each.turns.setdefault(plan.workload.name, []).append([])

    def still_running() -> list[Measurements]:
        return [each for each in entrants if not each.fault]

    with ExitStack() as stack:
        # The forks of one server share its layout of memory, so each round has a new server.
        stack.callback((server := ForkServer()).stop, at_once=True)
        processes = {
            each: stack.enter_context(_timed_process(each.entrant, settings, server))
            for each in entrants
        }
        in_parallel(begin, entrants, settings)  # nothing is being timed yet

        # A pass that is not a random draw may hold every case there is, so it comes after those.
        turns = [(True, turn) for turn in range(SCHEDULES[settings.effort].turns)] + [(False, 0)]
        for (at_random, turn), workload in product(turns, workloads):
            rng.shuffle(entrants)
            for each in still_running():
                plan = next((plan for plan in each.plans if plan.workload == workload), None)
                if plan and plan.at_random == at_random and turn < plan.turns:
                    with each.voided_by_a_fault():
                        core = _core_for(number + turn)
                        taken = processes[each].call(
                            TimedEntrant.take_turn, workload.name, turn, core
                        )
                        each.turns[workload.name][-1].append(taken)

        for each in still_running():
            with each.voided_by_a_fault():
                processes[each].stop()


def _timed_process(
    entrant: Entrant, settings: Settings, server: ForkServer
) -> EntrantProcess[TimedEntrant]:
    plugins = TimedEntrant(entrant.source)
    preloads = [import_libraries, *entrant.preloads(settings.seed)]
    return EntrantProcess(
        plugins, entrant.name, settings, timed=True, server=server, preloads=preloads
    )


def _core_for(turn: int) -> int | None:
    """Everyone takes a turn on the same core. Turns alternate between two, as one may be busy."""
    cores = pinnable_cores()[:2]
    return cores[turn % len(cores)] if cores else None
