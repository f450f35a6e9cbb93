"""What a results file says about how it was made, so that the run can be judged and repeated."""

import os
import secrets
import shlex
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from importlib import metadata
from pathlib import Path

from testbed.loading.paths import is_path
from testbed.loading.ranges import is_range
from testbed.loading.revisions import split_revision
from testbed.loading.selection import find_tracked
from testbed.model.findings import CheckResult
from testbed.model.settings import PathLike, Settings, as_names, call_flags
from testbed.results.records import TIMING_METHOD
from testbed.util import DISTRIBUTION
from testbed.util.files import around_home, start_folder
from testbed.util.system.cpus import cpu_model, pinnable_cores, vector_instructions


def seed_for_timing(settings: Settings) -> int:
    """A new one in each run, so that no entrant can have kept the answers from an earlier run."""
    return settings.seed if settings.is_seeded else secrets.randbits(32)


def environment_of(checks: Sequence[CheckResult], settings: Settings, seed: int) -> dict[str, str]:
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
        "testbed_version": metadata.version(DISTRIBUTION),
        **{f"{name}_version": metadata.version(name) for name in ("numpy", "cffi", "pluggy")},
    }


def command_to_repeat(plugins: Sequence[PathLike], settings: Settings) -> str:
    """It works in the folder in which the run was made. A revision is given as its commit."""
    words = ["testbed", "run", *map(_plugin_to_repeat, plugins)]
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
    make_card = options.make_card and _without_local_folders(options.make_card)
    words += call_flags(replace(options, make_card=make_card))
    words += [f"--flag={flag}" for flag in options.flags]
    for option, paths in (
        ("source", options.sources),
        ("include", options.include),
        ("library", options.libraries),
        ("workdir", [options.workdir] if options.workdir else []),
    ):
        words += [f"--{option}={_without_local_folders(path)}" for path in paths]
    variables = [name for name in ("CC", "CXX", "CFLAGS") if os.environ.get(name)]
    return " ".join([*(f"{n}={_quoted(os.environ[n])}" for n in variables), *map(_quoted, words)])


def _quoted(word: str) -> str:
    """For a shell. A flag may have a path in it, which must not show the home folder's name."""
    parts = around_home(word)
    return '"$HOME"'.join(shlex.quote(part) if part or not parts[1:] else "" for part in parts)


def _plugin_to_repeat(given: PathLike) -> str:
    if not (plugin := find_tracked(given)):
        return _without_local_folders(given)
    ends = plugin.revision.split("..", 1) if is_range(plugin) else [plugin.revision]
    commits = (plugin.repository.commit(end or "HEAD").id[:12] for end in ends)
    return f"{_without_local_folders(split_revision(given)[0])}@{'..'.join(commits)}"


def _without_local_folders(given: PathLike) -> str:
    """A relative path stays as it was typed, and an absolute one is made relative.

    Results are made for sharing. So where the way to the file would show a whole local path, or
    the name of the user's home folder, `PATH/TO` stands for its folders.
    """
    if not (path := Path(given)).is_absolute():
        return os.fspath(given)
    shared = Path(os.path.commonpath([path, start_folder()]))
    if shared == shared.parent or shared in Path.home().parents:
        return f"PATH/TO/{path.name}"
    relative = os.path.relpath(path, start_folder())
    return relative if is_path(relative) else f"./{relative}"
