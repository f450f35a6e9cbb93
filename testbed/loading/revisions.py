"""From `PLUGIN@REVISION` to the plugin as it was at that commit."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar
from weakref import WeakValueDictionary

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.exports import Export, export
from testbed.loading.git import Repository
from testbed.loading.ignored_files import copy_into, ignored_data, link_packages
from testbed.loading.paths import exists, from_path, is_function, plugins_at
from testbed.loading.sources import Installed, Loaded, Source, Unopened
from testbed.model.findings import Commit, Fault, Finding
from testbed.model.loader import loader_of
from testbed.model.plugin_files import is_installed
from testbed.model.settings import ALL_VARIANTS, PathLike, PluginOptions, Settings, as_names
from testbed.native.library import LINKABLE_SUFFIXES
from testbed.util import log, run_cache
from testbed.util.errors import InputError, MachineError, Unavailable
from testbed.util.files import start_folder, without_local_paths
from testbed.util.importing import file_of_module
from testbed.util.text import listing, some_of

Result = TypeVar("Result")

_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts")
# A tournament may seat one solver several times, and must then get one plugin.
_in_use = WeakValueDictionary[tuple[object, ...], Export]()


def split_revision(given: PathLike) -> tuple[PathLike, str | None]:
    """The plugin, and what follows its `@`. A path and a revision may each have an `@` too."""
    text = os.fspath(given)
    signs = [found.start() for found in re.finditer("(?<=.)@", text)]
    if not signs or _is_there(text):
        return given, None
    # An `@` in the name of a folder that exists is part of the path.
    signs = [n for n in signs if not (os.sep in text[n:] and exists(text[: text.index(os.sep, n)]))]
    after_a_plugin = [n for n in signs if _is_there(text[:n])]
    # The plugin may be gone from the working tree. Then it ends as a file or a function does.
    after_a_file = [n for n in signs if re.search(r"(\.[a-z]+|:[\w.]+)$", text[:n])]
    for n in after_a_plugin[-1:] or after_a_file[:1] or signs[:1]:
        return text[:n], text[n + 1 :]
    return given, None


def _is_there(plugin: str) -> bool:
    place, _, function = plugin.rpartition(":")
    is_a_place = exists(place) or _is_a_module(place)
    return exists(plugin) or (is_a_place and "@" not in function)


def _is_a_module(place: str) -> bool:
    is_a_file = Path(place).suffix.lower() in _SCRIPT_SUFFIXES
    return not is_a_file and all(map(str.isidentifier, place.split(".")))


@dataclass(frozen=True)
class Tracked:
    """A plugin in a repository, and the `revision`, or the range, that the user put after it.

    `path` is its file or folder in the working tree, where it need not exist any more. For
    `MODULE:FUNCTION`, that is the folder from which `module` is imported.
    """

    repository: Repository
    revision: str
    path: Path
    function: str = ""
    module: str = ""

    @classmethod
    def find(cls, plugin: PathLike, revision: str, installed: Sequence[Installed]) -> Self:
        """`installed` has the plugin, if the user gave the name of one."""
        if not revision:
            raise InputError(f"a revision must follow the @, as in {plugin}@HEAD")
        place, function, module = os.fspath(plugin), "", ""
        if installed:
            place = str(_file_of(installed[0]))
        elif is_function(plugin):
            place, _, function = place.rpartition(":")
            if _is_a_module(place):
                module, place = place, str(_import_folder(place))
        if is_installed(place):
            raise InputError(f"{plugin} is installed, so it has no revisions; give its source file")
        path = Path(os.path.normpath(start_folder() / place))
        return cls(Repository.around(path), revision, path, function, module)

    @property
    def label(self) -> str:
        place = self.module or self.path.name
        return f"{place}:{self.function}" if self.function else place

    def file_in(self, place: Callable[[Path], Path] = Path) -> Path:
        """Its file or folder; by default, in the working tree."""
        if not self.module:
            return place(self.path)
        stem = place(self.path).joinpath(*self.module.split("."))
        return stem if stem.is_dir() else stem.with_suffix(".py")

    def sources_at(self, commit: Commit, settings: Settings) -> list[Source]:
        """There are several only for a game's folder. One that cannot be opened is `Unopened`."""
        key = self, commit, repr(settings.options), run_cache.folder.get()
        if known := _in_use.get(key):
            return self._opened(known, settings.options)
        made = _in_use[key] = export(self.repository, commit, f"{self.path} {self.label}")
        ignored = self.repository.ignored()
        link_packages(made, ignored)
        sources = self._opened(made, settings.options)
        # A plugin that makes its own table must make it as it did then. So it gets the working
        # tree's only if it cannot start without.
        data = ignored_data(made, ignored, settings.options) if exists(self._file(made)) else []
        if data and not all(_starts(source, settings) for source in sources):
            for path in data:
                copy_into(made, path)
            sources = self._opened(made, settings.options)
            if all(_starts(source, settings) for source in sources):
                names = some_of([os.path.relpath(path, start_folder()) for path in data])
                said = "%s@%s needs what git ignores, and is given the working tree's %s."
                log.warning(said, self.label, commit.short_id, names)
        if made.lacking:
            said = "%s@%s lacks the submodule %s. If it needs that, fetch the submodule's commits."
            log.warning(said, self.label, commit.short_id, listing(made.lacking))
        return sources

    def require_found(self, sources: Sequence[Source]) -> None:
        """A plugin that none of these revisions has, nor the working tree, is a slip of typing."""
        files = (self._file(source.export) for source in sources if source.export)
        if not any(map(exists, (self.file_in(), *files))):
            what = self.module or os.path.relpath(self.path, start_folder())
            raise InputError(f"there is no {what}, at {self.revision} or in the working tree")

    def _file(self, made: Export) -> Path:
        return self.file_in(made.path_for)

    def _opened(self, made: Export, options: PluginOptions) -> list[Source]:
        file, at = self._file(made), f"@{made.commit.short_id}"

        def unopened(kind: str, message: str) -> list[Source]:
            finding = Finding(kind, without_local_paths(message))
            return [
                Unopened(self.label + at, f"{file}:{self.function}", file, finding, export=made)
            ]

        if not exists(file):
            name = self.file_in().name
            return unopened("missing", f"{name} does not exist at {made.commit.short_id}.")
        try:
            sources = self._open(made.path_for(self.path), _options_for(made, options))
        except InputError as error:
            self._require_sound(options)
            return unopened("import" if self.function else "compile", f"{error}.")
        return [replace(each, label=each.label + at, export=made) for each in sources]

    def _open(self, path: Path, options: PluginOptions) -> list[Source]:
        if self.module:
            return [from_path(f"{self.module}:{self.function}", options, path)]
        plugin = f"{path}:{self.function}" if self.function else path
        return [from_path(each, options) for each in plugins_at(plugin)]

    def _require_sound(self, options: PluginOptions) -> None:
        """An option that also spoils the working tree's plugin is no fault of the revision."""
        try:
            self._open(self.path, PluginOptions())
        except InputError:
            return
        self._open(self.path, options)


def attempt(
    source: Source, settings: Settings, work: Callable[[WorkerPlugins, Settings], Result]
) -> Result | Finding:
    """What `work` returns in a new worker, or else what stopped it."""
    if isinstance(source, Unopened):
        return source.finding
    try:
        with EntrantProcess(WorkerPlugins(source), "It", settings) as process:
            return process.call(work, settings)
    except MachineError:
        raise
    except Unavailable as reason:
        return Finding("unavailable", str(reason))
    except Fault as fault:
        return fault.finding


def _starts(source: Source, settings: Settings) -> bool:
    return attempt(source, settings, _start) is None


def _start(plugins: WorkerPlugins, settings: Settings) -> None:
    suite, plugin, _ = next(in_each_variant(plugins, settings))
    with suite.plugin_started(plugin):
        if first_use := loader_of(suite).start_up_probe(plugin, settings.seed):
            first_use()


def in_each_variant(plugins: WorkerPlugins, settings: Settings) -> Iterator[Loaded]:
    """In a worker: the plugin, loaded for each variant that it is likely to be asked to play."""
    default = plugins.loaded()
    own, asked = as_names(default.plugin.info.variants), as_names(settings.variant)
    named = [name for name in asked if name in own or not (own or name == ALL_VARIANTS)]
    variants = own if own and ALL_VARIANTS in asked else named or own[:1]
    if not (default.suite.variant and variants):
        yield default
    else:
        yield from (replace(plugins.sources[0], variant=name).load() for name in variants)


def _options_for(made: Export, options: PluginOptions) -> PluginOptions:
    """With each path that is inside the repository taken from the revision."""

    def library(given: PathLike) -> PathLike:
        is_file = Path(given).suffix in LINKABLE_SUFFIXES or Path(given).name != str(given)
        return made.path_for(given) if is_file else given

    def flag(given: str) -> str:
        found = re.fullmatch("(-I|-L|-isystem|-iquote)(.+)", given)
        return f"{found[1]}{made.path_for(found[2])}" if found else given

    return replace(
        options,
        sources=tuple(map(made.path_for, options.sources)),
        include=tuple(map(made.path_for, options.include)),
        flags=tuple(map(flag, options.flags)),
        libraries=tuple(map(library, options.libraries)),
        workdir=options.workdir and made.path_for(options.workdir),
    )


def _import_folder(module: str) -> Path:
    """Where the module is imported from. If it is gone, that is where its package is, or here."""
    for name in (module, module.partition(".")[0]):
        with suppress(InputError):
            file = file_of_module(name, start_folder())
            return file.parents[name.count(".") + (file.stem == "__init__")]
    return start_folder()


def _file_of(plugin: Installed) -> Path:
    module, _, attribute = plugin.reference.partition(":")
    if attribute not in ("", "plugin"):
        raise InputError(f"to take {plugin.label} at a revision, give its file, and not its name")
    return file_of_module(module, start_folder())
