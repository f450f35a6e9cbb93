"""An entrant's time by hook, with no profiler. This runs in a worker."""

from itertools import count
from statistics import median

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.loader import loader_of
from testbed.model.suite import Task
from testbed.reporting.profiles import ByHook, HookTime
from testbed.timing.passes import lead_in, random_pass

_TURNS = 5
_LEAST_SECONDS = 0.004  # for a pass of all the hooks together
_MOST_ITEMS = 4**8  # few enough that the hooks are timed, and not the memory that holds the cases


def time_by_hook(plugins: WorkerPlugins, seed: int) -> ByHook | None:
    suite, plugin, _ = plugins.started()
    if not (tasks := loader_of(suite).split_by_hook(plugin, seed)):
        return None
    workload = suite.workloads[0]
    numbers = count(2)  # the time by function has had the cases of passes 0 and 1

    def seconds_per_item(task: Task, items: int) -> float:
        timed = random_pass(task, workload, next(numbers), items)
        seconds = timed.time(lead_in(task, workload, next(numbers), items)).total
        timed.verify()
        return max(seconds / timed.items, 1e-15)

    items = 1
    while (
        items < _MOST_ITEMS and items * seconds_per_item(tasks["together"], items) < _LEAST_SECONDS
    ):
        items *= 4
    turns = [{name: seconds_per_item(tasks[name], items) for name in tasks} for _ in range(_TURNS)]
    seconds = {name: median(turn[name] for turn in turns) for name in tasks}
    together, loop = seconds.pop("together"), seconds.pop("loop")
    hooks = [HookTime(hook, each, each / sum(seconds.values())) for hook, each in seconds.items()]
    return ByHook(workload.name, workload.item, hooks, together, loop)
