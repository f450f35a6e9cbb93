"""Which files of a repository are a plugin's own, and so which commit the plugin comes from."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from testbed.loading.entrant_process import WorkerPlugins
from testbed.loading.git import Repository
from testbed.loading.sources import Installed, OtherFile, Source
from testbed.loading.suites import suite_at
from testbed.model.findings import Commit
from testbed.model.loader import loader_of
from testbed.model.plugin_files import is_installed, recorder
from testbed.util.errors import InputError
from testbed.workers.watching import watcher


@dataclass(frozen=True)
class OwnFiles:
    """What a plugin was seen to use, by the paths that those files have in the working tree."""

    #: With the files that an import looked for, since one that appears would be taken.
    files: frozenset[Path]
    #: Whatever is inside these counts too.
    folders: frozenset[Path] = frozenset()

    def include_any(self, paths: Iterable[Path]) -> bool:
        """A path may be that of a folder, as git gives a submodule's or an untracked one's."""
        with_parents = {each for file in self.files for each in (file, *file.parents)}
        return any(
            path in with_parents or not self.folders.isdisjoint((path, *path.parents))
            for path in paths
        )


def own_files(plugins: WorkerPlugins) -> OwnFiles:
    """In a worker, once the plugin has been put to work."""
    watcher.catch_up()
    source = plugins.sources[0]
    seen = recorder.record.files.values() if recorder.record else ()
    files = [source.file, *(Path(file.path) for file in seen if file.role != "written")]
    declared = (source.folder / name for name in plugins.loaded().plugin.info.data_files)
    working = source.export.working_path if source.export else Path
    return OwnFiles(frozenset(map(working, files)), frozenset(map(working, declared)))


def may_be_built_from(source: Source, paths: Iterable[Path]) -> bool:
    """Whether one of these paths of the working tree may matter, though no worker has seen it."""
    if not (isinstance(source, OtherFile) and (suite := suite_at(source.suite_reference))):
        return False
    there = map(source.export.path_for, paths) if source.export else paths
    return any(loader_of(suite).may_be_built_from(source.opened, path) for path in there)


def commit_in_working_tree(source: Source, own: OwnFiles | None) -> Commit | None:
    """HEAD, for a plugin given by path. Without `own`, all in its folder is taken for its own."""
    if isinstance(source, Installed):
        return None
    own = own or OwnFiles(frozenset([source.file]), frozenset([source.folder]))
    with suppress(InputError):  # there is no repository, or no git
        repository = Repository.around(source.file)
        if is_installed(source.file) or not (head := repository.find("HEAD")):
            return None
        changed, untracked = repository.uncommitted()
        # A file that an import did not find is no change, even if its folder is untracked.
        present = replace(own, files=frozenset(filter(os.path.lexists, own.files)))
        has_changes = (
            not repository.has(head, source.file)
            or own.include_any(changed)
            or present.include_any(untracked)
            or may_be_built_from(source, changed)
        )
        return replace(head, has_changes=has_changes)
    return None
