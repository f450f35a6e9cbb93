"""The one description of an evaluator that is not a set of Python hooks.

A manifest is a TOML file whose keys are the fields of `Manifest`. `FILE:FUNCTION`, a bare header
and the options of the command line are short ways to write one; `opening.py` reads those. The host
process makes manifests, so nothing here runs a plugin's code.
"""

import glob
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_origin

from testbed.model.packages import Packages, Registry
from testbed.model.settings import PathLike, PluginOptions, only_with
from testbed.native.library import LINKABLE_SUFFIXES
from testbed.poker.evaluators.convention import Convention
from testbed.poker.rules.variants import variant_named
from testbed.util.errors import InputError, did_you_mean
from testbed.util.files import start_folder

if TYPE_CHECKING:
    import cattrs

Options = TypeVar("Options", bound=PluginOptions)

# A manifest's kind is the first of these that it has as a key. One for a header may have none.
_KINDS = ("function", "command", "header")
_NOT_A_KEY = only_with()


@dataclass(frozen=True, kw_only=True)
class Manifest(PluginOptions):
    """The keys that are also options are declared in `PluginOptions`, and the others here.

    In a manifest that `opening.py` returns, every path is an absolute `Path`. A bundle relies on
    that to redirect the paths on a cluster.
    """

    header: PathLike | None = field(default=None, metadata=only_with("header"))
    function: str = field(default="", metadata=only_with("function"))
    command: Sequence[str] = field(default=(), metadata=only_with("command"))
    build: Sequence[str] = field(default=(), metadata=only_with("command"))
    name: str = ""
    requires: Sequence[str] = field(default=(), metadata=only_with("function"))
    language: str = ""
    summary: str = ""
    variant: Sequence[str] = ()
    data_files: Sequence[PathLike] = ()

    #: The TOML file, if there is one.
    file: Path | None = field(default=None, metadata=_NOT_A_KEY)
    #: The file that holds the function, or the header, or a program's folder. For a function of
    #: an npm package, or of a package that it `requires`, it is the folder in which that was named.
    path: Path = field(default=Path(), metadata=_NOT_A_KEY)
    #: The file that `make_card` names, if it names one.
    card_file: Path | None = field(default=None, metadata=_NOT_A_KEY)
    revision: str = field(default="", metadata=_NOT_A_KEY)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.variant:
            variant_named(name)

    @classmethod
    def from_entries(cls, entries: dict[str, Any]) -> Self:
        """Raises InputError unless each key suits the manifest's kind and has the right type."""
        import cattrs  # late, since it is slow to import and most runs read no TOML

        for key in entries:
            _require_key(key, kind_of(entries))
        if isinstance(entries.get("variant"), str):
            entries = entries | {"variant": [entries["variant"]]}
        try:
            return _converter().structure(entries, cls)
        except cattrs.ClassValidationError as errors:
            of_keys, others = errors.group_exceptions()
            problems = [f"{note.name} {error}" for error, note in of_keys] or others
            raise InputError(str(problems[0])) from None

    def with_options(self, options: PluginOptions) -> Self:
        """An option adds to a list, and takes the place of any other value."""
        given, merged = with_absolute_paths(options, start_folder()), dict[str, Any]()
        for key in fields(PluginOptions):
            own, extra = getattr(self, key.name), getattr(given, key.name)
            merged[key.name] = (*own, *extra) if key.default == () else extra or own
        # One command line may name a header and a function. --name is then for the function,
        # and --source for the header.
        del merged["name" if self.header else "sources"]
        return replace(self, **merged)

    @property
    def convention(self) -> Convention:
        """How the function or the program is called."""
        has_numbers = self.command or (self.takes == "array" and not self.make_card)
        return Convention(
            self.cards or ("suit-major" if has_numbers else Convention.cards),
            self.takes or Convention.takes,
            self.compares,
            self.winners,
            self.make_card or "",
            self.value or "",
        )

    @property
    def packages(self) -> Packages | None:
        registry: Registry = "PyPI" if self.language == "Python" else "npm"
        return Packages(registry, self.requires) if self.requires else None

    @property
    def declared_files(self) -> list[Path]:
        """The TOML file, and the files and folders that it says the plugin is made of."""
        return [Path(path) for path in (self.file, *self.sources, *self.data_files) if path]


def kind_of(entries: dict[str, Any]) -> str:
    return next((key for key in _KINDS if key in entries), "header")


def with_absolute_paths(options: Options, folder: Path) -> Options:
    """The paths for building a header start at `folder`. Raises InputError if one is missing."""

    def libraries(given: PathLike) -> Sequence[PathLike]:
        is_file = Path(given).suffix in LINKABLE_SUFFIXES or Path(given).name != str(given)
        return all_existing(folder, [given], "library") if is_file else [str(given)]

    workdir = options.workdir
    return replace(
        options,
        sources=all_existing(folder, options.sources, "source file"),
        include=all_existing(folder, options.include, "include folder", Path.is_dir),
        libraries=tuple(each for given in options.libraries for each in libraries(given)),
        workdir=workdir and existing(folder, workdir, "working folder", Path.is_dir),
    )


def existing(
    folder: Path, path: PathLike, what: str, is_there: Callable[[Path], bool] = Path.is_file
) -> Path:
    """The absolute path. `what` is what the error calls it."""
    if not is_there(full := (folder / path).resolve()):
        raise InputError(f"there is no {what} {full}")
    return full


def all_existing(
    folder: Path,
    paths: Sequence[PathLike],
    what: str,
    is_there: Callable[[Path], bool] = Path.is_file,
) -> tuple[Path, ...]:
    """As `existing`. A pattern, such as `lib/t_*.c` or `src/**/*.c`, stands for its matches."""
    found: list[Path] = []
    for path in map(str, paths):
        if glob.escape(path) == path or os.path.lexists(folder / path):
            found.append(existing(folder, path, what, is_there))
            continue
        names = sorted(glob.glob(path, root_dir=folder, recursive=True))  # noqa: PTH207
        matches = [(folder / name).resolve() for name in names if is_there(folder / name)]
        if not matches:
            raise InputError(f"no {what} matches {folder / path}")
        found += [match for match in matches if match not in found]
    return tuple(found)


def _require_key(key: str, kind: str) -> None:
    kinds_of = {each.name: each.metadata.get("kinds", _KINDS) for each in fields(Manifest)}
    if not kinds_of.get(key):
        keys = [name for name, kinds in kinds_of.items() if kind in kinds]
        hint = did_you_mean(key, [*keys, *_KINDS]) or f" The keys are {', '.join(keys)}."
        raise InputError(f"unknown key {key!r}.{hint}")
    if kind not in kinds_of[key]:
        others = " or a ".join(kinds_of[key])
        raise InputError(f"{key} is for a manifest that gives a {others}, and not a {kind}")


@cache
def _converter() -> "cattrs.Converter":
    import cattrs

    converter = cattrs.Converter()
    converter.register_structure_hook(bool, _strictly)
    converter.register_structure_hook(str, _strictly)
    converter.register_structure_hook_func(lambda hint: hint is not Manifest, _strictly)
    return converter


def _strictly(value: object, hint: object) -> object:
    """A value is a flag, a list of strings or a string.

    The hooks that come with cattrs convert, and so would take "no" for true, and "a.c" for a list.
    """
    if hint is bool:
        if not isinstance(value, bool):
            raise InputError("must be true or false")
        return value
    if get_origin(hint) is Sequence:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise InputError('must be a list of strings, such as ["a"]')
        return tuple(_strictly(item, str) for item in value)
    if not isinstance(value, str):
        raise InputError("must be a string")
    if "\0" in value:
        raise InputError("holds a NUL character")
    return value
