"""From a file or a folder that the user named to the plugin in it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from testbed.loading.sources import OtherFile, PythonFile, Source
from testbed.loading.suites import (
    each_suite,
    games_in,
    is_game_file,
    suite_at,
    suite_named,
    suite_references,
)
from testbed.model.loader import loader_of
from testbed.model.settings import PathLike, PluginOptions
from testbed.util.errors import InputError


def is_path(plugin: PathLike) -> bool:
    """A bare word is taken as a name first. So a folder called HSH is written `./HSH`."""
    if not isinstance(plugin, str) or {os.sep, ":"} & {*plugin} or plugin in (".", ".."):
        return True
    if "." in plugin:  # a file, or a solver's name
        return exists(plugin) or not suite_named(plugin.partition(".")[0])
    return False


def exists(path: PathLike) -> bool:
    return os.access(path, os.F_OK)  # Path.exists raises for a name that is too long


def is_function(plugin: PathLike) -> bool:
    """Whether it is written as `FILE:FUNCTION` or `MODULE:FUNCTION`."""
    return ":" in Path(plugin).name and not exists(plugin)


def names_for_namesakes(plugins: Sequence[PathLike]) -> dict[PathLike, str]:
    """Functions of one name are told apart by their files, or else by their folders.

    So `old.py:score` and `old/mine.py:score` can each become `old_score`.
    """
    places = defaultdict[str, dict[PathLike, Path]](dict)
    for plugin in filter(is_function, plugins):
        place, _, function = str(plugin).rpartition(":")
        places[function.rpartition(".")[2]][plugin] = Path(place).resolve()
    names = {}
    for function, files in places.items():
        stems = {plugin: file.stem if exists(file) else file.name for plugin, file in files.items()}
        if len({*files.values()}) > 1:
            by_file = len({*stems.values()}) == len({*files.values()})
            for plugin, file in files.items():
                name = f"{stems[plugin] if by_file else file.parent.name}_{function}"
                names[plugin] = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return names


def plugins_at(plugin: PathLike) -> Sequence[PathLike]:
    """A game's file, or its folder, stands for the solvers in that folder. Any other is one."""
    given = Path(plugin)
    folder = given.parent if exists(given) and is_game_file(given) else given
    if not (exists(folder) and folder.is_dir() and games_in(folder)):
        return [plugin]
    if not (solvers := [*filter(_has_entrant_hooks, sorted(folder.glob("*.py")))]):
        raise InputError(f"the folder {folder} holds a game, but no solver for it")
    return solvers


def _has_entrant_hooks(path: Path) -> bool:
    is_python = path.suffix.lower() == ".py" and path.is_file()
    return is_python and b"hookimpl" in path.read_bytes() and not is_game_file(path)


def from_path(plugin: PathLike, options: PluginOptions) -> Source:
    given = Path(plugin)
    for suite in each_suite() if is_function(given) else ():
        if (opened := loader_of(suite).open_function(str(plugin), options)) is not None:
            return OtherFile(given.name, str(given.resolve()), opened, given.resolve().parent)
    if not exists(given):
        raise InputError(f"there is no file or folder {given}")
    path = (_plugin_in(given) if given.is_dir() else given).resolve()
    if path.suffix.lower() == ".py":
        return PythonFile(path.name, str(path), path, options=options)
    for reference in suite_references().values():
        owner = suite_at(reference)
        if owner and (opened := owner.open_plugin_file(path, options)) is not None:
            return OtherFile(path.name, str(path), opened, path.parent, suite_reference=reference)
    raise InputError(
        f"{given} is not a plugin: give a .py file, FILE:FUNCTION, a header, a manifest or a folder"
    )


def _plugin_in(folder: Path) -> Path:
    files = sorted(path for path in folder.iterdir() if path.is_file())
    candidates = [
        path
        for path in files
        if _has_entrant_hooks(path)
        or any(loader_of(suite).is_plugin_file(path) for suite in each_suite())
    ]
    # A manifest and the header that it describes are one plugin.
    candidates = [path for path in candidates if path.suffix.lower() == ".toml"] or candidates
    if len(candidates) != 1:
        names = ", ".join(path.name for path in candidates)
        held = f"several plugins ({names}); name one" if candidates else "no plugin"
        raise InputError(f"the folder {folder} holds {held}")
    return candidates[0]
