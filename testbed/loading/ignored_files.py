"""What an old revision may need that git ignores, and that only the working tree therefore has."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from testbed.loading.exports import Export
from testbed.loading.git import Repository
from testbed.model.plugin_files import files_in
from testbed.model.settings import PluginOptions
from testbed.util.files import cache_folder

# Such a file was probably built from the working tree's sources, and would stand in for old ones.
_BUILT_CODE = (".a", ".o", ".so", ".dylib", ".rlib", ".class", ".wasm", ".js", ".mjs", ".cjs")
# A virtual environment has the first, and a folder of build products, such as Cargo's, the second.
_MARKS_OF_A_TOOL = ("pyvenv.cfg", "CACHEDIR.TAG")


def link_packages(export: Export, ignored: Sequence[Path]) -> None:
    """Give the export the installed packages of Node.js, and the virtual environments."""
    for path in ignored:
        there = export.path_for(path)
        if there.parent.is_dir() and not os.path.lexists(there):
            if path.name == "node_modules" and path.is_dir():
                _link_node_modules(path, there, export)
            elif os.access(path / "pyvenv.cfg", os.F_OK):
                there.symlink_to(path)


def _link_node_modules(installed: Path, folder: Path, export: Export) -> None:
    """One at a time, since a package of the user's own is a link into the working tree."""
    folder.mkdir(exist_ok=True)
    for package in installed.iterdir():
        link = folder / package.name
        if package.is_symlink():
            link.symlink_to(export.path_for(installed / package.readlink()))
        elif package.name.startswith(("@", ".bin")) and package.is_dir():
            _link_node_modules(package, link, export)
        elif package.name not in (".cache", ".package-lock.json"):  # tools write to these
            link.symlink_to(package)


def ignored_data(export: Export, ignored: Sequence[Path], options: PluginOptions) -> list[Path]:
    """The ignored files and folders that the revision's text, or the `options`, mention by name."""
    paths = [path for path in ignored if _may_be_data(path)]
    words = Repository(export.root).words_in(export.commit, [_word_for(path) for path in paths])
    named = (path for path in paths if _word_for(path) in words or path.name in repr(options))
    return [path for path in named if any(_lacking(path, export))]


def copy_into(export: Export, path: Path) -> None:
    """A copy and not a link, so that the entrant cannot change the user's file."""
    for file in _lacking(path, export):
        copy = export.path_for(file)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _word_for(path: Path) -> str:
    return path.stem if path.suffix == ".py" else path.name


def _may_be_data(path: Path) -> bool:
    return not (
        path.name.startswith((".", "__pycache__", "node_modules"))
        or any(os.access(path / mark, os.F_OK) for mark in _MARKS_OF_A_TOOL)
        or cache_folder().resolve().is_relative_to(path)
    )


def _lacking(path: Path, export: Export) -> Iterator[Path]:
    for file in files_in(path):
        is_code = {*file.suffixes} & {*_BUILT_CODE} or os.access(file, os.X_OK)
        if not (is_code or os.path.lexists(export.path_for(file))):
            yield file
