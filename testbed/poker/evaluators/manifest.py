"""Reading a manifest: a TOML file that describes a header, a function or a program."""

import glob
import os
import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from testbed.model.settings import PathLike
from testbed.poker.rules.variants import variant_named
from testbed.util.errors import InputError, did_you_mean
from testbed.util.files import read_text

_COMMON_KEYS = ("name", "summary", "variant", "lower_wins", "sources", "data_files")
# A manifest's kind is the first of these that it has as a key. One for a header may have none.
_KEYS = {
    "function": ("function", "cards", "takes", "compares", *_COMMON_KEYS),
    "command": ("command", "build", "language", "cards", "compares", *_COMMON_KEYS),
    "header": ("header", "language", "include", "flags", "libraries", "workdir", *_COMMON_KEYS),
}
_LISTS = ("command", "build", "sources", "include", "flags", "libraries", "data_files", "variant")
_TYPES = dict.fromkeys(_LISTS, list) | dict.fromkeys(("lower_wins", "compares"), bool)
_TYPE_WORDS = {str: "a string", list: 'a list of strings, such as ["a"]', bool: "true or false"}


def names_an_entrant(path: Path) -> bool:
    """Other tools keep TOML files too, and may have a `command` or a `function` of their own."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    before_any_table = re.split(r"(?m)^\s*\[", text)[0]

    def has(key: str, value: str = "") -> bool:
        return bool(re.search(rf"(?m)^\s*{key}\s*=\s*{value}", before_any_table))

    return has("header") or has("function", r"\S[^#\n]*:") or (has("command") and has("language"))


def read_manifest(manifest: Path) -> dict[str, Any]:
    """Its entries, each known to suit its kind and to have the right type."""
    try:
        entries = tomllib.loads(read_text(manifest, limit_mb=1))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{manifest} is not valid TOML: {error}") from None
    kind = _kind(entries)
    if isinstance(entries.get("variant"), str):
        entries["variant"] = [entries["variant"]]
    for key, value in entries.items():
        if key not in _KEYS[kind]:
            raise InputError(f"{manifest}: {_misplaced(key, kind)}")
        items, wanted = value if isinstance(value, list) else [], _TYPES.get(key, str)
        if "\0" in "".join(map(str, items or [value])):
            raise InputError(f"{manifest}: {key} holds a NUL character")
        if not isinstance(value, wanted) or not all(isinstance(item, str) for item in items):
            raise InputError(f"{manifest}: {key} must be {_TYPE_WORDS[wanted]}")
    for variant in entries.get("variant", ()):
        try:
            variant_named(variant)
        except InputError as error:
            raise InputError(f"{manifest}: {error}") from None
    return entries


def is_for_a_header(entries: dict[str, Any]) -> bool:
    return _kind(entries) == "header"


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
        if not (
            matches := [(folder / name).resolve() for name in names if is_there(folder / name)]
        ):
            raise InputError(f"no {what} matches {folder / path}")
        found += [match for match in matches if match not in found]
    return tuple(found)


def _kind(entries: dict[str, Any]) -> str:
    return next((key for key in _KEYS if key in entries), "header")


def _misplaced(key: str, kind: str) -> str:
    if kinds := [each for each, keys in _KEYS.items() if key in keys]:
        return f"{key} is for a manifest that gives a {' or a '.join(kinds)}, and not a {kind}"
    hint = did_you_mean(key, [*_KEYS[kind], *_KEYS]) or f" The keys are {', '.join(_KEYS[kind])}."
    return f"unknown key {key!r}.{hint}"
