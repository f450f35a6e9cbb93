"""From a file or a folder that the user named to the plugin in it."""

import os
from collections.abc import Sequence
from pathlib import Path

from testbed.loading.sources import OtherFile, PythonFile, Source
from testbed.loading.suites import (
    games_in,
    is_game_file,
    is_inside_the_testbed,
    is_plugin_module,
    suite_at,
    suite_named,
    suite_references,
)
from testbed.model.loader import loader_of
from testbed.model.settings import PathLike, PluginOptions
from testbed.util.errors import InputError
from testbed.util.files import start_folder
from testbed.util.importing import file_of_module


def is_path(plugin: PathLike) -> bool:
    """A bare word is taken as a name first. So a folder called HSH is written `./HSH`."""
    if not isinstance(plugin, str) or {os.sep, ":", "@"} & {*plugin} or plugin in (".", ".."):
        return True
    if "." in plugin:  # a file, or a solver's name
        return exists(plugin) or not suite_named(plugin.partition(".")[0])
    return False


def exists(path: PathLike) -> bool:
    return os.access(path, os.F_OK)  # Path.exists raises for a name that is too long


def plugins_at(plugin: PathLike) -> Sequence[PathLike]:
    """A game's file, or its folder, stands for the solvers in that folder. Any other is one."""
    given = Path(plugin)
    folder = given.parent if exists(given) and is_game_file(given) else given
    if not (exists(folder) and folder.is_dir() and games_in(folder)):
        return [plugin]
    if not (solvers := [*filter(is_plugin_module, sorted(folder.glob("*.py")))]):
        raise InputError(f"the folder {folder} holds a game, but no solver for it")
    return solvers


def from_path(plugin: PathLike, options: PluginOptions, folder: Path | None = None) -> Source:
    """A function's file or module is looked for in `folder`, by default the current one."""
    given, names_a_function = Path(plugin), is_function(plugin)
    if not (names_a_function or exists(given)):
        raise InputError(f"there is no file or folder {given}")
    folder = folder or start_folder()
    path = (folder / (_plugin_in(given) if exists(given) and given.is_dir() else given)).resolve()
    if path.suffix.lower() == ".py" and not names_a_function:
        return PythonFile(path.name, str(path), path, options=options)
    for reference in sorted(suite_references().values(), key=is_inside_the_testbed, reverse=True):
        if not (suite := suite_at(reference)):
            continue
        if names_a_function:
            opened = loader_of(suite).open_function(str(plugin), options, folder)
        else:
            opened = suite.open_plugin_file(path, options)
        if opened is not None:
            return OtherFile(
                path.name,
                str(path),
                opened,
                path.parent,
                _file_of_function(str(plugin), folder) if names_a_function else path,
                options=options,
                suite_reference=reference,
            )
    raise InputError(
        f"{given} is not a plugin: give a .py file, FILE:FUNCTION, a header, a manifest or a folder"
    )


def is_function(plugin: PathLike) -> bool:
    """Whether it is written as `FILE:FUNCTION` or `MODULE:FUNCTION`."""
    return ":" in Path(plugin).name and not exists(plugin)


def _file_of_function(reference: str, folder: Path) -> Path:
    place = reference.rpartition(":")[0]
    is_file = os.path.isfile(folder / place)  # noqa: PTH113
    return (folder / place if is_file else file_of_module(place, folder)).resolve()


def _plugin_in(folder: Path) -> Path:
    suites = map(suite_at, filter(is_inside_the_testbed, suite_references().values()))
    loaders = [loader_of(suite) for suite in suites if suite]
    candidates = [
        path
        for path in sorted(filter(Path.is_file, folder.iterdir()))
        if is_plugin_module(path) or any(loader.is_plugin_file(path) for loader in loaders)
    ]
    # A manifest and the header that it describes are one plugin.
    candidates = [path for path in candidates if path.suffix.lower() == ".toml"] or candidates
    if len(candidates) != 1:
        names = ", ".join(path.name for path in candidates)
        held = f"several plugins ({names}); name one" if candidates else "no plugin"
        raise InputError(f"the folder {folder} holds {held}")
    return candidates[0]
