"""What a job's plugins are made of, as a worker has found them.

A checkpoint recognises the plugins by this, and a bundle sends their files to a cluster. So each
file has a name that is the same on any machine.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

from testbed.loading.entrant_process import WorkerPlugins
from testbed.loading.entrants import why_unavailable
from testbed.loading.selection import installed_sources
from testbed.loading.sources import Installed, Source
from testbed.model.plugin import Kind, PluginInfo
from testbed.model.plugin_files import File, file_at, installed_as, recorder
from testbed.model.settings import PluginOptions, call_flags
from testbed.native import C_SRC
from testbed.util import DISTRIBUTION
from testbed.util.errors import Unavailable
from testbed.workers.watching import watcher

#: By the names that `FileNames` gives them.
Files: TypeAlias = dict[str, File]

OURS, INSTALLED = f"<{DISTRIBUTION}>/", "<site-packages>/"


class FileNames:
    """A file's name is its path from the plugin's folder, so the two can be moved together.

    The name of a built-in's file begins with OURS, and that of another package's with INSTALLED.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.folder = next((each.folder for each in sources if not each.is_built_in), Path(os.sep))

    def name_of(self, path: str) -> str:
        for name, folder in _our_folders().items():
            if Path(path).is_relative_to(folder):
                return f"{OURS}{name}/{Path(path).relative_to(folder)}"
        inner = installed_as(path)
        return INSTALLED + inner if inner else os.path.relpath(path, self.folder)

    def path_of(self, name: str) -> Path:
        if name.startswith(OURS):
            package, _, inner = name.removeprefix(OURS).partition("/")
            return _our_folders().get(package, C_SRC / package) / inner
        if name.startswith(INSTALLED):
            paths = [Path(folder, name.removeprefix(INSTALLED)) for folder in sys.path]
            return next((p for p in paths if installed_as(str(p)) and p.exists()), paths[-1])
        return Path(os.path.normpath(self.folder / name))

    def digest_of(self, name: str) -> str | None:
        """As the file is on this machine now. None if there is no such file."""
        found = file_at(str(self.path_of(name)))
        return found.digest if found else None


@cache
def _our_folders() -> dict[str, Path]:
    built_ins = {s.package: s for s in installed_sources() if s.is_built_in}
    return {"c_src": C_SRC.resolve()} | {name: each.folder for name, each in built_ins.items()}


@dataclass(frozen=True)
class Inventory:
    """A job's plugins and their files. `infos` and `kinds` are in the order of `sources`."""

    sources: Sequence[Source]
    infos: Sequence[PluginInfo]
    kinds: Sequence[Kind]
    #: All that they are known to have loaded at this version, in this run or an earlier one.
    files: Files
    #: The digests of the code that they load just to start.
    first_loaded: dict[str, str]
    #: Where Python then looks for modules.
    import_path: Sequence[str]

    def names_and_options(self, options: PluginOptions) -> list[str]:
        """What the plugins are called, and the options that change what they do."""
        words = [source.label for source in self.sources]
        words += [*options.flags, *(Path(name).name for name in options.libraries)]
        return [*words, *call_flags(options)]

    @property
    def revisions(self) -> list[str]:
        """Only an installed plugin's counts."""
        pairs = zip(self.sources, self.infos, strict=True)
        return [info.revision if isinstance(source, Installed) else "" for source, info in pairs]


class JobPlugins(WorkerPlugins):
    """In a worker: a job's plugins, and which of their files the host has been told of."""

    def __init__(self, *sources: Source) -> None:
        super().__init__(*sources)
        self._reported: set[File] = set()

    def inventory(self) -> Inventory:
        """Start the plugins, and say what they are and what they have loaded."""
        plugins = [self.loaded(source).plugin for source in self.sources]
        for source, plugin in zip(self.sources, plugins, strict=True):
            for name in () if isinstance(source, Installed) else plugin.info.data_files:
                if not (path := source.folder / name).exists():
                    raise Unavailable(f"there is no data file {path}, which {plugin.name} lists")
            if not why_unavailable(plugin):  # the first shard will say so
                self.started(source)
        watcher.catch_up()
        names = FileNames(self.sources)
        own = (file for record in recorder.records.values() for file in record.own.values())
        return Inventory(
            self.sources,
            [
                PluginInfo(p.name, revision=p.info.revision, data_files=[*p.info.data_files])
                for p in plugins
            ],
            [plugin.kind for plugin in plugins],
            self.new_files(),
            {names.name_of(file.path): file.digest for file in own if file.role == "code"},
            [os.path.realpath(folder) for folder in sys.path],
        )

    def new_files(self) -> Files:
        watcher.catch_up()
        files = (file for record in recorder.records.values() for file in record.files.values())
        if not (news := [f for f in files if f not in self._reported and f.role != "absent"]):
            return {}
        self._reported.update(news)
        names = FileNames(self.sources)
        return {names.name_of(file.path): file for file in news}
