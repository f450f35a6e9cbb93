"""The rounds of a timing alone, for tests that need neither the check nor the start-up costs."""

import testbed
from testbed.loading.selection import select
from testbed.timing.rounds import time_suite
from testbed.util.run_cache import one_run


def time_in_rounds(plugins, workloads, with_baselines=False):
    """Every entrant must get a time on each of the workloads."""
    settings = testbed.Settings()
    with one_run():
        entrants = select(plugins, settings)
        suite = entrants[0].load_suite()
        chosen = [each for each in suite.workloads if each.name in workloads]
        measured = time_suite(
            suite, entrants, chosen, settings, with_start_up=False, with_baselines=with_baselines
        )
    for each in measured:
        assert (each.fault, len(each.turns)) == (None, len(workloads))
