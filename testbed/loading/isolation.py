"""In a worker: keeping the working tree's code out of a plugin that comes from a revision.

An editable install, PYTHONPATH or an absolute path would otherwise load today's code under an old
commit's name. Python's imports are sent to the export. Any other such file fails the entrant.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from testbed.loading.exports import Export
from testbed.model.findings import Finding
from testbed.model.plugin_files import (
    File,
    belongs_to_the_system,
    belongs_to_the_testbed,
    file_at,
    recorder,
)
from testbed.native import C_SRC
from testbed.util.files import show_as, start_folder


def isolate(export: Export) -> None:
    """It lasts for the life of the process, which can therefore hold only one revision."""
    if any(isinstance(finder, _Finder) for finder in sys.meta_path):
        return
    show_as(export.folder.parent, export.root.parent)
    sys.path[:] = [str(_redirected(folder, export)) for folder in sys.path]
    if folders := os.environ.get("PYTHONPATH"):  # for any Python that the plugin starts
        redirected = (str(_redirected(each, export)) for each in folders.split(os.pathsep))
        os.environ["PYTHONPATH"] = os.pathsep.join(redirected)
    sys.meta_path.insert(0, _Finder(export))
    with suppress(OSError):  # a plugin may open a file by a path from the current folder
        (here := export.path_for(start_folder())).mkdir(parents=True, exist_ok=True)
        os.chdir(here)
    recorder.objection = lambda file: _objection(file, export)


def _redirected(path: str, export: Export) -> Path:
    stays = belongs_to_the_testbed(f"{path}/") or belongs_to_the_system(f"{path}/")
    return Path(path) if stays else export.path_for(path)


class _Finder:
    """Asks the other finders, and takes the export's version of what they find."""

    def __init__(self, export: Export) -> None:
        self._export = export

    def find_spec(
        self, name: str, folders: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, folders) for each in others)), None)
        if not (spec and spec.origin and spec.has_location):
            return spec
        file = _redirected(spec.origin, self._export)
        if file == Path(spec.origin) or not file.is_relative_to(self._export.folder):
            return spec
        folder = file.parents[spec.submodule_search_locations is not None]
        if found := PathFinder.find_spec(name, [str(folder)]):
            return found
        commit = self._export.commit.short_id
        raise ModuleNotFoundError(f"{name} is in the working tree, but not in {commit}", name=name)


def _objection(file: File, export: Export) -> Finding | None:
    """A file of the working tree does no harm if the revision has the same, or has none."""
    path = Path(file.path)
    is_the_drivers = path.parent in (C_SRC.resolve(), C_SRC.resolve() / "driver")
    if file.role == "absent" or is_the_drivers or not path.is_relative_to(export.root):
        return None
    then = file_at(str(export.path_for(path)))
    if not then or then.digest == file.digest or path.is_symlink() or Path(then.path).is_symlink():
        return None
    return Finding(
        "working_tree",
        f"It used the working tree's {path}, which has changed since {export.commit.short_id}. "
        "A revision must find its files by paths from its own folder.",
    )
