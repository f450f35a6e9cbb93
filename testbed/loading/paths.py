"""From a file or a folder that the user named to the plugin in it."""

import os
from collections.abc import Sequence
from pathlib import Path

from testbed.loading.sources import Installed, OtherFile, PythonFile, Source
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
from testbed.model.packages import Packages
from testbed.model.settings import PathLike, PluginOptions
from testbed.util.errors import InputError
from testbed.util.files import located, read_toml, start_folder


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
    if not names_a_function and _is_a_manifest_of_hooks(path):
        return _of_hooks(path, options)
    for reference in sorted(suite_references().values(), key=is_inside_the_testbed, reverse=True):
        if not (suite := suite_at(reference)):
            continue
        loader, file = loader_of(suite), path
        if not names_a_function:
            opened = suite.open_plugin_file(path, options)
        elif opened := loader.open_function(str(plugin), options, folder):
            file = opened.path.resolve()
        if opened is not None:
            return OtherFile(
                str(plugin) if file.is_dir() else path.name,
                str(path),
                opened,
                file if file.is_dir() else path.parent,
                file,
                options=options,
                suite_reference=reference,
                packages=loader.packages_of(opened),
            )
    raise InputError(
        f"{given} is not a plugin: give a .py file, FILE:FUNCTION, a header, a manifest or a folder"
    )


def is_function(plugin: PathLike) -> bool:
    """Whether it is written as `FILE:FUNCTION` or `MODULE:FUNCTION`."""
    return ":" in Path(plugin).name and not exists(plugin)


def _is_a_manifest_of_hooks(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and isinstance(read_toml(path).get("hooks"), str | list)


def _of_hooks(file: Path, options: PluginOptions) -> Source:
    """A plugin of any suite names itself, so its manifest has only its place and its packages."""
    entries = read_toml(file)
    hooks, requires = entries.pop("hooks"), entries.pop("requires", [])
    with located(str(file)):
        if not isinstance(hooks, str) or not hooks or ".py:" in hooks:
            raise InputError('hooks must name one file or module, as in hooks = "mine.py"')
        if entries:
            raise InputError(
                f"a manifest with hooks may also have requires, but not {min(entries)}"
            )
        if not isinstance(requires, list) or not all(isinstance(each, str) for each in requires):
            raise InputError('requires must be a list of strings, such as ["treys==0.1.8"]')
        packages = Packages("PyPI", tuple(requires)) if requires else None
        if not hooks.lower().endswith(".py"):
            return Installed(file.name, str(file), hooks, options=options, packages=packages)
        if not exists(path := (file.parent / hooks).resolve()):
            raise InputError(f"there is no file {path}")
    return PythonFile(file.name, str(file), path, options=options, packages=packages)


def _plugin_in(folder: Path) -> Path:
    suites = map(suite_at, filter(is_inside_the_testbed, suite_references().values()))
    loaders = [loader_of(suite) for suite in suites if suite]
    candidates = [
        path
        for path in sorted(filter(Path.is_file, folder.iterdir()))
        if is_plugin_module(path)
        or _is_a_manifest_of_hooks(path)
        or any(loader.is_plugin_file(path) for loader in loaders)
    ]
    # A manifest and the header that it describes are one plugin.
    candidates = [path for path in candidates if path.suffix.lower() == ".toml"] or candidates
    if len(candidates) != 1:
        names = ", ".join(path.name for path in candidates)
        held = f"several plugins ({names}); name one" if candidates else "no plugin"
        raise InputError(f"the folder {folder} holds {held}")
    return candidates[0]
