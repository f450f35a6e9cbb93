"""From what a user names (a header, `FILE:FUNCTION` or a TOML file) to its complete `Manifest`."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from testbed.model.plugin import NameRule, PluginInfo
from testbed.model.settings import PathLike, PluginOptions, as_names
from testbed.poker.evaluators.convention import NUMBERINGS, Convention
from testbed.poker.evaluators.manifest import (
    Manifest,
    all_existing,
    existing,
    kind_of,
    with_absolute_paths,
)
from testbed.util.errors import InputError
from testbed.util.files import read_toml, start_folder
from testbed.util.importing import file_of_module

#: For an evaluator with hooks. In C, its name is the start of each hook's.
EVALUATOR_NAMES = NameRule(
    "an evaluator",
    r"[A-Za-z]\w{1,15}",
    "a letter and then 1 to 15 letters, digits or underscores, such as XYZ",
)
_FUNCTION_NAMES = NameRule(
    "an evaluator",
    r"[A-Za-z_][\w-]{0,63}",
    "--name to give it a letter and then up to 63 letters, digits, hyphens or underscores",
)
_HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
_JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts")
_NPM_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(/[\w./-]+)?")
_PROSE_SUFFIXES = (".md", ".rst")
_NO_OPTIONS = PluginOptions()


class Header:
    """A C or C++ evaluator, for a package's entry point to name.

    `name` is the XXX of its functions, by default read from the header. `language` is by default
    whichever compiles. `data_files`, `revision` and `variants` are as in `testbed.PluginInfo`.
    Relative paths start at the header's folder.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        name: str = "",
        summary: str = "",
        language: Literal["C", "C++"] | None = None,
        options: PluginOptions = _NO_OPTIONS,
        data_files: Sequence[PathLike] = (),
        revision: str = "",
        variants: Sequence[str] = (),
    ) -> None:
        given = Manifest(
            **vars(replace(options, name=name)),
            header=(header := Path(path).resolve()),
            summary=summary,
            language=language or "",
            data_files=data_files,
            revision=revision,
            variant=as_names(variants),
        )
        self.manifest = _of_header(given, header.parent)

    @classmethod
    def read(cls, path: PathLike) -> "Header":
        """The evaluator that `testbed check PATH` would see: a header with its manifest, if any."""
        manifest = open_file(Path(path).absolute(), _NO_OPTIONS)
        if not (manifest and manifest.header):
            raise InputError(f"{path} is not a C or C++ header, or the manifest of one")
        header = cls(manifest.path, name=manifest.name)
        header.manifest = manifest
        return header


@dataclass(frozen=True)
class Function:
    """A Python function, for a package's entry point to name. It is imported only when started.

    `reference` is `MODULE:FUNCTION`, in which `{variant}` stands for the variant that is played.
    """

    reference: str
    info: PluginInfo
    options: PluginOptions = _NO_OPTIONS


def open_file(path: Path, options: PluginOptions) -> Manifest | None:
    """None if the file is not a header, a manifest or JavaScript."""
    suffix = path.suffix.lower()
    if suffix in _JAVASCRIPT_SUFFIXES:  # its check will list the functions to choose from
        return open_function(f"{path}:", options, path.parent)
    if suffix == ".toml":
        return _open_toml(path, options)
    if suffix not in _HEADER_SUFFIXES:
        return None
    bare = Manifest(header=existing(path.parent, path, "header"))
    for stem in filter(None, _names_of(path)):
        toml = path.with_name(f"{stem}.toml")
        if toml.is_file() and kind_of(read_toml(toml)) == "header":
            return _open_toml(toml, options, header=path)
    return _of_header(bare, path.parent).with_options(options)


def open_function(reference: str, options: PluginOptions, folder: Path) -> Manifest:
    return _callable(_of_function(Manifest(function=reference), folder), folder, options)


def is_plugin_file(path: Path) -> bool:
    """Other tools keep TOML files too, and may have a `command` or a `function` of their own."""
    if path.suffix.lower() != ".toml":
        return _is_pet_header(path)
    entries = read_toml(path)
    names_a_function = isinstance(function := entries.get("function"), str) and ":" in function
    names_a_program = "language" in entries and isinstance(entries.get("command"), str | list)
    names_a_header = isinstance(entries.get("header"), str) or bool(_headers_named_like(path))
    return names_a_function or names_a_program or names_a_header


def may_be_built_from(manifest: Manifest, path: Path) -> bool:
    """Whether the file may change the evaluator, even if it is not seen to use the file.

    That holds for a new manifest, for a new match of a pattern, and for whatever a build might
    read, since only Cargo says what it has read.
    """
    if path == manifest.path:  # which is known without the cost of a check
        return True
    if manifest.header and path.suffix == ".toml" and path.parent == manifest.path.parent:
        return path == manifest.file or path.stem in _names_of(manifest.path)
    if not manifest.file:
        return False
    entries, folder = read_toml(manifest.file), manifest.file.parent
    listed = (name for key in ("sources", "data_files") for name in entries.get(key, ()))
    patterns = (os.path.normpath(name).replace("**/", "*") for name in listed)
    name = os.path.relpath(path, folder)
    if any(fnmatch(name, each) or fnmatch(name, f"{each}/*") for each in patterns):
        return True
    if not manifest.build or path.suffix in _PROSE_SUFFIXES:
        return False
    if manifest.build[0] == "cargo":  # it does not list its settings, or a workspace's
        is_setting = path.parent.name == ".cargo" or path.stem in ("Cargo", "rust-toolchain")
        return is_setting and folder.is_relative_to(str(path.parent).removesuffix(".cargo"))
    # Outside its folder, only a file of the same type as one of its own is likely to be a source.
    alike = folder.rglob(f"*{glob.escape(path.suffix)}")
    return path.is_relative_to(folder) or (path.suffix not in ("", ".toml") and any(alike))


def _open_toml(file: Path, options: PluginOptions, header: Path | None = None) -> Manifest:
    """`header` is given if the user named the header, and this file was found beside it."""
    entries, folder = read_toml(file), file.parent
    try:
        manifest = replace(Manifest.from_entries(entries), file=file)
        if kind_of(entries) == "function":
            return _callable(_of_function(manifest, folder), folder, options)
        if kind_of(entries) == "command":
            return _callable(_of_program(manifest, file), folder, options)
        header = Path(header or manifest.header or _only_header_named_like(file))
        manifest = _of_header(replace(manifest, header=header), folder)
    except (ValueError, OSError) as error:  # InputError, or a path that cannot be one
        raise InputError(f"{file}: {error}") from None
    return manifest.with_options(options)


# Each of the next three fills in the defaults of one kind of manifest, and checks the keys.


def _of_header(manifest: Manifest, folder: Path) -> Manifest:
    path = existing(folder, manifest.header or "", "header")
    name = manifest.name or next(filter(None, _names_of(path)))
    language = manifest.language.upper().replace("CPP", "C++")
    if language not in ("", "C", "C++"):
        raise InputError('language must be "C" or "C++", unless it has a command')
    if not EVALUATOR_NAMES.allows(name):
        raise InputError(f"{path}: {name!r} cannot name an evaluator: use {EVALUATOR_NAMES.words}")
    return replace(
        with_absolute_paths(manifest, folder),
        header=path,
        path=path,
        name=name,
        language=language,
        data_files=all_existing(folder, manifest.data_files, "data file"),
    )


def _of_function(manifest: Manifest, folder: Path) -> Manifest:
    place, _, attribute = manifest.function.rpartition(":")
    suffix = Path(place).suffix.lower()
    if not place or not (attribute or suffix in _JAVASCRIPT_SUFFIXES):
        raise InputError(f"{manifest.function!r} does not name a function; write FILE:FUNCTION")
    path, language = _place_of(place, manifest, folder)
    if manifest.language not in ("", language):
        raise InputError(f"{place} is {language}, so leave out language")
    last_part = re.sub(r"\(.*\)", "", attribute).rpartition(".")[2]
    name = manifest.name or last_part or Path(place).stem.replace(".", "_")
    return replace(manifest, path=path, name=name, language=language)


def _place_of(place: str, manifest: Manifest, folder: Path) -> tuple[Path, str]:
    """The manifest's `path` and `language`, for the file, module or package of its function."""
    suffix, is_a_module = Path(place).suffix.lower(), all(map(str.isidentifier, place.split(".")))
    is_from_npm = manifest.language == "JavaScript" or any(
        re.fullmatch(r"@.*|[\w.-]+@[~^]?[0-9][^/:]*", each) for each in manifest.requires
    )
    package = _NPM_PACKAGE.fullmatch(place)
    required = manifest.requires if is_from_npm else ()
    is_a_package = package and _is_required_or_installed(package[1], required, folder)
    is_a_script = suffix in (".py", *_JAVASCRIPT_SUFFIXES)
    if is_a_script and ((folder / place).is_file() or not is_a_package):
        return existing(folder, place, "file"), "Python" if suffix == ".py" else "JavaScript"
    if is_a_module and not is_from_npm and not (folder / place).is_file():
        top = folder / place.partition(".")[0]
        if manifest.requires and not (top.is_dir() or top.with_suffix(".py").is_file()):
            return folder, "Python"
        try:
            return file_of_module(place, folder), "Python"
        except InputError:
            if not is_a_package:
                raise
    if is_a_package:
        return folder, "JavaScript"
    if package and not (folder / place).exists():
        raise InputError(f"there is no file or npm package {place}; try `npm install {package[1]}`")
    raise InputError(
        f"{place} is not Python, JavaScript or TypeScript. Any other language enters as a program: "
        "see `testbed new --help`"
    )


def _is_required_or_installed(npm_package: str, required: Sequence[str], folder: Path) -> bool:
    places = (each / "node_modules" / npm_package for each in (folder, *folder.parents))
    return any(each.startswith(npm_package) for each in required) or any(map(os.path.isdir, places))


def _file_in(reference: str, folder: Path) -> Path | None:
    """That of `FILE:FUNCTION`. There is none if it names a module, or only a function."""
    place = reference.rpartition(":")[0]
    is_a_file = Path(place).suffix.lower() in (".py", *_JAVASCRIPT_SUFFIXES)
    return existing(folder, place, "file") if is_a_file else None


def _of_program(manifest: Manifest, file: Path) -> Manifest:
    if not manifest.command or not manifest.command[0]:
        raise InputError('command must name the program, as in command = ["./mine"]')
    if not manifest.language:
        raise InputError('say what the program is written in, as in language = "Rust"')
    name = manifest.name or (file.parent.name if file.stem == "testbed" else file.stem)
    return replace(manifest, path=file.parent, name=name)


def _callable(given: Manifest, folder: Path, options: PluginOptions) -> Manifest:
    """Complete a function or a program. It is checked with the options, which may mend it."""
    makers_folder = start_folder() if options.make_card and given.file else folder
    manifest = replace(
        given.with_options(options),
        card_file=_file_in(options.make_card or given.make_card or "", makers_folder),
        sources=all_existing(folder, given.sources, "file or folder", Path.exists),
        data_files=all_existing(folder, given.data_files, "file or folder", Path.exists),
    )
    _FUNCTION_NAMES.require(manifest.name)
    convention, _ = manifest.convention, manifest.packages  # each checks its own keys
    of_a_program = Convention(convention.cards, compares=convention.compares)
    if manifest.command and (convention.cards not in NUMBERINGS or convention != of_a_program):
        raise InputError(
            "a program is sent card numbers, so cards must be suit-major or face-major, and takes "
            "does not apply, nor winners, make_card or value. To give these to a function beside "
            "it, put them in that one's manifest"
        )
    if convention.takes == "array" and manifest.language != "Python":
        raise InputError("--takes array is for a Python function")
    if convention.winners and manifest.lower_wins:
        raise InputError("--winners and --lower-wins cannot be used together")
    return manifest


def _declared_name(header: Path) -> str:
    """The XXX of `XXXHAND`, if the header also has functions with that prefix.

    The preprocessor cannot be asked. It needs the include folders in the header's manifest, which
    is found by this name; and `list` must name an evaluator on a machine that has no compiler.
    """
    try:
        text = header.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {header}: {error.strerror}") from None
    prefixes = re.findall(r"\b([A-Za-z]\w{0,15}?)_?HAND\b", text)
    names = [name for name in prefixes if f"{name}_" in text]
    return max(names, key=lambda name: f"{name}_evaluate" in text, default="")


def _names_of(header: Path) -> tuple[str, ...]:
    """What its evaluator, and so its manifest, may be called. The likeliest comes first."""
    return _declared_name(header), header.stem.partition("_")[0], header.stem


def _is_pet_header(path: Path) -> bool:
    return path.suffix.lower() in _HEADER_SUFFIXES and bool(_declared_name(path))


def _headers_named_like(toml: Path) -> list[Path]:
    headers = filter(_is_pet_header, sorted(toml.parent.iterdir()))
    return [header for header in headers if toml.stem in _names_of(header)]


def _only_header_named_like(toml: Path) -> Path:
    if len(headers := _headers_named_like(toml)) != 1:
        raise InputError(
            'say which header it is for, as header = "XYZ_eval.h"; or give a function or a command'
        )
    return headers[0]
