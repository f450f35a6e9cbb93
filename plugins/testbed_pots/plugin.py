"""The suite's entry point."""

from testbed import hookimpl
from testbed.games import Suite


@hookimpl
def testbed_suite() -> Suite:
    from testbed_pots.suite import Pots

    return Pots()
