import testbed


@testbed.hookimpl
def pips_info():
    return testbed.SolverInfo("adder", summary="Adds")


@testbed.hookimpl
def pips_double(number):
    return number + number
