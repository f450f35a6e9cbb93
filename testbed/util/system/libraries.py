"""Asking the system which programs and shared libraries a process has loaded."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

from testbed.util.system import IS_MACOS


def loaded_libraries(pid: int | None = None) -> set[str]:
    """Their paths. macOS tells only those of this process, which is the default."""
    with suppress(OSError):
        lines = os.fsdecode(Path(f"/proc/{pid or 'self'}/maps").read_bytes()).splitlines()
        rows = (line.split(maxsplit=5) for line in lines if " r-x" in line)
        return {row[5] for row in rows if row[5:] and row[5].startswith("/")}
    if IS_MACOS and not pid:
        with suppress(AttributeError):
            loader = ctypes.CDLL(None)
            loader._dyld_get_image_name.restype = ctypes.c_char_p
            names = map(loader._dyld_get_image_name, range(loader._dyld_image_count()))
            return {os.fsdecode(name) for name in names if name}
    return set()
