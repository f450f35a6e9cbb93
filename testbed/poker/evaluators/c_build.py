"""Compiling a PET header together with the driver, so that its macros inline into the loops."""

import difflib
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from testbed.model.findings import Fault, Finding
from testbed.model.plugin_files import File, recorder
from testbed.native import C_SRC, sanitizers
from testbed.native.compiler import CompileError, Compiler, Language, languages_used
from testbed.native.library import LINKABLE_SUFFIXES, Unit, build_library, language_of
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.rules.dealing import deck_by_face
from testbed.poker.rules.variant import Variant
from testbed.util.errors import MachineError, Unavailable, misspelt_as
from testbed.util.run_cache import once_per_run
from testbed.util.system import IS_LINUX

BATCH_HOOKS = ("evaluate_batch", "evaluate_built", "evaluate_joined", "evaluate_tables")

_DRIVER = C_SRC / "driver"
_REQUIRED = ("_makecard", "_addcard", "_evaluate", "HAND")
_OPTIONAL = ("init", "rank", "ranktran", "decode", "DECODES_CARDS", "cleanup", *BATCH_HOOKS)
# See opened_files.h. The linker of macOS cannot wrap a function.
_FILEBUF_OPEN = "_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode"
_WRAPPED = ("fopen", "fopen64", "open", "open64", _FILEBUF_OPEN) if IS_LINUX else ()


class _PreprocessorError(CompileError):
    """As when a C compiler meets `#include <vector>`. It stops there, and so counts one error."""


@dataclass(frozen=True)
class Build:
    library: Path
    compiler: Compiler
    optional_hooks: frozenset[str]
    languages: frozenset[Language]
    files: list[File]


def build(manifest: Manifest, variant: Variant, sanitize: bool) -> Build:
    built = _build(manifest, variant, sanitize)
    languages_used.update(built.languages)  # another worker may have done the building
    recorder.add(built.files)
    return built


@once_per_run
def _build(manifest: Manifest, variant: Variant, sanitize: bool) -> Build:
    """A `.h` file can hold either language. If it is not C, it is tried as C++."""
    if (manifest.language or language_of(manifest.path)) == "C++":
        return _build_as("C++", manifest, variant, sanitize)
    try:
        return _build_as("C", manifest, variant, sanitize)
    except CompileError as as_c:
        if manifest.language:
            raise
        try:
            return _build_as("C++", manifest, variant, sanitize)
        except CompileError as as_cpp:
            raise min(as_c, as_cpp, key=_how_far_from_compiling) from None
        except MachineError:
            raise
        except Unavailable as reason:
            message = f"{as_c.finding.message}\nIt could not be tried as C++: {reason}."
            raise CompileError(replace(as_c.finding, message=message)) from None


def _how_far_from_compiling(error: CompileError) -> tuple[bool, int]:
    """The language that the code was written in gets further, and finds fewer mistakes in it."""
    return isinstance(error, _PreprocessorError), error.finding.count


def _build_as(language: Language, manifest: Manifest, variant: Variant, sanitize: bool) -> Build:
    # The driver's folder is searched so that "../pet_utils.h" leads to ours from anywhere.
    folders = (manifest.path.parent, *manifest.include, C_SRC, _DRIVER)
    chosen = [*manifest.flags, *(sanitizers.FLAGS if sanitize else ())]
    common = [*(f"-I{folder}" for folder in folders), *chosen]

    def flags_for(unit_language: Language) -> list[str]:
        return [flag for flag in common if _applies_to(flag, unit_language)]

    flags = [*flags_for(language), f'-DPET_HEADER="{manifest.path}"', f"-DPET_NAME={manifest.name}"]
    flags += [f"-DPET_{name}={value}" for name, value in _variant_macros(variant).items()]
    try:
        text, included = Unit(_DRIVER / "prelude.h", language, flags).preprocessed()
    except CompileError as error:
        raise _PreprocessorError(error.finding) from None
    present = _optional_hooks(manifest, text.decode(errors="replace"))
    if variant.play.board_is_apart:  # a tail that is built alone would be taken for a board
        present -= {"evaluate_joined"}
    if not variant.board_size:
        present -= {"evaluate_tables"}
    flags += [f"-DPET_HAS_{hook.upper()}={int(hook in present)}" for hook in _OPTIONAL]
    if _WRAPPED:
        flags.append("-DPET_REPORTS_FILES")
    if sanitize:
        flags.append("-DPET_CANARY=0")
    # The driver includes nothing but the prelude and its own headers.
    own_headers = b"".join(path.read_bytes() for path in sorted(_DRIVER.glob("*.h")))
    digest = hashlib.sha256(text + own_headers).digest()
    driver = Unit(_DRIVER / "driver.c", language, flags, digest)

    given = [Path(path) for path in dict.fromkeys(manifest.sources)]
    objects = [str(path) for path in given if path.suffix in LINKABLE_SUFFIXES]
    extras = [
        Unit(path, language_of(path), flags_for(language_of(path)))
        for path in given
        if path.suffix not in LINKABLE_SUFFIXES
    ]
    link = [*objects, *chosen, *_library_flags(manifest), *(f"-Wl,--wrap={f}" for f in _WRAPPED)]
    units = [driver, *extras]
    try:
        library = build_library(manifest.name, units, link)
    except CompileError as error:
        files = [Path(line.partition(":")[0]).name for line in str(error).splitlines()]
        if "adapter.h" not in files or manifest.path.name in files:
            raise
        message = f"A hook in {manifest.path.name} has the wrong type for this call. {error}"
        raise CompileError(replace(error.finding, message=message)) from None
    if sanitize:
        for unit in units:
            sanitizers.require_same_runtime(unit.compiler)
    sources = [file for file in (*included, *library.files) if Path(file.path).parent != _DRIVER]
    languages = frozenset(unit.language for unit in units)
    return Build(library.path, driver.compiler, present, languages, sources)


def _variant_macros(variant: Variant) -> dict[str, object]:
    """docs/variants.md offers the first five to headers. The others are for the driver."""
    return {
        "VARIANT": f'"{variant.name}"',
        f"VARIANT_{variant.name.upper().replace('-', '_')}": 1,
        "CARDS": variant.cards,
        "HOLE_CARDS": variant.hole_cards,
        "SEATS": variant.seats,
        "TAIL_CARDS": variant.play.tail_size,
        "DECK_FACES": sum(1 << face for face in variant.faces),
        "DECK_BY_FACE": ",".join(map(str, deck_by_face(variant))),
    }


def _applies_to(flag: str, language: Language) -> bool:
    """One list of flags serves both languages, and each refuses the other's -std."""
    return not flag.startswith("-std=") or ("++" in flag) == (language == "C++")


def _library_flags(manifest: Manifest) -> Iterator[str]:
    """A library given by name is also looked for beside the header."""
    folders = {manifest.path.parent: None}
    for library in manifest.libraries:
        if isinstance(library, Path):
            folders[library.parent] = None
        yield str(library) if isinstance(library, Path) else f"-l{library}"
    for folder in folders if manifest.libraries else ():
        yield from (f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", str(folder))


def _optional_hooks(manifest: Manifest, text: str) -> frozenset[str]:
    """A hook may be a function or a macro, so look for its name in the preprocessed text."""
    lines = (line for line in text.splitlines() if manifest.name in line)
    # Lines that name a file are left out, since the evaluator's name may be part of the file's.
    text = "\n".join(line for line in lines if not re.match(r"# \d+ |#define PET_HEADER ", line))
    names = set(re.findall(rf"\b{manifest.name}\w+", text))
    expected = [manifest.name + suffix for suffix in _REQUIRED]
    if f"{manifest.name}_ranktran" in names:
        expected.append(f"{manifest.name}_rank")
    strays = names - {*expected, *(f"{manifest.name}_{hook}" for hook in _OPTIONAL)}
    problems = [
        f"{manifest.path.name} does not define {name}.{misspelt_as(name, strays)}"
        for name in expected
        if name not in names
    ]
    absent = [hook for hook in _OPTIONAL if f"{manifest.name}_{hook}" not in names]
    problems += [
        f"{stray} is not a hook. Did you mean {manifest.name}_{hook}?"
        for stray in sorted(strays)
        for hook in absent
        # Only a function or a macro with arguments can have been meant as a hook.
        if _misspells(stray.removeprefix(manifest.name), hook) and re.search(rf"{stray} ?\(", text)
    ]
    if problems:
        raise Fault(Finding("hook", " ".join(problems), count=len(problems)))
    return frozenset(hook for hook in _OPTIONAL if f"{manifest.name}_{hook}" in names)


def _misspells(word: str, hook: str) -> bool:
    """True for `Init`, `clean_up` and `decod`, but not for a helper such as `decode5`."""
    word, hook = (each.lower().replace("_", "") for each in (word, hook))
    is_helper = word.startswith(hook) and word != hook
    return not is_helper and bool(difflib.get_close_matches(word, [hook], cutoff=0.85))
