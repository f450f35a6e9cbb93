"""What a results file says about how it was made, so that the run can be judged and repeated."""

import os
import secrets
import shlex
from collections.abc import Sequence
from datetime import date
from importlib import metadata
from pathlib import Path

from testbed.loading.entrants import Entrant
from testbed.loading.sources import Installed
from testbed.model.findings import CheckResult
from testbed.model.settings import Settings, as_names, call_flags
from testbed.results.records import TIMING_METHOD
from testbed.util import DISTRIBUTION
from testbed.util.system.cpus import cpu_model, pinnable_cores, vector_instructions


def seed_for_timing(settings: Settings) -> int:
    """A new one in each run, so that no entrant can have kept the answers from an earlier run."""
    return settings.seed if settings.is_seeded else secrets.randbits(32)


def environment_of(
    entrants: Sequence[Entrant], checks: Sequence[CheckResult], settings: Settings, seed: int
) -> dict[str, str]:
    def used(detail: str) -> str:
        return "; ".join(dict.fromkeys(c.details[detail] for c in checks if detail in c.details))

    return {
        "run_date": date.today().isoformat(),
        "compiler": used("compiler"),
        "cflags": used("flags"),
        "cpu_model": cpu_model(),
        "vector_instructions": vector_instructions(),
        "cpu_pinning": "" if pinnable_cores() else "none",
        "seed": str(seed),
        "check_seed": str(settings.seed),
        "effort": settings.effort,
        "timing_method": str(TIMING_METHOD),
        "command": _command(entrants, settings),
        "testbed_version": metadata.version(DISTRIBUTION),
        **{f"{name}_version": metadata.version(name) for name in ("numpy", "cffi", "pluggy")},
    }


def _command(entrants: Sequence[Entrant], settings: Settings) -> str:
    """The command that repeats this run. Files are named without their folders, which are local."""
    words = ["testbed", "run"]
    sources = {e.name: e.source for e in entrants if e.is_named or not settings.catalogue}
    words += [name if isinstance(each, Installed) else each.label for name, each in sources.items()]
    words += ["--catalogue"] if settings.catalogue else []
    words += [f"--variant={name}" for name in as_names(settings.variant)]
    words += [f"--seed={settings.seed}"] if settings.is_seeded else []
    words += [f"--workload={name}" for name in settings.workloads]
    if settings.effort == "quick" and settings.depth != "quick":
        words.append("--effort=quick")
    elif settings.effort != "normal":
        words.append(f"--{settings.effort}")
    if settings.depth == "exhaustive":
        words.append("--exhaustive")
    if settings.up_to_suits:
        words.append("--up-to-suits")
    for limit in ("timeout", "memory_limit"):
        if (value := getattr(settings, limit)) != getattr(Settings(), limit):
            words.append(f"--{limit.replace('_', '-')}={value:g}")
    options = settings.options
    if options.name:
        words.append(f"--name={options.name}")
    words += call_flags(options)
    words += [f"--flag={flag}" for flag in options.flags]
    for option, paths in (
        ("source", options.sources),
        ("include", options.include),
        ("library", options.libraries),
        ("workdir", [options.workdir] if options.workdir else []),
    ):
        words += [f"--{option}={Path(path).name or '.'}" for path in paths]
    variables = [name for name in ("CC", "CXX", "CFLAGS") if os.environ.get(name)]
    return " ".join([*(f"{n}={shlex.quote(os.environ[n])}" for n in variables), shlex.join(words)])
