"""What timing assumes of pyperf's internal --worker option. Run this before raising its bound."""

import json
import subprocess
import sys

TWO_RUNS = """
import json, os, sys
from testbed.util.system.cpus import pinnable_cores
from testbed.timing.measuring import _pyperf_runner

calls, values, runner, core = [], [], _pyperf_runner(), pinnable_cores()[-1:]

def seconds(loops):
    calls.append([loops, os.getpid() == pid, pinnable_cores() == core])
    return 6.0

pid, runner.args.affinity = os.getpid(), "".join(map(str, core)) or None
for runner.args.loops in (1, 3):
    benchmark = runner.bench_time_func(f"workload {len(calls)}", seconds, inner_loops=2)
    values.append([run.values for run in benchmark.get_runs()])
print(json.dumps([calls, values]))
"""


def test_each_run_is_one_call_in_this_process_on_the_chosen_core():
    done = subprocess.run([sys.executable, "-c", TWO_RUNS], capture_output=True, check=True)
    calls, values = json.loads(done.stdout.splitlines()[-1])
    assert calls == [[1, True, True], [3, True, True]]
    assert values == [[[3.0]], [[1.0]]]
