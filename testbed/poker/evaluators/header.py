"""A C or C++ evaluator as files: its PET header, and the manifest that may go with it."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from testbed.model.plugin import NameRule
from testbed.model.settings import PathLike, PluginOptions, as_names
from testbed.native.compiler import Language
from testbed.native.library import LINKABLE_SUFFIXES, language_of
from testbed.poker.evaluators.manifest import (
    all_existing,
    existing,
    is_for_a_header,
    names_an_entrant,
    read_manifest,
)
from testbed.poker.rules.variants import variant_named
from testbed.util.errors import InputError
from testbed.util.files import start_folder

HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
EVALUATOR_NAMES = NameRule(
    "an evaluator",
    r"[A-Za-z]\w{1,15}",
    "a letter and then 1 to 15 letters, digits or underscores, such as XYZ",
)

_HAND_SIZE = re.compile(r"\b([A-Za-z]\w{0,15}?)_?HAND\b")


@dataclass(frozen=True)
class Header:
    """A C or C++ evaluator, for a package's entry point to name.

    `name` is the XXX of its functions, by default read from the header. `language` is by default
    whichever compiles. `data_files`, `revision` and `variants` are as in `testbed.PluginInfo`.
    Relative paths start at the header's folder.
    """

    path: Path
    _: KW_ONLY
    name: str = ""
    summary: str = ""
    language: Literal["C", "C++"] | None = None
    options: PluginOptions = field(default_factory=PluginOptions)
    data_files: Sequence[PathLike] = ()
    revision: str = ""
    variants: Sequence[str] = ()
    #: The file that gave the options, if one did.
    manifest: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        path = Path(self.path).resolve()
        if not path.is_file():
            raise InputError(f"there is no header {path}")
        object.__setattr__(self, "path", path)
        object.__setattr__(self, "name", self.name or _declared_name(path) or _file_name(path))
        object.__setattr__(self, "options", _absolute(self.options, path.parent))
        object.__setattr__(
            self, "data_files", all_existing(path.parent, self.data_files, "data file")
        )
        object.__setattr__(self, "variants", as_names(self.variants))
        try:
            EVALUATOR_NAMES.require(self.name)
            for variant in self.variants:
                variant_named(variant)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    @staticmethod
    def read(path: PathLike) -> "Header":
        """The evaluator that `testbed check PATH` would see: a header with its manifest, if any."""
        return open_header(Path(path), PluginOptions())


def likely_language(header: Header) -> Language:
    return header.language or language_of(header.path)


def is_header(path: Path) -> bool:
    return path.suffix.lower() in HEADER_SUFFIXES and bool(_declared_name(path))


def is_manifest(path: Path) -> bool:
    """Other tools keep TOML files too. A manifest names its entrant, or is named after a header."""
    is_toml = path.suffix.lower() == ".toml"
    return is_toml and (names_an_entrant(path) or bool(_headers_named_like(path)))


def open_header(path: Path, options: PluginOptions) -> Header:
    """A header or a manifest, with `options` from the command line added to the manifest's."""
    if path.suffix.lower() == ".toml":
        return with_options(_from_manifest(path, None), options)
    for stem in (_declared_name(path), _file_name(path), path.stem):
        manifest = path.with_name(f"{stem}.toml")
        if stem and manifest.is_file() and is_for_a_header(read_manifest(manifest)):
            return with_options(_from_manifest(manifest, path), options)
    return with_options(Header(path), options)


def with_options(header: Header, options: PluginOptions) -> Header:
    own, extra = header.options, _absolute(options, start_folder())
    merged = PluginOptions(
        sources=tuple(dict.fromkeys([*own.sources, *extra.sources])),
        include=(*own.include, *extra.include),
        flags=(*own.flags, *extra.flags),
        libraries=(*own.libraries, *extra.libraries),
        workdir=extra.workdir or own.workdir,
        lower_wins=own.lower_wins or extra.lower_wins,
    )
    return replace(header, options=merged)


def _from_manifest(manifest: Path, header: Path | None) -> Header:
    entries = read_manifest(manifest)
    if "language" in entries:
        entries["language"] = entries["language"].upper().replace("CPP", "C++")
        if entries["language"] not in ("C", "C++"):
            raise InputError(f'{manifest}: language must be "C" or "C++", unless it has a command')
    if header is None and "header" in entries:
        header = manifest.parent / entries["header"]
    if header is None:
        beside = _headers_named_like(manifest)
        if len(beside) != 1:
            raise InputError(
                f'{manifest}: say which header it is for, as header = "XYZ_eval.h"; or give a '
                "function or a command"
            )
        header = beside[0]
    about: dict[str, Any] = {
        key: entries.pop(key) for key in ("name", "summary", "language") if key in entries
    }
    about["variants"] = entries.pop("variant", ())
    about["manifest"] = str(manifest.absolute())
    entries.pop("header", None)
    try:
        listed = entries.pop("data_files", ())
        about["data_files"] = all_existing(manifest.parent, listed, "data file")
        return Header(header, options=_absolute(PluginOptions(**entries), manifest.parent), **about)
    except (ValueError, OSError) as error:  # InputError, or a path that cannot be one
        raise InputError(f"{manifest}: {error}") from None


def _absolute(options: PluginOptions, folder: Path) -> PluginOptions:
    """The same options with absolute paths, each known to exist."""

    def libraries(given: PathLike) -> Sequence[PathLike]:
        is_file = Path(given).suffix in LINKABLE_SUFFIXES or Path(given).name != str(given)
        return all_existing(folder, [given], "library") if is_file else [str(given)]

    workdir = options.workdir
    return PluginOptions(
        sources=all_existing(folder, options.sources, "source file"),
        include=all_existing(folder, options.include, "include folder", Path.is_dir),
        flags=tuple(options.flags),
        libraries=tuple(each for given in options.libraries for each in libraries(given)),
        workdir=workdir and existing(folder, workdir, "working folder", Path.is_dir),
        lower_wins=options.lower_wins,
    )


def _declared_name(header: Path) -> str:
    """The XXX of `XXXHAND`, if the header also has functions with that prefix."""
    try:
        text = header.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {header}: {error.strerror}") from None
    names = [name for name in _HAND_SIZE.findall(text) if f"{name}_" in text]
    return max(names, key=lambda name: f"{name}_evaluate" in text, default="")


def _file_name(header: Path) -> str:
    return header.stem.partition("_")[0]


def _headers_named_like(manifest: Path) -> list[Path]:
    return [
        path
        for path in sorted(manifest.parent.iterdir())
        if is_header(path) and manifest.stem in (_declared_name(path), _file_name(path), path.stem)
    ]
