"""From `PLUGIN@A..B` to the plugin at A, and at each later commit that changed it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from testbed.loading.entrant_process import WorkerPlugins
from testbed.loading.own_files import OwnFiles, may_be_built_from, own_files
from testbed.loading.revisions import Tracked, attempt, in_each_variant
from testbed.loading.sources import Source
from testbed.model.findings import Commit, Finding
from testbed.model.settings import Settings
from testbed.util import log
from testbed.util.errors import InputError

#: The most commits that a range may span, and the most of them that may have changed the plugin.
MOST_COMMITS, MOST_CHANGES = 1000, 50


def is_range(plugin: Tracked) -> bool:
    """A single revision can have two dots too, as `:/and so on..` does."""
    return ".." in plugin.revision and not plugin.repository.find(plugin.revision)


def sources_in_range(plugin: Tracked, settings: Settings) -> list[Source]:
    """Oldest first."""
    repository, file = plugin.repository, plugin.file_in().resolve()
    start, *commits = _commits(plugin)
    changes = [repository.changed_between(*pair) for pair in pairwise([start, *commits])]
    # A folder's README is not its plugin, so only the plugin's own file is certain to count.
    _require_few(sum(file in paths for paths in changes), plugin)

    versions = [_Version(plugin, start, settings)]
    for commit, paths in zip(commits, changes, strict=True):
        if (last := versions[-1]).is_changed_by(paths):
            versions.append(_Version(plugin, commit, settings))
        elif last.is_in_doubt and paths:
            version = _Version(plugin, commit, settings)
            if version.use != last.use or any(v.was_seen_to_use(paths) for v in versions):
                versions.append(version)
        _require_few(len(versions) - 1, plugin)
    sources = [version.source for version in versions]
    plugin.require_found(sources)
    if not sources[1:]:
        log.warning("no commit in %s changed %s.", plugin.revision, plugin.label)
    return sources


def _commits(plugin: Tracked) -> list[Commit]:
    """The starting point, and then the commits of the range."""
    if "..." in plugin.revision:
        raise InputError(f"a range has two dots, as in v1..HEAD, and {plugin.revision} has three")
    repository, (first, _, last) = plugin.repository, plugin.revision.partition("..")
    start, end = repository.commit(first or "HEAD"), repository.commit(last or "HEAD")
    commits = repository.commits_between(start, end, MOST_COMMITS + 1)
    if not commits:
        raise InputError(f"the range {plugin.revision} has no commits; the older end comes first")
    if len(commits) > MOST_COMMITS:
        raise InputError(
            f"the range {plugin.revision} has more than the limit of {MOST_COMMITS:,} commits"
        )
    # That is A, unless A has moved on since B branched off. The first commit must not be blamed
    # for lacking what A has gained since.
    return [repository.parent(commits[0]) or start, *commits]


def _require_few(changes: int, plugin: Tracked) -> None:
    if changes > MOST_CHANGES:
        raise InputError(
            f"more than the limit of {MOST_CHANGES} commits in {plugin.revision} changed "
            f"{plugin.label}; give a shorter range"
        )


class _Version:
    """The plugin at one commit. It stays the same until one of the files that it uses changes."""

    def __init__(self, plugin: Tracked, commit: Commit, settings: Settings) -> None:
        self.source, *others = plugin.sources_at(commit, settings)
        if others:
            raise InputError(f"a range is of one plugin, and {plugin.label} holds several")
        assert self.source.export
        self._file = self.source.export.working_path(self.source.file)
        self._settings = settings

    @cached_property
    def use(self) -> OwnFiles | Finding:
        """Its files, or else what stopped it. This takes a check, so it is asked only if needed."""
        return attempt(self.source, self._settings, _files_used_in_a_check)

    @property
    def is_in_doubt(self) -> bool:
        """Whether any file at all might mend it, since it stopped before its files were known."""
        return isinstance(self.use, Finding) and self.use.kind != "missing"

    def is_changed_by(self, paths: Sequence[Path]) -> bool:
        is_there = self.source.file.exists()  # or else it may be a folder that is yet to come
        if self._file in paths or (not is_there and any(self._file in p.parents for p in paths)):
            return True
        if may_be_built_from(self.source, paths):
            return True
        return bool(paths) and isinstance(self.use, OwnFiles) and self.use.include_any(paths)

    def was_seen_to_use(self, paths: Sequence[Path]) -> bool:
        use = vars(self).get("use")
        return isinstance(use, OwnFiles) and use.include_any(paths)


def _files_used_in_a_check(plugins: WorkerPlugins, settings: Settings) -> OwnFiles:
    """Less would not do, since a plugin may import a module only for a rare case."""
    for suite, plugin, _ in in_each_variant(plugins, settings):
        suite.check(plugin, replace(settings, depth="quick", sanitize=False, up_to_suits=False))
    return own_files(plugins)
