"""Timing several entrants in rounds.

A shared machine changes speed all the time. So within a round every entrant stays alive, and they
take many short turns, one at a time: whatever slows one then slows its rivals too. Each round has
new processes and new cases, so that luck in either shows as noise between the rounds.
"""

import heapq
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TypeAlias

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.model.findings import Fault, Finding
from testbed.model.settings import Settings
from testbed.model.suite import Quality, Workload
from testbed.results.noise import FEWEST_ROUNDS
from testbed.results.records import Footprint, Round, Timing
from testbed.timing import planning
from testbed.timing.disturbances import without_disturbed_turns
from testbed.timing.measuring import TimedEntrant, import_libraries
from testbed.timing.plans import Plan, final_plans
from testbed.timing.schedules import Schedule
from testbed.timing.solver_cases import make_cases
from testbed.timing.start_up import measure_footprint
from testbed.util import log
from testbed.util.progress import progress
from testbed.util.system.cpus import pinnable_cores
from testbed.workers.parallel import in_parallel
from testbed.workers.turns import Waiting

_TimedProcess: TypeAlias = EntrantProcess[TimedEntrant]


@dataclass(eq=False)
class Measurements:
    """What has been measured of one entrant. A fault ends its timing, and voids all of it."""

    entrant: Entrant
    is_baseline: bool = False
    has_start_up: bool = False
    footprint: Footprint | None = None
    fault: Finding | None = None
    # These three are by the workload's name.
    plans: dict[str, Plan] = field(default_factory=dict)
    qualities: dict[str, Quality] = field(default_factory=dict)
    rounds: dict[str, list[Round]] = field(default_factory=dict)

    @contextmanager
    def voided_by_a_fault(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.fault, self.footprint, self.plans, self.rounds = fault.finding, None, {}, {}

    def timing(self, workload: str) -> Timing:
        plan = self.plans[workload]
        return Timing.from_rounds(
            self.entrant,
            plan.workload,
            self.rounds[workload],
            at_random=plan.at_random,
            baseline=self.is_baseline,
            quality=self.qualities.get(workload),
        )

    def timings(self) -> list[Timing]:
        return [self.timing(workload) for workload in self.plans if workload in self.rounds]


@dataclass
class Race:
    """Entrants of one suite in one variant. All the cases follow from `seed`."""

    title: str
    entrants: Sequence[Measurements]
    workloads: Sequence[Workload]
    settings: Settings
    schedule: Schedule
    seed: int

    def __post_init__(self) -> None:
        self._order = random.Random(self.seed)
        # They are small, since a game may multiply one to make a seed of 32 bits.
        self._seeds = count(self._order.randrange(2, 2**18))
        #: The seconds on the clock that each workload's rounds have taken.
        self._spent = defaultdict[str, float](float)
        self._usual_seconds = 0.0

    def run(self, *, with_start_up: bool) -> None:
        with progress(f"timing {self.title}") as advance:
            log.info("Timing %s: calibrating", self.title)
            self._plan()
            for each in self.entrants if with_start_up else ():
                if each.has_start_up and not (each.is_baseline or each.fault):
                    log.info("Timing %s: the start-up of %s", self.title, each.entrant.name)
                    with each.voided_by_a_fault():
                        each.footprint = measure_footprint(each.entrant, self.settings)

            self._run_rounds(advance)

    def _run_rounds(self, advance: Callable[[float], object]) -> None:
        unfinished = [each.name for each in self.workloads if self._taking_part_in(each.name)]
        start, number, usual = time.monotonic(), 0, self.schedule.usual_rounds
        while unfinished:
            number += 1
            log.info("Timing %s: round %d of %s", self.title, number, ", ".join(unfinished))
            self._round(unfinished, _core_for(number))
            advance(number / (max(number, usual) + 1))
            elapsed = time.monotonic() - start
            if number <= usual:
                self._usual_seconds = elapsed
            if number >= usual:
                unfinished = [name for name in unfinished if self._has_time_left(name, elapsed)]
            elif number >= FEWEST_ROUNDS:
                unfinished = [name for name in unfinished if self._seconds_for(name)]

    def _plan(self) -> None:
        seeds = next(self._seeds), self.settings.seed

        def prepare(each: Measurements) -> None:
            schedule = self.schedule.for_a_baseline() if each.is_baseline else self.schedule
            with self._untimed_process(each) as process:
                plans, each.qualities, each.has_start_up = process.call(
                    planning.prepare, self.workloads, schedule, *seeds
                )
                each.plans = {plan.workload.name: plan for plan in plans}

        self._in_parallel(prepare, self.entrants)
        for name in (workload.name for workload in self.workloads):
            everyone = self._taking_part_in(name)
            baselines = ([each] for each in everyone if each.is_baseline)
            for rivals in ([each for each in everyone if not each.is_baseline], *baselines):
                plans = final_plans([each.plans[name] for each in rivals], self.schedule)
                for each, plan in zip(rivals, plans, strict=True):
                    each.plans[name] = plan

    def _seconds_for(self, workload: str) -> float:
        timings = [each.timing(workload) for each in self._taking_part_in(workload)]
        return self.schedule.seconds_for(timings, self._usual_seconds)

    def _has_time_left(self, workload: str, elapsed: float) -> bool:
        """The first workload may use the whole budget, and each of the others only its share."""
        seconds = self._seconds_for(workload)
        if workload == self.workloads[0].name or self.schedule.is_for_two_versions:
            return elapsed < seconds
        has_its_share = self._spent[workload] > seconds / len(self.workloads)
        return elapsed < self.schedule.budget_seconds and not has_its_share

    def _round(self, names: Sequence[str], core: int | None) -> None:
        seed = next(self._seeds)
        entrants = [each for each in self.entrants if each.plans.keys() & {*names}]
        processes: dict[Measurements, _TimedProcess] = {}

        def begin(each: Measurements) -> None:
            cases = {}
            if plans := [p for name, p in each.plans.items() if p.uses_solver and name in names]:
                with self._untimed_process(each) as process:
                    cases = process.call(make_cases, plans, seed)
            # A warm-up was planned to follow those of the workloads before it, timed or not.
            needed = [p for name, p in each.plans.items() if p.at_random or name in names]
            processes[each].call(TimedEntrant.begin_round, needed, seed, cases)

        with ExitStack() as stack:
            for each in self._order.sample(entrants, len(entrants)):
                preloads = [import_libraries, *each.entrant.preloads(self.settings.seed)]
                plugins, name = TimedEntrant(each.entrant.source), each.entrant.name
                process = EntrantProcess(
                    plugins, name, self.settings, timed=True, preloads=preloads
                )
                processes[each] = stack.enter_context(process)
            self._in_parallel(begin, entrants)
            # Cases in order may be all that there are, so no random draw would be new after them.
            for name in sorted(names, key=self._has_cases_in_order):
                start = time.monotonic()
                self._take_turns(name, processes, core)
                self._spent[name] += time.monotonic() - start
            self._in_parallel(lambda each: processes[each].stop(), entrants)

    def _has_cases_in_order(self, workload: str) -> bool:
        return not all(each.plans[workload].at_random for each in self._taking_part_in(workload))

    def _take_turns(
        self, workload: str, processes: Mapping[Measurements, _TimedProcess], core: int | None
    ) -> None:
        """Each entrant says where its next turn falls in the round, and the earliest goes next."""
        queue: list[tuple[float, float, Measurements]] = []
        rounds: dict[Measurements, Round] = {}

        def step(each: Measurements, call: Callable[[], Waiting | Round]) -> None:
            with each.voided_by_a_fault():
                if isinstance(reply := call(), Waiting):
                    heapq.heappush(queue, (reply.place, self._order.random(), each))
                else:
                    rounds[each] = reply

        for each in self._taking_part_in(workload):
            step(each, partial(processes[each].call, TimedEntrant.take_turns, workload, core))
        while queue:
            each = heapq.heappop(queue)[-1]
            step(each, processes[each].resume)
        for each, its in zip(rounds, without_disturbed_turns([*rounds.values()]), strict=True):
            each.rounds.setdefault(workload, []).append(its)

    def _taking_part_in(self, workload: str) -> list[Measurements]:
        return [each for each in self.entrants if workload in each.plans]

    def _untimed_process(self, each: Measurements) -> EntrantProcess[WorkerPlugins]:
        entrant = each.entrant
        preloads = entrant.preloads(self.settings.seed)
        return EntrantProcess(
            WorkerPlugins(entrant.source), entrant.name, self.settings, preloads=preloads
        )

    def _in_parallel(
        self, step: Callable[[Measurements], object], entrants: Sequence[Measurements]
    ) -> None:
        """For a step that is not timed."""

        def unless_it_fails(each: Measurements) -> None:
            with each.voided_by_a_fault():
                step(each)

        in_parallel(unless_it_fails, [each for each in entrants if not each.fault], self.settings)


def _core_for(round_number: int) -> int | None:
    """Everyone takes turns on the same core. Rounds alternate between two, as one may be busy."""
    cores = pinnable_cores()[:2]
    return cores[round_number % len(cores)] if cores else None
