"""The rounds of a timing alone, for tests that need neither the check nor the start-up costs."""

import testbed
from testbed.loading.selection import select
from testbed.timing.rounds import Measurements, Race
from testbed.timing.schedules import SCHEDULES
from testbed.util.run_cache import one_run


def time_in_rounds(plugins, workloads):
    """Every entrant must get a time on each of the workloads."""
    settings = testbed.Settings()
    with one_run():
        entrants = select(plugins, settings)
        suite = entrants[0].load_suite()
        chosen = [each for each in suite.workloads if each.name in workloads]
        racing = [Measurements(each) for each in entrants]
        race = Race(suite.name, racing, chosen, settings, SCHEDULES["normal"], settings.seed)
        race.run(with_start_up=False)
    for each in racing:
        assert (each.fault, len(each.rounds)) == (None, len(workloads))
