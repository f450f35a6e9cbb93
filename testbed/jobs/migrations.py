"""Upgrading a checkpoint of format 1 or 2.

Both identified the plugins by one digest, of the files that a search of their text found: the
modules that a plugin imports from its own folder, and any file that its code names in quotes. That
search is repeated here, so it must never change.

Format 1 described a job by the name of a private function and the `repr` of its arguments. The
digest of an installed plugin may cover the testbed's own C, and in format 1 a built-in had no
revision. migrations.json has those digests, for the code of the release that wrote each format.

Some public names have been removed since, so a plugin that used them has had to be edited. It still
counts as the same plugin if putting the old names back gives the saved digest.
"""

import hashlib
import importlib.util
import io
import json
import os
import pickle
import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.machinery import PathFinder
from itertools import product
from modulefinder import Module, ModuleFinder
from pathlib import Path
from typing import Any, cast

from testbed.jobs.inventory import FileNames, Inventory
from testbed.jobs.job import Job
from testbed.loading.sources import Installed, OtherFile, PythonFile, Source
from testbed.model.plugin_files import files_in
from testbed.model.settings import PluginOptions, call_flags
from testbed.native import C_SRC
from testbed.util import log
from testbed.util.importing import import_root

_Reader = Callable[[Path], bytes]

_NAMED_FILE = re.compile(rb"""["'<]([\w./+ -]{1,200})(?=["'>])""")
_RELATIVE_PATH = re.compile(rb"""["'`](\.\.?/[^"'`\0\n]{0,200})["'`]""")
_CODE_SUFFIX = re.compile(r"\.(py|toml|inc|[ch](pp|xx|c|h)?)", re.IGNORECASE)
_CARGO_HASH = re.compile(r"-[0-9a-f]{16}\b")
_OLD_NAMES = {
    b"CheckResult": b"Verdict",
    b"ExhaustivePlan": b"Sequel",
    b"LoadedPlugin": b"Solver",
    b"PluginInfo": b"SolverInfo",
    b"Suite": b"Game",
    b"exhaustive=": b"sequel=",
    b"map_shards": b"spread",
}
_SHORTEST_JOB, _LONGEST_COPY = 0.2, 2.0  # seconds
_CHECK = re.compile(r"checking .*: _check_shard\(\d+,\) in (?P<shards>\d+) shards")
_GAME_JOB = re.compile(
    r".*?: _shard\('(?P<suite>.*?)', (?P<function>.*?), (?P<arguments>\(.*\))\) "
    r"in (?P<shards>\d+) shards",
    re.DOTALL,
)
_RANGE = r"Shards\(numbers=range\((?P<start>\d+), (?P<stop>\d+)\), largest=\d+\)"
_LIMITS = (
    r"Limits\(positions=(?P<positions>\w+), seconds=(?P<seconds>[\w.+-]+), "
    r"memory_mb=(?P<memory_mb>\d+), shorten=(?P<shorten>\d+)\)"
)
# By suite and function: the job's name now, and a pattern whose groups are its parameters now.
_BUILT_IN_JOBS = {
    ("eightoff", "_survey"): ("survey", rf"\({_RANGE}, (?P<shuffle_seed>\w+), {_LIMITS}\)"),
    ("eightoff", "_experiment"): ("experiment", rf"\(\d+, {_LIMITS}\)"),
    ("guess", "_score"): ("score", r"\((?P<opening>\([\d, ]+\)),\)"),
    ("gofish", "_tournament"): ("tournament", rf"\({_RANGE}, \d+\)"),
}


def format_of(saved: dict[str, Any], present: int) -> int:
    """The format whose keys a checkpoint has."""
    if "source" not in saved:
        return present
    return 2 if "shards" in saved else 1


def revisions_for(job: Job, plugins: Inventory) -> list[str]:
    """The plugins' revisions. `best` plays as its first did, except with four cards."""
    parameters = job.identity.get("parameters")
    labels = [source.label for source in plugins.sources]
    if (labels, plugins.revisions) == (["guess.best"], ["2"]) and isinstance(parameters, dict):
        cards = parameters.get("cards") or len(parameters.get("opening", ()))
        if cards in (1, 2, 3, 5, 6):
            return ["1"]
    return plugins.revisions


def upgraded(
    saved: dict[str, Any], job: Job, plugins: Inventory, path: Path, code: dict[str, Any]
) -> dict[str, Any]:
    """`saved` in the present format. It gets `code` only if it is a checkpoint of `plugins`.

    The search missed some files, such as those reached through `sys.path`. All that can be told of
    these is whether they are newer than the checkpoint, so its time is kept as `saved_at`.

    The digest covers a program's binary, which was built for any CPU of its kind. So the caller
    has built it in that way again, and `has_baseline_cpu` has later runs do so too.
    """
    release = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    c_sources = [
        *([*map(bytes.fromhex, release[f"format_{n}_c_src"])] for n in (1, 2)),
        [_digest(each.read_bytes()) for each in _code_in(C_SRC)],
    ]
    is_format_1, saved_at = "shards" not in saved, path.stat().st_mtime
    if is_format_1:
        saved = saved | dict(zip(("job", "shards"), _job(saved["job"]), strict=True))
        saved["code"] = saved["source"]

    def as_it_was_known(package: str, revision: str, read: _Reader) -> str:
        if not is_format_1:
            return revision or _package_digest(package, read)
        if revision == "1" and package in release["format_1_packages"]:
            return str(release["format_1_packages"][package])
        return _package_digest(package, read, c_sources[0])

    found = _found_files(plugins, path.resolve())
    # The search took in all of Cargo's `target`, to which a build for this CPU has since added.
    older = [f for f in found if not (_CARGO_HASH.search(str(f)) and f.stat().st_mtime > saved_at)]
    for read, files in product((Path.read_bytes, _with_old_names), (found, older)):
        if saved["source"] == _plugins_digest(job, plugins, files, read, as_it_was_known):
            break
    else:
        return saved | {"code": {}}

    has_same_code = "code" not in saved or any(
        saved["code"] == _plugins_digest(job, plugins, files, each, partial(_code_digest, c_src))
        for each, c_src in product((Path.read_bytes, _with_old_names), c_sources)
    )
    is_built_in = all(source.is_built_in for source in plugins.sources)
    if job.needs_one_build and not (has_same_code or is_built_in):
        return saved | {"code": {}}

    packages = [source.package for source in plugins.sources if isinstance(source, Installed)]
    installed = [file.resolve() for package in packages for file in _files_of_package(package)]
    names, is_built = FileNames(plugins.sources), any(map(_build_of, plugins.sources))
    # The digest has vouched for these. Most of what it took in of a build is by-products.
    covered = {names.name_of(str(file)): file for file in (*map(Path.resolve, files), *installed)}
    kept = [name for name in covered if name in plugins.files or not (is_built or installed)]
    if is_format_1:
        log.warning(
            "Note: an earlier release saved %s, and did not record the compiler, flags or CPU.",
            path,
        )
    unedited = [] if is_built else [f for f in covered.values() if read(f) == f.read_bytes()]
    return saved | {
        "code": code
        | {
            "files": {name: digest for name in kept if (digest := names.digest_of(name))},
            "builds": saved.get("builds", {}),
            "is_mixed": not (has_same_code or job.needs_one_build),
            "saved_at": _end_of_any_copying(saved_at, unedited),
            "has_baseline_cpu": is_built,
        }
    }


def _end_of_any_copying(saved_at: float, unchanged: Iterable[Path]) -> float:
    """The time after which a file must have been edited, and not just copied with the checkpoint.

    A job takes a while to save anything. So if a file that has not changed is about as new as the
    checkpoint, the two were copied together, and other files may have followed a moment later.
    """
    newest = max((path.stat().st_mtime for path in unchanged), default=0)
    return saved_at if newest < saved_at - _SHORTEST_JOB else max(newest, saved_at) + _LONGEST_COPY


def _with_old_names(path: Path) -> bytes:
    content = path.read_bytes()
    for new, old in _OLD_NAMES.items() if path.suffix == ".py" else ():
        content = re.sub(rb"\b%s\b" % new, old, content)
    return content


def _plugins_digest(
    job: Job,
    plugins: Inventory,
    files: Sequence[Path],
    read: _Reader,
    identify: Callable[[str, str, _Reader], str],
) -> str:
    """`identify(package, revision, read)` gives the text that stands for an installed plugin."""
    options = job.settings.options
    revisions = zip(plugins.sources, revisions_for(job, plugins), strict=True)
    installed = {source: each for source, each in revisions if isinstance(source, Installed)}
    texts = [identify(source.package, revision, read) for source, revision in installed.items()]
    texts += plugins.names_and_options(
        PluginOptions(flags=options.flags, libraries=options.libraries)
    )
    texts += ["lower wins"] * options.lower_wins + call_flags(replace(options, lower_wins=False))
    return _combined([*(_digest(t.encode()) for t in texts), *(_digest(read(f)) for f in files)])


def _code_digest(c_src: Iterable[bytes], package: str, _revision: str, read: _Reader) -> str:
    return _package_digest(package, read, c_src)


def _package_digest(package: str, read: _Reader, c_src: Iterable[bytes] = ()) -> str:
    """`c_src` has digests to add if the package uses the testbed's C."""
    contents = [read(path) for path in _files_of_package(package)]
    uses_our_c = any(b"C_SRC" in data for data in contents)
    return _combined([*map(_digest, contents), *(c_src if uses_our_c else ())])


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _combined(digests: Iterable[bytes]) -> str:
    return _digest(b"".join(digests)).hex()


def _job(text: str) -> tuple[dict[str, Any] | None, int]:
    if found := _CHECK.fullmatch(text):
        return {"name": "check"}, int(found["shards"])
    if not (found := _GAME_JOB.fullmatch(text)):
        return None, 0
    suite, name, parameters = found.group("suite", "function", "arguments")
    new_name, pattern = _BUILT_IN_JOBS.get((suite, name), ("", "(?!)"))
    if groups := re.fullmatch(pattern, parameters):
        values = {key: literal_eval(value) for key, value in groups.groupdict().items()}
        name, parameters = new_name, json.loads(json.dumps(values))
    return {"suite": suite, "name": name, "parameters": parameters}, int(found["shards"])


def _found_files(plugins: Inventory, checkpoint: Path) -> list[Path]:
    """Those of the plugins that are given by path, in the order of the digest."""
    paths = [path.absolute() for source in plugins.sources for path in _paths_in(source)]
    for source, info, kind in zip(plugins.sources, plugins.infos, plugins.kinds, strict=True):
        if isinstance(source, PythonFile):
            paths += [(source.folder / name).resolve() for name in info.data_files]
        elif kind != "hooks":
            listed = [
                *map(Path, info.data_files),
                *(_of_program(source) if kind == "program" else ()),
            ]
            paths += [file for each in listed for file in files_in(each) if file != checkpoint]
    return _files_of_paths(paths)


def _paths_in(source: Source) -> list[Path]:
    """Every `Path` that a source held in that release, in the order of its fields."""
    opened = source.opened if isinstance(source, OtherFile) else None
    held: list[object]
    if opened is None:
        own = source.path if isinstance(source, PythonFile) else None
        held = [*_build_options(source.options), source.suite_reference, own]
    elif not isinstance(opened, PluginOptions):  # it is not one of poker's manifests
        held = [*_pickled_paths(opened)]
    elif (manifest := cast(Any, opened)).header:
        held = [manifest.path, *_build_options(manifest), *manifest.data_files]
    else:
        held = [manifest.file, *manifest.sources, *manifest.data_files, manifest.path]
    return [each for each in held if isinstance(each, Path)]


def _build_options(options: PluginOptions) -> list[object]:
    return [*options.sources, *options.include, *options.libraries, options.workdir]


def _pickled_paths(opened: object) -> list[Path]:
    """For a plugin that another package's suite has opened. Only pickle can see inside it."""
    paths: list[Path] = []

    class Collector(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            if not isinstance(value, Path):
                return None
            paths.append(value)
            return ""

    Collector(io.BytesIO()).dump(opened)
    return paths


def _build_of(source: Source) -> Sequence[str]:
    return getattr(getattr(source, "opened", None), "build", ())


def _of_program(source: Any) -> Iterator[Path]:
    """What its commands name; or for JavaScript, what it names, and the nearest packages."""
    program = source.opened
    if program.command:
        words = (w for w in (*program.build, *program.command) if w and not Path(w).is_absolute())
        yield from (program.path / w for w in words if os.access(program.path / w, os.F_OK))
        return
    found = [program.path]
    for file in found:  # the list grows
        if file.suffix in (".js", ".mjs", ".cjs"):
            for name in map(os.fsdecode, _RELATIVE_PATH.findall(file.read_bytes())):
                endings = ("", ".js", ".json", "/index.js")
                named = (Path(os.path.normpath(file.parent / (name + end))) for end in endings)
                found += [each for each in named if os.path.isfile(each) and each not in found]  # noqa: PTH113
    yield from found
    for name in ("package.json", "node_modules"):
        around = [folder / name for folder in program.path.parents if (folder / name).exists()]
        yield from around[:1]


def _files_of_paths(paths: Sequence[Path]) -> list[Path]:
    """For a plugin that is these files. Any folders among them are searched, like C's -I."""
    own = [each for path in paths if path.is_file() for each in (path, *_imported_by(path))]
    return _with_named_files(own, [path for path in paths if path.is_dir()])


def _files_of_package(package: str) -> list[Path]:
    """For an installed plugin, by its top-level package. There are none if it is not installed."""
    if (spec := importlib.util.find_spec(package)) is None:
        return []
    files = [p for folder in spec.submodule_search_locations or () for p in _code_in(Path(folder))]
    if spec.origin and not spec.submodule_search_locations:
        files.append(Path(spec.origin))
    return _with_named_files(files, [])


def _code_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if _CODE_SUFFIX.fullmatch(path.suffix)]


class _Finder(ModuleFinder):
    """Python's own fails on a namespace package, which is a folder without `__init__.py`."""

    def import_module(self, partname: str, fqname: str, parent: Any) -> Module | None:
        folders = parent.__path__ if parent else self.path
        if folders and fqname not in self.modules:
            PathFinder.invalidate_caches()
            spec = PathFinder.find_spec(partname, folders)
            if spec and spec.origin is None:
                package: Any = self.add_module(fqname)
                package.__path__ = [str(Path(folder, partname)) for folder in folders]
        return super().import_module(partname, fqname, parent)


def _imported_by(path: Path) -> Iterator[Path]:
    if path.suffix.lower() != ".py":
        return
    root = import_root(path)
    finder = _Finder([str(root)])
    with suppress(SyntaxError, ImportError):  # the worker that loads it will explain
        if root == path.parent:
            finder.run_script(str(path))
        else:
            finder.import_hook(".".join(path.relative_to(root).with_suffix("").parts))
    files = (getattr(module, "__file__", None) for module in finder.modules.values())
    yield from map(Path, filter(None, files))


def _with_named_files(first: Sequence[Path], folders: Sequence[Path]) -> list[Path]:
    found = list(dict.fromkeys(first))
    for path in found:  # the list grows, so that the files that are found are read too
        if not _CODE_SUFFIX.fullmatch(path.suffix):
            continue
        quoted = sorted({os.fsdecode(name) for name in _NAMED_FILE.findall(path.read_bytes())})
        relative = [name for name in quoted if not name.startswith("/")]
        names = _with_implied_names(path, relative)
        for folder in (*_named_folders(path.parent, relative), *folders):
            # As text, since few of the thousands of names are files, and a `Path` is slow to make.
            named = (os.path.normpath(os.path.join(folder, name)) for name in names)  # noqa: PTH118
            files = map(Path, filter(os.path.isfile, named))
            found += [each for each in files if each not in found]
    return found


def _with_implied_names(path: Path, quoted: Sequence[str]) -> list[str]:
    # As in `here.with_suffix(".c")`; and `load_c` reads the header beside a C file.
    names = [*quoted, *(path.stem + name for name in quoted if name.startswith("."))]
    if path.suffix == ".c":
        names.append(f"{path.stem}.h")
    # A header's manifest and prebuilt libraries are found by their names.
    names += [f"{path.stem}.toml", f"{path.stem.partition('_')[0]}.toml"]
    return names + [f"lib{name}{kind}" for name in names for kind in (".a", ".so")]


def _named_folders(home: Path, quoted: Sequence[str]) -> list[Path]:
    """`home`, and the folders that a path in parts may reach, as in `here / "data" / "small"`."""
    places = [home]
    for place in places:  # the list grows here too
        inner = (place / name for name in quoted if name.isidentifier())
        places += [each for each in inner if each.is_dir() and not each.is_symlink()]
    return places
