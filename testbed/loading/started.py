"""In a worker: the plugins that stay loaded and started between the host's calls."""

import atexit
from contextlib import ExitStack, suppress

from testbed.loading.sources import Loaded, Source
from testbed.model import heartbeat

_loaded: dict[tuple[str, str], Loaded] = {}
_started: set[tuple[str, str]] = set()
_cleanups = ExitStack()


def loaded(source: Source) -> Loaded:
    """The plugin, which is loaded the first time that this worker is asked for it."""
    if _key(source) not in _loaded:
        _loaded[_key(source)] = source.load()
    source.switch_to()
    return _loaded[_key(source)]


def started(source: Source) -> Loaded:
    """The same, and it is also started, until `stop_plugins`."""
    suite, plugin, _ = found = loaded(source)
    if _key(source) not in _started:
        _cleanups.enter_context(suite.plugin_started(plugin))
        _cleanups.callback(source.switch_to)
        _started.add(_key(source))
    heartbeat.doing("running")  # and no longer whatever the last call ended with
    return found


def stop_plugins() -> None:
    """The host calls this after work that went well, so that a failing cleanup is a finding."""
    heartbeat.doing("stopping")
    _started.clear()
    _cleanups.close()


def _key(source: Source) -> tuple[str, str]:
    return source.origin, source.variant


@atexit.register
def _stop_after_a_fault() -> None:
    with suppress(Exception):  # the host has already been told of the first fault
        stop_plugins()
