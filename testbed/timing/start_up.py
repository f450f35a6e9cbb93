"""Measuring how long an entrant takes to start, and how much memory it then uses."""

import tempfile
import time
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


def measure_footprint(entrant: Entrant, settings: Settings) -> Footprint:
    """Start the entrant with an empty folder for its tables, and again with what it left there."""
    with tempfile.TemporaryDirectory() as tables:
        starts = []
        for _ in ("cold", "cached"):
            plugins, variables = WorkerPlugins(entrant.source), {TABLES_VARIABLE: tables}
            with EntrantProcess(
                plugins, entrant.name, settings, timed=True, fresh=True, environment=variables
            ) as process:
                starts.append(process.call(_start_up, settings.seed))
    (cold, _), (cached, memory) = starts
    return Footprint(entrant.name, cold, cached, memory, entrant.variant, entrant.default_variant)


def _start_up(plugins: WorkerPlugins, seed: int) -> tuple[float, int]:
    """The seconds to import and start the entrant, and the bytes that its processes then use."""
    (source,) = plugins.sources
    recorder.stop()
    # The testbed itself needs these, so the entrant is not charged for importing them.
    suite_at(source.suite_reference)
    import_module("numpy")
    import_module("cattrs")  # for `Header.read`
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
