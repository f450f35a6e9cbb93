"""Measuring how long an entrant takes to start, and how much memory it then uses."""

import tempfile
import time
from contextlib import ExitStack
from importlib import import_module

import psutil

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import Entrant
from testbed.loading.suites import suite_at
from testbed.model import heartbeat
from testbed.model.loader import loader_of
from testbed.model.plugin_files import recorder
from testbed.model.settings import Settings
from testbed.results.records import Footprint
from testbed.util.files import TABLES_VARIABLE
from testbed.util.system.processes import own_descendants, resident_bytes
from testbed.workers.parallel import in_parallel


def measure_footprint(entrant: Entrant, settings: Settings) -> Footprint:
    """Start the entrant with an empty folder for its tables, and again with what it left there."""
    with tempfile.TemporaryDirectory() as tables, ExitStack() as stack:
        options = {"timed": True, "fresh": True, "environment": {TABLES_VARIABLE: tables}}
        plugins, starts = WorkerPlugins(entrant.source), []
        processes = [
            stack.enter_context(EntrantProcess(plugins, entrant.name, settings, **options))
            for _ in ("cold", "cached")
        ]
        in_parallel(lambda process: process.call(_import_the_testbed), processes, settings)
        for process in processes:
            starts.append(process.call(_start_up, settings.seed))
            process.stop()
            process.wait()  # it may store a table only as it exits
    (cold, _), (cached, memory) = starts
    return Footprint(entrant.name, cold, cached, memory, entrant.variant, entrant.default_variant)


def _import_the_testbed(plugins: WorkerPlugins) -> None:
    """The testbed itself needs these, so the entrant is not charged for importing them."""
    recorder.stop()
    if packages := plugins.sources[0].packages:
        packages.activate()
    suite_at(plugins.sources[0].suite_reference)
    import_module("numpy")
    import_module("cattrs")  # for `Header.read`


def _start_up(plugins: WorkerPlugins, seed: int) -> tuple[float, int]:
    """The seconds to import and start the entrant, and the bytes that its processes then use."""
    process = psutil.Process()

    def reading() -> tuple[float, int]:
        return time.perf_counter(), sum(map(resident_bytes, [process, *own_descendants()]))

    before_import, (suite, plugin, _), after_import = reading(), plugins.loaded(), reading()
    use = loader_of(suite).start_up_probe(plugin, seed)
    assert use is not None
    before_start = reading()
    with suite.plugin_started(plugin):
        after_start = reading()
        heartbeat.doing("being measured for memory")
        use()
        in_use = reading()
    seconds = after_import[0] - before_import[0] + after_start[0] - before_start[0]
    return seconds, max(0, after_import[1] - before_import[1] + in_use[1] - before_start[1])
