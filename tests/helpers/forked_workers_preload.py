"""What the server of forked_workers.py does once, so that no worker has to."""

import gc

import numpy.ma  # noqa: F401

import forked_workers  # noqa: F401
import testbed.checking
import testbed.games.solvers
import testbed.poker.checks.quick
import testbed.poker.evaluators.c_header
import testbed.poker.evaluators.python_hooks
import testbed.poker.workloads
import testbed.timing.start_up
from testbed.loading.suites import each_suite
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.rules.variants import HOLDEM, variant_named
from testbed_evaluators import tab

tab.pet_init()
list(each_suite())
for variant in (HOLDEM, variant_named("omaha")):
    quick_hands(variant, testbed.Settings.seed)
gc.freeze()  # or each worker's collector would touch, and so copy, all of the above
