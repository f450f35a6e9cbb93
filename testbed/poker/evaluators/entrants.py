"""A function or a program as the user describes it: by FILE:FUNCTION, or in a manifest.

The host process reads these descriptions, so nothing here runs the entrant's code.
"""

import importlib.util
import sys
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from testbed.model.plugin import NameRule
from testbed.model.settings import PluginOptions
from testbed.poker.evaluators.convention import NUMBERINGS, Convention
from testbed.poker.evaluators.manifest import all_existing, existing
from testbed.util.errors import InputError
from testbed.util.files import start_folder

JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")

_NAMES = NameRule(
    "an evaluator",
    r"[A-Za-z_][\w-]{0,63}",
    "--name to give it a letter and then up to 63 letters, digits, hyphens or underscores",
)


@dataclass(frozen=True, kw_only=True)
class Function:
    """What all the kinds have."""

    name: str
    summary: str
    convention: Convention
    lower_wins: bool
    variants: tuple[str, ...]
    #: Its manifest, and the files and folders that the user said it is made of.
    files: tuple[Path, ...]


@dataclass(frozen=True, kw_only=True)
class PythonFunction(Function):
    path: Path
    #: The name to import, if the user gave a module and not its file.
    module: str
    #: The function's name there, which has dots if it is inside a class or an object.
    attribute: str


@dataclass(frozen=True, kw_only=True)
class JavaScriptFunction(Function):
    path: Path
    #: As in Python. It is empty if the user named only the file.
    attribute: str


@dataclass(frozen=True, kw_only=True)
class Program(Function):
    folder: Path
    command: tuple[str, ...]
    build: tuple[str, ...]
    language: str


def open_function(reference: str, options: PluginOptions) -> Function:
    return _function(reference, start_folder(), {}, options)


def open_manifest(manifest: Path, entries: dict[str, Any], options: PluginOptions) -> Function:
    """`options` are from the command line, and take the place of the manifest's."""
    try:
        if "function" in entries:
            opened = _function(entries["function"], manifest.parent, entries, options)
        else:
            opened = _program(manifest, entries, options)
    except (ValueError, OSError) as error:  # InputError, or a path that cannot be one
        raise InputError(f"{manifest}: {error}") from None
    return replace(opened, files=(manifest, *opened.files))


def _function(
    reference: str, folder: Path, entries: dict[str, Any], options: PluginOptions
) -> Function:
    place, _, attribute = reference.rpartition(":")
    suffix = Path(place).suffix.lower()
    if not place or not (attribute or suffix in JAVASCRIPT_SUFFIXES):
        raise InputError(f"{reference!r} does not name a function; write FILE:FUNCTION")
    name = attribute.rpartition(".")[2] or Path(place).stem.replace(".", "_")
    common = _common(name, folder, entries, options)
    if suffix in JAVASCRIPT_SUFFIXES:
        path = existing(folder, place, "file")
        return JavaScriptFunction(path=path, attribute=attribute, **common)
    if suffix == ".py":
        path = existing(folder, place, "file")
        return PythonFunction(path=path, module="", attribute=attribute, **common)
    if (folder / place).is_file() or not all(map(str.isidentifier, place.split("."))):
        raise InputError(
            f"{place} is not Python or JavaScript. Any other language enters as a program: see "
            "`testbed new --help`"
        )
    return PythonFunction(path=_file_of(place, folder), module=place, attribute=attribute, **common)


def _program(manifest: Path, entries: dict[str, Any], options: PluginOptions) -> Program:
    if not entries["command"] or not entries["command"][0]:
        raise InputError('command must name the program, as in command = ["./mine"]')
    if not entries.get("language"):
        raise InputError('say what the program is written in, as in language = "Rust"')
    name = manifest.parent.name if manifest.stem == "testbed" else manifest.stem
    common = _common(name, manifest.parent, {"cards": "suit-major", **entries}, options)
    if common["convention"].cards not in NUMBERINGS or common["convention"].takes != "list":
        raise InputError(
            "a program is sent card numbers, so cards must be suit-major or face-major, and takes "
            "does not apply. To give these to a function beside it, put them in that one's manifest"
        )
    command, build = tuple(entries["command"]), tuple(entries.get("build", ()))
    language = entries["language"]
    return Program(
        folder=manifest.parent, command=command, build=build, language=language, **common
    )


def _common(
    default_name: str, folder: Path, entries: dict[str, Any], options: PluginOptions
) -> dict[str, Any]:
    """The fields of `Function`."""
    keys = ("name", "cards", "takes", "compares", "lower_wins")
    chosen = PluginOptions(**{key: entries[key] for key in keys if key in entries})
    chosen = replace(chosen, **{key: given for key in keys if (given := getattr(options, key))})
    _NAMES.require(name := chosen.name or default_name)
    listed = [*entries.get("sources", ()), *entries.get("data_files", ())]
    default = Convention()
    return {
        "name": name,
        "summary": entries.get("summary", ""),
        "convention": Convention(
            chosen.cards or default.cards, chosen.takes or default.takes, chosen.compares
        ),
        "lower_wins": chosen.lower_wins,
        "variants": tuple(entries.get("variant", ())),
        "files": all_existing(folder, listed, "file or folder", Path.exists),
    }


def _file_of(module: str, folder: Path) -> Path:
    """Where Python would find it if it were started in `folder`. No package is imported."""
    top, *inner = module.split(".")
    spec = PathFinder.find_spec(top, [str(folder), *sys.path]) or importlib.util.find_spec(top)
    for part in inner:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    if not spec or not spec.origin or not spec.has_location:
        raise InputError(f"there is no module {module}, here or installed")
    return Path(spec.origin)
