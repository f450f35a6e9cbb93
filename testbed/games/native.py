"""A game's own C, built and cached in the same way as an evaluator's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from testbed.model.plugin_files import files_at, recorder
from testbed.model.settings import PathLike
from testbed.native import sanitizers
from testbed.native.library import Unit, build_library, ffi_for


def load_c(source: PathLike, *, flags: Sequence[str] = ()) -> tuple[Any, Any]:
    """Compile a C file unless the cache has it, and return cffi's `(ffi, lib)` for it.

    The header of the same name declares its functions; cffi reads it without its `#` lines.
    `flags` go to the compiler.
    """
    source, header = Path(source).absolute(), Path(source).with_suffix(".h")
    if not header.is_file():
        raise FileNotFoundError(f"load_c needs {header.name}, to declare {source.name}'s functions")
    extra = sanitizers.FLAGS if sanitizers.are_loaded() else ()
    unit = Unit(source, "C", ["-fvisibility=default", *flags, *extra])
    ffi = ffi_for(header.read_text(encoding="utf-8"))
    library = build_library(source.stem, [unit], extra)
    recorder.add([*library.files, *files_at([header])])
    return ffi, ffi.dlopen(str(library.path))
