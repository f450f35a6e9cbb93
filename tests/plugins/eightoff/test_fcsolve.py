"""The wrapper for fc-solve must not depend on how its library was linked."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from support import cli_json, write
from testbed_eightoff.solvers import fcsolve


@pytest.mark.skipif(bool(fcsolve.eightoff_info().unavailable), reason="no fc-solve")
def test_moves_are_not_freed_by_an_allocator_that_the_library_brings():
    # As with tcmalloc, a search of this library finds a `free` that fits no `malloc` in use.
    source = write("other.c", "void abort(void); void free(void *block) { abort(); }")
    library = Path("libother.so").resolve()
    link = ["-shared", "-fPIC", "-Wl,--no-as-needed", f"-l:{fcsolve._path()}", "-o", library]
    subprocess.run([*shlex.split(os.environ.get("CC", "cc")), source, *link], check=True)
    plugin = write(
        "mine.py",
        f"""
        from testbed_eightoff.solvers import fcsolve
        from testbed_eightoff.solvers.fcsolve import eightoff_info, eightoff_solve
        fcsolve._path = lambda: {str(library)!r}
    """,
    )
    assert cli_json("eightoff", "survey", "--deals=1-3", "--jobs=1", "--solver", plugin)["won"] == 3
